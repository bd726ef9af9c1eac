"""OpenAI's official Whisper weights, pinned."""

from functools import partial
from pathlib import Path

from kowairo.models.recipe import Download, Recipe

_TOKENIZER = "27fc476bfe7f17299480be2273fc0608e4d5a99aba2ab5dec5374b4482d1a566"


def _build(converter: str, source: Path, target: Path) -> None:
    """Call a function of `convert`, which is too slow to import just to list the models."""
    from kowairo_plugins.whisper import convert

    getattr(convert, converter)(source, target)


def _recipe(
    size: str,
    megabytes: int,
    commit: str,
    weights: str,
    generation: str,
    tokenizer: str = _TOKENIZER,
    converter: str = "convert",
) -> Recipe:
    origin = f"https://huggingface.co/openai/whisper-{size}/resolve/{commit}"
    hashes = {
        "generation_config.json": generation,
        "tokenizer.json": tokenizer,
        "model.safetensors": weights,
    }
    return Recipe(
        f"Whisper {size}, 99 languages ({megabytes} MB download)",
        tuple(Download(f"{origin}/{name}", f"sha256:{value}") for name, value in hashes.items()),
        partial(_build, converter),
        marker="following.npy",
    )


TINY = _recipe(
    "tiny",
    151,
    "169d4a4341b33bc18d8881c4b69c2e104e1cc0af",
    "7ebd0e69e78190ffe1438491fa05cc1f5c1aa3a4c4db3bc1723adbb551ea2395",
    "a5d5325911f16e74001a72fa13d6e208eee51548f994646de1f4b4cc8b35b512",
)
BASE = _recipe(
    "base",
    290,
    "e37978b90ca9030d5170a5c07aadb050351a65bb",
    "07cadb9f25677c8d50df603e66a98fbd842cce45047139baeb16e6219a1e807b",
    "444b3f636d2fff89dd9ecf549e2a085b61f7ff0fa0246d4628bac6a3b8cc9ba4",
    converter="convert_base",
)
SMALL = _recipe(
    "small",
    967,
    "973afd24965f72e36ca33b3055d56a652f456b4d",
    "1d7734884874f1a1513ed9aa760a4f8e97aaa02fd6d93a3a85d27b2ae9ca596b",
    "71565b8ef50d0bf7a1193ed4bbed195b94e70c18894d81bba2f1233dcec3ab53",
)
TURBO = _recipe(
    "large-v3-turbo",
    1618,
    "41f01f3fe87f28c78e2fbf8b568835947dd65ed9",
    "542566a422ae4f3fd23f1ba11add198fca01bbf82e66e6a2857b3f608b1eb9d1",
    "cce11bfe3aaa6ae9e072ea2637caaec8795e68d9b67e655a5af16ee509681a4c",
    "297b13372ac43916285644fb9687add3cc62ee2a1adb60da3dc25cc94c1871fd",
    converter="convert_turbo",
)
BLOCKS = Recipe(
    "Half of Whisper small's encoder, for emotion beside other recognisers (183 MB download)",
    (
        Download(
            SMALL.downloads[-1].url,
            "sha256:c7b67a0b86561ca66cb0a09c3f06b6e5fd16d5502e13346bbad45b80085dd73b",
            spans=(
                (0, 55_432),  # the header
                (614_378_632, 683_510_920),  # the convolutions, the positions and two blocks
                (740_207_752, 853_601_416),  # four more
                (966_995_072, 966_995_080),  # the end, so that the file has its full length
            ),
        ),
    ),
    partial(_build, "convert_early_blocks"),
    marker="silence.safetensors",
)
