//! The stories on offer: the built-in one, and whatever is in the door's folder right now.
//!
//! A file is checked when it is first seen and whenever it changes. It stays in memory only
//! while someone plays it, and then all its players share one copy.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, Weak};

use kit::{FileInfo, Folder};
use zmachine::{Pictures, Story, StoryError, StoryFile};

use crate::built_in;

const STORY_TYPES: [&str; 11] = [
    "z1", "z2", "z3", "z4", "z5", "z6", "z7", "z8", "dat", "zblorb", "zlb",
];
/// A Glulx story has one of these, or else is in a Blorb of one of the [`GRAPHICS_TYPES`].
const GLULX_TYPES: [&str; 3] = ["ulx", "gblorb", "glb"];
const GLULX_ADVICE: &str = "to host it, see \"Glulx stories\" in external-doors.md";
const GRAPHICS_TYPES: [&str; 5] = ["blb", "blorb", "mg1", "eg1", "cg1"];
/// A Blorb may hold pictures and sounds.
pub const LARGEST_FILE: u64 = 64 << 20;
const LONGEST_TITLE: usize = 40;

/// A story that is ready to play.
#[derive(Clone, Debug)]
pub struct Opened {
    pub story: Arc<Story>,
    /// From a file beside it.
    pub pictures: Option<Arc<Pictures>>,
}

/// One story on the menu.
#[derive(Debug)]
pub struct Entry {
    /// Also the name of its leaderboard.
    pub title: String,
    /// Its [`story_id`], or why it cannot be played.
    pub id: Result<String, String>,
    /// What is wrong with its files, by file name.
    pub problems: Vec<(String, String)>,
    /// `None` for the built-in story.
    file: Option<FileInfo>,
    graphics: Option<FileInfo>,
    pictures: Option<Arc<Pictures>>,
    /// If not, its files are tried again at every scan: new permissions change no date.
    was_read: bool,
    shared: Mutex<Weak<Story>>,
}

impl Entry {
    /// The global variable that holds the score, if that is known for certain.
    pub fn score_global(&self) -> Option<u8> {
        self.file.is_none().then_some(built_in::SCORE_GLOBAL)
    }

    /// Whether `name` is its title, its file's name with or without the type, or its id.
    pub fn is_called(&self, name: &str) -> bool {
        let file = self.file.as_ref().map_or("", |file| &file.name);
        let id = self.id.as_deref().unwrap_or_default();
        let names = [&self.title, file, split(file).0, id];
        !name.is_empty() && names.iter().any(|own| text::fold(own) == text::fold(name))
    }
}

/// What names a story in stored keys, whatever its file is called. Saves fit only one build,
/// so each has its own id, but for the releases of the built-in story.
pub fn story_id(story: &Story) -> String {
    let (release, serial, checksum) = (story.release(), story.serial(), story.checksum());
    match built_in::is_release(story) {
        true => built_in::ID.to_owned(),
        false => format!("{release}.{serial}.{checksum:04x}"),
    }
}

pub struct Library {
    folder: Arc<dyn Folder>,
    built_in: Arc<Entry>,
    seen: Mutex<HashMap<String, Arc<Entry>>>,
}

impl Library {
    pub fn new(folder: Arc<dyn Folder>) -> Arc<Self> {
        let built_in = Arc::new(examine(&*folder, None, None));
        Arc::new(Self {
            folder,
            built_in,
            seen: Mutex::default(),
        })
    }

    pub fn built_in(&self) -> Arc<Entry> {
        self.built_in.clone()
    }

    /// The built-in story, then the others by title. This blocks.
    pub fn scan(&self) -> Vec<Arc<Entry>> {
        let files = self.folder.list();
        let with_graphics = stories_among(&files);
        // The lock is held while new files are read, so that a crowd reads each only once.
        let mut seen = lock(&self.seen);
        let before = std::mem::take(&mut *seen);
        let mut entries = Vec::new();
        for (file, graphics) in with_graphics {
            let is_unchanged = |entry: &Entry| {
                (entry.file.as_ref(), entry.graphics.as_ref()) == (Some(file), graphics)
            };
            let entry = match before.get(&file.name) {
                Some(entry) if entry.was_read && is_unchanged(entry) => entry.clone(),
                _ => Arc::new(examine(&*self.folder, Some(file), graphics)),
            };
            seen.insert(file.name.clone(), entry.clone());
            entries.push(entry);
        }
        drop(seen);
        entries.sort_by_cached_key(|entry| text::fold(&entry.title));
        entries.insert(0, self.built_in());
        entries
    }

