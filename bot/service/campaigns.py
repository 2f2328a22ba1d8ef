"""Released names that have moved. Nothing in Sickbay imports them from here."""

from bot.service.commands.campaign import UNNAMED, change_referees, move_board, start, usable_log
from bot.service.commands.copies import erase, import_afresh, offer_to_replace, replace

__all__ = [
    "UNNAMED", "change_referees", "erase", "import_afresh", "move_board", "offer_to_replace", "replace", "start",
    "usable_log",
]  # fmt: skip
