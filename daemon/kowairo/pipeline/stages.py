"""The stages of an utterance's analysis. This is the one description of their order.

Each stage names its worker and its inputs, and runs as soon as those are there. The words depend
on nothing in the emotion worker, so they never wait for it.
"""

from typing import TYPE_CHECKING, Any

from kowairo.audio.keyword_windows import KeywordWindow
from kowairo.audio.segmenter import LONGEST_WAIT, SHORTEST_WAIT, Verdict
from kowairo.commands.keyword_history import Spotted
from kowairo.emotion.results import Baseline, Embedding, Emotion
from kowairo.language.turns import Turn, judge_turn
from kowairo.pipeline.checks import check_finite
from kowairo.pipeline.conversation import Conversation
from kowairo.pipeline.results import Prosody, Recognition
from kowairo.pipeline.stage import Results, Setup, Stage, WorkerKind
from kowairo.speakers.results import Identity, VoiceSample

if TYPE_CHECKING:
    from kowairo.emotion.analysis import EmotionAnalyzer
    from kowairo.pipeline.recognition import RecognitionEngines

UNCERTAIN = Emotion(0.0, 0.0, "uncertain", 0.0, normalized=False)
"""What is published when no estimate can be had."""

_WAITS = {Turn.FINISHED: SHORTEST_WAIT, Turn.DOUBTFUL: None, Turn.UNFINISHED: LONGEST_WAIT}


# Each worker imports only its own engines.
def _load_recognition(setup: Setup, lanes: int) -> "RecognitionEngines":
    from kowairo.pipeline.recognition import RecognitionEngines

    return RecognitionEngines(setup, lanes)


def _load_emotion(setup: Setup, lanes: int) -> "EmotionAnalyzer":
    from kowairo.emotion.analysis import EmotionAnalyzer

    return EmotionAnalyzer(setup.settings)


RECOGNIZER_WORKER = WorkerKind("recognizer", _load_recognition)
EMOTION_WORKER = WorkerKind("emotion", _load_emotion)
WORKERS: tuple[WorkerKind[Any], ...] = (RECOGNIZER_WORKER, EMOTION_WORKER)
DAEMON = WorkerKind("daemon", Conversation)
"""Not a process of its own: its stages are quick, and run where the conversation is kept."""


def _embed(engines: "RecognitionEngines", results: Results) -> Embedding | None:
    embedding = engines.embeddings.embed(results.utterance.samples)
    check_finite(embedding.mean, "embedder")
    return embedding


def _measure_voice(engines: "RecognitionEngines", results: Results) -> VoiceSample | None:
    return engines.guidance.voices.measure(results.utterance.samples, results.utterance.pauses)


def _recognize(engines: "RecognitionEngines", results: Results) -> Recognition:
    return engines.final(results.utterance, results[VOICE])


def _find_speaker_change(conversation: Conversation, results: Results) -> Verdict:
    voice = results[VOICE]
    if voice is None or voice.change is None:
        return Verdict()
    return Verdict(split=voice.change, doubtful=voice.doubtful_change)


def _judge_turn(engines: "RecognitionEngines", results: Results) -> Verdict:
    recognition = results[RECOGNITION]
    words = recognition.words
    turn = judge_turn(
        words.text,
        words.language,
        voice=recognition.finished,
        command=words.command is not None,
        unfinished=words.unfinished,
        extensible=words.extensible,
    )
    return Verdict(wait=_WAITS[turn])


def _identify(conversation: Conversation, results: Results) -> Identity:
    return conversation.identify(results.utterance, results[VOICE])


def _recall_baseline(conversation: Conversation, results: Results) -> Baseline | None:
    return conversation.tracker.baseline(results[IDENTITY])


def _observe(analyzer: "EmotionAnalyzer", results: Results) -> Prosody | None:
    if (embedding := results[EMBEDDING]) is None:
        return None
    observation = analyzer.observe(results.utterance.samples)
    emotion = analyzer.estimate(observation, embedding, baseline=results[BASELINE])
    return Prosody(observation, emotion)


def _estimate(analyzer: "EmotionAnalyzer", results: Results) -> Emotion:
    prosody, embedding, words = results[PROSODY], results[EMBEDDING], results[RECOGNITION].words
    if prosody is None or embedding is None:
        return UNCERTAIN
    emotion = analyzer.estimate(
        prosody.observation, embedding, words.spoken, words.language, results[BASELINE]
    )
    check_finite([emotion.valence, emotion.arousal, emotion.confidence], "synthesiser")
    return emotion


def _without_reference(results: Results) -> Emotion:
    prosody = results.get(PROSODY)
    return prosody.emotion if prosody else UNCERTAIN


def _recognize_so_far(engines: "RecognitionEngines", results: Results) -> str:
    return engines.partial(results.utterance)


def _spot_keywords(engines: "RecognitionEngines", results: Results) -> list[Spotted]:
    spotter = engines.guidance.keywords
    window = KeywordWindow(results.utterance.samples, paused=not results.utterance.fragment)
    return spotter.spot(window) if spotter else []


EMBEDDING = Stage(
    "embedding",
    RECOGNIZER_WORKER,
    (),
    _embed,
    fallback=lambda results: None,
    rejects=lambda embedding: embedding is not None and not embedding.speech,
)
"""The first half of the encoder pass. Noise is rejected here, before anything is decoded."""
VOICE = Stage("voice", RECOGNIZER_WORKER, (EMBEDDING,), _measure_voice, lambda results: None)
RECOGNITION = Stage(
    "recognition",
    RECOGNIZER_WORKER,
    (VOICE,),
    _recognize,
    rejects=lambda recognition: not recognition.speech,
    closes_stream=True,
)
SPEAKER_CHANGE = Stage("speaker change", DAEMON, (VOICE,), _find_speaker_change)
END_OF_TURN = Stage(
    "end of turn", RECOGNIZER_WORKER, (RECOGNITION,), _judge_turn, lambda results: Verdict()
)
IDENTITY = Stage("identity", DAEMON, (VOICE,), _identify, after_finals=1)
BASELINE = Stage("baseline", DAEMON, (IDENTITY,), _recall_baseline, after_finals=2)
PROSODY = Stage("prosody", EMOTION_WORKER, (EMBEDDING, BASELINE), _observe, lambda results: None)
"""This runs beside the decoder, so an estimate is at hand whatever becomes of the reference."""
EMOTION = Stage(
    "emotion",
    EMOTION_WORKER,
    (EMBEDDING, BASELINE, PROSODY, RECOGNITION),
    _estimate,
    fallback=_without_reference,
    shed_counter="shed_references",
)

PARTIAL_TEXT = Stage("partial text", RECOGNIZER_WORKER, (), _recognize_so_far)
KEYWORDS = Stage("keywords", RECOGNIZER_WORKER, (), _spot_keywords)
"""Its utterance is a window of the latest audio, which is a fragment while the speech goes on."""
