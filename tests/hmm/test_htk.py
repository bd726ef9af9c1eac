import pytest
from hypothesis import given
from hypothesis import strategies as st

from kowairo.errors import KowairoError
from kowairo.hmm.htk import load_model
from kowairo.models import store
from support.acoustic import htk_text, random_model

MODEL = random_model(("a", "i"), 2)
TEXT = htk_text(MODEL)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    def read(text):
        (path := tmp_path_factory.getbasetemp() / "test.hmmdefs").write_text(text)
        return load_model(str(path))

    return read


def test_a_model_is_read_as_written(read):
    model = read(TEXT.replace("<MEAN>", "<Mean>"))
    assert model.phones["i"].states == (3, 4, 5)
    assert model.phones["i"].transitions == pytest.approx(MODEL.phones["i"].transitions)
    for part in ("weights", "means", "variances"):
        assert getattr(model, part) == pytest.approx(getattr(MODEL, part), rel=1e-5)


def test_macros_are_shared(read):
    phone = '<BEGINHMM><NUMSTATES> 3 <STATE> 2 ~s "one" ~t "loop" <ENDHMM>'
    model = read(
        f'~v "v" <VARIANCE> 25 {"2 " * 25} ~s "one" <MEAN> 25 {"1 " * 25} ~v "v"'
        f'~t "loop" <TRANSP> 3 0 1 0 0 .5 .5 0 0 0 ~h "a" {phone} ~h "i" {phone}'
    )
    assert model.phones["a"].states == model.phones["i"].states == (0,)
    assert model.variances.tolist() == [[[2] * 25]]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "no phone"),
        (TEXT[: len(TEXT) // 2], "not a usable HTK model"),
        (TEXT.replace("MFCC_E_D_N_Z", "MFCC_0_D_A"), "MFCC_0_D_A"),
        (TEXT.replace("<VARIANCE> 25\n ", "<VARIANCE> 25\n -"), "variance"),
        (TEXT.replace("<NUMSTATES> 5", "<NUMSTATES> 999999999"), "disagree"),
        (" " * (17 << 20), "larger than"),
    ],
    ids=range(6),
)
def test_a_bad_model_is_refused(read, text, cause):
    with pytest.raises(KowairoError, match=cause):
        read(text)


@given(st.integers(0, len(TEXT)), st.integers(1, 300), st.sampled_from(["", " nan ", "<X>", "~s"]))
def test_damage_gives_a_model_or_one_line(read, start, length, filler):
    try:
        model = read(TEXT[:start] + filler + TEXT[start + length :])
    except KowairoError as error:
        assert "\n" not in str(error)
    else:
        assert abs(model.constants).max() < 1e9


def test_the_real_model_installs_from_a_folder(test_data):
    installed = store.pull("jnas-mono", test_data / "models/jnas-mono")
    assert (installed / "LICENSE.txt").exists()
    assert load_model("jnas-mono").means.shape == (129, 16, 25)
