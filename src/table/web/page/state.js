// All that the live page knows. The other modules change it, and draw from it.

/** @import { Choice, End, EventShown, Move, Scene, TableState } from "../../types.js" */
/** @import { Login, MessageOf, Received, ToServer } from "./messages.js" */

/** Whether this is the one game of `dekabes play --web`, and not a server. */
export const isOffline = document.querySelector("[data-offline]") !== null;

/** What a turn's `time_ms` is when there is no clock. */
export const NO_CLOCK_MS = 2 ** 31 - 1;

/**
 * @typedef {object} State
 * @property {"home" | "room" | "game" | null} screen
 * @property {Connection} connection
 * @property {Inbox} inbox
 * @property {Plan | null} plan until the server has placed the player
 * @property {boolean} isFilling whether built-ins are taking the free seats, so that there is no waiting to show
 * @property {boolean} awaitsLastGame whether the result that was on the screen has been asked for again
 * @property {boolean} startsWhenReady whether the player, as the host, has asked for a rematch
 * @property {TableState | null} table the private table that the player is at
 * @property {Invitation} invitation
 * @property {Game} game
 * @property {Turn | null} turn the player's own
 * @property {number} paceMs how long a move is shown at the usual speed
 * @property {number} publicMoveMs the time for a move at a public table
 */

/**
 * @typedef {object} Connection
 * @property {WebSocket | null} socket
 * @property {Login | null} login null unless we want to be connected
 * @property {boolean} isLoggedIn
 * @property {string} server the id in the latest `hello`
 * @property {string[]} tokens those for the login that this server has not refused; the first is in use
 * @property {number} retries
 * @property {number} retryAt
 * @property {number} lastHeard
 */

/**
 * @typedef {object} Inbox
 * @property {Received[]} waiting
 * @property {number} heldUntil
 * @property {number} timer
 */

/**
 * @typedef {object} Plan
 * @property {Extract<ToServer, {type: "queue" | "host" | "join" | "watch"}>} request
 * @property {string} [fillWith] the built-in that gets every free seat
 */

/**
 * @typedef {object} Invitation
 * @property {string | null} offered the code that was last asked about
 * @property {boolean} hasRoom whether that table had a free seat
 * @property {boolean} isDead whether the last link led to no table
 * @property {boolean} isAccepted whether the player has resigned in order to go
 */

/**
 * @typedef {object} Game
 * @property {number} number
 * @property {Scene | null} scene
 * @property {EventShown[]} rounds the end of each that is over
 * @property {boolean} hasUnseenResult whether the last of those went by without the player
 * @property {string[]} ending what was said of the game's end, and of the round that decided it
 * @property {string[]} players
 * @property {Map<string, number>} ratings by name
 * @property {Set<number>} covered the seats that a built-in stands in for
 * @property {Set<number>} gone those that have lost their connection
 * @property {boolean} isPaused whether the game waits for those
 * @property {number | null} waitingSince when another seat's turn began, if that is known
 * @property {string | null} handOverTo who must take the device, when people share one
 * @property {string[]} forfeit what was said of the player's own, or of one in this round; the result repeats it
 * @property {string} status shown when it is nobody's turn
 * @property {boolean} canUndo
 * @property {boolean} isBetweenRounds whether a round's result is being shown
 * @property {boolean} isOver
 * @property {boolean} hasResult
 * @property {boolean} isDeciding whether the player is being asked about another game
 */

/**
 * @typedef {object} Turn
 * @property {MessageOf<"turn">} message
 * @property {Choice | null} selected a tile that waits for its end
 * @property {End | null} selectedEnd an end that waits for its tile
 * @property {Move | null} hinted
 * @property {{digit: number, at: number, isPlain: boolean} | null} typed the first half of a tile, the time of its key,
 *   and whether that key gave a digit
 * @property {boolean} isWarned whether the player has been told that time is short
 */

/** @returns {Game} */
export const newGame = () => ({
  number: 0,
  scene: null,
  rounds: [],
  hasUnseenResult: false,
  ending: [],
  players: [],
  ratings: new Map(),
  covered: new Set(),
  gone: new Set(),
  isPaused: false,
  waitingSince: null,
  handOverTo: null,
  forfeit: [],
  status: "",
  canUndo: false,
  isBetweenRounds: false,
  isOver: false,
  hasResult: false,
  isDeciding: false,
});

/** @type {State} */
export const state = {
  screen: null,
  connection: { socket: null, login: null, isLoggedIn: false, server: "", tokens: [], retries: 0, retryAt: 0, lastHeard: 0 },
  inbox: { waiting: [], heldUntil: 0, timer: 0 },
  plan: null,
  isFilling: false,
  awaitsLastGame: false,
  startsWhenReady: false,
  table: null,
  invitation: { offered: null, hasRoom: true, isDead: false, isAccepted: false },
  game: newGame(),
  turn: null,
  paceMs: 750,
  publicMoveMs: NO_CLOCK_MS,
};

export const ownName = () => state.connection.login?.name ?? "";

export const isWatching = () => state.table?.watchers?.includes(ownName()) ?? false;

export function hasForfeited() {
  const { scene } = state.game;
  return scene !== null && !scene.is_watching && scene.seats[scene.viewer].forfeited;
}
