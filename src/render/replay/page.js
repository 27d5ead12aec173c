/* global snake, boundsOf, fitScale, drawTile, toggleSound, playClick, playKnock, playChime, playFanfare */
// The player. It knows no rules: all it shows comes from folding the steps that the referee recorded.

/** @typedef {(Tile | null)[]} Hand */
/** @typedef {{type: "play", seat: number, tile: Tile, end: "left" | "right", laid: Tile}} Play */
/**
 * @typedef {{type: "round_end", result: keyof typeof RESULTS, seat: number | null, hands: Hand[], weights: number[],
 *   streaks: number[]}} RoundEnd
 * @typedef {{text: string} & (Play | RoundEnd | {type: "draw", seat: number, tile: Tile | null}
 *   | {type: "pass", seat: number} | {type: "forfeit", seat: number, streaks: number[]}
 *   | {type: "game_end", winner: number | null})} Step
 * @typedef {{number: number, stake: number, streaks: number[], boneyard: number, hands: Hand[], text: string,
 *   steps: Step[]}} Round
 * @typedef {{number: number, mode: string, rules: string[], target: number, players: string[], sides: number[],
 *   rounds: Round[]}} Game
 * @typedef {ReturnType<typeof fold>} Scene
 */

const RESULTS = { domino: "Domino!", dekabes: "Dekabès!", blocked: "Blocked", tie: "Tie" };
/** Counterclockwise from the viewed seat, by the number of seats less two. */
const CHAIRS = [["bottom", "top"], ["bottom", "right", "left"], ["bottom", "right", "top", "left"]];
const SPEEDS = [1, 2, 4, 0.5];
/** How long each kind of step stays up at normal speed, in milliseconds. */
const DWELL = { deal: 1500, play: 1100, draw: 650, pass: 1000, forfeit: 3000, round_end: 3800, game_end: 0 };
const FLIGHT_MS = 450;
/** Half a tile at its largest, in pixels. */
const CELL = 46;
/** Kept clear around the line, in pixels. The stake and the boneyard are written in the bottom margin. */
const MARGIN = { side: 4, top: 6, bottom: 20 };
/** A longer streak is written as a number. */
const MAX_STREAK_DOTS = 6;

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
const picker = (id) => /** @type {HTMLSelectElement} */ (byId(id));
const scrubber = /** @type {HTMLInputElement} */ (byId("scrub"));
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/** @type {{note: string | null, seat: number | null, games: Game[]}} */
const replay = JSON.parse(byId("data").textContent ?? "");
let game = replay.games[0];
let roundIndex = 0;
/** How many of the round's steps have happened. */
let position = 0;
/** The seat whose view is shown, or null for all hands. */
let viewer = replay.seat;
let speed = SPEEDS[0];
/** @type {number | null} Set while playing. */
let timer = null;
/** @type {Map<Play, Place>} */
let placeOf = new Map();

const currentRound = () => game.rounds[roundIndex];
/** @returns {Step | undefined} */
const latestStep = () => currentRound().steps[position - 1];
const atGameEnd = () => roundIndex === game.rounds.length - 1 && position === currentRound().steps.length;

/**
 * Strings become text nodes, which is what keeps a hostile name harmless.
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

/**
 * The table after the round's first `count` steps.
 * @param {number} count
 */
function fold(count) {
  const round = currentRound();
  const scene = {
    hands: round.hands.map((hand) => [...hand]),
    line: /** @type {Play[]} */ ([]),
    streaks: round.streaks,
    boneyard: round.boneyard,
    lastPlay: /** @type {Play | null} */ (null),
    ending: /** @type {RoundEnd | null} */ (null),
    champion: /** @type {number | null} */ (null),
  };
  for (const step of round.steps.slice(0, count)) {
    if (step.type === "play") {
      scene.hands[step.seat].splice(indexInHand(scene.hands[step.seat], step.tile), 1);
      scene.line.splice(step.end === "left" ? 0 : scene.line.length, 0, step);
      scene.lastPlay = step;
    } else if (step.type === "draw") {
      scene.hands[step.seat].push(step.tile);
      scene.boneyard -= 1;
    } else if (step.type === "round_end") {
      scene.hands = step.hands;
      scene.ending = step;
    } else if (step.type === "game_end") {
      scene.champion = step.winner;
    }
    if ("streaks" in step) scene.streaks = step.streaks;
  }
  return scene;
}

