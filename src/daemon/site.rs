//! What the web's score pages show.

use chrono::NaiveDate;
use kit::{DoorInfo, Query, Standing, Week, async_trait};
use rusqlite::Connection;
use web::{DoorScores, Entry, News, Online, Scores, Unavailable, Winner};

use crate::chronicle;
use crate::ids::Who;
use crate::nodes::NodeTable;
use crate::settings::CurrentSettings;
use crate::store::{Store, StoreError, players, standings};

const PAST_WEEKS: usize = 8;
const NEWS_REPORTS: u32 = 12;
const MOST_ONLINE: usize = 500;

pub(super) struct Site {
    pub settings: CurrentSettings,
    pub store: Store,
    pub nodes: NodeTable,
}

impl Site {
    async fn news(&self) -> Result<Vec<News>, StoreError> {
        let settings = self.settings.get();
        let key = format!(
            "web news {} {}",
            settings.config.calendar.week(),
            settings.catalog.open.names()
        );
        let reading = self.store.read_shared(key, move |db| {
            let (doors, calendar) = (&settings.catalog.open, &settings.config.calendar);
            let reports = chronicle::latest(db, doors, calendar, None, NEWS_REPORTS)?.into_iter();
            Ok(Vec::from_iter(reports.map(|report| News {
                text: report.text(),
                at: report.at,
                door: report.door,
            })))
        });
        Ok(reading.await?.to_vec())
    }
}

#[async_trait]
impl web::Site for Site {
    fn name(&self) -> String {
        self.settings.get().config.board.name.clone()
    }

    async fn scores(&self) -> Result<Scores, Unavailable> {
        let settings = self.settings.get();
        let (today, ranked) = (
            settings.config.calendar.now().date_naive(),
            settings.catalog.open.ranked(),
        );
        let tops: Vec<_> = ranked
            .iter()
            .map(|door| (&door.info.name, door.top_scores))
            .collect();
        let reading = self
            .store
            .read_shared(format!("web {today} {tops:?}"), move |db| {
                let doors = ranked
                    .iter()
                    .map(|door| door_scores(db, &door.info, today, door.top_scores));
                doors.collect::<Result<Vec<_>, _>>()
            });
        let (doors, has_bbs) = (
            reading.await?.to_vec(),
            self.store.read(players::board_has_bbs).await?,
        );
        let everyone = self.nodes.list().await;
        let known = everyone.iter().filter(|on| on.who != Who::LoggingIn);
        let online = known.take(MOST_ONLINE).map(|on| Online {
            node: on.node.get().into(),
            name: on.who.name().to_owned(),
            tag: on.who.tag(has_bbs),
            doing: settings
                .catalog
                .location_title(on.door.as_deref())
                .to_owned(),
        });
        Ok(Scores {
            week: Week::of(today),
            doors,
            online: online.collect(),
            news: self.news().await?,
        })
    }
}

fn door_scores(
    db: &Connection,
    door: &DoorInfo,
    today: NaiveDate,
    top: usize,
) -> rusqlite::Result<DoorScores> {
    let entry = |standing: Standing| Entry {
        // Today's challenge is not for those who have yet to play it.
        replay: (standing.replay)
            .filter(|_| door.leaderboard_on(today).as_ref() != Some(&standing.leaderboard)),
        rank: standing.rank,
        name: standing.name,
        tag: standing.tag,
        leaderboard: Some(standing.leaderboard).filter(|name| !name.is_empty()),
        score: standing.points,
        shown: door.scoring.show_result(standing.points, &standing.details),
    };
    let winner = |(week, standing)| Winner {
        week,
        entry: entry(standing),
    };
    let modes = door
        .modes
        .iter()
        .map(|mode| door_scores(db, mode, today, top));
    let modes = modes.collect::<Result<_, _>>()?;
    let top = standings::top(db, door, &Query::current(door, today, top))?;
    let winners = standings::past_winners(db, door, Week::of(today), PAST_WEEKS, usize::MAX)?;
    Ok(DoorScores {
        door: door.door_name().to_owned(),
        mode: door.mode_name().map(str::to_owned),
        modes,
        title: door.title.to_string(),
        leaderboard_heading: door.scoring.leaderboard,
        top: top.into_iter().map(|line| entry(line.standing)).collect(),
        winners: winners.into_iter().map(winner).collect(),
    })
}
