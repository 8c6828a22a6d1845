//! A workspace: what the user set up, where they were looking, and their notes, in one small file.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use super::{
    Document, View,
    versioned::{WorkspaceError, read_versioned, write_versioned},
};
use crate::{
    engine::{
        Engine, Loaded,
        journal::{Addition, NewFile},
    },
    export::ExportError,
    import::Origin,
    market::{Notebook, Notice},
    progress::Timings,
};

pub const EXTENSION: &str = "hindsight";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Workspace {
    pub document: Document,
    pub view: View,
    pub notes: Notebook,
}

fn folder_of(path: &Path) -> PathBuf {
    let path = std::path::absolute(path).unwrap_or_default();
    with_canonical_folder(&path).parent().map(PathBuf::from).unwrap_or_default()
}

/// A path with its folder in the system's one form, even if the end of it no longer exists. One folder has many names:
/// through a link, and on Windows as `C:\A`, `c:\a` and `\\?\C:\A`.
fn with_canonical_folder(path: &Path) -> PathBuf {
    let canonical = |folder: &Path| Some(dunce::canonicalize(folder).ok()?.join(path.strip_prefix(folder).ok()?));
    path.ancestors().skip(1).find_map(canonical).unwrap_or_else(|| path.into())
}

impl Workspace {
    fn change_paths(&mut self, change: impl Fn(&mut PathBuf)) {
        self.document.change_paths(&change);
        for rates in &mut self.document.inputs.rates {
            if let Origin::File(path) = &mut rates.origin {
                change(path);
            }
        }
        if let Some(benchmark) = &mut self.view.account.benchmark {
            change(benchmark);
        }
    }

    pub fn is_one(path: &Path) -> bool {
        path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(EXTENSION))
    }

    pub fn open(path: &Path) -> Result<Self, WorkspaceError> {
        let mut workspace: Self = read_versioned(path)?;
        workspace.document.check().map_err(|fault| WorkspaceError::Damaged(path.into(), fault.into()))?;
        let folder = folder_of(path);
        workspace.change_paths(|file| {
            let joined = folder.join(&*file);
            *file = dunce::canonicalize(&joined).unwrap_or(joined);
        });
        Ok(workspace)
    }

    /// Its trades, prices, answers and notes, to be kept in the journal.
    pub fn addition(&self, engine: &Engine) -> Result<Addition, Notice> {
        let loaded = Loaded::new(engine, &self.document.inputs, &Timings::default());
        let mut addition = Addition { notes: self.notes.clone(), ..Addition::of_loaded(&loaded) };
        if let Some(prices) = &self.document.price_folder {
            addition.push(NewFile::at(prices))?;
        }
        Ok(addition)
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
        let folder = folder_of(path);
        let mut saved = self.clone();
        saved.change_paths(|file| {
            if file.is_absolute()
                && let Some(relative) = pathdiff::diff_paths(with_canonical_folder(file), &folder)
                // There is no relative path to another drive.
                && relative.is_relative()
            {
                // Forward slashes work on every system.
                *file = relative.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/").into();
            }
        });
        write_versioned(path, &self.document.files(), saved)
    }
}
