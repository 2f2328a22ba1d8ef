"""Released names that have moved. Nothing in Sickbay imports them from here."""

from bot.engine import catalog
from bot.engine.commands.time import Until
from bot.engine.commands.wounds import PickPlace, Place
from bot.service.commands.copies import Replace
from bot.service.commands.history import Details, Redo
from bot.service.commands.requests import Ask, Decline
from bot.service.commands.wounds import PickVictim

ACTIONS = catalog.actions()

__all__ = [
    "ACTIONS", "Ask", "Decline", "Details", "PickPlace", "PickVictim", "Place", "Redo", "Replace", "Until",
]  # fmt: skip
