// A game through a TLS proxy on loopback, to a server that allows each address one new name:
// node tests/page/proxied.js URL ACCESS_LOG
const assert = require("node:assert/strict");
const { once } = require("node:events");
const fs = require("node:fs");
const https = require("node:https");
const { test } = require("./browser.js");
const { Player } = require("./player.js");

const [url, accessLog] = process.argv.slice(2);

/** Whether a client at `localAddress` that claims to be `claimed` is given a new name. */
async function canRegister(name, localAddress, claimed) {
  const headers = {
    connection: "upgrade", upgrade: "websocket", "sec-websocket-version": 13, "sec-websocket-key": btoa("sixteen letters!"),
    "x-forwarded-for": claimed,
  };
  const [, socket] = await once(https.get(`${url}ws`, { headers, localAddress, rejectUnauthorized: false }), "upgrade");
  const ready = Buffer.from(JSON.stringify({ type: "ready", name }));
  // One text frame, masked with zeros.
  socket.write(Buffer.concat([Buffer.from([0x81, 0x80 + ready.length, 0, 0, 0, 0]), ready]));
  let received = "";
  for await (const bytes of socket) if (/"welcome"|"limit"/.test((received += bytes))) break;
  return received.includes('"welcome"');
}

test("a whole game is played, with no secret in the proxy's log, and each address has its own limit", async (t) => {
  const ana = await Player.open(t, url, { ignoreHTTPSErrors: true });
  const link = await ana.host("ana", "block7");
  assert.ok(link.startsWith(`${url}#`));
  await ana.page.goto("about:blank");
  await ana.page.goto(link);
  await ana.sees("#room-seats");
  await ana.start();
  await ana.playOut();
  await ana.check("the result");
  await ana.page.close();

  assert.equal(await canRegister("jo", "127.0.0.1", "192.0.2.1"), false);
  assert.equal(await canRegister("jo", "127.0.0.2", "127.0.0.1"), true);
  const log = fs.readFileSync(accessLog, "utf8");
  assert.match(log, /GET \/ws\?lang=en /);
  for (const secret of [ana.received.find(({ token }) => token).token, link.split("=")[1]]) assert.ok(!log.includes(secret));
});
