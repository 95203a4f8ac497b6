//! The files of `play`, and the only module of this door that touches the file system.

use std::collections::VecDeque;
use std::fmt::Display;
use std::fs;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use kit::Ended;
use zmachine::Stream;

use super::record;
use crate::frontend::{Answer, Frontend, Prompt};
use crate::game::{File, Storage, StoredFile};
use crate::library::{LARGEST_FILE, graphics_name};

/// An unfinished line of the transcript is written out once it is this long.
const LONGEST_LINE: usize = 1 << 16;

/// Reads a file and makes something of it. The error names the file.
pub fn parse<T, E: Display>(
    path: &Path,
    parse: impl FnOnce(Vec<u8>) -> Result<T, E>,
) -> Result<T, String> {
    let bytes = read(path).map_err(|error| problem(path, error))?;
    parse(bytes).map_err(|error| problem(path, error))
}

/// The file of pictures that has a story's name and is in its folder.
pub fn graphics_beside(story: &Path) -> Option<PathBuf> {
    let listing = fs::read_dir(story.with_file_name(".")).ok()?.flatten();
    // The listing itself says what most of them are, which spares a look at each.
    let is_file = |entry: &fs::DirEntry| {
        entry.file_type().is_ok_and(|kind| kind.is_file()) || entry.path().is_file()
    };
    let files = listing.filter(is_file);
    let names = Vec::from_iter(files.filter_map(|entry| entry.file_name().into_string().ok()));
    let name = graphics_name(
        story.file_name()?.to_str()?,
        names.iter().map(String::as_str),
    )?;
    Some(story.with_file_name(name))
}

fn problem(path: impl AsRef<Path>, error: impl Display) -> String {
    format!("{}: {error}", path.as_ref().display())
}

fn read(path: impl AsRef<Path>) -> io::Result<Vec<u8>> {
    text::read_bounded(fs::File::open(path)?, LARGEST_FILE)
}

/// Writes beside the file first, so that a full disk does not cost the earlier save.
fn replace(path: &str, bytes: &[u8]) -> io::Result<()> {
    let target = fs::canonicalize(path).unwrap_or_else(|_| path.into());
    if target.exists() && !target.is_file() {
        return fs::write(target, bytes);
    }
    let folder = target.parent().filter(|&folder| folder != Path::new(""));
    let mut fresh = tempfile::NamedTempFile::new_in(folder.unwrap_or(Path::new(".")))?;
    fresh.write_all(bytes)?;
    fresh.as_file().sync_all()?;
    fresh.persist(target)?;
    Ok(())
}

/// A transcript, wrapped a line at a time.
struct Transcript {
    file: fs::File,
    width: usize,
    line: String,
}

impl Transcript {
    fn open(name: &str, width: usize) -> io::Result<Self> {
        let file = fs::File::options().create(true).append(true).open(name)?;
        let line = String::new();
        Ok(Self { file, width, line })
    }

    fn add(&mut self, text: &str) -> io::Result<()> {
        for ch in text.chars() {
            if ch == '\n' || self.line.len() >= LONGEST_LINE {
                self.end_line()?;
            }
            self.line.extend((ch != '\n').then_some(ch));
        }
        Ok(())
    }

    fn end_line(&mut self) -> io::Result<()> {
        let mut line = std::mem::take(&mut self.line);
        if self.width > 0 {
            line = textwrap::fill(&line, self.width);
        }
        self.file.write_all((line + "\n").as_bytes())
    }
}

impl Drop for Transcript {
    fn drop(&mut self) {
        if !self.line.is_empty() {
            self.end_line().ok();
        }
    }
}

/// The names are those that were last used, and are offered next time.
pub struct FileStorage {
    save_name: String,
    transcript_name: String,
    record_name: String,
    transcript_width: usize,
    transcript: Option<Transcript>,
    record: Option<fs::File>,
    playback: VecDeque<String>,
}

impl FileStorage {
    pub fn new(story: &str, transcript_width: usize) -> Self {
        let stem = story.replace(['/', '\\'], "-");
        Self {
            save_name: format!("{stem}.qzl"),
            transcript_name: format!("{stem}.scr"),
            record_name: format!("{stem}.rec"),
            transcript_width,
            transcript: None,
            record: None,
            playback: VecDeque::new(),
        }
    }

    async fn name_for(
        &mut self,
        frontend: &mut impl Frontend,
        file: &File,
    ) -> Result<Option<String>, Ended> {
        match file {
            File::Game => ask_name(frontend, &mut self.save_name).await,
            File::Data(data) if data.prompt => ask_name(frontend, &mut data.name.clone()).await,
            File::Data(data) => Ok(Some(data.name.clone())),
        }
    }
}

