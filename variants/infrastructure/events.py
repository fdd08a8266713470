"""What a move that stands has done, for its Verdict."""

from collections.abc import Iterator

from nomic.plugin import Envelope, Event, Ruleset, counted, listed, write_moment

from .building import ending_at, reward
from .cards import colours_needed
from .grid import Square
from .reading import Move
from .scoring import in_words, new_scorers, prize
from .sector import Ending, Player, Sector


def events(rules: Ruleset, before: Sector, after: Sector, move: Move, stop: Square) -> Iterator[Event]:
    grid, name, ending = before.grid, move.player, ending_at(before, stop)
    if stop != move.aim:
        debris = grid.name(grid.step(stop, move.direction))
        yield Event(f"Space Debris at {debris} stops {name} at {grid.name(stop)}", "IN11")
    if ending is Ending.REACHED:
        yield Event(f"{name} reaches {before.bases[stop].name}'s base and goes home", "IN12")
    elif ending is Ending.JOINED:
        yield Event(f"{name} joins a completed route at {grid.name(stop)} and goes home", "IN12")
    elif ending:
        other = before.unfinished[stop]
        yield Event(f"{name} meets {other.name}'s route at {grid.name(stop)}, and both go home", "IN12")
        if cut := len(other.road) - other.road.index(stop) - 1:
            yield Event(f"{other.name}'s route loses {counted(cut, 'square')}, out to {grid.name(other.at)}", "IN12")
    if ending and after.routes[-1].void:
        yield Event("The route holds an illegal move, so it links nothing", "IN16")
    yield Event(f"{name} spends {move.card.name} and gains {counted(reward(rules, ending), 'card')}", "IN14")
    if new := new_scorers(rules, before, after):
        yield Event(f"{listed(new)} {'scores' if len(new) == 1 else 'score'}", "IN13")
    if after.achievement != before.achievement:
        yield Event(f"{after.achievement}: {in_words(*prize(rules, after.achievement))} for each player", "IN15")


def remarks(rules: Ruleset, sector: Sector, player: Player, move: Move, envelope: Envelope) -> Iterator[str]:
    if (needed := colours_needed(rules, player.tier, move.direction)) and not move.card.colours:
        yield f"The card's colour was not checked: it must be {listed(needed, 'or')} (IN6)."
    if sector.ends and not envelope.posted:
        yield f"With no @posted time, the deadline of {write_moment(sector.ends)} was not checked (IN9)."
    if envelope.by and envelope.by != player.name:
        yield f"Posted by {envelope.by} for {player.name}."
