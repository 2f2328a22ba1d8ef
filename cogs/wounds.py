"""/injure, /condition, /afflict and /hazard."""

from bot.engine.commands.afflictions import Afflict
from bot.engine.commands.hazards import Endanger
from bot.engine.commands.wounds import Condition, Injure
from cogs.slash import SlashCommands


class Wounds(SlashCommands):
    actions = (Injure, Condition, Afflict, Endanger)
