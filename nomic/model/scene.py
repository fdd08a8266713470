"""A picture of a position, as data. The views decide how it looks."""

from typing import Literal, NamedTuple

from nomic.model.diagram import Diagram


class Site(NamedTuple):
    """A Station or a square. On a map `x` and `y` are longitude and latitude; on a grid, column and row from 0."""

    name: str
    x: float
    y: float
    major: bool = False


class Stroke(NamedTuple):
    """A stretch of the network between two Sites. `line` names it in the key.

    A code in brackets at the end of `line`, as in `Northern (NT)`, is shown on the Line. A `link` joins Sites that are
    far apart, and is drawn as a stub at each end. `remark` explains in the key why a stretch is dashed.
    """

    one: str
    other: str
    line: str
    colour: str
    dashed: bool = False
    link: bool = False
    remark: str = ""


class Mark(NamedTuple):
    """Something that stands at a Site.

    A `piece` points at the Sites in `towards`. A `shade` is one of many, drawn quietly and with no label. `owner` is a
    Player's name, or empty; `meaning` explains this sort of Mark in the key. `tag` is a figure or two that tells one
    of an owner's Pieces from the others.
    """

    site: str
    kind: Literal["piece", "home", "block", "stack", "wild", "goal", "shade", "flag"]
    label: str = ""
    owner: str = ""
    towards: tuple[str, ...] = ()
    meaning: str = ""
    tag: str = ""


class Trail(NamedTuple):
    """A way through Sites: the last route, or one that a Player has built. `meaning` explains it in the key.

    A Trail with a `label` is a leap, whatever lies between its Sites, and the label stands at the last of them.
    If it is `pushed`, as in a Shunt, it follows the track instead. `rebounds` has the Sites where the Piece rebounded.
    """

    sites: tuple[str, ...]
    meaning: str
    owner: str = ""
    dashed: bool = False
    label: str = ""
    pushed: bool = False
    rebounds: tuple[str, ...] = ()


class Scene(NamedTuple):
    """`sites` and `strokes` stay the same all game. A grid has `columns` and `rows`, and a map has neither.

    `players` gives the order in which owners get their colours. `focus` has Sites to bring into view before any other.
    """

    sites: tuple[Site, ...]
    strokes: tuple[Stroke, ...] = ()
    marks: tuple[Mark, ...] = ()
    trails: tuple[Trail, ...] = ()
    players: tuple[str, ...] = ()
    columns: tuple[str, ...] = ()
    rows: tuple[str, ...] = ()
    focus: tuple[str, ...] = ()
    diagram: Diagram | None = None

    def at_rest(self, player: str = "") -> "Scene":
        """This position after a refused Play or a directive: nothing has moved, and the Player's Pieces are in focus.

        The Trails of a grid are built to last, so they stay.
        """
        pieces = [mark.site for mark in self.marks if mark.kind == "piece" and mark.owner in (player, "")]
        homes = [mark.site for mark in self.marks if mark.kind == "home" and mark.owner == player]
        return self._replace(trails=self.trails if self.columns else (), focus=tuple(pieces or homes) if player else ())
