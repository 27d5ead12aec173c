// Which screen is showing, in which language, and the ways to tell the player something.

import { closeDialog, isDialogOpen, openDialog } from "../../drawing/dialogs.js";
import { allOf, byId, element } from "../../drawing/dom.js";
import { onDevice } from "../../drawing/storage.js";
import { state } from "./state.js";

export const language = document.documentElement.lang;

/** How many announcements stay for a screen reader to go back over. */
const SPOKEN_KEPT = 40;
/** A second tap this soon and this near is half of a double tap. */
const DOUBLE_TAP = { milliseconds: 400, pixels: 30 };

/** @param {"home" | "room" | "game"} name */
export function showScreen(name) {
  if (state.screen === name) return;
  state.screen = name;
  document.body.dataset.screen = name;
  for (const dialog of allOf("dialog[open]:not(#chat, #elsewhere, #invited, #guide)")) closeDialog(dialog.id);
  // With an entry of its own in the history, Back stays on the page.
  if (name !== "home" && history.state === null) history.pushState("seated", "");
  window.scrollTo(0, 0);
}

/** @param {string} text a message that was written for a terminal too */
export const asSentence = (text) => (text.charAt(0).toUpperCase() + text.slice(1)).replace(/`(.*?)`/g, "“$1”");

/** @param {string} text stays at the top of the page until it is replaced, or tapped */
export function showNote(text) {
  byId("note").textContent = asSentence(text);
}

/** @param {string} text for a screen reader */
export function announce(text) {
  byId("spoken").append(element("p", "", text));
  for (const old of allOf("#spoken p").slice(0, -SPOKEN_KEPT)) old.remove();
}

/** @param {string} id a control that has just appeared, which a keyboard should land on */
export function offerFocus(id) {
  if (!isDialogOpen()) byId(id).focus({ preventScroll: true });
}

/**
 * @param {string} label
 * @param {() => void} action
 */
export function button(label, action) {
  const node = element("button", "", label);
  node.type = "button";
  node.onclick = action;
  return node;
}

/**
 * A secret in a link comes after the `#`, which a browser sends to no server and so to no log.
 * @param {"table" | "key"} name
 */
export const fromHash = (name) => new URLSearchParams(location.hash.slice(1)).get(name);

/** @param {string} hash with its `#`, or empty */
export function replaceHash(hash) {
  history.replaceState(history.state, "", location.pathname + location.search + hash);
}

export const dropHash = () => replaceHash("");

/** The first tap has changed the screen, so the second would land on another tile or button. */
function ignoreDoubleTaps() {
  let first = { timeStamp: -Infinity, clientX: 0, clientY: 0 };
  document.addEventListener("click", (event) => {
    const isByKey = event.detail === 0;
    if (isByKey || !(event.target instanceof Element) || !event.target.closest("button, #table")) return;
    const isNear = Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < DOUBLE_TAP.pixels;
    if (isNear && event.timeStamp - first.timeStamp < DOUBLE_TAP.milliseconds) {
      event.preventDefault();
      event.stopPropagation();
    } else {
      first = event;
    }
  }, { capture: true });
}

/** A press moves the focus, so a key that is held down or struck twice would press the next tile or button too. */
function ignoreRepeatedKeys() {
  let lastPress = -Infinity;
  document.addEventListener("keydown", (event) => {
    const isPress = event.key === "Enter" || (event.key === " " && event.target instanceof HTMLButtonElement);
    if (!isPress) return;
    const isAtTable = state.screen === "game" && !isDialogOpen();
    if (event.repeat || (isAtTable && event.timeStamp - lastPress < DOUBLE_TAP.milliseconds)) event.preventDefault();
    else if (isAtTable) lastPress = event.timeStamp;
  }, { capture: true });
}

/** At a table, Back closes a dialog or opens the menu. */
function onBack() {
  const isSeated = state.screen === "room" || state.screen === "game";
  if (!isSeated || history.state !== null || location.hash !== "") return;
  history.pushState("seated", "");
  if (isDialogOpen()) allOf("dialog[open]").forEach((dialog) => closeDialog(dialog.id));
  else openDialog("menu");
}

/** @param {string} code */
export function loadInLanguage(code) {
  location.replace(`?lang=${code}${location.hash}`);
}

/** The language that was chosen last time, unless the address names one. */
export function wantedLanguage() {
  const chosen = allOf(".languages button").find(({ lang }) => lang === onDevice.get("language"));
  return chosen && !location.search.includes("lang=") ? chosen.lang : language;
}

export function setUpScreen() {
  for (const choice of allOf(".languages button")) {
    choice.onclick = () => {
      onDevice.set("language", choice.lang);
      if (choice.lang !== language) loadInLanguage(choice.lang);
    };
  }
  byId("note").onclick = () => showNote("");
  byId("open-menu").onclick = () => openDialog("menu");
  window.addEventListener("popstate", onBack);
  ignoreDoubleTaps();
  ignoreRepeatedKeys();
}
