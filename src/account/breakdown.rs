//! The realised result in groups, each with its count of closed round trips.

use std::collections::{BTreeMap, HashMap};

use chrono::{Datelike, NaiveDate, Timelike};
use serde::{Deserialize, Serialize};

use super::{Selection, Trade};
use crate::market::{Class, DAY, HOUR, MINUTE, Side, upper_median};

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
    /// Of an exit: the year, and the month from 1.
    Month(i32, u32),
    /// A root or a tag.
    Name(String),
    Untagged,
    Side(Side),
    /// A place in [`Grouping::SIZES`] or [`Grouping::HOLDING_TIMES`]: the first bound that is not passed.
    Size(usize),
    HoldingTime(usize),
    /// Partly sold, so with no holding time yet.
    StillOpen,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Group {
    pub key: GroupKey,
    /// Of closed round trips.
    pub count: usize,
    pub wins: usize,
    /// All that was realised within the dates, so also by round trips that are still open.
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
        let mut realised = vec![0.0; selection.pool.trades.len()];
        for booking in selection.bookings() {
            // A round trip may be sold over several months.
            if self == Self::Month {
                group_of(&mut groups, month_of(booking.day)).net_profit += booking.net_profit;
            } else {
                realised[booking.trade] += booking.net_profit;
            }
        }
        for trade in &selection.trades {
            let net_profit = selection.pool.place_of(trade.id).map_or(0.0, |place| realised[place]);
            if !trade.is_closed() && net_profit == 0.0 {
                continue;
            }
            for key in self.keys(trade, kind_of(selection, trade), &usual) {
                let group = group_of(&mut groups, key);
                group.count += usize::from(trade.is_closed());
                group.wins += usize::from(trade.is_closed() && trade.net_profit > 0.0);
                group.net_profit += net_profit;
            }
        }
        groups.into_values().collect()
    }

    /// A trade has one, but for its tags, and for an hour that its file does not give.
    fn keys<'a>(self, trade: &Trade, kind: Kind<'a>, usual_stakes: &HashMap<Kind<'a>, f64>) -> Vec<GroupKey> {
        let key = match self {
            Self::Hour => trade.has_clock.then(|| GroupKey::Hour(trade.opened.date_time().hour())),
            Self::Weekday => Some(GroupKey::Weekday(trade.opening_day.weekday().num_days_from_monday())),
            Self::Month => trade.closing_day.map(month_of),
            Self::Symbol => Some(GroupKey::Name(kind.root.into())),
            Self::Side => Some(GroupKey::Side(trade.side)),
            Self::Tag if trade.tags.is_empty() => Some(GroupKey::Untagged),
            Self::Tag => return trade.tags.iter().cloned().map(GroupKey::Name).collect(),
            Self::Size => {
                Some(GroupKey::Size(Self::SIZES.partition_point(|bound| trade.stake > bound * usual_stakes[&kind])))
            }
            Self::HoldingTime if !trade.is_closed() => Some(GroupKey::StillOpen),
            Self::HoldingTime => trade.time_held().map(|held| {
                // With dates alone, a trade within one day may have lasted any part of it.
                let held = if trade.has_clock { held } else { held.max(DAY - 1) };
                GroupKey::HoldingTime(Self::HOLDING_TIMES.partition_point(|bound| held >= *bound))
            }),
        };
        key.into_iter().collect()
    }
}

fn group_of(groups: &mut BTreeMap<GroupKey, Group>, key: GroupKey) -> &mut Group {
    groups.entry(key.clone()).or_insert(Group { key, count: 0, wins: 0, net_profit: 0.0 })
}

fn month_of(day: NaiveDate) -> GroupKey {
    GroupKey::Month(day.year(), day.month())
}

/// What has a usual size. An option's premium is no measure of a stake in its shares.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Kind<'a> {
    root: &'a str,
    class: Class,
}

fn kind_of<'a>(selection: &'a Selection, trade: &Trade) -> Kind<'a> {
    let instrument = &selection.pool.book_of(trade).instrument;
    Kind { root: &instrument.root, class: instrument.class }
}

fn usual_stakes(selection: &Selection) -> HashMap<Kind<'_>, f64> {
    let mut stakes: HashMap<Kind, Vec<f64>> = HashMap::new();
    for trade in &selection.trades {
        stakes.entry(kind_of(selection, trade)).or_default().push(trade.stake);
    }
    stakes.into_iter().filter_map(|(kind, stakes)| Some((kind, upper_median(stakes)?))).collect()
}
