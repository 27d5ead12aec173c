/* global byId, say, element, onDevice, inTab, addChatLine, offerChat, setUpChat, setUpCoach, connection, on */
/* global send, connect, setUpConnection, game, table, drawControls, endTurn, listRules, leaveGame, setUpGame */
/* global plans, invitedTo, showHome, setUpHome, modeName, setUpRecords, showRoom, showTable, setUpRoom */
/* global isOffline, currentScreen, dialogOf, openDialog, closeDialog, showNote, setUpScreen, allOf, asSentence */
/* global dropHash, disconnect, setUpInvitation */
// Follows where the server has the player, and brings them back there after a reload or a lost connection.

/** @param {{queue?: string, table?: string, isPlaying?: boolean}} place kept for this tab, so that it outlasts a reload */
function rememberPlace({ queue, table: code, isPlaying }) {
  inTab.set("queue", queue ?? null);
  inTab.set("table", code ?? null);
  inTab.set("playing", isPlaying ?? false);
}

function goHome() {
  Object.assign(plans, { request: null, fillWith: null });
  table.state = null;
  rememberPlace({});
  leaveGame();
  offerChat(false);
  listRules([]);
  closeDialog("invited");
  showHome();
}

/** @param {Message} hello */
function noteRestart({ started_ms }) {
  const before = inTab.get("started");
  inTab.set("started", started_ms);
  if (before !== null && before !== started_ms && (inTab.get("playing") || inTab.get("table"))) {
    inTab.set("news", inTab.get("playing") ? say("restarted-in-game") : say("restarted-at-table"));
    rememberPlace({});
  }
}

/** @param {Message} welcome */
function followWelcome({ place, table: state, shown }) {
  const [queue, code, wasPlaying] = ["queue", "table", "playing"].map((key) => inTab.get(key));
  const missed = wasPlaying && place !== "game" && shown.lines.length === 0 ? say("missed-the-end") : "";
  showNote(inTab.get("news") ?? (shown.lines.join(" ") || missed));
  inTab.set("news", null);
  closeDialog("transfer");
  if (isOffline) return;
  table.state = state ?? null;
  if (place === "game") return void Object.assign(plans, { request: null, fillWith: null });
  leaveGame();
  inTab.set("playing", false);
  if (plans.request) send(plans.request);
  else if (place === "table") return;
  else if (invitedTo() !== null || !(queue || code)) goHome();
  else askAgain(queue ? { type: "queue", mode: queue } : { type: "join", code });
}

/** @param {object} request for the place that the player had before the connection was lost */
function askAgain(request) {
  plans.request = request;
  send(request);
}

/** @param {Message} notice */
function followTable(notice) {
  const { code, seats, undecided } = notice;
  const name = connection.login?.name;
  // After a login, the server first tells of the table that the player is about to leave.
  if (plans.request && code === table.state?.code && plans.request.code !== code) return;
  if (plans.request) dropHash();
  const { fillWith } = plans;
  const leaver = code === table.state?.code && table.state.seats.find((/** @type {string | null} */ old) => old && !seats.includes(old));
  if (leaver && game.isOver) showNote(say("has-left", { name: leaver }));
  Object.assign(plans, { request: null, fillWith: null });
  table.state = notice;
  rememberPlace({ table: code, isPlaying: inTab.get("playing") });
  if (fillWith) {
    for (const free of seats) if (free === null) send({ type: "fill", bot: fillWith });
    plans.isFilling = true;
  }
  if (plans.isFilling || game.isDeciding || (game.scene && !game.isOver)) return;
  if (!game.isOver || seats.includes(null)) return showTable();
  const others = undecided.filter((/** @type {string} */ other) => other !== name)
    .map((/** @type {string} */ other) => (notice.gone.includes(other) ? `${other} (${say("seat-gone")})` : other));
  game.status = others.length > 0 ? say("waiting-for", { names: others.join(", ") }) : say("loading");
  drawControls();
}

/** @param {Message} error that of a request, with the connection still open */
function followError({ code, shown }) {
  const aboutLink = /** @type {Record<string, string>} */ ({ wrong_code: say("link-is-dead"), seat_taken: say("table-is-full") });
  const text = (plans.request?.type === "join" && aboutLink[code]) || shown.lines.join(" ");
  if (code === "in_game") return;
  if (dialogOf("chat").open) return addChatLine(element("p", "small", text));
  if (plans.request || ["abandoned", "server_failed"].includes(code)) {
    dropHash();
    goHome();
  }
  showNote(text);
}

/** @param {Message} refusal */
function followRefusal({ code, login, shown }) {
  const text = shown.lines.join(" ");
  if (code === "replaced" && currentScreen() === "home") return goHome();
  if (code === "replaced") {
    dialogOf("elsewhere").onclose = () => connect(login);
    endTurn();
    drawControls();
    return openDialog("elsewhere");
  }
  if (isOffline) return showNote(say("wrong-key"));
  if (login.code) return void (byId("claim-error").textContent = asSentence(text));
  // At this server the name is someone else's.
  if (code === "name_taken") onDevice.set("account", null);
  const wasSeated = currentScreen() !== "home";
  goHome();
  if (code === "name_taken") showNote(say("name-taken"));
  else if (code !== "idle" || wasSeated) showNote(text);
}

function followLoss() {
  // An idle tab that logged in again by itself would take the seat from the device that is being played on.
  if (currentScreen() === "home" && !plans.request) disconnect();
  else showNote(isOffline && connection.retries > 3 ? say("game-has-stopped") : say("connection-lost"));
}

function playAgain() {
  Object.assign(game, { isDeciding: false, status: say("loading") });
  drawControls();
  send(isOffline || table.state ? { type: "rematch" } : { type: "queue", mode: inTab.get("mode") });
}

function leaveTable() {
  send({ type: "leave" });
  connection.held = [];
  showNote("");
  goHome();
}

function setUpVisit() {
  on("hello", noteRestart);
  on("welcome", followWelcome);
  on("table", followTable);
  on("error", followError);
  on("refused", followRefusal);
  on("lost", followLoss);
  // A tap that could not be sent would look as if it had counted.
  on("lost welcome", () => allOf("[data-sends]").forEach((control) => control.toggleAttribute("disabled", !connection.isLoggedIn)));
  on("queued", ({ mode, shown }) => {
    if (plans.request) dropHash();
    plans.request = table.state = null;
    rememberPlace({ queue: mode });
    showRoom(say("public-table", { mode: modeName(mode) }), shown.lines);
  });
  on("game_start", ({ mode, shown }) => {
    if (!shown.past) showNote("");
    plans.isFilling = false;
    inTab.set("mode", mode);
    rememberPlace({ table: table.state?.code, isPlaying: !isOffline });
  });
  on("result", () => inTab.set("playing", false));
  byId("again").onclick = playAgain;
  byId("leave").onclick = byId("room-leave").onclick = leaveTable;
  setUpInvitation(leaveTable);
}

function start() {
  [setUpConnection, setUpGame, setUpCoach, setUpChat, setUpRecords, setUpHome, setUpRoom, setUpVisit].forEach((step) => step());
  if (isOffline) {
    const key = new URLSearchParams(location.hash.slice(1)).get("key");
    if (key !== null) onDevice.set("key", key);
    dropHash();
    return connect({ name: "" });
  }
  const account = onDevice.get("account");
  if (!inTab.get("playing") || !account) showHome();
  if (account) connect({ name: account.name });
}

if (setUpScreen()) start();
