"""A Lounge and a Tournament in the browser, by their forms."""

import json
import re
import shlex
import shutil
import sys
from datetime import UTC, datetime, timedelta
from html import unescape
from pathlib import Path

import pytest

import nomic
from nomic.lounge.overview import overview
from nomic.lounge.starting import start_game, start_lounge
from nomic.rule_language.examples import examples
from nomic.web.app import create_app
from nomic.web.background import Background
from nomic.web.server import Server

NOON = datetime(2030, 3, 5, 12, tzinfo=UTC)
MEMBERS = ["Rushton", "Garden", "Cryer", "Trellis"]
CHEAPER = {"title": "Cheaper", "change": "amend opening-mc.cost = 2 Go"}


class Site:
    def __init__(self, folder):
        self.folder, self.now = folder, NOON
        self.server = Server(folder, clock=lambda: self.now)
        self.client = create_app(self.server, ["localhost"]).test_client()
        self.desk = f"/speaker/{self.server.links.speaker}/"

    def link(self, member):
        return f"/member/{self.server.links.members[member]}/"

    def send(self, url, status=303, **form):
        answer = self.client.post(url, data=form)
        assert answer.status_code == status, words(answer)
        return answer

    def read(self, url):
        answer = self.client.get(url)
        assert answer.status_code == 200, words(answer)
        return words(answer)

    def opens(self, url):
        return self.client.get(url).status_code == 200

    def proposals(self):
        return overview(self.folder).describe()["proposals"]

    def concede(self, file):
        """The Player who is to play resigns, by the Speaker's page."""
        hosted = self.server.records.open(file)
        self.send(
            f"{self.desk}games/{file}/directive", version=hosted.version, directive=f"@resign {hosted.game.to_play}"
        )


def words(answer):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", answer.text)).split())


@pytest.fixture
def club(tmp_path):
    start_lounge(tmp_path / "club", MEMBERS)
    start_game(tmp_path / "club", "first", MEMBERS[:2], moment=NOON)
    site = Site(tmp_path / "club")
    site.send(site.desk + "members/links")
    return site


def test_links_of_format_1_keep_working(tmp_path):
    kept = Path(__file__).parent / "links-format-1"
    shutil.copy(kept / "friday.mn", tmp_path)
    file = Path(shutil.copy(kept / "links.json", tmp_path / ".nomic-links.json"))
    old = json.loads(file.read_text())
    game = old["games"]["friday.mn"]
    for _ in range(2):
        site = Site(tmp_path)
        assert site.opens(f"/speaker/{old['speaker']}/")
        for you, secret in {
            None: game["watch"],
            **{name: game["seats"][name]["secret"] for name in MEMBERS[:2]},
        }.items():
            assert site.client.get(f"/at/{secret}/state").json["you"] == you
        assert site.server.links.bots("friday.mn") == {"Cryer": "planner"}
        site.server.links.save_openings()
        assert json.loads(file.read_text())["format"] == 2


def test_a_members_link_leads_to_their_seat_and_back(club):
    link = club.link("Rushton")
    assert "Waiting for you first Your Turn" in club.read(link)
    assert "It is not your Turn" in club.read(club.link("Garden"))
    table = link + "games/first.mn/"
    assert f'href="{table}"' in club.client.get(link).text
    assert f'href="{link}"' in club.client.get(table).text
    play = {"text": "[Home: Brixton] Brixton", "version": club.client.get(table + "state").json["version"]}
    assert club.client.post(club.link("Cryer") + "games/first.mn/post", json=play).status_code == 403
    assert club.client.post(table + "post", json=play).json == {"posted": 1}
    assert "first Your Turn" in club.read(club.link("Garden"))
    assert Site(club.folder).opens(link)


def test_a_member_is_asked_for_their_vote_and_told_the_result(club):
    first, last = club.link(MEMBERS[0]), club.link(MEMBERS[-1])
    version = re.search(r'data-version="(\w+)"', club.client.get(last).text)[1]
    assert club.client.get(f"{last}?since={version}").status_code == 204
    club.send(first + "propose", **CHEAPER)
    assert 'Vote on Proposal 1, "Cheaper"' in club.read(f"{last}?since={version}")
    for member in MEMBERS:
        answer = club.send(club.link(member) + "proposals/1/vote", vote="FOR")
        assert "Vote on" not in club.read(club.link(member))
    assert 'Your vote is in. Proposal 1, "Cheaper", has passed.' in club.read(answer.location)
    assert 'No proposal is open. Proposal 1, "Cheaper", has passed.' in club.read(first)


