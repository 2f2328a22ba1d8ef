"""The parts in which a roll is said, with a method that reads each."""

import re
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

from bot.core import limits
from bot.core.dice import notation
from bot.core.dice.notation import Pool, Target
from bot.core.dice.rolls import Modifier
from bot.core.refusal import Refusal
from bot.core.sheet import vocabulary
from bot.core.text import pick, shorten, squeeze
from bot.features.checks.rules.tokens import Names, Tokens

_AVERAGE = notation.DIFFICULTIES["average"]
_MOST_LABEL_WORDS = 3
ENDS_A_CLAUSE = ",;()[].:&"


class FromTheSheet(NamedTuple):
    """A modifier of `value` if a score or skill meets a `threshold` or, with none, for each level of a skill."""

    value: int
    name: str
    threshold: Target | None = None


@dataclass
class Said:
    """One roll as it was said. Of several `skills` or `stats`, each character uses the best.

    `pool` is the dice, if they were written out. The `uncounted` modifiers have a condition that no sheet can settle.
    """

    pool: Pool | None = None
    repeats: int = 1
    skills: list[str] = field(default_factory=list)
    stats: list[str] = field(default_factory=list)
    # Whether the dice must come in under the characteristic, as in `dexterity or less`.
    or_less: bool = False
    target: Target | None = None
    modifiers: list[Modifier] = field(default_factory=list)
    named_modifiers: list[str] = field(default_factory=list)
    from_the_sheet: list[FromTheSheet] = field(default_factory=list)
    uncounted: list[Modifier] = field(default_factory=list)
    edge: str | None = None
    time: str | None = None
    note: str = ""

    @property
    def needs_a_sheet(self) -> bool:
        return bool(self.skills or self.stats or self.from_the_sheet)


class Unclear(Refusal):
    """Text that can't be read as it is. Each of `readings` is a button's label, and a text that could be read."""

    def __init__(self, text: str, readings: dict[str, str] | None = None, *, skill: str = "") -> None:
        super().__init__(text)
        self.readings = readings or {}
        # The words, if they could be a skill that is on no list.
        self.skill = skill


