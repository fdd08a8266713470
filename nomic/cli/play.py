"""nomic play"""

import io
import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from random import Random

import click

import nomic
from nomic.bots import BOTS, candidates, hint, seat_of, with_posting_time
from nomic.cli import inputs, output
from nomic.game.highlights import termini_to_run
from nomic.game.record_file import read_record
from nomic.lounge.doors import door_to
from nomic.model.names import counted, did_you_mean, listed, name_key, quoted
from nomic.model.verdict import unreadable
from nomic.notation.plays import is_signed
from nomic.records.game_so_far import refused
from nomic.speaker.door import Door
from nomic.speaker.news import what_next
from nomic.speaker.questions import ask
from nomic.speaker.stamps import now
from nomic.speaker.writers import SPEAKER
from nomic.views.surroundings import surroundings
from nomic.views.verdicts import verdict_lines

_HELP = """\
Type a Play; your own name may be left off. Tab completes Actions, Stations and Players. Or:
  hint            a good Play, and any threat
  moves [ACTIONS] where you can go, or where you can after some Actions
  to STATION      the cheapest Play to there
  actions [PLAY]  the Actions open now, or after the start of a Play; `actions all` adds the rest
  termini         where you can still run Tokens, nearest first
  map [STATION]   the Lines around you or a Station, and what stands where
  rule [WORDS]    look a rule up by number or word, or list the Actions
  state           the Game State Document
  undo            take back the last thing that you did, and whatever bots did after it
  quit            stop; every Play is already saved"""
_COMMANDS = ("help", "hint", "moves", "to", "actions", "termini", "map", "rule", "state", "undo", "quit")
# Bots with no person among them stop to be looked at after so many Turns.
_LONGEST_RUN = 1000


@click.command("play", epilog="Example: nomic play game.mn --bot Garden")
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--bot", "bots", multiple=True, metavar="PLAYER[=random]", help="Give this Player's seat to a bot. Repeatable."
)
@click.option("--seed", type=int, help="Make the bots repeatable.")
def command(file: Path, bots: tuple[str, ...], seed: int | None) -> None:
    """Play a game in the terminal. Every Play is saved as it is made."""
    if not file.exists():
        raise unreadable(f"There is no {file}.", f"Start it first: nomic new {file} Rushton Garden")
    _Terminal(file, bots, Random(seed)).run()


def _able(game: nomic.Game) -> set[str]:
    """Whoever is to play; or, where there is no order, all who have a legal Move."""
    return {player} if (player := game.to_play) else {move.player for move in game.legal_moves()}


