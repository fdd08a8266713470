"""All that a set of plugins can read and do: their phrases, slots, Actions and directives, brought together."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from itertools import chain, pairwise
from typing import Any

from nomic.engine import hookspecs
from nomic.engine.answers import DOMAIN, OPTIONS, PRICE
from nomic.engine.declarations import ActionCode, DirectiveCode
from nomic.engine.faults import Answer, broken
from nomic.engine.form import barred_by
from nomic.engine.hooks import Hooks
from nomic.engine.payment import discounted
from nomic.engine.table import Table
from nomic.engine.variant import Plugin
from nomic.model.names import fold_space, plain_marks, quoted
from nomic.model.phrase import Gap, Phrase, Slot, Vocabulary
from nomic.model.rules import Ruleset
from nomic.model.verdict import unreadable
from nomic.notation.matching import words_of

_NAME_SLOTS = ("player", "piece", "pieces")


def _is_in_game(table: Table, id: str) -> bool:
    return id in table.rules.actions and not barred_by(table, table.rules.actions[id])


class Language:
    def __init__(self, plugins: Sequence[Plugin], hooks: Hooks, rules: Ruleset) -> None:
        self.slots: dict[str, Slot[Any]] = {}
        self.action_code: dict[str, ActionCode] = {}
        self.directive_code: dict[str, Callable[..., None]] = {}
        self.phrases = [phrase for plugin in plugins for phrase in plugin.phrases]
        for plugin in plugins:
            self._collect(plugin)
        for plugin in plugins:
            if not plugin.trusted:
                self._validate(plugin, rules)
        # `set stack {text}` fits anything, so it must not be tried before `set {player} lv {number}`.
        directives = [Phrase.parse(each, each) for each in self.directive_code]
        directives.sort(key=lambda phrase: [gap.slot for gap in phrase.gaps] == ["text"])
        self.directives = Vocabulary(directives, self.slots)
        self._fallback = lambda table, text: hooks.first(hookspecs.read_action, table, text)
        self._unamended = Vocabulary(self.phrases, self.slots, self._fallback, _is_in_game)

    def _collect(self, plugin: Plugin) -> None:
        def guard(function: Any, answer: Answer | None = None) -> Any:
            return function and plugin.guard(function, answer)

        for slot in plugin.declared(Slot):
            safe = slot._replace(read=guard(slot.read), write=guard(slot.write), domain=guard(slot.domain, DOMAIN))
            self.slots.setdefault(slot.name, safe)
        for code in plugin.declared(ActionCode):
            guarded = code._replace(
                perform=guard(code.perform), options=guard(code.options, OPTIONS), price=guard(code.price, PRICE)
            )
            for id in code.ids:
                self.action_code.setdefault(id, guarded)
        for directive in plugin.declared(DirectiveCode):
            for pattern in directive.patterns:
                self.directive_code.setdefault(pattern, guard(directive.perform))

    def _validate(self, plugin: Plugin, rules: Ruleset) -> None:
        directives = [Phrase.parse(each, each) for code in plugin.declared(DirectiveCode) for each in code.patterns]
        worded = {phrase.id for phrase in self.phrases}
        faults = [
            *(
                f"no slot is called {g.slot}"
                for p in plugin.phrases + directives
                for g in p.gaps
                if g.slot not in self.slots
            ),
            *(f"the Action {p.id} has no row" for p in plugin.phrases if not p.of and p.id not in rules.actions),
            *(
                f"the Action {id} has no phrase"
                for id, row in rules.actions.items()
                if f"{id}.phase" in plugin.text.figures and id not in worded and not row.lost
            ),
            *(
                f"the Action {id} has no row"
                for code in plugin.declared(ActionCode)
                for id in code.ids
                if id not in rules.actions
            ),
        ]
        if faults:
            raise broken(plugin.id, ValueError(faults[0]))

    def actions(self, rules: Ruleset) -> Vocabulary:
        """The phrases of the Actions, with any that house rules have enacted."""
        return rules.derived(self._with_enacted) if rules._enacted else self._unamended

    def _with_enacted(self, rules: Ruleset) -> Vocabulary:
        return Vocabulary([*self.phrases, *rules._enacted.values()], self.slots, self._fallback, _is_in_game)

    def code(self, rules: Ruleset) -> Mapping[str, ActionCode]:
        """The code of the Actions, with that of any enacted rule's."""
        return rules.derived(self._with_written) if rules._written else self.action_code

    def _with_written(self, rules: Ruleset) -> dict[str, ActionCode]:
        from nomic.rule_language.actions import action_code

        return self.action_code | action_code(rules)

    def check_enacted(self, new: Phrase, earlier: Iterable[Phrase]) -> None:
        """Refuse a house rule's phrase that is already some other Action's."""
        for old in chain(self._unamended.phrases, earlier):
            if old.parts == new.parts and old.id != new.id:
                raise unreadable(f"{quoted(new.pattern)} is already the phrase of {old.id}.")

    def read(self, table: Table, slot: str, text: str) -> Any:
        return self.slots[slot].read(table, fold_space(plain_marks(text)))

    def action_table(self, table: Table) -> list[dict[str, Any]]:
        """The Actions in the game, with their phrases and what they cost."""
        rules, vocabulary = table.rules, self.actions(table.rules)
        return [
            {
                "id": id,
                "phrase": f"[{vocabulary.usage(vocabulary.wordings[id][0])}]",
                "choices": [vocabulary.usage(choice) for choice in vocabulary.choices if choice.of == id],
                "phase": row.phase,
                "rule": rules.clauses[row.rule].number,
                "minutes": row.minutes,
                "cost": discounted(table, row, row.cost)[0].codes(),
                "gain": row.gain.codes(),
                "repeats": row.repeats,
                "per": row.per,
                "provenance": {name: rules.column(id, name).provenance for name in ("rule", "minutes", "cost", "gain")},
            }
            for id, row in rules.actions.items()
            if not row.lost and not barred_by(table, row)
        ]

    def check_name(self, name: str) -> None:
        """Refuse a name that holds a word which, in some phrase, marks the end of a name."""
        later_words = words_of(name)[1:]
        if not later_words:
            return
        for phrase in (*self.phrases, *self.directives.phrases):
            for gap, word in pairwise(phrase.parts):
                if isinstance(gap, Gap) and gap.slot in _NAME_SLOTS and word in later_words:
                    raise unreadable(f"A name may not hold the word {quoted(str(word))}, as {quoted(name)} does.")
