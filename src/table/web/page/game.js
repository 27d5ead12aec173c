/* global byId, allOf, field, say, element, onDevice, animateStep, playBell, showCaption, drawTable */
/* global followTableSize, tileKey, connection, on, send, hold, handOn, isCatchingUp, choosing, offerChoices */
/* global markChoices, select, chooseEnd, drawHeldTile, focusPlayable, onChoosingKey, isOffline, currentScreen */
/* global showScreen, openDialog, closeDialog, isDialogOpen, announce */
/* exported game, table, drawControls, offerFocus, endTurn, hasForfeited, listRules, leaveGame, resign, setUpGame */
// The game on the screen: its events, the player's turn and clock, and the controls under the table.

/** How long each kind of event is shown, as a multiple of the pace. */
const PACES = { round_start: 1.5, play: 1, draw: 0.6, pass: 1.2, forfeit: 2.5, round_end: 7, game_end: 0 };
const USUAL_PACE_MS = 750;
const WARNING_MS = 10_000;
/** What `time_ms` is when there is no clock. */
const NO_CLOCK_MS = 2 ** 31 - 1;

const freshGame = () => ({
  scene: /** @type {Scene | null} */ (null),
  turn: /** @type {Message} */ (null),
  isWarned: false,
  /** Whether a round's result is being shown. */
  isBetweenRounds: false,
  isOver: false,
  hasResult: false,
  /** What was said of the player's own forfeit, or of one in this round. The result repeats it. */
  forfeit: /** @type {string[]} */ ([]),
  /** When another seat's turn began, if that is known. */
  waitingSince: /** @type {number | null} */ (null),
  /** Whether the player is being asked about another game. */
  isDeciding: false,
  canUndo: false,
  /** Who must take the device, when people share one. */
  handOverTo: /** @type {string | null} */ (null),
  covered: /** @type {Set<number>} */ (new Set()),
  gone: /** @type {Set<number>} */ (new Set()),
  players: /** @type {string[]} */ ([]),
  ratings: /** @type {Map<string, number>} */ (new Map()),
  /** Shown when it is nobody's turn. */
  status: "",
});

const game = freshGame();
const table = {
  /** The private table that the player is at, as the server last described it. */
  state: /** @type {Message} */ (null),
  paceMs: USUAL_PACE_MS,
  /** The time for a move at a public table. */
  publicMoveMs: NO_CLOCK_MS,
};

const gameSpeed = () => Number(field("pace").value);
const hasForfeited = () => Boolean(game.scene?.seats[game.scene.viewer].forfeited);

function statusText() {
  const { scene, turn, handOverTo, isBetweenRounds, isOver, covered, status } = game;
  if (choosing.selected || handOverTo !== null || isBetweenRounds) return "";
  if (turn) return say("your-turn");
  if (scene && !isOver && covered.has(scene.viewer)) return say("covered");
  if (isOver || !scene || scene.acting === null || scene.acting === scene.viewer) return status;
  return say("turn-of", { name: scene.seats[scene.acting].name });
}

function drawControls() {
  const { scene, turn, handOverTo, isBetweenRounds, isOver, isDeciding, canUndo, covered } = game;
  const asksEnd = choosing.selected !== null;
  const isCovered = scene !== null && covered.has(scene.viewer) && !isOver;
  const shown = {
    "end-left": asksEnd,
    "end-right": asksEnd,
    hint: isOffline && turn !== null && !asksEnd,
    undo: isOffline && turn !== null && canUndo && !asksEnd,
    "open-review": isOffline && (isBetweenRounds || isDeciding),
    "menu-review": isOffline && scene !== null,
    "open-resign": currentScreen() === "game" && !isOver && !hasForfeited() && (!isOffline || turn !== null),
    next: isBetweenRounds,
    "take-seat": handOverTo !== null || (isCovered && !asksEnd && !isBetweenRounds),
    again: isDeciding,
    leave: !isOffline && (isOver ? isDeciding || game.status !== "" : hasForfeited()),
  };
  for (const [id, isShown] of Object.entries(shown)) byId(id).hidden = !isShown;
  byId("end-left").textContent = say("on-the-left", { number: turn?.ends?.[0] });
  byId("end-right").textContent = say("on-the-right", { number: turn?.ends?.[1] });
  byId("take-seat").textContent = handOverTo === null ? say("take-seat-back") : say("i-am", { name: handOverTo });
  byId("again").textContent = table.state ? say("rematch") : say("another-game");
  byId("status").textContent = statusText();
  document.body.classList.toggle("your-turn", turn !== null);
  document.title = turn ? `${say("your-turn")} · Dekabès` : "Dekabès";
  drawClock();
}