class _Terminal:
    """One game, played at the prompt. `bots` has the name of the bot in each seat that has one."""

    def __init__(self, file: Path, bots: tuple[str, ...], chance: Random) -> None:
        self.file, self.chance = file, chance
        self.game = inputs.sound_game(nomic.replay(read_record(file).text, file.absolute().parent), str(file), False)
        self.bots = dict(map(self._seat, bots))

    def _seat(self, given: str) -> tuple[str, str]:
        name, _, bot = given.partition("=")
        if (bot or "planner") not in BOTS:
            raise unreadable(f"There is no bot called {quoted(bot)}.", f"Choose {listed(BOTS, 'or')}.")
        for player in self.game.players:
            if name_key(player) == name_key(name):
                return player, bot or "planner"
        meant = did_you_mean(name, self.game.players) or f"--bot takes a Player: {listed(self.game.players, 'or')}."
        raise unreadable(f"No Player is called {quoted(name)}.", meant)

    def _is_bot(self, player: str) -> bool:
        return seat_of(self.game, player) in self.bots

    def _now(self) -> datetime:
        """Where the rules make Players wait, the clock runs ahead among bots, so that nobody need."""
        game, moment = self.game, now()
        if not self.bots or game.to_play or not game.last_posted or not game.needs_posting_time():
            return moment
        later, longest = with_posting_time(game), candidates(game)[:1]
        may_play = [any(move.player in longest for move in each.legal_moves()) for each in (game.posted(moment), later)]
        if later.last_posted and (may_play == [False, True] or game.last_posted > moment):
            return later.last_posted
        return moment

    def _ready(self) -> nomic.Game:
        return Door.of(self.game, self._now()).ready(SPEAKER, position=self.game)

    def _person(self) -> str | None:
        """The person whose Play is awaited."""
        able = _able(self._ready())
        waiting = [player for player in candidates(self.game) if not self._is_bot(player)]
        return next((player for player in waiting if player in able), waiting[0] if waiting else None)

    def run(self) -> None:
        output.say(self.game.aim, "strong")
        output.say('Type a Play, or "help".', "quiet")
        prompt = self._asker()
        with suppress(EOFError):
            while True:
                try:
                    self._let_bots_play()
                    if self.game.is_over:
                        output.say(what_next(self.game), "strong")
                    with suppress(KeyboardInterrupt):
                        if not self._obey(prompt().strip()):
                            return
                except nomic.Refusal as refusal:
                    output.print_lines(verdict_lines(refused(refusal)))
                    if self.bots and self.game.to_play and self._is_bot(self.game.to_play):
                        output.leave(refused(refusal))

    def _asker(self) -> Callable[[], str]:
        if not sys.stdin.isatty():
            if isinstance(sys.stdin, io.TextIOWrapper):
                sys.stdin.reconfigure(encoding="utf-8-sig", errors="surrogateescape")
            return input
        from prompt_toolkit import PromptSession

        from nomic.cli.completion import PlayCompleter

        session: PromptSession[str] = PromptSession(
            completer=PlayCompleter(lambda: self.game, _COMMANDS), complete_while_typing=False
        )
        return lambda: session.prompt(f"{self._person() or ''}> ", bottom_toolbar=self._status())

    def _status(self) -> str:
        player, data = self._person(), self.game.describe()
        facts = data.get("players", {}).get(player, {})
        pieces = [
            f"{p['station']} ({p['line']})"
            for name, p in data.get("pieces", {}).items()
            if p.get("line") and (name.startswith(str(player)) or len(data["pieces"]) == 1)
        ]
        tokens = " ".join(f"{number} {kind}" for kind, number in facts.get("tokens", {}).items() if number)
        return " | ".join(
            filter(None, (*pieces, f"LV {facts['lv']}" if "lv" in facts else "", tokens, "help  hint  undo  quit"))
        )

    def _let_bots_play(self) -> None:
        for _ in range(_LONGEST_RUN):
            ready = self._ready()
            if not (play := next(filter(None, self._bot_plays(ready)), None)):
                return
            self._submit(play)

    def _bot_plays(self, ready: nomic.Game) -> Iterator[str | None]:
        """The Plays of those bots that have waited longer than any person who could play."""
        able = _able(ready)
        for player in (player for player in candidates(ready) if player in able):
            if not self._is_bot(player):
                return
            yield BOTS[self.bots[seat_of(ready, player)]](ready, player, self.chance)

    @contextmanager
    def _door(self) -> Iterator[Door]:
        """Nothing is done at a Door to a game other than the one that was shown."""
        with door_to(self.file, self._now(), self.game) as door:
            if door.text() != self.game.record():
                self.game = inputs.sound_game(door.replayed, str(self.file), False)
                message = f"{self.file} has changed, so that was not saved."
                raise unreadable(message, "The game now stands as the file has it.")
            yield door
        output.tell(*door.warnings)
        self.game = door.game()

    def _submit(self, text: str) -> None:
        with self._door() as door:
            receipt = door.submit(text, SPEAKER)
            if receipt.is_taken:
                door.tend(self.bots)
        if not receipt.is_taken:
            output.print_lines(verdict_lines(receipt.verdict, numbered=False), self.game.colours())
        for each in door.news:
            output.print_lines(verdict_lines(each.verdict), self.game.colours())

    def _undo(self) -> None:
        with self._door() as door:
            undone = door.undo(self.bots, is_tended=True)
        for each in undone:
            output.say(f"Took back: {' '.join(each.entry.text.split())}")

    def _signed(self, ready: nomic.Game, draft: str) -> str:
        """Where anyone may play, a draft with no name is that of the person at the prompt."""
        person = self._person()
        return f"{person} : {draft}" if person and not ready.to_play and not is_signed(draft) else draft

    def _show_termini(self) -> None:
        termini = termini_to_run(self.game, player) if (player := self._person()) else []
        if not termini:
            output.say("There is nowhere to run Tokens.", "quiet")
        for name, distance in termini:
            output.say(name if distance is None else f"{name}, {counted(distance, 'Station')} away")

    def _show_map(self, name: str) -> None:
        scene = self.game.scene()
        if scene.rows:
            output.print_document(self.game.sections(with_position=False), self.game.colours())
            return
        if name:
            names = [site.name for site in scene.sites]
            if not (sites := [site for site in names if name_key(site) == name_key(name)]):
                raise unreadable(f"No Station is called {quoted(name)}.", did_you_mean(name, names))
        else:
            owners = ("", self._person())
            sites = [mark.site for mark in scene.marks if mark.kind == "piece" and mark.owner in owners]
        output.print_lines(surroundings(scene, list(dict.fromkeys(sites))), self.game.colours())

    def _answer(self, ready: nomic.Game, question: str, about: str) -> None:
        lines, sections = ask(ready, question, about)
        output.print_lines(lines, ready.colours())
        if sections:
            output.print_document(sections)

    def _obey(self, line: str) -> bool:
        """False if the line says to stop."""
        word, _, rest = line.partition(" ")
        word, rest, ready = word.lower(), rest.strip(), self._ready()
        match "play" if rest.startswith(":") else word:
            case "":
                pass
            case "quit" | "exit":
                return False
            case "help" | "?":
                output.print_lines([(text, "")] for text in _HELP.splitlines())
            case "hint":
                advice = hint(ready, player, self.chance) if (player := self._person()) else None
                output.print_lines(
                    ([(text, "hint")] for text in (advice or "There is no Play to make.").splitlines()), ready.colours()
                )
            case "actions" if rest.lower() not in ("all", "--all"):
                self._answer(ready, word, self._signed(ready, rest))
            case "actions" | "moves" | "to":
                self._answer(ready, word, rest)
            case "rule" | "rules":
                self._answer(ready, "rule", rest)
            case "termini":
                self._show_termini()
            case "map":
                self._show_map(rest)
            case "state":
                output.print_document(self.game.sections(with_position=False), ready.colours())
            case "undo":
                self._undo()
            case _ if line.startswith("@") or is_signed(line):
                self._submit(line)
            case _:
                self._submit(f"{self._person() or 'Nobody'} : {line}")
        return True
