"""/combat order and /combat tactics."""

from dataclasses import replace
from typing import Annotated

from bot.core import names
from bot.core.actions import Action, Answered, Follows, OptionInfo
from bot.core.fight import Order, Situation
from bot.core.game import Game, plays
from bot.core.option_types import Dm
from bot.core.refusal import Refusal
from bot.core.state import C
from bot.features.checks.commands.checks import SkillCheck
from bot.features.checks.rules import skills
from bot.features.combat import events
from bot.features.combat.commands.stances import Fighters, chosen
from bot.features.combat.commands.turns import next_turn
from bot.features.combat.rules import order

TACTICS = "Tactics"


class CombatOrder(Action):
    """Change a fighter's initiative, have them wait for someone, or take them out of the fight."""

    command = "combat order"
    answered = Answered.PRIVATELY_IF_LATE
    follows = Follows.TURN
    who: Fighters = None
    initiative: Annotated[int | None, OptionInfo("Their initiative.", least=-99, most=99, referee=True)] = None
    dm: Annotated[int | None, OptionInfo("Add this to their initiative.", least=-99, most=99, referee=True)] = None
    after: Annotated[str | None, OptionInfo("Wait until this fighter has had a turn.", suggests="fighter")] = None
    leave: Annotated[bool, OptionInfo("Leave the fight.")] = False


@plays(CombatOrder)
def reorder(game: Game[C], action: CombatOrder) -> None:
    scored = action.initiative is not None or action.dm is not None
    if scored + bool(action.after) + action.leave != 1:
        raise Refusal("Give one of these: initiative or dm, after, or leave:true.")
    present, characters = order.require_order(game), chosen(game, action.who, fighting=True)
    if present.acting is None and not action.leave:
        raise Refusal(f"{game.book.title} has no turns, since everyone acts at once. Only leave:true applies.")
    waited_for = names.find(game, action.after, show=False) if action.after else None
    for character in characters:
        order.require_fighter(game, character)
        if action.leave:
            _leave(game, character)
        elif waited_for:
            wait(game, character, waited_for)
        else:
            _set_initiative(game, character, action)
    if not scored and any(character.id == present.acting for character in characters):
        next_turn(game, ended=False)
    else:
        order.reconsider(game)


def wait(game: Game[C], character: C, waited_for: C) -> None:
    """Put a fighter just behind another. If it is their turn, they have it again then."""
    order.require_fighter(game, waited_for)
    present = order.require_order(game)
    mine, theirs = (order.rank(game, present, fighter) for fighter in (character, waited_for))
    had_a_turn = character.id in present.done and character.id != present.acting
    if had_a_turn and game.book.waits_one_round:
        raise Refusal(f"{character.name} has had this round's turn, and waiting lasts only the round.")
    has_gone = not had_a_turn and waited_for.id in present.done and waited_for.id != present.acting
    # Someone who joined late, or was moved up, can rank higher and still have their turn to come.
    earlier = mine is not None and theirs is not None and theirs < mine
    if (
        waited_for.id == character.id
        or mine is None
        or theirs is None
        or has_gone
        or (earlier and character.id != present.acting)
    ):
        raise Refusal(f"{waited_for.name} does not come after {character.name} in this round. Name someone who does.")
    game.private |= not waited_for.known
    latest = max((rank[-1] for rank in present.waits.values()), default=0)
    game.scene.order = present.but(
        waits=present.waits if earlier else present.waits | {character.id: (*theirs, latest + 1)},
        done=present.done
        if had_a_turn
        else tuple(fighter_id for fighter_id in present.done if fighter_id != character.id),
    )
    game.report(events.Waits(after=waited_for.name if waited_for.known else None), character)


class CombatTactics(Action):
    """Once for each side, add a Tactics check's Effect to its initiative."""

    command = "combat tactics"
    answered = Answered.PRIVATELY_IF_LATE
    follows = Follows.TURN
    who: Annotated[
        str | None,
        OptionInfo("Who rolls. By default your character or, for a referee, the party's best.", suggests="own"),
    ] = None
    stat: Annotated[str | None, OptionInfo("The characteristic. By default INT.", suggests="stat")] = None
    dm: Dm = 0


@plays(CombatTactics)
def tactics(game: Game[C], action: CombatTactics) -> None:
    present, leader = order.require_order(game), _tactician(game, action.who)
    order.require_fighter(game, leader)
    if hindrance := order.cannot_act(game, leader):
        raise Refusal(f"{leader.name} is {hindrance}, and can't make a check. Name someone else.")
    if leader.side in present.tactics:
        raise Refusal(f"{leader.name}'s side has had its Tactics check. A referee can use /combat order with dm.")
    stat = action.stat or (None if leader.body else "INT")
    check = game.rules_for(leader).check(game, leader, SkillCheck(skill=TACTICS, stat=stat, dm=action.dm))
    rolled = game.roll(replace(check, purpose=""))
    side = {fighter.id for fighter in order.fighters(game) if fighter.side == leader.side}
    game.scene.order = _shifted(present, side, rolled.margin).but(
        tactics=present.tactics | {leader.side: rolled.margin}
    )
    game.report(events.Tactics(effect=rolled.margin), leader, rolled)
    order.reconsider(game)


def _leave(game: Game[C], character: C) -> None:
    game.scene.order = order.require_order(game).without(character.id)
    character.situation = Situation(**character.situation.model_dump(include={"blows", "attacked", "disarmed"}))
    game.report(events.Leaves(), character)


def _set_initiative(game: Game[C], character: C, action: CombatOrder) -> None:
    present, dm = order.require_order(game), action.dm or 0
    # An NPC's initiative is one of its figures.
    game.private |= character.npc
    score = (present.scores[character.id] if action.initiative is None else action.initiative) + dm
    game.scene.order = present.but(
        scores=present.scores | {character.id: score},
        dms=present.dms | ({character.id: present.dms.get(character.id, 0) + dm} if dm else {}),
        waits={fighter_id: rank for fighter_id, rank in present.waits.items() if fighter_id != character.id},
    )
    game.report(events.InitiativeSet(score=score), character)


def _tactician(game: Game[C], typed: str | None) -> C:
    def level(character: C) -> int:
        skill_level = skills.find(game.book, character.sheet, TACTICS)[1]
        return -1 if skill_level is None else skill_level

    if not typed:
        able = [fighter for fighter in order.fighters(game) if not fighter.npc and not order.cannot_act(game, fighter)]
        best = max(
            (fighter for fighter in able if game.actor.sees_all or names.owns(game, fighter)), key=level, default=None
        )
        if best is None:
            raise Refusal("Who makes the check? Name them with the who option.")
        typed = names.by_id(best.id)
    [leader, *others] = chosen(game, typed)
    if others:
        raise Refusal("One fighter makes the check for a side. Give one name.")
    return leader


def _shifted(present: Order, side: set[int], by: int) -> Order:
    return present.but(
        scores={
            fighter_id: score + by if fighter_id in side else score for fighter_id, score in present.scores.items()
        },
        # The third part of a rank is the fighter whose place it follows.
        waits={
            fighter_id: (rank[0] - by if rank[2] in side else rank[0], *rank[1:])
            for fighter_id, rank in present.waits.items()
        },
    )
