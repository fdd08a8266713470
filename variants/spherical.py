"""Section 2.5, Spherical Projection. Its ruleset repeals two Gambits (2.5.2)."""

from collections.abc import Iterator

from nomic.plugin import Action, MapChange, Problem, Ruleset, Table, Turn, Variant, hookimpl

VARIANT = Variant.bundled("spherical-projection")


@hookimpl
def map_change(rules: Ruleset) -> MapChange:
    """2.5.1: Non-Euclidean Space."""
    links = (link.partition(" <-> ") for link in rules.value("spherical.links", tuple))
    return MapChange(links=tuple((one, other) for one, _, other in links))


def _links(table: Table) -> dict[str, str]:
    return {near: far for link in table.board.links for near, far in (link, link[::-1])}


@hookimpl
def check_action(turn: Turn, action: Action) -> None:
    needs_terminus = action.id == "token-running" or (action.id == "collecting-hat" and action["kind"] == "Terminus")
    if needs_terminus and turn.place and (far := _links(turn).get(turn.place.station)):
        raise turn.illegal("2.5.1", f"{turn.place.station} is linked to {far}, so it is not a Terminus.")


@hookimpl
def explain_move(turn: Turn) -> Iterator[Problem]:
    if not turn.heading:
        return
    board, links = turn.board, _links(turn)
    for _, places in zip(range(turn.player.lv), board.rolling(turn.heading), strict=False):
        for place in places:
            if (far := links.get(place.station)) in board.ways(place).ahead:
                change = "" if board.serves(place.line, far) else ", by a Line Change"
                yield turn.rules.problem("2.5.1", f"{place.station} has no buffers: the way leads on to {far}{change}.")
                return


@hookimpl
def states_of_play(table: Table) -> Iterator[str]:
    yield f"Linked: {'; '.join(f'{a} and {b}' for a, b in table.board.links)}."
