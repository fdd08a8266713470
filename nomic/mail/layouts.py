"""Know the lines that mail clients write around a reply: attributions, header blocks, rules and footers."""

import re
from collections.abc import Sequence

# No client writes a longer line of these kinds, and no pattern here is tried on one.
LONGEST = 300

_ADDRESS = re.compile(r"[\w\"'](?:@| at )[\w-]++\.\w|\w/\w++@\w|<[^<>\s]++@")
_ENDS_IN_ADDRESS = re.compile(r"<[^<>]*@[^<>]*>.{0,30}.$|@[\w.-]++\W{1,4}$")
_WHEN = re.compile(
    r"(?i)\d[:h]\d\d|\d[-/.]\d\d?[-/.]\d|\d\s?[年년]|\b\d\d?\w{0,2}[.,]? (?:\w+[.,]? ){0,3}(?:19|20)\d\d\b"
    r"|^on (?:(?:mon|tues|wednes|thurs|fri|satur|sun)day\b|(?:\w{3,9},? )?\d)"
)
_WROTE = (
    r"wrote|writes|said|a écrit|schrieb|escribió|escreveu|escriure|ha scritto|schreef|geschreven|verzond|skrev"
    r"|kirjoitti|kirjutas|napisał\S*|pisze|nadesłał|nap[ií]sal\S*|írta|a scris|yazdı|έγραψε"
    r"|написа\S*|пишет|пише|đã viết|menulis"
)
_VERB = re.compile(
    rf"(?i)\b(?:{_WROTE})\b|写道|寫道|書きました|のメッセージ|작성|เขียนว่า|כתב|كتب|^(?:quoting|zitat von|citando) "
)
_NAME_WROTE = re.compile(rf"(?!(?:As|And|But|So|Then|When|Once|I|We) )(?:[\"'(]?[^\W\da-z]\S* ){{1,4}}(?:{_WROTE}) ?:")
_OPENER = re.compile(
    r"(?i)[-> ]*(?:\d|[在于於]|(?:on|at|in|le|am|el|em|il|op|den|dne|dnia|w dniu|på|pe|în|vào|pada|στις|quoting)\s"
    r"|\w{2,12}\.?,? \d|[^:<]{1,60}<[^<>]*(?:>|$))"
)
_PLAY = re.compile(r"[^:]{1,60}:\s++\S|.*(?:\[(?!mailto)[A-Za-z]{2}[^@\]]*\]|\{)")
_GROUPWISE = re.compile(r">>> .*\d.* >>>")

_KEYS = {
    "from": "from|von|de|da|van|från|fra|frá|od|от|від|lähettäjä|feladó|kimden|από|de la|từ|dari|发件人|寄件者|寄件人"
    "|發件人|差出人|送信者|보낸 ?사람|จาก",
    "date": "sent|date|gesendet|datum|envoyé(?: le)?|enviad[oa](?: el| em)?|fecha|data|inviato|verzonden|skickat|sendt"
    "|dato|wysłan[oe]|odesláno|отправлено|дата|надіслано|lähetetty|elküldve|gönderildi|tarih|trimis"
    "|发送时间|日期|时间|寄件日期|傳送時間|送信日時|日付|日時|보낸 ?날짜|날짜",
    "subject": "subject|subj|betreff|objet|sujet|asunto|assunto|oggetto|onderwerp|ämne|emne|temat|předmět|тема"
    "|aihe|tárgy|konu|θέμα|subiect|主题|主旨|主題|件名|제목",
    "to": "to|an|à|a|pour|para|aan|till|til|do|komu|кому|vastaanottaja|címzett|kime|προς|收件人|收件者|宛先|받는 ?사람",
    "other": "b?cc|reply-to|sender|sent by|kopi[ea]?|копия|抄送|message-id|importance|organization|newsgroups",
}
_KEY = re.compile(
    r"(?i)\*{0,2}(?:" + "|".join(f"(?P<{kind}>{keys})" for kind, keys in _KEYS.items()) + r")\*{0,2} ?[:\uff1a]"
)
# Lotus Notes lays its headers out in a table, with no colons.
_BARE_KEY = re.compile(r"(?:(?P<to>To)|(?P<other>cc)|(?P<subject>Subject))(?:$|\t|  )")
_ANY_KEY = re.compile(r"[^\s:\[{][^:\[{]{0,20}[:\uff1a]\s*\S")

