//! The three podiums: red, yellow and blue. The one whose turn it is has its lights on.

use kit::matches::Viewpoint;
use kit::{Color, Line, Rect, Screen, Style};

use crate::three::news::Event;
use crate::three::rules::{Podium, SEATS, Show};
use crate::words;

const COLORS: [Color; SEATS] = [Color::Red, Color::Brown, Color::Blue];
/// The rows of a podium's face: the name, the round's money and the total.
const FACE: usize = 3;
const WIDEST: usize = 24;

/// A contestant's name in their colour, in at most `width` characters.
pub fn name(view: &Viewpoint, seat: usize, width: usize) -> Line {
    // Even the bright blue of a PC is hard to read on black.
    let ink = [Color::LightRed, Color::Yellow, Color::LightCyan][seat % SEATS];
    Line::new(ink.ink(), who(view, seat, width))
}

fn who(view: &Viewpoint, seat: usize, width: usize) -> String {
    (view.lineup.get(seat)).map_or(String::new(), |contestant| contestant.who(width))
}

pub fn draw(screen: &mut Screen, area: Rect, show: &Show, view: &Viewpoint) {
    let gap = if area.width < SEATS * WIDEST { 1 } else { 2 };
    let width = (area.width.saturating_sub(2 * gap) / SEATS).min(WIDEST);
    let left = area.center(SEATS * width + 2 * gap);
    for (seat, podium) in show.podiums.iter().enumerate() {
        let stand = Stand {
            podium,
            seat,
            view,
            is_lit: seat == show.turn && show.news.event != Event::NobodySolves,
        };
        let place = Rect::new(left + seat * (width + gap), area.y, width, area.height);
        if place.height >= FACE && width > 4 {
            stand.draw(screen, place);
        }
    }
}

struct Stand<'a> {
    podium: &'a Podium,
    seat: usize,
    view: &'a Viewpoint<'a>,
    is_lit: bool,
}

impl Stand<'_> {
    fn draw(&self, screen: &mut Screen, area: Rect) {
        let (top, face) = area.split_bottom(FACE);
        let has_color = screen.look().has_color();
        let paper = match self.podium.left {
            None if has_color => COLORS[self.seat],
            _ => Color::Black,
        };
        let inside = match paper {
            Color::Black => self.outline(screen, area, face),
            _ => self.body(screen, top, face, paper),
        };
        let mut centered = |row: usize, text: &str, style: Style| {
            let text = text::fit(text, inside.width);
            screen.text(
                inside.center(text.chars().count()),
                face.y + row,
                text,
                style,
            );
        };
        let (name, style) = match (self.is_lit, has_color) {
            (true, true) => (self.marked_name(inside.width), Color::Yellow.on(paper)),
            (true, false) => (self.marked_name(inside.width), Style::REVERSE),
            (false, _) => (
                who(self.view, self.seat, inside.width),
                Color::White.on(paper),
            ),
        };
        centered(0, &name, style);
        let glow = if self.is_lit {
            Color::Yellow
        } else {
            Color::Gray
        };
        centered(1, &self.display(inside.width), glow.ink());
        let total = words::dollars(self.podium.banked);
        let totals = [format!("Total {total}"), format!("={total}"), total];
        centered(2, &fullest(totals, inside.width), Color::White.on(paper));
        if top.height > 0 && self.view.is_player && self.view.seat == self.seat {
            screen.text(top.center(5), top.y, " YOU ", Style::BOLD);
        }
    }

    /// The name of the contestant whose turn it is.
    fn marked_name(&self, width: usize) -> String {
        let name = who(self.view, self.seat, width - 1);
        match width - name.chars().count() {
            4.. => format!("» {name} «"),
            2.. => format!("»{name}«"),
            _ => format!("»{name}"),
        }
    }

    /// What the window in its front shows: the round's money and tokens, or where its caller is.
    fn display(&self, width: usize) -> String {
        let purse = self.podium.purse;
        let money = words::dollars(purse.money);
        let held = [(purse.free_spins > 0, " FREE"), (purse.has_time, " TIME")];
        let held = held.into_iter().filter(|it| it.0).map(|it| it.1);
        let forms = if self.podium.left.is_some() {
            ["has left", "gone", ""].map(String::from)
        } else if self.view.away.get(self.seat) == Some(&true) {
            [format!("{money} off line"), "off line".into(), "off".into()]
        } else {
            let marks = String::from_iter(held.clone().map(|token| &token[1..2]));
            [
                money.clone() + &String::from_iter(held),
                format!("{money} {marks}").trim_end().into(),
                money,
            ]
        };
        let window = width.saturating_sub(2).clamp(width.min(8), 14);
        format!("{:^window$}", fullest(forms, width))
    }

    /// A solid podium with lit edges. Returns the room for words.
    fn body(&self, screen: &mut Screen, top: Rect, face: Rect, paper: Color) -> Rect {
        screen.fill(face, ' ', Color::White.on(paper));
        let has_blocks = screen.look().has_blocks();
        let edge: &[char] = match (face.width, self.is_lit) {
            _ if !has_blocks => &[],
            (..14, _) => &[],
            (..20, true) => &['█'],
            (..20, false) => &['▒'],
            (_, true) => &['█', '▓', '▒'],
            (_, false) => &['▒', '░'],
        };
        for (step, &shade) in edge.iter().enumerate() {
            for x in [face.x + step, face.right() - 1 - step] {
                screen.fill(
                    Rect {
                        x,
                        width: 1,
                        ..face
                    },
                    shade,
                    paper.bright().on(paper),
                );
            }
        }
        screen.fill(
            top,
            if has_blocks { '▄' } else { '_' },
            paper.bright().ink(),
        );
        if self.is_lit {
            let bulb = if has_blocks { '■' } else { 'o' };
            screen.fill(top, ' ', Color::White.on(paper));
            for step in (0..top.width / 2).step_by(2) {
                let glow = [Color::White, Color::Yellow][step / 2 % 2].on(paper);
                for x in [top.x + step, top.right() - 1 - step] {
                    screen.fill(Rect { x, width: 1, ..top }, bulb, glow);
                }
            }
        }
        face.inset(edge.len(), 0)
    }

    /// A podium with no colour, which stands open on the floor. Returns the room for words.
    fn outline(&self, screen: &mut Screen, area: Rect, face: Rect) -> Rect {
        let ([left, right, across, down], style) = match self.podium.left {
            _ if self.is_lit => (['╔', '╗', '═', '║'], Style::BOLD),
            None => (['┌', '┐', '─', '│'], Style::NORMAL),
            Some(_) => (['┌', '┐', '─', '│'], Style::FAINT),
        };
        screen.fill(face, down, style);
        screen.fill(face.inset(1, 0), ' ', style);
        if area.height > FACE {
            screen.fill(area.row(0), across, style);
            screen.put(area.x, area.y, left, style);
            screen.put(area.right() - 1, area.y, right, style);
        }
        face.inset(1, 0)
    }
}

/// The first of `forms` that fits, or else the last.
fn fullest([long, short, shortest]: [String; 3], width: usize) -> String {
    let mut forms = [long, short].into_iter();
    forms.find(|form| form.len() <= width).unwrap_or(shortest)
}
