"""A campaign as it stands. These models are stored, and values at their defaults are left out."""

from typing import Annotated, Any, Generic, Self

from pydantic import BaseModel, ConfigDict, Field
from typing_extensions import TypeVar

from bot.engine import limits
from bot.engine.dice import Modifier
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
    """A character, by `id`, or else an unnamed doctor or autodoc of that `level`. One who is `secret` works unseen."""

    id: int | None = None
    level: int = 0
    title: str = ""
    secret: bool = False


class Orders(Stored, frozen=True):
    """Who treats a patient and how, kept for the checks still to come."""

    medic: Medic
    kit: str | None = None
    dm: int = 0
    take: int | None = None
    pressure: str | None = None
    specialty: str | None = None
    modifiers: tuple[Modifier, ...] = ()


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
    damage: str = Field(pattern=r"\S")
    interval: int = Field(gt=0)
    due: Time
    passes: int = 0
    orders: Orders | None = None
    secret: bool = False

    @property
    def secretly_tended(self) -> bool:
        return self.orders is not None and self.orders.medic.secret


class Character(Stored):
    """What every rule set knows of a character. Each adds fields of its own.

    Times here are the character's own, which stand still in a low berth: campaign time less `slept`.
    """

    id: int
    name: Name
    # Empty for the rule set's usual kind of body.
    body: str = ""
    owner: Member | None = None
    chosen: bool = False
    seen: bool = False
    sheet: Sheet
    scores: dict[str, int]
    marks: dict[str, Time | None] = Field(default_factory=dict)
    # Ruling: no rule follows from these until they are revealed, since every modifier is shown.
    secret_marks: dict[str, Time | None] = Field(default_factory=dict)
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

    @property
    def secret_procedure(self) -> Procedure | None:
        return self.procedure if self.procedure and self.procedure.medic.secret else None

    @property
    def secret_care(self) -> Care | None:
        return self.care if self.care and self.care.orders.medic.secret else None

    @property
    def has_secrets(self) -> bool:
        if not (self.secret_marks or self.afflictions or self.procedure or self.care):
            return False
        afflicted = any(one.secret or one.secretly_tended for one in self.afflictions)
        return bool(afflicted or self.secret_marks or self.secret_procedure or self.secret_care)

    def without_secrets(self) -> Self:
        """The character as players know them, to read and never to change."""
        if not self.has_secrets:
            return self
        known = (one for one in self.afflictions if not one.secret)
        return self.model_copy(
            update={
                "afflictions": [
                    one.model_copy(update={"orders": None}) if one.secretly_tended else one for one in known
                ],
                "secret_marks": {},
                "procedure": None if self.secret_procedure else self.procedure,
                "care": None if self.secret_care else self.care,
            }
        )

    def damage(self, score: str) -> int:
        return self.sheet.scores[score] - self.scores[score]

    def restore(self, score: str, points: int) -> None:
        self.scores[score] = min(self.sheet.scores[score], self.scores[score] + points)


C = TypeVar("C", bound=Character, default=Character)


class Scene(Stored):
    """All of a campaign that is not a character. `fight` is the open fight's number."""

    name: Name
    rules: str
    now: Time
    fight: int | None = None
    fights: int = 0
    first_blood: bool = True
    stamina_overflow: bool = True
    # The numbers that this campaign has in place of its book's, by their keys in `data/rules`.
    house_rules: dict[str, int] = Field(default_factory=dict)
    # Its named modifiers, beyond its book's. None takes away one of the book's.
    modifiers: dict[str, int | None] = Field(default_factory=dict)

    @property
    def secret_fight(self) -> bool:
        """A fight is counted in `fights` only once something public has happened in it."""
        return self.fight is not None and self.fight > self.fights


class Campaign(Generic[C]):
    """A scene and its characters, in the order they were added. Never changed in place.

    `added` counts every character there has been. Undo leaves it alone, so no id is used twice.
    """

    __slots__ = ("added", "characters", "scene")

    def __init__(self, scene: Scene, characters: dict[int, C], added: int = 0) -> None:
        self.scene = scene
        self.characters = characters
        self.added = added
