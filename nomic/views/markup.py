"""Write SVG elements, and measure their text. Points are complex numbers, with y downwards."""

from collections.abc import Iterable
from html import escape

from nomic.views.text import shown, width

INK = "#1c2430"
PAPER = "#ffffff"
FONT = "Arial, Helvetica, 'Liberation Sans', sans-serif"

# The advances of printable ASCII in Arial and its kin, in hundredths of an em, rounded up.
_ADVANCES = {
    letter: advance
    for advance, letters in {
        23: "'ijl",
        28: " !,./:;I[\\]ft|",
        36: '"()-`r{}',
        50: "*^Jcksvxyz",
        56: "#$0123456789?L_abdeghnopqu",
        62: "+<=>FTZ~",
        67: "&ABEKPSVXY",
        73: "CDHNRUw",
        78: "GOQ",
        89: "%Mm",
        102: "@W",
    }.items()
    for letter in letters
}


def visible(text: str) -> str:
    """Text with each character that XML forbids, or that a reader would obey, spelt out."""
    return shown(text).replace("\ufffe", "\\ufffe").replace("\uffff", "\\uffff")


def escaped(text: str) -> str:
    return escape(visible(text)).encode("ascii", "xmlcharrefreplace").decode()


def clipped(text: str, most: int = 44) -> str:
    text = " ".join(visible(text).split())
    return text if len(text) <= most else text[: most - 1] + "\u2026"


def text_width(text: str, size: float, bold: bool = False) -> float:
    """Never much less than the truth: a letter that is not ASCII is taken to be wide."""
    ems = sum(_ADVANCES.get(letter) or 70 + 30 * width(letter) for letter in text) / 100
    return size * (ems + 0.055 * len(text) * bold)


def figure(value: float) -> str:
    return f"{round(value, 1) + 0:g}"


def pair(point: complex) -> str:
    return f"{figure(point.real)} {figure(point.imag)}"


def path_through(points: Iterable[complex]) -> str:
    return "M" + "L".join(map(pair, points))


def unit(vector: complex) -> complex:
    return vector / abs(vector) if vector else 1


def element(name: str, inside: str = "", /, **attributes: str | float | None) -> str:
    """`inside` is markup. `stroke_width` is written `stroke-width`, `class_` is `class`, and None is left out."""
    written = "".join(
        f' {key.rstrip("_").replace("_", "-")}="{escaped(value) if isinstance(value, str) else figure(value)}"'
        for key, value in attributes.items()
        if value is not None
    )
    return f"<{name}{written}>{inside}</{name}>" if inside else f"<{name}{written}/>"


def text_at(point: complex, words: str, **attributes: str | float | None) -> str:
    return element("text", escaped(words), x=point.real, y=point.imag, **attributes)


def moved(point: complex, inside: str, scale: float = 1, **attributes: str | float | None) -> str:
    scaling = f" scale({scale:.2f})" if scale != 1 else ""
    return element("g", inside, transform=f"translate({pair(point)}){scaling}", **attributes)
