-- A mode's scores and standings have the door's name, a slash and the mode's as their door.
-- In standings, more points always rank higher, so a table in which the least wins holds them negated.

-- Of two equal standings, the one with less of this ranks higher. Most have none, and so the greatest.
ALTER TABLE standings ADD COLUMN tiebreak INTEGER NOT NULL DEFAULT 9223372036854775807;

DROP INDEX standings_by_rank;
DROP INDEX standings_by_board;
CREATE INDEX standings_by_rank ON standings (door, period, points DESC, tiebreak, score);
CREATE INDEX standings_by_board ON standings (door, period, board, points DESC, tiebreak, score);
