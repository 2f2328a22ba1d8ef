"""From what was typed to characters, as far as the speaker may know of them."""

import difflib
from collections.abc import Callable
from fnmatch import fnmatchcase

from bot.engine import limits
from bot.engine.game import Game
from bot.engine.refusal import NeedsReferee, Refusal
from bot.engine.state import C, Character
from bot.engine.text import fold, listing, squeeze, unaccented

GROUPS = ("party", "npcs")
AUTODOC = "autodoc"
_BY_ID = "*#"


def by_id(identity: int) -> str:
    """How a button names a character, so that it survives a renaming. No name holds a star."""
    return f"{_BY_ID}{identity}"


def visible(game: Game[C]) -> list[C]:
    return list(game.peek()) if game.actor.sees_all else [other for other in game.peek() if other.known]


def owns(game: Game[C], character: Character) -> bool:
    return character.owner is not None and character.owner.id == game.actor.speaker.id


def require_control(game: Game[C], character: Character) -> None:
    if not (game.actor.referee or owns(game, character)):
        raise NeedsReferee(f"{character.name} is not your character. Only their player or a referee can do that.")


def own_default(game: Game[C]) -> C | None:
    own = [other for other in game.peek() if owns(game, other)]
    return game.get(max(own, key=lambda other: other.chosen).id) if own else None


def find(game: Game[C], typed: str, *, show: bool = True) -> C:
    """An exact match, then a unique prefix. To `show` an NPC in public makes it known to the players."""
    return _fetch(game, _match(game, typed), show)


def find_several(
    game: Game[C], typed: str, *, show: bool = True, show_groups: bool = True, skip: Callable[[C], bool] | None = None
) -> list[C]:
    """Names and groups, in the order listed. Those whom `skip` picks are left out of groups only."""
    found: dict[int, C] = {}
    for part in dict.fromkeys(filter(None, map(str.strip, typed.split(",")))):
        group = _group(game, part)
        if group is None:
            chosen = [find(game, part, show=show)]
        else:
            chosen = [_fetch(game, other, show and show_groups) for other in group if not (skip and skip(other))]
        found |= {character.id: character for character in chosen}
    if not found:
        raise Refusal(f"There is nobody in “{typed}” that this can apply to. /status lists everyone.")
    return list(found.values())


def may_be_many(typed: str) -> bool:
    wanted = fold(typed)
    return "," in wanted or wanted in GROUPS or ("*" in wanted and not wanted.startswith(_BY_ID))


def free_name(game: Game[C], typed: str, keeper: int | None = None) -> str:
    """Check a new name. `keeper` is the character being renamed."""
    name = squeeze(typed)
    if not 1 <= len(name) <= limits.NAME:
        raise Refusal(f"A name has from 1 to {limits.NAME} characters.")
    if "," in name or "*" in name or fold(name) in (*GROUPS, AUTODOC):
        raise Refusal("A name holds no comma or star, and is not party, npcs or autodoc: those pick characters.")
    for other in game.peek():
        if other.id != keeper and fold(other.name) == fold(name):
            if other.known or game.actor.sees_all:
                raise Refusal(f"There is already a character called {other.name}. Pick another name.")
            raise Refusal("That name can't be used. Pick another.")
    return name


def _fetch(game: Game[C], found: C, show: bool) -> C:
    character = game.get(found.id)
    if character.npc:
        game.named_npc = True
        character.seen |= show and not game.secret
    return character


def _group(game: Game[C], typed: str) -> list[C] | None:
    wanted = fold(typed)
    if wanted in GROUPS:
        return [other for other in visible(game) if other.npc == (wanted == "npcs")]
    if "*" not in wanted or wanted.startswith(_BY_ID):
        return None
    pattern = wanted.replace("[", "[[]").replace("?", "[?]")
    return [other for other in visible(game) if fnmatchcase(fold(other.name), pattern)]


def _match(game: Game[C], typed: str) -> C:
    wanted = fold(typed)
    known = visible(game)
    if wanted.startswith(_BY_ID):
        if exact := [other for other in known if by_id(other.id) == wanted]:
            return exact[0]
        raise Refusal("That character is no longer in the party. /status lists everyone.")
    starting = []
    for other in known:
        name = fold(other.name)
        if name == wanted:
            return other
        if name.startswith(wanted):
            starting.append(other)
    if len(starting) == 1:
        return starting[0]
    if starting:
        more = ["…"] if len(starting) > 8 else []
        raise Refusal(f"“{typed}” could be {listing([other.name for other in starting[:8]] + more)}. Type more of it.")
    if not known:
        raise Refusal("There are no characters yet. Add one with /character add.")
    if len(group := [other for other in known if fold(other.name).startswith(f"{wanted.removesuffix('s')} ")]) > 1:
        raise Refusal(f"Nobody is called “{typed}”. For all {len(group)} of them, give {typed.rstrip('sS')}*")
    wanted, names = unaccented(wanted), {unaccented(fold(other.name)): other.name for other in known}
    near = [name for name in names if wanted in name][:5] or difflib.get_close_matches(wanted, names, 5, 0.5)
    hint = f"Did you mean {listing(names[name] for name in near)}?" if near else "/status lists everyone."
    raise Refusal(f"Nobody is called “{typed}”. {hint}")
