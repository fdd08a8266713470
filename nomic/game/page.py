"""A Replay as one web page."""

from collections.abc import Iterator
from typing import Any

from attrs import evolve

from nomic.game.game import Game
from nomic.game.loading import Replay
from nomic.game.rulebook import CitedRules
from nomic.model.names import listed
from nomic.model.scene import Scene
from nomic.model.section import Section
from nomic.model.verdict import Refusal, Verdict
from nomic.records.gsd import HEADING, TURNS
from nomic.views.explain import cited_by
from nomic.views.page import About, Shown, page_of


def replay_page(replay: Replay, title: str = "A game", summary: str = "") -> str:
    """The HTML of a page that needs nothing else. `title` serves if the game has none, and `summary` goes under it."""
    game = replay.game
    if not game:
        steps = [Shown((index,), "directive", ruling) for index, ruling in enumerate(replay.rulings)]
        return page_of(About(title, summary), steps)
    rules = game._so_far.referee.rules
    walk = list(replay.walk())
    opening = []
    while walk and _is_plain_note(walk[0][1]) and not game.is_fragment:
        opening.append(walk.pop(0)[1].verdict)
    start = walk[0][2] if walk else game
    steps = list(_steps(walk))
    if not game.is_fragment:
        first = Shown((len(opening) - 1,), "start", None, _sections(start), _scene(start))
        steps.insert(0, first._replace(result=_result(start)))
    return page_of(About(game.title or title, summary, start.aim, rules._glossary, opening), steps)


def _is_plain_note(step: Any) -> bool:
    return step.kind == "note" and bool(step.verdict) and not step.variations


def _steps(walk: list[Any]) -> Iterator[Shown]:
    cited = CitedRules()
    results = _results(walk)
    for path, step, before, after in walk:
        shown = Shown(path, step.kind, step.verdict, rules=cited.in_game(before, cited_by(step.verdict)))
        if not after.is_fragment:
            scene = _scene(after) if step.verdict else _scene_of_refusal(before, step.verdict)
            shown = shown._replace(sections=_sections(after), scene=scene, result=results.get(path, ""))
        yield shown


def _result(game: Game) -> str:
    if winners := game.winners:
        return f"Won by {listed(winners, most=len(winners))}"
    return "The game is over" if game.is_over else ""


def _results(walk: list[Any]) -> dict[tuple[int, ...], str]:
    """On each line that ends in a result, the step that brought it about. The search goes back from the line's end."""
    results, settled = {}, set()
    for path, _, before, after in reversed(walk):
        if path[:-1] in settled or after.is_fragment:
            continue
        result = _result(after)
        if not result or result != _result(before):
            settled.add(path[:-1])
            results[path] = result
    return results


def _sections(game: Game) -> list[Section]:
    sections = [section for section in evolve(game, text="", turns=()).sections(False) if section.title != TURNS]
    return sorted(sections, key=lambda section: (section.title == HEADING, section.preformatted))


def _scene(game: Game) -> Scene | None:
    try:
        return game.scene()
    except Refusal:
        return None


def _scene_of_refusal(before: Game, verdict: Verdict) -> Scene | None:
    """The position without the last Turn's trails, seen from the culprit's Piece."""
    scene = _scene(evolve(before, turns=()))
    return scene
