//! The pages on which callers talk: the menu, lists of people, and the conversation itself.

mod conversation;
#[cfg(test)]
mod tests;
mod view;

use kit::widgets::Menu;
use kit::{Ended, Screen, Terminal};

pub use conversation::{Action, Conversation, Kind, Voice};

use super::scenery;

const TITLE: &str = "Talk";
/// Their keys have two digits.
const MOST_LISTED: usize = 99;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Reply,
    Send,
    Room,
    Page,
    Ignore,
    SwitchRefusing,
    Back,
}

/// What the talk menu shows.
pub struct Offer {
    /// Whom the caller would answer, and how many of their messages are new.
    pub reply: Option<(String, usize)>,
    /// How many are in the chat room, if there is one.
    pub in_room: Option<usize>,
    pub can_page: bool,
    pub refuses: bool,
}

/// How many messages are new, in words.
pub fn new_messages(count: usize) -> String {
    match count {
        1 => "1 new message".to_owned(),
        _ => format!("{count} new messages"),
    }
}

/// The bar starts on `last`.
pub async fn choose(
    term: &mut Terminal,
    art: Option<&Screen>,
    offer: &Offer,
    last: Option<Choice>,
) -> Result<Choice, Ended> {
    let mut items = Vec::new();
    let mut add = |key, label: &str, detail: &str, choice| {
        items.push((key, label.to_owned(), detail.to_owned(), choice));
    };
    if let Some((name, unread)) = &offer.reply {
        let detail = match unread {
            0 => "Go on talking".to_owned(),
            _ => new_messages(*unread),
        };
        add('R', &format!("Reply: {name}"), &detail, Choice::Reply);
    }
    add(
        'S',
        "Send a line",
        "To someone who is on, or for their next call",
        Choice::Send,
    );
    if let Some(count) = offer.in_room {
        let detail = match count {
            0 => "Nobody is there yet".to_owned(),
            1 => "1 is there now".to_owned(),
            _ => format!("{count} are there now"),
        };
        add('C', "Chat room", &detail, Choice::Room);
    }
    if offer.can_page {
        add('P', "Page the sysop", "Ring the console", Choice::Page);
    }
    add(
        'I',
        "Ignore list",
        "Those whom you would rather not hear",
        Choice::Ignore,
    );
    let (label, detail) = match offer.refuses {
        true => ("Messages: refused", "Only the sysop can reach you"),
        false => ("Messages: welcome", "Choose this to refuse them"),
    };
    add('M', label, detail, Choice::SwitchRefusing);
    let start = items.iter().position(|item| Some(item.3) == last);
    let rows = items.len() + 2;
    let menu = items
        .into_iter()
        .fold(Menu::new(TITLE), |menu, (key, label, detail, choice)| {
            menu.item(key, label, choice).detail(detail)
        });
    let mut menu = menu
        .gap()
        .item('Q', "Back", Choice::Back)
        .default_item(start.unwrap_or(0));
    menu.run(term, |screen| scenery::list_page(screen, TITLE, art, rows))
        .await
}

/// What was chosen from a list of people.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Picked {
    /// The one at this place.
    Listed(usize),
    /// The item that follows them.
    Other,
    Back,
}

/// A list of people to choose from.
pub struct List<'a> {
    pub title: &'a str,
    /// Each one's name, and a remark.
    pub people: Vec<(String, String)>,
    /// The key and label of one more item.
    pub other: Option<(char, &'a str)>,
}

impl List<'_> {
    pub fn menu(&self) -> Menu<Picked> {
        let digits = if self.people.len() > 9 { 2 } else { 1 };
        let mut menu = Menu::new(self.title);
        for (index, (name, remark)) in self.people.iter().enumerate().take(MOST_LISTED) {
            let key = format!("{:0digits$}", index + 1);
            menu = menu.item(key, name, Picked::Listed(index)).detail(remark);
        }
        menu = menu.gap().pin_the_rest();
        if let Some((key, label)) = self.other {
            menu = menu.item(key, label, Picked::Other);
        }
        menu.item('Q', "Back", Picked::Back)
    }

    /// Draws what is round the menu, and returns the menu's area.
    pub fn backdrop(&self, screen: &mut Screen, art: Option<&Screen>) -> kit::Rect {
        scenery::list_page(screen, self.title, art, self.people.len() + 3)
    }

    pub async fn pick(&self, term: &mut Terminal, art: Option<&Screen>) -> Result<Picked, Ended> {
        self.menu()
            .run(term, |screen| self.backdrop(screen, art))
            .await
    }
}

/// The room for a name in a list, which then keeps its tag.
pub fn name_width(term: &Terminal) -> usize {
    term.line_width().saturating_sub(10).clamp(8, 36)
}
