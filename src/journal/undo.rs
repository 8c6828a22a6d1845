//! Takes back the last change, step by step.

use rusqlite::{Connection, OptionalExtension, params};

use super::{
    Cause, ChangeId, Journal, JournalError, PriceLibrary, corrections, documents,
    history::{Step, erase_import},
};
use crate::market::Notice;

/// The kind of the documents that say, for each symbol of the library, which dates a source has answered for.
pub const RECEIPTS: &str = "download_receipts";

impl Journal {
    /// Takes back the last change, and says what that did. It says nothing where there is none.
    pub fn undo(&self) -> Result<Vec<Notice>, JournalError> {
        if !self.path().exists() {
            return Ok(Vec::new());
        }
        self.database.write(|connection| {
            let latest = "SELECT change FROM history ORDER BY id DESC LIMIT 1";
            let Some(id) = connection.query_row(latest, [], |row| row.get(0)).optional()? else {
                return Ok(Vec::new());
            };
            let mut statement = connection.prepare("SELECT step FROM history WHERE change = ? ORDER BY id DESC")?;
            let steps: Vec<String> = statement.query_map([id], |row| row.get(0))?.collect::<Result<_, _>>()?;
            let mut notices = Vec::new();
            for step in steps {
                notices.extend(undo_step(connection, &self.library(), ChangeId(id), serde_json::from_str(&step)?)?);
            }
            connection.execute("DELETE FROM history WHERE change = ?", [id])?;
            Ok(notices)
        })
    }
}

fn undo_step(
    connection: &Connection,
    library: &PriceLibrary,
    change: ChangeId,
    step: Step,
) -> Result<Option<Notice>, Cause> {
    let done = match step {
        Step::Added { id, name } => {
            erase_import(connection, id)?;
            format!("{name} is no longer in the journal.")
        }
        Step::Removed { id, name } => {
            connection.execute("UPDATE imports SET is_removed = 0 WHERE id = ?", [id])?;
            format!("{name} is back in the journal.")
        }
        Step::ReadAgain { id, name, settings_before } => {
            connection.execute("UPDATE imports SET settings = ? WHERE id = ?", params![settings_before, id])?;
            format!("{name} is read with its earlier answers.")
        }
        Step::Document { kind, key, before, after } => {
            if documents::get(connection, &kind, &key)? != Some(after) {
                return Ok(Some(Notice::warning(format!("The journal keeps its {kind}, which changed again since."))));
            }
            match before {
                Some(before) => documents::put(connection, &kind, &key, &before)?,
                None => documents::delete(connection, &kind, &key)?,
            }
            format!("The change to the {kind} is undone.")
        }
        Step::Prices { symbol, interval, was_new } => {
            if !library.undo(&symbol, &interval, was_new, change)? {
                let text = format!(
                    "The {interval} prices of {symbol} cannot be brought back, since the library has changed again."
                );
                return Ok(Some(Notice::warning(text)));
            }
            // They may vouch for bars that are now gone.
            documents::delete(connection, RECEIPTS, &symbol)?;
            format!("The {interval} prices of {symbol} are as they were before.")
        }
        Step::Rekeyed { from, to } => return corrections::carry_notes(connection, &to, &from).map(|()| None),
    };
    Ok(Some(Notice::remark(done)))
}
