"""The grammars, rulesets and examples that come with the referee."""

import pkgutil


def bundled(package: str, name: str) -> str:
    """A data file's text. pkgutil, unlike importlib.resources, adds nothing to the time of starting up."""
    return (pkgutil.get_data(package, name) or b"").decode("utf-8").replace("\r\n", "\n")
