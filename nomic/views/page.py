"""A replay as one web page that needs nothing else."""

import re
from collections.abc import Hashable, Mapping, Sequence
from functools import cache
from typing import Any, NamedTuple

from nomic.directives import KINDS
from nomic.model.scene import Scene
from nomic.model.section import Section
from nomic.model.verdict import Event, Verdict
from nomic.views.animation import animation_of
from nomic.views.explain import explained
from nomic.views.glyphs import glyph
from nomic.views.markup import visible
from nomic.views.templates import source, templates

Path = tuple[int, ...]
_STYLES = ("theme", "map", "card", "tables", "explain", "page")
_SCRIPTS = ("map-window", "map-sites", "map", "tables", "explain", "page")
_NAMES = {"start": "Start", "note": "Note", "struck": "Struck"}
# The directives whose own name would not do as a heading.
_NOUNS = {
    "join": "Joining",
    "resign": "Resignation",
    "set": "Ruling",
    "amend": "Amendment",
    "ruleset": "Amendment",
    "enact": "New rule",
    "adopt": "New rule",
    "propose": "Proposal",
    "emergency": "Proposal",
    "revise": "Revision",
    "withdraw": "Withdrawal",
    "count": "Result",
}


def step_name(kind: str, verdict: Verdict | None) -> str:
    """What a step is headed."""
    if verdict is not None and verdict.number and kind == "play":
        return f"Turn {verdict.number}"
    if verdict is not None and not verdict:
        return f"Line {verdict.line}" if verdict.line else "The record"
    if verdict is not None and kind == "directive":
        name = re.findall(r"[\w-]+|$", verdict.text)[0].lower()
        return _NOUNS.get(name, name.capitalize()) if name in KINDS else "Directive"
    return _NAMES[kind]


class Shown(NamedTuple):
    """A step, with the position that it left. The start has no Verdict, and a fragment has no Sections.

    `path` is the step's place on its line, after the path of the step that the line replaces and the line's number.
    `rules` has the rules that it cites, as the rulebook gives them, and `result` is set if it ended the game.
    `aim` is the game's, under the rules as this step left them. `told` is what a directive did, in words.
    """

    path: Path
    kind: str
    verdict: Verdict | None
    sections: Sequence[Section] = ()
    scene: Scene | None = None
    rules: Mapping[str, Mapping[str, Any]] = {}
    result: str = ""
    aim: str = ""
    told: Sequence[Event] = ()

    @property
    def name(self) -> str:
        return step_name(self.kind, self.verdict)


class About(NamedTuple):
    """What the page says of the game as a whole. `opening` has the Notes that come before every other step."""

    title: str
    summary: str
    aim: str = ""
    glossary: Mapping[str, str] = {}
    opening: Sequence[Verdict] = ()


def page_of(about: About, steps: Sequence[Shown]) -> str:
    """`steps` are in the record's order: each is followed by its side lines."""
    lines: dict[Path, dict[Path, list[Shown]]] = {}
    for step in steps:
        lines.setdefault(step.path[:-2], {}).setdefault(step.path[:-1], []).append(step)
    main_line = lines.get((), {}).get((), [])
    # The main line's Scenes come together, and its last comes again at the end, where a page without scripts stays.
    asides = [step for step in steps if len(step.path) > 1]
    drawn = [*main_line, *asides, *main_line[-1:]] if asides else main_line
    scenes = [step.scene for step in drawn if step.scene]
    animation = animation_of(scenes) if scenes and len(scenes) == len(drawn) else None
    frames = {step.path: number for number, step in enumerate([*main_line, *asides])}
    return (
        templates()
        .get_template("page.html.jinja")
        .render(
            **about._asdict(),
            steps=steps,
            main_line=main_line,
            side_lines=lambda step: lines.get(step.path, {}).values(),
            anchors=_anchors(steps),
            animation=animation,
            signs={name: glyph("piece", owner) for name, owner in animation.owners.items()} if animation else {},
            data={"frames": animation.frames if animation else [], "glossary": dict(about.glossary)}
            | _stored(steps, frames),
            style="".join(source(f"{name}.css") for name in _STYLES),
            script="".join(source(f"{name}.js") for name in _SCRIPTS),
        )
    )


def _anchors(steps: Sequence[Shown]) -> dict[Path, str]:
    """A Turn of the game is known by its number, and any other step by its line in the record."""
    anchors: dict[str, Path] = {}
    for step in steps:
        if step.verdict is None:
            anchor = "start"
        elif len(step.path) == 1 and step.kind == "play" and step.verdict.number:
            anchor = f"turn-{step.verdict.number}"
        else:
            anchor = f"line-{step.verdict.line}"
        anchors[f"{anchor}-{len(anchors)}" if anchor in anchors else anchor] = step.path
    return {path: anchor for anchor, path in anchors.items()}


def _stored(steps: Sequence[Shown], frames: Mapping[Path, int]) -> dict[str, Any]:
    """Each row, Section and rule is stored once. A Section is the numbers of its heading, its columns and its rows."""
    rows: dict[tuple[str, ...], int] = {}
    sections: dict[tuple[int, ...], int] = {}
    rules: dict[int, Mapping[str, Any]] = {}
    places: dict[int, int] = {}
    aims: dict[str, int] = {}

    def number(among: dict[Any, int], item: Hashable) -> int:
        return among.setdefault(item, len(among))

    def section_number(section: Section) -> int:
        heading = section.title, "pre" if section.preformatted else "p"
        parts = (heading, section.columns, *(section.spelt_out or section.rows))
        return number(sections, tuple([number(rows, tuple(part)) for part in parts]))

    def rule_number(rule: Mapping[str, Any]) -> int:
        rules[id(rule)] = rule
        return number(places, id(rule))

    stored = [
        (
            step.path,
            frames[step.path],
            list(map(section_number, step.sections)),
            {cited: rule_number(rule) for cited, rule in step.rules.items()},
            number(aims, step.aim),
        )
        for step in steps
    ]
    shown = cache(visible)
    return {
        "steps": stored,
        "aims": list(map(shown, aims)),
        "sections": list(sections),
        "rows": [list(map(shown, row)) for row in rows],
        "rules": list(map(explained, rules.values())),
    }
