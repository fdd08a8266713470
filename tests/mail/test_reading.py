"""The one reader of messages, on made-up replies in the layouts of real clients."""

import base64
import gzip
import quopri
import re
import subprocess
import sys
from html import escape

import pytest

import nomic
from nomic.mail.archives import in_order, read_mail
from nomic.mail.mail import Mail
from nomic.mail.messages import read_message
from nomic.mail.pasted import document_in
from nomic.model import limits

PLAY, OLD = "Rushton : [LV+1] Stockwell (VC)", "Garden : Pass"
RECORD = "@edition 1\n@players Rushton, Garden\nRushton : [Home: Brixton] Brixton\nGarden : [Home: Epping] Epping\n"
HEAD = "From: Rushton <Rushton@example.org>\nSubject: Re: Game\nDate: Tue, 14 Sep 1999 10:00:00 +0100\n"
G = "Garden <garden@example.org>"

ATTRIBUTIONS = [
    f"On Mon, Sep 13, 1999 at 6:02 PM, {G} wrote:",
    "On Mon, Sep 13, 1999 at 6:02 PM, Garden <\ngarden@example.org> wrote:",
    "On Mon, Sep 13, 1999 at 6:02 PM, Garden\n<garden@example.org>\nwrote:",
    "On Mon, Sep 13, 1999 at 6:02 PM, Garden <garden@example.org\n> wrote:",
    "On Sep 13, 1999, at 6:02\u202fPM, Garden\n<garden@example.org>wrote:",
    "On 09/13/1999 06:02 PM, Garden wrote:",
    "--- On Mon, 9/13/99, Garden <garden@example.org> wrote:",
    "---- On Mon, 13 Sep 1999 18:02:00 +0100 Garden wrote ----",
    "At 18:02 13/09/99 +0100, you wrote:",
    "In a message dated 9/13/99 6:02:00 PM, garden@example.org writes:",
    f"{G} writes:",
    f"Quoting {G}:",
    "Garden wrote:",
    "On 13 Sep, Garden wrote:",
    f"In article <1@example.org>, {G}\nwrites",
    "Garden wrote on 13/09/1999 18:02:",
    f"1999/9/13 {G}",
    "1999-09-13 18:02 GMT+01:00 Garden <\ngarden@example.org>:",
    f"Le 13 sept. 1999 à 18:02, {G} a écrit\u00a0:",
    "Le lun. 13 sept. 1999 à 18:02, Garden <garden@example.org> a\nécrit :",
    "Am 13.09.1999 um 18:02 schrieb Garden:",
    f"{G} schrieb am Mo., 13. Sep. 1999,\n18:02:",
    "El lun, 13 sept 1999 a las 18:02, Garden (<garden@example.org>) escribió:",
    f"Em seg., 13 de set. de 1999 às 18:02, {G}\nescreveu:",
    f"Il giorno lun 13 set 1999 alle ore 18:02 {G} ha\nscritto:",
    f"Op 13 sep. 1999 om 18:02 heeft {G} het volgende geschreven:",
    f"Den 13 september 1999 18:02 skrev {G}:",
    f"ma 13. syysk. 1999 klo 18.02 {G} kirjoitti:",
    "W dniu 13 września 1999 18:02 użytkownik Garden <\ngarden@example.org> napisał:",
    '13.09.1999 18:02 пользователь "Garden" <\ngarden@example.org> написал:',
    f"Понедельник, 13 сентября 1999, 18:02 +04:00 от {G}:",
    f"1999年9月13日(月) 18:02 {G}:",
    f"在 1999年9月13日\uff0c18:02\uff0c{G} 写道\uff1a",
    f"1999년 9월 13일 (월) 오후 6:02, {G}님이 작성:",
    f"Vào 18:02 Ngày 13 tháng 9 năm 1999, {G} đã viết:",
]
BLOCKS = [
    "-----Original Message-----\nFrom: Garden [mailto:garden@example.org]\nSent: Monday\nTo: Rushton\nSubject: Game\n",
    f"{'_' * 32}\nFrom: {G}\nSent: 13 September 1999 18:02\nTo: Rushton\nSubject: Game\n",
    f"{'-' * 30}\n\n*From:* Garden\n*Sent:* Monday\n*To:* Rushton\n*Subject:* Game\n",
    "From: Garden\n\nSent: Monday\n\nTo: Rushton\n\nSubject: Game\n",
    "Date: Mon, 13 Sep 1999 18:02:00 +0100\nSubject: Game\nFrom: garden@example.org\nTo: mn@example.org\n",
    "De : Garden\nEnvoyé : lundi 13 septembre 1999 18:02\nÀ : Rushton\nObjet : Game\n",
    "Da: Garden\nInviato: lunedì\nA: Rushton\nOggetto: Game\n",
    "От: Garden\nОтправлено: понедельник\nКому: Rushton\n",
    "发件人\uff1aGarden\n发送时间\uff1a1999年9月13日\n收件人\uff1aRushton\n主题\uff1aGame\n",
    "差出人: Garden\n送信日時: 1999年9月13日\n宛先: Rushton\n件名: Game\n",
    f"Saatja: {G}\nSaadetud: 13.09.1999 18:02\nAdressaat: Rushton\n",
    f"---------- Forwarded message ---------\nFrom: {G}\nDate: Monday\n",
    "-------- Message d'origine --------",
    "------------------ 原始邮件 ------------------",
    "Begin forwarded message:\n",
    f"{G}\n13/09/1999 18:02\n\nTo\nmn@example.org\ncc\n\nSubject\nGame\n\n",
    f"{G} on 13/09/99 18:02:00\n\nTo:   mn@example.org\ncc:\nSubject:  Game\n",
    f">>> {G} 13/09/99 18:02 >>>",
    "-- ",
    "_" * 32,
    f"From: {G}\n",
    "---- Garden wrote ----",
    "\u2010" * 7 + " Original Message " + "\u2010" * 7,
    "---- Replied Message ----\n| From | Garden |",
    f"{'_' * 47}\nMN mailing list",
    "-------------- next part --------------",
]
HTML = [
    '<div dir="ltr">NEW</div><br><div class="gmail_quote"><div class="gmail_attr">On Mon, Sep 13, 1999 at 6:02 PM Garden &lt;<a href="mailto:g@example.org">g@example.org</a>&gt; wrote:<br></div><blockquote class="gmail_quote">OLD</blockquote></div>',
    '<div class="gmail_quote">Garden wrote:<blockquote class="gmail_quote">OLD</blockquote><div>NEW</div></div>',
    '<div>NEW</div><div class="gmail_quote">Some heading<br><br>OLD</div>',
    '<div>NEW</div><hr><div id="divRplyFwdMsg"><b>Saatja</b> Garden</div><div>OLD</div>',
    '<html><head><style>p {margin:0}</style></head><body><!--[if gte mso 9]><xml>x</xml><![endif]--><p class=MsoNormal>NEW<o:p></o:p></p><div style="border:none;border-top:solid #B5C4DF 1.0pt"><p class=MsoNormal><b>From:</b> Garden<br><b>Sent:</b>\nMonday</p></div><p class=MsoNormal>OLD</p></body></html>',
    '<div>NEW</div><div id="yahoo_quoted_1" class="yahoo_quoted"><div>Monday</div><div>OLD</div></div>',
    'NEW<div><br>Sent from my iPhone</div><div><blockquote type="cite">On 13 Sep 1999, at 18:02, Garden wrote:</blockquote><blockquote type="cite">OLD</blockquote></div>',
    '<div class="moz-cite-prefix">On 13/09/99 18:02, Garden wrote:<br></div><blockquote type="cite">OLD</blockquote>NEW<pre class="moz-signature">-- \nRushton</pre>',
    '<div>NEW</div><div class="protonmail_quote">Monday<blockquote class="protonmail_quote">OLD</blockquote></div>',
    '<div>NEW</div><hr id="zwchr"><div>OLD</div>',
    'NEW<br><div><hr id="stopSpelling">OLD</div>',
    '<div>NEW</div><span id="OLK_SRC_BODY_SECTION"><div>OLD</div></span>',
    '<table><tr><td>NEW</td></tr></table><div style="border-top:1px solid"><b>От:</b>&nbsp;Garden<br><b>Отправлено:</b>&nbsp;\u200eпонедельник</div><div>OLD</div>',
    '<blockquote style="margin:0 0 0 40px;border:none;padding:0px">NEW</blockquote><blockquote>OLD</blockquote>',
]


