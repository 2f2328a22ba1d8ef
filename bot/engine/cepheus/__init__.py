"""Cepheus Engine and Mongoose Traveller 2nd edition: one implementation, with two tables of numbers."""

from bot.engine.cepheus.character import Traveller, conditions, readout, remarks, whole
from bot.engine.cepheus.checks import check, thaw
from bot.engine.cepheus.healing import tick, timers
from bot.engine.cepheus.treatment import attempt, default_task, leave_care, remedies
from bot.engine.cepheus.wounds import close_fight, correct, placements, reanimate, rebase, wound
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
