// Choosing a move by tap, drag or keyboard, from the choices that came with the turn.

import { allOf, byId, element, say } from "../../drawing/dom.js";
import { showCaption } from "../../drawing/table.js";
import { drawTile, tileKey } from "../../drawing/tiles.js";
import { send } from "./connection.js";
import { drawControls, endsOnScreen, numberAt, placeOf } from "./controls.js";
import { announce } from "./screen.js";
import { state } from "./state.js";
import { hideTip } from "./tips.js";

/** @import { Choice, End, Tile } from "../../types.js" */
/** @import { Turn } from "./state.js" */

/** A pointer that has moved further than this is dragging, in pixels. */
const DRAG_START = 8;
/** A drag that never got further than this was a tap that slipped. */
const SLIP = 28;
/** Two digits name a tile only if the second comes this soon after the first. */
const TYPING_MS = 1500;
/** A tap means an end if it is this near its mark, in widths of the mark or in pixels. That takes in the end's tile. */
const END_REACH = { widths: 2.8, pixels: 40 };

const choices = () => state.turn?.message.shown.choices ?? [];

/** @param {string | undefined} key */
const choiceOf = (key) => choices().find(({ tile }) => tileKey(tile) === key);

/**
 * With the same number on both ends, the referee lists only the left, and a tile goes there from either.
 * @param {End} end
 * @returns {End}
 */
const asListed = (end) => (numberAt("left") === numberAt("right") ? "left" : end);

/** @param {Choice | null} [lifted] the tile whose ends alone are marked */
export function markChoices(lifted = state.turn?.selected) {
  const { hinted, selected, selectedEnd } = state.turn ?? {};
  for (const held of allOf(".held-tile")) {
    const choice = choiceOf(held.dataset.held);
    const fits = choice !== undefined && (!selectedEnd || choice.ends.includes(asListed(selectedEnd)));
    held.classList.toggle("playable", fits);
    held.classList.toggle("selected", fits && choice === selected);
    held.classList.toggle("hinted", hinted ? tileKey(hinted.tile) === held.dataset.held : false);
    held.setAttribute("aria-disabled", String(!fits));
  }
  const ends = (lifted ? [lifted] : choices()).flatMap((choice) => choice.ends);
  for (const mark of allOf("#line .end")) {
    const end = mark.dataset.end === "left" ? "left" : "right";
    mark.classList.toggle("playable", ends.includes(asListed(end)));
    mark.classList.toggle("selected", end === selectedEnd);
    mark.classList.toggle("hinted", end === hinted?.end);
  }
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
  hideTip();
  drawControls();
  markChoices();
  return true;
}

/**
 * @param {Choice | null} choice
 * @param {End | null} [end]
 */
function select(choice, end = null) {
  if (!state.turn) return;
  Object.assign(state.turn, { selected: choice, selectedEnd: end, typed: null });
  markChoices();
  drawControls();
  if (choice) announce(say("which-end", { left: numberAt("left"), right: numberAt("right") }));
}

/** @param {string} why */
function explain(why) {
  showCaption([why]);
  announce(why);
}

/** @param {string | undefined} key that of a tile */
function chooseTile(key) {
  const { turn, game } = state;
  if (!turn) return game.scene?.ending || game.isOver ? undefined : explain(say("not-your-turn"));
  const choice = choiceOf(key);
  const misfit = turn.message.shown.misfits.find(({ tile }) => tileKey(tile) === key);
  if (!choice) explain(misfit?.why ?? say("not-in-hand", { tile: key ?? "" }));
  else if (turn.selectedEnd && choice.ends.includes(asListed(turn.selectedEnd))) play(choice.tile, asListed(turn.selectedEnd));
  else if (choice.end_matters) select(choice);
  else play(choice.tile, choice.ends[0]);
}

/** @param {End} end plays the selected tile, or the only one that fits there, or else waits for a tile */
function chooseEnd(end) {
  if (!state.turn) return;
  const { selected } = state.turn;
  const fitting = selected ? [selected] : choices().filter(({ ends }) => ends.includes(asListed(end)));
  if (fitting.length === 0) explain(say("no-tile-fits", { number: numberAt(end) }));
  else if (fitting.length === 1) play(fitting[0].tile, asListed(end));
  else select(null, end);
}

/**
 * @param {End} end
 * @param {MouseEvent} event
 */
const distanceTo = (end, { clientX, clientY }) => Math.hypot(placeOf(end).x - clientX, placeOf(end).y - clientY);

/**
 * @param {End[]} ends
 * @param {MouseEvent} event
 */
const nearestEnd = (ends, event) => [...ends].sort((a, b) => distanceTo(a, event) - distanceTo(b, event))[0];

/** @param {MouseEvent} event */
function onTableTap(event) {
  const end = nearestEnd(["left", "right"], event);
  const reach = Math.max(END_REACH.pixels, END_REACH.widths * placeOf(end).width);
  if (state.turn?.message.ends && distanceTo(end, event) <= reach) chooseEnd(end);
  else select(null);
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
    if (isReleased && furthest >= SLIP && isOnTable && play(choice.tile, nearestEnd(choice.ends, event))) return;
    held.style.translate = "";
    markChoices();
    if (isReleased && furthest >= DRAG_START && furthest < SLIP) chooseTile(held.dataset.held);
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
    if (!endsDrag) chooseTile(held.dataset.held);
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
 * The digit that a key gives, or else the one that is printed on it. A French keyboard needs Shift for that.
 * @param {Turn} turn
 * @param {KeyboardEvent} event
 */
function digitOf({ typed }, { key, code }) {
  // There the 6 is also the hyphen, as in a tile that is typed as 6-3.
  if (key === "-" && typed?.isPlain) return null;
  const digit = /^\d$/.test(key) ? key : code.match(/^Digit(\d)$/)?.[1];
  return digit !== undefined && Number(digit) <= 6 ? Number(digit) : null;
}

/**
 * @param {Turn} turn
 * @param {number} digit
 * @param {KeyboardEvent} event
 */
function typeDigit(turn, digit, { key, timeStamp }) {
  const end = turn.selected && endsOnScreen().find((it) => numberAt(it) === digit);
  if (end) return chooseEnd(end);
  const first = turn.typed;
  const isSecond = first !== null && timeStamp - first.at < TYPING_MS;
  turn.typed = isSecond ? null : { digit, at: timeStamp, isPlain: key === String(digit) };
  if (isSecond) chooseTile(tileKey([first.digit, digit]));
}

/**
 * @param {KeyboardEvent} event
 * @returns {boolean} whether it meant anything
 */
export function onHandKey(event) {
  const { turn } = state;
  if (!turn) return false;
  const digit = digitOf(turn, event);
  const arrow = ["ArrowLeft", "ArrowRight"].indexOf(event.key);
  // Any key that is no part of a tile starts it again.
  if (digit === null && !["-", "|", "Shift"].includes(event.key)) turn.typed = null;
  if (digit !== null) {
    typeDigit(turn, digit, event);
  } else if (arrow >= 0 && turn.selected) {
    chooseEnd(endsOnScreen()[arrow]);
  } else if (arrow >= 0) {
    focusPlayable(arrow === 0 ? -1 : 1);
  } else if (event.key === "Escape") {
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
  byId("table").onclick = onTableTap;
}
