// Written by `cargo test --lib typescript`. The Rust types of the same names explain the fields.

export type Action =
  | { type: "play"; seat: Seat; tile: Tile; end: End }
  | { type: "draw"; seat: Seat; tile?: Tile | null }
  | { type: "pass"; seat: Seat };

export type Choice = { tile: Tile; ends: End[]; end_matters: boolean };

export type DekabesRule =
  | "any_ends"
  | "distinct_ends"
  | "off";

export type End =
  | "left"
  | "right";

export type Ending = "streak" | "forfeit" | "max_rounds";

export type EventShown = { lines: string[]; spoken: string; past: boolean; scene: Scene | null; rules: string[]; sheet_row: string | null; tips: Tip[] };

export type Finish =
  | "domino"
  | "dekabes"
  | "blocked"
  | "tie";

export type GameEnd = { winner: Side | null; reason: Ending; rounds: number };

export type Language = "en" | "ht" | "fr";

export type Lesson = "matching" | "passing" | "partner" | "block" | "dekabes" | "streak";

export type LocalNotice =
  | { type: "pace"; pace_ms: number }
  | { type: "coach"; can_undo: boolean }
  | { type: "hand_over"; name: string }
  | { type: "hint"; id: number; move: Move | null; shown: NoticeShown }
  | { type: "review"; summary: string; mistakes: Mistake[]; others: string[] }
  | { type: "result"; shown: NoticeShown }
  | { type: "notice"; shown: NoticeShown };

export type LocalRequest =
  | { type: "ready"; token: string; lang: Language }
  | { type: "resign" }
  | { type: "hint" }
  | { type: "undo" }
  | { type: "review" }
  | { type: "take_seat" }
  | { type: "rematch" };

export type Login = { name: string; token?: string | null; person?: boolean; skip_forced?: boolean; chat?: boolean | null; code?: string | null; game?: number | null };

export type Misfit = { tile: Tile; why: string };

export type Mistake = { title: string; advice: string; scene: Scene; played: Move; best: Move };

export type Mode =
  | "draw"
  | "block7"
  | "block14"
  | "three"
  | "teams"
  | "cutthroat";

export type Move = { tile: Tile; end: End };

export type Notice =
  | { type: "hello"; protocol: number; server: string; features: string[]; started_ms: number; page?: string | null }
  | { type: "welcome" } & Welcome
  | { type: "queued"; mode: Mode; waiting: number }
  | { type: "table" } & TableState
  | { type: "peek"; code: string; mode: Mode; has_room: boolean }
  | { type: "last_game"; game: StoredGame | null }
  | { type: "presence"; seat: Seat; connected: boolean }
  | { type: "cover"; seat: Seat; covered: boolean }
  | { type: "paused"; paused: boolean }
  | { type: "chat"; from: string; text?: string | null; phrase?: string | null; past?: number | null }
  | { type: "who"; players: OnlinePlayer[]; online: number; queues: QueueLength[] }
  | { type: "transfer"; code: string; valid_ms: number }
  | { type: "rejected"; id: number; detail: string }
  | { type: "result"; game: number; standing?: Standing | null; rating_change?: number | null; tally?: number[] | null; transcript: string }
  | { type: "ladder"; standings: Standing[] }
  | { type: "games"; games: StoredGame[] }
  | { type: "ping" }
  | { type: "error" } & Refusal;

export type NoticeShown = { lines: string[]; rules: string[]; seats: RoomSeat[]; missing: string | null; games: PastGame[]; endings: EventShown[] };

export type OnlinePlayer = { name: string; bot: boolean; place: Place };

export type OpenerRule =
  | "heaviest"
  | "winner";

export type PastGame = { game: number; mode: Mode; sides: string; outcome: string; rounds_won: string; finished_at: number; replay: string };

export type Pip = number;

export type PipSet = Pip[];

export type Place = "lobby" | "table" | "game";

export type QueueLength = { mode: Mode; waiting: number };

export type Reason = "illegal_move" | "bad_reply" | "timeout" | "crash" | "script_error" | "resigned" | "disconnect";

export type Refusal = { code: string; detail: string };

export type Replay = { note: string | null; seat: Seat | null };

export type ReplayGame = { number: number; mode: Mode; rules: string[]; target: number; players: string[]; labels: string[]; south: number; sides: Side[] };

export type ReplayRound = { number: number; stake: number; streaks: number[]; boneyard: number; hands: ((Tile | null)[])[]; text: string };

