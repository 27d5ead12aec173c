// Follows where the server has the player, and brings them back there after a reload or a lost connection.

import { allOf, byId, element, say } from "../../drawing/dom.js";
import { inTab, onDevice } from "../../drawing/storage.js";
import { addChatLine, offerChat } from "./chat.js";
import { connect, disconnect, send } from "./connection.js";
import { drawControls } from "./controls.js";
import { leaveGame, listRules } from "./game.js";
import { chosenMode, showHome } from "./home.js";
import { dropWaiting, on } from "./inbox.js";
import { showQueue, showTable } from "./room.js";
import { asSentence, closeDialog, dialogOf, dropHash, fromHash, openDialog, showNote } from "./screen.js";
import { isOffline, ownName, state } from "./state.js";

/** @import { Mode } from "../../types.js" */
/** @import { MessageOf } from "./messages.js" */
/** @import { Plan } from "./state.js" */

/** After this many tries, the program of an offline game has probably been stopped. */
const OFFLINE_RETRIES = 3;
/** @type {Record<string, string | undefined>} What these refusals mean to someone who has followed a link. */
const ABOUT_LINK = { wrong_code: say("link-is-dead"), seat_taken: say("table-is-full") };

/** @param {{queue?: Mode, table?: string, isPlaying?: boolean | null}} place kept for this tab, so that it outlasts a reload */
function rememberPlace({ queue, table, isPlaying }) {
  inTab.set("queue", queue ?? null);
  inTab.set("table", table ?? null);
  inTab.set("playing", isPlaying ?? false);
}

/** @returns {Plan | null} for the place that the player had before the connection was lost */
function planToReturn() {
  const mode = inTab.get("queue");
  const code = inTab.get("table");
  if (mode) return { request: { type: "queue", mode } };
  return code ? { request: { type: "join", code } } : null;
}

function goHome() {
  state.plan = null;
  state.table = null;
  rememberPlace({});
  leaveGame();
  offerChat(false);
  listRules([]);
  closeDialog("invited");
  showHome();
}

export function leaveTable() {
  send({ type: "leave" });
  dropWaiting();
  showNote("");
  goHome();
}

/** @param {MessageOf<"hello">} hello */
function noteRestart({ started_ms }) {
  const before = inTab.get("started");
  inTab.set("started", started_ms);
  if (before !== null && before !== started_ms && (inTab.get("playing") || inTab.get("table"))) {
    inTab.set("news", inTab.get("playing") ? say("restarted-in-game") : say("restarted-at-table"));
    rememberPlace({});
  }
}

/**
 * Says what happened while the player was away.
 * @param {MessageOf<"welcome">} welcome
 */
function tellNews({ place, shown }) {
  const hasMissedTheEnd = inTab.get("playing") && place !== "game";
  const fromServer = shown.lines.join(" ") || (hasMissedTheEnd ? say("missed-the-end") : "");
  showNote(inTab.get("news") ?? fromServer);
  inTab.set("news", null);
}

/** @param {MessageOf<"welcome">} welcome */
function followWelcome({ place, table }) {
  closeDialog("transfer");
  if (isOffline) return;
  state.table = table ?? null;
  if (place === "game") {
    state.plan = null;
    return;
  }
  leaveGame();
  inTab.set("playing", false);
  if (place === "lobby" && fromHash("table") === null) state.plan ??= planToReturn();
  if (state.plan) send(state.plan.request);
  else if (place === "lobby") goHome();
}

/** Returns the plan that has been carried out, if there was one. */
function finishPlan() {
  const { plan } = state;
  state.plan = null;
  if (plan) dropHash();
  return plan;
}

/** @param {MessageOf<"queued">} notice */
function followQueue(notice) {
  finishPlan();
  state.table = null;
  rememberPlace({ queue: notice.mode });
  showQueue(notice);
}

/** @param {MessageOf<"table">} table */
function showWhoIsUndecided({ undecided, gone }) {
  const others = undecided.filter((name) => name !== ownName());
  const names = others.map((name) => (gone.includes(name) ? `${name} (${say("seat-gone")})` : name)).join(", ");
  state.game.status = others.length > 0 ? say("waiting-for", { names }) : say("loading");
  drawControls();
}

