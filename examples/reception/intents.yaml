language: ja
intents:
  guide:
    data:
      - sentences:
          - "{floor}階(に|まで)(案内して|連れて行って)"
  call:
    data:
      - sentences:
          - "{department}[の(人|方)]を呼んで"
lists:
  floor:
    range: {from: 1, to: 12}
  department:
    values: [営業部, 総務部, 人事部]
