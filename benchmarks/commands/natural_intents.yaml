# The commands with slots of the Japanese test set. natural_test.tsv holds what is said.
language: ja
intents:
  GoToFloor:
    data:
      - sentences: ["{floor}階(に|へ|まで)(行って|連れて行って)"]
  Guide:
    data:
      - sentences: ["{room}(に|へ|まで)案内して", "会議室{letter}(に|へ|まで)案内して"]
  Deliver:
    data:
      - sentences: ["{number}号室に{thing}を(届けて|持って行って)"]
  Move:
    data:
      - sentences: ["[{direction}に]{distance}{unit}(進んで|動いて)"]
  Turn:
    data:
      - sentences: ["右に{angle}度回って"]
lists:
  floor:
    range: {from: 1, to: 12}
  room:
    values: [受付, 食堂, 応接室, 医務室, 休憩室, 図書室, 売店, ロビー, 第一診察室, 東病棟]
  letter:
    values: [A, B, C, F]
  number:
    range: {from: 201, to: 320}
  thing:
    values: [タオル, 毛布, 新聞, お茶]
  direction:
    values:
      - {in: 前, out: forward}
      - {in: 右, out: right}
  distance:
    range: {from: 1, to: 50, fractions: halves}
  unit:
    values:
      - {in: メートル, out: m}
      - {in: センチ, out: cm}
  angle:
    range: {from: 15, to: 180, step: 15}
