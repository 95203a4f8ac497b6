-- The puzzles that each player has had. Ids rise with time.
CREATE TABLE seen_cards (
    id     INTEGER PRIMARY KEY,
    player INTEGER NOT NULL REFERENCES players ON DELETE CASCADE,
    door   TEXT NOT NULL,
    week   TEXT NOT NULL,
    card   TEXT NOT NULL
) STRICT;
CREATE INDEX seen_cards_by_player ON seen_cards (player, door);
CREATE INDEX seen_cards_by_week ON seen_cards (door, week);
