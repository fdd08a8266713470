"""The Speaker's pages, by their forms."""

import json
import re
from datetime import UTC, datetime
from html import unescape

import pytest

import nomic
from nomic.game.rulebook import installed_variants
from nomic.storage.links import read_links
from nomic.web.app import create_app
from nomic.web.background import Background
from nomic.web.openings import opening_of
from nomic.web.server import Server

NOON = datetime(2030, 3, 5, 12, tzinfo=UTC)
START = "@edition 2\n@game Friendly\n@players Rushton, Garden\n"
HOMES = ["Rushton : [Home: Brixton] Brixton\n", "Garden : [Home: Epping] Epping\n"]
BEGUN = START + "".join(HOMES)
STOPPED = BEGUN + "Rushton : Angel (NT)\n"
MARKUP = "<img src=x>"


class Desk:
    """The Speaker at a browser with scripts off."""

    def __init__(self, folder):
        self.folder, self.server = folder, Server(folder, clock=lambda: NOON)
        self.client = create_app(self.server, ["localhost"]).test_client()
        self.home = f"/speaker/{self.server.links.speaker}/"

    def shelve(self, text, file="friendly.mn"):
        before = set(self.server.records.names())
        (self.folder / file).write_text(text, encoding="utf-8")
        (self.name,) = set(self.server.records.names()) - before
        self.file, self.here = self.folder / file, f"{self.home}games/{self.name}/"
        return self

    def post(self, url, **form):
        return self.client.post(url, data=form, headers={"Origin": "http://localhost"})

    def start(self, **form):
        answer = self.post(self.home + "new", **form)
        assert answer.status_code == 303, words(answer)
        (self.name,) = self.server.records.names()
        (self.file,) = self.folder.glob("*.mn")
        self.here = answer.location.partition("?")[0]
        return self.table()

    def table(self):
        return self.server.links.of_game(self.name, [])

    def page(self):
        return self.client.get(self.here)

    def version(self):
        return re.search(r'name="version" value="([^"]*)"', self.page().text)[1]

    def send(self, route, **form):
        return self.post(self.here + route, **{"version": self.version(), **form})

    def links(self):
        return re.findall(r"<code>http://localhost(/at/[^<]+)</code>", self.page().text)

    def opens(self, link):
        return self.client.get(link + "state").status_code == 200

    def files(self):
        return {path.name: path.read_bytes() for path in self.folder.iterdir() if path.suffix != ".lock"}


def words(answer):
    return " ".join(unescape(re.sub(r"<[^>]*>", " ", answer.text)).split())


@pytest.fixture
def desk(tmp_path):
    (tmp_path / "games").mkdir()
    return Desk(tmp_path / "games")


def test_every_route_is_shut_to_any_other_link(desk):
    seat, _, watch = (link.split("/")[2] for link in desk.shelve(BEGUN).links())
    form = {"version": desk.version(), "player": "Rushton", "directive": "@join Cryer", "ruling": "legal"}
    rules = [rule for rule in desk.client.application.url_map.iter_rules() if rule.endpoint.startswith("speaker.")]
    before = desk.files()
    assert len(rules) == 19
    for rule in rules:
        path = re.sub(r"<any.*>", "record", rule.rule).replace("<name>", desk.name)
        for secret in (seat, watch, "", "é", desk.server.links.speaker[:-1]):
            url = path.replace("<secret>", secret)
            answer = desk.post(url, **form) if "POST" in rule.methods else desk.client.get(url, follow_redirects=True)
            assert answer.status_code in (403, 404), url
            assert desk.server.links.speaker not in answer.text
    assert desk.files() == before


@pytest.mark.parametrize("name", ["none", "..", "..%2Foutside", "..%2Foutside.mn", "..%5Coutside", "%00", "a" * 400])
def test_a_name_reaches_only_the_folders_games(desk, name):
    (outside := desk.folder.parent / "outside.mn").write_text(BEGUN)
    before, here = desk.files(), f"{desk.home}games/{name}/"
    answers = [desk.client.get(here + route) for route in ("", "download/record", "download/gsd", "download/replay")]
    answers += [desk.post(here + route) for route in ("seat", "revoke", "watch", "undo", "directive", "ruling")]
    assert {answer.status_code for answer in answers} == {404}
    assert (desk.files(), outside.read_text()) == (before, BEGUN)


