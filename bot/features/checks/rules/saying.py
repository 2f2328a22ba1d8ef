"""Reading a check or a roll as people say it and as adventures print it.

A text is a run of parts in any order: dice, a time, a target, a modifier, an edge, skills, characteristics, filler and
a note. `grammar.py` reads each part. Nothing that looks like a rule is ever dropped or kept as a note.
"""

import re
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

from bot.core import limits
from bot.core.dice import notation
from bot.core.dice.notation import Pool, Target
from bot.core.refusal import Refusal
from bot.core.sheet import vocabulary
from bot.core.text import COUNT, key, nearest, read_count, shorten, squeeze, straighten
from bot.features.checks.rules.grammar import ENDS_A_CLAUSE, Grammar, Said, Unclear
from bot.features.checks.rules.tokens import Names, Tokens, phrases

_MOST_SKILL_WORDS = 3
_LIKENESS = 0.76
_LIKENESS_TO_A_RULE = 0.85
_REPEATS = re.compile(r"(\d{1,4})(?: ?# ?|x ?| (?=\d))(?=\d*d|boon|bane|flux)", re.ASCII | re.IGNORECASE)
_SO_MANY_TIMES = re.compile(rf"(?ai),? (?:(twice|thrice)|({COUNT}) times)\b(?:\.? ?$)?")
_OPERAND = r"\(?(?:boon|bane|flux|(?:\d+ ?)?d(?:\d+|%|d)?(?: ?[kd][hl]?\d+)?(?![a-wyz])|\d+)\)?"
_SUM = re.compile(rf"-?{_OPERAND}(?: ?[-+x×*/] ?-?{_OPERAND})*+", re.ASCII | re.IGNORECASE)
_NEXT_ROLL = re.compile(
    r"[;&] ?(?=(?:\d{1,4}[#x] ?)?\(*(?:\d{0,4}d(?:[\d%]|x\d|d?\b)|flux\b|(boon|bane)\b))", re.IGNORECASE
)


def read_rolls(text: str, names: Names) -> list[Said]:
    """Read what /roll takes. A semicolon or & that is followed by dice starts another roll."""
    text, note = _without_its_note(text)
    starts = [cut for cut in _NEXT_ROLL.finditer(text) if _starts_another_roll(text, cut, names)]
    bounds = zip([0, *(cut.end() for cut in starts)], [*(cut.start() for cut in starts), len(text)], strict=True)
    rolls = []
    for start, end in bounds:
        once, repeats = _without_its_repeats(text[start:end], names)
        try:
            rolls.append(replace(_read_roll(once, names), repeats=repeats))
        except Unclear as unclear:
            unclear.readings = {} if once != text else _noted(unclear.readings, note)
            raise
    if not (all(roll.repeats for roll in rolls) and sum(roll.repeats for roll in rolls) <= limits.REPEATS):
        raise Refusal(f"Dice can be repeated from 1 to {limits.REPEATS} times.")
    rolls[-1].note = " ".join(filter(None, (rolls[-1].note, note)))
    return rolls


def read_check(text: str, names: Names, *, untrained: bool = False) -> Said:
    """Read what the `skill` of /check and /call takes. If `untrained`, a few unknown words are the name of a skill."""
    text, note = _without_its_note(text)
    try:
        said = _read(text, names, untrained)
        if said.pool and not said.needs_a_sheet:
            # In a check, the words beside the dice are no mere labels.
            said = _Reader(text, names, is_a_check=True, untrained=untrained).read()
    except Unclear as unclear:
        unclear.readings = _noted(unclear.readings, note)
        raise
    return replace(said, note=" ".join(filter(None, (said.note, note))))


def with_target(text: str, target: str) -> str:
    """A roll's text with a target in it, before any note."""
    text, note = _without_its_note(text)
    return f"{text} {written(notation.parse_target(target))}" + (f" # {note}" if note else "")


def written(target: Target) -> str:
    return f"{target.number}{'-' if target.under else '+'}"


@lru_cache(maxsize=64)
def _read(text: str, names: Names, untrained: bool) -> Said:
    """One command reads its text several times, so the result is kept. It must not be changed."""
    return _Reader(text, names, untrained=untrained).read()


def _starts_another_roll(text: str, cut: re.Match[str], names: Names) -> bool:
    """Dice that are a time, as in `; 1D hours`, belong to what they follow. So does a boon, after a check."""
    if cut[1]:
        return _SUM.match(text) is not None and not text[: cut.start()].isdecimal()
    return _Reader(text[cut.end() :], names).begins_with_dice()


def _without_its_repeats(text: str, names: Names) -> tuple[str, int]:
    """Split `3#2D` or `2D three times` into the roll and how often it is made."""
    if before := _REPEATS.match(text):
        return text[before.end() :], int(before[1])
    after = _SO_MANY_TIMES.search(text)
    if after is None:
        return text, 1
    once = text[: after.start()] + text[after.end() :]
    with suppress(Refusal):
        # In `2D to knock twice`, the word belongs to the note.
        if not _read_roll(once, names).note:
            return once, read_count(after[2]) if after[2] else {"twice": 2, "thrice": 3}[after[1].lower()]
    return text, 1


