//! The trading days of a review: where each lies, what it made, and the view that shows it.

use std::ops::Range;

use chrono::NaiveDate;

use crate::{
    chart::Viewport,
    market::{RangeBar, SeriesBar, WallTime},
    review::{Review, Study},
};

/// A day with fewer bars is shown with its neighbours.
const FEWEST_BARS_SHOWN: f64 = 48.0;
/// A record of up to this many bars is first seen whole.
const READABLE_BARS: usize = 200;
/// Of a longer one, this many have a candle each in a small window.
const LATEST_BARS: usize = 150;

/// Days are counted from the first of the series, and bars are those of the series.
#[derive(Debug)]
pub struct Days {
    /// The first bar of each day, and then the number of bars.
    starts: Vec<usize>,
    /// Those that the review covers.
    pub reviewed: Range<usize>,
    /// Those on which a position opened or closed, in order.
    traded: Vec<usize>,
    /// The closing bar of each closed position, in order.
    closings: Vec<usize>,
    /// The result before each closing, and after the last.
    running_results: Vec<f64>,
    /// The bars in each nanosecond of trading.
    density: f64,
}

impl Days {
    pub fn new(review: &Review) -> Self {
        let Study { series, range, .. } = &*review.study;
        let mut starts = Vec::new();
        let mut time_open = 0.0;
        for bars in series.days(0..series.count()) {
            let times = &series.bars().times;
            time_open += (times[bars.end - 1].0 - times[bars.start].0 + series.interval().longest()) as f64;
            starts.push(bars.start);
        }
        starts.push(series.count());
        let mut days = Self {
            starts,
            reviewed: 0..0,
            traded: Vec::new(),
            closings: Vec::new(),
            running_results: vec![0.0],
            density: series.count() as f64 / time_open,
        };
        days.reviewed = days.touching(range.clone());

        let mut closed = Vec::new();
        for position in review.real.iter().flat_map(|real| &real.performance.positions) {
            days.traded.push(days.of_bar(range.start + position.open_bar));
            if !position.is_open {
                days.traded.push(days.of_bar(range.start + position.close_bar));
                closed.push((range.start + position.close_bar, position.net_profit()));
            }
        }
        days.traded.sort_unstable();
        days.traded.dedup();
        closed.sort_by_key(|(bar, _)| *bar);
        let mut result = 0.0;
        for (bar, profit) in closed {
            result += profit;
            days.closings.push(bar);
            days.running_results.push(result);
        }
        days
    }

    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The last day, for a bar beyond the series.
    pub fn of_bar(&self, bar: usize) -> usize {
        (self.starts.partition_point(|start| *start <= bar) - 1).min(self.count() - 1)
    }

    /// The first day from a date on, or else the last.
    pub fn of_date(&self, study: &Study, date: NaiveDate) -> usize {
        self.of_bar(study.series.first_from_day(WallTime::from_date(date)))
    }

    pub fn date(&self, study: &Study, day: usize) -> WallTime {
        study.series.day(SeriesBar(self.starts[day]))
    }

    pub fn bars(&self, day: usize) -> Range<usize> {
        self.bars_of_all(day..day + 1)
    }

    pub fn bars_of_all(&self, days: Range<usize>) -> Range<usize> {
        self.starts[days.start]..self.starts[days.end]
    }

    /// The days that hold some bars, of which there is at least one.
    pub fn touching(&self, bars: Range<usize>) -> Range<usize> {
        self.of_bar(bars.start)..self.of_bar(bars.end - 1) + 1
    }

    pub fn bars_per_day(&self) -> f64 {
        self.starts[self.count()] as f64 / self.count() as f64
    }

    /// About how many bars a span of less than a day holds.
    pub fn bars_in(&self, nanos: i64) -> f64 {
        (self.density * nanos as f64).min(self.bars_per_day())
    }

    /// What the positions that closed on some bars made; `None` if none did.
    pub fn result(&self, bars: Range<usize>) -> Option<f64> {
        let first = self.closings.partition_point(|bar| *bar < bars.start);
        let end = self.closings.partition_point(|bar| *bar < bars.end);
        (end > first).then(|| self.running_results[end] - self.running_results[first])
    }

    pub fn viewport(&self, day: usize) -> Viewport {
        let bars = self.bars(day);
        let count = bars.len() as f64;
        Viewport::around(bars, ((FEWEST_BARS_SHOWN - count) / 2.0 / count).max(0.015))
    }

    /// The day that a view is about: it fills most of the view, or the view is the one made for it.
    pub fn in_view(&self, viewport: Viewport) -> Option<usize> {
        let day = self.at_middle(viewport);
        let bars = self.bars(day);
        let shown = viewport.bars(self.starts[self.count()]);
        let shared = bars.end.min(shown.end).saturating_sub(bars.start.max(shown.start));
        let own = self.viewport(day);
        let is_own_view = (own.left - viewport.left).abs() < 0.01 && (own.right - viewport.right).abs() < 0.01;
        (is_own_view || bars.len() > 1 && shared as f64 >= 0.7 * shown.len() as f64).then_some(day)
    }

    fn at_middle(&self, viewport: Viewport) -> usize {
        self.of_bar(viewport.left.midpoint(viewport.right).round().max(0.0) as usize)
    }

    /// The next or the previous day with trades, or simply the neighbour in a review without any.
    pub fn step(&self, viewport: Viewport, is_forward: bool) -> Option<usize> {
        let from = self.in_view(viewport).unwrap_or_else(|| self.at_middle(viewport));
        match (self.traded.is_empty(), is_forward) {
            (true, true) => Some(from + 1).filter(|day| *day < self.count()),
            (true, false) => from.checked_sub(1),
            (false, true) => self.traded.get(self.traded.partition_point(|day| *day <= from)).copied(),
            (false, false) => self.traded[..self.traded.partition_point(|day| *day < from)].last().copied(),
        }
    }

    /// Where something can be read: a day trader's last day, and otherwise the latest trades.
    pub fn first_view(&self, study: &Study) -> Viewport {
        let range = study.range.clone();
        let trips = study.record.as_ref().map_or(&[][..], |record| &record.trips);
        let day_of = |bar: RangeBar| self.of_bar(range.start + bar.0);
        let within_a_day = trips.iter().filter(|trip| day_of(trip.open_bar) == day_of(trip.close_bar)).count();
        let is_day_trader = self.bars_per_day() >= 20.0 && within_a_day * 5 >= trips.len() * 4;
        if let Some(day) = self.traded.last().filter(|_| is_day_trader) {
            return self.viewport(*day);
        }
        if (range.len() as f64) < FEWEST_BARS_SHOWN / 2.0 {
            let margin = FEWEST_BARS_SHOWN as usize / 4;
            return Viewport::of(range.start.saturating_sub(margin)..study.series.count().min(range.end + margin));
        }
        if range.len() <= READABLE_BARS {
            return Viewport::of(range);
        }
        let latest = &trips[trips.len().saturating_sub(8)..];
        let Some((first, last)) = latest.first().zip(latest.last()) else {
            return Viewport::of(range.end - LATEST_BARS..range.end);
        };
        let end = range.start + last.close_bar.0 + 1;
        // Candles merge, so a slow trader's last trade is shown whole however long it was.
        let most = LATEST_BARS.max(2 * last.bars_held());
        let span = (last.close_bar.0 + 1).saturating_sub(first.open_bar.0).clamp(READABLE_BARS / 2, most);
        Viewport::around(end.saturating_sub(span)..end, 0.06)
    }
}
