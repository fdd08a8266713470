"""Check a whole rule, sentence by sentence, and make a Rule of it."""

import re
from collections.abc import Iterable, Sequence
from typing import Any

from lark import Token

from nomic.model.phrase import Gap, Phrase
from nomic.model.rules import Clause, Figure
from nomic.plugin import Cost, Table, did_you_mean, fold_space, limits, listed, name_key, quoted
from nomic.rule_language import asking, doing
from nomic.rule_language.checking_steps import Steps
from nomic.rule_language.checking_values import Values, flag, name_in, token_in, trees_in, whole_number
from nomic.rule_language.names import SLOT_TYPES, Names
from nomic.rule_language.parsing import Syntax, mistake, parse_rule, plain
from nomic.rule_language.rule import Deed, Definition, Memory, Node, Rule, Trigger
from nomic.rule_language.types import AMOUNT, COUNTABLE, FLAG, GAME, HOLDERS, SLOTS, TOKENS
from nomic.rule_language.vocabulary import QUALITIES

ENACTED = "enacted"
_PHASES = {"Pre-Move Action": "pre", "Neutral Action": "neutral", "Action": "neutral", "Post-Move Action": "post"}
_TERMS = {
    "Action": ("costing", "taking", "manner"),
    "Possession": ("costing", "being"),
    "Manoeuvre": ("through", "earning"),
}
_MANNERS = {"repeating": ("repeats", 100), "targeting": ("targets", True), "stopping": ("stops", True)}
_SLOT = re.compile(r"<\s*(\w*)(?:\s+called\s+([A-Z][\w ]*?))?\s*>")
_MOST_SLOTS = 3


def checked(text: str, table: Table, earlier: Sequence[Rule], phrases: Iterable[Phrase]) -> Rule:
    """`table` has the rules in force, less any that this one replaces. `phrases` are those of their Actions."""
    text = plain(text)
    return _Checker(text, parse_rule(text), Names(table, earlier, phrases)).rule()


def _id(words: Iterable[str]) -> str:
    return "-".join(word.lower() for word in words if word.isalnum())


