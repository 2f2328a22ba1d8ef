"""/afflict. A rule set that takes it lists its handler in `COMMANDS`."""

from typing import Annotated

from bot.engine import limits
from bot.engine.option_types import Secret, Who
from bot.engine.options import About, Action, Follows


class Afflict(Action):
    """Expose a character to a poison or disease."""

    command = "afflict"
    follows = Follows.PATIENTS | Follows.WAITING
    referee_only = special = True
    who: Who
    kind: Annotated[str, About("Which of the two.", choices=("poison", "disease"))]
    dc: Annotated[int, About("The DC of its Fort saves.", least=1)]
    damage: Annotated[str, About("Dice and an ability, such as 1d6 Str.")]
    secondary: Annotated[str | None, About("A poison's second damage. By default the same.")] = None
    interval: Annotated[
        str | None, About("Time between saves. By default 1 minute, or 1 day for a disease.", suggests="duration")
    ] = None
    name: Annotated[str | None, About("What it is called.", length=limits.NAME)] = None
    secret: Secret = False
