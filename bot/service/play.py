"""Released names that have moved. Nothing in Sickbay imports them from here."""

from bot.service.commands.campaign import change_settings
from bot.service.commands.characters import import_characters
from bot.service.commands.history import redo, undo
from bot.service.playing import play, rewound

__all__ = [
    "change_settings", "import_characters", "play", "redo", "rewound", "undo",
]  # fmt: skip
