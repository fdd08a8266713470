"""Read what the receiving server found when it checked where a message came from (RFC 8601)."""

import re
from itertools import dropwhile, takewhile
from typing import NamedTuple

from nomic.mail.mail import Headers

_HEADER = "authentication-results"
_ASIDE = re.compile(r'"(?:\\.|[^"\\])*+"|\((?:\\.|[^()\\])*+\)')
_RESULT = re.compile(r" *(spf|dkim|dmarc|arc)(?: ?/ ?[0-9]+)? ?= ?(\w+)")
_DOMAIN = re.compile(r"\b(?:smtp\.mailfrom|header\.[di]) ?= ?(?:\S*@)?([\w.-]+)")
_DEEPEST_COMMENT = 5


class _Result(NamedTuple):
    method: str
    outcome: str
    domain: str


class Findings(NamedTuple):
    results: list[_Result]

    @property
    def fails(self) -> bool:
        """A forwarder breaks SPF but no signature, so SPF counts only where nothing else has passed."""
        found = {(result.method, result.outcome) for result in self.results}
        is_signed = any((method, "pass") in found for method in ("dkim", "dmarc", "arc"))
        return ("dmarc", "fail") in found or (("spf", "fail") in found and not is_signed)

    def vouches_for(self, address: str) -> bool:
        """Whether the message did come by way of this address's domain."""
        passed = [result.domain for result in self.results if result.outcome == "pass" and result.domain]
        return any(address.endswith((f"@{domain}", f".{domain}")) for domain in passed)


def server_findings(headers: Headers) -> Findings:
    """Those of the topmost header, and of any more that its server added on the same hop. Anyone may write the rest."""
    below = dropwhile(lambda header: header[0] != _HEADER, headers)
    hop = takewhile(lambda header: header[0] != "received", below)
    reports = [_clauses(value) for name, value in hop if name == _HEADER]
    results: list[_Result] = []
    for clauses in reports:
        if _site(clauses[0]) != _site(reports[0][0]):
            break
        settled = {result.method for result in results}
        for clause in clauses:
            if (found := _RESULT.match(clause)) and found[1] not in settled:
                domain = _DOMAIN.search(clause)
                results.append(_Result(found[1], found[2], domain[1] if domain else ""))
    return Findings(results)


def _clauses(value: str) -> list[str]:
    """Without comments and quoted strings, which may hold a sender's own words."""
    value = value[:5000].lower()
    for _ in range(_DEEPEST_COMMENT):
        value = _ASIDE.sub("", value)
    return value.split(";")


def _site(server: str) -> list[str]:
    """One site may check on several hosts, as `spf.example.org` and `dkim.example.org`."""
    return server.strip().partition(" ")[0].split(".")[-2:]
