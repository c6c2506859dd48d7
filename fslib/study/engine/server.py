"""A process that imports the numeric libraries once, and forks for each local job of a run.

Importing them takes longer than most jobs' work. A job's own process hands over its arguments, environment and
output streams, and ends as the fork does. A job that finds no server, as on a cluster's node, does the work itself.
"""

import atexit
import json
import os
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from select import select  # type: ignore[attr-defined]  # mypy finds scripts/select.py
from threading import Thread
from typing import NoReturn

_VARIABLE = "FSLIB_SERVER"
_STREAMS = (0, 1, 2)
_STOP_LOADING = signal.SIGUSR1  # so that a run with nothing to do need not wait for the imports


def offer_server(command: list[str] | None) -> None:
    """Start `command`, which calls `serve`, and tell this process's jobs of it. With None, tell them of none."""
    from subprocess import DEVNULL, PIPE, Popen
    from tempfile import TemporaryDirectory

    os.environ.pop(_VARIABLE, None)
    if command is None or sys.platform != "linux":  # elsewhere, system libraries are not safe to fork
        return
    with suppress(OSError), socket.socket(socket.AF_UNIX) as listener:
        folder = TemporaryDirectory(prefix="fslib-")  # which only this user can enter
        atexit.register(folder.cleanup)
        listener.bind(address := f"{folder.name}/jobs")
        listener.listen(socket.SOMAXCONN)
        number = listener.fileno()
        server = Popen([*command, str(number)], stdin=PIPE, stdout=DEVNULL, stderr=DEVNULL, pass_fds=[number])
        atexit.register(server.communicate)
        atexit.register(server.send_signal, _STOP_LOADING)
        os.environ[_VARIABLE] = json.dumps([address, sys.prefix])


def hand_over() -> int | None:
    """Have the server run this process's job, and give its exit status. None if there is no server for it."""
    address, prefix = json.loads(os.environ.get(_VARIABLE, "[null, null]"))
    if prefix != sys.prefix:  # a conda environment has libraries of its own
        return None
    with socket.socket(socket.AF_UNIX) as connection:
        try:
            connection.connect(address)
            if not connection.recv(1):
                return None
        except OSError:
            return None
        socket.send_fds(connection, [b"."], _STREAMS)
        connection.sendall(json.dumps([sys.argv, str(Path.cwd()), dict(os.environ)]).encode() + b"\n")
        return (connection.recv(1) or b"\1")[0]


def serve(listener: socket.socket, preload: Callable[[], None]) -> None:
    """Return in each fork, as the process of the job that asked for it. The server ends when its input closes."""
    preload()
    signal.signal(_STOP_LOADING, signal.SIG_IGN)
    watchers: list[int] = []
    while sys.stdin not in select([sys.stdin, listener], [], [])[0]:
        connection, _ = listener.accept()
        if not (watcher := os.fork()):
            listener.close()
            return _become_job(connection)
        connection.close()
        watchers = [pid for pid in (*watchers, watcher) if not os.waitpid(pid, os.WNOHANG)[0]]
    listener.close()
    for pid in watchers:
        os.waitpid(pid, 0)
    os._exit(0)


def _become_job(connection: socket.socket) -> None:
    connection.sendall(b".")
    streams = socket.recv_fds(connection, 1, len(_STREAMS))[1]
    with connection.makefile("rb") as request:
        sys.argv, folder, environment = json.loads(request.readline())
    if worker := os.fork():
        _watch(worker, connection)
    connection.close()
    signal.signal(_STOP_LOADING, signal.SIG_DFL)
    for given, own in zip(streams, _STREAMS, strict=True):
        os.dup2(given, own)
        os.close(given)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(environment)


def _watch(worker: int, connection: socket.socket) -> NoReturn:
    """Report how the worker ends, as a shell would. If the job's own process is killed first, so is the worker."""

    def kill_when_abandoned() -> None:
        select([connection], [], [])
        os.kill(worker, signal.SIGKILL)

    Thread(target=kill_when_abandoned, daemon=True).start()
    status = os.waitstatus_to_exitcode(os.waitpid(worker, 0)[1])
    with suppress(OSError):
        connection.sendall(bytes([status if status >= 0 else 128 - status]))
    os._exit(0)
