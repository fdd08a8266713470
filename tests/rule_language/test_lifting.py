"""`rule X does not apply` lifts the whole of a clause, or is refused when it is proposed."""

import pytest
from breaches import breaking_records
from support import BALHAM, game

import nomic

# These records break their clause with a directive that only sets up a position, which no enacted rule governs.
SETTING_UP = ("@set", "@time")


@pytest.fixture(autouse=True)
def _no_mending(monkeypatch):
    """The search for a mended rule is most of the work of a refusal, and is tested elsewhere."""
    monkeypatch.setattr("nomic.rule_language.enacting.mended", lambda refusal, *_: refusal)


def with_waiver(text, ref):
    """The record in edition 3, with the waiver enacted as soon as there are Players."""
    *lines, last = [line for line in text.strip().splitlines() if not line.startswith("@edition")]
    seated = next((index for index, line in enumerate(lines) if line.startswith("@players")), None)
    if seated is None or last.startswith(SETTING_UP):
        return None
    lines.insert(seated + 1, f'@enact 9.9 "Lifted": rule {ref} does not apply')
    return "\n".join(["@edition 3", *lines, last, ""])


def test_each_breakable_clause_is_lifted_or_refused():
    lifted, refused, standing = set(), set(), set()
    for ref, texts in breaking_records().items():
        for text in filter(None, (with_waiver(text, ref) for text in texts[:2] if ref)):
            problems = nomic.replay(text).verdict.problems
            if ref in [problem.clause for problem in problems]:
                standing.add((ref, problems[0].message))
            elif problems and problems[0].message.startswith(f"Rule {ref} "):
                refused.add(ref)
            elif not problems:
                lifted.add(ref)
    assert standing == set()
    assert {"1.8.a", "1.9.1", "1.9.1/again", "1.10.1/terms"} <= lifted
    assert {"0.6.a", "1.3.2", "1.5.0", "1.7.28", "2.1.1"} <= refused


def test_the_refusal_names_the_parts_that_can_be_lifted():
    with pytest.raises(nomic.Refusal) as refusal:
        game("@edition 3", BALHAM, '@enact 9.1 "Rough": rule 1.10.1 does not apply')
    assert "1.10.1/terms" in refusal.value.problems[0].hint


def test_a_stored_game_keeps_a_waiver_that_a_new_rule_could_not_have():
    now = game("@edition 2", BALHAM, '@enact 9.1 "Free": rule 1.3.2 does not apply')
    assert now.check("Garden : Pass")


@pytest.mark.parametrize("edition", [2, 3])
@pytest.mark.parametrize("verb", ["is", "was"])
def test_a_waiver_may_ask_about_what_it_lifts(verb, edition):
    rule = f'@enact 9.1 "Sunday": rule 1.11.5 does not apply if Temple {verb} Closed'
    now = game(f"@edition {edition} | @time Sun 1200", BALHAM, "@set Rushton at Embankment (DS) towards Temple")
    assert not now.check("Rushton : Temple (DS)")
    assert now.direct(rule).check("Rushton : Temple (DS)")


TO_MC = "@set mc open | @set Rushton at Camden Town (NT) towards Mornington Crescent | Rushton : Mornington Crescent"


@pytest.mark.parametrize(
    ("ref", "plays", "line"),
    [
        ("1.1.a", TO_MC, "@set winners Rushton"),
        ("1.1.b", TO_MC, "@set Rushton points"),
        ("1.3.b", "Rushton : Pass [Blocking Tooting Bec] | Garden : Pass | Rushton : Pass", "blocking Tooting Bec"),
        ("1.19.1", "@set Rushton charge 50 | Rushton : Clapham South", "@set Rushton charge 50"),
    ],
)
def test_a_clause_that_forbids_nothing_is_lifted_too(ref, plays, line):
    waiver = f'@enact 9.1 "Lifted": rule {ref} does not apply'
    usual, lifted = game("@edition 3", BALHAM, plays), game("@edition 3", BALHAM, waiver, plays)
    assert (line in usual.gsd()) != (line in lifted.gsd())
