"""A map in words: what stands where, and the Lines around some Stations."""

from collections.abc import Iterator, Sequence

from nomic.model.scene import Scene
from nomic.views.text import Styled

_REACH = 3


def _arms(next_to: dict[str, list[str]], way: tuple[str, ...]) -> Iterator[tuple[str, ...]]:
    """Each way to go on for a few Stations."""
    onward = [name for name in next_to[way[-1]] if name not in way] if len(way) <= _REACH else []
    if not onward:
        yield way[1:]
    for name in onward:
        yield from _arms(next_to, (*way, name))


def surroundings(scene: Scene, sites: Sequence[str]) -> Iterator[Styled]:
    standing: dict[str, list[str]] = {}
    for mark in scene.marks:
        if mark.kind != "shade":
            standing.setdefault(mark.site, []).append(mark.label or mark.meaning)
    lines: dict[str, dict[str, list[str]]] = {}
    for stroke in scene.strokes:
        next_to = lines.setdefault(stroke.line, {})
        next_to.setdefault(stroke.one, []).append(stroke.other)
        next_to.setdefault(stroke.other, []).append(stroke.one)
    for site in sites:
        yield [(f"From {site}:", "strong")]
        for line, next_to in lines.items():
            if site not in next_to:
                continue
            for arm in dict.fromkeys(_arms(next_to, (site,))):
                yield [(f"  {line}: {' > '.join(arm)}", "")]
    yield [("On the Map:", "strong")]
    yield from ([(f"  {site}: {', '.join(labels)}", "")] for site, labels in standing.items())
