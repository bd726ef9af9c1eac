import shutil
from dataclasses import replace

import numpy as np
import pytest

from kowairo.audio.conversion import read_audio
from kowairo.audio.levels import level_db
from kowairo.audio.utterances import whole_utterance
from kowairo.config import Settings
from kowairo.emotion.analysis import EmotionAnalyzer
from kowairo.emotion.embedding import EmbeddingExtractor
from kowairo.emotion.features import Features
from kowairo.emotion.storage import load_model
from kowairo.interfaces import load_plugin
from kowairo.training import cache
from kowairo.training.corpora.corpus import Corpus
from kowairo.training.corpora.degradation import degraded, with_noise
from kowairo.training.emotion.dataset import measure
from kowairo.training.emotion.measurement import Measurer
from kowairo.training.evaluation.predictions import predict


def changed(example, **fields):
    return replace(example, clip=replace(example.clip, **fields))


@pytest.mark.parametrize("name", ["default", "paper"])
def test_evaluation_gives_what_the_daemon_gives(paced, name):
    settings, model = Settings(language="en", model=name), load_model(name)
    examples = [paced.examples[0], changed(paced.examples[7], text=""), paced.examples[30]]
    found = predict(
        model, measure(Corpus(examples), Measurer(model.description.features, settings))
    )
    stage, detector = EmotionAnalyzer(settings), load_plugin("detectors", "silero")()
    for example, point, confidence in zip(
        examples, found.estimates, found.confidences, strict=True
    ):
        samples = whole_utterance(read_audio(example.clip.path), detector, settings).samples
        live = stage.estimate(
            stage.observe(samples), EmbeddingExtractor(settings).embed(samples), example.clip.text
        )
        expected = (live.valence, live.arousal, live.confidence)
        assert (*point, confidence) == pytest.approx(expected, abs=1e-3)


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
