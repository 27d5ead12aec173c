// The game on the screen: its events, the player's turns, and its result.

import { closeDialog, isDialogOpen, openDialog } from "../../drawing/dialogs.js";
import { allOf, byId, element, say, selectOf } from "../../drawing/dom.js";
import { animateStep, celebrate, nudge } from "../../drawing/motion.js";
import { playBell } from "../../drawing/sound.js";
import { onDevice } from "../../drawing/storage.js";
import { drawTable, followTableSize, showCaption } from "../../drawing/table.js";
import { tileKey } from "../../drawing/tiles.js";
import { send } from "./connection.js";
import { drawClock, drawControls } from "./controls.js";
import { drawHeldTile, focusPlayable, markChoices, onHandKey } from "./hand.js";
import { handOn, hold, isCatchingUp, on } from "./inbox.js";
import { announce, language, offerFocus, showScreen } from "./screen.js";
import { addRound, noteResultSeen, showUnseenResult } from "./sheet.js";
import { hasForfeited, isOffline, isWatching, newGame, state } from "./state.js";
import { giveTips, hideTip } from "./tips.js";

/** @import { Picture } from "../../drawing/table.js" */
/** @import { EventShown, Scene } from "../../types.js" */
/** @import { Message, MessageOf } from "./messages.js" */

/** How long each kind of event is shown, as a multiple of the pace. */
const PACES = { round_start: 1.5, play: 1, draw: 0.6, pass: 1.2, forfeit: 2.5, round_end: 10, game_end: 0 };
/** An event that comes with a tip is shown for this much longer. */
const TIP_PACES = 5;
/** The others' ratings show while the line is shorter than this. */
const RATINGS_UNTIL_TILES = 4;
/** @type {Record<string, string | undefined>} The button that each key presses. */
const SHORTCUTS = { h: "hint", u: "undo", m: "sound", c: "open-chat" };

/** @param {number} seat */
function ratingText(seat) {
  const { ratings, players } = state.game;
  return ratings.get(players[seat])?.toLocaleString(language, { maximumFractionDigits: 1 }) ?? "";
}

/** @param {number} seat */
function absenceText(seat) {
  if (state.game.covered.has(seat)) return say("seat-covered");
  return state.game.gone.has(seat) ? say("seat-gone") : "";
}

/**
 * Adds what the lobby has told us: who is absent, and the ratings.
 * @param {Scene} scene
 * @returns {Picture}
 */
function pictureOf(scene) {
  /** @param {number} seat */
  const isFaceDown = (seat) => (scene.is_watching || seat !== scene.viewer) && !scene.ending;
  const seats = scene.seats.map((seat, index) => {
    const rating = isFaceDown(index) && scene.line.length < RATINGS_UNTIL_TILES ? ratingText(index) : "";
    return { ...seat, note: [absenceText(index), seat.note || rating].filter(Boolean).join(", ") };
  });
  const asides = seats.map(({ hand }, index) => (isFaceDown(index) ? `×${hand.length}` : ratingText(index)));
  return { ...scene, seats, asides };
}

/** @param {boolean} [easing] */
function drawGame(easing = false) {
  const focused = document.activeElement?.getAttribute("data-held");
  drawControls();
  if (!state.game.scene) return;
  drawTable(pictureOf(state.game.scene), easing, state.game.scene.is_watching ? undefined : drawHeldTile);
  markChoices();
  allOf(".held-tile").find((held) => held.dataset.held === focused)?.focus({ preventScroll: true });
}

/** @param {string[]} rules */
export function listRules(rules) {
  byId("rules").replaceChildren(...rules.map((rule) => element("li", "", rule)));
}

export function leaveGame() {
  state.game = newGame();
  state.turn = null;
  hideTip();
  drawControls();
}

export function resign() {
  send({ type: "resign" });
  if (!state.turn) showCaption([say("will-resign")]);
  closeDialog("resigning");
  closeDialog("menu");
}

/** @param {MessageOf<"game_start">} start */
function beginGame({ game, players, mode, shown }) {
  leaveGame();
  state.game.number = game;
  state.game.players = players;
  listRules(shown.rules);
  showScreen("game");
  announce(shown.spoken);
  if (!isOffline && !state.table) send({ type: "ladder", mode, names: players });
}

