"""Settings: defaults, then a preset, a TOML file, `KOWAIRO_*` variables and flags."""

import contextlib
import difflib
import os
import re
import sys
from collections.abc import Mapping
from pathlib import Path
from typing import Annotated, Any

import msgspec
from msgspec import Meta

from kowairo import paths, sandbox
from kowairo.errors import KowairoError
from kowairo.events import DEFAULT_ENDPOINT
from kowairo.files import expanded, read_text
from kowairo.processes import cores

if sys.version_info >= (3, 11):
    import tomllib
else:
    import tomli as tomllib

_PREFIX = "KOWAIRO_"
_VALID_STRING = re.compile(r'"(?:[^"\\\n]|\\["\\bfnrt]|\\u[0-9a-fA-F]{4}|\\U[0-9a-fA-F]{8})*"')
_Name = Annotated[str, Meta(pattern=r"^\w[\w.-]*$", max_length=64)]


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """Everything that a user can set. docs/configuration.md describes each field."""

    preset: str | None = None
    encoding: str = "utf-8"

    input: str = "mic"
    device: str | None = None
    channel: Annotated[int, Meta(ge=0)] | None = None
    each_channel: bool = False
    wait_for_device: bool | None = None
    pcm_rate: Annotated[int, Meta(ge=4000, le=768_000)] = 16_000
    pcm_channels: Annotated[int, Meta(ge=1, le=64)] = 1

    detector: str = "silero"
    vad_threshold: Annotated[float, Meta(ge=0.05, le=0.95)] = 0.25
    silence_ms: Annotated[int, Meta(ge=200, le=5000)] | None = None
    max_utterance_s: Annotated[float, Meta(ge=2, le=28)] = 20.0
    gate: bool = True
    gate_db: Annotated[float, Meta(ge=0, le=40)] = 6.0
    min_level_db: Annotated[float, Meta(ge=-100, le=0)] = -100.0

    language: Annotated[str, Meta(pattern=r"^(auto|[a-z]{2,3}(,[a-z]{2,3})*)$")] = "ja,en"
    recognizer: str = "whisper"
    whisper_model: str = "small"
    vosk_model: str | None = None
    hmm_model: str = "jnas-mono"
    speaker: str | None = None
    phrases: str | None = None
    intents: str | None = None
    words: str | None = None
    keywords: str | None = None
    wake: Annotated[str, Meta(max_length=200)] | None = None
    voiceprinter: str = "whisper"
    tracking: bool = True
    model: str = "default"

    source: _Name = "mic"
    endpoint: str = DEFAULT_ENDPOINT
    control: str | None = None
    keys: str | None = None

    partials: bool = True
    speculate: bool = True
    threads: Annotated[int, Meta(ge=1, le=64)] = 1
    max_age_s: Annotated[float, Meta(ge=0.5, le=600)] = 5.0
    echo_ms: Annotated[int, Meta(ge=0, le=5000)] = 200
    barge_in: bool = False

    offline: bool = False
    record: str | None = None
    record_limit_mb: Annotated[int, Meta(ge=1)] = 500

    @property
    def languages(self) -> tuple[str, ...]:
        """The languages to choose from, the likeliest first. It is empty if any is allowed."""
        return () if self.language == "auto" else tuple(self.language.split(","))

    @property
    def first_language(self) -> str:
        """The language that is assumed in doubt, and by a recogniser that cannot choose."""
        return (*self.languages, "ja")[0]

    @property
    def speakers(self) -> tuple[str, ...]:
        """The names of the profiles to load. The name "all" stands for every profile."""
        return tuple(filter(None, map(str.strip, (self.speaker or "").split(","))))

    def replace(self, **changes: Any) -> "Settings":
        """A copy with some fields changed, checked like any other settings."""
        return _validated({**msgspec.structs.asdict(self), **changes})


PRESETS: dict[str, dict[str, Any]] = {
    "vosk": {"recognizer": "vosk", "model": "paper", "tracking": False},
    "board": {
        "whisper_model": "tiny",
        "partials": False,
        "speculate": False,
        "silence_ms": 500,
        "max_age_s": 10.0,
    },
    "respeaker": {"device": "ReSpeaker", "channel": 0, "barge_in": True},
    "xvf3800": {"device": "XVF3800", "channel": 1, "barge_in": True},
}

_FIELDS = Settings.__struct_fields__
_PATHS = (
    *("phrases", "intents", "words", "keywords", "keys", "record"),
    *("vosk_model", "hmm_model", "whisper_model", "model"),
)


def live_defaults() -> dict[str, Any]:
    """The daemon's own defaults. Somebody waits for its results, so Whisper gets two threads."""
    return {"threads": min(2, cores())}


