// Chat: free text at a private table, and set phrases at any.

import { closeDialog, dialogOf, openDialog } from "../../drawing/dialogs.js";
import { allOf, byId, element, inputOf } from "../../drawing/dom.js";
import { onDevice } from "../../drawing/storage.js";
import { send } from "./connection.js";
import { on } from "./inbox.js";
import { announce } from "./screen.js";
import { isOffline, ownName, state } from "./state.js";

/** @import { MessageOf } from "./messages.js" */

const LINES_KEPT = 200;
const BUBBLE_MS = 4000;

let bubbleTimer = 0;
/** The number of the table's last line. */
let linesAtTable = 0;
/** The number of the last line, if that was one from the past. */
let lastPast = Infinity;

function scrollToLatest() {
  byId("chat-log").scrollTop = byId("chat-log").scrollHeight;
}

/** @param {HTMLElement} line */
export function addChatLine(line) {
  byId("chat-log").append(line);
  for (const old of allOf("#chat-log p").slice(0, -LINES_KEPT)) old.remove();
  scrollToLatest();
}

/**
 * A table sends all its chat again with each connection.
 * @param {number | null | undefined} past
 * @returns {boolean} whether the line is news
 */
function countLine(past) {
  if (past && past <= lastPast) byId("chat-log").replaceChildren();
  lastPast = past ?? Infinity;
  const code = state.table?.code;
  if (code === undefined) return true;
  const stored = onDevice.get("chat-heard");
  const heard = stored?.code === code ? stored.lines : 0;
  linesAtTable = past ?? linesAtTable + 1;
  onDevice.set("chat-heard", { code, lines: Math.max(heard, linesAtTable) });
  return !past || past > heard;
}

/** @param {MessageOf<"chat">} chat */
function showChat({ from, past, shown }) {
  const said = shown.lines.at(0);
  const isOwn = from === ownName();
  const isNews = countLine(past);
  if (said === undefined || (inputOf("chat-muted").checked && !isOwn)) return;
  const parts = () => [element("strong", "", from), " ", element("bdi", "", said)];
  addChatLine(element("p", "", ...parts()));
  byId("room-chat").replaceChildren(...parts());
  if (!isNews) return;
  announce(`${from}: ${said}`);
  byId("open-chat").classList.toggle("unread", !isOwn && !dialogOf("chat").open);
  byId("bubble").replaceChildren(...parts());
  byId("bubble").hidden = false;
  clearTimeout(bubbleTimer);
  bubbleTimer = setTimeout(() => (byId("bubble").hidden = true), BUBBLE_MS);
}

/** @param {boolean} isSeated whether there is anyone to talk to */
export function offerChat(isSeated) {
  byId("open-chat").hidden = !isSeated || isOffline;
  byId("chat-form").hidden = !state.table;
  if (isSeated) return;
  linesAtTable = 0;
  lastPast = Infinity;
  byId("chat-log").replaceChildren();
  byId("room-chat").replaceChildren();
  closeDialog("chat");
}

function openChat() {
  byId("open-chat").classList.remove("unread");
  openDialog("chat");
  scrollToLatest();
}

/** @param {SubmitEvent} event */
function sendText(event) {
  event.preventDefault();
  const text = inputOf("chat-text").value.trim();
  if (text === "" || !state.connection.isLoggedIn) return;
  send({ type: "chat", text });
  inputOf("chat-text").value = "";
}

export function setUpChat() {
  offerChat(false);
  on(["chat"], showChat);
  on(["game_start"], () => offerChat(true));
  byId("open-chat").onclick = openChat;
  byId("chat-form").onsubmit = sendText;
  for (const phrase of allOf("[data-phrase]")) {
    phrase.onclick = () => {
      send({ type: "chat", phrase: phrase.dataset.phrase });
      if (state.screen === "game") closeDialog("chat");
    };
  }
  const muted = inputOf("chat-muted");
  muted.checked = onDevice.get("chat-muted") === true;
  muted.onchange = () => onDevice.set("chat-muted", muted.checked);
}
