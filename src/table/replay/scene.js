// The table at the current position. The page knows no rules: it only applies the steps that the referee recorded.

import { say } from "../drawing/dom.js";
import { tileKey } from "../drawing/tiles.js";
import { currentRound, latestStep, state } from "./state.js";

/** @import { Picture } from "../drawing/table.js" */
/** @import { ReplayStep } from "../types.js" */

/**
 * The plays among the `steps`, from the left end to the right.
 * @param {ReplayStep[]} steps
 */
function lineOf(steps) {
  const plays = steps.filter((step) => step.type === "play");
  return [...plays.filter(({ end }) => end === "left").reverse(), ...plays.filter(({ end }) => end === "right")];
}

/**
 * @param {number} seat
 * @param {ReplayStep[]} steps those of the round that have happened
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
  return state.viewer === null || state.viewer === seat ? hand : hand.map(() => null);
}

/** @param {ReplayStep[]} steps those of the round that have happened */
function streaksAfter(steps) {
  const changes = steps.filter((step) => step.type === "forfeit" || step.type === "round_end");
  return (changes.at(-1) ?? currentRound()).streaks;
}

/** @returns {Picture} */
export function currentPicture() {
  const { players, sides, target, south, rounds } = state.game;
  const round = currentRound();
  const last = latestStep();
  const steps = round.steps.slice(0, state.step);
  const stepsOfGame = [...rounds.slice(0, state.round).flatMap((past) => past.steps), ...steps];
  const plays = steps.filter((step) => step.type === "play");
  const draws = steps.filter((step) => step.type === "draw");
  const line = lineOf(steps);
  const finishedLine = lineOf(round.steps);
  const ending = steps.find((step) => step.type === "round_end") ?? null;
  const acting = !ending && last && "seat" in last ? last.seat : null;
  return {
    seats: players.map((name, seat) => ({
      name,
      bot: null,
      side: sides[seat],
      hand: handAfter(seat, steps),
      forfeited: stepsOfGame.some((step) => step.type === "forfeit" && step.seat === seat),
      note: acting === seat && last?.type !== "play" ? say(`did-${last?.type}`) : "",
    })),
    asides: players.map((_, seat) => String(seat)),
    viewer: state.viewer ?? south,
    is_watching: true,
    round: round.number,
    line: line.map(({ laid }) => laid),
    finished: { line: finishedLine.map(({ laid }) => laid), before: finishedLine.indexOf(line[0]) },
    opener: line.indexOf(plays[0]),
    latest: line.indexOf(plays[plays.length - 1]),
    streaks: streaksAfter(steps),
    target,
    stake: round.stake,
    boneyard: round.boneyard > 0 ? round.boneyard - draws.length : null,
    acting,
    ending,
    champion: last?.type === "game_end" ? last.winner : null,
  };
}

/** The note on the latest play. It can name tiles, so another seat's view leaves it out. */
export function currentNote() {
  const step = latestStep();
  const isShown = step?.type === "play" && (state.viewer === null || state.viewer === step.seat);
  return (isShown && step.note) || "";
}

/** A forfeit's cause can name tiles, so one seat's view leaves it out. */
export function currentCaption() {
  const step = latestStep();
  const forfeit = step?.type === "game_end" ? currentRound().steps[state.step - 2] : step;
  const detail = state.viewer === null && forfeit?.detail ? [forfeit.detail] : [];
  return [...(step ?? currentRound()).text.split("\n"), ...detail, currentNote()].filter((line) => line !== "");
}
