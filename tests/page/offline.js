// `dekabes play --web`: node tests/page/offline.js
/* global document, KeyboardEvent */
const assert = require("node:assert/strict");
const { VIEWPORTS, test } = require("./browser.js");
const { Player } = require("./player.js");
const { Desk, waitFor } = require("./referee.js");

/** The ends are 3 and 6, so the 6-3 fits both, and the 6-1 only the right. */
const BOTH_ENDS = "block7; hand 63 61 44 22 10 00; moves 66 65l 53l; opener 1";

async function sitDown(t, desk, flags, viewport) {
  const game = await desk.playOffline(flags);
  const player = Object.assign(await Player.open(t, game.url, { viewport }), { isOffline: true });
  return { game, player };
}

for (const viewport of VIEWPORTS) {
  test(`hint and undo work at a width of ${viewport.width}`, { skipInWebKit: viewport !== VIEWPORTS[0] && "WebKit is slow, so it gets the smallest size" }, async (t) => {
    const { player } = await sitDown(t, new Desk(t), "--seed 5 --rule target=20", viewport);
    await player.hasTurn();
    assert.equal(new URL(player.page.url()).hash, "", "the key stays in the address");
    assert.match(await player.page.textContent("#rules li"), /^\d seats with 7 tiles each/);
    const hand = await player.held();
    await player.tap("#hint");
    await player.sees(".held-tile.playable.hinted");
    await player.sees(`.end.hinted[data-end=${player.last("hint").move.end}]`);
    await player.sees("#caption", /^\d+% to win the round with \d-\d on the \d\. [A-Z].+\./);
    await player.check("a hint");
    await player.playByTap();
    await player.hasTurn();
    await player.tap("#undo");
    await waitFor(async () => String(await player.held()) === String(hand), () => "undo");
    await player.check("a move taken back");
  });
}

test("the result and the review fit every size, and the game is kept", async (t) => {
  const desk = new Desk(t);
  // Each choice is costly to review. This game has four, and one is a mistake.
  const { game, player } = await sitDown(t, desk, "--mode block7 --seed 1 --rule target=2 --rule max_rounds=2 --log g.jsonl");
  const checkEverySize = async (what) => {
    for (const viewport of VIEWPORTS) {
      await player.resize(viewport);
      await player.check(what);
    }
  };
  await player.playOut();
  await checkEverySize("the result");
  await player.tap("#open-review");
  await player.sees("#review .position .best");
  await checkEverySize("the review");
  await game.until(/is kept/);
  assert.match(desk.run("verify g.jsonl"), /ok, 1 game/);
});

test("a game moves from the terminal to the browser and back", async (t) => {
  const desk = new Desk(t);
  desk.run("play --seed 5", "6-5\nquit\n");
  const { game, player } = await sitDown(t, desk, "--resume");
  await player.hasTurn();
  assert.deepEqual(await player.held(), ["6-4", "5-4", "5-2", "4-2", "2-2", "1-0"]);
  await player.playByTap();
  await player.hasTurn();
  const hand = await player.held();
  assert.deepEqual(await game.stop("SIGINT"), [130, null]);
  await player.sees("#note", "The game has stopped");
  const row = desk.run("play --resume", "hand\nquit\n").match(/^> hand\n(.*)/m)[1];
  assert.deepEqual(row.match(/\d\|\d/g), hand.map((tile) => tile.replace("-", "|")));
  assert.equal(hand.length, 5);
});

