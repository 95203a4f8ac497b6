//! Finding what is wrong with a door's settings before anything is run.

use std::io;
use std::path::Path;

use crate::{Channel, Program, dosbox, placeholders};

/// The setting at fault, and what to do about it.
type Problem = (&'static str, String);

const NEEDS_DOS: &str = "it needs channel = \"dos\"";
const SHELLS: [&str; 7] = ["sh", "ash", "bash", "dash", "fish", "ksh", "zsh"];

impl Program {
    /// All that would keep this door or its maintenance from running, each with the key
    /// that is at fault. This reads the disk.
    pub fn problems(&self) -> Vec<(&'static str, String)> {
        if self.remote.is_some() {
            return Vec::new();
        }
        let mut problems = self.shared_problems();
        problems.extend(self.command_problems());
        problems.extend(self.maintenance_problems());
        problems.extend(self.scoring_problem());
        problems
    }

    pub(crate) fn check_for_call(&self) -> io::Result<()> {
        refuse([self.shared_problems(), self.command_problems()].concat())
    }

    pub(crate) fn check_for_maintenance(&self) -> io::Result<()> {
        refuse([self.shared_problems(), self.maintenance_problems()].concat())
    }

    fn shared_problems(&self) -> Vec<Problem> {
        let mut problems = self.confinement_problems();
        if !self.folder.is_dir() && (self.folder.exists() || !self.makes_folder) {
            problems.push((
                "folder",
                format!("{} is not a folder", self.folder.display()),
            ));
        }
        if self.channel == Channel::Dosbox && dosbox::emulator(self).is_none() {
            problems.push((
                "channel",
                "DOSBox was not found; install dosbox or dosbox-x".into(),
            ));
        }
        for path in &self.old_paths {
            if self.channel != Channel::Dos {
                problems.push(("old_paths", NEEDS_DOS.into()));
            } else if !path.contains(":\\") || dos::Path::parse(path).is_err() {
                let fault = format!(r"{path} is not a full DOS path, such as 'C:\BBS\LORD'");
                problems.push(("old_paths", fault));
            }
        }
        for (name, value) in &self.environment {
            if name.is_empty() || name.contains(['=', '\0']) {
                problems.push(("environment", format!("{name:?} cannot name a variable")));
            }
            let faults = self.placeholder_faults(value);
            problems.extend(faults.map(|fault| ("environment", fault)));
        }
        problems
    }

    fn command_problems(&self) -> Vec<Problem> {
        let mut faults = Vec::from_iter(self.program_fault(&self.command));
        for word in self.command.iter().skip(1) {
            faults.extend(self.placeholder_faults(word));
        }
        if script_of(&self.command).is_some_and(|script| uses(script, "{name}")) {
            faults.push(
                "a shell would run {name} as code; pass it as an argument after the script".into(),
            );
        }
        let problems = faults.into_iter().map(|fault| ("command", fault));
        problems.chain(self.cleanup_problems()).collect()
    }

    fn cleanup_problems(&self) -> Vec<Problem> {
        if self.cleanup.is_empty() {
            return Vec::new();
        }
        if self.channel != Channel::Dos {
            return vec![("cleanup", NEEDS_DOS.into())];
        }
        let words = self.cleanup.iter();
        (words.flat_map(|word| self.placeholder_faults(word)))
            .chain(self.program_fault(&self.cleanup))
            .map(|fault| ("cleanup", fault))
            .collect()
    }

    /// A DOS door needs no telling, since its node's folder is always the same drive.
    fn scoring_problem(&self) -> Option<Problem> {
        let tells = |word: &String| {
            let ways = ["{score_file}", "{drop_folder}", "{drop}"];
            ways.iter().any(|way| uses(word, way))
        };
        let is_told = self.channel.is_dos()
            || self
                .command
                .iter()
                .chain(self.environment.values())
                .any(tells);
        let fix =
            "the door is not told where to write; add {score_file} to its command or environment";
        (self.is_scored && !is_told).then(|| ("scoring", fix.into()))
    }

    fn maintenance_problems(&self) -> Vec<Problem> {
        if self.maintenance.is_empty() {
            return Vec::new();
        }
        let placeholders = self
            .maintenance
            .iter()
            .flat_map(|word| placeholders::found_in(word));
        placeholders
            .map(|(_, word)| format!("{word} has no value when nobody is calling; remove it"))
            .chain(self.program_fault(&self.maintenance))
            .map(|fault| ("maintenance", fault))
            .collect()
    }

    fn program_fault(&self, words: &[String]) -> Option<String> {
        let Some(program) = words.first().filter(|word| !word.is_empty()) else {
            return Some("name the program to run".into());
        };
        if self.channel.is_dos() {
            return dos_command_fault(words, &self.folder);
        }
        if self.locate(program).is_some() {
            return None;
        }
        let advice = if program.contains(' ') {
            "give each argument as a string of its own"
        } else if program.starts_with('/') {
            "check the path and its permissions"
        } else {
            "give its full path, or begin with ./ for one in the door's folder"
        };
        Some(format!(
            "{program:?} is not a program that can be run; {advice}"
        ))
    }

    fn placeholder_faults(&self, template: &str) -> impl Iterator<Item = String> {
        placeholders::found_in(template).filter_map(|(_, word)| match word {
            "{drop}" if self.drop_file.is_none() => Some("{drop} needs a drop_file".into()),
            "{socket}" if self.channel != Channel::Socket => {
                Some("{socket} needs channel = \"socket\"".into())
            }
            "{score_file}" if !self.is_scored => {
                Some("{score_file} needs scoring = \"best\" or \"total\"".into())
            }
            "{name}" if self.channel.is_dos() => {
                Some("DOS would run {name} as code; the name is in the drop file".into())
            }
            _ if placeholders::KNOWN.contains(&word) => None,
            _ => Some(format!(
                "{word} is not a placeholder; use {}",
                placeholders::KNOWN.join(", ")
            )),
        })
    }
}

fn refuse(problems: Vec<Problem>) -> io::Result<()> {
    match problems.first() {
        Some((key, fault)) => Err(io::Error::other(format!("{key}: {fault}"))),
        None => Ok(()),
    }
}

/// Why DOS could not run `words` in `folder`. DOSBox would exit without a word.
fn dos_command_fault(words: &[String], folder: &Path) -> Option<String> {
    if let Some(word) = words.iter().find(|word| word.contains(char::is_control)) {
        return Some(format!(
            "{word:?} is not one line; put several commands in a .BAT file"
        ));
    }
    let program = words.first()?;
    let (stem, extension) = program.split_once('.').unwrap_or((program, ""));
    if stem.len() > 8 || extension.len() > 3 || program.contains(' ') {
        return Some(format!(
            "{program:?} is not a DOS name of up to 8 letters, a dot and 3 more; \
             rename the file, and give each argument as a string of its own"
        ));
    }
    let spellings = ["", ".com", ".exe", ".bat"].map(|extension| format!("{program}{extension}"));
    let mut entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
    let is_there = entries.any(|entry| {
        let name = entry.file_name();
        spellings
            .iter()
            .any(|spelling| name.eq_ignore_ascii_case(spelling))
    });
    (!is_there).then(|| {
        format!(
            "{program:?} is not in {}; name a .BAT, .COM or .EXE file there",
            folder.display()
        )
    })
}

fn uses(template: &str, placeholder: &str) -> bool {
    placeholders::found_in(template).any(|(_, word)| word == placeholder)
}

/// The script in a command such as `sh -c SCRIPT`.
fn script_of(words: &[String]) -> Option<&String> {
    let is_shell = |word: &String| SHELLS.iter().any(|shell| Path::new(word).ends_with(shell));
    words
        .iter()
        .skip_while(|word| !is_shell(word))
        .skip_while(|word| {
            !(word.starts_with('-') && !word.starts_with("--") && word.contains('c'))
        })
        .find(|word| !word.starts_with('-'))
}
