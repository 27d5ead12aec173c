// What phones and networks do to a game on the live page: node tests/page/interruptions.js
/* global dispatchEvent, history, window */
const assert = require("node:assert/strict");
const { test } = require("./browser.js");
const { Player } = require("./player.js");
const { Desk, RELEASED_STORAGE, waitFor, withReleasedStorage } = require("./referee.js");

/** A player on their turn against a built-in, by way of a relay. */
async function seated(t) {
  const desk = new Desk(t);
  const server = await desk.serve();
  const relay = await desk.relayTo(server.url);
  const ana = await Player.open(t, relay.url);
  await ana.page.selectOption("#mode", "block14");
  await ana.enter("ana", "#play-solo");
  await ana.hasTurn();
  return { desk, server, relay, ana, hand: await ana.held() };
}

/** The player has the same turn as before, and their move counts. */
async function assertGoesOn(player, hand) {
  await player.hasTurn();
  assert.deepEqual(await player.held(), hand);
  await player.playByTap();
  await waitFor(async () => (await player.held()).length === hand.length - 1, () => "the move");
  assert.equal(player.last("forfeit"), undefined);
  await player.check("the game");
}

test("a reload keeps the seat", async (t) => {
  const { ana, hand } = await seated(t);
  await ana.page.reload();
  await assertGoesOn(ana, hand);
});

test("Back opens the menu, and leaving the page for another keeps the seat", async (t) => {
  const { ana, hand } = await seated(t);
  await ana.page.evaluate(() => history.back());
  await ana.sees("#menu");
  const turn = ana.last("turn");
  await ana.page.goto("about:blank");
  await ana.page.goBack();
  // A page that comes back from the browser's cache shows its old turn before it has reconnected.
  await waitFor(async () => (await ana.held()).length > 0 && ana.last("turn") !== turn, () => "the turn again");
  await ana.page.keyboard.press("Escape");
  await assertGoesOn(ana, hand);
});

test("a second tab takes the seat, and the first can take it back", async (t) => {
  const { ana, hand, relay } = await seated(t);
  const second = await Player.open(t, relay.url, { context: ana.context });
  await ana.sees("#elsewhere");
  await assertGoesOn(second, hand);
  await second.hasTurn();
  await ana.page.bringToFront();
  await ana.check("the first tab");
  await ana.tap("#elsewhere .main");
  await second.sees("#elsewhere");
  await assertGoesOn(ana, await second.held());
});

test("a tab that was left on the first screen does not take the seat when it wakes", async (t) => {
  const desk = new Desk(t);
  const relay = await desk.relayTo((await desk.serve()).url);
  const ana = await Player.open(t, relay.url);
  await ana.host("ana", "block14");
  await ana.tap("#room-leave");
  relay.cut();
  // The page disables this once it knows that the connection is lost.
  await ana.page.waitForSelector("#room-leave:disabled", { state: "attached" });
  const opened = await ana.page.evaluate(() => {
    let count = 0;
    window.WebSocket = class extends window.WebSocket {
      constructor(address) {
        super(address);
        count += 1;
      }
    };
    dispatchEvent(new Event("online"));
    return count;
  });
  assert.equal(opened, 0);
  await ana.tap("#play-solo");
  await ana.hasTurn();
  assert.equal(ana.received.filter(({ type }) => type === "welcome").length, 2);
});

test("a double tap plays once, even if the next turn has come by its second half", async (t) => {
  const { ana, hand } = await seated(t);
  await ana.doubleTap(".held-tile.playable", ".your-turn .held-tile.playable");
  assert.equal(await ana.page.locator(".held-tile.selected, body:not(.your-turn)").count(), 0);
  await assertGoesOn(ana, await ana.held());
  assert.equal((await ana.held()).length, hand.length - 2);
});

test("a double tap on Rematch does not leave, the result says who forfeited, and a rival's clock and leaving show", async (t) => {
  const server = await new Desk(t).serve();
  const ana = await Player.open(t, server.url);
  const jo = await Player.open(t, await ana.host("ana", "block14"));
  await jo.enter("jo", "#accept");
  await ana.tap("#room-start");
  await jo.sees("#status", /\w/);
  const [opener, other] = jo.last("round_start").opener === 0 ? [ana, jo] : [jo, ana];
  await other.sees("body:not(.your-turn) #clock", /^(\d|10):\d\d$/);
  await opener.hasTurn();
  for (const control of ["#open-menu", "#open-resign", "#resign"]) await opener.tap(control);
  await opener.sees("#again");
  assert.match(await opener.page.textContent("#caption"), /by forfeit[^]*You resign/);
  await opener.doubleTap("#again", "#leave");
  await opener.sees("#status", "Waiting for");
  await opener.tap("#leave");
  await other.sees("#note", "has left the table");
});

test("a tap that slips is still a tap", async (t) => {
  const { ana, hand } = await seated(t);
  const { x, y, width, height } = await ana.page.locator(".held-tile.playable").first().boundingBox();
  await ana.page.mouse.move(x + width / 2, y + height / 2);
  await ana.page.mouse.down();
  await ana.page.mouse.move(x + width / 2 + 14, y + height / 2);
  await ana.page.mouse.up();
  await waitFor(async () => (await ana.held()).length === hand.length - 1, () => "the move");
});

