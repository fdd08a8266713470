"""Documents as plain text for email: boxes of `+-|`, narrow enough to survive two levels of quoting in 80 columns."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import zip_longest

from nomic.model.section import Section
from nomic.views.text import shown, width, wrapped

COLUMNS = 76


def plain_document(sections: Iterable[Section]) -> str:
    return "\n\n".join("\n".join(section_lines(section)) for section in sections) + "\n"


def section_lines(section: Section) -> Iterator[str]:
    if section.title:
        title = wrapped(shown(section.title), COLUMNS)
        yield from title
        if not section.columns:
            yield "-" * width(title[0])
    if section.columns:
        yield from _table([[shown(cell) for cell in row] for row in (section.columns, *section.rows)])
    else:
        for (line,) in section.rows:
            yield from wrapped(shown(line), COLUMNS, hanging=4)


def _narrowed(rows: list[list[str]], widths: list[int], room: int) -> list[int]:
    """Take columns from where they are least used, and break a word only when nothing else will do."""
    columns = list(zip(*rows, strict=True))
    usual = [sum(map(width, column)) / len(column) for column in columns]
    words = [max((width(word) for cell in column for word in cell.split()), default=1) for column in columns]
    while sum(widths) > max(room, 2 * len(widths)):
        slack = [index for index, size in enumerate(widths) if size > words[index]]
        widths[max(slack, key=lambda index: widths[index] / usual[index]) if slack else widths.index(max(widths))] -= 1
    return widths


def _table(rows: list[list[str]]) -> Iterator[str]:
    widths = [max(map(width, column)) for column in zip(*rows, strict=True)]
    pad = " " if len(widths) <= 6 or sum(widths) + 3 * len(widths) + 1 <= COLUMNS else ""
    widths = _narrowed(rows, widths, COLUMNS - (1 + 2 * len(pad)) * len(widths) - 1)
    figures = [all(cell.isdigit() for cell in column[1:]) for column in zip(*rows, strict=True)]
    rule = "+" + "+".join("-" * (size + 2 * len(pad)) for size in widths) + "+"

    def lines(row: Sequence[str]) -> Iterator[str]:
        for parts in zip_longest(*map(wrapped, row, widths), fillvalue=""):
            gaps = [" " * (size - width(part)) for part, size in zip(parts, widths, strict=True)]
            cells = [gap + part if right else part + gap for part, gap, right in zip(parts, gaps, figures, strict=True)]
            yield "|" + "|".join(pad + cell + pad for cell in cells) + "|"

    yield rule
    yield from lines(rows[0])
    yield rule
    for row in rows[1:]:
        yield from lines(row)
    yield rule
