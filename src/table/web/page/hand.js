/* global byId, allOf, say, element, tileKey, drawTile */
/* exported choosing, offerChoices, markChoices, select, chooseEnd, drawHeldTile, focusPlayable, onChoosingKey */
// Choosing a move by tap, drag or keyboard, from the choices that came with the turn.

/** @typedef {{tile: Tile, ends: string[], end_matters: boolean}} Choice */

/** A pointer that has moved further than this is dragging, in pixels. */
const DRAG_START = 8;
/** A drag that never got further than this was a tap that slipped. */
const SLIP = 28;
/** Two figures name a tile only if the second comes this soon after the first. */
const TYPING_MS = 1500;

const choosing = {
  /** Empty unless it is the player's turn. */
  choices: /** @type {Choice[]} */ ([]),
  /** A tile that waits for its end. */
  selected: /** @type {Choice | null} */ (null),
  hinted: /** @type {{tile: Tile, end: string} | null} */ (null),
  /** The first figure of a tile that is being typed, and the time of its key. */
  typed: /** @type {{figure: number, at: number} | null} */ (null),
  /** @type {(tile: Tile, end: string) => void} */
  onPlay: () => {},
  onChange: () => {},
};

/** @param {Choice[]} choices */
function offerChoices(choices) {
  Object.assign(choosing, { choices, selected: null, hinted: null, typed: null });
}

/** @param {string | undefined} key */
const choiceOf = (key) => choosing.choices.find(({ tile }) => tileKey(tile) === key);

/** @param {Choice | null} [choice] a tile that is being dragged */
function markChoices(choice = choosing.selected) {
  const { choices, selected, hinted } = choosing;
  for (const held of allOf(".held-tile")) {
    const own = choiceOf(held.dataset.held);
    held.classList.toggle("playable", own !== undefined);
    held.classList.toggle("selected", own !== undefined && own === selected);
    held.classList.toggle("hinted", hinted !== null && tileKey(hinted.tile) === held.dataset.held);
    held.ariaDisabled = String(own === undefined);
  }
  const ends = (choice ? [choice] : choices).flatMap((offered) => offered.ends);
  // With the same number on both ends, the referee lists only the left, and a tile goes there from either.
  for (const mark of allOf("#line .end")) mark.classList.toggle("playable", ends.includes(mark.dataset.end ?? ""));
}

/** @param {Choice | null} choice */
function select(choice) {
  choosing.selected = choice;
  choosing.typed = null;
  markChoices();
  choosing.onChange();
}

/** @param {Choice | undefined} choice */
function chooseTile(choice) {
  if (!choice) return;
  if (choice.end_matters) select(choice);
  else choosing.onPlay(choice.tile, choice.ends[0]);
}

/** @param {string | undefined} end */
function chooseEnd(end) {
  const fitting = choosing.choices.filter(({ ends }) => ends.includes(end ?? ""));
  const choice = choosing.selected ?? (fitting.length === 1 ? fitting[0] : null);
  if (choice && end) choosing.onPlay(choice.tile, end);
}

/**
 * @param {Choice} choice
 * @param {PointerEvent} event
 */
function nearestEnd({ ends }, { clientX, clientY }) {
  const distance = (/** @type {string} */ end) => {
    const box = byId("line").querySelector(`[data-end="${end}"]`)?.getBoundingClientRect();
    return box ? Math.hypot(box.x + box.width / 2 - clientX, box.y + box.height / 2 - clientY) : 0;
  };
  return [...ends].sort((a, b) => distance(a) - distance(b))[0];
}

/**
 * @param {HTMLElement} held
 * @param {PointerEvent} start
 */
function beginDrag(held, start) {
  const choice = choiceOf(held.dataset.held);
  held.classList.remove("dragged");
  if (!choice || start.button !== 0) return;
  held.setPointerCapture(start.pointerId);
  let furthest = 0;
  held.onpointermove = ({ clientX, clientY }) => {
    const [x, y] = [clientX - start.clientX, clientY - start.clientY];
    furthest = Math.max(furthest, Math.hypot(x, y));
    if (furthest < DRAG_START) return;
    held.classList.add("dragged");
    held.style.translate = `${x}px ${y}px`;
    markChoices(choice);
  };
  held.onpointerup = held.onpointercancel = (event) => {
    held.onpointermove = held.onpointerup = held.onpointercancel = null;
    const isOnTable = event.type === "pointerup" && event.clientY < byId("table").getBoundingClientRect().bottom;
    if (furthest >= SLIP && isOnTable) return choosing.onPlay(choice.tile, nearestEnd(choice, event));
    held.style.translate = "";
    markChoices();
    if (event.type === "pointerup" && furthest >= DRAG_START && furthest < SLIP) chooseTile(choice);
  };
}

/** @param {Tile} tile */
function drawHeldTile(tile) {
  const held = Object.assign(element("button", "held-tile", drawTile(tile, true)), { type: "button" });
  held.dataset.held = tileKey(tile);
  held.onpointerdown = (event) => beginDrag(held, event);
  // The end of a drag also counts as a click, but a key's click has no `detail`.
  held.onclick = ({ detail }) => (detail > 0 && held.classList.contains("dragged")) || chooseTile(choiceOf(held.dataset.held));
  return held;
}

/** @param {number} way 1 for the next playable tile, or -1 for the one before */
function focusPlayable(way) {
  const playable = allOf(".held-tile.playable");
  const at = playable.findIndex((held) => held === document.activeElement);
  playable.at(at < 0 ? 0 : (at + way) % playable.length)?.focus({ preventScroll: true });
}

/**
 * @param {number} figure
 * @param {number} at
 */
function typeFigure(figure, at) {
  const first = choosing.typed;
  const isSecond = first !== null && at - first.at < TYPING_MS;
  choosing.typed = isSecond ? null : { figure, at };
  if (isSecond) chooseTile(choiceOf(tileKey([first.figure, figure])));
}

/**
 * @param {string} key in lower case
 * @param {number} at when it was pressed
 * @returns {boolean} whether it meant anything
 */
function onChoosingKey(key, at) {
  if (choosing.choices.length === 0) return false;
  const ends = { arrowleft: "left", arrowright: "right", [say("left-mark").toLowerCase()]: "left", [say("right-mark").toLowerCase()]: "right" };
  // A tile may be typed as 6-3, and some keyboards need Shift for a figure. Any other key starts it again.
  if (!/^([0-6|-]|shift)$/.test(key)) choosing.typed = null;
  if (/^[0-6]$/.test(key)) {
    typeFigure(Number(key), at);
  } else if (choosing.selected && key in ends) {
    chooseEnd(ends[key]);
  } else if (key === "arrowleft" || key === "arrowright") {
    focusPlayable(key === "arrowleft" ? -1 : 1);
  } else if (key === "escape") {
    select(null);
    focusPlayable(0);
  } else {
    return false;
  }
  return true;
}
