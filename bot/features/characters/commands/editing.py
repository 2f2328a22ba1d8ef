"""/character edit, by options or by its form."""

from typing import Annotated

from bot.app.follow_ups import FollowUp, Stage, follows
from bot.core import care, limits, names
from bot.core.actions import Access, Action, Answered, Does, GivenBy, OptionInfo
from bot.core.books import Book
from bot.core.buttons import ButtonAction, digest_of_text, short_name
from bot.core.game import Game, plays
from bot.core.journal import Entry
from bot.core.kinds import Explanation
from bot.core.option_types import Player
from bot.core.refusal import Refusal
from bot.core.sheet import equipment, missing_figures, statline, writing
from bot.core.sheet.model import Sheet
from bot.core.state import C, Character, Member
from bot.core.text import squeeze
from bot.features.characters import cash, events, joining, rules
from bot.features.characters.commands.adding import tell_added
from bot.features.medicine.rules import hazards

_MOST_SHEETS = 4


class CharacterEdit(Action):
    """Change a sheet, in a form or by typing what is new. Wounds stay as they are."""

    command = "character edit"
    answered = Answered.PRIVATELY_IF_LATE
    who: Annotated[str | None, OptionInfo("Which character. Leave it out for your own.", suggests="character")] = None
    stats: Annotated[
        str | None,
        OptionInfo("Only what changes: STR 9, Medical-3. A minus removes: -medical kit.", length=limits.STATS),
    ] = None
    name: Annotated[str | None, OptionInfo("A new name.", length=limits.NAME)] = None
    player: Player = None
    met: Annotated[bool | None, OptionInfo("Whether the players have met this NPC, and can name it.", referee=True)] = (
        None
    )

    @property
    def opens_a_form(self) -> bool:
        return not (self.stats or self.name or self.player or self.met is not None)


@plays(CharacterEdit)
def edit(game: Game[C], action: CharacterEdit) -> None:
    character = to_edit(game, action.who)
    if action.opens_a_form:
        raise Refusal("Say what to change: stats, name or player.")
    book, sheet = game.book_for(character), None
    if action.stats:
        line = statline.read(book, action.stats, editing=True)
        sheet = game.rules_for(character).write_sheet(book, character.sheet, line)
    if action.stats or action.name or action.player:
        _apply_edit(game, character, action.name, action.player, sheet)
    if action.met is not None:
        _set_met(game, character, met=action.met)


def _set_met(game: Game[C], character: C, *, met: bool) -> None:
    if not character.npc:
        raise Refusal(f"{character.name} is a player's character, so the players know them. Leave out met.")
    if met == character.known and not game.events:
        raise Refusal(f"The players have {'met' if met else 'not met'} {character.name}, so nothing is changed.")
    if met:
        joining.introduce(game, character)
    elif character.known:
        character.known_npc, game.private = False, True
        game.report(events.Unmet(), character)


class Introduce(Action):
    """Let the players meet some NPCs."""

    command = "introduce"
    access = Access.REFEREE
    given_by = GivenBy.BUTTON
    does = Does.OPEN_STEP
    who: str


@plays(Introduce)
def introduce(game: Game[C], action: Introduce) -> None:
    for npc in names.find_several(game, action.who, show=False):
        joining.introduce(game, npc)
    if not game.events:
        raise Refusal("The players have met them already.")


def to_edit(game: Game[C], who: str | None) -> C:
    """Return the named character, or else the caller's own. Refuse if the caller may not change them."""
    if who is None:
        own = names.own_default(game)
        if own is None:
            raise Refusal("Whose sheet? Name them with who. /character use picks your usual character.")
        who = names.by_id(own.id)
    character = names.find(game, who, show=False)
    names.require_control(game, character)
    return character


class EditedInAForm(Action):
    """/character edit, once its form is filled in. `seen` is the `edition` that the form was filled from."""

    command = "character edit"
    access = Access.NO_REQUESTS
    given_by = GivenBy.CODE
    answered = Answered.PRIVATELY_IF_LATE
    who: str
    seen: str
    name: str
    typed: tuple[str, ...]


def edition(character: Character) -> str:
    """A hash of all that a form can change. Wounds don't alter it."""
    return digest_of_text(character.name + character.sheet.model_dump_json(exclude_defaults=True))


@plays(EditedInAForm)
def edit_by_form(game: Game[C], action: EditedInAForm) -> None:
    character = to_edit(game, action.who)
    if edition(character) != action.seen:
        raise Refusal(f"{character.name}'s sheet was changed while the form was open, so saving would undo that.")
    book = game.book_for(character)
    kept, line = rules.amended(book, character.sheet, action.typed)
    sheet = rules.in_order(game.rules_for(character).write_sheet(book, kept, line), action.typed)
    name = names.free_name(game, action.name, character.id)
    _apply_edit(game, character, None if name == character.name else name, None, sheet)


