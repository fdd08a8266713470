"""How a Line looks, by day and by night: its track, its code, its stops and the river."""

import re
from collections.abc import Iterable
from colorsys import hls_to_rgb, rgb_to_hls

from nomic.model.scene import Stroke
from nomic.views.markup import INK, PAPER, element, text_at, text_width, visible
from nomic.views.network import GAUGE

BADGE_HEIGHT = 12


def line_codes(strokes: Iterable[Stroke]) -> dict[str, str]:
    """Each Line's code: the one in brackets after its name, or else one made from the name."""
    lines = dict.fromkeys(stroke.line for stroke in strokes if not stroke.link)
    codes = {line: found[1] for line in lines if (found := re.search(r"\(([^()]{1,8})\)$", line))}
    for number, line in enumerate(lines, 1):
        if line not in codes:
            first, *rest = re.findall(r"\w+", visible(line).upper()) or ["?"]
            choices = [first[0] + letter for letter in [*(word[0] for word in rest), *first[1:]]]
            codes[line] = next((code for code in choices if code not in codes.values()), f"{first[0]}{number}")
    return codes


def _by_night(colour: str) -> str | None:
    """What stands for a colour that is too dark for a dark page: white for black, and a lighter tint for any other."""
    if not re.fullmatch("#[0-9a-fA-F]{6}", colour):
        return PAPER if colour == "black" else None
    red, green, blue = (value / 255 for value in bytes.fromhex(colour[1:]))
    if 0.3 * red + 0.59 * green + 0.11 * blue > 0.26:
        return None
    if max(red, green, blue) - min(red, green, blue) < 0.12:
        return PAPER
    hue, _, saturation = rgb_to_hls(red, green, blue)
    return "#" + bytes(round(255 * value) for value in hls_to_rgb(hue, 0.44, min(0.75, saturation))).hex()


def _inked(tag: str, colour: str, **attributes: str | float | None) -> str:
    """map.css strokes whatever is `deep` in its `color` when the page is dark."""
    night = _by_night(colour)
    return element(tag, stroke=colour, color=night, class_="deep" if night else None, **attributes)


def stroke_path(path: str, colour: str, dashed: bool) -> str:
    dashes, cap = ("7 3", None) if dashed else (None, "round")
    return _inked(
        "path", colour, d=path, fill="none", stroke_width=GAUGE - 0.3, stroke_dasharray=dashes, stroke_linecap=cap
    )


def ticks(path: str, colour: str) -> str:
    return _inked("path", colour, d=path, stroke_width=GAUGE * 0.7)


def rings(circles: Iterable[tuple[complex, float]]) -> str:
    inside = "".join(element("circle", cx=at.real, cy=at.imag, r=radius) for at, radius in circles)
    return element("g", inside, fill=PAPER, stroke=INK, stroke_width=2, class_="rings")


def river_path(path: str) -> str:
    """A route that crosses it shows through."""
    return element("path", d=path, fill="none", stroke="#3aa5e0", stroke_opacity=0.3, stroke_width=16, class_="river")


def badge_width(code: str) -> float:
    return text_width(code, 8.5, bold=True) + 5


def badge(code: str, colour: str, at: complex = 0) -> str:
    """A Line's code, in a frame of its colour. It belongs inside `badges`."""
    wide = badge_width(code)
    corner = at - complex(wide, BADGE_HEIGHT) / 2
    frame = _inked("rect", colour, x=corner.real, y=corner.imag, width=wide, height=BADGE_HEIGHT, rx=3, fill=PAPER)
    return frame + text_at(at + 3j, code)


def badges(inside: str) -> str:
    return element(
        "g", inside, font_size=8.5, font_weight="bold", text_anchor="middle", fill=INK, stroke_width=1.5, class_="code"
    )
