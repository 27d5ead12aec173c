/* global byId, allOf, say, element, boundsOf, fitScale, layOutLine, endMarks, drawTile */
/* exported showCaption, drawTable, followTableSize */
// Draws a scene. It knows no rules: the referee says what is where.

/** @typedef {(Tile | null)[]} Hand */
/** @typedef {{result: "domino" | "dekabes" | "blocked" | "tie", seat: number | null, weights: number[]}} Ending */
/**
 * @typedef {object} SeatView
 * @property {string} name
 * @property {number} side
 * @property {Hand} hand with a null for each tile that is face down
 * @property {boolean} forfeited
 * @property {string} [note] a few words under the name
 * @property {string} [aside] a word or a figure beside it
 * @property {string | null} [bot] the bot at a seat that is named for its place
 */
/**
 * @typedef {object} Scene
 * @property {SeatView[]} seats
 * @property {number} viewer the seat at the bottom
 * @property {Tile[]} line from its left end to its right end
 * @property {{line: Tile[], before: number}} [finished] the line as it will end, with `before` more tiles on the left.
 *   Laying that out means that no tile has to move later.
 * @property {number} opener the index in `line` of the first tile played
 * @property {number | null} latest that of the last
 * @property {number[]} streaks
 * @property {number} target
 * @property {number} stake
 * @property {number | null} boneyard
 * @property {number | null} acting
 * @property {Ending | null} ending
 * @property {number | null} champion
 */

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
  scene: /** @type {Scene | null} */ (null),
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
  const sharedWith = (/** @type {string} */ other) => letters.findIndex((letter, at) => letter !== [...other][at]);
  const cut = Math.max(...others.map(sharedWith)) - 2;
  if (cut < 4) return element("span", "name", name);
  const [start, rest] = [letters.slice(0, cut), letters.slice(cut)].map((part) => element("span", "", part.join("")));
  return element("span", "name split", start, rest);
}

/** @param {Scene} scene */
function drawScore({ seats, streaks, target, champion }) {
  const names = seats.map(({ name }) => name);
  const rows = streaks.map((streak, side) => {
    const members = seats.filter((seat) => seat.side === side).flatMap(({ name }) => [" & ", drawName(name, names)]);
    const dots = Array.from({ length: target }, (_, index) => element("i", index < streak ? "won" : ""));
    const tally = element("span", "streak", ...(target > MAX_STREAK_DOTS ? [`${streak}/${target}`] : dots));
    tally.setAttribute("role", "img");
    tally.title = say("streak", { streak, target });
    const row = element("li", side === champion ? "champion" : "", element("span", "names", ...members.slice(1)), tally);
    row.dataset.side = String(side);
    return row;
  });
  byId("score").replaceChildren(...rows);
}

/**
 * @param {Scene} scene
 * @param {(tile: Tile) => Element} drawOwnTile
 */
function drawSeats({ seats, viewer, acting, ending }, drawOwnTile) {
  const names = seats.map(({ name }) => name);
  for (const old of allOf(".seat")) old.remove();
  byId("felt").dataset.seats = String(seats.length);
  seats.forEach(({ name, side, hand, forfeited, note, aside, bot }, seat) => {
    const label = element("div", "label", drawName(name, names), element("span", "aside", aside ?? ""));
    label.title = say("seat", { seat, name: bot ? `${name} (${bot})` : name });
    const hasGoneOut = ending !== null && hand.length === 0;
    const remark = ending && (hasGoneOut ? say(`result-${ending.result}`) : say("weight", { weight: ending.weights[seat] }));
    const heading = element("div", "heading", label, element("span", ending ? "note badge" : "note", remark ?? note ?? ""));
    const tiles = element("div", "hand", ...hand.map((tile) => (tile && seat === viewer ? drawOwnTile(tile) : drawTile(tile, true))));
    // A screen reader is better told the count than "hidden tile" seven times.
    if (hand.includes(null)) Object.assign(tiles, { role: "img", ariaLabel: say("tiles-held", { tiles: hand.length }) });
    const position = SEAT_POSITIONS[seats.length - 2][(seat - viewer + seats.length) % seats.length];
    const node = element("div", `seat ${position}`, heading, tiles);
    node.id = `seat-${seat}`;
    node.dataset.side = String(side);
    node.classList.toggle("acting", acting === seat);
    node.classList.toggle("winner", ending?.seat === seat);
    node.classList.toggle("forfeited", forfeited);
    byId("felt").append(node);
  });
}

