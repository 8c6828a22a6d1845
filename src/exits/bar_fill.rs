//! A fill as the exit rules see it: a price somewhere in a bar.

use crate::{
    market::{Place, SECOND, Series, SeriesBar, TOLERANCE},
    placing::PlacedLedger,
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct BarFill {
    /// Counted from the first of the series.
    pub bar: usize,
    /// In the terms of the bars, which may be adjusted.
    pub price: f64,
    /// It comes before the rest of its bar.
    pub is_at_open: bool,
}

impl BarFill {
    /// As [`Self::on_bar`], but a fill in a hole of the prices comes before the next bar.
    pub fn on_or_before_bar(series: &Series, placed: &PlacedLedger, fill: usize) -> Option<Self> {
        match placed.placements[fill].place {
            Place::Hole(SeriesBar(before)) if before < series.last().0 => {
                Some(Self { bar: before + 1, price: placed.price(fill), is_at_open: true })
            }
            _ => Self::on_bar(series, placed, fill),
        }
    }

    /// `None` for a fill that no bar holds.
    pub fn on_bar(series: &Series, placed: &PlacedLedger, fill: usize) -> Option<Self> {
        let placement = placed.placements[fill];
        let SeriesBar(bar) = placement.place.bar()?;
        let adjusted = &placed.ledger.fills[fill];
        let price = placed.price(fill);
        let is_intraday = series.interval().is_intraday();
        if is_intraday && !adjusted.fill.has_clock {
            // It may have come at any time of its day, so no bar of that day is surely after it.
            return Some(Self { bar: last_bar_of_day(series, bar), price, is_at_open: false });
        }
        let is_at = |other: f64| (price - other).abs() <= TOLERANCE * other;
        let is_early = !is_intraday || placement.time.0 - series.zone().wall(series.start(SeriesBar(bar))).0 < SECOND;
        let is_at_open = series.open(bar).is_some_and(is_at) && !is_at(series.close()[bar]) && is_early;
        Some(Self { bar, price, is_at_open })
    }
}

pub(super) fn last_bar_of_day(series: &Series, bar: usize) -> usize {
    series.days(bar..series.count()).next().map_or(bar, |day| day.end - 1)
}
