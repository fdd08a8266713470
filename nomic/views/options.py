"""Plays on offer, one to a line. What each costs and gains is a Comment, so the whole line can be posted."""

from collections.abc import Iterator, Mapping, Sequence

from nomic.model.frozen_map import FrozenMap
from nomic.model.listing import ListedAction
from nomic.model.names import counted, listed
from nomic.model.verdict import Option
from nomic.views.text import Styled, width, wrapped

_WIDEST = 64
_PAGE = 100
_MOST_SHOWN = 6
_WHEN = {"pre": "before the Move", "neutral": "before or after the Move", "post": "after the Move"}


def option_lines(
    options: Sequence[Option], allows: Mapping[str, Sequence[str]] = FrozenMap(), win: Option | None = None
) -> Iterator[Styled]:
    """`allows` names the Actions that could follow a Play. A `win` that is not among the Plays comes last."""
    if win and all(option.play != win.play for option in options):
        options = [*options, win]
    column = min(_WIDEST, max((width(option.play) for option in options), default=0))
    for option in options:
        wins, allowed = bool(win and win.play == option.play), listed(allows.get(option.play, ()))
        facts = ("costs", option.cost), ("gains", option.gain), ("allows", allowed)
        terms = [f"{verb} {what}" for verb, what in facts if what]
        if wins:
            terms.append("WINS")
        gap = " " * max(1, column + 2 - width(option.play))
        comment = f"{gap}{{ {', '.join(terms)} }}", "strong" if wins or allowed else "quiet"
        yield [(option.play, ""), comment] if terms else [(option.play, "")]


def _forms(action: ListedAction) -> str:
    """The other ways to write an Action: all of a few, or some spread through many."""
    forms = [option.play[option.play.rindex("[") :] for option in action.fillings]
    forms = [form for form in forms if action.play and form not in action.play.play]
    if len(forms) <= _MOST_SHOWN:
        return f"Or {listed(forms, 'or')}." if forms else ""
    some = forms[:: len(forms) // 3][:3]
    return f"Or {counted(len(forms), 'other way')}, such as {listed(some, 'or')}."


def _indented(text: str, style: str = "") -> Iterator[Styled]:
    return ([(line, style)] for line in wrapped(f"    {text}", _PAGE) if text)


def _entry(action: ListedAction) -> Iterator[Styled]:
    cost = f"costs {action.cost}" if action.cost else ""
    facts = ", ".join(filter(None, (cost, _WHEN[action.phase], f"rule {action.rule}")))
    yield [(action.phrase, "strong"), (f"  {facts}", "quiet")]
    yield from _indented(action.summary)
    if action.play:
        yield from ([("    ", ""), *line] for line in option_lines([action.play]))
        yield from _indented(_forms(action), "quiet")
    elif lack := action.lacks:
        yield from _indented(f"{lack.message} ({lack.rule})" if lack.rule else lack.message, "hint")


def action_lines(actions: Sequence[ListedAction]) -> Iterator[Styled]:
    groups = {
        "Open now": [action for action in actions if action.play and not action.needs_move],
        "Open after the right Move": [action for action in actions if action.needs_move],
        "Not open": [action for action in actions if not action.play],
    }
    for heading, group in groups.items():
        if group:
            yield from ([(f"{heading}:", "strong")], [])
            for action in group:
                yield from _entry(action)
            yield []
    yield [(f"{counted(sum(bool(action.play) for action in actions), 'Action')} open.", "quiet")]