def _read_roll(text: str, names: Names) -> Said:
    with suppress(notation.NotDice):
        if (pool := notation.parse_pool(text)).terms:
            return Said(pool)
    start = _SUM.match(text)
    if not (start and re.search("(?i)boon|bane", start[0])):
        said = _read(text, names, False)
        # A time with no check to take it, such as `2d6 hours`, is dice with a label.
        is_only_a_time = said.time and said == Said(time=said.time, note=said.note)
        return _Reader(text, names, reads_times=False).read() if is_only_a_time else said
    # A boon that begins a sum is dice, as in `boon+2`, unless it is the boon of a check.
    with suppress(Refusal):
        if (said := _read(text, names, False)).needs_a_sheet and not said.pool:
            return said
    return _Reader(text[start.end() :], names, pool=notation.parse_pool(start[0])).read()


def _without_its_note(text: str) -> tuple[str, str]:
    if len(text) > limits.TEXT:
        raise Refusal(f"A roll can be at most {limits.TEXT} characters long.")
    text = squeeze(re.sub(r"(?i)\bw/", "with ", straighten(text)))
    repeated = _REPEATS.match(text)
    mark = re.compile("[!#]").search(text, repeated.end() if repeated else 0)
    if (
        mark
        and mark[0] == "!"
        and re.fullmatch(r"[\d\s+-]*", text[mark.end() :])
        and re.search(r"(?i)d\d*$", text[: mark.start()])
    ):
        raise Refusal("Dice don't explode here. What follows ! is a note, in words.")
    return (text[: mark.start()].strip(), text[mark.end() :].strip()) if mark else (text, "")


def _noted(readings: dict[str, str], note: str) -> dict[str, str]:
    return {label: f"{text} # {note}" if note else text for label, text in readings.items()}


class _Words(NamedTuple):
    """Words that no part accounts for, and where they stand in the text."""

    text: str
    start: int
    end: int
    look_like_a_rule: bool
    begin_a_note: bool