def test_a_broken_record_is_listed_with_its_fault_among_the_others(desk):
    desk.shelve(BEGUN).shelve(BEGUN + "@resign Garden\n", "won.mn").shelve(STOPPED, "stopped.mn")
    desk.shelve("@variants none-such\n", "unknown.mn").shelve("a\0b", "binary.mn").shelve("", "empty.mn")
    desk.shelve("Cryer : Angel (NT)\n", "fragment.mn")
    page = desk.client.get(desk.home)
    for said in ("Friendly Rushton is to play. Vanilla · 2 Turns", "Won by Rushton", "Broken at line 6", "none-such"):
        assert said in words(page)
    links = re.findall(r'href="([^"]*/games/[^"]*)"', page.text)
    assert [desk.client.get(link).status_code for link in links] == [200] * 7
    for link in links:
        for kind in ("record", "gsd", "replay"):
            assert desk.client.get(f"{link}download/{kind}").status_code in (200, 422)


@pytest.mark.parametrize(("typed", "name"), [("", "Newcomer"), ("Cryer", "Cryer")])
def test_one_button_leads_to_a_coached_seat_against_the_planner(desk, typed, name):
    seat = desk.post(desk.home + "first", you=typed).location
    desk.name, player = desk.server.links.find(seat.split("/")[2])
    assert (player, desk.server.records.open(desk.name).game.to_play, desk.table().coach) == (name, name, True)
    assert sorted(seat.bot for seat in desk.table().seats.values()) == ["", "planner"]


def test_every_ruleset_is_offered(desk):
    offered = re.findall(r'name="(?:variant|game)" value="([^"]+)"', desk.client.get(desk.home).text)
    assert sorted(offered) == sorted(each["id"] for each in installed_variants())


@pytest.mark.parametrize("id", ["", *(each["id"] for each in installed_variants())])
def test_bots_play_every_ruleset(desk, id):
    table = desk.start(variant=id, player=["", ""], bot=["random", "random"])
    assert len(table.seats) >= 2
    assert all(seat.bot for seat in table.seats.values())
    Background(desk.server).tend(desk.name)
    game = nomic.load(desk.file)
    assert game.variants[:1] == ((id,) if id else ())
    assert game.turns


@pytest.mark.parametrize(
    ("form", "seats"),
    [
        ({"player": ["Rushton", "", "Garden"], "bot": ["", "", "random"]}, {"Rushton": "", "Garden": "random"}),
        ({"player": ["Rushton, Garden", ""], "bot": ["", "random"]}, {"Rushton": "", "Garden": "", "Random": "random"}),
        ({"player": "Rushton"}, {"Rushton": "", "Planner": "planner"}),
        ({"player": "Planner", "bot": ["", "planner"]}, {"Planner": "", "Planner B": "planner"}),
        ({"player": "Rushton,Garden", "directives": "join Cryer"}, {"Rushton": "", "Garden": "", "Cryer": ""}),
        ({"game": "trainblock", "player": ["Rushton", "Garden"], "bot": ["random", ""]}, {"A": "random", "B": ""}),
        ({"game": "trainblock", "player": ["Rushton (B)", "Garden (A)"], "bot": "random"}, {"A": "", "B": "random"}),
        ({"game": "trainblock", "player": "Rushton"}, {"A": "", "B": "planner"}),
        ({"game": "infrastructure", "player": "Cryer (A05)"}, {"Cryer": "", "Rushton": "planner", "Garden": "planner"}),
        (
            {"variant": ["team-play", "short-game"], "player": ["Rushton", "Garden", "Cryer"]},
            {"Rushton": "", "Garden": "", "Cryer": "", "Trellis": "planner"},
        ),
    ],
)
def test_people_and_bots_get_the_seats_that_were_meant(desk, form, seats):
    assert {player: seat.bot for player, seat in desk.start(**form).seats.items()} == seats
    assert len(desk.links()) == list(seats.values()).count("") + 1


