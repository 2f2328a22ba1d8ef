"""What a command's handler is given, and what it gives back."""

from dataclasses import dataclass, field
from typing import Any

from bot.engine.dice import Dice
from bot.engine.events import Event
from bot.engine.game import Actor, Game
from bot.engine.options import Action
from bot.engine.registry import open_game
from bot.engine.state import Campaign, Fact
from bot.present.reply import Reply
from bot.service.calls import Caller
from bot.service.imports import Import
from bot.service.offers import Offer
from bot.store.database import Row
from bot.store.records import Record, Seat
from bot.store.store import Store


@dataclass(frozen=True)
class Turn:
    """A call on a campaign as it stands. `offer` is the button that was pressed, if one was."""

    caller: Caller
    actor: Actor
    record: Record
    store: Store
    dice: Dice
    offer: Offer | None = None

    @property
    def seat(self) -> Seat:
        return self.record.seat

    @property
    def campaign(self) -> Campaign[Any]:
        return self.record.campaign

    def game(self) -> Game[Any]:
        return open_game(self.campaign, self.actor)

    def event(self, kind: str, **facts: Fact) -> Event:
        return Event(kind=kind, at=self.campaign.scene.now, facts=facts)


@dataclass
class Change:
    """A campaign as an action leaves it, not yet saved. A `hidden` change stays out of the log.

    A new campaign is `founding`, with any journal that it brings: a short one whole, or else `imported`.
    """

    seat: Seat
    campaign: Campaign[Any]
    events: list[Event]
    secret: bool = False
    quiet: bool = False
    hidden: bool = False
    resting: frozenset[int] = frozenset()
    offers: list[Offer] = field(default_factory=list)
    founding: list[Row] | None = None
    imported: Import | None = None


@dataclass
class Shown:
    """A reply that changes nothing. An `upload` is kept for one of its buttons.

    With `then`, the command goes on to that action, whose answer is given instead, with this reply's files.
    """

    reply: Reply
    offers: list[Offer] = field(default_factory=list)
    upload: bytes | None = None
    then: Action | None = None
