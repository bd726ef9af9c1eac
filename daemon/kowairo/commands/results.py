"""What the lists make of a transcript."""

from dataclasses import dataclass

SlotValue = str | int | float | bool | None


@dataclass(frozen=True)
class Command:
    """A listed phrase or an intent that the person said."""

    phrase: str | None
    """The entry of the phrase list, as it is written there."""
    intent: str | None
    slots: dict[str, SlotValue]
    confidence: float
    """The estimated probability that this command, with these slots, was said."""


@dataclass(frozen=True)
class Interpretation:
    """One utterance, read in the light of the lists and the robot's name."""

    text: str
    """The transcript, with listed words spelled as they are listed."""
    spoken: str
    """What the reference voice should read."""
    reading: str | None
    """`spoken` spelled by sound, if the language has a reader."""
    language: str
    command: Command | None = None
    named: bool = False
    """The wake name was heard in this utterance."""
    unfinished: bool = False
    """The words are only the wake name, or only the beginning of a command."""
    extensible: bool = False
    """The command that was matched is also the beginning of a longer one."""
