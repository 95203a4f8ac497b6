-- How far each door's maintenance times have been followed. A time that has come goes into
-- owed_maintenance, which the Monday event fills too.
CREATE TABLE maintenance_times (
    door      TEXT NOT NULL,
    schedule  TEXT NOT NULL,            -- a changed schedule starts afresh
    counted   INTEGER NOT NULL,         -- no time up to this one is still to be owed
    restarted INTEGER,                  -- when the clock was found to be far behind that
    PRIMARY KEY (door, schedule)
) STRICT, WITHOUT ROWID;
