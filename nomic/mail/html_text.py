"""Turn a message's HTML into the text that its reader saw, with `>` before whatever a client marks as quoted."""

import re
from collections.abc import Mapping
from contextlib import suppress

from lxml import etree

_BLOCK = re.compile(r"p|div|h[1-6]|li|[uod]l|d[dt]|t(?:r|able)|pre|blockquote|hr|center|address|section|header|footer")
_UNSEEN = ("style", "script", "title", "xml", "template")
_STRUCK = ("s", "del", "strike")
# The classes and ids of elements that hold a quotation, and of those that only stand above one.
_HOLDS = re.compile(
    r"(?i)(?:\b|_)(?:yahoo_quoted|protonmail_quote|zmail_extra|OLK_SRC_BODY_SECTION|moz-forward-container"
    r"|tutanota_quote|mail-editor-reference-message-container|__QUOTED_TEXT__|AOLMsgPart|quoted-?(?:content|text))"
)
_ABOVE = re.compile(r"(?i)(?:\b|_)(?:divRplyFwdMsg|zwchr|stopSpelling|OutlookMessageHeader|__DIVIDER__)\b")
_SIGNATURE = re.compile(r"(?i)(?:\b|_)(?:moz-signature|protonmail_signature_block-proton)\b")
_DEEPEST = 20


def html_text(html: str) -> tuple[str, bool]:
    """The text, less any words that are struck out, and whether there were such words."""
    reader = _Reader()
    parser = etree.HTMLParser(target=reader, encoding="utf-8", huge_tree=True)
    # Clients and lists add text after the document's end.
    html = re.sub(r"(?i)</(?:html|body)\s*>", "", html)
    with suppress(etree.LxmlError):
        parser.feed(html.encode(errors="replace"))
        parser.close()
    return reader.close(), reader.has_struck_words


class _Reader:
    """What lxml calls as it parses. It ends every element that it starts."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.line: list[str] = []
        self.open: list[list[str]] = []
        self.within = dict.fromkeys(("quote", "pre", "unseen", "struck"), 0)
        self.below = self.has_struck_words = False
        # Where Gmail's container starts, until a blockquote in it shows that the rest may be an answer.
        self.container: int | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        names = " ".join(attributes.get(key) or "" for key in ("class", "id", "name", "data-marker"))
        style = (attributes.get("style") or "").lower().replace(" ", "")
        holds, above = _HOLDS.search(names), _ABOVE.search(names)
        if _BLOCK.fullmatch(tag) or holds:
            self._end_line()
        self.below |= bool(above)
        # Gmail's Indent button makes a blockquote too, with no border.
        indent = "border:none" in style and "40px" in style and not names.strip() and "type" not in attributes
        kinds = {
            "quote": holds or (tag == "blockquote" and not indent) or (tag == "div" and _SIGNATURE.search(names)),
            "pre": tag in ("pre", "textarea") or re.search(r"white-space:(?:pre|break)", style),
            "unseen": tag in _UNSEEN or "display:none" in style,
            "struck": tag in _STRUCK or "line-through" in style,
            "spaced": re.fullmatch("p|h[1-6]", tag) and not re.search("(?i)Mso|margin(?:-bottom)?:0", names + style),
            "block": _BLOCK.fullmatch(tag) or holds,
            "container": tag == "div" and "gmail_quote" in names and self.container is None,
        }
        if kinds["container"] or tag == "blockquote":
            self.container = len(self.lines) if kinds["container"] else None
        self.open.append([kind for kind, present in kinds.items() if present])
        self._count(self.open[-1], 1)
        if tag == "br":
            self._end_line(even_blank=True)
        elif tag == "hr":
            self.lines.append("")
        elif tag in ("td", "th"):
            self.data(" ")

    def end(self, tag: str) -> None:
        kinds = self.open.pop() if self.open else []
        if "block" in kinds:
            self._end_line()
        if "spaced" in kinds:
            self._end_line(even_blank=True)
        if "container" in kinds and self.container is not None:
            self.lines[self.container :] = [f"> {line}" for line in self.lines[self.container :]]
            self.container = None
        self._count(kinds, -1)

    def _count(self, kinds: list[str], step: int) -> None:
        for kind in kinds:
            self.within[kind] = self.within.get(kind, 0) + step

    def data(self, text: str) -> None:
        if self.within["unseen"]:
            return
        if self.within["struck"] and text.strip():
            self.has_struck_words = True
            return
        if self.within["pre"]:
            for index, part in enumerate(text.split("\n")):
                if index:
                    self._end_line(even_blank=True)
                if part:
                    self.line.append(part)
            return
        text = re.sub(r"[ \t\r\n]+", " ", text)
        if not self.line or self.line[-1].endswith(" "):
            text = text.lstrip(" ")
        if text:
            self.line.append(text)

    def _end_line(self, even_blank: bool = False) -> None:
        if self.line or even_blank:
            depth = min(self.within["quote"] + self.below, _DEEPEST)
            self.lines.append(("> " * depth + "".join(self.line).replace("\u00a0", " ")).rstrip())
        self.line = []

    def close(self) -> str:
        self._end_line()
        return "\n".join(self.lines)