/** When the time of the seat to play is up, or null if that is not known. */
function deadline() {
  const { turn, scene, waitingSince, covered, gone } = game;
  if (isOffline) return null;
  if (turn) return turn.time_ms < NO_CLOCK_MS ? turn.arrived + turn.time_ms : null;
  const acting = scene?.acting ?? null;
  if (acting === null || acting === scene?.viewer || covered.has(acting) || gone.has(acting)) return null;
  // A seat whose move is waiting to be shown has played already.
  return waitingSince === null || connection.held.length > 0 ? null : waitingSince + (table.state?.move_ms ?? table.publicMoveMs);
}

function drawClock() {
  const [{ turn }, end] = [game, deadline()];
  const left = end === null ? null : Math.max(0, end - Date.now());
  const isShort = left !== null && turn !== null && left <= Math.min(WARNING_MS, turn.time_ms / 2);
  // A table with no clock still has the server's limit, which is worth showing only near its end.
  byId("clock").hidden = left === null || (table.state?.clock === false && left > 6 * WARNING_MS);
  if (left === null) return;
  const seconds = Math.ceil(left / 1000);
  byId("clock").textContent = `${Math.floor(seconds / 60)}:${String(seconds % 60).padStart(2, "0")}`;
  byId("clock").classList.toggle("short", isShort);
  if (isShort && !game.isWarned) {
    game.isWarned = true;
    announce(say("time-is-short", { seconds }));
    playBell();
  }
}

/** @param {boolean} [easing] */
function drawGame(easing = false) {
  const { scene, covered, gone, players, ratings } = game;
  const focused = document.activeElement?.getAttribute("data-held");
  drawControls();
  if (!scene) return;
  const seats = scene.seats.map((seat, index) => {
    const absence = covered.has(index) ? say("seat-covered") : gone.has(index) ? say("seat-gone") : "";
    const rating = ratings.get(players[index])?.toLocaleString(document.documentElement.lang, { maximumFractionDigits: 1 });
    const count = index === scene.viewer || scene.ending ? undefined : `×${seat.hand.length}`;
    return { ...seat, aside: count ?? rating, note: [absence, seat.note || (scene.line.length < 4 && count && rating)].filter(Boolean).join(", ") };
  });
  drawTable({ ...scene, seats }, easing, drawHeldTile);
  markChoices();
  allOf(".held-tile").find((held) => held.dataset.held === focused)?.focus({ preventScroll: true });
}

/** @param {string} id a control that has just appeared, which a keyboard should land on */
function offerFocus(id) {
  if (!isDialogOpen()) byId(id).focus({ preventScroll: true });
}

function endTurn() {
  game.turn = null;
  offerChoices([]);
}

/**
 * The turn is closed here at once, so a second tap finds nothing to play.
 * @param {Tile} tile
 * @param {string} end
 */
function playTile(tile, end) {
  if (!game.turn || !connection.isLoggedIn) return drawGame();
  send({ type: "play", id: game.turn.id, tile, end });
  endTurn();
  drawControls();
  markChoices();
}

/** @param {Message} event */
function showEvent(event) {
  const { scene, lines, spoken, past } = event.shown;
  // Someone who is out of the game need not sit through rounds that are over.
  const isStale = hasForfeited() && connection.held.some(({ type }) => type === "round_end" || type === "game_end");
  endTurn();
  Object.assign(game, { isOver: event.type === "game_end", isBetweenRounds: false, waitingSince: past ? null : event.arrived });
  if (!hasForfeited() && ["forfeit", "round_start"].includes(event.type)) game.forfeit = event.type === "forfeit" ? lines.slice(0, 1) : [];
  showCaption(lines);
  if (past || isStale) {
    game.scene = scene;
    if (!isStale && !isCatchingUp()) drawGame();
    return;
  }
  const isLastRound = connection.held[0]?.type === "game_end";
  game.isBetweenRounds = event.type === "round_end" && !isLastRound && !hasForfeited();
  animateStep(event, gameSpeed(), () => {
    game.scene = scene;
    drawGame(true);
  });
  announce(spoken);
  const paces = PACES[/** @type {keyof PACES} */ (event.type)] * (isLastRound || hasForfeited() ? 0.5 : 1);
  hold(game.isBetweenRounds && isOffline ? Infinity : (paces * table.paceMs) / gameSpeed());
  if (game.isBetweenRounds) offerFocus("next");
}

