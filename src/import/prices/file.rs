//! A table as a series of bars.

use std::sync::Arc;

use super::{
    initiators::initiators,
    layout, outliers, repeats,
    rows::{self, NUMERIC, NumberColumns, RowCheck, SymbolRows},
    splits,
};
use crate::{
    import::{
        Fault, ImportError, Role, Source,
        detect::finder::Found,
        parse::{
            cells::Cells,
            chronology::{chronological, instants},
            columns::Columns,
        },
        skips::Skips,
    },
    market::{
        Bars, BySide, Interval, Notice, Series, SeriesBar, Side, Split, Zone,
        calendar::{Market, Stamps},
    },
};

#[derive(Debug)]
pub struct PriceFile {
    pub series: Arc<Series>,
    /// The symbol that its symbol column states, or its name where that is a plain ticker.
    pub symbol: Option<String>,
    /// Whether the user said which end the stamps are, so that fills cannot say otherwise.
    pub are_stamps_stated: bool,
    /// The source whose layout showed that the stamps are ends.
    pub end_stamped_by: Option<&'static str>,
    /// The splits that the file shows. Its prices allow for them; fills do not yet.
    pub splits: Vec<Split>,
    /// Where adjusted closes were asked for, each over the close that was traded; else empty.
    pub adjustments: Arc<[f64]>,
    pub notices: Vec<Notice>,
}

/// A table's bars in order of time, before splits and adjustments. The two other columns may be empty.
struct Written {
    bars: Bars,
    adjusted_closes: Vec<f64>,
    split_ratios: Vec<f64>,
    zone: Zone,
    symbol: Option<String>,
    are_ticks: bool,
}

impl Written {
    fn keep(&mut self, rows: &[usize]) {
        self.bars = self.bars.select(rows);
        for column in [&mut self.adjusted_closes, &mut self.split_ratios] {
            if !column.is_empty() {
                *column = rows.iter().map(|row| column[*row]).collect();
            }
        }
    }
}

/// `None` where a long file turns out to hold more than one table, so that all of it must be searched.
pub fn read(found: &Found, source: &Source) -> Result<Option<PriceFile>, ImportError> {
    let settings = &source.settings;
    let file = source.origin.name();
    let mut notices = found.notices.clone();
    let Some(mut written) = read_rows(found, source, &mut notices)? else { return Ok(None) };

    let name = written.symbol.clone().unwrap_or_else(|| source.origin.stem());
    let stated_stamps = settings.stamps.or(found.profile.as_ref().and_then(|profile| profile.stamps));
    let end_stamped_by = layout::source_with_end_stamps(found, &file).filter(|_| stated_stamps.is_none());
    let stamps = stated_stamps.unwrap_or(if end_stamped_by.is_some() { Stamps::End } else { Stamps::Start });
    let series_of = |bars: Bars, zone: &Zone| -> Result<Series, Fault> {
        let series = Series::new(name.clone(), bars, zone.clone()).map_err(Fault::damaged("series"))?;
        Ok(series.read_as(stamps, Market::of_name(&name, series.close()[series.count() - 1])))
    };

    let outliers = if written.are_ticks { Vec::new() } else { outliers::find(&written.bars.close) };
    if !outliers.is_empty() {
        let kept: Vec<usize> =
            (0..written.bars.close.len()).filter(|bar| outliers.binary_search(bar).is_err()).collect();
        notices.push(outliers::warning(&series_of(written.bars.clone(), &written.zone)?, &outliers, &file));
        written.keep(&kept);
    }
    let mut series = series_of(written.bars, &written.zone)?;
    if series.is_stamped_the_evening_before() {
        notices.push(Notice::remark(format!(
            "{file}: each bar is stamped on the date before its trading day, so the first is that of {}.",
            series.label(SeriesBar(0))
        )));
    }

    let splits = splits::shown(&series, &written.adjusted_closes, &written.split_ratios);
    let mut adjustments = Vec::new();
    if settings.adjusted && !written.adjusted_closes.is_empty() {
        let traded = splits::apply_all(series.clone(), &splits, &file, &mut Vec::new());
        series = splits::apply_all(adjusted(&series, &written.adjusted_closes), &splits, &file, &mut notices);
        adjustments = series.close().iter().zip(traded.close()).map(|(adjusted, traded)| adjusted / traded).collect();
    } else if settings.adjusted && !is_close_adjusted(found) {
        return Err(Fault::NoColumn("the adjusted close", found.table.header_list()).into());
    } else {
        series = splits::apply_all(series, &splits, &file, &mut notices);
    }

    let stated_symbol = written.symbol.filter(|_| found.mapping.has(Role::Symbol));
    Ok(Some(PriceFile {
        symbol: stated_symbol.or_else(|| (settings.symbol.is_none() && is_ticker(&name)).then(|| name.clone())),
        are_stamps_stated: stated_stamps.is_some(),
        end_stamped_by: end_stamped_by.filter(|_| matches!(series.interval(), Interval::Seconds(_))),
        series: Arc::new(series),
        splits,
        adjustments: adjustments.into(),
        notices,
    }))
}

