/* global pageData, say, inTab, tileKey */
/* exported replay, cursor, currentRound, latestStep, atRoundEnd, atGameEnd, currentScene, currentCaption */
// The current position in the replay. The page knows no rules: it only applies the steps that the referee recorded.

/** @typedef {{type: "play", seat: number, tile: Tile, end: "left" | "right", laid: Tile}} Play */
/**
 * @typedef {Ending & {type: "round_end", hands: Hand[], streaks: number[]}} RoundEnd
 * @typedef {{text: string, detail?: string} & (Play | RoundEnd | {type: "draw", seat: number, tile: Tile | null}
 *   | {type: "pass", seat: number} | {type: "forfeit", seat: number, streaks: number[]}
 *   | {type: "game_end", winner: number | null})} Step
 * @typedef {{number: number, stake: number, streaks: number[], boneyard: number, hands: Hand[], text: string,
 *   steps: Step[]}} Round
 * @typedef {{number: number, mode: string, rules: string[], target: number, players: string[], labels: string[],
 *   south: number, sides: number[], rounds: Round[]}} Game
 */

/** A server's copy of the page has no games, and shows the one that the live page has left for it. */
const replay = /** @type {{note: string | null, seat: number | null, games: Game[]}} */ ({
  ...pageData,
  games: (pageData.games ?? [inTab.get("replay")]).filter((/** @type {Game | null} */ game) => game?.rounds.length),
});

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
const atRoundEnd = () => cursor.step === currentRound().steps.length;
const atGameEnd = () => cursor.round === cursor.game.rounds.length - 1 && atRoundEnd();

/**
 * The plays among the `steps`, from the left end to the right.
 * @param {Step[]} steps
 */
function lineOf(steps) {
  const plays = steps.filter((step) => step.type === "play");
  return [...plays.filter(({ end }) => end === "left").reverse(), ...plays.filter(({ end }) => end === "right")];
}

/**
 * @param {number} seat
 * @param {Step[]} steps those of the round that have happened
 */
function handAfter(seat, steps) {
  let hand = [...currentRound().hands[seat]];
  for (const step of steps) {
    if (step.type === "round_end") return step.hands[seat];
    if (step.type === "draw" && step.seat === seat) hand.push(step.tile);
    if (step.type === "play" && step.seat === seat) {
      hand = hand.includes(null) ? hand.slice(1) : hand.filter((held) => held && tileKey(held) !== tileKey(step.tile));
    }
  }
  return cursor.viewer === null || cursor.viewer === seat ? hand : hand.map(() => null);
}

/** @returns {Scene} */
function currentScene() {
  const [{ players, sides, target, south, rounds }, round, last] = [cursor.game, currentRound(), latestStep()];
  const steps = round.steps.slice(0, cursor.step);
  const [line, finished] = [lineOf(steps), lineOf(round.steps)];
  const plays = steps.filter((step) => step.type === "play");
  const ending = steps.find((step) => step.type === "round_end") ?? null;
  const earlier = [...rounds.slice(0, cursor.round).flatMap((past) => past.steps), ...steps];
  const forfeited = earlier.flatMap((step) => (step.type === "forfeit" ? [step.seat] : []));
  const acting = !ending && last && "seat" in last ? last.seat : null;
  return {
    seats: players.map((name, seat) => ({
      name,
      side: sides[seat],
      hand: handAfter(seat, steps),
      forfeited: forfeited.includes(seat),
      aside: String(seat),
      note: acting === seat && last?.type !== "play" ? say(`did-${last?.type}`) : "",
    })),
    viewer: cursor.viewer ?? south,
    line: line.map(({ laid }) => laid),
    finished: { line: finished.map(({ laid }) => laid), before: finished.indexOf(line[0]) },
    opener: line.indexOf(plays[0]),
    latest: line.indexOf(plays[plays.length - 1]),
    streaks: [round, ...steps].flatMap((step) => ("streaks" in step ? [step.streaks] : [])).at(-1) ?? [],
    target,
    stake: round.stake,
    boneyard: round.boneyard > 0 ? round.boneyard - steps.filter(({ type }) => type === "draw").length : null,
    acting,
    ending,
    champion: last?.type === "game_end" ? last.winner : null,
  };
}

/** A forfeit's cause can name tiles, so one seat's view leaves it out. */
function currentCaption() {
  const step = latestStep();
  const forfeit = step?.type === "game_end" ? currentRound().steps[cursor.step - 2] : step;
  const detail = cursor.viewer === null && forfeit?.detail ? [forfeit.detail] : [];
  return [...(step ?? currentRound()).text.split("\n"), ...detail];
}
