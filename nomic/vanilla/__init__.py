"""Section 1, the first plugin: one module a chapter. What is exported here, Variants may use.

`DRONE` is a name, and `HAT_KINDS` the kinds of Station. `MC` is the name of London's goal; `table.board.goal` is the
goal on any Map. `read_stations.read(table, text)` reads Stations.
"""

from importlib import import_module

from nomic.plugin import Variant
from nomic.vanilla.blocks import block_on, blocked
from nomic.vanilla.clocks import away_until, check_clock_runs, hours_run, is_paused, runs_out
from nomic.vanilla.drone import DRONE, people, stick_holder
from nomic.vanilla.game_time import is_peak
from nomic.vanilla.hats import HAT_KINDS
from nomic.vanilla.holy import closed_for_sunday, is_holy
from nomic.vanilla.homes import home_owners
from nomic.vanilla.names import new_name
from nomic.vanilla.places import read_stations
from nomic.vanilla.possessions import check_carried, give, has_quality, take
from nomic.vanilla.rounds import Effect, begin, effects, lapse
from nomic.vanilla.shunting import check_shunter, finish_shunt, victims_here
from nomic.vanilla.spoon import in_spoon
from nomic.vanilla.stacks import restack, spelt, stack_spent, token_stacks
from nomic.vanilla.timeouts import last_posted, waiting_since
from nomic.vanilla.velocity import speed_limit
from nomic.vanilla.winning import mc_is_open, win

MC = "Mornington Crescent"

# Hooks are called in this order. It sets the order of Events, of Problems and of the GSD's lines. It matters that:
# - document is first in `describe`, since it makes the objects to which others add;
# - players is first in `position`, since every other directive names a Player;
# - possessions, drone and order come so in `position` and `settle`: the Stick wakes the Drone before its Turn is set;
# - order precedes rounds in `position`, so that no Round ends while the Turn is being restored.
_CHAPTERS = """
    names places amounts document players possessions drone order rounds winning timeouts pausing placing homes moves
    velocity eating hats spoon tokens charge stacks striles bridges circle knip cascade loop blocks shunting
    holy wild game_time manoeuvres kudos proposals lost picture advice
"""

VARIANT = Variant.bundled("vanilla", *(import_module(f"{__name__}.{name}") for name in _CHAPTERS.split()))

__all__ = [
    "DRONE",
    "HAT_KINDS",
    "MC",
    "Effect",
    "away_until",
    "begin",
    "block_on",
    "blocked",
    "check_carried",
    "check_clock_runs",
    "check_shunter",
    "closed_for_sunday",
    "effects",
    "finish_shunt",
    "give",
    "has_quality",
    "home_owners",
    "hours_run",
    "in_spoon",
    "is_holy",
    "is_paused",
    "is_peak",
    "lapse",
    "last_posted",
    "mc_is_open",
    "new_name",
    "people",
    "read_stations",
    "restack",
    "runs_out",
    "speed_limit",
    "spelt",
    "stack_spent",
    "stick_holder",
    "take",
    "token_stacks",
    "victims_here",
    "waiting_since",
    "win",
]
