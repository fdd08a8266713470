"""How alike two words are, in spelling and in sound."""

import re
from functools import lru_cache

from jellyfish import metaphone
from rapidfuzz.distance import OSA, Indel, Prefix

# Below this, two words have no more in common than any two.
ALIKE = 0.5
# Below this, neither a rhyme nor a like start makes up for the rest.
_UNLIKE = 0.4

# London does not say these as it spells them.
_SAID = {
    "bois": "boys",
    "borough": "burra",
    "bow": "bo",
    "chiswick": "chizzik",
    "dough": "do",
    "flour": "flower",
    "gloucester": "gloster",
    "greenwich": "grennitch",
    "key": "kee",
    "keys": "kees",
    "leicester": "lester",
    "pear": "pair",
    "quay": "kee",
    "quays": "kees",
    "quiche": "keesh",
    "ruislip": "ryeslip",
    "southwark": "suthuk",
    "steak": "stake",
    "thyme": "time",
    "warwick": "worrik",
    "yolk": "yoke",
}
# English spelling, roughly as it is said. A capital is a long vowel or a sound that takes two letters.
_RESPELLINGS = [
    (re.compile(pattern), sound)
    for pattern, sound in (
        (r"^kn", "n"),
        (r"^wr", "r"),
        (r"wh", "w"),
        (r"ph", "f"),
        (r"mb$", "m"),
        (r"t?ch", "C"),
        (r"sh", "S"),
        (r"th", "T"),
        (r"c(?=[eiy])|z", "s"),
        (r"ck|c|q(?!u)", "k"),
        (r"qu", "kw"),
        (r"x", "ks"),
        (r"dg", "j"),
        (r"igh|ye|(?<=^.)ie|[iy](?=[^aeiour]es?$)", "I"),
        (r"ee|ea|ie|ey$|(?<=[^aeiou])y$", "E"),
        (r"a[iy]|ey|a(?=[^aeiour]es?$)", "A"),
        (r"oa|oe|ow$|o$|o(?=[^aeiour]es?$)", "O"),
        (r"oo|ew|eu|ue|ui|u(?=[^aeiour]es?$)", "U"),
        (r"our|oor|aw|au", "or"),
        (r"[eiu]r", "er"),
        (r"(?<=[^aeiou])le$", "el"),
        (r"(?<=..)e(?=s?$)", ""),
        (r"y(?![aeiouAEIOU])", "i"),
        (r"(?<=...)[ao](?=[mn]s?$)", "e"),
        (r"(.)\1", r"\1"),
    )
]
_ONE_SYLLABLE = re.compile(r"[^aeiouAEIOU]*[aeiouAEIOU]+[^aeiouAEIOU]*")
_RHYME = re.compile(r"[aeiouAEIOU]+[^aeiouAEIOU]*$")


@lru_cache(maxsize=8192)
def spoken(word: str) -> str:
    word = _SAID.get(word, word)
    for pattern, sound in _RESPELLINGS:
        word = pattern.sub(sound, word)
    return word


@lru_cache(maxsize=8192)
def skeleton(word: str) -> str:
    """A word's consonant sounds."""
    return metaphone(_SAID.get(word, word))


def _closeness(a: str, b: str) -> float:
    return (OSA.normalized_similarity(a, b) + Indel.normalized_similarity(a, b)) / 2


def rhyme(sound: str) -> str:
    """The last vowel of a `spoken` word, and all after it."""
    found = _RHYME.search(sound)
    return found[0] if found else sound


def likeness(a: str, b: str) -> float:
    """From 0 to 1, and 0 for words that are not `ALIKE`. Starting alike and rhyming count for extra."""
    if not a or not b:
        return 0
    said_a, said_b = spoken(a), spoken(b)
    whole = max(_closeness(a, b), _closeness(said_a, said_b))
    score = max(whole, (2 * whole + _closeness(skeleton(a), skeleton(b))) / 3)
    if score < _UNLIKE:
        return 0
    onset = max(Prefix.similarity(a, b), Prefix.similarity(said_a, said_b))
    score += (1 - score) * 0.08 * min(onset, 4)
    if rhyme(said_a) == rhyme(said_b):
        # Only in words of one syllable is the last sure to be stressed.
        score += (1 - score) * (0.4 if _ONE_SYLLABLE.fullmatch(said_a) and _ONE_SYLLABLE.fullmatch(said_b) else 0.15)
    return score if score >= ALIKE else 0


def is_slip(typed: str, word: str) -> bool:
    """Whether `typed` is only another way to spell `word`."""
    if spoken(typed) == spoken(word):
        return True
    edits = OSA.distance(typed, word)
    return (edits == 1 and len(word) > 3) or (edits == 2 and len(word) > 6 and skeleton(typed) == skeleton(word))
