//! Fills corrected by hand. The imports keep their bytes, and the corrections apply whenever they are read.

use std::sync::Arc;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::{Cause, Change, ChangeId, Journal, JournalError, documents, history::Step, notes, plans};
use crate::{
    import::Origin,
    market::{Fill, FillKey, MINUTE, SECOND, Side, WallTime},
};

const CORRECTIONS: &str = "corrections";

/// Whatever is unset stays as the export has it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct FillChange {
    pub is_deleted: bool,
    /// On the export's own clock.
    pub time: Option<chrono::NaiveDateTime>,
    pub side: Option<Side>,
    pub quantity: Option<f64>,
    pub price: Option<f64>,
    pub fee: Option<f64>,
}

impl FillChange {
    fn apply(&self, fill: &mut Fill) {
        if let Some(nanoseconds) = self.time.and_then(|time| time.and_utc().timestamp_nanos_opt()) {
            fill.time = WallTime(nanoseconds);
            fill.has_clock = fill.time.time_of_day() != 0;
        }
        if let Some(side) = self.side.filter(|side| *side != fill.side) {
            fill.side = side;
            fill.effect = None;
            fill.entry_price = None;
        }
        if self.quantity.is_some() || self.price.is_some() {
            // It was worked out from the old figures.
            fill.rounding = 0.0;
        }
        fill.quantity = self.quantity.unwrap_or(fill.quantity);
        fill.price = self.price.or(fill.price);
        fill.fee = self.fee.or(fill.fee);
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Correction {
    /// As it is after the corrections before this one.
    pub fill: FillKey,
    /// The key has neither of these, and they tell which row of another export is the same fill.
    quantity: Option<f64>,
    offset: Option<i32>,
    /// That of a fill whose export names no account, where the record had several.
    broker: Option<Arc<str>>,
    pub change: FillChange,
    /// The fill's place among its twins afterwards, so that it takes the key of no other fill.
    twin_after: Option<u32>,
}

impl Correction {
    /// `record` holds the fill, and all others.
    pub fn new(fill: &Fill, change: FillChange, record: &[Fill]) -> Self {
        let mut correction = Self {
            fill: fill.key(),
            quantity: Some(fill.quantity),
            offset: fill.offset,
            broker: fill.is_account_inferred.then(|| fill.account.clone()),
            change,
            twin_after: None,
        };
        let key = correction.corrected(fill).key();
        if key != correction.fill {
            let twins = record
                .iter()
                .filter(|other| other.symbol == key.symbol && FillKey { twin: key.twin, ..other.key() } == key);
            correction.twin_after = twins.map(|other| other.twin + 1).max();
        }
        correction
    }

    /// The fill that it is about.
    fn target(&self) -> Fill {
        Fill { quantity: self.quantity.unwrap_or(f64::NAN), offset: self.offset, ..fill_of(&self.fill) }
    }

    fn corrected(&self, fill: &Fill) -> Fill {
        let mut fill = fill.clone();
        self.change.apply(&mut fill);
        fill.twin = self.twin_after.unwrap_or(fill.twin);
        if self.change.time.is_some()
            && fill.has_clock
            && let Some((own, meant)) = fill.offset.zip(self.offset)
        {
            // This export may keep another clock than the one on which the time was typed.
            fill.time = fill.time.plus(i64::from(own - meant) * SECOND);
        }
        fill
    }

    /// Where one export has the fill. It takes the rows for one fill that the merging of exports does.
    pub fn place_in(&self, fills: &[Fill]) -> Option<usize> {
        let target = self.target();
        let is_alike = |fill: &Fill| {
            fill.side == target.side
                && fill.price == target.price
                && self.quantity.is_none_or(|quantity| quantity == fill.quantity)
                && (fill.symbol == target.symbol || target.symbol.is_empty())
                && (fill.account == target.account || fill.account.is_empty() || target.account.is_empty())
        };
        let alike = fills.iter().enumerate().filter(|(_, fill)| is_alike(fill));
        let ranked = alike.filter_map(|(place, fill)| {
            let rank = (closeness(fill, &target)?, fill.account != target.account, fill.twin != target.twin);
            Some((rank, place))
        });
        ranked.min().map(|(_, place)| place)
    }

    /// Each export that has the fill is corrected, so that they still count it once. `broker` is the export's.
    pub fn apply(&self, fills: &mut Vec<Fill>, broker: Option<&str>) {
        let is_of_another = self.broker.as_deref().zip(broker).is_some_and(|(own, other)| own != other);
        let Some(place) = self.place_in(fills).filter(|_| !is_of_another) else { return };
        if self.change.is_deleted {
            fills.remove(place);
        } else {
            fills[place] = self.corrected(&fills[place]);
            fills.sort_by_key(Fill::instant);
        }
    }
}

/// How well two exports agree on a fill's time, from the best.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Closeness {
    Exact,
    /// One has no seconds.
    Minute,
    /// One has no time of day.
    Day,
}

fn closeness(one: &Fill, other: &Fill) -> Option<Closeness> {
    let is_minute_of = |cut: &Fill, full: &Fill| cut.time == full.time.plus(-full.time.0.rem_euclid(MINUTE));
    if one.instant() == other.instant() || one.time == other.time {
        Some(Closeness::Exact)
    } else if is_minute_of(one, other) || is_minute_of(other, one) {
        Some(Closeness::Minute)
    } else if one.time.day() == other.time.day() && !(one.has_clock && other.has_clock) {
        Some(Closeness::Day)
    } else {
        None
    }
}

/// A fill that has this key.
fn fill_of(key: &FillKey) -> Fill {
    let time = key.time.parse::<chrono::NaiveDateTime>().ok().and_then(|time| time.and_utc().timestamp_nanos_opt());
    let time = WallTime(time.unwrap_or_default());
    Fill {
        has_clock: time.time_of_day() != 0,
        account: key.account.clone(),
        twin: key.twin,
        ..Fill::new(key.symbol.clone(), time, key.side, 1.0, key.price.parse().ok())
    }
}

/// Gives a fill's note and plan to it under its new key.
pub(super) fn carry_notes(connection: &Connection, from: &FillKey, to: &FillKey) -> Result<(), Cause> {
    let old = fill_of(from);
    plans::copy(connection, &old, to)?;
    notes::edit(connection, |notebook| {
        // A note that was erased must also replace any that is left under that key from earlier.
        if notebook.on(&old).is_some() {
            notebook.write(to.clone(), notebook.of_trip([&old]).unwrap_or_default());
        }
    })?;
    Ok(())
}

impl Change<'_> {
    fn rekey(&self, from: FillKey, to: FillKey) -> Result<(), Cause> {
        if from == to {
            return Ok(());
        }
        carry_notes(self.connection, &from, &to)?;
        self.record(&Step::Rekeyed { from, to })
    }
}

