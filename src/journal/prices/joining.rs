//! Joins new bars to stored ones of the same interval. The new ones win where both have a bar.

use super::{
    file::{price_file, series_of},
    rebasing::{allow_for, common_bars, follow_roll, lacking, rebase},
};
use crate::{
    import::{PriceFile, splits},
    market::{Bars, BySide, HOUR, Notice, SECOND, Series, SeriesBar, Split, UtcTime, Zone, calendar::Stamps},
};

pub(super) struct Joined {
    pub prices: PriceFile,
    /// The bars that both had, and those of them whose closes differed.
    pub repeated: usize,
    pub revised: usize,
    pub roll: Option<f64>,
}

/// `stated` are the splits that the user or the broker gave for the instrument.
pub(super) fn join(symbol: &str, stored: &PriceFile, added: &PriceFile, stated: &[Split]) -> Result<Joined, Notice> {
    let (mut old, mut new) = on_one_clock(symbol, &stored.series, &added.series)?;
    let shown = distinct(stored.splits.iter().chain(&added.splits));
    let known = distinct(shown.iter().chain(stated));
    // Tried again, a small split would be applied twice wherever the price also fell on its day.
    let mut used = allow_for(&mut old, &lacking(&stored.splits, &known));
    used.extend(allow_for(&mut new, &lacking(&added.splits, &known)));
    let roll = follow_roll(&mut old, &mut new);
    used.extend(rebase(symbol, &mut old, &mut new, &known)?);
    let common = common_bars(old.bars(), new.bars());
    let revised = common.iter().filter(|(bar, other)| !are_near(old.close()[*bar], new.close()[*other], 1e-9)).count();

    let rows = rows(old.bars(), new.bars());
    let column = |of: fn(&Bars) -> &Vec<f64>, missing: f64| -> Vec<f64> {
        let (old, new) = (of(old.bars()), of(new.bars()));
        let value = |row: &Row| row.new.and_then(|bar| new.get(bar)).or_else(|| old.get(row.old?)).copied();
        if old.is_empty() && new.is_empty() {
            Vec::new()
        } else {
            rows.iter().map(|row| value(row).unwrap_or(missing)).collect()
        }
    };
    let bars = Bars {
        times: rows.iter().map(|row| row.time).collect(),
        open: column(|bars| &bars.open, f64::NAN),
        high: column(|bars| &bars.high, f64::NAN),
        low: column(|bars| &bars.low, f64::NAN),
        close: column(|bars| &bars.close, f64::NAN),
        volume: column(|bars| &bars.volume, 0.0),
        flow: BySide { long: column(|bars| &bars.flow.long, 0.0), short: column(|bars| &bars.flow.short, 0.0) },
    };
    let zone = joined_zone(old.zone(), new.zone(), &rows);
    let series = series_of(old.name(), bars, zone, old.stamps()).map_err(Notice::warning)?;
    let are_stamps_stated = stored.are_stamps_stated || added.are_stamps_stated;
    let prices = price_file(series, distinct(shown.iter().chain(&used)), are_stamps_stated);
    Ok(Joined { prices, repeated: common.len(), revised, roll })
}

/// The prices with those of an instrument's splits that they lack; `None` if there are none. One after their end is
/// left out, since nothing shows whether they allow for it.
pub(super) fn with_splits(prices: &PriceFile, of_instrument: &[Split]) -> Option<PriceFile> {
    let mut series = Series::clone(&prices.series);
    let end = series.day(series.last()).date();
    let mut missed = lacking(&prices.splits, &distinct(of_instrument.iter()));
    missed.retain(|split| split.date <= end);
    if missed.is_empty() {
        return None;
    }
    allow_for(&mut series, &missed);
    Some(price_file(series, distinct(prices.splits.iter().chain(&missed)), prices.are_stamps_stated))
}

fn are_near(one: f64, other: f64, tolerance: f64) -> bool {
    (one - other).abs() <= tolerance * one.abs()
}

/// In order of date. Of two records of one split, the first is kept.
fn distinct<'a>(all: impl Iterator<Item = &'a Split>) -> Vec<Split> {
    let mut kept: Vec<Split> = Vec::new();
    for split in all {
        if !kept.iter().any(|other| splits::are_one(*other, *split)) {
            kept.push(*split);
        }
    }
    kept.sort_by_key(|split| split.date);
    kept
}

/// A joined bar, and where each series has it.
struct Row {
    time: UtcTime,
    old: Option<usize>,
    new: Option<usize>,
}

