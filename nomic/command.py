"""For a plugin that brings a command of its own, through the entry-point group `nomic.commands`.

The entry point names a click command. A `Refusal` that it raises is printed, as JSON under `--json`.
"""

from nomic.cli.output import json_option, print_document, print_json, variant_names, variant_option
from nomic.storage.files import create_file, read_file

__all__ = ["create_file", "json_option", "print_document", "print_json", "read_file", "variant_names", "variant_option"]
