"""One attacker's attack: whether it can be made, its rolls, its hits, and what it costs both sides."""

from dataclasses import dataclass, field, replace
from itertools import cycle, islice
from typing import Generic, NamedTuple

from bot.core import care
from bot.core.ailments import Medic
from bot.core.dice.rolls import Check, Hit, Roll
from bot.core.fight import Landing
from bot.core.game import Game
from bot.core.refusal import Refusal
from bot.core.ruleset import Aim, Shot
from bot.core.sheet import traits
from bot.core.state import C
from bot.core.wound import Wound
from bot.features.combat import events
from bot.features.combat.rules import order, shots, situation, weapons
from bot.features.medicine.rules import radiation
from bot.features.wounds.rules import land, require_exposed


@dataclass
class Volley(Generic[C]):
    """An attack that can be made. `typed` is what was asked for. `aim` and `shot` are for the first target."""

    attacker: C
    targets: list[C]
    typed: Aim
    aim: Aim
    shot: Shot
    # Whether its targets may use their standing defense.
    defended: bool


class _Struck(NamedTuple, Generic[C]):
    """An attack as it is for one of its targets."""

    target: C
    aim: Aim
    shot: Shot


@dataclass
class Outcome:
    """`waiting` are the hits that have not landed. A miss that `spent` something is still a step for /undo."""

    waiting: list[Landing] = field(default_factory=list)
    spent: bool = False


def line_up(game: Game[C], attacker: C, targets: list[C], typed: Aim, *, defended: bool = True) -> Volley[C]:
    """Build the volley, or refuse an attack that can't be made. No die is rolled."""
    weapon = typed.weapon
    if attacker.situation.disarmed and weapon.name != weapons.bare_hands(game, attacker).name:
        raise Refusal(f"{attacker.name} was disarmed. Use /combat stance with weapon to pick one up or draw another.")
    for target in targets:
        require_exposed(target)
        if typed.defense not in (None, situation.NONE) and (hindrance := order.cannot_act(game, target)):
            raise Refusal(f"{target.name} is {hindrance}, and can't {typed.defense}. Leave defense out.")
    aim = situation.aim_at(game, attacker, targets[0], typed, defended=defended)
    if typed.defense == "parry" and weapon.gun:
        shots.require_close_pistol(aim, game.book.pistol_parry)
    shot = _shot(game, attacker, targets[0], aim, typed)
    for later_target in targets[1:] if game.scene.order and not typed.range else ():
        _shot(
            game, attacker, later_target, situation.aim_at(game, attacker, later_target, typed, defended=False), typed
        )
    if len(targets) > shot.attacks and not shot.blast:
        most = "one target" if shot.attacks == 1 else f"up to {shot.attacks} targets"
        raise Refusal(f"{shots.called(weapon)} has {most} in this mode. Only auto fire and a blast can hit several.")
    return Volley(attacker, targets, typed, aim, shot, defended)


def fire(game: Game[C], volley: Volley[C], *, lands: bool) -> Outcome:
    attacker, targets, first = volley.attacker, volley.targets, volley.shot
    if lands:
        care.open_fight(game)
        care.take_part(game, attacker)
    standing = (target for target in islice(cycle(targets), first.attacks * len(targets)) if not target.dead)
    outcome, strikes = Outcome(), list[_Struck[C]]()
    for caught in [targets] if first.blast else ([target] for target in islice(standing, first.attacks)):
        # A later shot meets what the earlier ones have left.
        struck = [_strike(game, volley, target) for target in caught]
        outcome.waiting += _roll(game, attacker, struck, lands=lands)
        strikes += struck
    notes = [note for strike in strikes for note in strike.shot.notes]
    reactions: dict[int, _Struck[C]] = {}
    for strike in strikes:
        if strike.shot.cost:
            # Ruling: one reaction meets all the shots of one attack.
            reactions.setdefault(strike.target.id, strike)
    with game.secretly(not any(target.known or game.secret for target in targets)):
        for note in {note.kind: note for note in notes}.values():
            game.report(note)
        outcome.spent = any([_react(game, *reaction) for reaction in reactions.values()])  # noqa: C419
    outcome.spent |= _spend(game, volley)
    return outcome


def land_hit(game: Game[C], victim: C, wound: Wound) -> None:
    # Even whether a hit did harm would tell the players of an NPC's armor.
    with game.secretly(victim.npc and not game.secret):
        land(game, victim, wound.hit, wound)
        if wound.rads and not victim.dead:
            radiation.absorb(game, victim, wound.rads)


def _shot(game: Game[C], attacker: C, target: C, aim: Aim, typed: Aim) -> Shot:
    """Build the shot. If a remembered range is what prevents it, the refusal says how to change the range."""
    try:
        return game.rules.shot(game, attacker, target, aim)
    except Refusal:
        if typed.range or not aim.range:
            raise
        game.rules.shot(game, attacker, target, replace(aim, range=None))
        raise Refusal(
            f"{shots.called(aim.weapon)} can't be used on {target.name} at {aim.range}. "
            "Draw another weapon, or change the range: with Close to on the panel, or with /combat stance."
        ) from None


def _strike(game: Game[C], volley: Volley[C], target: C) -> _Struck[C]:
    aim = situation.aim_at(game, volley.attacker, target, volley.typed, defended=volley.defended)
    return _Struck(target, aim, game.rules.shot(game, volley.attacker, target, aim))


