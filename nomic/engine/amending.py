"""House rules. `@amend key = value` changes one figure, and a house-rule file is so many amendments. All is data."""

import re
from collections.abc import Callable, Iterator, Mapping
from typing import Any

import tomli

from nomic.model import limits
from nomic.model.frozen_map import FrozenMap
from nomic.model.names import did_you_mean, fold_space, listed, quoted
from nomic.model.phrase import Phrase
from nomic.model.rules import ACTION_COLUMNS, PROVENANCES, Figure, Ruleset
from nomic.model.tokens import Cost, Tokens, token_kind
from nomic.model.verdict import Refusal, unreadable

HOUSE = "house-rules"
_PHASES = {"pre": "pre", "premove": "pre", "post": "post", "postmove": "post", "neut": "neutral", "neutral": "neutral"}
_FLAGS = {"yes": True, "true": True, "no": False, "false": False}
_MARKS = ("provenance", "evidence")

# Reads a value of a kind that only the game knows: `station`, `stations`, `line` and so on.
ReadKind = Callable[[str, str], Any]


def amend(rules: Ruleset, key: str, text: str, read_kind: ReadKind) -> Ruleset:
    key, text = "".join(key.split()), fold_space(text)
    if len(text) > 1 and text[0] == text[-1] == '"':
        text = text[1:-1].strip()
    if len(rules.amendments) >= limits.AMENDMENTS and key not in rules.amendments:
        raise unreadable(f"A game may have {limits.AMENDMENTS:,} amendments.")
    if not text or re.search(r"(?:^|\s)[#@>]|\"", text):
        raise unreadable(f'The value of {key} may not be empty, hold a ", or have a word that starts with #, @ or >.')
    if key.lower().startswith("rule."):
        return _amend_clause(rules, "rule." + key[5:], text)
    key = key.lower()
    subject, _, last = key.rpartition(".")
    if last == "phrase":
        return _enact(rules, subject, text)
    if last in _MARKS:
        figure = _figure(rules, subject)
        value = _provenance(text) if last == "provenance" else text
        return _with(rules, figure._replace(**{last: value}), rules.amendments.set(key, value))  # type: ignore[arg-type]
    was = _figure(rules, key)
    first = was.replaces or was
    value = _value(rules, was, text, read_kind)
    figure = first._replace(value=value, provenance="house", evidence="", ruleset=HOUSE, replaces=first)
    amendments = rules.amendments.without(f"{key}.provenance").without(f"{key}.evidence")
    if figure.kind == "action-ids":
        # In a GSD it must come after any Action that it names has been enacted.
        amendments = amendments.without(key)
    return _with(rules, figure, amendments.set(key, figure.written))


def _with(rules: Ruleset, figure: Figure, amendments: FrozenMap[str, str]) -> Ruleset:
    figures = {**rules.figures, figure.key: figure}
    return rules._amended(figure.key.rpartition(".")[0], figures=figures, amendments=amendments)


def amendable_keys(rules: Ruleset) -> list[str]:
    columns = [f"{id}.{name}" for id in rules.actions for name in ("phase", "minutes", "cost", "gain", "repealed")]
    return list(dict.fromkeys([*columns, *(key for key in rules.figures if not _is_fixed(rules, key))]))


def _is_fixed(rules: Ruleset, key: str) -> bool:
    """Names, the Map and the wiring of the table cannot be amended: Plays, Pieces and code refer to them."""
    subject, _, last = key.rpartition(".")
    wired = key in rules.figures and rules.figures[key].kind in ("map", "wiring")
    return wired or subject == "default-action" or last in ("name", "phrase", "lost")


def _figure(rules: Ruleset, key: str) -> Figure:
    action, _, column = key.rpartition(".")
    if not _is_fixed(rules, key):
        if key in rules.figures:
            return rules.figures[key]
        if action in rules.actions and column in ACTION_COLUMNS:
            return rules.column(action, column)
    hint = did_you_mean(key, amendable_keys(rules))
    if column in ACTION_COLUMNS and action not in rules.actions:
        hint += f" A new Action needs its {action}.phrase first."
    raise unreadable(f"There is no figure {quoted(key)}.", f"{hint} `nomic rules --keys` lists them.".strip())


def _provenance(text: str) -> str:
    if text.lower() not in PROVENANCES:
        raise unreadable(f"{quoted(text)} is not a provenance.", f"Write {listed(PROVENANCES, 'or')}.")
    return text.lower()


