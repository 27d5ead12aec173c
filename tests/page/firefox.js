// One whole game in Firefox: node tests/page/firefox.js. Needs `firefox-esr` on PATH, and puppeteer-core.
/* global window */
const assert = require("node:assert/strict");
const { test } = require("node:test");
const puppeteer = require("puppeteer-core");
const { PATIENCE_MS, VIEWPORTS, findProgram } = require("./browser.js");
const { watchLayout } = require("./in-view.js");
const { hurry } = require("./player.js");
const { Desk } = require("./referee.js");

test("a game against built-ins is played to its end", async (t) => {
  const server = await new Desk(t).serve();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: findProgram("firefox-esr"), timeout: PATIENCE_MS });
  t.after(() => browser.close());
  const [page, errors] = [await browser.newPage(), []];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => errors.push(error.message));
  await page.setViewport(VIEWPORTS[1]);
  for (const script of [watchLayout, hurry]) await page.evaluateOnNewDocument(script);
  await page.goto(server.url);
  await page.type("#name", "ana");
  await page.click("#play-solo");
  for (;;) {
    await page.waitForSelector(".your-turn .held-tile.playable, #again:not([hidden])");
    if (await page.$("#again:not([hidden])")) break;
    await page.click(".held-tile.playable");
    if (await page.$("#end-right:not([hidden])")) await page.click("#end-right");
  }
  assert.ok((await page.evaluate(() => window.checksMade)) > 0);
  assert.match(await page.$eval("#caption", (caption) => caption.textContent), /wins? the game/);
  assert.deepEqual([...errors, ...(await page.evaluate(() => [...window.seenFaults]))], []);
});
