// The WebSocket: it logs in, and connects again when it is lost.

import { say } from "../../drawing/dom.js";
import { onDevice } from "../../drawing/storage.js";
import { deliver, dispatch, dropWaiting, handOn, hold } from "./inbox.js";
import { rememberName, tokensFor } from "./names.js";
import { language } from "./screen.js";
import { isOffline, state } from "./state.js";

/** @import { FromServer, Login, MessageOf, Received, ToServer } from "./messages.js" */

/** @typedef {{type: "error", code: string, shown: {lines: string[]}}} Failure */
/**
 * @template {ToServer} Asked
 * @typedef {Extract<FromServer, {type: Asked["type"]}> | Failure} Answer
 */

/** The server pings every 15 seconds, so this long a silence means that the connection is dead. */
const MAX_SILENCE_MS = 35_000;
const FIRST_RETRY_MS = 250;
const MAX_RETRY_MS = 4000;

const { connection } = state;

/** @param {ToServer} request */
export function send(request) {
  if (connection.isLoggedIn) connection.socket?.send(JSON.stringify(request));
}

/** @param {(message: FromServer) => void} listener */
function openSocket(listener) {
  const address = new URL(`ws?lang=${language}`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  const socket = new WebSocket(address);
  socket.onmessage = (/** @type {MessageEvent<string>} */ { data }) => listener(JSON.parse(data));
  return socket;
}

/**
 * Asks one thing that needs no login, on a connection of its own. The answer has the request's type.
 * @template {ToServer} Asked
 * @param {(server: string) => Asked} requestFor is given the server's id
 * @returns {Promise<Answer<Asked>>}
 */
export function askOnce(requestFor) {
  return new Promise((resolve) => {
    const socket = openSocket((message) => {
      if (message.type === "hello") return socket.send(JSON.stringify(requestFor(message.server)));
      resolve(/** @type {Answer<Asked>} */ (message));
      socket.close();
    });
    socket.onclose = () => resolve({ type: "error", code: "", shown: { lines: [say("no-connection")] } });
  });
}

/**
 * As `askOnce`, for what needs the name's token.
 * @template {ToServer} Asked
 * @param {string} name
 * @param {(token: string) => Asked} requestWith
 * @returns {Promise<Answer<Asked>>}
 */
export async function askAs(name, requestWith) {
  /** @type {string[]} */
  let tokens = [];
  for (let tried = 0; ; tried += 1) {
    const answer = await askOnce((server) => {
      tokens = tokensFor(name, server);
      return requestWith(tokens[tried] ?? "");
    });
    const isTaken = "code" in answer && answer.code === "name_taken";
    if (!isTaken || tried + 1 >= tokens.length) return answer;
  }
}

function dropSocket() {
  const { socket } = connection;
  connection.socket = null;
  connection.isLoggedIn = false;
  if (!socket) return;
  socket.onmessage = socket.onclose = null;
  socket.close();
}

export function disconnect() {
  dropSocket();
  connection.login = null;
}

/**
 * @param {Login} login
 * @param {string[]} [tokens] those still to try, after the server has refused one
 */
export function connect(login, tokens = []) {
  dropSocket();
  connection.login = login;
  connection.tokens = tokens;
  connection.lastHeard = Date.now();
  connection.socket = openSocket((message) => receive({ ...message, arrived: Date.now() }));
  connection.socket.onclose = loseConnection;
}

function loseConnection() {
  dropSocket();
  connection.retryAt = Date.now() + Math.min(MAX_RETRY_MS, FIRST_RETRY_MS * 2 ** connection.retries);
  connection.retries += 1;
  dispatch({ type: "lost" });
}

/** Timers stop while a phone sleeps, so this goes by the time of day. */
function checkConnection() {
  const { socket, login, lastHeard, retryAt } = connection;
  if (socket && Date.now() - lastHeard > MAX_SILENCE_MS) loseConnection();
  else if (!socket && login && Date.now() >= retryAt) connect(login);
}

/**
 * A token is picked only now, as the address may lead to another server than it did last time.
 * @param {Login} login
 * @param {string} server the id in its `hello`
 */
function logIn({ name, code }, server) {
  if (isOffline) connection.tokens = [onDevice.get("key") ?? ""];
  else if (connection.tokens.length === 0 || server !== connection.server) connection.tokens = tokensFor(name, server);
  connection.server = server;
  /** @type {ToServer & {lang: string}} */
  const ready = { type: "ready", person: true, lang: language, name, code, token: connection.tokens[0] };
  connection.socket?.send(JSON.stringify(ready));
}

/** @param {MessageOf<"welcome">} welcome */
function finishLogin({ name, token }) {
  if (!isOffline) rememberName({ name, token: token ?? connection.tokens[0], server: connection.server });
  connection.login = { name };
  connection.isLoggedIn = true;
  connection.retries = 0;
  dropWaiting();
  hold(0);
}

/**
 * @param {Login} login
 * @param {MessageOf<"error">} refusal
 */
function retryOrGiveUp(login, { code, shown }) {
  if (code === "name_taken" && connection.tokens.length > 1) return connect(login, connection.tokens.slice(1));
  // A player who has a name tries again after these. The connections that are over the limit may be their own dead ones.
  const hasName = !login.code && (isOffline || onDevice.get("account") !== null);
  if (hasName && ["limit", "server_failed"].includes(code)) return loseConnection();
  disconnect();
  dispatch({ type: "refused", code, text: shown.lines.join(" "), login });
}

/** @param {Received} message */
function receive(message) {
  const { login, isLoggedIn } = connection;
  if (!login) return;
  connection.lastHeard = message.arrived;
  if (message.type === "error" && (!isLoggedIn || ["replaced", "idle"].includes(message.code))) {
    return retryOrGiveUp(login, message);
  }
  if (message.type === "hello") logIn(login, message.server);
  if (message.type === "welcome") finishLogin(message);
  deliver(message);
}

function retryNow() {
  connection.retryAt = 0;
  checkConnection();
  handOn();
}

export function setUpConnection() {
  setInterval(checkConnection, 200);
  window.addEventListener("online", retryNow);
  window.addEventListener("pageshow", retryNow);
  document.addEventListener("visibilitychange", retryNow);
}
