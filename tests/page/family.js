// A family's table, from its link to next Sunday: node tests/page/family.js [FOLDER_FOR_SCREENSHOTS]
/* global document, window */
const assert = require("node:assert/strict");
const { VIEWPORTS, test } = require("./browser.js");
const { Player } = require("./player.js");
const { Desk, waitFor } = require("./referee.js");

const PHONE = [VIEWPORTS[0], { width: 640, height: 360 }];

/** Runs in the page. */
function setHidden(isHidden) {
  Object.defineProperty(document, "hidden", { value: isHidden, configurable: true });
  document.dispatchEvent(new Event("visibilitychange"));
}

for (const locale of ["en-US", "ht-HT", "fr-FR"]) {
  test(`every screen fits a small phone both ways up, in ${locale}`, { skipInWebKit: locale !== "fr-FR" && "French is the longest" }, async (t) => {
    const server = await new Desk(t).serve();
    const ana = await Player.open(t, server.url, { locale });
    const look = async (screen) => {
      for (const viewport of PHONE.toReversed()) {
        await ana.resize(viewport);
        await ana.check(screen);
        if (process.argv[2]) await ana.page.screenshot({ path: `${process.argv[2]}/${locale}-${screen}-${viewport.width}.png` });
      }
    };
    const lookAtDialog = async (opener, dialog, content = "") => {
      await ana.tap(opener);
      await ana.sees(`#${dialog} ${content}`);
      await look(dialog);
      await ana.tap(`#${dialog} [data-closes]`);
    };
    await ana.sees("#name");
    await look("home");
    await lookAtDialog("#open-guide", "guide", ".picture .tile");
    await ana.host("Marie-Françoise D’Arcy", "teams", 2);
    await ana.tap("#room-seats li:nth-child(2) button + button");
    await ana.sees("#room-seats li:nth-child(2) .portrait");
    await look("room");
    await ana.start();
    if (await ana.hasTurn()) await look("turn");
    await ana.playOut();
    await look("result");
    await lookAtDialog("#open-sheet", "sheet", ".counted");
    await ana.tap("#open-room");
    await look("rematch");
    await ana.tap("#room-leave");
    await ana.tap("#open-games");
    await ana.sees("#game-rows button");
    await look("games");
    await ana.tap("#game-rows button");
    await ana.sees("#start");
    await ana.page.keyboard.press("End");
    await look("replay");
    await lookAtDialog("#open-guide", "guide", ".picture .tile");
  });
}

test("the host arranges the seats, another watches by a typed code, and the table is there after a restart", async (t) => {
  const desk = new Desk(t);
  const server = await desk.serve();
  const relay = await desk.relayTo(server.url);
  const ana = await Player.open(t, relay.url);
  const link = await ana.host("Ana", "teams");
  const jo = await Player.open(t, link);
  await jo.enter("Jean Marie", "#accept");
  await ana.sees("#room-seats li:nth-child(2)", "Jean Marie");
  await ana.tap("#room-seats li:nth-child(2) button + button");
  await jo.sees("#note", "no longer have a seat");
  await jo.page.goto(link);
  await jo.tap("#accept");
  await ana.sees("#room-seats li:nth-child(2)", "Jean Marie");
  await ana.tap("#room-seats li:nth-child(2) button");
  await ana.sees("#room-seats li:nth-child(3)", /Jean Marie.*partner/);
  await ana.start();

  const grann = await Player.open(t, relay.url);
  await grann.tap("#open-coded");
  await grann.page.fill("#table-code", link.split("=")[1].toLowerCase().replaceAll("-", " "));
  await grann.tap("#code-form button");
  await grann.sees("#greeting", "you can watch");
  await grann.enter("Grann", "#watch");
  await grann.sees("#seat-0 .back");
  await grann.page.reload();
  await grann.sees("#seat-0 .back");
  assert.equal(await grann.page.locator(".seat .pip").count(), 0);
  await grann.check("watching");
  await Promise.all([ana.playOut(), jo.playOut()]);
  await grann.sees("#caption", /win the game[^]*Games won at this table/);

  await jo.page.goto("about:blank");
  await grann.tap("#open-chat");
  await grann.page.fill("#chat-text", "Dimanch!");
  await grann.tap("#chat-form button");
  await ana.sees("#bubble", "Dimanch!");
  const [ending] = (await ana.page.textContent("#caption")).split("Games won");
  await server.stop("SIGKILL");
  await ana.sees("#note", "connection");
  relay.target = (await desk.serve()).url;
  await ana.page.waitForSelector("#note", { state: "hidden" });
  await ana.page.reload();
  await ana.sees("#caption", ending.trim());
  await ana.tap("#again");
  await ana.sees("#status", "Waiting for Jean Marie");

  const sunday = await Player.open(t, link, { context: jo.context });
  await sunday.sees("#room-text", /Games won at this table: Ana and Jean Marie [01]/);
  await sunday.sees("#room-chat", "Dimanch!");
  await sunday.tap("#room-sheet");
  await sunday.sees("#sheet .counted");
  await sunday.tap("#sheet [data-closes]");
  assert.equal(sunday.last("game_start"), undefined);
  await sunday.tap("#room-rematch");
  await waitFor(() => grann.last("game_start").game === 2, () => "the rematch");
});

