-- A player's Elo rating in one kind of match. It changes in the transaction that stores the match.
CREATE TABLE ratings (
    player  INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    door    TEXT NOT NULL,              -- as in scores, such as tt/battle
    rating  INTEGER NOT NULL,
    matches INTEGER NOT NULL,
    wins    INTEGER NOT NULL,
    PRIMARY KEY (player, door)
) STRICT, WITHOUT ROWID;
CREATE INDEX ratings_by_rank ON ratings (door, rating DESC, player);
