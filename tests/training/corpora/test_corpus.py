import pytest

from kowairo.config import Settings
from kowairo.errors import KowairoError
from kowairo.training.corpora.corpus import Selection, open_corpora
from support.corpus import write_uudb


def opened(path, **selection):
    return open_corpora([path], Settings(), Selection(**selection))


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def test_uudb_averages_raters_and_counts_what_it_skips(tmp_path):
    corpus = opened(write_uudb(tmp_path), where=["sex=female"]).labelled()
    assert corpus.scale == (1, 7)
    assert corpus.skipped == {"filtered out": 25, "no rating or known category": 1}
    first, second = corpus.examples[:2]
    assert (first.clip.speaker, first.clip.channel, first.clip.span[0]) == ("FANN", 0, 0)
    assert (second.clip.speaker, second.clip.channel) == ("FBEA", 1)
    assert (first.clip.text, first.vad) == ("えっとね", False)
    assert first.target == pytest.approx((-0.5, -0.6))
    assert opened(tmp_path, axes=["interest"]).examples[0].target == pytest.approx((-2 / 3,))


def test_jvnv_places_its_categories(tmp_path):
    write(tmp_path / "transcription.csv", "anger_regular_01|ええ？|ええ？どうして。\n")
    write(tmp_path / "M1/anger/regular/M1_anger_regular_01.wav")
    (example,) = opened(tmp_path).examples
    assert (example.clip.speaker, example.clip.sex, example.clip.emotion) == ("M1", "M", "angry")
    assert (example.clip.text, example.target) == ("ええ？どうして。", (-0.6, 0.8))


@pytest.mark.parametrize("scale", [None, (-3, 3), (1, 7)])
def test_crema_d_takes_the_votes_on_the_voice_alone(tmp_path, scale):
    write(tmp_path / "AudioWAV/1001_IEO_ANG_HI.wav")
    write(tmp_path / "VideoDemographics.csv", '"ActorID","Age","Sex"\n1001,51,"Male"\n')
    write(
        tmp_path / "processedResults/tabulatedVotes.csv",
        '"","A","D","F","H","N","S","fileName"\n'
        '"100001",3,0,0,0,1,0,"1001_IEO_ANG_HI"\n"200001",0,0,0,9,0,0,"1001_IEO_ANG_HI"\n',
    )
    (example,) = opened(tmp_path, scale=scale).examples
    assert (example.clip.text, example.clip.language, example.clip.sex) == (
        "It's eleven o'clock",
        "en",
        "M",
    )
    assert example.target == pytest.approx((-0.45, 0.6))


@pytest.fixture
def manifest(tmp_path):
    rows = "a,A,Joy,,,dev\nb,B,angry,7,4,test\nc,C,smug,,,dev\n"
    return write(tmp_path / "m.csv", "path,speaker,emotion,valence,arousal,Split\n" + rows)


def test_ratings_come_before_categories(manifest):
    targets = [example.target for example in opened(manifest, scale=(1, 7)).examples]
    assert targets == [(0.8, 0.5), (1, 0), None]


def test_filters_combine(manifest):
    examples = opened(manifest, where=["split!=test", "Speaker=a, b"]).examples
    assert [example.clip.speaker for example in examples] == ["A"]


@pytest.mark.parametrize(
    ("where", "cause"),
    [([], "--scale"), (["room=1"], "no column"), (["split"], "filter"), (["split=x"], "passes")],
)
def test_a_fault_is_named(manifest, where, cause):
    with pytest.raises(KowairoError, match=cause):
        opened(manifest, where=where)


def test_an_unknown_folder_is_refused(tmp_path):
    with pytest.raises(KowairoError, match="no corpus"):
        opened(tmp_path)


@pytest.mark.parametrize(
    "where", ["speaker!=話者１", "language!=en-US", "valence!=0", "arousal!=1,-1", "sex!=女"]
)
def test_a_filter_takes_a_value_as_the_manifest_spells_it(tmp_path, where):
    rows = "a,話者１,en-US,0,1,女\nb,話者２,ja,0.5,0,男\n"
    manifest = write(tmp_path / "m.csv", "path,speaker,language,valence,arousal,sex\n" + rows)
    assert [example.clip.path.name for example in opened(manifest, where=[where]).examples] == ["b"]


def test_a_cell_that_says_it_has_no_value_is_empty(tmp_path):
    text = 'path,speaker,language,sex,emotion,valence\n"a.wav",NA,NA,#N/A,NA,NA\n'
    (example,) = opened(write(tmp_path / "m.csv", text), unlabelled="neutral").examples
    clip = example.clip
    assert (clip.language, clip.sex, clip.emotion) == (Settings().language, "", "neutral")
    assert clip.speaker == "NA"  # These may be someone's initials.


def test_a_corpus_that_is_named_twice_counts_once(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    manifest = write(tmp_path / "mine/manifest.csv", "path\na.wav\n")
    paths = [manifest, manifest.parent, manifest.relative_to(tmp_path)]
    assert len(open_corpora(paths, Settings(), Selection()).examples) == 1


def test_the_scale_of_a_manifest_does_not_change_how_uudb_is_read(manifest, tmp_path):
    paths = [write_uudb(tmp_path / "uudb"), manifest]
    corpus = open_corpora(paths, Settings(), Selection(scale=(1, 9)))
    assert corpus.examples[0].target == pytest.approx((-0.5, -0.6))
    assert (corpus.examples[-2].target, corpus.scale) == ((0.5, -0.25), (1, 9))
