"""A ruleset as a value: its rules and their clauses, its figures, and its table of Actions."""

from collections.abc import Callable, Iterable, Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeVar, overload

from attrs import astuple, evolve, field, frozen

from nomic.model.frozen_map import FrozenMap
from nomic.model.phrase import Phrase
from nomic.model.tokens import Cost, Tokens
from nomic.model.verdict import Outcome, Problem, Refusal, Span

T = TypeVar("T")

PROVENANCES = ("attested", "proposed", "house", "lost")
AMENDED = "amended for this game"


class Clause(NamedTuple):
    """A statement of one provenance. Its `ref` is a rule's number, or that and a name: `1.9.1/again`.

    A Variant's clause `suspends` clauses that then do not apply, and `changes` ones beside which it is cited.
    One that is `fixed` says how the game works, rather than forbidding something, and cannot be lifted.
    """

    ref: str
    title: str
    provenance: str
    evidence: str
    text: str
    ruleset: str
    suspends: tuple[str, ...] = ()
    changes: tuple[str, ...] = ()
    fixed: bool = False

    @property
    def number(self) -> str:
        return self.ref.partition("/")[0]


def suspensions(clauses: Mapping[str, Clause]) -> dict[str, str]:
    """Each clause that another suspends, and that can be lifted, with that other."""
    return {
        ref: clause.ref
        for clause in clauses.values()
        for ref in clause.suspends
        if ref in clauses and not clauses[ref].fixed
    }


class Figure(NamedTuple):
    """A number, cost or list that a rule uses. `replaces` is the figure that a Variant or house rule put aside."""

    key: str
    value: Any
    kind: str
    rule: str
    provenance: str
    evidence: str
    ruleset: str
    least: int = 0
    most: int | None = None
    replaces: "Figure | None" = None

    @property
    def written(self) -> str:
        """The value as `@amend` takes it."""
        if isinstance(self.value, Tokens | Cost):
            return self.value.codes()
        if isinstance(self.value, bool):
            return "yes" if self.value else "no"
        return (", ".join(self.value) if isinstance(self.value, tuple) else str(self.value)) or "none"


class ActionRow(NamedTuple):
    """An Action's row of the table. `default-action` in vanilla.toml explains the columns."""

    id: str
    rule: str
    phase: str
    minutes: int
    cost: Cost
    gain: Tokens
    repeats: int
    per: str
    group: str
    least: int
    most: int
    spends: bool
    worth: bool
    stackable: bool
    targets: bool
    stops: bool
    lost: bool
    repealed: bool


ACTION_COLUMNS = ActionRow._fields[1:]


class Heading(NamedTuple):
    """What a ruleset says of itself. Its `aim` follows those before it, and may hold a `{figure.key}`.

    It can be played only together with the Variants that it `needs`.
    """

    id: str
    name: str
    section: str
    summary: str
    conflicts: tuple[str, ...] = ()
    aim: str = ""
    needs: tuple[str, ...] = ()


