"""By when the next Play must be posted."""

from datetime import UTC, datetime, timedelta

import pytest
from breaches.vanilla import FREE
from support import BALHAM, game

from nomic.model.clock import hours_after, weekday_hours, write_moment

PLAYED = "@posted 1999-09-13T10:00Z | Rushton : Pass"
FORCED = f"{FREE} | {PLAYED} | @posted 1999-09-20T09:00Z | @force Rushton"


@pytest.mark.parametrize(
    ("text", "due"),
    [
        (BALHAM, None),
        (f"{BALHAM} | {PLAYED}", "1999-09-14T22:00Z"),
        (f"{BALHAM} | @posted 1999-09-17T10:00Z | Rushton : Pass", "1999-09-20T22:00Z"),
        (f"{BALHAM} | {PLAYED} | Garden : Pass", None),
        (f"{BALHAM} | {PLAYED} | @amend timeout.hours = 2", "1999-09-13T12:00Z"),
        (f"{BALHAM} | {PLAYED} | @set winners Garden", None),
        (f"{FREE} | {PLAYED}", "1999-09-16T10:00Z"),
        (FORCED, "1999-09-21T21:00Z"),
    ],
)
def test_the_deadline(text, due):
    deadline = game(text).deadline
    assert (deadline and write_moment(deadline)) == due


def test_a_timeout_is_legal_from_the_deadline_and_no_sooner():
    played = game(f"{BALHAM} | @posted 1999-09-16T12:00Z | Rushton : Pass")
    assert played.posted(played.deadline).check("Garden : Timeout")
    assert not played.posted(played.deadline - timedelta(seconds=1)).check("Garden : Timeout")


@pytest.mark.parametrize("hours", [0, 1, 36, 120, 500])
def test_hours_after_is_the_first_such_moment(hours):
    for hour in range(0, 170, 3):
        start = datetime(1999, 9, 13, tzinfo=UTC) + timedelta(hours=hour)
        end = hours_after(start, hours)
        assert weekday_hours(start, end) == hours
        assert end == start or weekday_hours(start, end - timedelta(seconds=1)) < hours