test("a friend's link is offered in a game, at another table and in a queue, and a full or dead one is explained", async (t) => {
  const { ana, relay } = await seated(t);
  const jo = await Player.open(t, relay.url);
  const link = await jo.host("jo", "teams");
  const follow = async (isNewPage) => {
    if (isNewPage) await ana.page.goto("about:blank");
    await ana.page.goto(link);
    await ana.sees("#invited");
    const costs = await ana.page.isVisible("#invitation-costs");
    await ana.check("an invitation");
    await ana.tap("#accept-now");
    await ana.sees("#room-seats", /jo.*ana/);
    await ana.tap("#room-leave");
    return costs;
  };
  assert.equal(await follow(true), true);
  for (const isNewPage of [true, false]) {
    await ana.tap("#open-host");
    await ana.tap("#host-table");
    await ana.sees("#invitation-link");
    assert.equal(await follow(isNewPage), false);
  }
  await ana.tap("#play-public");
  await ana.sees("#room-title", "Public");
  assert.equal(await follow(false), false);

  await ana.page.goto(`${relay.url}#table=2222-2222-2222-2222`);
  await ana.sees("#greeting", "That table has closed");
  await jo.start();
  await jo.sees("#felt");
  await ana.page.goto(link);
  await ana.sees("#greeting", "That table is full");
});

test("two people can take turns with one device's browser, and neither loses their name", async (t) => {
  const player = await Player.open(t, (await new Desk(t).serve()).url);
  for (const [typed, name] of [["Ana", "Ana"], ["jo", "jo"], ["ana", "Ana"]]) {
    await player.enter(typed, "#play-public");
    await player.tap("#room-leave");
    await player.sees("#greeting", new RegExp(`Hello, ${name}`));
    await player.tap("#not-you");
  }
});

test("a lost connection is told of and made again, and a tap in between is not played later", async (t) => {
  const { ana, hand, relay } = await seated(t);
  relay.isDown = true;
  relay.cut();
  await ana.sees("#note", "connection");
  await ana.playByTap();
  assert.ok(await ana.page.isDisabled("#resign"));
  await ana.check("a lost connection");
  relay.isDown = false;
  await ana.page.waitForSelector("#note", { state: "hidden" });
  assert.equal(ana.sent.filter(({ type }) => type === "play").length, 0);
  await assertGoesOn(ana, hand);
});

test("the game goes on after the server is killed and started again", async (t) => {
  const { ana, hand, desk, server, relay } = await seated(t);
  await server.stop("SIGKILL");
  await ana.sees("#note", "connection");
  relay.target = (await desk.serve()).url;
  await ana.page.waitForSelector("#note", { state: "hidden" });
  await assertGoesOn(ana, hand);
});

test("another server at the same address gets no token, and costs none", async (t) => {
  const desk = new Desk(t);
  const own = await desk.serveReleased();
  const other = await new Desk(t).serve();
  const relay = await desk.relayTo(other.url);
  const ana = await Player.open(t, relay.url, withReleasedStorage(relay.url));
  /** Returns the tokens that were sent, once the name has been welcomed. */
  const visit = async (server) => {
    if (server) {
      await ana.page.goto("about:blank");
      relay.cut();
      relay.target = server.url;
      ana.sent.length = ana.received.length = 0;
      await ana.page.goto(relay.url);
    }
    const welcome = await waitFor(() => ana.last("welcome"), () => "a login");
    const token = welcome.token ?? ana.sent.at(-1).token;
    await ana.page.waitForFunction((it) => JSON.parse(window.localStorage["dekabes-1-account"]).token === it, token);
    return ana.sent.map(({ token }) => token).filter(Boolean);
  };
  const ownToken = JSON.parse(RELEASED_STORAGE["dekabes-1-account"]).token;
  assert.deepEqual(await visit(), []);
  const otherToken = ana.last("welcome").token;
  for (let visits = 0; visits < 2; visits += 1) {
    assert.deepEqual(await visit(own), [ownToken]);
    assert.deepEqual(await visit(other), [otherToken]);
  }
});

test("a friend who drops is covered for, and gets the seat back", async (t) => {
  const desk = new Desk(t);
  const server = await desk.serve("--grace 100ms");
  const relay = await desk.relayTo(server.url);
  const ana = await Player.open(t, server.url);
  const link = await ana.host("ana", "block14", 20);
  const jo = await Player.open(t, relay.url + new URL(link).hash);
  await jo.enter("jo", "#accept");
  await ana.tap("#room-start");
  await jo.sees("#felt");
  relay.isDown = true;
  relay.cut();
  for (let left = 2; (await ana.hasTurn()) && left > 0; left -= 1) await ana.playByTap();
  await ana.sees("#seat-1 .note", "covered");
  relay.isDown = false;
  await ana.page.waitForSelector("#seat-1 .note:has-text('covered')", { state: "detached" });
  while (!(await jo.page.isVisible(".your-turn"))) if (await ana.page.isVisible(".your-turn")) await ana.playByTap();
  await jo.check("the seat taken back");
  assert.equal(jo.last("forfeit"), undefined);
});
