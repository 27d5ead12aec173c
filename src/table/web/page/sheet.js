// The score sheet: each round that is over, with its hands and how it was counted.
// It opens by itself at a result that went by too fast, or while the page was hidden or closed.

import { dialogOf, openDialog } from "../../drawing/dialogs.js";
import { byId, element, say } from "../../drawing/dom.js";
import { drawFace } from "../../drawing/faces.js";
import { inTab } from "../../drawing/storage.js";
import { drawTile } from "../../drawing/tiles.js";
import { hasForfeited, state } from "./state.js";

/** @import { EventShown, Scene } from "../../types.js" */

/** @param {Scene} scene */
function drawHands({ seats, ending }) {
  return seats.map(({ name, hand }, seat) => {
    const tiles = element("span", "tiles", ...hand.map((tile) => drawTile(tile, true)));
    const weight = element("span", "small", say("weight", { weight: ending?.weights[seat] ?? 0 }));
    return element("div", "counted", drawFace(seat), element("span", "name", name), tiles, weight);
  });
}

/**
 * @param {EventShown} round
 * @param {boolean} isOpen
 */
function drawRound({ sheet_row, scene, lines }, isOpen) {
  const row = element("details", "", element("summary", "", sheet_row ?? ""));
  const winner = scene?.ending?.winner ?? null;
  if (winner !== null) row.dataset.side = String(winner);
  // A long game has too many tiles to draw them all.
  const fillIn = () => {
    if (scene && row.childElementCount === 1) row.append(...drawHands(scene), element("p", "", lines.join(" ")));
  };
  row.ontoggle = fillIn;
  row.open = isOpen;
  if (isOpen) fillIn();
  return row;
}

/** @param {EventShown[]} rounds */
function drawSheet(rounds) {
  const target = (rounds.at(0)?.scene ?? state.game.scene)?.target ?? 0;
  byId("sheet-legend").textContent = say("sheet-legend", { target });
  const rows = rounds.map((round) => drawRound(round, round === rounds.at(-1))).reverse();
  byId("sheet-rows").replaceChildren(...(rows.length > 0 ? rows : [say("sheet-is-empty")]));
}

/** @param {EventShown[]} rounds */
export function openSheet(rounds) {
  drawSheet(rounds);
  openDialog("sheet");
}

const lastResult = () => `${state.game.number} ${state.game.rounds.at(-1)?.scene?.round}`;

/** @param {EventShown} round */
export function addRound(round) {
  const { game } = state;
  game.rounds.push(round);
  const isBeforeTheirTime = round.past && round.scene?.is_watching;
  game.hasUnseenResult = !isBeforeTheirTime && inTab.get("seen") !== lastResult();
  if (dialogOf("sheet").open && !round.past) drawSheet(game.rounds);
}

export function noteResultSeen() {
  if (!state.game.hasUnseenResult) return;
  state.game.hasUnseenResult = false;
  inTab.set("seen", lastResult());
}

export function showUnseenResult() {
  const { hasUnseenResult, scene, rounds } = state.game;
  if (!hasUnseenResult || document.hidden || scene?.ending || hasForfeited()) return;
  noteResultSeen();
  openSheet(rounds);
}

export function setUpSheet() {
  byId("open-sheet").onclick = byId("score").onclick = () => openSheet(state.game.rounds);
  document.addEventListener("visibilitychange", showUnseenResult);
}
