"""Plays batches of games on a Dask cluster."""

from __future__ import annotations

import contextlib
import logging
import pickle
import time
import warnings
from collections.abc import Iterator
from concurrent.futures import CancelledError
from functools import cache
from typing import Any

from interpreter.native import Unavailable
from interpreter.processes import Pool, WorkerDied, cores
from interpreter.studies.plan import StudyPlan
from interpreter.studies.playing import Batch, play_packed
from interpreter.studies.versions import mismatches
from interpreter.studies.workers import POLL_SECONDS, WorkersLost, unbuilt, why_it_died
from interpreter.version import code_digest
from rulelang.diagnostics import misuse

CONNECT_SECONDS = 10.0
_RECOUNT_SECONDS = 2.0
_BATCHES_A_WORKER = 3  # So that none stands idle while a result travels.


class OtherCode(Exception):
    """A worker would play the games with another rulelang than the study's."""


@cache
def _pool() -> Pool:
    """The C engine runs in processes of its own, so that a crash cannot bring a cluster's worker down."""
    return Pool(cores())


def play_checked(digest: str, packed: bytes, start: int, stop: int, native: bool = False) -> Batch:
    """Each task checks for itself, as workers may join at any time."""
    if digest != code_digest():
        raise OtherCode(f"its code has the hash {code_digest()}, and this computer's has {digest}")
    if not native:
        return play_packed(packed, start, stop)
    try:
        return _pool().submit(play_packed, packed, start, stop).result()
    except WorkerDied as death:
        raise why_it_died(death, _pool(), packed, range(start, stop)) from None
    except Unavailable as problem:
        raise unbuilt(problem) from None


class Cluster:
    """Each task carries the rules, as data that is scattered beforehand dies with its worker.

    The scheduler itself gives a lost worker's tasks to the others.
    """

    def __init__(self, plan: StudyPlan, address: str) -> None:
        try:
            import distributed
        except ImportError:
            raise misuse(
                '`--scheduler` needs Dask. In the folder of rulelang, run: python -m pip install ".[cluster]"'
            ) from None
        self._dask: Any = distributed
        self._packed, self._address, self._native = pickle.dumps(plan), address, plan.engine != "python"
        self._tasks: set[Any] = set()
        self._workers, self._counted = 0, -_RECOUNT_SECONDS
        self._mismatches = ""
        for name in ("distributed", "distributed.client"):  # They log a traceback for each mishap.
            logging.getLogger(name).setLevel(logging.CRITICAL)
        if not address.rpartition(":")[2].isdigit() or not address.rpartition(":")[0].rpartition("/")[2]:
            raise misuse(
                f"`--scheduler {address}` needs the form tcp://HOST:PORT, as `dask scheduler` prints it"
            )
        try:
            warnings.filterwarnings("ignore", "Mismatched versions")  # Only those that matter are told.
            self._client = self._dask.Client(address, timeout=CONNECT_SECONDS)
        except (OSError, ValueError) as cause:
            raise misuse(f"no Dask scheduler answers at `{address}`: {cause}") from None
        except Exception as cause:  # It answered, but the two could not even exchange their versions.
            raise misuse(
                f"the scheduler at `{address}` probably has another version of Dask than this computer's "
                f"{self._dask.__version__}, and they need the same ({type(cause).__name__}: {cause})"
            ) from None
        self._compare_versions()

    @contextlib.contextmanager
    def _noticing_losses(self) -> Iterator[None]:
        try:
            yield
        except WorkersLost:
            raise
        except self._dask.KilledWorker:
            raise WorkersLost("the same games have brought down several of the cluster's workers") from None
        except OtherCode as cause:
            raise WorkersLost(
                f"a worker has another rulelang, which may give other figures: {cause}"
            ) from None
        except (Exception, CancelledError) as cause:
            if self._mismatches:
                raise WorkersLost(
                    f"the cluster could not play the games: {self._mismatches}. They need the same"
                ) from None
            if self._client.status != "running" or isinstance(cause, OSError | CancelledError):
                raise WorkersLost(f"the scheduler at `{self._address}` no longer answers") from None
            raise WorkersLost(
                f"the cluster could not play the games ({type(cause).__name__}: {cause}). "
                "Its scheduler and workers need the same rulelang as this computer"
            ) from None

    def room(self) -> int:
        """Workers may come and go. With none, the study waits for one."""
        if time.monotonic() - self._counted >= _RECOUNT_SECONDS:
            with self._noticing_losses():
                workers, self._counted = len(self._client.nthreads()), time.monotonic()
            if workers != self._workers:
                self._compare_versions()
            self._workers = workers
        return self._workers * _BATCHES_A_WORKER

    def _compare_versions(self) -> None:
        """Ahead of any failure, since a scheduler that cannot read a task may drop the connection."""
        with contextlib.suppress(Exception, CancelledError):
            self._mismatches = mismatches(self._client.get_versions())

    def submit(self, start: int, stop: int) -> None:
        with self._noticing_losses():
            task = (play_checked, code_digest(), self._packed, start, stop, self._native)
            self._tasks.add(self._client.submit(*task, pure=False))

    def collect(self) -> list[Batch]:
        done = [task for task in self._tasks if task.done()]
        if not done:
            time.sleep(POLL_SECONDS / 4)
        with self._noticing_losses():
            batches: list[Batch] = self._client.gather(done)
        self._tasks.difference_update(done)
        return batches

    def close(self) -> None:
        """The scheduler drops the tasks of a client that has left."""
        with contextlib.suppress(Exception, CancelledError):
            self._client.close(timeout=2)
