"""Rules for a second kind of body, made of what differs from a rule set's usual one."""

from types import ModuleType, SimpleNamespace
from typing import Any, cast

from bot.engine.ruleset import RuleSet


def like(usual: dict[str, Any], differences: ModuleType) -> RuleSet[Any]:
    """`usual` is the rule set's package, as its globals. Each function of `differences` takes the place of its own."""
    own = {name: value for name, value in vars(differences).items() if name in usual["__all__"]}
    return cast(RuleSet[Any], SimpleNamespace(**{name: usual.get(name) for name in usual["__all__"]} | own))
