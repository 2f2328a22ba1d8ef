"""What a check's text means for the characters who make it, together with the options typed beside it."""

import re
from collections.abc import Iterable
from typing import Protocol

from bot.core.books import Book
from bot.core.dice import notation
from bot.core.dice.notation import Target
from bot.core.dice.rolls import Modifier
from bot.core.game import Game
from bot.core.refusal import Refusal, Remedy
from bot.core.ruleset import CheckTerms
from bot.core.sheet.model import Sheet
from bot.core.state import C, Character
from bot.core.text import key, listing
from bot.features.checks.rules import modifiers, saying, skills, timing
from bot.features.checks.rules.grammar import FromTheSheet, Said, Unclear
from bot.features.checks.rules.tokens import Names


class Options(CheckTerms, Protocol):
    @property
    def time(self) -> str | None: ...
    @property
    def untrained(self) -> bool: ...


def names_for(game: Game[C], characters: Iterable[Character]) -> Names:
    held = dict.fromkeys(skill for character in characters for skill in character.sheet.skills)
    return Names(game.book, tuple(held), tuple(modifiers.known(game)))


def read(game: Game[C], characters: list[C], options: Options) -> Said:
    """Read the `skill` option. A skill's own name is taken as it is, whatever words are in it."""
    text, sheets = options.skill, [character.sheet for character in characters]
    if text is None:
        return Said()
    if _is_one_name(game.book, sheets, text):
        said = Said(skills=[text])
    elif skill := (names := names_for(game, characters)).skill(text):
        said = Said(skills=[skill])
    else:
        try:
            said = saying.read_check(text, names, untrained=options.untrained)
        except Unclear as unclear:
            raise refusal_of(unclear, "skill") from None
    if len(said.skills) == 1 and not options.untrained:
        _refuse_misspelt(game.book, sheets, text, said.skills[0])
    return said


def opposing(game: Game[C], opposer: C, skill: str | None, stat: str | None) -> tuple[str | None, str | None]:
    """The opponent's skill and characteristic, which `against_skill` may give together, as in `Recon INT`."""
    # An NPC's sheet is closed to a player, so it must not decide how their words are read.
    readable = [one for one in game.characters if not one.npc or (one.id == opposer.id and game.actor.sees_all)]
    names = names_for(game, readable)
    if skill is None or names.skill(skill) or _is_one_name(game.book, [one.sheet for one in readable], skill):
        return skill, stat
    try:
        said = saying.read_check(skill, names, untrained=True)
    except Unclear:
        said = Said()
    if not said.needs_a_sheet or said != Said(skills=said.skills[:1], stats=said.stats[:1]):
        raise Refusal("against_skill takes only a skill, a characteristic, or one of each, such as Recon INT.")
    if not said.stats:
        return skill, stat
    if stat and game.book.score_named(stat) != said.stats[0]:
        raise _disagreement("against_stat", said.stats[0], stat)
    return next(iter(said.skills), None), said.stats[0]


def refusal_of(unclear: Unclear, option: str) -> Refusal:
    """The refusal of an option's text, with a button for each way to read it."""
    remedies: list[Remedy] = [(label, {option: text}) for label, text in unclear.readings.items()]
    if not (unclear.skill and option == "skill"):
        return Refusal(unclear.text, others=remedies)
    remedies.append(("Roll untrained", {"untrained": True}))
    return Refusal(f"{unclear.text} To roll it as it is, give untrained:true.", others=remedies)


def as_options(book: Book, said: Said, options: Options) -> dict[str, str | None]:
    """What the text says, as the options that say the same. A choice of characteristics leaves `stat` empty."""
    if said.pool and said.pool.divisor > 1:
        raise Refusal("A check's dice can't be divided. For plain dice, use /roll with numbers in place of the names.")
    if said.stats and options.stat and book.score_named(options.stat) not in said.stats:
        raise _disagreement("stat", listing(said.stats), options.stat)
    if said.target and options.target and said.target != _target(book, options.target):
        raise _disagreement("target", saying.written(said.target), options.target)
    if said.edge and options.edge not in (None, said.edge):
        raise _disagreement("edge", said.edge, options.edge)
    if said.time and options.time and timing.read(book, said.time, None) != timing.read(book, options.time, None):
        raise _disagreement("time", said.time, options.time)
    return {
        "skill": next(iter(said.skills), None),
        "stat": options.stat or (said.stats[0] if len(said.stats) == 1 else None),
        "target": options.target or (saying.written(said.target) if said.target else None),
        "edge": options.edge or said.edge,
        "time": options.time or said.time,
        "modifiers": ",".join(filter(None, (options.modifiers, *said.named_modifiers))) or None,
    }


def further_modifiers(book: Book, character: Character, said: Said) -> tuple[Modifier, ...]:
    """The modifiers that the text gives this character."""
    return (*(_worked_out(book, character, term) for term in said.from_the_sheet), *said.modifiers)


def counts_by_level(book: Book, said: Said, skill: str) -> bool:
    """Whether the text says what each level of this skill is worth, which replaces the usual +1."""
    per_level = (term.name for term in said.from_the_sheet if term.threshold is None)
    return any(skills.family(book, name)[0] == skills.family(book, skill)[0] for name in per_level)


def _worked_out(book: Book, character: Character, term: FromTheSheet) -> Modifier:
    """A modifier that does not apply is 0, so that the working still shows it."""
    scores = character.sheet.scores | character.shown
    name, level = (
        (term.name, scores.get(term.name)) if term.name in book.stats else skills.find(book, character.sheet, term.name)
    )
    if term.threshold is None:
        return Modifier(0, f"no {name}") if level is None else Modifier(term.value * level, f"{name}-{level}")
    number, needed = term.threshold.number, saying.written(term.threshold)
    if level is not None and (level <= number if term.threshold.under else level >= number):
        return Modifier(term.value, f"for {name} {needed}")
    return Modifier(0, f"as {name} is not {needed}")


def _is_one_name(book: Book, sheets: list[Sheet], text: str) -> bool:
    # A save, or a creature's score such as Instinct, can stand where a skill does.
    if score := book.score_named(text):
        return score in book.saves or score not in book.stats
    return any(key(text) == key(name) for sheet in sheets for name in sheet.skills)


def _refuse_misspelt(book: Book, sheets: list[Sheet], text: str, skill: str) -> None:
    """Refuse a skill that is nearly the name of one on a sheet. Each button keeps the rest of the text."""
    try:
        skills.refuse_misspelt_by_all(book, sheets, skill, "skill")
    except Refusal as refusal:
        before, after = (
            re.split(re.escape(skill), text, maxsplit=1, flags=re.IGNORECASE)[:2]
            if skill.lower() in text.lower()
            else ("", "")
        )
        for _, changes in refusal.remedies:
            changes.update({"skill": f"{before}{changes['skill']}{after}"} if "skill" in changes else {})
        raise


def _target(book: Book, typed: str) -> Target:
    return notation.parse_difficulty(typed) if book.upp else notation.parse_dc(typed)


def _disagreement(option: str, in_the_text: str, in_the_option: str | None) -> Refusal:
    text = f"The roll says {in_the_text}, but {option} says {in_the_option}. Give only one of them."
    return Refusal(text, remedy=(f"Use {in_the_text}", {option: None}))
