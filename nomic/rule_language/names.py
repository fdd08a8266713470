"""What the names in a rule mean: the things in hand, the game's words, and what rules have defined or remember."""

import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from lark import Token

from nomic.engine.form import barred_by
from nomic.model.dated import is_being_added
from nomic.model.names import name_key
from nomic.model.phrase import Gap, Phrase
from nomic.notation.matching import words_of
from nomic.plugin import TOKEN_NAMES, Table, did_you_mean, fold_space, hookspecs, listed, quoted
from nomic.rule_language import asking
from nomic.rule_language.parsing import Syntax, mistake
from nomic.rule_language.rule import Definition, Memory, Node, Rule
from nomic.rule_language.types import (
    COLOUR,
    COUNTABLE,
    DAY,
    DAY_NAMES,
    FLAG,
    GAME,
    LINE,
    PLAYER,
    POSSESSION,
    QUADRANT,
    SLOTS,
    STATION,
    TEAM,
    ZONE,
    a,
    everything,
    item_type,
)
from nomic.rule_language.vocabulary import LATER_WORDS, PARTS, WORDS, banks_of
from nomic.vanilla.winning import opens_goal

THE_GAME = Node(asking.constant, ("",), GAME, "the game")
# The types of the slots of the game's own Actions.
SLOT_TYPES = {slot: type for type, slot in SLOTS.items()} | {"spot": STATION, "piece": "Player", "pieces": "Player"}


def _fixed_words(phrase: Phrase) -> list[str]:
    return [part for part in phrase.parts if isinstance(part, str) and part.isalnum()]


def _leading_words(phrase: Phrase) -> list[str]:
    gap = next((index for index, part in enumerate(phrase.parts) if isinstance(part, Gap)), len(phrase.parts))
    return [part for part in phrase.parts[:gap] if isinstance(part, str) and part.isalnum()]


