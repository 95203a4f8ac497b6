//! `doorsrv play tt`: the flags and environment variables of tt(6).

use clap::{ArgAction, Parser, value_parser};
use kit::widgets::{arcade, with_cursor_addressing};
use kit::{Ended, Host, Launch, LocalGame, Period, Query, Terminal, async_trait};

use crate::controls::Keys;
use crate::modern::{self, Mode};
use crate::options::Options;
use crate::play::Visit;
use crate::rules::LEVELS;
use crate::{DOOR, battle};

const LABEL_WIDTH: usize = 19;
/// The flags that mean nothing in the modern games.
const CLASSIC: [&str; 4] = ["level", "backwards", "next", "ghost"];
const ENVIRONMENT: &str = "Environment:
  TTKEYS  Keys for left, right, rotate, drop, pause and quit [default: \",/. sq\"]
  TTNAME  The name beside your score [default: NAME, or else your account's]";

/// Tetris for terminals
#[derive(Debug, Parser)]
#[command(name = "doorsrv play tt", disable_help_flag = true, after_help = ENVIRONMENT)]
pub struct Flags {
    /// The level, from -10 to 20: so many pieces drop before you start
    #[arg(short, allow_negative_numbers = true, value_parser = value_parser!(i64).range(LEVELS))]
    level: Option<i64>,
    /// Rotate clockwise
    #[arg(short)]
    backwards: bool,
    /// Show the next piece
    #[arg(short = 'N')]
    next: bool,
    /// Show where the piece would land
    #[arg(short)]
    ghost: bool,
    /// Go straight to the modern marathon; with -s, print its scores
    #[arg(long, group = "mode", conflicts_with_all = CLASSIC)]
    marathon: bool,
    /// The same for the 40-row sprint
    #[arg(long, group = "mode", conflicts_with_all = CLASSIC)]
    sprint: bool,
    /// The same for battles
    #[arg(long, group = "mode", conflicts_with_all = CLASSIC)]
    battle: bool,
    /// Print the top 10 scores, or from 1 to 100 of them
    #[arg(short, value_name = "COUNT", num_args = 0..=1, default_missing_value = "10")]
    #[arg(allow_negative_numbers = true, value_parser = value_parser!(i64).range(1..=100))]
    scores: Option<i64>,
    /// Print this help
    #[arg(short, long, action = ArgAction::Help)]
    help: Option<bool>,
}

impl Flags {
    fn mode(&self) -> Option<Mode> {
        let marathon = self.marathon.then_some(Mode::Marathon);
        marathon.or(self.sprint.then_some(Mode::Sprint))
    }
}

/// A game at the local terminal. What its command line leaves out is as last chosen.
struct Local {
    flags: Flags,
    keys: Option<Keys>,
    label: Option<String>,
}

/// What to do for these flags, and the variables that `environment` looks up.
pub fn launch(
    flags: Flags,
    environment: impl Fn(&str) -> Option<String>,
) -> Result<Launch, String> {
    if let Some(top) = flags.scores {
        let table = match flags.mode() {
            Some(mode) => mode.table(),
            None if flags.battle => &battle::BATTLE,
            None => &DOOR,
        };
        return Ok(Launch::Scores(Query {
            leaderboard: flags.level.map(|level| level.to_string()),
            ..Query::of(table, Period::AllTime, top as usize)
        }));
    }
    let keys = environment("TTKEYS").filter(|keys| !keys.is_empty());
    let keys = keys.map(Keys::try_from).transpose();
    let keys = keys.map_err(|why| format!("TTKEYS: {why}"))?;
    let names = ["TTNAME", "NAME"].into_iter().filter_map(environment);
    let label = names
        .map(|name| text::clean(&name))
        .find(|name| !name.is_empty());
    let label = label.map(|name| text::fit(&name, LABEL_WIDTH).trim().to_owned());
    Ok(Launch::Play(Box::new(Local { flags, keys, label })))
}

#[async_trait]
impl LocalGame for Local {
    async fn play(self: Box<Self>, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
        let Self { flags, keys, label } = *self;
        if flags.battle {
            return Box::pin(battle::visit(term, host)).await;
        }
        if let Some(mode) = flags.mode() {
            return match with_cursor_addressing(term, &DOOR.title).await? {
                true => Box::pin(modern::visit(mode, label, term, host)).await,
                false => Ok(()),
            };
        }
        let mut options = Options::load(host).await;
        options.level = flags.level.unwrap_or(options.level);
        options.clockwise |= flags.backwards;
        options.preview |= flags.next;
        options.ghost |= flags.ghost;
        options.controls.keys = keys.unwrap_or(options.controls.keys);
        arcade::visit(Visit { options, label }, &DOOR, term, host).await
    }
}

#[cfg(test)]
mod tests {
    use kit::testing::{MemoryHost, TestCaller};
    use kit::{Look, PlayerKind};

    use super::*;

    fn run(line: &str, variables: &[(&str, &str)]) -> Result<Launch, String> {
        let args: Vec<String> = line.split_whitespace().map(String::from).collect();
        let environment = |name: &str| {
            let found = variables.iter().find(|(known, _)| *known == name);
            found.map(|(_, value)| value.to_string())
        };
        Launch::with_flags(&args, |flags| launch(flags, environment))
    }

    #[test]
    fn a_flag_out_of_range_is_told_the_range() {
        for (line, range) in [
            ("-l21", "-10..=20"),
            ("-l-11", "-10..=20"),
            ("-s0", "1..=100"),
            ("-s101", "1..=100"),
        ] {
            let error = run(line, &[]).err().unwrap();
            assert!(error.contains(range), "{line}: {error}");
        }
    }

    #[test]
    fn s_asks_for_ten_scores_of_all_time_or_as_many_as_given() {
        for (line, top) in [("-s", 10), ("-s20", 20), ("-s -b", 10)] {
            let Ok(Launch::Scores(query)) = run(line, &[]) else {
                panic!("{line} gave no table");
            };
            assert_eq!((query.period, query.top), (Period::AllTime, top));
        }
    }

    #[test]
    fn help_names_the_variables() {
        assert!(matches!(run("--help", &[]), Ok(Launch::Print(help)) if help.contains("TTKEYS")));
    }

    #[test]
    fn ttkeys_cannot_give_one_key_two_jobs() {
        let error = run("", &[("TTKEYS", "as")]).err().unwrap();
        assert_eq!(error, "TTKEYS: 's' cannot be both Right and Pause");
        assert!(run("", &[("TTKEYS", "1234567")]).is_err());
    }

    #[tokio::test(start_paused = true)]
    async fn flags_keys_and_name_reach_the_game() {
        for (ttname, label) in [("Ace\x07", "Ace"), (" ", "Full Name")] {
            let variables = [
                ("TTKEYS", "jlk px"),
                ("TTNAME", ttname),
                ("NAME", "Full Name"),
            ];
            let Ok(Launch::Play(game)) = run("-l-6 -b -N -g", &variables) else {
                panic!("no game");
            };
            let host = MemoryHost::new(&DOOR, PlayerKind::Local);
            let (mut caller, mut term) = TestCaller::connect(Look::ANSI);
            let shared = host.clone();
            tokio::spawn(async move { game.play(&mut term, &*shared).await });
            caller.send("\r").await;
            caller.expect("Press a key").await;
            assert!(caller.text().contains("Next"));
            caller.send("\rx").await;
            caller.expect("Score saved").await;
            let score = host.state().scores[0].clone();
            assert_eq!((&*score.leaderboard, score.details[0]), ("-6", 6));
            assert_eq!(score.label.as_deref(), Some(label));
        }
    }
}
