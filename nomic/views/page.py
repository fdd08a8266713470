"""A replay as one web page that needs nothing else."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from jinja2 import Environment, FunctionLoader, StrictUndefined

from nomic.model.bundled import bundled
from nomic.model.scene import Scene
from nomic.model.section import Section
from nomic.model.verdict import Problem, Verdict
from nomic.views.animation import animation_of
from nomic.views.glyphs import glyph
from nomic.views.markup import visible


class Position(NamedTuple):
    sections: Sequence[Section]
    scene: Scene | None


class Step(NamedTuple):
    """A ruling and the position that it left. The start has no ruling, and a fragment has no position."""

    ruling: Verdict | None
    position: Position | None

    @property
    def name(self) -> str:
        if self.ruling is None:
            return "Start"
        if self.ruling.number:
            return f"Turn {self.ruling.number}"
        return f"Line {self.ruling.line}" if self.ruling.line else "The record"

    @property
    def anchor(self) -> str:
        return self.name.lower().replace(" ", "-")


def replay_page(title: str, summary: str, steps: Sequence[Step]) -> str:
    scenes = [step.position.scene for step in steps if step.position and step.position.scene]
    animation = animation_of(scenes) if scenes and len(scenes) == len(steps) else None
    environment = Environment(
        loader=FunctionLoader(_source),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        finalize=_finalized,
    )
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":")}
    environment.filters["around_culprit"] = _around_culprit
    return environment.get_template("page.html.jinja").render(
        title=title,
        summary=summary,
        steps=steps,
        animation=animation,
        signs={name: glyph("piece", owner) for name, owner in animation.owners.items()} if animation else {},
        data={"frames": animation.frames if animation else [], **_documents(steps)},
        style=_source("map.css") + _source("page.css"),
        script=_source("map.js") + _source("page.js"),
    )


def _source(name: str) -> str:
    return bundled("nomic.views", name)


def _finalized(value: object) -> object:
    return visible(value) if type(value) is str else value


def _around_culprit(problem: Problem) -> tuple[str, str, str]:
    start = (problem.column or 1) - 1
    end = start + problem.width
    return problem.source[:start], problem.source[start:end], problem.source[end:]


def _documents(steps: Sequence[Step]) -> dict[str, Any]:
    """Each row and each Section is stored once. A Section is the numbers of its heading, its columns and its rows."""
    rows: dict[tuple[str, ...], int] = {}
    sections: dict[tuple[int, ...], int] = {}

    def number(section: Section) -> int:
        parts = ((section.title, "pre" if section.preformatted else "p"), section.columns, *section.rows)
        numbers = tuple(rows.setdefault(tuple(map(visible, part)), len(rows)) for part in parts)
        return sections.setdefault(numbers, len(sections))

    documents = [list(map(number, step.position.sections)) if step.position else [] for step in steps]
    return {"documents": documents, "sections": list(sections), "rows": list(rows)}
