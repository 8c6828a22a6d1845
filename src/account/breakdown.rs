//! Closed round trips in groups, each with its count and its result.

use std::collections::{BTreeMap, HashMap};

use chrono::{Datelike, Timelike};
use serde::{Deserialize, Serialize};

use super::{Selection, Trade};
use crate::market::{DAY, HOUR, MINUTE, Side, upper_median};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    #[default]
    Hour,
    Weekday,
    Month,
    Symbol,
    Side,
    Tag,
    Size,
    HoldingTime,
}

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GroupKey {
    /// Of the entry.
    Hour(u32),
    /// Of the entry, from Monday as 0.
    Weekday(u32),
    /// Of the exit: the year, and the month from 1.
    Month(i32, u32),
    /// A root or a tag.
    Name(String),
    Untagged,
    Side(Side),
    /// A place in [`Grouping::SIZES`] or [`Grouping::HOLDING_TIMES`]: the first bound that is not passed.
    Size(usize),
    HoldingTime(usize),
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub key: GroupKey,
    pub count: usize,
    pub wins: usize,
    pub net_profit: f64,
}

impl Grouping {
    pub const ALL: [Self; 8] =
        [Self::Hour, Self::Weekday, Self::Month, Self::Symbol, Self::Side, Self::Tag, Self::Size, Self::HoldingTime];
    /// Upper bounds, as multiples of the symbol's median stake.
    pub const SIZES: [f64; 3] = [0.67, 1.5, 3.0];
    /// Upper bounds.
    pub const HOLDING_TIMES: [i64; 7] = [MINUTE, 5 * MINUTE, 30 * MINUTE, 2 * HOUR, DAY, 7 * DAY, 30 * DAY];

    /// In the order of their keys.
    pub fn groups(self, selection: &Selection) -> Vec<Group> {
        let usual = if self == Self::Size { usual_stakes(selection) } else { HashMap::new() };
        let mut groups: BTreeMap<GroupKey, Group> = BTreeMap::new();
        for trade in selection.closed() {
            for key in self.keys(trade, root_of(selection, trade), &usual) {
                let group = groups.entry(key.clone()).or_insert(Group { key, count: 0, wins: 0, net_profit: 0.0 });
                group.count += 1;
                group.wins += usize::from(trade.net_profit > 0.0);
                group.net_profit += trade.net_profit;
            }
        }
        groups.into_values().collect()
    }

    /// A trade has one, but for its tags, and for an hour that its file does not give.
    fn keys(self, trade: &Trade, root: &str, usual_stakes: &HashMap<&str, f64>) -> Vec<GroupKey> {
        let key = match self {
            Self::Hour => trade.has_clock.then(|| GroupKey::Hour(trade.opened.date_time().hour())),
            Self::Weekday => Some(GroupKey::Weekday(trade.opening_day.weekday().num_days_from_monday())),
            Self::Month => trade.closing_day.map(|day| GroupKey::Month(day.year(), day.month())),
            Self::Symbol => Some(GroupKey::Name(root.into())),
            Self::Side => Some(GroupKey::Side(trade.side)),
            Self::Tag if trade.tags.is_empty() => Some(GroupKey::Untagged),
            Self::Tag => return trade.tags.iter().cloned().map(GroupKey::Name).collect(),
            Self::Size => {
                Some(GroupKey::Size(Self::SIZES.partition_point(|bound| trade.stake > bound * usual_stakes[root])))
            }
            Self::HoldingTime => trade.time_held().map(|held| {
                // With dates alone, a trade within one day may have lasted any part of it.
                let held = if trade.has_clock { held } else { held.max(DAY - 1) };
                GroupKey::HoldingTime(Self::HOLDING_TIMES.partition_point(|bound| held >= *bound))
            }),
        };
        key.into_iter().collect()
    }
}

fn root_of<'a>(selection: &'a Selection, trade: &Trade) -> &'a str {
    &selection.pool.book_of(trade).instrument.root
}

fn usual_stakes(selection: &Selection) -> HashMap<&str, f64> {
    let mut stakes: HashMap<&str, Vec<f64>> = HashMap::new();
    for trade in selection.closed() {
        stakes.entry(root_of(selection, trade)).or_default().push(trade.stake);
    }
    stakes.into_iter().filter_map(|(root, stakes)| Some((root, upper_median(stakes)?))).collect()
}
