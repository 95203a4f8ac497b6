//! The operands and switches of a file command.

use super::error::{CommandError, Outcome};
use super::parse;

pub struct Arguments {
    pub operands: Vec<String>,
    switches: Vec<String>,
}

impl Arguments {
    /// Refuses any switch that is not `known`. A slash always begins a switch, so to pass over one
    /// would make `DATA/OLD.TMP` mean all of `DATA`.
    pub fn parse(tail: &str, known: &[&str]) -> Outcome<Self> {
        let (mut operands, mut switches) = (Vec::new(), Vec::new());
        for word in parse::words(&tail.replace('"', "")) {
            let mut parts = word.split('/');
            operands.extend(
                parts
                    .next()
                    .filter(|part| !part.is_empty())
                    .map(str::to_owned),
            );
            switches.extend(parts.map(str::to_ascii_uppercase));
        }
        match switches
            .iter()
            .find(|switch| !known.contains(&switch.as_str()))
        {
            Some(unknown) => Err(CommandError::InvalidSwitch(unknown.clone())),
            None => Ok(Self { operands, switches }),
        }
    }

    pub fn has(&self, switch: &str) -> bool {
        self.switches.iter().any(|given| given == switch)
    }

    pub fn exactly<const N: usize>(&self) -> Outcome<&[String; N]> {
        self.operands
            .as_slice()
            .try_into()
            .or(Err(if self.operands.len() < N {
                CommandError::TooFewParameters
            } else {
                CommandError::TooManyParameters
            }))
    }

    /// The only operand, which is empty if there is none.
    pub fn optional(&self) -> Outcome<&str> {
        match &*self.operands {
            [] => Ok(""),
            [only] => Ok(only),
            _ => Err(CommandError::TooManyParameters),
        }
    }
}
