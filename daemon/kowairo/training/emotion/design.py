"""A model's design, with the changes that a user asks for."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import msgspec
import numpy as np
from msgspec import structs

from kowairo.emotion.classifier import Doubt
from kowairo.emotion.features import ANY_LANGUAGE, Features, Voice
from kowairo.emotion.model import Description
from kowairo.errors import KowairoError
from kowairo.prosody.groups import GROUPS, METHODS


@dataclass(frozen=True)
class DesignOptions:
    """None leaves a thing as it is."""

    svr_c: float | None = None
    svr_epsilon: float | None = None
    svr_gamma: float | None = None
    synthesizer: str | None = None
    voice: str | None = None
    voice_speed: float | None = None
    combination: str | None = None
    """Such as energy=subtraction,voicing=division, or none."""

    def applied(self, description: Description, languages: Iterable[str]) -> Description:
        """`description` with these changes. The voice changes for `languages` only."""
        features = description.features
        voices = {language: self._voice(features, language) for language in sorted(languages)}
        changed = {name: voice for name, voice in voices.items() if voice}
        features = structs.replace(features, voices=features.voices | changed)
        if self.combination is not None:
            features = structs.replace(features, combination=_combination(self.combination))
        svr = _given(c=self.svr_c, epsilon=self.svr_epsilon, gamma=self.svr_gamma)
        # What was set for each axis or label belongs to the data that the model was trained on.
        share = float(np.min(description.fitting.network_share))
        fitting = structs.replace(description.fitting, calibration=None, network_share=share, **svr)
        if labelling := fitting.labelling:
            unbiased = structs.replace(labelling, stranger=Doubt(), personal=Doubt())
            fitting = structs.replace(fitting, labelling=unbiased)
        result = Description(features=features, fitting=fitting)
        try:
            return msgspec.convert(msgspec.to_builtins(result), Description)
        except msgspec.ValidationError as error:
            problem, _, where = str(error).replace("`", "").partition(" - at ")
            raise KowairoError(f"{where.split('.')[-1]} is out of range: {problem}") from error

    def _voice(self, features: Features, language: str) -> Voice | None:
        name = self.voice
        if name and Path(name).is_file():
            name = str(Path(name).resolve())
        design_options = _given(synthesizer=self.synthesizer, name=name, speed=self.voice_speed)
        usual = features.voices or Features().voices
        voice = usual.get(language, usual.get(ANY_LANGUAGE, Features().voices[ANY_LANGUAGE]))
        return structs.replace(voice, **design_options) if design_options else None


def _given(**values: Any) -> dict[str, Any]:
    return {name: value for name, value in values.items() if value is not None}


def _combination(text: str) -> dict[str, str]:
    combination = {}
    for part in re.findall(r"[^\s,]+", text.lower()):
        group, _, method = part.partition("=")
        if group in GROUPS and method in METHODS:
            combination[group] = method
        elif part != "none":
            raise KowairoError(
                f"cannot read {part!r} in --combination; write GROUP=METHOD with groups from "
                f"{', '.join(GROUPS)} and methods from {', '.join(METHODS)}"
            )
    return {group: method for group, method in combination.items() if method != "none"}
