"""Released names that have moved. Nothing in Sickbay imports them from here."""

from bot.service.commands.requests import ask, decline, ways_on

__all__ = [
    "ask", "decline", "ways_on",
]  # fmt: skip
