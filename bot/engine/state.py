"""A campaign as it stands. These models are stored, and values at their defaults are left out."""

from typing import Annotated, Any, Generic, Self, TypeVar

from pydantic import BaseModel, ConfigDict, Field

from bot.engine import limits
from bot.engine.text import key

Name = Annotated[str, Field(min_length=1, max_length=limits.NAME)]
Time = Annotated[int, Field(ge=0, le=2**53)]
Fact = int | str


class Stored(BaseModel):
    model_config = ConfigDict(extra="forbid")

    def stored(self) -> dict[str, Any]:
        return self.model_dump(mode="json", exclude_defaults=True)


class Member(Stored, frozen=True):
    """Someone at the table. `name` is what they were called when last seen."""

    id: str
    name: str


class Sheet(Stored):
    scores: dict[str, int]
    skills: dict[str, int] = Field(default_factory=dict)
    gear: dict[str, int] = Field(default_factory=dict)
    feats: tuple[str, ...] = ()
    notes: tuple[str, ...] = ()

    def skill(self, name: str) -> int | None:
        """None for no skill, which is not level 0."""
        if name in self.skills:
            return self.skills[name]
        return next((level for skill, level in self.skills.items() if key(skill) == key(name)), None)


class Medic(Stored, frozen=True):
    """A character, by `id`, or else an unnamed doctor or autodoc of that `level`."""

    id: int | None = None
    level: int = 0
    title: str = ""


class Orders(Stored, frozen=True):
    """Who treats a patient and how, kept for the checks still to come."""

    medic: Medic
    kit: str | None = None
    dm: int = 0
    take: int | None = None
    pressure: str | None = None
    specialty: str | None = None


class Procedure(Stored):
    """`margin` is how the check went, if there was one."""

    task: str
    medic: Medic
    ends: Time
    margin: int = 0
    stat: str | None = None
    goal: str = ""


class Care(Stored):
    orders: Orders
    began: Time


class Affliction(Stored):
    condition: str
    name: str
    dc: int
    damage: str
    interval: int = Field(gt=0)
    due: Time
    passes: int = 0
    orders: Orders | None = None
    secret: bool = False


class Character(Stored):
    """What every rule set knows of a character. Each adds fields of its own.

    Times here are the character's own, which stand still in a low berth: campaign time less `slept`.
    """

    id: int
    name: Name
    owner: Member | None = None
    chosen: bool = False
    seen: bool = False
    sheet: Sheet
    scores: dict[str, int]
    marks: dict[str, Time | None] = Field(default_factory=dict)
    afflictions: list[Affliction] = Field(default_factory=list)
    died: Time | None = None
    frozen: Time | None = None
    slept: Time = 0
    ordered_to_rest: bool = False
    stretch: Time | None = None
    rested: Time = 0
    procedure: Procedure | None = None
    care: Care | None = None

    @property
    def npc(self) -> bool:
        return self.owner is None

    @property
    def known(self) -> bool:
        """Whether players know that this character exists."""
        return self.owner is not None or self.seen

    @property
    def dead(self) -> bool:
        return self.died is not None

    @property
    def medics(self) -> list[Medic]:
        """Whoever has this character in a procedure or in care."""
        operating = [self.procedure.medic] if self.procedure else []
        return [*operating, self.care.orders.medic] if self.care else operating

    def without_secrets(self) -> Self:
        """To read and never to change."""
        told = [affliction for affliction in self.afflictions if not affliction.secret]
        return self if len(told) == len(self.afflictions) else self.model_copy(update={"afflictions": told})

    def damage(self, score: str) -> int:
        return self.sheet.scores[score] - self.scores[score]

    def restore(self, score: str, points: int) -> None:
        self.scores[score] = min(self.sheet.scores[score], self.scores[score] + points)


C = TypeVar("C", bound=Character)


class Scene(Stored):
    """All of a campaign that is not a character. `fight` is the open fight's number."""

    name: Name
    rules: str
    now: Time
    fight: int | None = None
    fights: int = 0
    first_blood: bool = True
    stamina_overflow: bool = True


class Campaign(Generic[C]):
    """A scene and its characters, in the order they were added. Never changed in place.

    `added` counts every character there has been. Undo leaves it alone, so no id is used twice.
    """

    __slots__ = ("added", "characters", "scene")

    def __init__(self, scene: Scene, characters: dict[int, C], added: int = 0) -> None:
        self.scene = scene
        self.characters = characters
        self.added = added
