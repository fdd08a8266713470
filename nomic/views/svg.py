"""A Scene as an SVG document, in ASCII, with a heading and a key."""

from nomic.model.scene import Scene
from nomic.views.glyphs import owners_in
from nomic.views.key import Entry, key_to
from nomic.views.markup import FONT, INK, PAPER, clipped, element, escaped, figure, moved, text_at, text_width
from nomic.views.picture import Picture, layered

_MARGIN = 24
_ROW = 28


def in_words(scene: Scene) -> str:
    """What the picture shows, for those who cannot see it."""
    told = [f"{mark.site}: {mark.label}." for mark in scene.marks if mark.label and mark.kind != "shade"]
    told += [f"{trail.sites[-1]}: {trail.label}." for trail in scene.trails if trail.label and trail.sites]
    return " ".join(["A grid." if scene.columns else "A map.", *told])


def svg_document(scene: Scene, title: str = "", caption: str = "") -> str:
    owners = owners_in(scene)
    picture = Picture(scene, owners)
    heading = " \u00b7 ".join(filter(None, (clipped(title, 50), caption)))
    top = 44 if heading else 0
    key, key_height = _key(key_to([scene], owners), picture.width)
    width, height = picture.width, top + picture.height + key_height
    parts = [
        element("title", escaped(heading or "The position")),
        element("desc", escaped(in_words(scene))),
        element("rect", width=width, height=height, fill=PAPER),
        text_at(complex(_MARGIN, 34), heading, font_size=20, font_weight="bold", fill=INK) if heading else "",
        element("svg", layered(picture.parts), y=top, width=width, height=picture.height),
        moved((top + picture.height) * 1j, key, class_="key", font_size=13, fill=INK),
    ]
    return element(
        "svg",
        "\n".join(["", *filter(None, parts), ""]),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {figure(width)} {figure(height)}",
        width=width,
        height=height,
        role="img",
        font_family=FONT,
    )


def _key(groups: list[list[Entry]], width: float) -> tuple[str, float]:
    """Each group in columns, under a rule."""
    parts, top = [], 0.0
    for group in groups:
        parts.append(element("path", d=f"M{_MARGIN} {figure(top)}H{figure(width - _MARGIN)}", stroke="#d3d6db"))
        pitch = max(text_width(clipped(entry.meaning, 60), 13) for entry in group) + 66
        across = max(1, int((width - 2 * _MARGIN) // pitch))
        for place, (sign, meaning) in enumerate(group):
            row, column = divmod(place, across)
            at = complex(_MARGIN + 22 + pitch * column, top + 20 + _ROW * row)
            parts.append(moved(at, sign + text_at(28 + 4.5j, clipped(meaning, 60))))
        top += _ROW * ((len(group) - 1) // across + 1) + 12
    return "".join(parts), top + 8
