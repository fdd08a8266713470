"""The steps of one line of play. A plain Play is kept only as its Verdict until steps are asked for."""

from collections.abc import Collection, Iterator, Sequence

from attrs import Factory, define, evolve

from nomic.directives import Kind
from nomic.model.names import fold_space
from nomic.model.verdict import Step, Verdict


@define
class Asides:
    """What a line holds besides its rulings, each under the index of a ruling.

    `above` has the directives and free Notes that come before it, and `side_lines` those that stand in its place.
    """

    above: dict[int, list[Step]] = Factory(dict)
    side_lines: dict[int, list[tuple[Step, ...]]] = Factory(dict)

    def steps(self, rulings: Sequence[Verdict]) -> tuple[Step, ...]:
        steps: list[Step] = []
        for index, ruling in enumerate(rulings):
            steps += self.above.get(index, ())
            steps.append(Step("play" if ruling.number else "directive", ruling, tuple(self.side_lines.get(index, ()))))
        return (*steps, *self.above.get(len(rulings), ()))

    def without(self, struck: Collection[int], rulings: Sequence[Verdict]) -> tuple["Asides", tuple[Verdict, ...]]:
        """The same line, in which the rulings at these indexes have become asides."""
        asides, kept = Asides(), list[Verdict]()
        for index in range(len(rulings) + 1):
            steps = list(self.above.get(index, ()))
            if index in struck:
                steps.append(Step("struck", _harmless(rulings[index]), tuple(self.side_lines.get(index, ()))))
            elif index in self.side_lines:
                asides.side_lines[len(kept)] = self.side_lines[index]
            if steps:
                asides.above.setdefault(len(kept), []).extend(steps)
            if index < len(rulings) and index not in struck:
                kept.append(rulings[index])
        return asides, tuple(kept)

    def with_variations(self, rulings: Sequence[Verdict]) -> tuple[Verdict, ...]:
        varied = list(rulings)
        for index, lines in self.side_lines.items():
            plays = tuple(tuple(step.verdict for step in line if step.kind == "play") for line in lines)
            varied[index] = evolve(varied[index], variations=plays)
        return tuple(varied)

    def refusals(self) -> Iterator[Verdict]:
        """Whatever was refused in a side line, however deep, in the record's order."""
        return (refusal for lines in self.side_lines.values() for line in lines for refusal in _refusals(line))


def _harmless(struck: Verdict) -> Verdict:
    """What was wrong with a struck Play is only remarked on."""
    if struck:
        return struck
    why = tuple(f"{p.message} ({p.rule})" if p.rule else p.message for p in struck.problems)
    return evolve(struck, problems=(), remarks=why, reading=fold_space(struck.text), buzzable=None)


def _refusals(line: Sequence[Step]) -> Iterator[Verdict]:
    for step in line:
        if not step.verdict:
            yield step.verdict
        for side_line in step.variations:
            yield from _refusals(side_line)


def is_step(kind: Kind, verdict: Verdict, under_way: bool) -> bool:
    """Whether a directive is something that happened, rather than set-up or a record's book-keeping."""
    if kind.shown == "never":
        return False
    if under_way or kind.shown == "always":
        return True
    return kind.shown == "if eventful" and bool(verdict.events or verdict.remarks)
