//! Changes to the record of trades and prices, with the steps by which they can be undone.

use rusqlite::{Connection, params};
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use serde_json::Value;

use super::{Cause, ChangeId, Journal, JournalError, PricesAdded, database::check_pages, documents};
use crate::market::{FillKey, Interval, Notice};

/// So many changes can be undone. A removed import's bytes are erased once its removal cannot be.
const MOST_CHANGES: i64 = 20;

#[derive(Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub(super) enum Step {
    Added {
        id: i64,
        name: String,
    },
    Removed {
        id: i64,
        name: String,
    },
    ReadAgain {
        id: i64,
        name: String,
        settings_before: String,
    },
    Document {
        kind: String,
        key: String,
        before: Option<Value>,
        after: Value,
    },
    Prices {
        symbol: String,
        interval: String,
        was_new: bool,
    },
    /// A correction gave a fill another key.
    Rekeyed {
        from: FillKey,
        to: FillKey,
    },
}

/// One transaction, whose steps can be undone.
pub struct Change<'a> {
    pub(super) connection: &'a Connection,
    id: ChangeId,
}

impl Change<'_> {
    pub(super) fn record(&self, step: &Step) -> Result<(), Cause> {
        let step = serde_json::to_string(step)?;
        self.connection.execute("INSERT INTO history (change, step) VALUES (?, ?)", params![self.id.0, step])?;
        Ok(())
    }

    pub(super) fn update<T>(&self, kind: &str, key: &str, change: impl FnOnce(&mut T)) -> Result<(), Cause>
    where
        T: Clone + Default + PartialEq + Serialize + DeserializeOwned,
    {
        let old: T = documents::get(self.connection, kind, key)?.unwrap_or_default();
        let mut new = old.clone();
        change(&mut new);
        if new == old {
            return Ok(());
        }
        let before = documents::get(self.connection, kind, key)?;
        documents::put_readable(self.connection, kind, key, &new)?;
        self.record(&Step::Document { kind: kind.into(), key: key.into(), before, after: serde_json::to_value(new)? })
    }

    /// Notes what the library did under this change's id.
    pub fn record_prices(&self, added: &PricesAdded) -> Result<(), Cause> {
        for interval in &added.other_intervals {
            self.record_series(&added.symbol, *interval, false)?;
        }
        if added.has_changed { self.record_series(&added.symbol, added.interval, added.is_first) } else { Ok(()) }
    }

    /// A change has one step for each series: its first, which knows whether the library had it before.
    fn record_series(&self, symbol: &str, interval: Interval, was_new: bool) -> Result<(), Cause> {
        let interval = interval.to_string();
        let query = "SELECT EXISTS (SELECT 1 FROM history WHERE change = ?
            AND json_extract(step, '$.prices.symbol') = ? AND json_extract(step, '$.prices.interval') = ?)";
        if self.connection.query_row(query, params![self.id.0, symbol, interval], |row| row.get(0))? {
            return Ok(());
        }
        self.record(&Step::Prices { symbol: symbol.into(), interval, was_new })
    }
}

impl Journal {
    /// Several calls with one id are undone together.
    pub fn change<T>(&self, id: ChangeId, work: impl FnOnce(&Change) -> Result<T, Cause>) -> Result<T, JournalError> {
        self.database.write(|connection| {
            check_pages(connection)?;
            let result = work(&Change { connection, id })?;
            forget_old_changes(connection).map(|()| result)
        })
    }

    /// Removes a symbol's prices, at one interval or at all. Returns the intervals that there were.
    pub fn remove_prices(&self, symbol: &str, interval: Option<Interval>) -> Result<Vec<Interval>, Notice> {
        let library = self.library();
        let mut stored = library.list()?;
        stored
            .retain(|own| own.symbol == symbol.to_uppercase() && interval.is_none_or(|wanted| wanted == own.interval));
        if stored.is_empty() {
            return Err(Notice::warning(format!("The library has no such prices for {symbol}.")));
        }
        let id = ChangeId::random();
        for series in &stored {
            self.change(id, |change| change.record_series(&series.symbol, series.interval, false))?;
            library.remove(series, id)?;
        }
        Ok(stored.into_iter().map(|series| series.interval).collect())
    }
}

pub(super) fn erase_import(connection: &Connection, id: i64) -> Result<(), Cause> {
    connection.execute("DELETE FROM imports WHERE id = ?", [id])?;
    connection.execute("DELETE FROM originals WHERE id = ?", [id])?;
    Ok(())
}

fn forget_old_changes(connection: &Connection) -> Result<(), Cause> {
    let recent = "SELECT change FROM history GROUP BY change ORDER BY max(id) DESC LIMIT ?";
    connection.execute(&format!("DELETE FROM history WHERE change NOT IN ({recent})"), [MOST_CHANGES])?;
    let mut statement = connection.prepare(
        "SELECT id FROM imports WHERE is_removed AND NOT EXISTS
            (SELECT 1 FROM history WHERE json_extract(step, '$.removed.id') = imports.id)",
    )?;
    let gone: Vec<i64> = statement.query_map([], |row| row.get(0))?.collect::<Result<_, _>>()?;
    for id in gone {
        erase_import(connection, id)?;
    }
    Ok(())
}
