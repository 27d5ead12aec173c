// Runs `dekabes`, which must be on PATH, in a scratch folder.
const assert = require("node:assert/strict");
const { execFileSync, spawn } = require("node:child_process");
const { once } = require("node:events");
const fs = require("node:fs");
const net = require("node:net");
const os = require("node:os");
const path = require("node:path");
const { setTimeout: sleep } = require("node:timers/promises");
const { PATIENCE_MS } = require("./browser.js");

const RELEASED = `${__dirname}/../../fixtures/released`;

async function waitFor(find, what) {
  for (const start = Date.now(); Date.now() - start < PATIENCE_MS; await sleep(20)) {
    const found = await find();
    if (found) return found;
  }
  assert.fail(`it never happened: ${what()}`);
}

/** Everything that it starts ends with the `test`. */
class Desk {
  constructor(test) {
    this.test = test;
    this.folder = fs.mkdtempSync(path.join(os.tmpdir(), "dekabes-page-"));
    this.env = { ...process.env, LANGUAGE: "en", XDG_CONFIG_HOME: `${this.folder}/config`, XDG_DATA_HOME: `${this.folder}/data` };
    this.programs = [];
    test.after(async () => {
      await Promise.all(this.programs.map((program) => program.stop("SIGKILL")));
      fs.rmSync(this.folder, { recursive: true });
    });
  }

  run(line, input = "") {
    return execFileSync("sh", ["-c", `exec dekabes ${line}`], { cwd: this.folder, env: this.env, input, encoding: "utf8", stdio: "pipe" });
  }

  start(line) {
    const child = spawn("sh", ["-c", `exec dekabes ${line}`], { cwd: this.folder, env: this.env });
    const program = {
      child,
      output: "",
      ended: once(child, "close"),
      until: (pattern) => waitFor(() => program.output.match(pattern), () => `${pattern} in ${program.output.slice(-500)}`),
      stop: (signal) => (child.kill(signal), program.ended),
    };
    for (const stream of [child.stdout, child.stderr]) stream.setEncoding("utf8").on("data", (text) => (program.output += text));
    this.programs.push(program);
    return program;
  }

  async serve(flags = "") {
    const server = this.start(`serve --listen 127.0.0.1:0 --web 127.0.0.1:0 --data db --move-time 10m ${flags}`);
    const [, address, url] = await server.until(/listening on (\S+)\nopen (\S+)\n/);
    return Object.assign(server, { address, url });
  }

  /** A server with the first release's database. */
  serveReleased() {
    fs.cpSync(`${RELEASED}/server-1.sqlite`, `${this.folder}/db/dekabes.sqlite`);
    return this.serve();
  }

  async playOffline(flags, pace = "20ms") {
    const game = this.start(`play --web --pace ${pace} ${flags}`);
    return Object.assign(game, { url: (await game.until(/open (\S+)\n/))[1] });
  }

  /** Forwards to `relay.target`. Its `cut` drops every connection, and while it `isDown` it takes no new one. */
  async relayTo(url) {
    const sockets = new Set();
    const relay = { target: url, isDown: false, cut: () => sockets.forEach((socket) => socket.destroy()) };
    const listener = net.createServer((near) => {
      if (relay.isDown) return near.destroy();
      const far = net.connect(Number(new URL(relay.target).port), "127.0.0.1");
      for (const [from, to] of [[near, far], [far, near]]) {
        sockets.add(from.setNoDelay());
        from.on("error", () => to.destroy()).pipe(to);
      }
    });
    await once(listener.listen(0, "127.0.0.1"), "listening");
    this.test.after(() => (listener.close(), relay.cut()));
    return Object.assign(relay, { url: `http://127.0.0.1:${listener.address().port}/` });
  }
}

/** What the first release's page stored, with an account in that database. */
const RELEASED_STORAGE = require(`${RELEASED}/browser-1.json`);

/** Options for a browser that has this storage at `url`. */
function withReleasedStorage(url) {
  const localStorage = Object.entries(RELEASED_STORAGE).map(([name, value]) => ({ name, value }));
  return { storageState: { origins: [{ origin: new URL(url).origin, localStorage }] } };
}

module.exports = { Desk, RELEASED_STORAGE, waitFor, withReleasedStorage };
