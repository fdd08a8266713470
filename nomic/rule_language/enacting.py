"""Put a rule into the ruleset, or take one out. Once in, its clause, Actions and figures are like any others."""

from collections.abc import Iterable, Sequence
from importlib.metadata import entry_points

from attrs import evolve

from nomic.engine.faults import BrokenPlugin
from nomic.engine.variant import Enactment
from nomic.model.phrase import Phrase
from nomic.model.rules import Clause
from nomic.plugin import (
    FrozenMap,
    Refusal,
    Ruleset,
    Table,
    did_you_mean,
    fold_space,
    limits,
    listed,
    quoted,
    unreadable,
)
from nomic.rule_language.checking_declarations import ENACTED
from nomic.rule_language.closed import Closed
from nomic.rule_language.memory import Remembered, forget_all_but, memories
from nomic.rule_language.mending import mended
from nomic.rule_language.names import Names
from nomic.rule_language.reading import number_in, read_rule
from nomic.rule_language.rule import Rule
from nomic.rule_language.turn_order import Misses, Streak
from nomic.vanilla import MC
from nomic.vanilla.lost import recovered_rules
from nomic.vanilla.manoeuvres import Progress
from nomic.vanilla.possessions import catalogue, take


def enact(table: Table, text: str, phrases: Sequence[Phrase]) -> None:
    """A rule with the number of an enacted one takes its place. `phrases` are those of the plugins' Actions."""
    number = number_in(text, table)
    before = table.fork()
    try:
        _put(table, Rule(number, text), phrases)
    except Refusal as refusal:
        if not table.envelope.explain or isinstance(refusal, BrokenPlugin):
            raise
        raise mended(refusal, text, lambda other: _put(before.fork(), Rule(number, other), phrases)) from None


def enact_for_variant(table: Table, number: str, enactment: Enactment, phrases: Sequence[Phrase]) -> None:
    """The rule keeps the clauses that the Variant's ruleset gives it, and so their provenance. One more quotes it."""
    rules = table.rules
    own = tuple(clause for clause in rules.clauses.values() if clause.number == number)
    table.rules = evolve(rules, clauses={ref: each for ref, each in rules.clauses.items() if each not in own})
    text = f'{number} "{own[0].title}": {fold_space(enactment.sentences)}'
    quoting = f"In the rule language: {text}"
    wording = Clause(f"{number}/enacted", own[0].title, "house", "", quoting, own[0].ruleset, fixed=True)
    _add(table, Rule(number, text, clauses=(*own, wording), house=enactment.house_conditions), phrases)


def _for_goal(words: str, goal: str) -> str:
    """Rule 3.0.a: the words of a recovered rule, with the goal of this Map."""
    return words if goal == MC else words.replace(MC, f'"{goal}"')


def adopt(table: Table, id: str, phrases: Sequence[Phrase]) -> None:
    recovered = recovered_rules()
    id = next((key for key, row in recovered.items() if id.upper() == row["number"]), "-".join(id.lower().split()))
    if id not in recovered:
        hint = did_you_mean(id, recovered) or f"They are {listed(recovered)}."
        if id in entry_points(group="nomic.variants").names:
            hint = f"That is a Variant, which only a new game can have: nomic new --variant {id}. "
            hint += f"To bring its figures into this one, amend each of those that `nomic rules --variant {id}` shows."
        raise unreadable(f"No recovered rule is called {quoted(id)}.", hint)
    row = recovered[id]
    text = _for_goal(row["text"], table.board.goal)
    rule = Rule(row["number"], f'{row["number"]} "{row["title"]}": {{ {row["prose"]} }} {text}', id)
    if rule.number in table.rules._written and table.rules._written[rule.number].adopted:
        raise unreadable(f"Rule {rule.number}, {row['title']}, has been adopted already.")
    try:
        _put(table, rule, phrases)
    except Refusal as refusal:
        raise unreadable(f"{row['title']} cannot be adopted in this game. {refusal.problems[0].message}") from None


def repeal(table: Table, name: str, phrases: Sequence[Phrase]) -> None:
    written: dict[str, Rule] = table.rules._written
    rule = next(
        (rule for rule in written.values() if name.lower() in (rule.number.lower(), rule.adopted or None)), None
    )
    if not rule:
        hint = f"Those enacted are {listed(written)}." if written else ""
        if name in table.rules.clauses:
            hint = f'Enact a rule that says "rule {name} does not apply", or amend an Action\'s "repealed".'
        raise unreadable(f"No enacted rule has the number {quoted(name)}.", hint)
    _rebuild(table, [other for other in written.values() if other is not rule], rule, phrases)
    table.log(f"Rule {rule.number}, {rule.title}, is repealed", "0.4.5")


def _put(table: Table, rule: Rule, phrases: Sequence[Phrase]) -> None:
    written: dict[str, Rule] = table.rules._written
    if old := written.get(rule.number):
        _rebuild(table, [rule if other is old else other for other in written.values()], old, phrases)
    elif len(written) >= limits.RULES:
        raise unreadable(f"A game or Lounge may have {limits.RULES} enacted rules.")
    else:
        _add(table, rule, phrases)
    title = table.rules._written[rule.number].title
    table.log(f"Rule {rule.number}, {title}, is {'amended' if old else 'in force'}", rule.number)
    if old:
        table.remark(f"It replaces the rule that had that number, {old.title}.")
    if meaning := table.rules._written[rule.number].meaning:
        table.remark(meaning)


