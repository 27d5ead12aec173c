// The longest line and the largest hand of every mode, at every size: node tests/page/crowded.js [FOLDER_FOR_SCREENSHOTS]
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { VIEWPORTS, test } = require("./browser.js");
const { Player } = require("./player.js");
const { Desk } = require("./referee.js");

/** For each mode, the most tiles that a line and a hand can have when a seat must play. */
const MOST = { draw: [26, 21], block7: [12, 7], block14: [26, 14], three: [24, 9], teams: [24, 7], cutthroat: [24, 7] };
/** Random games hardly ever have a seat draw the whole boneyard this early. */
const ALL_DRAWN = `draw; hand 60 55 54 53 52 51 50 44 43 42 41 40 33 32 31 30 22 21 20 11 10; opener 1; moves 66 ${
  "44 43 42 41 40 33 32 31 30 22 21 20 11 60".replace(/\d\d/g, "draw:$&")}`;

/** The first position of a log in which a seat plays, and the sizes of the line and of its hand are as wanted. */
function findPosition(log, mode, isWanted) {
  let hands, moves, opener;
  for (const line of log.trim().split("\n")) {
    const { type, seat, tile, end, ...event } = JSON.parse(line);
    if (type === "round_start") {
      hands = event.hands.map((hand) => hand.map((held) => held.join("")));
      moves = [];
      opener = event.opener;
    }
    if (type === "pass") moves.push(() => "pass");
    if (type === "draw") {
      hands[seat].push(tile.join(""));
      moves.push((viewer) => (viewer === seat ? `draw:${tile.join("")}` : "draw"));
    }
    if (type !== "play") continue;
    const written = moves.map((write) => write(seat));
    const laid = written.filter((move) => /^\d/.test(move)).length;
    if (isWanted([laid, hands[seat].length])) {
      return `${mode}; hand ${hands[seat].join(" ")}; opener ${opener}${written.length > 0 ? "; moves " : ""}${written.join(" ")}`;
    }
    hands[seat] = hands[seat].filter((held) => held !== tile.join(""));
    moves.push(() => tile.join("") + (laid > 0 ? end[0] : ""));
  }
  assert.fail("the log has no such position");
}

for (const [mode, most] of Object.entries(MOST)) {
  test(mode, { skipInWebKit: mode !== "draw" && "WebKit is slow, so it gets the mode with the most tiles" }, async (t) => {
    const desk = new Desk(t);
    desk.run(`match random random --mode ${mode} --games 2000 --no-duplicate --seed 1 --rule max_rounds=1 --log g.jsonl`);
    const log = fs.readFileSync(`${desk.folder}/g.jsonl`, "utf8");
    for (const [index, [what, tiles]] of [["line", "#line .tile"], ["hand", ".held-tile"]].entries()) {
      const position = mode === "draw" && what === "hand" ? ALL_DRAWN : findPosition(log, mode, (sizes) => sizes[index] === most[index]);
      const game = await desk.playOffline(`--seed 1 --position '${position}'`);
      const player = await Player.open(t, game.url);
      await player.hasTurn();
      for (const viewport of VIEWPORTS) {
        await player.resize(viewport);
        await player.check(`the ${what}`);
        assert.equal(await player.page.locator(tiles).count(), most[index]);
        if (process.argv[2]) await player.page.screenshot({ path: `${process.argv[2]}/${mode}-${what}-${viewport.width}.png` });
      }
      await player.page.close();
    }
  });
}
