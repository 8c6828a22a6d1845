//! Planned stops and targets: for a trade, and by default for a symbol.

use std::collections::BTreeMap;

use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use super::{Cause, Journal, JournalError, documents};
use crate::{
    exits::{Distance, Scale},
    market::{Fill, FillKey, Side},
};

const PLAN: &str = "plan";
const DEFAULT_PLAN: &str = "default_plan";

/// Prices as they were on the day of the fill that the plan is on, so before any later split.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Plan {
    pub stop: Option<f64>,
    pub target: Option<f64>,
}

/// Distances from the entry's price, as a rate or in points.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct DefaultPlan {
    pub stop: Option<Distance>,
    pub target: Option<Distance>,
}

impl DefaultPlan {
    pub fn for_entry(self, side: Side, price: f64) -> Plan {
        let in_favour =
            |distance: Distance| Some(side.sign() * distance.size * Scale::default().of(distance.unit, price)?);
        Plan {
            stop: self.stop.and_then(in_favour).map(|points| price - points),
            target: self.target.and_then(in_favour).map(|points| price + points),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Plans {
    pub by_fill: BTreeMap<FillKey, Plan>,
    /// By symbol, or by the root of a future.
    pub defaults: BTreeMap<String, DefaultPlan>,
}

impl Plans {
    /// The plan on the earliest of a round trip's fills that has one, and that fill.
    pub fn of_trip<'a>(&self, fills: impl IntoIterator<Item = &'a Fill>) -> Option<(&'a Fill, Plan)> {
        if self.by_fill.is_empty() {
            return None;
        }
        let planned = |fill| Some((fill, *Fill::key(fill).spellings().iter().find_map(|key| self.by_fill.get(key))?));
        fills.into_iter().find_map(planned)
    }
}

pub(super) fn read(connection: &Connection) -> Result<Plans, Cause> {
    let mut plans =
        Plans { defaults: documents::list(connection, DEFAULT_PLAN)?.into_iter().collect(), ..Plans::default() };
    for (fill, plan) in documents::list(connection, PLAN)? {
        plans.by_fill.insert(serde_json::from_str(&fill)?, plan);
    }
    Ok(plans)
}

pub(super) fn copy(connection: &Connection, from: &Fill, to: &FillKey) -> Result<(), Cause> {
    match read(connection)?.of_trip([from]) {
        Some((_, plan)) => documents::put(connection, PLAN, &serde_json::to_string(to)?, &plan),
        None => Ok(()),
    }
}

impl Journal {
    pub fn plans(&self) -> Result<Plans, JournalError> {
        self.database.read(read)
    }

    /// `fill` is the one that [`Plans::of_trip`] gave, or else the round trip's first.
    pub fn edit_plan(&self, fill: &Fill, change: impl FnOnce(&mut Plan)) -> Result<Plan, JournalError> {
        self.database.write(|connection| {
            let mut plan = read(connection)?.of_trip([fill]).map(|(_, plan)| plan).unwrap_or_default();
            change(&mut plan);
            documents::put(connection, PLAN, &serde_json::to_string(&fill.key())?, &plan).map(|()| plan)
        })
    }

    pub fn edit_default_plan(
        &self,
        symbol: &str,
        change: impl FnOnce(&mut DefaultPlan),
    ) -> Result<DefaultPlan, JournalError> {
        self.update(DEFAULT_PLAN, symbol, change)
    }
}
