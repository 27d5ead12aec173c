/* exported byId, say, cursor, latestStep, atGameEnd, sceneAfter, isFaceUp */
// The current position in the replay. The page knows no rules: it only applies the steps that the referee recorded.

/** @typedef {(Tile | null)[]} Hand */
/** @typedef {{type: "play", seat: number, tile: Tile, end: "left" | "right", laid: Tile}} Play */
/**
 * @typedef {{type: "round_end", result: "domino" | "dekabes" | "blocked" | "tie", seat: number | null,
 *   hands: Hand[], weights: number[], streaks: number[]}} RoundEnd
 * @typedef {{text: string} & (Play | RoundEnd | {type: "draw", seat: number, tile: Tile | null}
 *   | {type: "pass", seat: number} | {type: "forfeit", seat: number, streaks: number[]}
 *   | {type: "game_end", winner: number | null})} Step
 * @typedef {{number: number, stake: number, streaks: number[], boneyard: number, hands: Hand[], text: string,
 *   steps: Step[]}} Round
 * @typedef {{number: number, mode: string, rules: string[], target: number, players: string[], sides: number[],
 *   rounds: Round[]}} Game
 * @typedef {ReturnType<typeof sceneAfter>} Scene
 */

/** @param {string} id */
const byId = (id) => /** @type {HTMLElement} */ (document.getElementById(id));

/** @type {{note: string | null, seat: number | null, words: Record<string, string>, games: Game[]}} */
const replay = JSON.parse(byId("data").textContent ?? "");

/**
 * A message of the page's catalogue, with its variables filled in.
 * @param {string} id
 * @param {Record<string, string | number>} [values]
 */
const say = (id, values = {}) => replay.words[id].replace(/\{\$(\w+)\}/g, (_, name) => String(values[name]));

const cursor = {
  game: replay.games[0],
  /** An index into the game's rounds. */
  round: 0,
  /** How many of the round's steps have happened. */
  step: 0,
  /** The seat whose view is shown, or null for all hands. */
  viewer: replay.seat,
};

const currentRound = () => cursor.game.rounds[cursor.round];
/** @returns {Step | undefined} */
const latestStep = () => currentRound().steps[cursor.step - 1];
const atGameEnd = () => cursor.round === cursor.game.rounds.length - 1 && cursor.step === currentRound().steps.length;

/**
 * The table after the round's first `count` steps.
 * @param {number} count
 */
function sceneAfter(count) {
  const round = currentRound();
  const scene = {
    hands: round.hands.map((hand) => [...hand]),
    line: /** @type {Play[]} */ ([]),
    streaks: round.streaks,
    boneyard: round.boneyard,
    lastPlay: /** @type {Play | null} */ (null),
    ending: /** @type {RoundEnd | null} */ (null),
    champion: /** @type {number | null} */ (null),
  };
  for (const step of round.steps.slice(0, count)) {
    if (step.type === "play") {
      scene.hands[step.seat].splice(indexInHand(scene.hands[step.seat], step.tile), 1);
      scene.line.splice(step.end === "left" ? 0 : scene.line.length, 0, step);
      scene.lastPlay = step;
    } else if (step.type === "draw") {
      scene.hands[step.seat].push(step.tile);
      scene.boneyard -= 1;
    } else if (step.type === "round_end") {
      scene.hands = step.hands;
      scene.ending = step;
    } else if (step.type === "game_end") {
      scene.champion = step.winner;
    }
    if ("streaks" in step) scene.streaks = step.streaks;
  }
  return scene;
}

/**
 * @param {Hand} hand
 * @param {Tile} tile
 */
function indexInHand(hand, tile) {
  const index = hand.findIndex((held) => held?.includes(tile[0]) && held[0] + held[1] === tile[0] + tile[1]);
  return index >= 0 ? index : hand.lastIndexOf(null);
}

/** @param {number} seat */
const isFaceUp = (seat) => cursor.viewer === null || cursor.viewer === seat;
