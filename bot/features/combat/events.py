"""This feature's kinds of event, and the steps that explain their numbers. Their words are in `phrases.toml`."""

from bot.core.kinds import EventKind, Public
from bot.core.shared_events import Blow, ForPlayersOnly, NamesACondition, WhoseTurn


class Rounds(EventKind):
    rounds: int
    length: int


class NoFight(EventKind): ...


class Hit(Blow):
    weapon: Public[str]


class Missed(Blow):
    weapon: Public[str]


class AwaitsTheReferee(EventKind): ...


class HitsLand(EventKind):
    count: int
    names: str


class EffectAdded(EventKind):
    effect: int
    total: int | None = None


class Ambush(EventKind):
    edge: int


class Evades(EventKind): ...


class Reacts(EventKind): ...


class NoDodging(EventKind):
    weapon: Public[str]


class ArmorDoubles(EventKind): ...


class AimLimited(EventKind):
    most: int


class AimLost(EventKind):
    mode: str


class ClosesIn(EventKind): ...


class Parries(EventKind): ...


class FightStarted(EventKind):
    # The NPCs in it whom the players know of.
    foes: list[str] | None = None


class Initiative(EventKind):
    others: int | None = None


class Turn(WhoseTurn):
    round: Public[int]


class RefereesTurn(WhoseTurn, ForPlayersOnly):
    round: Public[int]


class NewRound(EventKind):
    round: Public[int]


class Joins(EventKind):
    names: list[str]


class SidesApart(EventKind):
    range: str


class FreeRound(EventKind): ...


class NoDodgingProne(EventKind): ...


class Dodged(EventKind):
    initiative: Public[int | None] = None


class Parried(EventKind):
    initiative: Public[int | None] = None


class PassedOver(EventKind):
    why: Public[str]


class Venomous(EventKind):
    sort: str
    dc: int
    damage: str
    interval: str | None = None


class Halved(EventKind): ...


class HitDeclined(EventKind): ...


class FoesAdded(EventKind):
    """NPCs made on the spot. If their name is no type, they were `built_as` one, and it may be `near` another."""

    who_they_are: str
    sheet: str
    built_as: str = ""
    near: str = ""


class Renumbered(EventKind):
    before: str


class TakesCover(EventKind):
    cover: Public[str]


class LeavesCover(EventKind): ...


class GoesProne(EventKind): ...


class Stands(EventKind): ...


class AtRange(EventKind):
    range: Public[str] = ""


class Draws(EventKind):
    weapon: str


class Uses(EventKind):
    mode: str = ""


class Defends(EventKind):
    defense: str = ""


class TakesSides(EventKind):
    side: str


class Aims(EventKind):
    aim: int


class Reloads(EventKind):
    weapon: Public[str]
    rounds: int | None = None


class Waits(EventKind):
    after: Public[str | None] = None


class Leaves(EventKind): ...


class InitiativeSet(EventKind):
    score: int


class Tactics(EventKind):
    effect: int


class MoraleHolds(EventKind):
    side: str
    down: int
    strength: int


class MoraleBreaks(EventKind):
    side: str
    down: int
    strength: int


class Passes(EventKind): ...


class EndsTurn(EventKind): ...


class Volleys(EventKind):
    attacks: int
    hits: int
    fallen: list[str]


class Grapples(NamesACondition): ...


class HasAHold(NamesACondition): ...


class LetsGo(NamesACondition): ...


class Hurts(Blow): ...


class Throws(Blow): ...


class ForcedProne(EventKind): ...


class Disarmed(EventKind): ...


class HoldsOn(EventKind): ...


class BreaksFree(EventKind): ...
