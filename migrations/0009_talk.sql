-- The players who take no messages from other callers.
CREATE TABLE refusals (
    player INTEGER PRIMARY KEY REFERENCES players ON DELETE CASCADE
) STRICT;

CREATE TABLE ignores (
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    other  INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    PRIMARY KEY (player, other)
) STRICT, WITHOUT ROWID;
CREATE INDEX ignores_by_other ON ignores (other);

-- What waits for a player's next call. A message is removed once it is read.
CREATE TABLE messages (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    sender INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    at     INTEGER NOT NULL,
    text   TEXT NOT NULL
) STRICT;
CREATE INDEX messages_by_player ON messages (player);
CREATE INDEX messages_by_sender ON messages (sender);

-- The latest lines of the chat room. One with neither a player nor a node is the sysop's.
CREATE TABLE chat_lines (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    player INTEGER REFERENCES players ON DELETE CASCADE,
    node   INTEGER,                     -- a guest's
    serial INTEGER,                     -- tells that guest from others on the node
    at     INTEGER NOT NULL,
    text   TEXT NOT NULL
) STRICT;
