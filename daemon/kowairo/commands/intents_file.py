"""Reading an intents file: YAML in Home Assistant's sentence format, which hassil parses."""

import re
import unicodedata
from typing import Any

import yaml
from hassil.intents import Intents
from hassil.util import is_template

from kowairo.commands.list_files import ListFile
from kowairo.errors import KowairoError
from kowairo.tables import column_name

MOST_ITEMS = 200_000
LONGEST_TEMPLATE = 2000
_EXAMPLE = "see the example in docs/commands.md"
_UNSUPPORTED = ("wildcard", "requires_context", "excludes_context", "required_keywords")
_RANGE_KEYS = (
    *("from", "to", "step", "fractions", "multiplier"),
    *("type", "digits", "words", "words_language"),
)
_NAMED_BY_USER = ("intents", "lists", "slots")
"""The keys of these maps are the user's names, even if the format has a key such as `value` too."""
_BRACKETS = str.maketrans("（）［］｛｝＜＞｜", "()[]{}<>|")


class _Loader(getattr(yaml, "CSafeLoader", yaml.SafeLoader)):  # type: ignore[misc]
    """YAML 1.1 would read `on` and `no` as booleans, and 7:30 as 450. Here they are text."""

    yaml_implicit_resolvers: dict[str, Any] = {}  # noqa: RUF012

    def construct_mapping(self, node: Any, deep: bool = False) -> Any:
        keys: set[str] = set()
        for key, _ in node.value:
            if str(key.value) in keys:
                raise yaml.MarkedYAMLError(
                    None, None, f"{key.value} is there twice", key.start_mark
                )
            keys.add(str(key.value))
        return super().construct_mapping(node, deep)


for _tag, _pattern in (
    ("bool", "true|false|True|False"),
    ("int", "-?(?:0|[1-9][0-9]{0,14})"),
    ("float", r"-?[0-9]{1,15}\.[0-9]+"),
    ("null", "null|"),
    ("merge", "<<"),
):
    _Loader.add_implicit_resolver(f"tag:yaml.org,2002:{_tag}", re.compile(f"(?:{_pattern})$"), None)


def read_intents(file: ListFile, language: str) -> Intents:
    """The file's contents. `language` is assumed if it names none."""
    text = unicodedata.normalize("NFC", file.text)
    if re.search(r"(?:[\[{]\s*){50}|(?:- +){50}", text):
        raise KowairoError(f"{file.name} is nested too deeply; {_EXAMPLE}")
    try:
        table = _tidied(yaml.load(_indented(text), _Loader), [MOST_ITEMS])
        if not isinstance(table, dict) or not table.get("intents"):
            raise ValueError("it has no `intents:`")
        code = column_name(str(table.get("language", language))).partition("_")[0]
        return Intents.from_dict({**table, "language": code})
    except yaml.MarkedYAMLError as error:
        line = f", line {error.problem_mark.line + 1}" if error.problem_mark else ""
        raise KowairoError(
            f"{file.name}{line}: {error.problem}; indent with spaces, "
            "and put each template in quotation marks"
        ) from error
    except KeyError as error:
        raise KowairoError(f"{file.name}: an entry lacks `{error.args[0]}:`; {_EXAMPLE}") from error
    except (TypeError, AttributeError, RecursionError, yaml.YAMLError) as error:
        raise KowairoError(f"{file.name} is not laid out as an intents file; {_EXAMPLE}") from error
    except Exception as error:  # hassil raises assertions and errors of several kinds.
        raise KowairoError(f"{file.name}: {str(error)[:200]}; {_EXAMPLE}") from error


def _indented(text: str) -> str:
    """Wide spaces that a Japanese keyboard types for an indent, or after a colon, are spaces."""
    text = re.sub("(?m)^[ \u3000\xa0]+", lambda found: found[0].replace("\u3000", "  "), text)
    return re.sub("[\u3000\xa0]", " ", text)


def _tidied(value: Any, room: list[int], key: str = "") -> Any:
    """`value` as hassil wants it. `room` counts down, since aliases can make a small file huge."""
    room[0] -= 1
    if room[0] < 0:
        raise ValueError(f"it has over {MOST_ITEMS} items")
    if key in _UNSUPPORTED and value:
        raise ValueError(f"`{key}` is not supported, so list the words that may be said")
    if key in ("sentences", "values", "data", "skip_words") and not isinstance(value, list):
        value = [value]
    if key == "values" and len(value) == 1 and re.fullmatch("[^{]*(、|, ).*", str(value[0])):
        raise ValueError(f"{str(value[0])[:60]!r} seems to be several values; write [a, b]")
    if key == "range" and isinstance(value, dict):
        _check_range(value)
    if key == "value":
        return _list_value(value)
    if key == "in" and isinstance(value, dict | list):
        raise ValueError("a template begins with a bracket, so put it in quotation marks")
    if isinstance(value, dict):
        inner = "in" if key == "expansion_rules" else ""
        return {
            str(name): _tidied(item, room, inner or str(name) * (key not in _NAMED_BY_USER))
            for name, item in value.items()
            if item is not None
        }
    if isinstance(value, list):
        inner = {"sentences": "in", "skip_words": "in", "values": "value"}.get(key, "")
        return [_tidied(item, room, inner) for item in value if item is not None]
    return _template(str(value)) if key == "in" else value


def _check_range(numbers: dict[str, Any]) -> None:
    """hassil would round the bounds and pass over a mistyped key, and so accept other numbers."""
    if unknown := [name for name in numbers if name not in _RANGE_KEYS]:
        raise ValueError(f"a range has no `{unknown[0]}:`")
    if any(isinstance(n := numbers.get(name), float) and n % 1 for name in ("from", "to", "step")):
        raise ValueError("a range needs whole numbers, and `fractions:` adds halves or tenths")


def _list_value(value: Any) -> dict[str, Any]:
    """hassil strips signs from a plain value, so the text as it was typed is kept beside it."""
    typed = value["in"] if isinstance(value, dict) else value
    if isinstance(typed, list | dict):
        raise ValueError("a list's value begins with a bracket, so put it in quotation marks")
    text = _template(str(typed))
    out = value.get("out") if isinstance(value, dict) else None if is_template(text) else value
    return {"in": text, "out": out, "metadata": {"typed": text}}


def _template(text: str) -> str:
    """hassil passes over some unbalanced brackets in silence, so they are checked here."""
    if len(text) > LONGEST_TEMPLATE:
        raise ValueError(f"a template is longer than {LONGEST_TEMPLATE} characters")
    text = text.translate(_BRACKETS)
    brackets = re.sub(r"\\.|[^()\[\]{}<>]", "", text)
    while (fewer := re.sub(r"\(\)|\[\]|\{\}|<>", "", brackets)) != brackets:
        brackets = fewer
    if brackets:
        raise ValueError(f"the brackets of {text[:60]!r} do not pair")
    return text
