"""The shape of a length of track, given by its corners."""

from collections.abc import Sequence
from itertools import pairwise

from nomic.views.markup import pair, unit

Corners = tuple[complex, ...]


def length(corners: Sequence[complex]) -> float:
    return sum(abs(end - start) for start, end in pairwise(corners))


def along(corners: Sequence[complex], distance: float) -> tuple[complex, complex]:
    """The point that far along the track, and the heading there."""
    for start, end in pairwise(corners):
        if distance <= abs(end - start):
            return start + distance * unit(end - start), unit(end - start)
        distance -= abs(end - start)
    return corners[-1], unit(corners[-1] - corners[-2])


def alongside(corners: Sequence[complex], gap: float) -> Corners:
    """A parallel track, `gap` to the right."""
    headings = [unit(end - start) for start, end in pairwise(corners)]
    shifted = []
    for corner, before, after in zip(corners, [headings[0], *headings], [*headings, headings[-1]], strict=True):
        mitre = unit(before + after)
        shifted.append(corner + 1j * mitre * gap / max(0.35, (mitre / before).real))
    return tuple(shifted)


def rounded(corners: Sequence[complex], bend: float) -> str:
    """The steps of a path from the first corner on. Each bend begins as much as `bend` before its corner."""
    steps = ""
    for before, corner, after in zip(corners, corners[1:], corners[2:], strict=False):
        cut = min(bend, abs(corner - before) / 2, abs(after - corner) / 2)
        steps += f"L{pair(corner - cut * unit(corner - before))}"
        steps += f"Q{pair(corner)} {pair(corner + cut * unit(after - corner))}"
    return f"{steps}L{pair(corners[-1])}"


def rounded_path(corners: Sequence[complex], bend: float) -> str:
    return f"M{pair(corners[0])}{rounded(corners, bend)}"
