// What the server keeps: the ladder, the player's past games, and their name.

import { openDialog } from "../../drawing/dialogs.js";
import { byId, element, inputOf, say } from "../../drawing/dom.js";
import { inTab, onDevice } from "../../drawing/storage.js";
import { askAs, askOnce, connect } from "./connection.js";
import { button, language } from "./screen.js";

/** @import { Mode, PastGame, Standing } from "../../types.js" */

/** @param {number} number */
const withTenths = (number) => number.toLocaleString(language, { minimumFractionDigits: 1, maximumFractionDigits: 1 });

/**
 * @param {"th" | "td"} tag
 * @param {string[]} cells
 */
const drawRow = (tag, cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));

/**
 * @param {Mode} mode
 * @param {Standing[]} standings
 */
function drawLadder(mode, standings) {
  const titles = drawRow("th", [say("column-player"), say("column-rating"), say("column-wins")]);
  const rows = standings.map(({ name, bot, rating, uncertainty, games, wins }, index) => drawRow("td", [
    `${index + 1}. ${bot ? say("bot-named", { name }) : name}`,
    `${withTenths(rating)} ±${withTenths(uncertainty)}`,
    `${wins}/${games}`,
  ]));
  return element("table", "", element("caption", "", say(`mode-${mode}`)), titles, ...rows);
}

async function showLadder() {
  const content = byId("ladder-rows");
  content.replaceChildren(say("loading"));
  openDialog("ladder");
  const answer = await askOnce(() => ({ type: "ladder" }));
  if (answer.type === "error") return content.replaceChildren(answer.shown.lines.join(" "));
  const { standings } = answer;
  if (standings.length === 0) return content.replaceChildren(say("ladder-is-empty"));
  const modes = [...new Set(standings.map(({ mode }) => mode))];
  content.replaceChildren(...modes.map((mode) => drawLadder(mode, standings.filter((row) => row.mode === mode))));
}

/**
 * Browsers have no dates in Creole, so those get the French order, in figures.
 * @param {number} seconds since the Unix epoch
 */
function dateText(seconds) {
  const isCreole = language === "ht";
  return new Date(seconds * 1000).toLocaleString(isCreole ? "fr" : language, { dateStyle: isCreole ? "short" : "medium", timeStyle: "short" });
}

/** @param {PastGame} past */
function drawPastGame({ game, mode, sides, outcome, rounds_won, finished_at, replay }) {
  const watch = button(say("past-game", { game, outcome, rounds: rounds_won }), () => {
    inTab.set("replay", JSON.parse(replay));
    location.assign(`replay?lang=${language}`);
  });
  watch.append(element("span", "small", `${dateText(finished_at)} · ${say(`mode-${mode}`)}`), element("span", "small", sides));
  return element("li", "", watch);
}

/** @param {string} text */
function tellOfGames(text) {
  byId("games-text").textContent = text;
}

/** @param {number} before a game's number */
async function listGames(before) {
  const name = onDevice.get("account")?.name;
  byId("older-games").hidden = true;
  if (name === undefined) return tellOfGames(say("no-past-games"));
  tellOfGames(say("loading"));
  const answer = await askAs(name, (token) => ({ type: "games", name, token, before }));
  if (answer.type === "error") return tellOfGames(answer.shown.lines.join(" "));
  byId("game-rows").append(...answer.shown.games.map(drawPastGame));
  const oldest = answer.games.at(-1)?.game;
  if (!byId("game-rows").hasChildNodes()) tellOfGames(say("no-past-games"));
  else tellOfGames(oldest === undefined ? say("no-older-games") : "");
  if (oldest === undefined || oldest === 1) return;
  byId("older-games").hidden = false;
  byId("older-games").onclick = () => listGames(oldest);
}

function showGames() {
  byId("game-rows").replaceChildren();
  openDialog("games");
  listGames(Number.MAX_SAFE_INTEGER);
}

/** A device that has a name gets a code for it. Any device can take a name with a code. */
async function showTransfer() {
  const name = onDevice.get("account")?.name;
  for (const id of ["transfer-text", "transfer-code", "claim-error"]) byId(id).replaceChildren();
  openDialog("transfer");
  if (name === undefined) return;
  byId("transfer-text").textContent = say("loading");
  const answer = await askAs(name, (token) => ({ type: "transfer", name, token }));
  if (answer.type === "error") {
    byId("transfer-text").textContent = answer.shown.lines.join(" ");
  } else {
    byId("transfer-text").textContent = say("transfer-code", { name, minutes: answer.valid_ms / 60_000 });
    byId("transfer-code").textContent = answer.code;
  }
}

export function setUpRecords() {
  byId("open-ladder").onclick = showLadder;
  byId("open-games").onclick = showGames;
  byId("open-transfer").onclick = showTransfer;
  byId("claim").onsubmit = (event) => {
    event.preventDefault();
    connect({ name: inputOf("claim-name").value.trim(), code: inputOf("claim-code").value.trim() });
  };
}
