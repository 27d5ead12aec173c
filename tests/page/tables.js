// Whole games through the live page of a server: node tests/page/tables.js
/* global document, window, Element */
const assert = require("node:assert/strict");
const { VIEWPORTS, test } = require("./browser.js");
const { Player } = require("./player.js");
const { Desk, waitFor, withReleasedStorage } = require("./referee.js");

const MARKUP = "<img src=x onerror=alert(1)><b>&amp;";
const LONG_NAMES = ["WWWWWWWWWWWWWWWWWWWWWW-a", "WWWWWWWWWWWWWWWWWWWWWW-b"];

/** The terminal client, with someone who types the first tile that is marked as playable. */
function joinAtTerminal(desk, line) {
  const client = desk.start(line);
  let read = 0;
  client.child.stdout.on("data", () => {
    const fresh = client.output.slice(read);
    const tile = fresh.match(/\*\[(\d)\|(\d)\][^]*Your turn/);
    const answer = /On the left \(/.test(fresh) ? "left" : tile && `${tile[1]}-${tile[2]}`;
    if (!answer) return;
    read = client.output.length;
    client.child.stdin.write(`${answer}\n`);
  });
  return client;
}

test("two browsers, a terminal and a bot play at one table, talk, and have a rematch", async (t) => {
  const desk = new Desk(t);
  const server = await desk.serve();
  const ana = await Player.open(t, server.url);
  await ana.check("the first screen");
  const link = await ana.host(LONG_NAMES[0], "teams");
  await ana.check("a private table");
  const jo = await Player.open(t, link, { viewport: VIEWPORTS[3] });
  await jo.check("an invitation");
  await jo.enter(LONG_NAMES[1], "#accept");
  await ana.sees("#room-seats", LONG_NAMES[1]);
  const table = `join ${server.address} --table ${link.split("=")[1]}`;
  const terminal = joinAtTerminal(desk, `${table} --name terminal`);
  desk.run("new rhai mybot.rhai");
  const bot = desk.start(`${table} --name mybot --bot mybot.rhai --games 2 --move-time 60s --start-time 60s --log bot.jsonl`);
  await ana.tap("#room-start");

  // The table is still once it waits for one of the browsers.
  await Promise.any([ana, jo].map((player) => player.sees("body.your-turn")));
  const latest = await waitFor(() => jo.received.findLast(({ shown }) => shown?.scene && shown.lines), () => "the deal");
  await jo.sees("#spoken p", latest.shown.spoken);
  await jo.tap("#open-chat");
  await jo.page.fill("#chat-text", MARKUP);
  await jo.page.keyboard.press("Enter");
  await jo.sees("#chat-log p", MARKUP);
  await jo.check("the chat");
  await jo.page.keyboard.press("Escape");
  await ana.tap("#open-chat.unread");
  await ana.sees("#chat-log p", MARKUP);
  assert.equal(await ana.page.locator("img, b").count(), 0);
  await ana.tap("[data-phrase=good_luck]");
  await terminal.until(/onerror[^]*Good luck/);

  await Promise.all([ana.playOut(), jo.playOut()]);
  for (const player of [ana, jo]) {
    assert.match(await player.page.textContent("#caption"), /wins? the game/);
    await player.check("the result");
    await player.tap("#again");
  }
  await ana.sees("#status", "Waiting for terminal");
  await terminal.until(/A rematch\?/);
  terminal.child.stdin.write("y\n");
  await Promise.all([ana.playOut(), jo.playOut()]);
  assert.deepEqual(await bot.ended, [0, null]);
  assert.match(desk.run("verify bot.jsonl"), /ok, 2 games/);
  for (const player of [ana, jo]) {
    assert.deepEqual(player.received.filter(({ type }) => ["forfeit", "cover", "error"].includes(type)), []);
    await player.check("the rematch");
    assert.ok(!server.output.includes(player.last("welcome").token), "the server prints a token");
  }
});

test("a public game is rated on the one ladder, is kept as a replay, and goes with the name to another device", async (t) => {
  const desk = new Desk(t);
  const server = await desk.serve();
  const ana = await Player.open(t, server.url, { viewport: VIEWPORTS[1] });
  await ana.page.selectOption("#mode", "block7");
  await ana.enter("Marie Ange", "#play-public");
  await ana.sees("#room-title", "Public table");
  await ana.check("the queue");
  desk.start(`join ${server.address} --name mybot --bot greedy --mode block7 --games 1`);
  await ana.hasTurn();
  await ana.sees("#clock", /^(9:\d\d|10:00)$/);
  await ana.playOut();
  const { rating } = JSON.parse(desk.run(`ladder ${server.address} --json`)).standings.find(({ name }) => name === "Marie Ange");
  await ana.sees("#caption", rating.toFixed(1));
  await ana.check("the result");
  await ana.tap("#leave");
  await ana.tap("#open-ladder");
  await ana.sees("#ladder tr", new RegExp(`Marie Ange${rating.toFixed(1)}`));
  await ana.sees("#ladder tr", "mybot (bot)");
  await ana.check("the ladder");
  await ana.tap("#ladder .dialog-top button");
  await ana.tap("#open-transfer");
  await ana.sees("#transfer-code", /\w/);
  await ana.check("moving a name");

  const other = await Player.open(t, server.url, { viewport: VIEWPORTS[2] });
  await other.enter("marie-ange", "#play-solo");
  await other.sees("#note", "That name is taken");
  await other.tap("#open-transfer");
  await other.page.fill("#claim-name", "Marie-Ange");
  await other.page.fill("#claim-code", await ana.page.textContent("#transfer-code"));
  await other.tap("#claim button");
  await other.sees("#greeting", "Hello, Marie Ange");
  await other.tap("#open-games");
  await other.sees("#game-rows button", /^Game 1: \w+ \(rounds won: \d+-\d+\)\w+ \d+, 20\d\d.*(you against mybot|mybot against you)$/);
  await other.check("past games");
  await other.tap("#game-rows button");
  await other.sees("#setup", /^Two, 7 tiles each$/);
  await other.sees("#start");
  await other.page.keyboard.press("End");
  await other.sees("#line .tile");
  await other.check("a replay");
});

for (const [index, mode] of ["draw", "block7", "block14", "three", "teams", "cutthroat"].entries()) {
  const [locale, turn] = [["ht-HT", "Se tou pa w"], ["fr-CA", "À vous"], ["en-US", "Your turn"]][index % 3];
  for (const [nth, viewport] of VIEWPORTS.entries()) {
    test(`${mode} against built-ins fits a width of ${viewport.width}, in ${locale}`, { skipInWebKit: !["teams 360", "draw 844"].includes(`${mode} ${viewport.width}`) && "a game costs WebKit ten seconds, so it plays one upright and one sideways" }, async (t) => {
      const server = await new Desk(t).serve();
      const player = await Player.open(t, server.url, { viewport, locale });
      await player.host(`${LONG_NAMES[0].slice(0, -1)}${nth}`, mode);
      await player.start();
      if (await player.hasTurn()) {
        await player.sees("#status", turn);
        await player.check("a turn");
      }
      await player.playOut();
      await player.check("the result");
    });
  }
}

test("a newcomer is playing after a name and one tap, and can play by keyboard alone, with all of it announced", async (t) => {
  const server = await new Desk(t).serve();
  const ana = await Player.open(t, server.url, { viewport: VIEWPORTS[3] });
  const { keyboard } = ana.page;
  await ana.sees("#name");
  await ana.page.focus("#name");
  await keyboard.type("ana\n");
  for (let moves = 0; moves < 5 && (await ana.hasTurn()); moves += 1) {
    const { id, shown } = ana.last("turn");
    const { tile, end_matters: endMatters } = shown.choices.at(-1);
    await ana.sees("#spoken p:last-child", `${tile[0]}-${tile[1]}`);
    if (moves % 2 === 0) {
      await keyboard.type(`${tile[1]}${tile[0]}`);
    } else {
      for (let left = 7; left > 0 && !(await ana.page.isVisible(`[data-held="${tile.join("-")}"]:focus`)); left -= 1) await keyboard.press("ArrowLeft");
      await ana.hesitate(1000);
      await keyboard.press("Enter");
    }
    assert.equal(await ana.page.isVisible("#end-left"), endMatters);
    if (endMatters) await keyboard.press("ArrowRight");
    await waitFor(() => ana.sent.at(-1).id === id, () => "a move");
    assert.deepEqual(ana.sent.at(-1).tile, tile);
    await ana.sees("#spoken p", new RegExp(`^You (play|open with) ${tile[0]}-${tile[1]}`));
  }
  await ana.tap("#open-menu");
  await ana.check("the menu");
  await ana.tap("#open-resign");
  await ana.check("the question before resigning");
  await ana.tap("#resign");
  await ana.sees("#again");
  assert.equal(ana.last("forfeit").reason, "resigned");
});

test("mute and the language are remembered, and nothing moves for someone who asks for that", { skipInWebKit: "WebDriver cannot ask for reduced motion" }, async (t) => {
  const server = await new Desk(t).serve();
  const ana = await Player.open(t, server.url, { reducedMotion: "reduce" });
  await ana.tap("#sound[aria-pressed=true]");
  await ana.tap("#home .languages [lang=ht]");
  await ana.sees("html[lang=ht]");
  await ana.page.goto(server.url);
  await ana.sees("html[lang=ht] #sound[aria-pressed=false]");
  await ana.page.evaluate(() => {
    const { animate } = Element.prototype;
    window.effects = { motion: 0, sound: 0, vibration: 0 };
    window.navigator.vibrate = () => (window.effects.vibration += 1);
    Element.prototype.animate = function (...args) {
      window.effects.motion += 1;
      return animate.apply(this, args);
    };
    const { start } = window.AudioScheduledSourceNode.prototype;
    window.AudioScheduledSourceNode.prototype.start = function (...args) {
      window.effects.sound += 1;
      return start.apply(this, args);
    };
  });
  await ana.enter("ana", "#play-solo");
  const playTwice = async () => {
    for (let left = 2; (await ana.hasTurn()) && left > 0; left -= 1) await ana.playByTap();
    return ana.page.evaluate(() => ({ ...window.effects, running: document.getAnimations().length }));
  };
  assert.deepEqual(await playTwice(), { motion: 0, sound: 0, vibration: 0, running: 0 });
  await ana.page.emulateMedia({ reducedMotion: "no-preference" });
  await ana.tap("#sound");
  const { motion, sound, vibration } = await playTwice();
  assert.ok(motion > 0 && sound > 0 && vibration > 0);
});

test("what a released page stored still opens", async (t) => {
  const { url } = await new Desk(t).serveReleased();
  const ana = await Player.open(t, url, withReleasedStorage(url));
  await ana.sees("html[lang=fr] #sound[aria-pressed=false]");
  assert.deepEqual(await Promise.all(["#mode", "#level"].map((id) => ana.page.inputValue(id))), ["draw", "expert"]);
  assert.ok(await ana.page.isChecked("#chat-muted"));
  await ana.tap("#open-games");
  await ana.sees("#game-rows button", "Partie 1");
});
