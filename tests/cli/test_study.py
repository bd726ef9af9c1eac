"""`kowairo train`, `evaluate` and `search`."""

import csv
import json
import shutil

import numpy as np
import pytest
from click.testing import CliRunner

from kowairo import cli
from kowairo.audio.wav import write_wav
from kowairo.emotion.storage import load_model
from kowairo.errors import KowairoError
from support.corpus import write_corpus, write_uudb
from support.speech import kowairo


@pytest.fixture(scope="module")
def manifest(tmp_path_factory):
    return write_corpus(tmp_path_factory.mktemp("corpus"))


def run(*arguments):
    """In this process, which spares loading the engines again."""
    line = [*map(str, arguments), "--jobs", "1", "--json"]
    return json.loads(CliRunner().invoke(cli.kowairo, line, catch_exceptions=False).stdout)


def rewritten(manifest, name, change):
    path = manifest.with_name(name)
    path.write_text("\n".join(map(change, manifest.read_text("utf-8").splitlines())), "utf-8")
    return path


@pytest.mark.parametrize("design", ["paper", "default"])
def test_a_trained_model_is_right_on_a_new_speaker(manifest, tmp_path, design):
    model = tmp_path / "model"
    options = ("--model", design, "--svr-c", 2, "--voice", "en-us", "--augment", 1)
    counts = run("train", manifest, "-o", model, "--where", "speaker!=dan", *options)["counts"]
    assert (counts["used"], counts["skipped"]) == (72, {"filtered out": 12})
    loaded = load_model(str(model))
    assert loaded.description.fitting.c == 2
    assert loaded.description.features.voices["en"].name == "en-us"
    assert (loaded.speech is not None) == (design == "default")
    overall = run("evaluate", manifest, "--model", model, "--where", "speaker=dan")["overall"]
    assert min(overall["ccc_valence"], overall["ccc_arousal"]) > 0.5


def test_the_report_of_a_fixed_model_describes_it_and_owns_to_its_training_data(manifest, tmp_path):
    few = ("--where", "speaker=dan", "--report", tmp_path / "r.html")
    results = run("evaluate", manifest, *few)
    shipped = load_model("default").description.fitting.labelling.stranger.false_alarms
    assert results["setup"]["fitting"]["labelling"]["stranger"]["false_alarms"] == shipped
    assert "was trained on" not in (tmp_path / "r.html").read_text("utf-8")

    run("train", manifest, "-o", tmp_path / "model", "--model", "paper", "--where", "valence=0.5")
    renamed = shutil.copytree(manifest.parent, tmp_path / "renamed")
    results = run("evaluate", renamed, "--model", tmp_path / "model", *few)
    assert (results["trained_on"], results["trained_on_utterances"]) == (["renamed"], 6)
    assert "was trained on" in (tmp_path / "r.html").read_text("utf-8")


def with_categories(manifest):
    """One corner of the plane is called angry, one happy, one sad, and one has no label."""
    ends = {"valence\tarousal": "emotion", "-0.5\t0.6": "angry", "0.5\t0.6": "happy"}
    ends |= {"-0.5\t-0.6": "sad", "0.5\t-0.6": ""}

    def change(line):
        start, *point = line.rsplit("\t", 2)
        return start + "\t" + ends["\t".join(point)]

    return rewritten(manifest, "categories.tsv", change)


def test_models_are_compared_on_the_same_clips(manifest, tmp_path):
    line = ("evaluate", with_categories(manifest), "--unlabelled", "neutral", "--baseline", 1)
    alone = run(*line, "--model", "paper")
    results = run(*line, "--model", "default", "--model", "paper", "--report", tmp_path / "r.html")
    assert (results["counts"]["used"], sum(results["confusion"]["neutral"].values())) == (44, 8)
    paper = results["compared"]["paper"]
    assert paper["overall"] == alone["overall"]
    for name in ("distance", "mean_recall"):
        difference = alone["overall"][name] - results["overall"][name]
        low, high = paper["intervals"][name]
        assert low - 1e-6 <= paper["difference"][name] == pytest.approx(difference)
        assert difference <= high + 1e-6
    page = (tmp_path / "r.html").read_text("utf-8")
    assert all(title in page for title in ("Reliability", "Confusion", "paper against default"))


