import shutil
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest

from kowairo.audio.conversion import read_audio
from kowairo.audio.levels import level_db
from kowairo.audio.utterances import whole_utterance
from kowairo.config import Settings
from kowairo.emotion.features import Features
from kowairo.emotion.storage import load_model
from kowairo.errors import KowairoError
from kowairo.interfaces import load_plugin
from kowairo.pipeline.runner import Pipeline
from kowairo.pipeline.stage import Results
from kowairo.pipeline.stages import EMBEDDING, EMOTION_WORKER, PROSODY
from kowairo.training import cache
from kowairo.training.corpora.corpus import Corpus
from kowairo.training.corpora.degradation import degraded
from kowairo.training.corpora.rooms import with_noise
from kowairo.training.emotion.dataset import measure
from kowairo.training.evaluation.predictions import predict
from kowairo.training.measurement import Measurer
from kowairo_plugins.whisper import decoder as whisper_decoder


def changed(example, **fields):
    return replace(example, clip=replace(example.clip, **fields))


@pytest.mark.parametrize("name", ["default", "paper"])
def test_evaluation_gives_what_the_daemon_gives(paced, name):
    settings, model = Settings(language="en", model=name), load_model(name)
    examples = [paced.examples[0], changed(paced.examples[7], text=""), paced.examples[30]]
    found = predict(
        model, measure(Corpus(examples), Measurer(model.description.features, settings))
    )
    pipeline, detector = Pipeline(settings), load_plugin("detectors", "silero")()
    for row, example in enumerate(examples):
        utterance = whole_utterance(read_audio(example.clip.path), detector, settings)
        results = pipeline.run(Results(utterance), [PROSODY])
        live = pipeline.engines(EMOTION_WORKER).estimate(
            results[PROSODY].observation, results[EMBEDDING], example.clip.text
        )
        expected = (live.valence, live.arousal, live.confidence, *live.probabilities.values())
        offline = (*found.points[row], found.confidences[row], *found.probabilities[row])
        assert offline == pytest.approx(expected, abs=1e-3)
        assert found.labels[row] == live.label


def test_the_cache_follows_the_code_wherever_it_lies(tmp_path, monkeypatch):
    package = tmp_path / "kowairo"
    ignored = shutil.ignore_patterns("*.safetensors", "__pycache__")
    shutil.copytree(Path(cache.paths.__file__).parent, package, ignore=ignored)
    monkeypatch.setattr(cache.paths, "__file__", str(package / "paths.py"))

    def counts(name):
        before = cache.source_code.__wrapped__()
        (package / name).parent.mkdir(exist_ok=True)
        with (package / name).open("a") as file:
            file.write("# changed")
        return cache.source_code.__wrapped__() != before

    assert all(map(counts, ["pipeline/recognition.py", "training/measurement.py", "new/moved.py"]))
    assert not any(map(counts, ["cli/train.py", "training/emotion/fitting.py"]))
    assert cache.content(whisper_decoder.__file__) in cache.source_code.__wrapped__()


def test_a_corpus_of_lfs_pointers_is_told_to_pull(paced, tmp_path):
    stub = tmp_path / "a.wav"
    stub.write_text("version https://git-lfs.github.com/spec/v1\noid sha256:00\nsize 73\n")
    with pytest.raises(KowairoError, match="git lfs pull"):
        measure(Corpus([changed(paced.examples[0], path=stub)]), Measurer(Features(), Settings()))


def test_the_cache_follows_content_text_and_features(paced, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path))
    job, example = (
        Measurer(Features(), Settings()),
        changed(paced.examples[0], path=tmp_path / "a.wav"),
    )
    shutil.copy(paced.examples[0].clip.path, example.clip.path)
    (first,) = job([example])
    (entry,) = cache.folder().glob("*/*")
    written = entry.stat()
    assert written.st_mode & 0o077 == 0
    assert np.array_equal(job([example])[0].prosody, first.prosody)
    assert entry.stat().st_ino == written.st_ino

    entry.write_bytes(b"cut off")
    assert np.array_equal(job([example])[0].prosody, first.prosody)
    others = job([changed(example, text="Other words")])
    others += Measurer(Features(level_db=-40), Settings())([example])
    shutil.copy(paced.examples[1].clip.path, example.clip.path)
    others += job([example])
    assert not any(np.array_equal(other.prosody, first.prosody) for other in others)


def test_unreadable_audio_is_named_and_counted(paced, tmp_path, caplog):
    (tmp_path / "text.wav").write_text("no sound")
    bad = [changed(paced.examples[0], path=tmp_path / name) for name in ("text.wav", "absent.wav")]
    data = measure(Corpus([*bad, paced.examples[0]]), Measurer(Features(), Settings()))
    assert (len(data), data.skipped) == (1, {"unreadable audio": 2})
    assert "text.wav" in caplog.text
    assert "absent.wav" in caplog.text


def test_degradation_is_repeatable_and_keeps_its_ratio(paced):
    samples = read_audio(paced.examples[0].clip.path)
    noise = np.random.default_rng(0).normal(size=999).astype(np.float32)
    added = with_noise(samples, noise, 10) - samples
    assert level_db(samples) - level_db(added) == pytest.approx(10, abs=0.01)
    for seed in range(30):
        result = degraded(samples, seed)
        assert result.dtype == np.float32
        assert 0 < np.abs(result).max() <= 1
        assert np.array_equal(result, degraded(samples, seed))
