/* global replay, cursor, currentRound, latestStep, atRoundEnd, atGameEnd, currentScene, currentCaption, byId */
/* global allOf, field, pageData, say, animateStep, switchSound, setUpSound, showCaption, drawTable */
/* global followTableSize */
// The controls, playback, and the link to a position.

const SPEEDS = [1, 2, 4, 0.5];
/** How long each kind of step is shown at normal speed, in milliseconds. */
const STEP_MS = { deal: 1500, play: 1100, draw: 650, pass: 1000, forfeit: 3000, round_end: 3800, game_end: 0 };

let speed = SPEEDS[0];
/** @type {number | null} Set while playing. */
let timer = null;

/** The part of the address that leads back to this position. */
function positionHash() {
  const position = { game: cursor.game.number, round: currentRound().number, step: cursor.step, seat: cursor.viewer };
  return `#${Object.entries(position).flatMap(([key, value]) => (value === null ? [] : [`${key}=${value}`])).join("&")}`;
}

function drawPlayback() {
  const { steps } = currentRound();
  field("scrub").max = String(steps.length);
  field("scrub").value = String(cursor.step);
  field("scrub").setAttribute("aria-valuetext", say("step", { step: cursor.step, steps: steps.length }));
  field("round").selectedIndex = cursor.round;
  byId("play").classList.toggle("active", timer !== null);
  byId("play").setAttribute("aria-label", timer === null ? say("play") : say("pause"));
  byId("start").hidden = timer !== null || cursor.step > 0;
  byId("link").setAttribute("href", positionHash());
}

/** @param {boolean} [easing] */
function drawPosition(easing = false) {
  showCaption(currentCaption());
  drawTable(currentScene(), easing);
  drawPlayback();
}

/**
 * @param {number} round an index into the game's rounds
 * @param {number} step clamped to the round's length
 */
function seek(round, step) {
  if (!cursor.game.rounds[round]) return;
  cursor.round = round;
  cursor.step = Math.max(0, Math.min(step, currentRound().steps.length));
  byId("banner").getAnimations().forEach((animation) => animation.cancel());
  drawPosition();
}

function stepBack() {
  if (cursor.step > 0) seek(cursor.round, cursor.step - 1);
  else seek(cursor.round - 1, Infinity);
}

/** Only this has motion and sound; seeking is instant and silent. */
function stepForward() {
  if (atGameEnd()) return;
  if (atRoundEnd()) return animateStep({ type: "round_start" }, speed, () => seek(cursor.round + 1, 0));
  animateStep(currentRound().steps[cursor.step], speed, () => {
    cursor.step += 1;
    drawPosition(true);
  });
}

/** Also puts the position in the address bar. Browsers limit how often that may be done, so it is not done in play. */
function pause() {
  if (timer !== null) clearTimeout(timer);
  timer = null;
  drawPlayback();
  if (location.hash !== positionHash()) history.replaceState(null, "", positionHash());
}

/** @param {() => boolean} isFarEnough */
function playUntil(isFarEnough) {
  stepForward();
  if (isFarEnough()) return pause();
  timer = setTimeout(() => playUntil(isFarEnough), STEP_MS[latestStep()?.type ?? "deal"] / speed);
  drawPlayback();
}

function togglePlay() {
  if (timer !== null) return pause();
  if (atGameEnd()) seek(0, 0);
  playUntil(atGameEnd);
}

/**
 * Wraps an action so that it also pauses playback.
 * @param {() => void} action
 */
const thenPause = (action) => () => {
  action();
  pause();
};

/** @param {Game} game */
function describeGame({ number, labels, sides, rounds }) {
  const side = (/** @type {number} */ index) => labels.filter((_, seat) => sides[seat] === index).join(" & ");
  const last = rounds.at(-1)?.steps.at(-1);
  const listed = { game: number, players: [...new Set(sides)].map(side).join(" · ") };
  const winner = last?.type === "game_end" ? last.winner : null;
  return winner === null ? say("game", listed) : say("game-with-winner", { ...listed, winner: side(winner) });
}

