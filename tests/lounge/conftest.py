import pytest

import nomic
from nomic.lounge.doors import door_to
from nomic.lounge.overview import overview
from nomic.lounge.starting import start_game, start_lounge
from nomic.speaker.writers import SPEAKER

MEMBERS = ("Rushton", "Garden", "Cryer")


class Club:
    """A Lounge of three, driven as the Speaker would."""

    WIN = "Rushton : [LV+1] Mornington Crescent"

    def __init__(self, folder):
        self.folder = folder
        start_lounge(folder, MEMBERS)

    def start(self, name, *players, variants=(), near_a_win=False):
        near = ["@set Rushton at Camden Town (NT)", "@set mc open"] if near_a_win else []
        return start_game(self.folder, name, players, variants, near)

    def give(self, text, to=""):
        """Gives the warnings."""
        with door_to(self.folder / to) as door:
            receipt = door.submit(text, SPEAKER)
        if not receipt.is_taken:
            raise receipt.verdict.refusal()
        return door.warnings

    def vote_for(self, changes):
        self.give(f'@propose Cryer "Ours": {changes}')
        number = list(self.state()["proposals"])[-1]
        for name in MEMBERS:
            self.give(f"@vote {number} {name} FOR")
        return number

    def carry(self, changes):
        return self.give(f"@count {self.vote_for(changes)}")

    def undo(self, file=""):
        with door_to(self.folder / file) as door:
            return door.undo()

    def game(self, file):
        return nomic.load(self.folder / file)

    def text(self, file):
        return (self.folder / file).read_text(encoding="utf-8")

    def state(self):
        return overview(self.folder).describe()

    def standing(self, name):
        return tuple(self.state()["members"][name][key] for key in ("points", "wins"))


@pytest.fixture
def new_club(tmp_path):
    return lambda name: Club(tmp_path / name)


@pytest.fixture
def club(new_club):
    return new_club("club")
