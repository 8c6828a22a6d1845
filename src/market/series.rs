use std::{ops::Range, sync::OnceLock};

use chrono::{Datelike, NaiveDate};
use serde::{Deserialize, Serialize};
use statrs::statistics::{Data, Median};

use super::{DAY, Execution, Extent, Extents, Interval, Place, Side, Time, Zone};

/// The columns of a series. Optional ones are empty, or as long as `close`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Bars {
    /// Instants, in order.
    pub times: Vec<Time>,
    /// NaN where a bar has none.
    pub open: Vec<f64>,
    pub high: Vec<f64>,
    pub low: Vec<f64>,
    pub close: Vec<f64>,
    pub volume: Vec<f64>,
    /// The volume that buyers initiated, and that sellers did.
    pub flow: [Vec<f64>; 2],
}

/// An empty column stays empty.
pub(super) fn picked<T: Copy>(column: &[T], rows: &[usize]) -> Vec<T> {
    if column.is_empty() { Vec::new() } else { rows.iter().map(|row| column[*row]).collect() }
}

impl Bars {
    pub fn prices_mut(&mut self) -> [&mut Vec<f64>; 4] {
        [&mut self.open, &mut self.high, &mut self.low, &mut self.close]
    }

    /// The bars at `rows`, in that order.
    pub fn select(&self, rows: &[usize]) -> Self {
        let [open, high, low, close, volume] =
            [&self.open, &self.high, &self.low, &self.close, &self.volume].map(|column| picked(column, rows));
        Self {
            times: picked(&self.times, rows),
            open,
            high,
            low,
            close,
            volume,
            flow: self.flow.each_ref().map(|column| picked(column, rows)),
        }
    }
}

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum InvalidBars {
    #[error("there are no bars")]
    Empty,
    #[error("the columns differ in length")]
    Ragged,
    #[error("the times are out of order")]
    Unordered,
    #[error("a close is not a positive number")]
    BadClose,
}

/// Inclusive dates in the prices' zone; an end that is absent is open.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct DateRange {
    pub from: Option<NaiveDate>,
    pub to: Option<NaiveDate>,
}

impl DateRange {
    /// The dates of some bars. An end that the series ends at too is left open, so that a longer file extends it.
    pub fn of(series: &Series, bars: Range<usize>) -> Self {
        let date = |bar: usize| series.wall(bar).date();
        Self {
            from: (bars.start > 0).then(|| date(bars.start)),
            to: (bars.end < series.count()).then(|| date(bars.end - 1)),
        }
    }

    /// The time in which there was trading, and a little more; up to the last bar if something is still held.
    /// `None` if no fill has a bar.
    pub fn around(series: &Series, fills: &[Execution], is_still_held: bool) -> Option<Self> {
        let mut placed = fills.iter().filter_map(|fill| fill.place.bar());
        let first = placed.next()?;
        let last = if is_still_held { series.count() } else { placed.next_back().unwrap_or(first) };
        let margin = ((last - first) / 20).max(10);
        Some(Self::of(series, first.saturating_sub(margin)..(last + margin + 1).min(series.count())))
    }
}

/// One instrument's bars: at least one, in time order, with positive closes inside their highs and lows.
#[derive(Debug)]
pub struct Series {
    name: String,
    bars: Bars,
    zone: Zone,
    interval: Interval,
    /// Weekly and monthly bars that carry the date of their last day, not their first.
    dated_at_end: bool,
    extents: [OnceLock<Extents>; 6],
}