@frozen(slots=False)
class Ruleset:
    """The rules in force: one or more rulesets laid together as of one `edition`, with the game's `amendments`.

    `_later` has the clauses that only a later edition brings, and `_enacted` the phrases that house rules have added.
    `_glossary` explains the game's words to a newcomer, and `_written` has the Players' own rules by number.
    """

    headings: tuple[Heading, ...]
    clauses: Mapping[str, Clause] = field(eq=False, repr=False)
    figures: Mapping[str, Figure] = field(eq=False, repr=False)
    amendments: FrozenMap[str, str] = FrozenMap()
    edition: int = 1
    _later: frozenset[str] = field(default=frozenset(), eq=False, repr=False)
    _enacted: FrozenMap[str, Phrase] = field(default=FrozenMap(), eq=False, repr=False)
    _glossary: Mapping[str, str] = field(default=FrozenMap(), eq=False, repr=False)
    _written: FrozenMap[str, Any] = field(default=FrozenMap(), repr=False)

    def __reduce__(self) -> tuple[type, tuple[Any, ...]]:
        """What has been worked out from the rules is left behind."""
        return Ruleset, astuple(self, recurse=False)

    def __getitem__(self, key: str) -> Any:
        return self.figures[key].value

    @overload
    def value(self, key: str, kind: type[tuple[Any, ...]]) -> tuple[str, ...]: ...
    @overload
    def value(self, key: str, kind: type[T]) -> T: ...
    def value(self, key: str, kind: type) -> Any:
        """A figure's value, of this kind: `int`, `bool`, `str`, `Tokens`, `Cost`, or `tuple` for a list."""
        if not isinstance(value := self.figures[key].value, kind):
            raise TypeError(f"the figure {key} is of the type {type(value).__name__}, not {kind.__name__}")
        return value

    @cached_property
    def actions(self) -> dict[str, ActionRow]:
        """Each Action's row, by its id."""
        ids = [key.removesuffix(".phase") for key in self.figures if key.endswith(".phase")]
        return {id: self._row(id) for id in ids if id != "default-action"}

    def _row(self, id: str) -> ActionRow:
        return ActionRow(id, *(self.column(id, name).value for name in ACTION_COLUMNS))

    def _amended(self, subject: str, **changes: Any) -> "Ruleset":
        """These rules with the figures of one subject changed. The other rows of the table are not made again."""
        rules = evolve(self, **changes)
        row = {subject: rules._row(subject)} if f"{subject}.phase" in rules.figures else {}
        vars(rules).update(actions=self.actions | row, _members=self._members, _subjects=self._subjects)
        return rules

    @cached_property
    def _subjects(self) -> frozenset[str]:
        """The first words of the rulesets' own keys."""
        return frozenset(key.partition(".")[0] for key in self.figures)

    def figure(self, key: str) -> Figure:
        """The figure with this key, with its rule and provenance. `value` gives just its value."""
        action, _, name = key.rpartition(".")
        return self.column(action, name) if action in self.actions else self.figures[key]

    def column(self, action: str, name: str) -> Figure:
        """An Action's figure, or the default one as if it were that Action's."""
        key = f"{action}.{name}"
        if key in self.figures:
            return self.figures[key]
        default = self.figures[f"default-action.{name}"]
        return Figure(key, default.value, default.kind, self[f"{action}.rule"], *default[4:])

    @cached_property
    def _members(self) -> dict[str, list[str]]:
        members: dict[str, list[str]] = {}
        for key in self.figures:
            if key.endswith(".name"):
                members.setdefault(key.partition(".")[0], []).append(key.removesuffix(".name"))
        return members

    def members(self, group: str) -> list[str]:
        """The named things of one kind, as key prefixes: `possession.harmonica`, `possession.pigeon`..."""
        return self._members.get(group, [])

    @cached_property
    def _derived(self) -> dict[object, Any]:
        return {}

    def derived(self, work_out: Callable[["Ruleset"], T]) -> T:
        """Something worked out from these rules, once."""
        try:
            found: T = self._derived[work_out]
        except KeyError:
            found = self._derived[work_out] = work_out(self)
        return found

    @cached_property
    def suspended(self) -> dict[str, str]:
        """Each clause that does not apply, with the clause that says so."""
        return suspensions(self.clauses)

    @cached_property
    def _lifted(self) -> frozenset[str]:
        """The clauses that are suspended, or are not yet in this edition."""
        return self._later.union(self.suspended)

    def _is_lifted(self, ref: str) -> bool:
        return ref in self._lifted

    def _clause_of(self, ref: str) -> str:
        """The clause that a ref cites: itself, or that of the figure with this key."""
        if ref in self.clauses or not (ref in self.figures or ref.rpartition(".")[0] in self.actions):
            return ref
        return self.figure(ref).rule

    def problem(self, ref: str, message: str, hint: str = "", span: Span | None = None) -> Problem:
        """A Problem that cites a clause, or the figure with this key, with its own provenance."""
        source = self.clauses.get(ref) or self.figure(ref)
        clause = self.clauses[source.rule] if isinstance(source, Figure) else source
        evidence = self._evidence_for(source)
        return Problem(message, hint, clause.number, source.provenance, clause.title, evidence, clause.ref, span)

    def _evidence_for(self, source: Clause | Figure) -> str:
        """What the Players have amended or enacted is `house` too, but is no ruling of ours."""
        if source.evidence or source.provenance != "house":
            return source.evidence
        if isinstance(source, Clause):
            return AMENDED if f"rule.{source.ref}.text" in self.amendments else ""
        if source.key in self.amendments:
            return AMENDED
        of_rule = self.clauses[source.rule].evidence
        return of_rule if of_rule.startswith("enacted in ") else ""

    def with_weakest_provenance(self, problem: Problem, keys: Iterable[str]) -> Problem:
        """A Problem that turns on figures is only as sure as the least sure of them."""
        for figure in map(self.figure, keys):
            evidence = self._evidence_for(figure)
            is_weaker = PROVENANCES.index(figure.provenance) > PROVENANCES.index(problem.provenance or "lost")
            if is_weaker or (evidence == AMENDED and problem.provenance == "house" and not problem.evidence):
                problem = evolve(problem, provenance=figure.provenance, evidence=evidence)
        return problem

    def illegal(self, ref: str, message: str, hint: str = "", span: Span | None = None) -> Refusal:
        """The `illegal` verdict under a clause or figure, to raise."""
        return Refusal(Outcome.ILLEGAL, self.problem(ref, message, hint, span))

    def undecided(self, ref: str, message: str, hint: str = "", span: Span | None = None) -> Refusal:
        """The `referee` verdict: a lost rule or a missing fact."""
        return Refusal(Outcome.REFEREE, self.problem(ref, message, hint, span))