@pytest.mark.parametrize(
    ("form", "said"),
    [
        ({"player": ""}, "Nobody is seated"),
        ({"player": ["Rushton", "rushton"]}, "is taken"),
        ({"player": ["Rushton", "x" * 500]}, "40"),
        ({"bot": "oracle"}, "no bot called"),
        ({"variant": "none-such"}, "none-such"),
        ({"variant": ["short-game", "long-game"]}, "Long Game"),
        ({"directives": "@time Sat 1000\r\n@tiem Sat 1000"}, "tiem"),
        ({"directives": "@ruleset ../outside.toml"}, "not beside or below"),
    ],
)
def test_a_refused_game_is_not_started_and_the_form_is_kept(desk, form, said):
    answer = desk.post(desk.home + "new", **{"title": "Kept", "player": ["Rushton", "Garden"], **form})
    assert (answer.status_code, list(desk.server.records.names())) == (422, [])
    assert said in unescape(answer.text.partition('role="alert"')[2].partition("</div>")[0])
    assert 'value="Kept"' in answer.text
    assert form.get("directives", "").replace("\r", "") in answer.text


def test_a_refused_name_for_a_first_game_is_kept(desk):
    answer = desk.post(desk.home + "first", you="A : B")
    assert (answer.status_code, list(desk.server.records.names())) == (422, [])
    assert 'value="A : B"' in answer.text


def test_links_are_replaced_one_at_a_time(desk):
    rushton, garden, watch = desk.shelve(BEGUN).links()
    desk.send("seat", player="Rushton", bot="")
    assert list(map(desk.opens, (rushton, garden, watch))) == [False, True, True]
    desk.send("watch")
    desk.send("seat", player="Garden", bot="searcher")
    assert list(map(desk.opens, (garden, watch, *desk.links()))) == [False, False, True, True]
    desk.send("seat", player="Garden", bot="")
    assert list(map(desk.opens, (garden, *desk.links()))) == [False, True, True, True]


def test_the_link_of_a_player_who_has_resigned_can_be_revoked(desk):
    rushton, _, cryer, _ = desk.shelve(START.replace("Garden", "Garden, Cryer")).links()
    assert "Revoke" not in words(desk.page())
    desk.send("directive", directive="@resign Cryer")
    assert (desk.opens(cryer), "Revoke the link of Cryer" in words(desk.page())) == (True, True)
    desk.send("revoke", player="Cryer")
    assert (desk.opens(rushton), desk.opens(cryer), "Revoke" in words(desk.page())) == (True, False, False)


@pytest.mark.parametrize("restarts", [False, True])
@pytest.mark.parametrize(
    ("old", "new", "is_same"),
    [
        (BEGUN, START, False),
        (BEGUN, START + "Rushton : [Home: Oval] Oval\n", False),
        (START, START.replace("Garden", "Cryer"), False),
        (START, START.replace("Friendly", "Rematch"), False),
        (BEGUN, START.replace("Friendly", "Rematch") + HOMES[0], False),
        (START, BEGUN, True),
        (BEGUN, STOPPED, True),
        (BEGUN, START + HOMES[0], True),
        (START + HOMES[0], START, True),
        (BEGUN, BEGUN.replace("Friendly", "Mended"), True),
        (BEGUN, BEGUN.replace("Garden", "Gardener"), True),
        (BEGUN, "# Annotated.\n" + BEGUN.replace("] Brixton", "] Brixton ! { Note: Bold. }"), True),
    ],
)
def test_links_go_with_the_game_and_not_with_its_file_name(desk, old, new, is_same, restarts):
    desk.shelve(old).send("seat", player="Garden", bot="random")
    links = desk.links()
    desk.file.unlink()
    desk = (Desk(desk.folder) if restarts else desk).shelve(new)
    assert list(map(desk.opens, links)) == [is_same] * 2
    assert bool(desk.server.links.bots(desk.name)) == is_same
    assert all(map(desk.opens, desk.links()))


