"""Who wrote a message, and whether e may write a Play for its Player."""

import re
from typing import NamedTuple

from nomic.game.authors import author_of, is_timeout, player_of, proxies
from nomic.game.game import Game
from nomic.mail.mail import Mail
from nomic.mail.motions import Motion
from nomic.model.names import name_key


class Authority(NamedTuple):
    """`by` is for `@by`, if anyone is. `refusal` is why this sender may not make the Play, if e may not."""

    by: str = ""
    refusal: str = ""


def writers(game: Game, mail: Mail) -> list[str]:
    """The Players who write from this address. Failing that, one with no address whose name is on the From line."""
    addresses = game.addresses
    if known := [player for player in addresses if mail.sender in addresses[player]]:
        return known
    words = {name_key(word) for word in (mail.name, *mail.name.split(), mail.sender.partition("@")[0])}
    named = [player for player in game.players if name_key(player) in words and len(player) > 1]
    return named if len(named) == 1 and named[0] not in addresses else []


def mover(game: Game, mail: Mail, motion: Motion) -> Authority:
    """Whose proposal, vote or Buzz this is. Only an address will do to say so."""
    senders = [player for player, known in game.addresses.items() if mail.sender in known]
    if not senders:
        return Authority(refusal="it did not come from a Player's known address, which the Speaker gives with @address")
    if motion.named:
        senders = [player for player in senders if name_key(player) == name_key(motion.named)]
    if not senders:
        return Authority(refusal="it does not name the Player whose address it came from")
    if len(senders) > 1:
        return Authority(refusal="Players share that address, so it must name one of them")
    return Authority(senders[0])


def authority(game: Game, mail: Mail, play: str) -> Authority:
    addresses, player, senders = game.addresses, player_of(game, play), writers(game, mail)
    sender = senders[0] if senders else ""
    if player in senders:
        return Authority()
    if is_timeout(play) and (sender or player not in addresses):
        return Authority(sender)
    if not addresses:
        return Authority()
    others = proxies(game, player)
    label = re.search(r"\((.*)\)", author_of(play))
    for name in addresses:
        if label and name_key(name) == name_key(label[1]) and name not in senders:
            return Authority(refusal=f"This did not come from an address of {name}.")
    if sender in others or (sender and sender not in game.players):
        return Authority(sender)
    if player in addresses:
        return Authority(refusal=f"This did not come from an address of {player}.")
    if sender in addresses:
        return Authority(refusal=f"This came from {sender}, who may not play for {player}.")
    allowed = [name for name in others if game.direct(f"@by {name}").check(play, explain=False)]
    if allowed and all(name in addresses for name in allowed):
        return Authority(refusal=f"This did not come from the address of anyone who may play for {player}.")
    return Authority()
