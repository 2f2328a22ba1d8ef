"""/treat, /surgery, /prowess and /discharge."""

from bot.engine import care, names
from bot.engine.actions import Discharge, OddsTreat, Treat, Treatment
from bot.engine.game import Game
from bot.engine.refusal import NeedsReferee, Refusal
from bot.engine.ruleset import Attempt
from bot.engine.state import C, Character
from bot.engine.text import listing, pick

SURGERY = "surgery"


def prepare(game: Game[C], action: Treatment) -> tuple[C, str, Attempt]:
    """Test a treatment against every rule, without beginning it."""
    patient = names.find(game, action.who)
    if action.given.get("force") and not (game.actor.referee or names.owns(game, patient)):
        raise NeedsReferee(f"Only {patient.name}'s player or a referee can accept that risk.")
    if patient.frozen is not None:
        raise Refusal(f"{patient.name} is frozen, and can't be treated. Use /berth wake first.")
    if care.in_procedure(game, patient):
        raise Refusal(f"{patient.name} is in a procedure. Let it finish with /time next.")
    task = _task(game, patient, action)
    return patient, task, game.rules.attempt(game, patient, task, action)


def treat(game: Game[C], action: Treatment) -> None:
    patient, task, attempt = prepare(game, action)
    attempt.begin()
    unused = [] if attempt.check else ["dm", "take", "pressure", "specialty"]
    unused = [name for name in (*unused, *(() if attempt.mends else ("stat",))) if name in action.given]
    if unused:
        game.tell("unused", options=listing(unused, "and"), task=task)
    care.follow_up(game, patient)


def require_living(patient: Character) -> None:
    if patient.dead:
        raise Refusal(f"{patient.name} is dead. /help topic:death says what can still be done.")


def require_out_of_care(patient: Character) -> None:
    if patient.care:
        raise Refusal(f"{patient.name} is in care already. Let time pass, or /discharge them first.")


def discharge(game: Game[C], action: Discharge) -> None:
    patient = names.find(game, action.who)
    if not (patient.procedure or patient.care):
        raise Refusal(f"{patient.name} is not in care or a procedure. /status shows who is.")
    if patient.procedure and not game.actor.referee:
        raise NeedsReferee("Only a referee can cancel a procedure, since its roll has been seen.")
    medic = patient.care and game.look(patient.care.orders.medic.id)
    if not (medic and names.owns(game, medic)):
        names.require_control(game, patient)
    care.cancel_procedure(game, patient)
    care.end_care(game, patient)


def _task(game: Game[C], patient: C, action: Treatment) -> str:
    if not isinstance(action, Treat):
        return action.command
    if action.task is None:
        return game.rules.default_task(game, patient, action)
    tasks = (*game.book.tasks, SURGERY) if isinstance(action, OddsTreat) else game.book.tasks
    if task := pick(action.task, tasks):
        return task
    raise Refusal(f"In {game.book.title}, task is {listing(tasks)}. Surgery has its own command, /surgery.")
