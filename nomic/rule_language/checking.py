"""Check a whole rule, sentence by sentence, and make a Rule of it."""

from typing import Any

from attrs import evolve
from lark import Token, Tree

from nomic.model.phrase import Phrase
from nomic.model.rules import Clause
from nomic.plugin import did_you_mean, fold_space, limits, quoted
from nomic.rule_language import asking, doing, lifting, pointless
from nomic.rule_language.checking_declarations import ENACTED, Declarations
from nomic.rule_language.checking_moments import (
    at_actions,
    at_event,
    at_moment,
    check_one_actor,
    event_in,
    event_of_party,
    leading_test,
    take_in_hand,
)
from nomic.rule_language.checking_steps import Steps
from nomic.rule_language.checking_values import ME, flag, name_in, token_in, trees_in, whole_number
from nomic.rule_language.names import THE_GAME, Names
from nomic.rule_language.parsing import Syntax, mistake
from nomic.rule_language.restating import restated
from nomic.rule_language.rule import Deed, Memory, Node, Rule, Terms, Trigger, nodes_in
from nomic.rule_language.types import AMOUNT, FLAG, NUMBER, PLAYER


def checked(text: str, tree: Syntax, names: Names) -> Rule:
    """`names` has the rules in force, less any that this one replaces."""
    return _Checker(text, tree, names).rule()


