// The longest line and the largest hand of every mode, at every size: node tests/page/crowded.js [FOLDER_FOR_SCREENSHOTS]
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { after, before, test } = require("node:test");
const { VIEWPORTS, launch } = require("./browser.js");
const { Player } = require("./player.js");
const { Desk } = require("./referee.js");

/** For each mode, the most tiles that a line and a hand can have when a seat must play. */
const MOST = { draw: [26, 21], block7: [12, 7], block14: [26, 14], three: [24, 9], teams: [24, 7], cutthroat: [24, 7] };
/** Random games hardly ever have a seat draw the whole boneyard this early. */
const ALL_DRAWN = {
  sizes: [1, 21],
  text: `draw; hand 60 55 54 53 52 51 50 44 43 42 41 40 33 32 31 30 22 21 20 11 10; opener 1; moves 66 ${
    "44 43 42 41 40 33 32 31 30 22 21 20 11 60".replace(/\d\d/g, "draw:$&")}`,
};

let browser;
before(async () => (browser = await launch()));
after(() => browser.close());

/** Every position of a log in which a seat plays. */
function* positionsOf(log, mode) {
  let hands, moves, opener;
  for (const { type, seat, tile, end, ...event } of log.trim().split("\n").map((line) => JSON.parse(line))) {
    if (type === "round_start") [hands, moves, opener] = [event.hands.map((hand) => hand.map((held) => held.join(""))), [], event.opener];
    if (type === "pass") moves.push(() => "pass");
    if (type === "draw") {
      hands[seat].push(tile.join(""));
      moves.push((viewer) => (viewer === seat ? `draw:${tile.join("")}` : "draw"));
    }
    if (type !== "play") continue;
    const written = moves.map((write) => write(seat));
    const laid = written.filter((move) => /^\d/.test(move)).length;
    const text = `${mode}; hand ${hands[seat].join(" ")}; opener ${opener}${written.length > 0 ? "; moves " : ""}${written.join(" ")}`;
    yield { sizes: [laid, hands[seat].length], text };
    hands[seat] = hands[seat].filter((held) => held !== tile.join(""));
    moves.push(() => tile.join("") + (laid > 0 ? end[0] : ""));
  }
}

for (const [mode, most] of Object.entries(MOST)) {
  test(mode, async (t) => {
    const desk = new Desk(t);
    desk.run(`match random random --mode ${mode} --games 2000 --no-duplicate --seed 1 --rule max_rounds=1 --log g.jsonl`);
    const positions = [...positionsOf(fs.readFileSync(`${desk.folder}/g.jsonl`, "utf8"), mode), ...(mode === "draw" ? [ALL_DRAWN] : [])];
    for (const [index, [what, tiles]] of [["line", "#line .tile"], ["hand", ".held-tile"]].entries()) {
      const { text } = positions.find(({ sizes }) => sizes[index] === most[index]) ?? assert.fail(`no ${what} of ${most[index]}`);
      const game = await desk.playOffline(`--seed 1 --position '${text}'`);
      for (const viewport of VIEWPORTS) {
        const player = await Player.open(t, browser, game.url, { viewport });
        await player.hasTurn();
        await player.check(`the ${what}`);
        assert.equal(await player.page.locator(tiles).count(), most[index]);
        if (process.argv[2]) await player.page.screenshot({ path: `${process.argv[2]}/${mode}-${what}-${viewport.width}.png` });
        await player.page.close();
      }
    }
  });
}
