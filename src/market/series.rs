//! One instrument's bars, with their times and trading days.

mod breaks;
mod dating;
mod resampling;
mod retreats;

use std::{
    ops::Range,
    sync::{Arc, OnceLock},
};

use statrs::statistics::{Data, Median};

use self::{
    dating::{Dating, StampTime},
    retreats::Retreats,
};
use super::{
    Bars, BySide, DAY, DateRange, Extent, Extents, HOUR, Interval, SeriesBar, Side, UtcTime, WallTime, Zone,
    calendar::{Calendar, Market, Stamps},
};

#[derive(Debug, PartialEq, thiserror::Error)]
pub enum InvalidBars {
    #[error("there are no bars")]
    Empty,
    #[error("the columns differ in length")]
    Ragged,
    #[error("the times are out of order")]
    Unordered,
    #[error("a close is not a number")]
    BadClose,
}

/// The pyramid of each column, built when it is first asked for.
#[derive(Debug, Default)]
struct Pyramids {
    close: OnceLock<Extents>,
    low: OnceLock<Extents>,
    high: OnceLock<Extents>,
    volume: OnceLock<Extents>,
    flow: BySide<OnceLock<Extents>>,
    retreats: OnceLock<Retreats>,
}

fn extent(pyramid: &OnceLock<Extents>, values: &[f64], bars: Range<usize>) -> Extent {
    pyramid.get_or_init(|| Extents::of(values)).over(values, bars)
}

/// One instrument's bars: at least one, in time order, with closes inside their highs and lows. A clone shares them.
#[derive(Clone, Debug)]
pub struct Series {
    name: String,
    bars: Arc<Bars>,
    zone: Zone,
    interval: Interval,
    stamps: Stamps,
    market: Market,
    calendar: Calendar,
    /// Empty for intraday bars.
    dating: Arc<Dating>,
    pyramids: Arc<Pyramids>,
}

fn check(bars: &Bars) -> Result<(), InvalidBars> {
    let count = bars.close.len();
    let optional = [&bars.open, &bars.high, &bars.low, &bars.volume, &bars.flow.long, &bars.flow.short];
    if count == 0 {
        Err(InvalidBars::Empty)
    } else if bars.times.len() != count || optional.iter().any(|column| ![0, count].contains(&column.len())) {
        Err(InvalidBars::Ragged)
    } else if !bars.times.is_sorted() {
        Err(InvalidBars::Unordered)
    } else if !bars.close.iter().fold(true, |valid, close| valid & close.is_finite()) {
        Err(InvalidBars::BadClose)
    } else {
        Ok(())
    }
}

impl Series {
    /// Checks the bars and mends their highs and lows. They count as stamped with their start, in an unknown market.
    pub fn new(name: impl Into<String>, mut bars: Bars, zone: Zone) -> Result<Self, InvalidBars> {
        check(&bars)?;
        bars.mend_ranges();
        let series = Self {
            name: name.into(),
            interval: Interval::of(&bars.times),
            bars: Arc::new(bars),
            zone,
            stamps: Stamps::Start,
            market: Market::Unknown,
            calendar: Calendar::default(),
            dating: Arc::default(),
            pyramids: Arc::default(),
        };
        Ok(series.read_as(Stamps::Start, Market::Unknown))
    }

    /// The same bars, with their times understood in another way.
    pub fn read_as(&self, stamps: Stamps, market: Market) -> Self {
        // A tick has no length, and so no end.
        let stamps = if self.interval == Interval::Ticks { Stamps::Start } else { stamps };
        let mut series = Self { stamps, market, ..self.clone() };
        if self.interval.is_intraday() {
            series.calendar = series.intraday_calendar();
        } else {
            series.dating = Arc::new(Dating::new(&self.bars.times, &self.zone, self.interval, stamps));
            let market = if series.follows_market() { market } else { Market::Unknown };
            series.calendar = market.calendar(&series.dating.clock);
        }
        series
    }

    /// The same times with other prices. `change` must keep the columns' lengths, and each close a number.
    pub(crate) fn repriced(&self, change: impl FnOnce(&mut Bars)) -> Self {
        let mut bars = Bars::clone(&self.bars);
        change(&mut bars);
        bars.mend_ranges();
        Self { bars: Arc::new(bars), pyramids: Arc::default(), ..self.clone() }
    }

