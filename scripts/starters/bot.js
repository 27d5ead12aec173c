#!/usr/bin/env node
// A Dekabès bot. Make `choose` smarter, then see if it helped:
//
//     dekabes check bot.js
//     dekabes match bot.js greedy --games 1000

/** @typedef {{tile: [number, number], end: "left" | "right"}} Move */

// Try another value with --set DOUBLE=8, or let `dekabes tune` find one.
// JavaScript writes 1.0 as 1, so each option says its type.
const declared = {
  DOUBLE: { type: "integer", default: 0 },
  WEIGHT: { type: "float", default: 1 },
};
const options = Object.fromEntries(Object.entries(declared).map(([key, option]) => [key, option.default]));

// "bot.js --batch" gets many games' turns at once, with no history: much faster.
// Use it only while the bot remembers nothing from one turn to the next.
const speed = process.argv.includes("--batch") ? { batch: 256, history: false } : {};

/**
 * Returns one entry of turn.legal.
 *
 * The turn also has hand, ends, history, hand_sizes, lacks and more.
 * To debug, use console.error and run with --trace: stdout is for the referee.
 * @param {{legal: Move[]}} turn
 * @returns {Move}
 */
function choose(turn) {
  const score = (/** @type {Move} */ { tile: [high, low] }) =>
    options.WEIGHT * (high + low) + (high === low ? options.DOUBLE : 0);
  return turn.legal.reduce((best, move) => (score(move) > score(best) ? move : best));
}

/** @param {{id: number, legal: Move[]}} turn */
function reply(turn) {
  return { id: turn.id, ...choose(turn) };
}

async function main() {
  const { createInterface } = await import("node:readline");
  for await (const line of createInterface({ input: process.stdin })) {
    const message = JSON.parse(line);
    if (message.type === "hello") {
      console.log(JSON.stringify({ type: "ready", options: declared, ...speed }));
    } else if (message.type === "options") {
      Object.assign(options, message.options);
    } else if (message.type === "turn") {
      console.log(JSON.stringify(reply(message)));
    } else if (message.type === "turns") {
      console.log(JSON.stringify({ moves: message.turns.map(reply) }));
    }
    // Any other type of message needs no answer.
  }
}

main();
