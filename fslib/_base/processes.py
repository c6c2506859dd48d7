"""Forked processes, for work that holds the interpreter lock."""

import os
import sys
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ProcessPoolExecutor
from contextlib import contextmanager
from multiprocessing import get_context, parent_process
from threading import Thread
from typing import Any

_work: Any = None  # in a worker: the function and its items


@contextmanager
def forked_map[Item, Result](
    function: Callable[[Item], Result], items: Sequence[Item], workers: int
) -> Iterator[Iterator[Result]]:
    """The results in order, to be read inside the block.

    A fork inherits the function, the data and the loaded libraries, so only results are pickled.
    """
    java = sys.modules.get("jpype")  # a fork lacks Java's threads, and would wait for them for ever
    if workers == 1 or sys.platform != "linux" or (java and java.isJVMStarted()):
        yield map(function, items)
        return
    pool = ProcessPoolExecutor(workers, get_context("fork"), _start, (function, items))
    try:
        yield pool.map(_run, range(len(items)))
    finally:
        pool.shutdown(cancel_futures=True)


def _start(*work: Any) -> None:
    global _work
    _work = work
    Thread(target=_end_with_parent, daemon=True).start()


def _run(index: int) -> Any:
    function, items = _work
    return function(items[index])


def _end_with_parent() -> None:
    """An orphan would wait for ever, and Snakemake for it."""
    parent = parent_process()
    assert parent
    parent.join()
    os._exit(1)