_TITLES = (
    r"original (?:message|e?-?mail|text|appointment)|(?:forwarded|reply|replied|included) message|forwarded by .*"
    r"|weitergeleit|ursprüngliche|original-?nachricht|antwort nachricht"
    r"|message (?:d.origine|original|transféré|initial)|mail original"
    r"|mensa[jg]em? (?:original|reenviado|encaminhada)|messaggio (?:originale|inoltrato)|oorspronkelijk|origineel"
    r"|doorgestuurd|oprindelig|opprinnelig|ursprungligt|originalmeddelande|alkuperäinen|oryginalna|původní|eredeti"
    r"|(?:исходное|пересылаемое) сообщение|原始邮件|原始郵件|邮件原件|转发|元のメッセージ|オリジナル|転送"
    "|원본 ?메[시일]"
)
_DASH = r"[-_=*\u2010-\u2015]"
_TITLE = re.compile(
    rf"(?i){_DASH}{{2,}}+(?:.{{0,25}}(?:{_TITLES}).{{0,30}}|.{{1,100}} (?:{_WROTE}):? ?){_DASH}{{2}}"
    r"|begin forwarded message:|original message:?$"
    r"|(?:anfang der weitergeleiteten \S+|début du message \w+ ?|inicio del mensaje reenviado):"
    r"|\W*(?:please )?(?:reply|write|type your reply) above this line"
)
RULE = re.compile(r"[-_=*~—]{5,}+")
_FOOTER = re.compile(
    r"(?i)-+ next part -+|you received this (?:message|e-?mail) because|you are receiving this because"
    r"|to unsubscribe\b|reply to this email directly|(?:confidentiality notice|disclaimer):|__\._,_\.___"
    r"|this (?:e-?mail|message) (?:and any|is confidential|may contain)"
)
_ABOUT_A_LIST = re.compile(r"(?i)mailing[ -]?list|unsubscribe|listinfo|liste de diffusion|yahoo!|hotmail|e?groups\b")
_SENT_FROM = re.compile(
    r"(?i)(?:sent (?:from|with|via|using|on)|get outlook for|hent outlook til"
    r"|envoyé (?:de|depuis|à partir|avec)|enviad[oa] (?:desde|d[eo])"
    r"|inviato da|verstuurd (?:vanaf|met)|verzonden (?:vanaf|met|vanuit)|skickat från|sendt fra|wysłan[eo] z"
    r"|odesláno z|lähetetty|gesendet (?:von|mit)|trimis de pe|отправлено (?:с|из)|надіслано з|στάλθηκε από"
    r"|dikirim dari|được gửi từ) .{1,80}|(?:von meine[mr]|diese nachricht wurde) .{1,80} gesendet\.?"
    r"|(?:发自|發自|来自|從我的|从我的).{1,30}|.{1,30}(?:から送信|에서 보냄|gönderildi|küldve)"
)


def looks_like_play(line: str) -> bool:
    return bool(_PLAY.match(line[:LONGEST]))


def is_sent_from(line: str) -> bool:
    """`Sent from my iPhone`, and the like."""
    return not looks_like_play(line) and bool(_SENT_FROM.fullmatch(line))


def is_title(line: str) -> bool:
    """`-----Original Message-----`, and the like."""
    return bool(_TITLE.match(line))


def is_footer(lines: Sequence[str]) -> bool:
    if not RULE.fullmatch(lines[0]):
        return bool(_FOOTER.match(lines[0]))
    below = [line for line in lines[1:5] if line][:3]
    about = next((index for index, line in enumerate(below) if _ABOUT_A_LIST.search(line)), None)
    return about is not None and not any(map(looks_like_play, below[:about]))


