"""The buttons under a refusal, and players' requests to the referee."""

import asyncio
import json
from typing import Any

from bot.app import hooks
from bot.app.context import Change, CommandContext, Shown
from bot.app.display import entries, notices
from bot.app.display.markup import plain
from bot.app.hooks import changes
from bot.app.permissions import Spent, referee_only_part
from bot.app.resolve import rehearse
from bot.core import actions, names, shared_events
from bot.core.actions import Access, Action, Does, Follows, GivenBy
from bot.core.buttons import ButtonAction, Precondition, RefusalWithButton
from bot.core.game import Actor
from bot.core.journal import Entry
from bot.core.refusal import NeedsReferee, NobodyCalled, Refusal, Remedy
from bot.rulesets.registry import open_game


async def refused(context: CommandContext, action: Action, refusal: Refusal) -> Shown:
    """Build the reply to a refused command, with its buttons."""
    refusal = await _with_other_reason(context, action, refusal)
    buttons = _buttons_for(context, action, refusal)
    if buttons and action.does is Does.UNDO:
        refusal, buttons = await _undo_request(context, refusal)
    reply = notices.refused(str(refusal))
    for add in hooks.adds_to_a_refusal:
        add(context, refusal, reply)
    return Shown(reply, buttons)


class Ask(Action):
    """Post a player's request for a command that needs a referee. For /undo, `entry` is the one meant."""

    command = "ask"
    given_by = GivenBy.BUTTON
    does = Does.RECORD
    asked: str
    options: dict[str, Any]
    entry: int | None = None


@changes(Ask)
async def ask(context: CommandContext, action: Ask) -> Change:
    asked = actions.all_actions()[action.asked].model_validate(action.options)
    objection = await _objection(context, asked)
    if objection and not (objection.remedies or isinstance(objection, NobodyCalled)):
        raise Refusal(str(objection))
    member, request, once = context.actor.member, _as_typed(context, asked), f"request.{context.info.last + 1}"
    precondition = None
    if asked.does is Does.UNDO:
        step = await _latest_public_step(context)
        if step is None or action.entry not in (None, step.number):
            raise Refusal("That is no longer the latest action. Use /undo again to ask for the one that is.")
        request += f", to take back entry {step.number}: {plain(entries.title(step, referee=False))}"
        precondition = Precondition(top=step.number)
    offers = [
        ButtonAction.to("Approve", asked, style="main", once=once, asker=member, precondition=precondition),
        ButtonAction.to("Decline", Decline(asker=member.name, request=request), once=once),
    ]
    return Change(
        context.info,
        context.campaign,
        [context.report(shared_events.Asked(member=member.name, request=request))],
        offers=offers,
    )


class Decline(Action):
    """Turn a request down."""

    command = "decline"
    access = Access.REFEREE
    given_by = GivenBy.BUTTON
    does = Does.RECORD
    asker: str
    request: str


@changes(Decline)
async def decline(context: CommandContext, action: Decline) -> Change:
    return Change(
        context.info,
        context.campaign,
        [context.report(shared_events.Declined(member=action.asker, request=action.request))],
    )


async def failure(context: CommandContext, action: Action, refusal: Refusal) -> tuple[Action, Change, str] | None:
    """Tell the players, once, that an approved request was refused, with the reason if they may know it.

    Returns the action, the change and the cause to put in the journal, or None if there is nothing to tell.
    """
    if not (context.pressed and context.actor.asker and context.actor.referee) or isinstance(refusal, Spent):
        return None
    if action.does is Does.UNDO and context.pressed.precondition:
        step = await _latest_public_step(context)
        if step and step.number == context.pressed.precondition.top:
            # The step can still be undone once the secret steps after it have been.
            return None
    cause = f"failed.{context.pressed.once}"
    if await context.store.journal.caused_by(context.info.id, cause):
        return None
    reason = "It is no longer the latest action." if action.does is Does.UNDO else await _objection(context, action)
    failed = shared_events.RequestFailed(
        member=context.actor.speaker.name, request=_as_typed(context, action), reason=str(reason or "")
    )
    declined = Decline(asker=failed.member, request=failed.request)
    return declined, Change(context.info, context.campaign, [context.report(failed)]), cause


