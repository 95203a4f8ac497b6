//! What some things cost on a board of one size, and on one that is many times as large.

use std::fs;
use std::time::{Duration, Instant};

use anyhow::Result;

use super::{MIX, Plan};
use crate::board::Board;
use crate::caller::{Caller, LOBBY, Screen, TT_TITLE};
use crate::figures::Timings;
use crate::report::{Target, heading, judged, row};
use crate::{seed, source};

/// Each time is the median of this many.
const TRIES: usize = 7;
const WORDS: usize = 100_000;
const ALL_TIME: &str = "All-time high";

/// A game of tt for each player, in which the first player is last. That one has a second game.
const ONE_GAME_EACH: &str = "
    INSERT INTO scores (door, board, week, player, points, details, began)
    SELECT 'tt', '0', '2020-01-06', id, id / 4, '[40,12]', 0
    FROM (SELECT 1 AS id UNION ALL SELECT id FROM players);
    INSERT INTO standings (player, door, period, board, points, score)
    SELECT player, door, 'all', board, points, id FROM scores WHERE id > 1;";

/// A winner for each of `?1` stories, in each of the 104 weeks before this one.
const STORY_WINNERS: &str = "
    WITH RECURSIVE games (n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM games WHERE n + 1 < ?1 * 104)
    INSERT INTO scores (door, board, week, player, points, details, began)
    SELECT 'fiction', 'Story ' || (n % ?1),
           date('now', '-6 days', 'weekday 1', (-7 * (n / ?1 + 1)) || ' days'),
           2 + n % 99, 50, '[40]', 0
    FROM games";
const WEEKLY_STANDINGS: &str = "
    INSERT INTO standings (player, door, period, board, points, score)
    SELECT player, door, week, board, points, id FROM scores";

pub async fn run(plan: &Plan) -> Result<()> {
    heading("Growth");
    // These two have to read every story's date and every ban, so they may grow in proportion.
    let menu = async |size| fiction_menu(plan, size).await;
    let sizes = [100, 1000, 3000];
    compare(["The fiction menu", "stories", "ms"], &sizes, 45.0, menu).await?;
    let ban = async |size| one_ban(plan, size).await;
    compare(["doorsrv ban", "bans", "ms"], &[5000, 50_000], 15.0, ban).await?;
    // The others should hardly grow.
    let memory = async |size| node_files(plan, size).await;
    compare(["Memory", "node files", "MiB"], &[10, 100], 1.5, memory).await?;
    let rank = async |size| last_rank(plan, size).await;
    let sizes = [10_000, 100_000];
    compare(["The last rank", "lines", "ms"], &sizes, 2.0, rank).await?;
    // It lists 104 weeks of the 30, and 17 weeks of the 300, which is 1.6 times as many winners.
    let hall = async |size| hall_of_fame(plan, size).await;
    compare(["The hall of fame", "stories", "ms"], &[30, 300], 2.0, hall).await
}

/// The cost at the last size should be at `most` so many times that at the first.
async fn compare(
    [measure, things, unit]: [&str; 3],
    sizes: &[usize],
    most: f64,
    cost: impl AsyncFn(usize) -> Result<f64>,
) -> Result<()> {
    let mut costs = Vec::new();
    for &size in sizes {
        let cost = cost(size).await?;
        let name = format!("{measure}, {size} {things}");
        row(&name, format!("{cost:.1} {unit}"));
        costs.push(cost);
    }
    if let [first, .., last] = costs[..] {
        judged("", last / first, "times as much", Target::AtMost(most));
    }
    Ok(())
}

async fn median(mut once: impl AsyncFnMut(usize) -> Result<Duration>) -> Result<f64> {
    let mut times = Vec::new();
    for number in 0..TRIES {
        times.push(once(number).await?);
    }
    Ok(Timings::new(times).median())
}

async fn time(caller: &mut Caller, key: &str, words: &str) -> Result<Duration> {
    let began = Instant::now();
    caller.ask(key, words).await?;
    Ok(began.elapsed())
}

async fn fiction_menu(plan: &Plan, stories: usize) -> Result<f64> {
    let board = Board::new(&plan.binary, 1).await?;
    board.add_story(&source(MIX))?;
    let folder = board.home().join("doors/fiction");
    for number in 1..stories {
        fs::hard_link(folder.join("mix.z5"), folder.join(format!("{number}.z5")))?;
    }
    let server = board.serve().await?;
    let mut caller = Caller::log_in(server.address, 0).await?;
    median(async |_| {
        let time = time(&mut caller, "f", "Saved games").await;
        caller.ask("q", LOBBY).await.and(time)
    })
    .await
}

async fn one_ban(plan: &Plan, bans: usize) -> Result<f64> {
    let board = Board::new(&plan.binary, 1).await?;
    seed::bans(&board.database()?, bans)?;
    let _server = board.serve().await?;
    median(async |number| board.time_ban(number).await).await
}

/// The daemon's memory, when each file changes Letter Invaders and that has a long list of words.
async fn node_files(plan: &Plan, files: usize) -> Result<f64> {
    let board = Board::new(&plan.binary, 1).await?;
    let [nodes, letters] = ["config/nodes", "doors/letters"].map(|path| board.home().join(path));
    fs::create_dir_all(&nodes)?;
    fs::create_dir_all(&letters)?;
    let word = |number: usize| {
        let letter = |place| char::from(b'a' + (number / 26_usize.pow(place) % 26) as u8);
        String::from_iter((0..6).map(letter).chain(['\n']))
    };
    let words = String::from_iter((0..WORDS).map(word));
    fs::write(letters.join("words.txt"), words)?;
    for node in 1..=files {
        let text = format!("[doors.letters]\ntop_scores = {}\n", 1 + node % 50);
        fs::write(nodes.join(format!("{node}.toml")), text)?;
    }
    let server = board.serve().await?;
    let _caller = Caller::log_in(server.address, 0).await?;
    Ok(server.memory()? as f64 / 1024.0)
}

/// From the key to tt's all-time table, for the player at its foot.
async fn last_rank(plan: &Plan, lines: usize) -> Result<f64> {
    let board = Board::new(&plan.binary, lines).await?;
    board.database()?.execute_batch(ONE_GAME_EACH)?;
    // The table was written behind doorsrv's back. This has it count a game, as play would.
    board.time(&["games", "remove", "1"], "Removed").await?;
    let server = board.serve().await?;
    let mut caller = Caller::log_in(server.address, 0).await?;
    caller.ask("t", TT_TITLE).await?;
    median(async |_| {
        let time = time(&mut caller, "a", ALL_TIME).await?;
        caller.send("q").await?;
        // The table's own title has the words that tell the title page.
        let is_back = |screen: &Screen| screen.shows(TT_TITLE) && !screen.shows(ALL_TIME);
        caller.wait_until(is_back).await.map(|()| time)
    })
    .await
}

/// With so many stories won in every week.
async fn hall_of_fame(plan: &Plan, stories: usize) -> Result<f64> {
    let board = Board::new(&plan.binary, 100).await?;
    let db = board.database()?;
    db.execute(STORY_WINNERS, [stories as i64])?;
    db.execute(WEEKLY_STANDINGS, [])?;
    let server = board.serve().await?;
    let mut caller = Caller::log_in(server.address, 0).await?;
    median(async |_| {
        // The page is remembered for as long as nothing at all changes.
        db.execute("UPDATE players SET created = created + 1 WHERE id = 2", [])?;
        let time = time(&mut caller, "h", "champions").await;
        caller.ask("q", LOBBY).await.and(time)
    })
    .await
}
