"""The real command in a real process, with a fault at a chosen moment.

Processes are forked from one that has done the imports, so that hundreds take seconds.
"""

import multiprocessing
import os
import resource
import signal
import sqlite3
import sys
from unittest import mock

from intentory.cli import main

_CHANGES = {"os.mkdir", "os.rename", "os.remove", "os.rmdir", "os.chmod", "os.link"}
_PROCESSES = multiprocessing.get_context("forkserver")
_PROCESSES.set_forkserver_preload(["faults.warm_up"])


def start(folder, arguments, **fault):
    """What the command prints is added to `output` beside its folder."""
    process = _PROCESSES.Process(target=_run, args=(folder, arguments), kwargs=fault)
    # The server that forks does not inherit sys.path, and needs it to find `warm_up`.
    with mock.patch.dict(os.environ, PYTHONPATH=os.pathsep.join(sys.path)):
        process.start()
    return process


def finish(process):
    process.join(120)
    if process.is_alive():
        process.kill()
        raise TimeoutError
    return process.exitcode


def _run(folder, arguments, moment=None, send=signal.SIGKILL, room=None, die_when_full=False):
    """`send` comes before the `moment`-th change to a file or statement to a database.

    No file can grow past `room` bytes: the write fails, or the process is killed within it.
    """
    assert "faults.warm_up" in sys.modules, "its import failed"
    os.chdir(folder)
    printed = os.open(folder.with_name("output"), os.O_WRONLY | os.O_APPEND)
    os.dup2(printed, 1)
    os.dup2(printed, 2)
    moments = 0

    def tick(*_):
        nonlocal moments
        moments += 1
        if moments == moment:
            os.kill(os.getpid(), send)

    def watch(event, details):
        writes = event == "open" and details[2] & (os.O_WRONLY | os.O_RDWR)
        if writes or event in _CHANGES:
            tick()

    def connect(*given, real=sqlite3.connect, **named):
        database = real(*given, **named)
        if send == signal.SIGKILL:  # SQLite would swallow a KeyboardInterrupt raised in here
            database.set_trace_callback(lambda sql: sql.startswith(("INSERT", "COMMIT")) and tick())
        tick()
        return database

    sqlite3.connect = connect
    signal.signal(signal.SIGINT, signal.default_int_handler)
    sys.addaudithook(watch)
    if room is not None:
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if die_when_full else signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, room))
    sys.argv = ["intentory", *arguments]
    main()
