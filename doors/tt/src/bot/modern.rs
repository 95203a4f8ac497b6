//! A player of the modern games and of battles, with the default keys.

use kit::testing::Emulator;
use kit::{Color, Dice, Size};

use crate::modern::options::{COMMANDS, Command, Keys};
use crate::modern::planner::{Plan, Taste};
use crate::modern::rules::{Action, Piece, Pile};
use crate::modern::view::{Layout, MOST_RIVALS};
use crate::rules::Kind;
use crate::view::places;

/// Plays a marathon, a sprint or any seat of a battle. Use one for each game.
#[derive(Debug, Default)]
pub struct ModernBot {
    /// What the screen gave as Pieces when the last one was steered.
    steered: Option<u32>,
    is_aggressive: bool,
}

impl ModernBot {
    /// One that builds for four rows at once, and so sends much garbage. The default one only
    /// keeps its pile low.
    pub fn aggressive() -> Self {
        Self {
            is_aggressive: true,
            ..Self::default()
        }
    }

    /// The keys to send now: all those for a piece when it first shows, and otherwise none.
    /// Its pace is that at which it is asked.
    pub fn keys(&mut self, screen: &Emulator) -> String {
        let Some(layout) = layout(screen) else {
            return String::new();
        };
        let pieces = modern_figure(screen, "Pieces");
        let is_counting = || pieces == Some(0) && screen.find("Get ready").is_some();
        let seen = (pieces != self.steered && !is_counting()).then(|| read(screen, &layout));
        let Some((pile, piece)) = seen.flatten() else {
            return String::new();
        };
        self.steered = pieces;
        let taste = Taste {
            builds: self.is_aggressive,
            error: 0,
        };
        let mut plan = Plan::new(&pile, piece, None, taste, &mut Dice::new(0));
        let mut keys = String::new();
        loop {
            let action = plan.next_action();
            let index = COMMANDS.iter().position(|it| it.0 == Command::Act(action));
            keys.extend(index.map(|index| Keys::default().0[index]));
            if action == Action::HardDrop {
                return keys;
            }
        }
    }
}

/// The number that goes with `Score`, `Rows`, `Pieces`, `Sent` or the like in a modern game.
pub fn modern_figure(screen: &Emulator, label: &str) -> Option<u32> {
    let layout = layout(screen)?;
    let area = layout.figures;
    let row = |y| String::from_iter((area.x..area.right()).map(|x| screen.cell(x, y).ch()));
    let text = Vec::from_iter((area.y..area.bottom()).map(row)).join(" ");
    text.split_once(label)?
        .1
        .split_whitespace()
        .next()?
        .parse()
        .ok()
}

/// The squares of the player's own well that the falling piece takes, as columns and rows.
pub fn modern_piece(screen: &Emulator) -> Vec<(i8, i8)> {
    let Some(layout) = layout(screen) else {
        return Vec::new();
    };
    Vec::from_iter(places().filter(|&at| look(screen, &layout, at) == Seen::Falling))
}

/// The layout of the game that is showing, if one is. It depends on the number of rivals, but
/// wherever its headings agree, so does the player's own well.
fn layout(screen: &Emulator) -> Option<Layout> {
    let mut layouts = (0..=MOST_RIVALS).map(|rivals| Layout::new(Size::STANDARD, rivals));
    layouts.find(|layout| {
        let (hold, next) = (layout.hold, layout.next);
        let is_at = |x, y, word: &str| {
            (x..)
                .zip(word.chars())
                .all(|(x, ch)| screen.cell(x, y).ch() == ch)
        };
        is_at(hold.center(4), hold.y, "Hold") && is_at(next.center(4), next.y, "Next")
    })
}

#[derive(PartialEq, Eq)]
enum Seen {
    Free,
    Falling,
    Taken,
    /// A row that is vanishing.
    Lit,
}

fn look(screen: &Emulator, layout: &Layout, (x, y): (i8, i8)) -> Seen {
    let (column, row) = layout.shaft.place(x, y).unwrap_or_default();
    let pair = [column, column + 1].map(|x| screen.cell(x, row).ch());
    let style = screen.cell(column, row).style();
    match pair {
        [' ' | '░' | ':', _] => Seen::Free,
        ['▓', '▓'] | ['=', '='] => Seen::Lit,
        _ if style.foreground().is_bright() && style.background() == Color::Black => Seen::Falling,
        _ => Seen::Taken,
    }
}

fn read(screen: &Emulator, layout: &Layout) -> Option<(Pile, Piece)> {
    let (mut pile, mut falling) = (Pile::default(), Vec::new());
    for at in places() {
        match look(screen, layout, at) {
            Seen::Free => {}
            Seen::Falling => falling.push(at),
            Seen::Taken => pile.set(at, Kind::O),
            Seen::Lit => return None,
        }
    }
    // A piece that has not been steered still has the orientation in which it entered.
    let &(x, y) = falling.first()?;
    let mut aligned = Kind::ALL.into_iter().map(Piece::new).map(|piece| {
        let first = piece.squares()[0];
        piece.moved(x - first.0, y - first.1)
    });
    Some((pile, aligned.find(|piece| piece.squares()[..] == falling)?))
}
