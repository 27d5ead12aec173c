/* global byId, allOf, field, say, onDevice, connection, send, connect, currentScreen, showScreen, openDialog */
/* global closeDialog, showNote, disconnect, loginFor */
/* exported plans, invitedTo, dropHash, showHome, askForGame, playSolo, setUpHome */
// The first screen: a name, and the ways to get a game.

const plans = {
  /** The request for a game, until the server has placed the player. */
  request: /** @type {Message} */ (null),
  /** The built-in that gets every free seat of the table that is asked for. */
  fillWith: /** @type {string | null} */ (null),
  /** Whether the game is about to start for that reason, so that there is no waiting to show. */
  isFilling: false,
};

/** A friend's link has the code after the `#`, which a browser sends to no server and so to no log. */
const invitedTo = () => new URLSearchParams(location.hash.slice(1)).get("table");

function dropHash() {
  history.replaceState(history.state, "", location.pathname + location.search);
}

function showHome() {
  const [account, isInvited] = [onDevice.get("account"), invitedTo() !== null];
  byId("greeting").textContent = isInvited ? say("invited") : account ? say("hello", { name: account.name }) : say("tagline");
  byId("name-row").hidden = account !== null;
  byId("not-you").hidden = account === null;
  byId("accept").hidden = !isInvited;
  byId("play-solo").classList.toggle("main", !isInvited);
  showScreen("home");
}

/**
 * Logs in first if need be.
 * @param {object} request
 * @param {string | null} [fillWith]
 */
function askForGame(request, fillWith = null) {
  const login = loginFor(onDevice.get("account")?.name ?? field("name").value);
  if (plans.request) return;
  if (login.name === "") {
    showNote(say("name-first"));
    return field("name").focus();
  }
  showNote("");
  Object.assign(plans, { request, fillWith });
  if (connection.isLoggedIn) send(request);
  else if (!connection.socket) connect(login);
}

/** @param {string} mode */
function playSolo(mode) {
  askForGame({ type: "host", mode, move_ms: 0 }, field("level").value);
}

function hostTable() {
  const inputs = /** @type {HTMLInputElement[]} */ (allOf("[data-rule]"));
  if (!inputs.every((input) => input.reportValidity())) return;
  const [rules, clock] = [inputs.map(({ dataset, value }) => `${dataset.rule}=${value}`), field("host-clock").value];
  closeDialog("host");
  const options = { rules, cover: field("host-cover").checked, move_ms: clock === "" ? undefined : Number(clock) };
  askForGame({ type: "host", mode: field("host-mode").value, ...options });
}

function setUpHome() {
  byId("home").onsubmit = (event) => {
    event.preventDefault();
    // Enter in the name's field counts as the first button, even while that is hidden.
    if (event.submitter?.id === "accept" && invitedTo() !== null) askForGame({ type: "join", code: invitedTo() });
    else playSolo(field("mode").value);
  };
  byId("play-public").onclick = () => askForGame({ type: "queue", mode: field("mode").value });
  field("host-mode").append(...allOf("#mode option").map((option) => option.cloneNode(true)));
  byId("open-host").onclick = () => {
    field("host-mode").value = field("mode").value;
    openDialog("host");
  };
  byId("host-table").onclick = hostTable;
  byId("not-you").onclick = () => {
    disconnect();
    plans.request = null;
    onDevice.set("account", null);
    showHome();
    field("name").value = "";
    field("name").focus();
  };
  for (const id of ["mode", "level"]) {
    field(id).value = onDevice.get(id) ?? field(id).value;
    field(id).onchange = () => onDevice.set(id, field(id).value);
  }
  window.addEventListener("hashchange", () => currentScreen() === "home" && showHome());
}
