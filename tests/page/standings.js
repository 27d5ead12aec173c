// Checks standings and league pages in headless Chromium: node tests/page/standings.js PAGE.html...
// With SCREENSHOTS set to a folder, it also saves a picture of each page there.
/* global document, getComputedStyle, NodeFilter */
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { fileURLToPath, pathToFileURL } = require("node:url");
const { browser, test } = require("./browser.js");

const SCREENS = [
  { width: 360, height: 640 },
  { width: 1366, height: 633 },
];
const SMALLEST_TEXT = 12;

/** Runs in the page, and scrolls each table to its right end. */
function measure() {
  const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
  const sizes = [];
  while (texts.nextNode()) {
    const element = texts.currentNode.parentElement;
    sizes.push(parseFloat(getComputedStyle(element).fontSize) * (element.getScreenCTM?.()?.a ?? 1));
  }
  document.querySelectorAll(".scroll").forEach((box) => (box.scrollLeft = box.scrollWidth));
  const names = [...document.querySelectorAll('th[scope="row"], .chart > span')];
  const isInView = (name) => {
    const box = name.getBoundingClientRect();
    // A name that has its figures beside it must leave them room.
    const share = getComputedStyle(name).position === "sticky" ? 0.55 : 1;
    return box.left >= 0 && box.right <= share * document.documentElement.clientWidth && name.scrollWidth <= Math.ceil(box.width);
  };
  return {
    overflow: document.documentElement.scrollWidth - document.documentElement.clientWidth,
    smallestText: Math.min(...sizes),
    hiddenNames: names.filter((name) => !isInView(name) || name.textContent.includes("...")).map((it) => it.textContent),
    scrolledTables: [...document.querySelectorAll(".scroll:has(.cross), .bracket")].filter((box) => box.scrollLeft > 0).length,
    narrowestBar: Math.min(...[...document.querySelectorAll(".chart svg")].map((bar) => bar.getBoundingClientRect().width)),
    foreignElements: document.querySelectorAll("img, script").length,
    links: [...document.links].map((link) => link.href),
  };
}

async function check(file, viewport) {
  const page = await (await browser()).newPage({ viewport });
  await page.goto(pathToFileURL(file).href);
  if (process.env.SCREENSHOTS) {
    const name = `${path.basename(file, ".html")}-${viewport.width}.png`;
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, name), fullPage: true });
  }
  const found = await page.evaluate(measure);
  const place = `${file} at ${viewport.width}`;
  assert.equal(found.overflow, 0, `${place} is wider than the screen`);
  assert.ok(found.smallestText >= SMALLEST_TEXT, `${place} has text of ${found.smallestText}px`);
  assert.deepEqual(found.hiddenNames, [], `${place} hides names`);
  assert.equal(found.foreignElements, 0, `${place} has markup from a name or an error`);
  for (const link of found.links) assert.ok(fs.existsSync(fileURLToPath(link)), `${place} links to ${link}`);
  assert.equal(found.scrolledTables, 0, `${place} hides part of its cross table or bracket`);
  assert.ok(found.narrowestBar >= 300, `${place} has a chart of ${found.narrowestBar}px`);
  for (const link of new Set(found.links.filter((link) => link.includes("#forfeit=")))) {
    await page.goto("about:blank");
    await page.goto(link);
    assert.match(await page.locator("body").innerText(), /Runtime error/, `${link} does not open at the forfeit`);
  }
  await page.close();
}

for (const file of process.argv.slice(2)) {
  for (const viewport of SCREENS) test(`${file} at a width of ${viewport.width}`, () => check(file, viewport));
}
