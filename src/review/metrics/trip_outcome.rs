//! How each round trip went: its result, its excursions, its entry's scores, and whether it kept the policy.

use crate::{
    market::{Extent, Side, TOLERANCE, total},
    review::{
        Opportunity, Position, RoundTrip, Scores, Study,
        read_ahead::{map_reading_ahead, read_at},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Breach {
    None,
    /// Only a high or low went past the limit.
    WithinBar,
    /// It was held on after a close that breached.
    OnClose,
    /// It was held on after the end of its day, its hours or its longest hold.
    PastDeadline,
    /// It opened outside the hours.
    OutsideHours,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct TripOutcome {
    /// The net profit over its largest holding, at its average opening price.
    pub net_return: f64,
    /// `Σ w·r` over its positions, which is its part of the total return.
    pub weighted_return: f64,
    pub gross_profit: f64,
    pub net_profit: f64,
    /// The furthest moves against it and for it from its first price, as returns: at most 0 and at least 0.
    pub worst: f64,
    pub best: f64,
    /// Its move from first price to average exit, over the best excursion.
    pub kept: Option<f64>,
    pub scores: Option<Scores>,
    pub breach: Breach,
}

impl TripOutcome {
    /// One for each of `trips`, whose `positions` these are.
    pub fn of_all(trips: &[RoundTrip], positions: &[Position], study: &Study, opportunity: &Opportunity) -> Vec<Self> {
        let prices = [study.series.high(), study.series.low(), study.series.close()];
        let first_read = |index: usize| {
            let RoundTrip { side, open_bar, .. } = trips[index];
            let activity = &opportunity.activity[side];
            let outlook = activity.potential[open_bar.0] + activity.allowed_exits(open_bar.0).end as f64;
            outlook + read_at(prices, study.in_series(open_bar).0)
        };
        map_reading_ahead(trips.len(), first_read, |index| Self::new(&trips[index], positions, study, opportunity))
    }

    pub fn new(trip: &RoundTrip, positions: &[Position], study: &Study, opportunity: &Opportunity) -> Self {
        let members = || trip.positions.iter().map(|index| &positions[*index]);
        let mut reach = prices_while_held(trip, study);
        for position in members() {
            reach = reach.with(position.open_price).with(position.close_price);
        }
        let first_price = positions[trip.positions[0]].open_price;
        let moved = |price: f64| trip.side.sign() * (price - first_price) / first_price + 0.0;
        let excursions = reach.map(moved);
        let net_profit = total(members().map(Position::net_profit));
        let paid = total(members().map(|position| position.quantity * position.multiplier * position.open_price));
        Self {
            net_return: net_profit / paid * total(members().map(|position| position.weight)),
            weighted_return: total(members().map(Position::weighted_return)),
            gross_profit: total(members().map(Position::gross_profit)),
            net_profit,
            worst: excursions.low,
            best: excursions.high,
            kept: (excursions.high > TOLERANCE).then(|| moved(trip.close_price) / excursions.high),
            scores: opportunity.scores(study.close(), trip.side, trip.open_bar.0).filter(|_| trip.has_entry()),
            breach: breach(trip, study, opportunity),
        }
    }
}

/// The first bar whose close a round trip did not see.
fn held_until(trip: &RoundTrip) -> usize {
    trip.close_bar.0 + usize::from(trip.is_open())
}

/// The highs and lows of the last bar may have come after the exit, and those of the first before the entry.
fn prices_while_held(trip: &RoundTrip, study: &Study) -> Extent {
    let opened = study.in_series(trip.open_bar).0;
    let end = study.range.start + held_until(trip);
    let whole_bars = study.series.price_extent(opened + usize::from(!trip.is_from_open)..end);
    if end > opened { whole_bars.with(study.series.close()[opened]) } else { whole_bars }
}

fn breach(trip: &RoundTrip, study: &Study, opportunity: &Opportunity) -> Breach {
    let side = trip.side;
    let opened = trip.open_bar.0;
    let activity = &opportunity.activity[side];
    if trip.has_entry() && !opportunity.deadlines.is_within_hours(opened) {
        return Breach::OutsideHours;
    }
    match activity.forced_exit(opened) {
        // A deadline's own close is an allowed exit, and a breach is none.
        Some(exit) if !activity.allowed_exits(opened).contains(&exit) && exit < held_until(trip) => {
            return Breach::OnClose;
        }
        Some(deadline) if deadline < trip.close_bar.0 => return Breach::PastDeadline,
        _ => {}
    }
    let close = study.close();
    let adverse = if side == Side::Long { study.series.low() } else { study.series.high() };
    let mut best = close[opened];
    for bar in opened + 1..held_until(trip) {
        if opportunity.policy.is_breach(side, best, adverse[study.range.start + bar]) {
            return Breach::WithinBar;
        }
        if side.sign() * (close[bar] - best) > 0.0 {
            best = close[bar];
        }
    }
    Breach::None
}
