"""Documents and Verdicts in colour. Text goes to rich as Text, so markup in it is never obeyed."""

from collections.abc import Iterable, Mapping
from typing import TextIO

from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from nomic.model.section import Section
from nomic.views.text import Styled, shown

_STYLES = {
    "legal": "bold green",
    "well-formed": "bold cyan",
    "illegal": "bold red",
    "unreadable": "bold magenta",
    "referee": "bold yellow",
    "caret": "bold red",
    "hint": "cyan",
    "note": "italic",
    "quiet": "dim",
    "strong": "bold",
}


class _Console(Console):
    def on_broken_pipe(self) -> None:
        """rich would exit with 1, which is a verdict."""
        raise BrokenPipeError


class Terminal:
    """`colours` maps words, such as Line Codes, to the colours that they stand on."""

    def __init__(self, file: TextIO, colours: Mapping[str, str]) -> None:
        self._console = _Console(file=file, markup=False, emoji=False, highlight=False, force_terminal=True)
        self._colours = colours

    def _coloured(self, text: Text) -> Text:
        for word, colour in self._colours.items():
            if word in text.plain:
                red, green, blue = bytes.fromhex(colour[1:])
                ink = "#000000" if 0.3 * red + 0.6 * green + 0.1 * blue > 135 else "#ffffff"
                text.highlight_words([word], f"{ink} on {colour}")
        return text

    def lines(self, lines: Iterable[Styled]) -> None:
        for line in lines:
            text = Text.assemble(*((shown(run), _STYLES.get(style, "")) for run, style in line))
            self._console.print(self._coloured(text), soft_wrap=True)

    def document(self, sections: Iterable[Section]) -> None:
        for index, section in enumerate(sections):
            if index:
                self._console.print()
            if section.title:
                self._console.print(Text(shown(section.title), "bold"))
            rows = [[self._coloured(Text(shown(cell))) for cell in row] for row in section.rows]
            if not section.columns:
                self._console.print(*(row[0] for row in rows), sep="\n")
                continue
            table = Table(box=box.ROUNDED, border_style="dim")
            for column, name in enumerate(section.columns):
                figures = all(row[column].isdigit() for row in section.rows)
                table.add_column(Text(shown(name)), justify="right" if figures else "left", overflow="fold")
            for row in rows:
                table.add_row(*row)
            self._console.print(table)