async fn ask_name(
    frontend: &mut impl Frontend,
    last: &mut String,
) -> Result<Option<String>, Ended> {
    let question = format!("Please enter a filename [{last}]:");
    let Some(answer) = frontend.ask(&[], &question).await? else {
        return Ok(None);
    };
    if !answer.trim().is_empty() {
        answer.trim().clone_into(last);
    }
    Ok(Some(last.clone()))
}

async fn may_write(frontend: &mut impl Frontend, name: &str) -> Result<bool, Ended> {
    Ok(!Path::new(name).is_file() || frontend.confirm("Overwrite existing file?").await?)
}

/// Tells the player if something went wrong with the file `name`.
async fn report<T>(
    frontend: &mut impl Frontend,
    name: &str,
    outcome: io::Result<T>,
) -> Result<Option<T>, Ended> {
    match outcome {
        Ok(value) => Ok(Some(value)),
        Err(error) => frontend.tell(&problem(name, error)).await.map(|()| None),
    }
}

impl Storage for FileStorage {
    const ON_BOARD: bool = false;
    const MOST_PRINTED: usize = 50_000_000;

    async fn store(
        &mut self,
        frontend: &mut impl Frontend,
        file: &File,
        kept: StoredFile,
    ) -> Result<bool, Ended> {
        let Some(name) = self.name_for(frontend, file).await? else {
            return Ok(false);
        };
        let unasked = matches!(file, File::Data(data) if !data.prompt);
        if !unasked && !may_write(frontend, &name).await? {
            return Ok(false);
        }
        let written = replace(&name, &kept.bytes);
        Ok(report(frontend, &name, written).await?.is_some())
    }

    async fn fetch(
        &mut self,
        frontend: &mut impl Frontend,
        file: &File,
    ) -> Result<Option<StoredFile>, Ended> {
        let Some(name) = self.name_for(frontend, file).await? else {
            return Ok(None);
        };
        let bytes = match file {
            // A story may well look for a file that it has not written yet.
            File::Data(data) if !data.prompt => read(&name).ok(),
            // dfrotz adds the type to a name that lacks it.
            _ => {
                let found = read(&name).or_else(|error| read(format!("{name}.qzl")).or(Err(error)));
                report(frontend, &name, found).await?
            }
        };
        Ok(bytes.map(|bytes| StoredFile {
            moves: None,
            bytes,
            ranked: false,
        }))
    }

    async fn open(&mut self, frontend: &mut impl Frontend, stream: Stream) -> Result<bool, Ended> {
        let last = match stream {
            Stream::Transcript => &mut self.transcript_name,
            Stream::Record | Stream::Playback => &mut self.record_name,
        };
        let Some(name) = ask_name(frontend, last).await? else {
            return Ok(false);
        };
        let opened = match stream {
            Stream::Transcript => Transcript::open(&name, self.transcript_width)
                .map(|transcript| self.transcript = Some(transcript)),
            Stream::Record if !may_write(frontend, &name).await? => return Ok(false),
            Stream::Record => fs::File::create(&name).map(|file| self.record = Some(file)),
            Stream::Playback => read(&name).map(|bytes| {
                self.playback = text::decode(&bytes).lines().map(String::from).collect();
            }),
        };
        Ok(report(frontend, &name, opened).await?.is_some())
    }

    fn close(&mut self, stream: Stream) {
        match stream {
            Stream::Transcript => self.transcript = None,
            Stream::Record => self.record = None,
            Stream::Playback => self.playback.clear(),
        }
    }

    fn transcribe(&mut self, text: &str) -> Result<(), String> {
        let add = |transcript: &mut Transcript| transcript.add(text);
        let written = self.transcript.as_mut().map_or(Ok(()), add);
        written.map_err(|error| {
            self.transcript = None;
            problem(&self.transcript_name, error)
        })
    }

    fn record(&mut self, prompt: &Prompt, answer: Answer) -> Result<(), String> {
        let write = |file: &mut fs::File| file.write_all(record::encode(prompt, answer).as_bytes());
        self.record.as_mut().map_or(Ok(()), write).map_err(|error| {
            self.record = None;
            problem(&self.record_name, error)
        })
    }

    fn replay(&mut self, prompt: &mut Prompt) -> Option<Answer> {
        Some(record::decode(&self.playback.pop_front()?, prompt))
    }
}
