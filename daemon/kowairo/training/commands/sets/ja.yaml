# Japanese templates from which the utterances for fitting are drawn.
language: ja
intents:
  Shelve:
    data:
      - sentences: ["{shelf}番の棚(に|へ){goods}を(置いて|運んで)"]
  Timer:
    data:
      - sentences: ["{minutes}分(後に知らせて|のタイマーをかけて)"]
  Gate:
    data:
      - sentences: ["{gate}ゲートに向かって"]
  Appliance:
    data:
      - sentences: ["[{place}の]{appliance}を{action}"]
  Repeat:
    data:
      - sentences: ["{times}回(繰り返して|振って)"]
  Order:
    data:
      - sentences: ["{dish}を{count}個(注文して|追加して)"]
lists:
  shelf:
    range: {from: 1, to: 40}
  goods:
    values: [段ボール, 工具, 部品, 伝票, 台車, 軍手, 電池, 電球]
  minutes:
    range: {from: 1, to: 90}
  gate:
    values: [A, B, D, E, M, N, 北, 南, 中央]
  place:
    values: [寝室, 浴室, 和室, 洋室, 台所, 玄関, 廊下, 書斎, 車庫, 倉庫]
  appliance:
    values: [換気扇, 加湿器, 除湿機, 暖房, 冷房, ラジオ]
  action:
    values: [入れて, 切って, 強くして, 弱くして, 止めて]
  times:
    range: {from: 1, to: 20}
  dish:
    values: [餃子, 唐揚げ, おにぎり, 肉まん, あんまん, コロッケ, 大福, たい焼き, たこ焼き]
  count:
    range: {from: 1, to: 9}
