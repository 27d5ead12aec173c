// The part of Playwright's Page that the tests use, for a window of WebKit.
/* global window, document, location, probe */
const assert = require("node:assert/strict");
const { EventEmitter } = require("node:events");
const fs = require("node:fs");
const { addProbe, holdTimers, record } = require("./in-page.js");
const { keyboard, mouse } = require("./input.js");
const { fromBrowser, toBrowser } = require("./proxy.js");

/** The source of a value. Unlike JSON it can have functions and patterns, alone or in arrays. */
function sourceOf(value) {
  if (Array.isArray(value)) return `[${value.map(sourceOf)}]`;
  return typeof value === "function" || value instanceof RegExp ? String(value) : String(JSON.stringify(value));
}

const callOf = (action, ...args) => `(${action})(...${sourceOf(args)})`;

/** Runs in the page. What has happened there comes back with every result, so a test never knows less than it has seen. */
async function runAndReport(run) {
  const outcome = await (async () => ({ value: await run() }))().catch((error) => ({ error: `${error}\n${error?.stack}` }));
  return JSON.stringify({ ...outcome, url: location.href, events: window.unreported?.splice(0) ?? [] });
}

class Page extends EventEmitter {
  initScript = `${callOf(record)};\n${callOf(addProbe)};\n`;
  routeHandler = (route) => route.continue();
  keyboard = keyboard((source) => this.#perform(source));
  mouse = mouse((source) => this.#perform(source));
  /** Only `setTimeout` is held: the date and the frames go on. */
  clock = {
    install: () => {},
    pauseAt: () => this.addInitScript(holdTimers),
    runFor: (milliseconds) => this.evaluate((it) => window.heldTimers.runFor(it), milliseconds),
    resume: () => this.evaluate(() => window.heldTimers.resume()),
  };
  #context;
  #viewport;
  #timeout;
  #url = "about:blank";
  #sockets = new Map();

  constructor(context, timeout) {
    super();
    this.#context = context;
    this.#timeout = timeout;
  }

  context = () => this.#context;
  url = () => this.#url;
  viewportSize = () => this.#viewport;
  close = () => this.#context.closePage(this);
  /** Any command brings its window to the front. */
  bringToFront = () => this.catchUp();

  setDefaultTimeout(milliseconds) {
    this.#timeout = milliseconds;
  }

  addInitScript(script, arg) {
    this.initScript += `${callOf(script, arg)};\n`;
  }

  route(pattern, handler) {
    assert.equal(pattern, "**/*", "in WebKit, a route takes every request");
    this.routeHandler = handler;
  }

  async setViewportSize(viewport) {
    const toolbar = await this.#toolbarHeight();
    await this.#context.inWindow(this, (driver) => driver.resizeWindow({ width: viewport.width, height: viewport.height + toolbar }));
    await this.#until(`a viewport of ${viewport.width}x${viewport.height}`, () =>
      this.evaluate(({ width, height }) => window.innerWidth === width && window.innerHeight === height, viewport));
    this.#viewport = viewport;
  }

  async screenshot({ path } = {}) {
    // The first frame draws any change, and the others give it time to reach the screen.
    for (let frames = 0; frames < 3; frames += 1) await this.evaluate(() => new Promise(window.requestAnimationFrame));
    const toolbar = await this.#toolbarHeight();
    const image = await this.#context.inWindow(this, (driver) => driver.screenshot(toolbar, this.#viewport));
    if (path) fs.writeFileSync(path, image);
    return image;
  }

  goto = (url) => this.#navigate("/url", { url: toBrowser(url) });
  reload = () => this.#navigate("/refresh");
  goBack = () => this.#navigate("/back");

  /** Emits what has happened in the page since the last command. */
  catchUp = () => this.#run("");
  evaluate = (action, arg) => this.#run(typeof action === "string" ? action : `return ${callOf(action, arg)}`);
  $eval = (selector, action, arg) => this.#call((css, act, it) => act(probe.all(css)[0], it), selector, action, arg);
  $$eval = (selector, action, arg) => this.#call((css, act, it) => act(probe.all(css), it), selector, action, arg);
  isVisible = (selector) => this.$eval(selector, (node) => probe.isVisible(node));

  async waitForFunction(isDone, arg) {
    await this.#waitFor(String(isDone), async (test, it) => Boolean(await test(it)), isDone, arg);
  }

  async waitForSelector(selector, { state = "visible" } = {}) {
    await this.#waitFor(`${selector} ${state}`, (css, wanted) => {
      const [node] = probe.all(css);
      return { attached: Boolean(node), detached: !node, visible: probe.isVisible(node), hidden: !probe.isVisible(node) }[wanted];
    }, selector, state);
  }

  textContent = (selector) => this.#withElement(selector, (node) => node.textContent);
  innerHTML = (selector) => this.#withElement(selector, (node) => node.innerHTML);
  inputValue = (selector) => this.#withElement(selector, (node) => node.value);
  getAttribute = (selector, name) => this.#withElement(selector, (node, it) => node.getAttribute(it), name);
  isChecked = (selector) => this.#withElement(selector, (node) => node.checked);
  isDisabled = (selector) => this.#withElement(selector, (node) => node.matches(":disabled"));
  focus = (selector) => this.#withElement(selector, (node) => node.focus());

  async fill(selector, text) {
    await this.#waitFor(`${selector} to take text`, (css, it) => {
      const [field] = probe.all(css);
      if (!probe.isUsable(field)) return false;
      field.focus();
      field.select();
      return document.activeElement === field && document.execCommand("insertText", false, it);
    }, selector, text);
  }

  /** The choice is a value, a label or an `{ index }`. */
  async selectOption(selector, choice) {
    await this.#waitFor(`${selector} to offer ${JSON.stringify(choice)}`, (css, it) => {
      const [menu] = probe.all(css);
      const option = probe.isUsable(menu) && [...menu.options].find(({ value, label, index }) => value === it || label === it || index === it.index);
      if (!option) return false;
      option.selected = true;
      for (const type of ["input", "change"]) menu.dispatchEvent(new Event(type, { bubbles: true }));
      return true;
    }, selector, choice);
  }

  async click(selector, options) {
    await this.mouse.click(...(await this.#aimAt(selector, options)));
  }

  async dragAndDrop(from, to, options) {
    await this.mouse.move(...(await this.#aimAt(from, options)));
    await this.mouse.down();
    await this.mouse.move(...(await this.#aimAt(to, options)));
    await this.mouse.up();
  }

  /** All but `count` take the first match. WebKitGTK's driver has no touch, so a tap is a click. */
  locator(selector) {
    const locator = {
      first: () => locator,
      count: () => this.$$eval(selector, (nodes) => nodes.length),
      click: (options) => this.click(selector, options),
      tap: (options) => this.click(selector, options),
      boundingBox: () => this.#withElement(selector, (node) => {
        const { x, y, width, height } = node.getBoundingClientRect();
        return { x, y, width, height };
      }),
    };
    return locator;
  }

  #command(...request) {
    return this.#context.inWindow(this, (driver) => driver.command(...request));
  }

  #toolbarHeight() {
    return this.evaluate(() => window.outerHeight - window.innerHeight);
  }

  async #perform(source) {
    await this.#command("POST", "/actions", { actions: [source] });
    await this.catchUp();
  }

  async #navigate(path, body) {
    await this.catchUp();
    await this.#command("POST", path, body);
    await this.#until("the page to load", () => this.evaluate(() => document.readyState === "complete"));
  }

  async #run(body) {
    const script = `return (${runAndReport})(() => {\n${body}\n})`;
    const { value, error, url, events } = JSON.parse(await this.#command("POST", "/execute/sync", { script, args: [] }));
    this.#url = fromBrowser(url);
    for (const event of events) this.#tell(event);
    if (error) throw new Error(error);
    return value;
  }

  #tell({ type, socket, ...detail }) {
    if (type === "websocket") {
      this.#sockets.set(socket, Object.assign(new EventEmitter(), { url: () => detail.url }));
      this.emit(type, this.#sockets.get(socket));
    } else if (socket) {
      this.#sockets.get(socket).emit(type, detail);
    } else {
      this.emit(type, type === "console" ? { type: () => "error", text: () => detail.text } : detail);
    }
  }

  #call(action, ...args) {
    return this.#run(`return ${callOf(action, ...args)}`);
  }

  async #until(what, find) {
    for (const start = Date.now(); Date.now() - start < this.#timeout; ) {
      const found = await find().catch((error) => {
        // The page went to another while it was being asked.
        if (error.code !== "javascript error" || !/unload/i.test(error.message)) throw error;
      });
      if (found) return found;
    }
    assert.fail(`waited in vain for ${what}`);
  }

  #waitFor(what, find, ...args) {
    return this.#until(what, () => this.#run(`return window.probe?.lookFor(() => ${callOf(find, ...args)})`));
  }

  async #withElement(selector, action, arg) {
    const use = (css, act, it) => probe.all(css).length > 0 && { value: act(probe.all(css)[0], it) };
    return (await this.#waitFor(selector, use, selector, action, arg)).value;
  }

  async #aimAt(selector, options = {}) {
    const { x, y } = await this.#waitFor(`${selector} to be pressable`, (...args) => probe.aimAt(...args), selector, options);
    return [x, y];
  }
}

module.exports = { Page };
