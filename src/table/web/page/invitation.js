// A friend's link that is opened while the player is in a queue, at a table or in a game.
// Declining keeps its code in the address, so the first screen offers it again.

import { closeDialog, openDialog } from "../../drawing/dialogs.js";
import { byId, say } from "../../drawing/dom.js";
import { resign } from "./game.js";
import { followLink } from "./home.js";
import { on } from "./inbox.js";
import { lookUpLink } from "./link.js";
import { dropHash, fromHash, showNote } from "./screen.js";
import { hasForfeited, isWatching, state } from "./state.js";
import { leaveTable } from "./visit.js";

const { invitation } = state;

const isHeldByGame = () => state.screen === "game" && !state.game.hasResult && !hasForfeited() && !isWatching();

async function offerInvitation() {
  const code = fromHash("table");
  byId("invitation-costs").hidden = !isHeldByGame();
  if (code === null) return;
  if (code === state.table?.code) return dropHash();
  if (code === invitation.offered || state.screen === "home" || state.plan) return;
  invitation.offered = code;
  invitation.offered = await lookUpLink();
  if (invitation.offered === null) return showNote(invitation.isDead ? say("link-is-dead") : "");
  byId("accept-now").textContent = invitation.hasRoom ? say("join-friend") : say("watch-table");
  openDialog("invited");
}

function goIfFree() {
  if (!invitation.isAccepted || isHeldByGame()) return;
  invitation.isAccepted = false;
  leaveTable();
  followLink();
}

function accept() {
  closeDialog("invited");
  invitation.isAccepted = true;
  if (isHeldByGame()) resign();
  goIfFree();
}

export function setUpInvitation() {
  byId("accept-now").onclick = accept;
  on(["forfeit", "result"], goIfFree);
  on(["table", "queued", "game_start", "forfeit", "result"], offerInvitation);
  window.addEventListener("hashchange", () => {
    invitation.offered = null;
    offerInvitation();
  });
}