/**
 * @param {EventShown} end that of the game
 * @returns {string[]} its lines, then those of any round that decided it, and of a forfeit
 */
function endingOf({ lines, scene }) {
  const { rounds, forfeit } = state.game;
  return [...lines, ...(scene?.ending ? rounds.at(-1)?.lines ?? [] : []), ...forfeit];
}

/** @param {MessageOf<keyof typeof PACES>} event */
function recordEvent(event) {
  const { game, inbox } = state;
  const { scene, lines, past } = event.shown;
  state.turn = null;
  game.isOver = event.type === "game_end";
  game.isBetweenRounds = false;
  game.waitingSince = past ? null : event.arrived;
  if (!hasForfeited() && event.type === "round_start") game.forfeit = [];
  if (!hasForfeited() && event.type === "forfeit") game.forfeit = lines.slice(0, 1);
  if (event.type === "round_end") addRound(event.shown);
  if (event.type === "game_end") game.ending = endingOf(event.shown);
  const hadItsTime = event.type === "round_start" && !past && !document.hidden && Date.now() >= inbox.heldUntil;
  const hasPlayedSince = event.type === "play" && past && event.seat === scene?.viewer;
  if (hadItsTime || hasPlayedSince) noteResultSeen();
}

/** @param {MessageOf<keyof typeof PACES>} event */
function showEvent(event) {
  const { game, inbox } = state;
  const { scene, lines, past } = event.shown;
  recordEvent(event);
  showCaption(game.isOver ? game.ending : lines);
  // Someone who is out of the game need not sit through rounds that are over.
  const isSkipped = hasForfeited() && inbox.waiting.some(({ type }) => type === "round_end" || type === "game_end");
  if (past || isSkipped) {
    game.scene = scene;
    if (isSkipped || isCatchingUp()) return;
    drawGame();
  } else {
    actOut(event);
  }
  showUnseenResult();
}

/** @param {MessageOf<keyof typeof PACES>} event */
function actOut(event) {
  const { game, inbox } = state;
  const { scene, spoken, tips } = event.shown;
  const speed = Number(selectOf("pace").value);
  const isLastRound = scene?.streaks.some((streak) => streak >= scene.target) || inbox.waiting.at(0)?.type === "game_end";
  game.isBetweenRounds = event.type === "round_end" && !isLastRound && !hasForfeited();
  if (event.type === "round_start") hideTip();
  announce(spoken);
  const hasTip = giveTips(tips);
  animateStep(event, speed, () => {
    game.scene = scene;
    drawGame(true);
  });
  if (event.type === "game_end" && isCheered()) celebrate(speed);
  const paces = PACES[event.type] * (isLastRound || hasForfeited() ? 0.4 : 1) + (hasTip ? TIP_PACES : 0);
  hold(game.isBetweenRounds && isOffline ? Infinity : (paces * state.paceMs) / speed);
  if (game.isBetweenRounds) offerFocus("next");
}

/** Whether the game has a winner, other than against the player. */
function isCheered() {
  const { scene } = state.game;
  return scene !== null && scene.champion !== null && (scene.is_watching || scene.seats[scene.viewer].side === scene.champion);
}

/** @param {MessageOf<"turn">} message */
function beginTurn(message) {
  const { scene, choices, tips } = message.shown;
  giveTips(tips);
  state.turn = { message, selected: null, selectedEnd: null, hinted: null, typed: null, isWarned: false };
  state.game.scene = scene;
  state.game.isBetweenRounds = false;
  drawGame();
  const tiles = choices.map(({ tile }) => tileKey(tile)).join(", ");
  announce(`${say("your-turn")}. ${say("you-can-play", { tiles })}`);
  playBell();
  nudge();
  if (!isDialogOpen()) focusPlayable(0);
}

