// The games that the page holds, and the position in them.

import { embedded } from "../drawing/dom.js";
import { inTab } from "../drawing/storage.js";

/** @import { Replay, ReplayGame, ReplayRound, ReplayStep } from "../types.js" */

/** @typedef {ReplayRound & {steps: ReplayStep[]}} Round */
/** @typedef {ReplayGame & {rounds: Round[]}} Game */

const data = /** @type {(Replay & {games: Game[]}) | null} */ (embedded("data"));

/** A server's page has no data, and shows the game that the live page has left in this tab. */
export const isServed = data === null;

const leftGame = isServed ? inTab.get("replay") : null;
const { note, seat, games } = data ?? { note: null, seat: null, games: leftGame ? [leftGame] : [] };

export const replay = { note, seat, games: games.filter(({ rounds }) => rounds.length > 0) };

export const state = {
  game: replay.games[0],
  /** An index into the game's rounds. */
  round: 0,
  /** How many of the round's steps have happened. */
  step: 0,
  /** The seat whose view is shown, or null for all hands. */
  viewer: replay.seat,
  speed: 1,
  /** Set while playing. */
  timer: /** @type {number | null} */ (null),
};

export const currentRound = () => state.game.rounds[state.round];
/** @returns {ReplayStep | undefined} */
export const latestStep = () => currentRound().steps[state.step - 1];
export const atRoundEnd = () => state.step === currentRound().steps.length;
export const atGameEnd = () => state.round === state.game.rounds.length - 1 && atRoundEnd();
