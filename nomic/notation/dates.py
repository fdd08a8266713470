"""Read a posting time, in ISO form or as email writes it. One that could be two days is refused."""

import re
from contextlib import suppress
from datetime import UTC, datetime

from nomic.model.names import fold_space, plain_marks, quoted
from nomic.model.verdict import unreadable

_HOW = 'Write it like "1999-09-14T10:00Z" or "Tue, 14 Sep 1999 10:00 +0100".'
_CLOCK = r"(?:[T, ]+([0-9]{1,2}:[0-9]{2}.*))?"
# The zones of email's own standard, and Britain's summer time.
_ZONES = {"Z": 0, "UT": 0, "UTC": 0, "GMT": 0, "BST": 1, "EDT": -4, "EST": -5, "CDT": -5, "CST": -6}
_ZONES |= {"MDT": -6, "MST": -7, "PDT": -7, "PST": -8}
_MONTHS = "january february march april may june july august september october november december"


def read_moment(text: str) -> datetime:
    """A time with no zone is UTC, and a date with no time is its midnight."""
    text = fold_space(plain_marks(text))
    try:
        moment = _parse(text.upper())
        moment = moment.astimezone(UTC) if moment.tzinfo else moment.replace(tzinfo=UTC)
    except (ValueError, OverflowError):
        raise unreadable(f"{quoted(text)} is not a posting time.", _HOW) from None
    if not 1900 <= moment.year < 3000:
        raise unreadable(f"{quoted(text)} is not between the years 1900 and 2999.", _HOW)
    return moment.replace(microsecond=0)


def read_day_near(text: str, now: datetime | None) -> datetime:
    """Like `read_moment`, but a day such as `10 January` may leave out its year, and is then the nearest to `now`."""
    day, month = r"(?:the )?([0-9]{1,2})(?:st|nd|rd|th)?", r"([a-z]{3,9})\.?"
    words = re.sub(r"^(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*,? ", "", fold_space(text).lower())
    if now and (found := re.fullmatch(f"{day} (?:of )?{month}", words)):
        number, name = found.groups()
    elif now and (found := re.fullmatch(f"{month} {day}", words)):
        name, number = found.groups()
    else:
        return read_moment(text)
    days = []
    for year in (now.year - 1, now.year, now.year + 1):
        with suppress(ValueError):
            days.append(datetime(year, _month(name), int(number), tzinfo=UTC))
    return min(days, key=lambda each: abs(each - now)) if days else read_moment(text)


def _parse(text: str) -> datetime:
    # After an offset, a comment or a zone's name only repeats it. With no offset before it, (GMT+01:00) is the zone.
    text = re.sub(r"(:[0-9]{2} ?[A-Z]{0,3}[-+][0-9]{2}:?[0-9]{2}) ?(?:\(.*\)|[A-Z]{1,5})$", r"\1", text)
    text = re.sub(r"(?<=[0-9M]) ?(?:GMT |UTC )?\(((?:GMT|UTC)[-+][0-9:]+)\)$", r" \1", text)
    text = re.sub(r" ?\([A-Z ]+\)$", "", text).replace(" AT ", " ")
    named_day = re.match(r"(MON|TUE|WED|THU|FRI|SAT|SUN)[A-Z]*[.,]? ", text)
    rest = text[named_day.end() :] if named_day else text
    if found := re.fullmatch(rf"([0-9]{{4}})[-/.]([0-9]{{1,2}})[-/.]([0-9]{{1,2}}){_CLOCK}", rest):
        year, month, day = map(int, found.groups()[:3])
    elif found := re.fullmatch(rf"([0-9]{{1,2}})[-/.]([0-9]{{1,2}})[-/.]([0-9]{{4}}|[0-9]{{2}}){_CLOCK}", rest):
        month, day = sorted(map(int, found.groups()[:2]))
        if month != day <= 12 or (len(found[3]) == 2 and 0 < int(found[3]) <= 31):
            raise unreadable(f"{quoted(text)} could be either of two days.", _HOW)
        year = _year(found[3])
    elif found := re.fullmatch(
        rf"([0-9]{{1,2}})(?:ST|ND|RD|TH)?[ -]([A-Z]{{3,}})[.,]?[ -]([0-9]{{2,4}}){_CLOCK}", rest
    ):
        year, month, day = _year(found[3]), _month(found[2]), int(found[1])
    elif found := re.fullmatch(rf"([A-Z]{{3,}})\.? ([0-9]{{1,2}})(?:ST|ND|RD|TH)?,? ([0-9]{{4}}){_CLOCK}", rest):
        year, month, day = int(found[3]), _month(found[1]), int(found[2])
    else:
        return datetime.fromisoformat(text)
    moment = datetime.fromisoformat(f"{year:04}-{month:02}-{day:02}T{_clock(found[4] or '0:00')}")
    if named_day and named_day[1] != (weekday := "MONTUEWEDTHUFRISATSUN"[moment.weekday() * 3 :][:3]):
        raise unreadable(f"{quoted(text)} could be either of two days: that date was a {weekday.title()}.", _HOW)
    return moment


def _year(digits: str) -> int:
    return int(digits) + (0 if len(digits) > 2 else 2000 if int(digits) < 50 else 1900)


def _month(word: str) -> int:
    return [name.startswith(word.lower()) for name in _MONTHS.split()].index(True) + 1


def _clock(text: str) -> str:
    found = re.fullmatch(r"([0-9]+)(:[0-9:.]+) ?([AP]M)? ?([A-Z]*) ?([-+][0-9:]+)?", text)
    if not found or (found[4] and found[4] not in _ZONES) or (found[3] and not 1 <= int(found[1]) <= 12):
        raise ValueError(text)
    hour = int(found[1]) % 12 + 12 * (found[3] == "PM") if found[3] else int(found[1])
    offset = found[5] or format(_ZONES.get(found[4], 0), "+")
    return f"{hour:02}{found[2]}" + re.sub(r"(?<=[-+])(?=[0-9](?::|$))", "0", offset)
