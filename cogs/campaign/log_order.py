"""Keeps the log in order when commands are used in the log channel, where a reply serves as its entry's line."""

import asyncio
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from bot.app.calls import Answer
from bot.app.display.reply import Reply
from bot.features.campaign.outbox import Line


@dataclass
class _Answering:
    """An answer in progress. `campaign` and `number` are set once it turns out to be a line of the log.

    `entry` is the campaign and number of whatever it has changed, wherever it is answered.
    """

    done: asyncio.Future[None]
    campaign: int = 0
    number: int = 0
    entry: tuple[int, int] | None = None
    stopped_the_log_sender: bool = False


class LogOrder:
    """Makes replies and the log sender wait for each other. A reply waits for `patience` seconds at most.

    `resume` schedules a campaign's waiting lines. `catch_up` sends them now, if it can.
    """

    def __init__(
        self, patience: float, resume: Callable[[int], None], catch_up: Callable[[int], asyncio.Future[None] | None]
    ) -> None:
        self._patience = patience
        self._resume = resume
        self._catch_up = catch_up
        self._answering: dict[str, _Answering] = {}
        # Replies that missed their turn in the log, by campaign and entry number.
        self.held: dict[tuple[int, int], Reply] = {}
        # The id of the message with each campaign's latest line.
        self._last_line: dict[int, int] = {}

    @contextmanager
    def answering(self, receipt: str) -> Iterator[None]:
        """Mark an answer as in progress, so that the log sender does not post its line or any later one."""
        pending = self._answering[receipt] = _Answering(asyncio.get_running_loop().create_future())
        try:
            yield
        finally:
            self._answering.pop(receipt, None)
            if pending.stopped_the_log_sender:
                self._resume(pending.campaign)
            pending.done.set_result(None)

    async def make_way(self, answer: Answer, receipt: str) -> bool:
        """If the answer is a line of the log, wait for the lines before it. Return whether it may be sent now.

        If those lines take too long, the reply is held for the log sender to post after them.
        """
        if not (answer.info and answer.entry):
            return True
        pending = self._answering[receipt]
        pending.entry = answer.info.id, answer.entry.number
        if not answer.is_log_line:
            return True
        pending.campaign, pending.number = pending.entry
        if await self.wait_for(pending.campaign, before=pending.number):
            return True
        self.hold(answer)
        return False

    async def wait_for(self, campaign: int, *, before: int) -> bool:
        """Wait for the lines that come before an entry. Return whether they went in time."""
        try:
            async with asyncio.timeout(self._patience):
                while ahead := self._ahead_of(campaign, before):
                    await asyncio.wait([ahead])
        except TimeoutError:
            return False
        return True

    def hold(self, answer: Answer) -> bool:
        """If the answer is a line of the log, keep its reply for the log sender. Return whether it was kept."""
        if not (answer.info and answer.entry and answer.is_log_line):
            return False
        self.held[answer.info.id, answer.entry.number] = answer.reply
        return True

    def must_wait_at(self, campaign: int, line: Line) -> bool:
        """Return whether this line is an answer in progress. If so, sending resumes once that is sent."""
        answering = self._answering.get(line.receipt or "")
        if answering:
            answering.campaign, answering.number, answering.stopped_the_log_sender = campaign, line.number, True
        return answering is not None

    def being_answered(self) -> set[tuple[int, int]]:
        """The entries whose answers are in progress, by campaign and number."""
        return {pending.entry for pending in self._answering.values() if pending.entry}

    def note_line(self, campaign: int, message: int) -> None:
        self._last_line[campaign] = max(message, self._last_line.get(campaign, 0))

    def is_above_a_line(self, answer: Answer, message: int | None) -> bool:
        """Whether the answer is a line of the log that would stand above an earlier one, if put in this message."""
        return answer.is_log_line and message is not None and message < self._last_line.get(answer.campaign or 0, 0)

    def forget(self, campaign: int) -> None:
        self._last_line.pop(campaign, None)
        self.held = {line: reply for line, reply in self.held.items() if line[0] != campaign}

    def _ahead_of(self, campaign: int, number: int) -> asyncio.Future[None] | None:
        """Return the next thing that an answer must wait for, if any.

        It does not wait for a log that is failing, or players would get no replies until that was fixed.
        """
        for earlier in self._answering.values():
            if earlier.campaign == campaign and earlier.number < number:
                return earlier.done
        return self._catch_up(campaign)
