//! Turning a Synchronet command line, with its `%` specifiers, into a line of a batch file.

use dropfile::Format;

use crate::batch;
use crate::tree::{Tree, stem_and_extension};

/// The shell's own commands, as far as an ini has a use for them.
const BUILT_IN: [&str; 9] = [
    "CALL", "CD", "COPY", "DEL", "ECHO", "ERASE", "IF", "REN", "SET",
];

/// The commands of one batch file.
pub(super) struct Commands {
    drop_file: Option<Format>,
    /// The placeholders that the batch file has to be given, from `%1` on.
    pub arguments: Vec<&'static str>,
    /// The specifiers that were left out, as nothing here answers to them.
    pub unknown: Vec<String>,
    has_caller: bool,
}

impl Commands {
    pub(super) fn for_caller(drop_file: Option<Format>) -> Self {
        Self {
            drop_file,
            arguments: vec!["{node}"],
            unknown: Vec::new(),
            has_caller: true,
        }
    }

    pub(super) fn for_event() -> Self {
        Self {
            arguments: Vec::new(),
            has_caller: false,
            ..Self::for_caller(None)
        }
    }

    pub(super) fn translate(&mut self, command: &str) -> String {
        let (mut line, mut rest) = (String::new(), command.chars());
        while let Some(ch) = rest.next() {
            if ch != '%' {
                line.push(ch);
            } else if let Some(specifier) = rest.next() {
                match self.value(specifier.to_ascii_lowercase()) {
                    Some(value) => line += &value,
                    None => self.unknown.push(format!("%{specifier}")),
                }
            }
        }
        let line = line.trim();
        line.strip_prefix("./").unwrap_or(line).to_owned()
    }

    fn value(&mut self, specifier: char) -> Option<String> {
        let fixed = match specifier {
            '#' if self.has_caller => return self.argument("{node}"),
            // Synchronet pads this one to three digits.
            '*' if self.has_caller => return Some(format!("00{}", self.argument("{node}")?)),
            '1' => return self.argument("{user_number}"),
            't' => return self.argument("{seconds}"),
            'r' => return self.argument("{rows}"),
            'w' => return self.argument("{columns}"),
            'f' => return Some(format!(r"D:\{}", batch::drop_name(self.drop_file?))),
            '#' => "1",
            'n' | 'g' => r"D:\",
            's' => r"C:\",
            'b' | 'd' => "38400",
            'u' => "3F8",
            // This is ".exe" on Windows. DOS finds the program without it.
            '.' => "",
            '%' => "%%",
            _ => return None,
        };
        Some(fixed.to_owned())
    }

    fn argument(&mut self, placeholder: &'static str) -> Option<String> {
        if self.has_caller && !self.arguments.contains(&placeholder) {
            self.arguments.push(placeholder);
        }
        let index = self.arguments.iter().position(|it| *it == placeholder)?;
        Some(format!("%{}", index + 1))
    }
}

/// The file that a line runs on node 1, or else the name that no file answers to. It is `None`
/// for a command of the shell's.
pub(super) fn program(line: &str, tree: &Tree) -> Option<Result<String, String>> {
    let word = line.split([' ', '/']).next().unwrap_or_default();
    let word = word.replace("%1", "1").to_ascii_uppercase();
    let path = word.trim_start_matches(r"C:\").replace('\\', "/");
    let names = match stem_and_extension(&path).1 {
        "" => ["COM", "EXE", "BAT"]
            .map(|it| format!("{path}.{it}"))
            .into(),
        _ => vec![path],
    };
    let found = names.into_iter().find(|name| tree.file(name).is_some());
    (!BUILT_IN.contains(&&*word)).then(|| found.ok_or(word))
}
