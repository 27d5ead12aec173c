// Choosing a move by tap, drag or keyboard, from the choices that came with the turn.

import { allOf, byId, element, say } from "../../drawing/dom.js";
import { drawTile, tileKey } from "../../drawing/tiles.js";
import { send } from "./connection.js";
import { drawControls } from "./controls.js";
import { announce } from "./screen.js";
import { state } from "./state.js";

/** @import { Choice, End, Tile } from "../../types.js" */
/** @import { Turn } from "./state.js" */

/** A pointer that has moved further than this is dragging, in pixels. */
const DRAG_START = 8;
/** A drag that never got further than this was a tap that slipped. */
const SLIP = 28;
/** Two digits name a tile only if the second comes this soon after the first. */
const TYPING_MS = 1500;
/** @type {Record<string, End | undefined>} */
const END_KEYS = {
  arrowleft: "left",
  arrowright: "right",
  [say("left-mark").toLowerCase()]: "left",
  [say("right-mark").toLowerCase()]: "right",
};

const choices = () => state.turn?.message.shown.choices ?? [];

/** @param {string | undefined} key */
const choiceOf = (key) => choices().find(({ tile }) => tileKey(tile) === key);

/** @param {Choice | null} [lifted] the tile whose ends alone are marked */
export function markChoices(lifted = state.turn?.selected) {
  const hinted = state.turn?.hinted;
  for (const held of allOf(".held-tile")) {
    const choice = choiceOf(held.dataset.held);
    held.classList.toggle("playable", choice !== undefined);
    held.classList.toggle("selected", choice !== undefined && choice === state.turn?.selected);
    held.classList.toggle("hinted", hinted ? tileKey(hinted.tile) === held.dataset.held : false);
    held.setAttribute("aria-disabled", String(choice === undefined));
  }
  // With the same number on both ends, the referee lists only the left, and a tile goes there from either.
  const ends = (lifted ? [lifted] : choices()).flatMap((choice) => choice.ends);
  for (const mark of allOf("#line .end")) mark.classList.toggle("playable", ends.some((end) => end === mark.dataset.end));
}

/**
 * The turn is closed here at once, so a second tap finds nothing to play.
 * @param {Tile} tile
 * @param {End} end
 * @returns {boolean} whether the move could be sent
 */
function play(tile, end) {
  if (!state.turn || !state.connection.isLoggedIn) return false;
  send({ type: "play", id: state.turn.message.id, tile, end });
  state.turn = null;
  drawControls();
  markChoices();
  return true;
}

/** @param {Choice | null} choice */
function select(choice) {
  if (!state.turn) return;
  state.turn.selected = choice;
  state.turn.typed = null;
  markChoices();
  drawControls();
  if (choice) announce(say("which-end"));
}

/** @param {Choice | undefined} choice */
function chooseTile(choice) {
  if (!choice) return;
  if (choice.end_matters) select(choice);
  else play(choice.tile, choice.ends[0]);
}

/** @param {End} end plays the selected tile, or else the only one that fits there */
function chooseEnd(end) {
  const fitting = choices().filter(({ ends }) => ends.includes(end));
  const choice = state.turn?.selected ?? (fitting.length === 1 ? fitting[0] : null);
  if (choice) play(choice.tile, end);
}

/**
 * @param {Choice} choice
 * @param {PointerEvent} event
 */
function nearestEnd({ ends }, { clientX, clientY }) {
  /** @param {End} end */
  const distance = (end) => {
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
    const x = clientX - start.clientX;
    const y = clientY - start.clientY;
    furthest = Math.max(furthest, Math.hypot(x, y));
    if (furthest < DRAG_START) return;
    held.classList.add("dragged");
    held.style.translate = `${x}px ${y}px`;
    markChoices(choice);
  };
  held.onpointerup = held.onpointercancel = (event) => {
    held.onpointermove = held.onpointerup = held.onpointercancel = null;
    const isReleased = event.type === "pointerup";
    const isOnTable = event.clientY < byId("table").getBoundingClientRect().bottom;
    if (isReleased && furthest >= SLIP && isOnTable && play(choice.tile, nearestEnd(choice, event))) return;
    held.style.translate = "";
    markChoices();
    if (isReleased && furthest >= DRAG_START && furthest < SLIP) chooseTile(choice);
  };
}

/** @param {Tile} tile */
export function drawHeldTile(tile) {
  const held = element("button", "held-tile", drawTile(tile, true));
  held.type = "button";
  held.dataset.held = tileKey(tile);
  held.onpointerdown = (event) => beginDrag(held, event);
  held.onclick = ({ detail }) => {
    // The end of a drag also counts as a click. A key's click has no `detail`.
    const endsDrag = detail > 0 && held.classList.contains("dragged");
    if (!endsDrag) chooseTile(choiceOf(held.dataset.held));
  };
  return held;
}

/** @param {-1 | 0 | 1} step from the playable tile that has the focus; with none, the first gets it */
export function focusPlayable(step) {
  const playable = allOf(".held-tile.playable");
  const at = playable.findIndex((held) => held === document.activeElement);
  playable.at(at < 0 ? 0 : (at + step) % playable.length)?.focus({ preventScroll: true });
}

/**
 * @param {Turn} turn
 * @param {number} digit
 * @param {number} at
 */
function typeDigit(turn, digit, at) {
  const first = turn.typed;
  const isSecond = first !== null && at - first.at < TYPING_MS;
  turn.typed = isSecond ? null : { digit, at };
  if (isSecond) chooseTile(choiceOf(tileKey([first.digit, digit])));
}

/**
 * @param {string} key in lower case
 * @param {number} at when it was pressed
 * @returns {boolean} whether it meant anything
 */
export function onHandKey(key, at) {
  const { turn } = state;
  if (!turn) return false;
  const end = END_KEYS[key];
  // A tile may be typed as 6-3, and some keyboards need Shift for a digit. Any other key starts it again.
  if (!/^([0-6|-]|shift)$/.test(key)) turn.typed = null;
  if (/^[0-6]$/.test(key)) {
    typeDigit(turn, Number(key), at);
  } else if (turn.selected && end) {
    chooseEnd(end);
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

export function setUpHand() {
  byId("end-left").onclick = () => chooseEnd("left");
  byId("end-right").onclick = () => chooseEnd("right");
  byId("table").onclick = ({ target }) => {
    const mark = target instanceof Element ? target.closest(".end.playable") : null;
    if (mark) chooseEnd(mark.getAttribute("data-end") === "left" ? "left" : "right");
    else select(null);
  };
}
