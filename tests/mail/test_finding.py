"""What sounds like business is taken whole or is in doubt, and chat is neither."""

import pytest

import nomic
from nomic.mail.finding import Finder

GAME = nomic.loads("@players Rushton, Garden\n")
PLAY = "Rushton : [Home: Oval] Oval"
BUFFERS = '@propose "Buffers": enact 1.7.60 "Buffers": [Buffers] is a Post-Move Action; then I gain 1 Gold.'


def postings(text):
    return list(Finder(GAME.check, lambda line: False, GAME.players).postings(text))


def motions(text):
    return [posting.motion for posting in postings(text) if posting.motion]


@pytest.mark.parametrize(
    ("text", "cast"),
    [
        ("P1 - yes", ["1 FOR"]),
        ("Aye to 1", ["1 FOR"]),
        ("no on 2", ["2 AGAINST"]),
        ("Yes to 1 and no to E2.", ["1 FOR", "E2 AGAINST"]),
        ("Yes, I vote no on proposals 1 and 2", ["1 AGAINST", "2 AGAINST"]),
        ("I abstain on 3", ["3 PASS"]),
        ("I'm in favour of proposal no. 3", ["3 FOR"]),
        ("I vote as follows:\n\n1: aye\n2: no", ["1 FOR", "2 AGAINST"]),
        ("Garden: 1: nay", ["1 AGAINST"]),
    ],
)
def test_a_clear_vote_is_read(text, cast):
    assert [(f"{each.head[6:]} {each.tail}", each.doubt) for each in motions(text)] == [(each, "") for each in cast]


@pytest.mark.parametrize(
    "text",
    ["FOR on both", "Garden: FOR on both", "Aye!", "Good idea. Yes to all", "I vote yes", "1. Yes", "Aye to 1 if it is cheap", f"{PLAY}\nAgainst both."],
)  # fmt: skip
def test_talk_of_voting_is_in_doubt(text):
    [motion] = motions(text)
    assert motion.is_talk
    assert "1: FOR" in motion.doubt


@pytest.mark.parametrize(
    ("text", "form"),
    [
        ("Buzz!", "@buzz"),
        ("Garden: Buzz!", "@buzz"),
        ("That is too far. I buzz Turn 3", "@buzz"),
        (f"{PLAY}\nBuzz!", "@buzz"),
        ("I propose that Blocks cost less", "@propose"),
        ("I\u2019d like to propose a new rule", "@propose"),
        ("Proposal: [Buffers] is an Action", "@propose"),
        ('propose "Cheaper": amend opening-mc.cost = 2 Go', "@propose"),
        ("Emergency proposal: no more Blocks", "@emergency"),
    ],
)
def test_business_in_other_words_is_told_its_form(text, form):
    [posting] = [each for each in postings(text) if each.motion]
    assert (posting.is_meant, posting.motion.is_talk) == (True, False)
    assert form in posting.motion.doubt


@pytest.mark.parametrize(
    "text",
    ["Yes", "No idea.", "For all I know it is legal.", "What a buzz!", "Yes to 3 biscuits", "That proposal was fun.", "Proposal 1: too dear for me", "@players please check this", "@garden nice move", "Garden: nice move!", f"{PLAY} {{ Note: Ha. I propose a toast. }}"],
)  # fmt: skip
def test_chat_is_not_business(text):
    assert not [each for each in postings(text) if each.motion or each.is_meant]


@pytest.mark.parametrize("text", ["Rushton [Home: Oval] Oval", "Oval (NT)", "@count 1", "I resign.", f"{PLAY} {{ {'x' * 70000} }}"], ids=range(5))  # fmt: skip
def test_a_near_miss_is_meant(text):
    assert [(bool(each.skipped), each.is_meant) for each in postings(text)] == [(True, True)]


@pytest.mark.parametrize(
    "more",
    ["It needs my Station to be a Terminus.", "and repeal 1.7.2", "A Player may use this once.", "Hm.\n\nAlso, no Shunts.", "1: FOR\n\nIt costs 1 Blue."],
)  # fmt: skip
def test_a_proposal_is_in_doubt_if_more_of_it_may_follow(more):
    assert "may be part of it" in motions(f"{BUFFERS}\n\n{more}")[0].doubt


@pytest.mark.parametrize("more", ["What do you all think?", "Cheers,\nRushton\n10 Acacia Avenue", "1: FOR", PLAY])
def test_a_proposal_is_taken_over_what_is_plainly_not_part_of_it(more):
    assert motions(f"{BUFFERS}\n\n{more}")[0].directive("Rushton") == BUFFERS.replace("@propose", "@propose Rushton")
    assert not motions(f"{BUFFERS}\n\n{more}")[0].doubt


def test_words_that_lead_in_to_a_proposal_are_not_another():
    assert [each.doubt for each in motions(f"I propose this:\n\n{BUFFERS}")] == [""]


def test_a_buzz_keeps_all_its_reason():
    assert motions("@buzz 3: see rule # 4\n# 5 too")[0].tail == "3: see rule # 4\n# 5 too"
