-- Marks divide a long table of standings into stretches, so that a rank is the sum of the stretches
-- above a line, and a short count. A short table has none. The triggers keep the counts right
-- wherever the marks are, and the marks are moved as games are added.
CREATE TABLE rank_marks (
    door     TEXT NOT NULL,
    period   TEXT NOT NULL,
    scope    TEXT NOT NULL,             -- '=' and a leaderboard, or empty for all of them together
    depth    INTEGER NOT NULL,          -- ~points, so that a mark's place sorts as the table does
    tiebreak INTEGER NOT NULL,
    score    INTEGER NOT NULL,
    lines    INTEGER NOT NULL,          -- after the mark before, up to and including this place
    PRIMARY KEY (door, period, scope, depth, tiebreak, score)
) STRICT, WITHOUT ROWID;

-- A row that is put here counts a line into its stretch, or out of it.
CREATE VIEW rank_changes (door, period, scope, depth, tiebreak, score, lines) AS
SELECT * FROM rank_marks WHERE 0;

CREATE TRIGGER rank_changed INSTEAD OF INSERT ON rank_changes BEGIN
    UPDATE rank_marks SET lines = lines + new.lines
    WHERE (door, period, scope, depth, tiebreak, score) = (
        SELECT door, period, scope, depth, tiebreak, score FROM rank_marks
        WHERE door = new.door AND period = new.period AND scope = new.scope
          AND (depth, tiebreak, score) >= (new.depth, new.tiebreak, new.score)
        ORDER BY depth, tiebreak, score LIMIT 1);
END;

CREATE TRIGGER standing_added AFTER INSERT ON standings
WHEN EXISTS (SELECT 1 FROM rank_marks WHERE door = new.door AND period = new.period) BEGIN
    INSERT INTO rank_changes VALUES
        (new.door, new.period, '', ~new.points, new.tiebreak, new.score, 1),
        (new.door, new.period, '=' || new.board, ~new.points, new.tiebreak, new.score, 1);
END;

CREATE TRIGGER standing_removed AFTER DELETE ON standings
WHEN EXISTS (SELECT 1 FROM rank_marks WHERE door = old.door AND period = old.period) BEGIN
    INSERT INTO rank_changes VALUES
        (old.door, old.period, '', ~old.points, old.tiebreak, old.score, -1),
        (old.door, old.period, '=' || old.board, ~old.points, old.tiebreak, old.score, -1);
END;

CREATE TRIGGER standing_moved AFTER UPDATE ON standings BEGIN
    INSERT INTO rank_changes VALUES
        (old.door, old.period, '', ~old.points, old.tiebreak, old.score, -1),
        (old.door, old.period, '=' || old.board, ~old.points, old.tiebreak, old.score, -1),
        (new.door, new.period, '', ~new.points, new.tiebreak, new.score, 1),
        (new.door, new.period, '=' || new.board, ~new.points, new.tiebreak, new.score, 1);
END;

-- Each new ban clears away those that have run out.
CREATE INDEX bans_by_end ON bans (until) WHERE until IS NOT NULL;
