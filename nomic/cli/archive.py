"""Replay many records on all cores, and give a line for each."""

import os
import signal
from concurrent.futures import ProcessPoolExecutor
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple, NoReturn

import nomic
from nomic.cli import inputs, output
from nomic.cli.progress import progress_bar
from nomic.model.verdict import unreadable
from nomic.records.game_so_far import refused
from nomic.storage.files import read_file
from nomic.views.data import problem_data

# The most that Windows allows.
_MOST_WORKERS = 61


class Judged(NamedTuple):
    """What comes back from another process: no Game, which would be slow to send."""

    file: str
    verdict: nomic.Verdict
    summary: str
    turns: int
    winners: tuple[str, ...]


def _judge(file: str, keep_going: bool) -> Judged:
    try:
        result = nomic.replay(read_file(Path(file)).text, Path(file).absolute().parent, keep_going=keep_going)
    except nomic.Refusal as refusal:
        result = nomic.Replay(None, (), refused(refusal))
    game = result.game
    winners = game.winners if game and not game.is_fragment else ()
    return Judged(file, result.verdict, inputs.summary(result), len(game.turns) if game else 0, winners)


def _records(given: tuple[str, ...]) -> list[str]:
    files: list[str] = []
    for name in given:
        if Path(name).is_dir():
            # macOS keeps a file's attributes in a "._" file beside it.
            files += [str(path) for path in sorted(Path(name).rglob("*.mn")) if not path.name.startswith("._")]
        else:
            files.append(name)
    if not files:
        raise unreadable(f"There are no .mn records in {given[0]}.")
    return files


def _data(judged: Judged) -> dict[str, Any]:
    problems = [problem_data(problem) for problem in judged.verdict.problems]
    facts = {"turns": judged.turns, "winners": judged.winners}
    return {"file": judged.file, "verdict": judged.verdict.outcome, "problems": problems, **facts}


def replay_many(given: tuple[str, ...], keep_going: bool, as_json: bool) -> NoReturn:
    """The verdict, and so the exit status, is that of the first record that does not stand."""
    files = _records(given)
    workers = min(len(files), os.cpu_count() or 1, _MOST_WORKERS)
    results: list[Judged] = []
    # Ctrl-C reaches the workers too, and is left to this process.
    pool = ProcessPoolExecutor(workers, initializer=signal.signal, initargs=(signal.SIGINT, signal.SIG_IGN))
    try:
        judging = pool.map(partial(_judge, keep_going=keep_going), files, chunksize=1 + len(files) // (20 * workers))
        with progress_bar("Replaying") as report:
            for judged in judging:
                results.append(judged)
                report(len(results) / len(files))
    finally:
        pool.shutdown(cancel_futures=True)
    verdict = next((judged.verdict for judged in results if not judged.verdict), nomic.Verdict())
    if as_json:
        problems = [problem_data(problem) for problem in verdict.problems]
        output.print_json({"verdict": verdict.outcome, "problems": problems, "records": list(map(_data, results))})
    else:
        output.print_lines(
            [(f"{each.verdict.outcome:12}", each.verdict.outcome), (f"{each.file}: ", "strong"), (_told(each), "")]
            for each in results
        )
    output.leave(verdict)


def _told(judged: Judged) -> str:
    if judged.verdict:
        return judged.summary
    problem = judged.verdict.problems[0]
    where = ", ".join(f"{name} {value}" for name, value in (("line", problem.line), ("rule", problem.rule)) if value)
    return f"{where}: {problem.message}" if where else problem.message
