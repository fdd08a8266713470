"""What the Speaker's pages share."""

from collections.abc import Sequence
from hashlib import sha256
from typing import Any

from flask import request, url_for

from nomic.bots import BOTS
from nomic.lounge.folder import FILE
from nomic.web.forms import Refused
from nomic.web.server import the_server

_DONE = {
    "new": "The game has begun. Send each person their link.",
    "begun": "The game has begun. Each Player will find it at their own link to the Lounge.",
    "renew": "This is your new link. Bookmark it: the old one no longer works.",
    "seat": "The seat is changed. Any earlier link to it no longer works.",
    "revoke": "The link no longer works.",
    "watch": "The watchers have a new link, and the old one no longer works.",
    "undo": "That is taken back.",
    "directive": "The directive is in the record.",
    "ruling": "The ruling is in the record.",
    "link": "Send each new link to its member. Any earlier link of theirs no longer works.",
    "admit": "They are a member. Send them their link.",
    "round": "The Round's Games have begun.",
}


def version_of(names: Sequence[str]) -> str:
    """It changes whenever one of these records does, or the Lounge's."""
    records = the_server().records
    files = [*names, FILE] if records.is_lounge else names
    return sha256(ascii([(name, records.open(name).version) for name in files]).encode()).hexdigest()[:16]


def common_values(refusal: Refused | None) -> dict[str, object]:
    done = _DONE.get(request.args.get("done", ""))
    return {"bots": list(BOTS), "done": done, "refused": refusal, "typed": request.form}


def whole_link(endpoint: str, **values: Any) -> str:
    """A whole URL, to be sent to someone."""
    public = the_server().url
    return public + url_for(endpoint, _external=not public, **values)
