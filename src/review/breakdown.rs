//! A record's round trips, summed by side, month, weekday, holding time or tag.

use std::collections::BTreeMap;

use super::{Review, RoundTrip};
use crate::market::TOLERANCE;

#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Grouping {
    Side,
    #[default]
    Month,
    Weekday,
    HoldingTime,
    Tag,
}

impl Grouping {
    pub const ALL: [Self; 5] = [Self::Side, Self::Month, Self::Weekday, Self::HoldingTime, Self::Tag];

    pub fn title(self) -> &'static str {
        ["Side", "Month", "Weekday", "Holding time", "Tag"][self as usize]
    }

    pub fn key(self) -> &'static str {
        ["side", "month", "weekday", "holding_time", "tag"][self as usize]
    }
}

/// Open round trips count at the last close, as in the verdict.
#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Group {
    pub name: String,
    pub round_trips: usize,
    pub wins: usize,
    pub net_profit: f64,
    pub total_return: f64,
    /// Entries that could be judged, and those of them in a window.
    pub judged: usize,
    pub hits: usize,
}

const HOLDING_TIMES: [(usize, &str); 6] = [
    (0, "Same bar"),
    (1, "1 bar"),
    (5, "2–5 bars"),
    (20, "6–20 bars"),
    (100, "21–100 bars"),
    (usize::MAX, "Over 100 bars"),
];

/// Months and weekdays are those of the entry. A round trip with several tags counts under each.
pub fn breakdown(review: &Review, grouping: Grouping, tags: impl Fn(&RoundTrip) -> Vec<String>) -> Vec<Group> {
    let Some((record, real)) = review.traded() else { return Vec::new() };
    let mut groups: BTreeMap<(i64, String), Group> = BTreeMap::new();
    for (trip, outcome) in record.trips.iter().zip(&real.outcomes) {
        let opened = record.fill(trip.entry_fill).time;
        let keys: Vec<(i64, String)> = match grouping {
            Grouping::Side => vec![(trip.side as i64, trip.side.title().into())],
            Grouping::Month => vec![(opened.month(), opened.written("%b %Y"))],
            Grouping::Weekday => vec![(opened.weekday() as i64, opened.written("%A"))],
            Grouping::HoldingTime => {
                let band = HOLDING_TIMES.partition_point(|(most, _)| *most < trip.bars_held());
                vec![(band as i64, HOLDING_TIMES[band].1.into())]
            }
            Grouping::Tag => match tags(trip) {
                tags if tags.is_empty() => vec![(1, "No tag".into())],
                tags => tags.into_iter().map(|tag| (0, tag)).collect(),
            },
        };
        for key in keys {
            let group = groups.entry(key).or_default();
            group.round_trips += 1;
            group.wins += usize::from(outcome.net_return > TOLERANCE);
            group.net_profit += outcome.net_profit;
            group.total_return += outcome.net_return;
            group.judged += usize::from(outcome.scores.is_some());
            group.hits += usize::from(outcome.scores.is_some_and(|scores| scores.hit > 0.0));
        }
    }
    groups.into_iter().map(|((_, name), group)| Group { name, ..group }).collect()
}
