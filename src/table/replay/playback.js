// Moving through a game, by a step, a jump or playback.

import { byId, inputOf, say, selectOf } from "../drawing/dom.js";
import { animateStep, cancelBanner, celebrate } from "../drawing/motion.js";
import { drawTable, showCaption } from "../drawing/table.js";
import { currentCaption, currentNote, currentPicture } from "./scene.js";
import { atGameEnd, atRoundEnd, currentRound, latestStep, state } from "./state.js";

/** How long each kind of step is shown at normal speed, in milliseconds. */
const STEP_MS = { deal: 1500, play: 1100, draw: 650, pass: 1000, forfeit: 3000, round_end: 3800, game_end: 0 };

/** A note keeps its play on show for longer, by this much for each character, up to a limit. */
const NOTE_MS = { each: 40, most: 6000 };

export const isPlaying = () => state.timer !== null;

/** The part of the address that leads back to this position. */
export function positionHash() {
  const { game, step, viewer } = state;
  const seat = viewer === null ? "" : `&seat=${viewer}`;
  return `#game=${game.number}&round=${currentRound().number}&step=${step}${seat}`;
}

function drawPlayback() {
  const { steps } = currentRound();
  const scrubber = inputOf("scrub");
  scrubber.max = String(steps.length);
  scrubber.value = String(state.step);
  scrubber.setAttribute("aria-valuetext", say("step", { step: state.step, steps: steps.length }));
  selectOf("round").selectedIndex = state.round;
  byId("play").classList.toggle("active", isPlaying());
  byId("play").setAttribute("aria-label", isPlaying() ? say("pause") : say("play"));
  byId("start").hidden = isPlaying() || state.step > 0;
  byId("link").setAttribute("href", positionHash());
}

/** @param {boolean} [easing] */
export function drawPosition(easing = false) {
  showCaption(currentCaption());
  byId("caption").scrollTop = 0;
  drawTable(currentPicture(), easing);
  drawPlayback();
}

/**
 * @param {number} round an index into the game's rounds
 * @param {number} step clamped to the round's length
 */
export function seek(round, step) {
  if (!state.game.rounds[round]) return;
  state.round = round;
  state.step = Math.max(0, Math.min(step, currentRound().steps.length));
  cancelBanner();
  drawPosition();
}

export function stepBack() {
  if (state.step > 0) seek(state.round, state.step - 1);
  else seek(state.round - 1, Infinity);
}

/** Only this has motion and sound; seeking is instant and silent. */
export function stepForward() {
  if (atGameEnd()) return;
  if (atRoundEnd()) return animateStep({ type: "round_start" }, state.speed, () => seek(state.round + 1, 0));
  animateStep(currentRound().steps[state.step], state.speed, () => {
    state.step += 1;
    drawPosition(true);
  });
  const step = latestStep();
  if (step?.type === "game_end" && step.winner !== null) celebrate(state.speed);
}

export function stopTimer() {
  if (state.timer !== null) clearTimeout(state.timer);
  state.timer = null;
}

/** Also puts the position in the address bar. Browsers limit how often that may be done, so it is not done in play. */
export function pause() {
  stopTimer();
  drawPlayback();
  try {
    if (location.hash !== positionHash()) history.replaceState(null, "", positionHash());
  } catch {
    // Safari allows 100 changes in ten seconds, which a held key exceeds. The link button has the position anyway.
  }
}

/** @param {() => boolean} isFarEnough */
export function playUntil(isFarEnough) {
  stepForward();
  if (isFarEnough()) return pause();
  const readingMs = Math.min(NOTE_MS.each * currentNote().length, NOTE_MS.most);
  state.timer = setTimeout(() => playUntil(isFarEnough), (STEP_MS[latestStep()?.type ?? "deal"] + readingMs) / state.speed);
  drawPlayback();
}

export function togglePlay() {
  if (isPlaying()) return pause();
  if (atGameEnd()) seek(0, 0);
  playUntil(atGameEnd);
}
