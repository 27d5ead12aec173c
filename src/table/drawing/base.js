/* exported byId, allOf, field, pageData, say, element, onDevice, inTab */
// What every script of a page uses: its elements, its words, and what the browser remembers.

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 */
const allOf = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/** @param {string} id a select or an input */
const field = (id) => /** @type {HTMLSelectElement & HTMLInputElement} */ (byId(id));

/** What the referee wrote into the page. */
const pageData = JSON.parse(byId("data").textContent ?? "");

/**
 * A message of the page's catalogue, with its variables filled in.
 * @param {string} id
 * @param {Record<string, string | number>} [values]
 * @returns {string}
 */
function say(id, values = {}) {
  return String(pageData.words[id]).replace(/\{\$(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * Strings become text nodes, so a name or a chat line is never read as HTML.
 * @param {string} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/** The figure is the format of what is stored. A name's token is kept nowhere else, so a new format must read this one. */
const KEY_PREFIX = "dekabes-1-";

/**
 * Values kept in one of the browser's stores, or only until the page closes if that is switched off or full.
 * @param {"localStorage" | "sessionStorage"} store
 */
function memory(store) {
  const copies = new Map();
  return {
    /** @param {string} key */
    get(key) {
      try {
        return copies.has(key) ? copies.get(key) : JSON.parse(window[store].getItem(KEY_PREFIX + key) ?? "null");
      } catch {
        return null;
      }
    },
    /** @type {(key: string, value: unknown) => void} */
    set(key, value) {
      try {
        window[store].setItem(KEY_PREFIX + key, JSON.stringify(value));
        copies.delete(key);
      } catch {
        copies.set(key, value);
      }
    },
  };
}

const onDevice = memory("localStorage");
const inTab = memory("sessionStorage");
