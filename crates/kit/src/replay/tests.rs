use tokio::time::{Instant, advance};

use super::*;
use crate::Dice;

/// Notes all that happens to it. Its ticks fall between whole milliseconds.
#[derive(Debug, Default, PartialEq)]
struct Diary {
    ticks: u32,
    inputs: Vec<(u32, Duration, Input)>,
}

impl Rules for Diary {
    type Event = ();

    fn due(&self) -> Option<Duration> {
        Some(Duration::from_micros(7_300) * (self.ticks + 1))
    }

    fn tick(&mut self, _: &mut impl FnMut(&Self, ())) {
        self.ticks += 1;
    }

    fn input(&mut self, now: Duration, input: Input, _: &mut impl FnMut(&Self, ())) -> bool {
        self.inputs.push((self.ticks, now, input));
        true
    }
}

async fn played(seed: u64, steps: usize) -> (Live<Diary>, Recording) {
    let (mut live, mut dice) = (Live::new(Diary::default()), Dice::new(seed));
    for _ in 0..steps {
        advance(Duration::from_micros(dice.below(20_000) as u64)).await;
        // It may be from before a resume, or before the time that was last given.
        let a_moment_ago = Instant::now() - Duration::from_micros(dice.below(30_000) as u64);
        match dice.below(10) {
            0 => live.pause(&mut |_, ()| {}),
            1..4 => live.resume(),
            4 => live.catch_up(a_moment_ago, &mut |_, ()| {}),
            _ => {
                let input = dice.pick(&[0, 6, 7, 200, Input::MAX]).unwrap();
                live.input(a_moment_ago, *input, &mut |_, ()| {});
            }
        }
    }
    let recording = live.finish(1, seed, |_| "options");
    (live, recording)
}

#[tokio::test(start_paused = true)]
async fn a_rerun_meets_every_tick_and_input_in_the_same_order_at_any_pace() {
    for seed in 0..20 {
        let (live, recording) = played(seed, 300).await;
        let stored = Recording::from_bytes(&recording.to_bytes().unwrap()).unwrap();
        assert_eq!(stored, recording);
        let mut at_once = Rerun::new(Diary::default(), &stored);
        at_once.advance(Duration::MAX, &mut |_, ()| {});
        let mut by_steps = Rerun::new(Diary::default(), &stored);
        while let Some(time) = by_steps.next_change() {
            by_steps.advance(time, &mut |_, ()| {});
        }
        assert!(*at_once == *live && *by_steps == *live && live.ticks > 100);
    }
}

#[tokio::test(start_paused = true)]
async fn a_game_that_is_too_long_has_no_bytes() {
    assert_eq!(played(1, MOST_BYTES).await.1.to_bytes(), None);
}

#[tokio::test(start_paused = true)]
async fn damage_never_panics_and_newer_formats_and_rules_are_known_as_such() {
    let (recording, mut dice) = (played(1, 30).await.1, Dice::new(2));
    assert_eq!(recording.options(1), Ok("options".to_owned()));
    assert_eq!(recording.options::<String>(0), Err(Unreadable::Newer));
    assert_eq!(Recording::from_bytes(&[2, 0]), Err(Unreadable::Newer));
    let mut refused = 0;
    for _ in 0..2000 {
        let mut bytes = recording.to_bytes().unwrap();
        let at = dice.below(bytes.len());
        bytes[at] = dice.below(256) as u8;
        bytes.truncate(dice.below(2 * bytes.len()));
        match Recording::from_bytes(&bytes) {
            Ok(read) => Rerun::new(Diary::default(), &read).advance(Duration::MAX, &mut |_, ()| {}),
            Err(_) => refused += 1,
        }
    }
    assert!(refused > 100);
}
