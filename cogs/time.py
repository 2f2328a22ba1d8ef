"""/rest and /time."""

from bot.engine.commands.time import Rest, TimeAdvance, TimeNext
from bot.service.commands.time import TimeShow
from cogs.slash import SlashCommands


class Time(SlashCommands):
    actions = (Rest, TimeShow, TimeAdvance, TimeNext)
