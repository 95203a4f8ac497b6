//! The words that greet a clear or a spin. They stand beside the well, and never cover it.

use kit::art::{self, SMALL_LOGO_HEIGHT};
use kit::{Color, Rect, Screen, Style, thousands};

use crate::modern::rules::{CallOut, Feat, TSpin};

/// Words from the longest to the shortest, and their colour.
type Phrase = (Vec<String>, Color);

/// Draws the call-out, or blanks its area. As room runs short, the last lines are left out.
pub fn draw(screen: &mut Screen, area: Rect, call_out: Option<CallOut>, is_battle: bool) {
    screen.fill(area, ' ', Style::NORMAL);
    let Some(CallOut { feat, points, .. }) = call_out else {
        return;
    };
    let mut phrases = phrases(feat);
    let reward = match feat.attack() {
        _ if !is_battle => vec![
            format!("+{}", thousands(points.into())),
            format!("+{points}"),
        ],
        0 => Vec::new(),
        rows => vec![format!("Attack {rows}"), format!("Hit {rows}")],
    };
    phrases.push((reward, Color::Yellow));
    let is_great = feat.is_difficult() || feat.all_clear;
    let (first, color) = (
        phrases[0].0.first().cloned().unwrap_or_default(),
        phrases[0].1,
    );
    let is_large = is_great
        && screen.look().has_blocks()
        && area.height > SMALL_LOGO_HEIGHT + 1
        && art::small_logo_width(&first) <= area.width;
    let rows = phrases.len() + if is_large { SMALL_LOGO_HEIGHT } else { 0 };
    let mut rest = area.middle(area.width, rows);
    for (index, (wordings, ink)) in phrases.into_iter().enumerate() {
        let row;
        if index == 0 && is_large {
            (row, rest) = rest.split_top(SMALL_LOGO_HEIGHT);
            art::headline(screen, row, &first, color, Color::Blue);
            continue;
        }
        let fitting = wordings.iter().find(|words| words.len() <= area.width);
        let Some(words) = fitting.filter(|_| rest.height > 0) else {
            continue;
        };
        (row, rest) = rest.split_top(1);
        let mut style = ink.bright().ink();
        if index == 0 && is_great {
            style = Color::White.on(ink);
            screen.fill(row.middle(words.len() + 4, 1), ' ', style);
        }
        screen.text(row.center(words.len()), row.y, words, style);
    }
}

fn phrases(feat: Feat) -> Vec<Phrase> {
    let fixed = |words: &[&str], color| (words.iter().map(|&it| it.to_owned()).collect(), color);
    let mut phrases = Vec::new();
    if feat.all_clear {
        phrases.push(fixed(&["CLEAR!"], Color::Green));
    }
    match feat.spin {
        Some(TSpin::Full) => phrases.push(fixed(&["T-SPIN"], Color::Magenta)),
        Some(TSpin::Mini) => phrases.push(fixed(&["MINI SPIN", "MINI"], Color::Magenta)),
        None => {}
    }
    match feat.rows {
        0 => {}
        1 => phrases.push(fixed(&["Single"], Color::Gray)),
        2 => phrases.push(fixed(&["Double"], Color::Gray)),
        3 => phrases.push(fixed(&["Triple"], Color::Gray)),
        _ => phrases.push(fixed(&["TETRIS"], Color::Cyan)),
    }
    if feat.back_to_back {
        phrases.push(fixed(&["Back to back", "B2B"], Color::Red));
    }
    if feat.combo > 0 {
        let count = feat.combo;
        let wordings = [
            format!("Combo {count}"),
            format!("Combo{count}"),
            format!("x{count}"),
        ];
        phrases.push((wordings.into(), Color::Green));
    }
    phrases
}
