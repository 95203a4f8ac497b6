//! Where the page gets xterm.js: from a folder that `assets.sh` filled, or from a CDN.

use std::io;
use std::path::{Path, PathBuf};

use axum::body::Bytes;

use crate::routes::{CSS, JAVASCRIPT};

/// Where the Debian package and the image put the files.
const SYSTEM_FOLDER: &str = "/usr/share/doorsrv/web";
const CDN: &str = "https://cdn.jsdelivr.net/npm";

/// One file of an npm package, at the version in `package.json`.
#[derive(Debug)]
struct File {
    name: &'static str,
    package: &'static str,
    version: &'static str,
    folder: &'static str,
    content_type: &'static str,
    integrity: &'static str,
}

/// Version 5 is the last with a canvas renderer, which draws box and block characters itself,
/// so that they join up in any font and without WebGL.
const FILES: [File; 3] = [
    File {
        name: "xterm.css",
        package: "@xterm/xterm",
        version: "5.5.0",
        folder: "css",
        content_type: CSS,
        integrity: "sha384-8Xk9wy/gzEDUKrXtrmCFa2bBuK3BpjpDuL/p0SeKQX19Khl/M+lHOgD/CyYf7efP",
    },
    File {
        name: "xterm.js",
        package: "@xterm/xterm",
        version: "5.5.0",
        folder: "lib",
        content_type: JAVASCRIPT,
        integrity: "sha384-M169f14mRZOXm3hD/v2Ti0ThIT/RnAQagXA9nlE15yHAtrW19gdePJh/HaTzUOe/",
    },
    File {
        name: "addon-canvas.js",
        package: "@xterm/addon-canvas",
        version: "0.7.0",
        folder: "lib",
        content_type: JAVASCRIPT,
        integrity: "sha384-NiQxEwzgZwxfdmonmpBzYd6t4XVlrRhyJyK14uhj/+QxRxLbG5giPTMEk4bL2qhp",
    },
];

/// A folder that lacks part of xterm.js.
#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}. Fill the folder with crates/web/assets.sh from doorsrv's source", .path.display())]
pub struct MissingFile {
    path: PathBuf,
    cause: io::Error,
}

/// The source of xterm.js.
#[derive(Debug)]
pub struct Xterm {
    /// The contents of [`FILES`]; `None` for the CDN.
    local: Option<Vec<Bytes>>,
}

/// How a page refers to one file.
pub(crate) struct Reference {
    pub url: String,
    pub is_style: bool,
    /// Present for a file from the CDN.
    pub integrity: Option<&'static str>,
}

impl Xterm {
    /// Browsers fetch it from a CDN, and check it against our hashes.
    pub const CDN: Self = Self { local: None };

    /// Reads the sysop's folder, or else the system's. With neither, it is [`Xterm::CDN`].
    pub fn find(named: Option<&Path>) -> Result<Self, MissingFile> {
        let system = Some(Path::new(SYSTEM_FOLDER)).filter(|folder| folder.is_dir());
        let Some(folder) = named.or(system) else {
            return Ok(Self::CDN);
        };
        let read = |file: &File| {
            let path = folder.join(file.name);
            std::fs::read(&path)
                .map(Bytes::from)
                .map_err(|cause| MissingFile { path, cause })
        };
        let local = Some(FILES.iter().map(read).collect::<Result<_, _>>()?);
        Ok(Self { local })
    }

    pub(crate) fn references(&self) -> Vec<Reference> {
        let refer = |file: &File| {
            let File {
                name,
                package,
                version,
                folder,
                ..
            } = file;
            let (url, integrity) = match self.local {
                Some(_) => (format!("xterm/{name}?{version}"), None),
                None => (
                    format!("{CDN}/{package}@{version}/{folder}/{name}"),
                    Some(file.integrity),
                ),
            };
            let is_style = file.content_type == CSS;
            Reference {
                url,
                is_style,
                integrity,
            }
        };
        FILES.iter().map(refer).collect()
    }

    /// A file's content type and contents, if we serve it.
    pub(crate) fn file(&self, name: &str) -> Option<(&'static str, Bytes)> {
        let mut files = FILES.iter().zip(self.local.as_ref()?);
        let (file, contents) = files.find(|(file, _)| file.name == name)?;
        Some((file.content_type, contents.clone()))
    }
}