pub(super) fn read(connection: &Connection) -> Result<Vec<Correction>, Cause> {
    Ok(documents::get(connection, CORRECTIONS, "")?.unwrap_or_default())
}

/// `None` where there are no corrections.
pub(super) fn checksum(connection: &Connection) -> Result<Option<u32>, Cause> {
    let corrections = read(connection)?;
    let text = serde_json::to_vec(&corrections)?;
    Ok((!corrections.is_empty()).then(|| Origin::checksum(&text)))
}

impl Journal {
    /// In the order in which they apply.
    pub fn corrections(&self) -> Result<Vec<Correction>, JournalError> {
        self.database.read(read)
    }

    /// The fill's note and plan follow it.
    pub fn correct(&self, correction: Correction) -> Result<(), JournalError> {
        self.change(ChangeId::random(), |change| {
            change.rekey(correction.fill.clone(), correction.corrected(&correction.target()).key())?;
            change.update(CORRECTIONS, "", |all: &mut Vec<Correction>| all.push(correction))
        })
    }

    /// Takes out a correction by its number, from 1. Later corrections of the same fill still hold.
    pub fn withdraw(&self, number: usize) -> Result<(), JournalError> {
        let lacking = || Cause::Lacks(format!("correction {number}"));
        if !self.path().exists() {
            return Err(self.database.error(lacking()));
        }
        self.change(ChangeId::random(), |change| {
            let mut all = read(change.connection)?;
            let place = number.checked_sub(1).filter(|place| *place < all.len()).ok_or_else(lacking)?;
            let withdrawn = all.remove(place);
            if !withdrawn.change.is_deleted {
                // The fill as it was with that correction, and as it is without.
                let mut without = withdrawn.target();
                let mut with = withdrawn.corrected(&without);
                for later in &mut all[place..] {
                    if later.fill == with.key() && later.quantity == Some(with.quantity) {
                        with = later.corrected(&with);
                        later.fill = without.key();
                        later.quantity = Some(without.quantity);
                        without = later.corrected(&without);
                    }
                }
                change.rekey(with.key(), without.key())?;
            }
            change.update(CORRECTIONS, "", |kept: &mut Vec<Correction>| *kept = all)
        })
    }
}
