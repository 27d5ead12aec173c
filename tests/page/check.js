// Checks replay pages in headless Chromium: node tests/page/check.js PAGE.html...
// The page's clock is faked, so nothing depends on timing.
/* global document, window, Element */
const assert = require("node:assert/strict");
const fs = require("node:fs");
const { pathToFileURL } = require("node:url");
const { IS_WEBKIT, VIEWPORTS, assertAccessible, browser, test } = require("./browser.js");
const { watchLayout } = require("./in-view.js");

const DESKTOP = { width: 1280, height: 800 };
/** Pixels forgiven to rounding. */
const SLACK = 0.6;
const HOSTILE = `</script><img src=x onerror=alert(1)><b>&amp;"'`.padEnd(64, "W");
const DATA = /(<script id="data" type="application\/json">)(.*?)(<\/script>)/s;

const near = (a, b) => Math.abs(a - b) < SLACK;
const isUpright = (box) => box.height > box.width;
/** How far two boxes overlap along each axis; negative for a gap. */
const overlap = (a, b) => [
  Math.min(a.right, b.right) - Math.max(a.left, b.left),
  Math.min(a.bottom, b.bottom) - Math.max(a.top, b.top),
];
const touch = (a, b) => near(Math.min(...overlap(a, b)), 0) && Math.max(...overlap(a, b)) > SLACK;
const position = async (page) => Number(await page.inputValue("#scrub"));
const isPlaying = async (page) => (await page.getAttribute("#play", "aria-label")) === "Pause";

/** Runs in the page: counts the sounds and animations that it starts, and offers a quick way to seek. */
function instrument() {
  const seen = (window.seen = { speakers: 0, notes: 0, animations: 0 });
  const { animate } = Element.prototype;
  Element.prototype.animate = function (...args) {
    seen.animations += 1;
    return animate.apply(this, args);
  };
  for (const [name, counter] of [["AudioContext", "speakers"], ["OscillatorNode", "notes"]]) {
    window[name] = class extends window[name] {
      constructor(...args) {
        super(...args);
        seen[counter] += 1;
      }
    };
  }
  window.setControl = (id, property, value) => {
    const control = document.getElementById(id);
    control[property] = value;
    for (const type of ["input", "change"]) control.dispatchEvent(new Event(type));
  };
}

/** Runs in the page: goes to a round's end and reads the line as an eye would, by where the pips are. */
function measureRoundEnd(round) {
  window.setControl("round", "selectedIndex", round);
  window.setControl("scrub", "value", document.getElementById("scrub").max);
  const boxOf = (node) => node.getBoundingClientRect().toJSON();
  const tiles = [...document.querySelectorAll("#line .tile")].map((tile) => {
    const box = boxOf(tile);
    const [x, y] = [box.left + box.width / 2, box.top + box.height / 2];
    const halves = box.height > box.width ? [{ bottom: y }, { top: y }] : [{ right: x }, { left: x }];
    const pips = [...tile.querySelectorAll(".pip")].map(boxOf);
    const within = (half) => pips.filter((pip) =>
      pip.left >= half.left && pip.right <= half.right && pip.top >= half.top && pip.bottom <= half.bottom);
    return { ...box, halves: halves.map((cut) => ({ ...box, ...cut, pips: within({ ...box, ...cut }).length })) };
  });
  const { scrollWidth, clientWidth } = document.documentElement;
  const caption = document.getElementById("caption").textContent;
  return { tiles, caption, table: boxOf(document.getElementById("table")), scrolls: scrollWidth > clientWidth };
}