def test_how_a_game_opens_is_saved_when_the_server_stops(desk):
    desk.shelve(START).send("seat", player="Garden", bot="random")
    desk.file.write_text(BEGUN)
    desk.page()
    Background(desk.server).stop()
    assert read_links(desk.folder).games[desk.name].opening == opening_of(BEGUN) != opening_of(START)


def test_links_outlast_an_undo_to_the_start_and_a_record_that_is_half_written(desk):
    desk.shelve(BEGUN).send("seat", player="Garden", bot="random")
    links = desk.links()
    desk.file.write_text("@edition 2\n@play")
    desk.page()
    desk.file.write_text(BEGUN)
    desk.send("undo")
    assert (desk.file.read_text(), list(map(desk.opens, links))) == (START, [True, True])


def test_a_links_file_of_the_first_release_opens_every_link(desk):
    seats = {"Rushton": {"secret": "r" * 32, "bot": ""}, "Garden": {"secret": "", "bot": "planner"}}
    games = {"friendly.mn": {"watch": "w" * 32, "coach": False, "seats": seats}}
    (desk.folder / ".nomic-links.json").write_text(json.dumps({"format": 1, "speaker": "s" * 32, "games": games}))
    (desk.folder / "friendly.mn").write_text(BEGUN)
    for _ in range(2):
        desk = Desk(desk.folder)
        assert (desk.opens(f"/at/{'r' * 32}/"), desk.opens(f"/at/{'w' * 32}/")) == (True, True)
        assert (desk.home, desk.server.links.bots("friendly.mn")) == (f"/speaker/{'s' * 32}/", {"Garden": "planner"})


def test_the_speaker_replaces_their_own_link(desk):
    new = desk.post(desk.home + "renew").location
    assert (desk.client.get(desk.home).status_code, desk.client.get(new).status_code) == (404, 200)


@pytest.mark.parametrize(
    ("route", "form"),
    [
        ("seat", {}),
        ("seat", {"player": "Cryer"}),
        ("seat", {"player": "Drone"}),
        ("seat", {"player": "Garden", "bot": "oracle"}),
        ("directive", {}),
        ("directive", {"directive": "@variants short-game"}),
        ("directive", {"directive": "@join Cryer\nRushton : Pass"}),
        ("directive", {"directive": "@join \0"}),
        ("ruling", {"ruling": "legal"}),
        ("ruling", {"ruling": "perhaps"}),
        ("undo", {"version": ""}),
    ],
)
def test_bad_input_is_refused_and_changes_nothing(desk, route, form):
    desk.shelve(BEGUN).page()
    before = desk.files()
    answer = desk.send(route, **form)
    assert answer.status_code in (409, 422)
    assert "Nothing was changed" in answer.text
    assert desk.files() == before


def test_a_double_tap_undoes_once(desk):
    version = desk.shelve(BEGUN).version()
    assert [desk.send("undo", version=version).status_code for _ in range(2)] == [303, 409]
    assert desk.file.read_text() == START + HOMES[0]


@pytest.mark.parametrize(
    ("bots", "left"), [(["Garden"], BEGUN), (["Rushton", "Garden"], BEGUN + "Rushton : Pass\n")], ids=["one", "all"]
)
def test_a_bots_answer_goes_back_with_the_persons_play(desk, bots, left):
    desk.shelve(BEGUN + "Rushton : Pass\nGarden : Pass\n")
    for player in bots:
        desk.send("seat", player=player, bot="planner")
    desk.send("undo")
    assert desk.file.read_text() == left


def test_undo_takes_back_the_last_thing_done_and_says_what_it_was(desk):
    desk.shelve(BEGUN + "@join Cryer\n").send("directive", directive="@resign Garden")
    assert "Resignation @resign Garden" in words(desk.page())
    for taken, left in [("@resign Garden", BEGUN + "@join Cryer\n"), ("@join Cryer", BEGUN)]:
        assert f"taken back. {taken}" in words(desk.client.get(desk.send("undo").location))
        assert desk.file.read_text() == left


