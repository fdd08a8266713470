"""What an Action costs, and which Tokens pay for it."""

from nomic.engine import hookspecs
from nomic.engine.table import Table
from nomic.engine.terrain import Discount
from nomic.engine.turn import Turn
from nomic.model.frozen_map import FrozenMap
from nomic.model.names import listed
from nomic.model.play import Action
from nomic.model.rules import ActionRow
from nomic.model.suggestion import suggest
from nomic.model.tokens import PLASTIC, TOKEN_NAMES, Cost, Tokens
from nomic.model.verdict import Outcome, Refusal

_METALS = ("Br", "Si", "Go")


def discounted(table: Table, row: ActionRow, cost: Cost) -> tuple[Cost, list[Discount]]:
    """A cost less the Variants' discounts, unless a house rule has set it; and those discounts."""
    if f"{row.id}.cost" in table.rules.amendments:
        return cost, []
    discounts = [
        each for each in table.hooks.each(hookspecs.discount, table.rules, row, cost) if table.applies(each[0])
    ]
    for _, off in discounts:
        cost = Cost(cost.tokens.less(off.tokens), max(0, cost.plastic - off.plastic), max(0, cost.any - off.any))
    return cost, discounts


def _price(turn: Turn, action: Action, row: ActionRow) -> Cost:
    code = turn.action_code.get(action.id)
    return code.price(turn, row.cost, **action.slots) if code and code.price else row.cost


def pay_for(turn: Turn, action: Action, row: ActionRow) -> Tokens:
    cost = _price(turn, action, row)
    discounts: list[Discount] = []
    offer = action.choice("paying")
    if turn.hooks.follow_actions:
        if cost or offer:
            cost, discounts = discounted(turn, row, cost)
        if (instead := turn.hooks.first(hookspecs.reprice, turn, action, cost)) is not None:
            cost, discounts = instead, []
    if not cost and not offer:
        return cost.tokens
    held = turn.player.tokens
    tokens = _offered(turn, row, cost, offer) if offer else _by_default(turn, row, cost, held)
    if tokens is None or not held.covers(tokens):
        raise _cannot_pay(turn, action, cost, tokens, discounts)
    if row.spends:
        turn.spend(tokens, row.rule)
    else:
        turn.lose(turn.mover, tokens, row.rule, "hands in")
    return tokens


def first_held(turn: Turn, held: Tokens, kinds: tuple[str, ...] = tuple(TOKEN_NAMES), at_least: int = 1) -> str | None:
    """The kind of Token that goes when nobody chooses."""
    order = dict.fromkeys((*turn.figure("tokens.loss-order", tuple), *TOKEN_NAMES))
    return next((kind for kind in order if kind in kinds and held[kind] >= at_least), None)


def _metal(tokens: Tokens) -> Tokens:
    return sum((Tokens.of(kind, tokens[kind]) for kind in _METALS), Tokens())


def _in_bronze(turn: Turn, tokens: Tokens) -> int:
    return int(
        tokens["Br"] + tokens["Si"] * turn.figure("worth.silver", int) + tokens["Go"] * turn.figure("worth.gold", int)
    )


def _exact_mix(turn: Turn, worth: int, held: Tokens) -> Tokens | None:
    """Metal worth just so much Bronze: the most Bronze, then the most Silver."""
    silver_worth, gold_worth = turn.figure("worth.silver", int), turn.figure("worth.gold", int)
    for bronze in range(min(held["Br"], worth), -1, -1):
        for silver in range(min(held["Si"], (worth - bronze) // silver_worth), -1, -1):
            gold, over = divmod(worth - bronze - silver * silver_worth, gold_worth)
            if gold > held["Go"]:
                break
            if not over:
                return Tokens.of("Br", bronze) + Tokens.of("Si", silver) + Tokens.of("Go", gold)
    return None


def _by_default(turn: Turn, row: ActionRow, cost: Cost, held: Tokens) -> Tokens | None:
    tokens = cost.tokens
    if row.worth:
        if (mix := _exact_mix(turn, _in_bronze(turn, tokens), held)) is None:
            return None
        tokens = tokens - _metal(tokens) + mix
    if cost.plastic:
        if not (colour := first_held(turn, held - tokens, PLASTIC, cost.plastic)):
            return None
        tokens += Tokens.of(colour, cost.plastic)
    owed = cost.any
    while owed:
        if not (kind := first_held(turn, held - tokens)):
            return None
        some = min(owed, (held - tokens)[kind])
        tokens, owed = tokens + Tokens.of(kind, some), owed - some
    return tokens


def _offered(turn: Turn, row: ActionRow, cost: Cost, offer: Action) -> Tokens:
    """`, paying 4 Bronze and 1 Silver` must be exact. `, paying Blue` stands for as many as are needed."""
    tokens: Tokens | str = offer["payment"]
    if isinstance(tokens, str):
        number = cost.plastic + cost.any + cost.tokens.total
        if row.worth and cost.tokens and tokens in _METALS:
            number = _in_bronze(turn, cost.tokens) // _in_bronze(turn, Tokens.of(tokens))
        tokens = Tokens.of(tokens, number)
    named = cost.tokens
    if row.worth and _in_bronze(turn, tokens) == _in_bronze(turn, named):
        named = named - _metal(named) + _metal(tokens)
    rest = tokens - named
    if not (
        tokens.covers(named)
        and rest.total == cost.plastic + cost.any
        and max(rest[colour] for colour in PLASTIC) >= cost.plastic
    ):
        message = f"This costs exactly {_described(row, cost)}; the Play offers {tokens}."
        raise turn.illegal(f"{row.id}.cost", message, "No change is given.", offer.span)
    return tokens


def _described(row: ActionRow, cost: Cost) -> str:
    return f"{cost} or its worth" if row.worth and _metal(cost.tokens) else str(cost)


def _cannot_pay(turn: Turn, action: Action, cost: Cost, tokens: Tokens | None, discounts: list[Discount]) -> Refusal:
    row, held, hint = turn.row(action), turn.player.tokens, ""
    has = str(held)
    if tokens is not None:
        short = [kind for kind, _ in tokens.less(held).held()]
        has = listed(f"{held[kind] or 'no'} {TOKEN_NAMES[kind]}" for kind in short)
        hint = suggest(f"{TOKEN_NAMES[short[0]]} comes by {{}}.", *sources_of(turn, short[0]))
    elif row.worth:
        hint = "The amount must be exact: no change is given."
    message = f"This costs {_described(row, cost)}; {turn.mover} has {has}."
    pricing = turn.fork()
    pricing.consulted = {}
    _price(pricing, action, row)
    problems = [*turn.illegal(f"{row.id}.cost", message, hint, figures=pricing.consulted).problems]
    problems += [turn.rules.problem(rule, f"That is with {off} off.", span=turn.span) for rule, off in discounts]
    return Refusal(Outcome.ILLEGAL, *problems)


def sources_of(turn: Turn, kind: str) -> list[Action]:
    """The Actions that gain a kind of Token, each with the Token that it would take if it names one."""
    sources = []
    for row in turn.rules.actions.values():
        if row.gain[kind] and row.id in turn.vocabulary.wordings:
            gaps = turn.vocabulary.wordings[row.id][0].gaps
            if all(gap.slot == "token" for gap in gaps):
                token = first_held(turn, turn.player.tokens, PLASTIC) or PLASTIC[0]
                sources.append(Action(row.id, FrozenMap({gap.name: token for gap in gaps})))
    return sources
