#!/usr/bin/env node
// A Dekabès bot. Make `choose` smarter, then see if it helped:
//
//     dekabes check bot.js
//     dekabes match bot.js greedy --games 1000

/** @typedef {{tile: [number, number], end: "left" | "right"}} Move */

/**
 * Returns one entry of turn.legal.
 *
 * The turn also has hand, ends, history, hand_sizes, lacks and more.
 * To debug, use console.error and run with --trace: stdout is for the referee.
 * @param {{legal: Move[]}} turn
 * @returns {Move}
 */
function choose(turn) {
  const weight = (/** @type {Move} */ move) => move.tile[0] + move.tile[1];
  return turn.legal.reduce((best, move) => (weight(move) > weight(best) ? move : best));
}

async function main() {
  const { createInterface } = await import("node:readline");
  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (message.type === "hello") {
      console.log(JSON.stringify({ type: "ready" }));
    } else if (message.type === "turn") {
      console.log(JSON.stringify({ id: message.id, ...choose(message) }));
    }
    // Any other type of message needs no answer.
  }
}

main();
