//! Giving each entry of a menu a key that never moves.

use crate::config::{CATEGORY_KEYS, LOBBY_KEYS, hides};
use crate::store::lobby_keys::ChosenKey;

/// The lobby's single keys, less those of the board's own items and the built-in doors.
const LOBBY_SPARES: &str = "123456789ABDEGIJKMRUXYZ";
/// In the lobby, the keys beyond those begin with this.
const LOBBY_OVERFLOW: char = '0';

/// One entry that needs a key.
pub(super) struct Claim<'a> {
    /// What its key is stored under.
    pub entry: String,
    /// The sysop's choice, which always holds.
    pub own: Option<&'a str>,
    /// A built-in door's, which holds unless the sysop has given it away.
    pub built_in: Option<char>,
    /// The key that a new entry gets if it is free.
    pub liked: Option<char>,
}

/// The keys for `claims`, in their order, and those of them that are to be stored. A key is
/// empty only if the menu has run out, after more than 300. The entries that are
/// `switched_off` have their stored keys kept for them.
pub(super) fn assign(
    menu: &str,
    claims: &[Claim],
    stored: &[ChosenKey],
    switched_off: &[String],
) -> (Vec<String>, Vec<ChosenKey>) {
    let stored = Vec::from_iter(stored.iter().filter(|chosen| chosen.menu == menu));
    let reserved = if menu.is_empty() {
        LOBBY_KEYS
    } else {
        CATEGORY_KEYS
    };
    let is_free = |keys: &[Option<String>], key: &str| {
        !key.starts_with(|ch| reserved.contains(ch))
            && !keys.iter().flatten().any(|taken| hides(taken, key))
    };
    let mut keys = Vec::from_iter(claims.iter().map(|claim| claim.own.map(String::from)));
    let built_in = |claim: &Claim| claim.built_in.map(String::from);
    let as_before = |claim: &Claim| {
        let chosen = stored.iter().find(|chosen| chosen.entry == claim.entry)?;
        Some(chosen.key.clone())
    };
    for wanted in [&built_in as &dyn Fn(&Claim) -> _, &as_before] {
        for (index, claim) in claims.iter().enumerate() {
            if keys[index].is_none() {
                keys[index] = wanted(claim).filter(|key| is_free(&keys, key));
            }
        }
    }

    // A door that has left the config may come back too, but short keys matter more.
    let was_used = |key: &String| stored.iter().any(|chosen| hides(&chosen.key, key));
    let kept = stored.iter().filter(|it| switched_off.contains(&it.entry));
    let kept = Vec::from_iter(kept.map(|chosen| &chosen.key));
    let mut spares = spares(menu);
    spares.sort_by_cached_key(|key| (kept.contains(&key), key.len(), was_used(key)));
    let mut chosen = Vec::new();
    for (index, claim) in claims.iter().enumerate() {
        if keys[index].is_some() {
            continue;
        }
        let liked = claim.liked.map(String::from).filter(|key| !was_used(key));
        let found = liked.iter().chain(&spares).find(|key| is_free(&keys, key));
        keys[index] = found.cloned();
        chosen.extend(found.map(|key| ChosenKey {
            menu: menu.to_owned(),
            entry: claim.entry.clone(),
            key: key.clone(),
        }));
    }
    (
        keys.into_iter().map(Option::unwrap_or_default).collect(),
        chosen,
    )
}

/// Letters, then 10 to 99, then 1A to 9Z. None is the start of another.
fn spares(menu: &str) -> Vec<String> {
    let letters = || ('A'..='Z').filter(|&letter| !CATEGORY_KEYS.contains(letter));
    let pairs = (1..=9).flat_map(|digit| letters().map(move |letter| format!("{digit}{letter}")));
    let numbers = (10..=99).map(|number: u8| number.to_string());
    let keys = letters().map(String::from).chain(numbers).chain(pairs);
    if !menu.is_empty() {
        return keys.collect();
    }
    let overflow = keys.map(|key| format!("{LOBBY_OVERFLOW}{key}"));
    LOBBY_SPARES
        .chars()
        .map(String::from)
        .chain(overflow)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn claim(entry: impl ToString) -> Claim<'static> {
        Claim {
            entry: entry.to_string(),
            own: None,
            built_in: None,
            liked: None,
        }
    }

    #[test]
    fn three_hundred_doors_have_keys_of_which_none_hides_another() {
        for (menu, longest) in [("", 3), ("games", 2)] {
            let (keys, _) = assign(menu, &Vec::from_iter((0..300).map(claim)), &[], &[]);
            for (index, key) in keys.iter().enumerate() {
                assert!(
                    (1..=longest).contains(&key.len()) && !key.starts_with('Q'),
                    "{key}"
                );
                assert!(
                    !keys[..index].iter().any(|other| hides(other, key)),
                    "{key}"
                );
            }
        }
    }

    #[test]
    fn no_key_moves_when_doors_come_and_go() {
        let (keys, mut stored) = assign("", &["b", "c", "d"].map(claim), &[], &[]);
        assert_eq!(keys, ["1", "2", "3"]);
        let (keys, chosen) = assign("", &["a", "c", "d"].map(claim), &stored, &[]);
        assert_eq!(keys, ["4", "2", "3"]);
        stored.extend(chosen);
        let (keys, chosen) = assign("", &["a", "b", "c", "d"].map(claim), &stored, &[]);
        assert_eq!((keys.concat().as_str(), chosen.len()), ("4123", 0));
    }

    #[test]
    fn the_sysops_key_moves_only_the_door_that_had_it() {
        let letters = || Claim {
            built_in: Some('L'),
            ..claim("letters")
        };
        let (keys, stored) = assign("", &[letters(), claim("a"), claim("b")], &[], &[]);
        assert_eq!(keys, ["L", "1", "2"]);
        let own = |key| Claim {
            own: Some(key),
            ..claim(key)
        };
        let claims = [letters(), claim("a"), claim("b"), own("L"), own("1X")];
        assert_eq!(
            assign("", &claims, &stored, &[]).0,
            ["3", "4", "2", "L", "1X"]
        );
    }
}
