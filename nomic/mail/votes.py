"""Read votes as people write them: `1: FOR`, `E1 against`, `Aye to 1`, `I vote for proposal 2`."""

import re

IN_DOUBT = "it may not be meant as a vote: to cast one, put the like of 1: FOR on a line of its own"

_MEANINGS = {
    **dict.fromkeys(("yes", "aye", "yea", "in favour", "in favor"), "FOR"),
    **dict.fromkeys(("no", "nay"), "AGAINST"),
    "abstain": "PASS",
}
_OTHER_WAYS = "|".join(_MEANINGS)
_WAY = r"(?P<way>for|against|pass)"
_NUMBER = r"(?:(?:emergency )?proposals? |prop\.? )?(?:no\. ?|number |#)?(?:EP?|P)?[0-9]{1,6}"
_NUMBERS = rf"(?P<numbers>{_NUMBER}(?:(?:,| and|, and| &) {_NUMBER}){{0,20}}?)"
_I_VOTE = r"I(?: hereby| also| now| will| shall|'ll)? vote|I(?: am|'m) voting|my vote is|I change my vote to"
_ENDS = r"(?=$| ?[,;.!({]| -| (?:and|but|because|since|please|too)\b)"
_NO_MORE = rf"(?!(?:,| and|, and| &) {_NUMBER}(?:$|[,.;!]| and))"
_FORMS = [
    re.compile(form + _ENDS, re.IGNORECASE)
    for form in (
        rf"(?:{_I_VOTE}) {_WAY} (?:on )?{_NUMBERS}{_NO_MORE}",
        rf"(?:(?:vote|voting):? )?{_WAY} on {_NUMBERS}{_NO_MORE}",
        rf"(?:(?:{_I_VOTE}|I say|I am|I'm|I) )?(?P<way>{_OTHER_WAYS}) (?:on|to|of|(?-i:for)) {_NUMBERS}{_NO_MORE}",
        # `1. Yes` and `2) No` may answer a list of questions.
        rf"(?:(?:my |I )?vote:? (?:on )?|on )?{_NUMBERS}(?: ?[-:=]{{1,2}} ?| )(?:I vote )?(?P<way>{_OTHER_WAYS})",
        # In small letters this would be a call on others to vote so.
        rf"(?:(?:vote|voting):? )?(?-i:(?P<way>FOR|AGAINST|PASS)):? {_NUMBERS}(?!,? (?:and )?{_NUMBER}(?:$|[,.;!]))",
        rf"(?:(?:my |I )?vote:? (?:on |for )?|on )?{_NUMBERS}(?: \"[^\"]{{1,80}}\")?"
        rf"(?: ?[-:.,=)]{{1,2}} ?| is | )(?:I vote |vote )?{_WAY}",
    )
]
_LEAD = re.compile(
    r"(?i)(?:[-*\u2022] |(?:my )?votes?: |(?:ok|okay|yes(?! (?:on|to|for) )|well|right|also|and|so|actually),? )*+"
)
_BETWEEN = re.compile(r"(?i)[ ,;.!]*+(?:(?:and|but) )?")
_SENTENCE_END = re.compile(r"(?<=[a-z]{2}[.!?]) ")
_CONDITION = re.compile(
    r"(?i)\?|\b(?:if|unless|provided|providing|assuming|until|once|when|whether|only|otherwise|long as|condition"
    r"|depending|suppose|maybe|perhaps|probably|might|kidding|joking|example)\b"
)
_NEGATION = re.compile(r"(?i)n't\b|\b(?:not|never|no|cannot)\b")
_HEARSAY = re.compile(r"(?i)\b(?:wrote|writes|write|said|says|say|voted|was|were|had|[cw]ould|should|check|so far)\b")
_REASON = re.compile(r"(?i)\{[^{}]*\}|\b(?:because|since)\b.*")
_MENTION = re.compile(
    rf"(?i)\bvot(?:e|es|ing)\b.{{0,60}}\b(?:for|against|pass)\b.{{0,30}}[0-9]"
    r"|\b(?:for|against) (?:emergency )?proposals? E?[0-9]"
    rf"|^{_NUMBER} ?[:-] ?(?:\S+ )?(?:for|against|pass)\b|^{_NUMBER} (?-i:FOR|AGAINST|PASS)\b"
    rf"|^{_NUMBER} ?[-:.)] ?(?:{_OTHER_WAYS}|y|n|ok|\+1)\W*$"
    rf"|\b(?:{_OTHER_WAYS}) (?:on|to) {_NUMBER}(?:{_ENDS}|\?| (?:if|unless|provided|as long)\b)"
    rf"|\b(?:{_I_VOTE}|I abstain)\b|\bI(?: am|'m)? (?:support|oppose|second|against|in favou?r of) .{{0,20}}proposal"
)
_ALL = r"(?:both|all|each|everything|the lot|it|this|that|these|those|them|(?:the|your|\w+'s) (?:\w+ )?proposals?)"
_UNNUMBERED = re.compile(
    rf"(?i)(?:(?:{_I_VOTE}|votes?:?|I am|I'm) )?(?:(?:for|against|aye|nay|yea|abstain|in favou?r)\W*$"
    rf"|(?:(?:for|against|pass|{_OTHER_WAYS}) (?:on|to|of)|(?-i:FOR)|against) {_ALL}(?: of them| \w+als?| one)?{_ENDS}"
    rf"|for (?:both|all)\W*$|(?:both|all)[-:, ]+(?:for|against|pass|{_OTHER_WAYS})\W*$)"
)