class _Checker(Declarations):
    def __init__(self, text: str, tree: Syntax, names: Names) -> None:
        super().__init__(text, tree, names)
        self.triggers: list[Trigger] = []
        self.barrings: list[Node] = []
        self.waivers: list[tuple[str, Node]] = []
        # Where further steps go: the last of these Actions or triggers, at this moment.
        self.open: tuple[list[Any], Steps] | None = None
        self.terms: list[Terms] = []
        # The condition on the trigger that is open, and how the last Action was opened.
        self.guard: Node | None = None
        self.last_action: tuple[tuple[list[Any], Steps], list[tuple[tuple[str, ...], str]]] | None = None

    def rule(self) -> Rule:
        number, title = token_in(self.tree, "RULE_NUMBER"), token_in(self.tree, "QUOTED")
        assert number
        assert title
        if "/" in number or len(number) > 20:
            raise mistake(number, f"{quoted(number)} cannot be a rule's number.", "Write one such as 1.7.60.")
        if clause := self.rules.clauses.get(number):
            raise mistake(
                number, f"Rule {number} is {clause.title}, which is part of the game.", "Choose another number."
            )
        if not 0 < len(name_in(title)) <= 100:
            raise mistake(title, "A title has from 1 to 100 characters.")
        sentences = trees_in(self.tree)
        prose = [
            fold_space(each[1:-1]) for each in self.tree.children if isinstance(each, Token) and each.type == "PROSE"
        ]
        if not sentences and not any(prose):
            raise mistake(title, "This rule says nothing.", "Give it sentences, or prose in { braces }.")
        for sentence in sentences:
            self.values.sentence = sentence
            if sentence.data in ("memory", "definition", "thing"):
                # The steps of an Action or a trigger may go on after one of these.
                in_hand, self.names.bound = self.names.bound, []
                getattr(self, f"_{sentence.data}")(sentence)
                self.names.bound = in_hand
                continue
            if not self._goes_on(sentence):
                self.open, self.guard, self.names.bound, self.values.the_event = None, None, [], None
                self.names.has_roll = False
            getattr(self, f"_{sentence.data}")(sentence)
        steps = [step for deed in self.deeds for step in deed.steps]
        steps += [step for trigger in self.triggers for step in trigger.steps]
        works = [node.work for step in steps for node in nodes_in(step)]
        if works.count(doing.wins) > 1 or (doing.wins in works and doing.loop in works):
            self._check_one_winner(steps)
        sees_route = any(pointless.words_in(step) & set(pointless.ROUTE_WORDS) for step in steps)
        rule = Rule(
            self.number,
            fold_space(self.values.text),
            title=name_in(title),
            figures=tuple(self.figures.values()),
            deeds=tuple(self.deeds),
            triggers=tuple(self.triggers),
            memories=tuple(self.memories),
            definitions=tuple(self.definitions),
            barrings=tuple(self.barrings),
            waivers=tuple(self.waivers),
            terms=tuple(self.terms),
            minds_route=self.names.is_current
            and sees_route
            and bool({doing.need, doing.forbid, doing.pays} & set(works)),
            changes_order=doing.misses in works or doing.goes_again in works,
        )
        meaning = restated(rule, self.names)
        said = " ".join([*prose, f"As the referee reads it: {meaning}" if prose else meaning] if meaning else prose)
        clause = Clause(self.number, rule.title, "house", "enacted in this game", said, ENACTED)
        return evolve(rule, clauses=(clause,), meaning=meaning)

    def _check_one_winner(self, steps: list[Node]) -> None:
        wins = [node for step in steps for node in nodes_in(step) if node.work is doing.wins]
        if not all(node.parts[1] or node.parts[0].work is asking.me for node in wins):
            self.names.needs_edition_3(self.tree, "only the first of several winners wins")

    # Actions

    def _action(self, tree: Syntax) -> None:
        phase = self._declare_action(tree)
        self.open = self.deeds, Steps(self.values, phase)
        self.last_action = self.open, self.names.bound
        if trees_in(tree, "once"):
            self._once_a_game(tree, self.deeds[-1].phrase)

    def _once_a_game(self, tree: Syntax, phrase: Phrase) -> None:
        """It comes down to a flag that each Player remembers."""
        memory = Memory(f"Done With {phrase.id.title()}", PLAYER, FLAG, "", self.number)
        self.memories.append(memory)
        self.names.remember(memory)
        done = Node(asking.remembered, (memory, ME), FLAG)
        not_yet = Node(asking.negation, (done,), FLAG, "me not to have played it before")
        self.names.used = set()
        self._add_step(tree, Node(doing.block, (Node(doing.need, (not_yet,)),)))
        self._add_step(tree, Node(doing.becomes, (done, flag(asking.constant, True))))

    # What always holds

    def _barring(self, tree: Syntax) -> None:
        what, *condition = trees_in(tree)
        types = ("Stations", "Lines") if token_in(tree, "WAY") == "enter" else ("Lines", "Stations")
        things = self.values.of_type(what, *types)
        words = things.words.partition(" ")[2] if what.data == "one" else f"{things.type[:-1]} that is {things.words}"
        when = next(map(self.values.provided, condition), flag(asking.both))
        words += f" if {when.words}" if condition else ""
        if condition or things.work is not asking.group:
            things = Node(asking.provided, (when, things), things.type)
        pointless.check_known_then(self.names, tree, things, "barring")
        self.barrings.append(things._replace(words=words))

    def _waiver(self, tree: Syntax) -> None:
        ref, clauses = token_in(tree, "RULE_NUMBER"), self.rules.clauses
        assert ref
        if ref not in clauses:
            raise mistake(ref, f"There is no rule {ref}.", did_you_mean(ref, clauses))
        if clauses[ref].fixed:
            raise mistake(ref, f"Rule {ref} says how the game works, and cannot be set aside.")
        lifting.check_liftable(self.names, ref)
        when = next(map(self.values.provided, trees_in(tree)), flag(asking.both))
        pointless.check_known_then(self.names, tree, when, "waiver")
        self.waivers.append((str(ref), when))

    def _ban(self, tree: Syntax) -> None:
        """It comes down to a trigger that needs the opposite."""
        values, [event] = self.values, trees_in(tree, "event")
        party = next((part for part in trees_in(tree) if part.data not in ("event", "proviso")), None)
        trigger = at_event(self.names, "before", event)
        if trigger.moment in ("gaining", "shunted"):
            raise mistake(event, "This cannot be forbidden.", "Forbid the Action by which it comes about.")
        take_in_hand(self.names, trigger, player_is_mover=True)
        values.the_event = event
        forbidden = [values.predicate(ME, event), *map(values.provided, trees_in(tree, "proviso"))]
        if party and party.data in ("one", "each"):
            is_of_them = flag(asking.member, ME, values.group(trees_in(party)[0]))
            forbidden.insert(0, flag(asking.negation, is_of_them) if token_in(tree, "ONLY") else is_of_them)
        elif party and party.data == "player":
            is_them = flag(asking.equal, ME, values.value(party))
            forbidden.insert(0, flag(asking.negation, is_them) if token_in(tree, "ONLY") else is_them)
        elif party and (party.data != "me" or token_in(tree, "ONLY")):
            hint = "A ban holds all the time. Remember a flag, and write: a Player who is Stunned may not Move."
            raise mistake(party, "It is not clear whom this forbids.", hint)
        if token_in(tree, "ONLY") and trees_in(tree, "proviso"):
            raise mistake(tree, 'It is not clear what "only" allows here.', 'Write "nobody may ... unless".')
        self._start(trigger)
        self._add_step(tree, Node(doing.forbid, (flag(asking.both, *forbidden)._replace(words=values.words(tree)),)))
        self.open = None

    def _terms_for(self, tree: Syntax) -> tuple[Trigger, Node]:
        """The Actions that a sentence is about, and the condition on it."""
        trigger = at_actions(self.names, "before", token_in(tree, "PHRASE"))
        take_in_hand(self.names, trigger)
        condition = next(map(self.values.provided, trees_in(tree, "proviso")), flag(asking.both))
        pointless.check_known_then(self.names, tree, condition, trigger.moment, self._phases(trigger))
        return trigger, condition

    def _requirement(self, tree: Syntax) -> None:
        trigger, when = self._terms_for(tree)
        need = Node(doing.need, (self.values.condition(trees_in(tree)[0]),))
        self._start(trigger)
        self._add_step(tree, Node(doing.branch, (when, need, Node(doing.block))) if when.parts else need)
        self.open = None

    def _pricing(self, tree: Syntax) -> None:
        trigger, when = self._terms_for(tree)
        cost = self.values.of_type(trees_in(tree)[0], AMOUNT)
        pointless.check_known_then(self.names, tree, cost, trigger.moment, self._phases(trigger))
        sign = str(token_in(tree, "MORE") or "").replace("fewer", "less")
        self.terms.append(Terms("cost", trigger.ids, trigger.types, when, cost, sign))
        # Steps that follow an Action's own price are still that Action's.
        if self.deeds and trigger.ids == {self.deeds[-1].phrase.id} and self.last_action:
            self.open, self.names.bound = self.last_action

    def _timing(self, tree: Syntax) -> None:
        trigger, when = self._terms_for(tree)
        minutes = Node(
            asking.constant, (whole_number(token_in(tree, "INT") or Token("INT", "0"), limits.FIGURE),), NUMBER
        )
        self.terms.append(Terms("minutes", trigger.ids, trigger.types, when, minutes))

    # Steps

    def _phases(self, trigger: Trigger) -> list[str]:
        figures = {**self.rules.figures, **self.figures}
        return [figures[f"{id}.phase"].value for id in trigger.ids if f"{id}.phase" in figures]

    def _start(self, trigger: Trigger, is_of_one: bool = False) -> Steps:
        self.triggers.append(trigger)
        self.open = self.triggers, Steps(self.values, trigger.moment, is_of_one)
        return self.open[1]

    def _goes_on(self, sentence: Syntax) -> bool:
        """Whether a sentence is one more step of the Action or the trigger before it."""
        if sentence.data != "statement":
            return sentence.data == "more"
        party = _first_party(sentence)
        is_standing = party is not None and party.data == "one" and _only_wins(sentence)
        return (
            bool(self.open)
            and len(trees_in(sentence)) == 1
            and not is_standing
            and not (party and event_of_party(party))
        )

    def _trigger(self, tree: Syntax) -> None:
        self._at(tree, *trees_in(tree))

    def _statement(self, tree: Syntax) -> None:
        steps, *moment = trees_in(tree)
        party, first = _first_party(tree), trees_in(trees_in(steps)[0])[0]
        if self.open:
            self._more(steps)
        elif moment:
            self._at(tree, moment[0], steps)
        elif party and (event := event_of_party(party)):
            check_one_actor(self.values, tree, party)
            trigger, self.values.the_event = (
                self._once_spent(at_event(self.names, "after", event), "after", steps),
                event,
            )
            take_in_hand(self.names, trigger, player_is_mover=True)
            self._start(trigger, is_of_one=True)
            self._more(steps)
            self.open = None
        elif first.data == "branch" and len(trees_in(first)) == 2 and _is_alone(first, steps) and _has_event(first):
            self._at(tree, Tree("happening", first.children[:1], first.meta), trees_in(first)[1])
        elif len(trees_in(steps)) == 2 and trees_in(steps)[1].data == "proviso" and _has_event(trees_in(steps)[1]):
            together, proviso = trees_in(steps)
            self._at(tree, Tree("happening", proviso.children, proviso.meta), Tree("steps", [together], together.meta))
        elif _only_wins(tree):
            self._start(Trigger("standing"))
            self._more(steps)
            self.open = None
        else:
            self._more(steps)

    def _at(self, sentence: Syntax, moment: Syntax, steps: Syntax) -> None:
        """A trigger: its steps, at a moment that may have a condition of its own."""
        if moment.data != "happening":
            trigger = at_moment(self.names, moment)
            take_in_hand(self.names, trigger)
            self._start(trigger, is_of_one=str(token_in(moment, "A_TURN")).startswith("their"))
            self._more(steps)
            return
        condition, order = trees_in(moment)[0], str(token_in(moment, "ORDER") or "after")
        test, event = leading_test(condition), event_in(condition)
        if not test or not event:
            if token_in(moment, "ORDER"):
                raise mistake(moment, "This is no moment.", 'Write "when", or "after a Move, if".')
            checker = self._start(Trigger("standing" if _only_wins(steps) else "turn ends"))
            self._add_step(steps, checker.conditional(moment, lambda: checker.step(steps), Node(doing.block)))
            self.open = None
            return
        actor, trigger = trees_in(test)[0], at_event(self.names, order, event)
        trigger = self._once_spent(trigger, order, steps)
        check_one_actor(self.values, sentence, actor)
        self.values.the_event = event
        take_in_hand(self.names, trigger, player_is_mover=actor.data in ("one", "they"))
        checker = self._start(trigger, is_of_one=actor.data == "they")
        chosen = self.values.chosen(condition)
        self.guard = flag(asking.member, ME, chosen[0]) if chosen else self.values.condition(condition)
        self._add_step(steps, checker.step(steps))

    def _once_spent(self, trigger: Trigger, order: str, steps: Syntax) -> Trigger:
        """As Tokens are being spent a rule can only need and remember. One that does more waits for the Turn's end."""
        if trigger.moment != "spending" or order == "before" or not self.names.is_current:
            return trigger
        if any(steps.find_data("need")):
            return trigger
        for effect in steps.find_data("effect"):
            subject = self.values.words(trees_in(effect)[0])
            if not any(name in subject for name in self.names.memories):
                return trigger._replace(moment="spent")
        return trigger._replace(moment="spent") if any(steps.find_data("roll")) else trigger

    def _more(self, tree: Syntax) -> None:
        if not self.open:
            hint = 'It must follow an Action, or a moment such as "after a Move," or "when a Turn ends,".'
            raise mistake(tree, "Nothing says when this happens.", hint, "no-moment")
        checker, self.names.used = self.open[1], set()
        had_rolled = checker.has_rolled
        step = checker.step(tree)
        if had_rolled and "Roll" in pointless.words_in(step):
            # The roll may have been on a condition.
            no_roll = flag(asking.is_nothing, self.names.word(THE_GAME, "Roll"))
            step = Node(doing.branch, (no_roll, Node(doing.block), step))
        self._add_step(tree, step)

    def _add_step(self, tree: Syntax, step: Node) -> None:
        assert self.open
        owners, checker = self.open
        last = owners[-1]
        if isinstance(last, Deed):
            pointless.check_known_then(self.names, tree, step, checker.moment)
            if len(last.needs) == len(last.steps) and step.work is doing.block and step.parts[0].work is doing.need:
                slots = max((index + 1 for index in self.names.used if index < len(last.types)), default=0)
                last = last._replace(needs=(*last.needs, (slots, step.parts[0].parts[0])))
            owners[-1] = last._replace(steps=(*last.steps, step))
            return
        steps = (*last.steps, step)
        if self.guard and self.guard.parts:
            # Every step of the trigger is under the one condition.
            earlier = last.steps[0].parts[1].parts if last.steps else ()
            steps = (Node(doing.branch, (self.guard, Node(doing.block, (*earlier, step)), Node(doing.block))),)
        if self.names.is_current or step.work is not doing.forbid or last.moment != "before move":
            pointless.check_known_then(self.names, tree, steps[-1], last.moment, self._phases(last))
        asks = pointless.words_in(steps[-1]) & {*pointless.ROUTE_WORDS, "Special"}
        sees_route = last.sees_route or (bool(asks) and (self.names.is_current or step.work is doing.forbid))
        owners[-1] = last._replace(steps=steps, sees_route=sees_route)


def _first_party(statement: Syntax) -> Syntax | None:
    first = trees_in(trees_in(trees_in(statement)[0])[0])[0]
    return trees_in(first)[0] if first.data == "effect" else None


def _is_alone(step: Syntax, steps: Syntax) -> bool:
    return [trees_in(together) for together in trees_in(steps)] == [[step]]


def _has_event(clause: Syntax) -> bool:
    return not token_in(clause, "UNLESS") and event_in(trees_in(clause)[0]) is not None


def _only_wins(tree: Syntax) -> bool:
    deeds = [trees_in(effect)[1].data for effect in tree.find_data("effect")]
    return set(deeds) == {"wins"} and not any(tree.find_pred(lambda part: part.data in ("need", "roll")))
