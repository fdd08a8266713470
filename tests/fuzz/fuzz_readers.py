"""An atheris target for the Play, record and GSD readers. It is not part of CI.

pip install atheris && python tests/fuzz/fuzz_readers.py CORPUS_FOLDER -max_total_time=600 -timeout=20

An empty folder is seeded from the examples. The first byte of an input chooses the reader.
"""

import sys
from pathlib import Path

import atheris

with atheris.instrument_imports(include=["nomic", "nomic_variants"]):
    import nomic
    from nomic.discovery import installed
    from nomic.storage.files import decode

    list(installed.working())

EXAMPLES = sorted((Path(__file__).parents[2] / "examples" / "variants").glob("*.mn"))
GAMES = [nomic.load(path).at_turn(3) for path in EXAMPLES]


def sound(verdict):
    """A fault inside a plugin comes back as a refusal, so it is looked for there."""
    assert not any("is broken" in problem.message[:60] for problem in verdict.problems), verdict.problems


def read(data):
    try:
        text = decode(data[1:], "The input").text
    except nomic.Refusal:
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


def seed(folder):
    sys.path.insert(0, str(Path(__file__).parents[1]))
    from breaches import BREACHES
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
    atheris.Setup(sys.argv, read)
    atheris.Fuzz()
