"""Measure Mornington Croissant's pun reader: python benchmarks/puns.py [-v] FILE.tsv...

Each row has a name, a Line Code or nothing, and then the Station meant or `no-food`, `no-station` or `several`.
"""

import argparse
import re
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from time import perf_counter

import nomic

FAULTS = {"2.9.1/food": "no-food", "2.9.1/station": "no-station", "2.9.1/several": "several"}
READ_AS = re.compile(r" is read as (.+), with ")
OFF_LINE = re.compile(r" does not serve (.+)\.$")


def rows(path: Path) -> Iterator[tuple[str, str, str]]:
    for row in path.read_text(encoding="utf-8").splitlines():
        if row.strip() and not row.startswith("#"):
            name, line, meant = row.split("\t")[:3]
            yield name, line, meant


def answer(game: nomic.Game, name: str, line: str) -> tuple[str, bool]:
    """The Station that the referee reads and True, or its reason for refusing and False."""
    verdict = game.check(f"Rushton : {name} ({line})" if line else f"Rushton : {name}")
    for problem in verdict.problems:
        if found := OFF_LINE.search(problem.message):
            return found[1], True
        return FAULTS.get(problem.clause or "", problem.message), False
    return next(found[1] for remark in verdict.remarks if (found := READ_AS.search(remark))), True


def measure(game: nomic.Game, path: Path, verbose: bool) -> None:
    puns, others = Counter[str](), Counter[str]()
    start = perf_counter()
    for name, line, meant in rows(path):
        got, read = answer(game, name, line)
        result = "right" if got == meant else "misread" if read else "refused"
        (others if meant in FAULTS.values() else puns)[result] += 1
        if verbose and result != "right":
            print(f"  {result}: {name} ({line}) gave {got}, not {meant}")
    each = 1000 * (perf_counter() - start) / max(1, puns.total() + others.total())
    print(f"{path}: {each:.1f} ms a Play")
    print(f"  {puns.total()} puns: {puns['right']} right, {puns['refused']} refused, {puns['misread']} misread")
    print(
        f"  {others.total()} to refuse: {others['right']} right,"
        f" {others['refused']} refused for another reason, {others['misread']} misread"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("-v", "--verbose", action="store_true", help="list the rows that are not right")
    arguments = parser.parse_args()
    # A record with no Players is a fragment, so a Play is read without being played.
    game = nomic.loads("@variants mornington-croissant\nRushton : Angel Cake\n")
    for path in arguments.paths:
        measure(game, path, arguments.verbose)


if __name__ == "__main__":
    main()
