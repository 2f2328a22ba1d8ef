"""Refusals that are not dead ends: the way past one, and asking the referee."""

import json

from bot.engine import names
from bot.engine.actions import CampaignDelete, CampaignImport, CharacterImport, Treatment, Undo
from bot.engine.options import Action
from bot.engine.presses import ACTIONS, Ask, Decline
from bot.engine.refusal import NeedsReferee, Refusal
from bot.service.offers import Offer, Premise
from bot.service.permissions import referees_part
from bot.service.turn import Change, Turn


def ways_on(turn: Turn, action: Action, refusal: Refusal) -> list[Offer]:
    """A way past keeps the refused button's terms, so that the two together still act once."""
    pressed = turn.offer
    typed = pressed is None or pressed.typed
    if refusal.remedy:
        label, changes = refusal.remedy
        mended = action.model_validate(
            {name: value for name, value in (action.written | changes).items() if value is not None}
        )
        if turn.actor.referee or not referees_part(mended):
            terms = {"once": pressed.once, "rewind": pressed.rewind, "asker": pressed.asker} if pressed else {}
            return [Offer.to(label, mended, premise=_premise(turn, pressed), typed=typed, **terms)]
        return _ask(f"Ask the referee: {label.lower()}", mended) if typed or isinstance(action, Treatment) else []
    return _ask("Ask the referee", action) if typed and isinstance(refusal, NeedsReferee) else []


async def ask(turn: Turn, action: Ask) -> Change:
    asked = ACTIONS[action.asked].model_validate(action.options)
    member, request, once = turn.actor.member, _as_typed(turn, asked), f"request.{turn.seat.last + 1}"
    # An undo that is approved late would take back something else.
    premise = Premise(top=turn.seat.top or 0) if isinstance(asked, Undo) else None
    offers = [
        Offer.to("Approve", asked, style="main", once=once, asker=member, premise=premise),
        Offer.to("Decline", Decline(asker=member.name, request=request), once=once),
    ]
    return Change(turn.seat, turn.campaign, [turn.event("asked", member=member.name, request=request)], offers=offers)


async def decline(turn: Turn, action: Decline) -> Change:
    return Change(turn.seat, turn.campaign, [turn.event("declined", member=action.asker, request=action.request)])


def _premise(turn: Turn, pressed: Offer | None) -> Premise:
    now = turn.campaign.scene.now
    return pressed.premise.model_copy(update={"now": now}) if pressed and pressed.premise else Premise(now=now)


def _ask(label: str, action: Action) -> list[Offer]:
    """A request is public and one press long: no secrets, files, private answers, or erasing the campaign."""
    if action.in_secret or action.only_looks or isinstance(action, CampaignDelete | CampaignImport | CharacterImport):
        return []
    return [Offer.to(label, Ask(asked=action.command, options=action.written), style="main")]


def _as_typed(turn: Turn, action: Action) -> str:
    called = {names.by_id(other.id): other.name for other in turn.campaign.characters.values() if other.known}
    words = [f"/{action.command}"]
    for name, value in action.given.items():
        text = json.dumps(value) if isinstance(value, bool) else str(getattr(value, "name", value))
        text = called.get(text, text)
        words.append(f'{name}:"{text}"' if " " in text else f"{name}:{text}")
    return " ".join(words)
