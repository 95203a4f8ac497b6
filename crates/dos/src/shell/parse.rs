//! The grammar of batch files and command lines.

use std::collections::BTreeMap;

use text::cp437;

/// Variables by name, in capitals.
pub type Environment = BTreeMap<String, String>;

/// A line is cut off here, before and after its variables are filled in.
const LONGEST_LINE: usize = 1024;

/// One command, without its redirections.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Statement {
    /// A blank line, a label or a remark.
    Nothing,
    If {
        negated: bool,
        condition: Condition,
        then: String,
    },
    For {
        variable: char,
        items: Vec<String>,
        body: String,
    },
    /// A built-in command or a program. The tail keeps the separator that began it.
    Command {
        name: String,
        tail: String,
    },
    SyntaxError,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Condition {
    Errorlevel(u32),
    Exists(String),
    Equal(String, String),
}

/// Where a command's input and output go.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Redirections {
    pub input: Option<String>,
    pub output: Option<String>,
    pub append: bool,
    /// The commands after a `|`.
    pub piped_to: Option<String>,
}

/// The lines of a batch file, however it was saved.
pub fn lines(bytes: &[u8]) -> Vec<String> {
    text::decode_dos(bytes).lines().map(shorten).collect()
}

pub fn shorten(line: &str) -> String {
    let end = line.char_indices().nth(LONGEST_LINE);
    line[..end.map_or(line.len(), |(at, _)| at)].to_owned()
}

/// The number of the line that holds a label. Only eight characters of a label count.
pub fn find_label(lines: &[String], label: &str) -> Option<usize> {
    let key = |text: &str| {
        let word = word(text.trim_start_matches(':')).0;
        (word.chars().take(8).collect::<String>()).to_ascii_uppercase()
    };
    let wanted = key(label.trim_start());
    let is_it = |line: &str| line.starts_with(':') && key(line) == wanted;
    lines.iter().position(|line| is_it(line.trim_start()))
}

/// Fills in `%0` to `%9` and `%NAME%`, and turns `%%` into `%`.
pub fn expand(line: &str, arguments: &[String], environment: &Environment) -> String {
    let mut expanded = String::new();
    let mut rest = line;
    while let Some((before, after)) = rest.split_once('%')
        && expanded.len() < LONGEST_LINE
    {
        expanded += before;
        rest = after;
        if let Some(digit) = after.chars().next().and_then(|ch| ch.to_digit(10)) {
            expanded += arguments.get(digit as usize).map_or("", String::as_str);
            rest = &after[1..];
        } else if let Some((name, after)) = after.split_once('%') {
            let value = environment.get(&name.to_ascii_uppercase());
            expanded += if name.is_empty() {
                "%"
            } else {
                value.map_or("", String::as_str)
            };
            rest = after;
        }
    }
    shorten(&(expanded + rest))
}

/// Takes the redirections out of a line.
pub fn redirections(line: &str) -> (String, Redirections) {
    let mut found = Redirections::default();
    let mut command = String::new();
    let mut quoted = false;
    let mut rest = line;
    while let Some(ch) = rest.chars().next() {
        rest = &rest[ch.len_utf8()..];
        quoted ^= ch == '"';
        if quoted || !matches!(ch, '<' | '>' | '|') {
            command.push(ch);
            continue;
        }
        if ch == '|' {
            found.piped_to = Some(rest.to_owned());
            break;
        }
        let append = rest.starts_with('>');
        rest = rest.trim_start_matches('>').trim_start();
        let end = rest.find(|ch| is_separator(ch) || matches!(ch, '<' | '>' | '|'));
        let (file, after) = rest.split_at(end.unwrap_or(rest.len()));
        rest = after;
        // Sysops who come from later systems write 2>&1, which would make a file named &1.
        if file.starts_with('&') {
            command.truncate(command.strip_suffix('2').unwrap_or(&command).len());
        } else if ch == '<' {
            found.input = Some(file.to_owned());
        } else {
            (found.output, found.append) = (Some(file.to_owned()), append);
        }
    }
    (command, found)
}

/// Whether a line is like `REM > FLAG`, which makes an empty file. Any other remark does nothing,
/// so that a command which was commented out cannot empty the file that it wrote.
pub fn is_redirected_remark(line: &str) -> bool {
    let (command, found) = redirections(line);
    let command = command.trim_matches(|ch| is_separator(ch) || ch == '@');
    command.eq_ignore_ascii_case("REM") && found.output.is_some() && found.piped_to.is_none()
}

