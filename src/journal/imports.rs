//! The files that were added, with their original bytes and the answers to their questions.

use rusqlite::{Connection, OptionalExtension, params};
use serde::{Deserialize, Serialize};

use super::{Cause, Change, ChangeId, Journal, JournalError, corrections, history::Step};
use crate::{
    import::{Origin, Settings, Source},
    market::{DateRange, Note},
};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ImportKind {
    Trades,
    Rates,
}

impl ImportKind {
    fn key(self) -> &'static str {
        match self {
            Self::Trades => "trades",
            Self::Rates => "rates",
        }
    }
}

/// What a file held when it was added, so that a list need not read it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Contents {
    pub fills: usize,
    pub dates: DateRange,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Import {
    pub id: i64,
    pub kind: ImportKind,
    pub name: String,
    /// Milliseconds since 1970.
    pub added: i64,
    pub settings: Settings,
    pub contents: Contents,
    pub checksum: u32,
}

pub struct NewImport {
    pub kind: ImportKind,
    pub name: String,
    pub settings: Settings,
    pub contents: Contents,
    pub bytes: Vec<u8>,
}

pub(super) fn list(connection: &Connection) -> Result<Vec<Import>, Cause> {
    let query =
        "SELECT id, kind, name, added, settings, contents, checksum FROM imports WHERE NOT is_removed ORDER BY id";
    let mut statement = connection.prepare(query)?;
    let mut rows = statement.query([])?;
    let mut imports = Vec::new();
    while let Some(row) = rows.next()? {
        imports.push(Import {
            id: row.get(0)?,
            kind: serde_json::from_value(row.get::<_, String>(1)?.into())?,
            name: row.get(2)?,
            added: row.get(3)?,
            settings: serde_json::from_str(&row.get::<_, String>(4)?)?,
            contents: serde_json::from_str(&row.get::<_, String>(5)?)?,
            checksum: row.get(6)?,
        });
    }
    Ok(imports)
}

pub(super) fn bytes(connection: &Connection, id: i64) -> Result<Vec<u8>, Cause> {
    Ok(connection.query_row("SELECT bytes FROM originals WHERE id = ?", [id], |row| row.get(0))?)
}

/// An id of 0 stands for the next one. Returns the id.
pub(super) fn insert(connection: &Connection, import: &Import, bytes: &[u8]) -> Result<i64, Cause> {
    let settings = serde_json::to_string(&import.settings)?;
    let contents = serde_json::to_string(&import.contents)?;
    connection.execute(
        "INSERT INTO imports (id, kind, name, added, settings, contents, checksum) VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?)",
        params![import.id, import.kind.key(), import.name, import.added, settings, contents, import.checksum],
    )?;
    let id = connection.last_insert_rowid();
    connection.execute("INSERT INTO originals VALUES (?, ?)", params![id, bytes])?;
    Ok(id)
}

impl Change<'_> {
    /// A file that is there already, byte for byte, is kept once, and takes any new answers. Returns its id.
    pub fn add_import(&self, new: &NewImport) -> Result<i64, Cause> {
        let checksum = Origin::checksum(&new.bytes);
        for old in list(self.connection)? {
            if old.checksum == checksum && old.kind == new.kind && bytes(self.connection, old.id)? == new.bytes {
                let settings = new.settings.or(&old.settings);
                if old.settings != settings {
                    self.set_settings(old.id, &settings)?;
                }
                return Ok(old.id);
            }
        }
        let import = Import {
            id: 0,
            kind: new.kind,
            name: new.name.clone(),
            added: Note::now() as i64,
            settings: new.settings.clone(),
            contents: new.contents.clone(),
            checksum,
        };
        let id = insert(self.connection, &import, &new.bytes)?;
        self.record(&Step::Added { id, name: import.name }).map(|()| id)
    }

    fn name_and_settings(&self, id: i64) -> Result<(String, String), Cause> {
        let query = "SELECT name, settings FROM imports WHERE id = ? AND NOT is_removed";
        let found = self.connection.query_row(query, [id], |row| Ok((row.get(0)?, row.get(1)?))).optional()?;
        found.ok_or_else(|| Cause::Lacks(format!("import {id}")))
    }

    /// Gives an import other answers.
    pub fn set_settings(&self, id: i64, settings: &Settings) -> Result<(), Cause> {
        let (name, settings_before) = self.name_and_settings(id)?;
        let settings = serde_json::to_string(settings)?;
        self.connection.execute("UPDATE imports SET settings = ? WHERE id = ?", params![settings, id])?;
        self.record(&Step::ReadAgain { id, name, settings_before })
    }

    pub fn remove_import(&self, id: i64) -> Result<String, Cause> {
        let (name, _) = self.name_and_settings(id)?;
        self.connection.execute("UPDATE imports SET is_removed = 1 WHERE id = ?", [id])?;
        self.record(&Step::Removed { id, name: name.clone() }).map(|()| name)
    }
}

impl Journal {
    /// In the order in which they were added.
    pub fn imports(&self) -> Result<Vec<Import>, JournalError> {
        self.database.read(list)
    }

    /// The imports of one kind, to be read like any file.
    pub fn sources(&self, kind: ImportKind) -> Result<Vec<Source>, JournalError> {
        self.database.read(|connection| {
            let corrections = corrections::checksum(connection)?;
            let source = |Import { id, name, settings, checksum, .. }| Source {
                origin: Origin::Journal { journal: self.path().into(), id, name, checksum, corrections },
                settings,
            };
            Ok(list(connection)?.into_iter().filter(|import| import.kind == kind).map(source).collect())
        })
    }

    /// Returns their names. The notes on their fills stay, and show again if those fills come back.
    pub fn remove(&self, ids: &[i64]) -> Result<Vec<String>, JournalError> {
        if !self.path().exists() {
            return Err(self.database.error(Cause::Lacks("imports".into())));
        }
        self.change(ChangeId::random(), |change| ids.iter().map(|id| change.remove_import(*id)).collect())
    }
}
