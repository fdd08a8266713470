"""Draw the squares and headings of a grid."""

from collections.abc import Iterator

from nomic.views.label_placing import Box, Space
from nomic.views.markup import INK, PAPER, clipped, element, text_at
from nomic.views.network import CELL, Network


def squares(network: Network, solid: Space) -> Iterator[str]:
    """The headings take their room in `solid`."""
    wide, high = CELL * len(network.columns), CELL * len(network.rows)
    edge = (network.width - wide) / 2
    yield element("rect", x=edge, y=edge, width=wide, height=high, fill="#fafaf7", stroke=INK, class_="board")
    rules = [f"M{edge + CELL * n:g} {edge:g}v{high}" for n in range(1, len(network.columns))]
    rules += [f"M{edge:g} {edge + CELL * n:g}h{wide}" for n in range(1, len(network.rows))]
    yield element("path", d="".join(rules), stroke="#d3d6db", class_="ruled")
    for far in (False, True):
        x, y = (network.width - edge / 2, network.height - edge / 2) if far else (edge / 2, edge / 2)
        columns = [(complex(edge + CELL * (n + 0.5), y), column) for n, column in enumerate(network.columns)]
        rows = [(complex(x, edge + CELL * (n + 0.5)), row) for n, row in enumerate(network.rows)]
        for at, _ in (*columns, *rows):
            solid.take(Box.around(at, 26, 26))
        yield _headings(columns, "" if far else "columns", network.width, edge - 6)
        yield _headings(rows, "" if far else "rows", edge - 6, network.height)


def _headings(headings: list[tuple[complex, str]], pinned: str, wide: float, high: float) -> str:
    """Those that are `pinned` have a strip behind them, since map.js keeps them in view over the squares."""
    strip = element("rect", width=wide, height=high, fill=PAPER) if pinned else ""
    texts = "".join(text_at(at + 5j, clipped(heading, 4)) for at, heading in headings)
    name = f"headings {pinned}".strip()
    return element("g", strip + texts, font_size=14, font_weight="bold", text_anchor="middle", fill=INK, class_=name)
