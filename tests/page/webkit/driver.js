// One WebKit with a screen of its own, and the WebDriver session that drives it. Needs Xvfb and WebKitWebDriver on PATH.
const assert = require("node:assert/strict");
const { spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const net = require("node:net");
const os = require("node:os");
const { json } = require("node:stream/consumers");
const { setTimeout: sleep } = require("node:timers/promises");
const { cutPng } = require("./screenshot.js");

/** One script may play a whole game. This only keeps a broken browser from hanging its test. */
const COMMAND_PATIENCE_MS = 600_000;
const SCREEN = { width: 2880, height: 1800 };
/** With no window manager, the focus is where the screen's own pointer rests, in its middle. A toolbar is put under it. */
const WINDOW_CORNER = { x: SCREEN.width / 2 - 2, y: SCREEN.height / 2 - 2 };
/** The toolbar's buttons would keep the window wider than a phone. */
const NARROW_TOOLBAR = "button, entry { min-width: 0; padding: 0; margin: 0; border-width: 0; }";

const home = fs.mkdtempSync(`${os.tmpdir()}/dekabes-webkit-`);
process.on("exit", () => fs.rmSync(home, { recursive: true }));
fs.mkdirSync(`${home}/gtk-3.0`);
fs.writeFileSync(`${home}/gtk-3.0/gtk.css`, NARROW_TOOLBAR);

const ENVIRONMENT = {
  ...process.env,
  XDG_CACHE_HOME: home,
  XDG_CONFIG_HOME: home,
  XDG_DATA_HOME: home,
  GDK_BACKEND: "x11",
  NO_AT_BRIDGE: "1",
  // There is no graphics card, and imitating one is costly.
  WEBKIT_DISABLE_COMPOSITING_MODE: "1",
};

async function freePort() {
  const listener = net.createServer().listen(0, "127.0.0.1");
  await once(listener, "listening");
  const { port } = listener.address();
  await once(listener.close(), "close");
  return port;
}

class Driver {
  #folder = fs.mkdtempSync(`${home}/screen-`);
  #programs = [];
  #output = "";
  #port;
  #session;

  /** The browser fetches everything through the HTTP proxy at this address. */
  async start(proxy) {
    const size = `${SCREEN.width}x${SCREEN.height}x24`;
    const screen = this.#run("Xvfb", ["-displayfd", "1", "-nolisten", "tcp", "-extension", "GLX", "-fbdir", this.#folder, "-screen", "0", size]);
    const [display] = await Promise.race([once(screen.child.stdout, "data"), screen.ended.then(() => assert.fail(`Xvfb ended: ${this.#output}`))]);
    await this.#listen(`:${parseInt(display)}`);
    // The sandbox is off unless asked for, and only root must do without it.
    const args = ["--automation", ...(process.getuid() === 0 ? [] : ["--enable-sandbox"])];
    const alwaysMatch = { proxy: { proxyType: "manual", httpProxy: proxy }, timeouts: { script: COMMAND_PATIENCE_MS }, "webkitgtk:browserOptions": { args } };
    this.#session = (await this.#request("POST", "/session", { capabilities: { alwaysMatch } })).sessionId;
  }

  command(method, path, body = method === "POST" ? {} : undefined) {
    return this.#request(method, `/session/${this.#session}${path}`, body);
  }

  resizeWindow(size) {
    return this.command("POST", "/window/rect", { ...WINDOW_CORNER, ...size });
  }

  /** A PNG of the window below its toolbar. */
  screenshot(toolbar, viewport) {
    return cutPng(`${this.#folder}/Xvfb_screen0`, { x: WINDOW_CORNER.x, y: WINDOW_CORNER.y + toolbar, ...viewport });
  }

  /** The browser ends with its screen. Its processes share the driver's pipes, so this waits for them too. */
  async stop() {
    for (const { child } of this.#programs) child.kill();
    await Promise.allSettled(this.#programs.map(({ ended }) => ended));
  }

  #run(name, args, env) {
    const child = spawn(name, args, { env: { ...ENVIRONMENT, ...env }, stdio: ["ignore", "pipe", "pipe"] });
    for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => (this.#output = (this.#output + text).slice(-2000)));
    this.#programs.push({ child, ended: once(child, "close") });
    return this.#programs.at(-1);
  }

  /** The driver cannot choose its own port, and another program may take a free one first. */
  async #listen(display) {
    for (let tries = 0; tries < 3; tries += 1) {
      this.#port = await freePort();
      const { child, ended } = this.#run("WebKitWebDriver", [`--port=${this.#port}`, "--host=127.0.0.1"], { DISPLAY: display });
      while (child.exitCode === null && child.signalCode === null) {
        await Promise.race([sleep(50), ended]);
        if (await this.#request("GET", "/status").then(({ ready }) => ready, () => false)) return;
      }
    }
    assert.fail(`WebKitWebDriver ended: ${this.#output}`);
  }

  async #request(method, path, body) {
    // A connection that is kept may be closed by the driver just as it is used again.
    const request = http.request({ host: "127.0.0.1", port: this.#port, method, path, agent: false, signal: AbortSignal.timeout(COMMAND_PATIENCE_MS) });
    const [response] = await once(request.end(body && JSON.stringify(body)), "response");
    const { value } = await json(response);
    if (response.statusCode === 200) return value;
    throw Object.assign(new Error(`${method} ${path}: ${value.error}: ${value.message}\n${this.#output}`), { code: value.error });
  }
}

module.exports = { Driver };
