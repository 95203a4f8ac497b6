-- Ratings are ranked by marks too, under the period 'rating'. This view gives them the columns of
-- standings, with ties going to the older player.
CREATE VIEW rating_lines (door, period, board, points, tiebreak, score) AS
SELECT door, 'rating', '', rating, player, player FROM ratings;

CREATE TRIGGER rating_added AFTER INSERT ON ratings BEGIN
    INSERT INTO rank_changes VALUES (new.door, 'rating', '', ~new.rating, new.player, new.player, 1);
END;

CREATE TRIGGER rating_removed AFTER DELETE ON ratings BEGIN
    INSERT INTO rank_changes VALUES (old.door, 'rating', '', ~old.rating, old.player, old.player, -1);
END;

CREATE TRIGGER rating_moved AFTER UPDATE ON ratings BEGIN
    INSERT INTO rank_changes VALUES (old.door, 'rating', '', ~old.rating, old.player, old.player, -1);
    INSERT INTO rank_changes VALUES (new.door, 'rating', '', ~new.rating, new.player, new.player, 1);
END;
