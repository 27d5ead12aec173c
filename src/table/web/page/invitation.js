/* global byId, on, game, table, hasForfeited, resign, plans, invitedTo, dropHash, askForGame, currentScreen */
/* global openDialog, closeDialog */
/* exported setUpInvitation */
// A friend's link that is opened while the player is in a queue, at a table or in a game.

const invitation = {
  /** The code that was last asked about. Declining keeps it in the address, so the first screen offers it again. */
  offered: /** @type {string | null} */ (null),
  /** Whether the player has resigned in order to go. */
  isAccepted: false,
};

const isHeldByGame = () => currentScreen() === "game" && !game.hasResult && !hasForfeited();

function offerInvitation() {
  const code = invitedTo();
  byId("invitation-costs").hidden = !isHeldByGame();
  if (code === table.state?.code) dropHash();
  else if (code !== null && code !== invitation.offered && currentScreen() !== "home" && !plans.request) {
    invitation.offered = code;
    openDialog("invited");
  }
}

/** @param {() => void} leaveTable */
function setUpInvitation(leaveTable) {
  const goIfFree = () => {
    if (!invitation.isAccepted || isHeldByGame()) return;
    invitation.isAccepted = false;
    leaveTable();
    if (invitedTo() !== null) askForGame({ type: "join", code: invitedTo() });
  };
  byId("accept-now").onclick = () => {
    closeDialog("invited");
    invitation.isAccepted = true;
    if (isHeldByGame()) resign();
    goIfFree();
  };
  on("forfeit result", goIfFree);
  on("table queued game_start forfeit result", offerInvitation);
  window.addEventListener("hashchange", () => {
    invitation.offered = null;
    offerInvitation();
  });
}