def load_settings(
    config: str | Path | None = None,
    flags: Mapping[str, Any] | None = None,
    environment: Mapping[str, str] | None = None,
    defaults: Mapping[str, Any] | None = None,
) -> Settings:
    """Merge the sources of settings. Flags that are None count as not given.

    A command may have `defaults` of its own, which every other source overrides.

    Without `config` or KOWAIRO_CONFIG, kowairo.toml in the configuration folder is read if it
    is there.
    """
    variables = {
        name.removeprefix(_PREFIX).lower(): value
        for name, value in (os.environ if environment is None else environment).items()
        if name.startswith(_PREFIX) and value
    }
    named = variables.pop("config", None)
    given = {
        **_known(variables, f"the {_PREFIX}* variables"),
        **_known(
            {key: value for key, value in (flags or {}).items() if value is not None}, "flags"
        ),
    }
    file = Path(config or named or paths.config_dir() / "kowairo.toml")
    if config or named or file.exists():
        given = {**_from_file(file, given.get("encoding", "utf-8")), **given}
    return _validated({**(defaults or {}), **_preset(given.get("preset")), **given})


def _from_file(file: Path, encoding: str) -> dict[str, Any]:
    text = read_text(file, encoding, limit=1 << 20)
    table = _parsed(text, file)
    values = _known({key.lower().replace("-", "_"): value for key, value in table.items()}, file)
    if len(values) < len(table):
        raise KowairoError(f"{file} has a setting twice, in two spellings; delete one")
    for key in _PATHS:
        # Paths are relative to the file. A model's value is a name unless something is there.
        if isinstance(value := values.get(key), str) and value:
            if re.search("[\x00-\x1f]", value):
                raise KowairoError(
                    f"{key} in {file} holds a control character, since TOML reads \\t, \\n and the "
                    "like as escapes; write the path with / or in 'single quotes'"
                )
            path = file.parent / expanded(value.replace("\\", "/"))
            if key.endswith("model") and (obstacle := sandbox.obstacle(path)):
                raise KowairoError(f"cannot read {path}: {obstacle}")
            if not key.endswith("model") or path.exists():
                values[key] = str(path)
    return values


def _parsed(text: str, file: Path) -> dict[str, Any]:
    """Valid TOML means what TOML says. Only a file that is not valid is read forgivingly."""
    with contextlib.suppress(tomllib.TOMLDecodeError):
        return tomllib.loads(text)
    try:
        return tomllib.loads(_forgiven(text))
    except tomllib.TOMLDecodeError as error:
        raise KowairoError(
            f'{file} is not TOML: {error}; write lines like language = "ja"'
        ) from error


def _forgiven(text: str) -> str:
    """TOML as typed in Notepad: wide spaces between values, single backslashes within them."""

    def mend(match: re.Match[str]) -> str:
        found = match[0]
        if found[0] == '"' and not _VALID_STRING.fullmatch(found):
            return re.sub(r"\\\\?", r"\\\\", found)
        return " " if found.isspace() else found

    return re.sub(_VALID_STRING.pattern + r'|"[^"\n]*"|\'[^\'\n]*\'|#.*|[\u3000\xa0]', mend, text)


def _known(values: dict[str, Any], origin: object) -> dict[str, Any]:
    for key in values.keys() - set(_FIELDS):
        close = difflib.get_close_matches(key, _FIELDS, 1)
        remedy = f"did you mean {close[0]!r}?" if close else "see docs/configuration.md"
        raise KowairoError(f"unknown setting {key!r} in {origin}; {remedy}")
    return values


def _preset(names: object) -> dict[str, Any]:
    values: dict[str, Any] = {}
    for name in re.findall(r"[^\s,]+", str(names or "").lower()):
        if name not in PRESETS:
            raise KowairoError(f"unknown preset {name!r}; choose from {', '.join(PRESETS)}")
        values.update(PRESETS[name])
    return values


def _validated(values: dict[str, Any]) -> Settings:
    for name in ("language", "speaker"):
        if isinstance(values.get(name), list | tuple):
            values[name] = ",".join(map(str, values[name])) or None
    if isinstance(values.get("language"), str):
        typed = re.findall(r"[^\s,、，;]+", values["language"].lower())
        codes = (re.split("[-_]", code)[0] for code in typed)  # such as ja-JP or en_US
        values["language"] = ",".join(dict.fromkeys(codes))
    if str(values.get("channel")).lower() == "each":
        values |= {"channel": None, "each_channel": True}
    try:
        return msgspec.convert(_known(values, "the settings"), Settings, strict=False)
    except msgspec.ValidationError as error:
        problem, _, key = str(error).rstrip("`").partition(" - at `$.")
        raise KowairoError(
            f"setting {key} cannot be {values.get(key)!r}: {problem.replace('`', '')}; "
            "see docs/configuration.md"
        ) from error
