"""`@enact`, `@adopt` and `@repeal`, by decree or in a proposal. The rule language is loaded only when one is met."""

from collections.abc import Iterator

from attrs import evolve

from nomic.engine.table import Table
from nomic.model.names import fold_space
from nomic.model.rules import Ruleset
from nomic.model.verdict import Refusal, Span
from nomic.reading.language import Language


class MendedChange(Refusal):
    """The refusal of a directive, which would stand with this `text` in place of that `span`."""

    def __init__(self, refusal: Refusal, span: Span, text: str) -> None:
        super().__init__(refusal.outcome, *refusal.problems)
        self.span, self.text = span, text

    def with_remedy(self, directive: str) -> Refusal:
        remedy = fold_space(directive[: self.span.start] + self.text + directive[self.span.end :])
        return Refusal(self.outcome, *(evolve(problem, remedy=remedy) for problem in self.problems))


def decree(table: Table, language: Language, word: str, text: str, offset: int) -> None:
    """`text` follows the word, and starts so far into its directive."""
    from nomic.rule_language import enacting
    from nomic.rule_language.mending import Mended

    try:
        if word == "enact":
            enacting.enact(table, text, language.phrases)
        else:
            (enacting.adopt if word == "adopt" else enacting.repeal)(
                table, fold_space(text).removesuffix("."), language.phrases
            )
    except Refusal as refusal:
        whole = Span(len(text) - len(text.lstrip()), len(text.rstrip()))
        spans = [problem.span or whole for problem in refusal.problems]
        moved = [Span(start + offset, end + offset) for start, end in spans]
        problems = (evolve(problem, span=span) for problem, span in zip(refusal.problems, moved, strict=True))
        if isinstance(refusal, Mended):
            raise MendedChange(
                Refusal(refusal.outcome, *problems), Span(offset, offset + len(text)), refusal.text
            ) from None
        raise Refusal(refusal.outcome, *problems) from None


def house_rules(rules: Ruleset) -> Iterator[str]:
    """The directives that lead to these rules. A rule may name an amendment's Action, and an amendment a rule's."""
    amendments = {key: f"@amend {key} = {value}" for key, value in rules.amendments.items()}
    if rules._written:
        yield from [amendments.pop(key) for key in list(amendments) if key.endswith(".phrase")]
        yield from map(str, rules._written.values())
    yield from amendments.values()
