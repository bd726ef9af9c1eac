"""What `kowairo enroll` asks a speaker to read, and how."""

from dataclasses import dataclass

CALM = "neutral"
_ROUND = 5  # sentences in one style before the next
_STYLES = {
    CALM: "calmly / 普通の声で",
    "angry": "shouting, as if angry / 怒鳴るように",
    "happy": "cheerfully, as if laughing / 笑いながら明るく",
    "sad": "mumbling, as if tired or sad / 元気なくぼそぼそと",
}
# Every style has all the vowels, the common consonants, and requests as well as statements.
_SENTENCES = """
朝ごはんの前に庭の花を見てきました
机の上にある青いファイルを渡してください
午後から雨が降るので傘を忘れないで
駅の近くに小さなパン屋ができたそうです
十分たったら鍋の火を弱くしておいて
何度も同じことを言わせないでくれ
そこは危ないから今すぐ離れなさい
勝手に人の部屋へ入っちゃだめだよ
約束の時間はとっくに過ぎているぞ
散らかした本を全部棚に並べて
やっと夏休みの旅行が決まったよ
誕生日に大きなケーキを焼いてもらった
子犬がぴょんぴょん跳ねて面白いね
みんなで海まで自転車を飛ばそう
さっきの話をもう一回聞かせて
今日はなんだか体が重くて眠いんだ
大切にしていた時計をなくしてしまった
悪いけど少しだけ一人にしておいて
友達が遠くの町へ引っ越すらしい
冷たい風が入るから毛布を貸して
病院の予約は来週の月曜日です
廊下の突き当たりを右へ曲がります
牛乳と卵を冷蔵庫から出しておいて
図書館で歴史の雑誌を二冊借りました
ゆっくりでいいから後ろに座って
こんな夜中に大声で騒ぐんじゃない
早くその汚れた靴を脱いできて
誰が私のプリンを食べたんだ
言い訳はいらないから最後までやれ
壊れた椅子をいつまで放っておくの
宝くじで三百万円も当たったんだって
このスープは本当においしいね
明日の遠足が楽しみで眠れないよ
うちのチームが逆転で優勝したぞ
こっちを向いてにっこり笑って
せっかくの休みなのにずっと雨だね
試験の結果はまた不合格でした
頭が痛いから明かりを弱めて
昔の手紙を読むと寂しくなる
もう疲れたから続きは後にしよう
""".split()  # noqa: SIM905


@dataclass(frozen=True)
class Prompt:
    text: str
    category: str
    manner: str


SCRIPT = tuple(
    Prompt(text, *list(_STYLES.items())[index // _ROUND % len(_STYLES)])
    for index, text in enumerate(_SENTENCES)
)
