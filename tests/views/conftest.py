import pytest
from support import BALHAM, game

from nomic.model.scene import Mark
from nomic.views.network import network_of


@pytest.fixture
def crowded():
    """Make a Scene with so many marks on each of so many central Stations."""

    def crowded(stations, each):
        scene = game(BALHAM).scene()
        network = network_of(scene)
        central = sorted(
            network.points, key=lambda site: abs(network.points[site] - network.points["Leicester Square"])
        )
        kinds = ["piece", "piece", "home", "block", "stack", "wild"] * each
        marks = [
            Mark(site, kind, f"Player {n} (NT)", f"Player {n}", tuple(network.neighbours[site][: n % 3]))
            for site in central[:stations]
            for n, kind in enumerate(kinds[:each])
        ]
        return scene._replace(marks=tuple(marks))

    return crowded
