"""/attack, /odds attack and /combat."""

from bot.engine.commands.attacks import Attack
from bot.engine.commands.time import CombatEnd, CombatRound
from bot.engine.commands.turns import CombatNext, CombatStart
from bot.service.commands.attacks import OddsAttack
from cogs.slash import SlashCommands


class Fights(SlashCommands):
    actions = (Attack, OddsAttack, CombatStart, CombatNext, CombatRound, CombatEnd)