/** @param {MessageOf<"cover" | "presence">} notice */
function showAttendance(notice) {
  const { covered, gone, scene } = state.game;
  const absent = notice.type === "cover" ? covered : gone;
  const isAbsent = notice.type === "cover" ? notice.covered : !notice.connected;
  if (isAbsent) absent.add(notice.seat);
  else absent.delete(notice.seat);
  if (!scene?.ending) showCaption(notice.shown.lines);
  announce(notice.shown.lines.join(" "));
  drawGame();
}

/** @param {MessageOf<"paused">} notice */
function showPause({ paused, shown }) {
  state.game.isPaused = paused;
  if (!state.game.scene?.ending) showCaption(shown.lines);
  announce(shown.lines.join(" "));
  drawGame();
}

/** @param {MessageOf<"result">} result */
function showResult({ shown }) {
  const { game } = state;
  game.hasResult = true;
  game.isDeciding = !isWatching();
  showCaption([...game.ending, ...shown.lines]);
  announce(shown.lines.join(" "));
  drawGame();
  offerFocus("again");
}

/**
 * Puts the end of a game back on the screen, after a reload or a lost connection.
 * @param {EventShown[]} endings
 * @param {boolean} isDeciding
 */
export function showLastGame(endings, isDeciding) {
  leaveGame();
  const { game } = state;
  const end = endings[endings.length - 1];
  game.rounds = endings.filter(({ sheet_row }) => sheet_row !== null);
  game.forfeit = endings.filter((it) => it !== end && it.sheet_row === null).map(({ lines }) => lines[0]);
  game.ending = endingOf(end);
  Object.assign(game, { scene: end.scene, isOver: true, hasResult: true, isDeciding });
  showScreen("game");
  showCaption(game.ending);
  drawGame();
}

/** @param {MessageOf<"hand_over">} notice */
function handOver({ name }) {
  const { game } = state;
  showScreen("game");
  game.handOverTo = name;
  game.isBetweenRounds = false;
  for (const seat of game.scene?.seats ?? []) seat.hand.fill(null);
  byId("spoken").replaceChildren();
  showCaption([say("pass-the-device", { name })]);
  announce(say("pass-the-device", { name }));
  drawGame();
  offerFocus("take-seat");
}

/** @param {KeyboardEvent} event */
function onKey(event) {
  if (isDialogOpen() || event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement) return;
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const shortcut = SHORTCUTS[event.key.toLowerCase()];
  if (shortcut && !byId(shortcut).hidden) byId(shortcut).click();
  else if (!onHandKey(event)) return;
  event.preventDefault();
}

/**
 * As `on`, but not for the messages that were still on their way when the player left.
 * @template {Message["type"]} Type
 * @param {Type[]} types
 * @param {(message: MessageOf<Type>) => void} listener
 */
function duringGame(types, listener) {
  on(types, (message) => {
    if (state.screen === "game") listener(message);
  });
}

export function setUpGame() {
  on(["game_start"], beginGame);
  duringGame(["round_start", "play", "draw", "pass", "forfeit", "round_end", "game_end"], showEvent);
  duringGame(["turn"], beginTurn);
  duringGame(["cover", "presence"], showAttendance);
  duringGame(["paused"], showPause);
  duringGame(["result"], showResult);
  on(["hand_over"], handOver);
  on(["ladder"], ({ standings }) => {
    for (const { name, rating } of standings) state.game.ratings.set(name, rating);
  });
  on(["pace"], ({ pace_ms }) => (state.paceMs = pace_ms));
  on(["welcome"], ({ move_ms }) => {
    state.publicMoveMs = move_ms;
    state.turn = null;
  });
  byId("next").onclick = () => {
    noteResultSeen();
    hold(0);
    handOn();
  };
  byId("take-seat").onclick = () => send({ type: state.game.handOverTo === null ? "back" : "take_seat" });
  byId("go-on").onclick = () => send({ type: "start" });
  byId("open-resign").onclick = () => openDialog("resigning");
  byId("resign").onclick = resign;
  selectOf("pace").value = onDevice.get("speed") ?? "1";
  selectOf("pace").onchange = () => onDevice.set("speed", selectOf("pace").value);
  document.addEventListener("keydown", onKey);
  setInterval(drawClock, 250);
  followTableSize(markChoices);
}
