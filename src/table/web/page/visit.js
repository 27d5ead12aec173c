// Follows where the server has the player, and brings them back there after a reload or a lost connection.

import { closeDialog, dialogOf, openDialog } from "../../drawing/dialogs.js";
import { allOf, byId, element, say } from "../../drawing/dom.js";
import { inTab, onDevice } from "../../drawing/storage.js";
import { addChatLine, offerChat } from "./chat.js";
import { connect, disconnect, send } from "./connection.js";
import { drawControls } from "./controls.js";
import { leaveGame, listRules, showLastGame } from "./game.js";
import { chosenMode, showHome } from "./home.js";
import { dropWaiting, on } from "./inbox.js";
import { canStart, showQueue, showTable, tableStatus } from "./room.js";
import { asSentence, dropHash, fromHash, showNote } from "./screen.js";
import { openSheet } from "./sheet.js";
import { isOffline, isWatching, ownName, state } from "./state.js";

/** @import { Mode } from "../../types.js" */
/** @import { MessageOf } from "./messages.js" */
/** @import { Plan } from "./state.js" */

/** After this many tries, the program of an offline game has probably been stopped. */
const OFFLINE_RETRIES = 3;
const isPhone = matchMedia("(pointer: coarse)");

/** @type {MessageOf<"table"> | null} The latest news of the player's private table. */
let latestTable = null;

/** @param {{queue?: Mode, table?: string, watched?: string}} place kept for this tab, so that it outlasts a reload */
function rememberPlace({ queue, table, watched }) {
  inTab.set("queue", queue ?? null);
  inTab.set("table", table ?? null);
  inTab.set("watched", watched ?? null);
}

/** @returns {Plan | null} for a place that went with the connection; the server itself keeps a seat */
function planToReturn() {
  const mode = inTab.get("queue");
  const code = inTab.get("watched");
  if (mode) return { request: { type: "queue", mode } };
  return code ? { request: { type: "watch", code } } : null;
}

function goHome() {
  state.plan = null;
  state.table = latestTable = null;
  state.awaitsLastGame = false;
  rememberPlace({});
  inTab.set("playing", false);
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

/** @param {MessageOf<"welcome">} welcome */
function followWelcome({ place, table, shown }) {
  const hasLostSeat = inTab.get("table") !== null && !table && place === "lobby";
  closeDialog("transfer");
  showNote(hasLostSeat ? say("unseated") : shown.lines.join(" "));
  if (isOffline) return;
  state.table = table ?? null;
  latestTable = null;
  if (place === "game") {
    state.plan = null;
    return;
  }
  leaveGame();
  if (place === "lobby" && fromHash("table") === null) state.plan ??= planToReturn();
  state.awaitsLastGame = !state.plan && !hasLostSeat && inTab.get("playing") === true;
  if (state.plan) send(state.plan.request);
  else if (state.awaitsLastGame) send({ type: "last_game" });
  else if (place === "lobby") goHome();
}

/** @param {MessageOf<"last_game">} notice */
function followLastGame({ shown: { endings } }) {
  if (!state.awaitsLastGame) return openSheet(endings.filter(({ sheet_row }) => sheet_row !== null));
  state.awaitsLastGame = false;
  if (endings.length === 0) return latestTable ? showTable(latestTable) : goHome();
  showLastGame(endings, latestTable?.undecided.includes(ownName()) ?? true);
  offerChat(latestTable !== null);
  if (latestTable) followTable(latestTable);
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
  state.table = latestTable = null;
  rememberPlace({ queue: notice.mode });
  showQueue(notice);
  if (document.hidden) followPocket();
}

/** Nobody should be paired with a phone in a pocket, so it waits in the queue only while the page is showing. */
function followPocket() {
  const mode = inTab.get("queue");
  if (mode && isPhone.matches) send(document.hidden ? { type: "leave" } : { type: "queue", mode });
}

/**
 * Whether it is left over from a game against the computer, which nobody wants to find next week.
 * @param {MessageOf<"table">} table
 */
function isLeftOver({ start, seats, shown }) {
  const isAlone = seats.every((name, seat) => name === ownName() || shown.seats[seat].is_built_in);
  return start !== "host" && isAlone && state.screen === "home" && !state.plan && !state.isFilling && fromHash("table") === null;
}

/** @param {MessageOf<"table">} table */
function followTable(table) {
  const { game, plan } = state;
  const before = state.table?.code === table.code ? state.table : null;
  const isAskedFor = plan !== null && "code" in plan.request && plan.request.code === table.code;
  // After a login, the server first tells of the table that the player is about to leave.
  if (plan && before && !isAskedFor) return;
  if (isLeftOver(table)) return leaveTable();

  const leaver = before?.seats.find((name) => name !== null && !table.seats.includes(name));
  if (leaver && game.isOver) showNote(say("has-left", { name: leaver }));
  state.table = latestTable = table;
  if (table.start === "host") onDevice.set("last-table", table.code);
  rememberPlace(isWatching() ? { watched: table.code } : { table: table.code });

  const bot = finishPlan()?.fillWith;
  if (bot) {
    for (const name of table.seats) if (name === null) send({ type: "fill", bot });
    state.isFilling = true;
  }
  const isInProgress = game.scene !== null && !game.isOver;
  if (state.isFilling || isInProgress || game.isDeciding || state.awaitsLastGame) return;
  if (game.isOver && (isWatching() || !table.seats.includes(null))) waitAtResult(table);
  else showTable(table);
}

/** @param {MessageOf<"table">} table */
function waitAtResult(table) {
  if (state.startsWhenReady && table.start === "host" && canStart(table)) {
    state.startsWhenReady = false;
    send({ type: "start" });
  }
  state.game.status = tableStatus(table) || say("loading");
  drawControls();
}

/** @param {MessageOf<"game_start">} start */
function followGameStart({ mode, shown }) {
  if (!shown.past) showNote("");
  state.isFilling = state.startsWhenReady = false;
  inTab.set("mode", mode);
  inTab.set("playing", !isOffline);
  if (!isWatching()) rememberPlace({ table: state.table?.code });
}

/** @param {MessageOf<"error">} error that of a request, with the connection still open */
function followError({ code, shown }) {
  if (code === "in_game") return;
  const text = shown.lines.join(" ");
  const endsVisit = ["abandoned", "server_failed", "unseated"].includes(code);
  if (dialogOf("chat").open && !endsVisit) return addChatLine(element("p", "small", text));
  // The first screen looks the link up again, and says what has become of its table.
  const isAboutLink = state.plan !== null && fromHash("table") !== null;
  if (endsVisit) send({ type: "leave" });
  if (state.plan || endsVisit) goHome();
  if (!isAboutLink) showNote(text);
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
  state.startsWhenReady = true;
  drawControls();
  if (isOffline || state.table) send({ type: "rematch" });
  else send({ type: "queue", mode: inTab.get("mode") ?? chosenMode("mode") });
}

export function setUpVisit() {
  on(["welcome"], followWelcome);
  on(["queued"], followQueue);
  on(["table"], followTable);
  on(["game_start"], followGameStart);
  on(["last_game"], followLastGame);
  on(["error"], followError);
  on(["refused"], followRefusal);
  on(["lost"], followLoss);
  on(["lost", "welcome"], enableWhatCanBeSent);
  byId("again").onclick = playAgain;
  byId("open-room").onclick = () => latestTable && showTable(latestTable);
  document.addEventListener("visibilitychange", followPocket);
  byId("leave").onclick = leaveTable;
  byId("room-leave").onclick = leaveTable;
}
