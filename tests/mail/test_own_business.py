"""A Player's own business, in the words that people use."""

import pytest

from nomic.mail.motions import motions_at

CHANGE = '"Cheapest": amend opening-mc.cost = 1 Go'


def directives_in(text):
    lines, at, found = text.split("\n"), 0, []
    while at < len(lines):
        motions, at = motions_at(lines, at, lambda name: name in ("Cryer", "Garden"))
        found += [motion.directive(motion.named or "Cryer") for motion in motions if not motion.doubt]
    return found


@pytest.mark.parametrize(
    ("text", "directive"),
    [
        ("withdraw 3", "@withdraw Cryer 3"),
        ("I withdraw proposal 3.", "@withdraw Cryer 3"),
        ("I withdraw my emergency proposal 2", "@withdraw Cryer E2"),
        ("@withdraw Garden 3", "@withdraw Garden 3"),
        (f"revise 3 {CHANGE}", f"@revise Cryer 3 {CHANGE}"),
        (f"I revise proposal 3 {CHANGE};\nadopt spanging", f"@revise Cryer 3 {CHANGE};\nadopt spanging"),
        (f"@revise Garden E1 {CHANGE}", f"@revise Garden E1 {CHANGE}"),
        ("away until 10 January", "@away Cryer until 10 January"),
        ("Hi all,\nI'll be away till 2027-01-10.\nCheers", "@away Cryer until 2027-01-10"),
        ("@away until 2027-01-10", "@away Cryer until 2027-01-10"),
        ("I\u2019m back!", "@back Cryer"),
        ("inactive", "@inactive Cryer"),
        ("Garden: active", "@active Garden"),
        ("I resign", "@resign Cryer"),
        ("I have no time for this now.\n\nI resign.\n\nThanks,\nCryer", "@resign Cryer"),
        ("@resign", "@resign Cryer"),
        ('@propose "T": enact "T": each Player is\nactive', '@propose Cryer "T": enact "T": each Player is\nactive'),
    ],
)
def test_it_is_read(text, directive):
    assert directives_in(text) == [directive]


@pytest.mark.parametrize(
    "text",
    [
        "I resign myself to losing.",
        "Should I resign?",
        "I resign if Garden Shunts me again",
        "One more Shunt like that and\nI resign.",
        "I resign\nmyself to it.",
        "I resign!\n\nJust kidding.",
        "I resign.\nUnless you take that back.",
        "Garden's note read:\n\nI resign.",
        "resign",
        "Garden has been rather\ninactive.",
        "I'm back at Oval again.",
        "I might withdraw 3",
    ],
)
def test_chat_does_nothing(text):
    assert directives_in(text) == []
