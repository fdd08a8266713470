"""Moves of Infrastructure and Trainblock as people write them on a forum."""

from pathlib import Path

import pytest

import nomic

TEAM = "@variants infrastructure\n@players Rushton (WX04), Garden (D12), Cryer (N08)\n"
FIELDS = {"Starting point": "W/X 04", "Direction": "down", "Destination": "w/x06", "Card": "wizard06"}
READING = "Rushton : WX04 down WX06 wizard06"
OPENED = "@variants trainblock\nA: Chesham\n"


def form(layout):
    return "\n".join(layout.format(*field) for field in FIELDS.items())


@pytest.mark.parametrize(
    "layout",
    ["{}: {}", "[b]{}:[/b] {}", "[B]{}[/B]: [color=#f00]{}[/color]", "<b>{}:</b> {}<br />", "**{}:** {}", "* {}: {}"],
)
def test_markup_is_passed_over_in_every_edition(layout):
    text = f"Rushton :\n{form(layout)}\n"
    assert nomic.loads(f"@edition 2\n{TEAM}{text}").turns[0].reading == READING
    assert nomic.loads(nomic.loads(f"@edition 2\n{TEAM}").play(text).record()).turns[0].reading == READING
    assert nomic.replay(f"{TEAM}{text}").verdict


@pytest.mark.parametrize(("edition", "text"), [(2, form("[b]{}:[/b] {}")), (1, form("{}: {}").replace("/", ""))])
def test_a_form_with_no_name_is_its_writer_s(run, edition, text):
    Path("game.mn").write_text(f"@edition {edition}\n{TEAM}", encoding="utf-8")
    assert run("post", "game.mn", text).status == 2
    assert run("post", "game.mn", text, "--by", "rushton").status == 0
    assert nomic.load("game.mn").turns[0].reading == READING


@pytest.mark.parametrize("way", [" via Wimbledon", ", VIA Wimbledon", " (via Wimbledon)"])
def test_a_trainblock_move_may_name_a_way_in_every_edition(way):
    play = f"B: Hampton Court{way}"
    verdict = nomic.loads(f"@edition 2\n{OPENED}").check(play)
    assert (bool(verdict), verdict.reading) == (True, "B: Hampton Court")
    assert "via Wimbledon was not checked" in verdict.remarks[-1]
    assert nomic.loads(OPENED).check(play)
