-- Each of these statements adds one row. SQLite would make a temporary table for one that added
-- several, and that costs more than the counting does.
DROP TRIGGER standing_added;
DROP TRIGGER standing_removed;
DROP TRIGGER standing_moved;

CREATE TRIGGER standing_added AFTER INSERT ON standings
WHEN EXISTS (SELECT 1 FROM rank_marks WHERE door = new.door AND period = new.period) BEGIN
    INSERT INTO rank_changes VALUES (new.door, new.period, '', ~new.points, new.tiebreak, new.score, 1);
    INSERT INTO rank_changes VALUES (new.door, new.period, '=' || new.board, ~new.points, new.tiebreak, new.score, 1);
END;

CREATE TRIGGER standing_removed AFTER DELETE ON standings
WHEN EXISTS (SELECT 1 FROM rank_marks WHERE door = old.door AND period = old.period) BEGIN
    INSERT INTO rank_changes VALUES (old.door, old.period, '', ~old.points, old.tiebreak, old.score, -1);
    INSERT INTO rank_changes VALUES (old.door, old.period, '=' || old.board, ~old.points, old.tiebreak, old.score, -1);
END;

CREATE TRIGGER standing_moved AFTER UPDATE ON standings BEGIN
    INSERT INTO rank_changes VALUES (old.door, old.period, '', ~old.points, old.tiebreak, old.score, -1);
    INSERT INTO rank_changes VALUES (old.door, old.period, '=' || old.board, ~old.points, old.tiebreak, old.score, -1);
    INSERT INTO rank_changes VALUES (new.door, new.period, '', ~new.points, new.tiebreak, new.score, 1);
    INSERT INTO rank_changes VALUES (new.door, new.period, '=' || new.board, ~new.points, new.tiebreak, new.score, 1);
END;