test("a game that was put aside waits for everyone, old chat is not news, and a table can be found again", async (t) => {
  const server = await new Desk(t).serve();
  const ana = await Player.open(t, server.url);
  const jo = await Player.open(t, await ana.host("ana", "block14"));
  await jo.enter("jo", "#accept");
  await ana.tap("#room-start");
  await jo.tap("#open-chat");
  await jo.tap("[data-phrase]");
  await ana.sees("#bubble", "jo");
  await jo.page.goto("about:blank");
  await ana.sees("#caption", "jo is gone");
  await ana.page.goto("about:blank");
  // The server must have seen both go.
  await waitFor(async () => {
    await ana.page.goto(server.url);
    await ana.sees("#seat-0");
    await ana.sees("#open-chat");
    await waitFor(() => ana.received.at(-1).type !== "welcome" && ana.last("chat").past, () => "the old chat");
    return ana.last("paused");
  }, () => "the pause");
  assert.equal(await ana.page.locator("#open-chat.unread, #bubble:not([hidden])").count(), 0);
  await ana.sees(".your-turn .held-tile.playable, #go-on");
  if (!(await ana.page.isVisible("#go-on"))) await ana.playByTap();
  await ana.tap("#go-on");
  await ana.playOut();
  await ana.tap("#leave");
  await ana.tap("#back-to-table");
  await ana.sees("#room-seats", /anayou.*jo/);
});

test("a game against the computer shows no clock", async (t) => {
  const ana = await Player.open(t, (await new Desk(t).serve()).url);
  await ana.enter("ana", "#play-solo");
  await ana.hasTurn();
  assert.equal(await ana.page.isVisible("#clock"), false);
});

test("a dead link says so before it asks for a name, and offers a new table", async (t) => {
  const { url } = await new Desk(t).serve();
  const ana = await Player.open(t, `${url}#table=2222-2222-2222-2222`);
  await ana.sees("#greeting", "That table has closed");
  await ana.sees("#open-host.main");
  assert.deepEqual(ana.sent.map(({ type }) => type), ["peek"]);
});

test("a name outlasts the clearing of what scripts have stored", async (t) => {
  const { url } = await new Desk(t).serve();
  const ana = await Player.open(t, url);
  await ana.host("D'Arcy", "draw");
  const readCookie = () => fetch(`names/${document.querySelector("main").dataset.server}/`).then((answer) => answer.text());
  await waitFor(() => ana.page.evaluate(readCookie), () => "the cookie");
  await ana.page.evaluate(() => [window.localStorage, window.sessionStorage].forEach((storage) => storage.clear()));
  await ana.page.reload();
  await ana.sees("#room-seats", /D'Arcyyou/);
  assert.equal(await ana.page.evaluate(() => document.cookie), "");
});

test("a result that went by while the page was hidden is shown on return", async (t) => {
  const ana = await Player.open(t, (await new Desk(t).serve()).url);
  await ana.host("ana", "block7", 20);
  await ana.start();
  await ana.page.evaluate(setHidden, true);
  while ((await ana.hasTurn()) && ana.last("turn").round === 1) await ana.playByTap();
  await ana.page.evaluate(setHidden, false);
  await ana.sees("#sheet details[open]", "Round 1");
});

test("a phone waits in the queue only while the page is showing", { skipInWebKit: "it has no touch screen" }, async (t) => {
  const ana = await Player.open(t, (await new Desk(t).serve()).url);
  await ana.enter("ana", "#play-public");
  await ana.sees("#room-title", "Public");
  await ana.page.evaluate(setHidden, true);
  await ana.page.evaluate(setHidden, false);
  await waitFor(() => ana.sent.map(({ type }) => type).join(" ") === "ready queue leave queue", () => "the queue");
});

test("a win is celebrated, and a loss is not", async (t) => {
  const server = await new Desk(t).serve();
  const ana = await Player.open(t, server.url);
  const jo = await Player.open(t, await ana.host("ana", "block7"));
  await jo.enter("jo", "#accept");
  await ana.tap("#room-start");
  await Promise.all([ana.playOut(), jo.playOut()]);
  for (const [side, player] of [ana, jo].entries()) {
    assert.equal((await player.page.textContent("#banner")) === "Victory!", player.last("game_end").winner === side);
  }
});
