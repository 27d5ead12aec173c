-- The one code with which a lost name can be claimed.
CREATE TABLE reissues (
    account INTEGER PRIMARY KEY REFERENCES accounts,
    code_sha256 TEXT NOT NULL,
    expires_at INTEGER NOT NULL
);

-- In these four, the last column is JSON.
CREATE TABLE tables (code TEXT PRIMARY KEY, state TEXT NOT NULL);

CREATE TABLE chat (
    code TEXT NOT NULL,
    number INTEGER NOT NULL,
    line TEXT NOT NULL,
    PRIMARY KEY (code, number)
) WITHOUT ROWID;

CREATE TABLE live_games (id INTEGER PRIMARY KEY, setup TEXT NOT NULL);

CREATE TABLE live_moves (
    game INTEGER NOT NULL,
    number INTEGER NOT NULL,
    answer TEXT NOT NULL,
    PRIMARY KEY (game, number)
) WITHOUT ROWID;

PRAGMA user_version = 2;
