"""Rest, procedures and care: how each begins and what ends it, under every rule set."""

from typing import Literal

from bot.core import facilities, shared_events
from bot.core.ailments import NAUSEA, RADIATION, Care, Orders, Procedure
from bot.core.calendar import MINUTE
from bot.core.dice.rolls import Roll
from bot.core.game import Game
from bot.core.state import C

_ENDINGS = {
    what.kind: what for what in (shared_events.CareEnded(), shared_events.Recovered(), shared_events.StayOver())
}
BERTH_WINDOW = 5 * MINUTE


def at_rest(game: Game[C], character: C) -> bool:
    if character.dead or character.frozen is not None or character.procedure:
        return False
    conditions = game.bodily_conditions(character)
    if "dying" in conditions or game.patients(character):
        return False
    ordered = character.ordered_to_rest or character.id in game.resting
    return ordered or character.care is not None or "unconscious" in conditions


def update_rest(game: Game[C], character: C) -> None:
    """Begin or end a stretch of rest as time is about to pass.

    Ruling: hours and days count from the start of an unbroken stretch, and rests back to back are one stretch.
    """
    if not at_rest(game, character):
        _end_stretch(game, character)
    elif character.stretch is None:
        character.stretch = game.time(character)


def _end_stretch(game: Game[C], character: C) -> None:
    if character.stretch is not None:
        character.rested += game.time(character) - character.stretch
        character.stretch = None


def next_of_rest(game: Game[C], character: C, unit: int) -> int:
    """When someone at rest finishes their next hour or day of it."""
    now = game.time(character)
    return now + unit - (0 if character.stretch is None else (now - character.stretch) % unit)


def finished_rest(game: Game[C], character: C, unit: int) -> bool:
    """Whether an hour or day of rest ends in this second."""
    return character.stretch is not None and (game.time(character) - character.stretch) % unit == 0


def operating_on(game: Game[C], medic: C) -> C | None:
    patients = game.patients(medic)
    return next((patient for patient in patients if patient.procedure and patient.procedure.medic.id == medic.id), None)


def tended_by(game: Game[C], medic: C) -> list[C]:
    return [patient for patient in game.patients(medic) if patient.care and patient.care.orders.medic.id == medic.id]


def in_procedure(game: Game[C], character: C) -> bool:
    return character.procedure is not None or operating_on(game, character) is not None


def begin_procedure(game: Game[C], patient: C, procedure: Procedure, *rolls: Roll) -> None:
    patient.procedure = procedure
    game.reassign(procedure.medic)
    length = procedure.ends - game.time(patient)
    task = procedure.called
    game.report(shared_events.Procedure(task=task, length=length), patient, *rolls, by=procedure.medic)
    facilities.charge_procedure(game, patient)


def finished_procedure(game: Game[C], patient: C) -> Procedure | None:
    """Remove and return the patient's procedure if it ends in this second."""
    procedure = patient.procedure
    if procedure is None or procedure.ends > game.time(patient):
        return None
    patient.procedure = None
    game.reassign(procedure.medic)
    return procedure


def cancel_procedure(game: Game[C], patient: C) -> None:
    if procedure := patient.procedure:
        patient.procedure = None
        game.reassign(procedure.medic)
        with game.because_of(procedure):
            game.report(shared_events.Cancelled(task=procedure.called), patient)


def begin_care(game: Game[C], patient: C, orders: Orders) -> None:
    patient.care = Care(orders=orders, began=game.time(patient))
    game.reassign(orders.medic)


def end_care(game: Game[C], patient: C, kind: Literal["care ended", "recovered", "stay over"] = "care ended") -> None:
    if care := patient.care:
        with game.because_of(care):
            if not patient.dead:
                game.rules_for(patient).leave_care(game, patient)
            patient.care = None
            game.reassign(care.orders.medic)
            game.report(_ENDINGS[kind], patient)
        facilities.charge_days(game, patient, care)


def release(game: Game[C], medic: C) -> None:
    """End every procedure and all care that this medic is giving."""
    while patient := operating_on(game, medic):
        cancel_procedure(game, game.edit(patient.id))
    for patient in tended_by(game, medic):
        end_care(game, game.edit(patient.id))


def interrupt(game: Game[C], victim: C, cause: str = "weapon") -> None:
    """Open a fight, and end the victim's procedure, care and rest, as far as a wound of this `cause` does."""
    if cause == "sickness":
        return
    if cause == "weapon":
        open_fight(game)
        get_hurt_in_the_fight(game, victim)
    cancel_procedure(game, victim)
    end_care(game, victim)
    _end_stretch(game, victim)
    victim.ordered_to_rest = False


def open_fight(game: Game[C]) -> None:
    if game.scene.fight is None:
        game.scene.fight = game.scene.fights + 1
    if not game.secret and game.scene.secret_fight:
        # Those who fought while the fight was secret stay hidden.
        game.scene.fights, game.scene.fought = game.scene.fight, ()


def get_hurt_in_the_fight(game: Game[C], victim: C) -> None:
    """Ruling: in a fight with an order, someone who is only wounded is a bystander, and has no part in it."""
    if game.scene.order is None:
        take_part(game, victim)


def take_part(game: Game[C], character: C) -> None:
    in_this_fight = game.scene.secret_fight or not game.secret
    if character.npc and in_this_fight and character.id not in game.scene.fought:
        game.scene.fought = (*game.scene.fought, character.id)


def freeze(game: Game[C], sleeper: C) -> None:
    """Stop a character's own time."""
    cancel_procedure(game, sleeper)
    end_care(game, sleeper)
    sleeper.frozen = game.time(sleeper)


def unfreeze(game: Game[C], sleeper: C) -> None:
    sleeper.slept = game.scene.now - game.time(sleeper)
    sleeper.frozen = None


def die(game: Game[C], character: C) -> None:
    if character.dead:
        return
    if character.suspended:
        unfreeze(game, character)
    # No event is reported for the bill, since it would pick up the changes of the wound that is being applied.
    facilities.add_days(game, character, character.care)
    character.died, character.effects = game.time(character), []
    character.conditions, character.afflictions = [], []
    character.ordered_to_rest = False
    _end_stretch(game, character)
    for medic in character.medics:
        game.reassign(medic)
    character.procedure = character.care = None


def follow_up(game: Game[C], character: C) -> None:
    """After any change, release the patients of a medic who is not conscious, and end a healed patient's care."""
    if not game.conscious(character):
        release(game, character)
    if character.care and game.rules_for(character).whole(character) and not has_nausea(game, character):
        end_care(game, character, "recovered")
    for score in list(character.excess_damage):
        # Ruling: once a lowered score has healed to its full value, the damage that it had no room for is gone too.
        if character.scores.get(score) and not character.damage(score):
            del character.excess_damage[score]


def has_nausea(game: Game[C], character: C) -> bool:
    """Whether someone has the nausea of radiation, which needs care though every wound has healed."""
    if not character.conditions or character.body or not character.has(NAUSEA):
        return False
    return RADIATION in game.book.hazards and bool(game.book.hazards[RADIATION].nausea)


def dying(game: Game[C], character: C) -> bool:
    return (
        not character.dead and character.frozen is None and "dying" in game.rules_for(character).conditions(character)
    )


def in_time_for_a_berth(game: Game[C], body: C) -> bool:
    return body.died is not None and body.frozen is None and game.time(body) <= body.died + BERTH_WINDOW
