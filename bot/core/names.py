"""Finding characters by what was typed, among those whom the speaker may know of."""

import re
from collections.abc import Callable
from fnmatch import fnmatchcase

from bot.core import limits, shared_events
from bot.core.game import Game
from bot.core.refusal import NeedsReferee, NobodyCalled, Refusal, Unknown
from bot.core.state import C, Character
from bot.core.text import COUNT, fold, listing, nearest, read_count, squeeze, unaccented

GROUPS = ("party", "npcs")
AUTODOC = "autodoc"
_BY_ID = "*#"
_EXCEPT = re.compile(r",? (?:except for|except|but not|but|other than) ", re.IGNORECASE)
_AND = re.compile(r"(?:^| )(?:and|&) ", re.IGNORECASE)
_RANDOM = re.compile(rf"(?:({COUNT}) )?(?:at )?random(?: (?:of |from )?(?:the )?(party|npcs|.*\*.*))?")


def by_id(identity: int) -> str:
    """How a button names a character, so that it survives a renaming. No name holds a star."""
    return f"{_BY_ID}{identity}"


def visible(game: Game[C]) -> list[C]:
    return (
        list(game.characters)
        if game.actor.sees_all
        else [character for character in game.characters if character.known]
    )


def owns(game: Game[C], character: Character) -> bool:
    return character.owner is not None and character.owner.id == game.actor.speaker.id


def require_control(game: Game[C], character: Character) -> None:
    if not (game.actor.referee or owns(game, character)):
        raise NeedsReferee(f"{character.name} is not your character. Only their player or a referee can do that.")


def usual_character(game: Game[C]) -> C | None:
    """The character whom the speaker plays unless they name another, to read and never to change."""
    own = (character for character in game.characters if owns(game, character))
    return max(own, key=lambda character: character.chosen, default=None)


def own_default(game: Game[C]) -> C | None:
    usual = usual_character(game)
    return game.edit(usual.id) if usual else None


def find(game: Game[C], typed: str, *, show: bool = True) -> C:
    """Find a character by an exact name, or else by a unique prefix of the name or of a word in it.

    To `show` an NPC in public makes it known to the players.
    """
    return _fetch(game, _match(game, typed), show)


def find_several(
    game: Game[C], typed: str, *, show: bool = True, show_groups: bool = True, skip: Callable[[C], bool] | None = None
) -> list[C]:
    """Find characters by names and groups, in the order listed. `skip` leaves characters out of groups only.

    Only a name shows an NPC, so `Guard*` does and `npcs` never does.
    """
    selected: dict[int, C] = {}
    wanted, left_out = without_exceptions(game, with_draws_made(game, typed))
    for part in _listed(game, wanted):
        group = _group(game, part)
        shows = show and (group is None or (show_groups and fold(part) not in GROUPS))
        members = [_match(game, part)] if group is None else [one for one in group if not (skip and skip(one))]
        chosen = [_fetch(game, member, shows) for member in members if member.id not in left_out]
        selected |= {character.id: character for character in chosen}
    if not selected:
        raise Refusal(f"There is nobody in “{readable(game, typed)}” that this can apply to. /status lists everyone.")
    return list(selected.values())


def without_exceptions(game: Game[C], typed: str) -> tuple[str, set[int]]:
    """Split `party except Kai and Doc` into `party` and the ids of those who are left out."""
    word = _EXCEPT.search(typed)
    if word is None or any(_EXCEPT.search(part) and _is_a_name(game, part) for part in _parts(typed)):
        return typed, set()
    left_out = {member.id for name in _listed(game, typed[word.end() :]) for member in _members(game, name)}
    return typed[: word.start()], left_out


def has_a_draw(typed: str) -> bool:
    return "random" in typed.lower()


def with_draws_made(game: Game[C], typed: str) -> str:
    """What was typed, with whoever is drawn in place of `random`, `2 random` or `random Guard*`.

    A draw is one die, with a side for each living candidate whom the players know of, in the order they were added.
    """
    if not has_a_draw(typed):
        return typed
    wanted, left_out = without_exceptions(game, typed)
    parts = [part.strip() for part in wanted.split(",") if part.strip()]
    draws = {part: draw for part in parts if (draw := _RANDOM.fullmatch(fold(part))) and not _is_a_name(game, part)}
    taken = left_out | {member.id for part in parts if draws and part not in draws for member in _members(game, part)}
    for part, draw in [(part, draws[part]) for part in parts if part in draws]:
        group = _members(game, draw[2] or "party")
        candidates = [member for member in group if member.known and not member.dead and member.id not in taken]
        drawn = _draw(game, candidates, read_count(draw[1] or "1"), part)
        taken |= set(drawn)
        parts[parts.index(part)] = ",".join(map(by_id, drawn))
    return ",".join(parts) + typed[len(wanted) :] if set(parts) & set(_parts(wanted)) else ",".join(parts)


def readable(game: Game[C], typed: str) -> str:
    """What was typed, with a name in place of each id that a button gave."""
    if _BY_ID not in typed:
        return typed
    names_by_id = {by_id(character.id): character.name for character in visible(game)}
    parts = map(str.strip, typed.split(","))
    return ", ".join(names_by_id.get(part, "someone") if part.startswith(_BY_ID) else part for part in parts)