def marked(text, mark="> "):
    return "\n".join(mark + line for line in text.split("\n"))


def message(body, kind="text/plain; charset=utf-8", more=""):
    return f"{HEAD}{more}Content-Type: {kind}\n\n".encode() + (body if isinstance(body, bytes) else body.encode())


def replies(new, old):
    for line in ATTRIBUTIONS:
        yield message(f"{new}\n\n{line}\n\n{marked(old)}\n")
        yield message(f"{new}\n{line}\n{old}\n")
        yield message(f"{line}\n{marked(old)}\n\n{new}\n")
    for block in BLOCKS:
        yield message(f"{new}\n\n{block}\n{old}\n")
    for mark in (">", " > ", "| ", "GG> ", "    Garden> ", ">> "):
        yield message(f"{marked(old, mark)}\n\n{new}\n\n{marked(old, mark)}\n")
    yield message(f"Garden wrote:\n{marked(old, ': ')}\n\n{new}")
    yield message(f"{BLOCKS[0]}\n{marked(old)}\n\n{new}")
    yield message(f"{new} On 13-Sep-1999, at 6:02 PM, {G} wrote:\n\n{old}")
    for html in HTML:
        as_html = [escape(text).replace("  ", " &nbsp;").replace("\n", "<br>\n") for text in (new, old)]
        yield message(html.replace("NEW", as_html[0]).replace("OLD", as_html[1]), "text/html; charset=utf-8")


