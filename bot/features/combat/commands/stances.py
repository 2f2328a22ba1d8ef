"""/combat stance, /combat aim and /combat reload."""

from typing import Annotated

from bot.core import names
from bot.core.actions import Access, Action, Answered, GivenBy, OptionInfo
from bot.core.fight import MOST_AIM
from bot.core.game import Game, plays
from bot.core.refusal import Refusal
from bot.core.state import C
from bot.core.text import listing, pick
from bot.features.checks.rules import modifiers
from bot.features.combat import events
from bot.features.combat.rules import order, situation, weapons
from bot.features.combat.rules.situation import NONE
from bot.features.wounds.rules import beyond_harm

Fighters = Annotated[
    str | None,
    OptionInfo(
        "One or several fighters. By default your character, or whoever's turn it is.",
        suggests="attackers",
        length=1000,
    ),
]
_DEFENSES = ("dodge", "parry", "both", NONE)


def chosen(game: Game[C], typed: str | None, *, fighting: bool = False) -> list[C]:
    """Find those named, or else whoever's turn it is if the caller may play them, or else the caller's own.

    With `fighting`, a group such as `Guard*` means only those of it who are in the fight.
    """

    def left_out(character: C) -> bool:
        return beyond_harm(character) or (fighting and character.id not in order.require_order(game).scores)

    acting = order.acting(game)
    if not typed and acting and (game.actor.sees_all or names.owns(game, acting)):
        typed = names.by_id(acting.id)
    try:
        candidates = names.find_several(game, typed, show=False, skip=left_out) if typed else [names.own_default(game)]
    except Refusal:
        # If none of a group is in the fight, that is the cause to give.
        for character in chosen(game, typed) if fighting else ():
            order.require_fighter(game, character)
        raise
    characters = list(filter(None, candidates))
    if not characters:
        raise Refusal("Who is this for? Name them with the who option.")
    for character in characters:
        names.require_control(game, character)
        # Anyone can read what was typed for a public reply.
        game.private |= not character.known
    return characters


class CombatStance(Action):
    """Set a fighter's cover, range, weapon, fire mode, defense or side, or lie prone."""

    command = "combat stance"
    answered = Answered.PRIVATELY_IF_LATE
    who: Fighters = None
    cover: Annotated[str | None, OptionInfo("Their cover against ranged attacks, or none.", suggests="cover")] = None
    prone: Annotated[bool | None, OptionInfo("Whether they lie prone.")] = None
    range: Annotated[
        str | None, OptionInfo("How far from the other side: metres, a band, or none.", suggests="range")
    ] = None
    weapon: Annotated[str | None, OptionInfo("The weapon in hand.", suggests="own weapon")] = None
    mode: Annotated[
        str | None, OptionInfo("How they fire, such as burst or auto, or none.", suggests="mode", special=True)
    ] = None
    defense: Annotated[str | None, OptionInfo("What they do when attacked.", choices=_DEFENSES, special=True)] = None
    side: Annotated[str | None, OptionInfo("Whose side they are on.", choices=("party", "npcs"), referee=True)] = None


@plays(CombatStance)
def stance(game: Game[C], action: CombatStance) -> None:
    placed = action.cover or action.range or action.prone is not None
    ordered = action.weapon or action.mode or action.defense or action.side
    if not (placed or ordered):
        raise Refusal("Give something to set, such as cover, prone, range or weapon.")
    for character in chosen(game, action.who, fighting=bool(placed)):
        if placed:
            order.require_fighter(game, character)
            _place(game, character, action)
        if ordered:
            game.private |= character.npc
            _give_orders(game, character, action)


def covers(game: Game[C]) -> list[str]:
    """The kinds of cover that this campaign has a modifier for, the usual one first."""
    named = modifiers.known(game)
    return [name for name in game.book.covers if name in named]


class SetRange(Action):
    """Change how far apart the sides are."""

    command = "set range"
    access = Access.REFEREE
    given_by = GivenBy.BUTTON
    range: str


@plays(SetRange)
def set_range(game: Game[C], action: SetRange) -> None:
    game.scene.order = order.require_order(game).but(range=situation.read_range(game, action.range))
    game.report(events.SidesApart(range=game.scene.order.range))


class CombatAim(Action):
    """Take aim: +1 each time on the next ranged attack. It does not end the turn."""

    command = "combat aim"
    who: Fighters = None
    count: Annotated[int, OptionInfo("How many times. By default 1.", least=1, most=MOST_AIM)] = 1


