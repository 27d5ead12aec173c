// The replay's pickers, buttons and keys, and the link to a position.

import { isDialogOpen, setUpDialogs } from "../drawing/dialogs.js";
import { allOf, byId, copyToClipboard, inputOf, say, selectOf } from "../drawing/dom.js";
import { setUpGuide } from "../drawing/guide.js";
import { setUpSound, switchSound } from "../drawing/sound.js";
import { followTableSize, showCaption } from "../drawing/table.js";
import { drawPosition, isPlaying, pause, playUntil, positionHash, seek, stepBack, stepForward, stopTimer, togglePlay } from "./playback.js";
import { atRoundEnd, isServed, replay, state } from "./state.js";

/** @import { Game } from "./state.js" */

const SPEEDS = [1, 2, 4, 0.5];

/**
 * Wraps an action so that it also pauses playback.
 * @param {() => void} action
 */
const thenPause = (action) => () => {
  action();
  pause();
};

/** @type {Record<string, (() => void) | undefined>} */
const KEYS = {
  " ": togglePlay,
  arrowleft: thenPause(stepBack),
  arrowright: thenPause(stepForward),
  home: thenPause(() => seek(state.round, 0)),
  end: thenPause(() => seek(state.round, Infinity)),
  p: thenPause(() => seek(state.round - 1, 0)),
  n: thenPause(() => seek(state.round + 1, 0)),
  m: switchSound,
};

/** @param {KeyboardEvent} event */
function onKey(event) {
  const action = KEYS[event.key.toLowerCase()];
  if (!action || isDialogOpen() || byId("missing").hasChildNodes() || event.ctrlKey || event.metaKey || event.altKey) return;
  // A button keeps Space, as a picker keeps Up, Down and Enter.
  if (event.key === " " && event.target instanceof HTMLButtonElement) return;
  event.preventDefault();
  action();
}

/** @param {Game} game */
function describeGame({ number, labels, sides, rounds }) {
  /** @param {number} side */
  const membersOf = (side) => labels.filter((_, seat) => sides[seat] === side).join(" & ");
  const players = [...new Set(sides)].map(membersOf).join(" · ");
  const last = rounds.at(-1)?.steps.at(-1);
  if (last?.type !== "game_end" || last.winner === null) return say("game", { game: number, players });
  return say("game-with-winner", { game: number, players, winner: membersOf(last.winner) });
}

/** @param {string} text says what a link asks for that the page does not hold, and takes the table's place */
function showMissing(text) {
  byId("missing").textContent = text;
  document.body.classList.toggle("is-missing", text !== "");
  if (text !== "") selectOf("game").selectedIndex = -1;
}

/** @param {number} index */
function openGame(index) {
  showMissing("");
  state.game = replay.games[index];
  const { mode, rules, rounds, labels } = state.game;
  if (state.viewer !== null && state.viewer >= labels.length) state.viewer = null;
  byId("setup").textContent = [say(`mode-${mode}`), ...rules].join(" · ");
  selectOf("game").selectedIndex = index;
  selectOf("round").replaceChildren(...rounds.map((round) => new Option(say("round", { round: round.number }))));
  const views = labels.map((name, seat) => new Option(say("seat", { seat, name }), String(seat)));
  selectOf("view").replaceChildren(new Option(say("all-hands"), "all"), ...views);
  selectOf("view").value = String(state.viewer ?? "all");
  seek(0, 0);
}

/**
 * The index of the game or the round with this number, or -1. With no number, it is the first.
 * @param {{number: number}[]} items
 * @param {string | null} number
 */
const indexOf = (items, number) => (number === null ? 0 : items.findIndex((item) => String(item.number) === number));

/** Goes to the position in the address, and returns whether the page has it. */
function followLink() {
  const link = new URLSearchParams(location.hash.slice(1));
  const seat = link.get("seat") ?? "";
  const game = indexOf(replay.games, link.get("game"));
  const round = game < 0 ? -1 : indexOf(replay.games[game].rounds, link.get("round"));
  if (round < 0) {
    const numbers = { game: (link.get("game") ?? String(replay.games[0].number)).slice(0, 20), round: link.get("round")?.slice(0, 20) ?? "" };
    showMissing(game < 0 ? say("no-such-game", numbers) : say("no-such-round", numbers));
    return false;
  }
  state.viewer = replay.seat ?? (/^[0-3]$/.test(seat) ? Number(seat) : null);
  openGame(game);
  /** @param {Game["rounds"][number]["steps"][number]} step */
  const isTheForfeit = (step) => step.type === "forfeit" && String(step.seat) === link.get("forfeit");
  const forfeitRound = state.game.rounds.findIndex(({ steps }) => steps.some(isTheForfeit));
  if (forfeitRound < 0) seek(round, parseInt(link.get("step") ?? "") || 0);
  else seek(forfeitRound, state.game.rounds[forfeitRound].steps.findIndex(isTheForfeit) + 1);
  return true;
}

/** @param {MouseEvent} event */
async function copyLink(event) {
  event.preventDefault();
  pause();
  const isCopied = await copyToClipboard(new URL(positionHash(), location.href).href);
  showCaption([isCopied ? say("link-copied") : say("link-is-in-address-bar")]);
}

function setUpButtons() {
  byId("play").onclick = togglePlay;
  byId("start").onclick = () => playUntil(atRoundEnd);
  byId("back").onclick = thenPause(stepBack);
  byId("forward").onclick = thenPause(stepForward);
  byId("link").onclick = copyLink;
  // A server's page has the game only in this tab.
  byId("link").hidden = isServed;
  byId("exit").hidden = !isServed;
  byId("speed").onclick = () => {
    state.speed = SPEEDS[(SPEEDS.indexOf(state.speed) + 1) % SPEEDS.length];
    byId("speed").textContent = `${state.speed}×`;
  };
  // A clicked button does not take the focus, so Space goes on meaning play or pause.
  for (const button of allOf("button")) {
    button.onmousedown = (event) => {
      event.preventDefault();
      if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
    };
  }
}

function setUpPickers() {
  inputOf("scrub").oninput = () => {
    stopTimer();
    seek(state.round, inputOf("scrub").valueAsNumber);
  };
  inputOf("scrub").onchange = pause;
  selectOf("game").replaceChildren(...replay.games.map((game) => new Option(describeGame(game))));
  selectOf("game").onchange = thenPause(() => openGame(selectOf("game").selectedIndex));
  selectOf("round").onchange = thenPause(() => seek(selectOf("round").selectedIndex, 0));
  selectOf("view").disabled = replay.seat !== null;
  selectOf("view").onchange = () => {
    const { value } = selectOf("view");
    state.viewer = value === "all" ? null : Number(value);
    drawPosition();
    if (!isPlaying()) pause();
  };
}

setUpDialogs();
setUpGuide();
byId("note").textContent = replay.note;
byId("note").onclick = () => byId("note").replaceChildren();
if (replay.games.length > 0) {
  setUpButtons();
  setUpPickers();
  setUpSound(false);
  document.addEventListener("keydown", onKey);
  window.addEventListener("hashchange", () => (followLink() ? pause() : stopTimer()));
  followTableSize();
  followLink();
} else {
  showCaption([say("no-round")]);
  for (const unused of allOf(".pickers, #felt, footer")) unused.remove();
}