@pytest.fixture
def given(run):
    """Run a command with this on its standard input, for its status and all that it says."""

    def given(data, *words):
        status, out, err = run(*words, stdin=data if isinstance(data, bytes) else data.encode())
        return status, out + err

    return given


@pytest.fixture
def documents(given):
    """The GSDs before and after Rushton's Play."""
    return [given(record, "state", "-")[1].rstrip() for record in (RECORD, RECORD + PLAY)]


@pytest.fixture
def game(tmp_path):
    (path := tmp_path / "game.mn").write_text(RECORD)
    return path


def test_every_layout_parts_the_new_play_from_the_old():
    read = [read_message(data, "") for data in replies(PLAY, OLD)]
    wrong = [mail for mail in read if mail.own.strip("\n _-") != PLAY or OLD not in mail.older]
    assert not wrong, "\n".join(repr((mail.own, mail.older)) for mail in wrong)


def test_every_layout_gives_the_writers_own_document(documents):
    old, new = documents
    for data in replies(new, old):
        assert document_in(data, "").strip("\n _-").split() == new.split(), data.decode()


def test_every_layout_gives_the_quoted_document_under_mere_chat(documents):
    for data in replies("Thinking.", documents[0]):
        assert nomic.loads(document_in(data, "")).to_play == "Rushton", data.decode()


@pytest.mark.parametrize(
    "own",
    [
        f'As the great Trellis once wrote:\n"Go south."\n\n{PLAY}',
        f"On reflection, as Trellis wrote:\n\n{PLAY}",
        f"On your advice I play this:\n\n{PLAY}",
        f"{PLAY} {{ Note: Trellis wrote:\n> south\n--\nis best. }} [Blocking Oval]",
        f"From: Brixton\nTo: Stockwell\n\n{PLAY}",
        f"Hello\n{'_' * 30}\n{PLAY}\n-----\nRushton",
        f"Date: 14 September 1999\n{PLAY}",
        "A>B : Pass",
        "Van : Pass\nA : Pass",
        f"Mail me at r@example.org before 10:00 about this:\n\n{PLAY}",
    ],
)
def test_own_words_that_look_like_a_quotation(own):
    assert read_message(message(own), "").own == own


@pytest.mark.parametrize(
    "line",
    ["Sent from my iPhone", "Von meinem iPad gesendet", "Envoyé de mon iPhone", "iPhoneから送信", "发自我的iPhone"],
)
def test_a_phones_signature_is_not_the_writers(line):
    assert read_message(f"{PLAY}\n{line}".encode(), "").own == f"{PLAY}\n"


def test_a_quoted_line_that_was_wrapped_without_its_mark():
    quoted = "> Garden : [LV-1] [Line Change] [Line Change] New Cross (EL) [Token\nRunning]\n> Your go."
    assert read_message(message(f"{quoted}\n{PLAY}"), "").own.strip() == PLAY


@pytest.mark.parametrize(
    ("body", "kind", "more"),
    [
        (base64.encodebytes("Łoś é".encode()) + b"\n_____\nA list", "text/plain", "Content-Transfer-Encoding: Base64 \n"),
        (quopri.encodestring("Łoś é".encode("iso-8859-2")), "text/plain; charset=latin2", "Content-Transfer-Encoding: quoted-printable\n"),
        ("Łoś é", "text/plain; charset=unknown-8bit", ""),
        ("Łoś \né", "text/plain; format=flowed", ""),
        ("Łoś é", "multipart/mixed; boundary=lost", ""),
        ("-----BEGIN PGP SIGNED MESSAGE-----\nHash: SHA1\n\n- Łoś é\n-----BEGIN PGP SIGNATURE-----\n\nx\n-----END PGP SIGNATURE-----", "text/plain", ""),
        ("--b\n\n \n--b\nContent-Type: text/html\n\n<h1>&#321;oś\n&eacute;</h1>\n--b--", "multipart/alternative; boundary=b", ""),
        ("--b\n\nŁoś é\n--b\nContent-Disposition: attachment\n\nA : Pass\n--b--", "multipart/mixed; boundary=b", ""),
    ],
)  # fmt: skip
def test_encodings(body, kind, more):
    assert read_message(message(body, kind, more), "").own.strip() == "Łoś é"


