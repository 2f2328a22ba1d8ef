"""Posting a call, and answering the presses on it."""

import re
from dataclasses import replace
from functools import partial

from bot.app import buttons
from bot.app.calls import Answer, Caller
from bot.app.context import Change, CommandContext, OwnAnswer, ReplyContext, Shown, with_reply
from bot.app.hooks import changes, finds_a_button, shows
from bot.app.playing import play
from bot.app.resolve import resolve
from bot.core import conditions, names
from bot.core.actions import Access, Action, Does, GivenBy
from bot.core.buttons import ButtonAction
from bot.core.game import ONLOOKER, Actor, Game
from bot.core.refusal import Refusal
from bot.core.state import Character
from bot.features.checks import events as checks_events
from bot.features.checks import views
from bot.features.checks.commands import call_cards
from bot.features.checks.commands.calls import Call
from bot.features.checks.commands.reworking import AddToCheck
from bot.rulesets.registry import open_game
from bot.store.database import Unsaved
from bot.store.store import Store

_KEY = re.compile(rf"call\.(\d{{1,17}})\.(\d{{1,10}})\.(\w+){re.escape(buttons.CALL_MARK)}:(\d{{1,10}})")
_GONE = (
    "That call is not in the history of the campaign that is played here, which may have been deleted, "
    "or restored from an earlier copy. A referee can ask again with /call."
)


class CalledRoll(Action):
    """Roll for the presser's next character that the call in `entry` is for."""

    command = "called roll"
    given_by = GivenBy.BUTTON
    entry: int


class RollTheRest(CalledRoll):
    """Roll for all who have yet to."""

    command = "roll the rest"
    access = Access.REFEREE


class AddToCalledRoll(Action):
    """Work out again, with the addition at `place`, what the character `who` rolled for the call in `entry`."""

    command = "called addition"
    given_by = GivenBy.BUTTON
    entry: int
    who: int
    place: int


class CallResults(Action):
    """Privately, every result of a call so far."""

    command = "call results"
    access = Access.REFEREE
    given_by = GivenBy.BUTTON
    does = Does.LOOK
    entry: int


@changes(Call)
async def call(context: CommandContext, action: Call) -> Change:
    return replace(await play(context, action), own_answer=OwnAnswer(_open_the_call))


@changes(CalledRoll, RollTheRest)
async def roll(context: CommandContext, action: CalledRoll) -> Change:
    so_far = await call_cards.results_so_far(context.store, context.info.id, action.entry)
    asked = Call.model_validate(so_far.call.options)
    rolling = _rolling(context, so_far, everyone=isinstance(action, RollTheRest))
    check = asked.check(",".join(names.by_id(character.id) for character in rolling))
    return _answer_to(context, so_far, check)


@changes(AddToCalledRoll)
async def add_to_a_roll(context: CommandContext, action: AddToCalledRoll) -> Change:
    so_far = await call_cards.results_so_far(context.store, context.info.id, action.entry)
    offered = call_cards.possible_additions(open_game(context.campaign, ONLOOKER), so_far)
    addition = next((one for who, one in offered if (who.id, one.place) == (action.who, action.place)), None)
    in_private = so_far.call.secret and not (addition and addition.stat)
    if addition is None or (in_private and not context.actor.referee):
        raise Refusal("That roll has had that added already, or another characteristic.")
    check, rolls = Call.model_validate(so_far.call.options).check(), so_far.results[action.who].rolls
    again = AddToCheck(check=check, who=action.who, stat=addition.stat, added=addition.added, rolls=rolls)
    return _answer_to(context, so_far, again, in_private=in_private)


def _answer_to(
    context: CommandContext, so_far: views.CallResults, action: Action, *, in_private: bool = False
) -> Change:
    """Play a check that answers a call. If it was pressed `in_private`, that is the message to edit."""
    call = so_far.call
    game = resolve(context.campaign, action, context.actor, context.dice, secret=call.secret)
    events = [event for event in game.events if event.is_a(checks_events.Check, checks_events.Takes)]
    change = Change(context.info, game.campaign, events, game.secret, game.private, only_rolled=game.only_rolled)
    # A secret entry can be read by its maker, so a secret call's are the referee's.
    gather = partial(_gather, so_far, in_private=in_private)
    change.own_answer = OwnAnswer(gather, f"call.{call.number}.{so_far.presses}", call.member if call.secret else None)
    return change


