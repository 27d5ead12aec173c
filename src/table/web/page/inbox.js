// Hands each message to those who listen for it, no faster than a game can be watched.

import { isOffline, state } from "./state.js";

/** @import { Message, MessageOf, Received } from "./messages.js" */

/** With more than this waiting, the page has fallen behind, and catches up at once. */
const MAX_WAITING = 24;
/** Nothing is held back once a turn that is waiting has less time than this. */
const SHORT_TIME_MS = 20_000;
/** @type {Message["type"][]} These do not wait behind a game's events. */
const URGENT = ["hello", "welcome", "ping", "error", "chat", "ladder", "hint", "review"];

const { inbox } = state;

/** @type {((message: Message) => void)[]} */
const listeners = [];

/**
 * @template {Message["type"]} Type
 * @param {Type[]} types
 * @param {(message: MessageOf<Type>) => void} listener
 */
export function on(types, listener) {
  listeners.push((message) => {
    if (types.some((type) => type === message.type)) listener(/** @type {MessageOf<Type>} */ (message));
  });
}

/** @param {Message} message */
export function dispatch(message) {
  for (const listener of listeners) listener(message);
}

/** @param {Received} message */
export function deliver(message) {
  if (URGENT.includes(message.type)) return dispatch(message);
  inbox.waiting.push(message);
  handOn();
}

/** @param {number} milliseconds for which no message but the urgent ones is handed on */
export function hold(milliseconds) {
  inbox.heldUntil = Date.now() + milliseconds;
}

/** @param {Received} message */
const isPressing = (message) => message.type === "turn" && message.arrived + message.time_ms < Date.now() + SHORT_TIME_MS;

function isHolding() {
  if (Date.now() >= inbox.heldUntil) return false;
  // Online, the clock runs and others wait.
  const mustCatchUp = inbox.waiting.length > MAX_WAITING || inbox.waiting.some(isPressing) || document.hidden;
  return isOffline || !mustCatchUp;
}

export function handOn() {
  clearTimeout(inbox.timer);
  while (!isHolding()) {
    const next = inbox.waiting.shift();
    if (!next) return;
    dispatch(next);
  }
  if (inbox.waiting.length > 0) inbox.timer = setTimeout(handOn, Math.min(250, inbox.heldUntil - Date.now()));
}

export function dropWaiting() {
  inbox.waiting = [];
}

/** Whether the next message tells of something that happened before the page connected. */
export function isCatchingUp() {
  const next = inbox.waiting.at(0);
  return next !== undefined && "shown" in next && "past" in next.shown && next.shown.past;
}
