//! `doorsrv play fiction`: one story in this terminal or between two pipes, with ordinary files.

mod args;
mod files;
mod record;

use std::hash::{BuildHasher, RandomState};
use std::io::{self, BufRead, Write};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::task::{Context, Poll, Waker};

use kit::{Charset, Ended, Host, Launch, LocalGame, Look, Size, Terminal, async_trait};
use zmachine::{Machine, Pictures, Story};

use crate::frontend::dumb::{self, Console, Pipe};
use crate::frontend::full::{self, Palette};
use crate::frontend::{Dumb, Frontend, Full};
use crate::game::{self, Playthrough, StoredFile, StoryEnd};
use crate::library::{Library, Opened};
use crate::model::Model;
use args::Args;
use files::FileStorage;

pub fn launch(library: &Library, args: Args, piped: bool) -> Result<Launch, String> {
    let local = Local::new(library, args)?;
    Ok(match piped {
        true => Launch::Filter(Box::new(|input, output| local.filter(input, output))),
        false => Launch::Play(Box::new(local)),
    })
}

/// A story that is loaded, and all that the command line says about playing it.
struct Local {
    args: Args,
    title: String,
    game: Playthrough,
    storage: FileStorage,
    settings: dumb::Settings,
    /// What the dumb frontend prints first.
    greeting: String,
}

impl Local {
    fn new(library: &Library, args: Args) -> Result<Self, String> {
        let (title, mut opened) = find_story(library, args.story.as_deref())?;
        if let Some(path) = &args.graphics {
            let pictures = files::parse(path, |bytes| Pictures::parse(&bytes))?;
            opened.pictures = Some(Arc::new(pictures));
        }
        let (settings, mut greeting) = args.dumb(opened.story.version())?;
        let loading = format!("Loading {title}. Type \\help for the interpreter's commands.");
        greeting.insert(0, loading);
        greeting.retain(|_| !args.quiet);
        let options = args.machine(RandomState::new().hash_one(()), opened.pictures);
        let mut game = Playthrough::new(Machine::new(opened.story, options));
        if let Some(path) = &args.load {
            let ranked = false;
            files::parse(path, |bytes| {
                game.restore(&StoredFile {
                    bytes,
                    ranked,
                    moves: None,
                })
            })?;
        }
        Ok(Self {
            game,
            storage: FileStorage::new(&title, args.transcript_width),
            greeting: greeting.into_iter().map(|line| line + "\n").collect(),
            settings,
            title,
            args,
        })
    }

    fn model(&self) -> Model {
        Model::new(self.game.machine.story(), Size::STANDARD)
    }

    fn dumb<C: Console>(&self, mut console: C) -> Dumb<C> {
        console.write(&self.greeting);
        let settings = self.settings.clone();
        Dumb::new(console, self.model(), settings, self.args.bounds())
    }

    /// Plays, and returns why the story broke if it did.
    async fn run(&mut self, frontend: &mut impl Frontend) -> Result<Option<String>, Ended> {
        let outcome = game::play(&mut self.game, frontend, &mut self.storage).await?;
        frontend.finish(false).await?;
        Ok(match outcome {
            StoryEnd::Broken(reason) => Some(format!("{} cannot go on: {reason}", self.title)),
            StoryEnd::Finished | StoryEnd::Left => None,
        })
    }

    fn filter(mut self, input: &mut dyn BufRead, output: &mut dyn Write) -> Result<(), String> {
        let mut pipe = Pipe::new(input, output);
        let mut frontend = self.dumb(&mut pipe);
        let outcome = block_on(self.run(&mut frontend));
        if outcome.is_err() {
            // The input ended at a prompt.
            (&mut pipe).write("\n");
        }
        // Freeing the translated story would waste time, since the process is about to end.
        std::mem::forget(self.game);
        match (pipe.close(), outcome) {
            (Err(error), _) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
            (Err(error), _) => Err(format!("standard input or output failed: {error}")),
            (Ok(()), Ok(broken)) => broken.map_or(Ok(()), Err),
            (Ok(()), Err(_)) => {
                eprintln!("EOT");
                Ok(())
            }
        }
    }
}

#[async_trait]
impl LocalGame for Local {
    async fn play(mut self: Box<Self>, term: &mut Terminal, _host: &dyn Host) -> Result<(), Ended> {
        if self.args.ascii {
            term.set_look(Look::new(term.look().display, Charset::Ascii));
        }
        let broken = if self.args.dumb || !self.args.commands.is_empty() || term.look().is_plain() {
            let mut frontend = self.dumb(&mut *term);
            self.run(&mut frontend).await?
        } else {
            let settings = full::Settings {
                title: self.title.clone(),
                palette: Palette::ALL[0],
                more: !self.args.no_more,
                margins: false,
            };
            let mut frontend = Full::new(term, self.model(), settings, self.args.bounds());
            self.run(&mut frontend).await?
        };
        if let Some(reason) = broken {
            term.println(&format!("{reason}."));
        }
        term.flush().await
    }
}

/// A story and its name. What is not a file may be one of the door's own stories.
fn find_story(library: &Library, name: Option<&Path>) -> Result<(String, Opened), String> {
    let in_folder = |path: &Path| {
        let name = path.to_str().filter(|_| !path.is_file())?;
        let mut entries = library.scan().into_iter();
        entries.find(|entry| entry.is_called(name))
    };
    let entry = match name.map(|path| (path, in_folder(path))) {
        None => library.built_in(),
        Some((_, Some(entry))) => entry,
        Some((path, None)) => {
            let story = Arc::new(files::parse(path, Story::parse)?);
            let stem = path.file_stem().unwrap_or_default().to_string_lossy();
            // As on the board, a story plays without pictures that are damaged.
            let parse = |file: PathBuf| files::parse(&file, |bytes| Pictures::parse(&bytes)).ok();
            let pictures = files::graphics_beside(path).and_then(parse).map(Arc::new);
            return Ok((text::clean(&stem), Opened { story, pictures }));
        }
    };
    let with_title = |problem| format!("{}: {problem}", entry.title);
    let opened = library.load(&entry).map_err(with_title)?;
    Ok((entry.title.clone(), opened))
}

/// Runs a future that does its waiting by blocking, as those of a [`Pipe`] do.
fn block_on<T>(future: impl Future<Output = T>) -> T {
    match std::pin::pin!(future).poll(&mut Context::from_waker(Waker::noop())) {
        Poll::Ready(value) => value,
        Poll::Pending => unreachable!("nothing between two pipes is asynchronous"),
    }
}
