"""What a rule set is told of a check or a treatment."""

from typing import Protocol

from bot.engine.option_types import (
    CheckDm,
    CheckModifiers,
    Doctor,
    Kit,
    MedicName,
    Mend,
    Patient,
    Pressure,
    Specialty,
    Take,
)
from bot.engine.options import Action, Follows


class CheckTerms(Protocol):
    """What /check asks for."""

    @property
    def skill(self) -> str | None: ...
    @property
    def stat(self) -> str | None: ...
    @property
    def target(self) -> str | None: ...
    @property
    def dm(self) -> int: ...
    @property
    def edge(self) -> str | None: ...
    @property
    def modifiers(self) -> str | None: ...


class Attended(Protocol):
    """A command that may name a medic or call a doctor."""

    @property
    def medic(self) -> str | None: ...
    @property
    def doctor(self) -> int | None: ...


class Treatment(Action):
    """The options that every kind of treatment shares."""

    blind = True
    follows = Follows.MOVING_ON | Follows.TREATMENT
    who: Patient
    medic: MedicName = None
    kit: Kit = None
    stat: Mend = None
    dm: CheckDm = 0
    take: Take = None
    pressure: Pressure = None
    specialty: Specialty = None
    doctor: Doctor = None
    modifiers: CheckModifiers = None
