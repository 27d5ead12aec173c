// What the browser remembers, on this device and in this tab.

/** @import { Lesson, Mode } from "../types.js" */
/** @import { Game } from "../replay/state.js" */

/** @typedef {{name: string, token: string, server?: string}} KeptName The first release did not note the server. */
/**
 * @typedef {{
 *   account: KeptName, names: KeptName[], key: string,
 *   language: string, sound: boolean, speed: string, mode: string, level: string, "chat-muted": boolean, lessons: Lesson[],
 *   "last-table": string, "chat-heard": {code: string, lines: number},
 * }} OnDevice `account` is the name in use, `key` that of an offline game, and `lessons` the tips that have been given.
 *   `last-table` is the code of the last one with friends, and `chat-heard` how much of its chat has been shown.
 */
/**
 * @typedef {object} InTab
 * @property {Mode} queue the one that the player waits in
 * @property {string} table the code of the one that they sit at
 * @property {string} watched the code of the one that they watch
 * @property {boolean} playing whether a game or its result is on the screen
 * @property {Mode} mode that of their last game
 * @property {string} seen the game and round of the last result that they have seen
 * @property {Game} replay left by the live page for the replay page
 */

/** The number is the format of what is stored. It holds names' tokens, so a new format must read this one. */
const KEY_PREFIX = "dekabes-1-";

/**
 * Values kept in one of the browser's stores, or only until the page closes if that is switched off or full.
 * @template Values
 */
class Store {
  /** @param {"localStorage" | "sessionStorage"} name */
  constructor(name) {
    this.name = name;
    /** @type {Map<string, string>} */
    this.unsaved = new Map();
  }

  /**
   * @template {keyof Values & string} Key
   * @param {Key} key
   * @returns {Values[Key] | null}
   */
  get(key) {
    try {
      return JSON.parse(this.unsaved.get(key) ?? window[this.name].getItem(KEY_PREFIX + key) ?? "null");
    } catch {
      return null;
    }
  }

  /**
   * @template {keyof Values & string} Key
   * @param {Key} key
   * @param {Values[Key] | null} value
   */
  set(key, value) {
    const json = JSON.stringify(value);
    try {
      window[this.name].setItem(KEY_PREFIX + key, json);
      this.unsaved.delete(key);
    } catch {
      this.unsaved.set(key, json);
    }
  }
}

/** @type {Store<OnDevice>} */
export const onDevice = new Store("localStorage");
/** @type {Store<InTab>} */
export const inTab = new Store("sessionStorage");
