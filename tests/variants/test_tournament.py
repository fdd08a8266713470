import json
from pathlib import Path

import pytest

FIVE = ("Rushton", "Garden", "Cryer", "Trellis", "Lyttleton")


def finish(game):
    """The second Player resigns."""
    with Path("cup", game["file"]).open("a", encoding="utf-8") as record:
        record.write(f"@resign {game['players'][1]}\n")


def test_a_tournament_of_five_runs_to_a_winner(run):
    bracket = run("tournament", "new", "cup", *FIVE, "--seed", 7, "--variant", "short-game", "--json").json
    first = bracket["rounds"][0]
    assert sorted([first["bye"], *(name for game in first["games"] for name in game["players"])]) == sorted(FIVE)
    assert "@game cup R1-2\n@variants short-game, tournament-play\n" in Path("cup/R1-2.mn").read_text(encoding="utf-8")
    assert run("tournament", "next", "cup").status == 1
    for _ in range(3):
        games = bracket["rounds"][-1]["games"]
        for game in games:
            finish(game)
        bracket = run("tournament", "next", "cup", "--json").json
    assert [len(round["games"]) for round in bracket["rounds"]] == [2, 1, 1]
    assert bracket["winner"] == games[0]["players"][0]
    assert f"{bracket['winner']} has won cup" in run("tournament", "status", "cup").out


def test_the_draw_follows_from_the_recorded_seed(run):
    def draw(folder, *options):
        bracket = run("tournament", "new", folder, *FIVE, *options, "--json").json
        return bracket["seed"], [game["players"] for game in bracket["rounds"][0]["games"]]

    seed, pairs = draw("one")
    assert draw("two", "--seed", seed) == (seed, pairs)
    assert len({str(draw(f"s{seed}", "--seed", seed)[1]) for seed in range(5)}) > 1


@pytest.mark.parametrize(
    ("arguments", "status", "said"),
    [
        (FIVE[:3], 1, "2.7.1"),
        ((*FIVE, "garden"), 2, "taken"),
        ((*FIVE, "--variant", "team-play"), 2, "cannot be played"),
    ],
)
def test_a_bad_tournament_writes_nothing(run, arguments, status, said):
    done = run("tournament", "new", "cup", *arguments)
    assert (done.status, said in done.out, Path("cup").exists()) == (status, True, False)


@pytest.mark.parametrize(
    ("file", "text", "said"),
    [
        ("tournament.json", "{", "not valid JSON"),
        ("tournament.json", '{"format": 2}', "format 1"),
        ("R1-1.mn", "@players X, Y\n", "should be between"),
        ("R1-1.mn", "@players X\n", "does not stand"),
    ],
)
def test_a_spoilt_file_is_named(run, file, text, said):
    run("tournament", "new", "cup", *FIVE)
    Path("cup", file).write_text(text, encoding="utf-8")
    done = run("tournament", "status", "cup")
    assert (done.status, file in done.out, said in " ".join(done.out.split())) == (2, True, True)


def rewrite(**changes):
    path = Path("cup/tournament.json")
    data = {key: value for key, value in json.loads(path.read_text(encoding="utf-8")).items() if key != "edition"}
    path.write_text(json.dumps(data | changes), encoding="utf-8")


@pytest.mark.parametrize(("keys", "edition"), [({}, 1), ({"edition": 1}, 1), ({"edition": 2}, 2)])
def test_later_rounds_are_of_the_tournaments_edition(run, keys, edition):
    games = run("tournament", "new", "cup", *FIVE, "--json").json["rounds"][0]["games"]
    data = json.loads(Path("cup/tournament.json").read_text(encoding="utf-8"))
    assert (data["format"], data["edition"]) == (1, 3)
    rewrite(**keys)
    for game in games:
        finish(game)
    run("tournament", "next", "cup")
    assert f"@edition {edition}\n" in Path("cup/R2-1.mn").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("edition", "said"), [(99, "later edition"), *((bad, "whole number") for bad in (0, "2", 1.5, True, None))]
)
def test_a_bad_edition_is_named(run, edition, said):
    run("tournament", "new", "cup", *FIVE)
    rewrite(edition=edition)
    done = run("tournament", "next", "cup")
    assert (done.status, "tournament.json" in done.out, said in " ".join(done.out.split())) == (2, True, True)
