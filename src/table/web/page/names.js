// The names that have been used on this device, the latest first.
// One address can be home to several servers in turn, so each token is kept with its server's id, and none is dropped.

import { onDevice } from "../../drawing/storage.js";

/** @import { KeptName } from "../../drawing/storage.js" */

/** As many as fit in a cookie. */
const NAMES_IN_COOKIE = 10;

const keptNames = () => onDevice.get("names") ?? [];

/** @param {string} name */
const nameKey = (name) => tidyName(name).replaceAll(" ", "-").replace(/[’‘ʼ´]/g, "'").toUpperCase().toLowerCase();

/** @param {string} server */
const cookieAddress = (server) => `names/${server}/`;

/** @param {KeptName} kept a name whose token its server has just accepted */
export function rememberName(kept) {
  const others = keptNames().filter(({ token }) => token !== kept.token);
  onDevice.set("names", [kept, ...others]);
  onDevice.set("account", kept);
  keepInCookie(kept.server ?? "");
}

/**
 * Safari clears this storage after a week without a visit, but not a cookie that the server has set.
 * @param {string} server
 */
function keepInCookie(server) {
  const names = keptNames().filter((kept) => kept.server === server).slice(0, NAMES_IN_COOKIE);
  const headers = { "x-names": encodeURIComponent(JSON.stringify(names.map(({ name, token }) => [name, token]))) };
  // Under the page's own referrer policy, some browsers would withhold our origin. After a failure, the next login tries.
  fetch(cookieAddress(server), { method: "POST", headers, referrerPolicy: "same-origin" }).catch(() => {});
}

/** @param {string} server */
export async function restoreFromCookie(server) {
  if (keptNames().some((kept) => kept.server === server)) return;
  try {
    const text = await (await fetch(cookieAddress(server))).text();
    const pairs = /** @type {[string, string][]} */ (JSON.parse(decodeURIComponent(text)));
    const names = pairs.map(([name, token]) => ({ name, token, server }));
    onDevice.set("names", [...names, ...keptNames()]);
    onDevice.set("account", onDevice.get("account") ?? names[0]);
  } catch {
    // A newcomer has no cookie.
  }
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

/** @param {string} typed */
export const tidyName = (typed) => typed.normalize().trim().replace(/\s+/g, " ");