@follows(Stage.CORRECTING)
def offer_to_count_armor(follow_up: FollowUp) -> None:
    follow_up.corrections += _count_armor_buttons(follow_up.game, follow_up.entry)


def _apply_edit(game: Game[C], character: C, name: str | None, player: Member | None, sheet: Sheet | None) -> None:
    changes, was_npc, edited = list[Explanation](), character.npc, events.Edited(spare="")
    moved: dict[str, int] = {}
    if name:
        changes.append(events.Renamed(before=character.name, after=squeeze(name)))
        character.name = names.free_name(game, name, character.id)
    if player:
        changes.append(events.HandedOver(before=character.owner.name if character.owner else None, after=player.name))
        character.owner, character.chosen = player, False
    if sheet:
        sheet, purse = cash.take_cash(sheet, character.sheet.notes)
        if purse is not None:
            changes.append(events.PurseSet(before=character.purse, after=purse))
            character.purse = purse
        was_at = dict(character.shown)
        hurt = [name for name, score in was_at.items() if score != character.sheet.scores.get(name, score)]
        book, old, character.sheet = game.book_for(character), character.sheet, sheet
        _keep_the_damage(game, character, old)
        # The event shows how the present scores moved, so a full score that moved just so is not said again.
        moved = {
            name: score
            for name, score in sheet.scores.items()
            if was_at.get(name, score) == old.scores.get(name) != score == character.shown.get(name)
        }
        changes += _differences(book, old.model_copy(update={"scores": old.scores | moved}), sheet, hurt)
        edited = events.Edited(
            spare=writing.uncounted(sheet), unarmed=" ".join(missing_figures.warnings(book, sheet, old))
        )
    game.private |= was_npc
    if was_npc and player:
        # Players learn the sheet as it is now, and nothing of what it was.
        tell_added(game, character)
        game.events[-1].changes = {}
    else:
        game.report(edited, character, why=changes or ([] if moved else [events.Unchanged()]))
    hazards.change_suit(game, character)
    care.follow_up(game, character)


def _keep_the_damage(game: Game[C], character: C, old: Sheet) -> None:
    """Move the present scores with the full ones. Damage that a lowered score can't hold comes back if it is raised."""
    shift = {
        score: points - character.excess_damage.pop(score, 0)
        for score in character.scores
        if (points := character.sheet.scores[score] - old.scores[score])
    }
    expected = {score: character.scores[score] + points for score, points in shift.items()}
    game.rules_for(character).rebase(game, character, shift)
    character.excess_damage |= {
        score: -value for score, value in expected.items() if value < character.scores[score] == 0
    }


def _feats_and_items(book: Book, sheet: Sheet) -> list[str]:
    items: list[equipment.Item] = [*sheet.weapons, *sheet.armor]
    return [*sheet.feats, *(equipment.written(book, item) for item in items)]


def _stock(name: str, count: int) -> str:
    return name if count == 1 else f"{name} x{count}"


def _differences(book: Book, old: Sheet, new: Sheet, hurt: list[str]) -> list[Explanation]:
    before, after = old.scores | old.skills, new.scores | new.skills
    changes: list[Explanation] = [
        events.Rewritten(name=f"Full {name}" if name in hurt else name, before=before.get(name), after=after.get(name))
        for name in before | after
        if before.get(name) != after.get(name)
    ]
    changes += [
        events.Rewritten(name=f"{name} count", before=count, after=new.gear[name])
        for name, count in old.gear.items()
        if new.gear.get(name, count) != count
    ]
    changes += [events.Gains(item=_stock(name, count)) for name, count in new.gear.items() if name not in old.gear]
    changes += [events.Loses(item=_stock(name, count)) for name, count in old.gear.items() if name not in new.gear]
    had, has = _feats_and_items(book, old), _feats_and_items(book, new)
    changes += [events.Gains(item=item) for item in has if item not in had]
    changes += [events.Loses(item=item) for item in had if item not in has]
    changes += [events.Noted(item=note) for note in new.notes if note not in old.notes]
    return changes + [events.Unnoted(item=note) for note in old.notes if note not in new.notes]


def _count_armor_buttons(game: Game, entry: Entry) -> list[ButtonAction]:
    """Make a button to drop the armor total of each new or edited sheet where it overrides the pieces worn."""
    kinds = (events.Added.kind, events.Edited.kind)
    written = filter(None, (game.read(event.who.id) for event in entry.events if event.who and event.kind in kinds))
    overridden = [character for character in written if writing.total_overrides(character.sheet)]
    return [
        ButtonAction.to(
            f"Count the armor worn: {short_name(character)}",
            CharacterEdit(who=names.by_id(character.id), stats="armor 0"),
            typed=True,
        )
        for character in overridden[:_MOST_SHEETS]
    ]
