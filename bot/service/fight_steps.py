"""The buttons of a fight and of a hazard: applying hits, attacking again, passing the turn, and ending things."""

from bot.engine import names, order
from bot.engine.commands.attacks import ApplyHits, Attack, Landing
from bot.engine.commands.hazards import Endanger
from bot.engine.commands.roster import CharacterRetire
from bot.engine.commands.time import CombatEnd, CombatRound
from bot.engine.commands.turns import CombatNext
from bot.engine.game import Game
from bot.engine.journal import Entry
from bot.engine.kinds import happened
from bot.engine.state import Character
from bot.engine.text import shorten
from bot.engine.wounding import beyond_harm
from bot.service.offers import Offer, Premise

_MOST_HAZARDS = 3


def applying(entry: Entry) -> list[Offer]:
    """The button that lands a player's hits. It acts once, from whichever reply."""
    waiting = [(one.who, one.wound) for one in entry.events if one.is_a(happened.Hit)]
    hits = tuple(Landing(who=who.id, wound=wound) for who, wound in waiting if who and who.id and wound)
    offer = Offer.to("Apply", ApplyHits(hits=hits), style="main", once=f"hits.{entry.number}", secret=entry.secret)
    return [offer] if hits else []


def attacking_again(game: Game, attacker: Character | None, label: str = "Attack again") -> list[Offer]:
    """The character's last attack, if it can still be made."""
    if attacker is None or not attacker.aim or order.cannot_act(game, attacker):
        return []
    targets = [game.look(int(name[2:])) for name in str(attacker.aim["at"]).split(",")]
    if not all(target and not beyond_harm(target) for target in targets):
        return []
    called = f"{label}: {shorten(targets[0].name, 20)}" if targets[0] and len(targets) == 1 else label
    options = attacker.aim | {"who": names.by_id(attacker.id)}
    return [Offer(label=called, command=Attack.command, options=options, typed=True)]


def going_on(game: Game, *, passing: bool = False, dying: bool = False) -> list[Offer]:
    """The next turn or round, and the end of the fight. Rounds matter outside one too while someone is `dying`."""
    scene, offers = game.scene, []
    if scene.order and scene.order.acting is not None and scene.fight:
        premise = Premise(fight=scene.fight, turn=(scene.order.round, scene.order.acting))
        offers.append(Offer.to("Pass" if passing else "Next turn", CombatNext(), premise=premise))
    elif scene.fight or dying:
        offers.append(Offer.to("Next round", CombatRound(), premise=Premise(now=scene.now, fight=scene.fight)))
    if scene.fight:
        offers.append(Offer.to("End the fight", CombatEnd(), premise=Premise(fight=scene.fight)))
    return offers


def retiring(game: Game, entry: Entry) -> list[Offer]:
    """After /combat end. Its label gives no count, which might include NPCs that players have not met."""
    closed = next((one for one in entry.events if one.is_a(happened.FightClosed)), None)
    fought = closed.facts.get("npcs") if closed and entry.command == CombatEnd.command else None
    npcs = (
        [one for identity in fought if (one := game.look(int(identity))) and one.npc]
        if isinstance(fought, list)
        else []
    )
    retire = CharacterRetire(who=",".join(names.by_id(one.id) for one in npcs))
    return [Offer.to("Retire its NPCs", retire, premise=Premise(fights=game.scene.fights))] if npcs else []


def ending_hazards(game: Game) -> list[Offer]:
    """A button for each kind of hazard that is at work, which ends it for everyone in it."""
    exposed: dict[str, list[str]] = {}
    for character in game.peek():
        for effect in character.effects:
            if effect.kind == "hazard":
                exposed.setdefault(effect.name, []).append(names.by_id(character.id))
    return [
        Offer.to(f"End {kind}", Endanger(who=",".join(who), kind=kind, stop=True), style="main")
        for kind, who in list(exposed.items())[:_MOST_HAZARDS]
    ]
