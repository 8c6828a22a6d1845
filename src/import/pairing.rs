//! Prices and trades together: one symbol, one clock, one share size.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
};

use super::{Adjustments, PriceFile, TradeFile, diagnosis, error::listed, splits, symbols};
use crate::market::{DAY, Execution, Fill, Fix, Notice, Series, Split, Time, Zone, format::counted};

#[derive(Debug)]
pub struct Paired {
    pub series: Arc<Series>,
    /// `None` without trade files. An error is a mismatch too great for any figure to be right.
    pub fills: Option<Result<Vec<Execution>, Notice>>,
    pub notices: Vec<Notice>,
}

/// The fills of several exports in one order. Identical fills within a file are all real; between files, they count once.
pub fn merged(files: &[Arc<TradeFile>]) -> (Vec<Fill>, Vec<Notice>) {
    let mut notices: Vec<Notice> = files.iter().flat_map(|file| file.notices.clone()).collect();
    if let [only] = files {
        return (only.fills.clone(), notices);
    }
    let identity = |fill: &Fill| {
        (
            fill.account.clone(),
            fill.symbol.clone(),
            fill.instant(),
            fill.side,
            fill.quantity.to_bits(),
            fill.price.map(f64::to_bits),
        )
    };
    // Earlier exports first, so that a day which two of them share keeps its order.
    let mut files: Vec<&Arc<TradeFile>> = files.iter().collect();
    files.sort_by_key(|file| file.fills.first().map(Fill::instant));
    let (mut fills, mut kept) = (Vec::new(), HashMap::new());
    for file in &files {
        let mut own = HashMap::new();
        for fill in &file.fills {
            let (count, known) = (own.entry(identity(fill)).or_insert(0), kept.entry(identity(fill)).or_insert(0));
            *count += 1;
            if *count > *known {
                *known = *count;
                fills.push(fill.clone());
            }
        }
    }
    fills.sort_by_key(Fill::instant);
    let repeated = files.iter().map(|file| file.fills.len()).sum::<usize>() - fills.len();
    if repeated > 0 {
        notices
            .push(Notice::remark(format!("The exports overlap: {} counted once.", counted(repeated, "repeated fill"))));
    }
    (fills, notices)
}

/// The fills of the symbol that was asked for; all of them if none was.
pub fn unpaired(files: &[Arc<TradeFile>], adjustments: &Adjustments) -> Result<(Vec<Fill>, Vec<Notice>), Notice> {
    let (mut fills, notices) = merged(files);
    if adjustments.symbol.is_some() {
        keep_one_symbol(&mut fills, files, adjustments.symbol.as_deref(), "")?;
    }
    if let Some(multiplier) = adjustments.multiplier {
        fills.iter_mut().for_each(|fill| fill.multiplier = multiplier);
    }
    Ok((fills, notices))
}

fn keep_one_symbol(
    fills: &mut Vec<Fill>,
    files: &[Arc<TradeFile>],
    wanted: Option<&str>,
    prices: &str,
) -> Result<(), Notice> {
    let distinct: BTreeSet<&str> = fills.iter().map(|fill| &*fill.symbol).filter(|symbol| !symbol.is_empty()).collect();
    let all: Vec<String> = distinct.into_iter().map(String::from).collect();
    if all.is_empty() {
        return Ok(());
    }
    let aliases =
        |symbol: &str| files.iter().filter_map(|file| file.aliases.get(symbol)).flatten().cloned().collect::<Vec<_>>();
    let chosen = match wanted {
        None if all.len() == 1 => all.first(),
        // The empty name keeps a lone symbol from being taken for the one asked for.
        Some(wanted) => (symbols::choose(&[all.as_slice(), &[String::new()]].concat(), Some(wanted)))
            .and_then(|chosen| all.iter().find(|symbol| *symbol == chosen))
            .or_else(|| {
                all.iter().find(|symbol| aliases(symbol).iter().any(|alias| alias.eq_ignore_ascii_case(wanted)))
            }),
        None => {
            let sureness = |symbol: &String| {
                aliases(symbol).iter().chain([symbol]).filter_map(|name| symbols::names_symbol(prices, name)).max()
            };
            let surest = all.iter().filter_map(sureness).max();
            symbols::sole(all.iter().filter(|symbol| surest.is_some() && sureness(symbol) == surest))
        }
    };
    let Some(chosen) = chosen else {
        let cause =
            wanted.map_or("The trades are of several symbols".into(), |wanted| format!("No trade is of {wanted}"));
        return Err(
            Notice::warning(format!("{cause}. Choose one of {}.", listed(&all))).with(all.into_iter().map(Fix::Symbol))
        );
    };
    // A file that names no symbol at all is taken to be of the chosen one.
    let has_nameless_file = files.iter().any(|file| file.fills.iter().all(|fill| fill.symbol.is_empty()));
    fills.retain(|fill| *fill.symbol == *chosen || has_nameless_file && fill.symbol.is_empty());
    Ok(())
}

