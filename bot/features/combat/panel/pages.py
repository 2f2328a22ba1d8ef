"""Putting the fight's panel together, and More, its private controls."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import NamedTuple

from bot.app import buttons as app_buttons
from bot.app.buttons import PAGES, Page
from bot.app.calls import Caller
from bot.app.context import CommandContext
from bot.app.display.markup import SMALL, clip, escape, width
from bot.app.display.reply import BODY, Audience, Button, Reply, fit
from bot.app.hooks import adds_to_a_refusal, prepares_a_press
from bot.app.permissions import Stale
from bot.core import actions, names
from bot.core.buttons import ButtonAction, Precondition, digest, short_name
from bot.core.calendar import short_stamp
from bot.core.game import Actor, Game
from bot.core.journal import Entry
from bot.core.refusal import Refusal
from bot.core.state import Character, Member
from bot.features.campaign.events import Undone
from bot.features.combat.commands.reinforcements import Reinforcements
from bot.features.combat.commands.taps import has_an_attack
from bot.features.combat.panel import controls, results, views
from bot.features.combat.rules import order
from bot.features.wounds.buttons import placing_label
from bot.rulesets.registry import open_game
from bot.store.records import Record
from bot.store.store import Store

# Discord allows 6,000 characters in all of a message's embeds. Some are kept for the panel's title and footer.
_MESSAGE_ROOM = 5600
_ROOM = BODY - views.ROSTER - 10
_LONGEST_LINE = 600
_RESULTS_WITH_SUMS = 2
_MOST_PLACINGS = 6
_MOST_OF_THE_FIGHT = 18
_TAKEN_BACK = "↩ Undone:"
_SEE_DETAILS = "… Details has the rest."
_SOMEONE_ELSE = "Someone else…"
_ROOM_FOR_RESULTS = BODY // 3
_ANYONE = Member(id="", name="")


@dataclass(frozen=True)
class Panel:
    """The fight as it stands, for one or more messages. Its `offers` are stored under `cause`, from place `first`."""

    game: Game
    roster: list[str]
    offers: list[ButtonAction]
    bare: list[Button]
    cause: str
    first: int
    told: int

    def page(self, above: Reply | None = None) -> Page:
        """An empty page, with the room that is left under a reply."""
        taken = width(above.heading + above.body + above.footer) if above else 0
        room = min(_ROOM, _MESSAGE_ROOM - taken - views.ROSTER)
        return Page(round=order.require_order(self.game).round, told=self.told, room=room)

    def reply(self, page: Page, which: int = 0) -> Reply:
        """`which` is the page's place among those that are stored with the offers."""
        buttons = app_buttons.buttons(self.cause + PAGES[which], self.offers, self.first)
        undo_place = next(
            (place for place, button in enumerate(buttons) if button.label in ("Undo", "Redo")), len(buttons)
        )
        buttons[undo_place:undo_place] = self.bare
        closed = closed_page(page, self.game)
        lines = [*_with_the_latest_sums(page.lines), "", *self.roster] if page.lines else list(self.roster)
        title = views.title(self.game)
        return Reply(title, lines, closed.footer, audience=Audience.EVERYONE, buttons=buttons, record=closed)


def for_everyone(record: Record, cause: str, first: int = 0, *, further: list[ButtonAction] | None = None) -> Panel:
    """The public panel. Its rows and controls are built from the players' view. `further` are more buttons."""
    game, whole = (open_game(record.campaign, Actor(_ANYONE, referee)) for referee in (False, True))
    placings = [
        placing for placing in record.info.placings if (who := game.read(placing.options["who"])) and not who.npc
    ]
    of_the_turn, of_the_fight = controls.turn_controls(game, f"turn.{cause}"), controls.fight_controls(game)
    offered = _arranged(game, of_the_turn, placings, of_the_fight)
    offered += [*(further or ()), *_undo_button(record)]
    # More is shown on every turn, so that its presence gives nothing away.
    bare = [_bare_button(record, "fight more", "More"), _bare_button(record, "fight details", "Details")]
    taps = [offer.model_copy(update={"tap": True}) for offer in offered]
    return Panel(
        game, views.roster(game, order.for_players(whole)), taps, bare, cause, first, record.info.last_public_entry
    )


def show_button(campaign: int) -> Button:
    return app_buttons.stateless(actions.all_actions()["show panel"], campaign, "Show the panel")


def closed_page(page: Page, game: Game) -> Reply:
    """What a message of the panel keeps once it has no controls."""
    entries = "–".join(f"#{number}" for number in dict.fromkeys((page.first, page.last)) if number)
    footer = " · ".join(filter(None, (entries, short_stamp(game.scene.now))))
    return page_without_controls(page, footer)


def page_without_controls(page: Page, footer: str) -> Reply:
    return Reply(f"Round {page.round}", list(page.lines), footer, audience=Audience.EVERYONE, buttons=page.buttons)


