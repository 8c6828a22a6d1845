//! Whether fills belong with these prices and, if not, the likely cause: symbol, zone or split.

use chrono::Days;
use chrono_tz::Tz;

use super::{pairing::Placer, splits::simple_ratio, symbols::names_symbol};
use crate::market::{
    Execution, Extent, Fix, Notice, Series, Split, Zone,
    format::{self, counted},
};

/// A fill this many times above or below its bar is far from it.
const FAR: f64 = 1.15;
/// With fewer fills, a better zone is proposed but may be chance.
const ENOUGH_FILLS: usize = 20;
const MARKET_ZONES: [Tz; 7] = [
    Tz::America__New_York,
    Tz::America__Chicago,
    Tz::America__Los_Angeles,
    Tz::Europe__London,
    Tz::Europe__Berlin,
    Tz::Europe__Athens,
    Tz::Australia__Sydney,
];

/// The price over the nearest price of the bar: 1 inside it. Without highs and lows, a bar spans its two closes.
fn distance(series: &Series, bar: usize, price: f64) -> f64 {
    let reach = match series.has_ranges() {
        true => Extent { low: series.low()[bar], high: series.high()[bar] },
        false => Extent::of(&series.close()[bar.saturating_sub(1)..(bar + 2).min(series.count())]),
    };
    price / price.clamp(reach.low, reach.high)
}

fn is_outside(series: &Series, distance: f64) -> bool {
    // Bars are often of bids alone, and fills pay the spread.
    let slack = match (series.has_ranges(), series.interval().is_intraday()) {
        (true, true) => 0.0002,
        (true, false) => 0.002,
        (false, true) => 0.005,
        (false, false) => 0.05,
    };
    (distance - 1.0).abs() > slack
}

/// Warnings about the fills, or an error where no figure could be right.
pub fn check(fills: &[Execution], placer: &Placer) -> Result<Vec<Notice>, Notice> {
    let (series, mut notices) = (placer.series, Vec::new());
    if series.interval().is_intraday() && fills.iter().any(|execution| !execution.fill.has_clock) {
        notices.push(Notice::warning("Some fills have a date but no time, so they stand on the first bar of their day. Daily bars would suit them better."));
    }
    let measured = |execution: &Execution| {
        Some(distance(series, execution.place.bar()?, execution.price))
            .filter(|_| execution.fill.price.is_some_and(|price| price > 0.0))
    };
    let priced: Vec<(&Execution, f64)> =
        fills.iter().filter_map(|execution| Some((execution, measured(execution)?))).collect();
    let far: Vec<(&Execution, f64)> =
        priced.iter().copied().filter(|(_, distance)| !(1.0 / FAR..FAR).contains(distance)).collect();
    let outside: Vec<&Execution> =
        priced.iter().filter(|(_, distance)| is_outside(series, *distance)).map(|(fill, _)| *fill).collect();
    let Some(first) = outside.first() else { return Ok(notices) };
    let of_all = |count: usize| format!("{} of {}", format::grouped(count as f64, 0), counted(priced.len(), "fill"));

    let symbol = &first.fill.symbol;
    let other_symbol = (!symbol.is_empty() && names_symbol(series.name(), symbol).is_none())
        .then(|| format!("They are of the symbol {symbol}, and the prices may not be"));

    // Any two instruments are some multiple apart, so another symbol's fills suggest a split only of a usual size.
    let is_usual = |split: &Split| [2.0, 3.0, 4.0, 5.0, 10.0, 20.0].contains(&split.ratio) || far.len() < priced.len();
    if let Some(split) = missing_split(&priced, series).filter(|split| other_symbol.is_none() || is_usual(split)) {
        let multiple = format::significant(split.ratio, 4);
        let text = format!(
            "Fills before {} are at {multiple} times the prices, as if the prices allow for a {} split and the fills do not. The fills cannot show its exact date, which changes no figure.{}",
            split.date,
            split.terms(),
            other_symbol.map(|doubt| format!(" {doubt}.")).unwrap_or_default()
        );
        // Shares from both sides of a split cannot be matched, however few they are.
        let notice = Notice::warning(text).with([Fix::Split(split)]);
        if far.len() * 2 > priced.len() || far.len() > 1 || split.ratio.max(1.0 / split.ratio) >= 2.0 {
            return Err(notice);
        }
        notices.push(notice);
    } else if far.len() * 2 > priced.len() {
        let fill = far[0].0;
        let close = series.close()[fill.place.bar().unwrap_or(0)];
        let cause = other_symbol.unwrap_or(
            "They may be of another symbol or currency, or the prices adjusted for a split or for dividends".into(),
        );
        let [price, close] = [fill.price, close].map(|price| format::significant(price, 6));
        return Err(Notice::warning(format!(
            "{} are far from the prices of {}: the one on {} is at {price}, and its bar closed at {close}. {cause}.",
            of_all(far.len()),
            series.name(),
            fill.label()
        )));
    } else if let Some((fix, left)) = better_zones(fills, placer, outside.len() as f64 / priced.len() as f64) {
        let text = format!(
            "The two files' clocks seem to differ: {} lie outside their bars, and in another time zone {} would lie inside.",
            of_all(outside.len()),
            format::share(1.0 - left)
        );
        let notice = Notice::warning(text).with([fix]);
        if priced.len() >= ENOUGH_FILLS && outside.len() * 2 > priced.len() {
            return Err(notice);
        }
        notices.push(notice);
    } else {
        notices.push(Notice::warning(format!(
            "Outside the range of their bar: {}, the first on {}. Check the symbol, the time zone, and whether the prices are adjusted.",
            of_all(outside.len()),
            first.label()
        )));
    }
    Ok(notices)
}

