// The first screen: a name, and the ways to get a game.

import { allOf, byId, inputOf, say, selectOf } from "../../drawing/dom.js";
import { onDevice } from "../../drawing/storage.js";
import { connect, disconnect, send } from "./connection.js";
import { tidyName } from "./names.js";
import { closeDialog, fromHash, openDialog, showNote, showScreen } from "./screen.js";
import { state } from "./state.js";

/** @import { Mode } from "../../types.js" */
/** @import { Plan } from "./state.js" */

/** @param {"mode" | "host-mode"} picker */
export const chosenMode = (picker) => /** @type {Mode} */ (selectOf(picker).value);

export function showHome() {
  const account = onDevice.get("account");
  const isInvited = fromHash("table") !== null;
  const greeting = account ? say("hello", { name: account.name }) : say("tagline");
  byId("greeting").textContent = isInvited ? say("invited") : greeting;
  byId("name-row").hidden = account !== null;
  byId("not-you").hidden = account === null;
  byId("accept").hidden = !isInvited;
  byId("play-solo").classList.toggle("main", !isInvited);
  showScreen("home");
}

/**
 * Logs in first if need be.
 * @param {Plan["request"]} request
 * @param {string} [fillWith]
 */
export function askForGame(request, fillWith) {
  if (state.plan) return;
  const name = tidyName(onDevice.get("account")?.name ?? inputOf("name").value);
  if (name === "") {
    showNote(say("name-first"));
    inputOf("name").focus();
    return;
  }
  showNote("");
  state.plan = { request, fillWith };
  if (state.connection.isLoggedIn) send(request);
  else if (!state.connection.socket) connect({ name });
}

/** @param {Mode} mode */
export function playSolo(mode) {
  askForGame({ type: "host", mode, move_ms: 0 }, selectOf("level").value);
}

function hostTable() {
  const inputs = /** @type {(HTMLInputElement | HTMLSelectElement)[]} */ (allOf("[data-rule]"));
  if (!inputs.every((input) => input.reportValidity())) return;
  const clock = selectOf("host-clock").value;
  closeDialog("host");
  askForGame({
    type: "host",
    mode: chosenMode("host-mode"),
    rules: inputs.map(({ dataset, value }) => `${dataset.rule}=${value}`),
    cover: inputOf("host-cover").checked,
    move_ms: clock === "" ? undefined : Number(clock),
  });
}

function changeName() {
  disconnect();
  state.plan = null;
  onDevice.set("account", null);
  showHome();
  inputOf("name").value = "";
  inputOf("name").focus();
}

/** @param {"mode" | "level"} id */
function rememberChoiceOf(id) {
  const picker = selectOf(id);
  picker.value = onDevice.get(id) ?? picker.value;
  picker.onchange = () => onDevice.set(id, picker.value);
}

export function setUpHome() {
  byId("home").onsubmit = (event) => {
    event.preventDefault();
    const code = fromHash("table");
    // Enter in the name's field counts as the first button, even while that is hidden.
    if (event.submitter?.id === "accept" && code !== null) askForGame({ type: "join", code });
    else playSolo(chosenMode("mode"));
  };
  byId("play-public").onclick = () => askForGame({ type: "queue", mode: chosenMode("mode") });
  byId("open-host").onclick = () => {
    selectOf("host-mode").value = chosenMode("mode");
    openDialog("host");
  };
  byId("host-table").onclick = hostTable;
  byId("not-you").onclick = changeName;
  rememberChoiceOf("mode");
  rememberChoiceOf("level");
  window.addEventListener("hashchange", () => {
    if (state.screen === "home") showHome();
  });
}
