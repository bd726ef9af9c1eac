"""A vocabulary for Japanese alone.

Half of the decoder's work is scoring 51,865 tokens, most of them words of other languages.
"""

import json
import re

from tokenizers import Tokenizer

_COMMON = 4000  # tokens are in order of frequency; these spell the odd Latin word naturally
_JAPANESE = re.compile(r"[ -@\u2010-\u2026\u3000-\u30ff\u4e00-\u9fff\uff00-\uffef\ufffd]+")


def japanese(tokenizer: Tokenizer) -> tuple[Tokenizer, list[int]]:
    """A tokenizer with the tokens that Japanese needs, and their ids in the full one.

    It keeps every single byte, so it can still spell any text.
    """
    known = tokenizer.get_vocab()
    end = known["<|endoftext|>"]
    # Pieces of a multi-byte character decode as U+FFFD.
    kept = [n for n in range(end) if n < _COMMON or _JAPANESE.fullmatch(tokenizer.decode([n]))]
    kept += range(end, known["<|notimestamps|>"] + 1)
    ids = {tokenizer.id_to_token(old): new for new, old in enumerate(kept)}

    table = json.loads(tokenizer.to_str())
    model = table["model"]
    model["vocab"] = {token: ids[token] for token in model["vocab"] if token in ids}
    model["merges"] = [pair for pair in model["merges"] if {*pair, "".join(pair)} <= ids.keys()]
    table["added_tokens"] = [
        {**token, "id": ids[token["content"]]}
        for token in table["added_tokens"]
        if token["content"] in ids
    ]
    table["post_processor"] = None
    return Tokenizer.from_str(json.dumps(table)), kept
