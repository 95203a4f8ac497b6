//! A stay in the chat room, for a caller or for the sysop.

use term::{Ended, Session};

use super::set_ignores;
use crate::clock::Calendar;
use crate::ids::Speaker;
use crate::lobby::talk::{self, Action, Conversation, Kind, List, Picked, Voice};
use crate::nodes::Node;
use crate::talk::{NAME_WIDTH, Refusal, RoomNews, Talk, Talker};

/// So many of those who spoke last can be ignored after they have left.
const LAST_SPEAKERS: usize = 20;

/// How `speaker` is shown to `reader`.
fn voice(talk: &Talk, speaker: &Speaker, reader: &Speaker) -> Voice {
    let name = talk.name(speaker, NAME_WIDTH);
    match speaker {
        Speaker::Sysop => Voice::Sysop,
        _ if speaker == reader => Voice::Own(name),
        Speaker::Player(player) => Voice::Caller(name, player.id.0 as usize),
        Speaker::Guest { node, .. } => Voice::Caller(name, node.index()),
    }
}

/// Adds to the page of `reader` a line that was said at that Unix time, or else now.
pub fn add_line(
    page: &mut Conversation,
    (talk, calendar): (&Talk, &Calendar),
    (speaker, reader): (&Speaker, &Speaker),
    at: Option<i64>,
    text: &str,
) {
    let now = calendar.now();
    let at = at.map_or(now, |at| calendar.at_second(at));
    page.add(voice(talk, speaker, reader), at, now, text);
}

/// Stays in the room until the caller, or with `None` the sysop, leaves it or is turned out.
pub async fn chat(
    term: &mut Session,
    talk: &Talk,
    calendar: &Calendar,
    caller: Option<(&Node, &Talker)>,
) -> Result<Result<(), Refusal>, Ended> {
    let (mut seat, earlier) = match talk.enter_room(caller).await {
        Ok(entered) => entered,
        Err(why) => return Ok(Err(why)),
    };
    let (talker, own) = (caller.map(|(_, talker)| talker), seat.speaker());
    let (mut page, mut speakers) = (Conversation::new(Kind::Room, "What is said"), Vec::new());
    let add =
        |page: &mut Conversation, speakers: &mut Vec<Speaker>, by: Speaker, at, text: &str| {
            add_line(page, (talk, calendar), (&by, &own), at, text);
            speakers.retain(|other| *other != by);
            speakers.insert(0, by);
            speakers.truncate(LAST_SPEAKERS);
        };
    page.can_ignore = talker.is_some();
    for line in earlier {
        add(&mut page, &mut speakers, line.by, Some(line.at), &line.text);
    }
    if let Some(Err(why)) = talker.map(|talker| talk.may_write(talker)) {
        page.note(why.to_string());
    }
    let outcome = loop {
        page.people = seat
            .inside()
            .map(|other| voice(talk, other, &own))
            .collect();
        tokio::select! {
            biased;
            news = seat.next() => match news {
                RoomNews::Said(by, text) => add(&mut page, &mut speakers, by, None, &text),
                RoomNews::Came(who) => page.note(format!("{} has come in.", voice(talk, &who, &own))),
                RoomNews::Left(who) => page.note(format!("{} has left.", voice(talk, &who, &own))),
                RoomNews::RecountDue => seat.recount().await,
                RoomNews::Closed => break Err(Refusal::SwitchedOff),
            },
            action = page.next(term) => match (action?, talker) {
                (Action::Say(line), _) => {
                    if let Err(why) = seat.say(&line).await {
                        page.refuse(term, line, &why.to_string());
                    }
                }
                (Action::Ignore, Some(talker)) => {
                    let others = speakers.iter().chain(seat.inside());
                    ignore_one(term, &mut page, talk, talker, others.cloned().collect()).await?;
                }
                (Action::Ignore | Action::Leave, _) => break Ok(()),
            },
        }
    };
    page.close(term);
    Ok(outcome)
}

async fn ignore_one(
    term: &mut Session,
    page: &mut Conversation,
    talk: &Talk,
    talker: &Talker,
    candidates: Vec<Speaker>,
) -> Result<(), Ended> {
    let mut others = Vec::new();
    for other in candidates {
        let may_ignore = other != Speaker::Sysop && other != *talker.speaker();
        if may_ignore && talker.hears(&other) && !others.contains(&other) {
            others.push(other);
        }
    }
    let width = talk::name_width(term);
    let list = List {
        title: "Ignore whom?",
        people: others
            .iter()
            .map(|other| (talk.name(other, width), String::new()))
            .collect(),
        other: None,
    };
    if let Picked::Listed(index) = list.pick(term, None).await?
        && set_ignores(term, talk, talker, &others[index], true).await?
    {
        let name = talk.name(&others[index], NAME_WIDTH);
        page.forget(&name);
        page.note(format!("You are ignoring {name}."));
    }
    Ok(())
}
