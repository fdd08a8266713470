"""Put the Game State Document together: the game's own sections, the Turns so far, and the Position."""

from collections.abc import Iterator, Sequence

from nomic.game.standing import EDITION, Standing
from nomic.model.clock import write_moment
from nomic.model.names import listed
from nomic.model.section import Section
from nomic.model.verdict import Verdict

HEADING = "GAME STATE DOCUMENT"
TURNS = "Turns"
POSITION = "Position"
END = "End of the Game State Document."


def document(standing: Standing, turns: Sequence[Verdict], with_position: bool = True) -> list[Section]:
    referee = standing.referee
    names = [heading.name for heading in referee.rules.headings if heading.id in standing.variants]
    about = [f"Game: {standing.title}"] * bool(standing.title)
    about += [f"Rules: {listed(names, most=99) or referee.rules.headings[0].name}", f"Turns played: {standing.played}"]
    sections = [
        Section(HEADING, [(line,) for line in about]),
        *referee.sections(standing.state),
        Section(TURNS, [(line,) for verdict in turns for line in _turn_lines(standing, verdict)]),
    ]
    if with_position:
        sections += [Section(POSITION, [(line,) for line in position(standing)]), Section("", [(END,)])]
    return [section for section in sections if section.rows]


def _turn_lines(standing: Standing, verdict: Verdict) -> Iterator[str]:
    mark = " {allowed}" if verdict.allowed else ""
    yield (
        f"{verdict.number}. {verdict.reading}{mark}" if verdict else f"{verdict.number}. {{{verdict.outcome}: skipped}}"
    )
    yield from (f"    {line}" for line in standing.referee.annotate(verdict))


def position(standing: Standing) -> list[str]:
    """A record that starts where this game stands."""
    envelope = standing.envelope
    return [
        f"@edition {EDITION}",
        *[f"@game {standing.title}"] * bool(standing.title),
        *[f"@variants {', '.join(standing.variants)}"] * bool(standing.variants),
        *standing.referee.position(standing.state),
        f"@turns {standing.played}",
        *([f"@last-posted {write_moment(standing.last_posted)}"] if standing.last_posted else []),
        *([f"@posted {write_moment(envelope.posted)}"] if envelope.posted else []),
        *[f"@by {envelope.by}"] * bool(envelope.by),
        *["@allow"] * envelope.allowed,
    ]
