"""First aid, surgery and medical care."""

from fractions import Fraction
from math import ceil

from bot.core import care
from bot.core.ailments import Medic, Orders, Procedure
from bot.core.calendar import HOUR, MINUTE, span
from bot.core.dice import odds
from bot.core.dice.notation import dice
from bot.core.dice.odds import Grading
from bot.core.dice.rolls import Check, Modifier
from bot.core.game import Game
from bot.core.kinds import Explanation
from bot.core.refusal import ANYWAY, NeedsReferee, Refusal
from bot.core.ruleset import Attempt, Treatment
from bot.core.text import counted
from bot.features.medicine import events as medicine_events
from bot.features.medicine.rules import medics, sickness
from bot.features.medicine.rules.attempts import SURGERY, require_living, require_out_of_care
from bot.features.medicine.rules.radiation import end_nausea
from bot.rulesets.cepheus.character import (
    PHYSICAL,
    Traveller,
    dm,
    first_aid_is_open,
    first_aid_wait,
    first_aid_window,
    numbers,
    whole,
)
from bot.rulesets.cepheus.checks import medical_check
from bot.rulesets.cepheus.wounds import heal, worsen

FIRST_AID = "first-aid"
_MEDIKIT = "medikit TL"
_ON_ONESELF = {FIRST_AID: -2, SURGERY: -4}


def remedies(game: Game[Traveller], patient: Traveller) -> list[str]:
    if patient.dead or not needs_care(game, patient):
        return sickness.tasks(patient)
    tasks = [FIRST_AID] if first_aid_is_open(game, patient) and not whole(patient) else []
    tasks += sickness.tasks(patient)
    if patient.serious:
        return [*tasks, SURGERY]
    return tasks if patient.care else [*tasks, "care"]


def needs_care(game: Game[Traveller], patient: Traveller) -> bool:
    return not whole(patient) or care.has_nausea(game, patient)


def points_of_care(game: Game[Traveller], patient: Traveller, medic: Medic) -> int:
    """What a day of care heals. Ruling: it replaces the day's natural healing, and is never negative."""
    return max(0, numbers(game).care + dm(game, patient, "END").value + (medics.skill(game, medic) or 0))


def care_advantage(game: Game[Traveller], patient: Traveller, orders: Orders) -> Fraction:
    """The points that a day of this care heals beyond an average day of rest."""
    if patient.serious or care.has_nausea(game, patient):
        return Fraction(1)
    damage, endurance = sum(map(patient.damage, PHYSICAL)), dm(game, patient, "END").value
    rest = Fraction(sum(min(damage, max(0, face + endurance)) for face in range(1, 7)), 6)
    return min(damage, points_of_care(game, patient, orders.medic)) - rest


def waits(game: Game[Traveller], patient: Traveller) -> dict[str, int]:
    wanted = first_aid_is_open(game, patient) and not game.rules_for(patient).whole(patient)
    left = first_aid_wait(game, patient) if wanted else 0
    return {FIRST_AID: left} if left else {}


def default_task(game: Game[Traveller], patient: Traveller, action: Treatment) -> str:
    untried = not patient.aided or action.given.get("force")
    if first_aid_window(game, patient) and untried and not whole(patient):
        return FIRST_AID
    return next(iter(sickness.tasks(patient)), "care")


def attempt(game: Game[Traveller], patient: Traveller, task: str, action: Treatment) -> Attempt:
    require_living(patient)
    if task in sickness.CONDITIONS:
        return treat_sickness(game, patient, task, action)
    if not needs_care(game, patient):
        raise Refusal(f"{patient.name} needs no treatment. /status shows who does.")
    if whole(patient) and task != "care":
        raise Refusal(f"{patient.name}'s wounds have healed. A day of care ends the nausea: give task:care.")
    return {FIRST_AID: first_aid, SURGERY: _surgery, "care": _care}[task](game, patient, action)


def leave_care(game: Game[Traveller], patient: Traveller) -> None:
    """Nothing happens on leaving care, since each day's healing has been given already."""


def finish_surgery(game: Game[Traveller], patient: Traveller, procedure: Procedure) -> None:
    table = numbers(game)
    if procedure.margin >= 0:
        points, why = _restored(game, procedure.margin, table.surgery_times)
        heal(patient, points, procedure.stat)
        end_nausea(game, patient)
        game.report(medicine_events.Operated(), patient, by=procedure.medic, why=[why])
        return
    worsen(game, patient, table.failed_surgery - procedure.margin)
    cost = medicine_events.SurgeryCost(base=table.failed_surgery or None, margin=-procedure.margin)
    game.report(medicine_events.SurgeryFailed(), patient, by=procedure.medic, why=[cost])


def treat_sickness(game: Game[Traveller], patient: Traveller, task: str, action: Treatment) -> Attempt:
    return sickness.treatment(game, patient, task, action, lambda orders: _check(game, patient, task, orders))


