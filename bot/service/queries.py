"""Released names that have moved. Nothing in Sickbay imports them from here."""

from bot.service.commands.campaign import settings
from bot.service.commands.characters import status
from bot.service.commands.copies import export
from bot.service.commands.dice import odds_of_roll
from bot.service.commands.history import details, history
from bot.service.commands.time import time_show
from bot.service.commands.treatment import odds_of_treatment, prognosis
from bot.service.commands.wounds import pick_place, pick_victim

__all__ = [
    "details", "export", "history", "odds_of_roll", "odds_of_treatment", "pick_place", "pick_victim", "prognosis",
    "settings", "status", "time_show",
]  # fmt: skip
