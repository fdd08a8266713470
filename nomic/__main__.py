"""The process of the `nomic` command, and of `python -m nomic`."""

import atexit
import gc


def run() -> None:
    # Nearly all that a command makes is kept, so looking for garbage often is a waste.
    gc.set_threshold(50_000)
    # When the process is about to end, it need not sweep its memory first.
    atexit.register(gc.freeze)
    from nomic.cli import main

    main()


if __name__ == "__main__":
    run()
