"""The Door to a record in a file, whether that is a lone game, a Lounge, or one of a Lounge's games."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from datetime import datetime
from functools import partial
from pathlib import Path

from nomic.game.game import Game
from nomic.game.record_file import changing, record_at
from nomic.lounge.folder import FILE, lounge_of
from nomic.lounge.sitting import Forwarder, MakeDoor, Sitting, sitting_in, usual_door
from nomic.model.verdict import Refusal
from nomic.speaker.door import Door
from nomic.speaker.stamps import now


@contextmanager
def door_to(
    path: Path,
    moment: datetime | None = None,
    known: Game | None = None,
    saves: bool = True,
    make_door: MakeDoor | None = None,
) -> Iterator[Door]:
    """Nobody else can change the record, or any other in its Lounge, until this ends. Then it is saved."""
    path, moment = record_at(path), moment or now()
    make_door = make_door or partial(usual_door, now=moment, known=known)
    folder = lounge_of(path)
    if not folder:
        with _door_in(path, make_door, saves) as door:
            yield door
    elif path.resolve().name == FILE:
        with sitting_in(folder, moment, make_door) as sitting:
            yield from _to_the_lounge(sitting, saves)
    else:
        with sitting_in(folder, moment) as sitting:
            yield from _to_a_game(sitting, path, make_door, saves)


@contextmanager
def _door_in(
    path: Path, make_door: MakeDoor, saves: bool, before_saving: Callable[[], None] = lambda: None
) -> Iterator[Door]:
    with changing(path) as file:
        door = make_door(file.text, file.folder)
        yield door
        if saves:
            text = door.text()
            before_saving()
            if text != file.text:
                file.save(text)
        door.warnings += file.warnings


def _to_the_lounge(sitting: Sitting, saves: bool) -> Iterator[Door]:
    door = sitting.door
    before = sitting.digest() if door.fault is None else None
    yield door
    if saves and before:
        sitting.save()
        if sitting.has_news_for_games(before):
            _tidily(sitting, sitting.bring_up_to_date)
    elif saves:
        sitting.save_mended()
    door.warnings += sitting.warnings


def _to_a_game(sitting: Sitting, path: Path, make_door: MakeDoor, saves: bool) -> Iterator[Door]:
    file = path.resolve().name
    try:
        before = sitting.digest()
    except Refusal as refusal:
        # Play goes on under the rules that the game has. What is for the Lounge is refused there.
        before = None
        sitting.warnings.append(refusal.problems[0].message)
    with _door_in(path, make_door, saves, sitting.save) as door:
        door.lounge = forwarder = Forwarder(sitting, door, file, is_sound=before is not None)
        forwarder.catch_up()
        yield door
        # An undo or a ruling may have brought a finished game back into play.
        forwarder.catch_up()

    def finish() -> None:
        sitting.after_play(file, door)
        sitting.save()
        if before and sitting.has_news_for_games(before):
            sitting.bring_up_to_date()

    if saves and before:
        _tidily(sitting, finish)
    door.warnings += dict.fromkeys(sitting.warnings)


def _tidily(sitting: Sitting, work: Callable[[], None]) -> None:
    """What was asked for has been saved, so a failure in what follows from it must not say otherwise."""
    try:
        work()
    except Refusal as refusal:
        sitting.warnings.append(f"The Lounge will be brought up to date later. {refusal.problems[0].message}")


def sweep(folder: Path, moment: datetime | None = None) -> list[str]:
    """Count what is due, and bring every game and result up to date. Gives what the Speaker should be told."""
    with sitting_in(folder, moment or now()) as sitting:
        sitting.tend()
        sitting.bring_up_to_date()
    return sitting.warnings