def missing_panel_reply(campaign: int) -> Reply:
    """A fixed reply for when a panel may not have arrived."""
    lines = ["If you can't see the fight's panel, press the button to bring it back."]
    return Reply("The fight goes on", lines, audience=Audience.EVERYONE, buttons=[show_button(campaign)])


def entries_in(footer: str) -> range:
    """The entries from the first to the last that a message with this footer tells of."""
    numbers = re.findall(r"#(\d+)", footer.partition(" ")[0])
    return range(int(numbers[0]), int(numbers[-1]) + 1) if numbers else range(0)


def last_entry(footer: str) -> int:
    """The latest entry that a message with this footer tells of, or 0."""
    numbers = entries_in(footer)
    return numbers[-1] if numbers else 0


def lines_of(entry: Entry) -> list[str]:
    return (
        fit([clip(line, _LONGEST_LINE) for line in results.lines(entry)], _ROOM, _SEE_DETAILS)[0]
        if entry.public
        else []
    )


def extended(page: Page, entry: Entry, lines: list[str], told: int) -> Page | None:
    """The page with an entry's lines at its end, or None if they don't fit. Lines that it takes back are marked."""
    undone = entry.events[0].read(Undone)
    earlier = [
        _marked_undone(line) if undone and number == undone.entry else line
        for line, number in zip(page.lines, page.entries, strict=True)
    ]
    longer = [*earlier, *lines]
    if lines and width("\n".join(longer)) > page.room:
        return None
    span = {"first": page.first or entry.number, "last": entry.number} if entry.public else {}
    entries = [*page.entries, *[entry.number] * len(lines)]
    return page.model_copy(update={"lines": longer, "entries": entries, "told": told, **span})


def result_places(lines: list[str]) -> list[int]:
    """Where the results are among a panel's lines. Sums are not results, and a blank line comes before the fighters."""
    return [place for place, line in enumerate(takewhile(bool, lines)) if not line.startswith(SMALL)]


def with_undone(shown: list[str], told_of: list[int], undone: int) -> list[str]:
    """A panel's lines, with those of the entry `undone` marked as taken back. `told_of` has the entry of each result.

    They are found by counting, since another release may have worded them. If the count is off, none is marked.
    """
    places = result_places(shown)
    if len(places) != len(told_of):
        return shown
    marked = {place for place, entry in zip(places, told_of, strict=True) if entry == undone}
    return [_marked_undone(line) if place in marked else line for place, line in enumerate(shown)]


def placings_after(earlier: tuple[ButtonAction, ...], made: list[ButtonAction], game: Game) -> tuple[ButtonAction, ...]:
    """The wounds that can still be placed: each until its character next attacks, or anything else happens to them."""
    by_victim = {}
    for offer in (*earlier, *made):
        assert offer.precondition
        assert offer.precondition.character
        victim_id, old_digest = offer.precondition.character
        if (victim := game.read(victim_id)) and not victim.dead and digest(victim) == old_digest:
            precondition = Precondition(fight=game.scene.fight, character=(victim_id, old_digest))
            by_victim[victim_id] = offer.model_copy(update={"precondition": precondition})
    return tuple(by_victim.values())[-_MOST_PLACINGS:]


class More(NamedTuple):
    """A reply under More, and the offers behind its buttons, which must be stored with it."""

    reply: Reply
    offers: list[ButtonAction]


def more_for(
    record: Record,
    actor: Actor,
    cause: str,
    first: int = 0,
    *,
    fighter: int | None = None,
    results: Sequence[str] = (),
    further: Sequence[ButtonAction] = (),
) -> More:
    """What one member has under More. Its offers are stored under `cause`, from place `first`.

    Where there are no turns, it has the choices of one fighter: the one named, or else the likeliest. `results` are
    lines to go above the fighters, and `further` the offers that follow from those.
    """
    game = open_game(record.campaign, actor)
    playable = playable_by(game)
    played = next((character for character in playable if character.id == fighter), next(iter(playable), None))
    offered = controls.fighter_controls(game, played) if played else []
    if actor.referee:
        offered += controls.turn_controls(game, f"turn.{cause}")
        more_foes = ButtonAction.to("Reinforcements", Reinforcements(), repeats=True)
        of_the_fight = [*controls.as_picks([*further, more_foes]), *controls.fight_controls(game)]
        offered = _arranged(game, offered, list(record.info.placings), of_the_fight)
        offered += [
            offer
            for offer in controls.ambush_controls(game)
            if offer.label not in {earlier.label for earlier in offered}
        ]
        offered += _undo_button(record)
        reply = Reply(views.title(game), views.roster(game, order.for_referees(game)))
        reply.audience = Audience.REFEREES
    elif played:
        rows = views.roster(game, [order.Place(played.id, "waiting")])
        reply = Reply(f"What else does {escape(played.name)} do?", rows)
    else:
        reply = Reply(views.title(game), ["There is nothing more for you to choose right now."])
    offered += _fighter_picks(game, [character for character in playable if character is not played])
    offered = [offer.model_copy(update={"fighter": played and played.id}) for offer in offered]
    if results:
        reply.lines[:0] = [*fit(list(results), _ROOM_FOR_RESULTS, _SEE_DETAILS)[0], ""]
    reply.buttons = app_buttons.buttons(cause + app_buttons.MORE, offered, first)
    if actor.referee:
        reply.buttons.append(show_button(record.info.id))
    return More(reply, offered)


