import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.commands.keyword_list import keyword_forms
from kowairo.commands.keyword_network import STEP_S
from kowairo.commands.keyword_scan import PhoneScan
from kowairo.interfaces import Entry
from kowairo.language.broad_phones import PHONES, broad_phones


@pytest.fixture(scope="module")
def scan():
    return PhoneScan(keyword_forms([Entry(w, w) for w in ("止まって", "助けて")], ["ja"]))


def found(scan, rows):
    """The places in rows that each have one clear phone, or "_" for none."""
    scores = np.full((len(rows), len(PHONES) + 1), -30.0)
    scores[np.arange(len(rows)), [f"_{PHONES}".index(phone) for phone in rows]] = 0
    places = scan.resemblances(scores, least=0)
    return sorted(
        (p.form.keyword, round(p.start_s / STEP_S), round(p.end_s / STEP_S)) for p in places
    )


def test_languages_share_their_phones():
    assert broad_phones(["ストップ", "新聞", "ひと"], "ja") == ["sutopu", "ʃinbun", "hito"]
    assert broad_phones(["Stop, help!", ""], "en", "en") == ["stophelp", ""]


def test_each_saying_is_placed_and_keywords_do_not_run_into_each_other(scan):
    rows = "to_maa_te_tasukete__tomate"
    assert found(scan, rows) == [("助けて", 10, 17), ("止まって", 0, 8), ("止まって", 20, 25)]


@given(st.text("_aiksr", max_size=12), st.text("_aiksr", max_size=12))
def test_a_keyword_is_found_among_any_other_phones_and_only_if_it_is_there(scan, before, after):
    assert found(scan, f"{before}tomate{after}") == [("止まって", len(before), len(before) + 5)]
    assert found(scan, f"{before}_{after}") == []
