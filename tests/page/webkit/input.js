// Playwright's keyboard and mouse, as WebDriver actions. `perform` takes one source of them.
const assert = require("node:assert/strict");

const KEYS = {
  Backspace: "\uE003", Tab: "\uE004", Enter: "\uE006", "\n": "\uE006", Shift: "\uE008", Control: "\uE009", Alt: "\uE00A", Escape: "\uE00C",
  Space: "\uE00D", End: "\uE010", Home: "\uE011", ArrowLeft: "\uE012", ArrowUp: "\uE013", ArrowRight: "\uE014", ArrowDown: "\uE015",
};

function keyboard(perform) {
  const act = (actions) => perform({ type: "key", id: "keyboard", actions });
  const valueOf = (key) => KEYS[key] ?? ([...key].length === 1 ? key : assert.fail(`the key ${key} has no WebDriver code here`));
  const [down, up] = ["keyDown", "keyUp"].map((type) => (key) => ({ type, value: valueOf(key) }));
  const strike = (keys) => [...keys.map(down), ...keys.map(up).reverse()];
  return {
    down: (key) => act([down(key)]),
    up: (key) => act([up(key)]),
    press: (chord) => act(strike(chord.split(/\+(?=.)/))),
    type: (text) => act([...text].flatMap((key) => strike([key]))),
  };
}

function mouse(perform) {
  const act = (...actions) => perform({ type: "pointer", id: "mouse", parameters: { pointerType: "mouse" }, actions });
  const moveTo = (x, y) => ({ type: "pointerMove", duration: 0, x: Math.round(x), y: Math.round(y) });
  const [down, up] = ["pointerDown", "pointerUp"].map((type) => ({ type, button: 0 }));
  return {
    move: (x, y) => act(moveTo(x, y)),
    down: () => act(down),
    up: () => act(up),
    click: (x, y) => act(moveTo(x, y), down, up),
  };
}

module.exports = { keyboard, mouse };
