"""Background work for one server at a time, so that none can hold up another."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from dataclasses import dataclass

from bot.engine.refusal import Refusal
from cogs import failures
from cogs.pacing import Pacing

log = logging.getLogger(__name__)

# A few errands run at once, to bound memory. One that drags on runs on without holding a place.
_AT_ONCE = 8
_LONGEST_TURN = 0.5


@dataclass
class _Errand:
    """Waiting on its `timer`, then for a place, then running as its `task`."""

    timer: asyncio.TimerHandle | None = None
    task: asyncio.Task[None] | None = None
    again: bool = False
    hurried: bool = False
    failures: int = 0


class Errands:
    """Each request is met after `delay`, together with any made meanwhile. A failed errand backs off."""

    def __init__(self, name: str, work: Callable[[str], Awaitable[None]], delay: float, pacing: Pacing) -> None:
        self._name = name
        self._work = work
        self._delay = delay
        self._pacing = pacing
        self._open: dict[str, _Errand] = {}
        self._due: dict[str, None] = {}
        self._places: dict[asyncio.Task[None], asyncio.TimerHandle] = {}
        self._closing = False

    def ask(self, server: str, *, hurry: bool = False) -> None:
        errand = self._open.get(server)
        if errand is None:
            self._open[server] = errand = _Errand()
            self._schedule(server, 0 if hurry else self._delay)
        elif errand.task:
            errand.again = True
            errand.hurried |= hurry
        elif hurry:
            errand.failures = 0
            self._schedule(server, 0)

    def catch_up(self, server: str) -> asyncio.Future[None] | None:
        """Run the server's errand now, unless it has none or is backing off."""
        errand = self._open.get(server)
        if errand is None or errand.failures or self._closing:
            return None
        return errand.task or self._start(server)

    def progressed(self, server: str) -> None:
        self._open[server].failures = 0

    async def finish(self) -> None:
        """Run what is waiting, for a little while. What is left is on disk for the next start."""
        self._closing = True
        for server, errand in self._open.items():
            if errand.timer:
                errand.timer.cancel()
            if not (errand.task or errand.failures):
                self._start(server)
        if tasks := [errand.task for errand in self._open.values() if errand.task]:
            await asyncio.wait(tasks, timeout=self._pacing.shutdown)
            for task in tasks:
                task.cancel()
            await asyncio.wait(tasks)

    def _schedule(self, server: str, delay: float) -> None:
        errand = self._open[server]
        if errand.timer:
            errand.timer.cancel()
        if not self._closing:
            errand.timer = asyncio.get_running_loop().call_later(delay, self._queue, server)

    def _queue(self, server: str) -> None:
        self._due[server] = None
        self._fill_places()

    def _fill_places(self, leaving: asyncio.Task[None] | None = None) -> None:
        if leaving in self._places:
            self._places.pop(leaving).cancel()
        while self._due and len(self._places) < _AT_ONCE and not self._closing:
            task = self._start(next(iter(self._due)))
            self._places[task] = asyncio.get_running_loop().call_later(_LONGEST_TURN, self._fill_places, task)
            task.add_done_callback(self._fill_places)

    def _start(self, server: str) -> asyncio.Task[None]:
        errand = self._open[server]
        if errand.timer:
            errand.timer.cancel()
        self._due.pop(server, None)
        errand.timer, errand.task = None, asyncio.create_task(self._run(server, errand))
        return errand.task

    async def _run(self, server: str, errand: _Errand) -> None:
        errand.again = errand.hurried = False
        wait = None
        try:
            await self._work(server)
            errand.failures = 0
        except Exception as error:
            wait = self._back_off(server, errand, error)
        errand.task = None
        if self._closing and errand.again and wait is None:
            await self._run(server, errand)
        elif errand.hurried:
            errand.failures = 0
            self._schedule(server, 0)
        elif wait is not None or errand.again:
            self._schedule(server, self._delay if wait is None else wait)
        else:
            del self._open[server]

    def _back_off(self, server: str, errand: _Errand, error: Exception) -> float:
        pacing, tries = self._pacing, min(errand.failures, 20)
        errand.failures += 1
        if failures.blocked(error):
            wait: float = min(pacing.blocked_retry * 4**tries, pacing.longest_blocked_retry)
        else:
            wait = min(pacing.retry * 2**tries, pacing.longest_retry)
        if isinstance(error, (*failures.FAILURES, Refusal)):
            log.warning("The %s of server %s waits %g s: %s", self._name, server, wait, failures.brief(error))
        else:
            log.error("The %s of server %s failed", self._name, server, exc_info=error)
        return wait
