"""What the pages of plain forms share: a refusal to show, a member's words as a directive, and acting once."""

import re
import threading
from collections.abc import Callable
from hashlib import sha256
from typing import NamedTuple
from weakref import WeakValueDictionary

from flask import request

from nomic.model.verdict import Verdict

_MOST_REMEMBERED = 5000


class Refused(NamedTuple):
    form: str
    verdict: Verdict


def in_braces(words: str, label: str = "") -> str:
    return f"{{ {label}{words.replace('{', '(').replace('}', ')')} }}" if words else ""


def worded(title: str, change: str, comment: str) -> str:
    """All that follows the author's name in a proposal."""
    title = re.sub('["\u201c-\u201e]', "'", title)
    return f'"{title}": {change} {in_braces(comment)}'


class SentForms:
    """Each form has a `once` field that is new whenever its page is shown. The same form again gets the same answer."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._under_way: WeakValueDictionary[bytes, threading.RLock] = WeakValueDictionary()
        self._answers: dict[bytes, str] = {}

    def once(self, act: Callable[[], str]) -> str:
        """Do what this request asks, unless that is done. `act` gives the page to go to, and a refusal is not kept."""
        if not request.form.get("once"):
            return act()
        key = sha256(ascii((request.path, list(request.form.lists()))).encode()).digest()
        with self._lock:
            turn = self._under_way.setdefault(key, threading.RLock())
        with turn:
            answer = self._answers.get(key) or act()
            with self._lock:
                self._answers[key] = answer
                if len(self._answers) > _MOST_REMEMBERED:
                    del self._answers[next(iter(self._answers))]
        return answer
