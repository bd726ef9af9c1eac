"""A small corpus in which arousal is the pace and valence is the brightness of eSpeak voices."""

from functools import cache
from itertools import product

import numpy as np

from kowairo.audio.wav import write_wav
from kowairo.interfaces import load_plugin

SPEAKERS = {"ann": "en+f2", "bea": "en+f3", "carl": "en+m3", "dan": "en+m2"}
TEXTS = ("Open the door", "Bring me some water", "Where is my coat")
POINTS = list(product((-0.5, 0.5), (-0.6, 0.6)))


@cache
def reading(speaker, text, valence, arousal):
    voice = load_plugin("synthesizers", "espeak")("en", SPEAKERS[speaker])
    samples = np.pad(voice.synthesize(text, 1.1 + arousal / 2), 3200)
    samples = np.convolve(samples, [1, -1.8 * valence], "same")
    return (samples / np.abs(samples).max() / 2).astype(np.float32)


def write_corpus(folder):
    """Write 48 recordings and their manifest, and give the manifest's path."""
    lines = ["path\tspeaker\tsex\tlanguage\ttext\tvalence\tarousal"]
    for number, (speaker, text, point) in enumerate(product(SPEAKERS, TEXTS, POINTS)):
        write_wav(folder / "audio" / f"{number}.wav", reading(speaker, text, *point))
        sex = SPEAKERS[speaker][3].upper()
        lines.append("\t".join(map(str, (f"audio/{number}.wav", speaker, sex, "en", text, *point))))
    manifest = folder / "manifest.tsv"
    manifest.write_text("\n".join(lines) + "\n", "utf-8")
    return manifest


def write_uudb(folder):
    """The same speech in UUDB's layout: a session for the two women and one for the two men."""
    import soundfile

    for session, pair in (("C001", ("ann", "bea")), ("C002", ("carl", "dan"))):
        pieces, utterances, now = [], [], 100.0
        for text, point, side in product(TEXTS, POINTS, (0, 1)):
            speech = reading(pair[side], text, *point)
            pieces.append(np.outer(speech, np.eye(2)[side]))
            pleasantness, arousal = (4 + 3 * value for value in point)
            ratings = "".join(
                f'<Rating Pleasantness="{pleasantness + bias}" Arousal="{arousal - bias}" '
                f'Dominance="{arousal}"/>'
                for bias in (-0.5, 0.5)
            )
            end = now + len(speech) / 16000
            utterances.append(
                f'<Utterance UtteranceID="{len(pieces):03}" Channel="{"LR"[side]}" '
                f'UtteranceStartTime="{now}" UtteranceEndTime="{end}">'
                '<Chunk OrthographicTranscription="えっと"/>'
                '<Chunk OrthographicTranscription="ね"/>'
                f'<EmotionalState>{ratings}<Rating Interest="2"/></EmotionalState></Utterance>'
            )
            now = end
        utterances.append(
            '<Utterance Channel="L" UtteranceStartTime="100" UtteranceEndTime="101"/>'
        )
        left, right = (SPEAKERS[name][3].upper() + name.upper() for name in pair)
        path = folder / "Sessions" / session / f"{session}.xml"
        path.parent.mkdir(parents=True)
        path.write_text(
            '<?xml version="1.0" encoding="UTF-8"?>'
            f'<Session xmlns="http://uudb.speech-lab.org/ns/0.9" LSpeakerID="{left}" '
            f'RSpeakerID="{right}" SessionStartTime="100.0">{"".join(utterances)}</Session>',
            "utf-8",
        )
        soundfile.write(path.with_suffix(".wav"), np.concatenate(pieces), 16000)
    return folder
