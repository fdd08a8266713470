"""One Scene for a page that changes while it is open: the network once, and a layer to replace as play goes on."""

from typing import NamedTuple

from nomic.model.scene import Scene
from nomic.views.glyphs import owners_in
from nomic.views.key import Entry, key_to
from nomic.views.markup import element, pair
from nomic.views.picture import Layer, Picture, layered


class Drawing(NamedTuple):
    """The `picture` macro of map.html.jinja takes it. `markup` is the whole, and `layer` is for `swap` in map.js."""

    markup: str
    layer: str
    width: int
    height: int
    key: list[list[Entry]]


def drawing_of(scene: Scene) -> Drawing:
    owners = owners_in(scene)
    picture = Picture(scene, owners)
    width, height = round(picture.width), round(picture.height)
    chief = [*scene.focus, *(site for trail in scene.trails if not scene.columns for site in reversed(trail.sites))]
    layer = element(
        "svg",
        layered([part for part in picture.parts if part[0] is not Layer.NETWORK]),
        xmlns="http://www.w3.org/2000/svg",
        viewBox=f"0 0 {width} {height}",
        data_action=",".join(pair(picture.network.points[site]) for site in chief),
    )
    return Drawing(layered(picture.parts), layer, width, height, key_to([scene], owners))
