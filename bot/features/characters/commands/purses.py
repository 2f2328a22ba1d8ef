"""/credits."""

from typing import Annotated

from bot.app.context import CommandContext, Shown
from bot.app.display.markup import bold, escape, small
from bot.app.display.reply import Audience, Reply
from bot.app.hooks import shows
from bot.core import limits, money, names
from bot.core.actions import Action, Answered, OptionInfo
from bot.core.game import Game, plays
from bot.core.refusal import Refusal
from bot.core.state import C
from bot.core.text import listing
from bot.features.characters import events, views

_MOST_NAMED = 4


class Credits(Action):
    """See the purses, or add, spend or hand over credits."""

    command = "credits"
    answered = Answered.PRIVATELY_IF_LATE
    who: Annotated[
        str | None,
        OptionInfo("Whose purse. Several share the amount. By default yours.", suggests="several", length=1000),
    ] = None
    amount: Annotated[str | None, OptionInfo("Credits to add, or with a minus to spend: 500, -2.5k.")] = None
    to: Annotated[
        str | None, OptionInfo("Hand the amount to this character. Several share it.", suggests="several", length=1000)
    ] = None
    note: Annotated[str | None, OptionInfo("What it is for.")] = None

    @property
    def only_looks(self) -> bool:
        return self.amount is None


@shows(Credits)
async def show_purses(context: CommandContext, action: Credits) -> Shown:
    if action.to or action.note:
        raise Refusal("How much? Give amount too, such as amount:500.")
    game = context.game()
    asked = names.find_several(game, action.who, show=False) if action.who else names.visible(game)
    holders = [one for one in asked if one.purse is not None and views.may_see_figures(game, one)]
    lines = [
        f"{escape(one.name)}: {bold(money.written(one.purse or 0))}"
        + (f", and owes {money.written(one.owed)}" if one.owed else "")
        for one in holders
    ]
    lines.append(small("/credits amount:500 adds to your purse, and amount:-500 spends from it."))
    audience = Audience.REFEREES if game.actor.sees_all else Audience.CALLER
    return Shown(
        Reply("Purses" if holders else "There is no purse to show", lines, audience=audience).attach_overflow(
            "purses.txt"
        )
    )


@plays(Credits)
def change_purses(game: Game[C], action: Credits) -> None:
    amount = money.parse(action.amount or "", "amount")
    to = names.with_draws_made(game, action.to) if action.to else None
    named = names.find_several(game, to, show=False) if to else []
    # When the party pools its money with one of its members, the others give.
    holders = _holders(game, action.who, but=named[0] if len(named) == 1 else None)
    receivers = _receivers(game, to, holders) if to else []
    if receivers and amount <= 0:
        raise Refusal("To hand credits over, give an amount above 0.")
    if not amount and all(holder.purse is not None for holder in holders):
        raise Refusal("An amount of 0 changes nothing. To see the purses, leave out amount.")
    # Anyone can read what was typed for a public reply.
    everyone = (*holders, *receivers)
    between_the_met = bool(receivers) and all(one.known for one in everyone) and not all(one.npc for one in everyone)
    game.private |= any(one.npc for one in everyone) and not between_the_met
    # A hand-over is told from the end that players can see.
    from_npcs = bool(receivers) and holders[0].npc
    for holder, share in _shares(abs(amount), holders):
        pays = bool(receivers) or amount < 0
        purse = _change(holder, -share if pays else share)
        if from_npcs:
            game.report(events.OtherEndOfAGift(purse=purse), holder)
        else:
            kind = events.PurseLoses if pays else events.PurseGains
            game.report(kind(amount=share, purse=purse, other=_names_for(receivers, holder)), holder)
    for receiver, share in _shares(amount, receivers):
        purse = _change(receiver, share)
        if from_npcs:
            game.report(events.PurseGains(amount=share, purse=purse, other=_names_for(holders, receiver)), receiver)
        else:
            game.report(events.OtherEndOfAGift(purse=purse), receiver)


def _shares(amount: int, sharers: list[C]) -> list[tuple[C, int]]:
    """Those who were added first take the odd credits."""
    return [(one, amount // len(sharers) + (place < amount % len(sharers))) for place, one in enumerate(sharers)]


def _receivers(game: Game[C], to: str, givers: list[C]) -> list[C]:
    """Those in `to`. A group such as the party leaves out the givers and the dead."""
    giving = {giver.id for giver in givers}
    receivers = names.find_several(game, to, show=False, skip=lambda one: one.dead or one.id in giving)
    if any(receiver.id in giving for receiver in receivers):
        raise Refusal("Nobody can hand credits to themselves. Name another receiver.")
    if len({giver.npc for giver in givers}) > 1:
        raise Refusal("NPCs and player characters hand over credits apart. Give one /credits for each.")
    return sorted(receivers, key=lambda receiver: receiver.id)


def _holders(game: Game[C], who: str | None, *, but: C | None) -> list[C]:
    def left_out(character: C) -> bool:
        return character.dead or (but is not None and character.id == but.id)

    holders = names.find_several(game, who, show=False, skip=left_out) if who else [names.own_default(game)]
    for holder in holders:
        if holder is None:
            raise Refusal("Whose purse? You have no character, so name one in who.")
        names.require_control(game, holder)
    return sorted(filter(None, holders), key=lambda holder: holder.id)


def _change(character: C, amount: int) -> int:
    purse = (character.purse or 0) + amount
    if purse < 0:
        has = "They have no purse." if character.purse is None else f"They have {money.written(character.purse)}."
        raise Refusal(
            f"{character.name} can't pay {money.written(-amount)}. Give less, or add to their purse first.", figures=has
        )
    if purse > limits.CREDITS:
        raise Refusal(f"A purse holds at most {money.written(limits.CREDITS)}.")
    character.purse = purse
    return purse


def _names_for(others: list[C], subject: C) -> str:
    """The other party's names, unless players would learn from them of someone whom they have not met."""
    if not (subject.npc or all(other.known for other in others)):
        return ""
    return listing((other.name for other in others), "and") if len(others) <= _MOST_NAMED else f"{len(others)} others"
