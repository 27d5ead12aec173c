/* global onDevice */
/* exported rememberName, tokensFor, loginFor */
// The names that have been used on this device, the latest first. `account` is the one in use.
// One address can be home to several servers in turn, so each token is kept with its server's id, and none is dropped.

/** @typedef {{name: string, token: string, server?: string}} KeptName The first release did not note the server. */

const keptNames = () => /** @type {KeptName[]} */ (onDevice.get("names") ?? []);

/** @param {string} name */
const nameKey = (name) => name.toUpperCase().toLowerCase();

/** @param {KeptName} kept a name whose token its server has just accepted */
function rememberName(kept) {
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
function tokensFor(name, server) {
  const namesakes = keptNames().filter((kept) => nameKey(kept.name) === nameKey(name));
  const tokensOf = (/** @type {string | undefined} */ id) => namesakes.filter((kept) => kept.server === id).map(({ token }) => token);
  return [...tokensOf(server), "", ...tokensOf(undefined)];
}

/**
 * @param {string} typed
 * @returns {Login}
 */
function loginFor(typed) {
  // A name can have no space, and "Marie Ange" is better served than refused.
  return { name: typed.normalize().trim().replace(/\s+/g, "-") };
}
