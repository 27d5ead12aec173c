// What a newcomer is told at the moments that matter. This device gives each tip once.

import { byId } from "../../drawing/dom.js";
import { onDevice } from "../../drawing/storage.js";
import { announce } from "./screen.js";

/** @import { Tip } from "../../types.js" */

/**
 * They stay until the player taps them or moves, or until there are others.
 * @param {Tip[]} tips
 * @returns {boolean} whether any was new
 */
export function giveTips(tips) {
  const given = onDevice.get("lessons") ?? [];
  const fresh = tips.filter(({ lesson }) => !given.includes(lesson));
  if (fresh.length === 0 || document.hidden) return false;
  onDevice.set("lessons", [...given, ...fresh.map(({ lesson }) => lesson)]);
  const text = fresh.map((tip) => tip.text).join(" ");
  byId("tip").textContent = text;
  byId("tip").hidden = false;
  announce(text);
  return true;
}

export function hideTip() {
  byId("tip").hidden = true;
}

export function setUpTips() {
  byId("tip").onclick = hideTip;
}
