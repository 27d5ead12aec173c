/* global say */
/* exported layOutLine, boundsOf, fitScale, endMarks, drawTile */
// The shape of the line and of a tile. Lengths are in cells: a tile is two cells by one, and y grows downwards.

/** @typedef {[number, number]} Tile */
/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Box & {dx: number, dy: number}} Place A tile's box, and the line's direction there. */

/**
 * @param {Box[]} boxes at least one
 * @returns {Box}
 */
function boundsOf(boxes) {
  const x = Math.min(...boxes.map((box) => box.x));
  const y = Math.min(...boxes.map((box) => box.y));
  const right = Math.max(...boxes.map((box) => box.x + box.width));
  const bottom = Math.max(...boxes.map((box) => box.y + box.height));
  return { x, y, width: right - x, height: bottom - y };
}

/**
 * The largest size of a cell, up to `limit`, at which `bounds` fits in `room`.
 * @param {Size} bounds
 * @param {Size} room
 * @param {number} limit
 */
function fitScale(bounds, room, limit) {
  return Math.min(limit, room.width / bounds.width, room.height / bounds.height);
}

/**
 * Where a tile goes after `last`, running in the direction (dx, dy).
 * @param {Place} last
 * @param {boolean} double
 * @param {number} dx
 * @param {number} dy
 * @returns {Place}
 */
function placeAfter(last, double, dx, dy) {
  const upright = (dy !== 0) !== double;
  const [width, height] = upright ? [1, 2] : [2, 1];
  if (dy !== 0) {
    // A tile that turns down goes under the far half of the row's last tile.
    const middle = last.x + last.width / 2 + last.dx / 2;
    return { x: middle - width / 2, y: last.y + last.height, width, height, dx, dy };
  }
  if (last.dy !== 0) {
    // A new row starts under the tile that turned down, so rows are three cells apart and doubles cannot overlap.
    return { x: dx > 0 ? last.x : last.x - 1, y: last.y + last.height, width, height, dx, dy };
  }
  const x = dx > 0 ? last.x + last.width : last.x - width;
  return { x, y: last.y + (last.height - height) / 2, width, height, dx, dy };
}

/**
 * Bends a round's whole line into rows, choosing the bends that leave the tiles largest. Laying out the finished line
 * means that no tile has to move later. It never bends at a double, so a double lies across both its neighbours.
 * @param {Tile[]} line from its left end to its right end
 * @param {number} opener the index of the first tile played
 * @param {Size} room
 * @param {number} limit the largest size of a cell
 * @returns {Place[]}
 */
function layOutLine(line, opener, room, limit) {
  if (line.length === 0) return [];
  const doubles = line.map(([a, b]) => a === b);
  /** @type {Place[]} */
  let best = [];
  let bestScore = -Infinity;

  /**
   * @param {Place[]} places
   * @param {number} heading 1 if the latest row runs right, -1 if left
   * @param {number} bends
   */
  function extend(places, heading, bends) {
    // The score only falls as tiles are added, so a layout that is already worse than the best can be dropped.
    const score = fitScale(boundsOf(places), room, limit) * 0.98 ** bends;
    if (score <= bestScore) return;
    const index = places.length;
    if (index === line.length) {
      [best, bestScore] = [places, score];
      return;
    }
    const last = places[index - 1];
    const mayBend = !doubles[index - 1] && !doubles[index];
    /** @type {(dx: number, dy: number) => Place[]} */
    const withNext = (dx, dy) => [...places, placeAfter(last, doubles[index], dx, dy)];
    if (last.dy === 0) {
      extend(withNext(heading, 0), heading, bends);
      if (mayBend && places[index - 2]?.dy === 0) extend(withNext(0, 1), heading, bends + 1);
    } else if (mayBend) {
      extend(withNext(-heading, 0), -heading, bends);
    } else {
      extend(withNext(0, 1), heading, bends);
    }
  }

  extend([placeAfter({ x: 0, y: 0, width: 0, height: 0, dx: 1, dy: 0 }, doubles[0], 1, 0)], 1, 0);
  // Beside the opening tile, the left end should be on the left.
  return best[opener].dx < 0 ? best.map((place) => ({ ...place, x: -place.x - place.width, dx: -place.dx })) : best;
}

/**
 * Where the marks of the left and the right end go: on the open edge, clear of its pips.
 * @param {Place[]} places at least one
 * @returns {Box[]}
 */
function endMarks(places) {
  const size = 0.5;
  /** @type {(place: Place, way: number) => Box} */
  const mark = ({ x, y, width, height, dx, dy }, way) => ({
    x: x + (width - size + way * dx * (width + size / 2)) / 2,
    y: y + (height - size + way * dy * (height + size / 2)) / 2,
    width: size,
    height: size,
  });
  return [mark(places[0], -1), mark(places[places.length - 1], 1)];
}

/** Where each number's pips are on an upright half, as cells of a 3 by 3 grid in reading order. */
const PIPS = [[], [4], [2, 6], [2, 4, 6], [0, 2, 6, 8], [0, 2, 4, 6, 8], [0, 2, 3, 5, 6, 8]];

/**
 * @param {string} tag
 * @param {Record<string, string | number>} attributes
 */
function shape(tag, attributes) {
  const node = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [key, value] of Object.entries(attributes)) node.setAttribute(key, String(value));
  return node;
}

/**
 * @param {Tile | null} tile its top or left half first, or null for a tile face down
 * @param {boolean} upright
 */
function drawTile(tile, upright) {
  const [width, height] = upright ? [100, 200] : [200, 100];
  const svg = shape("svg", {
    class: tile ? "tile" : "tile back",
    viewBox: `0 0 ${width} ${height}`,
    role: "img",
    "aria-label": tile ? tile.join("-") : say("hidden-tile"),
  });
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
