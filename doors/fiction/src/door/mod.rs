//! The door as a caller meets it: the title page with its stories, and the pages behind that.

mod art;
mod best_score;
mod framed;
mod options;
mod pager;
mod place;
mod quitting;
mod race;
mod race_pages;
mod saved_games;
mod storage;
mod visit;

use std::sync::Arc;

use kit::widgets::{self, Choice, Menu, scores};
use kit::{Allowed, Door, Ended, Host, Launch, Setting, Setup, Terminal, async_trait};

use crate::library::{Entry, Library};
use crate::slots::Quota;
use crate::{DOOR, local};
pub use best_score::merge;
use options::Options;
use pager::Pager;
use visit::Start;

const INSTRUCTIONS: &str = include_str!("../../content/instructions.txt");
const STORIES_PER_PAGE: usize = 6;
/// The lines of the title menu that follow the stories.
const OTHER_CHOICES: usize = 8;
/// The most columns that a story's title takes, which the narrowest window has, and the least.
const TITLE_WIDTH: usize = 25;
const LEAST_TITLE_WIDTH: usize = 17;

pub const MILLION_STEPS: Setting = Setting {
    key: "million_steps_per_turn",
    allowed: Allowed::Number(1..=100_000),
    default: 500,
    help: "A story that works longer than this without a prompt is ended as an endless loop",
};

pub struct Fiction {
    pub library: Arc<Library>,
    quota: Quota,
    patience: u64,
}

pub fn load(setup: &mut Setup) -> Arc<dyn Door> {
    Arc::new(Fiction {
        library: setup.content("stories", load_library),
        quota: Quota::from_setup(setup),
        patience: setup.value(&MILLION_STEPS).unsigned_abs() * 1_000_000,
    })
}

fn load_library(setup: &mut Setup) -> Arc<Library> {
    let library = Library::new(setup.folder.clone());
    for entry in library.scan() {
        for (file, problem) in &entry.problems {
            setup.warn(file, None, problem);
        }
    }
    for (file, problem) in library.passed_over() {
        setup.warn(&file, None, problem);
    }
    library
}

#[derive(Clone)]
enum Pick {
    Story(Arc<Entry>),
    MoreStories,
    Race,
    SavedGames,
    Weekly,
    AllTime,
    Instructions,
    Options,
    MachineOptions,
    Quit,
}

#[async_trait]
impl Door for Fiction {
    async fn play(&self, term: &mut Terminal, host: &dyn Host) -> Result<(), Ended> {
        let mut options: Options = kit::load_options(host).await;
        let mut page = None;
        // Each page is boxed, so that a caller holds only the one that they are on.
        while let Some((entry, start)) =
            Box::pin(self.choose(term, host, &mut options, &mut page)).await?
        {
            if let Ok(id) = &entry.id
                && options.story != *id
            {
                options.story = id.clone();
                kit::save_options(host, &options).await;
            }
            Box::pin(self.visit(term, host, &options, &entry, start)).await?;
        }
        Ok(())
    }

    async fn reminder(&self, host: &dyn Host) -> Option<String> {
        race::reminder(host).await
    }

    fn launch(self: Arc<Self>, args: &[String], piped: bool) -> Result<Launch, String> {
        if args.is_empty() && !piped {
            return Ok(Launch::whole(self));
        }
        Launch::with_flags(args, |args| local::launch(&self.library, args, piped))
    }
}

impl Fiction {
    /// Shows pages until the caller picks a story to play, or quits.
    async fn choose(
        &self,
        term: &mut Terminal,
        host: &dyn Host,
        options: &mut Options,
        page: &mut Option<usize>,
    ) -> Result<Option<(Arc<Entry>, Start)>, Ended> {
        let mut entries = self.library.entries().await;
        loop {
            let last = entries
                .iter()
                .position(|entry| entry.id.as_ref() == Ok(&options.story));
            let last = last.unwrap_or(0);
            let pager = Pager::new(
                entries.len(),
                STORIES_PER_PAGE,
                page.unwrap_or(last / STORIES_PER_PAGE),
            );
            let mut choice = Choice::Back;
            match title_page(term, host, &entries, &pager, last).await? {
                Pick::Story(entry) => return Ok(Some((entry, Start::Resume))),
                Pick::MoreStories => {
                    *page = Some(pager.next());
                    // The list stays as it is, so that no story moves from one page to another.
                    continue;
                }
                Pick::Race => {
                    if let Some(chosen) = race_pages::run(term, host, &entries).await? {
                        return Ok(Some(chosen));
                    }
                }
                Pick::SavedGames => {
                    if let Some(chosen) = saved_games::run(term, host, &entries, self.quota).await?
                    {
                        return Ok(Some(chosen));
                    }
                }
                Pick::Weekly => scores::show_weekly(term, host, &DOOR).await?,
                Pick::AllTime => scores::show_all_time(term, host, &DOOR).await?,
                Pick::Instructions => self.instructions(term).await?,
                Pick::Options => choice = options.edit_display(term, host).await?,
                Pick::MachineOptions => choice = options.edit_machine(term, host).await?,
                Pick::Quit => return Ok(None),
            }
            if choice == Choice::Accept {
                return Ok(Some((entries[last].clone(), Start::Resume)));
            }
            entries = self.library.entries().await;
        }
    }

    async fn instructions(&self, term: &mut Terminal) -> Result<(), Ended> {
        let text = INSTRUCTIONS
            .replace("$SLOTS", &self.quota.slots.to_string())
            .replace("$KILOBYTES", &(self.quota.bytes / 1024).to_string());
        widgets::instructions(term, &DOOR.title, &text).await
    }
}

/// `last` is the story that Enter plays, if it is on this page.
async fn title_page(
    term: &mut Terminal,
    host: &dyn Host,
    entries: &[Arc<Entry>],
    pager: &Pager,
    last: usize,
) -> Result<Pick, Ended> {
    let places = place::list(host).await.unwrap_or_default();
    let mut menu = Menu::new(&*DOOR.title).intro(art::MOTTO);
    for (key, entry) in pager.page(entries) {
        let remark = match &entry.id {
            Err(_) => "damaged",
            Ok(id) if places.iter().any(|place| place.story_id == *id) => "resume",
            Ok(_) => "begin",
        };
        let title = format!(
            "{:LEAST_TITLE_WIDTH$}",
            text::shorten(&entry.title, TITLE_WIDTH)
        );
        menu = menu
            .item(key, title, Pick::Story(entry.clone()))
            .detail(remark);
    }
    let mut menu = pager
        .offer_more(menu, "More stories", Pick::MoreStories)
        .item('R', "Weekly race", Pick::Race)
        .item('G', "Saved games", Pick::SavedGames)
        .item('S', "This week's scores", Pick::Weekly)
        .alias('T')
        .item('A', "All-time scores", Pick::AllTime)
        .item('I', "Instructions", Pick::Instructions)
        .item('O', "Options", Pick::Options)
        .item('Z', "Z-machine options", Pick::MachineOptions)
        .item('Q', "Quit", Pick::Quit)
        .default_item(pager.row_of(last).unwrap_or(0));
    let (board, rows) = (&host.board().name, pager.rows() + OTHER_CHOICES);
    menu.run(term, |screen| art::title(screen, board, rows))
        .await
}
