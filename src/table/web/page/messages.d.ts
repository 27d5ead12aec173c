// How the generated types come together in what the page receives and sends.

import type {
  EventShown, LocalNotice, LocalRequest, Move, Notice, NoticeShown, Request, SeatEvent, TurnMessage, TurnShown,
} from "../../types.js";

export type FromServer =
  | (Notice & { shown: NoticeShown })
  | (SeatEvent & { shown: EventShown })
  | (TurnMessage & { type: "turn"; shown: TurnShown })
  | LocalNotice;

export type ToServer = Request | LocalRequest | (Move & { type: "play"; id: number });

/** `code` is that of a transfer from another device. */
export type Login = { name: string; code?: string };

/** `arrived` is the time of day, in milliseconds. */
export type Received = FromServer & { arrived: number };

/** What a module can listen for. `refused` is a login that has failed for good. */
export type Message = Received | { type: "lost" } | { type: "refused"; code: string; text: string; login: Login };

export type MessageOf<Type extends Message["type"]> = Extract<Message, { type: Type }>;