def test_only_the_lounges_games_are_games(club):
    (club.folder / "stray.mn").write_text("@players Rushton, Garden\n")
    assert club.server.records.names() == ["first.mn", "stray.mn"]
    assert not club.opens(club.desk + "games/lounge.mn/")
    for name in ("lounge.mn", "stray.mn", "none.mn"):
        assert not club.opens(f"{club.link('Rushton')}games/{name}/")


def test_a_seats_own_link_does_not_give_away_the_members(club):
    seat = club.server.links.of_game("first.mn", ["Rushton"]).seats["Rushton"].secret
    assert club.link("Rushton") not in club.client.get(f"/at/{seat}/").text
    assert not club.opens(f"/member/{seat}/")


def test_a_vote_from_pages_and_tables_changes_the_games(club):
    table = club.link("Garden") + "games/first.mn/"
    before = club.client.get(table + "state").json["version"]
    assert "not proposed yet" in words(club.send(club.link("Cryer") + "propose", 200, check="yes", **CHEAPER))
    assert not club.proposals()
    club.send(club.link("Cryer") + "propose", comment="<b>Why not</b>", **CHEAPER)
    page = club.read(club.link("Trellis"))
    assert "Cryer wrote: amend opening-mc.cost = 2 Go <b>Why not</b> As the referee understands it:" in page
    (shown,) = club.client.get(f"{table}state?since={before}").json["proposals"]
    assert (shown["title"], shown["may_vote"]) == ("Cheaper", True)
    assert club.client.post(table + "vote", json={"proposal": 1, "vote": "FOR"}).status_code == 200
    club.send(club.link("Trellis") + "proposals/1/vote", vote="FOR")
    club.now += timedelta(days=30)
    Background(club.server).tend("lounge.mn")
    assert "Proposal 1, Cheaper: passed" in club.read(club.link("Rushton"))
    assert "changed no rule" not in club.read(club.link("Rushton"))
    assert "opening-mc.cost" in nomic.load(club.folder / "first.mn").state.rules.amendments


def test_the_table_proposes_to_the_lounge(club):
    url = club.link("Rushton") + "games/first.mn/propose"
    assert club.client.post(url, json=CHEAPER).json["legal"]
    club.client.post(url, json=CHEAPER | {"confirm": True})
    assert club.proposals()["1"]["author"] == "Rushton"


def test_only_the_author_revises_or_withdraws(club):
    author, other = club.link("Cryer"), club.link("Garden")
    club.send(author + "propose", **CHEAPER)
    seen = re.search(r'name="seen" value="(\w+)"', club.client.get(other).text)[1]
    club.send(other + "proposals/1/revise", 422, **CHEAPER)
    club.send(other + "proposals/1/withdraw", 422)
    club.send(author + "proposals/1/revise", title="Dearer", change="amend opening-mc.cost = 9 Go")
    assert "has been revised" in words(club.send(other + "proposals/1/vote", 422, vote="FOR", seen=seen))
    club.send(author + "proposals/1/withdraw")
    assert [(each["title"], each["status"]) for each in club.proposals().values()] == [("Dearer", "withdrawn")]


def test_a_refused_proposal_keeps_its_words_and_no_link_gets_in(club):
    link = club.link("Cryer")
    assert ">amend nonsense</textarea>" in club.send(link + "propose", 422, title="T", change="amend nonsense").text
    assert "private link" in words(club.send(link + "propose", 422, comment=link, **CHEAPER))
    assert "private link" in words(club.send(link + "new", 422, title=link, player=["Cryer", "Garden"]))
    example = examples()[0]
    assert " ".join(example.change.split()) in words(club.client.get(link, query_string={"example": example.title}))


def test_a_form_sent_twice_acts_once(club):
    link, form = club.link("Cryer"), {"player": ["Cryer", "Garden"], "once": "1"}
    assert club.send(link + "new", **form).location == club.send(link + "new", **form).location
    assert len(club.server.records.names()) == 2
    club.send(link + "new", 422, player=["Rushton", "Garden"])
    for _ in range(2):
        club.send(link + "propose", once="2", **CHEAPER)
    assert list(club.proposals()) == ["1"]


def test_a_rematch_is_for_those_who_played(club):
    club.concede("first.mn")
    assert "Won by Garden" in club.read(club.link("Rushton"))
    club.send(club.link("Cryer") + "rematch", 422, game="first.mn")
    assert (
        len({club.send(club.link(name) + "rematch", game="first.mn").location.split("/")[-2] for name in MEMBERS[:2]})
        == 1
    )


