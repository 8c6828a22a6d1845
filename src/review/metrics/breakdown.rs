//! A record's round trips, summed by side, month, weekday, holding time or tag.

use std::collections::BTreeMap;

use chrono::Datelike;

use crate::{
    market::{Side, TOLERANCE, described},
    review::{Review, RoundTrip},
};

described! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub enum Grouping(key: &'static str) {
        Side("side"),
        #[default]
        Month("month"),
        Weekday("weekday"),
        HoldingTime("holding_time"),
        Tag("tag"),
    }
}

/// What the round trips of a group share. Groups come in the order of their keys.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum GroupKey {
    Side(Side),
    Month {
        year: i32,
        month: u32,
    },
    /// Days since Monday.
    Weekday(u32),
    /// Both inclusive.
    BarsHeld {
        least: usize,
        most: usize,
    },
    Tag(String),
    NoTag,
}

/// Open round trips count at the last close, as in the verdict.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Group {
    pub round_trips: usize,
    pub wins: usize,
    pub net_profit: f64,
    pub total_return: f64,
    /// Entries that could be judged, and those of them in a window.
    pub judged: usize,
    pub hits: usize,
}

/// The fewest bars of each band of holding times.
const HOLDING_TIMES: [usize; 6] = [0, 1, 2, 6, 21, 101];

/// Months and weekdays are those of the entry. A round trip with several tags counts under each.
pub fn breakdown(
    review: &Review,
    grouping: Grouping,
    tags: impl Fn(&RoundTrip) -> Vec<String>,
) -> Vec<(GroupKey, Group)> {
    let Some(record) = &review.study.record else { return Vec::new() };
    let mut groups: BTreeMap<GroupKey, Group> = BTreeMap::new();
    for (trip, outcome) in record.trips.iter().zip(review.outcomes()) {
        let opened = record.trading_day(trip.entry_fill);
        let keys = match grouping {
            Grouping::Side => vec![GroupKey::Side(trip.side)],
            Grouping::Month => vec![GroupKey::Month { year: opened.year(), month: opened.month() }],
            Grouping::Weekday => vec![GroupKey::Weekday(opened.weekday().num_days_from_monday())],
            Grouping::HoldingTime => {
                let next = HOLDING_TIMES.partition_point(|least| *least <= trip.bars_held());
                let most = HOLDING_TIMES.get(next).map_or(usize::MAX, |least| least - 1);
                vec![GroupKey::BarsHeld { least: HOLDING_TIMES[next - 1], most }]
            }
            Grouping::Tag => match tags(trip) {
                tags if tags.is_empty() => vec![GroupKey::NoTag],
                tags => tags.into_iter().map(GroupKey::Tag).collect(),
            },
        };
        for key in keys {
            let group = groups.entry(key).or_default();
            group.round_trips += 1;
            group.wins += usize::from(outcome.net_return > TOLERANCE);
            group.net_profit += outcome.net_profit;
            group.total_return += outcome.weighted_return;
            group.judged += usize::from(outcome.scores.is_some());
            group.hits += usize::from(outcome.scores.is_some_and(|scores| scores.hit > 0.0));
        }
    }
    groups.into_iter().collect()
}
