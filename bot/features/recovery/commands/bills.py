"""/bill."""

from typing import Annotated

from bot.app.context import CommandContext, Shown
from bot.app.hooks import shows
from bot.core import facilities, limits, money, names
from bot.core.actions import Action, OptionInfo
from bot.core.buttons import ButtonAction, Precondition, short_name
from bot.core.facility import Charge
from bot.core.game import Game, plays
from bot.core.refusal import Refusal, Remedy
from bot.core.state import Character
from bot.core.text import fold
from bot.features.medicine.commands.treatment import require_visible_figures
from bot.features.recovery import events, views

_MOST_PAYERS = 5
# As many ids as the option `who` has room for.
_MOST_AT_ONCE = 100


class Bill(Action):
    """See, add to or pay a patient's medical bill."""

    command = "bill"

    who: Annotated[
        str | None, OptionInfo("The patient, or several. By default the party.", suggests="several", length=1000)
    ] = None
    add: Annotated[str | None, OptionInfo("A charge, or with a minus a discount: Cr500, -2.5k.", referee=True)] = None
    pay: Annotated[str | None, OptionInfo("How much to pay, or all.", suggests="payment")] = None
    note: Annotated[str | None, OptionInfo("What it is for.")] = None

    @property
    def only_looks(self) -> bool:
        return self.add is None and self.pay is None


@plays(Bill)
def bill(game: Game, action: Bill) -> None:
    if action.add is not None and action.pay is not None:
        raise Refusal("Give add or pay, not both.")
    if action.add is None:
        _pay(game, action)
        return
    amount = money.parse(action.add, "add")
    if action.who is None or not amount:
        raise Refusal("Say whose bill and how much, such as /bill who:Ana add:500.")
    for patient in _patients(game, action.who):
        if patient.owed + amount < 0:
            raise Refusal(f"That discount is more than {patient.name} owes.", figures=_owes(patient))
        if len(patient.bill) >= limits.BILL_ITEMS:
            raise Refusal(f"A bill has at most {limits.BILL_ITEMS} items. Settle {patient.name}'s with pay:all first.")
        facilities.add_charge(patient, Charge(kind="added", price=amount, note=action.note or ""))
        kind = events.BillAdded if amount > 0 else events.BillReduced
        game.report(kind(amount=abs(amount), owed=patient.owed), patient)


@shows(Bill)
async def bills(context: CommandContext, action: Bill) -> Shown:
    if action.note:
        raise Refusal("A note needs a charge or a payment. Give add or pay too.")
    game = context.game()
    party = [
        character
        for character in game.characters
        if not character.npc or (game.actor.referee and character.with_the_party)
    ]
    patients = names.find_several(game, action.who, show=False) if action.who else party
    for patient in patients:
        require_visible_figures(game, patient, "A bill")
    payers = [
        character
        for character in patients
        if character.owed and (game.actor.referee or names.owns(game, character)) and character.known
    ]
    buttons = [
        ButtonAction.to(
            f"{short_name(character)} pays {money.written(character.owed)}",
            Bill(who=names.by_id(character.id), pay=str(character.owed)),
            once=f"{context.caller.cause}.{character.id}",
            style="plain" if payers[1:] else "main",
        )
        for character in payers[:_MOST_PAYERS]
    ]
    if payers[1:]:
        buttons.insert(0, pay_all_button(payers, Precondition(changed=context.info.changed), main=True))
    return Shown(views.bills_card(patients), buttons)


def pay_all_button(debtors: list[Character], precondition: Precondition, *, main: bool) -> ButtonAction:
    """The button that settles these bills. Its precondition must fail once a bill changes, as it names the sum."""
    debtors = debtors[:_MOST_AT_ONCE]
    owed = money.written(sum(debtor.owed for debtor in debtors))
    return ButtonAction.to(
        f"Pay {len(debtors)} bills: {owed}" if debtors[1:] else f"Pay the bill: {owed}",
        Bill(who=",".join(names.by_id(debtor.id) for debtor in debtors), pay="all"),
        style="main" if main else "plain",
        precondition=precondition,
    )


def _patients(game: Game, who: str) -> list[Character]:
    """A bill is no meeting, so an NPC whom the players have not met stays unknown."""
    patients = names.find_several(game, who, show=False)
    # Anyone can read what was typed for a public reply.
    game.private |= not all(patient.known for patient in patients)
    return patients


def _pay(game: Game, action: Bill) -> None:
    amount = None if fold(action.pay or "") == "all" else money.parse(action.pay or "", "pay")
    if amount is not None and amount <= 0:
        raise Refusal("Pay an amount above 0, or all.")
    own = [
        game.edit(character.id)
        for character in game.characters
        if names.owns(game, character) or (game.actor.sees_all and character.with_the_party)
    ]
    asked = _patients(game, action.who) if action.who else own
    for patient in asked:
        if patient.npc or patient.owed:
            names.require_control(game, patient)
    debtors = [character for character in asked if character.owed]
    if not debtors:
        raise Refusal("Nothing is owed on that bill. /bill shows who owes what.")
    if amount is not None and len(debtors) > 1:
        raise Refusal("More than one patient owes money. Name one with who, or use pay:all.")
    for patient in debtors:
        paid = amount or patient.owed
        if paid > patient.owed:
            text = f"That is more than {patient.name} owes. Pay less, or use pay:all."
            raise Refusal(text, figures=_owes(patient), remedy=("Pay it all", {"pay": "all"}))
        if patient.purse is not None:
            if paid > patient.purse:
                raise _cannot_afford(game, patient, patient.purse)
            patient.purse -= paid
        facilities.add_charge(patient, Charge(kind="paid", price=-paid))
        game.report(events.BillPaid(amount=paid, owed=patient.owed, purse=patient.purse), patient)


def _cannot_afford(game: Game, patient: Character, purse: int) -> Refusal:
    who, remedies = names.by_id(patient.id), list[Remedy]()
    if purse and (game.actor.sees_all or not patient.npc):
        remedies.append((f"Pay what there is: {money.written(purse)}", {"who": who, "pay": str(purse)}))
    if game.actor.sees_all:
        remedies.append(("Waive the bill", {"who": who, "pay": None, "add": str(-patient.owed), "note": "Waived"}))
    text = f"{patient.name} can't pay that from their purse. /credits adds to it, or hands over someone else's."
    return Refusal(text, figures=f"It holds {money.written(purse)}. {_owes(patient)}", others=remedies)


def _owes(patient: Character) -> str:
    return f"The bill is {money.written(patient.owed)}."
