"""Which messages must never be answered, so that two programs cannot write to each other for ever (RFC 3834)."""

import re

from nomic.mail.mail import Mail
from nomic.mail.replies import LOOP, OWN_ID, Desk, is_address

_ROBOT_NAME = re.compile(
    r"mailer[-_.]?daemon|postmaster|listserv|majordomo|(?:do[-_.]?not|no)[-_.]?reply|owner-.*|.*-(?:request|bounces?)"
)
_NULL_ENVELOPE = re.compile(rb"From (?:<>|MAILER-DAEMON)\s", re.IGNORECASE)


def is_from_robot(mail: Mail, delivered: bytes, desk: Desk) -> bool:
    """Whether a message is automatic, a bounce, the referee's own, or has no sender to write to."""
    name = mail.sender.partition("@")[0].partition("+")[0]
    if not is_address(mail.sender) or _ROBOT_NAME.fullmatch(name) or _NULL_ENVELOPE.match(delivered):
        return True
    if mail.sender == desk.own_address.lower() or OWN_ID.match(mail.id):
        return True
    by_list = any(header in ("list-id", "list-post") for header, _ in mail.headers)
    return any(_gives_away(header, value.strip().lower(), by_list) for header, value in mail.headers)


def _gives_away(header: str, value: str, by_list: bool) -> bool:
    match header:
        case "auto-submitted":
            return not re.match(r"no\b", value)
        case "return-path":
            return value.replace(" ", "") in ("<>", "<mailer-daemon>")
        case "precedence" | "x-precedence":
            # Some lists call all their mail bulk, and Plays come by the list.
            return value in ("junk", "auto_reply") or (value == "bulk" and not by_list)
        case "content-type":
            return value.startswith("multipart/report")
        case "x-auto-response-suppress":
            return bool(re.search(r"\b(?:all|autoreply)\b", value))
        case "x-loop":
            return value == LOOP
    return header in ("x-autoreply", "x-autorespond", "x-failed-recipients")
