"""One address for a whole Lounge: pass each message to the right record, or do what it asks."""

import re
from datetime import datetime
from functools import cached_property
from pathlib import Path

from nomic.game.loading import loads
from nomic.game.record_file import read_record
from nomic.lounge.digest import digest_of
from nomic.lounge.doors import door_to
from nomic.lounge.folder import FILE
from nomic.lounge.overview import Overview, overview
from nomic.lounge.starting import rematch, start_game
from nomic.mail import alerts, routing
from nomic.mail.acting import back_to, reply_from
from nomic.mail.intake import finder_for
from nomic.mail.ledger import Ledger
from nomic.mail.mail import Mail
from nomic.mail.questions import answer_to_help, in_lines, questions_in, state_of
from nomic.mail.replies import Mailbox, Reply, is_address
from nomic.mail.requests import HELP, Request, requests_in
from nomic.mail.robots import looks_like_a_program
from nomic.mail.routing import name_of
from nomic.mail.wishes import wishes_in
from nomic.model.names import fold_space, listed, name_key, quoted
from nomic.model.verdict import Refusal, unreadable
from nomic.speaker.news import what_next
from nomic.speaker.writers import SPEAKER, Barred
from nomic.storage.files import StorageFailure
from nomic.views.plain import plain_document

_ERRANDS = ("new", "rematch", "join", "admit", "decline")
_MOST_APPLICANTS = 50


