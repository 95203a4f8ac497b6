-- The days in a row on which a player has called, up to the latest.
CREATE TABLE streaks (
    player INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    day    TEXT NOT NULL,
    days   INTEGER NOT NULL,
    best   INTEGER NOT NULL
) STRICT;

-- How far a player has been told what happened in a door.
CREATE TABLE greetings (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    door   TEXT NOT NULL,
    week   TEXT NOT NULL,
    game   INTEGER NOT NULL,            -- the id of anyone's latest score at the time
    PRIMARY KEY (player, door)
) STRICT, WITHOUT ROWID;

CREATE TABLE badges (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    badge  TEXT NOT NULL,
    earned INTEGER NOT NULL,
    told   INTEGER NOT NULL,
    PRIMARY KEY (player, badge)
) STRICT, WITHOUT ROWID;

-- What the daily news is written from. Only the latest are kept.
CREATE TABLE happenings (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    at     INTEGER NOT NULL,
    kind   TEXT NOT NULL,               -- lead, record, badge or joined
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    other  INTEGER REFERENCES players ON DELETE SET NULL,
    door   TEXT NOT NULL,               -- empty for what concerns no door
    detail TEXT NOT NULL,               -- a leaderboard, or a badge
    points INTEGER NOT NULL,
    game   INTEGER REFERENCES scores ON DELETE CASCADE
) STRICT;
CREATE INDEX happenings_by_game ON happenings (game);
CREATE INDEX happenings_by_player ON happenings (player);

CREATE TABLE wall (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    at     INTEGER NOT NULL,
    text   TEXT                         -- null once removed, since it still counts for the limit
) STRICT;
CREATE INDEX wall_by_player ON wall (player, at);