export type ReplayStep = ({ text: string; detail?: string | null; note?: string | null }) & ({ type: "play"; seat: Seat; tile: Tile; end: End; laid: [Pip, Pip] } | { type: "draw"; seat: Seat; tile: Tile | null } | { type: "pass"; seat: Seat } | { type: "forfeit"; seat: Seat; streaks: number[] } | { type: "round_end" } & RoundEnd | { type: "game_end" } & GameEnd);

export type Request =
  | { type: "ready" } & Login
  | { type: "queue"; mode: Mode }
  | { type: "host"; mode: Mode; rules?: string[]; seat?: Seat | null; move_ms?: number | null; cover?: boolean | null; start?: Start }
  | { type: "join"; code: string; seat?: Seat | null; partner?: string | null }
  | { type: "watch"; code: string }
  | { type: "peek"; code: string }
  | { type: "fill"; bot: string; seat?: Seat | null }
  | { type: "free"; seat: Seat }
  | { type: "swap"; seats: [Seat, Seat] }
  | { type: "start" }
  | { type: "last_game" }
  | { type: "rematch" }
  | { type: "leave" }
  | { type: "away" }
  | { type: "back" }
  | { type: "chat" } & Speech
  | { type: "who" }
  | { type: "ladder"; mode?: Mode | null; names?: string[] | null }
  | { type: "transfer"; name: string; token: string }
  | { type: "games"; name: string; token: string; after?: number; before?: number | null };

export type RoomSeat = { name: string | null; is_built_in: boolean; side: Side };

export type RoundEnd = { result: Finish; winner: Side | null; seat: Seat | null; points: number; hands: TileSet[]; weights: number[]; streaks: number[] };

export type Rules = { target: number; opener: OpenerRule; dekabes: DekabesRule; team_block: TeamBlockRule; ties: TiesRule; max_rounds: number };

export type Scene = { seats: SceneSeat[]; viewer: Seat; is_watching: boolean; round: number; line: [Pip, Pip][]; opener: number; latest: number | null; streaks: number[]; target: number; stake: number; boneyard: number | null; acting: Seat | null; ending: RoundEnd | null; champion: Side | null };

export type SceneSeat = { name: string; bot: string | null; side: Side; hand: (Tile | null)[]; note: string; forfeited: boolean };

export type Seat = number;

export type SeatEvent =
  | { type: "game_start"; format: number; game: number; set?: number | null; mode: Mode; rules: Rules; players: string[]; seat: Seat }
  | { type: "round_start"; round: number; stake: number; opener: Seat; hand: TileSet }
  | { type: "play"; seat: Seat; tile: Tile; end: End }
  | { type: "draw"; seat: Seat; tile?: Tile | null }
  | { type: "pass"; seat: Seat }
  | { type: "forfeit"; seat: Seat; reason: Reason }
  | { type: "round_end" } & RoundEnd
  | { type: "game_end" } & GameEnd;

export type Side = number;

export type Speech = { text?: string | null; phrase?: string | null };

export type Standing = { mode: Mode; name: string; bot: boolean; rating: number; uncertainty: number; games: number; wins: number; dekabes: number; best_streak: number };

export type Start =
  | "full"
  | "host";

export type StoredGame = { game: number; transcript: string; finished_at: number };

export type TableState = { code: string; mode: Mode; rules: Rules; seats: (string | null)[]; undecided: string[]; gone: string[]; host: string; move_ms: number; clock: boolean; cover: boolean; start?: Start; playing?: boolean; watchers?: string[]; tally?: number[] | null; last_game?: number | null };

export type TeamBlockRule =
  | "lightest_hand"
  | "team_total";

export type TiesRule =
  | "double"
  | "stack";

export type Tile = [Pip, Pip];

export type TileSet = Tile[];

export type Tip = { lesson: Lesson; text: string };

export type TurnMessage = { id: number; mode: Mode; rules: Rules; game: number; round: number; seat: Seat; side: Side; forfeited: Seat[]; hand: TileSet; ends: [Pip, Pip] | null; legal: Move[]; history: Action[]; hand_sizes: number[]; lacks: PipSet[]; boneyard: number; streaks: number[]; stake: number; time_ms: number; seed: number };

export type TurnShown = { scene: Scene; choices: Choice[]; misfits: Misfit[]; tips: Tip[] };

export type Welcome = { name: string; token?: string | null; place: Place; grace_ms: number; move_ms: number; missed?: StoredGame | null; abandoned?: number | null; table?: TableState | null };