def _value(rules: Ruleset, figure: Figure, text: str, read_kind: ReadKind) -> Any:
    def wrong(wanted: str) -> Refusal:
        return unreadable(f"{figure.key} takes {wanted}, not {quoted(text)}.", f"It is now {figure.written}.")

    most = figure.most or limits.FIGURE
    items = [] if text.lower() == "none" else [item.strip() for item in text.split(",") if item.strip()]
    match figure.kind:
        case "number":
            if not re.fullmatch("[0-9]{1,9}", text) or not figure.least <= int(text) <= most:
                raise wrong(f"a whole number from {figure.least} to {most:,}")
            return int(text)
        case "flag":
            if text.lower() not in _FLAGS:
                raise wrong("yes or no")
            return _FLAGS[text.lower()]
        case "cost" | "tokens":
            cost = Cost.parse(text) if figure.kind == "cost" else Cost(Tokens.parse(text))
            if max(*cost.tokens.counts, cost.plastic, cost.any) > most:
                raise wrong(f"no more than {most:,} of a kind")
            return cost if figure.kind == "cost" else cost.tokens
        case "phase":
            if not (phase := _PHASES.get(re.sub("[^a-z]", "", text.lower()))):
                raise wrong("pre, neutral or post")
            return phase
        case "rule":
            if text not in rules.clauses:
                raise wrong("the number of a rule")
            return text
        case "token-kinds":
            return tuple(map(token_kind, items))
        case "action-ids":
            _check_action_ids(rules, figure, items)
            return tuple(items)
        case "words":
            return tuple(items)
        case "text":
            return text if items else ""
    return read_kind(figure.kind, text)


def _check_action_ids(rules: Ruleset, figure: Figure, ids: list[str]) -> None:
    """The ruleset's own list may name another Variant's Action, and so may its amendment."""
    known = [*rules.actions, *(figure.replaces or figure).value]
    for id in ids:
        if id not in known and not rules._is_lifted("1.7.1/lists"):
            hint = f"{did_you_mean(id, known)} `nomic rules --keys` has each Action's id."
            raise unreadable(f"No Action has the id {quoted(id)}.", hint.strip())


def _enact(rules: Ruleset, id: str, phrase: str) -> Ruleset:
    """A new Action is Neutral, free and of the usual length until its other figures are amended."""
    key = f"{id}.phrase"
    phrase = phrase.removeprefix("[").removesuffix("]").strip()
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,39}", id) or id == "rule":
        raise unreadable(f"{quoted(id)} cannot be an Action's id.", "Use letters and hyphens: tea-break.phrase.")
    if key not in rules.figures and id in rules._subjects:
        raise unreadable(f"The id {id} is taken.", "Enact the new phrase under an id of its own.")
    words = re.sub(r"\{(?:player|station)\}", "_", phrase)
    twice = phrase.count("{player}") > 1 or phrase.count("{station}") > 1
    if not re.fullmatch(r"[^\W_][\w' !?&+=-]{0,79}", words) or re.search(r"_\s*_", words) or twice or "_" in phrase:
        hint = "A phrase starts with a word and has up to 80 letters, and may hold one {player} and one {station}."
        raise unreadable(f"{quoted(phrase)} cannot be an Action's phrase.", hint)
    figures = dict(rules.figures)
    for name, value, kind in (("phase", "neutral", "phase"), ("rule", "1.7.1", "rule")):
        figures.setdefault(f"{id}.{name}", Figure(f"{id}.{name}", value, kind, "1.7.1", "house", "", HOUSE))
    figures[key] = Figure(key, phrase, "text", "1.7.1", "house", "", HOUSE)
    enacted = rules._enacted.set(id, Phrase.parse(id, phrase.replace("&", "and")))
    return rules._amended(id, figures=figures, amendments=rules.amendments.set(key, phrase), enacted=enacted)


def _amend_clause(rules: Ruleset, key: str, text: str) -> Ruleset:
    ref, _, part = key.removeprefix("rule.").rpartition(".")
    if ref not in rules.clauses or part not in (*_MARKS, "text"):
        keys = [f"rule.{ref}.{part}" for ref in rules.clauses for part in (*_MARKS, "text")]
        raise unreadable(f"There is no {quoted(key)}.", did_you_mean(key, keys))
    changes: dict[str, Any] = {part: _provenance(text) if part == "provenance" else text}
    amendments = rules.amendments.set(key, changes[part])
    if part == "text":
        # New words are a house ruling until someone vouches for them.
        changes |= {"provenance": "house", "evidence": ""}
        amendments = amendments.without(f"rule.{ref}.provenance").without(f"rule.{ref}.evidence")
    clauses = {**rules.clauses, ref: rules.clauses[ref]._replace(**changes)}
    return rules._amended("", clauses=clauses, amendments=amendments)


def amendments_in(toml: str) -> list[tuple[str, str]]:
    """A house-rule file as keys and values, ordered so that a phrase precedes its figures and a value its marks.

    Each rule in its lists `adopt` and `enact` has that word for a key.
    """
    try:
        tables = tomli.loads(toml)
        tables.pop("ruleset", None)
        lists = [key for key in ("adopt", "enact") if isinstance(tables.get(key), list | str)]
        rules = [(key, str(rule)) for key in lists for rule in _as_list(tables.pop(key))]
        pairs = [*rules, *_flattened(tables, "")]
    except (ValueError, RecursionError) as error:
        raise unreadable(f"It is not valid TOML: {error}.", 'Text goes in quotes: cost = "5 Go".') from None
    return sorted(pairs, key=lambda pair: (not pair[0].endswith(".phrase"), pair[0].endswith(_MARKS)))


def _as_list(value: list[object] | str) -> list[object]:
    return value if isinstance(value, list) else [value]


def _flattened(table: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, str]]:
    for name, value in table.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            text = ", ".join(map(str, value)) or "none" if isinstance(value, list) else str(value)
            yield prefix.removesuffix(".") if name == "value" else prefix + name, text
