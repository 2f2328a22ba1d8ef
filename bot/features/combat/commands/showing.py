"""/combat show, and the panel's Details and More."""

import asyncio

from bot.app.buttons import Page
from bot.app.context import CommandContext, Shown
from bot.app.display import entries
from bot.app.display.markup import bold
from bot.app.display.reply import Audience, Reply
from bot.app.hooks import shows
from bot.core.actions import Action, Answered, Does, GivenBy
from bot.core.game import Actor
from bot.core.journal import Entry
from bot.core.refusal import Refusal
from bot.features.combat.events import FightStarted
from bot.features.combat.panel import pages, views
from bot.features.combat.rules import order
from bot.rulesets.registry import open_game
from bot.store.documents import read_entry

_MOST_ENTRIES = 60
_ALL_ROWS = 100_000


class CombatShow(Action):
    """Show the fight and its buttons again, at the bottom of the channel."""

    command = "combat show"
    does = Does.LOOK

    @property
    def surely_public(self) -> bool:
        return True


class ShowPanel(CombatShow):
    """Bring the fight's panel back."""

    command = "show panel"
    given_by = GivenBy.BARE_BUTTON


@shows(CombatShow, ShowPanel)
async def show(context: CommandContext, _: CombatShow) -> Shown:
    order.require_order(context.game())
    panel = pages.for_everyone(context.record, context.caller.cause)
    page = panel.page()
    return Shown(panel.reply(page), panel.offers, page=page)


class FightMore(Action):
    """Privately, the controls that can't be on everyone's panel."""

    command = "fight more"
    given_by = GivenBy.BARE_BUTTON
    does = Does.LOOK
    # Where there are no turns, the fighter whose choices to show. With 0, the likeliest.
    who: int = 0


@shows(FightMore)
async def show_more(context: CommandContext, action: FightMore) -> Shown:
    game = context.game()
    present = order.require_order(game)
    if not (context.actor.referee or pages.playable_by(game)):
        raise Refusal(
            "More is for a referee. Details shows this round's rolls. /combat stance sets your cover or weapon."
        )
    more = pages.more_for(context.record, context.actor, context.caller.cause, fighter=action.who)
    return Shown(more.reply, more.offers, page=Page(round=present.round, told=context.info.last_public_entry, room=0))


class FightDetails(Action):
    """Privately, this round's rolls in full. A referee also gets the NPCs' figures."""

    command = "fight details"
    given_by = GivenBy.BARE_BUTTON
    does = Does.LOOK
    answered = Answered.SLOWLY


@shows(FightDetails)
async def details(context: CommandContext, _: FightDetails) -> Shown:
    game, referee = context.game(), context.actor.referee
    order.require_order(game)
    member = None if referee else context.actor.member.id
    latest = await context.store.journal.history(
        context.info.id, context.info.last + 1, _MOST_ENTRIES, about=None, member=member
    )

    def build_reply() -> Reply:
        whole = open_game(context.campaign, Actor(context.actor.member, referee=True))
        places = order.for_referees(whole) if referee else order.for_players(whole)
        lines = views.roster(game, places, _ALL_ROWS)
        for entry in _of_this_round(latest, game.scene.now):
            card = entries.in_full(entries.without_the_turn(entry), referee=referee)
            lines += ["", f"{bold(card.title)} (\\#{entry.number})", *filter(None, card.lines)]
        audience = Audience.REFEREES if referee else Audience.CALLER
        return Reply(views.title(game), lines, audience=audience).attach_overflow("round.txt")

    return Shown(await asyncio.to_thread(build_reply))


def _of_this_round(latest: list[str], now: int) -> list[Entry]:
    """This round's entries, newest first. They share one time, since the clock stands still within a round."""
    this_round = []
    for entry in map(read_entry, latest):
        if entry.at != now:
            break
        this_round.append(entry)
        if any(event.is_a(FightStarted) for event in entry.events):
            break
    return this_round
