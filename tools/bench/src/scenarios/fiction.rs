//! Memory for each caller who is in the middle of a story.

use std::net::SocketAddr;
use std::sync::Arc;

use anyhow::Result;

use super::Plan;
use crate::board::Board;
use crate::caller::{Caller, Screen};
use crate::crowd::for_each;
use crate::figures::growth_each;
use crate::report::{Target, heading, judged};

/// The key of the story after the built-in one.
pub const ADDED_STORY: &str = "2";
/// Enough to fill the screen and the undo history.
const TURNS: usize = 60;
const MORE: &str = "[MORE]";

pub async fn run(plan: &Plan) -> Result<()> {
    let (size, story) = (plan.callers / 10, &plan.story);
    let commands = story.all_but_the_end().iter().take(TURNS);
    let commands: Arc<[String]> = commands.cloned().collect();
    let (turns, name) = (commands.len(), story.name());
    heading(&format!("{size} callers, {turns} turns into {name}"));
    let board = Board::new(&plan.binary, size).await?;
    board.add_story(&story.file)?;
    let server = board.serve().await?;
    let idle = server.memory()?;
    let mut readers = Vec::new();
    let play = |number| play(server.address, number, commands.clone());
    for_each(0..size, play, |reader| readers.push(reader)).await?;
    let each = growth_each(idle, server.memory()?, size);
    judged("Memory for each caller", each, "KiB", Target::AtMost(96.0));
    Ok(())
}

/// Calls, and stops at the menu of stories.
pub async fn arrive(address: SocketAddr, number: usize) -> Result<Caller> {
    let mut caller = Caller::log_in(address, number).await?;
    caller.ask("f", "Saved games").await?;
    Ok(caller)
}

async fn play(address: SocketAddr, number: usize, commands: Arc<[String]>) -> Result<Caller> {
    let mut caller = arrive(address, number).await?;
    read_on(&mut caller, ADDED_STORY).await?;
    for command in commands.iter() {
        caller.send(command).await?;
        let echoed = |screen: &Screen| screen.before_cursor().ends_with(command);
        caller.wait_until(echoed).await?;
        read_on(&mut caller, "\r").await?;
    }
    Ok(caller)
}

/// Presses a key, and pages through what follows as far as the next prompt.
async fn read_on(caller: &mut Caller, mut key: &str) -> Result<()> {
    let at_prompt = |screen: &Screen| screen.before_cursor().trim() == ">";
    loop {
        let before = caller.screen.to_string();
        caller.send(key).await?;
        let at_more = |screen: &Screen| screen.shows(MORE) && screen.to_string() != before;
        let waits = |screen: &Screen| at_prompt(screen) || at_more(screen);
        caller.wait_until(waits).await?;
        if at_prompt(&caller.screen) {
            return Ok(());
        }
        key = " ";
    }
}
