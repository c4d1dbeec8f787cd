"""Worker processes, which let a slow fitness function use every core."""

import copy
import os
import signal
import threading
import time
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from typing import Any

import loky

from archipel._errors import FitnessTimeoutError, RunError, StudyError

# In a worker, the function that it serves. It is sent once, as it may enclose much data.
_function: list[Callable[..., object]] = []


def _install(function: Callable[..., object]) -> None:
    _function.append(function)
    # Ctrl-C in a terminal reaches the workers too, but it is for `run` to end them.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_follow_parent, args=[os.getppid()], daemon=True).start()


def _follow_parent(parent: int) -> None:
    """Ends this worker if its parent is killed."""
    while os.getppid() == parent:
        time.sleep(0.5)
    os._exit(1)


def _call(genome: object, keywords: dict[str, object]) -> object:
    try:
        return _function[0](genome, **keywords)
    except Exception as error:
        try:
            # Unpickling makes it again in this way, and would take a failure for a dead process.
            copy.copy(error)
        except TypeError:
            raise RunError(f"{type(error).__name__}: {error}") from error
        raise


class Workers:
    """One process for each thread that is calling.

    Each has an executor of its own, so that a crash or a timeout costs only the call at fault.
    """

    def __init__(self, function: Callable[..., object]) -> None:
        self.function = function
        self.lock = threading.Lock()
        self.alive: set[Any] = set()
        self.idle: list[Any] = []
        self.closed = False

    def call(self, genome: object, keywords: dict[str, object], timeout: float | None) -> object:
        executor = self.take()
        future = executor.submit(_call, genome, keywords)
        try:
            error = future.exception(timeout)
        except TimeoutError:
            self.end(executor)
            message = f"`fitness` gave no answer within the timeout of {timeout:g} s"
            raise FitnessTimeoutError(message) from None
        if isinstance(error, BrokenExecutor):
            self.end(executor)
            raise RunError("the process that called `fitness` died") from error
        self.idle.append(executor)
        return future.result()

    def take(self) -> Any:  # noqa: ANN401 (loky has no type hints)
        with self.lock:
            if self.closed:
                raise RunError("the run has been stopped")
            if self.idle:
                return self.idle.pop()
            executor = loky.ProcessPoolExecutor(max_workers=1)
            self.alive.add(executor)
            installed = executor.submit(_install, self.function)
        if error := installed.exception():
            self.end(executor)
            raise StudyError(f"`fitness` cannot be sent to a worker process: {error}") from error
        return executor

    def end(self, executor: Any) -> None:  # noqa: ANN401
        with self.lock:
            if executor in self.alive:
                self.alive.remove(executor)
                executor.shutdown(kill_workers=True)

    def close(self) -> None:
        """Ends every process, even one in the middle of a call."""
        with self.lock:
            self.closed = True
        for executor in list(self.alive):
            self.end(executor)