/** @param {Message} turn */
function beginTurn(turn) {
  const { scene, choices } = turn.shown;
  Object.assign(game, { turn, scene, isWarned: false, isBetweenRounds: false });
  offerChoices(choices);
  drawGame();
  const tiles = choices.map((/** @type {Choice} */ { tile }) => tileKey(tile)).join(", ");
  announce(`${say("your-turn")}. ${say("you-can-play", { tiles })}`);
  playBell();
  if (!isDialogOpen()) focusPlayable(0);
}

/** @param {Message} notice */
function showAttendance({ type, seat, covered, connected, shown }) {
  const [seats, isIn] = type === "cover" ? [game.covered, covered] : [game.gone, !connected];
  if (isIn) seats.add(seat);
  else seats.delete(seat);
  if (!game.scene?.ending) showCaption(shown.lines);
  announce(shown.lines.join(" "));
  drawGame();
}

/** @param {Message} result */
function showResult({ shown }) {
  game.isDeciding = game.hasResult = true;
  showCaption([byId("caption").firstChild?.textContent?.trim() ?? "", ...game.forfeit, ...shown.lines]);
  announce(shown.lines.join(" "));
  drawGame();
  offerFocus("again");
}

/** @param {Message} notice */
function handOver({ name }) {
  showScreen("game");
  const hidden = game.scene?.seats.map((seat) => ({ ...seat, hand: seat.hand.map(() => null) }));
  Object.assign(game, { handOverTo: name, isBetweenRounds: false, scene: game.scene && { ...game.scene, seats: hidden } });
  byId("spoken").replaceChildren();
  showCaption([say("pass-the-device", { name })]);
  announce(say("pass-the-device", { name }));
  drawGame();
  offerFocus("take-seat");
}

/** @param {string[]} rules */
function listRules(rules) {
  byId("rules").replaceChildren(...rules.map((rule) => element("li", "", rule)));
}

function leaveGame() {
  endTurn();
  Object.assign(game, freshGame());
  drawControls();
}

function resign() {
  send({ type: "resign" });
  if (!game.turn) showCaption([say("will-resign")]);
  ["resigning", "menu"].forEach(closeDialog);
}

/** @param {KeyboardEvent} event */
function onGameKey(event) {
  const key = event.key.toLowerCase();
  if (isDialogOpen() || event.target instanceof HTMLInputElement || event.target instanceof HTMLSelectElement) return;
  if (event.repeat || event.ctrlKey || event.metaKey || event.altKey) return;
  const shortcut = byId({ h: "hint", u: "undo", m: "sound", c: "open-chat" }[key] ?? "");
  if (shortcut && !shortcut.hidden) shortcut.click();
  else if (!onChoosingKey(key, event.timeStamp)) return;
  event.preventDefault();
}

function setUpGame() {
  on("game_start", ({ players, mode, shown }) => {
    leaveGame();
    game.players = players;
    listRules(shown.rules);
    showScreen("game");
    announce(shown.spoken);
    if (!isOffline && !table.state) send({ type: "ladder", mode, names: players });
  });
  on("ladder", ({ standings }) => {
    for (const { name, rating } of standings) game.ratings.set(name, rating);
  });
  const whileWatching = { [Object.keys(PACES).join(" ")]: showEvent, turn: beginTurn, "cover presence": showAttendance, result: showResult };
  // Messages can still be on their way when the player leaves.
  for (const [types, show] of Object.entries(whileWatching)) on(types, (message) => currentScreen() === "game" && show(message));
  on("hand_over", handOver);
  on("pace", ({ pace_ms }) => (table.paceMs = pace_ms));
  on("welcome", ({ move_ms }) => {
    table.publicMoveMs = move_ms;
    endTurn();
  });
  choosing.onPlay = playTile;
  choosing.onChange = () => {
    drawControls();
    if (choosing.selected) announce(say("which-end"));
  };
  byId("end-left").onclick = () => chooseEnd("left");
  byId("end-right").onclick = () => chooseEnd("right");
  byId("table").onclick = ({ target }) => {
    const mark = /** @type {HTMLElement} */ (target).closest(".end.playable");
    if (mark) chooseEnd(mark.getAttribute("data-end") ?? "");
    else if (choosing.selected) select(null);
  };
  byId("next").onclick = () => {
    hold(0);
    handOn();
  };
  byId("take-seat").onclick = () => send({ type: game.handOverTo === null ? "back" : "take_seat" });
  byId("open-resign").onclick = () => openDialog("resigning");
  byId("resign").onclick = resign;
  field("pace").value = onDevice.get("speed") ?? "1";
  field("pace").onchange = () => onDevice.set("speed", field("pace").value);
  document.addEventListener("keydown", onGameKey);
  setInterval(drawClock, 250);
  followTableSize(() => markChoices());
}