def _buttons_for(context: CommandContext, action: Action, refusal: Refusal) -> list[ButtonAction]:
    """The buttons under a refusal."""
    if isinstance(refusal, RefusalWithButton):
        return [refusal.offer]
    if refusal.remedies:
        return [button for remedy in refusal.remedies for button in _remedy_buttons(context, action, remedy)]
    # The name may be that of an NPC whom the players have not met. The button is there whether or not it is.
    may_be_unmet = isinstance(refusal, NobodyCalled) and not context.actor.referee
    asks = (may_be_unmet or isinstance(refusal, NeedsReferee)) and (_was_typed(context) or action.does is Does.UNDO)
    return _ask_buttons("Ask the referee", action) if asks else []


async def _with_other_reason(context: CommandContext, action: Action, refusal: Refusal) -> Refusal:
    """If a command needs a referee and would fail even with one, add that reason and offer no request."""
    if not (isinstance(refusal, NeedsReferee) and _may_be_asked(action)):
        return refusal
    objection = await _objection(context, action)
    if isinstance(objection, NobodyCalled):
        return NeedsReferee(f"{objection} {refusal}")
    return Refusal(f"{objection} {refusal}") if objection and not objection.remedies else refusal


async def _undo_request(context: CommandContext, refusal: Refusal) -> tuple[Refusal, list[ButtonAction]]:
    """Turn a player's /undo into an offer to ask for the latest public step to be taken back."""
    step = await _latest_public_step(context)
    if step is None:
        return Refusal(f"{refusal} There is nothing to take back."), []
    if context.pressed and context.pressed.precondition and context.pressed.precondition.top not in (None, step.number):
        return Refusal(f"{refusal} It is no longer the latest action. /undo asks for the one that is."), []
    what = plain(entries.title(step, referee=False))
    button = ButtonAction.to("Ask the referee", Ask(asked="undo", options={}, entry=step.number), style="main")
    return Refusal(f"{refusal} You can ask them to take back entry {step.number}: {what}"), [button]


def _remedy_buttons(context: CommandContext, action: Action, remedy: Remedy) -> list[ButtonAction]:
    """Make the button for a remedy. It shares the refused button's `once`, so that only one of the two can act."""
    pressed, (label, changes) = context.pressed, remedy
    if not changes.keys() <= type(action).model_fields.keys():
        return []
    corrected = action.model_validate(
        {name: value for name, value in (action.written | changes).items() if value is not None}
    )
    if context.actor.referee or not referee_only_part(corrected):
        terms = pressed.model_dump(include={"once", "rewind", "asker", "secret"}) if pressed else {}
        # Only one of a refusal's remedies can be pressed.
        terms.setdefault("once", context.caller.cause)
        style = "danger" if action.does is Does.ERASE else "plain"
        return [
            ButtonAction.to(
                label,
                corrected,
                precondition=_precondition(context, action),
                typed=_was_typed(context),
                style=style,
                **terms,
            )
        ]
    return (
        _ask_buttons(f"Ask the referee: {label}", corrected)
        if _was_typed(context) or Follows.TREATMENT in action.follows
        else []
    )


def _was_typed(context: CommandContext) -> bool:
    return context.pressed is None or context.pressed.typed


def _precondition(context: CommandContext, action: Action) -> Precondition:
    if action.does is Does.ERASE:
        return Precondition(changed=context.info.changed)
    pressed, now = context.pressed, context.campaign.scene.now
    return (
        pressed.precondition.model_copy(update={"now": now})
        if pressed and pressed.precondition
        else Precondition(now=now)
    )


def _may_be_asked(action: Action) -> bool:
    """Whether a player can ask for this. Requests are public, so secrets and private answers are ruled out."""
    return Access.NO_REQUESTS not in action.access and not (action.in_secret or action.only_looks)


def _ask_buttons(label: str, action: Action) -> list[ButtonAction]:
    request = Ask(asked=action.command, options=action.written)
    return [ButtonAction.to(label, request, style="main")] if _may_be_asked(action) else []


async def _objection(context: CommandContext, action: Action) -> Refusal | None:
    """Return the refusal that the action would meet even if a referee approved it, if any."""
    return await asyncio.to_thread(rehearse, context.campaign, action, context.actor)


async def _latest_public_step(context: CommandContext) -> Entry | None:
    number = context.info.undo_target
    while number:
        step = await context.store.journal.entry(context.info.id, number)
        if step.public:
            return step
        number = step.previous
    return None


def _as_typed(context: CommandContext, action: Action) -> str:
    game = open_game(context.campaign, Actor(context.actor.member, referee=False))
    words = [f"/{action.command}"]
    for name, value in action.given.items():
        text = json.dumps(value) if isinstance(value, bool) else str(getattr(value, "name", value))
        text = names.readable(game, text)
        words.append(f'{name}:"{text}"' if " " in text else f"{name}:{text}")
    return " ".join(words)
