"""/call: the referee asks several for one check."""

from typing import Annotated

from bot.core import conditions, limits, names
from bot.core.actions import Access, Action, Answered, Does, OptionInfo, Scope
from bot.core.game import Game, plays
from bot.core.option_types import Dm, Modifiers, Note
from bot.core.refusal import Refusal
from bot.core.sheet.vocabulary import skill_name
from bot.core.state import C
from bot.core.text import listing
from bot.features.checks import events as checks_events
from bot.features.checks.commands.checks import (
    Difficulty,
    Skill,
    SkillCheck,
    Stat,
    addable,
    as_said,
    read,
    report_what_was_not_rolled,
)
from bot.features.checks.rules import skills


class Call(Action):
    """Call for a check. Each player presses Roll, and the results gather in one message."""

    command = "call"
    access = Access.REFEREE | Access.NO_REQUESTS
    does = Does.RECORD
    scope = Scope.PLAYERS_VIEW
    answered = Answered.PRIVATELY_IF_LATE
    skill: Skill = None
    stat: Stat = None
    target: Difficulty = None
    who: Annotated[str, OptionInfo("Who must roll. By default the whole party.", suggests="several", length=1000)] = (
        "party"
    )
    modifiers: Modifiers = None
    dm: Dm = 0
    note: Note = None
    secret: Annotated[bool, OptionInfo("Only referees see the results, the target and the note.")] = False
    untrained: Annotated[
        bool, OptionInfo("Roll it untrained, even if it looks like a typo for a skill on a sheet.")
    ] = False

    def check(self, who: str | None = None) -> SkillCheck:
        """Return the /check that each called character makes."""
        terms = self.model_dump(include={"skill", "stat", "target", "modifiers", "dm"}, exclude_defaults=True)
        return SkillCheck(who=who, untrained=True, **terms)


@plays(Call)
def play_call(game: Game[C], action: Call) -> None:
    if not (action.skill or action.stat):
        raise Refusal("What should they roll? Give a skill or stat.")
    called = names.find_several(game, action.who, skip=lambda character: bool(conditions.hindrance(game, character)))
    if len(called) > limits.CALLED:
        raise Refusal(f"A call is for at most {limits.CALLED} characters. For more, use /check with who.")
    if unknown := [character for character in called if not character.known]:
        raise Refusal(f"A call is public, and players don't know of {unknown[0].name}. Roll for them with /check.")
    options, said = asked = read(game, called, action.check().model_copy(update={"untrained": action.untrained}))
    called, left_out = skills.split_by_stat(game, called, options)
    lacks_a_stat = False
    for character in called:
        if word := conditions.hindrance(game, character):
            raise Refusal(f"{character.name} is {word}, and can't make a check. Leave them out of who.")
        # Whatever is wrong with the check is refused now, and not to the players.
        chosen, _ = as_said(game, character, asked)
        lacks_a_stat = lacks_a_stat or (not character.npc and bool(addable(game, character, chosen)))
    stats = [game.book.score_named(options.stat) or options.stat] if options.stat else said.stats
    parts = (listing(skill_name(game.book, skill) for skill in said.skills), listing(stats))
    game.report(
        checks_events.Called(
            test=" + ".join(filter(None, parts)) or "a throw",
            names=[character.name for character in called],
            called=[character.id for character in called],
            target=options.target,
            edge=options.edge,
            time=options.time,
        )
    )
    skills.report_left_out(game, left_out, options)
    report_what_was_not_rolled(game, said)
    if lacks_a_stat:
        game.report(checks_events.NoCharacteristic())