function checkLine({ tiles, caption, table, scrolls }, round, where) {
  const line = [];
  for (const step of round.steps.filter(({ type }) => type === "play")) {
    line.splice(step.end === "left" ? 0 : line.length, 0, step.laid);
  }
  assert.ok(!scrolls, `${where}: the page scrolls sideways`);
  assert.ok(caption.startsWith((round.steps.at(-1) ?? round).text), `${where}: wrong caption`);
  assert.equal(tiles.length, line.length, `${where}: wrong number of tiles laid`);
  tiles.forEach((tile, index) => {
    const label = `${where}: ${line[index].join("-")}`;
    assert.deepEqual(tile.halves.map((half) => half.pips).sort(), [...line[index]].sort(), `${label} has wrong pips`);
    const [across, down] = overlap(tile, table);
    assert.ok(near(across, tile.width) && near(down, tile.height), `${label} is off the table`);
    for (const other of tiles.slice(0, index)) {
      assert.ok(Math.min(...overlap(tile, other)) < SLACK, `${label} overlaps another tile`);
    }
    if (index > 0) {
      const contacts = tile.halves.flatMap((half) =>
        tiles[index - 1].halves.filter((other) => touch(half, other)).flatMap((other) => [half.pips, other.pips]));
      assert.ok(contacts.length > 0, `${label} does not touch its neighbour`);
      assert.ok(contacts.every((pips) => pips === line[index][0]), `${label} touches a different number`);
    }
    if (line[index][0] === line[index][1]) {
      for (const neighbour of [tiles[index - 1], tiles[index + 1]].filter(Boolean)) {
        assert.notEqual(isUpright(tile), isUpright(neighbour), `${label} is not crosswise`);
      }
    }
  });
}

async function checkLayout(page, data) {
  for (const [gameIndex, game] of data.games.entries()) {
    await page.selectOption("#game", { index: gameIndex });
    assert.equal(await page.locator("#round option").count(), game.rounds.length, "the round picker is incomplete");
    for (const [index, round] of game.rounds.entries()) {
      checkLine(await page.evaluate(measureRoundEnd, index), round, `game ${game.number}, round ${round.number}`);
    }
  }
}

/** Runs in the page: where the line's tiles and end marks are at each step of the first round. */
function measureEndMarks(steps) {
  return Array.from({ length: steps + 1 }, (_, step) => {
    window.setControl("scrub", "value", step);
    const boxes = (selector) => [...document.querySelectorAll(selector)].map((node) => node.getBoundingClientRect().toJSON());
    return { tiles: boxes("#line .tile"), marks: boxes("#line .end"), table: boxes("#table")[0], text: document.getElementById("line").textContent };
  });
}

async function checkEndMarks(page, data) {
  const { steps } = data.games[0].rounds[0];
  (await page.evaluate(measureEndMarks, steps.length)).forEach(({ tiles, marks, table, text }, step) => {
    const isOpen = tiles.length > 0 && !steps.slice(0, step).some(({ type }) => type === "round_end");
    const plays = steps.slice(0, step).filter(({ type }) => type === "play");
    const onLeft = plays.findLast(({ end }) => end === "left");
    const onRight = plays.findLast(({ end }) => end === "right") ?? plays[0];
    assert.equal(text, isOpen ? `${onLeft.laid[0]}${onRight.laid[1]}` : "", `wrong end marks at step ${step}`);
    marks.forEach((mark, end) => {
      const under = tiles.filter((tile) => Math.min(...overlap(mark, tile)) > SLACK);
      assert.deepEqual(under, [tiles.at(-end)], `mark ${end} is not on its end alone at step ${step}`);
      const [across, down] = overlap(mark, table);
      assert.ok(near(across, mark.width) && near(down, mark.height), `mark ${end} is over the rim or a hand at step ${step}`);
    });
  });
}

/** Steps as a viewer does, with motion, which is when a tile on its way or a zoom could widen the page. */
async function checkInView(page, data) {
  const faults = await page.evaluate((steps) => Array.from({ length: steps + 1 }, () => {
    const found = window.layoutFaults();
    document.getElementById("forward").click();
    return found;
  }), data.games[0].rounds.reduce((sum, { steps }) => sum + steps.length + 1, 0));
  assert.deepEqual([...new Set(faults.flat())], []);
}

async function checkAccessibility(page) {
  await page.keyboard.press("End");
  await page.clock.resume();
  await assertAccessible(page, "a round's result");
}

