"""Putting conditions and effects on a character, and taking them off."""

from bot.engine import limits
from bot.engine.refusal import Refusal
from bot.engine.state import Character, Effect


def mark(character: Character, name: str, until: int | None, dm: int = 0, *, secret: bool = False) -> None:
    """Give a condition, in place of any of that name."""
    (character.secret_marks if secret and name not in character.marks else character.marks)[name] = until
    held = {*character.marks, *character.secret_marks} - {name}
    character.mark_dms = {other: value for other, value in character.mark_dms.items() if other in held}
    character.mark_dms |= {name: dm} if dm else {}


def add(character: Character, effect: Effect) -> None:
    if sum(one.kind != "aftermath" for one in character.effects) >= limits.EFFECTS:
        raise Refusal(f"A character has at most {limits.EFFECTS} drugs and hazards at work. End one first.")
    character.effects.append(effect)


def drop(character: Character, effect: Effect) -> None:
    character.effects = [one for one in character.effects if one is not effect]
