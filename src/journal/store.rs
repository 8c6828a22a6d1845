//! The journal's place and its tables.

use std::path::{Path, PathBuf};

use super::{Database, JournalError, PriceLibrary, Revision, database::check_pages};

/// The journal of a data folder. Making one touches nothing, and threads may share it.
#[derive(Debug)]
pub struct Journal {
    folder: PathBuf,
    pub(super) database: Database,
}

impl Journal {
    /// A released migration is never edited; a change is a further one.
    pub(super) const MIGRATIONS: &[&str] = &["
        CREATE TABLE imports (
            id INTEGER PRIMARY KEY AUTOINCREMENT,
            kind TEXT NOT NULL,
            name TEXT NOT NULL,
            added INTEGER NOT NULL,
            settings TEXT NOT NULL,
            contents TEXT NOT NULL,
            checksum INTEGER NOT NULL,
            is_removed INTEGER NOT NULL DEFAULT 0
        );
        CREATE TABLE originals (id INTEGER PRIMARY KEY, bytes BLOB NOT NULL);
        CREATE TABLE documents (kind TEXT NOT NULL, key TEXT NOT NULL, value TEXT NOT NULL, PRIMARY KEY (kind, key));
        CREATE TABLE history (id INTEGER PRIMARY KEY, change INTEGER NOT NULL, step TEXT NOT NULL);
    "];

    pub fn in_folder(folder: &Path) -> Self {
        let folder = std::path::absolute(folder).unwrap_or_else(|_| folder.into());
        Self { database: Database::new(folder.join("journal.sqlite"), Self::MIGRATIONS), folder }
    }

    /// The journal whose file this is.
    pub fn at(path: &Path) -> Self {
        Self::in_folder(path.parent().unwrap_or(path))
    }

    /// The journal whose library this is.
    pub fn of_library(library: &PriceLibrary) -> Self {
        Self::at(library.folder())
    }

    pub fn path(&self) -> &Path {
        self.database.path()
    }

    pub fn library(&self) -> PriceLibrary {
        PriceLibrary::new(self.folder.join("prices"))
    }

    /// Cheap enough to ask every second. It does not cover the prices, which have [`PriceLibrary::last_changed`].
    pub fn revision(&self) -> Result<Revision, JournalError> {
        self.database.revision()
    }

    /// Fails if it is damaged or newer. It reads the whole file.
    pub fn check(&self) -> Result<(), JournalError> {
        self.database.read(check_pages)
    }
}
