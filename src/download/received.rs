//! The bars that a source has sent, and their way through the checks that any file gets.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::Path,
};

use chrono::{DateTime, NaiveDate, NaiveTime, TimeDelta, Utc};
use chrono_tz::Tz;

use super::{Failure, Monitor, Span};
use crate::{
    import::{Importer, PriceFile, Source},
    market::{DateOrder, Decimal, Interval, Split, UtcTime, Zone, calendar::Stamps},
};

/// Years of minutes. A source that goes on past this is not ending its pages.
const MOST_BARS: usize = 5_000_000;
/// A dividend of this share of the price makes a fall that could pass for a split.
const LARGE_DIVIDEND: f64 = 0.2;

/// All that a source is told, beside its key.
pub struct Query<'a> {
    pub ticker: &'a str,
    pub interval: Interval,
    pub dates: Span,
    /// That of the market's days.
    pub zone: Tz,
    pub now: DateTime<Utc>,
}

impl Query<'_> {
    pub(super) fn start(&self) -> DateTime<Utc> {
        self.midnight(self.dates.from)
    }

    /// Its last second.
    pub(super) fn end(&self) -> DateTime<Utc> {
        self.midnight(self.dates.to + TimeDelta::days(1)) - TimeDelta::seconds(1)
    }

    pub(super) fn midnight(&self, date: NaiveDate) -> DateTime<Utc> {
        let midnight = date.and_time(NaiveTime::MIN);
        midnight.and_local_timezone(self.zone).earliest().map_or(midnight.and_utc(), |time| time.to_utc())
    }

    fn date_of(&self, bar: &Bar) -> NaiveDate {
        bar.start.with_timezone(&self.zone).date_naive()
    }
}

/// As it was traded, with no adjustment.
#[derive(Clone, Copy, Debug)]
pub(super) struct Bar {
    pub start: DateTime<Utc>,
    pub open: f64,
    pub high: f64,
    pub low: f64,
    pub close: f64,
    pub volume: f64,
}

pub(super) struct Dividend {
    pub ex_date: NaiveDate,
    /// For each share.
    pub cash: f64,
}

/// Whole pages only.
#[derive(Default)]
pub struct Received {
    bars: Vec<Bar>,
    splits: Vec<Split>,
    pub(super) dividends: Vec<Dividend>,
}

impl Received {
    /// Bars of other dates than were asked for are left out.
    pub(super) fn add_page(&mut self, mut page: Vec<Bar>, query: &Query, monitor: &Monitor) -> Result<(), Failure> {
        let asked = query.start()..=query.end();
        page.retain(|bar| asked.contains(&bar.start));
        if !self.bars.last().into_iter().chain(&page).is_sorted_by(|a, b| a.start < b.start) {
            return Err(Failure::Unusable("its bars are repeated or out of order".into()));
        } else if self.bars.len() + page.len() > MOST_BARS {
            return Err(Failure::Unusable("it has more than 5 million bars".into()));
        }
        monitor.update(|activity| activity.bars += page.len());
        self.bars.extend(page);
        Ok(())
    }

    pub(super) fn add_split(&mut self, split: Split, query: &Query) -> Result<(), Failure> {
        if !(1e-6..=1e6).contains(&split.ratio) {
            return Err(Failure::Unusable(format!("the split of {} has no possible ratio", split.date)));
        }
        if split.ratio != 1.0 && query.dates.contains(split.date) && !self.splits.contains(&split) {
            self.splits.push(split);
        }
        Ok(())
    }

    /// In the shares of after its last split.
    pub fn into_prices(mut self, query: &Query) -> Result<PriceFile, Failure> {
        let interval_of = |bars: &[Bar]| {
            let nanoseconds = |bar: &Bar| UtcTime(bar.start.timestamp_nanos_opt().unwrap_or_default());
            Interval::of(&bars.iter().map(nanoseconds).collect::<Vec<_>>())
        };
        if query.interval.is_intraday() && interval_of(&self.bars) != query.interval {
            self.fill_quiet_times(query);
        }
        if self.bars.is_empty() || interval_of(&self.bars) != query.interval {
            return Err(Failure::Empty);
        }
        let unwritable = |error: io::Error| Failure::Unusable(format!("it cannot be set down for checking ({error})"));
        let folder = tempfile::tempdir().map_err(unwritable)?;
        let path = folder.path().join(format!("{}.csv", query.ticker));
        self.write_table(&path, query).map_err(unwritable)?;

        let mut source = Source::file(path);
        source.settings.date_order = Some(DateOrder::Ymd);
        source.settings.decimal = Some(Decimal::Point);
        source.settings.stamps = Some(Stamps::Start);
        source.settings.zone = query.interval.is_intraday().then_some(Zone::Named(query.zone));
        let mut file = Importer::default().prices(&source).map_err(|error| Failure::Unusable(error.to_string()))?;
        file.splits = [self.large_dividends(query), self.splits].concat();
        file.splits.sort_by_key(|split| split.date);
        Ok(file)
    }

    /// A series' interval is told from its usual gap, so a share that trades seldom gets flat bars between its trades.
    fn fill_quiet_times(&mut self, query: &Query) {
        let step = TimeDelta::nanoseconds(query.interval.longest());
        for bar in std::mem::take(&mut self.bars) {
            while let Some(last) = self.bars.last().copied()
                && last.start + step < bar.start
                && query.date_of(&last) == query.date_of(&bar)
            {
                let close = last.close;
                self.bars.push(Bar {
                    start: last.start + step,
                    open: close,
                    high: close,
                    low: close,
                    close,
                    volume: 0.0,
                });
            }
            self.bars.push(bar);
        }
    }

    /// Each as a split of 1, which says that the fall on its date was no split.
    fn large_dividends(&self, query: &Query) -> Vec<Split> {
        let is_large = |dividend: &&Dividend| {
            let before = &self.bars[..self.bars.partition_point(|bar| query.date_of(bar) < dividend.ex_date)];
            let has_split = self.splits.iter().any(|split| (split.date - dividend.ex_date).num_days().abs() < 4);
            !has_split && before.last().is_some_and(|bar| dividend.cash >= LARGE_DIVIDEND * bar.close)
        };
        self.dividends.iter().filter(is_large).map(|dividend| Split { date: dividend.ex_date, ratio: 1.0 }).collect()
    }

    /// The bars are known to be unadjusted, so even a split too small to show in them is applied.
    fn write_table(&self, path: &Path, query: &Query) -> io::Result<()> {
        let mut out = BufWriter::new(File::create(path)?);
        writeln!(out, "date,open,high,low,close,volume")?;
        for bar in &self.bars {
            let date = query.date_of(bar);
            let ratio = Split::ratio_since(&self.splits, date);
            if query.interval.is_intraday() {
                write!(out, "{}", bar.start.with_timezone(&query.zone).to_rfc3339())?;
            } else {
                write!(out, "{date}")?;
            }
            for price in [bar.open, bar.high, bar.low, bar.close] {
                write!(out, ",{}", price / ratio)?;
            }
            writeln!(out, ",{}", bar.volume * ratio)?;
        }
        out.flush()
    }
}