fn read_rows(found: &Found, source: &Source, notices: &mut Vec<Notice>) -> Result<Option<Written>, ImportError> {
    let Found { table, mapping, profile, .. } = found;
    let settings = &source.settings;
    let wanted = settings.symbol.as_deref();
    mapping.check(table)?;
    if mapping.symbols.len() > 1 && mapping.symbol.is_none() {
        return Err(rows::several_symbols(mapping.symbols.clone(), wanted).into());
    }
    let column = |role| mapping.column(role);
    let required = |role, what| column(role).ok_or_else(|| Fault::NoColumn(what, table.header_list()));
    let time_column = required(Role::Time, "the date")?;
    let close_column = required(Role::Close, "the close")?;
    let numeric: Vec<usize> = NUMERIC.into_iter().filter_map(column).collect();
    let other: Vec<usize> =
        [Role::Time, Role::Clock, Role::Symbol, Role::Initiator].into_iter().filter_map(column).collect();

    let cells = Cells::new(table, settings, profile.as_ref());
    let whole_times = Some(time_column).filter(|_| !mapping.has(Role::Clock));
    let columns = Columns::load_with_time(table, &cells, &numeric, &other, whole_times)?;
    let times = columns.times(time_column, column(Role::Clock))?;
    if rows::is_interrupted(&columns, &times, time_column, close_column) {
        return Ok(None);
    }
    let mut numbers = NumberColumns::read(&columns, mapping)?;
    let of_symbol = match column(Role::Symbol) {
        Some(place) => columns.with_texts(place, |texts| rows::of_symbol(texts, &times, wanted))??,
        None => SymbolRows { symbol: mapping.symbol.clone(), rows: None },
    };
    let mut skips = Skips::default();
    let check = RowCheck { columns: &columns, times: &times, numbers: &numbers, time_column };
    let are_all_usable = of_symbol.rows.is_none() && check.is_clean();
    let usable = if are_all_usable { None } else { Some(check.usable_rows(of_symbol.rows.as_deref(), &mut skips)?) };

    let stated_zone = settings.zone.as_ref().or(profile.as_ref().and_then(|profile| profile.zone.as_ref()));
    let (times, zone) = instants(times, stated_zone);
    let mut bars = Bars {
        times,
        open: numbers.take(Role::Open),
        high: numbers.take(Role::High),
        low: numbers.take(Role::Low),
        close: numbers.take(Role::Close),
        volume: numbers.take(Role::Volume),
        flow: BySide::default(),
    };
    // Ticks whose sides cannot be read are still good prices.
    let has_sizes = bars.high.is_empty() && !bars.volume.is_empty();
    let signs = column(Role::Initiator).filter(|_| has_sizes).and_then(|place| initiators(&columns, place).ok());
    if let Some(signs) = &signs {
        bars.flow = BySide::from_fn(|side| initiated_by(side, signs, &bars.volume));
    }

    let count = bars.close.len();
    let is_in_order = usable.is_none() && bars.times.is_sorted_by(|a, b| a < b);
    let mut order = if is_in_order {
        (0..count.min(10_000)).collect()
    } else {
        chronological(&bars.times, usable.unwrap_or_else(|| (0..count).collect()))
    };
    if order.is_empty() {
        return Err(Fault::NoRows("prices", skips.summary()).into());
    }
    let mut written = Written {
        are_ticks: mapping.has(Role::Bid) || signs.is_some() || repeats::are_ticks(&bars, &order),
        bars,
        adjusted_closes: numbers.take(Role::AdjustedClose),
        split_ratios: numbers.take(Role::SplitRatio),
        zone,
        symbol: of_symbol.symbol,
    };
    let file = source.origin.name();
    if !is_in_order {
        if !written.are_ticks {
            notices.extend(repeats::drop_repeats(&mut order, &written.bars, &columns, &mut skips, &file));
        }
        written.keep(&order);
    }
    notices.extend(skips.notices(&file));
    Ok(Some(written))
}

/// Each trade's size if `side` initiated it, else 0.
fn initiated_by(side: Side, signs: &[i8], sizes: &[f64]) -> Vec<f64> {
    let size = |(sign, size): (&i8, &f64)| if f64::from(*sign) == side.sign() { size.max(0.0) } else { 0.0 };
    signs.iter().zip(sizes).map(size).collect()
}

fn is_close_adjusted(found: &Found) -> bool {
    found.mapping.column(Role::Close).is_some_and(|column| found.table.headers[column].to_lowercase().contains("adj"))
}

/// Whether a file's name is a ticker and nothing else, as in `MSFT.csv`.
fn is_ticker(name: &str) -> bool {
    const WORDS: [&str; 14] = [
        "BARS", "CHART", "CLOSE", "DAILY", "DATA", "EOD", "FILE", "INPUT", "OHLC", "OHLCV", "PRICE", "STOCK", "TEST",
        "TICKS",
    ];
    (2..=5).contains(&name.len()) && name.bytes().all(|byte| byte.is_ascii_uppercase()) && !WORDS.contains(&name)
}

/// Scales each bar so that its close is the adjusted one. A bar without one keeps the scale of its neighbour.
fn adjusted(series: &Series, adjusted_closes: &[f64]) -> Series {
    let own_scale = |bar: usize| Some(adjusted_closes[bar] / series.close()[bar]).filter(|scale| *scale > 0.0);
    let mut scale = (0..series.count()).find_map(own_scale).unwrap_or(1.0);
    let mut scales = Vec::with_capacity(series.count());
    for bar in 0..series.count() {
        scale = own_scale(bar).unwrap_or(scale);
        scales.push(scale);
    }
    series.repriced(|bars| {
        bars.change_prices(|bar, price| price * scales[bar]);
        // As written, without the rounding of a division and a product.
        for bar in (0..series.count()).filter(|bar| own_scale(*bar).is_some()) {
            bars.close[bar] = adjusted_closes[bar];
        }
    })
}
