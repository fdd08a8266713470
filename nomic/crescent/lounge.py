"""The Referee of a Lounge: members, rules and Section 0 as in a game, but no Plays. It notes what games must hear."""

import re
from collections.abc import Iterable
from contextlib import suppress
from datetime import datetime
from typing import Any, NoReturn

from attrs import evolve

from nomic.assembly import showing
from nomic.assembly.differences import FOR_A_VARIANT, differences
from nomic.assembly.proposals import Assembly
from nomic.crescent.changes import apply_change
from nomic.crescent.referee import Crescent
from nomic.crescent.results import members_of, read_result
from nomic.directives import kind_of
from nomic.engine.faults import BrokenPlugin
from nomic.engine.referee import Directive, Standing
from nomic.engine.table import Table
from nomic.model.clock import write_moment
from nomic.model.dated import time_of
from nomic.model.frozen_map import FrozenMap
from nomic.model.lounge import Lounge, Notice
from nomic.model.names import fold_space
from nomic.model.rules import Clause, Ruleset
from nomic.model.section import Section
from nomic.model.state import State, with_slice
from nomic.model.verdict import Envelope, Refusal, Verdict, unreadable
from nomic.vanilla import away_until, is_paused, people

# These reach the running games too.
_OF_A_MEMBER = ("resign", "inactive", "active", "away", "back")
_OF_EVERYONE = ("pause", "resume")
_SETTING = re.compile(r"(?i)\s*set\s+(?:proposal\s|kudos\s|.+\spoints\s)")


def _no_plays() -> NoReturn:
    raise unreadable("A Lounge has no Plays or position of its own.", "Name one of its games, such as club/first.mn.")


