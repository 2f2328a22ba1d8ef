"""The stored values on a character that may be secret: conditions, afflictions, drugs, hazards and treatment."""

from functools import cache
from typing import ClassVar, Literal, Protocol, Self, get_args

from pydantic import Field

from bot.core import limits
from bot.core.dice.rolls import Modifier
from bot.core.stored import Stored, Time

AUTODOC = "The autodoc"
RADIATION = "radiation"
NAUSEA = "nausea"


class Holder(Protocol):
    """The character who has an ailment."""

    conditions: "list[Condition]"


class MayBeSecret(Stored):
    """A value that can be kept from players. The view and Reveal cover every field of a character that holds any."""

    outlasts_death: ClassVar[bool] = False

    @property
    def is_secret(self) -> bool:
        """Whether all of it is secret."""
        raise NotImplementedError

    @property
    def title(self) -> str:
        """The name by which a referee reveals it. One with none is revealed only along with another."""
        raise NotImplementedError

    @property
    def is_stand_in(self) -> bool:
        """Whether it only holds the place of a secret in the players' view."""
        return False

    def is_called(self, name: str) -> bool:
        return name == self.title

    def as_known(self) -> Self | None:
        """Return what players know of it: itself if no part is secret, or else a copy, a stand-in or None."""
        return None if self.is_secret else self

    def reveal(self, holder: Holder) -> None:
        raise NotImplementedError


@cache
def fields_with_secrets(model: type[Stored]) -> tuple[str, ...]:
    return tuple(
        name
        for name, field in model.model_fields.items()
        if any(isinstance(part, type) and issubclass(part, MayBeSecret) for part in get_args(field.annotation))
    )


class Medic(Stored, frozen=True):
    """Who treats a patient. Players don't see a `secret` medic.

    It is a character by `id`, or an unnamed doctor, autodoc or `staff` with a `level` and, if it counts, an `edu`.
    """

    id: int | None = None
    level: int = 0
    title: str = ""
    secret: bool = False
    edu: int | None = None
    staff: bool = False

    @property
    def is_an_autodoc(self) -> bool:
        return self.title == AUTODOC

    def openly(self) -> Self:
        return self.model_copy(update={"secret": False})


class Orders(Stored, frozen=True):
    """Who treats a patient and how, kept for the checks still to come."""

    medic: Medic
    kit: str | None = None
    dm: int = 0
    take: int | None = None
    pressure: str | None = None
    specialty: str | None = None
    modifiers: tuple[Modifier, ...] = ()

    def openly(self) -> Self:
        return self.model_copy(update={"medic": self.medic.openly()})


class Procedure(MayBeSecret):
    """A treatment that is under way until `ends`. `margin` is how its check went, if there was one."""

    task: str
    medic: Medic
    ends: Time
    margin: int = 0
    stat: str | None = None
    goal: str = ""

    @property
    def called(self) -> str:
        """Its name in a sentence. An outstanding feat's is in the referee's own words, so it is quoted."""
        return f"“{self.goal}”" if self.goal else self.task

    @property
    def is_secret(self) -> bool:
        return self.medic.secret

    @property
    def title(self) -> str:
        return self.task

    def reveal(self, holder: Holder) -> None:
        self.medic = self.medic.openly()


class Care(MayBeSecret):
    orders: Orders
    began: Time

    @property
    def is_secret(self) -> bool:
        return self.orders.medic.secret

    @property
    def title(self) -> str:
        return "care"

    def reveal(self, holder: Holder) -> None:
        self.orders = self.orders.openly()


class Ailment(MayBeSecret):
    secret: bool = False

    @property
    def is_secret(self) -> bool:
        return self.secret

    def reveal(self, holder: Holder) -> None:
        self.secret = False


class Condition(Ailment):
    """A condition that was given, such as dazed. Its `dm` applies to checks, attacks and treatment.

    A character may have an open and a secret one of the same name, and neither touches the other.
    """

    name: str
    ends: Time | None = None
    dm: int = Field(default=0, ge=-limits.MODIFIER, le=limits.MODIFIER)
    # If it is someone's help, their id. The first roll that it counts on spends it.
    helper: int | None = None

    @property
    def title(self) -> str:
        return self.name

    def reveal(self, holder: Holder) -> None:
        """Ruling: it takes the place of an open one of its name, as it would if it were given now."""
        holder.conditions = [
            condition for condition in holder.conditions if condition is self or condition.name != self.name
        ]
        self.secret = False


class Affliction(Ailment):
    """A poison or a disease. Its next throw is at `due`, with the help of any medic who has `orders` for it."""

    condition: str
    name: str
    dc: int
    damage: str = Field(pattern=r"\S")
    interval: int = Field(gt=0)
    due: Time
    passes: int = 0
    orders: Orders | None = None
    # If the interval is rolled each time, its dice. `interval` is then their unit.
    interval_dice: str = ""
    # Whether it has been treated since the last throw.
    tried: bool = False

    @property
    def title(self) -> str:
        return self.name

    @property
    def secretly_tended(self) -> bool:
        return self.orders is not None and self.orders.medic.secret

    def assign(self, orders: Orders) -> None:
        """Set the orders. A secret medic never replaces one whom the players know of, since they would notice."""
        if not orders.medic.secret or self.secret or self.orders is None or self.secretly_tended:
            self.orders = orders

    def as_known(self) -> Self | None:
        if self.secret:
            return None
        return self.model_copy(update={"orders": None}) if self.secretly_tended else self

    def reveal(self, holder: Holder) -> None:
        self.secret, self.orders = False, self.orders and self.orders.openly()


class Effect(Ailment):
    """A drug or a hazard on a character, or what a drug left behind. Its rules are the book's row of that `name`.

    A drug is `working` once it has begun. A hazard next strikes at `due`, and `count` is how often it has. For a drug
    `count` is how many others overlapped it. An aftermath ends at `ends`, or after so many `hours` of rest.
    """

    kind: Literal["drug", "hazard", "aftermath"]
    name: str
    # What it is called as a condition, if it is one.
    condition: str = ""
    working: bool = True
    due: Time | None = None
    ends: Time | None = None
    every: int = Field(default=1, gt=0)
    damage: str = ""
    count: int = Field(default=0, ge=0)
    stage: int = 0
    hours: int = 0
    asleep: bool = False
    # One that `suspends` stops the character's own time, so its `ends` is in campaign time.
    suspends: bool = False
    # For a hazard: the kind of suit that keeps it out, and until when one does.
    kept_out_by: str = ""
    sealed_until: Time | None = None
    # Whether it has cost any points, and the last try to put it out.
    harmed: bool = False
    fought: Time | None = None

    @property
    def title(self) -> str:
        return self.condition

    @property
    def is_stand_in(self) -> bool:
        return not self.name

    def is_called(self, name: str) -> bool:
        return name == (self.condition or self.name)

    def as_known(self) -> Self | None:
        """Players see that someone is asleep, though not why."""
        if not self.secret:
            return self
        asleep = self.suspends or (self.asleep and self.working)
        return type(self)(kind="aftermath", name="", asleep=True, suspends=self.suspends) if asleep else None


class Radiation(Ailment):
    """A part of a character's total dose."""

    outlasts_death = True

    rads: int = Field(gt=0)

    @property
    def title(self) -> str:
        return RADIATION
