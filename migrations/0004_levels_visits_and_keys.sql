-- The level that the sysop has given a player. Null leaves it to the BBS, or else it is 30.
ALTER TABLE players ADD COLUMN level INTEGER;

CREATE TABLE player_bans (
    player INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE,
    until  INTEGER,                     -- null for good
    reason TEXT NOT NULL
) STRICT;

-- Hands out a number for each guest whom an external door meets. It keeps no rows.
CREATE TABLE guests (
    id INTEGER PRIMARY KEY AUTOINCREMENT
) STRICT;

-- The visits to each door, by the day on which they began.
CREATE TABLE door_days (
    day     TEXT NOT NULL,
    door    TEXT NOT NULL,
    plays   INTEGER NOT NULL,
    seconds INTEGER NOT NULL,
    PRIMARY KEY (day, door)
) STRICT, WITHOUT ROWID;

-- Each player's latest day in each door.
CREATE TABLE door_players (
    player  INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    door    TEXT NOT NULL,
    visit   INTEGER NOT NULL,           -- counts the player's visits to any door, to order them
    day     TEXT NOT NULL,
    seconds INTEGER NOT NULL,
    PRIMARY KEY (player, door)
) STRICT, WITHOUT ROWID;

-- The keys that the lobby chose by itself, so that they never move.
CREATE TABLE lobby_keys (
    menu  TEXT NOT NULL,                -- a category, case-folded; empty for the lobby itself
    entry TEXT NOT NULL,                -- a door's name, or a slash and a category
    key   TEXT NOT NULL,
    PRIMARY KEY (menu, entry),
    UNIQUE (menu, key)
) STRICT, WITHOUT ROWID;

-- The news that a player has been shown, by a hash of each item.
CREATE TABLE news_seen (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    item   INTEGER NOT NULL,
    PRIMARY KEY (player, item)
) STRICT, WITHOUT ROWID;
