"""Playing an action through the engine, from the campaign as it is or as it was."""

import asyncio
from functools import partial

from bot.app.context import Change, CommandContext
from bot.app.resolve import resolve
from bot.core import journal, names, shared_events, view
from bot.core.actions import Action, Does
from bot.core.buttons import Rewind
from bot.core.journal import Image
from bot.core.state import Campaign
from bot.rulesets.registry import RULE_SETS

# These fields keep their present values when a wound is placed differently.
_KEPT_ON_REWIND = (
    "radiation",
    "afflictions",
    "conditions",
    "situation",
    "stance",
    "fired",
    "bill",
    "billed_until",
    "purse",
)


async def play(context: CommandContext, action: Action) -> Change:
    rewind = context.pressed and context.pressed.rewind
    campaign = await rewound(context, rewind) if rewind else context.campaign
    secret = bool(context.pressed and context.pressed.secret) and action.does is not Does.OPEN_STEP
    precondition = context.pressed and context.pressed.precondition
    turn_of = precondition.turn[1] if precondition and precondition.turn else None
    playing = partial(resolve, campaign, action, context.actor, context.dice, secret=secret, turn_of=turn_of)
    slow = action.takes_long or names.may_be_many(str(vars(action).get("who") or ""))
    game = await asyncio.to_thread(playing) if slow else playing()
    if rewind:
        game.report(shared_events.Replaced(entry=rewind.entry))
    return Change(
        context.info,
        game.campaign,
        game.events,
        game.secret,
        game.private,
        resting=game.resting,
        only_rolled=game.only_rolled,
    )


async def rewound(context: CommandContext, rewind: Rewind) -> Campaign:
    before = (await context.store.journal.entry(context.info.id, rewind.entry)).image or Image()
    if rewind.only is None:
        return restored(context, before)
    campaign = restored(context, Image(characters={rewind.only: before.characters[rewind.only]}))
    # Keep any secrets gained since, and the hit's rads and their effects: they are no part of the wound.
    now = context.campaign.characters[rewind.only]
    kept = {name: getattr(now.without_secrets(), name) for name in _KEPT_ON_REWIND}
    was = campaign.characters[rewind.only].without_secrets().model_copy(update=kept)
    campaign.characters[rewind.only] = view.with_secrets(was, now)
    return campaign


def restored(context: CommandContext, before: Image) -> Campaign:
    return journal.restore(context.campaign, before, RULE_SETS[context.campaign.scene.rules].CHARACTER)
