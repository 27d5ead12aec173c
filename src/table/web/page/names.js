// The names that have been used on this device, the latest first.
// One address can be home to several servers in turn, so each token is kept with its server's id, and none is dropped.

import { onDevice } from "../../drawing/storage.js";

/** @import { KeptName } from "../../drawing/storage.js" */

const keptNames = () => onDevice.get("names") ?? [];

/** @param {string} name */
const nameKey = (name) => name.toUpperCase().toLowerCase();

/** @param {KeptName} kept a name whose token its server has just accepted */
export function rememberName(kept) {
  const others = keptNames().filter(({ token }) => token !== kept.token);
  onDevice.set("names", [kept, ...others]);
  onDevice.set("account", kept);
}

/**
 * The tokens to try in turn, for as long as the server says that the name is taken. The empty one asks for the name
 * as a newcomer does, so a token whose server is not known goes only to one that has the name.
 * @param {string} name
 * @param {string} server
 */
export function tokensFor(name, server) {
  const namesakes = keptNames().filter((kept) => nameKey(kept.name) === nameKey(name));
  /** @param {string | undefined} id */
  const tokensOf = (id) => namesakes.filter((kept) => kept.server === id).map(({ token }) => token);
  return [...tokensOf(server), "", ...tokensOf(undefined)];
}

/**
 * A name can have no space, and "Marie Ange" is better served than refused.
 * @param {string} typed
 */
export const tidyName = (typed) => typed.normalize().trim().replace(/\s+/g, "-");
