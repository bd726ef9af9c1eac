"""The last stages, which turn the others' results into events, and the plan that ends in them."""

from dataclasses import asdict
from functools import lru_cache
from typing import Any

from kowairo.config import Settings
from kowairo.events import EmotionFinal, RecognitionFinal, SpeechEvent, UtteranceFinal
from kowairo.pipeline import stages
from kowairo.pipeline.conversation import Conversation
from kowairo.pipeline.stage import Final, Plan, Results, Stage
from kowairo.pipeline.stages import DAEMON, EMBEDDING, EMOTION, IDENTITY, RECOGNITION, VOICE


def _tell_words(conversation: Conversation, results: Results) -> list[SpeechEvent]:
    utterance, recognition, identity = results.utterance, results[RECOGNITION], results[IDENTITY]
    if voice := results[VOICE]:
        conversation.tracker.confirm(identity, voice, utterance.start, utterance.end)
    words = recognition.words
    final = RecognitionFinal(
        text=words.text,
        reading=words.reading,
        language=words.language,
        confidence=recognition.confidence,
        addressed=conversation.addressed(utterance, words.named),
        speaker=identity.speaker,
        voice=identity.voice,
    )
    if conversation.has_categories(identity.speaker):
        final.category = recognition.category
    if (command := words.command) and not utterance.fragment and final.addressed is not False:
        final.phrase, final.intent, final.slots = command.phrase, command.intent, command.slots
        final.command_confidence = float(command.confidence)
    return [final]


def _tell_emotion(conversation: Conversation, results: Results) -> list[SpeechEvent]:
    emotion, embedding, mood = results[EMOTION], results[EMBEDDING], None
    if embedding:
        mood = conversation.tracker.learn(
            results[IDENTITY], embedding, emotion, results.utterance.end
        )
    [words], final = results[WORDS], EmotionFinal(**asdict(emotion))
    both = _own_fields(words, "recognition") | _own_fields(final, "emotion")
    return [final, UtteranceFinal(**both, mood=mood.to_dict() if mood else None)]


def _own_fields(final: SpeechEvent, name: str) -> dict[str, Any]:
    """The fields of a final that other events lack, with its confidence named after it."""
    return {
        f"{name}_{key}" if key == "confidence" else key: value
        for key, value in vars(final).items()
        if key not in SpeechEvent.__dataclass_fields__
    }


WORDS: Final = Stage("recognition.final", DAEMON, (VOICE, IDENTITY, RECOGNITION), _tell_words)
FEELING: Final = Stage(
    "emotion.final", DAEMON, (WORDS, EMBEDDING, IDENTITY, EMOTION), _tell_emotion
)


@lru_cache(4)
def plan_for(settings: Settings, incremental: bool = False) -> Plan:
    """What these settings want of each utterance.

    An `incremental` recogniser gives its result only once, so it cannot be asked at each pause.
    """
    return Plan(
        (WORDS, FEELING),
        speaker_change=stages.SPEAKER_CHANGE if settings.tracking else None,
        end_of_turn=None if settings.silence_ms or incremental else stages.END_OF_TURN,
    )
