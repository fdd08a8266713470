"""Which messages are a program's, so that two programs cannot write to each other for ever (RFC 3834)."""

import re
from email.message import Message

from nomic.mail.mail import Headers
from nomic.mail.replies import LOOP, OWN_ID

_PROGRAM = re.compile(
    r"mailer[-_.]?daemon|postmaster|listserv|majordomo|(?:do[-_.]?not|no)[-_.]?reply|owner-.*|.*-(?:request|bounces?)"
)
_NULL_ENVELOPE = re.compile(rb"From (?:<>|MAILER-DAEMON)\s", re.IGNORECASE)
# Outlook marks a reaction with no header. It opens with a picture of the reaction, and one line of words.
_REACTION = re.compile(
    r"\s*+(?:\[[^\[\]]{1,200}\]\s*+)?[^\n:]{1,100} (?:reacted to your message|reacted via Gmail"
    r"|hat auf (?:Ihre|deine) Nachricht reagiert|a réagi à votre message|(?:reaccionó|ha reaccionado) a [st]u mensaje"
    r"|ha reagito al (?:tuo )?messaggio|reagiu à sua mensagem|heeft gereageerd op (?:uw|je) bericht)\s?:?\s*+\Z"
)


def looks_like_a_program(address: str) -> bool:
    """Whether it is named like `postmaster@` or `noreply@`. A Player's address may be."""
    return bool(_PROGRAM.fullmatch(address.lower().partition("@")[0].partition("+")[0]))


def has_null_envelope(delivered: bytes) -> bool:
    """This tells only on delivery: programs that write an mbox put MAILER-DAEMON above anyone's message."""
    return bool(_NULL_ENVELOPE.match(delivered))


def is_automatic(message: Message, headers: Headers, own: str) -> bool:
    """Whether it is an automatic reply, a bounce, a reaction, or the referee's own."""
    for part in message.walk():
        # Gmail's reactions, and those of RFC 9078.
        if "email-reaction" in part.get_content_subtype() or part.get_content_disposition() == "reaction":
            return True
    by_list = any(header in ("list-id", "list-post") for header, _ in headers)
    return bool(_REACTION.match(own)) or any(_gives_away(header, value.lower(), by_list) for header, value in headers)


def _gives_away(header: str, value: str, by_list: bool) -> bool:
    match header:
        case "auto-submitted":
            return not re.match(r"(?:\(.*?\) ?)?no\b", value)
        case "return-path":
            return value.replace(" ", "") in ("<>", "<mailer-daemon>")
        case "precedence" | "x-precedence":
            # Some lists call all their mail bulk, and Plays come by the list.
            return value in ("junk", "auto_reply") or (value == "bulk" and not by_list)
        case "content-type":
            return value.startswith("multipart/report")
        case "message-id":
            return bool(OWN_ID.match(value))
        case "x-loop":
            return value == LOOP
    return header in ("x-autoreply", "x-autorespond", "x-failed-recipients", "x-list-administrivia")