class LoungeReferee(Crescent):
    def judge(self, state: State, text: str, envelope: Envelope) -> NoReturn:
        _no_plays()

    def scene(self, state: State, last: Verdict | None) -> NoReturn:
        _no_plays()

    def _options(self, state: State, envelope: Envelope) -> NoReturn:
        _no_plays()

    def remedy(self, state: State, text: str, envelope: Envelope) -> None:
        return None

    # The record

    def _judge_directive(self, state: State, directive: Directive, envelope: Envelope) -> tuple[State, Verdict]:
        name, room = directive.name, kind_of(directive.name).room
        if name == "result":
            file, result = read_result(directive.value)
            lounge = state.get(Lounge)
            return _with(state, lounge._replace(results=lounge.results.without(file).set(file, result))), Verdict()
        if room == "rules":
            table = self.table(state, envelope)
            self.change(table, directive.words, 1)
            return table.freeze(), Verdict(events=table.events, remarks=table.remarks)
        is_known = name in ("players", "join", *_OF_A_MEMBER, *_OF_EVERYONE) or _SETTING.match(directive.words)
        if room != "assembly" and not is_known:
            _no_plays()
        member = ""
        if name in _OF_A_MEMBER:
            member = self.player_named(state, re.split(r"(?i)\s+until\s", directive.value)[0])
        if name == "resign":
            after, verdict = self._without(state, member), Verdict(remarks=(f"{member} leaves the Lounge.",))
        else:
            after, verdict = super()._judge_directive(state, directive, envelope)
        if member or name in _OF_EVERYONE:
            notice = Notice(f"@{fold_space(directive.words)}", member, time_of(envelope)[0])
            after = _with(after, after.get(Lounge).with_notice(notice))
        return evolve(after, to_play=None), verdict

    def _without(self, state: State, member: str) -> State:
        """The last member but one may leave, and nobody wins by it."""
        if people(state) == [member] or member not in people(state):
            raise unreadable(f"{member} cannot resign, since a Lounge needs a member.")
        pieces = FrozenMap({name: piece for name, piece in state.pieces.items() if piece.owner != member})
        return evolve(state, players=state.players.without(member), pieces=pieces)

    def amend(self, state: State, key: str, value: str) -> State:
        table = self.table(state)
        try:
            self.change(table, f"amend {key.strip()} = {value.strip()}", 1)
        except Refusal as refusal:
            raise Refusal(refusal.outcome, *(evolve(each, span=None) for each in refusal.problems)) from None
        return table.freeze()

    def change(self, table: Table, text: str, offset: int) -> None:
        """A change that Vanilla cannot take stands if a Variant can, and is then for that Variant's games."""
        trial = table.fork()
        try:
            apply_change(trial, self.language, text, offset)
        except Refusal as refusal:
            if isinstance(refusal, BrokenPlugin) or not self._change_a_variant(table, text):
                raise
            return
        notice = Notice(_as_a_directive(text, table.rules, trial.rules), is_change=True)
        table.rules, table.events, table.remarks = trial.rules, trial.events, trial.remarks
        table.put(table.get(Lounge).with_notice(notice))

    def _change_a_variant(self, table: Table, text: str) -> bool:
        if found := re.match(r"(?i)\s*@?enact\s+", text):
            from nomic.rule_language.reading import with_number

            text = f"enact {with_number(text[found.end() :], table)}"
        for plugin, other in self.others():
            if not isinstance(other, Crescent):
                continue
            trial = other.table(other.start(), Envelope(explain=False))
            if not _might_take(other, trial, text):
                continue
            for line in self.rules_for_a_new_game(table.freeze()):
                with suppress(Refusal):
                    apply_change(trial, other.language, line, 0)
            was = trial.rules
            try:
                apply_change(trial, other.language, text, 0)
            except Refusal:
                continue
            name = plugin.text.heading.name
            changes = "; and ".join(differences(was, trial.rules)) or "leave the rules as they are"
            said = f"hold only in games of {name}, and there {changes}"
            lounge = table.get(Lounge)
            notice = Notice(_as_a_directive(text, was, trial.rules), is_change=True, variant=name)
            table.put(lounge.with_notice(notice))
            ref = f"0.10.b/{len(lounge.notices) + 1}"
            clause = Clause(ref, f"For {name}", "house", "enacted in this Lounge", said, FOR_A_VARIANT)
            table.rules = evolve(table.rules, clauses={**table.rules.clauses, ref: clause})
            table.remark(f"This is only for games of {name}.")
            return True
        return False

    def rules_for_a_new_game(self, state: State) -> list[str]:
        return [*self.house_rules(state), *(notice.text for notice in state.get(Lounge).notices if notice.variant)]

    # Showing

    def standing(self, state: State) -> Standing:
        return Standing(tuple(people(state)), None, (), is_over=False)

    def deadline(self, state: State) -> datetime | None:
        return None

    def away(self, state: State) -> dict[str, datetime]:
        table = self.table(state)
        return {name: until for name in people(state) if (until := away_until(table, name))}

    def is_paused(self, state: State) -> bool:
        return is_paused(self.table(state))

    def describe(self, state: State) -> dict[str, Any]:
        away = self.away(state)
        members = {
            name: member._asdict() | {"away_until": write_moment(away[name]) if name in away else None}
            for name, member in members_of(state).items()
        }
        return {
            "members": members,
            "proposals": showing.described(state.get(Assembly)),
            "enacted": {rule.number: rule.title for rule in state.rules._written.values()},
            "paused": self.is_paused(state),
            "to_play": None,
            "winners": [],
        }

    def sections(self, state: State) -> Iterable[Section]:
        away, rows = self.away(state), []
        ranked = sorted(members_of(state).items(), key=lambda each: (-each[1].points, -each[1].wins, -each[1].kudos))
        for name, member in ranked:
            status = f"away until {write_moment(away[name])}" if name in away else ""
            rows.append(
                (name, *map(str, (member.points, member.wins, member.kudos)), status if member.active else "Inactive")
            )
        yield Section("Standings", rows, ("Member", "Points", "Wins", "Kudos", "Status"))
        yield Section("Paused", [("Every clock is stopped.",)] if self.is_paused(state) else [])
        yield next(showing.sections(state.get(Assembly), people(state)))
        yield Section("Our Rules", [(line,) for line in self.our_rules(state)])

    def our_rules(self, state: State) -> Iterable[str]:
        rules = state.rules
        for rule in rules._written.values():
            yield f"{rule.number} {rule.title}: {rules.clauses[rule.number].text}"
        for key, value in rules.amendments.items():
            yield f"{key} = {value}"
        for notice in state.get(Lounge).notices:
            if notice.variant:
                yield f"In games of {notice.variant}: {notice.text.removeprefix('@')}"


def _with(state: State, lounge: Lounge) -> State:
    return evolve(state, slices=with_slice(state.slices, lounge))


def _might_take(other: Crescent, table: Table, text: str) -> bool:
    """Trying a Variant in full means giving it all of the Lounge's rules first, so most are ruled out at a glance."""
    try:
        apply_change(table.fork(), other.language, text, 0)
    except Refusal as refusal:
        # It may rest on one of the Lounge's own rules.
        return refusal.problems[0].kind in ("unknown-name", "unknown-action") or text.lower().startswith("repeal")
    return True


def _as_a_directive(change: str, old: Ruleset, new: Ruleset) -> str:
    """A rule is passed on with its number, and in the words that mean the same whoever is playing."""
    text = fold_space(change).removeprefix("@")
    if text.lower().startswith("enact"):
        for number, rule in new._written.items():
            if number not in old._written or old._written[number].text != rule.text:
                return str(rule)
    return f"@{text}"