def first_aid(game: Game[Traveller], patient: Traveller, action: Treatment) -> Attempt:
    window = first_aid_window(game, patient)
    if window is None:
        limit = span(max(allowed.minutes for allowed in numbers(game).first_aid) * MINUTE)
        instead = "/rest" if patient.body else "/surgery" if patient.serious else "task:care or /rest"
        raise Refusal(f"First aid must come within {limit} of a wound, and does not heal sickness. Use {instead}.")
    if patient.aided and not (action.given.get("force") and game.actor.referee):
        rule = "works once" if numbers(game).first_aid_retry else "can be tried once"
        text = f"First aid {rule} for each wound, unless a referee gives force:true."
        raise NeedsReferee(text) if action.given.get("force") else Refusal(text, remedy=ANYWAY)
    _require_time_since_failure(game, patient)
    orders = medics.orders_for(game, patient, action)
    check, stat = _check(game, patient, FIRST_AID, orders), _stat(game, action)

    def begin() -> None:
        checked = game.roll(check)
        patient.aided |= checked.success or not numbers(game).first_aid_retry
        if checked.success:
            points, why = _restored(game, checked.margin, window.times, patient.fresh)
            if patient.fresh is not None:
                patient.fresh -= points
            heal(patient, points, stat)
            end_nausea(game, patient)
            game.report(medicine_events.Aided(), patient, checked, by=orders.medic, why=[why])
        else:
            again = numbers(game).first_aid_retry and medics.failure_costs_a_wait(game)
            patient.aid_failed = game.time(patient) if again else patient.aid_failed
            wait = numbers(game).first_aid_wait if again else None
            game.report(medicine_events.AidFailed(wait=wait or None), patient, checked, by=orders.medic)

    window_left = (patient.wounded or 0) + window.minutes * MINUTE - game.time(patient)
    return Attempt(begin, check, _grading(game, window.times), mends=True, can_wait=window_left)


def _require_time_since_failure(game: Game[Traveller], patient: Traveller) -> None:
    if not game.actor.referee and (left := first_aid_wait(game, patient)):
        rounds = counted(ceil(left / game.book.round), "round")
        raise NeedsReferee(f"First aid on {patient.name} has just failed. The next try is in {rounds}.")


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

    table = numbers(game)
    failure = medicine_events.FailureCosts(base=table.failed_surgery or None)
    fatal = odds.chance_of_failing(check, max(1, sum(patient.physical.values()) - table.failed_surgery))
    # Ruling: a recovery does not operate on someone whom rest is healing, if that would cost points on average.
    needless = dm(game, patient, "END").value > 0 and _points_from_surgery(game, patient, check) <= 0
    grading = _grading(game, table.surgery_times, failure)
    return Attempt(begin, check, grading, risky=True, mends=True, fatal=fatal, needless=needless)


def _points_from_surgery(game: Game[Traveller], patient: Traveller, check: Check) -> Fraction:
    """The points that an operation gains on average, which is negative if its failures cost more."""
    table, damage = numbers(game), sum(map(patient.damage, PHYSICAL))

    def gained(effect: int) -> int:
        if effect < 0:
            return effect - table.failed_surgery
        return min(damage, max(table.least_restored, effect * table.surgery_times))

    return sum((gained(effect) * share for effect, share in odds.margin_chances(check).items()), Fraction())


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
        game.report(medicine_events.InCare(no_better=points if needless else None), patient, by=orders.medic)

    points, needless = points_of_care(game, patient, orders.medic), care_advantage(game, patient, orders) <= 0
    return Attempt(begin, points=points, needless=needless)


def _check(game: Game[Traveller], patient: Traveller, task: str, orders: Orders) -> Check:
    oneself = Modifier(_ON_ONESELF.get(task, 0) if orders.medic.id == patient.id else 0, "on oneself")
    medic = game.read(orders.medic.id)
    tech_levels = (
        [int(name.removeprefix(_MEDIKIT)) for name in medic.sheet.gear if name.startswith(_MEDIKIT)] if medic else []
    )
    kits = [
        Modifier(bonus, f"{_MEDIKIT}{tl}")
        for tl in tech_levels
        for least, bonus in game.book.kits.items()
        if tl >= least
    ]
    kit = max(kits if task == FIRST_AID else [], default=Modifier(0))
    return medical_check(game, orders.medic, kit, oneself, *orders.modifiers, Modifier(orders.dm, "dm"))


def _grading(game: Game[Traveller], times: int, *failure: Explanation) -> Grading:
    success = medicine_events.SuccessRestores(times=times, least=numbers(game).least_restored or None)
    return Grading("Effect", 1, outcomes=(success, *failure))


def _stat(game: Game[Traveller], action: Treatment) -> str | None:
    return action.stat and game.book.score_among(action.stat, PHYSICAL, "stat")


def _restored(game: Game[Traveller], effect: int, times: int, fresh: int | None = None) -> tuple[int, Explanation]:
    """The points that a success restores. Ruling: first aid restores no more than the `fresh` damage."""
    points = max(numbers(game).least_restored, effect * times)
    cap = fresh if fresh is not None and fresh < points else None
    least = points if points > effect * times else None
    return points if cap is None else cap, medicine_events.Restores(
        times=times if times > 1 else None, effect=effect, least=least, fresh=cap
    )