/**
 * @param {Hand} hand
 * @param {Tile} tile
 */
function indexInHand(hand, tile) {
  const index = hand.findIndex((held) => held?.includes(tile[0]) && held[0] + held[1] === tile[0] + tile[1]);
  return index >= 0 ? index : hand.lastIndexOf(null);
}

/** @param {number} seat */
const isFaceUp = (seat) => viewer === null || viewer === seat;

/** @param {Scene} scene */
function drawScore(scene) {
  const rows = scene.streaks.map((streak, side) => {
    const names = game.players.filter((_, seat) => game.sides[seat] === side).join(" & ");
    const dots = Array.from({ length: game.target }, (_, index) => element("i", index < streak ? "won" : ""));
    const tally = element("span", "streak", ...(game.target > MAX_STREAK_DOTS ? [`${streak}/${game.target}`] : dots));
    tally.setAttribute("role", "img");
    tally.title = `Streak ${streak} of ${game.target}`;
    const row = element("li", side === scene.champion ? "champion" : "", element("span", "name", names), tally);
    row.dataset.side = String(side);
    return row;
  });
  byId("score").replaceChildren(...rows);
}

/** @param {Scene} scene */
function drawSeats(scene) {
  const step = latestStep();
  const seats = game.players.length;
  const earlier = game.rounds.slice(0, roundIndex).flatMap((round) => round.steps);
  const forfeits = [...earlier, ...currentRound().steps.slice(0, position)].filter((past) => past.type === "forfeit");
  for (const old of document.querySelectorAll(".seat")) old.remove();
  game.players.forEach((name, seat) => {
    const acting = !scene.ending && step !== undefined && "seat" in step && step.seat === seat;
    const plate = element("div", "plate", element("span", "number", `${seat}`), element("span", "name", name));
    if (acting && step.type !== "play") plate.append(element("span", "badge", step.type));
    plate.title = `Seat ${seat}: ${name}`;
    const tiles = scene.hands[seat].map((tile) => drawTile(scene.ending || isFaceUp(seat) ? tile : null, true));
    const hand = element("div", "hand", ...tiles);
    if (scene.ending) {
      const { weights, result } = scene.ending;
      const weight = `${weights[seat]} ${weights[seat] === 1 ? "pip" : "pips"}`;
      hand.append(element("span", "badge", tiles.length > 0 ? weight : RESULTS[result]));
    }
    const chair = CHAIRS[seats - 2][(seat - (viewer ?? 0) + seats) % seats];
    const node = element("div", `seat ${chair}`, plate, hand);
    node.id = `seat-${seat}`;
    node.dataset.side = String(game.sides[seat]);
    node.classList.toggle("acting", acting);
    node.classList.toggle("winner", scene.ending?.seat === seat);
    node.classList.toggle("forfeited", forfeits.some((forfeit) => forfeit.seat === seat));
    byId("felt").append(node);
  });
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
  if (placeOf.size === 0) {
    const { steps } = currentRound();
    const { line } = fold(steps.length);
    const opener = steps.find((step) => step.type === "play");
    const places = snake(line.map((play) => play.laid), line.findIndex((play) => play === opener), room, CELL);
    placeOf = new Map(line.map((play, index) => [play, places[index]]));
  }
  const places = scene.line.map((play) => /** @type {Place} */ (placeOf.get(play)));
  const tiles = scene.line.map((play, index) => {
    const { x, y, width, height, dx } = places[index];
    const tile = drawTile(dx < 0 ? [play.laid[1], play.laid[0]] : play.laid, height > width);
    tile.classList.toggle("latest", play === scene.lastPlay);
    const pixels = Object.entries({ left: x, top: y, width, height });
    for (const [property, cells] of pixels) tile.style.setProperty(property, `${cells * CELL}px`);
    return tile;
  });
  byId("line").replaceChildren(...tiles);
  if (tiles.length === 0) return;
  const bounds = boundsOf(places);
  const scale = fitScale(bounds, room, CELL);
  const x = MARGIN.side + room.width / 2 - (bounds.x + bounds.width / 2) * scale;
  const y = MARGIN.top + room.height / 2 - (bounds.y + bounds.height / 2) * scale;
  byId("line").style.transform = `translate(${x}px, ${y}px) scale(${scale / CELL})`;
}

