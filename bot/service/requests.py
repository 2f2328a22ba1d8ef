"""Refusals that are not dead ends: the way past one, and asking the referee."""

import asyncio
import json

from bot.engine import names
from bot.engine.actions import CampaignDelete, CampaignImport, CharacterImport, Treatment, Undo
from bot.engine.journal import Entry
from bot.engine.options import Action
from bot.engine.presses import ACTIONS, Ask, Decline, Erase, Replace
from bot.engine.refusal import NeedsReferee, Refusal, Remedy
from bot.engine.resolve import rehearse
from bot.present import entries
from bot.present.markup import plain
from bot.service.offers import Offer, Premise
from bot.service.permissions import referees_part
from bot.service.turn import Change, Turn


def ways_on(turn: Turn, action: Action, refusal: Refusal) -> list[Offer]:
    """The buttons under a refusal."""
    if refusal.remedies:
        return [offer for remedy in refusal.remedies for offer in _way_past(turn, action, remedy)]
    return _ask("Ask the referee", action) if _typed(turn) and isinstance(refusal, NeedsReferee) else []


async def checked(turn: Turn, action: Action, refusal: Refusal) -> Refusal:
    """A command that needs a referee, and that would be refused anyway, is refused for that other reason."""
    if not (isinstance(refusal, NeedsReferee) and _may_be_asked(action)):
        return refusal
    other = await _objection(turn, action)
    return Refusal(f"{other} {refusal}") if other and not other.remedies else refusal


async def ask(turn: Turn, action: Ask) -> Change:
    asked = ACTIONS[action.asked].model_validate(action.options)
    if (objection := await _objection(turn, asked)) and not objection.remedies:
        raise Refusal(str(objection))
    member, request, once = turn.actor.member, _as_typed(turn, asked), f"request.{turn.seat.last + 1}"
    premise = None
    if isinstance(asked, Undo):
        step = await _latest_public_step(turn)
        if step is None or action.entry not in (None, step.number):
            raise Refusal("That is no longer the latest action. Use /undo again to ask for the one that is.")
        request += f", to take back entry {step.number}: {plain(entries.title(step, referee=False))}"
        premise = Premise(top=step.number)
    offers = [
        Offer.to("Approve", asked, style="main", once=once, asker=member, premise=premise),
        Offer.to("Decline", Decline(asker=member.name, request=request), once=once),
    ]
    return Change(turn.seat, turn.campaign, [turn.event("asked", member=member.name, request=request)], offers=offers)


async def to_undo(turn: Turn, refusal: Refusal) -> tuple[Refusal, list[Offer]]:
    """A player's /undo is a request for one entry: the latest that they can see."""
    step = await _latest_public_step(turn)
    if step is None:
        return Refusal(f"{refusal} There is nothing to take back."), []
    what = plain(entries.title(step, referee=False))
    offer = Offer.to("Ask the referee", Ask(asked=Undo.command, options={}, entry=step.number), style="main")
    return Refusal(f"{refusal} You can ask them to take back entry {step.number}: {what}"), [offer]


async def decline(turn: Turn, action: Decline) -> Change:
    return Change(turn.seat, turn.campaign, [turn.event("declined", member=action.asker, request=action.request)])


async def failure(turn: Turn, action: Action) -> Change:
    """Tell the table that an approved request was refused, with the reason if players may know it."""
    reason = "It is no longer the latest action." if isinstance(action, Undo) else await _objection(turn, action)
    facts = {"member": turn.actor.speaker.name, "request": _as_typed(turn, action), "reason": str(reason or "")}
    return Change(turn.seat, turn.campaign, [turn.event("request failed", **facts)])


def _way_past(turn: Turn, action: Action, remedy: Remedy) -> list[Offer]:
    """A way past keeps the refused button's terms, so that the two together still act once."""
    pressed, (label, changes) = turn.offer, remedy
    mended = action.model_validate(
        {name: value for name, value in (action.written | changes).items() if value is not None}
    )
    if turn.actor.referee or not referees_part(mended):
        terms = pressed.model_dump(include={"once", "rewind", "asker", "secret"}) if pressed else {}
        # The ways past one refusal are alternatives.
        terms.setdefault("once", turn.caller.cause)
        style = "danger" if isinstance(action, Erase | Replace) else "plain"
        return [Offer.to(label, mended, premise=_premise(turn, action), typed=_typed(turn), style=style, **terms)]
    return _ask(f"Ask the referee: {label}", mended) if _typed(turn) or isinstance(action, Treatment) else []


def _typed(turn: Turn) -> bool:
    return turn.offer is None or turn.offer.typed


def _premise(turn: Turn, action: Action) -> Premise:
    if isinstance(action, Erase | Replace):
        return Premise(changed=turn.seat.changed)
    pressed, now = turn.offer, turn.campaign.scene.now
    return pressed.premise.model_copy(update={"now": now}) if pressed and pressed.premise else Premise(now=now)


def _may_be_asked(action: Action) -> bool:
    """A request is public and one press long: no secrets, files, private answers, or erasing the campaign."""
    barred = isinstance(action, CampaignDelete | CampaignImport | CharacterImport | Erase)
    return not (action.in_secret or action.only_looks or barred)


def _ask(label: str, action: Action) -> list[Offer]:
    request = Ask(asked=action.command, options=action.written)
    return [Offer.to(label, request, style="main")] if _may_be_asked(action) else []


async def _objection(turn: Turn, action: Action) -> Refusal | None:
    return await asyncio.to_thread(rehearse, turn.campaign, action, turn.actor)


async def _latest_public_step(turn: Turn) -> Entry | None:
    number = turn.seat.top
    while number:
        step = await turn.store.entry(turn.seat.id, number)
        if step.public:
            return step
        number = step.previous
    return None


def _as_typed(turn: Turn, action: Action) -> str:
    called = {names.by_id(other.id): other.name for other in turn.campaign.characters.values() if other.known}
    words = [f"/{action.command}"]
    for name, value in action.given.items():
        text = json.dumps(value) if isinstance(value, bool) else str(getattr(value, "name", value))
        text = called.get(text, text)
        words.append(f'{name}:"{text}"' if " " in text else f"{name}:{text}")
    return " ".join(words)
