"""An atheris target for the Play, record, GSD and rule readers. It is not part of CI.

pip install atheris && python tests/fuzz/fuzz_readers.py CORPUS_FOLDER -max_total_time=600 -timeout=20

An empty folder is seeded from the examples. The first byte of an input chooses the reader.
With --rules it is seeded with rules alone. Each is followed by some Plays, after a blank line.
"""

import re
import sys
import tomllib
from pathlib import Path
from random import Random

import atheris

with atheris.instrument_imports(include=["nomic", "nomic_variants"]):
    import nomic
    from nomic.discovery import installed
    from nomic.storage.files import decode

    list(installed.working())

ROOT = Path(__file__).parents[2]
EXAMPLES = sorted((ROOT / "examples" / "variants").glob("*.mn"))
GAMES = [nomic.load(path).at_turn(3) for path in EXAMPLES]
RULE = b"\xfe"
OPENING = "@players Rushton, Garden\nRushton : [Home: Morden] Morden\nGarden : [Home: Oval] Oval\n"
OPENED = nomic.loads(OPENING + "@set Rushton tokens 9 Re 9 Bu 9 Gr 9 Bk\n")


def sound(verdict):
    """A fault inside a plugin comes back as a refusal, so it is looked for there."""
    assert not any("is broken" in problem.message[:60] for problem in verdict.problems), verdict.problems


def read_rule(text):
    rule, _, plays = text.partition("\n\n")
    try:
        game = OPENED.direct(f"@enact {rule}")
    except nomic.Refusal as refusal:
        sound(refusal)
        return
    for play in plays.splitlines()[:3]:
        sound(verdict := game.check(play, explain=False))
        if verdict:
            game = game.play(play)
    assert nomic.loads(game.gsd()).state == game.state


def read(data):
    try:
        text = decode(data[1:], "The input").text
    except nomic.Refusal:
        return
    if data[:1] == RULE:
        read_rule(text)
        return
    if data[:1] and data[0] < len(GAMES):
        game = GAMES[data[0]]
        sound(verdict := game.check(text))
        if verdict:
            game = game.play(text)
            assert nomic.loads(game.record()).state == game.state
        return
    result = nomic.replay(text, keep_going=True)
    for ruling in result.rulings:
        sound(ruling)
    if result.verdict.outcome == "legal":
        assert nomic.loads(result.game.gsd()).state == result.game.state


def rule_seeds():
    """The recovered rules and the page's examples, each with Plays that may set it off."""
    page = (ROOT / "docs" / "rule-language.md").read_text(encoding="utf-8")
    recovered = tomllib.loads((ROOT / "rulesets" / "recovered.toml").read_text(encoding="utf-8"))
    texts = [rule["text"] for rule in recovered.values()]
    for example in re.findall(r"`([^`\n]+ [^`\n]+)`", page):
        texts += [
            example,
            f"after a Move, {example}",
            f"[Trying <Player> at <Station>] is a Neutral Action; if {example}, I gain 1 Red",
        ]
    for text in texts:
        action = "[Trying Garden at Bank] " if "[Trying" in text else ""
        plays = f"Rushton : {action}[LV+1] South Wimbledon\nGarden : Pass"
        yield RULE + f'1.7.60 "Made Up": {" ".join(text.split())}\n\n{plays}'.encode()


RULE_SEEDS = list(rule_seeds())


def mutated(data, most, seed):
    """Half the time a rule is changed by whole words, so that more of them get past the parser."""
    chance = Random(seed)
    if data[:1] != RULE or chance.random() < 0.5:
        return atheris.Mutate(data, most)
    words, other = data.split(b" "), chance.choice(RULE_SEEDS).split(b" ")
    at, start = chance.randint(min(3, len(words)), len(words)), chance.randrange(len(other))
    words[at : at + chance.randrange(3)] = other[start : start + chance.randrange(4)]
    return b" ".join(words)[:most]


def dictionary():
    """The language's words, as libFuzzer takes them."""
    text = "".join(
        (ROOT / name).read_text(encoding="utf-8") for name in ("grammars/rule.lark", "docs/rule-language.md")
    )
    words = sorted(set(re.findall(r"[A-Za-z]+", text)))
    return "".join(f'" {word} "\n' for word in [*words, "'s", "<Tokens>", "<Number>", "999999999"])


def seed(folder):
    for number, data in enumerate(RULE_SEEDS):
        (folder / f"rule-{number}").write_bytes(data)
    if "--rules" in sys.argv:
        return
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from breaches.vanilla import BREACHES
    from support import conformance_cases, record

    inputs = [bytes([index]) + nomic.load(path).turns[3].text.encode() for index, path in enumerate(EXAMPLES)]
    texts = [path.read_text(encoding="utf-8") for path in EXAMPLES] + [game.gsd() for game in GAMES]
    texts += [record(text) for _, text in BREACHES] + [case["game"] for case in conformance_cases()]
    for number, data in enumerate(inputs + [b"\xff" + text.encode() for text in texts]):
        (folder / f"seed-{number}").write_bytes(data)


if __name__ == "__main__":
    corpus = Path(sys.argv[1])
    corpus.mkdir(exist_ok=True)
    if not any(corpus.iterdir()):
        seed(corpus)
    words = corpus.with_suffix(".dict")
    words.write_text(dictionary(), encoding="utf-8")
    atheris.Setup([*sys.argv, f"-dict={words}"], read, custom_mutator=mutated)
    atheris.Fuzz()