    /// The market's calendar where the bars' clock is known. Otherwise their own breaks say more.
    fn intraday_calendar(&self) -> Calendar {
        if self.zone.is_marked() && self.market != Market::Unknown {
            return self.market.calendar(&self.zone);
        }
        let start = |bar: usize| self.start(SeriesBar(bar));
        let of_futures = self.market == Market::AmericanFutures;
        if of_futures && (0..self.count()).all(|bar| start(bar).to_wall(0).time_of_day() / HOUR != 17) {
            return self.market.calendar(&self.zone);
        }
        breaks::calendar(self.count(), start, self.interval.longest(), &self.zone).unwrap_or_else(|| Calendar {
            rests_on_weekends: self.market.calendar(&self.zone).rests_on_weekends,
            ..Calendar::of_dates(self.zone.clone())
        })
    }

    /// Whether daily bars are of the market's trading days. Those with Sundays among them are of some clock's dates.
    pub fn follows_market(&self) -> bool {
        let has_sundays =
            self.interval == Interval::Day && self.dating.days.iter().any(|day| day.weekday() == WallTime::SUNDAY);
        match self.market {
            Market::Unknown => false,
            Market::Crypto => !self.zone.is_marked(),
            _ => !has_sundays,
        }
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

    pub fn stamps(&self) -> Stamps {
        self.stamps
    }

    pub fn market(&self) -> Market {
        self.market
    }

    /// Whether weekly or monthly bars carry the date of their last day.
    pub fn is_dated_at_end(&self) -> bool {
        self.dating.is_of_last_day
    }

    /// Whether daily or coarser bars are stamped on the date before their own.
    pub fn is_stamped_the_evening_before(&self) -> bool {
        self.dating.stamp_time == StampTime::EveningBefore
    }

    pub fn count(&self) -> usize {
        self.bars.close.len()
    }

    pub fn first(&self) -> SeriesBar {
        SeriesBar(0)
    }

    pub fn last(&self) -> SeriesBar {
        SeriesBar(self.count() - 1)
    }

    /// An intraday bar's stamp on the prices' clock, or midnight of a longer bar's trading day.
    pub fn wall(&self, bar: SeriesBar) -> WallTime {
        self.dating.days.get(bar.0).copied().unwrap_or_else(|| self.zone.wall(self.bars.times[bar.0]))
    }

    /// When an intraday bar starts; the stamp of a longer one.
    pub fn start(&self, SeriesBar(bar): SeriesBar) -> UtcTime {
        let times = &self.bars.times;
        if self.stamps == Stamps::Start || !self.interval.is_intraday() {
            return times[bar];
        }
        // The last bar of a session may be cut short.
        let full_length = times[bar].plus(-self.interval.longest());
        bar.checked_sub(1).map_or(full_length, |before| full_length.max(times[before]))
    }

    /// When an intraday bar ends, at the latest.
    pub fn end(&self, SeriesBar(bar): SeriesBar) -> UtcTime {
        match self.stamps {
            Stamps::Start => self.bars.times[bar].plus(self.interval.longest()),
            Stamps::End => self.bars.times[bar],
        }
    }

    /// How many bars start at or before an instant.
    pub fn started_by(&self, instant: UtcTime) -> usize {
        let stamped = self.bars.times.partition_point(|time| *time <= instant);
        stamped + usize::from(stamped < self.count() && self.start(SeriesBar(stamped)) <= instant)
    }

    /// Midnight of a bar's trading day.
    pub fn day(&self, bar: SeriesBar) -> WallTime {
        self.dating.days.get(bar.0).copied().unwrap_or_else(|| self.calendar.day_of(self.start(bar)))
    }

    /// Midnight of the trading day that an instant belongs to.
    pub fn day_at(&self, instant: UtcTime) -> WallTime {
        let do_stamps_start_days = match self.dating.stamp_time {
            StampTime::EveningBefore => true,
            StampTime::WesternMidnight => !self.calendar.rests_on_weekends,
            StampTime::OnTheDate => false,
        };
        if !do_stamps_start_days {
            return self.calendar.day_of(instant);
        }
        let bar = SeriesBar(self.started_by(instant).saturating_sub(1));
        self.day(bar).plus(instant.0.saturating_sub(self.start(bar).0)).midnight()
    }

    /// The first bar of a trading day or of a later one, or the number of bars.
    pub fn first_from_day(&self, day: WallTime) -> usize {
        if self.interval.is_intraday() {
            self.started_by(self.calendar.start_of(day).plus(-1))
        } else {
            self.first_from(day)
        }
    }

    pub fn label(&self, bar: SeriesBar) -> String {
        self.wall(bar).label(self.interval.is_intraday())
    }

    pub fn iso(&self, bar: SeriesBar) -> String {
        self.wall(bar).iso(self.interval.is_intraday())
    }

    pub fn close_extent(&self, bars: Range<usize>) -> Extent {
        extent(&self.pyramids.close, self.close(), bars)
    }

    /// The lowest low and the highest high.
    pub fn price_extent(&self, bars: Range<usize>) -> Extent {
        if !self.has_ranges() {
            return self.close_extent(bars);
        }
        Extent {
            low: extent(&self.pyramids.low, self.low(), bars.clone()).low,
            high: extent(&self.pyramids.high, self.high(), bars).high,
        }
    }

    /// The furthest that one of some bars goes against a side, from the best price of an earlier one among them.
    pub fn deepest_retreat(&self, side: Side, bars: Range<usize>) -> f64 {
        let retreats = self.pyramids.retreats.get_or_init(|| Retreats::of(self.low(), self.high()));
        retreats.deepest(self.low(), self.high(), bars)[side]
    }

    pub fn volume_extent(&self, bars: Range<usize>) -> Extent {
        extent(&self.pyramids.volume, &self.bars.volume, bars)
    }

    /// The largest volume that one side initiated in a bar.
    pub fn most_flow(&self, side: Side, bars: Range<usize>) -> f64 {
        extent(&self.pyramids.flow[side], &self.bars.flow[side], bars).high
    }

    /// The first bar whose [`wall`](Self::wall) is at or after a time, or the number of bars.
    pub fn first_from(&self, wall: WallTime) -> usize {
        if !self.interval.is_intraday() {
            return self.dating.days.partition_point(|day| *day < wall);
        }
        let instant = self.zone.instant(wall);
        self.bars.times.partition_point(|time| *time < instant)
    }

    /// The bars of some trading days.
    pub fn range(&self, dates: DateRange) -> Range<usize> {
        let start = dates.from.map_or(0, |date| self.first_from_day(WallTime::from_date(date)));
        let end = dates.to.map_or(self.count(), |date| self.first_from_day(WallTime::from_date(date).plus(DAY)));
        start..end.max(start)
    }

    /// The trading days of some bars. An end that the series ends at too is left open, so that a longer file extends it.
    pub fn dates_of(&self, bars: Range<usize>) -> DateRange {
        let date = |bar: usize| self.day(SeriesBar(bar)).date();
        DateRange {
            from: (bars.start > 0).then(|| date(bars.start)),
            to: (bars.end < self.count()).then(|| date(bars.end - 1)),
        }
    }

    /// The bars of each trading day in turn.
    pub fn days(&self, bars: Range<usize>) -> impl Iterator<Item = Range<usize>> {
        let mut next = bars.start;
        let mut length = 0;
        std::iter::from_fn(move || {
            let start = next;
            if start >= bars.end {
                return None;
            }
            // Most days are as long as the one before, which spares a search.
            let day = self.day(SeriesBar(start));
            let is_of_day = |bar: usize| self.day(SeriesBar(bar)) == day;
            next += length;
            if length == 0 || next >= bars.end || !is_of_day(next - 1) || is_of_day(next) {
                next = self.first_from_day(day.plus(DAY)).clamp(start + 1, bars.end);
            }
            length = next - start;
            Some(start..next)
        })
    }

    /// Whether Saturdays have at least half of a full day's share of the bars.
    fn trades_saturdays(&self, bars: Range<usize>) -> bool {
        let saturdays =
            self.days(bars.clone()).filter(|day| self.day(SeriesBar(day.start)).weekday() == WallTime::SATURDAY);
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
}
