// Starts headless browsers. Needs them on PATH, and playwright-core and axe-core on NODE_PATH.
/* global window */
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { chromium } = require("playwright-core");

/** A small phone, a larger one under its browser's bars, one on its side, and a laptop. */
exports.VIEWPORTS = [[360, 640], [390, 664], [844, 390], [1366, 633]].map(([width, height]) => ({ width, height }));
/** It only keeps a broken test from hanging. */
exports.PATIENCE_MS = 120_000;

function findProgram(name) {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  return folders.map((folder) => path.join(folder, name)).find(fs.existsSync) ?? assert.fail(`${name} is not on PATH`);
}
exports.findProgram = findProgram;

exports.launch = () => chromium.launch({
  executablePath: findProgram("chromium"),
  // Playwright passes --no-sandbox unless told not to, and only root needs it.
  chromiumSandbox: process.getuid?.() !== 0,
  args: ["--disable-background-networking"],
});

exports.assertAccessible = async function assertAccessible(page, where) {
  await page.evaluate(require("axe-core").source);
  const { violations } = await page.evaluate(() => window.axe.run({ preload: false }));
  const found = violations.flatMap(({ id, nodes }) => nodes.map(({ target, failureSummary }) => `${id} at ${target}: ${failureSummary}`));
  assert.deepEqual(found, [], `axe-core objects to ${where}`);
};
