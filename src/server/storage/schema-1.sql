CREATE TABLE server (id TEXT NOT NULL);

CREATE TABLE accounts (
    id INTEGER PRIMARY KEY,
    name TEXT NOT NULL,
    name_key TEXT NOT NULL UNIQUE,
    token_sha256 TEXT NOT NULL,
    -- Whether a bot played this name's latest rated game.
    is_bot INTEGER NOT NULL
);

CREATE TABLE games (
    id INTEGER PRIMARY KEY,
    mode TEXT NOT NULL,
    is_rated INTEGER NOT NULL,
    finished_at INTEGER NOT NULL DEFAULT (unixepoch()),
    transcript TEXT NOT NULL
);

CREATE TABLE results (
    account INTEGER NOT NULL REFERENCES accounts,
    game INTEGER NOT NULL REFERENCES games,
    seat INTEGER NOT NULL,
    has_won INTEGER NOT NULL,
    PRIMARY KEY (account, game)
) WITHOUT ROWID;

CREATE TABLE standings (
    mode TEXT NOT NULL,
    account INTEGER NOT NULL REFERENCES accounts,
    rating REAL NOT NULL,
    uncertainty REAL NOT NULL,
    games INTEGER NOT NULL,
    wins INTEGER NOT NULL,
    dekabes INTEGER NOT NULL,
    best_streak INTEGER NOT NULL,
    PRIMARY KEY (mode, account)
) WITHOUT ROWID;

PRAGMA user_version = 1;