/** @param {number} index */
function openGame(index) {
  cursor.game = replay.games[index];
  if (cursor.viewer !== null && cursor.viewer >= cursor.game.players.length) cursor.viewer = null;
  byId("setup").textContent = [say(`mode-${cursor.game.mode}`), ...cursor.game.rules].join(" · ");
  field("game").selectedIndex = index;
  field("round").replaceChildren(...cursor.game.rounds.map((round) => new Option(say("round", { round: round.number }))));
  const views = cursor.game.labels.map((name, seat) => new Option(say("seat", { seat, name }), String(seat)));
  field("view").replaceChildren(new Option(say("all-hands"), "all"), ...views);
  field("view").value = String(cursor.viewer ?? "all");
  seek(0, 0);
}

/** Goes as near to the position in the address as this page can. */
function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const indexOf = (/** @type {{number: number}[]} */ items, /** @type {string} */ key) =>
    Math.max(0, items.findIndex(({ number }) => String(number) === link.get(key)));
  cursor.viewer = replay.seat ?? (/^[0-3]$/.test(link.get("seat") ?? "") ? Number(link.get("seat")) : null);
  openGame(indexOf(replay.games, "game"));
  seek(indexOf(cursor.game.rounds, "round"), parseInt(link.get("step") ?? "") || 0);
}

/** @param {MouseEvent} event */
async function copyLink(event) {
  event.preventDefault();
  pause();
  const isCopied = await navigator.clipboard?.writeText(location.href).then(() => true, () => false);
  showCaption([isCopied ? say("link-copied") : say("link-is-in-address-bar")]);
}

/** @type {Record<string, (() => void) | undefined>} */
const REPLAY_KEYS = {
  " ": togglePlay,
  arrowleft: thenPause(stepBack),
  arrowright: thenPause(stepForward),
  home: thenPause(() => seek(cursor.round, 0)),
  end: thenPause(() => seek(cursor.round, Infinity)),
  p: thenPause(() => seek(cursor.round - 1, 0)),
  n: thenPause(() => seek(cursor.round + 1, 0)),
  m: switchSound,
};

/** @param {KeyboardEvent} event */
function onReplayKey(event) {
  const { key, target } = event;
  const action = REPLAY_KEYS[key.toLowerCase()];
  // A picker keeps Up, Down and Enter, and a button keeps Space.
  if (!action || (key === " " && target instanceof HTMLButtonElement) || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

function setUpReplay() {
  byId("play").onclick = togglePlay;
  byId("start").onclick = () => playUntil(atRoundEnd);
  byId("back").onclick = thenPause(stepBack);
  byId("forward").onclick = thenPause(stepForward);
  byId("link").onclick = copyLink;
  // A server's copy of the page has the game only in this tab.
  byId("link").hidden = pageData.games === null;
  byId("exit").hidden = pageData.games !== null;
  byId("speed").onclick = () => {
    speed = SPEEDS[(SPEEDS.indexOf(speed) + 1) % SPEEDS.length];
    byId("speed").textContent = `${speed}×`;
  };
  // A clicked button does not take the focus, so Space goes on meaning play or pause.
  for (const button of allOf("button")) {
    button.onmousedown = (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    };
  }
  field("scrub").oninput = () => {
    if (timer !== null) clearTimeout(timer);
    timer = null;
    seek(cursor.round, field("scrub").valueAsNumber);
  };
  field("scrub").onchange = pause;
  field("game").replaceChildren(...replay.games.map((game) => new Option(describeGame(game))));
  field("game").onchange = thenPause(() => openGame(field("game").selectedIndex));
  field("round").onchange = thenPause(() => seek(field("round").selectedIndex, 0));
  field("view").disabled = replay.seat !== null;
  field("view").onchange = () => {
    cursor.viewer = field("view").value === "all" ? null : Number(field("view").value);
    drawPosition();
    if (timer === null) pause();
  };
  document.addEventListener("keydown", onReplayKey);
  window.addEventListener("hashchange", thenPause(followLink));
  setUpSound(false);
  followTableSize();
  followLink();
}

byId("note").textContent = replay.note;
byId("note").onclick = () => byId("note").replaceChildren();
if (replay.games.length > 0) {
  setUpReplay();
} else {
  showCaption([say("no-round")]);
  for (const unused of allOf(".pickers, #felt, footer")) unused.remove();
}