/// The split that would explain the latest run of fills that are far from their bars, if it reaches back to the first.
fn missing_split(priced: &[(&Execution, f64)], series: &Series) -> Option<Split> {
    let is_far = |distance: f64| !(1.0 / FAR..FAR).contains(&distance);
    let last = priced.iter().rposition(|(_, distance)| is_far(*distance))?;
    let multiple = |execution: &Execution| execution.price / series.close()[execution.place.bar().unwrap_or(0)];
    let mut latest: Vec<f64> = priced[..=last].iter().rev().take(5).map(|(execution, _)| multiple(execution)).collect();
    let newest = latest[0];
    latest.retain(|other| !is_far(other / newest));
    latest.sort_by(f64::total_cmp);
    let ratio = simple_ratio(latest[latest.len() / 2], 0.06).filter(|ratio| !(0.7..1.4).contains(ratio))?;
    let date = priced[last].0.time.date().checked_add_days(Days::new(1))?;
    let all_before = priced[..=last].iter().filter(|(_, distance)| is_far(*distance)).count() * 10 >= (last + 1) * 9;
    let none_after = priced.get(last + 1).is_none_or(|(next, _)| next.time.date() >= date);
    (all_before && none_after).then_some(Split { date, ratio })
}

/// The zones in which clearly more fills lie inside their bars, and the share that would still not.
fn better_zones(fills: &[Execution], placer: &Placer, share_outside: f64) -> Option<(Fix, f64)> {
    let series = placer.series;
    let states_zone = fills.iter().any(|execution| execution.fill.offset.is_some());
    let sample: Vec<&Execution> =
        fills.iter().filter(|execution| execution.fill.has_clock && execution.fill.price.is_some()).collect();
    let sample: Vec<&Execution> = sample.iter().step_by(sample.len() / 300 + 1).copied().collect();
    if share_outside < 0.2 || sample.len() < 3 || !series.interval().is_intraday() {
        return None;
    }
    let fixed = (-24..=28)
        .filter(|halves| halves % 2 == 0 || [11, 19].contains(halves))
        .map(|halves| Zone::Fixed(halves * 1800));
    let zones: Vec<Zone> = fixed.chain(MARKET_ZONES.map(Zone::Named)).collect();
    // Whichever file has no zone is the one to be given one. If neither has, only their difference matters.
    let pairs: Vec<(Option<Zone>, Option<Zone>)> = match (series.zone().is_marked(), states_zone) {
        (true, true) => return None,
        (true, false) => zones.into_iter().map(|zone| (None, Some(zone))).collect(),
        (false, true) => zones.into_iter().map(|zone| (Some(zone), None)).collect(),
        (false, false) => [Zone::Fixed(0), Zone::Named(Tz::America__New_York)]
            .iter()
            .flat_map(|prices| zones.iter().map(|zone| (Some(prices.clone()), Some(zone.clone()))))
            .collect(),
    };
    let still_outside = |(prices, trades): &(Option<Zone>, Option<Zone>)| {
        let is_off = |execution: &&&Execution| {
            let instant = trades.as_ref().map_or(execution.fill.instant(), |zone| zone.instant(execution.fill.time));
            let bar = series.place(prices.as_ref().map_or(instant, |zone| zone.wall(instant)), true).bar();
            bar.map_or(execution.place.bar().is_some(), |bar| {
                is_outside(series, distance(series, bar, execution.price))
            })
        };
        sample.iter().filter(is_off).count()
    };
    let (left, (prices, trades)) =
        pairs.into_iter().map(|pair| (still_outside(&pair), pair)).min_by_key(|(left, _)| *left)?;
    let left = left as f64 / sample.len() as f64;
    (left <= 0.2 && left < share_outside / 3.0).then_some((Fix::Zones { prices, trades }, left))
}
