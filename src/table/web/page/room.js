/* global byId, field, say, element, inTab, offerChat, connection, send, table, offerFocus, listRules */
/* global leaveGame, playSolo, modeName, currentScreen, showScreen, showNote, button */
/* exported showRoom, showTable, setUpRoom */
// Waiting for a game: in a queue, or at a private table with its link and its seats.

/**
 * @param {string} title
 * @param {string[]} lines
 */
function showRoom(title, lines) {
  const isNew = currentScreen() !== "room";
  const { state } = table;
  leaveGame();
  byId("room-title").textContent = title;
  byId("room-text").textContent = lines.join(" ");
  byId("invitation").hidden = !state?.seats.includes(null);
  byId("room-rematch").hidden = !state?.undecided.includes(connection.login?.name);
  byId("room-solo").hidden = state !== null;
  byId("room-seats").replaceChildren(...(state?.seats.map(drawRoomSeat) ?? []));
  showScreen("room");
  offerChat(state !== null);
  if (isNew || document.activeElement === document.body) offerFocus("room-title");
}

/**
 * @param {string | null} name
 * @param {number} seat
 */
function drawRoomSeat(name, seat) {
  const { code, host, seats, shown } = table.state;
  const own = seats.indexOf(connection.login?.name);
  const row = element("li", "", element("span", "name", shown.seats[seat].name ?? say("free-seat")));
  row.dataset.side = String(shown.seats[seat].side);
  const role = seat === own ? say("you") : shown.seats[seat].side === shown.seats[own]?.side && say("partner");
  const remarks = [role, table.state.gone.includes(name) && say("seat-gone")].filter(Boolean).join(", ");
  row.firstElementChild?.after(element("span", "small", remarks));
  if (name !== null) return row;
  row.append(button(say("sit-here"), () => send({ type: "join", code, seat })));
  if (host === connection.login?.name) row.append(button(say("add-bot"), () => send({ type: "fill", bot: field("level").value, seat })));
  return row;
}

function showTable() {
  const { mode, code, shown } = table.state;
  field("invitation-link").value = new URL(`./#table=${code}`, location.href).href;
  listRules(shown.rules);
  showRoom(say("private-table", { mode: modeName(mode) }), shown.lines);
}

async function shareLink() {
  const url = field("invitation-link").value;
  field("invitation-link").select();
  // Sharing fails if the player changes their mind, which needs no word.
  if (navigator.share) return navigator.share({ title: "Dekabès", url }).catch(() => {});
  const isCopied = await navigator.clipboard?.writeText(url).then(() => true, () => false);
  showNote(isCopied ? say("link-copied") : say("copy-the-link"));
}

function setUpRoom() {
  byId("share").onclick = shareLink;
  byId("room-rematch").onclick = () => send({ type: "rematch" });
  byId("room-solo").onclick = () => playSolo(inTab.get("queue") ?? field("mode").value);
}
