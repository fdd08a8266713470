"""nomic tournament"""

import secrets
import sys
from pathlib import Path

import click

from nomic.command import json_option, print_document, print_json, variant_names, variant_option
from nomic.plugin import Section, listed

from .bracket import Round, Tournament

_folder = click.argument("folder", type=click.Path(path_type=Path), default=".")


@click.group("tournament", epilog="Example: nomic tournament new cup Rushton Garden Cryer Trellis")
def command() -> None:
    """Run a knock-out Tournament (section 2.7)."""


@command.command(epilog="Example: nomic tournament new cup Rushton Garden Cryer Trellis --seed 7")
@click.argument("folder", type=click.Path(path_type=Path))
@click.argument("players", nargs=-1)
@click.option("--name", help="The name that its Games share. The default is the folder's.")
@click.option("--seed", type=int, help="The seed of the draw. The default is a random one, which is recorded.")
@variant_option
@json_option
def new(
    folder: Path, players: tuple[str, ...], name: str | None, seed: int | None, variants: tuple[str, ...], as_json: bool
) -> None:
    """Sign up the Players, and start the first Round."""
    seed = secrets.randbelow(10**6) if seed is None else seed
    _advance(Tournament.declare(folder, name or folder.resolve().name, seed, players, variant_names(variants)), as_json)


@command.command(epilog="Example: nomic tournament status cup")
@_folder
@json_option
def status(folder: Path, as_json: bool) -> None:
    """Show the bracket, and the winner if there is one."""
    _show(Tournament.open(folder), as_json)


@command.command("next", epilog="Example: nomic tournament next cup")
@_folder
@json_option
def next_round(folder: Path, as_json: bool) -> None:
    """Start the next Round. Exits with 1 while a Game is unfinished."""
    _advance(Tournament.open(folder), as_json)


def _advance(tournament: Tournament, as_json: bool) -> None:
    started = tournament.advance()
    _show(tournament, as_json)
    if not started and not list(tournament.rounds())[-1].champion:
        sys.exit(1)


def _section(round: Round) -> Section:
    rows = [(match.file, " v ".join(match.players), match.result) for match in round.matches]
    rows += [("", round.bye, "bye")] if round.bye else []
    return Section("Final" if round.is_final else f"Round {round.number}", rows, ("Record", "Players", "Result"))


def _show(tournament: Tournament, as_json: bool) -> None:
    rounds = list(tournament.rounds())
    last = rounds[-1]
    winner = last.champion
    if as_json:
        data = [{"number": r.number, "games": [match._asdict() for match in r.matches], "bye": r.bye} for r in rounds]
        print_json({"name": tournament.name, "seed": tournament.seed, "rounds": data, "winner": winner})
        return
    if winner:
        advice = f"{winner} has won {tournament.name}."
    elif last.due:
        advice = f"`nomic tournament next {tournament.folder}` starts these Games."
    else:
        where = "on the list" if last.is_final else "by private email"
        advice = f"Still to finish, {where} (2.7.3): {listed(m.file for m in last.matches if not m.winner)}."
    heading = Section(tournament.name, [(f"Drawn from seed {tournament.seed}.",)])
    print_document([heading, *map(_section, rounds), Section("", [(advice,)])])
