// "How to play", and its pictures.

import { openDialog } from "./dialogs.js";
import { allOf, byId, element, say } from "./dom.js";
import { drawFace } from "./faces.js";
import { drawTile } from "./tiles.js";

/** @import { Lesson, Tile } from "../types.js" */

/**
 * @param {string} className
 * @param {Tile[]} tiles
 */
const row = (className, ...tiles) => element("span", `tiles ${className}`, ...tiles.map((tile) => drawTile(tile, false)));

function line() {
  const doubleSix = drawTile([6, 6], true);
  doubleSix.classList.add("upright");
  return element("span", "tiles", drawTile([2, 6], false), doubleSix, drawTile([6, 3], false));
}

/** @param {string} text */
const sign = (text) => element("span", "sign", text);

function fourSeats() {
  const names = [say("you"), "", say("partner"), ""];
  const seats = names.map((name, seat) => {
    const node = element("span", "guest", drawFace(seat), name);
    node.dataset.side = String(seat % 2);
    return node;
  });
  return element("span", "four-seats", ...seats);
}

/** @type {Record<Lesson, () => HTMLElement[]>} */
const PICTURES = {
  matching: () => [line(), sign("←"), row("fits", [3, 5])],
  passing: () => [line(), sign("✕"), row("misfits", [5, 4], [1, 0])],
  partner: () => [fourSeats()],
  block: () => [row("fits", [2, 1]), sign("3 < 9"), row("misfits", [5, 4])],
  dekabes: () => [line(), sign("←"), row("fits", [3, 2]), sign("×2")],
  streak: () => [element("span", "streak", ...[1, 2, 3, 4].map(() => element("i", "won"))), sign("★")],
};

export function setUpGuide() {
  byId("open-guide").onclick = () => {
    for (const picture of allOf(".picture:empty")) picture.append(...PICTURES[/** @type {Lesson} */ (picture.dataset.lesson)]());
    openDialog("guide");
  };
}