async function checkPickersAndLinks(page, data) {
  const game = data.games.at(-1);
  const [round] = game.rounds;
  const listed = await page.textContent("#game option:last-child");
  const { winner } = game.rounds.at(-1).steps.at(-1);
  assert.ok(game.labels.every((name) => listed.includes(name)), "the game list lacks a player");
  assert.equal(listed.includes("★"), Number.isInteger(winner), "the game list is wrong about there being a winner");
  await page.selectOption("#game", { index: data.games.length - 1 });
  for (const picker of ["#game", "#round"]) {
    await page.focus(picker);
    for (const [key, step] of [["End", round.steps.length], ["Home", 0], ["ArrowRight", 1]]) {
      await page.keyboard.press(key);
      const state = [await position(page), await page.$eval("#round", (it) => it.selectedIndex)];
      assert.deepEqual(state, [step, 0], `${key} went to ${picker}`);
    }
  }
  if (game.rounds.length > 1) await page.keyboard.press("n");
  await page.keyboard.press("End");
  const link = page.url();
  const table = await page.innerHTML("main");
  const ending = (game.rounds[1] ?? round).steps.find(({ type }) => type === "round_end");
  if (ending) assert.ok((await page.textContent("#caption")).includes(ending.text.split("\n")[0]), "End skips how the round ended");
  await page.goto("about:blank");
  await page.goto(link);
  assert.equal(await page.innerHTML("main"), table, "the link leads to another position");
  for (const [hash, told] of [["game=987654321", "hold game 987654321"], [`game=${game.number}&round=0`, "hold round 0"]]) {
    await page.goto("about:blank");
    await page.goto(`${link.split("#")[0]}#${hash}`);
    assert.ok((await page.textContent("#missing")).includes(told) && !(await page.isVisible("#felt")), "a link shows another game");
  }
  await page.selectOption("#game", { index: data.games.length - 1 });
  await page.click("#start");
  await page.clock.runFor(300_000);
  assert.equal(await page.$eval("#round", (it) => it.selectedIndex), 0, "watching the round ran on into the next");
  assert.equal(await position(page), round.steps.length, "watching the round stopped early");
}

/** Of two long names, the part that differs is what stays in view. */
async function checkLongNames(page) {
  const hidden = await page.$$eval(".name span:last-child", (ends) => ends.map((end) => end.scrollWidth > end.clientWidth));
  assert.ok(hidden.length >= 4 && !hidden.includes(true), "a name is cut where it differs");
}

async function checkControls(page, data) {
  const { rounds } = data.games[0];
  const last = rounds[0].steps.length;
  const expectAt = async (step, action, round = rounds[0]) => {
    assert.equal(await position(page), step, `${action} went to the wrong step`);
    assert.ok((await page.textContent("#caption")).startsWith((round.steps[step - 1] ?? round).text), `${action}: wrong caption`);
  };
  const press = (key) => () => page.keyboard.press(key);
  const click = (selector) => () => page.click(selector);
  const scrubTo = (end) => async () => {
    const { width, height } = await page.locator("#scrub").boundingBox();
    await page.click("#scrub", { position: { x: end ? width - 1 : 1, y: height / 2 } });
  };
  const devices = {
    keyboard: [press("ArrowRight"), press("ArrowLeft"), press("End"), press("Home"), press("Space")],
    mouse: [click("#forward"), click("#back"), scrubTo(true), scrubTo(false), click("#play")],
  };
  assert.ok(!(await isPlaying(page)), "the page plays before it is asked to");
  for (const [device, [forward, back, toEnd, toStart, toggle]] of Object.entries(devices)) {
    for (const [action, step] of [[forward, 1], [back, 0], [back, 0], [toEnd, last], [back, last - 1], [toStart, 0]]) {
      await action();
      await expectAt(step, `stepping or scrubbing by ${device}`);
    }
    // A game forfeited at once is over before it can be paused.
    if (last < 4) continue;
    await toggle();
    assert.ok(await isPlaying(page), `play by ${device} did not start`);
    const started = await position(page);
    // A play with a note is shown for longer.
    await page.clock.runFor(rounds[0].steps.some(({ note }) => note) ? 7200 : 3100);
    await toggle();
    const paused = await position(page);
    assert.notEqual(paused, started, `play by ${device} did not advance`);
    await page.clock.runFor(60_000);
    await expectAt(paused, `pause by ${device}`);
    await page.selectOption("#round", { index: 0 });
  }
  await page.selectOption("#round", { index: rounds.length - 1 });
  await expectAt(0, "the round picker", rounds.at(-1));
  await page.click("#play");
  await page.clock.runFor(300_000);
  await expectAt(rounds.at(-1).steps.length, "playing to the end", rounds.at(-1));
  assert.ok(!(await isPlaying(page)), "playback does not stop at the end of the game");
  if (rounds.length > 1) {
    await page.keyboard.press("p");
    await expectAt(0, "the previous round's key", rounds.at(-2));
    await page.keyboard.press("End");
    await page.keyboard.press("ArrowRight");
    await expectAt(0, "stepping past a round's end", rounds.at(-1));
  }
  await page.selectOption("#game", { index: data.games.length - 1 });
  await expectAt(0, "the game picker", data.games.at(-1).rounds[0]);
}

