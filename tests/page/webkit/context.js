// The part of Playwright's Browser and BrowserContext that the tests use. Each context is a WebKit of its own.
/* global window */
const assert = require("node:assert/strict");
const { setTimeout: sleep } = require("node:timers/promises");
const { Driver } = require("./driver.js");
const { Page } = require("./page.js");
const { BLANK_PATH, Proxy } = require("./proxy.js");

/** How often a page is asked for its news, for a test that waits on a frame and sends no command. */
const CATCH_UP_MS = 250;

class Context {
  #driver = new Driver();
  #windows = new Map();
  #queue = Promise.resolve();
  #isClosed = false;
  #proxy;
  #current;

  constructor(timeout, { viewport, locale = "en-US", storageState, ...others }) {
    assert.deepEqual(Object.keys(others).filter((option) => option !== "hasTouch"), [], "WebKit's contexts lack these options");
    Object.assign(this, { timeout, viewport, origins: storageState?.origins ?? [] });
    this.#proxy = new Proxy(locale, () => this.#current);
  }

  async newPage() {
    const page = new Page(this, this.timeout);
    const isFirst = !this.#current;
    if (isFirst) await this.#driver.start(await this.#proxy.start());
    const open = async () => (await this.#driver.command("POST", "/window/new", { type: "window" })).handle;
    this.#windows.set(page, await this.#inTurn(isFirst ? () => this.#driver.command("GET", "/window") : open));
    await page.setViewportSize(this.viewport);
    if (isFirst) {
      await this.#fillStorage(page);
      this.#keepUp();
    }
    return page;
  }

  /** Gives `use` the driver, turned to the page's window. */
  inWindow(page, use) {
    return this.#inTurn(async () => {
      if (this.#current !== page) await this.#driver.command("POST", "/window", { handle: this.#windows.get(page) });
      this.#current = page;
      return use(this.#driver);
    });
  }

  async closePage(page) {
    await page.catchUp();
    if (this.#windows.size === 1) return this.close();
    await this.inWindow(page, (driver) => driver.command("DELETE", "/window"));
    this.#windows.delete(page);
  }

  async close() {
    this.#isClosed = true;
    await this.#driver.stop();
    this.#proxy.stop();
  }

  /** A session takes one command at a time. */
  #inTurn(task) {
    const done = this.#queue.then(() => (this.#isClosed ? assert.fail("the context is closed") : task()));
    this.#queue = done.catch(() => {});
    return done;
  }

  async #fillStorage(page) {
    for (const { origin, localStorage } of this.origins) {
      await page.goto(origin + BLANK_PATH);
      await page.evaluate((items) => items.forEach(({ name, value }) => window.localStorage.setItem(name, value)), localStorage);
    }
  }

  async #keepUp() {
    while (!this.#isClosed) {
      // If the browser is gone, the test's own next command says so.
      await this.#queue.then(() => this.#current.catchUp()).catch(() => {});
      await sleep(CATCH_UP_MS);
    }
  }
}

/** `timeout` is the pages' default, in milliseconds. */
function launch(timeout) {
  const contexts = [];
  const newContext = (options) => {
    contexts.push(new Context(timeout, options));
    return contexts.at(-1);
  };
  return {
    newContext,
    newPage: (options) => newContext(options).newPage(),
    close: () => Promise.all(contexts.map((context) => context.close())),
  };
}

module.exports = { launch };
