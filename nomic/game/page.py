"""A Replay as one web page."""

import re
from collections.abc import Iterator
from itertools import takewhile

from attrs import evolve

from nomic.game.authors import label_of
from nomic.game.game import Game
from nomic.game.loading import Replay
from nomic.game.rulebook import CitedRules
from nomic.game.walking import Visit
from nomic.model import limits
from nomic.model.names import fold_space, listed, name_key
from nomic.model.scene import Scene
from nomic.model.section import Section
from nomic.model.verdict import Event, Refusal, Step, Verdict
from nomic.notation.annotations import notes_in, without_mark
from nomic.notation.records import directive_entry
from nomic.records.gsd import HEADING, TURNS
from nomic.views.addresses import public_step
from nomic.views.explain import cited_by
from nomic.views.page import About, Shown, page_of

# These directives cause no Event of their own.
_COMINGS_AND_GOINGS = {
    "join": "joins the game",
    "resign": "resigns",
    "inactive": "goes Inactive",
    "active": "is Active again",
}


def replay_page(replay: Replay, title: str = "A game", summary: str = "") -> str:
    """The HTML of a page that needs nothing else. `title` serves if the game has none, and `summary` goes under it."""
    game = replay.game
    if not game:
        rulings = [public_step(Step("directive", ruling)).verdict for ruling in replay.rulings]
        steps = [Shown((index,), "directive", ruling) for index, ruling in enumerate(rulings)]
        return page_of(About(title, summary), steps)
    rules = game.so_far.referee.rules
    walk = list(replay.walk())
    opening = []
    while walk and _is_plain_note(walk[0][1]) and not game.is_fragment:
        opening.append(walk.pop(0)[1].verdict)
    start = walk[0][2] if walk else game
    steps = list(_steps(walk))
    if not game.is_fragment:
        first = Shown((len(opening) - 1,), "start", None, sections_of(start), _scene(start))
        steps.insert(0, first._replace(result=_result(start), aim=start.aim))
    return page_of(About(game.title or title, summary, start.aim, rules._glossary, opening), steps)


def _is_plain_note(step: Step) -> bool:
    return step.kind == "note" and bool(step.verdict) and not step.variations


def _steps(walk: list[Visit]) -> Iterator[Shown]:
    cited = CitedRules()
    results = _results(walk)
    for path, private, before, after in walk:
        step = public_step(private)
        shown = Shown(path, step.kind, _annotated(step), rules=cited.in_game(after, cited_by(step.verdict)))
        shown = shown._replace(aim=after.aim, told=_told(step))
        if not after.is_fragment:
            scene = _scene(after if step.verdict else before)
            if scene and not step.verdict:
                scene = scene.at_rest(_culprit(before, step.verdict))
            shown = shown._replace(sections=sections_of(after), scene=scene, result=results.get(path, ""))
        yield shown


def _told(step: Step) -> list[Event]:
    """What a directive did: its first Event, and those that follow under the same rule."""
    if step.kind != "directive" or not step.verdict:
        return []
    entry, events = directive_entry(step.verdict.text), step.verdict.events
    if entry.name in _COMINGS_AND_GOINGS:
        return [Event(f"{fold_space(entry.value)} {_COMINGS_AND_GOINGS[entry.name]}", rule="")]
    return list(takewhile(lambda event: event.rule == events[0].rule, events))


def _annotated(step: Step) -> Verdict:
    """A refused Play was never read, so its mark and Notes are taken from its text here."""
    verdict = step.verdict
    if verdict or step.kind != "play" or verdict.notes or len(verdict.text) > limits.PLAY_BYTES:
        return verdict
    text, mark = without_mark(verdict.text)
    reading = fold_space(re.sub(r"(?i)\{\s*note\s*:[^{}]*\}", " ", text))
    return evolve(verdict, reading=reading, notes=notes_in(text), mark=mark)


def _culprit(game: Game, verdict: Verdict) -> str:
    """Who wrote a refused Play: the Player named, or whose Piece is, or else whoever was to play."""
    if not verdict.number:
        return ""
    typed = name_key(verdict.player)
    named = [name for name in game.players if typed.startswith(name_key(name))]
    return max(named, key=len, default=game.to_play or "")


def _result(game: Game, played: bool = True) -> str:
    if names := listed([label_of(game, name) for name in game.winners], most=len(game.winners) or 1):
        return f"Won by {names}" if played else f"{names} would win"
    if not game.is_over:
        return ""
    return "The game is over" if played else "The game would be over"


def _results(walk: list[Visit]) -> dict[tuple[int, ...], str]:
    """On each line that ends in a result, the step that brought it about. The search goes back from the line's end."""
    results, settled = {}, set()
    for path, _, before, after in reversed(walk):
        if path[:-1] in settled or after.is_fragment:
            continue
        result = _result(after)
        if not result or result != _result(before):
            settled.add(path[:-1])
            results[path] = _result(after, played=len(path) == 1)
    return results


def sections_of(game: Game) -> list[Section]:
    sections = [section for section in evolve(game, text=None, turns=()).sections(False) if section.title != TURNS]
    return sorted(sections, key=lambda section: (section.title == HEADING, section.preformatted))


def _scene(game: Game) -> Scene | None:
    try:
        return game.scene()
    except Refusal:
        return None
