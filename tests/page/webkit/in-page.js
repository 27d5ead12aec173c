// What runs in a page in WebKit, to do what WebDriver cannot.
/* global window, document, getComputedStyle */

/** Keeps in `window.unreported` what Playwright would tell of by events. */
exports.record = function record() {
  const report = (type, detail) => window.unreported.push({ type, ...detail });
  const reportError = (error) => report("pageerror", { message: String(error?.message ?? error), stack: `${error}\n${error?.stack}` });
  window.unreported = [];
  window.addEventListener("error", (event) => reportError(event.error ?? event.message));
  window.addEventListener("unhandledrejection", (event) => reportError(event.reason));
  window.addEventListener("securitypolicyviolation", ({ violatedDirective, blockedURI }) =>
    report("console", { text: `Content Security Policy: ${violatedDirective} blocks ${blockedURI}` }));
  console.error = (...parts) => report("console", { text: parts.join(" ") });

  let sockets = 0;
  window.WebSocket = class extends window.WebSocket {
    #id = `${performance.timeOrigin} ${(sockets += 1)}`;

    constructor(...args) {
      super(...args);
      report("websocket", { socket: this.#id, url: this.url });
      this.addEventListener("message", ({ data }) => report("framereceived", { socket: this.#id, payload: data }));
    }

    send(payload) {
      super.send(payload);
      if (this.readyState === this.OPEN) report("framesent", { socket: this.#id, payload });
    }
  };
};

/** Adds `window.probe`, which finds elements and waits for them as Playwright does. */
exports.addProbe = function addProbe() {
  // These go on while the page's timers are held.
  const [setRealTimeout, requestFrame] = [window.setTimeout.bind(window), window.requestAnimationFrame.bind(window)];
  const boxOf = (node) => node.getBoundingClientRect().toJSON();

  const probe = (window.probe = {
    /** A CSS selector, which may end in `:has-text('...')`. */
    all(selector) {
      const [, css, text = ""] = selector.match(/^(.*?)(?::has-text\(['"](.*)['"]\))?$/s);
      return [...document.querySelectorAll(css)].filter((node) => node.textContent.toLowerCase().includes(text.toLowerCase()));
    },

    isVisible: (node) => Boolean(node?.checkVisibility()) && boxOf(node).width > 0 && boxOf(node).height > 0
      && getComputedStyle(node).visibility === "visible",

    isUsable: (node) => probe.isVisible(node) && !node.matches(":disabled"),

    /** Where to press the element, once it is still and nothing is in front of it. */
    async aimAt(selector, { force, position }) {
      const [node] = probe.all(selector);
      if (!(force ? probe.isVisible(node) : probe.isUsable(node))) return null;
      node.scrollIntoViewIfNeeded();
      await new Promise(requestFrame);
      const box = boxOf(node);
      const point = { x: Math.round(box.x + (position?.x ?? box.width / 2)), y: Math.round(box.y + (position?.y ?? box.height / 2)) };
      await new Promise(requestFrame);
      const isStill = JSON.stringify(boxOf(node)) === JSON.stringify(box);
      return force || (isStill && node.contains(document.elementFromPoint(point.x, point.y))) ? point : null;
    },

    /** Gives up soon, as the browser takes no other command meanwhile. */
    async lookFor(find) {
      for (let looks = 0; looks < 10; looks += 1) {
        const found = await find();
        if (found) return found;
        await new Promise((resolve) => setRealTimeout(resolve, 20));
      }
      return null;
    },
  });
};

/** Adds `window.heldTimers`. Until its `resume`, a `setTimeout` comes due only through its `runFor`. */
exports.holdTimers = function holdTimers() {
  const { setTimeout, clearTimeout } = window;
  const timers = new Map();
  let [now, lastId] = [0, 0];
  window.setTimeout = (callback, delay = 0, ...args) => {
    timers.set((lastId += 1), { due: now + delay, run: () => callback(...args) });
    return lastId;
  };
  window.clearTimeout = (id) => timers.delete(id);
  window.heldTimers = {
    runFor(milliseconds) {
      const end = now + milliseconds;
      for (;;) {
        const [id, timer] = [...timers].sort(([, a], [, b]) => a.due - b.due)[0] ?? [];
        if (!timer || timer.due > end) break;
        timers.delete(id);
        now = timer.due;
        timer.run();
      }
      now = end;
    },
    resume() {
      Object.assign(window, { setTimeout, clearTimeout });
      for (const { due, run } of timers.values()) window.setTimeout(run, due - now);
    },
  };
};
