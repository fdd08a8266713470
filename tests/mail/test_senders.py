"""Who wrote a message, and whether it is to be believed: lists, the receiving server's checks, and programs."""

import unicodedata
from datetime import UTC, datetime

import pytest

from nomic.mail.archives import read_mail
from nomic.mail.messages import read_message
from nomic.mail.robots import looks_like_a_program

R, NOMIC = "rushton@example.org", "nomic@lists.example.net"
LIST = f"List-Id: Nomic <nomic.lists.example.net>\nList-Post: <mailto:{NOMIC}>\n"
VIA = f"{LIST}From: Rushton via Nomic <{NOMIC}>\n"
FOUND = "Authentication-Results: mx.example.com; "


def read(headers, body="Rushton : Pass"):
    return read_message(f"{headers}\nSubject: Game\n\n{body}\n".encode(), "")


@pytest.mark.parametrize(
    ("headers", "sender"),
    [
        (f"{VIA}Reply-To: Rushton <{R}>\nCc: garden@example.org", R),
        (f"{VIA}Reply-To: home@example.com, Rushton <{R}>", R),
        (f"{VIA}Reply-To: {NOMIC}\nCc: Garden <garden@example.org>, Rushton <{R}>", R),
        (f"{VIA}Reply-To: home@example.com, {NOMIC}\nCc: {R}", R),
        (f"{LIST}From: \"'Rushton' via Nomic\" <{NOMIC}>\nX-Original-From: Rushton <{R}>\nReply-To: {NOMIC}", R),
        (f"{VIA}X-Mailman-Version: 2.1\nX-Original-From: garden@example.org\nReply-To: {R}", R),
        (f"List-Id: <nomic.lists.example.net>\nFrom: {NOMIC}\nReply-To: {R}", R),
        ('List-Id: <nomic.groups.io>\nTo: nomic@groups.io\nFrom: "Rushton via groups.io" <rushton=example.org@groups.io>', R),
        (f"{VIA}Reply-To: {NOMIC}", ""),
        (f"{VIA}Reply-To: {NOMIC}\nCc: Garden <garden@example.org>", ""),
        (f"{VIA}Cc: Rushton <{R}>, Rushton <other@example.org>", ""),
        (f"{LIST}From: {NOMIC}\nCc: garden@example.org", ""),
    ],
)  # fmt: skip
def test_the_writer_is_recovered_from_a_list_that_rewrites_from(headers, sender):
    mail = read(headers)
    assert mail.sender == sender
    assert mail.relayed_by == mail.list_address != ""
    assert mail.reply_to != mail.list_address


@pytest.mark.parametrize("more", ["", LIST])
def test_other_headers_never_overrule_a_writers_own_from(more):
    mail = read(f"{more}From: Rushton via Nomic <x@example.com>\nReply-To: {R}\nX-Original-From: {R}\nCc: {NOMIC}")
    assert (mail.sender, mail.relayed_by, mail.reply_to) == ("x@example.com", "", R)


def test_a_lists_copy_and_the_direct_one_are_the_same_message():
    assert read(f"Message-ID: <1@x>\n{VIA}Reply-To: {R}").mark == read(f"Message-ID: <1@x>\nFrom: {R}").mark


def test_an_enclosed_message_rests_on_the_word_of_whoever_enclosed_it():
    outer = f"{FOUND}dmarc=fail\nFrom: x@example.com\nContent-Type: message/rfc822"
    mail = read(outer, f"{FOUND}dmarc=pass\nReceived: by x; 1 Jan 2001 00:00 +0000\nFrom: {R}\n\nRushton : Pass")
    assert (mail.sender, mail.relayed_by, mail.is_forged, mail.received) == (R, "x@example.com", True, None)


def test_an_answer_never_goes_to_the_list():
    assert read(f"{LIST}From: {R}\nReply-To: Nomic <{NOMIC}>").reply_to == R


@pytest.mark.parametrize(
    ("written", "sender"),
    [
        ("Zoë <ZOË@Example.org>", "zoë@example.org"),
        (unicodedata.normalize("NFD", "zoë@example.org"), "zoë@example.org"),
        ("=?utf-8?q?zo=C3=AB?=@example.org", "zoë@example.org"),
        (f"Rushton, Willie <{R}>", R),
        (f"{R} <x@example.com>", "x@example.com"),
        ("=?utf-8?q?=3Crushton=40example.org=3E?= <x@example.com>", "x@example.com"),
        (f"x@example.com, Rushton <{R}>", ""),
        (f"{R}\nFrom: x@example.com", ""),
    ],
)
def test_the_from_line(written, sender):
    assert read(f"From: {written}").sender == sender


