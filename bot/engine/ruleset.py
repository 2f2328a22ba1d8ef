"""What a rule set provides. Each is a package whose functions have these names."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Protocol

from bot.engine.actions import Injure, SkillCheck, Treatment
from bot.engine.books import Book
from bot.engine.dice import Check, Hit, Roll
from bot.engine.events import Remark, Timer
from bot.engine.options import Action
from bot.engine.state import C, Fact, Orders, Sheet
from bot.engine.statline import StatLine

if TYPE_CHECKING:
    from bot.engine.game import Game

# Commands that one rule set alone has, each with its handler.
Commands = Mapping[type[Action], Callable[..., None]]

MOST_PLACEMENTS = 25


@dataclass(frozen=True)
class Grading:
    """How a check's margin is read: a `unit` for each `step` above the target, and a botch from `botch` below."""

    unit: str
    step: int | None
    botch: int | None = None
    may_take: int | None = None
    takes_barred: bool = False
    stakes: str = ""


@dataclass(frozen=True)
class Attempt:
    """A treatment that has passed every test and not yet begun. /odds reads `check` and stops there.

    A `risky` one can harm the patient, so a forecast's medic tries it only at even odds or better.
    A botch of a `deadly` one would kill a patient who is not dying.
    """

    begin: Callable[[], None]
    check: Check | None = None
    grading: Grading | None = None
    risky: bool = False
    mends: bool = False
    deadly: bool = False


@dataclass(frozen=True)
class Placement:
    """One way to land a wound: the `to` that does it and the scores it leaves.

    With too many ways to list there are no `scores`, and `to` settles one more `group`.
    """

    to: tuple[str, ...]
    scores: dict[str, int] | None
    group: int = 0


class RuleSet(Protocol[C]):
    @property
    def CHARACTER(self) -> type[C]: ...  # noqa: N802

    @property
    def COMMANDS(self) -> Commands: ...  # noqa: N802

    # Sheets

    def write_sheet(self, book: Book, old: Sheet | None, line: StatLine, /) -> Sheet:
        """A new sheet, or an old one with changes. Refuses one that breaks a rule."""

    def correct(self, game: "Game[C]", character: C, values: dict[str, int], /) -> None:
        """Set present values, and let conditions follow, death and its reverse included."""

    def rebase(self, game: "Game[C]", character: C, shift: dict[str, int], /) -> None:
        """Full scores have moved by `shift`. Move the present ones with them."""

    def conditions(self, character: C, /) -> list[str]:
        """The conditions of a living character that follow from wounds."""

    def readout(self, character: C, /) -> dict[str, Fact]:
        """Present values, as `--json` prints them."""

    def remarks(self, game: "Game[C]", character: C, /) -> list[Remark]: ...

    def whole(self, character: C, /) -> bool: ...

    def check(self, game: "Game[C]", character: C, action: SkillCheck, /) -> Check: ...

    # Wounds

    def wound(self, game: "Game[C]", character: C, hit: Hit, action: Injure, /) -> None: ...

    def placements(
        self, game: "Game[C]", character: C, hit: Hit, action: Injure, settled: tuple[str, ...], /
    ) -> list[Placement]: ...

    def close_fight(self, game: "Game[C]", character: C, /) -> None: ...

    # Treatment

    def remedies(self, game: "Game[C]", patient: C, /) -> list[str]:
        """The tasks that would help now, most urgent first. `surgery` counts as one."""

    def default_task(self, game: "Game[C]", patient: C, action: Treatment, /) -> str: ...

    def attempt(self, game: "Game[C]", patient: C, task: str, action: Treatment, /) -> Attempt: ...

    def leave_care(self, game: "Game[C]", patient: C, /) -> None: ...

    def thaw(self, game: "Game[C]", sleeper: C, orders: Orders | None, dm: int, /) -> tuple[Roll, ...]:
        """The rolls to wake from a low berth. The sleeper lives if the last one passes."""

    def reanimate(self, game: "Game[C]", character: C, /) -> None: ...

    # Time

    def timers(self, game: "Game[C]", character: C, /) -> list[Timer]:
        """What will fall due for a living character, in their own time."""

    def tick(self, game: "Game[C]", character: C, /) -> None:
        """Do all that falls due for this character in this second."""
