-- Times are Unix seconds. A day is YYYY-MM-DD in the board's time zone; a week is its Monday.

CREATE TABLE players (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    name    TEXT NOT NULL,
    origin  TEXT NOT NULL,              -- account, bbs, play or rlogin:TAG
    created INTEGER NOT NULL
) STRICT;
CREATE INDEX players_by_origin ON players (origin);

-- The ways in to a player. A merge leaves a player with several.
CREATE TABLE logins (
    folded   TEXT NOT NULL,             -- the name, case-folded
    origin   TEXT NOT NULL,
    player   INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    password TEXT,                      -- an Argon2 hash, for accounts
    PRIMARY KEY (folded, origin)
) STRICT, WITHOUT ROWID;
CREATE INDEX logins_by_player ON logins (player);

-- Every ranked game. Ids rise with time, and break ties.
CREATE TABLE scores (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    door    TEXT NOT NULL,
    board   TEXT NOT NULL,
    week    TEXT NOT NULL,
    player  INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    points  INTEGER NOT NULL,
    details TEXT NOT NULL,              -- a JSON array of the door's figures
    label   TEXT,
    began   INTEGER NOT NULL
) STRICT;
CREATE INDEX scores_by_player ON scores (player, door);

-- Derived from scores, in the same transaction, so that a table costs the same in ten years.
CREATE TABLE standings (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    door   TEXT NOT NULL,
    period TEXT NOT NULL,               -- a week, or 'all'
    board  TEXT NOT NULL,
    points INTEGER NOT NULL,
    score  INTEGER NOT NULL,            -- the game that reached these points
    PRIMARY KEY (player, door, period, board)
) STRICT, WITHOUT ROWID;
CREATE INDEX standings_by_rank ON standings (door, period, points DESC, score);
CREATE INDEX standings_by_board ON standings (door, period, board, points DESC, score);

-- The weeks for which the event has run.
CREATE TABLE weeks (
    week   TEXT PRIMARY KEY,
    opened INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

-- Each week's puzzles.
CREATE TABLE cards (
    door   TEXT NOT NULL,
    week   TEXT NOT NULL,
    slot   INTEGER NOT NULL,
    card   TEXT NOT NULL,
    played INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (door, week, slot)
) STRICT, WITHOUT ROWID;

-- What a door keeps for a player: options, an open round, saved games.
CREATE TABLE shelves (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    door   TEXT NOT NULL,
    key    TEXT NOT NULL,
    saved  INTEGER NOT NULL,
    value  BLOB NOT NULL,
    PRIMARY KEY (player, door, key)
) STRICT;

-- Seconds used on a player's latest day, less those won.
CREATE TABLE time_used (
    player  INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    day     TEXT NOT NULL,
    seconds INTEGER NOT NULL
) STRICT;

CREATE TABLE calls (
    id      INTEGER PRIMARY KEY,
    player  INTEGER REFERENCES players ON DELETE CASCADE,   -- null for a guest
    node    INTEGER NOT NULL,
    via     TEXT NOT NULL,
    address TEXT,
    began   INTEGER NOT NULL,
    seconds INTEGER NOT NULL,
    ending  TEXT NOT NULL
) STRICT;
CREATE INDEX calls_by_player ON calls (player);

-- Writings of drop files that have already let a caller in.
CREATE TABLE used_drop_files (
    path     TEXT NOT NULL,
    modified INTEGER NOT NULL,          -- nanoseconds
    name     TEXT NOT NULL,
    PRIMARY KEY (path, modified, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE bans (
    network TEXT PRIMARY KEY,
    until   INTEGER,                    -- null for good
    reason  TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- External doors whose maintenance a roll has asked for and nobody has finished.
CREATE TABLE owed_maintenance (
    door TEXT PRIMARY KEY
) STRICT, WITHOUT ROWID;

-- The name by which external doors know a player. It is never changed or given out again.
CREATE TABLE door_names (
    folded TEXT PRIMARY KEY,
    name   TEXT NOT NULL,
    player INTEGER UNIQUE REFERENCES players ON DELETE SET NULL
) STRICT, WITHOUT ROWID;
