/* global byId, say, replay, cursor, currentRound, latestStep, atGameEnd, drawTable, redrawLine, animateStep */
/* global toggleSound, playClick */
// The controls, and playback.

const SPEEDS = [1, 2, 4, 0.5];
/** How long each kind of step is shown at normal speed, in milliseconds. */
const STEP_MS = { deal: 1500, play: 1100, draw: 650, pass: 1000, forfeit: 3000, round_end: 3800, game_end: 0 };

/** @param {string} id */
const picker = (id) => /** @type {HTMLSelectElement} */ (byId(id));
const scrubber = /** @type {HTMLInputElement} */ (byId("scrub"));

let speed = SPEEDS[0];
/** @type {number | null} Set while playing. */
let timer = null;

function drawControls() {
  const { steps } = currentRound();
  scrubber.max = String(steps.length);
  scrubber.value = String(cursor.step);
  scrubber.setAttribute("aria-valuetext", say("step", { step: cursor.step, steps: steps.length }));
  picker("round").selectedIndex = cursor.round;
  byId("play").classList.toggle("active", timer !== null);
  byId("play").setAttribute("aria-label", timer === null ? say("play") : say("pause"));
  byId("start").hidden = timer !== null || cursor.step > 0;
}

/** @param {boolean} [easing] */
function draw(easing = false) {
  drawTable(easing);
  drawControls();
}

/**
 * @param {number} round an index into the game's rounds
 * @param {number} step clamped to the round's length
 */
function seek(round, step) {
  if (!cursor.game.rounds[round]) return;
  cursor.round = round;
  cursor.step = Math.min(step, currentRound().steps.length);
  draw();
}

function stepBack() {
  if (cursor.step > 0) seek(cursor.round, cursor.step - 1);
  else seek(cursor.round - 1, Infinity);
}

/** Only this has motion and sound; seeking is instant and silent. */
function stepForward() {
  const step = currentRound().steps[cursor.step];
  if (!step) return seek(cursor.round + 1, 0);
  animateStep(step, speed, () => {
    cursor.step += 1;
    draw(true);
  });
}

function pause() {
  if (timer !== null) clearTimeout(timer);
  timer = null;
  drawControls();
}

function playNextStep() {
  stepForward();
  if (atGameEnd()) return pause();
  timer = setTimeout(playNextStep, STEP_MS[latestStep()?.type ?? "deal"] / speed);
  drawControls();
}

function togglePlay() {
  if (timer !== null) return pause();
  if (atGameEnd()) seek(0, 0);
  playNextStep();
}

/**
 * Wraps an action so that it also pauses playback.
 * @param {() => void} action
 */
const thenPause = (action) => () => {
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
  cursor.game = replay.games[index];
  if (cursor.viewer !== null && cursor.viewer >= cursor.game.players.length) cursor.viewer = null;
  byId("setup").textContent = [cursor.game.mode, ...cursor.game.rules].join(" · ");
  picker("round").replaceChildren(...cursor.game.rounds.map((round) => new Option(say("round", { round: round.number }))));
  const views = cursor.game.players.map((name, seat) => new Option(say("seat", { seat, name }), String(seat)));
  picker("view").replaceChildren(new Option(say("all-hands"), "all"), ...views);
  picker("view").value = String(cursor.viewer ?? "all");
  seek(0, 0);
}

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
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
function onKey(event) {
  const { key, target } = event;
  const action = KEYS[key.toLowerCase()];
  // Leave alone any key that a picker, a button or the browser handles itself.
  const taken = target instanceof HTMLSelectElement || (key === " " && target instanceof HTMLButtonElement);
  if (!action || taken || event.ctrlKey || event.metaKey || event.altKey) return;
  event.preventDefault();
  action();
}

function listen() {
  byId("play").onclick = togglePlay;
  byId("start").onclick = togglePlay;
  byId("back").onclick = thenPause(stepBack);
  byId("forward").onclick = thenPause(stepForward);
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
  scrubber.oninput = thenPause(() => seek(cursor.round, scrubber.valueAsNumber));
  picker("game").onchange = thenPause(() => openGame(picker("game").selectedIndex));
  picker("round").onchange = thenPause(() => seek(picker("round").selectedIndex, 0));
  picker("view").onchange = () => {
    cursor.viewer = picker("view").value === "all" ? null : Number(picker("view").value);
    draw();
  };
  document.addEventListener("keydown", onKey);
  new ResizeObserver(redrawLine).observe(byId("table"));
}

byId("note").textContent = replay.note;
replay.games = replay.games.filter(({ rounds }) => rounds.length > 0);
if (replay.games.length > 0) {
  picker("game").replaceChildren(...replay.games.map(({ number }) => new Option(say("game", { game: number }))));
  picker("view").disabled = replay.seat !== null;
  openGame(0);
  listen();
} else {
  byId("caption").textContent = say("no-round");
  for (const unused of document.querySelectorAll(".pickers, #felt, footer")) unused.remove();
}
