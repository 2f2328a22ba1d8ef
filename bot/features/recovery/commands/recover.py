"""/recover, and the button that takes one of a forecast's routes."""

from typing import Annotated

from bot.app import hooks
from bot.app.context import CommandContext
from bot.app.hooks import StandIn
from bot.core import care, durations, names
from bot.core.actions import Access, Action, Answered, Does, Follows, GivenBy, OptionInfo
from bot.core.buttons import ButtonAction, RefusalWithButton
from bot.core.calendar import span
from bot.core.game import Game, plays
from bot.core.option_types import Note
from bot.core.refusal import Refusal
from bot.core.state import Character
from bot.core.text import fold, listing
from bot.features.medicine.rules import planner
from bot.features.recovery import events
from bot.features.recovery.rules import moving, summary
from bot.features.recovery.rules.run import HORIZON, RecoveryRun, in_need
from bot.features.recovery.rules.ward import Ward
from bot.features.time.commands import Rest
from bot.features.time.rules import clock, stops
from bot.features.time.rules.stops import DangerWatch, PassesTime


class Recover(PassesTime):
    """Treat and rest the party, until everyone is fit or for a set time."""

    command = "recover"
    access = Access.REFEREE
    does = Does.OPEN_STEP
    answered = Answered.SLOWLY
    follows = Follows.MOVING_ON | Follows.RESUMING

    who: Annotated[
        str | None, OptionInfo("The patients. By default the party and allies.", suggests="several", length=1000)
    ] = None
    duration: Annotated[str | None, OptionInfo("How long. By default until everyone is fit.", suggests="duration")] = (
        None
    )
    medic: Annotated[
        str | None,
        OptionInfo(
            "Use only this medic, the staff or the autodoc. By default anyone who does not charge.", suggests="medic"
        ),
    ] = None
    force: Annotated[bool, OptionInfo("Don't stop, even if someone could die.")] = False
    note: Note = None


class TakeRoute(Recover):
    """Recover by a route of the forecast. `changed` is the campaign's latest change when that was made."""

    command = "take route"
    given_by = GivenBy.BUTTON

    route: moving.Kind = "medic"
    changed: int | None = None


@plays(Recover, TakeRoute)
def recover(game: Game, action: Recover) -> None:
    patients = patients_of(game, action)
    length, rolls = durations.rolled(game, action.duration) if action.duration else (None, ())
    if length and length > HORIZON:
        raise Refusal(f"A recovery runs for at most {span(HORIZON)}. For longer, use /rest.")
    providers = [planner.named(game, action.medic)] if action.medic else planner.available_providers(game)
    if game.rehearsing:
        return
    needy = [patient.id for patient in patients if in_need(game, patient.without_secrets())]
    if not needy:
        raise _nobody_in_need(action, patients)
    start = summary.Start.of(game, length, needy)
    headline = game.report(events.Recovery(), None, *rolls)
    clock.close_fight(game)
    route = action.route if isinstance(action, TakeRoute) else None
    if route:
        providers = moving.begin_route(game, route, needy)
    identities = [patient.id for patient in patients]
    ward = Ward(game, providers, take_over=bool(action.medic), risking=identities if action.force else action.risking)
    run = RecoveryRun(ward, identities, to_the_end=length is None, to_hospital=route == "hospital")
    until, lookout = game.scene.now + (length or HORIZON), None
    if not action.force:
        lookout = DangerWatch(game, until, action.risking, looks_ahead=True, carers=run)
        if route != "hospital":
            _refuse_if_left_to_die(game, run, action)
    run.run(until, lookout)
    if ward.asks_about and lookout:
        patient = game.edit(ward.asks_about)
        if not lookout.before([patient], until):
            game.report(events.AwaitsAChoice(), patient)
    summary.report(run, headline, start)


@hooks.stands_for_another
async def _as_a_rest(context: CommandContext, action: Action) -> StandIn | None:
    """A party in which nobody needs treatment still takes the time that was asked for, as on a jump."""
    if type(action) is not Recover or not action.duration or fold(action.who or "party") != "party":
        return None
    game = context.game()
    if any(
        member.frozen is not None or in_need(game, member.without_secrets()) for member in patients_of(game, action)
    ):
        return None
    kept = {name: value for name, value in action.written.items() if name in ("duration", "note", "force")}
    return StandIn(Rest(**kept), "Nobody needed treatment, so this was a rest.")


def patients_of(game: Game, action: Recover) -> list[Character]:
    if action.who:
        return [patient for patient in names.find_several(game, action.who) if patient.known]
    return [game.edit(member.id) for member in list(game.characters) if member.with_the_party]


def _nobody_in_need(action: Recover, patients: list[Character]) -> Refusal:
    text = f"Nobody {'you named' if action.who else 'in the party'} needs treatment or rest. /rest lets time pass."
    if stopped := [patient.name for patient in patients if patient.frozen is not None and not patient.dead]:
        text += f" Time stands still for {listing(stopped[:5], 'and')}: use /berth wake, or the antidote to the drug."
    rest = Rest(**{name: value for name, value in action.written.items() if name in ("duration", "note")})
    return RefusalWithButton(text, ButtonAction.to("Let the time pass", rest)) if action.duration else Refusal(text)


def _refuse_if_left_to_die(game: Game, run: RecoveryRun, action: Recover) -> None:
    dying = [member for member in game.characters if member.with_the_party and care.dying(game, member)]
    left = [patient for patient in dying if patient.id not in action.risking and not run.sees_to(patient)]
    if not left:
        return
    if left[0].id not in run.patients:
        advice = "You did not name them as a patient. Use /recover for everyone, or /treat."
    else:
        advice = "No medic here has a fair chance to save them. Try /treat with a doctor, or /berth enter."
    raise stops.left_to_die(left, action.risking, advice)
