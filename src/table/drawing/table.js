// Draws a scene. It knows no rules: the referee says what is where.

import { allOf, byId, element, say } from "./dom.js";
import { drawFace } from "./faces.js";
import { boundsOf, endMarks, fitScale, layOutLine } from "./layout.js";
import { cancelBanner } from "./motion.js";
import { drawTile } from "./tiles.js";

/** @import { End, Scene, Tile } from "../types.js" */
/** @import { Box, Place } from "./layout.js" */

/**
 * @typedef {object} PageAdditions
 * @property {string[]} asides for each seat, a word or a number beside its name
 * @property {{line: Tile[], before: number}} [finished] the line as it will end, with `before` more tiles on the left.
 *   Laying that out means that no tile has to move later.
 */
/** @typedef {Scene & PageAdditions} Picture */

/** For two, three and four seats: where each is drawn, counterclockwise from the viewed seat. */
const SEAT_POSITIONS = [["bottom", "top"], ["bottom", "right", "left"], ["bottom", "right", "top", "left"]];
/** Half a tile of the line at its largest, in pixels. */
const CELL = 46;
/** Kept clear around the line, in pixels. The stake and the boneyard are written in the bottom margin. */
const MARGIN = { side: 3, top: 3, bottom: 18 };
/** Between the tiles of a hand, in pixels. */
const HAND_GAP = 2;
/** A longer streak is written as a number. */
const MAX_STREAK_DOTS = 6;

const drawn = {
  picture: /** @type {Picture | null} */ (null),
  /** That of the table when the line was drawn. */
  size: "",
  /** What `places` was worked out for. */
  layout: "",
  places: /** @type {Place[]} */ ([]),
};

/**
 * A name that is too long loses its end, unless that is where it differs from one of the `others`.
 * @param {string} name
 * @param {string[]} others
 */
function drawName(name, others) {
  const letters = [...name];
  const firstDifferences = others.map((other) => letters.findIndex((letter, at) => letter !== [...other][at]));
  const cut = Math.max(...firstDifferences) - 2;
  if (cut < 4) return element("span", "name", name);
  const start = element("span", "", letters.slice(0, cut).join(""));
  const rest = element("span", "", letters.slice(cut).join(""));
  return element("span", "name split", start, rest);
}

/**
 * @param {number} streak
 * @param {number} target
 */
function drawStreak(streak, target) {
  const node = element("span", "streak");
  if (target > MAX_STREAK_DOTS) node.append(`${streak}/${target}`);
  else node.append(...Array.from({ length: target }, (_, index) => element("i", index < streak ? "won" : "")));
  node.setAttribute("role", "img");
  node.title = say("streak", { streak, target });
  return node;
}

/** @param {Scene} scene */
function drawScore({ seats, streaks, target, champion }) {
  const names = seats.map(({ name }) => name);
  const rows = streaks.map((streak, side) => {
    const members = element("span", "names");
    for (const { name } of seats.filter((seat) => seat.side === side)) {
      if (members.hasChildNodes()) members.append(" & ");
      members.append(drawName(name, names));
    }
    const row = element("li", side === champion ? "champion" : "", members, drawStreak(streak, target));
    row.dataset.side = String(side);
    return row;
  });
  byId("score").replaceChildren(...rows);
  byId("legend").textContent = say("legend", { target });
}

/**
 * A seat's name, and under it its note or what its hand came to.
 * @param {Picture} picture
 * @param {number} seat
 */
function drawHeading({ seats, asides, ending }, seat) {
  const { name, bot, hand, note } = seats[seat];
  const names = seats.map((it) => it.name);
  const label = element("div", "label", drawFace(seat), drawName(name, names), element("span", "aside", asides[seat]));
  label.title = say("seat", { seat, name: bot ? `${name} (${bot})` : name });
  if (!ending) return element("div", "heading", label, element("span", "note", note));
  const result = hand.length === 0 ? say(`result-${ending.result}`) : say("weight", { weight: ending.weights[seat] });
  return element("div", "heading", label, element("span", "note badge", result));
}

/**
 * @param {(Tile | null)[]} tiles
 * @param {(tile: Tile) => Element} drawFaceUp
 */
function drawHand(tiles, drawFaceUp) {
  const hand = element("div", "hand", ...tiles.map((tile) => (tile ? drawFaceUp(tile) : drawTile(null, true))));
  if (tiles.includes(null)) {
    // A screen reader is better told the count than "hidden tile" seven times.
    hand.setAttribute("role", "img");
    hand.setAttribute("aria-label", say("tiles-held", { tiles: tiles.length }));
  }
  return hand;
}

/** @param {Tile} tile */
const drawUpright = (tile) => drawTile(tile, true);

/**
 * @param {Picture} picture
 * @param {(tile: Tile) => Element} drawOwnTile
 */
function drawSeats(picture, drawOwnTile) {
  const { seats, viewer, acting, ending } = picture;
  const positions = SEAT_POSITIONS[seats.length - 2];
  for (const old of allOf(".seat")) old.remove();
  byId("felt").dataset.seats = String(seats.length);
  seats.forEach(({ side, hand, forfeited }, seat) => {
    const position = positions[(seat - viewer + seats.length) % seats.length];
    const tiles = drawHand(hand, seat === viewer ? drawOwnTile : drawUpright);
    const node = element("div", `seat ${position}`, drawHeading(picture, seat), tiles);
    node.id = `seat-${seat}`;
    node.dataset.side = String(side);
    node.classList.toggle("acting", acting === seat);
    node.classList.toggle("winner", ending?.seat === seat);
    node.classList.toggle("forfeited", forfeited);
    byId("felt").append(node);
  });
}

