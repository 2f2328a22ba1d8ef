"""Radiation: a character's total, and what the book's bands make of it."""

from bot.engine import conditions, limits, sickness
from bot.engine.dice import Roll
from bot.engine.game import Game
from bot.engine.kinds import happened
from bot.engine.notation import dice
from bot.engine.rows import Dose, Hazard
from bot.engine.state import C
from bot.engine.view import RADIATION
from bot.engine.wounding import harm

NAUSEA = "nausea"
_SICKNESS = "radiation sickness"


def absorb(game: Game[C], victim: C, rads: int, *rolls: Roll) -> None:
    """Take a dose, less what armor stops. END is lost before any damage lands."""
    stopped = min(rads, sum(piece.rads for piece in victim.sheet.armor))
    dose, loss, hidden = rads - stopped, victim.rad_loss, game.in_secret and not victim.npc
    set_total(game, victim, min(limits.RADS, victim.rads + dose))
    victim.secret_rads = min(victim.rads, victim.secret_rads + dose * hidden)
    row = game.book.hazards.get(RADIATION, Hazard())
    if row.nausea and dose > row.nausea and not victim.dead:
        conditions.mark(victim, NAUSEA, None, -1, secret=hidden)
    taken = happened.Irradiated(
        dose=dose, rads=victim.rads, stopped=stopped or None, lost=victim.rad_loss - loss or None
    )
    game.report(taken, victim, *rolls)
    of_the_dose, of_the_total = _band(game, dose), _band(game, victim.rads)
    if victim.dead:
        return
    if dose and of_the_total and of_the_total.dc:
        victim.afflictions = [one for one in victim.afflictions if one.name != _SICKNESS]
        sickness.expose(game, victim, sickness.from_row(game, of_the_total, _SICKNESS))
    elif of_the_dose and not of_the_dose.dc:
        harm(game, victim, game.throw(dice(of_the_dose.dice), "Damage").hit)


def set_total(game: Game[C], character: C, rads: int) -> None:
    """Lost END follows the total. As that falls the full score returns, and the present one must heal."""
    character.rads, character.secret_rads = rads, min(rads, character.secret_rads)
    band = _band(game, rads)
    owed = (band.endurance if band else 0) - character.rad_loss
    if owed > 0:
        character.rad_loss += lose_endurance(game, character, owed)
    elif owed:
        most = game.book_for(character).scores["END"].most
        character.sheet.scores["END"], character.rad_loss = (
            min(most, character.sheet.scores["END"] - owed),
            character.rad_loss + owed,
        )


def lose_endurance(game: Game[C], character: C, points: int) -> int:
    """Take END off the full and the present score alike, never below 1 full. Gives the points taken."""
    taken = min(points, character.sheet.scores.get("END", 1) - 1)
    if taken:
        character.sheet.scores["END"] -= taken
        game.rules_for(character).rebase(game, character, {"END": -taken})
    return taken


def _band(game: Game[C], rads: int) -> Dose | None:
    bands = game.book.hazards.get(RADIATION, Hazard()).doses
    return max((band for band in bands if rads >= band.rads), key=lambda band: band.rads, default=None)
