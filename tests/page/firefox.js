// One whole game in Firefox: node tests/page/firefox.js. Needs `firefox-esr` on PATH, and puppeteer-core.
/* global window */
const assert = require("node:assert/strict");
const puppeteer = require("puppeteer-core");
const { PATIENCE_MS, VIEWPORTS, findProgram, test } = require("./browser.js");
const { watchLayout } = require("./in-view.js");
const { hurry } = require("./hurry.js");
const { Desk } = require("./referee.js");

test("a game against built-ins is played to its end", async (t) => {
  const server = await new Desk(t).serve();
  const browser = await puppeteer.launch({ browser: "firefox", executablePath: findProgram("firefox-esr"), timeout: PATIENCE_MS, protocolTimeout: 0 });
  t.after(() => browser.close());
  const page = await browser.newPage();
  const errors = [];
  page.setDefaultTimeout(PATIENCE_MS);
  page.on("pageerror", (error) => errors.push(error.message));
  await page.setViewport(VIEWPORTS[1]);
  for (const script of [watchLayout, hurry]) await page.evaluateOnNewDocument(script);
  await page.goto(server.url);
  await page.locator("#name").fill("ana");
  await page.$eval("[data-rule=target]", (target) => (target.value = "2"));
  const freeSeats = [2, 3, 4].map((seat) => `#room-seats li:nth-child(${seat}) button + button`);
  for (const control of ["#open-host", "#host-table", ...freeSeats, "#room-start", ".your-turn .held-tile.playable"]) {
    await page.locator(control).click();
  }
  await page.evaluate((patience) => window.playOut(patience), PATIENCE_MS);
  assert.ok((await page.evaluate(() => window.checksMade)) > 0);
  assert.match(await page.$eval("#caption", (caption) => caption.textContent), /wins? the game/);
  assert.deepEqual([...errors, ...(await page.evaluate(() => [...window.seenFaults]))], []);
});