def _roll(game: Game[C], attacker: C, struck: list[_Struck[C]], *, lands: bool) -> list[Landing]:
    """One roll to hit, for one target or all of a blast's. Return the hits that are left to wait.

    A blast's dice are worked out again for each target whose modifiers differ. Its damage is rolled once.
    """
    alike: dict[Check, list[_Struck[C]]] = {}
    for strike in struck:
        alike.setdefault(strike.shot.check, []).append(strike)
    thrown, damage, waiting = game.roll(struck[0].shot.check), None, []
    for place, (check, group) in enumerate(alike.items()):
        shot, rolls, wound = group[0].shot, [_with_modifiers_of(thrown, check) if place else thrown], None
        if rolls[0].success:
            damage = damage or _damage(game, shot, rolls)
            wound = damage.model_copy(update={"effect": rolls[0].margin if shot.adds_effect else 0})
        waiting += _resolve(game, attacker, group, rolls, wound, lands=lands)
    return waiting


def _with_modifiers_of(thrown: Roll, check: Check) -> Roll:
    """The same dice, with this check's modifiers in place of their own."""
    dice_alone = thrown.total - sum(value for value, _ in thrown.modifiers)
    bare = thrown.model_copy(update={"modifiers": (), "total": dice_alone, "defences": check.defences})
    return bare.plus(check.modifiers)


def _resolve(
    game: Game[C], attacker: C, alike: list[_Struck[C]], rolls: list[Roll], wound: Wound | None, *, lands: bool
) -> list[Landing]:
    """Report a hit or a miss on targets who share one total. Return the hits that are left to wait."""
    targets, aim, shot = [strike.target for strike in alike], alike[0].aim, alike[0].shot
    outcome = (events.Hit if wound else events.Missed)(weapon=aim.weapon.name)
    # An NPC's Effect, or one that its sheet changed, is not the players' to know.
    plain = not attacker.npc and shot.check.defences is None and targets[0].npc and targets[0].known_npc
    for target in targets:
        event = game.report(outcome, target, *rolls, by=Medic(id=attacker.id))
        if rolls and wound and wound.effect and plain:
            game.report(events.EffectAdded(effect=wound.effect, total=wound.hit.total + wound.effect))
        rolls = []
        if lands and attacker.side != target.side:
            care.take_part(game, target)
        if wound and lands:
            before = dict(target.scores)
            land_hit(game, target, wound)
            if attacker.sheet.notes and target.scores != before and not (target.dead or aim.weapon.gun):
                _report_venom(game, attacker, target)
        else:
            event.wound = wound
    return [Landing(who=target.id, wound=wound) for target in targets if wound and not lands]


def _damage(game: Game[C], shot: Shot, rolls: list[Roll]) -> Wound:
    """Roll what follows a hit, and add it to `rolls`."""
    terms: dict[str, int] = {}
    if shot.threat and rolls[0].faces[0] >= shot.threat:
        rolls.append(game.roll(replace(shot.check, purpose="Critical check")))
        terms["critical"] = bool(rolls[-1].success)
    damage = game.roll(shot.damage)
    rolls.append(_as_a_critical(damage, shot.terms.multiplier) if terms.get("critical") else damage)
    if shot.rads:
        rolls.append(game.roll(shot.rads))
        terms["rads"] = rolls[-1].total
    # A fixed wound is one group.
    hit = damage.hit if damage.throws else Hit((damage.total,), 0)
    return Wound.of(hit, shot.terms).model_copy(update=terms)


def _as_a_critical(damage: Roll, times: int) -> Roll:
    """Name a damage roll for what a critical makes of it. The wound does the multiplying."""
    total = max(0, damage.total)
    return damage.model_copy(update={"purpose": f"Critical damage {total} × {times} = {total * times}"})


def _report_venom(game: Game[C], attacker: C, victim: C) -> None:
    with game.secretly(not game.secret):
        for kind, dc, damage, interval in traits.venoms(attacker.sheet):
            bite = events.Venomous(sort=kind, dc=dc, damage=damage, interval=interval)
            game.report(bite, victim, by=Medic(id=attacker.id))


def _react(game: Game[C], target: C, aim: Aim, shot: Shot) -> bool:
    """Report what a dodge or a parry costs. Return whether the fight remembers it: it can't if the attack is secret."""
    assert shot.cost
    present = game.scene.order
    if not (isinstance(shot.cost, events.Reacts) and present and target.id in present.scores) or game.secret:
        game.report(shot.cost)
        return False
    target.situation = target.situation.but(reacted=target.situation.reacted + 1, aim=0)
    kind = events.Dodged if aim.defense == "dodge" else events.Parried
    game.report(kind(initiative=game.book.reaction_initiative or None), target)
    return True


def _spend(game: Game[C], volley: Volley[C]) -> bool:
    """Note that the attacker has attacked, and take what it cost. True if that changed anything."""
    attacker, present = volley.attacker, game.scene.order
    spent = weapons.spend(game, attacker, volley.aim.weapon, volley.shot.rounds)
    if present is None or attacker.id not in present.scores:
        return spent
    before = attacker.situation
    attacked = before.attacked if game.secret else present.round
    attacker.situation = before.but(aim=0, blows=before.blows + volley.shot.blow, attacked=attacked)
    if not game.secret and any(fighter.known for fighter in (attacker, *volley.targets)):
        order.note_an_open_attack(game)
    return spent or attacker.situation != before or game.scene.order != present