class Names:
    """`earlier` are the rules enacted before the one being checked, and `phrases` those of every Action in the game.

    The rule `is_new` unless it is only being checked again, because another has changed.
    """

    def __init__(self, table: Table, earlier: Sequence[Rule], phrases: Iterable[Phrase], is_new: bool) -> None:
        self.table, self.phrases = table, list(phrases)
        self.memories = {memory.name: memory for rule in earlier for memory in rule.memories}
        self.definitions = {each.name: each for rule in earlier for each in rule.definitions}
        self.possessions = list(everything(table, POSSESSION))
        # The things in hand, outermost first: the names that each goes by, and its type.
        self.bound: list[tuple[tuple[str, ...], str]] = []
        self.used: set[int] = set()
        self.is_new, self.is_current = is_new, table.rules.edition >= 3
        # Whether a step above has rolled a die.
        self.has_roll = False

    def fault(self, at: Syntax | Token, message: str, hint: str = "", always: bool = False) -> None:
        """Refuse what would not work. Before edition 3 a stored game may hold it, so only a new one is refused."""
        if always or (self.is_new and (self.is_current or is_being_added(self.table.envelope))):
            raise mistake(at, message, hint)

    def needs_edition_3(self, at: Syntax | Token, before: str) -> None:
        if not self.is_current:
            message = f"This would not do what it says, since in edition {self.table.rules.edition} {before}."
            self.fault(at, message, "The Speaker can move the game up with @edition 3.")

    def is_given(self, name: str) -> bool:
        """Whether a rule has given one of the language's later words a meaning of its own."""
        if name not in LATER_WORDS:
            return False
        return name in self.memories or name in self.definitions or name in self.possessions

    @contextmanager
    def mover_as_the_player(self) -> Iterator[None]:
        """For a while, `the Player` and `they` are not any Player in hand."""
        was = self.bound
        self.bound = [(tuple(name for name in names if name != PLAYER), type) for names, type in was]
        yield
        self.bound = was

    @contextmanager
    def holding(self, type: str, *names: str, is_named: bool = True) -> Iterator[Node]:
        self.bound.append(((type, *names) if is_named else (), type))
        yield Node(asking.bound, (len(self.bound) - 1,), type, f"the {(type, *names)[-1]}")
        self.bound.pop()

    def in_hand(self, name: str | None) -> Node | None:
        """The innermost thing that goes by a name. With no name, the innermost of all."""
        for index, (names, type) in reversed(list(enumerate(self.bound))):
            if names and (name is None or name in names):
                self.used.add(index)
                return Node(asking.bound, (index,), type, f"the {names[-1]}")
        return None

    def own_word(self, owner: Node, name: str) -> Node | None:
        words = f"{owner.words}'s {name}" if owner.type != GAME else f"the {name}"
        memory, definition = self.memories.get(name), self.definitions.get(name)
        if (word := WORDS.get(owner.type, {}).get(name)) and not self.is_given(name):
            return Node(asking.word, (name, owner), word.type, words)
        if owner.type == STATION and name.endswith(" Bank") and name in banks_of(self.table.board):
            return Node(asking.word, (name, owner), FLAG, words)
        if memory and memory.holder == owner.type:
            return Node(asking.remembered, (memory, owner), memory.type, words)
        if definition and definition.type == owner.type:
            return Node(asking.defined, (definition, owner), FLAG, words)
        return None

    def word(self, owner: Node, name: str) -> Node | None:
        """A noun or an adjective of a thing, or of a part of it."""
        parts = filter(None, (self.own_word(owner, part) for part in PARTS.get(owner.type, ())))
        return self.own_word(owner, name) or next(filter(None, (self.word(part, name) for part in parts)), None)

    def words_of(self, type: str, flags: bool) -> list[str]:
        """For a suggestion: a type's adjectives, or else its nouns."""
        owner = Node(asking.constant, (), type)
        known = [*(name for words in WORDS.values() for name in words), *self.memories, *self.definitions]
        return [
            name for name in dict.fromkeys(known) if (found := self.word(owner, name)) and (found.type == FLAG) == flags
        ]

    def type_described(self, adjective: str) -> str | None:
        """The type that has this adjective."""
        return next(
            (
                type
                for type in COUNTABLE
                if (found := self.own_word(Node(asking.constant, (), type), adjective)) and found.type == FLAG
            ),
            None,
        )

    def proper(self, token: Token, name: str, wanted: str = "") -> Node | None:
        """A particular Station, Line, Possession or the like. The `wanted` type settles a doubt."""
        board, found = self.table.board, dict[str, object]()
        if kind := next((kind for kind, colour in TOKEN_NAMES.items() if colour == name.removesuffix(" Token")), None):
            found[COLOUR] = kind
        if name in DAY_NAMES:
            found[DAY] = DAY_NAMES[name]
        for type in (ZONE, QUADRANT):
            for area in everything(self.table, type) if name.startswith(type) else ():
                if name == f"{type} {area}":
                    found[type] = area
        if possession := next((each for each in self.possessions if name_key(each) == name_key(name)), None):
            found[POSSESSION] = possession
        if stations := board.stations_called(name):
            if len(stations) > 1:
                raise mistake(
                    token, f"Two Stations are called {quoted(name)}.", f"Write {listed(map(quoted, stations), 'or')}."
                )
            found[STATION] = stations[0]
        elif name == "MC":
            found[STATION] = board.goal
        if line := board.line_called(name) or board.line_called(name.removesuffix(" Line")):
            found[LINE] = line
        if name.endswith(" Team") and not found and (team := self._team(name.removesuffix(" Team"))):
            found[TEAM] = team
        type = next((each for each in (wanted, item_type(wanted), *found) if each in found), "")
        return Node(asking.constant, (found[type],), type, name) if type else None

    def _team(self, name: str) -> str | None:
        """A GSD has its rules above its Players, so until there are Players any Team will do."""
        if not self.table.hooks.has(hookspecs.team_of) or any(each == f"{name} Team" for each in self.memories):
            return None
        teams = everything(self.table, TEAM)
        return name if name in teams or not (self.table.players and self.is_new) else None

    def unknown(self, token: Token, name: str) -> Exception:
        board = self.table.board
        known = [*(each for names, _ in self.bound for each in names), *WORDS[GAME], *self.memories, *self.definitions]
        known += [*TOKEN_NAMES.values(), *DAY_NAMES, *self.possessions, *board.stations]
        owners = [type for type, words in WORDS.items() if name in words]
        owners += [self.memories[name].holder] if name in self.memories else []
        if name in SLOTS and name not in WORDS["Player"]:
            return mistake(token, f"No {name} is in hand here.", f'A slot <{name}>, or "for each {name}", gives one.')
        if owners:
            return mistake(
                token,
                f"Whose {name} is this?",
                f"It belongs to {a(owners[0])}. Write my {name}, or the {owners[0]}'s {name}.",
            )
        hint = (
            did_you_mean(name, known)
            or f"A Player is written Player {quoted(name)}. A rule must bring in a new name before it uses it."
        )
        return mistake(token, f"Nothing is called {quoted(name)}.", hint, kind="unknown-name")

    def check_new(self, token: Token, name: str) -> None:
        taken = {*(each for words in WORDS.values() for each in words), *SLOTS, *(f"{type}s" for type in SLOTS)}
        taken.update(banks_of(self.table.board))
        taken = (taken - set(LATER_WORDS)) | self.memories.keys() | self.definitions.keys()
        if not re.fullmatch(r"[^\W\d_][\w' -]{0,39}", name):
            raise mistake(
                token, f"{quoted(name)} cannot be a name.", "A name has up to 40 letters, figures and hyphens."
            )
        if name in taken or ((other := self.proper(token, name)) and other.type != TEAM):
            raise mistake(token, f"The name {quoted(name)} is taken.", "Choose another.")

    def remember(self, memory: Memory) -> None:
        self.memories[memory.name] = memory

    def define(self, definition: Definition) -> None:
        self.definitions[definition.name] = definition

    def playable(self, token: Token) -> list[Phrase]:
        """Like `actions`, for a sentence that would do nothing unless one of them could be played."""
        phrases, rows = self.actions(token), self.table.rules.actions
        if all(each.of or (each.id in rows and barred_by(self.table, rows[each.id])) for each in phrases):
            self.fault(token, f"{fold_space(token)} is no Action that can be played in this game.")
        return phrases

    def actions(self, token: Token) -> list[Phrase]:
        """The Actions that `[Blocking]` names: those with just these fixed words, or else that start with them."""
        words = [word for word in words_of(re.sub("<[^<>]*>", "", token)) if word.isalnum()]
        for fits in (
            lambda phrase: words == _fixed_words(phrase),
            lambda phrase: words == _leading_words(phrase),
            lambda phrase: words == _fixed_words(phrase)[: len(words)],
        ):
            if words and (found := list(filter(fits, self.phrases))):
                signed = [
                    phrase
                    for phrase in found
                    if words_of(token[1:-1]) == list(phrase.parts[: len(words_of(token[1:-1]))])
                ]
                return signed or found
        if opens_goal(self.table.board, token[1:-1]):
            return [phrase for phrase in self.phrases if phrase.id == "opening-mc"][:1]
        known = [f"[{fold_space(re.sub('{[^{}]*}', '', phrase.pattern))}]" for phrase in self.phrases]
        raise mistake(
            token, f"There is no Action {fold_space(token)} in this game.", did_you_mean(token, known), "unknown-action"
        )
