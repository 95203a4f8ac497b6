//! One visit: the title page and all that it leads to.

use std::collections::HashSet;

use kit::widgets::{self, Menu, scores};
use kit::{Ended, Host, Period, PlayerKind, Query, Terminal, Week};

use crate::active_round::ActiveRound;
use crate::day::PlayerDay;
use crate::words::{self, counted};
use crate::{DOOR, Wheel, play, view};

const INSTRUCTIONS: &str = include_str!("../content/instructions.txt");

#[derive(Clone, Copy)]
enum Choice {
    Play,
    Instructions,
    TopScores,
    Quit,
}

pub async fn visit(wheel: &Wheel, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
    let mut practised = HashSet::new();
    loop {
        match choose(wheel, term, host).await? {
            Choice::Play => {
                let active = match host.player().kind {
                    PlayerKind::Caller => {
                        term.wait_for(kit::TAKING_OVER, ActiveRound::ranked(wheel, host))
                            .await
                    }
                    _ => ActiveRound::practice(wheel, host, &mut practised).await,
                };
                match active {
                    Ok(active) => play::round(term, host, active).await?,
                    Err(why) => widgets::message(term, &words::no_round(&why)).await?,
                }
            }
            Choice::Instructions => {
                widgets::instructions(term, "How to play · Wheel of Fortune", &instructions(wheel))
                    .await?;
            }
            Choice::TopScores => scores::show_weekly(term, host, &DOOR).await?,
            Choice::Quit => return Ok(()),
        }
    }
}

async fn choose(wheel: &Wheel, term: &mut Terminal, host: &dyn Host) -> Result<Choice, Ended> {
    let (play, status) = greeting(wheel, host).await;
    let board = host.board();
    let credit = format!("{} - Sysop: {}", board.name, board.sysop);
    Menu::new(&*DOOR.title)
        .intro(format!("{credit}\n{status}"))
        .item('P', play, Choice::Play)
        .item('I', "Instructions", Choice::Instructions)
        .item('S', "Top Scores", Choice::TopScores)
        .alias('T')
        .item('Q', "Quit", Choice::Quit)
        .run(term, |screen| view::title::draw(screen, &credit, &status))
        .await
}

/// The label of the menu's first item, and what the title page says of the player.
async fn greeting(wheel: &Wheel, host: &dyn Host) -> (&'static str, String) {
    if host.player().kind != PlayerKind::Caller {
        let status = "Practice rounds are not ranked. Play as many as you like.";
        return ("Play for practice", status.into());
    }
    let (play, rounds) = match PlayerDay::load(host, host.now().date_naive()).await {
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
    INSTRUCTIONS
        .replace("<chances>", &wheel.chances.to_string())
        .replace("<rounds>", &counted(wheel.rounds_per_day, "round"))
        .replace("<minutes>", &counted(wheel.time_minutes, "minute"))
}
