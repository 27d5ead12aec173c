// Waiting for a game: in a queue, or at a private table with its link and its seats.

import { byId, copyToClipboard, element, inputOf, say, selectOf } from "../../drawing/dom.js";
import { drawFace } from "../../drawing/faces.js";
import { inTab } from "../../drawing/storage.js";
import { offerChat } from "./chat.js";
import { send } from "./connection.js";
import { leaveGame, listRules } from "./game.js";
import { chosenMode, playSolo } from "./home.js";
import { button, offerFocus, showNote, showScreen } from "./screen.js";
import { ownName, state } from "./state.js";

/** @import { MessageOf } from "./messages.js" */

/** @param {MessageOf<"table">} table */
export const canStart = ({ host, playing, shown }) => host === ownName() && !playing && shown.missing === null;

/** @param {MessageOf<"table">} table what it is waiting for */
export function tableStatus(table) {
  const { host, playing, start, shown } = table;
  if (playing) return say("game-in-progress");
  if (shown.missing !== null) return shown.missing;
  return start === "host" && !canStart(table) ? say("host-can-start", { name: host }) : "";
}

/**
 * @param {string} title
 * @param {string[]} lines
 * @param {MessageOf<"table"> | null} table
 */
function showRoom(title, lines, table) {
  const isNew = state.screen !== "room";
  const startsGames = table?.host === ownName() && table.start === "host";
  leaveGame();
  inTab.set("playing", false);
  state.startsWhenReady = false;
  byId("room-title").textContent = title;
  byId("room-text").textContent = lines.join(" ");
  byId("room-status").textContent = table ? [watchersText(table), tableStatus(table)].join(" ").trim() : "";
  byId("invitation").hidden = table === null;
  byId("share").classList.toggle("main", table?.seats.includes(null));
  byId("room-start").hidden = !startsGames || !canStart(table);
  byId("room-rematch").hidden = startsGames || !table?.undecided.includes(ownName());
  byId("room-sheet").hidden = !table?.last_game;
  byId("room-solo").hidden = table !== null;
  byId("room-seats").replaceChildren(...(table?.seats.map((_, seat) => drawSeat(table, seat)) ?? []));
  showScreen("room");
  offerChat(table !== null);
  if (isNew || document.activeElement === document.body) offerFocus("room-title");
}

/** @param {MessageOf<"table">} table */
const watchersText = ({ watchers }) => (watchers ? say("watchers", { names: watchers.join(", ") }) : "");

/**
 * @param {MessageOf<"table">} table
 * @param {number} seat
 */
function remarksOn({ host, seats, gone, shown }, seat) {
  const player = seats[seat];
  const ownSeat = seats.indexOf(ownName());
  const remarks = [];
  if (seat === ownSeat) remarks.push(say("you"));
  else if (shown.seats[seat].side === shown.seats[ownSeat]?.side) remarks.push(say("partner"));
  if (player === host) remarks.push(say("host"));
  if (player !== null && gone.includes(player)) remarks.push(say("seat-gone"));
  return remarks.join(", ");
}

/**
 * @param {MessageOf<"table">} table
 * @param {number} seat
 */
function buttonsFor({ code, mode, host, seats, playing }, seat) {
  const ownSeat = seats.indexOf(ownName());
  const canArrange = host === ownName() && !playing && seat !== ownSeat;
  if (seats[seat] === null) {
    const sit = button(say("sit-here"), () => send({ type: "join", code, seat }));
    return canArrange ? [sit, button(say("add-bot"), () => send({ type: "fill", bot: selectOf("level").value, seat }))] : [sit];
  }
  if (!canArrange) return [];
  const free = button(say("free-the-seat"), () => send({ type: "free", seat }));
  const across = (ownSeat + 2) % 4;
  if (mode !== "teams" || seat === across) return [free];
  return [button(say("make-partner"), () => send({ type: "swap", seats: [seat, across] })), free];
}

/**
 * @param {MessageOf<"table">} table
 * @param {number} seat
 */
function drawSeat(table, seat) {
  const { name, side } = table.shown.seats[seat];
  const who = element("span", "who", element("span", "name", name ?? say("free-seat")), element("span", "small", remarksOn(table, seat)));
  const row = element("li", "", ...(name === null ? [] : [drawFace(seat)]), who, ...buttonsFor(table, seat));
  row.dataset.side = String(side);
  return row;
}

/** @param {MessageOf<"queued">} notice */
export function showQueue({ mode, shown }) {
  showRoom(say("public-table", { mode: say(`mode-${mode}`) }), shown.lines, null);
}

/** @param {MessageOf<"table">} table */
export function showTable(table) {
  const { mode, code, shown } = table;
  inputOf("invitation-link").value = new URL(`./#table=${code}`, location.href).href;
  byId("invitation-code").textContent = say("code-is", { code });
  listRules(shown.rules);
  showRoom(say("private-table", { mode: say(`mode-${mode}`) }), shown.lines, table);
}

async function shareLink() {
  const url = inputOf("invitation-link").value;
  inputOf("invitation-link").select();
  // Sharing fails if the player changes their mind, which needs no word.
  if (navigator.share) return navigator.share({ title: "Dekabès", url }).catch(() => {});
  const isCopied = await copyToClipboard(url);
  showNote(isCopied ? say("link-copied") : say("copy-the-link"));
}

export function setUpRoom() {
  byId("share").onclick = shareLink;
  byId("room-start").onclick = () => send({ type: "start" });
  byId("room-sheet").onclick = () => send({ type: "last_game" });
  byId("room-rematch").onclick = () => send({ type: "rematch" });
  byId("room-solo").onclick = () => playSolo(inTab.get("queue") ?? chosenMode("mode"));
}