function drawControls() {
  const { steps } = currentRound();
  scrubber.max = String(steps.length);
  scrubber.value = String(position);
  scrubber.setAttribute("aria-valuetext", `Step ${position} of ${steps.length}`);
  picker("round").selectedIndex = roundIndex;
  byId("play").classList.toggle("active", timer !== null);
  byId("play").setAttribute("aria-label", timer === null ? "Play" : "Pause");
  byId("start").hidden = timer !== null || position > 0;
}

/** @param {boolean} [gliding] whether the zoom eases to its new setting */
function draw(gliding = false) {
  const round = currentRound();
  const scene = fold(position);
  for (const animation of byId("banner").getAnimations()) animation.cancel();
  byId("line").classList.toggle("gliding", gliding && scene.line.length > 1);
  const lines = (latestStep() ?? round).text.match(/[^\n]*\n|[^\n]+/g) ?? [];
  byId("caption").replaceChildren(...lines.map((line) => element("span", "", line)));
  byId("stake").textContent = round.stake > 1 ? `Stake ×${round.stake}` : "";
  byId("boneyard").textContent = round.boneyard > 0 ? `Boneyard: ${scene.boneyard}` : "";
  drawScore(scene);
  drawSeats(scene);
  drawLine(scene);
  drawControls();
}

/**
 * Slides a tile to where it is, from the middle of `origin`.
 * @param {Element | null} tile
 * @param {DOMRect} origin
 * @param {number} duration
 */
function fly(tile, origin, duration) {
  if (!tile || duration === 0) return;
  const target = tile.getBoundingClientRect();
  const zoom = target.width / parseFloat(getComputedStyle(tile).width);
  const x = (origin.x + origin.width / 2 - target.x - target.width / 2) / zoom;
  const y = (origin.y + origin.height / 2 - target.y - target.height / 2) / zoom;
  const turn = target.width > target.height ? 90 : 0;
  tile.animate([
    { transform: `translate(${x}px, ${y}px) rotate(${turn}deg) scale(0.7)`, zIndex: 1, easing: "ease-out" },
    { transform: "translate(0, -8px) rotate(0deg) scale(1.2)", offset: 0.8, easing: "ease-in" },
    { transform: "none", zIndex: 1 },
  ], duration);
}

/** @param {RoundEnd["result"]} result */
function announce(result) {
  if (result === "dekabes") playFanfare();
  else playChime();
  if (reducedMotion.matches) return;
  const banner = byId("banner");
  banner.textContent = RESULTS[result];
  banner.className = result;
  banner.animate([
    { opacity: 0, transform: "scale(0.3) rotate(-14deg)" },
    { opacity: 1, transform: "scale(1.08) rotate(-4deg)", offset: 0.1 },
    { opacity: 1, transform: "scale(1) rotate(-4deg)", offset: 0.16 },
    { opacity: 1, transform: "scale(1) rotate(-4deg)", offset: 0.85 },
    { opacity: 0, transform: "scale(1) rotate(-4deg)" },
  ], (result === "dekabes" ? 2600 : 1600) / speed);
}

/**
 * @param {number} round an index into the game's rounds
 * @param {number} step cut down to the round's length
 */
function seek(round, step) {
  if (!game.rounds[round]) return;
  if (round !== roundIndex) placeOf.clear();
  roundIndex = round;
  position = Math.min(step, currentRound().steps.length);
  draw();
}

function stepBack() {
  if (position > 0) seek(roundIndex, position - 1);
  else seek(roundIndex - 1, Infinity);
}

/** The one way forward with motion and sound; seeking is instant and silent. */
function stepForward() {
  const step = currentRound().steps[position];
  if (!step) return seek(roundIndex + 1, 0);
  const flight = reducedMotion.matches ? 0 : FLIGHT_MS / Math.max(1, speed);
  let origin = byId("boneyard").getBoundingClientRect();
  if (step.type === "play") {
    // A face-down tile always leaves from the end, since its place in a sorted hand would give away the others.
    const index = isFaceUp(step.seat) ? indexInHand(fold(position).hands[step.seat], step.tile) : -1;
    origin = [...byId(`seat-${step.seat}`).querySelectorAll(".tile")].at(index)?.getBoundingClientRect() ?? origin;
  }
  position += 1;
  draw(true);
  if (step.type === "play") {
    fly(byId("line").querySelector(".latest"), origin, flight);
    playClick(flight / 1000);
  } else if (step.type === "draw") {
    fly(byId(`seat-${step.seat}`).querySelector(".tile:last-child"), origin, flight);
  } else if (step.type === "pass") {
    playKnock();
  } else if (step.type === "round_end") {
    announce(step.result);
  }
}

