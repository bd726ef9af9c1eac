"""A small HTK model trained on the reference voice, and another speaker to adapt it to."""

from functools import cache

import numpy as np
import soxr

from kowairo import paths
from kowairo.audio.wav import write_wav
from kowairo.hmm import features, graph
from kowairo.hmm.lexicon import Lexicon
from kowairo.hmm.model import AcousticModel, Phone, Scorer
from kowairo.hmm.viterbi import align
from kowairo.interfaces import RATE, load_plugin
from kowairo.speakers.prompts import SCRIPT
from support.speech import hush

STRETCH = {"model": 1.0, "neutral": 1.22, "angry": 1.1}
CHAIN = np.array([[0, 1, 0, 0, 0], [0, 6, 4, 0, 0], [0, 0, 6, 4, 0], [0, 0, 0, 6, 4], [0] * 5])
CHAIN = (CHAIN / np.maximum(CHAIN.sum(axis=1, keepdims=True), 1)).astype(np.float32)


@cache
def _said(text):
    return _voice().synthesize(text)


@cache
def _voice():
    return load_plugin("synthesizers", "openjtalk-16k")("ja")


def voiced(text, style="neutral"):
    """Each style is the reference voice with another length of vocal tract."""
    samples = soxr.resample(_said(text), RATE, round(RATE * STRETCH[style]))
    samples = samples * np.float32(0.4 / np.abs(samples).max())
    return samples + hush(len(samples) / RATE + 1)[: len(samples)]


def random_model(names, mixtures, seed=0):
    """Three states a phone, with Gaussians far apart."""
    random = np.random.default_rng(seed)
    shape = 3 * len(names), mixtures, features.DIMENSIONS
    return AcousticModel(
        {name: Phone((3 * n, 3 * n + 1, 3 * n + 2), CHAIN) for n, name in enumerate(names)},
        random.dirichlet([5] * mixtures, shape[0]).astype(np.float32),
        random.normal(0, 4, shape).astype(np.float32),
        random.uniform(0.5, 1.5, shape).astype(np.float32),
    )


def htk_text(model):
    def vector(key, values):
        return f"<{key}> {len(values)}\n " + " ".join(f"{value:e}" for value in values.ravel())

    lines = ["~o <STREAMINFO> 1 25 <VECSIZE> 25<NULLD><MFCC_E_D_N_Z><DIAGC>"]
    for name, phone in model.phones.items():
        lines.append(f'~h "{name}"\n<BEGINHMM>\n<NUMSTATES> 5')
        for number, state in enumerate(phone.states, 2):
            lines.append(f"<STATE> {number}\n<NUMMIXES> {model.weights.shape[1]}")
            for n, weight in enumerate(model.weights[state]):
                lines += [f"<MIXTURE> {n + 1} {weight:e}", vector("MEAN", model.means[state, n])]
                lines += [vector("VARIANCE", model.variances[state, n]), "<GCONST> 1.0"]
        lines += [vector("TRANSP", phone.transitions), "<ENDHMM>"]
    return "\n".join(lines) + "\n"


@cache
def small_model():
    """The path of a model with one Gaussian a state, by Viterbi training from a flat start."""
    lexicon = Lexicon("ja")
    texts = [prompt.text for prompt in SCRIPT]
    spelled = [*map(lexicon.phones, texts), *lexicon.morae.values(), ("silB", "silE", "sp", "dy")]
    model = random_model(sorted({name for phones in spelled for name in phones}), 1)
    heard = [features.extract(voiced(text, "model")) for text in texts]
    frames = np.concatenate(heard)
    states = []
    for text, own in zip(texts, heard, strict=True):
        names = "silB", "silB", *lexicon.phones(text), "silE", "silE"
        chain = np.array([state for name in names for state in model.phones[name].states])
        states.append(chain[np.arange(len(own)) * len(chain) // len(own)])
    sentences = [graph.sentence(model, lexicon.phones(text)) for text in texts]
    for _ in range(8):
        members = np.concatenate(states) == np.arange(len(model.means))[:, None]
        counts = members.sum(axis=1, keepdims=True) + 3
        means = members @ frames / counts
        variances = (members @ frames**2 + 3 * frames.var(axis=0)) / counts - means**2
        arrays = (array[:, None].astype(np.float32) for array in (means, 1.5 * variances))
        model = AcousticModel(model.phones, model.weights, *arrays)
        scorer = Scorer(model, model.means[None])
        states = [align(one, scorer(own)[0]) for one, own in zip(sentences, heard, strict=True)]
    path = paths.data_dir() / "small.hmmdefs"
    path.write_text(htk_text(model))
    return str(path)


@cache
def recordings():
    """The manifest of a speaker, ken, who reads twelve sentences in two styles."""
    folder, lines = paths.data_dir() / "ken", ["path,speaker,emotion,text"]
    for number, prompt in enumerate(SCRIPT[:12]):
        for style in ("neutral", "angry"):
            write_wav(folder / f"{style}{number}.wav", voiced(prompt.text, style))
            lines.append(f"{style}{number}.wav,ken,{style},{prompt.text}")
    (folder / "manifest.csv").write_text("\n".join(lines), "utf-8")
    return folder / "manifest.csv"