@pytest.mark.parametrize(
    ("found", "is_forged"),
    [
        ("spf=pass smtp.mailfrom=example.com; DMARC=Fail (p=none) header.from=example.org", True),
        ("spf=fail smtp.mailfrom=example.org; dkim=none", True),
        ('spf=fail (a (nested); dkim=pass) smtp.mailfrom="a;dkim=pass"@example.org', True),
        ("spf=fail smtp.mailfrom=example.org; dkim=pass header.d=example.org", False),
        ("spf=softfail; dkim=fail; dmarc=none", False),
        ("arc=pass (i=1; dmarc=fail); dmarc=pass", False),
        (f"spf=none\n{FOUND}dmarc=fail", True),
        (f"dmarc=fail\n{FOUND}dmarc=pass", True),
        (f"dmarc=pass\n{FOUND}dmarc=fail", False),
        ("spf=fail\nAuthentication-Results: made.up; dkim=pass", True),
        (f"spf=fail\nReceived: by mx.example.com\n{FOUND}dkim=pass", True),
        (f"spf=pass smtp.mailfrom=example.com; dmarc=fail\n{LIST.strip()}", True),
    ],
)
def test_only_the_receiving_server_says_what_is_forged(found, is_forged):
    assert read(f"{FOUND}{found}\nFrom: {R}").is_forged is is_forged


def test_a_list_that_breaks_the_writers_signature_answers_for_them():
    mail = read(f"{FOUND}spf=pass smtp.mailfrom=nomic-bounces@lists.example.net; dmarc=fail\n{LIST}From: {R}")
    assert (mail.is_forged, mail.sender, mail.relayed_by) == (False, R, NOMIC)


@pytest.mark.parametrize(
    ("header", "body", "is_automatic"),
    [
        ("Auto-Submitted: auto-generated", "Rushton : Pass", True),
        ("Return-Path: <>", "Rushton : Pass", True),
        ("X-Loop: mornington-nomic", "Rushton : Pass", True),
        ("To: x@example.org", "[like]  Garden reacted to your message:\n________________________________\nFrom: Rushton\nSent: Monday\nSubject: Game\n\nRushton : Pass", True),
        ("Content-Type: multipart/alternative; boundary=b", "--b\n\nHa\n--b\nContent-Type: text/vnd.google.email-reaction+json\n\n{}\n--b--", True),
        ("To: x@example.org", "Garden reacted to your message\n\nRushton : Pass", False),
        ("Auto-Submitted: No (a person)", "Rushton : Pass", False),
        ("X-Auto-Response-Suppress: All", "Rushton : Pass", False),
        (f"{LIST}Precedence: bulk", "Rushton : Pass", False),
    ],
)  # fmt: skip
def test_what_a_program_wrote(header, body, is_automatic):
    assert read(f"From: postmaster@example.org\n{header}", body).is_automatic is is_automatic


def test_a_null_envelope_tells_on_delivery_but_not_in_an_mbox(tmp_path):
    data = f"From MAILER-DAEMON Tue Sep 14 10:00:00 1999\nFrom: {R}\n\nRushton : Pass\n".encode()
    (tmp_path / "box").write_bytes(data)
    assert read_message(data, "").is_automatic
    assert [mail.is_automatic for mail in read_mail(tmp_path / "box")] == [False]


def test_a_programs_name():
    names = ("postmaster", "No-Reply+7", "nomic-bounces", "rushton", "norepro")
    assert [looks_like_a_program(f"{name}@example.org") for name in names] == [True, True, True, False, False]


@pytest.mark.parametrize(
    "time",
    ["10:00:00 -0000 (GMT+00:00)", "11:00:00 +0100 (W. Europe Standard Time)", "11:00 +0100 BST", "12:00 (GMT+02:00)", "11:00 GMT+1", "13:00:00 +0300 (+03)"],
)  # fmt: skip
def test_when_it_was_sent_and_received(time):
    hops = f"Received: from a (b; c) by mx;\n Wed, 15 Sep 1999 {time}\nReceived: by a; 1 Jan 1990 00:00 +0000"
    mail = read(f"{hops}\nDate: Tue, 14 Sep 1999 {time}")
    assert (mail.sent, mail.received) == (datetime(1999, 9, 14, 10, tzinfo=UTC), datetime(1999, 9, 15, 10, tzinfo=UTC))