def _add(table: Table, source: Rule, phrases: Sequence[Phrase]) -> None:
    """A source that has been checked before has its title."""
    rules = table.rules
    earlier, phrases = list(rules._written.values()), [*phrases, *rules._enacted.values()]
    rule = read_rule(source.text, source.number, lambda: Names(table, earlier, phrases, is_new=not source.title))
    if source.adopted:
        rule = _as_recovered(rule, source.adopted, table.board.goal)
    elif source.clauses and source.clauses[0].ruleset != ENACTED:
        rule = _as_a_variants(rule, source)
    table.rules = evolve(
        rules,
        clauses={**rules.clauses, **{clause.ref: clause for clause in rule.clauses}},
        figures={**rules.figures, **{figure.key: figure for figure in rule.figures}},
        enacted=FrozenMap({**rules._enacted, **{deed.phrase.id: deed.phrase for deed in rule.deeds}}),
        written=rules._written.set(rule.number, rule),
    )


def _as_a_variants(rule: Rule, source: Rule) -> Rule:
    main = source.clauses[0]
    figures = tuple(
        figure._replace(provenance=main.provenance, evidence=main.evidence, ruleset=main.ruleset)
        for figure in rule.figures
    )
    return evolve(rule, clauses=source.clauses, figures=figures, house=source.house)


def _as_recovered(rule: Rule, id: str, goal: str) -> Rule:
    """It is proposed, but for the conditions and figures that are ours."""
    row, [clause] = recovered_rules()[id], rule.clauses
    marks = {"provenance": "proposed", "evidence": rule.number}
    ours = clause._replace(ref=f"{rule.number}/house", evidence="", text=row["house"])
    figures = [each if each.key in row["ours"] else each._replace(**marks) for each in rule.figures]  # type: ignore[arg-type]
    clauses = clause._replace(provenance="proposed", evidence=rule.number), ours
    house = frozenset(_for_goal(words, goal) for words in row["ours"])
    return evolve(rule, adopted=id, clauses=clauses, figures=tuple(figures), house=house)


def _subjects(rules: Iterable[Rule]) -> tuple[str, ...]:
    """How the keys of these rules' figures start, and those of amendments to their clauses."""
    figures = [f"{figure.key.rpartition('.')[0]}." for rule in rules for figure in rule.figures]
    return (
        *figures,
        *(
            f"rule.{clause.ref}.{part}"
            for rule in rules
            for clause in rule.clauses
            for part in ("text", "prov", "evid")
        ),
    )


def _rebuild(table: Table, sources: Sequence[Rule], old: Rule, phrases: Sequence[Phrase]) -> None:
    """Check every rule afresh, since one may rest on `old`. Amendments to the others' figures are kept."""
    was: Ruleset = table.rules
    everyones, olds = _subjects(list(was._written.values())), _subjects([old])
    refs = {clause.ref for rule in was._written.values() for clause in rule.clauses}
    table.rules = evolve(
        was,
        clauses={ref: clause for ref, clause in was.clauses.items() if ref not in refs},
        figures={key: figure for key, figure in was.figures.items() if not key.startswith(everyones)},
        amendments=FrozenMap({key: value for key, value in was.amendments.items() if not key.startswith(olds)}),
        enacted=FrozenMap({id: phrase for id, phrase in was._enacted.items() if f"{id}." not in everyones}),
        written=FrozenMap(),
    )
    for source in sources:
        try:
            _add(table, source, phrases)
        except Refusal as refusal:
            if source.number == old.number:
                raise
            message = f"Rule {source.number} rests on rule {old.number} as it stands. {refusal.problems[0].message}"
            raise unreadable(message, f"Amend or repeal rule {source.number} first.") from None
    now = table.rules
    kept = {
        key: figure for key, figure in was.figures.items() if key.startswith(everyones) and not key.startswith(olds)
    }
    clauses = {ref: was.clauses[ref] for ref in refs if ref.partition("/")[0] != old.number}
    table.rules = evolve(now, figures={**now.figures, **kept}, clauses={**now.clauses, **clauses})
    _check_amendments(table.rules, was, old)
    _clear_away(table, was)


def _check_amendments(rules: Ruleset, was: Ruleset, old: Rule) -> None:
    gone = (was.actions.keys() - rules.actions.keys()) | (was.clauses.keys() - rules.clauses.keys())
    for key in rules.amendments.keys() & rules.figures.keys():
        figure = rules.figures[key]
        if figure.kind in ("action-ids", "rule") and gone & set(figure.written.split(", ")):
            raise unreadable(f"The amended figure {key} rests on rule {old.number}.", "Amend that first.")
    if any(
        rule.figures != was._written[number].figures for number, rule in rules._written.items() if number != old.number
    ):
        raise unreadable(f"Another rule's Action has the same words as one of rule {old.number}.", "Repeal that first.")


def _clear_away(table: Table, was: Ruleset) -> None:
    """What only the old rule gave a meaning to goes with it."""
    rules, possessions = table.rules, set(catalogue(table))
    old, new = was.derived(memories), rules.derived(memories)
    forget_all_but(table, {name for name in new if old.get(name) == new[name]})
    for (name, _), kept in table.get(Remembered).kept.items():
        items = kept.value if new[name].type == "Possessions" else [kept.value] * (new[name].type == "Possession")
        if not possessions.issuperset(items):
            forget_all_but(table, new.keys() - {name})
    closed = {station: number for station, number in table.get(Closed).by_rule.items() if number in rules._written}
    table.put(Closed(FrozenMap(closed)))
    if not any(rule.changes_order for rule in rules._written.values()):
        table.put(Streak())
        for name in table.players:
            table.put_on_player(name, Misses())
    manoeuvres = {rules.value(f"{key}.name", str) for key in rules.members("manoeuvre")}
    for name, player in table.players.items():
        for possession in player.possessions:
            if possession not in possessions:
                take(table, name, possession, "0.4.5")
        if not (progress := player.get(Progress)).spent <= manoeuvres:
            table.put_on_player(name, progress._replace(spent=progress.spent & manoeuvres))
