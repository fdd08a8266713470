"""All that Vanilla, a Variant or another game imports. docs/plugins.md is the guide.

Besides the functions and classes: `hookimpl` is pluggy's marker, `hookspecs` the module of hooks and `limits` that of
the referee's limits. `TOKEN_NAMES` maps each Token's code to its name, and `PLASTIC` has the Plastic codes. `Terrain`
is any of `Blocked`, `Barrier`, `Transfer` and `Halt`. `Spell` is a function that writes a Station's name for a Play,
and a `Subject` is a name, an `Action`, a `Place`, a tuple of Stations or None.
"""

from nomic.diagram.storing import read_diagram
from nomic.engine import hookspecs
from nomic.engine.declarations import action, directive, slot
from nomic.engine.hookspecs import hookimpl
from nomic.engine.payment import first_held
from nomic.engine.referee import Directive, Referee
from nomic.engine.table import Table
from nomic.engine.terrain import Barrier, Blocked, Discount, Halt, MapChange, SpecialMove, Terrain, Transfer
from nomic.engine.turn import Turn
from nomic.engine.variant import Variant
from nomic.model import limits
from nomic.model.advice import Advice, Prospect
from nomic.model.board import Map, Place, steps_along
from nomic.model.clock import GameTime, hours_after, weekday_hours, write_moment
from nomic.model.dated import time_of
from nomic.model.diagram import Diagram
from nomic.model.frozen_map import FrozenMap
from nomic.model.names import counted, did_you_mean, fold_space, listed, name_key, plain_marks, quoted, unaccented_key
from nomic.model.phrase import Spell
from nomic.model.play import Action, Author, Spot, Subject
from nomic.model.rules import ActionRow, Ruleset
from nomic.model.scene import Mark, Scene, Site, Stroke, Trail
from nomic.model.section import Section
from nomic.model.state import Piece, Player, State
from nomic.model.suggestion import suggest
from nomic.model.tokens import PLASTIC, TOKEN_NAMES, Cost, Tokens, token_kind
from nomic.model.verdict import Envelope, Event, Option, Outcome, Problem, Refusal, Span, Verdict, unreadable
from nomic.notation.dates import read_day_near, read_moment

__all__ = [
    "PLASTIC",
    "TOKEN_NAMES",
    "Action",
    "ActionRow",
    "Advice",
    "Author",
    "Barrier",
    "Blocked",
    "Cost",
    "Diagram",
    "Directive",
    "Discount",
    "Envelope",
    "Event",
    "FrozenMap",
    "GameTime",
    "Halt",
    "Map",
    "MapChange",
    "Mark",
    "Option",
    "Outcome",
    "Piece",
    "Place",
    "Player",
    "Problem",
    "Prospect",
    "Referee",
    "Refusal",
    "Ruleset",
    "Scene",
    "Section",
    "Site",
    "Span",
    "SpecialMove",
    "Spell",
    "Spot",
    "State",
    "Stroke",
    "Subject",
    "Table",
    "Terrain",
    "Tokens",
    "Trail",
    "Transfer",
    "Turn",
    "Variant",
    "Verdict",
    "action",
    "counted",
    "did_you_mean",
    "directive",
    "first_held",
    "fold_space",
    "hookimpl",
    "hookspecs",
    "hours_after",
    "limits",
    "listed",
    "name_key",
    "plain_marks",
    "quoted",
    "read_day_near",
    "read_diagram",
    "read_moment",
    "slot",
    "steps_along",
    "suggest",
    "time_of",
    "token_kind",
    "unaccented_key",
    "unreadable",
    "weekday_hours",
    "write_moment",
]
