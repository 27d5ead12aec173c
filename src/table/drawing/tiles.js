// Draws a tile.

import { say } from "./dom.js";

/** @import { Tile } from "../types.js" */

/** Where each number's pips are on an upright half, as cells of a 3 by 3 grid in reading order. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
export function shape(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  return node;
}

/**
 * The same for a tile whichever way it lies, like `6-3`.
 * @param {Tile} tile
 */
export const tileKey = ([a, b]) => `${Math.max(a, b)}-${Math.min(a, b)}`;

/**
 * @param {Tile | null} tile its top or left half first, or null for a tile face down
 * @param {boolean} upright
 */
export function drawTile(tile, upright) {
  const [width, height] = upright ? [100, 200] : [200, 100];
  const svg = shape("svg", {
    class: tile ? "tile" : "tile back",
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": tile ? tile.join("-") : say("hidden-tile"),
  });
  if (tile) svg.dataset.tile = tileKey(tile);
  svg.append(
    shape("rect", { class: "edge", x: 2, y: 2, width: width - 4, height: height - 4, rx: 13 }),
    shape("rect", { class: "face", x: 2, y: 2, width: width - 4, height: height - 10, rx: 13 }),
  );
  // The face is drawn upright about its centre, and then rotated.
  const marks = shape("g", { transform: `translate(${width / 2} ${height / 2 - 3}) rotate(${upright ? 0 : -90})` });
  svg.append(marks);
  if (!tile) {
    marks.append(shape("path", { class: "inlay", d: "M0-30 19 0 0 30-19 0z" }));
    return svg;
  }
  marks.append(
    shape("rect", { class: "bar", x: -37, y: -1.5, width: 74, height: 3 }),
    shape("circle", { class: "pin", r: 5 }),
  );
  tile.forEach((number, half) => {
    for (const cell of PIPS[number]) {
      const cx = ((cell % 3) - 1) * 24;
      const cy = (Math.floor(cell / 3) - 1) * 24 + (half === 0 ? -48 : 48);
      marks.append(shape("circle", { class: "pip", cx, cy, r: 9.5 }));
    }
  });
  return svg;
}
