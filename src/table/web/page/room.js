// Waiting for a game: in a queue, or at a private table with its link and its seats.

import { byId, copyToClipboard, element, inputOf, say, selectOf } from "../../drawing/dom.js";
import { inTab } from "../../drawing/storage.js";
import { offerChat } from "./chat.js";
import { send } from "./connection.js";
import { leaveGame, listRules } from "./game.js";
import { chosenMode, playSolo } from "./home.js";
import { button, offerFocus, showNote, showScreen } from "./screen.js";
import { ownName, state } from "./state.js";

/** @import { MessageOf } from "./messages.js" */

/**
 * @param {string} title
 * @param {string[]} lines
 * @param {HTMLElement[]} seats
 */
function showRoom(title, lines, seats) {
  const { table } = state;
  const isNew = state.screen !== "room";
  leaveGame();
  byId("room-title").textContent = title;
  byId("room-text").textContent = lines.join(" ");
  byId("invitation").hidden = !table?.seats.includes(null);
  byId("room-rematch").hidden = !table?.undecided.includes(ownName());
  byId("room-solo").hidden = table !== null;
  byId("room-seats").replaceChildren(...seats);
  showScreen("room");
  offerChat(table !== null);
  if (isNew || document.activeElement === document.body) offerFocus("room-title");
}

/**
 * @param {MessageOf<"table">} table
 * @param {number} seat
 */
function drawSeat({ code, host, seats, gone, shown }, seat) {
  const { name, side } = shown.seats[seat];
  const player = seats[seat];
  const ownSeat = seats.indexOf(ownName());
  const remarks = [];
  if (seat === ownSeat) remarks.push(say("you"));
  else if (side === shown.seats[ownSeat]?.side) remarks.push(say("partner"));
  if (player !== null && gone.includes(player)) remarks.push(say("seat-gone"));

  const row = element("li", "", element("span", "name", name ?? say("free-seat")), element("span", "small", remarks.join(", ")));
  row.dataset.side = String(side);
  if (player !== null) return row;
  row.append(button(say("sit-here"), () => send({ type: "join", code, seat })));
  if (host === ownName()) row.append(button(say("add-bot"), () => send({ type: "fill", bot: selectOf("level").value, seat })));
  return row;
}

/** @param {MessageOf<"queued">} notice */
export function showQueue({ mode, shown }) {
  showRoom(say("public-table", { mode: say(`mode-${mode}`) }), shown.lines, []);
}

/** @param {MessageOf<"table">} table */
export function showTable(table) {
  const { mode, code, seats, shown } = table;
  inputOf("invitation-link").value = new URL(`./#table=${code}`, location.href).href;
  listRules(shown.rules);
  showRoom(say("private-table", { mode: say(`mode-${mode}`) }), shown.lines, seats.map((_, seat) => drawSeat(table, seat)));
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
  byId("room-rematch").onclick = () => send({ type: "rematch" });
  byId("room-solo").onclick = () => playSolo(inTab.get("queue") ?? chosenMode("mode"));
}
