//! What is saved: one small JSON file with a format version.

mod document;
mod home;
mod simulation;
mod view;

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

pub use document::Document;
pub use home::{Home, Preferences, Restored};
pub use simulation::Simulation;
pub use view::{LabPage, Screen, Sheet, SigningPage, Sorting, Tab, View};

use crate::{
    export::{ExportError, write_file},
    market::{Notebook, format::excerpt},
};

/// The version of the workspace format that this build reads and writes.
pub const FORMAT: u64 = 1;
pub const EXTENSION: &str = "hindsight";
const MOST_BYTES: u64 = 256 << 20;

#[derive(Debug, thiserror::Error)]
pub enum WorkspaceError {
    #[error("{} cannot be opened: {}.", .0.display(), .1.kind())]
    Unreadable(PathBuf, std::io::Error),
    #[error("{} was saved by a newer Hindsight (format {}; this one reads {FORMAT}). Update Hindsight to open it. The file was not changed.", .0.display(), .1)]
    Newer(PathBuf, u64),
    #[error("{} is damaged and cannot be opened: {}. The file was not changed.", .0.display(), .1)]
    Damaged(PathBuf, String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Workspace {
    pub document: Document,
    pub view: View,
    pub notes: Notebook,
}

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format: u64,
    #[serde(flatten)]
    contents: T,
}

fn read_versioned<T: serde::de::DeserializeOwned>(path: &Path) -> Result<T, WorkspaceError> {
    let unreadable = |error| WorkspaceError::Unreadable(path.into(), error);
    let damaged = |error: serde_json::Error| WorkspaceError::Damaged(path.into(), excerpt(&error.to_string(), 160));
    if std::fs::metadata(path).map_err(unreadable)?.len() > MOST_BYTES {
        return Err(WorkspaceError::Damaged(path.into(), "it is far too large for a workspace".into()));
    }
    let bytes = std::fs::read(path).map_err(unreadable)?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let Versioned::<serde_json::Map<_, _>> { format, contents } = serde_json::from_str(&text).map_err(damaged)?;
    if format > FORMAT {
        Err(WorkspaceError::Newer(path.into(), format))
    } else {
        serde_json::from_value(contents.into()).map_err(damaged)
    }
}

fn write_versioned(path: &Path, inputs: &[PathBuf], contents: impl Serialize) -> Result<(), ExportError> {
    write_file(path, inputs, |out| {
        serde_json::to_writer_pretty(&mut *out, &Versioned { format: FORMAT, contents })?;
        writeln!(out)
    })
}

fn folder_of(path: &Path) -> PathBuf {
    std::path::absolute(path).ok().and_then(|path| Some(path.parent()?.into())).unwrap_or_default()
}

impl Workspace {
    pub fn is_one(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
    }

    pub fn open(path: &Path) -> Result<Self, WorkspaceError> {
        let mut workspace: Self = read_versioned(path)?;
        workspace.document.check().map_err(|fault| WorkspaceError::Damaged(path.into(), fault.into()))?;
        let folder = folder_of(path);
        workspace.document.change_paths(|file| {
            let joined = folder.join(&*file);
            *file = joined.canonicalize().unwrap_or(joined);
        });
        Ok(workspace)
    }

    /// Paths are written relative to the workspace, so that a folder can be moved or shared whole.
    /// A file at `path` that is not a workspace of a known version is left intact.
    pub fn save(&self, path: &Path) -> Result<(), ExportError> {
        if let Err(refusal @ (WorkspaceError::Newer(..) | WorkspaceError::Damaged(..))) = read_versioned::<Self>(path) {
            let is_newer = matches!(refusal, WorkspaceError::Newer(..));
            let reason = if is_newer { "a newer Hindsight saved it" } else { "it is damaged or is no workspace" };
            return Err(ExportError::Unwritable(
                path.into(),
                std::io::Error::other(format!("{reason}, so it is kept; choose another name")),
            ));
        }
        let (mut saved, folder) = (self.clone(), folder_of(path));
        let folder = folder.canonicalize().unwrap_or(folder);
        saved.document.change_paths(|file| {
            if let Some(relative) = pathdiff::diff_paths(&*file, &folder).filter(|relative| relative.is_relative()) {
                // Forward slashes work on every system.
                *file = relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/").into();
            }
        });
        write_versioned(path, &self.document.files(), saved)
    }
}
