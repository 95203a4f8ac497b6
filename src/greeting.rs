//! What a player has to be told on calling.

use std::sync::Arc;

use chrono::NaiveDate;
use kit::{DoorInfo, Standing, Week};
use rusqlite::Connection;

pub use crate::store::greetings::Overtaken;

use crate::badges::{self, Progress};
use crate::career::Career;
use crate::catalog::Doors;
use crate::clock::Calendar;
use crate::ids::PlayerId;
use crate::store::greetings::{self, Streak, Told};
use crate::store::happenings::{Happening, Kind};
use crate::store::{SqlResult, careers, visits};

#[derive(Clone)]
pub struct Greeting {
    player: PlayerId,
    pub streak: Streak,
    /// Whether the player has been here on an earlier day, and not yet today.
    pub is_back: bool,
    is_first_today: bool,
    is_newcomer: bool,
    /// What the player won last week, and has not been praised for.
    pub crowns: Vec<(Arc<DoorInfo>, Standing)>,
    pub overtaken: Vec<(Arc<DoorInfo>, Overtaken)>,
    pub badges: Vec<Progress>,
    /// The doors of which there is something to tell, and how much the player then knows.
    doors: Vec<Arc<DoorInfo>>,
    told: Told,
}

impl Greeting {
    /// For a call to the lobby that has `doors`, or straight to the door called `only`.
    pub fn read(
        db: &Connection,
        player: PlayerId,
        doors: &Doors,
        only: Option<&str>,
        calendar: &Calendar,
    ) -> SqlResult<Self> {
        let now = calendar.now();
        let (today, week) = (now.date_naive(), Week::at(now));
        let before = greetings::streak(db, player)?;
        let is_old = calendar
            .at_second(careers::joined(db, player)?)
            .date_naive()
            < today;
        let is_first_today = before.is_none_or(|before| before.day != today);
        let is_back = match only {
            Some(door) => visits::last_day(db, player, door)?
                .map_or(is_old && is_first_today, |day| day != today),
            None => is_old && is_first_today,
        };
        let mut greeting = Self {
            player,
            streak: Streak::after_call(before, today),
            is_back,
            is_first_today,
            is_newcomer: before.is_none() && !is_old,
            crowns: Vec::new(),
            overtaken: Vec::new(),
            badges: Vec::new(),
            doors: Vec::new(),
            told: Told::now(db, week)?,
        };
        let own = doors.only(|door| only.is_none_or(|only| door.info.name == only));
        let played = greetings::doors_played(db, player, week)?;
        for door in own
            .tables()
            .iter()
            .filter(|table| played.iter().any(|name| *name == table.name))
        {
            greeting.add_door(db, door, today)?;
        }
        // A whole career takes a while to read, so the board's badges are looked at once a day.
        let career = is_first_today
            .then(|| Career::read(db, doors, player, week))
            .transpose()?;
        let career = career.map(|career| Career {
            streak: Some(greeting.streak),
            ..career
        });
        greeting.badges = badges::progress(db, player, career.as_ref(), &own)?;
        greeting.badges.retain(Progress::is_new);
        Ok(greeting)
    }

    fn add_door(
        &mut self,
        db: &Connection,
        door: &Arc<DoorInfo>,
        today: NaiveDate,
    ) -> SqlResult<()> {
        let week = Week::of(today);
        let (told, before) = (Told::read(db, self.player, &door.name)?, self.count());
        if told.is_none_or(|told| told.week != week) {
            let crowns = careers::crowns(db, self.player, door, Some(week.previous()), week)?;
            self.crowns
                .extend(crowns.into_iter().map(|(_, line)| (door.clone(), line)));
        }
        let since = told.map_or(0, |told| told.game);
        let overtaken = greetings::overtaken(db, door, today, self.player, since)?;
        self.overtaken.extend(
            overtaken
                .into_iter()
                .map(|overtaken| (door.clone(), overtaken)),
        );
        if self.count() > before {
            self.doors.push(door.clone());
        }
        Ok(())
    }

    fn count(&self) -> usize {
        self.crowns.len() + self.overtaken.len() + self.badges.len()
    }

    pub fn is_worth_showing(&self) -> bool {
        self.is_back || self.count() > 0
    }

    /// Whether [`Self::store`] has anything to do.
    pub fn changes_anything(&self) -> bool {
        self.is_first_today || self.count() > 0
    }

    /// Counts the call, and notes that the player has been told.
    pub fn store(&self, db: &Connection) -> SqlResult<()> {
        let player = self.player;
        if self.is_newcomer && greetings::streak(db, player)?.is_none() {
            Happening::new(Kind::Joined, player, "", "").add(db, None)?;
        }
        greetings::set_streak(db, player, self.streak)?;
        self.doors
            .iter()
            .try_for_each(|door| self.told.store(db, player, &door.name))?;
        self.badges
            .iter()
            .try_for_each(|badge| badge.award(db, player, true))
    }
}
