/* global onDevice */
/* exported rememberName, forgetName, loginFor */
// The names that have been used on this device. `account` is the one in use.

/** @param {string} name */
const otherNames = (name) => /** @type {Login[]} */ (onDevice.get("names") ?? []).filter((it) => it.name.toLowerCase() !== name.toLowerCase());

/** @param {Login} login */
function rememberName(login) {
  onDevice.set("names", [login, ...otherNames(login.name)]);
  onDevice.set("account", login);
}

/** @param {string} name one whose token no longer works */
function forgetName(name) {
  onDevice.set("names", otherNames(name));
  onDevice.set("account", null);
}

/**
 * @param {string} typed
 * @returns {Login} with its token, if the name is one of this device's
 */
function loginFor(typed) {
  // A name can have no space, and "Marie Ange" is better served than refused.
  const name = typed.normalize().trim().replace(/\s+/g, "-");
  return /** @type {Login[]} */ (onDevice.get("names") ?? []).find((it) => it.name.toLowerCase() === name.toLowerCase()) ?? { name };
}
