"""Every command, found by importing the modules of the packages that declare them."""

from functools import cache
from importlib import import_module
from pkgutil import iter_modules

from bot.engine.options import Action

ENGINE = "bot.engine.commands"
_PACKAGES = (ENGINE, "bot.service.commands")
GROUPS = {
    "campaign": "Start, set up, export or erase the campaign.",
    "character": "Add and change characters.",
    "combat": "Turns, rounds, and the end of a fight.",
    "time": "The game clock.",
    "berth": "Low berths.",
    "odds": "Exact chances.",
}


def declared(package: str) -> list[type[Action]]:
    """The actions of a package. Importing a module is also what registers its handlers."""
    modules = [import_module(f"{package}.{found.name}") for found in iter_modules(import_module(package).__path__)]
    classes = [value for module in modules for value in vars(module).values() if isinstance(value, type)]
    return [each for each in classes if issubclass(each, Action) and "command" in vars(each) and not each.internal]


@cache
def actions() -> dict[str, type[Action]]:
    """All that a command or a button can ask for, by name. Posted buttons hold these names, so they never change."""
    found = {action.command: action for package in _PACKAGES for action in declared(package)}
    return dict(sorted(found.items()))


@cache
def commands() -> dict[str, type[Action]]:
    """The slash commands, by name."""
    return {name: action for name, action in actions().items() if not action.button_only}
