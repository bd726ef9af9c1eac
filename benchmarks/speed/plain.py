"""The peer: the same models, wired together plainly.

faster-whisper (int8, greedy), pyopenjtalk, openSMILE, librosa's DTW and scikit-learn's SVR.
The SVR is fitted to random numbers, since only its cost matters here. Live, it cuts utterances
with Kowairo's segmenter, so that both chains get the same audio after the same wait.
"""

import argparse
import json
import time
from concurrent.futures import ThreadPoolExecutor

import librosa
import numpy as np
import opensmile
import pyopenjtalk
import soxr
import zmq
from benchmarks.recognition.peer import peer, transcribe
from faster_whisper import decode_audio
from sklearn.svm import SVR

from kowairo import events
from kowairo.audio.utterances import Cutter, Utterance
from kowairo.config import Settings
from kowairo.interfaces import FRAME, RATE, Samples, load_plugin
from kowairo.prosody.functionals import functionals
from kowairo.prosody.normalization import warp
from kowairo.service.transport.numbering import Numbering


class Chain:
    def __init__(self, size: str, threads: int) -> None:
        self.whisper = peer(size, threads)
        self.smile = opensmile.Smile(opensmile.FeatureSet.IS09, "lld")
        random = np.random.default_rng(0)
        self.svrs = [SVR().fit(random.normal(size=(1000, 384)), random.normal(size=1000))] * 2

    def recognize(self, samples: Samples) -> str:
        return transcribe(self.whisper, samples, "ja")

    def estimate(self, samples: Samples, text: str) -> list[float]:
        spoken = self.contours(samples)
        if pyopenjtalk.g2p(text := text[:150], use_vanilla=True):
            wave, rate = pyopenjtalk.tts(text, use_vanilla=True)
            reference = self.contours(soxr.resample(wave / 32768, rate, RATE))
            columns = [*range(1, 13), *range(17, 29)]
            path = librosa.sequence.dtw(spoken[:, columns].T, reference[:, columns].T)[1][::-1]
            spoken[:, 0] -= warp(reference, path)[:, 0]
        return [float(svr.predict(functionals(spoken).reshape(1, -1))[0]) for svr in self.svrs]

    def contours(self, samples: Samples) -> Samples:
        static = self.smile(samples, RATE)[0].T
        return np.hstack([static, np.gradient(static, axis=0)])


def serve(chain: Chain, file: str, endpoint: str) -> None:
    socket, number = zmq.Context.instance().socket(zmq.PUB), Numbering("plain")
    socket.bind(endpoint)
    samples = decode_audio(file)
    chain.estimate(samples[: 3 * RATE], chain.recognize(samples[: 3 * RATE]) or "はい")  # warm
    cutter = Cutter(load_plugin("detectors", "silero")(), Settings())

    def publish(event: events.Event) -> None:
        socket.send_multipart(events.pack(number(event)))

    def answer(cut: Utterance, index: int) -> None:
        common = {"utterance": index, "start": cut.start, "end": cut.end, "stamp": t0 + cut.start}
        publish(events.SpeechEnd(level_db=0, snr_db=0, **common))
        valence, arousal = chain.estimate(cut.samples, chain.recognize(cut.samples))
        rest = {"label": "", "confidence": 1, "normalized": True}
        publish(events.EmotionFinal(valence=valence, arousal=arousal, **rest, **common))

    t0 = time.time()
    with ThreadPoolExecutor(1) as worker:
        for start in range(0, len(samples), FRAME):
            time.sleep(max(0, t0 + (start + FRAME) / RATE - time.time()))
            for cut in cutter.push(samples[start : start + FRAME]):
                if isinstance(cut, Utterance):
                    worker.submit(answer, cut, start)
    publish(events.Status(state="stopping"))
    time.sleep(0.2)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="*")
    parser.add_argument("--input")
    parser.add_argument("--endpoint")
    parser.add_argument("--threads", type=int, default=1)
    parser.add_argument("--size", default="base", help="small cannot keep up live on two cores")
    options = parser.parse_args()
    chain = Chain(options.size, options.threads)
    if options.input:
        serve(chain, options.input, options.endpoint)
    for file in options.files:
        text = chain.recognize(samples := decode_audio(file))
        chain.estimate(samples, text)
        print(json.dumps({"type": "recognition.final", "file": file, "text": text}))


if __name__ == "__main__":
    main()
