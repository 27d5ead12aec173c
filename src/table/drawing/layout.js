// The shape of the line. Lengths are in cells: a tile is two cells by one, and y grows downwards.

/** @import { Tile } from "../types.js" */

/** @typedef {{x: number, y: number, width: number, height: number}} Box */
/** @typedef {{width: number, height: number}} Size */
/** @typedef {Box & {dx: number, dy: number}} Place A tile's box, and the line's direction there. */

/**
 * @param {Box[]} boxes at least one
 * @returns {Box}
 */
export function boundsOf(boxes) {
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
export function fitScale(bounds, room, limit) {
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
 * Bends a line into rows, choosing the bends that leave the tiles largest. The opening tile is at the origin.
 * It never bends at a double, so a double lies across both its neighbours.
 * @param {Tile[]} line from its left end to its right end
 * @param {number} opener the index of the first tile played
 * @param {Size} room
 * @param {number} limit the largest size of a cell
 * @returns {Place[]}
 */
export function layOutLine(line, opener, room, limit) {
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
      best = places;
      bestScore = score;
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

  const origin = { x: 0, y: 0, width: 0, height: 0, dx: 1, dy: 0 };
  extend([placeAfter(origin, doubles[0], 1, 0)], 1, 0);
  // Beside the opening tile, the left end should be on the left.
  if (best[opener].dx < 0) best = best.map((place) => ({ ...place, x: -place.x - place.width, dx: -place.dx }));
  return best.map((place) => ({ ...place, x: place.x - best[opener].x, y: place.y - best[opener].y }));
}

/**
 * Where the marks of the left and the right end go: just beyond the open edge, where the next tile would be.
 * @param {Place[]} places at least one
 * @returns {Box[]}
 */
export function endMarks(places) {
  const size = 0.8;
  const overlap = 0.1;
  /** @type {(place: Place, way: 1 | -1) => Box} `way` is 1 in the line's direction, and -1 against it. */
  const mark = ({ x, y, width, height, dx, dy }, way) => {
    const middleX = x + width / 2 + way * dx * (width / 2 + size / 2 - overlap);
    const middleY = y + height / 2 + way * dy * (height / 2 + size / 2 - overlap);
    return { x: middleX - size / 2, y: middleY - size / 2, width: size, height: size };
  };
  return [mark(places[0], -1), mark(places[places.length - 1], 1)];
}
