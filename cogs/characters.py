"""/character and /status."""

from bot.engine.commands.roster import CharacterAdd, CharacterAdjust, CharacterEdit, CharacterRetire, CharacterUse
from bot.service.commands.characters import CharacterImport, Status
from cogs.slash import SlashCommands


class Characters(SlashCommands):
    actions = (CharacterAdd, CharacterImport, CharacterEdit, CharacterAdjust, CharacterUse, CharacterRetire, Status)
