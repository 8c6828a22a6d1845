//! Whether fills belong with these prices and, if not, the likely cause: symbol, zone or split.

use chrono::{Days, NaiveDate};

use super::{
    PlacedLedger,
    fit::{distance, is_far, is_outside},
    zone_search::better_zones,
};
use crate::{
    import::{names_symbol, splits::simple_ratio},
    market::{
        Fix, Notice, Series, Split,
        calendar::Stamps,
        format::{self, counted},
    },
};

/// With fewer fills, a better zone is proposed but may be chance.
const ENOUGH_FILLS: usize = 20;
const USUAL_SPLITS: [f64; 6] = [2.0, 3.0, 4.0, 5.0, 10.0, 20.0];

/// A fill that has a price and a bar.
#[derive(Clone, Copy)]
struct Measured {
    fill: usize,
    date: NaiveDate,
    price: f64,
    close: f64,
    distance: f64,
}

fn measure(placed: &PlacedLedger, series: &Series) -> Vec<Measured> {
    let mut measured = Vec::new();
    for (fill, (adjusted, placement)) in placed.ledger.fills.iter().zip(&placed.placements).enumerate() {
        if let Some(bar) = placement.place.bar()
            && adjusted.fill.price.is_some_and(|price| price > 0.0)
        {
            measured.push(Measured {
                fill,
                date: placement.time.date(),
                price: placed.price(fill),
                close: series.close()[bar.0],
                distance: distance(series, bar, placed.price(fill)),
            });
        }
    }
    measured
}

/// Warnings about the fills, or an error where no figure could be right. `other_stamps` gives any that would fit them.
pub fn check(
    placed: &PlacedLedger,
    series: &Series,
    known_splits: &[Split],
    other_stamps: impl FnOnce() -> Option<Stamps>,
) -> Result<Vec<Notice>, Notice> {
    let mut notices = Vec::new();
    if series.interval().is_intraday() && placed.ledger.fills.iter().any(|adjusted| !adjusted.fill.has_clock) {
        notices.push(Notice::warning(
            "Some fills have a date but no time, so they stand on the first bar of their day. Daily bars would suit them better.",
        ));
    }
    let priced = measure(placed, series);
    let far: Vec<&Measured> = priced.iter().filter(|fill| is_far(fill.distance)).collect();
    let outside: Vec<&Measured> = priced.iter().filter(|fill| is_outside(series, fill.distance)).collect();
    let of_all = |count: usize| format!("{} of {}", format::grouped(count as f64, 0), counted(priced.len(), "fill"));
    let are_most_far = far.len() * 2 > priced.len();

    let symbol = placed.ledger.symbol();
    let other_symbol = (!symbol.is_empty() && names_symbol(series.name(), symbol).is_none())
        .then(|| format!("They are of the symbol {symbol}, and the prices may not be"));
    // Any two instruments are some multiple apart, so another symbol's fills suggest a split only of a usual size.
    let is_likely =
        |split: &Split| other_symbol.is_none() || USUAL_SPLITS.contains(&split.ratio) || far.len() < priced.len();

    if let Some(split) = missing_split(&priced, known_splits).filter(is_likely) {
        let text = format!(
            "Fills before {} are at {} times the prices, as if the prices allow for a {} split and the fills do not. The fills cannot show its exact date.{}",
            split.date,
            format::significant(split.ratio, 4),
            split.terms(),
            other_symbol.map(|doubt| format!(" {doubt}.")).unwrap_or_default()
        );
        // Shares from both sides of a split cannot be matched, however few they are.
        let notice = Notice::warning(text).with([Fix::Split(symbol.into(), split)]);
        if are_most_far || far.len() > 1 || split.ratio.max(1.0 / split.ratio) >= 2.0 {
            return Err(notice);
        }
        notices.push(notice);
    } else if are_most_far {
        let cause = other_symbol.unwrap_or(
            "They may be of another symbol or currency, or the prices adjusted for a split or for dividends".into(),
        );
        return Err(Notice::warning(format!(
            "{} are far from the prices of {}: the one on {} is at {}, and its bar closed at {}. {cause}.",
            of_all(far.len()),
            series.name(),
            placed.label(far[0].fill),
            format::significant(far[0].price, 6),
            format::significant(far[0].close, 6),
        )));
    } else if let Some(zones) = better_zones(placed, series) {
        let text = format!(
            "The two files' clocks seem to differ: {} of the fills lie outside their bars, and in another time zone {} would lie inside.",
            format::share(zones.missing_now),
            format::share(1.0 - zones.missing_then)
        );
        let notice = Notice::warning(text).with([zones.fix]);
        if placed.placements.len() >= ENOUGH_FILLS && zones.missing_now > 0.5 {
            return Err(notice);
        }
        notices.push(notice);
    } else if let Some(first) = outside.first() {
        let text = format!(
            "Outside the range of their bar: {}, the first on {}. Check the symbol, the time zone, and whether the prices are adjusted.",
            of_all(outside.len()),
            placed.label(first.fill)
        );
        notices.push(Notice::warning(text).with(other_stamps().map(Fix::Stamps)));
    }
    Ok(notices)
}

/// The split that would explain the latest run of fills that are far from their bars, if it reaches back to the first.
fn missing_split(priced: &[Measured], known: &[Split]) -> Option<Split> {
    let last_far = priced.iter().rposition(|fill| is_far(fill.distance))?;
    let before = &priced[..=last_far];
    let mut multiples: Vec<f64> = before.iter().rev().take(5).map(|fill| fill.price / fill.close).collect();
    let newest = multiples[0];
    multiples.retain(|other| !is_far(other / newest));
    multiples.sort_by(f64::total_cmp);
    let ratio = simple_ratio(multiples[multiples.len() / 2], 0.06).filter(|ratio| !(0.7..1.4).contains(ratio))?;
    let mut date = priced[last_far].date.checked_add_days(Days::new(1))?;
    // What the known splits leave over comes after them, and well apart, so that it is taken for none of them.
    for split in known.iter().filter(|split| split.date > priced[last_far].date && split.ratio != 1.0) {
        let later = split.date.checked_add_days(Days::new(30))?;
        if priced.get(last_far + 1).is_none_or(|next| next.date >= later) {
            date = date.max(later);
        }
    }
    let are_all_before_far = before.iter().filter(|fill| is_far(fill.distance)).count() * 10 >= before.len() * 9;
    let is_next_after = priced.get(last_far + 1).is_none_or(|next| next.date >= date);
    (are_all_before_far && is_next_after).then_some(Split { date, ratio })
}
