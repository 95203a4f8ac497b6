//! A further game of a real-time door, with a page, options and tables of its own.

use async_trait::async_trait;
use term::prefetched;

use super::{Deal, MENU_WIDTH, Page, ResultPage, ask_again, show_text};
use crate::art::{self, LOGO_HEIGHT, SMALL_LOGO_HEIGHT};
use crate::widgets::{Choice, Menu, hints, title_bar};
use crate::{Color, DoorInfo, Ended, Host, Line, Query, Rect, Screen, Standing, Terminal};

const MENU_ROWS: usize = 6;

/// A mode, with the options that one caller has chosen. See [`super::ArcadeGame`] for the items
/// that the two share.
#[async_trait]
pub trait ArcadeMode: Send {
    const INSTRUCTIONS: &str;
    const RESULT_ROWS: usize = 0;

    fn table(&self) -> &'static DoorInfo;

    /// What the game is, in one short sentence.
    fn blurb(&self) -> &'static str;

    /// Draws in the rows that are spare at the foot of its page.
    fn decorate(screen: &mut Screen, spare: Rect);

    async fn options(&mut self, term: &mut Terminal, host: &dyn Host) -> Result<Choice, Ended>;

    async fn play(
        &mut self,
        term: &mut Terminal,
        host: &dyn Host,
        deal: Deal,
    ) -> Result<ResultPage, Ended>;
}

/// Runs a mode, from its own page until the caller goes back.
pub async fn visit_mode<M: ArcadeMode>(
    mut mode: M,
    term: &mut Terminal,
    host: &dyn Host,
) -> Result<(), Ended> {
    let (mut page, table) = (Page::Title, mode.table());
    loop {
        page = match page {
            Page::Exit => return Ok(()),
            Page::Game => {
                let result = prefetched(mode.play(term, host, Deal::classic(host))).await?;
                Box::pin(ask_again(
                    result,
                    M::RESULT_ROWS,
                    page,
                    "{Q} Back",
                    table,
                    term,
                    host,
                ))
                .await?
            }
            Page::Options => match mode.options(term, host).await? {
                Choice::Accept => Page::Game,
                Choice::Back => Page::Title,
            },
            // Boxed, so that a caller in a game does not carry room for these pages.
            other => Box::pin(browse::<M>(other, table, mode.blurb(), term, host)).await?,
        };
    }
}

/// Shows a page between games, and returns the next. A page of text leads to the mode's own.
async fn browse<M: ArcadeMode>(
    page: Page,
    table: &DoorInfo,
    blurb: &str,
    term: &mut Terminal,
    host: &dyn Host,
) -> Result<Page, Ended> {
    show_text(page, table, M::INSTRUCTIONS, term, host).await?;
    // The page can do without its leader, and the table's own page says what is wrong.
    let query = Query::current(table, host.now().date_naive(), 1);
    let standings = host.standings(query).await.unwrap_or_default();
    let backdrop = |screen: &mut Screen| {
        let (menu, spare) = draw(screen, table, blurb, standings.top.first());
        M::decorate(screen, spare);
        menu
    };
    Menu::new(&*table.title)
        .intro(blurb)
        .item('P', "Play", Page::Game)
        .item('O', "Options", Page::Options)
        .item('I', "Instructions", Page::Instructions)
        .item('S', "This week's scores", Page::Weekly)
        .item('A', "All-time scores", Page::AllTime)
        .item('Q', "Back", Page::Exit)
        .run(term, backdrop)
        .await
}

/// Returns the place for the menu, and the spare rows under it. The menu gets its rows first, then
/// the words, then the name, and then the frame and the gaps.
fn draw(
    screen: &mut Screen,
    table: &DoorInfo,
    blurb: &str,
    leader: Option<&Standing>,
) -> (Rect, Rect) {
    title_bar(screen, &table.title);
    let (area, theme) = (hints(screen, "{Enter} Go   {Q} Back"), screen.theme());
    let mut words = Line::new(theme.strong, blurb).wrap(area.width);
    if let Some(leader) = leader {
        let line = Line::new(theme.key, leader.who(area.width.clamp(32, 50) - 20))
            .then(theme.text, " leads: ")
            .then(theme.key, table.scoring.show(leader.points));
        words.extend(line.wrap(area.width));
    }
    let mut spare = area.height.saturating_sub(MENU_ROWS + words.len());
    let mut take = |choices: &[usize]| {
        let rows = *choices.iter().find(|&&rows| rows <= spare).unwrap_or(&0);
        spare -= rows;
        rows
    };
    let name_rows = take(&[LOGO_HEIGHT, SMALL_LOGO_HEIGHT, 1]);
    let (frame_rows, gaps) = (take(&[2]), [take(&[1]), take(&[1]), take(&[1])]);
    let (name, rest) = area
        .split_top(gaps[0] + spare.saturating_sub(4) / 2)
        .1
        .split_top(name_rows);
    let (text, rest) = rest.split_top(gaps[1]).1.split_top(words.len());
    let (panel, below) = rest.split_top(gaps[2]).1.split_top(MENU_ROWS + frame_rows);
    let headline = table.mode_name().unwrap_or_default().to_uppercase();
    art::headline(screen, name, &headline, Color::Cyan, theme.base);
    screen.paragraphs(text, &words);
    if frame_rows > 0 {
        art::panel(screen, panel.middle(MENU_WIDTH + 8, panel.height), "");
    }
    (panel.middle(MENU_WIDTH + 4, MENU_ROWS), below)
}