pub fn statement(line: &str) -> Statement {
    let line = line.trim_start_matches(|ch| is_separator(ch) || ch == '@');
    let end = line.find(|ch| is_separator(ch) || ch == '/');
    let (mut name, mut tail) = line.split_at(end.unwrap_or(line.len()));
    // These commands need no space after them, as in ECHO. and CD\.
    if let Some(at) = name.find(['.', '\\', ':', '+', '['])
        && ["ECHO", "CD", "CHDIR", "MD", "RD", "DIR", "GOTO", "REM"]
            .contains(&&*name[..at].to_ascii_uppercase())
    {
        (name, tail) = line.split_at(at);
    }
    let name = name.to_ascii_uppercase();
    match &*name {
        "" | "REM" => Some(Statement::Nothing),
        _ if name.starts_with(':') => Some(Statement::Nothing),
        "IF" => condition(tail),
        "FOR" => repetition(tail),
        _ => {
            let tail = tail.to_owned();
            Some(Statement::Command { name, tail })
        }
    }
    .unwrap_or(Statement::SyntaxError)
}

fn condition(text: &str) -> Option<Statement> {
    let negated = word(text).0.eq_ignore_ascii_case("NOT");
    let (first, rest) = word(if negated { word(text).1 } else { text });
    let (second, then) = word(rest);
    let condition = match &*first.to_ascii_uppercase() {
        "ERRORLEVEL" => Condition::Errorlevel(second.parse().ok()?),
        "EXIST" => Condition::Exists(second.to_owned()),
        _ if rest.trim_start().starts_with("==") => {
            Condition::Equal(first.to_owned(), second.to_owned())
        }
        _ => return None,
    };
    (!then.trim().is_empty()).then(|| Statement::If {
        negated,
        condition,
        then: then.to_owned(),
    })
}

fn repetition(text: &str) -> Option<Statement> {
    let (head, rest) = text.split_once('(')?;
    let (items, rest) = rest.split_once(')')?;
    let (variable, keyword) = word(head);
    let (action, body) = word(rest);
    let variable = variable.strip_prefix('%')?.parse().ok()?;
    (keyword.trim().eq_ignore_ascii_case("IN") && action.eq_ignore_ascii_case("DO")).then(|| {
        Statement::For {
            variable,
            items: words(items),
            body: body.to_owned(),
        }
    })
}

fn is_separator(ch: char) -> bool {
    matches!(ch, ' ' | '\t' | ',' | ';' | '=')
}

/// The first word, and all that follows it.
fn word(text: &str) -> (&str, &str) {
    let text = text.trim_start_matches(is_separator);
    text.split_at(text.find(is_separator).unwrap_or(text.len()))
}

pub fn words(text: &str) -> Vec<String> {
    let words = text.split(is_separator).filter(|word| !word.is_empty());
    words.map(str::to_owned).collect()
}

/// An environment as DOS keeps it: strings that each end in a zero, and then a zero.
pub fn encode_environment(environment: &Environment) -> Vec<u8> {
    let strings = (environment.iter()).map(|(name, value)| format!("{name}={value}\0"));
    cp437::encode(&(strings.collect::<String>() + "\0"))
}

pub fn decode_environment(bytes: &[u8]) -> Environment {
    let text = cp437::decode(bytes);
    let pairs = text.split('\0').filter_map(|pair| pair.split_once('='));
    (pairs.map(|(name, value)| (name.to_owned(), value.to_owned()))).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn arguments_and_variables_are_filled_in() {
        let environment = Environment::from([("NODE".into(), "7".into())]);
        let line = expand(
            "%0 do%1.bat %2 %node%%none% 5%%",
            &words("go 3"),
            &environment,
        );
        assert_eq!(line, "go do3.bat  7 5%");
    }

    #[test]
    fn conditions_are_read_however_they_are_spaced() {
        for line in [
            "if errorlevel 9 go",
            "IF ERRORLEVEL==9 go",
            "@If errorlevel = 9 go",
        ] {
            let Statement::If { condition, .. } = statement(line) else {
                panic!("{line}");
            };
            assert_eq!(condition, Condition::Errorlevel(9));
        }
        let expected = Statement::If {
            negated: true,
            condition: Condition::Equal("\"a\"".into(), "\"\"".into()),
            then: " goto x".into(),
        };
        assert_eq!(statement("if not \"a\" == \"\" goto x"), expected);
        assert_eq!(statement("if a b"), Statement::SyntaxError);
    }

    #[test]
    fn redirections_leave_the_command() {
        let (command, found) = redirections("game \"a>b\" <in >> log 2>&1");
        assert_eq!(command.trim(), "game \"a>b\"");
        assert_eq!(found.input.as_deref(), Some("in"));
        assert_eq!((found.output.as_deref(), found.append), (Some("log"), true));
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            rng_seed: proptest::test_runner::RngSeed::Fixed(1),

            ..ProptestConfig::default()
        })]

        #[test]
        fn an_inner_command_is_shorter_than_its_line(
            line in "(if |not |exist |for %%a in |do |%1|%é%|==|[ é()<>|\":a1%]){0,16}"
        ) {
            let line = expand(&line, &["x".into(), "é".repeat(900)], &Environment::new());
            prop_assert!(line.chars().count() <= LONGEST_LINE);
            if let Statement::If { then: inner, .. } | Statement::For { body: inner, .. } =
                statement(&redirections(&line).0)
            {
                prop_assert!(inner.len() < line.len());
            }
        }
    }
}