test("the end is asked only when it matters, and a dragged tile goes to the nearer one", async (t) => {
  const { player } = await sitDown(t, new Desk(t), `greedy --seed 1 --position '${BOTH_ENDS}'`, VIEWPORTS[3]);
  const { page } = player;
  const assertPlayed = async (tile, end) => {
    await waitFor(() => player.sent.at(-1).type === "play", () => "a move");
    assert.deepEqual([player.sent.at(-1).tile, player.sent.at(-1).end], [tile, end]);
    await player.sees("#undo, #next");
    if (await page.isVisible("#next")) assert.fail("the round is over too soon for this test");
    await player.tap("#undo");
    await player.sees(`.your-turn .playable[data-held="${tile.join("-")}"]`);
    await player.check("the move taken back");
  };
  await player.hasTurn();
  assert.deepEqual(await page.$$eval(".playable", (marked) => marked.map(({ dataset }) => dataset.end ?? dataset.held)), ["left", "right", "6-3", "6-1"]);
  assert.equal(await page.isVisible("#undo"), false, "a move before the position cannot be taken back");
  await player.tap("[data-held='6-1']");
  await assertPlayed([6, 1], "right");
  for (const choice of ["#end-left", ".end[data-end=left]"]) {
    await player.tap("[data-held='6-3']");
    await player.sees("#end-left", "On the 3");
    await player.check("the question of the end");
    await player.tap(choice);
    await assertPlayed([6, 3], "left");
  }
  // The tile at an end counts as that end.
  await player.tap("#line .tile[data-tile='6-6']");
  await player.sees("#status", "Which tile goes on the 6?");
  await player.tap("[data-held='6-3']");
  await assertPlayed([6, 3], "right");
  await player.tap(".end[data-end=left]");
  await assertPlayed([6, 3], "left");
  await player.sees("#spoken p", "You play 6-3 on the 3");
  for (const end of ["left", "right"]) {
    await page.dragAndDrop("[data-held='6-3']", `.end[data-end=${end}]`, { force: true });
    await assertPlayed([6, 3], end);
  }
  await page.dragAndDrop("[data-held='6-3']", "#caption", { force: true });
  await player.tap("[data-held='4-4']", { force: true });
  await player.sees("#caption", "4-4 matches neither end: they show 3 and 6.");
  assert.equal(player.sent.at(-1).type, "undo");
});

test("people who share a device see no hand but their own", async (t) => {
  const { player } = await sitDown(t, new Desk(t), "ana=human jo=human --mode block14 --seed 1");
  const hands = {};
  for (let turns = 0; turns < 4; turns += 1) {
    await player.sees("#take-seat, .your-turn .held-tile.playable");
    if (await player.page.isVisible("#take-seat")) {
      await player.page.reload();
      await player.sees("#take-seat");
      assert.deepEqual(await player.held(), []);
      await player.check("passing the device");
      await player.tap("#take-seat");
    }
    await player.hasTurn();
    assert.equal(await player.page.locator(".seat:not(.bottom) .pip").count(), 0);
    hands[player.last("turn").seat] ??= await player.held();
    await player.playByTap();
  }
  assert.equal(new Set([...hands[0], ...hands[1]]).size, 28);
});

test("neither Next round nor a key that is held or struck twice uncovers or plays a hand", { skipInWebKit: "WebDriver cannot give a key its time" }, async (t) => {
  const lastTile = "block7; hand 00; moves 66 65 55 54 44 43 33 32 22 21 11 10";
  const { player } = await sitDown(t, new Desk(t), `ana=human jo=human --seed 1 --position '${lastTile}'`, VIEWPORTS[3]);
  const { page } = player;
  const requests = () => player.sent.map(({ type }) => type).join(" ");
  // Each step is one press, a second one at once, and then the key's repeats once the next control has the focus.
  const session = await page.context().newCDPSession(page);
  const enter = { key: "Enter", code: "Enter", windowsVirtualKeyCode: 13 };
  const strike = async (timestamp, autoRepeat) => {
    await session.send("Input.dispatchKeyEvent", { type: "keyDown", text: "\r", timestamp, autoRepeat, ...enter });
    await session.send("Input.dispatchKeyEvent", { type: "keyUp", timestamp, ...enter });
  };
  const holdEnterUntil = async (next) => {
    const start = Date.now() / 1000;
    await strike(start, false);
    await player.sees(`${next}:focus`);
    await strike(start + 0.1, false);
    await player.hesitate(600);
    for (let repeats = 0; repeats < 5; repeats += 1) await strike(Date.now() / 1000, true);
    await player.sees(`${next}:focus`);
  };
  await player.sees("#take-seat:focus", "I am ana");
  await holdEnterUntil(".held-tile.playable");
  assert.equal(requests(), "ready take_seat");
  await holdEnterUntil("#next");
  await holdEnterUntil("#take-seat");
  assert.equal(requests(), "ready take_seat play");
  assert.deepEqual(await player.held(), []);
  assert.equal(player.last("round_start").round, 1);
  await player.check("passing the device after a round");
  await holdEnterUntil(".held-tile.playable");
  assert.equal((await player.held()).length, 7);
  assert.equal(requests(), "ready take_seat play take_seat");
});