/** Gives each hand the number of rows that leaves its tiles largest. Its box stays the same, so nothing jumps. */
function fitHands() {
  const fits = allOf(".seat .hand").map((hand) => {
    const { clientWidth, clientHeight, childElementCount } = hand;
    const largest = parseFloat(getComputedStyle(hand).getPropertyValue("--largest"));
    const inRows = (/** @type {number} */ rows) => {
      const columns = Math.max(1, Math.ceil(childElementCount / rows));
      return { hand, columns, width: Math.min(largest, clientWidth / columns - HAND_GAP, ((clientHeight + HAND_GAP) / rows - HAND_GAP) / 2) };
    };
    return [1, 2, 3].map(inRows).reduce((best, next) => (next.width > best.width ? next : best));
  });
  for (const { hand, columns, width } of fits) {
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
 * The line bends, so the end that the caption calls left may lie anywhere.
 * @param {Box} box
 * @param {number} index
 */
function drawEndMark(box, index) {
  const mark = element("span", "end", [say("left-mark"), say("right-mark")][index]);
  mark.title = [say("left-end"), say("right-end")][index];
  mark.dataset.end = ["left", "right"][index];
  return setBox(mark, box);
}

/**
 * Draws the tiles laid so far, and zooms to fit them and the marks of their ends.
 * @param {Scene} scene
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
    Object.assign(drawn, { layout, places: layOutLine(finished.line, finished.before + opener, room, CELL) });
  }
  const places = drawn.places.slice(finished.before, finished.before + line.length);
  const tiles = line.map(([a, b], index) => {
    const { width, height, dx } = places[index];
    const tile = drawTile(dx < 0 ? [b, a] : [a, b], height > width);
    tile.classList.toggle("latest", index === latest);
    return setBox(tile, places[index]);
  });
  const marks = ending ? [] : endMarks(places);
  byId("line").replaceChildren(...tiles, ...marks.map(drawEndMark));
  const bounds = boundsOf([...places, ...marks]);
  const scale = fitScale(bounds, room, CELL);
  const x = MARGIN.side + room.width / 2 - (bounds.x + bounds.width / 2) * scale;
  const y = MARGIN.top + room.height / 2 - (bounds.y + bounds.height / 2) * scale;
  byId("line").style.transform = `translate(${x}px, ${y}px) scale(${scale / CELL})`;
}

/** @param {string[]} lines the first is the most important */
function showCaption(lines) {
  const spans = lines.map((line, index) => element("span", line.includes("\n") ? "report" : "", index < lines.length - 1 ? `${line}\n` : line));
  byId("caption").replaceChildren(...spans);
}

/**
 * Call it after the caption is set, as that takes its room from the table.
 * @param {Scene} scene
 * @param {boolean} easing whether the zoom eases to its new setting
 * @param {(tile: Tile) => Element} [drawOwnTile] for the hand at the bottom
 */
function drawTable(scene, easing, drawOwnTile = (tile) => drawTile(tile, true)) {
  drawn.scene = scene;
  if (!scene.ending) byId("banner").getAnimations().forEach((animation) => animation.cancel());
  byId("line").classList.toggle("easing", easing && scene.line.length > 1);
  byId("stake").textContent = scene.stake > 1 ? say("stake", { stake: scene.stake }) : "";
  byId("boneyard").textContent = scene.boneyard === null ? "" : say("boneyard", { tiles: scene.boneyard });
  drawScore(scene);
  drawSeats(scene, drawOwnTile);
  fitHands();
  drawLine(scene);
}

/** @param {() => void} [afterwards] called when the line has been drawn again */
function followTableSize(afterwards) {
  new ResizeObserver(() => {
    const { clientWidth, clientHeight } = byId("table");
    // A change that drawing has already allowed for must not cut its motion short.
    if (!drawn.scene || drawn.size === `${clientWidth} ${clientHeight}`) return;
    byId("line").classList.remove("easing");
    fitHands();
    drawLine(drawn.scene);
    afterwards?.();
  }).observe(byId("table"));
}
