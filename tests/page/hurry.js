// What runs in the live page so that a test need not wait, in any browser.
/* global window, document, Option */

exports.hurry = function hurry() {
  // A speed that the menu does not offer. Each step still lasts for more than a frame, so it is painted and checked.
  document.addEventListener("DOMContentLoaded", () => document.getElementById("pace")?.add(new Option("", "25", true, true)));

  // The page tells a double tap by its events' times. These leap ahead at each touch, and when a test asks.
  const realTime = Object.getOwnPropertyDescriptor(Event.prototype, "timeStamp").get;
  const times = new WeakMap();
  let skipped = 0;
  Object.defineProperty(Event.prototype, "timeStamp", {
    get() {
      if (!times.has(this)) times.set(this, realTime.call(this) + skipped);
      return times.get(this);
    },
  });
  // Reading a click's time fixes it, so that a later leap does not move it too.
  window.addEventListener("click", (event) => event.timeStamp, { capture: true });
  window.skipTime = (milliseconds) => (skipped += milliseconds);
  window.addEventListener("pointerdown", () => window.skipTime(1000), { capture: true });

  /** Presses what is due as soon as it is, until the game is over. It fails if a finger would land on anything else. */
  window.playOut = async (patienceMs) => {
    let lastPress = Date.now();
    while (document.getElementById("again").hidden) {
      if (Date.now() - lastPress > patienceMs) throw new Error(`the game is stuck at: ${document.getElementById("caption").textContent}`);
      const due = ["#sheet[open] [data-closes]", "#end-right:not([hidden])", ".your-turn .held-tile.playable", "main[data-offline] ~ footer #next:not([hidden])"];
      const target = due.map((selector) => document.querySelector(selector)).find(Boolean);
      await new Promise((resolve) => window.requestAnimationFrame(() => setTimeout(resolve, 10)));
      if (!target?.isConnected || target.getAnimations({ subtree: true }).length > 0 || target.hidden) continue;
      const { x, y, width, height } = target.getBoundingClientRect();
      const touched = document.elementFromPoint(x + width / 2, y + height / 2);
      if (!target.contains(touched)) throw new Error(`${touched?.outerHTML} is in front of ${target.outerHTML}`);
      target.click();
      lastPress = Date.now();
    }
  };
};
