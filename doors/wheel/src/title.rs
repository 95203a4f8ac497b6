//! One visit: the title page and all that it leads to.

use std::collections::HashSet;

use kit::widgets::{self, Menu, scores};
use kit::{Ended, Host, Period, PlayerKind, Query, Terminal, Week, matches};

use crate::active_round::{ActiveRound, NoRound};
use crate::day::PlayerDay;
use crate::seat::Seat;
use crate::words::{self, counted};
use crate::{DOOR, Draw, Wheel, bonus, play, three, view};

const INSTRUCTIONS: &str = include_str!("../content/instructions.txt");
const BONUS_INSTRUCTIONS: &str = include_str!("../content/bonus.txt");

#[derive(Clone, Copy)]
enum Choice {
    Ranked,
    Practice,
    Match,
    Instructions,
    TopScores,
    Quit,
}

pub async fn visit(wheel: &Wheel, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
    let mut practised = HashSet::new();
    loop {
        match choose(wheel, term, host).await? {
            // Boxed, so that a caller carries room only for the page that is showing.
            Choice::Ranked => Box::pin(ranked(wheel, term, host)).await?,
            Choice::Practice => match ActiveRound::practice(wheel, host, &mut practised).await {
                Ok(active) => drop(Box::pin(play::round(term, host, active)).await?),
                Err(why) => refuse(term, &why).await?,
            },
            Choice::Match => matches::visit(term, host, &three::controls).await?,
            Choice::Instructions => {
                widgets::instructions(term, "How to play · Wheel of Fortune", &instructions(wheel))
                    .await?;
            }
            Choice::TopScores => Box::pin(scores::show_weekly(term, host, &DOOR)).await?,
            Choice::Quit => return Ok(()),
        }
    }
}

/// Plays the day's next round. The win that earns the bonus round leads straight into it, so
/// that midnight cannot come between them.
async fn ranked(wheel: &Wheel, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
    let mut seat = match term.wait_for(kit::TAKING_OVER, Seat::take(host)).await {
        Ok(seat) => seat,
        Err(why) => return refuse(term, &why).await,
    };
    if !seat.day.has_bonus(wheel) {
        let dealing = ActiveRound::ranked(wheel, host, seat);
        let active = match term.wait_for(kit::TAKING_OVER, dealing).await {
            Ok(active) => play::round(term, host, active).await?,
            Err(why) => return refuse(term, &why).await,
        };
        match active.winning_seat() {
            Some(won) if won.day.has_bonus(wheel) => seat = won,
            _ => return Ok(()),
        }
    }
    // Boxed, so that a caller in an ordinary round does not carry room for this one.
    Box::pin(bonus::play::round(wheel, term, host, seat)).await
}

async fn refuse(term: &mut Terminal, why: &NoRound) -> Result<(), Ended> {
    widgets::message(term, &words::no_round(why)).await
}

async fn choose(wheel: &Wheel, term: &mut Terminal, host: &dyn Host) -> Result<Choice, Ended> {
    let menu = Menu::new(&*DOOR.title);
    let (menu, status, choices) = if host.player().kind == PlayerKind::Caller {
        let (play, status) = greeting(wheel, host).await;
        let menu = menu.item('P', play, Choice::Ranked);
        (
            menu.item('R', "Practice round", Choice::Practice),
            status,
            6,
        )
    } else {
        let status = "Practice rounds are not ranked. Play as many as you like.";
        let menu = menu.item('P', "Play for practice", Choice::Practice);
        (menu.alias('R'), status.into(), 5)
    };
    let board = host.board();
    let credit = format!("{} - Sysop: {}", board.name, board.sysop);
    menu.intro(format!("{credit}\n{status}"))
        .item('W', three::TITLE, Choice::Match)
        .item('I', "Instructions", Choice::Instructions)
        .item('S', "Top Scores", Choice::TopScores)
        .alias('T')
        .item('Q', "Quit", Choice::Quit)
        .run(term, |screen| {
            view::title::draw(screen, &credit, &status, choices)
        })
        .await
}

/// What waits for a ranked player today.
pub async fn reminder(wheel: &Wheel, host: &dyn Host) -> Option<String> {
    if host.player().kind != PlayerKind::Caller {
        return None;
    }
    let day = PlayerDay::load(host, host.now().date_naive()).await.ok()?;
    let waiting = wheel.rounds_per_day.saturating_sub(day.begun) + u8::from(day.open.is_some());
    let title = &DOOR.title;
    match waiting {
        _ if day.has_bonus(wheel) && !has_run_out(&day, host) => {
            Some(format!("Your bonus round is waiting in {title}."))
        }
        0 => None,
        1 => Some(format!("1 round is waiting in {title}.")),
        _ => Some(format!("{waiting} rounds are waiting in {title}.")),
    }
}

/// Whether the player left a bonus round whose clock has since reached zero.
fn has_run_out(day: &PlayerDay, host: &dyn Host) -> bool {
    (day.bonus.as_ref()).is_some_and(|bonus| bonus.time_left(host.now()).is_zero())
}

/// The label of a ranked player's first choice, and what the title page says of them.
async fn greeting(wheel: &Wheel, host: &dyn Host) -> (&'static str, String) {
    let (play, rounds) = match PlayerDay::load(host, host.now().date_naive()).await {
        Ok(day) if has_run_out(&day, host) => {
            ("See the answer", "Your bonus clock ran out.".into())
        }
        Ok(day) if day.has_bonus(wheel) => ("Bonus round", "Your bonus is waiting.".into()),
        Ok(day) if day.open.is_some() => ("Resume your round", "A round is waiting.".into()),
        Ok(day) => ("Play a round", rounds_left(wheel, &day)),
        Err(_) => ("Play a round", "Your rounds cannot be read.".into()),
    };
    let query = Query::new(Period::Week(Week::at(host.now())), 1);
    let standings = host.standings(query).await.unwrap_or_default();
    let week = standings.own.map_or(String::new(), |own| {
        let points = DOOR.scoring.show(own.points);
        format!(" This week: {points} (#{})", own.rank)
    });
    (play, rounds + &week)
}

fn rounds_left(wheel: &Wheel, day: &PlayerDay) -> String {
    let left = match wheel.rounds_per_day.saturating_sub(day.begun) {
        0 => "No rounds".into(),
        left => counted(left, "round"),
    };
    if day.forfeited {
        return format!("Your old round was forfeited. {left} left today.");
    }
    format!("{left} left today.")
}

fn instructions(wheel: &Wheel) -> String {
    let bonus = if wheel.has_bonus {
        BONUS_INSTRUCTIONS
    } else {
        ""
    };
    let draw = match wheel.draw {
        Draw::Own => "You get your own <rounds> a day.",
        Draw::Shared => "Everyone gets the same <rounds> a day.",
    };
    format!("{INSTRUCTIONS}{bonus}")
        .replace("<draw>", draw)
        .replace("<seconds>", &wheel.bonus_seconds.to_string())
        .replace("<chances>", &wheel.chances.to_string())
        .replace("<rounds>", &counted(wheel.rounds_per_day, "round"))
        .replace("<minutes>", &counted(wheel.time_minutes, "minute"))
}