@shows(CallResults)
async def results(context: CommandContext, action: CallResults) -> Shown:
    so_far = await call_cards.results_so_far(context.store, context.info.id, action.entry)
    return Shown(call_cards.for_referees(context, so_far))


def _rolling(context: CommandContext, so_far: views.CallResults, *, everyone: bool) -> list[Character]:
    game = context.game()
    waiting = so_far.waiting(game)
    own = waiting if everyone else [character for character in waiting if names.owns(game, character)]
    if able := [character for character in own if not conditions.hindrance(game, character)]:
        return able if everyone else able[:1]
    if own:
        raise Refusal(f"{own[0].name} is {conditions.hindrance(game, own[0])}, and can't make a check.")
    if everyone:
        raise Refusal("Everyone has rolled. For another check, use /call.")
    if done := [character for character in so_far.called(game) if names.owns(game, character)]:
        raise Refusal(f"{done[-1].name} has rolled for this call already.")
    advice = (
        "To roll for everyone who hasn't, press Roll the rest."
        if context.actor.referee
        else "To roll anyway, use /check."
    )
    raise Refusal(f"This call isn't for any of your characters. {advice}")


def _open_the_call(context: ReplyContext) -> tuple[Answer, list[ButtonAction]]:
    """A secret call is answered privately, since anyone can read what was typed, and is posted apart."""
    so_far = views.CallResults(context.entry, [])
    public = call_cards.for_everyone(context.record, so_far)
    called = so_far.called(_view(context))
    owners = {character.owner.id for character in called if character.owner} - {context.actor.member.id}
    public.mentions = [member.id for member in context.record.info.notified if member.id in owners]
    if not context.entry.private:
        return with_reply(context, public, None), []
    answer = with_reply(context, call_cards.for_referees(context, so_far), None)
    answer.update.then = public
    return answer, []


def _gather(
    earlier: views.CallResults, context: ReplyContext, *, in_private: bool
) -> tuple[Answer, list[ButtonAction]]:
    entry, referee = context.entry, context.actor.referee
    entry.tapped = True
    if entry.image and context.caller.message:
        entry.shown_in = context.record.info.id, context.caller.channel.id, context.caller.message
    so_far = views.CallResults(earlier.call, [*earlier.rolls, entry])
    public = call_cards.for_everyone(context.record, so_far)
    withheld = entry.secret or any(event.who and event.who.npc for event in entry.events)
    answer = with_reply(context, public, call_cards.for_referees(context, so_far) if referee and withheld else None)
    if in_private:
        answer = with_reply(context, call_cards.for_referees(context, so_far), None)
    answer.update.edit = answer.reply
    if entry.secret and not referee:
        answer.rolls = ()
    return answer, []


@finds_a_button
async def pressed(store: Store, caller: Caller, key: str) -> tuple[ButtonAction, int] | None:
    """Return what a call's button does, and its campaign. Return None for any other key.

    An imported campaign has a new id, so if the one that posted the call is gone, the one played here may have it.
    """
    parts = _KEY.fullmatch(key)
    if parts is None:
        return None
    posted_by, number, digest, place = int(parts[1]), int(parts[2]), parts[3], int(parts[4])
    directory = await store.servers.directory(caller.server or "")
    campaign = posted_by if posted_by in directory.campaigns else directory.find(caller.channel)
    try:
        call = await store.journal.entry(campaign or 0, number)
    except Unsaved:
        raise
    except Refusal:
        raise Refusal(_GONE) from None
    if not campaign or call.command != Call.command or call_cards.digest(views.CallResults(call, [])) != digest:
        raise Refusal(_GONE)
    who, place = divmod(place, call_cards.PLACES)
    if who:
        return ButtonAction.to("Add", AddToCalledRoll(entry=number, who=who, place=place), repeats=True), campaign
    return (call_cards.offers(number)[place], campaign) if place < len(call_cards.offers(number)) else None


def _view(context: ReplyContext) -> Game:
    return open_game(context.record.campaign, Actor(context.actor.member, referee=False))
