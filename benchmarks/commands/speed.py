"""How long lists take to load, and what matching adds to a short command, as the lists grow.

python -m benchmarks.commands.speed DATA
"""

import itertools
import time

import numpy as np
from benchmarks.commands.listening import Ears, arguments
from benchmarks.commands.trials import lines, speech
from benchmarks.speakers.adaptation_speech import noises, styles

PLACES = ("寝室", "浴室", "和室", "台所", "玄関", "廊下", "書斎", "車庫", "倉庫", "食堂")
THINGS = ("照明", "換気扇", "加湿器", "暖房", "冷房", "テレビ", "ラジオ", "窓", "時計", "電話")
ACTIONS = (
    "見て",
    "調べて",
    "拭いて",
    "直して",
    "運んで",
    "外して",
    "替えて",
    "撮って",
    "磨いて",
    "測って",
)


def main() -> None:
    data, ears = arguments(__doc__).parse_args().data, Ears()
    commands = [row["text"] for row in lines("commands_test") if row["kind"] == "command"]
    more = itertools.product(range(1, 11), PLACES, THINGS, ACTIONS)
    many = [*commands, *("{}階の{}の{}を{}".format(*parts) for parts in more)][:10_000]
    place, thing, action = (f"({'|'.join(words)})" for words in (PLACES, THINGS, ACTIONS))
    template = f"{{1..1000:number}}番の{place}の{thing}を{action}"
    texts = {
        "100 phrases": {"phrases": "\n".join(commands)},
        "10,000 phrases": {"phrases": "\n".join(many)},
        "100 phrases and a million sentences": {
            "phrases": "\n".join(commands),
            "intents": f'intents: {{Do: {{data: [{{sentences: ["{template}"]}}]}}}}',
        },
    }
    style, noise = styles(data, "takumi")["neutral"], noises(data, "test")
    utterances = [speech(style, text, noise, seed) for seed, text in enumerate(commands[::2])]
    for name, lists in texts.items():
        began = time.perf_counter()
        interpreter = ears.interpreter(**lists)
        loaded, added = time.perf_counter() - began, []
        for samples in utterances:
            heard, began = ears.hear(samples), time.perf_counter()
            heard.read(interpreter)
            added.append(1000 * (time.perf_counter() - began))
        median, most = np.percentile(added, [50, 90])
        print(
            f"{name}: loads in {loaded:.2f} s; adds {np.mean(added):.0f} ms on average, "
            f"{median:.0f} ms at the median and {most:.0f} ms at the 90th percentile"
        )


if __name__ == "__main__":
    main()
