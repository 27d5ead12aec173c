// The first screen: a name, and the ways to get a game.

import { closeDialog, openDialog } from "../../drawing/dialogs.js";
import { allOf, byId, inputOf, say, selectOf } from "../../drawing/dom.js";
import { onDevice } from "../../drawing/storage.js";
import { connect, disconnect, send } from "./connection.js";
import { lookUpLink } from "./link.js";
import { tidyName } from "./names.js";
import { fromHash, replaceHash, showNote, showScreen } from "./screen.js";
import { state } from "./state.js";

/** @import { Mode } from "../../types.js" */
/** @import { Plan } from "./state.js" */

/** @param {"mode" | "host-mode"} picker */
export const chosenMode = (picker) => /** @type {Mode} */ (selectOf(picker).value);

function greeting() {
  const account = onDevice.get("account");
  if (fromHash("table") !== null) return state.invitation.hasRoom ? say("invited") : say("table-is-full");
  if (state.invitation.isDead) return say("link-is-dead");
  return account ? say("hello", { name: account.name }) : say("tagline");
}

function drawHome() {
  const { hasRoom, isDead } = state.invitation;
  const hasAccount = onDevice.get("account") !== null;
  const isInvited = fromHash("table") !== null;
  byId("greeting").textContent = greeting();
  byId("name-row").hidden = hasAccount;
  byId("not-you").hidden = !hasAccount;
  byId("accept").hidden = !isInvited || !hasRoom;
  byId("watch").hidden = !isInvited;
  byId("back-to-table").hidden = isInvited || !hasAccount || onDevice.get("last-table") === null;
  byId("watch").classList.toggle("main", !hasRoom);
  byId("play-solo").classList.toggle("main", !isInvited && !isDead);
  byId("open-host").classList.toggle("main", !isInvited && isDead);
}

export async function showHome() {
  showScreen("home");
  if (fromHash("table") !== null) {
    byId("greeting").textContent = say("loading");
    for (const id of ["name-row", "accept", "watch"]) byId(id).hidden = true;
    await lookUpLink();
  }
  drawHome();
}

/** @param {"join" | "watch"} [wish] by default, to join if there is room */
export function followLink(wish = state.invitation.hasRoom ? "join" : "watch") {
  const code = fromHash("table");
  if (code !== null) askForGame({ type: wish, code });
}

async function goBackToTable() {
  replaceHash(`#table=${onDevice.get("last-table")}`);
  await showHome();
  followLink();
}

/** @param {SubmitEvent} event */
function findTypedTable(event) {
  event.preventDefault();
  closeDialog("coded");
  replaceHash(`#${new URLSearchParams({ table: inputOf("table-code").value })}`);
  inputOf("table-code").value = "";
  showHome();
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
  state.invitation.isDead = false;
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
    start: "host",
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
    // Enter in the name's field counts as the first button, even while that is hidden.
    if (event.submitter?.id === "watch") followLink("watch");
    else if (event.submitter?.id === "accept" && fromHash("table") !== null) followLink();
    else playSolo(chosenMode("mode"));
  };
  byId("play-public").onclick = () => askForGame({ type: "queue", mode: chosenMode("mode") });
  byId("open-host").onclick = () => {
    selectOf("host-mode").value = chosenMode("mode");
    openDialog("host");
  };
  byId("back-to-table").onclick = goBackToTable;
  byId("open-coded").onclick = () => openDialog("coded");
  byId("code-form").onsubmit = findTypedTable;
  byId("host-table").onclick = hostTable;
  byId("not-you").onclick = changeName;
  rememberChoiceOf("mode");
  rememberChoiceOf("level");
  window.addEventListener("hashchange", () => {
    if (state.screen === "home") showHome();
  });
}
