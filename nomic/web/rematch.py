"""Play a finished game again. It has only one rematch, however many of its Players ask."""

from contextlib import suppress

from nomic import Game, Refusal, loads
from nomic.lounge.starting import rematch as lounge_rematch
from nomic.model.verdict import unreadable
from nomic.notation.records import Entry, Record
from nomic.speaker.starting import started
from nomic.web.seating import seats_in
from nomic.web.server import Server


def rematch_of(server: Server, name: str) -> str:
    """The name of its record. The first request starts it, with the same bots and coach."""
    game = server.records.open(name).sound()
    if not game.is_over:
        raise unreadable("This game is not over yet.")
    with server.rematching:
        # Opening a record ends its links, if another game has taken the file's name.
        if (known := server.links.rematch_of(name)) and server.records.is_game(known):
            server.records.open(known)
            if server.links.rematch_of(name) == known:
                return known
        folder, now = server.records.folder, server.clock()
        if server.records.is_in_lounge(name):
            new = lounge_rematch(folder, name, now).file
        else:
            fresh = _set_up_again(game, keeps_order=server.links.of_game(name).coach)
            new = server.records.create(game.title or name.removesuffix(".mn"), started(fresh, folder, now))
            server.records.open(new)
            server.links.start(new)
        server.links.carry_over(name, new, seats_in(server.records.open(new).sound()))
        return new


def _is_set_up(entry: Entry) -> bool:
    """Of what stands above the first Play, whether this settles how the game begins."""
    kind = entry.declared
    if entry.kind != "directive" or entry.name in ("message", "clock", "kept-roll"):
        return False
    return kind.room in ("record", "game", "rules") and not kind.is_players and not kind.is_timed


def _set_up_again(game: Game, keeps_order: bool) -> Game:
    """The game as it was set up, with anyone who joined later. The second Player goes first unless it `keeps_order`."""
    lines = []
    for entry in Record(game.record()).entries():
        if entry.kind == "play":
            break
        if not _is_set_up(entry):
            continue
        if entry.name == "players" and not keeps_order:
            first, *others = (each.strip() for each in entry.value.split(","))
            lines.append(f"@players {', '.join([*others, first])}")
        else:
            lines.append(entry.text)
    fresh = loads("".join(f"{line}\n" for line in lines), game.so_far.folder)
    for player in seats_in(game):
        if player not in fresh.players:
            with suppress(Refusal):
                fresh = fresh.direct(f"@join {player}")
    return fresh
