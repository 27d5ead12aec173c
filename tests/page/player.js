// A person at the live page, in Chromium.
/* global window, document, MouseEvent, getComputedStyle */
const assert = require("node:assert/strict");
const { PATIENCE_MS, VIEWPORTS, assertAccessible, browser } = require("./browser.js");
const { hurry } = require("./hurry.js");
const { watchLayout } = require("./in-view.js");

/** Runs in the page: whether an element is visible that fits the selector and has the text, or matches it. */
function isShowing([selector, text]) {
  return [...document.querySelectorAll(selector)].some((node) => {
    const { width, height } = node.getBoundingClientRect();
    const hasText = typeof text === "string" ? node.textContent.includes(text) : text.test(node.textContent);
    return hasText && width > 0 && height > 0 && getComputedStyle(node).visibility === "visible";
  });
}

class Player {
  /** With the `context` of another player, this is a second tab of theirs. */
  static async open(test, url, { context, viewport = VIEWPORTS[0], ...options } = {}) {
    context ??= await (await browser()).newContext({ viewport, hasTouch: viewport.width < 1000, locale: "en-US", ...options });
    const page = await context.newPage();
    const problems = [];
    const player = Object.assign(new Player(), { context, page, problems, sent: [], received: [] });
    test.after(() => context.close());
    page.setDefaultTimeout(PATIENCE_MS);
    page.on("pageerror", (error) => problems.push(error.stack));
    page.on("console", (message) => /Content.Security.Policy/.test(message.text()) && problems.push(message.text()));
    page.on("request", (request) => request.url().startsWith(new URL(url).origin) || problems.push(`fetched ${request.url()}`));
    page.on("websocket", (socket) => {
      if (!/\/ws\?lang=\w\w$/.test(socket.url())) problems.push(`connected to ${socket.url()}`);
      socket.on("framesent", ({ payload }) => player.sent.push(JSON.parse(payload)));
      socket.on("framereceived", ({ payload }) => player.received.push(JSON.parse(payload)));
    });
    await page.addInitScript(watchLayout);
    await page.addInitScript(hurry);
    await page.goto(url);
    return player;
  }

  tap(selector, options) {
    const target = this.page.locator(selector).first();
    return this.page.viewportSize().width < 1000 ? target.tap(options) : target.click(options);
  }

  /** Returns once the page has been drawn at this size. */
  async resize(viewport) {
    await this.page.setViewportSize(viewport);
    await this.page.waitForFunction(({ width, height }) => window.innerWidth === width && window.innerHeight === height, viewport);
    await this.page.evaluate(() => new Promise((resolve) => window.requestAnimationFrame(() => setTimeout(resolve))));
  }

  /** The next key or tap seems to come this much later than it does. */
  hesitate(milliseconds) {
    return this.page.evaluate((it) => window.skipTime(it), milliseconds);
  }

  /** The second half lands on `next`, once that is showing. Both halves have the same time and place, however busy the machine. */
  async doubleTap(selector, next) {
    await this.hesitate(1000);
    await this.page.$eval(selector, (target) => {
      const halves = [1, 1].map((detail) => new MouseEvent("click", { detail, bubbles: true, cancelable: true }));
      target.dispatchEvent(halves[0]);
      window.secondHalf = halves[1];
    });
    await this.sees(next);
    await this.page.$eval(next, (target) => target.dispatchEvent(window.secondHalf));
  }

  /** A locator would do, but it looks only twice a second. */
  async sees(selector, text = "") {
    await this.page.waitForFunction(isShowing, [selector, text], { polling: 20 }).catch((cause) => {
      throw new Error(`${selector} ${text} never showed. ${this.problems.join("\n")}`, { cause });
    });
  }

  async enter(name, button) {
    await this.sees("#name");
    await this.page.fill("#name", name);
    await this.tap(button);
  }

  /** Returns the link for friends. */
  async host(name, mode, target = 1) {
    await this.enter(name, "#open-host");
    await this.page.selectOption("#host-mode", mode);
    await this.tap("#host summary");
    await this.page.fill("[data-rule=target]", String(target));
    await this.tap("#host-table");
    await this.sees("#invitation-link");
    return this.page.inputValue("#invitation-link");
  }

  /** As the host, gives every free seat to a built-in, and starts the game. */
  async start() {
    for (const [seat, name] of this.last("table").seats.entries()) {
      if (name === null) await this.tap(`#room-seats li:nth-child(${seat + 1}) button + button`);
    }
    await this.tap("#room-start");
  }

  /** Waits until there is something to do, and returns false if that is because the game is over. */
  async hasTurn() {
    // Online, a round's result goes by itself.
    const due = `.your-turn .held-tile.playable, #again${this.isOffline ? ", #next" : ""}`;
    for (;;) {
      await this.sees(due);
      // At a test's speed a result can go by unseen, and then the score sheet opens.
      if (await this.page.isVisible("#sheet")) await this.tap("#sheet [data-closes]");
      if (!this.isOffline || !(await this.page.isVisible("#next"))) return !(await this.page.isVisible("#again"));
      await this.tap("#next");
    }
  }

  async playByTap() {
    await this.tap(".held-tile.playable");
    if (await this.page.isVisible("#end-right")) await this.tap("#end-right");
  }

  /** The first move is a real tap. The page makes the rest by itself, which is far quicker. */
  async playOut() {
    if (await this.hasTurn()) await this.playByTap();
    await this.page.evaluate((patience) => window.playOut(patience), PATIENCE_MS);
  }

  held() {
    return this.page.$$eval(".held-tile", (tiles) => tiles.map((tile) => tile.dataset.held));
  }

  last(type) {
    return this.received.findLast((message) => message.type === type);
  }

  /** Nothing has gone wrong so far, and what is showing passes axe-core. */
  async check(where) {
    await this.page.waitForFunction(() => window.checksMade > 0 && document.getAnimations().length === 0);
    const faults = await this.page.evaluate(() => [...window.seenFaults, ...window.layoutFaults()]);
    const { width, height } = this.page.viewportSize();
    assert.deepEqual([...this.problems, ...faults], [], `${where} at ${width}x${height}`);
    await assertAccessible(this.page, `${where} at ${width}x${height}`);
  }
}

module.exports = { Player };
