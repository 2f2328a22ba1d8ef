"""/roll, /check and /odds roll."""

from bot.engine.commands.checks import RollDice, SkillCheck
from bot.service.commands.dice import OddsRoll
from cogs.slash import SlashCommands


class Dice(SlashCommands):
    actions = (RollDice, SkillCheck, OddsRoll)