/// Sets fills against bars. A file without a zone shares the other's.
pub struct Placer<'a> {
    pub series: &'a Series,
    pub splits: &'a [Split],
    /// Daily exports often write each date as midnight UTC, which is no time to convert.
    pub dates_only: bool,
}

impl Placer<'_> {
    pub fn instant(&self, fill: &Fill, zone: &Zone) -> (Time, bool) {
        let has_clock = fill.has_clock && !self.dates_only;
        (
            if has_clock && fill.offset.is_some() && zone.is_marked() {
                fill.instant()
            } else {
                zone.instant(fill.time)
            },
            has_clock,
        )
    }

    fn place(&self, fill: Fill) -> Execution {
        let (instant, has_clock) = self.instant(&fill, self.series.zone());
        let (time, place) = (self.series.zone().wall(instant), self.series.place(instant, has_clock));
        let execution = Execution::new(time, place, fill, self.splits);
        let close = place.bar().filter(|_| execution.price.is_nan()).map(|bar| self.series.close()[bar]);
        Execution { price: close.unwrap_or(execution.price), ..execution }
    }
}

/// Fails only if the interval cannot be had.
pub fn pair(prices: &PriceFile, trades: &[Arc<TradeFile>], adjustments: &Adjustments) -> Result<Paired, Notice> {
    let (mut series, mut splits, mut notices) = (prices.series.clone(), prices.splits.clone(), prices.notices.clone());
    for split in &adjustments.splits {
        if splits.iter().any(|known| (known.date - split.date).num_days().abs() < 4) {
            continue;
        }
        splits.push(*split);
        if splits::jump_bar(series.bars(), series.zone(), *split).is_some() {
            let mut bars = series.bars().clone();
            splits::adjust_if_jumping(&mut bars, series.zone(), *split);
            series = Arc::new(
                Series::new(series.name(), bars, series.zone().clone())
                    .map_err(|error| Notice::warning(error.to_string()))?,
            );
            notices.push(Notice::remark(format!(
                "Prices before the {} split of {} were adjusted for it.",
                split.terms(),
                split.date
            )));
        }
    }
    notices.extend(splits::unexplained(&series));
    let shown = match adjustments.interval.filter(|interval| *interval != series.interval()) {
        None => series.clone(),
        Some(interval) => Arc::new(series.resampled(interval).ok_or_else(|| {
            Notice::warning(format!(
                "{} has {} bars, which cannot be made into finer {interval} ones.",
                series.name(),
                series.interval()
            ))
        })?),
    };

    let mut place_all = || {
        let (mut fills, read) = unpaired(trades, adjustments)?;
        notices.extend(read);
        if adjustments.symbol.is_none() {
            keep_one_symbol(&mut fills, trades, None, series.name())?;
        }
        let dates_only = !series.interval().is_intraday() && fills.iter().all(|fill| fill.time.0 % DAY == 0);
        let placer = Placer { series: &series, splits: &splits, dates_only };
        let mut placed: Vec<Execution> = fills.into_iter().map(|fill| placer.place(fill)).collect();
        placed.sort_by_key(|execution| execution.place);
        let before = |split: &&Split| placed.first().is_some_and(|first| first.time.date() < split.date);
        for split in splits.iter().filter(before) {
            notices.push(Notice::remark(format!(
                "Fills before the {} split of {} were adjusted for it.",
                split.terms(),
                split.date
            )));
        }
        notices.extend(diagnosis::check(&placed, &placer)?);
        if !Arc::ptr_eq(&shown, &series) {
            for execution in &mut placed {
                if let Some(bar) = execution.place.bar() {
                    execution.place = shown.place(series.bars().times[bar], true);
                }
            }
        }
        Ok(placed)
    };
    let fills = (!trades.is_empty()).then(&mut place_all);
    Ok(Paired { series: shown, fills, notices })
}
