"""`@enact`, `@adopt` and `@repeal`, by decree or in a proposal. The rule language is loaded only when one is met."""

from collections.abc import Iterator, Sequence

from attrs import evolve

from nomic.engine.faults import broken
from nomic.engine.table import Table
from nomic.engine.variant import Plugin
from nomic.model.names import fold_space
from nomic.model.rules import Ruleset
from nomic.model.state import State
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


def with_variants_rules(table: Table, language: Language, plugins: Sequence[Plugin]) -> State:
    """The start of a game, once the rules that its Variants write in the rule language are enacted."""
    from nomic.rule_language.enacting import enact_for_variant

    for plugin in plugins:
        for number, enactment in plugin.text.enactments.items():
            try:
                enact_for_variant(table, number, enactment, language.phrases)
            except Refusal as refusal:
                error = ValueError(f"its rule {number} is refused: {refusal.problems[0].message}")
                raise broken(plugin.id, error) from None
    return table.freeze()


def house_rules(rules: Ruleset, start: Table, language: Language) -> Iterator[str]:
    """The directives that lead to these rules. A rule may name an amendment's Action, and an amendment a rule's."""
    amendments = {key: f"@amend {key} = {value}" for key, value in rules.amendments.items()}
    if decrees := _decrees(rules, start, language):
        yield from [amendments.pop(key) for key in list(amendments) if key.endswith(".phrase")]
        yield from decrees
    yield from amendments.values()


def _decrees(rules: Ruleset, start: Table, language: Language) -> list[str]:
    """A Variant's unchanged rules are left out, unless the others can be changed only by starting afresh."""
    first, now = start.rules._written, rules._written
    repeals = {number: f"@repeal {number}" for number in reversed(list(first))}
    changes = [repeal for number, repeal in repeals.items() if number not in now]
    changes += [str(rule) for number, rule in now.items() if number in first and rule != first[number]]
    added = [number for number in now if number not in first]
    if list(now) == [*(number for number in first if number in now), *added] and _can_decree(start, language, changes):
        return [*changes, *(str(now[number]) for number in added)]
    return [*repeals.values(), *map(str, now.values())]


def _can_decree(table: Table, language: Language, directives: Sequence[str]) -> bool:
    try:
        for directive in directives:
            word, _, text = directive.removeprefix("@").partition(" ")
            decree(table, language, word, text, 0)
    except Refusal:
        return False
    return True
