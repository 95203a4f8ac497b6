-- The recording of a game, as its door wrote it. Older scores have none.
CREATE TABLE replays (
    score     INTEGER PRIMARY KEY REFERENCES scores ON DELETE CASCADE,
    door      TEXT NOT NULL,            -- as in scores
    number    INTEGER NOT NULL,         -- counts that table's recordings, for pruning
    recording BLOB NOT NULL
) STRICT;
CREATE INDEX replays_by_age ON replays (door, number);

-- The secret from which a day's challenge is dealt. It is drawn when the first player asks.
CREATE TABLE daily_seeds (
    door TEXT NOT NULL,
    day  TEXT NOT NULL,
    seed INTEGER NOT NULL,
    PRIMARY KEY (door, day)
) STRICT, WITHOUT ROWID;
