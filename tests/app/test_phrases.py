"""Each kind against its words. mypy checks the other half: that the engine names real kinds, with their facts."""

import re
from typing import get_type_hints

import pytest

from bot.app.display import phrases
from bot.core import kinds
from tests.support.paths import ROOT

OF_ANY_EVENT = {"who", "by", "self", "verdict", "passes", "first_total", "first_target", "working"}
# The reader adds these.
ADDED = {"clock set": {"now"}}


def templates(words):
    if isinstance(words, str):
        return [words]
    # For several characters, the reader adds their count and the sum of their amounts.
    several = getattr(words, "several", "").replace("{count}", "").replace("{in_all:", "{amount:")
    return [*words.say, *getattr(words, "more", ()), several]


@pytest.mark.parametrize(
    ("base", "table", "common"),
    [
        (kinds.EventKind, phrases.EVENTS, OF_ANY_EVENT),
        (kinds.Explanation, phrases.WORKINGS, set()),
        (kinds.TimerKind, phrases.TIMERS, set()),
        (kinds.RemarkKind, phrases.REMARKS, set()),
    ],
)
def test_every_kind_has_words_that_use_only_its_facts(base, table, common):
    kinds = {name: kind for name, kind in base.family.items() if name in table or not kind.__subclasses__()}
    assert kinds.keys() == table.keys()
    for name, kind in kinds.items():
        known = get_type_hints(kind).keys() - {"kind", "family"} | common | ADDED.get(name, set())
        for template in templates(table[name]):
            assert phrases.fields(template) <= known, f"{name}: {template}"


def test_nothing_gets_round_the_checks_with_a_bare_kind():
    source = {path: path.read_text(encoding="utf-8") for path in (ROOT / "bot").rglob("*.py")}
    unchecked = (
        r"game\.tell\(|turn\.event\(|(?<!threading\.)\b(?:Event\(kind=\"|Timer\(|Remark\()|\bNUMBERS\.(?!steps|botched)"
    )
    assert [path.name for path, text in source.items() if re.search(unchecked, text)] == []


def test_no_event_is_read_by_the_spelling_of_its_kind_or_facts():
    source = {path: path.read_text(encoding="utf-8") for path in (ROOT / "bot").rglob("*.py")}
    by_spelling = r"\.(?:kind|purpose)\.starts|(?:event\.kind|\.purpose) [=!]=|event\w*(?:\[0])?\.facts(?:\.get|\[)"
    assert [path.name for path, text in source.items() if re.search(by_spelling, text)] == []
