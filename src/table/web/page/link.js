// Finds out where the link in the address leads, before the player is asked anything.

import { onDevice } from "../../drawing/storage.js";
import { askOnce } from "./connection.js";
import { dropHash, fromHash, replaceHash } from "./screen.js";
import { state } from "./state.js";

/** @returns {Promise<string | null>} the code of its table; a link to none is taken out of the address */
export async function lookUpLink() {
  const { invitation } = state;
  const code = fromHash("table");
  if (code === null) return null;
  const answer = await askOnce(() => ({ type: "peek", code }));
  if (fromHash("table") !== code) return fromHash("table");
  invitation.isDead = answer.type === "error" && answer.code === "wrong_code";
  // If the server cannot be reached, the player may still try.
  invitation.hasRoom = answer.type === "error" || answer.has_room;
  if (invitation.isDead && code === onDevice.get("last-table")) onDevice.set("last-table", null);
  if (invitation.isDead) dropHash();
  else if (answer.type === "peek") replaceHash(`#table=${answer.code}`);
  return fromHash("table");
}