def may_be_many(typed: str) -> bool:
    wanted = fold(typed)
    return (
        "," in wanted
        or wanted in GROUPS
        or bool(_EXCEPT.search(wanted))
        or ("*" in wanted and not wanted.startswith(_BY_ID))
    )


def free_name(game: Game[C], typed: str, keeper: int | None = None) -> str:
    """Check a new name. `keeper` is the character being renamed."""
    name = squeeze(typed)
    if not 1 <= len(name) <= limits.NAME:
        raise Refusal(f"A name has from 1 to {limits.NAME} characters.")
    if "," in name or "*" in name or fold(name) in (*GROUPS, AUTODOC):
        raise Refusal(
            "A name can't have a comma or star in it, or be party, npcs or autodoc."
            " Commands use those to pick characters."
        )
    for character in game.characters:
        if character.id != keeper and fold(character.name) == fold(name):
            if character.known or game.actor.sees_all:
                raise Refusal(f"There is already a character called {character.name}. Pick another name.")
            raise Refusal("That name can't be used. Pick another.")
    return name


def _parts(typed: str) -> list[str]:
    return list(dict.fromkeys(filter(None, map(str.strip, typed.split(",")))))


def _listed(game: Game[C], typed: str) -> list[str]:
    """Split names at commas, and at any `and` that is no part of a name."""

    def split(part: str) -> list[str]:
        is_one = not _AND.search(part) or any(fold(part) in fold(character.name) for character in visible(game))
        return [part] if is_one else _AND.split(part)

    return [name for part in _parts(typed) for name in split(part) if name]


def _is_a_name(game: Game[C], typed: str) -> bool:
    return any(fold(character.name) == fold(typed) for character in visible(game))


def _members(game: Game[C], typed: str) -> list[C]:
    group = _group(game, typed.strip())
    return [_match(game, typed.strip())] if group is None else group


def _draw(game: Game[C], candidates: list[C], count: int, typed: str) -> list[int]:
    if not 1 <= count <= len(candidates):
        raise Refusal(f"“{typed}” asks for {count}, and there are {len(candidates)} alive and met to draw from.")
    drawn = []
    for _ in range(count):
        sides = len(candidates)
        face = game.dice.face(sides) if sides > 1 else 1
        chosen = candidates.pop(face - 1)
        game.report(shared_events.Drawn(name=chosen.name, face=face, sides=sides))
        drawn.append(chosen.id)
    return drawn


def _fetch(game: Game[C], match: C, show: bool) -> C:
    character = game.edit(match.id)
    if character.npc:
        game.named_npc = True
        if show and not (game.secret or character.known_npc):
            character.known_npc = True
            game.shown.add(character.id)
    return character


def _group(game: Game[C], typed: str) -> list[C] | None:
    wanted = fold(typed)
    if wanted in GROUPS:
        return [character for character in visible(game) if character.npc == (wanted == "npcs")]
    if "*" not in wanted or wanted.startswith(_BY_ID):
        return None
    pattern = unaccented(wanted).replace("[", "[[]").replace("?", "[?]")
    return [character for character in visible(game) if fnmatchcase(unaccented(fold(character.name)), pattern)]


def _match(game: Game[C], typed: str) -> C:
    try:
        return _match_among(visible(game), typed)
    except NobodyCalled as nobody:
        if game.actor.sees_all:
            raise
        if game.actor.referee and not game.rehearsing:
            # A referee who approves a player's request lets it name someone whom the players have not met.
            return _match_among(list(game.characters), typed)
        raise NobodyCalled(f"{nobody.text} You can name only those whom the party has met.") from None


def _match_among(known: list[C], typed: str) -> C:
    wanted = fold(typed)
    if wanted.startswith(_BY_ID):
        if exact := [character for character in known if by_id(character.id) == wanted]:
            return exact[0]
        raise Unknown("That character is no longer in the party. /status lists everyone.")
    if exact := [character for character in known if fold(character.name) == wanted]:
        return exact[0]
    wanted, bare = unaccented(wanted), [(unaccented(fold(character.name)), character) for character in known]
    for fits in (wanted.__eq__, lambda name: name.startswith(wanted), lambda name: f" {wanted}" in name):
        matches = [character for name, character in bare if fits(name)]
        if len(matches) == 1:
            return matches[0]
        if matches:
            more = ["…"] if len(matches) > 8 else []
            raise Unknown(
                f"“{typed}” could be {listing([character.name for character in matches[:8]] + more)}. Type more of it."
            )
    raise _no_match(typed, {name: character.name for name, character in bare})


def _no_match(typed: str, names: dict[str, str]) -> Refusal:
    """Return the refusal for a name that matches nobody. `names` maps each compared form to its real name."""
    if not names:
        return Unknown("There are no characters yet. Add one with /character add.")
    wanted = unaccented(fold(typed))
    if len(group := [name for name in names if name.startswith(f"{wanted.removesuffix('s')} ")]) > 1:
        return Unknown(f"Nobody is called “{typed}”. For all {len(group)} of them, type {typed.rstrip('sS')}*")
    words = {word: name for name in names for word in (*name.split(), name)}
    near = [name for name in names if wanted in name][:5]
    near = near or list(dict.fromkeys(words[word] for word in nearest(wanted, words, most=5, likeness=0.55)))
    hint = f"Did you mean {listing(names[name] for name in near)}?" if near else "/status lists everyone."
    return NobodyCalled(f"Nobody is called “{typed}”. {hint}")
