"""What the store keeps beside the game itself."""

from dataclasses import dataclass
from typing import Any, NamedTuple

from bot.engine.options import Channel
from bot.engine.state import Campaign, Member, Stored


class Seat(Stored):
    """The part of a campaign that /undo never touches.

    `last` is the latest entry, `top` the one that /undo would take back, `changed` the latest that changed
    the game, and `news` the latest that did so in public. `board` is where the triage board goes, if not with the log.
    """

    id: int
    server: str
    referees: tuple[Member, ...]
    log: Channel
    board: Channel | None = None
    added: int = 0
    last: int = 0
    top: int | None = None
    changed: int = 0
    news: int = 0

    def is_referee(self, member: Member) -> bool:
        return any(referee.id == member.id for referee in self.referees)


@dataclass(frozen=True)
class Record:
    seat: Seat
    campaign: Campaign[Any]


class Delivery(NamedTuple):
    """How an entry was answered. With a `receipt`, the answer may stand in the log already."""

    answered_in: str | None
    receipt: str | None


@dataclass(frozen=True)
class Posting:
    """Where the triage board is, and the latest entry that it reflects."""

    channel: str
    message: str
    shown: int
