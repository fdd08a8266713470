"""Open a Lounge, and start its games."""

import re
from collections.abc import Collection, Iterable, Sequence
from datetime import datetime
from itertools import chain, count
from pathlib import Path
from typing import NamedTuple

from nomic.crescent.lounge import LoungeReferee
from nomic.crescent.referee import Crescent
from nomic.crescent.results import members_of
from nomic.discovery.installed import variant_ids
from nomic.engine.editions import LATEST_EDITION
from nomic.game.game import Game
from nomic.game.loading import load, new_game
from nomic.game.record_file import create_record
from nomic.lounge.delivering import catch_up
from nomic.lounge.folder import FILE, Mark, open_lounge, set_up_of
from nomic.lounge.sitting import Sitting, sitting_in
from nomic.lounge.summaries import summary_of
from nomic.model.city import LONDON
from nomic.model.clock import write_moment
from nomic.model.names import did_you_mean, fold_space, listed, name_key, quoted
from nomic.model.verdict import Refusal, unreadable
from nomic.notation.records import Record, directive_entry
from nomic.records.game_so_far import GameSoFar
from nomic.records.map_files import city_named
from nomic.speaker.admitting import check_no_secret
from nomic.speaker.door import Door
from nomic.speaker.stamps import now
from nomic.speaker.starting import started
from nomic.storage.files import failed
from nomic.storage.links import secrets_beside

# A rematch does not take these over from the game before it.
_NOT_TERMS = ("edition", "game", "variants", "message")


class Started(NamedTuple):
    file: str
    game: Game
    remarks: list[str]


def start_lounge(folder: Path, members: Sequence[str], title: str = "", directives: Iterable[str] = ()) -> Game:
    lounge = new_game(members, title=title, directives=["@lounge", *directives], folder=folder)
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (OSError, ValueError) as error:
        raise failed("make", folder, error) from None
    check_no_secret(lounge.record(), secrets_beside(folder))
    create_record(folder / FILE, lounge.record())
    return lounge


def start_game(
    folder: Path,
    name: str,
    players: Sequence[str] = (),
    variants: Iterable[str] = (),
    directives: Iterable[str] = (),
    title: str = "",
    moment: datetime | None = None,
    guests: Collection[str] = (),
    map: str = "",
) -> Started:
    """With no `players`, every Active member plays. Any who is not a member, such as a bot, must be among `guests`."""
    if map and map.lower() != LONDON:
        directives = [f"@map {map}", *directives]
    with sitting_in(open_lounge(folder), moment or now()) as sitting:
        return _start(sitting, _file_for(sitting, name, title), players, variants, directives, title, guests)


def rematch(folder: Path, file: str, moment: datetime | None = None) -> Started:
    """The same Variants and the same Players, of whom the second now goes first. A game has only one rematch."""
    with sitting_in(open_lounge(folder), moment or now()) as sitting:
        file = file.removesuffix(".mn") + ".mn"
        results = sitting.digest().results
        if file not in results:
            raise unreadable(f"This Lounge has no game {quoted(file)}.", did_you_mean(file, results))
        old = load(sitting.folder / file)
        if not old.is_over:
            raise unreadable(f"{file} is not over yet.")
        found = re.fullmatch(r"(.*-rematch)(?:-([0-9]+))?\.mn", file)
        new = f"{found[1]}-{int(found[2] or 1) + 1}.mn" if found else f"{file.removesuffix('.mn')}-rematch.mn"
        if (sitting.folder / new).exists():
            return Started(new, load(sitting.folder / new), [f"{new} has been started already."])
        players, terms = _seating_of(old)
        return _start(sitting, new, [*players[1:], *players[:1]], old.variants, terms, "", _not_members(sitting, old))


def _seating_of(game: Game) -> tuple[list[str], list[str]]:
    """Its Players as they were listed, and what was settled above that, other than the Lounge's rules."""
    terms: list[str] = []
    for entry in Record(set_up_of(game.record())).entries():
        if entry.name == "players":
            return [each.strip() for each in entry.value.split(",")], terms
        if entry.kind == "directive" and not entry.declared.is_change and entry.name not in _NOT_TERMS:
            terms.append(entry.text)
    return list(summary_of(game).players), []


def _not_members(sitting: Sitting, game: Game) -> list[str]:
    """Those who played as guests. One who has since left the Lounge is not to be drawn back in."""
    left = {notice.member for notice in sitting.digest().notices if notice.text.startswith("@resign")}
    return [name for name in summary_of(game).players if name not in left]