def test_a_new_game_has_a_deadline(desk):
    desk.start(player="Rushton, Garden")
    assert nomic.load(desk.file).deadline > NOON


def test_undo_mends_a_stopped_record(desk):
    desk.shelve(STOPPED).send("undo")
    assert desk.file.read_text() == BEGUN


def test_a_proposal_is_stamped_by_the_servers_clock(desk):
    desk.shelve(BEGUN).send("directive", directive='propose Rushton "Cheap": amend opening-mc.cost = 1 Go')
    assert nomic.load(desk.file).last_posted == NOON


def test_a_refused_directive_is_pointed_at_and_kept(desk):
    answer = desk.shelve(BEGUN).send("directive", directive="@resign Gardn")
    assert "<mark>Gardn</mark>" in answer.text
    assert ">@resign Gardn\n</textarea>" in answer.text


@pytest.mark.parametrize(
    ("text", "ruling", "turns"),
    [(STOPPED, "legal", 3), (STOPPED, "illegal", 2), (BEGUN + "Rushton : Pass\n", "illegal", 2)],
)
def test_a_buzz_is_ruled_on_even_in_a_stopped_record(desk, text, ruling, turns):
    desk.shelve(text).send("directive", directive="@buzz Garden 3: too far")
    assert f"Garden has Buzzed Turn 3 {text.splitlines()[-1]} too far" in words(desk.page())
    assert desk.send("ruling", ruling=ruling).status_code == 303
    assert len(nomic.load(desk.file).turns) == turns
    assert 'name="ruling"' not in desk.page().text


def test_downloads_are_attachments_with_plain_names_and_no_secret(desk):
    desk.shelve(BEGUN, "été; 100%.mn")
    desk.here = re.search(r'href="([^"]*/games/[^"]*)"', desk.client.get(desk.home).text)[1]
    secrets = [desk.server.links.speaker, *(link.split("/")[2] for link in desk.links())]
    got = [desk.client.get(f"{desk.here}download/{kind}") for kind in ("record", "gsd", "replay")]
    names = [f'attachment; filename="t-100{ending}"' for ending in (".mn", "-gsd.txt", ".html")]
    assert [each.headers["Content-Disposition"] for each in got] == names
    assert [got[0].text, got[1].text] == [BEGUN, nomic.loads(BEGUN).gsd()]
    assert 'data-anchor="turn-2"' in got[2].text
    assert not [secret for secret in secrets for each in got if secret in each.text]
    assert desk.client.get(desk.here + "download/links").status_code == 404


def test_a_pasted_link_stays_out_of_the_record(desk):
    link = desk.shelve(BEGUN).links()[0]
    assert desk.send("directive", directive=f"@buzz Rushton 2: see http://localhost{link}").status_code == 422
    secret = link.split("/")[2]
    refusals = [desk.send("directive", directive=f"@{name} {secret}") for name in ("game", "join")]
    refusals += [desk.send("ruling", ruling=f"legal # {secret}"), desk.post(desk.home + "first", you=secret)]
    for form in [{"title": desk.home}, {"player": f"Rushton, {secret}"}, {"directives": f"@game {link}"}]:
        refusals.append(desk.post(desk.home + "new", **{"player": "Rushton, Garden"} | form))
    assert {answer.status_code for answer in refusals} == {422}
    assert [path.read_text() for path in desk.folder.glob("*.mn")] == [BEGUN]


def test_users_text_stays_text(desk):
    desk.shelve(BEGUN.replace("Friendly", MARKUP) + f"@buzz Rushton 2: {MARKUP}\n")
    hostile = f'"></textarea>{MARKUP}'
    pages = [desk.client.get(desk.home), desk.page(), desk.send("directive", directive=hostile)]
    pages.append(desk.post(desk.home + "new", title=hostile, player=hostile, directives=hostile))
    for page in pages:
        assert "<img" not in page.text
        assert "&lt;img src=x&gt;" in page.text
