"""Patterns for what people say around a command: fillers, apologies and polite endings."""

GAP = r"[\s、。,.!?！？…・〜~]"
HESITATIONS = {
    "ja": "[えエ][ーえぇっッ〜]*[とト][ーお]?(?:ね|ですね)?"
    "|あの[ーうぉ〜]+|そのー+|[うウ]?[ーん]+んと?|えー+|あー+",
    "en": "u+[mh]+|e+rm?|h?m+|a+h+",
}
_BUT = "(?:けれ?ども?|が)"
_HURRY = (
    r"早く|速く|はやく|はよ[うー]?|急いで|さっさと|そろそろ|もう(?![\d一二三]|ひと|いっ|少し|ちょ)"
)
_DONE_AT_ONCE = (
    "(?:止ま|とま|帰|戻|座)(?:って|れ)|(?:停止|ストップ|キャンセル|消)して|呼んで|どいて"
    "|(?:止め|やめ|助け|たすけ|逃げ|教え|つけ|点け|開け|閉め|来|(?:持って|[にへち])き)て"
)
"""Before these verbs 早く only urges. Before others it may ask for speed, as in 早く歩いて."""
OPENINGS = {
    "ja": f"(?:す[みい]|済み)ませー?ん(?:でした)?{_BUT}?|ごめん(?:なさい|ね)?|ゴメン"
    f"|すまん(?:{_BUT}|のう?)?|(?:{_HURRY})(?=[^て]*(?:持って)?(?:{_DONE_AT_ONCE})(?!から))"
    "|いいから|どうぞ|少々(?=お)|ほな|ほんなら|(?:危ない|あぶない|ちょっ?)(?=[、!！])"
    f"|悪い(?:ん(?:だ|です)|です)?(?:{_BUT}|ね)"
    f"|申し訳(?:ない|ありません|ございません)(?:ん?です|んだ)?{_BUT}?|恐れ入ります{_BUT}?"
    f"|(?:お手数です|お手数を?おかけします|失礼です){_BUT}|さ[あぁ]"
    "|ちょっと|(?:それ)?じゃ[あぁー]|それでは|そしたら"
    "|あの(?:ね|さ)?|ね[えぇー]|はい|ほら|お[ーお]?い(?=\\W)"
    "|お願い(?:します|だから)?|どうか|とりあえず|できれば|よかったら"
    r"|(?:こんにち[はわ]|こんばん[はわ]|おはようございます|(?:今|いま)?すぐに?|一旦|いったん|ま[あぁー])(?=\W*\w)"
    r"|(?:いや|やっぱり?)(?=[^ぁ-ゖ]\W*\w)|なんか、"
    "|(?:あっ?|えっ?|ええ|うん|じゃ|では|ね)(?![ぁ-ゖー])",
    "en": "please|(?:could|can|would|will) you(?: please)?(?: maybe| possibly| be able to)?"
    "|maybe you (?:can|could)|excuse me|(?:i['’]m )?sorry(?: to (?:bother|trouble) you)?(?:,? but)?"
    "|(?:hey|hi|hello)(?: there)?|ok(?:ay)?|al(?:l ?)?right|well|so|oh|yeah|yes|now|just"
    "|kindly|good (?:morning|afternoon|evening)(?=, )|(?:and )?then|do you think you could"
    r"|pardon me|let['’]s|(?:no|wait)(?=[,.!] (?:stop|wait)\b)"
    "|whoa|(?:actually|come on|quick|hurry(?: up)?)(?=[,!] )|hurry up and"
    "|go ahead and|i(?: want| need|['’]d like| would like) you to"
    "|do me a favou?r(?: and)?|i (?:was wondering|wonder) if you could",
}
GIVING = (
    "(?:くだ|下)さ[ーあ]?い(?:ませ|な)?|(?:ちょうだい|頂戴)な?|お?くれ"
    "|(?:くれ|もら[えい]|貰え|いただけ|頂け|くださ|(?:くだ|下)さい)"
    "(?:る|ます|ま[せへ]ん|(?:ない|へん|ん)(?=[かで?？]))(?:でしょうか|ですか|か(?:な|しら|い|のう?)?)?"
    "|(?:くれ|もらえ|貰え|いただけ|頂け)(?:ると|たら|れば)(?:助か|たすか|うれし|嬉し|ありがた)"
    f"(?:ります|る|い)(?:[んの]?です)?{_BUT}?"
    "|(?:もらって|貰って|いただいて|頂いて)も?(?:いい|良い|よろしい|ええ)(?:ですか|でしょうか|かな?)?"
    f"|(?:[ほ欲]しい(?![?？])|(?:もらい|貰い|いただき|頂き)たい)(?:[んの]?です|ん[だや]|ねん)?(?:{_BUT}|な)?"
)
"""The Japanese ways to ask for a thing, or after て for a deed."""
PLEASE = "お願い(?:します|いたします|致します|できますか|ね)?"
ENDINGS = {
    "ja": f"(?:(?<=[てで])[、 ]?(?:{GIVING}|ってば|ごらん|(?=[ねよ]))(?:ね|よ)?ー?"
    "|(?<=[てで])(?:や[あぁー]?|[えぇー]?な|んか)(?![?？])"
    f"|(?<=[てで]){GAP}+(?:今|いま)?すぐに?"
    # Straight after て, thanks and apologies are for something that is done already.
    f"|(?<=さい){GAP}*(?:ありがとう(?:ございます)?|す[みい]ません)"
    f"|(?<=ください)(?:ね|よ)|(?:を|で|よろしく)?{PLEASE}"
    "|(?<=[ァ-ヶー])して)",
    "en": "please|(?:thanks|thank you)(?: (?:very|so) much| a lot)?|for (?:me|us)|(?:right )?now"
    "|right away|immediately"
    "|(?:will|would|could|can) you|if you (?:can|could|would|don['’]t mind)|ok(?:ay)?",
}
IDIOMS = {
    "ja": "(?:はい|うん|ええ)<(?:いいえ|いえ|いや|ううん)>|いや<(?:はい|うん)>",
    "en": "<right>(?!(?:please)?$)|(?:just|oh|yeah|yes|so|well|ok|okay|whoa)<right>"
    "|just<(?:left|ok|okay)>|(?:just|well)<done>|(?:oh|yes|yeah|whoa)<no>|<no>(?:now|ok)|<wait>for",
}
"""With these trimmings the word in brackets means something else. Spaces and marks are left out."""
