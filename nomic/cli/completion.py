"""Completion for `nomic play`: after `[` the Actions that may stand there, and names wherever one could."""

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress

from prompt_toolkit.completion import CompleteEvent, Completer, Completion
from prompt_toolkit.document import Document

import nomic
from nomic.game.rulebook import rulebook
from nomic.model.names import name_key


def _words(game: nomic.Game) -> tuple[dict[str, str], list[str]]:
    """The Actions' phrases with their phases, and the names that may fill them."""
    book, data = rulebook(game), game.describe()
    names = [*game.players, *data.get("pieces", ())]
    with suppress(nomic.Refusal):
        names += [site.name for site in game.scene().sites]
    if actions := {action["phrase"]: action["phase"] for action in book["actions"]}:
        rules = game.state.rules
        names += ["Pass", *(rules[f"{key}.name"] for key in rules.members("possession"))]
    return actions, list(dict.fromkeys(names))


def _has_move(text: str) -> bool:
    """Whether the start of a Play has anything but its name, Actions and Notes."""
    return bool(re.sub(r"^[^\[{]*:|\[[^\]]*\]?|\{[^}]*\}", "", text).strip())


class PlayCompleter(Completer):
    def __init__(self, game: Callable[[], nomic.Game], commands: Sequence[str]) -> None:
        self._game, self._commands = game, commands
        self._known: tuple[str, dict[str, str], list[str]] = ("", {}, [])

    def get_completions(self, document: Document, complete_event: CompleteEvent) -> Iterator[Completion]:
        if self._known[0] != (record := self._game().record()):
            self._known = (record, *_words(self._game()))
        _, actions, names = self._known
        text = document.text_before_cursor
        if text.rfind("{") > text.rfind("}"):
            return
        if " " not in text:
            yield from (Completion(word, -len(text)) for word in self._commands if word.startswith(text.lower()))
        in_action = text.rfind("[") > text.rfind("]")
        typed = text[text.rfind("[") :] if in_action else re.split(r"[\]:}]", text)[-1]
        first, _, rest = text.partition(" ")
        draft = rest if first.lower() in self._commands else text
        moved = _has_move(draft if in_action else draft.removesuffix(typed))
        if moved and not in_action:
            return
        phases = ("neutral", "post" if moved else "pre")
        starts = {
            phrase: phrase.partition("<")[0] for phrase, phase in actions.items() if in_action and phase in phases
        }
        fitting = {
            phrase: start for phrase, start in starts.items() if start[1:] and start.lower().startswith(typed.lower())
        }
        yield from (Completion(start, -len(typed), display=phrase) for phrase, start in fitting.items())
        # A name starts an Action only where a phrase that may stand here starts with a gap.
        if fitting or (in_action and " " not in typed and "[" not in starts.values()):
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