class Grammar:
    """Takes the parts of one roll from its text, and gathers them in a `Said`."""

    def __init__(
        self, text: str, names: Names, *, pool: Pool | None = None, is_a_check: bool = False, reads_times: bool = True
    ) -> None:
        self._tokens, self._names, self._reads_times = Tokens(text), names, reads_times
        self._said = Said(pool)
        self._named_difficulty: Target | None = None
        self._edges: list[str] = []
        # With dice written out, words are only labels, unless a plus sign makes one a term of the sum.
        self._has_dice = pool is not None or (not is_a_check and self._finds_dice())

    def begins_with_dice(self) -> bool:
        return not self._tries(self._time, keep=False)

    def _tries(self, part: Callable[[], object], *, keep: bool = True) -> bool:
        """Read a part here. If it is not there, or is not to be kept, go back."""
        position, said = self._tokens.position, self._said
        if not keep:
            self._said = Said()
        is_there = bool(part())
        if not (is_there and keep):
            self._tokens.position, self._said = position, said
        return is_there

    def _finds_dice(self) -> bool:
        tokens, has_dice = self._tokens, False
        while tokens.at().kind != "end":
            has_dice |= tokens.at().kind == "dice" and self.begins_with_dice()
            tokens.take()
        tokens.position = 0
        return has_dice

    # The parts

    def _subject(self) -> bool:
        """`The captain makes`. It is kept as a note, since it is only who rolls."""
        tokens = self._tokens
        while tokens.at().kind == "word" and not self._is_at_a_rule() and not self._is_at_a_stat():
            subject = tokens.since(0) if tokens.position else ""
            if tokens.take_words("makes"):
                self._said.note = subject
                return True
            tokens.take()
        return False

    def _time(self) -> bool:
        """`1D minutes`, `1D x 10 hours`, `taking 1-6 minutes` or `10 minutes`."""
        tokens = self._tokens
        tokens.take_words("taking")
        first = tokens.position
        if (amount := tokens.take()).kind not in ("dice", "number") or not self._reads_times:
            return False
        mark = tokens.take_mark("x×*+-")
        second = tokens.take_number() if mark else None
        figures, unit = tokens.since(first), tokens.position
        if (mark and second is None) or not tokens.take_words("unit"):
            return False
        if amount.kind == "number" and mark == "-" and second == 6 * int(amount.text):
            figures = "1D" if amount.text == "1" else f"1Dx{amount.text}"
        self._once("time", f"{figures} {tokens.since(unit)}", "times")
        return True

    def _dice(self) -> bool:
        """A product that has dice in it, such as `2d6`, `- 1D` or `(2d6-2)*10`."""
        tokens = self._tokens
        follows_a_name = self._opens_with_a_name() and tokens.at(-1).kind == "word" and not tokens.touches_the_last()
        signs = self._signs()
        first, is_a_dm = tokens.position, bool(signs) and follows_a_name and tokens.touches_the_last()
        if not (product := self._product()) or not re.search(r"(?i)d|flux", product):
            return False
        if is_a_dm and not self._said.pool:
            dice = f"{signs}{product}"
            raise Unclear(f"“{dice}” could be the whole roll or a part. Put all the dice first, as in 2D + Recon.")
        if self._said.pool and not signs:
            raise Unclear(f"Put + or ; before “{tokens.since(first)}”, to add those dice or to roll them apart.")
        pool = notation.multiplied(notation.parse_pool(product), -1 if signs.count("-") % 2 else 1)
        self._said.pool = notation.added(self._said.pool, pool) if self._said.pool else pool
        self._add(0, self._label())
        return True

    def _modifier(self) -> bool:
        """`+2`, `DM-1`, `+1 (aim)`, `+1 if STR 9+`, `+2 per level of Mechanical` or `DM + vacc suit skill`."""
        tokens = self._tokens
        after_a_stat = self._names.stat(tokens.at(-1).text)
        says_dm, joined = tokens.take_words("dm"), tokens.touches_the_last() and tokens.at(-1).kind == "word"
        if says_dm:
            tokens.take_words("is")
        signs = self._signs()
        sign = -1 if signs.count("-") % 2 else 1
        if says_dm and signs:
            tokens.take_words("level_of")
        if says_dm and signs and (skill := self._skill()):
            tokens.take_words("level")
            self._said.from_the_sheet.append(FromTheSheet(sign, skill))
            return True
        # `Pilot-2` is how a sheet writes a level, so it can't be taken for a modifier.
        if signs == "-" and joined and not says_dm and self._said.skills and not (self._has_dice or after_a_stat):
            return False
        leads = not (signs or says_dm)
        if not (product := self._product()) or (leads and not self._has_dice) or (leads and not self._dice_follow()):
            return False
        pool = notation.parse_pool(product)
        value = sign * (pool.flat // pool.divisor)
        if abs(value) > limits.MODIFIER and not self._has_dice:
            raise Refusal(f"A modifier runs from {-limits.MODIFIER:,} to {limits.MODIFIER:,}.")
        tokens.take_words("dm")
        if not any(
            map(
                self._tries,
                (lambda: self._per_level(value), lambda: self._threshold(value), lambda: self._condition(value)),
            )
        ):
            if not self._has_dice and self._is_at(lambda: tokens.take_words("for_each")):
                raise Unclear(f"I can't tell how many times {value:+} counts. Give the whole modifier as one number.")
            self._add(value, self._label())
        return True

    def _per_level(self, value: int) -> bool:
        if not (self._tokens.take_words("per_level") and (skill := self._skill())):
            return False
        self._tokens.take_words("level")
        self._said.from_the_sheet.append(FromTheSheet(value, skill))
        return True

    def _threshold(self, value: int) -> bool:
        tokens = self._tokens
        if not (tokens.take_words("condition") or tokens.take_words("reason")) or tokens.at(-1).text == "unless":
            return False
        name = tokens.take_name(self._names.stat) or self._skill()
        tokens.take_words("is") or tokens.take_mark("-")
        number = tokens.take_number()
        if not name or number is None:
            return False
        self._said.from_the_sheet.append(FromTheSheet(value, name, Target(number, self._direction() == "-")))
        if self._is_at(self._second_threshold):
            raise Unclear("A modifier can depend on only one score or skill. Give each its own, as in +1 if DEX 9+.")
        return True

    def _second_threshold(self) -> bool:
        tokens = self._tokens
        if tokens.take().text.lower() not in ("and", "or") or not (tokens.take_name(self._names.stat) or self._skill()):
            return False
        tokens.take_words("is")
        return tokens.at().kind == "number"

    def _condition(self, value: int) -> bool:
        tokens, first = self._tokens, self._tokens.position
        if not tokens.take_words("condition"):
            return False
        while tokens.at().kind != "end" and tokens.at().text not in ENDS_A_CLAUSE and not self._is_at(self._signed):
            tokens.take()
        self._said.uncounted.append(Modifier(value, tokens.since(first)))
        return True

    def _target(self) -> bool:
        """`10+`, `6-`, `8 or more`, `vs 8`, `>= 8` or `DC 15`. After dice or a difficulty, a bare number will do."""
        tokens = self._tokens
        before = tokens.at(-2) if tokens.at(-1).text == "(" else tokens.at(-1)
        follows_a_difficulty = bool(self._is_difficulty(before.text))
        if self._continues_a_figure():
            return False
        comparison = tokens.take_mark("<>≥≤") or ""
        announced = bool(comparison)
        while tokens.take_words("target") or (announced and tokens.take_mark(".:=")):
            announced = tokens.at(-1).text.lower() != "for"
        if (number := tokens.take_number()) is None:
            return False
        direction = self._direction()
        last = self._said.pool and tokens.at().kind != "dice" and not tokens.touches_the_last()
        if not (
            announced or direction or follows_a_difficulty or last or (self._said.pool and tokens.at().kind == "end")
        ):
            return False
        self._once("target", notation.parse_target(f"{comparison}{number}{direction}"), "targets")
        return True

    def _difficulty(self) -> bool:
        """A difficulty by name. In brackets after it, a signed number is that same difficulty as a DM."""
        tokens, first = self._tokens, self._tokens.position
        name = tokens.take_name(lambda words: pick(words, self._difficulties))
        if not name:
            # Another game's word counts only if its number follows.
            numbered = tokens.take_words("other_difficulty") and "number" in (tokens.at().kind, tokens.at(1).kind)
            return numbered and tokens.at().text not in "+-" and tokens.at(1).text not in ("+", "-")
        if self._named_difficulty not in (None, target := Target(self._difficulties[name])):
            raise Unclear(f"There are two difficulties, and “{tokens.since(first)}” is the second. Give one.")
        self._named_difficulty, start = target, tokens.at(first - tokens.position).start
        dm = self._dm_in_brackets() if self._difficulties is notation.DIFFICULTIES else None
        if dm is not None and dm != (usual := _AVERAGE - target.number):
            readings = {
                f"{name.capitalize()}: {target.number}+": name,
                f"DM {dm:+}: {_AVERAGE - dm}+": f"{_AVERAGE - dm}+",
            }
            raise Unclear(
                f"“{tokens.since(first)}” disagrees with itself, since {name} is {usual:+}. Which is meant?",
                {label: self._with(start, tokens.at(-1).end, words) for label, words in readings.items()},
            )
        return True

    def _edge(self) -> bool:
        self._tokens.take_mark("+")
        edge = next(filter(self._tokens.take_words, ("boon", "bane", "drop_lowest", "drop_highest")), None)
        self._edges += [edge] if edge else []
        return edge is not None

    def _sheet_names(self) -> bool:
        """Skills or characteristics, of which several are a choice, or one of the campaign's named modifiers."""
        tokens, said = self._tokens, self._said
        is_a_term = bool(tokens.take_mark("+")) or self._is_at(self._opens_a_sum)
        # A score that is someone else's, as in `the passenger's END`, is not the roller's to use.
        if (self._has_dice and not (is_a_term or self._is_at(self._roll_under))) or (
            tokens.at(-1).text.endswith("'s") and self._is_at_a_stat()
        ):
            return False
        if not said.stats and (stats := self._choice(lambda: tokens.take_name(self._names.stat))):
            said.stats = stats
            said.or_less = tokens.take_words("at_most")
        elif not said.skills and (skills := self._choice(self._skill_with_speciality)):
            said.skills = [skill for choice in skills for skill in choice.split("\n")]
        elif name := tokens.take_name(self._names.modifier):
            said.named_modifiers.append(name)
        else:
            return False
        return True

    def _filler(self) -> bool:
        tokens = self._tokens
        if tokens.take_mark(ENDS_A_CLAUSE + "?{}|'"):
            return True
        # A sign that stands before nothing, or before a word, only separates.
        if tokens.at().text in ("+", "-") and tokens.at(1).kind in ("word", "mark") and not self._subtracts_a_name():
            return bool(tokens.take())
        if self._changes_the_dice():
            return False
        return not (self._has_dice_and_a_note_begins() or self._is_at(self._unstated_dm)) and tokens.take_words(
            "filler"
        )

    # Their pieces

    @property
    def _difficulties(self) -> dict[str, int]:
        return notation.DIFFICULTIES if self._names.book.upp else notation.DCS

    def _is_difficulty(self, word: str) -> bool:
        tokens = Tokens(word)
        return bool(pick(word, self._difficulties)) or tokens.take_words("other_difficulty")

    def _is_at(self, part: Callable[[], object]) -> bool:
        position = self._tokens.position
        is_there = bool(part())
        self._tokens.position = position
        return is_there

    def _signs(self) -> str:
        return (self._tokens.take_mark("+-") or "") + (self._tokens.take_mark("+-") or "")

    def _signed(self) -> bool:
        self._tokens.take_words("dm")
        return bool(self._tokens.take_mark("+-")) and self._tokens.at().kind in ("number", "dice")

    def _dice_follow(self) -> bool:
        """Whether a number that has no sign begins a sum, as in `1 + 2d6`, and so is no target."""
        tokens = self._tokens
        is_a_target = tokens.touches_the_last() and not tokens.touches_the_last(1)
        return not (self._said.pool or is_a_target) and tokens.at().text in ("+", "-") and tokens.at(1).kind != "end"

    def _subtracts_a_name(self) -> bool:
        def name() -> bool:
            return self._tokens.take().text == "-" and self._is_at_a_name()

        return self._has_dice and self._is_at(name)

    def _continues_a_figure(self) -> bool:
        """Whether a number here is the end of `1.5`, `1,000` or `drop lowest 2`, and so is no target."""
        tokens, mark = self._tokens, self._tokens.at(-1).text
        if tokens.at().kind != "number":
            return False
        if mark.lower() in ("lowest", "highest"):
            return not self._is_at(lambda: tokens.take() and self._direction())
        is_joined = tokens.at(-2).kind == "number" and tokens.touches_the_last() and tokens.touches_the_last(-1)
        return is_joined and (mark == "." or (mark == "," and len(tokens.at().text) == 3))

    def _opens_with_a_name(self) -> bool:
        position, self._tokens.position = self._tokens.position, 0
        is_there, self._tokens.position = self._is_at_a_name(), position
        return is_there

    def _opens_a_sum(self) -> bool:
        """Whether the text begins here with a name that is added to dice or to another, as in `Stealth + DEX + 2D`."""
        tokens = self._tokens
        return bool(
            not tokens.position
            and (tokens.take_name(self._names.stat) or self._skill_with_speciality())
            and tokens.take_mark("+")
            and (tokens.at().kind == "dice" or self._is_at_a_name())
        )

    def _changes_the_dice(self) -> bool:
        return self._is_at(lambda: self._tokens.take_words("changes_the_dice"))

    def _roll_under(self) -> bool:
        return bool(self._tokens.take_name(self._names.stat)) and self._tokens.take_words("at_most")

    def _unstated_dm(self) -> bool:
        """A DM with no number, as in `DM- equal to the distance`."""
        tokens = self._tokens
        return (
            tokens.take_words("dm")
            and bool(self._signs() or tokens.at().text.lower() in ("equal", "of"))
            and not self._is_at_a_name()
        )

    def _is_at_a_stat(self) -> bool:
        return self._is_at(lambda: self._tokens.take_name(self._names.stat))

    def _is_at_a_name(self) -> bool:
        return self._is_at(lambda: self._tokens.take_name(self._names.stat) or self._skill())

    def _has_dice_and_a_note_begins(self) -> bool:
        return self._has_dice and self._is_at(lambda: self._tokens.take_words("note"))

    def _product(self) -> str:
        """Take figures that are multiplied or divided, and return their text. Brackets may hold only figures."""
        tokens, first = self._tokens, self._tokens.position
        if not self._factor():
            return ""
        while self._tries(lambda: tokens.take_mark("x×*/") and self._factor()):
            pass
        return tokens.since(first)

    def _factor(self) -> bool:
        tokens, depth = self._tokens, 0
        while True:
            token = tokens.take()
            depth += {"(": 1, ")": -1}.get(token.text, 0)
            if depth > limits.BRACKETS:
                raise Refusal(f"Brackets can be at most {limits.BRACKETS} deep.")
            is_a_sign = token.kind == "mark" and token.text in "+-x×*/" and tokens.at().text != ")"
            if depth < 0 or not (token.kind in ("dice", "number") or token.text in ("(", ")") or (depth and is_a_sign)):
                return False
            if not depth:
                return tokens.at(-2).text != "(" or token.text != ")"

    def _direction(self) -> str:
        """Take the + or - after a target, or the words for it. A sign that belongs to a following figure is left."""
        tokens = self._tokens
        if tokens.take_words("at_least"):
            return "+"
        if tokens.take_words("at_most"):
            return "-"
        begins_a_figure = tokens.at(1).kind in ("number", "dice") and (
            tokens.touches_the_last(1) or not tokens.touches_the_last()
        )
        separates = not tokens.touches_the_last() and tokens.at(1).kind == "word"
        return "" if begins_a_figure or separates else tokens.take_mark("+-") or ""

    def _dm_in_brackets(self) -> int | None:
        tokens, position = self._tokens, self._tokens.position
        opened = tokens.take_mark("([")
        tokens.take_words("dm")
        sign, number = tokens.take_mark("+-"), tokens.take_number()
        tokens.take_words("dm")
        if opened and number is not None and (sign or not number) and tokens.take_mark(")],"):
            return -number if sign == "-" else number
        tokens.position = position
        return None

    def _label(self) -> str:
        """The few words that name a modifier: `(aim)`, `for cover` or `cover`."""
        tokens, position = self._tokens, self._tokens.position
        bracketed = bool(tokens.take_mark("(["))
        announced = bracketed or tokens.take_words("reason")
        first = tokens.position
        while tokens.at().kind == "word" and not self._ends_a_label(announced=announced):
            tokens.take()
        label, size = tokens.since(first), tokens.position - first
        if 0 < size <= _MOST_LABEL_WORDS and (tokens.take_mark(")]") if bracketed else True):
            return label
        tokens.position = position
        return ""

    def _qualified_rule(self) -> bool:
        """Take `no boon` or `half DEX` whole, so that the rest of the text does not say the opposite."""
        tokens = self._tokens
        if not tokens.take_words("qualifier"):
            return False
        tokens.take_words("article")
        return bool(
            any(map(tokens.take_words, ("boon", "bane")))
            or tokens.take_name(lambda words: pick(words, self._difficulties))
            or (not self._has_dice and tokens.take_name(self._names.stat))
        )

    def _ends_a_label(self, *, announced: bool) -> bool:
        tokens = self._tokens
        if self._is_at(self._qualified_rule):
            return True
        if self._changes_the_dice() and not announced:
            return True
        if self._is_at_a_rule() or self._is_at(lambda: tokens.take_words("note") and not announced):
            return True
        means_more = self._is_at_a_name() or self._is_at(lambda: tokens.take_words("filler"))
        return means_more and not (announced or (self._has_dice and self._is_at_a_name()))

    def _is_at_a_rule(self) -> bool:
        """Whether a target, a modifier, a time or an edge begins here, or a difficulty's name."""
        tokens = self._tokens
        starts: tuple[Callable[[], object], ...] = (
            self._signed,
            self._roll_under,
            lambda: tokens.take_words("target") and tokens.at().kind == "number",
            lambda: tokens.take_number() is not None and self._direction(),
            lambda: any(map(tokens.take_words, ("boon", "bane", "drop_lowest", "drop_highest"))),
            lambda: tokens.take_words("taking") and tokens.at().kind in ("dice", "number"),
            lambda: tokens.take_name(lambda words: pick(words, self._difficulties)),
        )
        return any(map(self._is_at, starts))

    def _choice(self, take_one: Callable[[], str | None]) -> list[str]:
        """`A`, `A or B`, `A/B` or `A, B or C`."""
        tokens = self._tokens
        if not (first := take_one()):
            return []
        chosen, sure = [first], (1, tokens.position)
        while True:
            tokens.take_words("level")
            comma = tokens.take_mark(",")
            alternative = tokens.take_mark("/") or (tokens.at().text.lower() == "or" and tokens.take())
            if not ((comma or alternative) and (name := take_one())):
                count, tokens.position = sure
                return chosen[:count]
            chosen.append(name)
            sure = (len(chosen), tokens.position) if alternative else sure

    def _skill(self) -> str | None:
        return self._tokens.take_name(self._names.skill)

    def _skill_with_speciality(self) -> str | None:
        """A skill with any speciality in brackets. Several of those come back a line each."""
        tokens = self._tokens
        skill, position = self._skill(), tokens.position
        if skill and "(" not in skill and (mark := tokens.take_mark("([:")):
            specialities = self._choice(lambda: self._speciality(skill, only_listed=mark == ":"))
            if specialities:
                return "\n".join(vocabulary.skill_name(self._names.book, f"{skill} ({name})") for name in specialities)
        tokens.position = position
        return skill

    def _speciality(self, skill: str, *, only_listed: bool) -> str | None:
        """`Athletics (dexterity)` is a speciality, but `Pilot (DEX)` and `Athletics (DEX)` name the characteristic."""
        tokens, first = self._tokens, self._tokens.position

        def listed(words: str) -> bool:
            return len(words) > 3 and "(" in (self._names.skill(skill + words) or "")

        if tokens.take_name(listed):
            return tokens.since(first)
        stops = ("filler", "note", "other_difficulty")
        has_a_meaning = self._is_at_a_rule() or self._is_at(
            lambda: tokens.take_name(self._names.stat) or any(map(tokens.take_words, stops))
        )
        if only_listed or has_a_meaning or not self._names.has_specialities(skill):
            return None
        while (tokens.at().kind == "word" and tokens.at().text.lower() != "or") or (
            tokens.at().text == "-" and tokens.at(1).kind == "word"
        ):
            tokens.take()
        return tokens.since(first) if tokens.position > first else None

    def _add(self, value: int, label: str) -> None:
        if value:
            self._said.modifiers.append(Modifier(value, label))
        elif label:
            self._said.note = f"{self._said.note} {label}".strip()

    def _once(self, part: str, value: object, several: str) -> None:
        if getattr(self._said, part) not in (None, value):
            raise Unclear(
                f"There are two {several} in “{shorten(self._tokens.text.strip(), limits.NAME)}”. Give only one."
            )
        setattr(self._said, part, value)

    def _with(self, start: int, end: int, words: str) -> str:
        return squeeze(f"{self._tokens.text[:start]} {words} {self._tokens.text[end:]}")