def _file_for(sitting: Sitting, name: str, title: str) -> str:
    """With no name, it is made from the title."""

    def is_taken(file: str) -> bool:
        return (sitting.folder / file).exists() or file.lower() in map(str.lower, (FILE, *sitting.digest().results))

    if not name:
        files: Iterable[str]
        stem = "-".join(re.findall(r"[^\W_]+", title.lower()))[:40].strip("-")
        if stem:
            files = chain([f"{stem}.mn"], (f"{stem}-{number}.mn" for number in count(2)))
        else:
            files = (f"game-{number}.mn" for number in count(1))
        return next(file for file in files if not is_taken(file))
    file = "-".join(name.removesuffix(".mn").split()) + ".mn"
    if not re.fullmatch(r"[^\W_][\w-]{0,59}\.mn", file):
        raise unreadable(f"{quoted(name)} cannot name a game.", "Use up to 60 letters, figures and hyphens.")
    if is_taken(file):
        raise unreadable(f"This Lounge has had a {file} already.", "Choose another name.")
    return file


def _seated(lounge: Game, players: Sequence[str], guests: Collection[str]) -> list[str]:
    """Each name as the Lounge spells it, with any label such as a Team's."""
    members, seated = members_of(lounge.state), []
    for player in players:
        typed, bracket, label = fold_space(player).partition("(")
        name = next((each for each in members if name_key(each) == name_key(typed)), None)
        if not name and typed.strip() not in guests:
            hint = did_you_mean(typed, members) or f"They are {listed(members)}."
            raise unreadable(f"No member is called {quoted(typed.strip())}.", hint)
        if name and not members[name].active:
            raise unreadable(f"{name} is Inactive.", f"They can come back with @active {name}.")
        seated.append(f"{name or typed.strip()} {bracket}{label}".strip())
    return seated or [name for name, member in members.items() if member.active]


def _rules_taken(lines: Iterable[str], so_far: GameSoFar, file: str, remarks: list[str]) -> list[str]:
    taken = []
    for line in lines:
        try:
            so_far = so_far.judge_directive(directive_entry(line), is_new=True)[0]
            taken.append(line)
        except Refusal as refusal:
            remarks.append(f"{file} goes without {quoted(line)}. {refusal.problems[0].message}")
    return taken


def _start(
    sitting: Sitting,
    file: str,
    players: Sequence[str],
    variants: Iterable[str],
    directives: Iterable[str],
    title: str,
    guests: Collection[str],
) -> Started:
    sitting.bring_up_to_date()
    lounge, digest, remarks = sitting.door.position, sitting.digest(), sitting.warnings
    referee, ids = lounge.so_far.referee, variant_ids(variants)
    assert isinstance(referee, LoungeReferee)
    directives = list(directives)
    maps = [entry.value for entry in map(directive_entry, directives) if entry.name == "map"]
    start = GameSoFar.at_start(ids, LATEST_EDITION, city=city_named(maps[0], sitting.folder) if maps else None)
    rules = _rules_taken(referee.rules_for_a_new_game(lounge.state), start, file, remarks)
    players, points = _seated(lounge, players, guests), []
    if isinstance(start.referee, Crescent):
        names = [player.partition(" (")[0] for player in players]
        members = members_of(lounge.state)
        points = [
            f"@set {name} points {members[name].points}" for name in names if name in members and members[name].points
        ]
    title = title or file.removesuffix(".mn")
    game = new_game(players, ids, title=title, directives=[*rules, *points, *directives], folder=sitting.folder)
    game = started(game, sitting.folder, sitting.now)
    game = _with_clocks_stopped(game, referee, lounge, sitting.now)
    door = Door.of(game.direct(str(Mark(file, len(digest.notices), digest.of_first(len(digest.notices))))), sitting.now)
    catch_up(door, file, digest)
    create_record(sitting.folder / file, door.text())
    try:
        sitting.record_result(file, summary_of(door.game()))
        sitting.save()
    except Refusal as refusal:
        remarks.append(f"{FILE} will list it later. {refusal.problems[0].message}")
    return Started(file, door.game(), remarks)


def _with_clocks_stopped(game: Game, referee: LoungeReferee, lounge: Game, moment: datetime) -> Game:
    if not isinstance(game.so_far.referee, Crescent):
        return game
    for name, until in referee.away(lounge.state).items():
        if name in game.players and until > moment:
            game = game.posted(moment).direct(f"@away {name} until {write_moment(until)}")
    return game.posted(moment).direct("@pause") if referee.is_paused(lounge.state) else game