def test_headers_and_marks():
    more = "Message-ID: <5@x>\nReferences: <1@x> <4@x>\n <2@x>\nIn-Reply-To: <4@x>\n"
    mail = read_message(message(PLAY, more=more).replace(b"Rushton <", b"=?utf-8?q?=C5=81o=C5=9B?= <"), "")
    assert (mail.name, mail.sender, mail.sent.hour) == ("Łoś", "rushton@example.org", 9)
    assert mail.parents == ("<1@x>", "<2@x>", "<4@x>")
    assert read_message(b"Received: again\n" + message(PLAY, more=more), "").mark == mail.mark
    assert read_message(message(PLAY, more=more).replace(b"Rushton@", b"g@"), "").mark != mail.mark
    bare = [read_message(message(text), "").mark for text in (PLAY, f"{PLAY}\r\n-- \r\nA list", OLD)]
    assert bare[0] == bare[1] != bare[2]


@pytest.mark.parametrize(
    "data",
    [b"", bytes(range(256)), message("", "text/html"), message("x", "text/plain; charset*=\0''%"), b"Content-Type: message/rfc822\n\n" * 3000, message("<blockquote>" * 5000 + "x", "text/html"), b"On " * 30000 + b"wrote:", b"Am 1 schrieb " * 20 + b":"],
    ids=range(8),
)  # fmt: skip
def test_nothing_makes_the_reader_raise(data):
    assert len(read_message(data, "").mark) == 16


def test_archives(tmp_path):
    def posted(name, body):
        return f"From {name} at example.org  Tue Sep 14 10:00:00 1999\nFrom: {name} at example.org ({name})\nDate: Tue Sep  7 10:00:00 1999\n\n{body}\n\n"

    parts = "".join(f"{'-' * 30}\n\nMessage: 1\n{HEAD}\n{text}\n\n" for text in ("four", "five"))
    files = {
        "1.txt.gz": gzip.compress((posted("a", "From Oval I go.\nA: one") + posted("b", "two")).encode()),
        "2/cur/1.host": message("three"),
        "2/tmp/2.host": message("unfinished"),
        "10.eml": message(f"Today's Topics:\n\n{parts}{'-' * 30}\n\nEnd of MN Digest"),
        "11.eml": message(b"--d\n\n" + message("six") + b"\n--d--", "multipart/digest; boundary=d"),
        "12.eml": message(message("seven"), "message/rfc822"),
        "._12.eml": b"\0\5\26\7",
        "game.mn": RECORD.encode(),
    }
    for name, data in files.items():
        (tmp_path / name).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / name).write_bytes(data)
    read = list(read_mail(tmp_path))
    assert [mail.own.split()[-1] for mail in read] == ["one", "two", "three", "four", "five", "six", "seven"]
    assert (read[0].sender, read[0].sent.day, len({mail.mark for mail in read})) == ("a@example.org", 7, 7)


def test_no_mail_and_too_much(tmp_path, game, monkeypatch):
    with pytest.raises(nomic.Refusal, match="no mail was found"):
        list(read_mail(tmp_path))
    monkeypatch.setattr(limits, "MAIL_BYTES", 1000)
    (tmp_path / "big.gz").write_bytes(gzip.compress(message("x" * 2000)))
    with pytest.raises(nomic.Refusal, match="larger than the limit"):
        list(read_mail(tmp_path / "big.gz"))


def test_a_reply_follows_what_it_answers_and_a_ring_loses_nothing():
    day = read_message(message(""), "").sent
    sent = [("a", 5, ""), ("b", 1, "a"), ("c", 6, ""), ("d", 7, "e"), ("e", 8, "d"), ("f", 2, "f")]
    mail = [Mail(id_, "", "", sent=day.replace(day=n), id=id_, parents=tuple(parent)) for id_, n, parent in sent]
    assert "".join(each.id for each in in_order(mail)) == "fabcde"


