# English templates from which the utterances for fitting are drawn.
language: en
intents:
  OrderMeal:
    data:
      - sentences:
          - "(order|bring us|we will take|send up) [a] [{portion}] [{crust}] {meal} [with {topping} [and {side}]]"
  Wash:
    data:
      - sentences: ["(start|run) a {cycle} cycle [with {water}] [and {spin}]"]
  Lights:
    data:
      - sentences: ["turn {state} the {room} (light|lights)", "make the {room} lights {colour}"]
  Timer:
    data:
      - sentences: ["set a timer for {amount} {unit}"]
  Fetch:
    data:
      - sentences: ["(fetch|pick up) the {tool} from (bay|aisle) {bay}"]
lists:
  portion:
    values: [personal, regular, family size, nine inch, fourteen inch, fifteen inch, eighteen inch]
  crust:
    values: [thin crust, thick crust, stuffed crust, deep dish, whole wheat, gluten free]
  meal:
    values: [margherita, marinara, calzone, focaccia, flatbread, pizza, cheese pizza, veggie pizza,
      baked ziti, gnocchi]
  topping:
    values: [olives, black olives, green olives, ham, smoked ham, basil, fresh basil, feta,
      extra feta, no feta, sliced leeks, capers, a few capers, plenty of capers]
  side:
    values: [fries, curly fries, slaw, ranch dip, chive dip, a side of rice, two sides of rice]
  cycle:
    values: [quick, wool, rinse, delicate, heavy duty, bulky, whites, darks]
  water:
    values: [cold water, cool water, warm water, hot water]
  spin:
    values: [low spin, high spin, no spin, slow spin]
  state:
    values: ["on", "off", up, down]
  room:
    values: [hall, porch, den, attic, pantry, bedroom, bathroom, guest room, garage, garden]
  colour:
    values: [red, teal, mauve, beige, blue, pale blue, white, warm white]
  amount:
    range: {from: 2, to: 60}
  unit:
    values: [seconds, minutes, hours]
  tool:
    values: [wrench, winch, pliers, mallet, pallet, chisel, drill, drill bits, hex keys]
  bay:
    values: [A, B, C, D, E, M, N, two, six, ten]