@pytest.mark.parametrize(
    ("there", "offer", "back"),
    [("away", "Come back", "back"), ("inactive", "Become Active", "active"), ("quiet", "Turn messages on", "tell")],
)
def test_a_member_goes_and_comes_back(club, there, offer, back):
    link = club.link("Rushton")
    club.send(link + there, until="2030-03-12")
    assert offer in club.read(link)
    club.send(link + back)
    assert offer not in club.read(link)


def test_resigning_or_revoking_ends_every_way_in(club):
    seats = club.server.links.of_game("first.mn", MEMBERS[:2]).seats
    urls = [
        url
        for name in seats
        for url in (club.link(name), club.link(name) + "games/first.mn/state", f"/at/{seats[name].secret}/")
    ]
    assert all(map(club.opens, urls))
    club.send(club.link("Rushton") + "resign", 422)
    club.send(club.link("Rushton") + "resign", 200, sure="on")
    club.send(club.desk + "members/revoke", member="Garden")
    club.send(club.desk + "members/admit", newcomer="Rushton")
    assert not any(map(club.opens, urls))
    assert club.opens(club.link("Rushton"))
    assert "Garden has no link" in club.read(club.desk)


def test_the_speaker_replaces_a_link_decrees_and_pauses(club):
    old = club.link("Cryer")
    club.send(club.desk + "members/link", member="Cryer")
    club.send(club.desk + "members/link", 422, member="Nobody")
    assert (club.opens(old), club.opens(club.link("Cryer"))) == (False, True)
    club.send(club.desk + "decree", directive="@amend opening-mc.cost = 2 Go")
    club.send(club.desk + "decree", directive="@pause")
    assert "Every clock is stopped" in club.read(club.desk)
    assert nomic.load(club.folder / "first.mn").describe()["paused"]


def test_the_speaker_is_told_what_is_broken(club):
    link = club.link("Cryer")
    (club.folder / "first.mn").unlink()
    assert "first.mn : Its file is missing" in club.read(club.desk)
    assert club.opens(link)
    sound = (club.folder / "lounge.mn").read_text()
    (club.folder / "lounge.mn").write_text(sound + "@vote 9 Nobody FOR\n")
    assert "The Lounge's record is stopped" in club.read(club.desk)
    assert club.client.get(link).status_code == 422
    (club.folder / "lounge.mn").write_text(sound)
    assert club.opens(link)


def test_the_server_tells_each_thing_once(club, tmp_path):
    sent = tmp_path / "sent"
    script = f"import sys; open({str(sent)!r}, 'a').write(sys.stdin.read())"
    background = Background(club.server, shlex.join([sys.executable, "-c", script]))
    club.send(club.desk + "decree", directive="@address Rushton rushton@example.org")
    for name in ("lounge.mn", "first.mn", "lounge.mn"):
        background.tell(name)
    assert sent.read_text().count("To: rushton@example.org") == 1


@pytest.mark.parametrize("is_lounge", [True, False])
def test_a_tournament_from_its_draw_to_the_next_one(tmp_path, is_lounge):
    if is_lounge:
        start_lounge(tmp_path, MEMBERS)
    site = Site(tmp_path)
    site.send(site.desk + "tournament", 422, entrant=MEMBERS[:3])
    site.send(site.desk + "tournament", name="Cup", entrant=MEMBERS, **{"with": ["short-game", "tournament-play"]})
    assert "short-game" in nomic.load(tmp_path / "R1-1.mn").variants
    site.send(site.desk + "tournament", 422, name="Plate", entrant=MEMBERS)
    site.send(site.desk + "tournament/next", 422)
    site.concede("R1-1.mn")
    site.concede("R1-2.mn")
    assert "Start the next Round" in site.read(site.desk)
    site.send(site.desk + "tournament/next")
    winner = nomic.load(tmp_path / "R2-1.mn").players[1]
    if is_lounge:
        site.send(site.desk + "members/links")
        assert f"v {winner}" in site.read(site.link(winner))
        assert site.client.get(site.link(winner) + "games/R2-1.mn/state").json["you"] == winner
    site.concede("R2-1.mn")
    assert f"{winner} has won Cup." in site.read(site.desk)
    assert not is_lounge or overview(tmp_path).members[winner].wins == 2
    site.send(site.desk + "tournament", name="Plate", entrant=MEMBERS)
    assert "Plate Round 1" in site.read(site.desk)
    assert {"tournament-1.json", "T2-R1-1.mn"} <= {path.name for path in tmp_path.iterdir()}