class _Checker:
    def __init__(self, text: str, tree: Syntax, names: Names) -> None:
        self.tree, self.names, self.values = tree, names, Values(text, names)
        self.number, self.rules = str(tree.children[0]), names.table.rules
        self.figures: dict[str, Figure] = {}
        self.deeds: list[Deed] = []
        self.triggers: list[Trigger] = []
        self.memories: list[Memory] = []
        self.definitions: list[Definition] = []
        self.barrings: list[Node] = []
        self.waivers: list[tuple[str, Node]] = []
        # Where further steps go: the last of these Actions or triggers, at this moment.
        self.open: tuple[list[Any], str] | None = None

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
            if sentence.data != "more":
                self.open, self.names.bound = None, []
            getattr(self, f"_{sentence.data}")(sentence)
        code = "; ".join(map(self.values.words, sentences))
        said = " ".join([*prose, f"As the referee reads it: {code}." if prose else f"{code}."] if code else prose)
        return Rule(
            self.number,
            fold_space(self.values.text),
            title=name_in(title),
            clauses=(Clause(self.number, name_in(title), "house", "enacted in this game", said, ENACTED),),
            figures=tuple(self.figures.values()),
            deeds=tuple(self.deeds),
            triggers=tuple(self.triggers),
            memories=tuple(self.memories),
            definitions=tuple(self.definitions),
            barrings=tuple(self.barrings),
            waivers=tuple(self.waivers),
        )

    def _figure(self, key: str, value: Any, kind: str) -> None:
        usual = self.rules.figures.get(f"default-action.{key.partition('.')[2]}")
        bounds = (usual.least, usual.most) if usual else ()
        self.figures[key] = Figure(key, value, kind, self.number, "house", "", ENACTED, *bounds)

    def _terms(self, tree: Syntax, what: str) -> list[Syntax]:
        if (verb := token_in(tree, "VERB")) != "is":
            raise mistake(verb or tree, 'Write "is" here.')
        terms = [term for term in trees_in(tree) if term.data != "name"]
        said: set[str] = set()
        for term in terms:
            word = self.values.words(term).split()[0]
            if term.data not in _TERMS[what] or word in said:
                known = [each for name in _TERMS[what] for each in (_MANNERS if name == "manner" else [name])]
                raise mistake(term, f"The {what} cannot take this.", f"It may be {listed(known)}, once each.")
            said.add(word)
        return terms

    def _fixed(self, term: Syntax, type: str) -> Any:
        """A term's value, which must not depend on the position."""
        node = self.values.of_type(trees_in(term)[0], type)
        items = node.parts if node.work is asking.listing else (node,)
        if any(item.work is not asking.constant or item.parts[0] is None for item in items):
            raise mistake(term, "This must be written out, since it cannot depend on the position.")
        return tuple(item.parts[0] for item in items) if node.work is asking.listing else node.parts[0]

    # Actions

    def _phrase(self, token: Token) -> tuple[Phrase, tuple[str, ...]]:
        """The phrase and the types of its slots, which are then in hand."""
        written, types = fold_space(token[1:-1]), list[str]()

        def gap(slot: re.Match[str]) -> str:
            type = slot[1].title()
            if type not in SLOTS:
                raise mistake(
                    token, f"There is no slot {slot[0]}.", did_you_mean(type, SLOTS) or f"They are {listed(SLOTS)}."
                )
            if slot[2]:
                self.names.check_new(token, slot[2])
            elif type in types:
                raise mistake(token, f"This has two {type} slots.", f"Name the second: <{type} called Other {type}>.")
            self.names.bound.append(
                ((slot[2],) if slot[2] and type in types else (type, *filter(None, [slot[2]])), type)
            )
            types.append(type)
            name = SLOTS[type] if types.count(type) == 1 else f"{SLOTS[type]}{len(types)}"
            return f"{{{name.replace('-', '_')}:{SLOTS[type]}}}"

        pattern, words = _SLOT.sub(gap, written), _SLOT.sub("_", written)
        if (
            "_" in written
            or not re.fullmatch(r"(?=.*[A-Za-z]{2})[\w' !?+=():-]{1,80}", words)
            or re.search(r"_\s*_", words)
        ):
            hint = "A phrase has up to 80 letters, and words between its slots: [Spanging <Player> to <Station>]."
            raise mistake(token, f"{quoted(written)} cannot be an Action's phrase.", hint)
        if len(types) > _MOST_SLOTS:
            raise mistake(token, f"A phrase may have {_MOST_SLOTS} slots.")
        phrase = Phrase.parse("", pattern)
        for other in self.names.phrases:
            if _shape(other) == _shape(phrase):
                raise mistake(token, f"This phrase clashes with that of the Action {other.id}.", "Give it other words.")
        taken = {*self.rules.actions, *self.rules._subjects, *(each.id for each in self.names.phrases), "rule"}
        id = _id(part for part in phrase.parts if isinstance(part, str))
        id = next(each for each in (id, *(f"{id}-{n}" for n in range(2, len(taken) + 3))) if each not in taken)
        return phrase._replace(id=id), tuple(types)

    def _action(self, tree: Syntax) -> None:
        token, sort = token_in(tree, "PHRASE"), token_in(tree, "NAME")
        assert token
        assert sort
        if name_in(sort) not in _PHASES:
            raise mistake(sort, f"{quoted(sort)} is no kind of Action.", "Write Pre-Move, Neutral or Post-Move Action.")
        (phrase, types), phase, price = self._phrase(token), _PHASES[name_in(sort)], None
        self._figure(f"{phrase.id}.phase", phase, "phase")
        self._figure(f"{phrase.id}.rule", self.number, "rule")
        for term in self._terms(tree, "Action"):
            if term.data == "taking":
                self._figure(
                    f"{phrase.id}.minutes", whole_number(token_in(term, "INT") or token, limits.FIGURE), "number"
                )
            elif term.data == "manner":
                column, value = _MANNERS[str(term.children[0])]
                self._figure(f"{phrase.id}.{column}", value, "flag" if value is True else "number")
            elif trees_in(term)[0].data == "tokens":
                cost = self.values.value(trees_in(term)[0]).parts[0]
                self._figure(f"{phrase.id}.cost", cost if isinstance(cost, Cost) else Cost(cost), "cost")
            else:
                price = self.values.of_type(trees_in(term)[0], AMOUNT)
        self.names.phrases.append(phrase)
        self.deeds.append(Deed(phrase, types, price))
        self.open = self.deeds, phase

    # Other things that a rule brings in

    def _new_name(self, tree: Syntax) -> str:
        token = trees_in(tree, "name")[0].children[0]
        assert isinstance(token, Token)
        self.names.check_new(token, name_in(token))
        return name_in(token)

    def _thing(self, tree: Syntax) -> None:
        name, sort = self._new_name(tree), token_in(tree, "NAME")
        assert sort
        if sort not in ("Possession", "Manoeuvre"):
            hint = 'It may be a Possession or a Manoeuvre. An Action is in [brackets], and a kind of Station "means".'
            raise mistake(sort, f"A rule cannot bring in a {name_in(sort)}.", hint)
        key = f"{sort.lower()}.{_id(re.findall(r'[^_ -]+', name.replace(chr(39), '')))}"
        others = [
            figure.value for each, figure in {**self.rules.figures, **self.figures}.items() if each.endswith(".name")
        ]
        if f"{key}.name" in self.rules.figures or name_key(name) in map(name_key, others):
            raise mistake(tree, f"The name {quoted(name)} is taken.", "Choose another.")
        terms = {str(term.data): term for term in self._terms(tree, str(sort))}
        self._figure(f"{key}.name", name, "text")
        self._figure(f"{key}.repealed", False, "flag")
        if sort == "Possession":
            self._possession(key, name, terms)
        elif len(terms) < 2:
            raise mistake(
                tree, "A Manoeuvre needs its Stations and its reward.", "Add: through (Oval, Bank), earning 1 Gold"
            )
        else:
            self._figure(f"{key}.stations", self._fixed(terms["through"], "Stations"), "stations")
            self._figure(f"{key}.reward", self._fixed(terms["earning"], TOKENS), "tokens")

    def _possession(self, key: str, name: str, terms: dict[str, Syntax]) -> None:
        qualities = terms["being"].children if "being" in terms else []
        for quality in qualities:
            if quality not in QUALITIES:
                raise mistake(quality, f"A Possession cannot be {quality}.", f"It may be {listed(QUALITIES, 'or')}.")
        self._figure(f"{key}.qualities", tuple(map(str, qualities)), "words")
        if "costing" in terms:
            self._figure(f"{key}.price", self._fixed(terms["costing"], TOKENS), "tokens")
        self.names.possessions.append(name)

    def _definition(self, tree: Syntax) -> None:
        name, group = self._new_name(tree), self.values.group(trees_in(tree, "group")[0])
        source, *conditions = group.parts
        type = group.type[:-1]
        if source.work not in (asking.all_of_type, asking.flagged):
            conditions.insert(0, flag(asking.among, Node(asking.bound, (0,), type), Node(asking.outside, (source,))))
        definition = Definition(name, type, flag(asking.both, *conditions))
        if _depth(definition.condition, {}) > 2 * limits.RULE_NESTING:
            raise mistake(tree, "This rests on too many other definitions, one upon another.")
        self.definitions.append(definition)
        self.names.define(definition)

    def _memory(self, tree: Syntax) -> None:
        *owner, type, name = (each for each in tree.children if isinstance(each, Token) and each.type != "SPELL")
        if owner and owner[0] not in HOLDERS:
            raise mistake(
                owner[0], f"A {name_in(owner[0])} cannot remember.", f"The game can, and each {listed(HOLDERS, 'or')}."
            )
        types = [FLAG, *SLOTS, *(f"{each}s" for each in COUNTABLE)]
        if type not in types:
            raise mistake(type, f"{quoted(type)} cannot be remembered.", f"These can: {listed(types, most=20)}.")
        self.names.check_new(name, name_in(name))
        holder, spell = str(owner[0]) if owner else GAME, str(token_in(tree, "SPELL") or "")
        self.memories.append(Memory(name_in(name), holder, str(type), spell, self.number))
        self.names.remember(self.memories[-1])

    def _barring(self, tree: Syntax) -> None:
        what, *condition = trees_in(tree)
        types = ("Stations", "Lines") if token_in(tree, "WAY") == "enter" else ("Lines", "Stations")
        things = self.values.of_type(what, *types)
        words = things.words.partition(" ")[2] if what.data == "one" else f"{things.type[:-1]} that is {things.words}"
        when = next(map(self.values.condition, condition), flag(asking.both))
        words += f" if {when.words}" if condition else ""
        if condition or things.work is not asking.group:
            things = Node(asking.provided, (when, things), things.type)
        self.barrings.append(things._replace(words=words))

    def _waiver(self, tree: Syntax) -> None:
        ref, clauses = token_in(tree, "RULE_NUMBER"), self.rules.clauses
        assert ref
        if ref not in clauses:
            raise mistake(ref, f"There is no rule {ref}.", did_you_mean(ref, clauses))
        if clauses[ref].fixed:
            raise mistake(ref, f"Rule {ref} says how the game works, and cannot be set aside.")
        self.waivers.append((str(ref), next(map(self.values.condition, trees_in(tree)), flag(asking.both))))

    # Steps

    def _trigger(self, tree: Syntax) -> None:
        moment, steps = trees_in(tree)
        order, move, phrase = (token_in(moment, type) for type in ("ORDER", "MOVE", "PHRASE"))
        trigger = Trigger(f"{order} {(move or 'action').lower()}" if order else moment.data.replace("_", " "))
        if phrase:
            phrases = self.names.actions(phrase)
            slots = [{SLOT_TYPES.get(gap.slot) for gap in each.gaps} for each in phrases]
            types = tuple(type for type in SLOTS if all(type in each for each in slots))
            trigger = trigger._replace(ids=frozenset(each.id for each in phrases), types=types)
        elif moment.data == "spending":
            trigger = trigger._replace(types=(TOKENS,))
        self.names.bound = [((type,), type) for type in trigger.types]
        self.triggers.append(trigger)
        self.open = self.triggers, trigger.moment
        self._more(steps)

    def _more(self, tree: Syntax) -> None:
        if not self.open:
            hint = 'It must follow an Action, or a moment such as "after a Move," or "when a Turn ends,".'
            raise mistake(tree, "Nothing says when this happens.", hint)
        owners, moment = self.open
        last, self.names.used = owners[-1], set()
        step = Steps(self.values, moment).step(tree)
        if isinstance(last, Deed) and len(last.needs) == len(last.steps) and step.parts[0].work is doing.need:
            slots = max((index + 1 for index in self.names.used if index < len(last.types)), default=0)
            last = last._replace(needs=(*last.needs, (slots, step.parts[0].parts[0])))
        owners[-1] = last._replace(steps=(*last.steps, step))


def _shape(phrase: Phrase) -> list[str]:
    return ["" if isinstance(part, Gap) else part for part in phrase.parts]


def _depth(part: object, known: dict[int, int]) -> int:
    """Definitions share their parts, so each is measured once."""
    if not isinstance(part, Node | Definition):
        return 0
    if id(part) not in known:
        inner = part.parts if isinstance(part, Node) else [part.condition]
        known[id(part)] = 1 + max((_depth(each, known) for each in inner), default=0)
    return known[id(part)]
