"""Classic Traveller, with gradual healing."""

from bot.engine.classic.character import Traveller, conditions, readout, remarks, whole
from bot.engine.classic.checks import check, thaw
from bot.engine.classic.healing import close_fight, correct, leave_care, reanimate, rebase, tick, timers
from bot.engine.classic.treatment import attempt, default_task, remedies
from bot.engine.classic.wounds import placements, wound
from bot.engine.ruleset import Commands, RuleSet
from bot.engine.sheet import write as write_sheet

CHARACTER = Traveller
COMMANDS: Commands = {}
BODIES: dict[str, RuleSet[Traveller]] = {}

__all__ = [
    "BODIES", "CHARACTER", "COMMANDS", "attempt", "check", "close_fight", "conditions", "correct", "default_task",
    "leave_care", "placements", "readout", "reanimate", "rebase", "remarks", "remedies", "thaw", "tick",
    "timers", "whole", "wound", "write_sheet",
]  # fmt: skip