function pause() {
  if (timer !== null) clearTimeout(timer);
  timer = null;
  drawControls();
}

function playOn() {
  stepForward();
  if (atGameEnd()) return pause();
  timer = setTimeout(playOn, DWELL[latestStep()?.type ?? "deal"] / speed);
  drawControls();
}

function togglePlay() {
  if (timer !== null) return pause();
  if (atGameEnd()) seek(0, 0);
  playOn();
}

/**
 * Wraps an action that takes over from playback.
 * @param {() => void} action
 */
const byHand = (action) => () => {
  action();
  pause();
};

function switchSound() {
  const on = toggleSound();
  byId("sound").classList.toggle("active", on);
  byId("sound").setAttribute("aria-pressed", String(on));
  playClick(0);
}

/** @param {number} index */
function openGame(index) {
  game = replay.games[index];
  if (viewer !== null && viewer >= game.players.length) viewer = null;
  byId("setup").textContent = [game.mode, ...game.rules].join(" · ");
  picker("round").replaceChildren(...game.rounds.map((round) => new Option(`Round ${round.number}`)));
  const views = game.players.map((name, seat) => new Option(`Seat ${seat}: ${name}`, String(seat)));
  picker("view").replaceChildren(new Option("All hands", "all"), ...views);
  picker("view").value = String(viewer ?? "all");
  placeOf.clear();
  seek(0, 0);
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  " ": togglePlay,
  arrowleft: byHand(stepBack),
  arrowright: byHand(stepForward),
  home: byHand(() => seek(roundIndex, 0)),
  end: byHand(() => seek(roundIndex, Infinity)),
  p: byHand(() => seek(roundIndex - 1, 0)),
  n: byHand(() => seek(roundIndex + 1, 0)),
  m: switchSound,
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const { key, target } = event;
  const action = KEYS[key.toLowerCase()];
  // Pickers, buttons and the browser keep the keys that already mean something to them.
  const taken = target instanceof HTMLSelectElement || (key === " " && target instanceof HTMLButtonElement);
  if (!action || taken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

function listen() {
  byId("play").onclick = togglePlay;
  byId("start").onclick = togglePlay;
  byId("back").onclick = byHand(stepBack);
  byId("forward").onclick = byHand(stepForward);
  byId("sound").onclick = switchSound;
  byId("speed").onclick = () => {
    speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
    byId("speed").textContent = `${speed}×`;
  };
  // A clicked button does not take the focus, so Space goes on meaning play or pause.
  for (const button of document.querySelectorAll("button")) {
    button.onmousedown = (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    };
  }
  scrubber.oninput = byHand(() => seek(roundIndex, scrubber.valueAsNumber));
  picker("game").onchange = byHand(() => openGame(picker("game").selectedIndex));
  picker("round").onchange = byHand(() => seek(picker("round").selectedIndex, 0));
  picker("view").onchange = () => {
    viewer = picker("view").value === "all" ? null : Number(picker("view").value);
    draw();
  };
  document.addEventListener("keydown", onKey);
  new ResizeObserver(() => {
    placeOf.clear();
    byId("line").classList.remove("gliding");
    drawLine(fold(position));
  }).observe(byId("table"));
}

byId("note").textContent = replay.note;
replay.games = replay.games.filter(({ rounds }) => rounds.length > 0);
if (replay.games.length > 0) {
  picker("game").replaceChildren(...replay.games.map(({ number }) => new Option(`Game ${number}`)));
  picker("view").disabled = replay.seat !== null;
  openGame(0);
  listen();
} else {
  byId("caption").textContent = "There is no round to show.";
  for (const unused of document.querySelectorAll(".pickers, #felt, footer")) unused.remove();
}
