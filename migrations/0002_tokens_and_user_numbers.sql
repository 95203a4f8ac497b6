-- A random number from the process that first tried to store the game. A game that had to wait
-- may be offered again, by any process, and this is how it is known.
ALTER TABLE scores ADD COLUMN token INTEGER;
CREATE UNIQUE INDEX scores_by_token ON scores (token) WHERE token IS NOT NULL;

-- The id from which external doors get the player's user number, if a merge has changed it.
ALTER TABLE door_names ADD COLUMN first_player INTEGER;

-- Whether the clock has been in an earlier week since this one was opened.
ALTER TABLE weeks ADD COLUMN doubted INTEGER NOT NULL DEFAULT 0;