async function checkViews(page, data) {
  const { players, rounds: [round] } = data.games[0];
  const locked = data.seat !== null;
  assert.equal(await page.isDisabled("#view"), locked, "the view is locked exactly when the data is one seat's");
  if (!locked) assert.equal(await page.locator(".tile.back").count(), 0, "all hands should be face up");
  for (const seat of locked ? [data.seat] : players.keys()) {
    if (!locked) await page.selectOption("#view", String(seat));
    assert.equal(await page.getAttribute(".seat.bottom", "id"), `seat-${seat}`, "the viewed seat is not at the bottom");
    const frames = await page.evaluate((steps) => Array.from({ length: steps + 1 }, (_, step) => {
      window.setControl("scrub", "value", step);
      const count = (selector) => document.querySelectorAll(selector).length;
      return {
        leaks: count(".seat:not(.bottom) :is(.pip, .tile:not(.back))"),
        ownHidden: count(".seat.bottom .back"),
        hidden: count(".seat .back"),
        caption: document.getElementById("caption").textContent,
      };
    }), round.steps.length);
    frames.forEach(({ leaks, ownHidden, hidden, caption }, step) => {
      const { text, note, seat: player } = round.steps[step - 1] ?? round;
      const allowed = note && player === seat ? `${text}\n${note}` : text;
      assert.equal(caption, allowed, `seat ${seat} is told the cause of a forfeit, or not just its own notes`);
      assert.doesNotMatch(caption, /legal:/);
      const ended = round.steps.slice(0, step).some(({ type }) => type === "round_end");
      assert.equal(ownHidden, 0, `seat ${seat} cannot see its own hand at step ${step}`);
      if (ended) assert.equal(hidden, 0, "hands stay hidden after the round");
      else assert.equal(leaks, 0, `seat ${seat} sees another hand at step ${step}`);
    });
  }
}

/** Steps through the first round, and returns what that set off. */
function stepThroughRound(page) {
  return page.evaluate(() => {
    window.setControl("round", "selectedIndex", 0);
    let running = 0;
    for (let left = Number(document.getElementById("scrub").max); left > 0; left -= 1) {
      document.getElementById("forward").click();
      running += document.getAnimations().length;
    }
    return { ...window.seen, running };
  });
}

const opensWithPlay = (data) => data.games[0].rounds[0].steps.some(({ type }) => type === "play");

async function checkSound(page, data) {
  assert.equal((await stepThroughRound(page)).speakers, 0, "sound is on before it is asked for");
  await page.click("#sound");
  assert.equal(await page.getAttribute("#sound", "aria-pressed"), "true", "the sound button does not switch on");
  const before = await page.evaluate(() => window.seen.notes);
  const { notes } = await stepThroughRound(page);
  if (opensWithPlay(data)) assert.ok(notes > before, "plays are silent with sound on");
  await page.keyboard.press("m");
  assert.equal((await stepThroughRound(page)).notes, notes, "sound goes on after muting");
}

async function checkMotion(page, data) {
  await page.emulateMedia({ reducedMotion: "reduce" });
  const { animations, running } = await stepThroughRound(page);
  assert.equal(animations + running, 0, "something moves despite reduced motion");
  await page.emulateMedia({ reducedMotion: "no-preference" });
  if (opensWithPlay(data)) assert.ok((await stepThroughRound(page)).animations > 0, "plays are not animated");
}