/**
 * The number of columns that leaves a hand's tiles largest, and their width then.
 * @param {HTMLElement} hand
 */
function bestFit(hand) {
  const largest = parseFloat(getComputedStyle(hand).getPropertyValue("--largest"));
  const fits = [1, 2, 3].map((rows) => {
    const columns = Math.max(1, Math.ceil(hand.childElementCount / rows));
    const roomAcross = hand.clientWidth / columns - HAND_GAP;
    const roomDown = (hand.clientHeight + HAND_GAP) / rows - HAND_GAP;
    return { hand, columns, width: Math.min(largest, roomAcross, roomDown / 2) };
  });
  return fits.reduce((best, next) => (next.width > best.width ? next : best));
}

/** A hand's box stays the same however many tiles it has, so nothing jumps. */
function fitHands() {
  for (const { hand, columns, width } of allOf(".seat .hand").map(bestFit)) {
    hand.style.setProperty("--tile", `${Math.floor(width)}px`);
    hand.style.setProperty("--columns", String(columns));
  }
}

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} node
 * @param {Box} box
 */
function setBox(node, { x, y, width, height }) {
  const lengths = Object.entries({ left: x, top: y, width, height });
  for (const [property, cells] of lengths) node.style.setProperty(property, `${cells * CELL}px`);
  return node;
}

/**
 * The line bends, so its left end may lie anywhere. A mark shows the number that can be played there.
 * @param {Box} box
 * @param {End} end
 * @param {number} number
 */
function drawEndMark(box, end, number) {
  const mark = element("span", "end", String(number));
  mark.title = say("open-end", { number });
  mark.dataset.end = end;
  return setBox(mark, box);
}

/**
 * Draws the tiles laid so far, and zooms to fit them and the marks of their ends.
 * @param {Picture} picture
 */
function drawLine({ line, finished = { line, before: 0 }, opener, latest, ending }) {
  const { clientWidth, clientHeight } = byId("table");
  const room = {
    width: Math.max(1, clientWidth - 2 * MARGIN.side),
    height: Math.max(1, clientHeight - MARGIN.top - MARGIN.bottom),
  };
  drawn.size = `${clientWidth} ${clientHeight}`;
  if (line.length === 0) return byId("line").replaceChildren();
  const layout = JSON.stringify([finished.line, room]);
  if (drawn.layout !== layout) {
    drawn.layout = layout;
    drawn.places = layOutLine(finished.line, finished.before + opener, room, CELL);
  }
  const places = drawn.places.slice(finished.before, finished.before + line.length);
  const tiles = line.map(([a, b], index) => {
    const { width, height, dx } = places[index];
    const tile = drawTile(dx < 0 ? [b, a] : [a, b], height > width);
    tile.classList.toggle("latest", index === latest);
    return setBox(tile, places[index]);
  });
  const marks = ending ? [] : endMarks(places);
  const numbers = [line[0][0], line[line.length - 1][1]];
  const ends = marks.map((box, index) => drawEndMark(box, index === 0 ? "left" : "right", numbers[index]));
  byId("line").replaceChildren(...tiles, ...ends);
  const bounds = boundsOf([...places, ...marks]);
  const scale = fitScale(bounds, room, CELL);
  const x = MARGIN.side + room.width / 2 - (bounds.x + bounds.width / 2) * scale;
  const y = MARGIN.top + room.height / 2 - (bounds.y + bounds.height / 2) * scale;
  byId("line").style.transform = `translate(${x}px, ${y}px) scale(${scale / CELL})`;
}

/** @param {string[]} lines the first is the most important */
export function showCaption(lines) {
  const spans = lines.map((line, index) => {
    const isLast = index === lines.length - 1;
    return element("span", line.includes("\n") ? "report" : "", isLast ? line : `${line}\n`);
  });
  byId("caption").replaceChildren(...spans);
}

/**
 * Call it after the caption is set, as that takes its room from the table.
 * @param {Picture} picture
 * @param {boolean} easing whether the zoom eases to its new setting
 * @param {(tile: Tile) => Element} [drawOwnTile] for the hand at the bottom
 */
export function drawTable(picture, easing, drawOwnTile = drawUpright) {
  const { ending, champion, line, stake, boneyard } = picture;
  drawn.picture = picture;
  if (!ending && champion === null) cancelBanner();
  byId("line").classList.toggle("easing", easing && line.length > 1);
  byId("stake").textContent = stake > 1 ? say("stake", { stake }) : "";
  byId("boneyard").textContent = boneyard === null ? "" : say("boneyard", { tiles: boneyard });
  drawScore(picture);
  drawSeats(picture, drawOwnTile);
  fitHands();
  drawLine(picture);
}

/** @param {() => void} [afterwards] called when the line has been drawn again */
export function followTableSize(afterwards) {
  new ResizeObserver(() => {
    const { clientWidth, clientHeight } = byId("table");
    // A change that drawing has already allowed for must not cut its motion short.
    if (!drawn.picture || drawn.size === `${clientWidth} ${clientHeight}`) return;
    byId("line").classList.remove("easing");
    fitHands();
    drawLine(drawn.picture);
    afterwards?.();
  }).observe(byId("table"));
}