test("a stray digit, or one that is held down, is no half of a tile", async (t) => {
  const { player } = await sitDown(t, new Desk(t), `greedy --seed 1 --position '${BOTH_ENDS}'`, VIEWPORTS[3]);
  const { keyboard } = player.page;
  await player.hasTurn();
  await keyboard.press("6");
  await player.hesitate(2000);
  await keyboard.type("1x");
  await keyboard.down("6");
  await keyboard.down("6");
  await keyboard.up("6");
  await keyboard.type("3");
  await player.sees(".selected[data-held='6-3']");
  assert.equal(player.sent.at(-1).type, "ready");
});

test("the digit keys of a French keyboard name a tile and its end, with or without Shift", async (t) => {
  const { player } = await sitDown(t, new Desk(t), `greedy --seed 1 --position '${BOTH_ENDS}'`, VIEWPORTS[3]);
  for (const keys of [[["-", 6], ['"', 3], ["-", 6]], [["6", 6], ["-", 6], ["3", 3], ["6", 6]]]) {
    await player.hasTurn();
    await player.page.evaluate((pressed) => {
      for (const [key, digit] of pressed) document.dispatchEvent(new KeyboardEvent("keydown", { key, code: `Digit${digit}` }));
    }, keys);
    await waitFor(() => player.sent.at(-1).type === "play", () => "a move");
    assert.deepEqual([player.sent.at(-1).tile, player.sent.at(-1).end], [[6, 3], "right"]);
    await player.tap("#undo");
    await player.sees(".your-turn .playable[data-held='6-3']");
  }
});

test("a result that a reload would skip is shown once, and each tip is given once", async (t) => {
  const lastTile = "block7; hand 00; moves 66 65 55 54 44 43 33 32 22 21 11 10";
  const { player } = await sitDown(t, new Desk(t), `greedy --seed 1 --position '${lastTile}'`);
  await player.sees("#tip", "The ends show 0 and 6");
  await player.check("a tip");
  await player.playByTap();
  await player.sees("#tip", "Wins count only in a row, and 4 take the game");
  await player.sees("#next");
  await player.page.reload();
  await player.sees("#sheet details[open]", /Round 1 \(Domino!\): 1 point for you.*weight 0.*greedy.*weight \d+Domino! You go out/);
  await player.check("the score sheet");
  await player.page.reload();
  await player.sees(".your-turn .held-tile.playable");
  assert.equal(await player.page.isVisible("#sheet"), false);
  assert.equal(await player.page.isVisible("#tip"), false);
});

test("the address without its key shows no game", async (t) => {
  const game = await new Desk(t).playOffline("--seed 5");
  const stranger = await Player.open(t, game.url.split("#")[0]);
  await stranger.sees("#note", "Open the whole address");
  assert.deepEqual(stranger.received.map(({ type }) => type), ["hello", "error"]);
});

test("someone who resigns does not sit through the rest of the game", async (t) => {
  const game = await new Desk(t).playOffline("--mode three --seed 3 --rule target=20 --rule max_rounds=100", "10s");
  const player = await Player.open(t, game.url);
  await player.hasTurn();
  for (const control of ["#open-menu", "#open-resign", "#resign"]) await player.tap(control);
  await player.sees("#again");
  assert.match(await player.page.textContent("#caption"), /You resign/);
  const captions = player.received.flatMap(({ shown }) => shown?.lines ?? []);
  const afterwards = captions.slice(captions.findIndex((line) => line.startsWith("You resign")) + 1).join(" ");
  assert.ok(afterwards.includes("The referee (for you) goes out") && !afterwards.includes("You "));
  await player.check("the result");
});