async function checkTexts(page, data) {
  const { players, rules, rounds: [round] } = data.games[0];
  assert.equal(await page.textContent("#note"), data.note ?? "", "the note is not literal");
  for (const rule of rules) assert.ok((await page.textContent("#setup")).includes(rule), "a house rule is missing");
  for (const [seat, name] of players.entries()) {
    assert.equal(await page.textContent(`#seat-${seat} .name`), name, `seat ${seat}'s name is not literal`);
  }
  for (const [step, { text, note = "" }] of [round, ...round.steps].entries()) {
    const [caption, strays] = await page.evaluate((value) => {
      window.setControl("scrub", "value", value);
      const strays = document.querySelectorAll(":is(.name:not(.split), .name span, option, #caption span, #note, #setup) *, img, b");
      return [document.getElementById("caption").textContent, strays.length];
    }, step);
    assert.ok(caption.startsWith(text), `the text of step ${step} is not literal`);
    assert.ok(caption.endsWith(note), `the note of step ${step} is not literal`);
    assert.equal(strays, 0, `the data created elements at step ${step}`);
  }
  assert.equal(await page.locator("script").count(), 3, "the data created a script");
}

/** The page cut down to one round, with markup in place of every name and text. */
function withHostileTexts(html) {
  const data = dataOf(html);
  const [game] = data.games;
  const names = game.players.map((_, seat) => `${HOSTILE}${seat}`);
  const hostile = { ...game, rules: [HOSTILE], players: names, labels: names, rounds: [game.rounds[0]] };
  const json = JSON.stringify({ ...data, note: HOSTILE, games: [hostile] }, (key, value) => (["text", "detail"].includes(key) ? HOSTILE : value));
  return html.replace(DATA, (_, open, _old, close) => open + json.replaceAll("<", "\\u003c") + close);
}

const dataOf = (html) => JSON.parse(html.match(DATA)?.[2] ?? assert.fail("the page has no data"));

/** Runs each check on a fresh load of the file, or of `variant` in its place. */
async function visit(file, viewport, checks, variant) {
  const url = pathToFileURL(file).href;
  const data = dataOf(variant ?? fs.readFileSync(file, "utf8"));
  const page = await (await browser()).newPage({ viewport });
  const problems = [];
  page.on("console", (message) => message.type() === "error" && problems.push(`console error: ${message.text()}`));
  page.on("pageerror", (error) => problems.push(`uncaught error: ${error.message}`));
  await page.route("**/*", (route) => {
    const requested = route.request().url();
    if (requested.split("#")[0] === url) return variant ? route.fulfill({ contentType: "text/html", body: variant }) : route.continue();
    problems.push(`network request: ${requested}`);
    return route.abort();
  });
  for (const script of [instrument, watchLayout]) await page.addInitScript(script);
  await page.clock.install({ time: 0 });
  await page.clock.pauseAt(3_600_000);
  for (const check of checks) {
    try {
      await page.goto(url);
      await page.evaluate(() => window.localStorage.clear());
      await check(page, data);
    } catch (error) {
      problems.push(error.message);
    }
    assert.deepEqual(problems, [], `${check.name}: ${problems.join("\n")}`);
  }
  await page.close();
}

for (const file of process.argv.slice(2)) {
  test(`${file}: its controls`, () =>
    visit(file, DESKTOP, [checkInView, checkControls, checkPickersAndLinks, checkViews, checkSound, ...(IS_WEBKIT ? [] : [checkMotion]), checkTexts])); // WebDriver cannot ask for reduced motion.
  for (const viewport of VIEWPORTS) {
    test(`${file}: its layout at a width of ${viewport.width}`, { skipInWebKit: ![360, 844].includes(viewport.width) && "WebKit is slow, so it gets one size upright and one sideways" }, () =>
      visit(file, viewport, [checkLayout, checkInView, checkEndMarks, checkAccessibility]));
  }
  test(`${file}: with hostile texts`, () =>
    visit(file, VIEWPORTS[0], [checkTexts, checkLayout, checkLongNames], withHostileTexts(fs.readFileSync(file, "utf8"))));
}
