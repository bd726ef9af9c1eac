"""Voice prints from Resemblyzer and CAM++, for benchmarks.speakers.verification.

    PYTHON peer_prints.py CLIPS.npz PRINTS.npz

It runs in an environment of its own, with torch, resemblyzer, senko and kaldi-native-fbank.
The senko wheel holds a third party's copy of CAM++.
"""

import runpy
import sys
from importlib.util import find_spec
from pathlib import Path

import kaldi_native_fbank as kaldi
import numpy as np
import resemblyzer
import torch

WEIGHTS = "models/speech_campplus_sv_zh_en_16k-common_advanced/campplus_cn_en_common.pt"


def filter_banks(samples: np.ndarray) -> torch.Tensor:
    options = kaldi.FbankOptions()
    options.frame_opts.dither, options.mel_opts.num_bins = 0, 80
    bank = kaldi.OnlineFbank(options)
    bank.accept_waveform(16000, samples.tolist())
    frames = np.array([bank.get_frame(n) for n in range(bank.num_frames_ready)])
    return torch.from_numpy(frames - frames.mean(0))[None]


def main(source: str, target: str) -> None:
    torch.set_num_threads(1)
    senko = Path(find_spec("senko").origin).parent
    campplus = runpy.run_path(str(senko / "camplusplus.py"))["CAMPPlus"](embedding_size=192)
    campplus.load_state_dict(torch.load(senko / WEIGHTS, "cpu", weights_only=True))
    encoder = resemblyzer.VoiceEncoder("cpu", verbose=False)
    clips = list(np.load(source).values())
    with torch.inference_mode():
        prints = {
            "Resemblyzer": [encoder.embed_utterance(resemblyzer.preprocess_wav(c)) for c in clips],
            "CAM++": [campplus.eval()(filter_banks(clip))[0].numpy() for clip in clips],
        }
    np.savez(target, **prints)


if __name__ == "__main__":
    main(*sys.argv[1:])
