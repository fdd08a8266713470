"""Completion for `nomic play`: Actions after `[`, and names wherever one could stand."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

import nomic
from nomic.game.rulebook import rulebook
from nomic.model.names import name_key


def _words(game: nomic.Game) -> tuple[list[str], list[str]]:
    """The Actions' phrases, and the names that may fill them."""
    book, data = rulebook(game), game.describe()
    names = [*game.players, *data.get("pieces", ())]
    with suppress(nomic.Refusal):
        names += [site.name for site in game.scene().sites]
    if actions := [action["phrase"] for action in book["actions"]]:
        rules = game.state.rules
        names += ["Pass", *(rules[f"{key}.name"] for key in rules.members("possession"))]
    return actions, list(dict.fromkeys(names))


class PlayCompleter(Completer):
    def __init__(self, game: Callable[[], nomic.Game], commands: Sequence[str]) -> None:
        self._game, self._commands = game, commands
        self._known: tuple[int, list[str], list[str]] = (-1, [], [])

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        if self._known[0] != len(record := self._game().record()):
            self._known = (len(record), *_words(self._game()))
        _, actions, names = self._known
        text = document.text_before_cursor
        if text.rfind("{") > text.rfind("}"):
            return
        if " " not in text:
            yield from (Completion(word, -len(text)) for word in self._commands if word.startswith(text.lower()))
        in_action = text.rfind("[") > text.rfind("]")
        typed = text[text.rfind("[") :] if in_action else re.split(r"[\]:}]", text)[-1]
        starts = {phrase: phrase.partition("<")[0] for phrase in actions if in_action}
        fitting = {
            phrase: start for phrase, start in starts.items() if start[1:] and start.lower().startswith(typed.lower())
        }
        yield from (Completion(start, -len(typed), display=phrase) for phrase, start in fitting.items())
        if fitting:
            return
        # A name may have several words, so the longest ending of the text that starts one is completed.
        for word in re.finditer(r"(?<![\w'])\w", typed):
            key = name_key(typed[word.start() :])
            if found := [
                name
                for name in names
                if name_key(name).startswith(key) or name.lower().startswith(typed[word.start() :].lower())
            ]:
                yield from (Completion(name, word.start() - len(typed)) for name in found)
                return
