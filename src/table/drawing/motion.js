// The motion and sound of one step.

import { allOf, byId, element, say } from "./dom.js";
import { playChime, playClick, playFanfare, playKnock, playShuffle, playSlam, playSlide, playVictory, vibrate } from "./sound.js";
import { tileKey } from "./tiles.js";

/** @import { Finish, ReplayStep, SeatEvent, Tile } from "../types.js" */

const SLIDE_MS = 450;
const SLAM_MS = 420;
const CONFETTI = { pieces: 36, milliseconds: 1800 };
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * @param {Element | null | undefined} node
 * @param {Keyframe[]} frames
 * @param {number | KeyframeAnimationOptions} timing
 */
function move(node, frames, timing) {
  if (!reducedMotion.matches) node?.animate(frames, timing);
}

/**
 * A transform that puts a tile at the middle of `origin`.
 * @param {Element} tile
 * @param {DOMRect} origin
 */
function shiftTo(tile, origin) {
  const target = tile.getBoundingClientRect();
  const zoom = target.width / parseFloat(getComputedStyle(tile).width) || 1;
  const x = (origin.x + origin.width / 2 - target.x - target.width / 2) / zoom;
  const y = (origin.y + origin.height / 2 - target.y - target.height / 2) / zoom;
  return `translate(${x}px, ${y}px) rotate(${target.width > target.height ? 90 : 0}deg)`;
}

/**
 * Slides a tile to where it is.
 * @param {Element | null | undefined} tile
 * @param {DOMRect} origin
 * @param {number} duration
 */
function slideTile(tile, origin, duration) {
  if (!tile) return;
  move(tile, [
    { transform: `${shiftTo(tile, origin)} scale(0.7)`, zIndex: 1, easing: "ease-out" },
    { transform: "translate(0, -8px) rotate(0deg) scale(1.2)", offset: 0.8, easing: "ease-in" },
    { transform: "none", zIndex: 1 },
  ], duration);
}

/**
 * A face-down tile is always the last, since its place in a sorted hand would give away the others.
 * @param {number} seat
 * @param {Tile | null | undefined} tile
 */
function tileInHand(seat, tile) {
  const tiles = allOf(".tile", byId(`seat-${seat}`));
  return tiles.find((held) => tile && held.dataset.tile === tileKey(tile)) ?? tiles.at(-1);
}

/** @param {number} duration */
function dealTiles(duration) {
  const middle = byId("table").getBoundingClientRect();
  const tiles = allOf(".seat .hand").flatMap((hand) => allOf(".tile", hand).map((tile, index) => ({ tile, index })));
  // All are measured before any moves, so the page is laid out only once.
  const starts = tiles.map(({ tile }) => `${shiftTo(tile, middle)} rotate(${Math.random() * 180 - 90}deg)`);
  tiles.forEach(({ tile, index }, nth) => {
    const frames = [{ transform: starts[nth], opacity: 0 }, { transform: "none", opacity: 1 }];
    move(tile, frames, { duration, delay: (index * duration) / 12, easing: "ease-out", fill: "backwards" });
  });
  playShuffle();
}

/** @param {number} delay */
function throwConfetti(delay) {
  if (reducedMotion.matches) return;
  const { clientWidth, clientHeight } = byId("felt");
  for (let nth = 0; nth < CONFETTI.pieces; nth += 1) {
    const piece = element("span", "confetti");
    piece.dataset.side = String(nth % 4);
    byId("table").append(piece);
    const x = (Math.random() - 0.5) * clientWidth;
    const rise = Math.random() * clientHeight * 0.45;
    const flight = piece.animate([
      { transform: "none", opacity: 1, easing: "ease-out" },
      { transform: `translate(${x * 0.7}px, ${-rise}px) rotate(${x}deg)`, opacity: 1, offset: 0.3, easing: "ease-in" },
      { transform: `translate(${x}px, ${clientHeight / 2}px) rotate(${4 * x}deg)`, opacity: 0 },
    ], { duration: CONFETTI.milliseconds * (0.7 + Math.random() * 0.3), delay });
    flight.onfinish = flight.oncancel = () => piece.remove();
  }
}