def is_hedged(words: str) -> bool:
    """Whether words next to a vote may make it something less than one."""
    return any(pattern.search(words) for pattern in (_CONDITION, _NEGATION, _HEARSAY))


def mentions_vote(line: str) -> bool:
    return bool(_MENTION.search(line) or _cast(line)[0]) or is_unnumbered_vote(line)


def is_unnumbered_vote(line: str) -> bool:
    """`FOR on both`, `Aye!`, and the like."""
    return any(_UNNUMBERED.match(sentence, _past(_LEAD, sentence, 0)) for sentence in _SENTENCE_END.split(line))


def votes_in(line: str) -> list[tuple[str, str]]:
    """Each proposal's number and the vote on it. There are none if any of them is in doubt."""
    votes, rest = _cast(line)
    if not votes and len(parts := _SENTENCE_END.split(line, maxsplit=1)) == 2:
        is_plain = not (_CONDITION.search(parts[0]) or _HEARSAY.search(parts[0]) or mentions_vote(parts[0]))
        return votes_in(parts[1]) if is_plain else []
    remark = _REASON.sub("", rest)
    if (
        _CONDITION.search(rest)
        or is_hedged(remark)
        or re.search(r"[0-9]|\b(?:FOR|PASS|(?i:against|aye|nay|abstain))\b", remark)
    ):
        return []
    return votes if len(dict(votes)) == len(set(votes)) else []


def _cast(line: str) -> tuple[list[tuple[str, str]], str]:
    """The votes that a line starts with, and the rest of it."""
    votes, at = [], _past(_LEAD, line, 0)
    while found := next(filter(None, (form.match(line, at) for form in _FORMS)), None):
        for kind, digits in re.findall(r"(?i)(emergency proposals? E?|\bEP?)?#?([0-9]+)", found["numbers"]):
            is_emergency = kind or found["numbers"].lower().startswith("emergency")
            way = _MEANINGS.get(found["way"].lower(), found["way"].upper())
            votes.append((f"{'E' if is_emergency else ''}{int(digits)}", way))
        at = _past(_BETWEEN, line, found.end())
    return votes, line[at:]


def _past(pattern: re.Pattern[str], line: str, at: int) -> int:
    found = pattern.match(line, at)
    return found.end() if found else at