    /// The files that hold a story and yet are not on the menu, and why. This blocks.
    pub fn passed_over(&self) -> Vec<(String, String)> {
        let files = self.folder.list();
        let graphics = stories_among(&files).into_iter().filter_map(|pair| pair.1);
        let in_use = HashSet::<_>::from_iter(graphics.map(|file| &file.name));
        let glulx = || format!("{}; {GLULX_ADVICE}", StoryError::Glulx);
        let why = |file: &FileInfo| {
            if is_one_of(file, &GLULX_TYPES) {
                return Some(glulx());
            }
            if !is_one_of(file, &GRAPHICS_TYPES) || in_use.contains(&file.name) {
                return None;
            }
            match Story::parse(read(&*self.folder, file).ok()?) {
                Ok(_) => Some("this holds a story; to offer it, end its name in .zblorb".into()),
                Err(error) => (error == StoryError::Glulx).then(glulx),
            }
        };
        let named = |file: &FileInfo| Some((file.name.clone(), why(file)?));
        files.iter().filter_map(named).collect()
    }

    /// Loads a story, unless someone is playing it already. This blocks.
    pub fn load(&self, entry: &Entry) -> Result<Opened, String> {
        let id = entry.id.as_ref().map_err(String::clone)?;
        let mut shared = lock(&entry.shared);
        let story = match shared.upgrade() {
            Some(story) => story,
            None => {
                Arc::new(story_bytes(&*self.folder, entry.file.as_ref()).and_then(parse_story)?)
            }
        };
        if story_id(&story) != *id {
            return Err("its file has just been replaced; choose it again".to_owned());
        }
        *shared = Arc::downgrade(&story);
        let pictures = entry.pictures.clone();
        Ok(Opened { story, pictures })
    }

    /// [`Library::scan`], off the runtime's threads.
    pub async fn entries(self: &Arc<Self>) -> Vec<Arc<Entry>> {
        let library = self.clone();
        let scanned = tokio::task::spawn_blocking(move || library.scan()).await;
        scanned.unwrap_or_else(|_| vec![self.built_in()])
    }

    /// [`Library::load`], off the runtime's threads.
    pub async fn open(self: &Arc<Self>, entry: &Arc<Entry>) -> Result<Opened, String> {
        let (library, entry) = (self.clone(), entry.clone());
        let loaded = tokio::task::spawn_blocking(move || library.load(&entry)).await;
        loaded.map_err(|error| error.to_string())?
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// A file's name without its type, and the type.
fn split(name: &str) -> (&str, &str) {
    name.rsplit_once('.').unwrap_or((name, ""))
}

fn is_one_of(file: &FileInfo, types: &[&str]) -> bool {
    let kind = split(&file.name).1;
    !file.name.starts_with('.') && types.iter().any(|known| known.eq_ignore_ascii_case(kind))
}

/// Each story, and the file of its pictures.
fn stories_among(files: &[FileInfo]) -> Vec<(&FileInfo, Option<&FileInfo>)> {
    let stem = |file: &FileInfo| split(&file.name).0.to_ascii_lowercase();
    let mut by_stem = HashMap::<_, Vec<_>>::new();
    for file in files.iter().filter(|file| is_one_of(file, &GRAPHICS_TYPES)) {
        by_stem.entry(stem(file)).or_default().push(file);
    }
    let graphics_for = |story: &FileInfo| {
        let files = by_stem.get(&stem(story))?;
        let name = graphics_name(&story.name, files.iter().map(|file| file.name.as_str()))?;
        files.iter().copied().find(|file| file.name == name)
    };
    let stories = files.iter().filter(|file| is_one_of(file, &STORY_TYPES));
    stories.map(|story| (story, graphics_for(story))).collect()
}

/// Which of the `names` in a story's folder is that of its pictures.
pub fn graphics_name<'a>(
    story: &str,
    names: impl Iterator<Item = &'a str> + Clone,
) -> Option<&'a str> {
    GRAPHICS_TYPES.iter().find_map(|kind| {
        let wanted = format!("{}.{kind}", split(story).0);
        let mut others = names.clone().filter(|&name| name != story);
        others.find(|name| name.eq_ignore_ascii_case(&wanted))
    })
}

