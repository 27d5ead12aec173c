/* global say, isOffline, onDevice, rememberName, tokensFor */
/* exported connection, on, send, askOnce, askAs, connect, disconnect, hold, handOn, isCatchingUp, setUpConnection */
// The WebSocket: it logs in, connects again when it is lost, and hands on messages no faster than they can be watched.

/** @typedef {any} Message One of `protocol.md`'s, with what to show of it in `shown`. */
/** @typedef {{name: string, code?: string}} Login */

/** The server pings every 15 seconds, so this long a silence means that the connection is dead. */
const MAX_SILENCE_MS = 35_000;
const MAX_RETRY_MS = 4000;
/** With more than this waiting, the page has fallen behind, and catches up at once. */
const MAX_HELD = 24;
/** Nothing is held back once a turn that is waiting has less time than this. */
const SHORT_TIME_MS = 20_000;
/** These do not wait behind a game's events. */
const URGENT = ["hello", "welcome", "ping", "error", "chat", "ladder", "hint", "review"];

const connection = {
  socket: /** @type {WebSocket | null} */ (null),
  /** Null unless we want to be connected. */
  login: /** @type {Login | null} */ (null),
  isLoggedIn: false,
  /** The id in the latest `hello`. */
  server: "",
  /** The tokens for the login at that server that it has not refused. The first is the one in use. */
  tokens: /** @type {string[]} */ ([]),
  retries: 0,
  lastHeard: 0,
  retryAt: 0,
  held: /** @type {Message[]} */ ([]),
  heldUntil: 0,
  timer: 0,
};

/** @type {Map<string, ((message: Message) => void)[]>} */
const listeners = new Map();

/**
 * Besides the server's types there are `lost`, and `refused` for a login that failed for good.
 * @param {string} types separated by spaces
 * @param {(message: Message) => void} listener
 */
function on(types, listener) {
  for (const type of types.split(" ")) listeners.set(type, [...(listeners.get(type) ?? []), listener]);
}

/** @param {Message} message */
function dispatch(message) {
  for (const listener of listeners.get(message.type) ?? []) listener(message);
}

/** @param {object} request */
function send(request) {
  if (connection.isLoggedIn) connection.socket?.send(JSON.stringify(request));
}

function openSocket() {
  const address = new URL(`ws?lang=${document.documentElement.lang}`, location.href);
  address.protocol = address.protocol.replace("http", "ws");
  return new WebSocket(address);
}

/**
 * Asks one thing that needs no login, on a connection of its own.
 * @param {(server: string) => object} requestFor is given the server's id
 * @returns {Promise<Message>} the answer, or an `error`
 */
function askOnce(requestFor) {
  return new Promise((resolve) => {
    const socket = openSocket();
    socket.onclose = () => resolve({ type: "error", shown: { lines: [say("no-connection")] } });
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (message.type === "hello") return socket.send(JSON.stringify(requestFor(message.server)));
      resolve(message);
      socket.close();
    };
  });
}

/**
 * As `askOnce`, for what needs the name's token.
 * @param {string} name
 * @param {object} request
 */
async function askAs(name, request) {
  for (let tried = 0; ; tried += 1) {
    let isLast = true;
    const answer = await askOnce((server) => {
      const [token = "", ...others] = tokensFor(name, server).slice(tried);
      isLast = others.length === 0;
      return { ...request, name, token };
    });
    if (answer.code !== "name_taken" || isLast) return answer;
  }
}

function dropSocket() {
  if (connection.socket) Object.assign(connection.socket, { onmessage: null, onclose: null }).close();
  Object.assign(connection, { socket: null, isLoggedIn: false });
}

function disconnect() {
  dropSocket();
  connection.login = null;
}

/**
 * @param {Login} login
 * @param {string[]} [tokens] those still to try, after the server has refused one
 */
function connect(login, tokens = []) {
  dropSocket();
  const socket = openSocket();
  Object.assign(connection, { socket, login, tokens, lastHeard: Date.now() });
  socket.onmessage = ({ data }) => receive({ ...JSON.parse(data), arrived: Date.now() });
  socket.onclose = loseConnection;
}

function loseConnection() {
  dropSocket();
  connection.retryAt = Date.now() + Math.min(MAX_RETRY_MS, 250 * 2 ** connection.retries++);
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
  const ready = { type: "ready", person: true, lang: document.documentElement.lang, name, code, token: connection.tokens[0] };
  connection.socket?.send(JSON.stringify(ready));
}

/** @param {Message} message */
function receive(message) {
  const { login, isLoggedIn, server, tokens } = connection;
  if (!login) return;
  connection.lastHeard = message.arrived;
  if (message.type === "hello") {
    logIn(login, message.server);
  } else if (message.type === "welcome") {
    if (!isOffline) rememberName({ name: message.name, token: message.token ?? tokens[0], server });
    Object.assign(connection, { login: { name: message.name }, isLoggedIn: true, retries: 0, held: [], heldUntil: 0 });
  } else if (message.type === "error" && (!isLoggedIn || ["replaced", "idle"].includes(message.code))) {
    if (message.code === "name_taken" && tokens.length > 1) return connect(login, tokens.slice(1));
    // A player who has a name tries again after these. The connections that are over the limit may be their own dead ones.
    const hasName = !login.code && (isOffline || onDevice.get("account") !== null);
    if (hasName && ["limit", "server_failed"].includes(message.code)) return loseConnection();
    disconnect();
    return dispatch({ ...message, type: "refused", login });
  }
  if (URGENT.includes(message.type)) return dispatch(message);
  connection.held.push(message);
  handOn();
}

/** @param {number} milliseconds for which no message but the urgent ones is handed on */
function hold(milliseconds) {
  connection.heldUntil = Date.now() + milliseconds;
}

function isHolding() {
  const { held, heldUntil } = connection;
  const isPressing = held.some(({ type, time_ms, arrived }) => type === "turn" && arrived + time_ms < Date.now() + SHORT_TIME_MS);
  return Date.now() < heldUntil && (isOffline || (held.length <= MAX_HELD && !isPressing && !document.hidden));
}

function handOn() {
  clearTimeout(connection.timer);
  while (connection.held.length > 0 && !isHolding()) dispatch(connection.held.shift());
  if (connection.held.length > 0) connection.timer = setTimeout(handOn, Math.min(250, connection.heldUntil - Date.now()));
}

/** Whether the next message that is waiting tells of something long past. */
const isCatchingUp = () => Boolean(connection.held[0]?.shown?.past);

function setUpConnection() {
  setInterval(checkConnection, 200);
  const retryNow = () => {
    connection.retryAt = 0;
    checkConnection();
    handOn();
  };
  for (const type of ["online", "pageshow"]) window.addEventListener(type, retryNow);
  document.addEventListener("visibilitychange", retryNow);
}
