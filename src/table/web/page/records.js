/* global byId, allOf, field, say, element, onDevice, inTab, askOnce, askAs, connect, openDialog, button */
/* exported modeName, setUpRecords */
// What the server keeps: the ladder, the player's past games, and their name.

/** @param {string} mode */
const modeName = (mode) => allOf("#mode option").find((option) => option.getAttribute("value") === mode)?.textContent ?? mode;

/**
 * @param {string} mode
 * @param {Message[]} standings
 */
function drawLadder(mode, standings) {
  const decimal = (/** @type {number} */ number) =>
    number.toLocaleString(document.documentElement.lang, { minimumFractionDigits: 1, maximumFractionDigits: 1 });
  const row = (/** @type {string} */ tag, /** @type {string[]} */ cells) => element("tr", "", ...cells.map((cell) => element(tag, "", cell)));
  const rows = standings.map(({ name, bot, rating, uncertainty, games, wins }, index) =>
    row("td", [`${index + 1}. ${bot ? say("bot-named", { name }) : name}`, `${decimal(rating)} ±${decimal(uncertainty)}`, `${wins}/${games}`]));
  const titles = row("th", [say("column-player"), say("column-rating"), say("column-wins")]);
  return element("table", "", element("caption", "", modeName(mode)), titles, ...rows);
}

async function showLadder() {
  byId("ladder-rows").replaceChildren(say("loading"));
  openDialog("ladder");
  const { standings, shown } = await askOnce(() => ({ type: "ladder" }));
  if (!standings) return byId("ladder-rows").replaceChildren(shown.lines.join(" "));
  const modes = new Set(standings.map((/** @type {Message} */ { mode }) => mode));
  const tables = [...modes].map((mode) => drawLadder(mode, standings.filter((/** @type {Message} */ row) => row.mode === mode)));
  byId("ladder-rows").replaceChildren(...(tables.length > 0 ? tables : [say("ladder-is-empty")]));
}

/** @param {Message} past */
function drawPastGame({ game: number, mode, sides, outcome, replay: json }) {
  const watch = button(`${say("past-game", { game: number, outcome })} · ${modeName(mode)}`, () => {
    inTab.set("replay", JSON.parse(json));
    location.assign(`replay?lang=${document.documentElement.lang}`);
  });
  watch.append(element("span", "small", sides));
  return element("li", "", watch);
}

/** @param {number} before a game's number */
async function listGames(before) {
  const account = onDevice.get("account");
  byId("older-games").hidden = true;
  byId("games-text").textContent = say("loading");
  const { games, shown } = account ? await askAs(account.name, { type: "games", before }) : { games: [], shown: { games: [] } };
  byId("game-rows").append(...(shown.games ?? []).map(drawPastGame));
  const isEmpty = byId("game-rows").childElementCount === 0;
  byId("games-text").textContent = shown.lines?.join(" ") || (isEmpty ? say("no-past-games") : games.length > 0 ? "" : say("no-older-games"));
  byId("older-games").hidden = !games?.length || games.at(-1).game === 1;
  byId("older-games").onclick = () => listGames(games.at(-1).game);
}

/** A device that has a name gets a code for it. Any device can take a name with a code. */
async function showTransfer() {
  const account = onDevice.get("account");
  byId("transfer-code").textContent = byId("claim-error").textContent = "";
  byId("transfer-text").textContent = account ? say("loading") : "";
  openDialog("transfer");
  if (!account) return;
  const { code, valid_ms, type, shown } = await askAs(account.name, { type: "transfer" });
  if (type === "error") return void (byId("transfer-text").textContent = shown.lines.join(" "));
  byId("transfer-text").textContent = say("transfer-code", { name: account.name, minutes: valid_ms / 60_000 });
  byId("transfer-code").textContent = code;
}

function setUpRecords() {
  byId("open-ladder").onclick = showLadder;
  byId("open-games").onclick = () => {
    byId("game-rows").replaceChildren();
    openDialog("games");
    listGames(Number.MAX_SAFE_INTEGER);
  };
  byId("open-transfer").onclick = showTransfer;
  byId("claim").onsubmit = (event) => {
    event.preventDefault();
    connect({ name: field("claim-name").value.trim(), code: field("claim-code").value.trim() });
  };
}
