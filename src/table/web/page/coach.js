// Hints, taking a move back, and the review, which only an offline game has.

import { closeDialog, openDialog } from "../../drawing/dialogs.js";
import { byId, element, say } from "../../drawing/dom.js";
import { showCaption } from "../../drawing/table.js";
import { drawTile, tileKey } from "../../drawing/tiles.js";
import { send } from "./connection.js";
import { drawControls } from "./controls.js";
import { markChoices } from "./hand.js";
import { on } from "./inbox.js";
import { announce, showNote } from "./screen.js";
import { state } from "./state.js";

/** @import { Mistake } from "../../types.js" */
/** @import { MessageOf } from "./messages.js" */

/** @param {MessageOf<"hint">} hint */
function showHint({ id, move, shown }) {
  if (state.turn?.message.id !== id) return;
  state.turn.hinted = move;
  showCaption(shown.lines);
  announce(shown.lines.join(" "));
  markChoices();
}

function undo() {
  send({ type: "undo" });
  state.turn = null;
  drawControls();
}

/** @param {Mistake} mistake */
function drawPosition({ scene, played, best }) {
  const held = scene.seats[scene.viewer].hand.map((tile) => drawTile(tile, true));
  for (const tile of held) {
    tile.classList.toggle("played", tile.dataset.tile === tileKey(played.tile));
    tile.classList.toggle("best", tile.dataset.tile === tileKey(best.tile));
  }
  const line = element("div", "", ...scene.line.map((tile) => drawTile(tile, false)));
  const notes = scene.seats.filter(({ note }) => note).map(({ name, note }) => element("p", "note", `${name}: ${note}`));
  return element("div", "position", ...notes, line, element("div", "held", ...held));
}

/** @param {MessageOf<"review">} review */
function showReview({ summary, mistakes, others }) {
  const body = byId("review-body");
  body.replaceChildren(element("p", "", summary));
  for (const mistake of mistakes) {
    body.append(element("h3", "", mistake.title), drawPosition(mistake), element("p", "", mistake.advice));
  }
  if (others.length > 0) body.append(element("p", "", say("good-choices")), element("p", "small", others.join("\n")));
}

function askForReview() {
  byId("review-body").replaceChildren(say("thinking"));
  closeDialog("menu");
  openDialog("review");
  send({ type: "review" });
}

export function setUpCoach() {
  on(["coach"], ({ can_undo }) => (state.game.canUndo = can_undo));
  on(["hint"], showHint);
  on(["review"], showReview);
  on(["notice"], ({ shown }) => showNote(shown.lines.join(" ")));
  byId("hint").onclick = () => send({ type: "hint" });
  byId("undo").onclick = undo;
  byId("open-review").onclick = askForReview;
  byId("menu-review").onclick = askForReview;
}
