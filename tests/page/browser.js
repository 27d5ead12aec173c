// Starts headless Chromium. Needs `chromium` on PATH and playwright-core on NODE_PATH.
const assert = require("node:assert/strict");
const fs = require("node:fs");
const path = require("node:path");
const { chromium } = require("playwright-core");

exports.launch = function launch() {
  const folders = (process.env.PATH ?? "").split(path.delimiter);
  const executablePath = folders.map((folder) => path.join(folder, "chromium")).find((file) => fs.existsSync(file));
  assert.ok(executablePath, "chromium is not on PATH");
  return chromium.launch({
    executablePath,
    // Playwright passes --no-sandbox unless told not to, and only root needs it.
    chromiumSandbox: process.getuid?.() !== 0,
    args: ["--disable-background-networking"],
  });
};
