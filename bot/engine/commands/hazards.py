"""/hazard."""

import difflib
import re
from typing import Annotated

from bot.engine import conditions, durations, hazards, limits, names
from bot.engine.calendar import MINUTE, parse_duration, parse_interval
from bot.engine.commands.wounds import FOLLOWING
from bot.engine.game import Game
from bot.engine.handlers import plays
from bot.engine.kinds import happened
from bot.engine.notation import parse_damage
from bot.engine.option_types import Secret, Several
from bot.engine.options import About, Action, Follows
from bot.engine.refusal import Refusal
from bot.engine.rows import Hazard, Heat
from bot.engine.state import C, Effect
from bot.engine.text import fold, key, listing, pick
from bot.engine.wounding import beyond_harm, require_exposed

_SPELLINGS = {
    "falling": "fall",
    "cold": "temperature",
    "heat": "temperature",
    "rads": "radiation",
    "suffocation": "no-air",
}


class Endanger(Action):
    """A fall, fire, bad air, vacuum, heat, cold, radiation, or a hazard of your own."""

    command = "hazard"
    referee_only = slow = True
    follows = Follows.PATIENTS | Follows.WAITING
    who: Several
    kind: Annotated[str, About("One of the rules' own, or any name.", suggests="hazard", length=40)]
    amount: Annotated[str | None, About("Metres for a fall, °C for temperature, rads for radiation.")] = None
    damage: Annotated[str | None, About("For a hazard of your own, or in place of the rules'.", suggests="dice")] = None
    every: Annotated[str | None, About("How often it strikes.", suggests="duration")] = None
    duration: Annotated[str | None, About("How long it lasts. By default until stopped.", suggests="duration")] = None
    stop: Annotated[bool, About("End it instead.")] = False
    secret: Secret = False


@plays(Endanger)
def endanger(game: Game[C], action: Endanger) -> None:
    kind = pick(_SPELLINGS.get(key(action.kind), action.kind), game.book.hazards) or fold(action.kind)
    if action.stop:
        _stop(game, action, kind)
        return
    damage, every = _terms(game, action, kind)
    if action.duration and not every:
        raise Refusal(f"{kind.capitalize()} strikes once. Leave out duration, or give every too.")
    interval = parse_interval(action.duration, game.book.round) if action.duration else None
    victims = names.find_several(game, action.who, skip=beyond_harm)
    for victim in victims:
        require_exposed(victim)
    length, rolls = durations.of(game, *interval) if interval else (None, ())
    for victim in victims:
        effect = Effect(kind="hazard", name=kind, damage=damage, count=int(not every), secret=game.secret)
        if not every:
            hazards.strike(game, victim, effect)
            continue
        now = game.time(victim)
        effect.condition, effect.every, effect.due, effect.ends = kind, every, now + every, length and now + length
        victim.effects = [
            one for one in victim.effects if (one.kind, one.name, one.secret) != ("hazard", kind, game.secret)
        ]
        conditions.add(victim, effect)
        if kind in game.book.hazards and game.book.hazards[kind].peril and not damage:
            game.report(happened.HazardHeldOff(name=kind, rounds=victim.scores["Con"]), victim, *rolls)
            continue
        game.report(
            happened.HazardBegins(name=kind, damage=damage or _usual(game, kind), every=every, length=length),
            victim,
            *rolls,
        )
        rolls = ()


def _stop(game: Game[C], action: Endanger, kind: str) -> None:
    if action.amount or action.damage or action.every or action.duration:
        raise Refusal("With stop, give only who and kind.")

    def suffered(character: C) -> list[Effect]:
        return [one for one in character.effects if one.kind == "hazard" and one.name == kind]

    found = [one for one in names.find_several(game, action.who, show=False) if suffered(one)]
    if not found:
        raise Refusal(f"Nobody in “{action.who}” is in that hazard. /status shows who is.")
    if all(effect.secret for victim in found for effect in suffered(victim)):
        game.secret = game.quiet = True
    for victim in found:
        for effect in suffered(victim):
            with game.hushed(effect.secret and not game.secret):
                hazards.end(game, victim, effect)


def _terms(game: Game[C], action: Endanger, kind: str) -> tuple[str, int | None]:
    """The damage, unless it is the row's own, and the seconds between strikes, if it lasts."""
    row, each_round = game.book.hazards.get(kind), game.book.round
    every = (
        parse_duration(re.sub(r"(?i)^(?:each |an? )?(?=[a-z]+$)", "1 ", action.every), each_round)
        if action.every
        else None
    )
    if action.damage:
        parse_damage(action.damage)
    if action.amount and not (row and (row.metres or row.heat or row.irradiates)):
        raise Refusal("amount is only for a fall, temperature and radiation. Leave it out.")
    if row is None:
        return _own(game, action, kind), every
    if row.irradiates:
        rads = re.sub(r"(?i) ?rads?$", "", action.amount or action.damage or "")
        if not rads:
            raise Refusal("Radiation needs amount: the rads, as a number or dice such as 2Dx20.")
        parse_damage(rads)
        return rads, every
    if row.metres:
        return action.damage or _fall(row, action), every
    band = _heat(row, action) if row.heat else row
    return action.damage or (f"{band.dice}D" if row.heat else ""), every or band.minutes * MINUTE or each_round


def _own(game: Game[C], action: Endanger, kind: str) -> str:
    if pick(kind, FOLLOWING):
        raise Refusal(f"“{kind}” is a condition that follows from the rules. Give the hazard another name.")
    if not action.damage:
        near = difflib.get_close_matches(kind, game.book.hazards)
        hint = f"Did you mean {listing(near)}?" if near else f"The rules have {listing(game.book.hazards, 'and')}."
        raise Refusal(f"A hazard of your own needs damage, such as 1D, and every if it lasts. {hint}")
    return action.damage


def _fall(row: Hazard, action: Endanger) -> str:
    height = _number(action.amount, r"m|met(?:re|er)s?")
    if height is None or height <= 0:
        raise Refusal("A fall needs amount: its height in metres.")
    count = min(int(height // row.metres), row.most_dice, limits.DICE)
    return f"{count}D" if count else "0"


def _heat(row: Hazard, action: Endanger) -> Heat:
    degrees = _number(action.amount, r"°? ?c|°|degrees")
    if degrees is None:
        raise Refusal("Temperature needs amount: the degrees Celsius, such as 120 or -40.")
    bands = [band for band in row.heat if degrees >= band.above or degrees <= band.below]
    if not bands:
        raise Refusal(f"That does no harm, which begins at {row.heat[0].above} °C and at {row.heat[0].below} °C.")
    return bands[-1]


def _number(typed: str | None, units: str) -> float | None:
    found = re.fullmatch(rf"([+-]?\d{{1,6}}(?:[.,]\d{{1,2}})?) ?(?:{units})?", fold(typed or ""))
    return float(found[1].replace(",", ".")) if found else None


def _usual(game: Game[C], kind: str) -> str | None:
    row = game.book.hazards[kind]
    return f"{row.dice}D{', then more each time,' if row.grows else ''}" if row.dice else None
