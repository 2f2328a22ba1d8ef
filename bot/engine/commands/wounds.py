"""/injure and /condition."""

from bot.engine import care, limits, names
from bot.engine.actions import Condition, Injure
from bot.engine.books import Book
from bot.engine.calendar import parse_duration
from bot.engine.dice import roll_damage
from bot.engine.game import Game
from bot.engine.notation import Damage, parse_damage
from bot.engine.presses import PickPlace, Place
from bot.engine.refusal import Refusal
from bot.engine.ruleset import Placement
from bot.engine.state import C, Character
from bot.engine.text import fold, pick

# These follow from wounds, berths and treatment. As labels they would lie.
_FOLLOWING = ("unconscious", "serious", "dying", "stable", "dead", "frozen", "in-care", "in-procedure")
_SPELLINGS = {"daze": "dazed", "stun": "stunned", "fatigue": "fatigued"}


def require_exposed(character: Character) -> None:
    if character.dead:
        raise Refusal(f"{character.name} is dead already. /undo or /character adjust corrects a mistake.")
    if character.frozen is not None:
        raise Refusal(f"{character.name} is frozen in a low berth, and can't be harmed. Use /berth wake first.")


def affliction_damage(book: Book, typed: str) -> tuple[Damage, str]:
    """Dice and the ability that they harm, in either order."""
    words = typed.split()
    for ability, amount in ((words[-1], words[:-1]), (words[0], words[1:])):
        name = book.score_named(ability)
        if name and name in book.tracked and name not in book.bars and amount:
            return parse_damage(" ".join(amount)), name
    raise Refusal(f"I can't read “{typed}” as ability damage. Give dice and one ability, such as 1d6 Str.")


def injure(game: Game[C], action: Injure) -> None:
    amount, _, last = action.damage.rpartition(" ")
    if amount and (score := game.book.score_named(last)):
        remedy: dict[str, object] = {"damage": amount, "to": score}
        raise Refusal(f"The score goes in its own option: damage:{amount} to:{score}.", remedy=("Do that", remedy))
    damage = parse_damage(action.damage)
    victims = names.find_several(game, action.who, skip=lambda other: other.dead or other.frozen is not None)
    for victim in victims:
        require_exposed(victim)
    for victim in victims:
        game.rules.wound(game, victim, roll_damage(damage, game.dice), action)
        care.follow_up(game, victim)


def placements(game: Game[C], action: PickPlace) -> list[Placement]:
    """The ways to land a wound on a character who stands as they did before it."""
    victim = names.find(game, names.by_id(action.who))
    names.require_control(game, victim)
    wound = Injure(who=victim.name, **action.hit)
    care.interrupt(game, victim)
    hit = roll_damage(parse_damage(wound.damage), game.dice)
    return game.rules.placements(game, victim, hit, wound, action.settled)


def place(game: Game[C], action: Place) -> None:
    """The character stands as they did before the wound, and takes the same dice again."""
    victim = names.find(game, action.who)
    names.require_control(game, victim)
    scene = game.scene.model_copy()
    care.interrupt(game, victim)
    # All that the wound interrupted was told when it first landed.
    game.events.clear()
    injure(game, Injure(who=action.who, **action.hit))
    game.events[0].kind = "placed"
    game.scene = scene


def condition(game: Game[C], action: Condition) -> None:
    name = _SPELLINGS.get(fold(action.name), fold(action.name))
    if pick(name, _FOLLOWING):
        raise Refusal(f"“{name}” follows from the rules, and can't be set by hand. Use /injure or /character adjust.")
    if action.remove and action.duration:
        raise Refusal("Give duration or remove, not both.")
    if action.remove:
        for character in names.find_several(game, action.who, skip=lambda other: name not in game.conditions(other)):
            _remove(game, character, name)
        return
    length = parse_duration(action.duration, game.book.round) if action.duration else None
    for character in names.find_several(game, action.who, skip=lambda other: other.dead):
        _mark(game, character, name, length)


def _mark(game: Game[C], character: C, name: str, length: int | None) -> None:
    if character.dead:
        raise Refusal(f"{character.name} is dead, and past being {name}. /character adjust corrects a mistake.")
    hidden = game.secret and name not in character.marks
    marks = character.secret_marks if hidden else character.marks
    marks[name] = length and game.time(character) + length
    if len(marks) > limits.CONDITIONS:
        raise Refusal(f"A character has at most {limits.CONDITIONS} conditions. Remove one first.")
    if length:
        game.tell("marked for", character, name=name, length=length)
    else:
        game.tell("marked", character, name=name)
    if hidden and name in _SPELLINGS.values():
        game.tell("no effect yet", character, name=name)


def _remove(game: Game[C], character: C, name: str) -> None:
    if name not in game.conditions(character):
        raise Refusal(f"{character.name} is not {name}. /status shows their conditions.")
    character.marks.pop(name, None)
    character.secret_marks.pop(name, None)
    character.afflictions = [other for other in character.afflictions if other.condition != name]
    game.tell("mark ended", character, name=name)
