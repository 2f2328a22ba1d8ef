"""What happened, as data. Only `bot.present` turns it into words."""

from dataclasses import dataclass, field
from typing import Literal

from pydantic import Field

from bot.engine.dice import Roll
from bot.engine.state import Character, Fact, Stored, Time


class Ref(Stored, frozen=True):
    """A character as known at the time, so that old entries read the same for ever."""

    id: int | None = None
    name: str
    npc: bool = False
    unseen: bool = False

    @classmethod
    def to(cls, character: Character) -> "Ref":
        return cls(id=character.id, name=character.name, npc=character.npc, unseen=not character.known)


class Event(Stored):
    """`by` is the medic. `timed` events fell due on the clock. `secret` ones follow from a secret action.

    `gained` and `lost` are conditions in the players' view. `tally` counts the events that a summary stands for.
    """

    kind: str
    at: Time
    who: Ref | None = None
    by: Ref | None = None
    rolls: tuple[Roll, ...] = ()
    facts: dict[str, Fact] = Field(default_factory=dict)
    changes: dict[str, tuple[int, int]] = Field(default_factory=dict)
    gained: tuple[str, ...] = ()
    lost: tuple[str, ...] = ()
    timed: bool = False
    secret: bool = False
    secretly_gained: tuple[str, ...] = ()
    secretly_lost: tuple[str, ...] = ()
    tally: dict[str, int] = Field(default_factory=dict)

    @property
    def traceless(self) -> bool:
        """Whether players learn nothing at all of this event."""
        if self.who and self.who.unseen:
            return True
        return self.secret and not (self.gained or self.lost or (self.changes and self.who and not self.who.npc))


@dataclass(frozen=True)
class Timer:
    """Something that will fall due.

    An `idle` one would change nothing, so a long advance skips it. Replies offer to let the time pass
    until an `awaited` one: the end of a treatment, or a turn in the patient's own state.
    """

    at: int
    kind: str
    facts: dict[str, Fact] = field(default_factory=dict)
    idle: bool = False
    awaited: Literal["treatment", "patient"] | None = None
    secret: bool = False


@dataclass(frozen=True)
class Remark:
    """Something for a character's chart that is neither a score nor a timer. Replies repeat a `warning`."""

    kind: str
    facts: dict[str, Fact] = field(default_factory=dict)
    warning: bool = False
