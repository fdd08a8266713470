"""Whole random games, sent as threads by assorted clients, come back as the same games."""

import html
import textwrap
from datetime import UTC, datetime, timedelta
from email.message import EmailMessage
from email.utils import format_datetime
from functools import cache
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st
from support import imported_into

import nomic
from nomic.bots import candidates, random_play, seat_of
from nomic.mail.messages import read_message

START = datetime(1999, 9, 13, 9, tzinfo=UTC)
NOW = datetime(2001, 1, 1, tzinfo=UTC)
# Each client's heading over a quotation, and its margin. The last two are layouts that no reader knows.
CLIENTS = [
    ("On Mon, 13 Sep 1999 at 10:00, {name} <{address}> wrote:", "> "),
    ("Le 13/09/1999 à 10:00, {name} a écrit :", "> "),
    ("{name} writes:", "| "),
    ("-----Original Message-----\nFrom: {name}\nSent: 13 September 1999 10:00\nSubject: Game\n", ""),
    ("Von: {name} <{address}>\nGesendet: Montag, 13. September 1999 10:00\nAn: Liste\nBetreff: Game\n", ""),
    ("Ysgrifennodd {name} am 10:00", ""),
    ("~~ {name} ~~", "    "),
]
CHAT = ["", "Hello all,\n\n", "Très bien.\n\n", "Garden: do hurry up, old chap\n\n"]
SIGNATURES = ["", "\nCheers", "\n\nSent from my iPhone", "\n\n-- \nGarden : Pass\n(a motto)"]


@cache
def played(variants, seed):
    """A game's start, and each Turn's writer and Play. Many are Passes, which are the easiest to play twice."""
    chance = Random(seed)
    game = start = nomic.new_game([], variants, make_up=True)
    turns = []
    while len(turns) < 12 and not game.is_over:
        player = candidates(game)[0]
        play = f"{player} : Pass"
        if chance.random() < 0.5 or not game.check(play):
            play = random_play(game, player, chance)
        turns.append((seat_of(game, player), play))
        game = game.play(play)
    return start, turns, [turn.reading for turn in game.turns]


def thread(turns, chance):
    """The messages, and whether every Play stands clear of any quotation that has no margin."""
    messages, body, name, is_clear = [], "", "", True
    for writer, play in turns:
        words = [chance.choice(CHAT) + "\n".join(textwrap.wrap(play, 72, break_on_hyphens=False))]
        for own in ["Let me think."] * (chance.random() < 0.2) + words:
            heading, margin = chance.choice(CLIENTS)
            kept = body.split("\n")[: chance.choice([4, 12, 60])]
            quotation = "\n".join([heading.format(name=name, address="p@example.org"), *(margin + x for x in kept)])
            own += chance.choice(SIGNATURES)
            if not body:
                body = own
            elif chance.random() < (0.4 if margin.strip() else 0.05):
                body, is_clear = f"{quotation}\n\n{own}", is_clear and bool(margin.strip())
            else:
                body = f"{own}\n\n{quotation}"
            messages.append(sent(len(messages), name := writer, body, chance))
    messages += chance.sample(messages, 2)
    chance.shuffle(messages)
    return [read_message(data, f"message {number}") for number, data in enumerate(messages)], is_clear


def sent(number, writer, body, chance):
    message = EmailMessage()
    message["From"] = chance.choice([f"{writer} <{writer.lower()}@example.org>", "list@example.org"])
    message["Date"] = format_datetime(START + timedelta(hours=number - 3 * (chance.random() < 0.1)))
    message["Message-ID"] = f"<{number}@example.org>"
    if number:
        message["In-Reply-To"] = f"<{number - 1}@example.org>"
    coding = {
        "charset": chance.choice(["utf-8", "cp1252"]),
        "cte": chance.choice(["8bit", "base64", "quoted-printable"]),
    }
    if chance.random() < 0.2:
        message.set_content("<br>".join(map(html.escape, body.split("\n"))), subtype="html", **coding)
    else:
        message.set_content(body, **coding)
    return bytes(message)


@settings(max_examples=15, deadline=None, derandomize=True, database=None)
@given(st.sampled_from([(), (), ("trainblock",), ("infrastructure",)]), st.integers(0, 2), st.integers(0, 10**6))
def test_a_thread_gives_the_same_game_or_says_where_it_could_not(variants, game_seed, seed):
    start, turns, readings = played(variants, game_seed)
    mail, is_clear = thread(turns, Random(seed))
    record, _, skipped = imported_into(start, mail, NOW)
    game = nomic.loads(record)
    got = [turn.reading for turn in game.turns]
    if got != readings:
        assert not is_clear
        lost = next(index for index, reading in enumerate(readings) if got[index : index + 1] != [reading])
        assert any(each.text[:12] == turns[lost][1][:12] for each in skipped)
    assert imported_into(game, mail, NOW)[0] == record
