"""First aid, surgery and medical care."""

from bot.engine import care, medics
from bot.engine.actions import Treatment
from bot.engine.calendar import HOUR, MINUTE, span
from bot.engine.cepheus.character import PHYSICAL, Traveller, first_aid_is_open, first_aid_window, numbers, whole
from bot.engine.cepheus.checks import medical_check
from bot.engine.cepheus.wounds import heal, worsen
from bot.engine.commands.treatment import SURGERY, require_living, require_out_of_care
from bot.engine.dice import Check, Modifier
from bot.engine.game import Game
from bot.engine.notation import dice
from bot.engine.refusal import ANYWAY, NeedsReferee, Refusal
from bot.engine.ruleset import Attempt, Grading
from bot.engine.state import Orders, Procedure

FIRST_AID = "first-aid"
_ON_ONESELF = {FIRST_AID: -2, SURGERY: -4}


def remedies(game: Game[Traveller], patient: Traveller) -> list[str]:
    if patient.dead or whole(patient):
        return []
    found = [FIRST_AID] if first_aid_is_open(game, patient) else []
    if patient.serious:
        return [*found, SURGERY]
    return found if patient.care else [*found, "care"]


def default_task(game: Game[Traveller], patient: Traveller, action: Treatment) -> str:
    untried = not patient.aided or action.given.get("force")
    return FIRST_AID if first_aid_window(game, patient) and untried else "care"


def attempt(game: Game[Traveller], patient: Traveller, task: str, action: Treatment) -> Attempt:
    require_living(patient)
    if whole(patient):
        raise Refusal(f"{patient.name} needs no treatment. /status shows who does.")
    return {FIRST_AID: _first_aid, SURGERY: _surgery, "care": _care}[task](game, patient, action)


def leave_care(game: Game[Traveller], patient: Traveller) -> None:
    """Care pays by the day, so leaving it settles nothing."""


def finish_surgery(game: Game[Traveller], patient: Traveller, procedure: Procedure) -> None:
    table = numbers(game)
    if procedure.margin >= 0:
        points, working = _restored(game, procedure.margin, table.surgery_times)
        heal(patient, points, procedure.stat)
        game.tell("operated", patient, by=procedure.medic, working=working)
        return
    worsen(game, patient, table.failed_surgery - procedure.margin)
    base = f"{table.failed_surgery} + " if table.failed_surgery else ""
    game.tell("surgery failed", patient, by=procedure.medic, working=f"Costs {base}{-procedure.margin}, the margin")


def _first_aid(game: Game[Traveller], patient: Traveller, action: Treatment) -> Attempt:
    window = first_aid_window(game, patient)
    if window is None:
        limit = span(numbers(game).first_aid[-1].minutes * MINUTE)
        instead = "/surgery" if patient.serious else "task:care or /rest"
        raise Refusal(f"It is too late for first aid, which must come within {limit} of the wound. Use {instead}.")
    if patient.aided and not (action.given.get("force") and game.actor.referee):
        rule = "works once" if numbers(game).first_aid_retry else "has one attempt"
        text = f"First aid {rule} for each wound, unless a referee gives force:true."
        raise NeedsReferee(text) if action.given.get("force") else Refusal(text, remedy=ANYWAY)
    orders = medics.orders_for(game, patient, action)
    check, stat = _check(game, patient, FIRST_AID, orders), _stat(game, action)

    def begin() -> None:
        checked = game.roll(check)
        patient.aided |= checked.success or not numbers(game).first_aid_retry
        if checked.success:
            points, working = _restored(game, checked.margin, window.times)
            if patient.fresh is not None:
                if points > patient.fresh:
                    points, working = patient.fresh, f"{working}, but only the {patient.fresh} of fresh damage"
                patient.fresh -= points
            heal(patient, points, stat)
            game.tell("aided", patient, checked, by=orders.medic, working=working)
        else:
            game.tell("task failed", patient, checked, by=orders.medic, task="give first aid to")

    return Attempt(begin, check, _grading(game, window.times), mends=True)


def _surgery(game: Game[Traveller], patient: Traveller, action: Treatment) -> Attempt:
    if not patient.serious:
        raise Refusal(f"Surgery is for the seriously wounded, and {patient.name} is not. Use /treat or /rest.")
    orders = medics.orders_for(game, patient, action)
    check, stat = _check(game, patient, SURGERY, orders), _stat(game, action)

    def begin() -> None:
        checked, hours = game.roll(check), game.throw(dice(1), "Hours")
        ends = game.time(patient) + hours.total * HOUR
        operation = Procedure(task=SURGERY, medic=orders.medic, ends=ends, margin=checked.margin, stat=stat)
        care.begin_procedure(game, patient, operation, checked, hours)
        game.tell("needs a sickbay", task=SURGERY)

    table = numbers(game)
    failure = f" Failure costs {f'{table.failed_surgery} + ' if table.failed_surgery else ''}the margin."
    return Attempt(begin, check, _grading(game, table.surgery_times, failure), risky=True, mends=True)


def _care(game: Game[Traveller], patient: Traveller, action: Treatment) -> Attempt:
    if patient.serious:
        raise Refusal(f"{patient.name} is seriously wounded, and care won't help until that is mended. Use /surgery.")
    require_out_of_care(patient)
    orders = medics.orders_for(game, patient, action)
    if orders.medic.id == patient.id or medics.skill(game, orders.medic) is None:
        raise medics.unqualified(
            game, f"Care needs someone other than the patient, with {game.book.medical}-0 or better."
        )

    def begin() -> None:
        care.begin_care(game, patient, orders)
        game.tell("in care", patient, by=orders.medic)
        game.tell("needs a sickbay", task="care")

    return Attempt(begin)


def _check(game: Game[Traveller], patient: Traveller, task: str, orders: Orders) -> Check:
    oneself = Modifier(_ON_ONESELF[task] * (orders.medic.id == patient.id), "on oneself")
    return medical_check(game, orders.medic, oneself, Modifier(orders.dm, "dm"))


def _grading(game: Game[Traveller], times: int, failure: str = "") -> Grading:
    least = numbers(game).least_restored
    return Grading(
        "Effect", 1, stakes=f"Success restores {times} × Effect{f', at least {least}' if least else ''}.{failure}"
    )


def _stat(game: Game[Traveller], action: Treatment) -> str | None:
    return action.stat and game.book.score_among(action.stat, PHYSICAL, "stat")


def _restored(game: Game[Traveller], effect: int, times: int) -> tuple[int, str]:
    points = max(numbers(game).least_restored, effect * times)
    least = f", but at least {points}" if points > effect * times else ""
    return points, f"Restores {f'{times} × ' if times > 1 else ''}Effect {effect}{least}"
