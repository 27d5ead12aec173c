// The HTTP proxy between WebKit and a page's server. WebDriver cannot run a script before a page's own, so this adds one.
// The page keeps its origin and its content security policy. Nothing but the loopback address is ever reached.
const { once } = require("node:events");
const fs = require("node:fs");
const http = require("node:http");
const net = require("node:net");
const { buffer } = require("node:stream/consumers");

const LOOPBACK = "127.0.0.1";
const SCRIPT_PATH = "/before-the-page.js";
/** An empty page at any origin, from which to fill its storage. */
const BLANK_PATH = "/blank-page";
/** Files pass through here too, under this name. */
const FILES = "http://file.localhost/";

const toBrowser = (url) => url.replace(/^file:\/\/\//, FILES);
const fromBrowser = (url) => url.replace(FILES, "file:///");
const answer = (type, body) => ({ status: 200, headers: { "content-type": `${type}; charset=utf-8` }, body });

class Proxy {
  #server = http.createServer();
  #sockets = new Set();

  /** `currentPage()` gives the page that is taken to be asking. */
  constructor(locale, currentPage) {
    Object.assign(this, { locale, currentPage });
    this.#server.keepAliveTimeout = 0;
    this.#server.on("connection", (socket) => this.#sockets.add(socket));
    this.#server.on("upgrade", (request, socket) => this.#forwardSocket(request, socket));
    this.#server.on("request", (request, response) => this.#answer(request).then(
      ({ status, headers, body }) => response.writeHead(status, { ...headers, "content-length": Buffer.byteLength(body) }).end(body),
      () => response.destroy(),
    ));
  }

  /** Returns its address. */
  async start() {
    await once(this.#server.listen(0, LOOPBACK), "listening");
    return `${LOOPBACK}:${this.#server.address().port}`;
  }

  stop() {
    this.#server.close();
    for (const socket of this.#sockets) socket.destroy();
  }

  async #answer(request) {
    const page = this.currentPage();
    const url = new URL(fromBrowser(request.url));
    if (url.pathname === SCRIPT_PATH) return answer("text/javascript", `document.currentScript.remove();\n${page.initScript}`);
    if (url.pathname === BLANK_PATH) return answer("text/html", "<!doctype html>");
    // The browser asks for this by itself.
    if (url.pathname === "/favicon.ico") return answer("image/x-icon", "");
    const asked = { url: () => url.href };
    page.emit("request", asked);
    const { status, headers, body } = await page.routeHandler({
      request: () => asked,
      continue: () => (url.protocol === "file:" ? answer("text/html", fs.readFileSync(url)) : this.#fetch(url, request)),
      fulfill: ({ contentType, body }) => answer(contentType, body),
      abort: () => Promise.reject(new Error("aborted")),
    });
    if (!headers["content-type"]?.startsWith("text/html")) return { status, headers, body };
    return { status, headers, body: String(body).replace(/^(<!doctype html>)?/i, `$&<script src="${SCRIPT_PATH}"></script>`) };
  }

  async #fetch(url, request) {
    if (url.hostname !== LOOPBACK) throw new Error(`${url} is not on this computer`);
    const headers = { ...request.headers, "accept-language": this.locale, "accept-encoding": "identity", connection: "close" };
    const [response] = await once(request.pipe(http.request(url, { method: request.method, headers, agent: false })), "response");
    delete response.headers["transfer-encoding"];
    return { status: response.statusCode, headers: response.headers, body: await buffer(response) };
  }

  #forwardSocket(request, near) {
    const { hostname, port, pathname, search } = new URL(request.url);
    if (hostname !== LOOPBACK) return near.destroy();
    const far = net.connect(Number(port), LOOPBACK);
    const headers = Object.entries({ ...request.headers, "accept-language": this.locale }).map(([name, value]) => `${name}: ${value}\r\n`);
    far.write(`GET ${pathname}${search} HTTP/1.1\r\n${headers.join("")}\r\n`);
    for (const [from, to] of [[near, far], [far, near]]) {
      this.#sockets.add(from.setNoDelay());
      from.on("error", () => to.destroy()).pipe(to);
    }
  }
}

module.exports = { BLANK_PATH, Proxy, fromBrowser, toBrowser };
