"""A document cut down to one screen: tables lose their boxes, lists run on, and what will not fit is only named."""

from collections.abc import Sequence

from nomic.model.names import listed
from nomic.model.section import Section
from nomic.views.plain import COLUMNS, section_lines
from nomic.views.text import shown, width, wrapped

# One line of the 24 is left for the prompt.
_LINES = 23
# A game gives its chief sections first, and so many of them are shown whatever the room, but for a long list.
_CHIEF = 3
_LONG_LIST = 3


def short_document(head: Sequence[str], sections: Sequence[Section], news: Sequence[str], foot: str) -> str:
    """`head`, `news` and `foot` are never cut."""
    chief, others = sections[:_CHIEF], sections[_CHIEF:]
    if len(chief) == _CHIEF and not chief[-1].columns and len(_lines(chief[-1])) > _LONG_LIST:
        chief, others = sections[: _CHIEF - 1], sections[_CHIEF - 1 :]
    blocks = [_lines(section) for section in chief]

    def parts(kept: Sequence[Section]) -> list[list[str]]:
        left_out = [section.title or "other matters" for section in others if section not in kept]
        missing = [f"Not shown: {listed(left_out)}."] if left_out else []
        rest = [line for section in kept for line in _lines(section)]
        return [_paragraphs(head), *blocks, rest, _paragraphs(news), _paragraphs([*missing, foot])]

    def fits(kept: Sequence[Section]) -> bool:
        return sum(map(len, parts(kept))) <= _LINES

    kept = list(others)
    if not fits(kept):
        if not fits([]) and len(chief) == _CHIEF and chief[-1].columns:
            blocks[-1] = min(blocks[-1], _run_on(chief[-1]), key=len)
        kept = []
        # Sentences say what is in force now, so they have the first claim on the room.
        for section in sorted(others, key=lambda section: bool(section.columns)):
            if fits(more := [other for other in others if other in kept or other is section]):
                kept = more
    texts = ["\n".join(part) for part in parts(kept) if part]
    spaced = "\n\n".join(texts) + "\n"
    return spaced if spaced.count("\n") <= _LINES else "\n".join(texts) + "\n"


def _paragraphs(texts: Sequence[str]) -> list[str]:
    return [line for text in texts for line in wrapped(shown(text), COLUMNS, hanging=2)]


def _lines(section: Section) -> list[str]:
    if section.preformatted:
        return _paragraphs([line for (line,) in section.rows if line])
    return _table(section) if len(section.columns) > 2 else _run_on(section)


def _run_on(section: Section) -> list[str]:
    """A section as one paragraph. Of a table that is its first two columns."""
    if section.columns:
        text = "; ".join(" - ".join(row[:2]) for row in section.rows) + "."
    else:
        text = " ".join(line if line.endswith(".") else f"{line}." for (line,) in section.rows)
    return _paragraphs([f"{section.title}: {text}" if section.title else text])


def _table(section: Section) -> list[str]:
    rows = [[shown(cell) for cell in row] for row in (section.columns, *section.rows)]
    columns = list(zip(*rows, strict=True))
    widths = [max(map(width, column)) for column in columns]
    if sum(widths) + len(widths) - 1 > COLUMNS:
        return [line for line in section_lines(Section("", section.rows, section.columns)) if line[0] != "+"]
    gap = "  " if sum(widths) + 2 * (len(widths) - 1) <= COLUMNS else " "
    figures = [all(cell.isdigit() for cell in column[1:]) for column in columns]

    def padded(cell: str, size: int, right: bool) -> str:
        room = " " * (size - width(cell))
        return room + cell if right else cell + room

    return [gap.join(map(padded, row, widths, figures)).rstrip() for row in rows]
