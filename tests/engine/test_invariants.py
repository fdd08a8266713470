"""A state machine plays every Action, and holds what must always be true."""

from collections import Counter

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from support import BALHAM, game

import nomic
from nomic.model.tokens import Tokens
from nomic.vanilla import token_stacks

NAMES = ("Rushton", "Garden", "Cryer")
IDS = [id for id in nomic.new_game(NAMES).action_ids() if id != "lost"]
RICH = "tokens 30 Bk 30 Re 30 Bu 12 Gr 40 Br 5 Si 9 Go"
SCENES = [
    "@set Rushton at Neasden towards Dollis Hill | @set Garden at Dollis Hill | @set Cryer at Willesden Green | @set Cryer loop",
    "@set Rushton at Victoria (VC) towards Green Park | @set Garden at Green Park (VC) | @set Cryer at Oxford Circus (VC)"
    " | @set stack Green Park ReBu | @set stack Epping ReBu | @set wild Bank | @set Rushton carrying Spoon Clamp",
    "@set Rushton at Totteridge towards High Barnet | @set Garden at Morden | @set Cryer at Colliers Wood"
    " | @set Garden trail Morden | @set cascade on | @set bridges up | @set circle clockwise",
    "@set Rushton at Stockwell (VC) towards Brixton | @set Garden at Brixton | @set Cryer at Vauxhall | @set Garden home Oval"
    " | @set stack Brixton ReBu | @set stack Epping ReBu | @set wild Bank | @set Rushton home Epping"
    " | @set Rushton carrying Chocolate Bar, Money Belt",
    "@set Rushton at Dollis Hill | @set Garden at Finsbury Park (VC) | @set Cryer at Wood Green",
    "@set Rushton at Arsenal towards Finsbury Park | @set Garden at Manor House | @set Cryer at Wood Green",
    "@set Rushton at Tooting Broadway towards Morden | @set cascade on",
]


def scene(text):
    wealth = " | ".join(f"@set {name} {RICH} | @set {name} charge 120 | @set {name} lv 1" for name in NAMES)
    return game(f"@players {', '.join(NAMES)}", wealth, text)


def plays_with(position, id):
    """Whole legal Plays that hold an Action."""
    early = [move for start in position.legal_actions("", [id])[:3] for move in position.legal_moves(start.play)[:3]]
    return early + [play for move in position.legal_moves()[:4] for play in position.legal_actions(move, [id])[:3]]


def holdings(state):
    held = {name: player.tokens for name, player in state.players.items()}
    return held | {f"Stack at {at}": sum(map(Tokens.of, stack), Tokens()) for at, stack in token_stacks(state).items()}


class Vanilla(RuleBasedStateMachine):
    @initialize(text=st.sampled_from(SCENES))
    def set_up(self, text):
        self.game = scene(text)

    @precondition(lambda self: self.game.to_play)
    @rule(ids=st.lists(st.sampled_from(IDS), min_size=3, max_size=3), data=st.data())
    def play(self, ids, data):
        options = next(filter(None, (plays_with(self.game, id) for id in ids)), None) or self.game.legal_moves()
        before, self.game = self.game, self.game.play(data.draw(st.sampled_from(options)))
        ledger = holdings(before.state)
        for event in self.game.turns[-1].events:
            if event.tokens:
                ledger[event.holder] = ledger.get(event.holder, Tokens()) + Tokens(event.tokens)
        assert {k: v for k, v in ledger.items() if v} == {k: v for k, v in holdings(self.game.state).items() if v}

    @precondition(lambda self: self.game.to_play)
    @rule(data=st.data())
    def refused_play(self, data):
        """A Play that is refused at its very end, after much has been done to the Table, leaves nothing behind."""
        good = data.draw(st.sampled_from(self.game.legal_moves())).play
        was, due = self.game.gsd(), self.game.check(good)
        refusal = self.game.check(f"{good} [Discarding Railcard] [Giving 9999 Gold Tokens to Rushton]")
        assert refusal.outcome == "illegal"
        assert (self.game.gsd(), self.game.check(good)) == (was, due)

    @invariant()
    def nothing_is_negative(self):
        for player in self.game.state.players.values():
            assert min(*player.tokens.counts, player.lv, player.charge, player.points) >= 0

    @invariant()
    def stacks_keep_their_limits(self):
        stacks = token_stacks(self.game.state)
        assert len(stacks) <= 12
        assert all(1 <= len(stack) <= 6 for stack in stacks.values())

    @invariant()
    def there_is_one_drone_stick_at_most(self):
        assert Counter(item for p in self.game.state.players.values() for item in p.possessions)["Drone Stick"] <= 1

    @invariant()
    def whoever_is_to_play_can(self):
        assert bool(self.game.legal_moves()) != bool(self.game.winners)

    @invariant()
    def the_record_replays_to_the_same_state(self):
        assert nomic.loads(self.game.record()).state == self.game.state


TestVanilla = Vanilla.TestCase
TestVanilla.settings = settings(max_examples=25, stateful_step_count=15)


def test_the_scenes_let_the_machine_play_every_action():
    scenes = [scene(text) for text in SCENES]
    assert [id for id in IDS if not any(plays_with(each, id) for each in scenes)] == []


def test_the_drone_has_a_first_move():
    start = game(BALHAM, "@set Garden carrying Drone Stick | @set turn Drone")
    assert {"Bank", "Epping"} < {move.destination for move in start.legal_moves()}
