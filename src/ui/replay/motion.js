/* global byId, cursor, sceneAfter, indexInHand, isFaceUp, say, playClick, playKnock, playChime, playFanfare */
/* exported animateStep */
// The motion and sound of one step.

const SLIDE_MS = 450;
const reducedMotion = matchMedia("(prefers-reduced-motion: reduce)");

/**
 * Slides a tile to where it is, from the middle of `origin`.
 * @param {Element | null} tile
 * @param {DOMRect} origin
 * @param {number} duration
 */
function slideTile(tile, origin, duration) {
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

/**
 * @param {RoundEnd["result"]} result
 * @param {number} speed
 */
function announceResult(result, speed) {
  if (result === "dekabes") playFanfare();
  else playChime();
  if (reducedMotion.matches) return;
  const banner = byId("banner");
  banner.textContent = say(`result-${result}`);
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
 * @param {Step} step the one at the cursor
 * @param {number} speed
 * @param {() => void} advance draws the table as it is after the step
 */
function animateStep(step, speed, advance) {
  const slideMs = reducedMotion.matches ? 0 : SLIDE_MS / Math.max(1, speed);
  let origin = byId("boneyard").getBoundingClientRect();
  if (step.type === "play") {
    // A face-down tile always leaves from the end, since its place in a sorted hand would give away the others.
    const index = isFaceUp(step.seat) ? indexInHand(sceneAfter(cursor.step).hands[step.seat], step.tile) : -1;
    origin = [...byId(`seat-${step.seat}`).querySelectorAll(".tile")].at(index)?.getBoundingClientRect() ?? origin;
  }
  advance();
  if (step.type === "play") {
    slideTile(byId("line").querySelector(".latest"), origin, slideMs);
    playClick(slideMs / 1000);
  } else if (step.type === "draw") {
    slideTile(byId(`seat-${step.seat}`).querySelector(".tile:last-child"), origin, slideMs);
  } else if (step.type === "pass") {
    playKnock();
  } else if (step.type === "round_end") {
    announceResult(step.result, speed);
  }
}
