"""The directives of a Trainblock record, and a Position written as directives."""

import re
from collections.abc import Iterator

from attrs import evolve

from nomic.plugin import Directive, Ruleset, Span, did_you_mean, listed, name_key, quoted, unreadable

from .network import MODES, network_of
from .position import SIDES, Position, other
from .reading import read_mover, read_player, read_side, read_station

_FORMS = {
    "set": (
        "@set A at STATION",
        "@set turn B",
        "@set visited STATION; STATION",
        "@set opened STATION; STATION",
        "@set team A PLAYER, PLAYER",
        "@set last A PLAYER",
    ),
    "mark": ("@mark STATION stop", "@mark STATION interchange"),
    "modes": (f"@modes {', '.join(MODES)}",),
    "players": ("@players Rushton (A), Garden (B)",),
    "resign": ("@resign A",),
    "rule": ("@rule no-consecutive",),
}
Part = tuple[str, Span]


def check_not_resigned(rules: Ruleset, position: Position) -> None:
    if side := position.resigned:
        loser, winner = position.called(side), position.called(other(side))
        raise rules.illegal("TB10/resign", f"The game is over: {loser} has resigned, and {winner} has won.")


def direct(rules: Ruleset, position: Position, directive: Directive) -> Position:
    def fit(pattern: str) -> list[Part]:
        """The groups of a pattern for what follows the directive's name. A space in it is any white space."""
        found = re.fullmatch(r"(?is)\s*+[\w-]++:?\s++" + pattern.replace(" ", r"\s++"), directive.words)
        spans = [found.span(group + 1) for group in range(len(found.groups()))] if found else []
        return [(directive.words[start:end], Span(start + 1, end + 1)) for start, end in spans]

    check_not_resigned(rules, position)
    match directive.name:
        case "resign" if parts := fit("(.+)"):
            return evolve(position, resigned=read_mover(position, *parts[0])[0])
        case "set" if parts := fit(r"(\S+) at (.+)"):
            return _place(rules, position, read_side(*parts[0]), parts[1])
        case "set" if parts := fit(r"turn (.+)"):
            return evolve(position, turn=read_side(*parts[0]))
        case "set" if parts := fit(r"visited (.+)"):
            names = _stations(position, parts[0])
            return evolve(position, visited=position.visited | names, opened=position.opened - names)
        case "set" if parts := fit(r"opened (.+)"):
            names = _stations(position, parts[0])
            return evolve(position, visited=position.visited - names, opened=position.opened | names)
        case "set" if parts := fit(r"team (\S+) (.+)"):
            for part in _split(parts[1], ","):
                player = read_player(position, *part)
                teams = position.teams.set(player, read_side(*parts[0]))
                position = evolve(position, teams=teams, listed=position.listed - {player})
            return position
        case "set" if parts := fit(r"last (\S+) (.+)"):
            return position.moved_by(read_side(*parts[0]), read_player(position, *parts[1]))
        case "mark" if parts := fit(r"(.*\S) (stop|interchange)"):
            return _mark(rules, position, parts[0], parts[1][0].lower())
        case "modes" if parts := fit("(.+)"):
            return _keep_modes(position, parts[0])
        case "players" if parts := fit("(.+)"):
            return _list_players(position, parts[0])
        case "rule" if name_key(directive.value) == "noconsecutive":
            if position.used:
                message = "The optional rule has to be agreed before play."
                raise rules.illegal("TBM/consecutive", message, "Put this line above the first move or @set.")
            return evolve(position, no_consecutive=True)
        case name if name in _FORMS:
            raise unreadable(
                f"Trainblock cannot read this @{name}.", f"Write {listed(map(quoted, _FORMS[name]), 'or')}."
            )
    known = [f"@{name}" for name in _FORMS]
    hint = did_you_mean(f"@{directive.name}", known) or f"Its own are {listed(known)}."
    raise unreadable(f"Trainblock has no directive {quoted('@' + directive.name)}.", hint)


def _split(part: Part, separators: str) -> Iterator[Part]:
    text, (start, _) = part
    items = list(re.finditer(rf"[^\s{separators}][^{separators}]*", text))
    if not items:
        raise unreadable("This list is empty.", span=part[1])
    for item in items:
        words = item[0].rstrip()
        yield words, Span(start + item.start(), start + item.start() + len(words))


def _stations(position: Position, part: Part) -> set[str]:
    return {read_station(position, *each) for each in _split(part, ";")}


def _place(rules: Ruleset, position: Position, side: str, part: Part) -> Position:
    station = read_station(position, *part)
    if position.at.get(other(side)) == station:
        raise rules.illegal(
            "TB1/set", f"{position.called(other(side))} is at {station}.", "Choose another station.", part[1]
        )
    return position.placed(side, station)


def _mark(rules: Ruleset, position: Position, part: Part, mark: str) -> Position:
    network = network_of(position.modes)
    station = network.stations[network.numbers[read_station(position, *part)]]
    if station.basis == "rule-2" and mark != "stop":
        raise rules.illegal("TB2", f"The rules themselves make {station.name} a stop.", span=part[1])
    if station.joined and mark == "stop":
        message = f"{listed(station.spellings)} name one interchange, which cannot be a stop."
        raise rules.illegal("TB2/joined", message, span=part[1])
    return evolve(position, marks=position.marks.set(station.name, mark))


def _keep_modes(position: Position, part: Part) -> Position:
    if position.used:
        raise unreadable("@modes must come before the first move or @set.")
    wanted = set()
    for word, span in _split(part, r",;\s"):
        if name_key(word) not in MODES:
            raise unreadable(f"No mode is called {quoted(word)}.", f"Choose from {listed(MODES)}.", span)
        wanted.add(name_key(word))
    return evolve(position, modes=tuple(mode for mode in MODES if mode in wanted))


def _list_players(position: Position, part: Part) -> Position:
    """A player with no side in brackets joins the smaller team, or A."""
    for text, span in _split(part, ","):
        sided = re.fullmatch(r"([^()]*)\(([^()]*)\)", text)
        player = read_player(position, sided[1] if sided else text, span)
        if player in position.teams:
            raise unreadable(f"{player} is listed twice.", span=span)
        side = read_side(sided[2], span) if sided else min(SIDES, key=list(position.teams.values()).count)
        position = evolve(position, teams=position.teams.set(player, side), listed=position.listed | {player})
    return position


def written(position: Position) -> Iterator[str]:
    # Marks come first, since @modes may take their stations off the map.
    for station, mark in sorted(position.marks.items()):
        yield f"@mark {station} {mark}"
    if position.modes != MODES:
        yield f"@modes {', '.join(position.modes)}"
    if position.no_consecutive:
        yield "@rule no-consecutive"
    if position.listed:
        yield "@players " + ", ".join(f"{player} ({position.teams[player]})" for player in sorted(position.listed))
    for word, stations in ("opened", position.opened), ("visited", position.visited):
        if stations:
            yield f"@set {word} {'; '.join(sorted(stations))}"
    for side in SIDES:
        if side in position.at:
            yield f"@set {side} at {position.at[side]}"
        if players := [player for player in position.team(side) if player not in position.listed]:
            yield f"@set team {side} {', '.join(players)}"
    for side, player in sorted(position.last.items()):
        yield f"@set last {side} {player}"
    if position.used or position.turn != "A":
        yield f"@set turn {position.turn}"
    if position.resigned:
        yield f"@resign {position.resigned}"
