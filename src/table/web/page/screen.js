/* global byId, allOf, pageData, say, element, onDevice, setUpSound */
/* exported isOffline, currentScreen, showScreen, dialogOf, openDialog, closeDialog, isDialogOpen, showNote */
/* exported asSentence, announce, button, setUpScreen */
// Which screen is showing, and the ways to tell the player something.

const LANGUAGES = { ht: "Kreyòl", fr: "Français", en: "English" };
/** How many announcements stay for a screen reader to go back over. */
const SPOKEN_KEPT = 40;
/** A second tap this soon and this near is half of a double tap. */
const DOUBLE_TAP = { milliseconds: 400, pixels: 30 };

/** Whether this is the one game of `dekabes play --web`, and not a server. */
const isOffline = Boolean(pageData.offline);

const currentScreen = () => document.body.dataset.screen;

/** @param {"home" | "room" | "game"} name */
function showScreen(name) {
  if (currentScreen() === name) return;
  document.body.dataset.screen = name;
  for (const dialog of allOf("dialog[open]:not(#chat, #elsewhere, #invited)")) closeDialog(dialog.id);
  // With an entry of its own in the history, Back stays on the page.
  if (name !== "home" && history.state === null) history.pushState("seated", "");
  window.scrollTo(0, 0);
}

/** @param {string} id */
const dialogOf = (id) => /** @type {HTMLDialogElement} */ (byId(id));
/** @param {string} id */
const openDialog = (id) => dialogOf(id).open || dialogOf(id).showModal();
/** @param {string} id */
const closeDialog = (id) => dialogOf(id).close();
const isDialogOpen = () => allOf("dialog[open]").length > 0;

/** @param {string} text a message that was written for a terminal too */
const asSentence = (text) => (text.charAt(0).toUpperCase() + text.slice(1)).replace(/`(.*?)`/g, "“$1”");

/** @param {string} text stays at the top of the page until it is replaced, or tapped */
function showNote(text) {
  byId("note").textContent = asSentence(text);
}

/** @param {string} text for a screen reader */
function announce(text) {
  byId("spoken").append(element("p", "", text));
  allOf("#spoken p").slice(0, -SPOKEN_KEPT).forEach((old) => old.remove());
}

/**
 * @param {string} label
 * @param {() => void} action
 */
function button(label, action) {
  return Object.assign(element("button", "", label), { type: "button", onclick: action });
}

/** @param {HTMLElement} dialog gets a top row, with its title, a reminder of the player's turn, and a way out */
function addDialogTop(dialog) {
  const [title] = allOf("h2", dialog);
  const closer = Object.assign(button("✕", () => closeDialog(dialog.id)), { className: "icon", ariaLabel: say("close") });
  dialog.ariaLabel = title.textContent;
  dialog.prepend(element("div", "dialog-top", title, element("p", "turn-reminder", say("your-turn")), closer));
}

/** The first tap has changed the screen, so the second would land on another tile or button. */
function ignoreDoubleTaps() {
  let first = { timeStamp: -Infinity, clientX: 0, clientY: 0 };
  document.addEventListener("click", (event) => {
    // A key's click has no `detail`.
    if (event.detail === 0 || !(/** @type {Element} */ (event.target).closest("button, .end"))) return;
    const isNear = Math.hypot(event.clientX - first.clientX, event.clientY - first.clientY) < DOUBLE_TAP.pixels;
    if (!isNear || event.timeStamp - first.timeStamp >= DOUBLE_TAP.milliseconds) return void (first = event);
    event.preventDefault();
    event.stopPropagation();
  }, { capture: true });
}

/** A press moves the focus, so a key that is held down or struck twice would press the next tile or button too. */
function ignoreRepeatedKeys() {
  let lastPress = -Infinity;
  document.addEventListener("keydown", (event) => {
    const isPress = event.key === "Enter" || (event.key === " " && event.target instanceof HTMLButtonElement);
    if (!isPress) return;
    const isAtTable = currentScreen() === "game" && !isDialogOpen();
    if (event.repeat || (isAtTable && event.timeStamp - lastPress < DOUBLE_TAP.milliseconds)) event.preventDefault();
    else if (isAtTable) lastPress = event.timeStamp;
  }, { capture: true });
}

/** @param {string} code */
function loadInLanguage(code) {
  location.replace(`?lang=${code}${location.hash}`);
}

/** @returns {boolean} false if the page is being loaded again, in the language that was chosen last time */
function setUpScreen() {
  const [chosen, shown] = [onDevice.get("language"), document.documentElement.lang];
  if (chosen in LANGUAGES && chosen !== shown && !location.search.includes("lang=")) {
    loadInLanguage(chosen);
    return false;
  }
  for (const group of allOf(".languages")) {
    group.append(...Object.entries(LANGUAGES).map(([code, name]) => {
      const choose = () => {
        onDevice.set("language", code);
        if (code !== shown) loadInLanguage(code);
      };
      return Object.assign(button(name, choose), { lang: code, ariaPressed: String(code === shown) });
    }));
  }
  allOf("dialog").forEach(addDialogTop);
  for (const closer of allOf("[data-closes]")) closer.onclick = () => closer.closest("dialog")?.close();
  byId("note").onclick = () => showNote("");
  byId("open-menu").onclick = () => openDialog("menu");
  window.addEventListener("popstate", () => {
    if (history.state !== null || location.hash !== "" || !["room", "game"].includes(currentScreen() ?? "")) return;
    history.pushState("seated", "");
    if (isDialogOpen()) allOf("dialog[open]").forEach((dialog) => closeDialog(dialog.id));
    else openDialog("menu");
  });
  byId(isOffline ? "keys-online" : "keys-offline").remove();
  ignoreDoubleTaps();
  ignoreRepeatedKeys();
  setUpSound(true);
  return true;
}