def is_groupwise(line: str) -> bool:
    """GroupWise's attribution looks like a quoted line, and what it quotes does not."""
    return bool(_GROUPWISE.fullmatch(line))


def attribution(lines: Sequence[str]) -> int:
    """How many lines at the top say who wrote what follows, with a date or an address that chat would not have."""
    if re.match(r"On [^\[{]*\d[^\[{]* wrote: *\S", lines[0]) and _WHEN.search(lines[0].partition("wrote:")[0]):
        return 1
    found = 0
    for count in range(1, 5 if _OPENER.match(lines[0]) else 2):
        last, text = lines[min(count, len(lines)) - 1], " ".join(lines[:count]).strip("-_* ")
        if count > len(lines) or not last or looks_like_play(last) or len(text) > LONGEST:
            break
        # An address may be wrapped just before its closing bracket.
        if last.startswith(">") and text.count("<") < text.count(">"):
            break
        when, address, verb = _WHEN.search(text), _ADDRESS.search(text), _VERB.search(text)
        if text.endswith((":", "\uff1a")):
            if (when and _ENDS_IN_ADDRESS.search(text)) or (verb and (when or address)):
                return count
        elif (when and address and text.endswith(">")) or (verb and (when or address) and verb.end() == len(text)):
            found = count
        elif verb and address and re.search(r"(?i)wrote (?:on|in) ", text):
            found = found or count
    return found


def says_wrote(line: str) -> bool:
    return line.endswith((":", "\uff1a")) and not looks_like_play(line) and bool(_VERB.search(line))


def is_name_wrote(line: str) -> bool:
    """`Garden wrote:` is an attribution, and `As Trellis once wrote:` is chat."""
    return bool(_NAME_WROTE.fullmatch(line))


def _kind(line: str) -> str:
    found = _KEY.match(line) or _BARE_KEY.match(line)
    return found.lastgroup or "" if found else ""


def header_block(lines: Sequence[str]) -> int:
    """How many lines at the top are the headers of an earlier message, as Outlook and Lotus Notes show them."""
    first = _kind(lines[0])
    if first == "from" and re.search(r"(?:Sent|Date): ?.*(?:To|Subject):", lines[0]):
        return 1
    # `A` and `An` are headers in French and German, and might be Players.
    if not first or (first == "to" and not lines[0].lower().lstrip("*").startswith("to")):
        return _foreign_block(lines)
    kinds, end, others = [], 0, 0
    for index, line in enumerate(lines):
        if kind := _kind(line):
            if kind in kinds and kind != "other":
                break
            kinds.append(kind)
            end, others = index + 1, 0
        elif line and ((others := others + 1) > 2 or (looks_like_play(line) and not _ADDRESS.search(line))):
            break
    known, addressed = set(kinds) - {"other"}, any(map(_ADDRESS.search, lines[:end]))
    if len(known) > 1 and (known != {"from", "to"} or addressed) and known & {"from", "subject"}:
        return end
    if first == "from" and "@" in lines[0] and "{" not in lines[0]:
        return end
    return _foreign_block(lines)


def _foreign_block(lines: Sequence[str]) -> int:
    """In any language, a header block starts with an address and soon gives a time."""
    if len(lines) < 3 or not all(map(_ANY_KEY.match, lines[:3])) or not _ADDRESS.search(lines[0]):
        return 0
    if not any(map(_WHEN.search, lines[1:3])) or re.search(r"\{|\[(?!mailto)", lines[0]):
        return 0
    return next((index for index, line in enumerate(lines) if not _ANY_KEY.match(line)), len(lines))


def is_byline(line: str) -> bool:
    """Lotus Notes puts the writer and the time above its header block."""
    return not looks_like_play(line) and bool(_ADDRESS.search(line) or _WHEN.search(line) or RULE.fullmatch(line))
