import csv
import io
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.errors import KowairoError
from kowairo.training.corpora.manifest import Clip, read_manifest

CLEAN = "path,speaker,sex,text,valence,fold\naudio/a.wav,01,F,はい そう,-0.5,1\n"


def read(folder, text, encoding="utf-8"):
    (folder / "m.csv").write_bytes(text.encode(encoding))
    return read_manifest(folder / "m.csv")


@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        "\ufeff" + CLEAN.replace("\n", "\r\n"),
        CLEAN.replace(",", "\t"),
        "sep=;\n" + CLEAN.replace(",", ";").replace("-0.5", "-0,5"),
        "My corpus, 2nd take\n\n" + CLEAN.replace("\n", "\n,,,,,\n\n"),
        CLEAN.replace("path,speaker", '"Path", SPEAKER ').replace("/", "\\"),
        CLEAN.replace("はい そう", "\u3000はい\u3000そう").replace("-0.5", "−０．５"),
        CLEAN.replace(",F,", ",female,").replace("-0.5", '"-0,5"'),
    ],
)
def test_a_manifest_reads_the_same_however_it_was_saved(tmp_path, text):
    expected = Clip(
        tmp_path / "audio/a.wav", "01", "はい そう", "", "F", "", -0.5, None, {"fold": "1"}
    )
    assert read(tmp_path, text) == [expected]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("file,speaker\na.wav,x\n", "no header"),
        ("path,speaker\n", "no recordings"),
        ("path,speaker\n,x\n", "line 2 has no path"),
        ("path,valence\na.wav,0,5\n", "more cells"),
        ("path,valence\n\na.wav,high\n", "line 3, valence"),
        ("path,valence\na.wav,1e999\n", "not a number"),
        ("path,text,Text\na.wav,x,y\n", "same name"),
        ('path,text\na.wav,"open\nb.wav,x\n', "quotation"),
    ],
)
def test_a_fault_is_named(tmp_path, text, cause):
    with pytest.raises(KowairoError, match=cause):
        read(tmp_path, text)


def test_another_encoding_is_named_and_can_be_given(tmp_path):
    with pytest.raises(KowairoError, match="--encoding"):
        read(tmp_path, CLEAN, "cp932")
    assert read_manifest(tmp_path / "m.csv", "cp932")[0].text == "はい そう"


def test_quotes_typed_between_tabs_swallow_no_row(tmp_path):
    clips = read(tmp_path, 'path\ttext\na.wav\t"Stop\nb.wav\tnow"\n')
    assert [clip.text for clip in clips] == ['"Stop', 'now"']


@given(st.lists(st.text('ab あ,;"\t|', max_size=8), min_size=1), st.sampled_from(",;\t"))
def test_any_text_survives_a_spreadsheet(tmp_path_factory, texts, delimiter):
    saved = io.StringIO()
    rows = [("path", "text"), *((Path("a.wav"), text) for text in texts)]
    csv.writer(saved, delimiter=delimiter).writerows(rows)
    clips = read(tmp_path_factory.mktemp("m"), saved.getvalue())
    assert [clip.text for clip in clips] == [" ".join(text.split()) for text in texts]
