"""Released names that have moved. Nothing in Sickbay imports them from here."""

from bot.engine import catalog
from bot.engine.catalog import GROUPS
from bot.engine.commands.afflictions import Afflict
from bot.engine.commands.berths import BerthEnter, BerthReanimate, BerthWake
from bot.engine.commands.checks import RollDice, SkillCheck
from bot.engine.commands.roster import (
    CampaignSettings,
    CharacterAdd,
    CharacterAdjust,
    CharacterEdit,
    CharacterRetire,
    CharacterUse,
)
from bot.engine.commands.time import CombatEnd, CombatRound, Rest, TimeAdvance, TimeNext
from bot.engine.commands.treatment import Discharge, OddsTreat, Prowess, Surgery, Treat
from bot.engine.commands.wounds import Condition, Injure
from bot.engine.option_types import (
    CampaignName,
    CheckDm,
    DiceText,
    Dm,
    Doctor,
    Force,
    Kit,
    MedicName,
    Mend,
    Note,
    Npc,
    Patient,
    Player,
    Pressure,
    Secret,
    Several,
    Specialty,
    Take,
    Who,
)
from bot.engine.tasks import Treatment
from bot.service.commands.campaign import Board, CampaignReferee, CampaignStart
from bot.service.commands.characters import CharacterImport, Status
from bot.service.commands.copies import CampaignDelete, CampaignExport, CampaignImport
from bot.service.commands.dice import OddsRoll
from bot.service.commands.help import Help
from bot.service.commands.history import History, Undo
from bot.service.commands.time import TimeShow
from bot.service.commands.treatment import Forecast

COMMANDS = catalog.commands()

__all__ = [
    "COMMANDS",
    "GROUPS",
    "Afflict",
    "BerthEnter",
    "BerthReanimate",
    "BerthWake",
    "Board",
    "CampaignDelete",
    "CampaignExport",
    "CampaignImport",
    "CampaignName",
    "CampaignReferee",
    "CampaignSettings",
    "CampaignStart",
    "CharacterAdd",
    "CharacterAdjust",
    "CharacterEdit",
    "CharacterImport",
    "CharacterRetire",
    "CharacterUse",
    "CheckDm",
    "CombatEnd",
    "CombatRound",
    "Condition",
    "DiceText",
    "Discharge",
    "Dm",
    "Doctor",
    "Force",
    "Forecast",
    "Help",
    "History",
    "Injure",
    "Kit",
    "MedicName",
    "Mend",
    "Note",
    "Npc",
    "OddsRoll",
    "OddsTreat",
    "Patient",
    "Player",
    "Pressure",
    "Prowess",
    "Rest",
    "RollDice",
    "Secret",
    "Several",
    "SkillCheck",
    "Specialty",
    "Status",
    "Surgery",
    "Take",
    "TimeAdvance",
    "TimeNext",
    "TimeShow",
    "Treat",
    "Treatment",
    "Undo",
    "Who",
]  # fmt: skip
