"""Have lark build a parser from one of the bundled grammars."""

import os
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

from lark import Lark

from nomic.model.bundled import bundled


def _private_cache() -> Path | None:
    """lark keeps its tables as a pickle, so they go only in a folder to which nobody else can write."""
    if sys.platform != "win32":
        with suppress(OSError, RuntimeError):
            folder = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "mornington-nomic")
            if folder.is_absolute():
                folder.mkdir(0o700, parents=True, exist_ok=True)
                status = folder.lstat()
                if status.st_uid == os.geteuid() and not status.st_mode & 0o022:
                    return folder
    return None


def parser_for(grammar: str, **options: Any) -> Lark:
    """lark makes its tables again whenever the grammar, the options or its own version has changed."""
    folder = _private_cache()
    tables = str(folder / f"{grammar}.tables") if folder else False
    return Lark(bundled("nomic_grammars", grammar), parser="lalr", cache=tables, **options)