def test_folds_still_train_on_the_utterances_of_other_speakers_baselines(manifest):
    line = ("evaluate", with_categories(manifest), "--unlabelled", "neutral", "--model", "paper")
    whole, rest = (run(*line, "--folds", 2, *more) for more in ((), ("--baseline", 3)))
    assert (whole["counts"]["used"], rest["counts"]["used"]) == (48, 36)
    # This design takes no baseline, so only a change of its training could move an estimate.
    assert rest["emotions"]["sad"] == pytest.approx(whole["emotions"]["sad"], abs=1e-4)


def test_each_corpus_can_be_left_out(manifest, tmp_path):
    header, *rows = manifest.read_text("utf-8").splitlines()
    for name, own in (("women", rows[:24]), ("men", rows[24:])):
        shutil.copytree(manifest.parent, tmp_path / name)
        (tmp_path / name / "manifest.tsv").write_text("\n".join([header, *own]), "utf-8")
    corpora = ("evaluate", tmp_path / "women", tmp_path / "men", "--model", "paper", "--folds")
    by_corpus, by_sex = run(*corpora, "corpus"), run(*corpora, "sex")
    assert by_corpus["corpora"]["men"] == by_sex["sexes"]["M"]


def test_what_the_speech_head_rejects_counts_as_dropped(tmp_path):
    write_wav(tmp_path / "hum.wav", np.sin(np.arange(32000, dtype="f4") * 0.05) / 10)
    (tmp_path / "manifest.tsv").write_text("path\temotion\nhum.wav\tneutral\n")
    line = ("evaluate", tmp_path, "--no-vad", "--transcripts", "given", "--model")
    assert [run(*line, name)["counts"]["not_heard"] for name in ("paper", "default")] == [0, 1]


def test_a_corpus_without_text_trains_without_a_reference(manifest, tmp_path):
    mute = rewritten(manifest, "mute.tsv", lambda line: line.replace("\ttext", "\tnote"))
    run("train", mute, "-o", tmp_path / "m", "--model", "paper", "--transcripts", "given")
    assert load_model(str(tmp_path / "m")).description.features.voices == {}


def test_the_voice_changes_for_a_manifest_without_a_language_column(manifest, tmp_path):
    bare = rewritten(manifest, "any.tsv", lambda line: line.replace("\tlanguage", "\tnote"))
    options = ("--model", "paper", "--where", "speaker=dan", "--voice", "en-us")
    run("train", bare, "-o", tmp_path / "m", *options)
    voices = load_model(str(tmp_path / "m")).description.features.voices
    names = {language: voice.name for language, voice in voices.items()}
    assert names == {"ja": None, "*": None, "en": "en-us"}


def test_evaluate_writes_a_report_and_a_table_in_which_text_stays_text(manifest, tmp_path):
    odd = rewritten(manifest, "odd.tsv", lambda line: line.replace("ann", "=<b>ann"))
    outputs = ("--report", tmp_path / "r.html", "--export", tmp_path / "rows.csv")
    results = run(
        "evaluate", odd, "--model", "paper", "--folds", 2, "--hold-out-sentences", *outputs
    )
    low, high = results["intervals"]["distance"]
    assert low < results["overall"]["distance"] < high < 0.78  # the distance of a constant
    assert results == json.loads((tmp_path / "r.json").read_text("utf-8"))
    page = (tmp_path / "r.html").read_text("utf-8")
    assert "=&lt;b&gt;ann" in page
    assert page.count(' src="data:image/svg+xml') == page.count(" src=") == 1
    rows = list(csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines()))
    assert (len(rows), rows[0]["speaker"]) == (48, "'=<b>ann")
    errors = [abs(float(row["arousal"]) - float(row["estimated_arousal"])) for row in rows]
    assert sum(errors) / 48 == pytest.approx(results["overall"]["error_arousal"], abs=1e-4)
    assert float(rows[0]["pitch_max"]) > 60