class Desk:
    """One message at a Lounge. `names` are the members who write from its address."""

    def __init__(self, folder: Path, mail: Mail, now: datetime, mailbox: Mailbox, ledger: Ledger) -> None:
        self.folder, self.now, self.mailbox, self.ledger = folder, now, mailbox, ledger
        self.requests, self.mail = requests_in(mail)
        self.addresses = digest_of(folder).addresses
        self.games = overview(folder).games
        self.wishes = wishes_in(read_record(folder / FILE).text)
        self.names = [name for name, known in self.addresses.items() if mail.sender in known]
        self.is_believed = not (mail.is_forged or mail.is_doubted)
        self.is_speaker = mail.sender == self.wishes.speaker
        # "Game on!" names no game.
        self.requests = [each for each in self.requests if each.word != "game" or self._called(each.of)]

    def reply(self, given: str) -> Reply | None:
        """`given` is the name of the file that the robot was started with, which may be one of the games."""
        is_known = self.names or self.is_speaker
        if not is_known and (not self.is_believed or looks_like_a_program(self.mail.sender)):
            return None
        named = [file for each in self.requests if each.word == "game" for file in self._called(each.of)]
        named = named or self._called(given) or routing.named_by(self.mail, self.names, self.games)
        errands = [each for each in self.requests if each.word in _ERRANDS]
        try:
            reply = self._business(list(dict.fromkeys(named)))
            if errands and not reply:
                reply = self._errand(errands.pop(0), named)
        except _Declined as declined:
            self.ledger.handled[self.mail.mark] = ""
            return Reply([back_to(self.mail)], declined.subject, f"{declined.words}\nNothing was done.\n")
        if reply and errands:
            left = in_lines(*(f"Not taken: {quoted(each.line)}. Send it in a message of its own." for each in errands))
            reply = reply._replace(body=f"{left}\n{reply.body}")
        return reply

    def _called(self, name: str) -> list[str]:
        return routing.files_called(name, self.games)

    # Plays, proposals, votes and questions

    def _business(self, named: list[str]) -> Reply | None:
        requests = [each for each in self.requests if each.word not in (*_ERRANDS, "game", "lounge", "resign")]
        blank = loads("@players Rushton, Garden\n")
        finder = finder_for(blank, self.addresses)
        found = list(finder.postings(self.mail.own or ""))
        asked = questions_in(self.mail, blank)
        questions = {question.word for question in asked}
        if checks := [question.about for question in asked if question.word == "check"]:
            found += finder.postings("\n\n".join(checks))
        motions = [posting.motion for posting in found if posting.motion]
        words = {each.word for each in self.requests}
        has_play = any(not each.motion and (each.is_meant or not each.skipped) for each in found)
        is_for_game = has_play or "ruling" in words or any(motion.head == "@buzz" for motion in motions)
        heads = {motion.head for motion in motions}
        if "@resign" in heads and "check" not in questions:
            return self._at(self._resigned_from(named, is_for_game), requests)
        if is_for_game and heads & {"@active", "@inactive"}:
            raise _Declined("Going Active or Inactive is for the whole Lounge.", "Send it in a message of its own.")
        if is_for_game or (not motions and not requests and questions & {"moves", "moves to", "actions", "check"}):
            return self._at(self._game_meant(named, is_ruling="ruling" in words), requests)
        if motions or requests:
            return self._at(FILE, requests)
        if "help" in questions:
            return Reply([back_to(self.mail)], "the referee's answer", HELP + answer_to_help())
        if "lounge" in words or (questions == {"state"} and len(named) != 1):
            return Reply([back_to(self.mail)], "the state of the Lounge", self._state())
        if words.intersection(_ERRANDS) and not questions:
            return None
        # What seems to be chat may be a Play in a Variant's own notation.
        files = named or routing.likely_for(self.names, self.games)
        if len(files) == 1 and not self.games[files[0]].fault:
            return self._at(files[0], [])
        return self._at(FILE, [])

    def _at(self, file: str, requests: list[Request]) -> Reply | None:
        reply = reply_from(self.folder / file, self.mail, requests, self.now, self.mailbox, self.wishes)
        if not reply:
            return None
        if file != FILE:
            reply = reply._replace(file=file)
        if not reply.lounge_news:
            return reply
        tells = [*reply.tells, *alerts.told_by(reply.lounge_news, self._lounge.game)]
        reply = reply._replace(tells=tells, body=f"{reply.body}\n{self._state()}" if file == FILE else reply.body)
        if self.mailbox.list_address:
            return reply
        members = self.wishes.listening(self.addresses, self._lounge.members)
        return reply._replace(unseen=[*reply.unseen, *members])

    @cached_property
    def _lounge(self) -> Overview:
        """As it is once the message has been acted on."""
        return overview(self.folder)

    def _state(self) -> str:
        return plain_document(self._lounge.sections())

    def _game_meant(self, named: list[str], is_ruling: bool) -> str:
        if file := routing.marked_with(self.mail, self.folder, self.games):
            return file
        if self.mail.mark in self.ledger.handled:
            raise _Declined("This message came before.", "If you still mean it, send it as a new message.")
        running = [file for file, game in self.games.items() if not game.is_over]
        if is_ruling and not named:
            files = [file for file in running if self.games[file].mark and alerts.buzzed(self.folder / file)]
            files = files or running
        else:
            files = named or routing.likely_for(self.names, self.games) or running
        return self._only(files, "No game is being played in this Lounge just now.")

    def _only(self, files: list[str], if_none: str) -> str:
        if not files:
            raise _Declined(if_none)
        if len(files) > 1:
            names = listed([name_of(file) for file in files[:20]])
            hint = f'Send it again with its game as the Subject, or with a line such as "game {name_of(files[0])}".'
            raise _Declined(f"This could be for any of these games: {names}.", hint, "which one is this for?")
        return files[0]

    def _resigned_from(self, named: list[str], is_for_game: bool) -> str:
        """The record to resign in. A member cannot take it back, so it is never guessed."""
        lines = fold_space(self.mail.own or "").lower()
        what = next((each.of.lower() for each in self.requests if each.word == "resign"), "")
        what = what.removeprefix("the ").removeprefix("this ")
        if what == "lounge" or (not what and re.search(r"resign from th(?:e|is) lounge", lines)):
            files = [FILE]
        elif what == "game" or (not what and re.search(r"resign from th(?:e|is) game", lines)):
            files = named
        else:
            files = self._called(what.removeprefix("game "))
        if len(files) != 1 or (is_for_game and named != files):
            hint = 'Write "resign from (a game)", or "resign from the Lounge" to leave it and all its games.'
            raise _Declined("It is not clear what you are resigning from.", hint, "resign from what?")
        return files[0]

    # What is asked of the Lounge itself

    def _errand(self, request: Request, named: list[str]) -> Reply:
        if not self.is_believed:
            raise _Declined("This may not have come from the address on its From line.", "Send it from there.")
        try:
            if request.word == "join":
                return self._apply(request)
            if request.word in ("admit", "decline"):
                return self._decide(request)
            return self._start(request, named)
        except StorageFailure:
            raise
        except Refusal as refusal:
            raise _Declined(refusal.problems[0].message, refusal.problems[0].hint) from None

    def _start(self, request: Request, named: list[str]) -> Reply:
        if len(self.names) != 1:
            raise Barred("Only a member can start a game, from an address of their own.", "Write: join as (your name)")
        mark, starter = self.mail.mark, self.names[0]
        file = self.ledger.handled.get(mark) or routing.marked_with(self.mail, self.folder, self.games)
        is_repeat, remarks = file in self.games, list[str]()
        if is_repeat:
            game = loads(read_record(self.folder / file).text, self.folder)
        else:
            if mark in self.ledger.handled:
                raise unreadable("This message came before.", "If you still mean it, send it as a new message.")
            if request.word == "rematch":
                started = rematch(self.folder, self._played(request, named), self.now)
            else:
                others = [name for name in request.others if name_key(name) not in (name_key(starter), "me")]
                players = [starter, *others] if request.others else []
                marked = [f"@message {mark}"]
                started = start_game(self.folder, request.of, players, request.variants, marked, moment=self.now)
            file, game, remarks = Path(started.file).name, started.game, list(started.remarks)
            self.ledger.handled[mark] = file
        said = in_lines(f"{starter} has started the game {name_of(file)}.", *remarks, what_next(game))
        readers = [address for name in (starter, *game.players) for address in self.addresses.get(name, ())]
        tells = [alert.key for alert in alerts.of_game(game, self.now, file)]
        to = [self.mailbox.list_address]
        return Reply(to, "a game is started", f"{said}\n{state_of(game)}", readers, file, tells, is_repeat)

    def _played(self, request: Request, named: list[str]) -> str:
        files = self._called(request.of) if request.of else named
        own = [file for file, game in self.games.items() if game.is_over and self.names[0] in game.players]
        said = "A rematch is of a finished game that you played in, and this names none."
        if own:
            said += f" Yours are {listed(file.removesuffix('.mn') for file in own)}."
        if request.of or named:
            own = [file for file in own if file in files]
        return self._only(own, said)

    def _apply(self, request: Request) -> Reply:
        if self.names:
            raise unreadable(f"You are a member already, as {self.names[0]}.")
        name, applicants = request.of or " ".join(request.others), self.ledger.applicants
        if not name:
            raise unreadable("This needs the name that you would play under.", "Write: join as (your name)")
        with door_to(self.folder, self.now, saves=False) as door:
            if not (verdict := door.trial().submit(f"@join {name}", SPEAKER).verdict):
                raise verdict.refusal()
        if len(applicants) >= _MOST_APPLICANTS and self.mail.sender not in applicants:
            raise unreadable("Too many people are waiting to join.", "Ask the Speaker yourself.")
        is_repeat = applicants.get(self.mail.sender) == name
        applicants[self.mail.sender] = name
        alert = alerts.of_applicant(name, self.mail.sender)
        if not self.wishes.speaker:
            said = "Your request is kept, but the referee has no address for the Speaker. Please tell them yourself.\n"
            return Reply([self.mail.sender], alert.subject, said)
        speaker = [] if alert.key in self.ledger.told else [self.wishes.speaker]
        return Reply([self.mail.sender], alert.subject, alert.words(), speaker, "", [alert.key], is_repeat)

    def _decide(self, request: Request) -> Reply:
        if not self.is_speaker:
            raise Barred("Only the Speaker may do that.", "Their address is the one in the Lounge's @speaker line.")
        applicants = self.ledger.applicants
        waiting = [address for address, name in applicants.items() if name_key(request.of) == name_key(name)]
        addresses = [address.lower() for address in request.others] or waiting
        if request.word == "decline" and waiting:
            for address in waiting:
                del applicants[address]
            said = in_lines(f"The Speaker has not admitted {request.of} to the Lounge.")
            return Reply([], "a request to join is declined", said, [self.mail.sender, *waiting])
        if routing.marked_with(self.mail, self.folder, [FILE]):
            return Reply([self.mail.sender], "a member joins", "That was done already.\n", is_repeat=True)
        if len(addresses) != 1 or not is_address(addresses[0]) or request.word == "decline":
            hint = "To say whom you admit, write: admit (a name) (an address)"
            raise unreadable(f"{len(waiting) or 'No'} requests to join are waiting in that name.", hint)
        name = applicants[addresses[0]] if addresses[0] in waiting else request.of
        with door_to(self.folder, self.now) as door:
            door.mark(self.mail.mark)
            for directive in (f"@join {name}", f"@address {name} {addresses[0]}"):
                if not (verdict := door.submit(directive, SPEAKER).verdict):
                    raise verdict.refusal()
        applicants.pop(addresses[0], None)
        said = in_lines(f"{name} has joined the Lounge.", 'For what a member can do, send the one word "help".')
        members = self.wishes.listening(self.addresses, self._lounge.members)
        readers = [self.mail.sender, *addresses, *members]
        return Reply([], "a member joins", f"{said}\n{self._state()}", readers)


class _Declined(Exception):
    """The message is answered with this reason. A `Refusal` would have it delivered again."""

    def __init__(self, message: str, hint: str = "", subject: str = "nothing was taken") -> None:
        super().__init__(message)
        self.words, self.subject = in_lines(message, hint), subject
