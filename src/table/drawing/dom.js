// Finding and making elements, and the words that the referee wrote into the page.

/** @param {string} id */
export const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));
/** @param {string} id */
export const inputOf = (id) => /** @type {HTMLInputElement} */ (byId(id));
/** @param {string} id */
export const selectOf = (id) => /** @type {HTMLSelectElement} */ (byId(id));

/**
 * @param {string} selector
 * @param {ParentNode} [within]
 */
export const allOf = (selector, within = document) => /** @type {HTMLElement[]} */ ([...within.querySelectorAll(selector)]);

/**
 * Strings become text nodes, so a name or a chat line is never read as HTML.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(Node | string)[]} children
 */
export function element(tag, className, ...children) {
  const node = document.createElement(tag);
  node.className = className;
  node.append(...children);
  return node;
}

/**
 * The JSON in one of the page's `script` elements.
 * @param {string} id
 * @returns {unknown}
 */
export const embedded = (id) => JSON.parse(byId(id).textContent ?? "");

const words = /** @type {Record<string, string>} */ (embedded("words"));

/**
 * A message of the page's catalogue, with its variables filled in.
 * @param {string} id
 * @param {Record<string, string | number>} [values]
 */
export function say(id, values = {}) {
  return words[id].replace(/\{\$(\w+)\}/g, (_, name) => String(values[name]));
}

/**
 * @param {string} text
 * @returns {Promise<boolean>} whether the browser allowed it
 */
export async function copyToClipboard(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    return false;
  }
}
