"""Actions that only a button asks for. Posted buttons hold their names and fields, so these never change."""

from typing import Any

from bot.engine.actions import COMMANDS
from bot.engine.options import Action


class Until(Action):
    """Move the clock to a set time, with `resting` at rest."""

    command = "until"
    referee_only = slow = True
    time: int
    resting: tuple[int, ...] = ()
    force: bool = False


class Place(Action):
    """Land a wound again, as its owner chooses. `hit` holds the options of /injure."""

    command = "place"
    who: str
    hit: dict[str, Any]
    secret: bool = False


class PickPlace(Action):
    """List the ways to land the wound of `entry`, with the first groups fixed by `settled`."""

    command = "pick place"
    looks = True
    entry: int
    who: int
    hit: dict[str, Any]
    settled: tuple[str, ...] = ()


class PickVictim(Action):
    """List those whom the roll of `entry` could wound."""

    command = "pick victim"
    referee_only = looks = True
    entry: int
    page: int = 0


class Details(Action):
    """Show every line of an entry."""

    command = "details"
    looks = slow = True
    entry: int


class Redo(Action):
    """Take back the undo that is `entry`."""

    command = "redo"
    referee_only = True
    entry: int


class Reveal(Action):
    """Tell the players one of a character's secrets."""

    command = "reveal"
    referee_only = True
    who: str
    name: str


class Ask(Action):
    """Post a player's request for a command that needs a referee. For /undo, `entry` is the one meant."""

    command = "ask"
    undoable = False
    asked: str
    options: dict[str, Any]
    entry: int | None = None


class Decline(Action):
    """Turn a request down."""

    command = "decline"
    referee_only = True
    undoable = False
    asker: str
    request: str


class Replace(Action):
    """Go through with the import of the file that has this digest. `copied` is the last entry of the copy made."""

    command = "replace"
    referee_only = discreet = True
    undoable = False
    digest: str
    copied: int | None = None


class Erase(Action):
    """Erase the campaign. `copied` is the last entry of the copy made."""

    command = "erase"
    discreet = True
    undoable = False
    copied: int | None = None


ACTIONS: dict[str, type[Action]] = COMMANDS | {
    action.command: action
    for action in (Until, Place, PickPlace, PickVictim, Details, Redo, Reveal, Ask, Decline, Replace, Erase)
}
