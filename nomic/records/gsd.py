"""Put the Game State Document together: the game's own sections, the Turns so far, and the Position."""

import re
from collections.abc import Iterator, Sequence
from datetime import UTC
from urllib.parse import quote

from nomic.model.clock import DAYS, write_moment
from nomic.model.names import listed
from nomic.model.section import Section
from nomic.model.verdict import Verdict
from nomic.notation.margins import plain_line_ends
from nomic.records import long_words
from nomic.records.game_so_far import GameSoFar
from nomic.records.map_files import city_of, map_line

HEADING = "GAME STATE DOCUMENT"
TURNS = "Turns"
POSITION = "Position"
DEADLINE = "Deadline:"
END = "End of the Game State Document."
SHORT = "(short)"
SHORT_END = "This short form does not read back."

_EARLIER_TURNS = re.compile(r"(?m)^# [0-9]+\. .*\n(?:# (?:[0-9]+\.)? .*\n)*+")


def document(
    so_far: GameSoFar, turns: Sequence[Verdict], with_position: bool = True, record: str = ""
) -> list[Section]:
    """A `record` that began from a GSD has that GSD's Turns, Notes and all, as comments above its directives."""
    lines = _earlier_turns(record) if so_far.played > len(turns) else []
    lines += [line for verdict in turns for line in _turn_lines(so_far, verdict)]
    sections = [
        Section(HEADING, [(line,) for line in (*_about(so_far), *_deadline(so_far))]),
        *so_far.referee.sections(so_far.state),
        Section(TURNS, [(line,) for line in lines]),
    ]
    if with_position:
        sections += [Section(POSITION, [(long_words.cut(line),) for line in position(so_far)]), Section("", [(END,)])]
    return [section for section in sections if section.rows]


def short_text(so_far: GameSoFar, turns: Sequence[Verdict]) -> str:
    """The position and the last Turn, for one screen."""
    from nomic.views.short import short_document

    head = [f"{HEADING} {SHORT}", ". ".join(_about(so_far)) + ".", *_deadline(so_far)]
    sections = [section for section in so_far.referee.sections(so_far.state) if section.rows]
    news = _news(so_far, turns[-1]) if turns else []
    if so_far.played and not turns:
        news = [f"The record starts after Turn {so_far.played}, so what that changed is not known."]
    return short_document(head, sections, news, f"{SHORT_END} `nomic state` gives the one that does.")


def _about(so_far: GameSoFar) -> list[str]:
    headings = so_far.referee.rules.headings
    names = [heading.name for heading in headings if heading.id in so_far.variants]
    about = [f"Game: {so_far.title}"] if so_far.title else []
    if city := city_of(so_far.state):
        about.append(f"Map: {city.title}")
    return [*about, f"Rules: {listed(names, most=99) or headings[0].name}", f"Turns played: {so_far.played}"]


def _deadline(so_far: GameSoFar) -> list[str]:
    moment = so_far.referee.deadline(so_far.state)
    return [f"{DEADLINE} {write_moment(moment)} ({DAYS[moment.astimezone(UTC).weekday()]})"] if moment else []


def _news(so_far: GameSoFar, last: Verdict) -> list[str]:
    changes = [event.text for event in last.events]
    if len(last.route) > 1:
        changes.insert(0, f"from {last.route[0]} to {last.route[-1]}")
    if last.minutes:
        changes.append(f"{last.minutes} minutes passed")
    news = [f"Last Turn: {next(_turn_lines(so_far, last))}"]
    if changes:
        news.append(f"Changes: {'; '.join(changes)}.")
    return news


def _earlier_turns(record: str) -> list[str]:
    found = _EARLIER_TURNS.search(plain_line_ends(re.split(r"(?m)^@", record, maxsplit=1)[0]))
    return [line[2:] for line in found[0].split("\n")[:-1]] if found else []


def _turn_lines(so_far: GameSoFar, verdict: Verdict) -> Iterator[str]:
    mark = " {allowed}" if verdict.allowed else ""
    yield (
        f"{verdict.number}. {verdict.reading}{mark}" if verdict else f"{verdict.number}. {{{verdict.outcome}: skipped}}"
    )
    yield from (f"    {line}" for line in so_far.referee.annotate(verdict))


def _pending_buzz(so_far: GameSoFar) -> list[str]:
    """Its words are escaped as in a URL, so that no wrapping can make a Play, a directive or a comment of them."""
    if not so_far.buzz:
        return []
    who, reason = (quote(text, " ,'!?()", errors="replace") for text in (so_far.buzz.who, so_far.buzz.reason))
    return [f"@pending-buzz {so_far.buzz.turn} {who} = {reason}".rstrip()]


def position(so_far: GameSoFar) -> list[str]:
    """A record that starts where this game stands."""
    envelope, lines = so_far.envelope, [f"@edition {so_far.edition}"]
    if so_far.title:
        lines.append(f"@game {so_far.title}")
    if so_far.variants:
        lines.append(f"@variants {', '.join(so_far.variants)}")
    if city := city_of(so_far.state):
        lines.append(map_line(city))
    lines += [*so_far.referee.position(so_far.state), f"@turns {so_far.played}", *_pending_buzz(so_far)]
    if so_far.last_posted:
        lines.append(f"@last-posted {write_moment(so_far.last_posted)}")
    if envelope.posted:
        lines.append(f"@posted {write_moment(envelope.posted)}")
    if envelope.by:
        lines.append(f"@by {envelope.by}")
    if envelope.allowed:
        lines.append("@allow")
    return lines


def is_document(text: str) -> bool:
    """Whether this is a GSD rather than a record, in which a Note might quote one."""
    if "DOCUMENT" not in text:
        return False
    from nomic.records.gsd_finding import documents_in

    text = plain_line_ends(text)
    found = next(documents_in(text), None)
    if not found:
        return False
    above = text[: found.start]
    opened, closed = above.rfind("{"), text.find("}", found.start)
    is_smiley = above.endswith((":-", ";-"), 0, max(opened, 0))
    if opened > above.rfind("}") and closed > 0 and text.find("{", found.start, closed) < 0 and not is_smiley:
        return False
    return f"\n{END}" in above or not _starts_a_record(above, text[found.start :])


def _starts_a_record(above: str, below: str) -> bool:
    """`@players Rushton, Garden` does, and `@players please check this` is chat."""
    if re.search(r"(?m)^@(?i:edition):? *[0-9]|^@(?i:players):? +[A-Z]\w*(?:, *[A-Z]\w*)+ *$", above):
        return True
    firsts = re.findall(r"(?im)^@(?:players|variants):? +(\w[^,;#\n]*)", above)
    return any(re.search(rf"(?i)(?:players|variants):? +{re.escape(first.strip())}(?!\w)", below) for first in firsts)
