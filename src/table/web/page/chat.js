/* global byId, allOf, field, element, onDevice, connection, on, send, table, isOffline, currentScreen */
/* global dialogOf, openDialog, closeDialog, announce */
/* exported addChatLine, offerChat, setUpChat */
// Chat: free text at a private table, and set phrases at any.

const CHAT_KEPT = 100;
const BUBBLE_MS = 4000;

let bubbleTimer = 0;

/** @param {HTMLElement} line */
function addChatLine(line) {
  byId("chat-log").append(line);
  allOf("#chat-log p").slice(0, -CHAT_KEPT).forEach((old) => old.remove());
  byId("chat-log").scrollTop = byId("chat-log").scrollHeight;
}

/** @param {Message} chat */
function showChat({ from, shown }) {
  const [said] = shown.lines;
  const isOwn = from === connection.login?.name;
  if (said === undefined || (field("chat-muted").checked && !isOwn)) return;
  const parts = () => [element("strong", "", from), " ", element("bdi", "", said)];
  addChatLine(element("p", "", ...parts()));
  announce(`${from}: ${said}`);
  byId("open-chat").classList.toggle("unread", !isOwn && !dialogOf("chat").open);
  byId("bubble").replaceChildren(...parts());
  byId("room-chat").replaceChildren(...parts());
  byId("bubble").hidden = false;
  clearTimeout(bubbleTimer);
  bubbleTimer = setTimeout(() => (byId("bubble").hidden = true), BUBBLE_MS);
}

/** @param {boolean} isSeated whether there is anyone to talk to */
function offerChat(isSeated) {
  byId("open-chat").hidden = !isSeated || isOffline;
  byId("chat-form").hidden = !table.state;
  if (isSeated) return;
  for (const id of ["chat-log", "room-chat"]) byId(id).replaceChildren();
  closeDialog("chat");
}

function setUpChat() {
  on("chat", showChat);
  on("game_start", () => offerChat(true));
  byId("open-chat").onclick = () => {
    byId("open-chat").classList.remove("unread");
    openDialog("chat");
    byId("chat-log").scrollTop = byId("chat-log").scrollHeight;
  };
  for (const phrase of allOf("[data-phrase]")) {
    phrase.onclick = () => {
      send({ type: "chat", phrase: phrase.dataset.phrase });
      if (currentScreen() === "game") closeDialog("chat");
    };
  }
  byId("chat-form").onsubmit = (event) => {
    event.preventDefault();
    const text = field("chat-text").value.trim();
    if (text === "" || !connection.isLoggedIn) return;
    send({ type: "chat", text });
    field("chat-text").value = "";
  };
  field("chat-muted").checked = onDevice.get("chat-muted") === true;
  field("chat-muted").onchange = () => onDevice.set("chat-muted", field("chat-muted").checked);
}