impl Series {
    /// Checks the bars. A high or low that is missing, or inside the bar's body, becomes the edge of the body.
    pub fn new(name: impl Into<String>, mut bars: Bars, zone: Zone) -> Result<Self, InvalidBars> {
        let count = bars.close.len();
        let optional = [&bars.open, &bars.high, &bars.low, &bars.volume, &bars.flow[0], &bars.flow[1]];
        if count == 0 {
            return Err(InvalidBars::Empty);
        } else if bars.times.len() != count || optional.iter().any(|column| ![0, count].contains(&column.len())) {
            return Err(InvalidBars::Ragged);
        } else if !bars.times.is_sorted() {
            return Err(InvalidBars::Unordered);
        } else if !bars.close.iter().fold(true, |valid, close| valid & (*close > 0.0) & (*close < f64::INFINITY)) {
            return Err(InvalidBars::BadClose);
        }
        if bars.high.is_empty() || bars.low.is_empty() {
            (bars.high, bars.low) = (Vec::new(), Vec::new());
        }
        bars.open.iter_mut().for_each(|open| *open = if *open > 0.0 { *open } else { f64::NAN });
        let Bars { open, high, low, close, .. } = &mut bars;
        let widen = |edge: &mut [f64], outer: fn(f64, f64) -> f64| {
            for body in [&*close, &*open] {
                for (edge, price) in edge.iter_mut().zip(body) {
                    *edge = if *edge > 0.0 { outer(*edge, *price) } else { *price };
                }
            }
        };
        rayon::join(|| widen(high, f64::max), || widen(low, f64::min));
        let interval = Interval::of(&bars.times);
        let mut series = Self { name: name.into(), bars, zone, interval, dated_at_end: false, extents: <_>::default() };
        let mostly = |holds: fn(Time) -> bool| (0..count).filter(|bar| holds(series.wall(*bar))).count() * 2 > count;
        series.dated_at_end = match interval {
            Interval::Week => mostly(|time| time.weekday() == 4),
            Interval::Months(_) => mostly(|time| time.date().day() >= 25),
            _ => false,
        };
        Ok(series)
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn bars(&self) -> &Bars {
        &self.bars
    }

    pub fn close(&self) -> &[f64] {
        &self.bars.close
    }

    /// The highs, or the closes where the file has none.
    pub fn high(&self) -> &[f64] {
        if self.has_ranges() { &self.bars.high } else { self.close() }
    }

    /// The lows, or the closes where the file has none.
    pub fn low(&self) -> &[f64] {
        if self.has_ranges() { &self.bars.low } else { self.close() }
    }

    pub fn open(&self, bar: usize) -> Option<f64> {
        self.bars.open.get(bar).copied().filter(|open| !open.is_nan())
    }

    pub fn has_ranges(&self) -> bool {
        !self.bars.high.is_empty()
    }

    pub fn zone(&self) -> &Zone {
        &self.zone
    }

    pub fn interval(&self) -> Interval {
        self.interval
    }

    pub fn count(&self) -> usize {
        self.bars.close.len()
    }

    /// A bar's time on the wall clock of the prices' zone.
    pub fn wall(&self, bar: usize) -> Time {
        self.zone.wall(self.bars.times[bar])
    }

    pub fn label(&self, bar: usize) -> String {
        self.wall(bar).label(self.interval.is_intraday())
    }

    pub fn iso(&self, bar: usize) -> String {
        self.wall(bar).iso(self.interval.is_intraday())
    }

    fn extent(&self, slot: usize, values: &[f64], bars: Range<usize>) -> Extent {
        self.extents[slot].get_or_init(|| Extents::of(values)).over(values, bars)
    }

    pub fn close_extent(&self, bars: Range<usize>) -> Extent {
        self.extent(0, self.close(), bars)
    }

    /// The lowest low and the highest high.
    pub fn price_extent(&self, bars: Range<usize>) -> Extent {
        if !self.has_ranges() {
            return self.close_extent(bars);
        }
        Extent { low: self.extent(1, self.low(), bars.clone()).low, high: self.extent(2, self.high(), bars).high }
    }

    pub fn volume_extent(&self, bars: Range<usize>) -> Extent {
        self.extent(3, &self.bars.volume, bars)
    }

    /// The largest volume that one side initiated in a bar.
    pub fn most_flow(&self, side: Side, bars: Range<usize>) -> f64 {
        self.extent(4 + side as usize, &self.bars.flow[side as usize], bars).high
    }

    /// The first bar at or after a wall-clock time, or the number of bars.
    pub fn first_from(&self, wall: Time) -> usize {
        let instant = self.zone.instant(wall);
        self.bars.times.partition_point(|time| *time < instant)
    }

    pub fn range(&self, dates: DateRange) -> Range<usize> {
        let start = dates.from.map_or(0, |date| self.first_from(Time::from_date(date)));
        let end = dates.to.map_or(self.count(), |date| self.first_from(Time::from_date(date).plus(DAY)));
        start..end.max(start)
    }

    /// The bar that an instant belongs to. Without a clock, that is the first bar of its date.
    pub fn place(&self, instant: Time, has_clock: bool) -> Place {
        let (midnight, last) = (self.zone.wall(instant).midnight(), self.count() - 1);
        let span = self.interval.longest();
        if self.dated_at_end {
            return match self.first_from(midnight) {
                0 if self.wall(0).midnight().0 - midnight.0 >= span => Place::Before,
                bar if bar > last => Place::After,
                bar => Place::Bar(bar),
            };
        }
        let (started, past_end) = if !self.interval.is_intraday() {
            (self.first_from(midnight.plus(DAY)), midnight >= self.wall(last).midnight().plus(span))
        } else if has_clock {
            (self.bars.times.partition_point(|time| *time <= instant), instant >= self.bars.times[last].plus(span))
        } else {
            ((self.first_from(midnight) + 1).min(self.first_from(midnight.plus(DAY))), midnight > self.wall(last))
        };
        match started {
            0 => Place::Before,
            _ if past_end => Place::After,
            _ => Place::Bar(started - 1),
        }
    }

    /// The bars of each calendar date in turn.
    pub fn days(&self, bars: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut start = bars.start;
        std::iter::from_fn(move || {
            (start < bars.end).then(|| {
                let end = self.first_from(self.wall(start).midnight().plus(DAY)).clamp(start + 1, bars.end);
                std::mem::replace(&mut start, end)..end
            })
        })
    }

    /// Whether Saturdays have at least half of a full day's share of the bars.
    fn trades_saturdays(&self, bars: Range<usize>) -> bool {
        let saturdays = self.days(bars.clone()).filter(|day| self.wall(day.start).weekday() == 5);
        saturdays.map(|day| day.len()).sum::<usize>() * 14 >= bars.len()
    }

    pub fn bars_per_year(&self, bars: Range<usize>) -> f64 {
        match self.interval {
            Interval::Months(months) => 12.0 / f64::from(months),
            Interval::Week => 52.0,
            _ => {
                let per_date: Vec<f64> = self.days(bars.clone()).map(|day| day.len() as f64).collect();
                Data::new(per_date).median() * if self.trades_saturdays(bars) { 365.0 } else { 252.0 }
            }
        }
    }

    /// The same prices in coarser bars; `None` if `interval` is not coarser.
    pub fn resampled(&self, interval: Interval) -> Option<Self> {
        if interval <= self.interval {
            return None;
        }
        // Markets that rest on Saturday open their week on Sunday evening.
        let days_into_week = if self.trades_saturdays(0..self.count()) { 3 } else { 4 };
        let period = |bar: usize| {
            let wall = self.wall(bar);
            match interval {
                Interval::Week => (wall.day() + days_into_week).div_euclid(7),
                Interval::Months(months) => wall.month().div_euclid(months.into()),
                Interval::Day => wall.day(),
                _ => self.bars.times[bar].0 - (wall.0 - wall.midnight().0) % interval.longest(),
            }
        };
        let (mut bars, mut start) = (Bars::default(), 0);
        while start < self.count() {
            let current = period(start);
            let end = (start + 1..self.count()).find(|bar| period(*bar) != current).unwrap_or(self.count());
            bars.times.push(if interval.is_intraday() { Time(current) } else { self.bars.times[start] });
            bars.open.push(self.open(start).unwrap_or(self.close()[start]));
            bars.high.push(Extent::of(&self.high()[start..end]).high);
            bars.low.push(Extent::of(&self.low()[start..end]).low);
            bars.close.push(self.close()[end - 1]);
            if let Some(volumes) = self.bars.volume.get(start..end) {
                bars.volume.push(volumes.iter().filter(|volume| !volume.is_nan()).sum());
            }
            for (sums, own) in bars.flow.iter_mut().zip(&self.bars.flow) {
                sums.extend(own.get(start..end).map(|volumes| volumes.iter().sum::<f64>()));
            }
            start = end;
        }
        let series = Self::new(self.name.clone(), bars, self.zone.clone()).ok()?;
        Some(Self { interval, dated_at_end: false, ..series })
    }
}
