"""Have lark build a parser from one of the bundled grammars."""

import os
from pathlib import Path
from typing import Any

from lark import Lark

from nomic.model.bundled import bundled

# lark keeps its tables as a pickle, so they go only where Python already trusts what it finds.
_BYTECODE = Path(__file__).with_name("__pycache__")


def parser_for(grammar: str, **options: Any) -> Lark:
    """lark makes its tables again whenever the grammar, the options or its own version has changed."""
    tables = _BYTECODE / f"{grammar}.tables"
    can_keep = os.access(tables if tables.exists() else _BYTECODE, os.W_OK)
    return Lark(bundled("nomic_grammars", grammar), parser="lalr", cache=can_keep and str(tables), **options)
