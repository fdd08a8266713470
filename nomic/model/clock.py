"""Game Time, and the real time between postings."""

import re
from datetime import UTC, datetime, timedelta

from attrs import frozen

from nomic.model.names import quoted
from nomic.model.verdict import unreadable

DAYS = ("Mon", "Tue", "Wed", "Thu", "Fri", "Sat", "Sun")
_DAY_NAMES = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")
_DAY = 24 * 60
_A_MONDAY = datetime(2001, 1, 1, tzinfo=UTC)


@frozen
class GameTime:
    """A day of the week and a time of day, as minutes since Monday 0000."""

    minutes: int = 0

    @staticmethod
    def parse(text: str) -> "GameTime":
        """Read a time such as `Mon 0900`, or refuse it."""
        found = re.fullmatch(r"([a-z]{3,})[.,]?\s*([01]?[0-9]|2[0-3])[:.]?([0-5][0-9])", text.strip().lower())
        for day, name in enumerate(_DAY_NAMES):
            if found and name.startswith(found[1]):
                return GameTime(day * _DAY + int(found[2]) * 60 + int(found[3]))
        raise unreadable(f"{quoted(text)} is not a Game Time.", 'Write it like "Mon 0900".')

    @property
    def day(self) -> str:
        """`Mon` to `Sun`."""
        return DAYS[self.minutes // _DAY]

    @property
    def hhmm(self) -> int:
        """The time of day as a number: 930 for 0930."""
        hour, minute = divmod(self.minutes % _DAY, 60)
        return hour * 100 + minute

    def later(self, minutes: int, dawn_hour: int) -> "GameTime":
        """The time after so many minutes, on a clock that skips from midnight to `dawn_hour`."""
        dawn = dawn_hour * 60
        day, now = divmod(self.minutes, _DAY)
        days, since_dawn = divmod(max(0, now - dawn) + minutes, _DAY - dawn)
        return GameTime((day + days) % 7 * _DAY + dawn + since_dawn)

    def __str__(self) -> str:
        return f"{self.day} {self.hhmm:04}"


def weekday_hours(start: datetime, end: datetime) -> float:
    """The hours from `start` to `end`, leaving out Saturdays and Sundays in UTC."""

    def elapsed(moment: datetime) -> timedelta:
        weeks, rest = divmod(moment - _A_MONDAY, timedelta(days=7))
        return weeks * timedelta(days=5) + min(rest, timedelta(days=5))

    return (elapsed(end) - elapsed(start)) / timedelta(hours=1)


def hours_after(start: datetime, hours: float) -> datetime:
    """The first moment at which so many weekday hours have gone since `start`, or the last that the calendar has."""
    weeks, rest = divmod(start - _A_MONDAY, timedelta(days=7))
    try:
        more, rest = divmod(min(rest, timedelta(days=5)) + timedelta(hours=hours), timedelta(days=5))
        weekend = timedelta(days=0 if rest else 2)
        return max(start, _A_MONDAY + (timedelta(weeks=weeks + more) + rest - weekend))
    except OverflowError:
        return datetime.max.replace(microsecond=0, tzinfo=UTC)


def write_moment(moment: datetime) -> str:
    """A posting time as records spell it."""
    moment = moment.astimezone(UTC).replace(tzinfo=None)
    return moment.isoformat(timespec="seconds" if moment.second else "minutes") + "Z"