/**
 * @param {string} text
 * @param {string} className
 * @param {KeyframeAnimationOptions} timing
 */
function showBanner(text, className, timing) {
  const banner = byId("banner");
  cancelBanner();
  banner.textContent = text;
  banner.className = className;
  move(banner, [
    { opacity: 0, transform: "scale(0.3) rotate(-14deg)" },
    { opacity: 1, transform: "scale(1.08) rotate(-4deg)", offset: 0.1 },
    { opacity: 1, transform: "scale(1) rotate(-4deg)", offset: 0.16 },
    { opacity: 1, transform: "scale(1) rotate(-4deg)", offset: 0.85 },
    { opacity: 0, transform: "scale(1) rotate(-4deg)" },
  ], timing);
}

/**
 * For a game that has been won.
 * @param {number} speed
 */
export function celebrate(speed) {
  showBanner(say("victory"), "victory", { duration: 3000 / speed });
  throwConfetti(0);
  playVictory();
}

export function nudge() {
  if (!reducedMotion.matches) vibrate();
}

/**
 * @param {Finish} result
 * @param {number} speed
 */
function announceResult(result, speed) {
  const isDekabes = result === "dekabes";
  const delay = isDekabes && !reducedMotion.matches ? SLAM_MS : 0;
  if (isDekabes) {
    const raised = { transform: "translateY(-30px) scale(2.4) rotate(-12deg)", zIndex: 1, offset: 0.7, easing: "ease-in" };
    move(byId("line").querySelector(".latest"), [{ transform: "none", zIndex: 1 }, raised, { transform: "none" }], SLAM_MS);
    move(byId("felt"), [0, 5, -4, 2, 0].map((y) => ({ transform: `translateY(${y}px)` })), { duration: 260, delay });
    throwConfetti(delay);
    playSlam(delay / 1000);
    playFanfare(delay / 1000 + 0.2);
  } else {
    playChime();
  }
  showBanner(say(`result-${result}`), result, { duration: (isDekabes ? 2600 : 1600) / speed, delay });
  const hops = [0, -7, 0, -7, 0].map((y) => ({ transform: `translateY(${y}px)` }));
  move(document.querySelector(".winner .portrait"), hops, { duration: 900 / speed, delay });
}

export function cancelBanner() {
  for (const animation of byId("banner").getAnimations()) animation.cancel();
}

/**
 * Glides the tiles of a line that has been bent anew from where they were.
 * @param {HTMLElement[]} before
 * @param {number} duration
 */
function glideLine(before, duration) {
  for (const tile of allOf("#line .tile")) {
    const old = before.find((it) => it.dataset.tile === tile.dataset.tile);
    if (!old) continue;
    const x = parseFloat(old.style.left) - parseFloat(tile.style.left);
    const y = parseFloat(old.style.top) - parseFloat(tile.style.top);
    if (x !== 0 || y !== 0) move(tile, [{ transform: `translate(${x}px, ${y}px)` }, { transform: "none" }], duration);
  }
}

/**
 * @param {SeatEvent | ReplayStep | {type: "round_start"}} step
 * @param {number} speed
 * @param {() => void} advance draws the table as it is after the step
 */
export function animateStep(step, speed, advance) {
  const duration = SLIDE_MS / Math.max(1, speed);
  const played = step.type === "play" ? tileInHand(step.seat, step.tile) : undefined;
  const origin = (played ?? byId("boneyard")).getBoundingClientRect();
  const lineBefore = allOf("#line .tile");
  advance();
  if (step.type === "round_start") {
    dealTiles(duration);
  } else if (step.type === "play") {
    glideLine(lineBefore, duration);
    slideTile(byId("line").querySelector(".latest"), origin, duration);
    playClick(reducedMotion.matches ? 0 : duration / 1000);
  } else if (step.type === "draw") {
    slideTile(tileInHand(step.seat, step.tile), origin, duration);
    playSlide();
  } else if (step.type === "pass") {
    const knocks = [0, 5, 0, 5, 0].map((y) => ({ transform: `translateY(${y}px)` }));
    move(byId(`seat-${step.seat}`).querySelector(".label"), knocks, 320);
    playKnock();
  } else if (step.type === "round_end") {
    announceResult(step.result, speed);
  }
}
