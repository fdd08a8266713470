"""Section 0: the directives by which Players change the rules. The rest of it is loaded only when one is met."""

import re

from nomic.engine.referee import Directive
from nomic.notation.matching import fits
from nomic.reading.language import Language

DIRECTIVES = ("propose", "emergency", "vote", "count")
_SETTING = re.compile(
    r"(?i)\s*set\s+(?:proposal\s+E?[0-9]+\s+(?:open|passed|failed|closes|vote)|kudos\s+-?[0-9]+\s+for)\s"
)


def is_of_section_zero(directive: Directive, language: Language) -> bool:
    """A plugin's own directive of the same name comes first."""
    if directive.name == "set":
        return bool(_SETTING.match(directive.words))
    return directive.name in DIRECTIVES and not fits(language.directives, directive.words)
