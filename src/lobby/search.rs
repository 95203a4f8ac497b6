//! Finding a door by typing part of its name.

use kit::widgets::{Entry, Input, Leave, Menu, hints, say, title_bar};
use kit::{Ended, Key, Rect, Screen, Terminal, Typing, art};

use super::menu::add_door;
use super::panels::Favourites;
use crate::catalog::{Directory, Listed};

const TITLE: &str = "Find a door";
const PROMPT: &str = "Find: ";
const NOTHING: &str = "No door is called that.";
const MAX_QUERY: usize = 24;
/// A lower page has no frame.
const FRAMED_ROWS: usize = 12;

/// `None` if the caller went back. Before anything is typed, the favourites come first.
pub async fn find<'a>(
    term: &mut Terminal,
    directory: &'a Directory,
    favourites: &Favourites<'a>,
) -> Result<Option<&'a Listed>, Ended> {
    let mut doors = Vec::from_iter(directory.doors());
    let liked = Vec::from_iter(favourites.recent.iter().chain(&favourites.popular));
    doors.sort_by_cached_key(|listed| {
        let place = liked.iter().position(|own| std::ptr::eq(**own, *listed));
        place.unwrap_or(usize::MAX)
    });
    if term.needs_lines() {
        return ask(term, &doors).await;
    }
    term.set_typing(Typing::Text);
    let found = as_typed(term, &doors).await;
    term.set_typing(Typing::Keys);
    found
}

async fn as_typed<'a>(
    term: &mut Terminal,
    doors: &[&'a Listed],
) -> Result<Option<&'a Listed>, Ended> {
    let mut input = Input::new(Entry::Text, MAX_QUERY);
    let (mut count, mut menu) = (doors.len(), menu_of(doors));
    loop {
        let screen = term.new_screen();
        let area = draw(screen, &input, count, doors.len());
        match count {
            0 => drop(screen.text(area.x + 1, area.y, NOTHING, screen.theme().faint)),
            _ => menu.draw(screen, area),
        }
        match term.key_or_redraw().await? {
            None => {}
            Some(key @ (Key::Char(_) | Key::Backspace | Key::Delete | Key::Esc | Key::Ctrl(_))) => {
                if input.press(key) == Some(Leave::Cancel) {
                    return Ok(None);
                }
                let found = matching(doors, &input.text);
                (count, menu) = (found.len(), menu_of(&found));
            }
            Some(key) => {
                if let Some(found) = menu.press(key, Some(area)) {
                    return Ok(found);
                }
            }
        }
    }
}

/// Draws all but the doors, and returns their area.
fn draw(screen: &mut Screen, input: &Input, found: usize, all: usize) -> Rect {
    title_bar(screen, TITLE);
    let (theme, area) = (screen.theme(), hints(screen, "{Enter} Play   {Esc} Back"));
    let margin = usize::from(area.height >= FRAMED_ROWS);
    let (top, list) = area.split_top(1 + 2 * margin);
    let row = top.inset(1, margin);
    screen.text(row.x, row.y, PROMPT, theme.strong);
    let field = row.split_left(PROMPT.len()).1.split_left(MAX_QUERY + 1).0;
    let cursor = input.draw(screen, field, theme.bar);
    screen.set_cursor(Some((cursor, field.y)));
    if margin > 0 {
        let title = match found == all {
            true => "Type part of a name".to_owned(),
            false => format!("{found} of {all} doors"),
        };
        art::panel(screen, list, &title);
    }
    list.inset(margin, margin)
}

async fn ask<'a>(term: &mut Terminal, doors: &[&'a Listed]) -> Result<Option<&'a Listed>, Ended> {
    let mut input = Input::new(Entry::Text, MAX_QUERY);
    if !input.ask(term, PROMPT).await? {
        return Ok(None);
    }
    let found = matching(doors, &input.text);
    if found.is_empty() {
        say(term, NOTHING);
        return Ok(None);
    }
    let mut menu = menu_of(&found).pin_the_rest().item('Q', "Back", None);
    menu.run(term, |screen| {
        draw(screen, &input, found.len(), doors.len())
    })
    .await
}

fn menu_of<'a>(doors: &[&'a Listed]) -> Menu<Option<&'a Listed>> {
    let add = |menu, &listed: &&'a Listed| add_door(menu, &listed.keys, listed, Some(listed));
    doors.iter().fold(Menu::new(TITLE), add)
}

/// The doors that have every word of `query`, the best match first.
fn matching<'a>(doors: &[&'a Listed], query: &str) -> Vec<&'a Listed> {
    let scored = doors.iter().filter_map(|&listed| {
        let (door, category) = (&listed.door.info, listed.door.placement.category.as_deref());
        let about = format!("{} {}", category.unwrap_or_default(), door.blurb);
        Some((distance(query, &door.name, &door.title, &about)?, listed))
    });
    let mut scored = Vec::from_iter(scored);
    scored.sort_by_key(|&(distance, _)| distance);
    scored.into_iter().map(|(_, listed)| listed).collect()
}

/// How far a door is from what was typed, from 0. Case, accents and punctuation do not count.
fn distance(query: &str, name: &str, title: &str, about: &str) -> Option<usize> {
    let (query, title) = (words(query), words(title));
    let names = [words(name).concat(), title.concat()];
    let (whole, about) = (query.concat(), words(about));
    let initials: String = title
        .iter()
        .filter_map(|word| word.chars().next())
        .collect();
    let begins_one =
        |words: &[String], typed: &String| words.iter().any(|word| word.starts_with(typed));
    let is_in_name = |typed: &String| names.iter().any(|name| name.contains(typed));
    let tests = [
        names.contains(&whole) && !whole.is_empty(),
        names.iter().any(|name| name.starts_with(&whole)),
        query.iter().all(|typed| begins_one(&title, typed)),
        initials.starts_with(&whole),
        query.iter().all(is_in_name),
        query
            .iter()
            .all(|typed| is_in_name(typed) || begins_one(&about, typed)),
    ];
    tests.into_iter().position(|passes| passes)
}

fn words(text: &str) -> Vec<String> {
    let plain = text::fold(text)
        .chars()
        .map(|ch| char::from(text::ascii(ch)))
        .collect::<String>();
    let words = plain.split(|ch: char| !ch.is_ascii_alphanumeric() && ch != '\'');
    words
        .map(|word| word.replace('\'', ""))
        .filter(|word| !word.is_empty())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_closer_match_comes_first() {
        let distance = |query| {
            distance(
                query,
                "lord",
                "Legend of the Red Dragon",
                "Role-playing Café life",
            )
        };
        let queries = ["LORD", "legend o", "drag red", "lotr", "agon", "red cafe"];
        assert_eq!(queries.map(distance), [0, 1, 2, 3, 4, 5].map(Some));
        assert_eq!(
            ["", "dragon blue", "ole"].map(distance),
            [Some(1), None, None]
        );
    }
}