/// Ticks that share a time are paired in their order, so a second that both files cut short is not counted twice.
fn rows(old: &Bars, new: &Bars) -> Vec<Row> {
    let mut rows = Vec::with_capacity(old.times.len() + new.times.len());
    let mut olds = old.times.iter().copied().enumerate().peekable();
    let only_old = |(bar, time)| Row { time, old: Some(bar), new: None };
    for (bar, time) in new.times.iter().copied().enumerate() {
        while let Some(earlier) = olds.next_if(|(_, own)| *own < time) {
            rows.push(only_old(earlier));
        }
        rows.push(Row { time, old: olds.next_if(|(_, own)| *own == time).map(|(bar, _)| bar), new: Some(bar) });
    }
    rows.extend(olds.map(only_old));
    rows
}

/// Two files that wrote offsets, as for a winter and a summer, keep each its own.
fn joined_zone(old: &Zone, new: &Zone, rows: &[Row]) -> Zone {
    let first_new = rows.iter().find(|row| row.new.is_some()).map_or(UtcTime(0), |row| row.time);
    let is_other_clock = i64::from(old.offset_at(first_new) - new.offset_at(first_new)).abs() > HOUR / SECOND;
    if old == new || is_other_clock || matches!(old, Zone::Named(_)) {
        return old.clone();
    } else if matches!(new, Zone::Named(_)) {
        return new.clone();
    }
    let offset = |row: &Row| (row.time, if row.new.is_some() { new } else { old }.offset_at(row.time));
    let mut changes: Vec<(UtcTime, i32)> = rows.iter().map(offset).collect();
    changes.dedup_by_key(|(_, offset)| *offset);
    Zone::Observed(changes.into())
}

/// The same times of day, taken to be those of `zone`.
pub(super) fn in_zone(series: &Series, zone: &Zone) -> Result<Series, Notice> {
    retimed(series, zone, series.stamps(), |bar| zone.instant(series.wall(bar)))
}

/// The same instants, shown in `zone`.
pub(super) fn shown_in_zone(series: &Series, zone: &Zone) -> Result<Series, Notice> {
    retimed(series, zone, series.stamps(), |bar| series.bars().times[bar.0])
}

fn retimed(
    series: &Series,
    zone: &Zone,
    stamps: Stamps,
    time: impl Fn(SeriesBar) -> UtcTime,
) -> Result<Series, Notice> {
    let times = (0..series.count()).map(|bar| time(SeriesBar(bar))).collect();
    series_of(series.name(), Bars { times, ..series.bars().clone() }, zone.clone(), stamps).map_err(Notice::warning)
}

/// Both series with times that can be compared: one bar has one time in both.
fn on_one_clock(symbol: &str, old: &Series, new: &Series) -> Result<(Series, Series), Notice> {
    if !old.interval().is_intraday() {
        let time_of_day = |series: &Series| series.zone().wall(series.bars().times[0]).time_of_day();
        let is_one_clock = old.zone() == new.zone() && time_of_day(old) == time_of_day(new);
        if is_one_clock && old.stamps() == new.stamps() {
            return Ok((old.clone(), new.clone()));
        }
        // Sources stamp a day in many ways, and agree only on its date.
        let dated = |series: &Series| retimed(series, &Zone::Unmarked, Stamps::Start, |bar| series.day(bar).to_utc(0));
        return Ok((dated(old)?, dated(new)?));
    }
    let new = match old.stamps() {
        stamps if stamps == new.stamps() => new.clone(),
        Stamps::Start => retimed(new, new.zone(), Stamps::Start, |bar| new.start(bar))?,
        Stamps::End => retimed(new, new.zone(), Stamps::End, |bar| new.end(bar))?,
    };
    let (old, new) = match (old.zone().is_marked(), new.zone().is_marked()) {
        (true, false) => (old.clone(), in_zone(&new, old.zone())?),
        (false, true) => (in_zone(old, new.zone())?, new),
        _ => return Ok((old.clone(), new)),
    };
    // Only bars that agree show that the file without a zone is on the other's clock.
    let common = common_bars(old.bars(), new.bars());
    let agreeing = common.iter().filter(|(bar, other)| are_near(old.close()[*bar], new.close()[*other], 1e-5)).count();
    if 2 * agreeing > common.len() {
        return Ok((old, new));
    }
    Err(Notice::warning(format!(
        "Of the new prices of {symbol} and those in the library, only one has a time zone, so they were not joined. State the zone of the new ones if they lack it; else remove the library's, and add them again with theirs."
    )))
}
