"""A line on the terminal that shows what a command is doing, and for how long."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from threading import Event, Thread


@contextmanager
def progress(text: str) -> Iterator[None]:
    """Show `text` and a running clock during the block, if standard error is a terminal."""
    if not sys.stderr.isatty():
        yield
        return
    from tqdm import tqdm

    done = Event()
    with tqdm(desc=text, bar_format="{desc} [{elapsed}]", leave=False) as line:

        def tick() -> None:
            while not done.wait(0.5):
                line.refresh()

        clock = Thread(target=tick, daemon=True)
        clock.start()
        try:
            yield
        finally:
            done.set()
            clock.join()