@plays(CombatAim)
def take_aim(game: Game[C], action: CombatAim) -> None:
    for character in chosen(game, action.who, fighting=True):
        order.require_fighter(game, character)
        _require_able(game, character, "aim")
        before = character.situation
        if before.aim == MOST_AIM:
            raise Refusal(f"{character.name} is fully aimed, at +{MOST_AIM}. Attack to use it.")
        character.situation = before.but(
            aim=min(MOST_AIM, before.aim + action.count), aimed=order.require_order(game).round
        )
        game.report(events.Aims(aim=character.situation.aim), character)


class CombatReload(Action):
    """Fill a weapon's magazine."""

    command = "combat reload"
    who: Fighters = None
    weapon: Annotated[str | None, OptionInfo("By default the one in hand.", suggests="own weapon")] = None


@plays(CombatReload)
def reload(game: Game[C], action: CombatReload) -> None:
    """Ruling: spare magazines are not counted."""
    if not game.scene.ammunition:
        raise Refusal(
            "This campaign does not count ammunition. A referee turns that on with /campaign settings ammunition:true."
        )
    characters = chosen(game, action.who)
    for character in characters:
        weapon = weapons.find(game, character, action.weapon)
        if weapon.name in character.fired and not (len(characters) > 1 and order.cannot_act(game, character)):
            _require_able(game, character, "reload")
            del character.fired[weapon.name]
            game.report(events.Reloads(weapon=weapon.name, rounds=weapons.magazine(game, character, weapon)), character)
    if not game.events:
        raise Refusal(
            "There is nothing to reload: that weapon is full, or has no magazine. To name another, give weapon."
        )


def _place(game: Game[C], character: C, action: CombatStance) -> None:
    if action.cover:
        cover = _cover(game, action.cover)
        character.situation = character.situation.but(cover=cover)
        game.report(events.TakesCover(cover=cover) if cover else events.LeavesCover(), character)
    if action.prone is not None:
        character.situation = character.situation.but(prone=action.prone)
        game.report(events.GoesProne() if action.prone else events.Stands(), character)
    if action.range:
        character.situation = character.situation.but(range=situation.read_range(game, action.range))
        game.report(events.AtRange(range=character.situation.range), character)


def _give_orders(game: Game[C], character: C, action: CombatStance) -> None:
    if action.weapon:
        weapon = weapons.find(game, character, action.weapon)
        if weapon not in (*character.sheet.weapons, weapons.bare_hands(game, character)) or weapon.count == 0:
            raise Refusal(f"{character.name} has no {weapon.name}. Add it with /character edit.")
        character.stance = character.stance.but(weapon=weapon.name)
        character.situation = character.situation.but(disarmed=False)
        game.report(events.Draws(weapon=weapon.name), character)
    if action.mode:
        character.stance = character.stance.but(mode=_mode(game, character, action.mode))
        game.report(events.Uses(mode=character.stance.mode), character)
    if action.defense:
        defense = "" if action.defense == NONE else action.defense
        character.stance = character.stance.but(defense=defense)
        game.report(events.Defends(defense="dodge or parry" if defense == "both" else defense), character)
    if action.side:
        character.stance = character.stance.but(side=action.side)
        game.report(events.TakesSides(side="the party" if action.side == "party" else "the NPCs"), character)


def _cover(game: Game[C], typed: str) -> str:
    kinds = covers(game)
    if pick(typed, (NONE, "no", "false")):
        return ""
    cover = kinds[0] if kinds and pick(typed, ("yes", "true")) else pick(typed, kinds) or pick(f"{typed} cover", kinds)
    if cover is None:
        raise Refusal(f"{game.book.title} has no cover “{typed}”. Give {listing((*kinds, NONE))}.")
    return cover


def _mode(game: Game[C], character: C, typed: str) -> str:
    weapon = weapons.in_hand(game, character)
    modes = (*game.rules.modes(game, weapon), NONE)
    if (mode := pick(typed, modes)) is None:
        raise Refusal(f"{character.name}'s {weapon.name} has no mode {typed}. Give {listing(modes)}.")
    return "" if mode == NONE else mode


def _require_able(game: Game[C], character: C, verb: str) -> None:
    if hindrance := order.cannot_act(game, character):
        raise Refusal(f"{character.name} is {hindrance}, and can't {verb}.")
