"""This feature's kinds of event, and the steps that explain their numbers. Their words are in `phrases.toml`."""

from bot.core.kinds import EventKind, Explanation, Public


class Added(EventKind):
    scores: str
    skills: str
    feats: str
    gear: str
    notes: str
    weapons: str
    armor: str
    player: str
    left_out: str
    purse: int | None = None
    spare: str = ""
    # Their name, if the file did not mark it as one.
    guess: str = ""
    unarmed: str = ""


class Met(EventKind): ...


class Unmet(EventKind): ...


class PurseChanged(EventKind):
    """So many credits came or went. `other` is who gave or got them, if a character did."""

    amount: int
    purse: int
    other: str = ""


class PurseGains(PurseChanged): ...


class PurseLoses(PurseChanged): ...


class OtherEndOfAGift(EventKind, kind="other end of a gift"):
    """What is left in the purse at the other end of a `PurseChanged`."""

    purse: int


class Edited(EventKind):
    spare: str = ""
    unarmed: str = ""


class Adjusted(EventKind):
    rads: int | None = None


class Chosen(EventKind):
    member: str


class Retired(EventKind):
    fate: Public[str] = ""
    owed: int | None = None
    purse: int | None = None


# Sheets


class Renamed(Explanation):
    before: str
    after: str


class HandedOver(Explanation):
    before: str | None = None
    after: str


class Rewritten(Explanation):
    name: str
    before: int | None = None
    after: int | None = None


class Gains(Explanation):
    item: str


class Loses(Explanation):
    item: str


class Noted(Explanation):
    item: str


class Unnoted(Explanation):
    item: str


class PurseSet(Explanation):
    before: int | None = None
    after: int


class Unchanged(Explanation): ...
