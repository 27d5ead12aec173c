/* global byId, say, element, showCaption, tileKey, drawTile, on, send, game, drawControls, endTurn, choosing */
/* global markChoices, openDialog, closeDialog, showNote, announce */
/* exported setUpCoach */
// `hint`, `undo` and `review`, which only an offline game has.

/** @param {Message} hint */
function showHint({ id, move: best, shown }) {
  if (game.turn?.id !== id) return;
  choosing.hinted = best;
  showCaption(shown.lines);
  announce(shown.lines.join(" "));
  markChoices();
}

/** @param {{scene: Scene, played: {tile: Tile}, best: {tile: Tile}}} mistake */
function drawMistakePosition({ scene, played, best }) {
  const held = scene.seats[scene.viewer].hand.map((tile) => drawTile(tile, true));
  for (const [mark, { tile }] of Object.entries({ played, best })) {
    held.find((drawing) => drawing.dataset.tile === tileKey(tile))?.classList.add(mark);
  }
  const line = element("div", "", ...scene.line.map((tile) => drawTile(tile, false)));
  const notes = scene.seats.filter(({ note }) => note).map(({ name, note }) => element("p", "note", `${name}: ${note}`));
  return element("div", "position", ...notes, line, element("div", "held", ...held));
}

/** @param {Message} review */
function showReview({ summary, mistakes, others }) {
  const parts = mistakes.flatMap((/** @type {Message} */ mistake) =>
    [element("h3", "", mistake.title), drawMistakePosition(mistake), element("p", "", mistake.advice)]);
  const rest = others.length > 0 ? [element("p", "", say("good-choices")), element("p", "small", others.join("\n"))] : [];
  byId("review-body").replaceChildren(element("p", "", summary), ...parts, ...rest);
}

function askForReview() {
  byId("review-body").replaceChildren(say("thinking"));
  closeDialog("menu");
  openDialog("review");
  send({ type: "review" });
}

function setUpCoach() {
  on("coach", ({ can_undo }) => (game.canUndo = can_undo));
  on("hint", showHint);
  on("review", showReview);
  on("notice", ({ shown }) => showNote(shown.lines.join(" ")));
  byId("hint").onclick = () => send({ type: "hint" });
  byId("undo").onclick = () => {
    send({ type: "undo" });
    endTurn();
    drawControls();
  };
  byId("open-review").onclick = byId("menu-review").onclick = askForReview;
}
