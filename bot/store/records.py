"""What the store keeps beside the game itself."""

from dataclasses import dataclass
from typing import NamedTuple

from pydantic import Field

from bot.core.actions import Channel
from bot.core.buttons import ButtonAction
from bot.core.refusal import Refusal
from bot.core.state import Campaign, Member
from bot.core.stored import Stored


class CampaignInfo(Stored):
    """The part of a campaign that /undo never touches.

    `last` is the number of the latest entry, and `changed` that of the latest to change the game. `board` is the
    triage board's channel, or None if that is the log channel.
    """

    id: int
    server: str
    referees: tuple[Member, ...]
    log: Channel
    board: Channel | None = None
    added: int = 0
    last: int = 0
    # The entry that /undo would take back.
    undo_target: int | None = Field(default=None, alias="top")
    changed: int = 0
    last_visible_change: int = Field(default=0, alias="news")
    # The members who have asked to be mentioned.
    notified: tuple[Member, ...] = ()
    # A panel that does not hold this entry is out of date.
    last_public_entry: int = Field(default=0, alias="told")
    # The id of the channel where the open fight is played, and the wounds in it that can still be placed differently.
    panel: str = ""
    placings: tuple[ButtonAction, ...] = ()
    # Only in what is kept of a deleted campaign: a hash for each member who has erased themself since.
    erased: tuple[str, ...] = ()

    def is_referee(self, member: Member) -> bool:
        return any(referee.id == member.id for referee in self.referees)


@dataclass(frozen=True)
class Record:
    """A loaded campaign with its info. A `damaged` one has no characters, and only what could be read of the rest."""

    info: CampaignInfo
    campaign: Campaign
    damaged: bool = False


class Unreadable(Refusal):
    """A campaign whose rows won't load."""

    def __init__(self, salvage: Record) -> None:
        super().__init__(
            f"The stored data of {salvage.campaign.scene.name} is damaged, and won't load. A referee can get a copy "
            "with /campaign export, replace it with /campaign import, or erase it with /campaign delete."
        )
        self.salvage = salvage


EVERYWHERE = Channel(id="*", name="")


@dataclass(frozen=True, slots=True)
class Directory:
    """A server's campaigns, and the campaign that claims each channel."""

    campaigns: tuple[int, ...]
    claims: dict[str, int]

    def claimant(self, channel: Channel) -> int | None:
        """The campaign that claims a thread, or else its channel, or else its category."""
        return next((self.claims[place] for place in (channel.id, *channel.parents) if place in self.claims), None)

    def find(self, channel: Channel) -> int | None:
        return self.claimant(channel) or self.claims.get(EVERYWHERE.id)


@dataclass(frozen=True)
class Listing:
    """What /campaign list knows of a campaign."""

    id: int
    name: str
    rules: str
    referees: tuple[str, ...]
    channels: tuple[Channel, ...]


class Delivery(NamedTuple):
    """Where an entry's public reply went. With a `receipt`, that reply may already be in the log channel."""

    answered_in: str | None
    receipt: str | None


@dataclass(frozen=True)
class BoardPosting:
    """Where the triage board is, and the latest entry that it reflects."""

    channel: str
    message: str
    shown: int


class PanelPosting(NamedTuple):
    """Where the fight's panel is, and any short message that tells someone of their turn.

    After the panel's id, `message` lists the messages that hold the fight's lines, each as `channel/id/first entry`.
    `line_below` is the id of the latest line of the log that was posted below a panel.
    """

    channel: str
    message: str
    nudge: str = ""
    line_below: str = ""
