"""Three rules that are written in Python, written again in the rule language, and judged side by side."""

from collections import Counter
from random import Random

from support import game

import nomic

GOLD_RUSH = """@enact 1.7.91 "Gold Rush": each Player remembers Stations called Claims;
[Gold Rush] is a Neutral Action; it needs my Station to be a Terminus;
it needs my Station not to be in (Edgware, High Barnet, Mill Hill East); it needs my Station not to be in my Claims;
then my Claims gain my Station and I gain 1 Gold"""
FREEZE = """@enact 1.7.92 "Freeze": the game remembers a flag called Frost, for a Round;
[Freeze] is a Post-Move Action, costing 2 Blue; it needs Frost not to hold; then Frost begins.
When I spend Tokens, if Frost holds, it needs the Tokens' Red to be 0 and the Tokens' Black to be 0"""
PICKET = '@enact 1.7.93 "Picket": before [Opening MC], it needs no Player to be at Chalk Farm'
PLAYERS = ("Rushton", "Garden", "Cryer")
RICH = " | ".join(f"@set {name} tokens 40 Re 40 Bu 40 Bk 40 Gr 40 Go | @set {name} at Oval (NT)" for name in PLAYERS)


def side_by_side(rule, names, actions, places, *, variants="", between=(), seeds=3, turns=30):
    """Play the same random Plays in both games. Count the Actions that stand, and the clauses that refuse one."""
    seen = Counter()
    for seed in range(seeds):
        chance = Random(seed)
        python = game(variants, f"@players {', '.join(PLAYERS)}", RICH)
        written = game(f"@players {', '.join(PLAYERS)}", RICH).direct(rule)
        for _ in range(turns):
            moved = f"@set {chance.choice(PLAYERS)} at {chance.choice(places)}"
            for directive in (moved, *(each for each in between if chance.random() < 0.3)):
                python, written = python.direct(directive), written.direct(directive)
            moves = [each.play for each in python.legal_moves() if "[" not in each.play]
            move = chance.choice(moves or [f"{python.to_play} : Pass"])
            action = chance.choice(actions)
            play = chance.choice([f"{move} {action}", move.replace(":", f": {action}", 1)])
            one, other = python.check(play, explain=False), written.check(play.replace(*names), explain=False)
            assert one.outcome == other.outcome, f"{written.record()}{play}\n{one.problems}\n{other.problems}"
            seen[action if one else one.problems[0].clause] += 1
            play = play if one else move
            python, written = python.play(play), written.play(play.replace(*names))
            assert standing(python) == standing(written), written.record()
        assert nomic.loads(written.gsd()).state == written.state
    return seen


def standing(played):
    state = played.state
    return [(each.tokens, each.lv) for each in state.players.values()], state.pieces, state.time, state.to_play


def test_token_running():
    places = ["Morden (NT)", "Edgware (NT)", "Stanmore (JL)", "Oval (NT)"]
    seen = side_by_side(GOLD_RUSH, ("Token Running", "Gold Rush"), ["[Token Running]"], places)
    assert {"[Token Running]", "1.4.4", "1.4.4/once", "1.4.4/excluded"} <= seen.keys()


def test_knip():
    actions = ["[Knip]", "[Knip]", "[Blocking Stockwell]", "[Blocking Kennington]"]
    seen = side_by_side(FREEZE, ("Knip", "Freeze"), actions, ["Oval (NT)"], turns=50)
    assert {"[Knip]", "[Blocking Stockwell]", "1.8", "1.8.a"} <= seen.keys()


def test_chalk_farm_denial():
    places, closing = ["Chalk Farm (NT)", "Oval (NT)", "Kilburn (JL)", "Leyton (CN)"], ["@set mc closed"] * 3
    seen = side_by_side(PICKET, ("", ""), ["[Opening MC]"], places, variants="@variants chalk-farm-84", between=closing)
    assert {"[Opening MC]", "2.2.4"} <= seen.keys()