def playable_by(game: Game) -> list[Character]:
    """Where there are no turns, the fighters whose choices this member has: a player's own, or for a referee all.

    The likeliest to be wanted comes first.
    """
    if order.require_order(game).acting is not None:
        return []
    own = (fighter for fighter in order.fighters(game) if game.actor.referee or names.owns(game, fighter))
    able = [fighter for fighter in own if has_an_attack(game, fighter) or not order.cannot_act(game, fighter)]
    return sorted(
        able,
        key=lambda fighter: (not fighter.npc, not has_an_attack(game, fighter), not fighter.known, not fighter.chosen),
    )


async def page_of_the_panel(store: Store, caller: Caller, campaign: int) -> Page | None:
    """What everyone's panel is showing, if the front end knows of one in the caller's channel."""
    key = await caller.find_panel(campaign) if caller.find_panel else None
    if key is None or caller.server is None:
        return None
    reply = key.rpartition(":")[0]
    posted = await store.buttons.posted(caller.server, app_buttons.stored_as(reply))
    pressed = app_buttons.pressed(posted[1], reply, 0) if posted else None
    return pressed[1] if pressed else None


@prepares_a_press
async def find_the_panel_for_more(store: Store, caller: Caller, key: str, campaign: int) -> None:
    if app_buttons.is_under_more(key):
        caller.under_more, caller.page = True, await page_of_the_panel(store, caller, campaign)


@adds_to_a_refusal
def say_whose_turn_it_is(context: CommandContext, refusal: Refusal, reply: Reply) -> None:
    """A refused press on the panel says whose turn it is and, if it came too late, offers the latest panel."""
    pressed, late = context.pressed, isinstance(refusal, Stale)
    if not (pressed and context.campaign.scene.order):
        return
    if pressed.precondition and pressed.precondition.turn:
        game = context.game()
        now = views.whose_turn(game) or (f"round {order.require_order(game).round}" if late else None)
        if now:
            reply.lines.append(f"It is {now}.")
    if pressed.tap and late:
        reply.buttons.append(show_button(context.info.id))


def _marked_undone(line: str) -> str:
    return line if line.startswith((SMALL, _TAKEN_BACK)) else f"{_TAKEN_BACK} {line.replace('**', '')}"


def _with_the_latest_sums(lines: list[str]) -> list[str]:
    """Leave out the sums of all but the latest results. Details has them, and so does the round's closed page."""
    first = min(result_places(lines)[-_RESULTS_WITH_SUMS:], default=0)
    return [line for place, line in enumerate(lines) if place > first or not line.startswith(SMALL)]


def _arranged(
    game: Game, of_the_turn: list[ButtonAction], placings: list[ButtonAction], of_the_fight: list[ButtonAction]
) -> list[ButtonAction]:
    """Order the controls: picks first, then buttons. A full picker keeps room at its end for the fight's own picks."""
    picker = {"listed": True, "picker": controls.SOMETHING_ELSE}
    victims = [(offer, victim) for offer in placings if (victim := game.read(offer.options["who"]))]
    placing = [
        offer.model_copy(update=picker | {"label": placing_label(victim, one_of_several=len(victims) > 1)})
        for offer, victim in victims
    ]
    closing = [*placing, *(offer for offer in of_the_fight if offer.listed)][-_MOST_OF_THE_FIGHT:]
    others = [offer for offer in of_the_turn if offer.picker == controls.SOMETHING_ELSE][
        : controls.PICKER - len(closing)
    ]
    attacks = [offer for offer in of_the_turn if offer.listed and offer.picker != controls.SOMETHING_ELSE]
    return [*attacks, *others, *closing, *(offer for offer in (*of_the_fight, *of_the_turn) if not offer.listed)]


def _undo_button(record: Record) -> list[ButtonAction]:
    undo_target = record.info.undo_target
    return (
        [ButtonAction(label="Undo", command="undo", options={}, precondition=Precondition(top=undo_target))]
        if undo_target
        else []
    )


def _bare_button(record: Record, command: str, label: str) -> Button:
    return app_buttons.stateless(actions.all_actions()[command], record.info.id, label)


def _fighter_picks(game: Game, others: list[Character]) -> list[ButtonAction]:
    action, precondition = actions.all_actions()["fight more"], Precondition(fight=game.scene.fight)
    return [
        ButtonAction.to(
            f"Play {short_name(fighter)}",
            action.model_validate({"who": fighter.id}),
            precondition=precondition,
            listed=True,
            picker=_SOMEONE_ELSE,
        )
        for fighter in others[: controls.PICKER]
    ]