@pytest.mark.parametrize(
    "data",
    [PLAY, marked(PLAY), f"{PLAY}\nSent from my iPhone", f"{PLAY}\n\nGarden wrote:\n> {OLD}", message(f"Hello all,\n\n{PLAY}\n\nCheers\n\n> {OLD}")],
)  # fmt: skip
def test_post_takes_the_play_from_a_message(game, given, data):
    assert given(data, "post", game, "-")[0] == 0
    assert re.sub("@posted .*\n", "", game.read_text()).strip() == RECORD + PLAY


@pytest.mark.parametrize(
    "data", [f"{PLAY}\n{OLD}", message(f"{PLAY}\n\n{OLD}"), f"> {PLAY}\n\nIs that legal?", message(marked(PLAY))]
)
def test_post_takes_no_quoted_play_and_never_one_of_two(game, given, data):
    assert given(data, "post", game, "-")[0] == 2
    assert game.read_text() == RECORD


@pytest.mark.parametrize("play", ["  Rushton : [LV+1]\n  Stokwel (VC)", "Rushton : Pass\n[Blocking Ovl]", "> Rushton : [LV+1]\nStockwell"])  # fmt: skip
def test_a_bare_play_is_judged_as_it_is_in_arguments(game, given, play):
    assert given(play, "check", "--game", game, "-") == given("", "check", "--game", game, play)


def test_an_older_document_is_not_read_under_part_of_a_newer(documents, given):
    old, new = documents
    for part in (new[:300], new[-200:], "GAME STATE DOCUMENT\n[snip]"):
        for body in (f"{part}\n\n{marked(old)}", f"Hm.\n{marked(part)}\n{marked(old, '> > ')}", f"{part}\n{BLOCKS[0]}\n{old}"):  # fmt: skip
            status, said = given(message(body), "state", "-")
            assert (status, "GSD" in said) == (2, True), said


def test_an_attached_document_is_newer_than_a_quoted_one(documents, given):
    old, new = documents
    body = f"--b\n\nSee the file.\n{marked(old)}\n--b\nContent-Disposition: attachment\n\n{new}\n--b--"
    assert "To play: Garden" in given(message(body, "multipart/mixed; boundary=b"), "state", "-")[1]


def test_a_plain_record_needs_no_mail_code(game):
    script = "import atexit, sys, nomic.cli; atexit.register(lambda: print(*sys.modules)); nomic.cli.main()"
    words = [sys.executable, "-c", script, "check", "--game", game, "-"]
    modules = subprocess.run(words, input=PLAY, capture_output=True, text=True, check=True).stdout
    assert "nomic.cli.check" in modules
    assert "nomic.mail" not in modules


def test_the_writers_document_is_refused_if_a_newer_is_quoted(documents, given):
    old, new = documents
    status, said = given(message(f"{old}\n\n{marked(new)}"), "state", "-")
    assert (status, "newer one, of Turn 3" in said) == (2, True)


def test_drafts_and_trash_in_a_maildir_are_not_read(tmp_path):
    (tmp_path / "cur").mkdir()
    for name in ("1.host;2,DS", "2.host;2,ST", "3.HOSTD,S=9;2,RSd", "4.host!2,T"):
        (tmp_path / "cur" / name).write_bytes(message(name))
    assert [mail.own[0] for mail in read_mail(tmp_path)] == ["3"]


@pytest.mark.parametrize("struck", ["<s>X</s>", "<del><b>X</b></del>", "<strike>X</strike>", '<span style="text-decoration: Line-Through">X</span>'])  # fmt: skip
def test_what_is_struck_out_is_not_the_writers_words(struck):
    html = f"Rushton : {struck.replace('X', 'Oval')} Pass"
    both = f"--b\n\nRushton : Oval Pass\n--b\nContent-Type: text/html\n\n{html}\n--b--"
    for data in message(html, "text/html"), message(both, "multipart/alternative; boundary=b"):
        assert read_message(data, "").own == "Rushton : Pass"


def test_a_stray_byte_spoils_only_itself():
    assert read_message(message("Łoś ".encode() + b"\xe9"), "").own == "Łoś \ufffd"


@pytest.mark.parametrize(
    ("above", "status"),
    [("@players please check this", 0), ("@Players Rushton is next, I think", 0), ("@variants anyone?", 0), ("@players Rushton, Garden", 2), ("@edition 2", 2)],
)  # fmt: skip
def test_a_mention_above_a_document_is_not_a_directive(documents, given, above, status):
    assert given(f"{above}\n\n{documents[0]}", "state", "-")[0] == status
