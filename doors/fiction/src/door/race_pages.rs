//! The pages that lead to a race: the stories, and then one story's goal, leader and table.

use std::sync::Arc;

use kit::art::Emblem;
use kit::widgets::{Menu, banner, confirm, listings, message, scores};
use kit::{Ended, Host, HostError, Line, Screen, Standing, Standings, Terminal, Theme, Week};

use super::pager::Pager;
use super::race::{self, Run};
use super::visit::Start;
use super::{TITLE_WIDTH, framed};
use crate::RACE;
use crate::game::moves;
use crate::library::Entry;

const TITLE: &str = "Weekly race";
const PER_PAGE: usize = 9;
const AIM: &str = "Reach a story's best score in the fewest moves.";
const RULES: &str = "Every command counts, even one that you undo. There are no saves, but you \
                     can leave and go on until Monday. Your own place in the story is left alone.";
const NAME_WIDTH: usize = 30;
const TROPHIES: framed::Picture = framed::Picture {
    rows: Emblem::ROWS,
    draw: |screen, area| banner(screen, area, "RACE", Emblem::Trophy),
};

#[derive(Clone)]
enum Pick {
    Story(Arc<Entry>),
    More,
    Back,
}

#[derive(Clone, Copy)]
enum Action {
    GoOn,
    Begin,
    Table,
    Back,
}

/// How one story's race stands.
struct Field {
    goal: i64,
    /// This week's table, and last week's winner.
    scores: (Standings, Vec<Standing>),
    /// The player's latest, which may have reached the goal.
    run: Option<Run>,
}

/// Returns the race that the player chose to run, if any.
pub async fn run(
    term: &mut Terminal,
    host: &dyn Host,
    entries: &[Arc<Entry>],
) -> Result<Option<(Arc<Entry>, Start)>, Ended> {
    let entries = Vec::from_iter(entries.iter().filter(|entry| entry.id.is_ok()));
    let chosen = |entry: &Arc<Entry>, start: Option<Start>| Some((entry.clone(), start?));
    if let [only] = entries[..] {
        return Ok(chosen(only, story_page(term, host, only).await?));
    }
    let mut page = 0;
    loop {
        let pager = Pager::new(entries.len(), PER_PAGE, page);
        let mut menu = Menu::new(TITLE).intro(AIM);
        for (key, &entry) in pager.page(&entries) {
            let title = text::shorten(&entry.title, TITLE_WIDTH);
            menu = menu.item(key, title, Pick::Story(entry.clone()));
            // The list works without the leaders.
            let leading = host
                .standings(race::table(&entry.title, host.now(), 1))
                .await;
            if let Some(leader) = leading.unwrap_or_default().top.first() {
                menu = menu.detail(result(leader));
            }
        }
        let mut menu = pager
            .offer_more(menu, "More", Pick::More)
            .item('Q', "Back", Pick::Back);
        let (notes, rows) = ([Line::new(term.theme().text, AIM)], pager.rows() + 1);
        let backdrop = |screen: &mut Screen| framed::page(screen, TITLE, TROPHIES, &notes, rows);
        match menu.run(term, backdrop).await? {
            Pick::Back => return Ok(None),
            Pick::More => page = pager.next(),
            Pick::Story(entry) => {
                if let Some(chosen) = chosen(&entry, story_page(term, host, &entry).await?) {
                    return Ok(Some(chosen));
                }
            }
        }
    }
}

async fn story_page(
    term: &mut Terminal,
    host: &dyn Host,
    entry: &Entry,
) -> Result<Option<Start>, Ended> {
    loop {
        let race = match read(host, entry).await {
            Ok(Some(race)) => race,
            Ok(None) => {
                let words = format!("{} has no race until somebody scores in it.", entry.title);
                return message(term, &words).await.map(|()| None);
            }
            Err(error) => return scores::unreadable(term, &error).await.map(|()| None),
        };
        let start = |afresh| {
            Some(Start::Race {
                goal: race.goal,
                afresh,
            })
        };
        match choose(term, entry, &race).await? {
            Action::Back => return Ok(None),
            Action::GoOn => return Ok(start(false)),
            Action::Begin => {
                let question = "Give up the run that you have begun?";
                if !race.is_unfinished() || confirm(term, question, false).await? {
                    return Ok(start(true));
                }
            }
            Action::Table => {
                let (today, theme) = (host.now().date_naive(), term.theme());
                let lay_out = |width| {
                    vec![scores::weekly_listing(
                        &RACE,
                        today,
                        &race.scores,
                        theme,
                        width,
                    )]
                };
                listings(term, &RACE.title, host.score_art(), lay_out).await?;
            }
        }
    }
}

/// `None` if the story has no goal yet.
async fn read(host: &dyn Host, entry: &Entry) -> Result<Option<Field>, HostError> {
    let (Some(goal), Ok(story_id)) = (race::goal(host, entry).await?, &entry.id) else {
        return Ok(None);
    };
    let table = race::table(&entry.title, host.now(), host.top_scores());
    let last_week = Week::at(host.now()).previous();
    let mut winners = host.winners(last_week, RACE.mode_name()).await?;
    winners.retain(|winner| winner.leaderboard == entry.title);
    let run = race::under_way(host, story_id).await?.map(|(run, _)| run);
    Ok(Some(Field {
        goal,
        scores: (host.standings(table).await?, winners),
        run: run.filter(|run| run.moves > 0),
    }))
}

async fn choose(term: &mut Terminal, entry: &Entry, race: &Field) -> Result<Action, Ended> {
    let notes = race.notes(term.theme());
    let intro = Vec::from_iter(notes.iter().map(Line::text)).join("\n");
    let title = format!("{TITLE}: {}", entry.title);
    let mut menu = Menu::new(title).intro(intro);
    if let Some(run) = race.run {
        menu = menu.item('G', "Go on", Action::GoOn).detail(format!(
            "{} in {}",
            run.peak,
            moves::in_words(run.moves.into())
        ));
    }
    let mut menu = menu
        .item('B', "Begin a run", Action::Begin)
        .item('S', "This week's table", Action::Table)
        .item('Q', "Back", Action::Back)
        .default_item(usize::from(race.run.is_some() && !race.is_unfinished()));
    let rows = 3 + usize::from(race.run.is_some());
    let title = text::shorten(&format!("Race: {}", entry.title), TITLE_WIDTH);
    menu.run(term, |screen| {
        framed::page(screen, &title, TROPHIES, &notes, rows)
    })
    .await
}

impl Field {
    fn is_unfinished(&self) -> bool {
        self.run.is_some_and(|run| run.peak < self.goal)
    }

    /// The most important first, since a small window drops the last.
    fn notes(&self, theme: Theme) -> Vec<Line> {
        let Standings { top, own } = &self.scores.0;
        let goal = format!("Reach {{{}}} points in the fewest moves.", self.goal);
        let mut notes = vec![Line::marked(&goal, theme.strong, theme.key)];
        notes.push(match top.first() {
            Some(leader) => Line::new(theme.strong, leader.who(NAME_WIDTH))
                .then(theme.text, " leads with ")
                .then(theme.key, result(leader))
                .then(theme.text, "."),
            None => Line::new(theme.text, "Nobody has done it this week."),
        });
        if let Some(own) = own.as_ref().filter(|own| own.rank > 1) {
            let words = format!("Your best is {{{}}}, at rank {}.", result(own), own.rank);
            notes.push(Line::marked(&words, theme.text, theme.key));
        }
        notes.push(Line::new(theme.faint, RULES));
        notes
    }
}

fn result(standing: &Standing) -> String {
    RACE.scoring.show_result(standing.points, &standing.details)
}
