// Draws what is under the table: the status, the clock, and the buttons that apply.

import { byId, say } from "../../drawing/dom.js";
import { playBell } from "../../drawing/sound.js";
import { announce } from "./screen.js";
import { NO_CLOCK_MS, hasForfeited, isOffline, isWatching, state } from "./state.js";

/** @import { End } from "../../types.js" */

const WARNING_MS = 10_000;
/** A table with no clock still has the server's limit, which is shown only when it is this near. */
const LIMIT_SHOWN_MS = 60_000;

/** @param {End} end */
export const numberAt = (end) => state.turn?.message.ends?.[end === "left" ? 0 : 1] ?? 0;

/**
 * @param {End} end
 * @returns {{x: number, y: number, width: number}} the middle of its mark on the screen, and the mark's width
 */
export function placeOf(end) {
  const box = byId("line").querySelector(`[data-end="${end}"]`)?.getBoundingClientRect() ?? new DOMRect();
  return { x: box.x + box.width / 2, y: box.y + box.height / 2, width: box.width };
}

/** @returns {End[]} from left to right, as they lie on the screen */
export const endsOnScreen = () => (placeOf("left").x <= placeOf("right").x ? ["left", "right"] : ["right", "left"]);

/** @param {number} seat */
const isOwnSeat = (seat) => seat === state.game.scene?.viewer && !state.game.scene.is_watching;

/** Whether a built-in is standing in for the player. */
function isCovered() {
  const { scene, covered, isOver } = state.game;
  return scene !== null && !scene.is_watching && covered.has(scene.viewer) && !isOver;
}

function statusText() {
  const { scene, handOverTo, isBetweenRounds, isOver, status } = state.game;
  if (state.turn?.selected || handOverTo !== null || isBetweenRounds) return "";
  if (state.turn?.selectedEnd) return say("which-tile", { number: numberAt(state.turn.selectedEnd) });
  if (state.turn) return say("your-turn");
  if (isCovered()) return say("covered");
  if (isOver || !scene || scene.acting === null || isOwnSeat(scene.acting)) return status;
  return say("turn-of", { name: scene.seats[scene.acting].name });
}

/** By id, whether each button is offered. */
function offeredButtons() {
  const { scene, handOverTo, isBetweenRounds, isOver, isDeciding, hasResult, canUndo } = state.game;
  const hasTurn = state.turn !== null;
  const asksEnd = Boolean(state.turn?.selected);
  return {
    "end-left": asksEnd,
    "end-right": asksEnd,
    hint: isOffline && hasTurn && !asksEnd,
    undo: isOffline && hasTurn && canUndo && !asksEnd,
    "open-review": isOffline && (isBetweenRounds || isDeciding),
    "menu-review": isOffline && scene !== null,
    "open-resign": state.screen === "game" && !isOver && !hasForfeited() && !isWatching() && (!isOffline || hasTurn),
    next: isBetweenRounds,
    "take-seat": handOverTo !== null || (isCovered() && !asksEnd && !isBetweenRounds),
    "go-on": state.game.isPaused && !hasTurn && !isOver && !isWatching(),
    again: isDeciding,
    "open-room": state.table?.start === "host" && hasResult,
    leave: !isOffline && (isWatching() || (isOver ? hasResult : hasForfeited())),
  };
}

export function drawControls() {
  const { turn, table, game: { handOverTo } } = state;
  for (const [id, isOffered] of Object.entries(offeredButtons())) byId(id).hidden = !isOffered;
  if (turn?.selected) {
    for (const end of endsOnScreen().reverse()) {
      byId(`end-${end}`).textContent = say("on-number", { number: numberAt(end) });
      byId("clock").after(byId(`end-${end}`));
    }
  }
  byId("take-seat").textContent = handOverTo === null ? say("take-seat-back") : say("i-am", { name: handOverTo });
  byId("again").textContent = table ? say("rematch") : say("another-game");
  byId("status").textContent = statusText();
  document.body.classList.toggle("your-turn", turn !== null);
  document.title = turn ? `${say("your-turn")} · Dekabès` : "Dekabès";
  drawClock();
}

/** When the time of the seat to play is up, or null if that is not known. */
function deadline() {
  if (isOffline || !state.connection.isLoggedIn) return null;
  if (state.turn) {
    const { arrived, time_ms } = state.turn.message;
    return time_ms < NO_CLOCK_MS ? arrived + time_ms : null;
  }
  const { scene, waitingSince, covered, gone } = state.game;
  const acting = scene?.acting ?? null;
  if (acting === null || isOwnSeat(acting) || covered.has(acting) || gone.has(acting)) return null;
  // A seat whose move is waiting to be shown has played already.
  if (waitingSince === null || state.inbox.waiting.length > 0) return null;
  return waitingSince + (state.table?.move_ms ?? state.publicMoveMs);
}

export function drawClock() {
  const { turn, table } = state;
  const clock = byId("clock");
  const end = deadline();
  if (end === null) {
    clock.hidden = true;
    return;
  }
  const left = Math.max(0, end - Date.now());
  const seconds = Math.ceil(left / 1000);
  const isShort = turn !== null && left <= Math.min(WARNING_MS, turn.message.time_ms / 2);
  clock.hidden = table?.clock === false && left > LIMIT_SHOWN_MS;
  clock.textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  clock.classList.toggle("short", isShort);
  if (isShort && !turn.isWarned) {
    turn.isWarned = true;
    announce(say("time-is-short", { seconds }));
    playBell();
  }
}
