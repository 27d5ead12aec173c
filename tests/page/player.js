// A person at the live page, in Chromium.
/* global window, document, MouseEvent, Option */
const assert = require("node:assert/strict");
const { setTimeout: sleep } = require("node:timers/promises");
const { PATIENCE_MS, VIEWPORTS, assertAccessible } = require("./browser.js");
const { watchLayout } = require("./in-view.js");

/** Runs in the page: a speed that the menu does not offer, so that whole games take little time. */
function hurry() {
  document.addEventListener("DOMContentLoaded", () => document.getElementById("pace")?.add(new Option("", "12", true, true)));
}

class Player {
  /** With the `context` of another player, this is a second tab of theirs. */
  static async open(test, browser, url, { context, viewport = VIEWPORTS[0], ...options } = {}) {
    context ??= await browser.newContext({ viewport, hasTouch: viewport.width < 1000, locale: "en-US", ...options });
    const player = Object.assign(new Player(), { context, page: await context.newPage(), sent: [], received: [], problems: [] });
    const { page, problems } = player;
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

  async tap(selector, options) {
    const target = this.page.locator(selector).first();
    await this.pause;
    await (this.page.viewportSize().width < 1000 ? target.tap(options) : target.click(options));
    // Any sooner, the next tap could count as half of a double tap.
    this.pause = sleep(450);
  }

  /** The second half lands on `next`, once that is showing. Both halves have the same time and place, however busy the machine. */
  async doubleTap(selector, next) {
    await this.pause;
    await this.page.$eval(selector, (target) => {
      const halves = [1, 1].map((detail) => new MouseEvent("click", { detail, bubbles: true, cancelable: true }));
      target.dispatchEvent(halves[0]);
      window.secondHalf = halves[1];
    });
    await this.sees(next);
    await this.page.$eval(next, (target) => target.dispatchEvent(window.secondHalf));
  }

  sees(selector, text) {
    return this.page.locator(selector, { hasText: text }).filter({ visible: true }).first().waitFor();
  }

  async enter(name, button) {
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

  /** Waits until there is something to do, and returns false if that is because the game is over. */
  async hasTurn() {
    // Online, a round's result goes by itself.
    const due = `.your-turn .held-tile.playable, #again${this.isOffline ? ", #next" : ""}`;
    for (;;) {
      await this.sees(due);
      if (!this.isOffline || !(await this.page.isVisible("#next"))) return !(await this.page.isVisible("#again"));
      await this.tap("#next");
    }
  }

  async playByTap() {
    await this.tap(".held-tile.playable");
    if (await this.page.isVisible("#end-right")) await this.tap("#end-right");
  }

  async playOut(play = () => this.playByTap()) {
    while (await this.hasTurn()) await play();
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

module.exports = { Player, hurry };
