// Runs a file's tests in one headless browser. Needs it on PATH, and playwright-core and axe-core on NODE_PATH.
// It is Chromium, or with BROWSER=webkit it is WebKitGTK, which has the engine of every browser on an iPhone.
/* global window */
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { after, describe, it } = require("node:test");

const IS_WEBKIT = process.env.BROWSER === "webkit";

/** A small phone, a larger one under its browser's bars, one on its side, and a laptop. */
const VIEWPORTS = [[360, 640], [390, 664], [844, 390], [1366, 633]].map(([width, height]) => ({ width, height }));
/** It only keeps a broken test from hanging. */
const PATIENCE_MS = 120_000;
/** While one test waits for a move to be shown, another can have the processor. */
const TESTS_AT_ONCE = 3;

function findProgram(name) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders.map((folder) => path.join(folder, name)).find(fs.existsSync) ?? assert.fail(`${name} is not on PATH`);
}

const tests = [];
let launched;

/** `test(name, body)`, or `test(name, { skipInWebKit: reason }, body)`. */
function test(name, ...rest) {
  const [body, { skipInWebKit } = {}] = rest.reverse();
  tests.push({ name, body, skip: IS_WEBKIT && skipInWebKit });
}

describe(path.basename(process.argv[1]), { concurrency: TESTS_AT_ONCE }, async () => {
  // By now the file that required this one has listed its tests.
  await Promise.resolve();
  assert.ok(tests.length > 0, "there is nothing to test");
  for (const { name, body, skip } of tests) it(name, { skip }, body);
  after(async () => (await launched)?.close());
});

/** It is the shell, as the whole Chromium builds a window for each context. */
function launchChromium() {
  return require("playwright-core").chromium.launch({
    executablePath: findProgram("chromium-headless-shell"),
    // Playwright passes --no-sandbox unless told not to, and only root needs it.
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-background-networking", "--disable-gpu"],
  });
}

/** The one browser of this process. */
function browser() {
  launched ??= IS_WEBKIT ? require("./webkit/context.js").launch(PATIENCE_MS) : launchChromium();
  return launched;
}

async function assertAccessible(page, where) {
  if (!(await page.evaluate(() => "axe" in window))) await page.evaluate(fs.readFileSync(require.resolve("axe-core/axe.min.js"), "utf8"));
  const found = await page.evaluate(async () => {
    const { violations } = await window.axe.run({ preload: false, resultTypes: ["violations"] });
    return violations.flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
  });
  assert.deepEqual(found, [], `axe-core objects to ${where}`);
}

module.exports = { IS_WEBKIT, PATIENCE_MS, VIEWPORTS, assertAccessible, browser, findProgram, test };
