// What must be on the screen at every step, on the live page and the replay page alike.
/* global window, document, MutationObserver */

/** Runs in the page: adds `layoutFaults()`, and keeps in `seenFaults` what that finds after every change to the page. */
exports.watchLayout = function watchLayout() {
  const SLACK = 1;
  const shown = (selector) => [...document.querySelectorAll(selector)].filter((node) => node.getClientRects().length > 0);
  const isWithin = (inner, outer) => inner.left >= outer.left - SLACK && inner.right <= outer.right + SLACK
    && inner.top >= outer.top - SLACK && inner.bottom <= outer.bottom + SLACK;
  const overlaps = (a, b) => Math.min(a.right, b.right) - Math.max(a.left, b.left) > SLACK
    && Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top) > SLACK;
  const boxOf = (node) => node.getBoundingClientRect();
  const isStill = (node) => node.getAnimations().length === 0 && !node.classList.contains("dragged");
  const nameOf = (node) => node.id || node.getAttribute("class") || node.tagName;

  window.layoutFaults = () => {
    const { scrollWidth, clientWidth, clientHeight } = document.documentElement;
    const faults = scrollWidth > clientWidth ? [`the page is ${scrollWidth}px wide`] : [];
    for (const dialog of shown("dialog")) if (dialog.scrollWidth > dialog.clientWidth) faults.push(`${dialog.id} scrolls sideways`);
    if (shown("#felt").length === 0) return faults;
    const screen = { left: 0, top: 0, right: clientWidth, bottom: clientHeight };
    const parts = shown("header :is(button, select), #scoreboard, #tip, .seat .hand, .seat .label, #table, #caption, .controls > :not(:empty)").filter(isStill);
    parts.forEach((part, index) => {
      if (!isWithin(boxOf(part), screen)) faults.push(`${nameOf(part)} is out of view`);
      const under = parts.slice(index + 1).find((other) => overlaps(boxOf(part), boxOf(other)));
      if (under) faults.push(`${nameOf(part)} and ${nameOf(under)} overlap`);
    });
    for (const tile of shown(".seat .hand > *").filter(isStill)) {
      if (!isWithin(boxOf(tile), boxOf(tile.parentElement))) faults.push(`a tile is outside the hand of ${tile.closest(".seat").id}`);
    }
    const caption = document.getElementById("caption");
    // On the live page the later lines may scroll. A replay's must all show, apart from a bot's note.
    const isWhole = document.getElementById("scrub") && !caption.querySelector(".report");
    const lastWanted = isWhole ? caption.lastChild : caption.firstChild;
    if (lastWanted && !isWithin(boxOf(lastWanted), boxOf(caption))) faults.push(`the caption is cut: ${caption.textContent}`);
    return faults;
  };

  window.seenFaults = new Set();
  window.checksMade = 0;
  document.addEventListener("DOMContentLoaded", () => {
    let isDue = false;
    const size = () => `${window.innerWidth}x${window.innerHeight}`;
    // A frame's resize observers have run by the time of the task after it, so this sees what was painted.
    const checkAfterFrame = () => window.requestAnimationFrame(() => setTimeout(check, 0, size()));
    const check = (paintedSize) => {
      if (size() !== paintedSize) return checkAfterFrame();
      isDue = false;
      window.checksMade += 1;
      for (const fault of window.layoutFaults()) window.seenFaults.add(fault);
    };
    new MutationObserver(() => {
      if (!isDue) checkAfterFrame();
      isDue = true;
    }).observe(document.body, { subtree: true, childList: true, attributes: true });
  });
};