def test_a_rating_called_confidence_keeps_its_column_in_the_table(manifest, tmp_path):
    rated = rewritten(manifest, "rated.tsv", lambda line: line.replace("arousal", "confidence"))
    options = ("--model", "paper", "--folds", 2, "--targets", "confidence")
    run("evaluate", rated, *options, "--export", tmp_path / "rows.csv")
    row = next(csv.DictReader((tmp_path / "rows.csv").read_text("utf-8-sig").splitlines()))
    assert float(row["rated_confidence"]) == pytest.approx(-0.6)


def test_a_language_that_is_spelled_out_is_blamed_on_the_manifest(manifest):
    spelled = rewritten(manifest, "spelled.tsv", lambda line: line.replace("\ten\t", "\tEnglish\t"))
    with pytest.raises(KowairoError, match=r"0\.wav has the language 'english'"):
        run("evaluate", spelled)


def test_a_manifest_without_labels_gives_recognition_errors(manifest):
    bare = rewritten(manifest, "bare.tsv", lambda line: line.rsplit("\t", 2)[0])
    results = run("evaluate", bare, "--where", "speaker=carl", "--where", "text=Open the door")
    assert "distance" not in results["overall"]
    assert results["recognition"]["en"]["words"] == 12
    assert results["recognition"]["en"]["character_error"] < 0.7


def test_the_paper_is_reproduced_on_uudbs_layout(tmp_path):
    uudb = write_uudb(tmp_path / "uudb")
    results = run("search", uudb, "--report", tmp_path / "r.html")
    assert results["counts"]["used"] == 48
    assert (results["scale"], results["setup"]["vad"]) == ([1, 7], False)
    table = results["performance"]
    assert 1 < table["baseline"]["distance"] / table["best"]["distance"] < 2
    assert table["best"]["distance"] == pytest.approx(
        min(r["distance"] for r in results["combinations"])
    )
    for group, gains in results["variations"].items():
        assert max(gains.values()) == gains[results["best"][group]]
    assert "nested" in table
    page = (tmp_path / "r.html").read_text("utf-8")
    assert all(title in page for title in ("Table II:", "Table V:", "Figure 4", "Section IV-G"))

    options = ("--where", "sex=F", "--targets", "Dominance", "--folds", "speaker")
    results = run("evaluate", uudb, "--model", "paper", *options)
    assert list(results["speakers"]) == ["FANN", "FBEA"]
    assert results["overall"]["mean_dominance"] == pytest.approx(4, abs=1)


@pytest.mark.parametrize("workers", [("--jobs", 2), ("--jobs", 2, "--dask", "local")])
def test_workers_give_the_same_figures(manifest, workers, tmp_path, monkeypatch):
    line = ("evaluate", manifest, "--model", "paper", "--folds", "speaker")
    expected = run(*line)["overall"]
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    done = kowairo(*line, *workers, "--json")
    assert json.loads(done.stdout)["overall"] == pytest.approx(expected, abs=1e-3), done.stderr


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("evaluate --svr-c 2", "--folds"),
        ("evaluate --folds room", "no 'room'"),
        ("evaluate --model paper --baseline 3", "neutral utterances"),
        ("evaluate --unlabelled fine", "category"),
        ("evaluate --model paper --model gone", "no emotion model"),
        ("evaluate --folds 1", "one fold"),
        ("evaluate --folds 2 --svr-gamma 0", "gamma"),
        ("evaluate --folds 2 --combination pitch=log", "pitch=log"),
        ("evaluate --folds 2 --targets dominance", "dominance"),
        ("evaluate --export {manifest}", "replace the corpus"),
        ("search --folds sex", "three folds"),
        ("search --voice nobody", "nobody"),
        ("search --report r.json", ".html"),
        ("train -o {manifest}/model", "cannot write"),
        ("train -o model --shipped paper", "crema-d"),
    ],
)
def test_a_fault_is_named(manifest, line, cause):
    with pytest.raises(KowairoError, match=cause):
        run(*(word.format(manifest=manifest) for word in line.split()), manifest)
