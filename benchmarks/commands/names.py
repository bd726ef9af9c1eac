"""Names inside sentences, with and without a word list (docs/commands.md).

python -m benchmarks.commands.names DATA [--split dev]
"""

import argparse
import itertools
from collections import Counter
from pathlib import Path

from benchmarks.commands.listening import Ears
from benchmarks.speakers.adaptation_speech import VOICES, spoken, styles

from kowairo.audio.conversion import read_audio

# A listed name, its reading, and a name that sounds much the same but is not listed.
NAMES = {
    "dev": """
        小鳥遊,タカナシ,タカハシ 山田,ヤマダ,ハマダ 五十嵐,イガラシ,ヒガシ
        長谷部,ハセベ,ハセガワ 御手洗,ミタライ,ミタニ 西園寺,サイオンジ,サイトー
        勅使河原,テシガワラ,スガワラ 水無月,ミナヅキ,ミヤザキ 栗栖,クリス,クロス
        鮫島,サメジマ,カメシマ 猪瀬,イノセ,イノウエ 神楽坂,カグラザカ,アカサカ
    """,
    "test": """
        東海林,ショージ,ショーダ 八月一日,ホズミ,イズミ 月見里,ヤマナシ,ヤマニシ
        九十九,ツクモ,ツツミ 纐纈,コーケツ,コーサカ 我孫子,アビコ,カネコ
        日下部,クサカベ,クサカリ 百目鬼,ドーメキ,ドーモト 綾小路,アヤノコージ,アヤノ
        薬袋,ミナイ,ミナミ 渡邊,ワタナベ,マナベ 齋藤,サイトー,ナイトー
        髙﨑,タカサキ,タカスギ 中嶌,ナカジマ,ナカヤマ 鷲見,ワシミ,フシミ
    """,
}
SENTENCES = "営業部の{}さんをお願いします", "三時に{}さんと約束しています", "{}さんはいますか"


def utterances(data: Path, split: str):
    """(samples, the listed name that is nearest, whether that was the one said)."""
    turn = itertools.count()
    for voice in VOICES[:1] if split == "dev" else VOICES[1:]:
        files = list(styles(data, voice).values())
        for row in NAMES[split].split():
            name, reading, other = row.split(",")
            for said in (reading, reading, other):
                files.append(files.pop(0))
                file = spoken(files[0], SENTENCES[next(turn) % len(SENTENCES)].format(said))
                yield read_audio(file), name, said == reading
            next(turn)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("--split", choices=list(NAMES), default="test")
    data, split = vars(parser.parse_args()).values()
    listed = "\n".join(row.rpartition(",")[0] for row in NAMES[split].split())
    ears, written, total = Ears(), Counter(), Counter()
    stages = {"no list": ears.interpreter(), "word list": ears.interpreter(words=listed)}
    for samples, name, said in utterances(data, split):
        total[said] += 1
        heard = ears.hear(samples)
        written.update((key, said) for key, s in stages.items() if name in heard.read(s).text)
    for key in stages:
        print(
            f"{key}: spelled as listed {written[key, True]}/{total[True]}, "
            f"written for another name {written[key, False]}/{total[False]}"
        )


if __name__ == "__main__":
    main()
