//! The batch files that run a door.

use dropfile::Format;

use crate::plan::{Plan, dos_text};
use crate::tree::stem_and_extension;

/// A drop file's name in the node's folder.
pub fn drop_name(format: Format) -> String {
    match format {
        Format::DorInfo => "DORINFO1.DEF".to_owned(),
        other => other.to_string(),
    }
}

/// The whole of a batch file that is given the node as `%1`, and runs the door by `body`.
pub(crate) fn start(drop_file: Option<Format>, body: &[impl AsRef<str>]) -> Vec<String> {
    let mut lines = vec![
        "@ECHO OFF",
        "REM doorsrv runs this for each caller. Its first argument is the node.",
    ];
    if drop_file == Some(Format::DorInfo) {
        // Many doors look for a file that is named after their node.
        lines.push(r"IF NOT EXIST D:\DORINFO%1.DEF COPY D:\DORINFO1.DEF D:\DORINFO%1.DEF > NUL");
    }
    lines.extend(body.iter().map(AsRef::as_ref));
    lines.into_iter().map(str::to_owned).collect()
}

/// The line for a door that looks for the drop file in the current folder.
pub(crate) fn fetch_drop_file(format: Format) -> String {
    format!(r"COPY D:\{0} {0} > NUL", drop_name(format))
}

/// Runs a door that leaves with `errorlevel` to have the batch file `module` run, and is started
/// again afterwards. That is how add-on modules are played.
pub(crate) fn module_loop(command: &str, errorlevel: u8, module: &str) -> Vec<String> {
    let mut lines = vec![
        format!("IF EXIST {module} DEL {module}"),
        ":PLAY".to_owned(),
        command.to_owned(),
    ];
    let above = errorlevel.checked_add(1);
    lines.extend(above.map(|above| format!("IF ERRORLEVEL {above} GOTO LEAVE")));
    lines.extend([
        format!("IF NOT ERRORLEVEL {errorlevel} GOTO LEAVE"),
        format!("IF NOT EXIST {module} GOTO LEAVE"),
        format!("CALL {module}"),
        "C:".to_owned(),
        r"CD \".to_owned(),
        "GOTO PLAY".to_owned(),
        ":LEAVE".to_owned(),
    ]);
    lines
}

/// Writes `STEM.BAT`, and gives its name. A door that we do not know may need its own file of
/// that name, so then the stem gets a number.
pub(crate) fn put_beside(plan: &mut Plan, stem: &str, lines: &[String]) -> Result<String, String> {
    let bytes = dos_text(lines);
    let numbered = (2..100).map(|number| format!("{stem}{number}.BAT"));
    let mut names = std::iter::once(format!("{stem}.BAT")).chain(numbered);
    let is_free = |name: &String| !plan.tree.has(name) || plan.tree.file(name) == Some(&bytes);
    // Or the batch file would run itself, in place of a program of that name.
    let is_run = |name: &String| {
        let programs = lines
            .iter()
            .filter_map(|line| line.split_whitespace().next());
        let mut stems = programs.map(|program| stem_and_extension(program).0);
        stems.any(|stem| stem.eq_ignore_ascii_case(stem_and_extension(name).0))
    };
    let name = (names.find(|name| is_free(name) && !is_run(name)))
        .ok_or(format!("no name is free for {stem}.BAT"))?;
    plan.put(&name, bytes)?;
    Ok(name)
}