/** @param {MessageOf<"table">} table */
function followTable(table) {
  const { game, plan } = state;
  const before = state.table?.code === table.code ? state.table : null;
  const isAskedFor = plan?.request.type === "join" && plan.request.code === table.code;
  // After a login, the server first tells of the table that the player is about to leave.
  if (plan && before && !isAskedFor) return;

  const leaver = before?.seats.find((name) => name !== null && !table.seats.includes(name));
  if (leaver && game.isOver) showNote(say("has-left", { name: leaver }));
  state.table = table;
  rememberPlace({ table: table.code, isPlaying: inTab.get("playing") });

  const bot = finishPlan()?.fillWith;
  if (bot) {
    for (const name of table.seats) if (name === null) send({ type: "fill", bot });
    state.isFilling = true;
  }
  const isInProgress = game.scene !== null && !game.isOver;
  if (state.isFilling || isInProgress || game.isDeciding) return;
  if (game.isOver && !table.seats.includes(null)) showWhoIsUndecided(table);
  else showTable(table);
}

/** @param {MessageOf<"game_start">} start */
function followGameStart({ mode, shown }) {
  if (!shown.past) showNote("");
  state.isFilling = false;
  inTab.set("mode", mode);
  rememberPlace({ table: state.table?.code, isPlaying: !isOffline });
}

/** @param {MessageOf<"error">} error that of a request, with the connection still open */
function followError({ code, shown }) {
  if (code === "in_game") return;
  const aboutLink = state.plan?.request.type === "join" ? ABOUT_LINK[code] : undefined;
  const text = aboutLink ?? shown.lines.join(" ");
  if (dialogOf("chat").open) return addChatLine(element("p", "small", text));
  if (state.plan || ["abandoned", "server_failed"].includes(code)) {
    dropHash();
    goHome();
  }
  showNote(text);
}

/** @param {MessageOf<"refused">} refusal */
function followRefusal({ code, text, login }) {
  const isSeated = state.screen !== "home";
  if (code === "replaced" && isSeated) {
    state.turn = null;
    drawControls();
    dialogOf("elsewhere").onclose = () => connect(login);
    openDialog("elsewhere");
  } else if (code === "replaced") {
    goHome();
  } else if (isOffline) {
    showNote(say("wrong-key"));
  } else if (login.code) {
    byId("claim-error").textContent = asSentence(text);
  } else if (code === "name_taken") {
    // At this server the name is someone else's.
    onDevice.set("account", null);
    goHome();
    showNote(say("name-taken"));
  } else {
    goHome();
    if (code !== "idle" || isSeated) showNote(text);
  }
}

function followLoss() {
  // An idle tab that logged in again by itself would take the seat from the device that is being played on.
  if (state.screen === "home" && !state.plan) disconnect();
  else if (isOffline && state.connection.retries > OFFLINE_RETRIES) showNote(say("game-has-stopped"));
  else showNote(say("connection-lost"));
}

/** A tap that could not be sent would look as if it had counted. */
function enableWhatCanBeSent() {
  for (const control of allOf("[data-sends]")) control.toggleAttribute("disabled", !state.connection.isLoggedIn);
}

function playAgain() {
  state.game.isDeciding = false;
  state.game.status = say("loading");
  drawControls();
  if (isOffline || state.table) send({ type: "rematch" });
  else send({ type: "queue", mode: inTab.get("mode") ?? chosenMode("mode") });
}

export function setUpVisit() {
  on(["hello"], noteRestart);
  on(["welcome"], tellNews);
  on(["welcome"], followWelcome);
  on(["queued"], followQueue);
  on(["table"], followTable);
  on(["game_start"], followGameStart);
  on(["result"], () => inTab.set("playing", false));
  on(["error"], followError);
  on(["refused"], followRefusal);
  on(["lost"], followLoss);
  on(["lost", "welcome"], enableWhatCanBeSent);
  byId("again").onclick = playAgain;
  byId("leave").onclick = leaveTable;
  byId("room-leave").onclick = leaveTable;
}
