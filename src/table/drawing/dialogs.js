// Opening and closing a page's dialogs.

import { allOf, byId } from "./dom.js";

/** @param {string} id */
export const dialogOf = (id) => /** @type {HTMLDialogElement} */ (byId(id));
/** @param {string} id */
export const closeDialog = (id) => dialogOf(id).close();
export const isDialogOpen = () => allOf("dialog[open]").length > 0;

/** @param {string} id */
export function openDialog(id) {
  if (!dialogOf(id).open) dialogOf(id).showModal();
}

export function setUpDialogs() {
  for (const closer of allOf("[data-closes]")) closer.onclick = () => closer.closest("dialog")?.close();
}
