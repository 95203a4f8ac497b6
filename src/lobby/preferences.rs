//! What a caller can choose for the whole board: the terminal, and being watched.

use kit::widgets::{Choice, Field, confirm, options};
use kit::{Charset, Display, Ended, Look, Terminal};
use term::Session;

const DISPLAYS: [Display; 3] = [Display::Color, Display::Mono, Display::Plain];
const CHARSETS: [Charset; 3] = [Charset::Cp437, Charset::Utf8, Charset::Ascii];

/// Says whether the caller accepted the page, whose choices are then in force.
pub async fn edit(term: &mut Session) -> Result<bool, Ended> {
    let mut watchers = !term.refuses_watchers();
    let help = "Whether other callers may watch your games of tt and Letter Invaders.";
    let field = Field::toggle("Allow watchers", &mut watchers).help(help);
    let accepted = page(term, "Preferences", Some(field)).await?;
    if accepted {
        term.set_refuses_watchers(!watchers);
    }
    Ok(accepted)
}

pub async fn edit_terminal(term: &mut Terminal) -> Result<(), Ended> {
    page(term, "Terminal", None).await.map(drop)
}

/// Says whether the caller accepted.
async fn page(term: &mut Terminal, title: &str, more: Option<Field<'_>>) -> Result<bool, Ended> {
    let look = term.look();
    let mut display = DISPLAYS
        .iter()
        .position(|&known| known == look.display)
        .unwrap_or(0);
    let mut charset = CHARSETS
        .iter()
        .position(|&known| known == look.charset)
        .unwrap_or(0);
    let mut fields = vec![
        Field::pick("Display", &mut display, &["Colour", "Mono", "Plain text"])
            .help("Plain text has no escape codes at all. It suits screen readers and printers."),
        Field::pick(
            "Characters",
            &mut charset,
            &["CP437 (BBS)", "UTF-8", "ASCII"],
        )
        .help("If boxes look like letters or question marks, try another."),
    ];
    if let Some(field) = more {
        fields.push(field);
    }
    let accepted = options(term, title, "Save", &mut fields).await? == Choice::Accept;
    if accepted {
        try_look(term, Look::new(DISPLAYS[display], CHARSETS[charset])).await?;
    }
    Ok(accepted)
}

/// The wrong character set makes every screen unreadable, so a new one has to be confirmed.
async fn try_look(term: &mut Terminal, look: Look) -> Result<(), Ended> {
    let before = term.look();
    term.set_look(look);
    if look.has_blocks() && look.charset != before.charset {
        term.new_screen();
        if !confirm(term, "Is this a row of shaded blocks? ░▒▓█▓▒░", false).await? {
            term.set_look(Look::new(look.display, before.charset));
        }
    }
    Ok(())
}
