"""Whole rules to start from."""

from functools import cache
from typing import NamedTuple

import tomli

from nomic.model.bundled import bundled


class Example(NamedTuple):
    title: str
    about: str
    text: str

    @property
    def change(self) -> str:
        """As a proposal or a decree has it."""
        return f'enact "{self.title}": {self.text}'


@cache
def examples() -> tuple[Example, ...]:
    return tuple(Example(**row) for row in tomli.loads(bundled("nomic_rulesets", "examples.toml"))["example"])
