"""A progress bar on standard error, for a terminal only, and only once the work has turned out to be long."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from rich.progress import Progress, TaskID

_PATIENCE = 0.5


@contextmanager
def progress_bar(doing: str) -> Iterator[Callable[[float], None]]:
    """Gives a function to call with the fraction done."""
    began = time.monotonic()
    updates: list[tuple[Progress, TaskID]] = []
    with ExitStack() as stack:

        def report(fraction: float) -> None:
            if not updates and time.monotonic() - began >= _PATIENCE and sys.stderr.isatty():
                from rich.console import Console
                from rich.progress import Progress

                bar = Progress(console=Console(stderr=True), transient=True, redirect_stdout=False)
                updates.append((stack.enter_context(bar), bar.add_task(doing, total=1)))
            for bar, task in updates:
                bar.update(task, completed=fraction)

        yield report
