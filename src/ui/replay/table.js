/* global layOutLine, boundsOf, fitScale, endMarks, drawTile, byId, say, cursor, currentRound, latestStep, sceneAfter, isFaceUp */
/* exported drawTable, redrawLine */
// Draws the table at the current step.

/** For two, three and four seats: where each is drawn, counterclockwise from the viewed seat. */
const SEAT_POSITIONS = [["bottom", "top"], ["bottom", "right", "left"], ["bottom", "right", "top", "left"]];
/** Half a tile at its largest, in pixels. */
const CELL = 46;
/** Kept clear around the line, in pixels. The stake and the boneyard are written in the bottom margin. */
const MARGIN = { side: 4, top: 6, bottom: 20 };
/** A longer streak is written as a number. */
const MAX_STREAK_DOTS = 6;

/** The layout of one round's whole line. */
let layout = { round: /** @type {Round | null} */ (null), placeOf: /** @type {Map<Play, Place>} */ (new Map()) };

/**
 * Strings become text nodes, so a player's name is never read as HTML.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** @param {Scene} scene */
function drawScore(scene) {
  const { players, sides, target } = cursor.game;
  const rows = scene.streaks.map((streak, side) => {
    const names = players.filter((_, seat) => sides[seat] === side).join(" & ");
    const dots = Array.from({ length: target }, (_, index) => element("i", index < streak ? "won" : ""));
    const tally = element("span", "streak", ...(target > MAX_STREAK_DOTS ? [`${streak}/${target}`] : dots));
    tally.setAttribute("role", "img");
    tally.title = say("streak", { streak, target });
    const row = element("li", side === scene.champion ? "champion" : "", element("span", "name", names), tally);
    row.dataset.side = String(side);
    return row;
  });
  byId("score").replaceChildren(...rows);
}

/** @param {Scene} scene */
function drawSeats(scene) {
  const step = latestStep();
  const seats = cursor.game.players.length;
  const earlier = cursor.game.rounds.slice(0, cursor.round).flatMap((round) => round.steps);
  const forfeits = [...earlier, ...currentRound().steps.slice(0, cursor.step)].filter((past) => past.type === "forfeit");
  for (const old of document.querySelectorAll(".seat")) old.remove();
  cursor.game.players.forEach((name, seat) => {
    const acting = !scene.ending && step !== undefined && "seat" in step && step.seat === seat;
    const label = element("div", "label", element("span", "number", `${seat}`), element("span", "name", name));
    if (acting && (step.type === "draw" || step.type === "pass" || step.type === "forfeit")) label.append(element("span", "badge", say(`did-${step.type}`)));
    label.title = say("seat", { seat, name });
    const tiles = scene.hands[seat].map((tile) => drawTile(scene.ending || isFaceUp(seat) ? tile : null, true));
    const hand = element("div", "hand", ...tiles);
    if (scene.ending) {
      const { weights, result } = scene.ending;
      const weight = say("weight", { weight: weights[seat] });
      hand.append(element("span", "badge", tiles.length > 0 ? weight : say(`result-${result}`)));
    }
    const position = SEAT_POSITIONS[seats - 2][(seat - (cursor.viewer ?? 0) + seats) % seats];
    const node = element("div", `seat ${position}`, label, hand);
    node.id = `seat-${seat}`;
    node.dataset.side = String(cursor.game.sides[seat]);
    node.classList.toggle("acting", acting);
    node.classList.toggle("winner", scene.ending?.seat === seat);
    node.classList.toggle("forfeited", forfeits.some((forfeit) => forfeit.seat === seat));
    byId("felt").append(node);
  });
}

/**
 * @param {HTMLElement | SVGElement} node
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
 * @param {number} end
 */
function drawEndMark(box, end) {
  const mark = element("span", "end", [say("left-mark"), say("right-mark")][end]);
  mark.title = [say("left-end"), say("right-end")][end];
  return setBox(mark, box);
}

/**
 * Draws the tiles laid so far, and zooms to fit them.
 * @param {Scene} scene
 */
function drawLine(scene) {
  const { clientWidth, clientHeight } = byId("table");
  const room = {
    width: Math.max(1, clientWidth - 2 * MARGIN.side),
    height: Math.max(1, clientHeight - MARGIN.top - MARGIN.bottom),
  };
  if (layout.round !== currentRound()) {
    const { steps } = currentRound();
    const { line } = sceneAfter(steps.length);
    const opener = steps.find((step) => step.type === "play");
    const places = layOutLine(line.map((play) => play.laid), line.findIndex((play) => play === opener), room, CELL);
    layout = { round: currentRound(), placeOf: new Map(line.map((play, index) => [play, places[index]])) };
  }
  const places = scene.line.map((play) => /** @type {Place} */ (layout.placeOf.get(play)));
  const tiles = scene.line.map((play, index) => {
    const { width, height, dx } = places[index];
    const tile = drawTile(dx < 0 ? [play.laid[1], play.laid[0]] : play.laid, height > width);
    tile.classList.toggle("latest", play === scene.lastPlay);
    return setBox(tile, places[index]);
  });
  byId("line").replaceChildren(...tiles);
  if (tiles.length === 0) return;
  if (!scene.ending) byId("line").append(...endMarks(places).map(drawEndMark));
  const bounds = boundsOf(places);
  const scale = fitScale(bounds, room, CELL);
  const x = MARGIN.side + room.width / 2 - (bounds.x + bounds.width / 2) * scale;
  const y = MARGIN.top + room.height / 2 - (bounds.y + bounds.height / 2) * scale;
  byId("line").style.transform = `translate(${x}px, ${y}px) scale(${scale / CELL})`;
}

/** @param {boolean} easing whether the zoom eases to its new setting */
function drawTable(easing) {
  const round = currentRound();
  const scene = sceneAfter(cursor.step);
  for (const animation of byId("banner").getAnimations()) animation.cancel();
  byId("line").classList.toggle("easing", easing && scene.line.length > 1);
  const lines = (latestStep() ?? round).text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  byId("caption").replaceChildren(...lines.map((line) => element("span", "", line)));
  byId("stake").textContent = round.stake > 1 ? say("stake", { stake: round.stake }) : "";
  byId("boneyard").textContent = round.boneyard > 0 ? say("boneyard", { tiles: scene.boneyard }) : "";
  drawScore(scene);
  drawSeats(scene);
  drawLine(scene);
}

/** Lays the line out again, for a table of a new size. */
function redrawLine() {
  layout.round = null;
  byId("line").classList.remove("easing");
  drawLine(sceneAfter(cursor.step));
}