fn read(folder: &dyn Folder, file: &FileInfo) -> Result<Vec<u8>, String> {
    let bytes = folder.read(&file.name, LARGEST_FILE);
    bytes.map_err(|error| format!("the file cannot be read: {error}"))
}

fn story_bytes(folder: &dyn Folder, file: Option<&FileInfo>) -> Result<StoryFile, String> {
    file.map_or(Ok(built_in::NEWEST.into()), |file| {
        read(folder, file).map(StoryFile::from)
    })
}

fn parse_story(bytes: StoryFile) -> Result<Story, String> {
    Story::parse(bytes).map_err(|error| error.to_string())
}

fn examine(folder: &dyn Folder, file: Option<&FileInfo>, graphics: Option<&FileInfo>) -> Entry {
    let story = story_bytes(folder, file);
    let pictures = graphics.map(|file| read(folder, file)).transpose();
    let was_read = story.is_ok() && pictures.is_ok();
    let story = story.and_then(parse_story);
    let parse = |bytes: Vec<u8>| Pictures::parse(&bytes).map_err(|error| error.to_string());
    let pictures = pictures.and_then(|bytes| bytes.map(parse).transpose());
    let problem =
        |file: Option<&FileInfo>, why: Option<&String>| Some((file?.name.clone(), why?.clone()));
    let mut problems = Vec::from_iter(problem(file, story.as_ref().err()));
    problems.extend(problem(graphics, pictures.as_ref().err()));
    let named = file.map_or(built_in::TITLE.to_owned(), |file| {
        split(&file.name).0.replace('_', " ")
    });
    let own = story.as_ref().ok().and_then(Story::title).map(text::clean);
    let own = own.filter(|title| !title.is_empty());
    let title = own.unwrap_or_else(|| text::clean(&named));
    Entry {
        title: text::fit(&title, LONGEST_TITLE).trim_end().to_owned(),
        id: story.map(|story| story_id(&story)),
        problems,
        file: file.cloned(),
        graphics: graphics.cloned(),
        pictures: pictures.ok().flatten().map(Arc::new),
        was_read,
        shared: Mutex::default(),
    }
}

#[cfg(test)]
mod tests {
    use kit::MemoryFolder;
    use zmachine::assembler::assemble;

    use super::*;

    #[test]
    fn each_story_finds_its_own_pictures_in_any_case_and_prefers_a_blorb() {
        let names = ["a.z6", "a.mg1", "A.BLB", "a.b.z6", "b.z5", "c.z6", "C.cg1"];
        let files = MemoryFolder::with(&names.map(|name| (name, &b""[..]))).list();
        let pairs = stories_among(&files).into_iter();
        let named = pairs.map(|(story, graphics)| (&*story.name, graphics.map(|file| &*file.name)));
        assert_eq!(
            Vec::from_iter(named),
            [
                ("a.b.z6", None),
                ("a.z6", Some("A.BLB")),
                ("b.z5", None),
                ("c.z6", Some("C.cg1"))
            ]
        );
    }

    #[test]
    fn players_share_one_copy_of_a_story_until_its_file_is_replaced() {
        let story = |text| assemble(5, &format!(".routine main\nprint \"{text}\"\nrtrue"));
        let folder = MemoryFolder::with(&[("a.z5", &story("old")), ("a.mg1", b"damaged")]);
        let library = Library::new(folder.clone());
        let open = || library.load(&library.scan()[1]).unwrap().story;
        let first = open();
        assert!(Arc::ptr_eq(&first, &open()));
        folder.write("a.z5", &story("a much longer new one"));
        assert_ne!(story_id(&first), story_id(&open()));
    }
}
