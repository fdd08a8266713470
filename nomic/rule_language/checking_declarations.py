"""Check what a rule brings into the game: Actions, Possessions, Manoeuvres, kinds and memories."""

import re
from collections.abc import Iterable
from typing import Any

from lark import Token

from nomic.model.phrase import Gap, Phrase
from nomic.model.rules import Figure
from nomic.plugin import Cost, did_you_mean, fold_space, limits, listed, name_key, quoted
from nomic.rule_language import asking, pointless
from nomic.rule_language.checking_conditions import Conditions
from nomic.rule_language.checking_values import flag, name_in, token_in, trees_in, whole_number
from nomic.rule_language.names import Names
from nomic.rule_language.parsing import Syntax, mistake
from nomic.rule_language.rule import Deed, Definition, Memory, Node
from nomic.rule_language.types import AMOUNT, COUNTABLE, FLAG, GAME, HOLDERS, PLAYER, SLOTS, TEAM, TOKENS
from nomic.rule_language.vocabulary import QUALITIES

ENACTED = "enacted"
_PHASES = {"Pre-Move Action": "pre", "Neutral Action": "neutral", "Action": "neutral", "Post-Move Action": "post"}
_TERMS = {
    "Action": ("costing", "taking", "manner", "once"),
    "Possession": ("costing", "being"),
    "Manoeuvre": ("through", "earning"),
}
_MANNERS = {"repeating": ("repeats", 100), "targeting": ("targets", True), "stopping": ("stops", True)}
_SLOT = re.compile(r"<\s*(\w*)(?:\s+called\s+([A-Z][\w ]*?))?\s*>")
_MOST_SLOTS = 3


def _id(words: Iterable[str]) -> str:
    return "-".join(word.lower() for word in words if word.isalnum())


class Declarations:
    def __init__(self, text: str, tree: Syntax, names: Names) -> None:
        self.tree, self.names, self.values = tree, names, Conditions(text, names)
        self.number, self.rules = str(tree.children[0]), names.table.rules
        self.figures: dict[str, Figure] = {}
        self.deeds: list[Deed] = []
        self.memories: list[Memory] = []
        self.definitions: list[Definition] = []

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
            if type == TEAM:
                self.values.check_has_teams(token)
            called = [slot[2]] if slot[2] else []
            if type not in types:
                called = ["Target", type, *called] if type == PLAYER else [type, *called]
            self.names.bound.append((tuple(called), type))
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

    def _declare_action(self, tree: Syntax) -> str:
        """Gives its phase."""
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
            elif term.data == "once":
                continue
            elif trees_in(term)[0].data == "tokens":
                cost = self.values.value(trees_in(term)[0]).parts[0]
                self._figure(f"{phrase.id}.cost", cost if isinstance(cost, Cost) else Cost(cost), "cost")
            else:
                price = self.values.of_type(trees_in(term)[0], AMOUNT)
                pointless.check_known_then(self.names, term, price, phase)
        self.names.phrases.append(phrase)
        self.deeds.append(Deed(phrase, types, price))
        return phase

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
                tree,
                "A Manoeuvre needs its Stations and its reward.",
                "Add: through (<Station>, <Station>), earning 1 Gold",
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
        if TEAM in (*owner, type.removesuffix("s")):
            self.values.check_has_teams(tree)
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