class _Reader(Grammar):
    """Reads a whole roll, and settles the words that are no part of it."""

    def __init__(
        self,
        text: str,
        names: Names,
        *,
        pool: Pool | None = None,
        is_a_check: bool = False,
        untrained: bool = False,
        reads_times: bool = True,
    ) -> None:
        super().__init__(text, names, pool=pool, is_a_check=is_a_check, reads_times=reads_times)
        self._untrained, self._understood = untrained, pool is not None
        self._left_over: list[_Words] = []

    def read(self) -> Said:
        parts = (self._time, self._dice, self._modifier, self._target, self._difficulty, self._edge, self._sheet_names)
        self._tries(self._subject)
        while self._tokens.at().kind != "end":
            if any(map(self._tries, parts)):
                self._understood = True
            elif not self._tries(self._filler):
                self._take_left_over()
        self._settle_left_overs()
        self._settle_edge()
        self._said.target = self._said.target or self._named_difficulty
        return self._said

    def _take_left_over(self) -> None:
        """Take words up to the next part. A note such as `to slip past the guard` runs on to the end of its clause."""
        tokens, first = self._tokens, self._tokens.position
        is_a_note = self._is_at(lambda: tokens.take_words("note"))
        like_a_rule, after_an_article = self._subtracts_a_name(), False
        while True:
            after_an_article |= is_a_note and self._is_at(lambda: tokens.take_words("article"))
            is_a_thing = after_an_article and self._is_at(lambda: self._skill() and not self._calls_it_a_skill())
            names_something = self._is_at_a_name() and not (self._has_dice or is_a_thing)
            like_a_rule |= self._is_at(self._unstated_dm)
            like_a_rule |= tokens.at().kind != "word" and tokens.at().text not in ("-", "'")
            like_a_rule |= names_something or self._is_at_a_rule() or self._is_at_another_rule()
            like_a_rule |= not is_a_note and self._changes_the_roll()
            if self._tries(self._qualified_rule):
                like_a_rule = True
                break
            tokens.take()
            at_a_name = self._is_at_a_name() and not (is_a_note or self._has_dice)
            at_a_rule = self._is_at_a_rule() and not (is_a_note and self._is_difficulty(tokens.at().text))
            at_a_term = tokens.at().text == "+" or tokens.at().kind == "dice"
            if tokens.at().kind == "end" or tokens.at().text in ENDS_A_CLAUSE or at_a_name or at_a_rule or at_a_term:
                break
        start, text = tokens.at(first - tokens.position).start, tokens.since(first)
        text = re.sub(r"(?i)(?: (?:with|an?|and|check|roll|task|skill|test|or)){1,4}$", "", text)
        self._left_over.append(_Words(text, start, tokens.at(-1).end, like_a_rule, is_a_note))

    def _changes_the_roll(self) -> bool:
        changes_a_check = not self._has_dice and self._is_at(lambda: self._tokens.take_words("changes_a_check"))
        return changes_a_check or self._changes_the_dice()

    def _refuse_a_misspelt_rule(self, words: _Words) -> None:
        spellings = {key(word): word for word in (*self._difficulties, *phrases("often_misspelt"))}
        for near in nearest(key(words.text), spellings, likeness=_LIKENESS_TO_A_RULE)[:1]:
            meant = spellings[near]
            readings = (
                {f"Read as {meant}": self._with(words.start, words.end, meant)} if near != key(words.text) else {}
            )
            raise Unclear(self._unread(words).text, readings | self._the_rest(words))

    def _is_at_another_rule(self) -> bool:
        """Whether these words ask for a rule that the text can't give. Beside dice they are only labels."""
        kinds = ("other_difficulty", "for_an_option")
        return not self._has_dice and self._is_at(lambda: any(map(self._tokens.take_words, kinds)))

    def _calls_it_a_skill(self) -> bool:
        return self._tokens.take_words("level") or self._tokens.at().text.lower() in ("check", "roll", "dm")

    def _settle_left_overs(self) -> None:
        said = self._said
        for words in self._left_over:
            is_a_sentence = len(words.text.split()) > _MOST_SKILL_WORDS
            has_its_skill = said.skills or said.from_the_sheet or (said.stats and is_a_sentence)
            could_be_a_skill = not (self._has_dice or has_its_skill or words.begin_a_note or words.look_like_a_rule)
            if could_be_a_skill:
                said.skills = [self._as_a_skill(words)]
            elif words.look_like_a_rule or self._is_a_condition(words) or not (self._understood or said.skills):
                raise self._unread(words)
            else:
                if not (self._has_dice or words.begin_a_note):
                    self._refuse_a_misspelt_rule(words)
                said.note = f"{said.note} {words.text}".strip()

    def _is_a_condition(self, words: _Words) -> bool:
        """Whether these words may say when a modifier counts, as in `if it is dark, DM-2`."""
        unlabelled = any(not modifier.name for modifier in self._said.modifiers)
        return unlabelled and not self._has_dice and Tokens(words.text).take_words("condition")

    def _as_a_skill(self, words: _Words) -> str:
        """Unknown words where a skill should be are the start of one, one to roll untrained, or else refused."""
        names = self._names
        if skill := names.skill_that_begins(words.text):
            return skill
        is_short = len(words.text.split()) <= _MOST_SKILL_WORDS and not vocabulary.is_prose(words.text)
        if is_short and self._untrained:
            return vocabulary.skill_name(names.book, words.text)
        if not is_short:
            raise self._unread(words)
        spellings = {key(part): part for name in names.skills for part in (name, name.partition(" (")[0])}
        near = [spellings[word] for word in nearest(key(words.text), spellings, likeness=_LIKENESS)]
        near = near or list(filter(None, [vocabulary.nearest_skill(names.book, words.text)]))
        readings = {f"Roll {name}": self._with(words.start, words.end, name) for name in near}
        hint = f"Did you mean {' or '.join(near)}?" if near else "Name a skill, or give dice such as 2D+1."
        raise Unclear(
            f"“{words.text}” is no skill that I know. {hint}", readings or self._the_rest(words), skill=words.text
        )

    def _unread(self, words: _Words) -> Unclear:
        advice = (
            "To keep words as a note, put them last, after #." if self._understood else f"Try {_example(self._names)}."
        )
        return Unclear(
            f"I can't read “{shorten(words.text, limits.NAME)}” as part of a roll. {advice}", self._the_rest(words)
        )

    def _the_rest(self, words: _Words) -> dict[str, str]:
        rest = self._with(words.start, words.end, "")
        return {"Roll without those words": f"{rest} # {words.text}"[: limits.TEXT]} if self._understood else {}

    def _settle_edge(self) -> None:
        """Ruling: a boon and a bane cancel out."""
        said, edges = self._said, set(self._edges)
        better, worse = bool(edges & {"boon", "drop_lowest"}), bool(edges & {"bane", "drop_highest"})
        if better == worse:
            return
        said.edge = "boon" if better else "bane"
        if said.pool and not said.needs_a_sheet:
            said.pool, said.edge = with_an_edge(said.pool, said.edge, adds_a_die=bool(edges & {"boon", "bane"})), None


def with_an_edge(pool: Pool, edge: str, *, adds_a_die: bool = True) -> Pool:
    """The pool with its worst die dropped for a boon, or its best for a bane, after any die is added."""
    term, *others = pool.terms
    count = term.count + adds_a_die
    if others or term.tens or term.keep < term.count or count < 2:
        raise Refusal("A boon, a bane or a dropped die goes with one set of plain dice, such as 2D or 4d6.")
    traveller = (count, term.sides) == (3, 6) and adds_a_die
    label = edge if traveller else f"{count}d{term.sides}{'kh' if edge == 'boon' else 'kl'}{count - 1}"
    return replace(pool, terms=(replace(term, label=label, count=count, keep=count - 1, lowest=edge == "bane"),))


def _example(names: Names) -> str:
    return "2D+1, or Stealth DEX 10+" if names.book.upp else "d20+7, or Spot DC 15"
