//! Stock splits: those that a file shows, those that the user states, and jumps that look like one.

use crate::market::{DAY, Fix, Notice, Series, SeriesBar, Split, WallTime};

/// The ratio of a usual split or reverse split that lies within `tolerance` of `ratio`.
pub fn simple_ratio(ratio: f64, tolerance: f64) -> Option<f64> {
    let size = ratio.max(1.0 / ratio);
    let is_usual =
        |whole: &f64| (2.0..=25.0).contains(whole) || (*whole > 25.0 && *whole <= 1000.0 && whole % 5.0 == 0.0);
    let near = [1.25, 4.0 / 3.0, 1.5, 2.5].into_iter().chain(Some(size.round()).filter(is_usual));
    let nearest = near.min_by(|a, b| (a - size).abs().total_cmp(&(b - size).abs()))?;
    ((size / nearest - 1.0).abs() <= tolerance).then(|| if ratio > 1.0 { nearest } else { 1.0 / nearest })
}

/// Whether the move into a bar is nearer to what the split would cause than to no move.
fn jumps(close: &[f64], bar: usize, ratio: f64) -> bool {
    let fall = (close[bar - 1] / close[bar]).ln();
    (fall - ratio.ln()).abs() < fall.abs()
}

/// The splits in a split column, or else in the jumps of `adjusted / close`. Either column may be empty.
pub fn shown(series: &Series, adjusted: &[f64], split_ratios: &[f64]) -> Vec<Split> {
    if adjusted.is_empty() && split_ratios.is_empty() {
        return Vec::new();
    }
    let close = series.close();
    let stated = |bar: usize| split_ratios.get(bar).copied().filter(|ratio| *ratio > 0.0 && *ratio != 1.0);
    let implied = |bar: usize| {
        let change = (adjusted.get(bar)? / close[bar]) / (adjusted[bar.checked_sub(1)?] / close[bar - 1]);
        simple_ratio(Some(change).filter(|change| *change > 1.2 || *change < 0.85)?, 0.02)
            .filter(|ratio| jumps(close, bar, *ratio))
    };
    let split = |bar: usize| {
        Some(Split { ratio: stated(bar).or_else(|| implied(bar))?, date: series.day(SeriesBar(bar)).date() })
    };
    (0..close.len()).filter_map(split).collect()
}

/// The first bar from a split's date on, if the closes jump into it.
fn jump_bar(series: &Series, split: Split) -> Option<usize> {
    let first = series.first_from_day(WallTime::from_date(split.date));
    ((1..series.count()).contains(&first) && jumps(series.close(), first, split.ratio)).then_some(first)
}

/// A broker may book a split this many days from when the prices show it.
const BOOKING_DAYS: i64 = 10;

/// Whether two records are of one split.
pub fn are_one(one: Split, other: Split) -> bool {
    let days_apart = (one.date - other.date).num_days().abs();
    days_apart < 4 || days_apart <= BOOKING_DAYS && (one.ratio / other.ratio - 1.0).abs() < 0.05
}

/// The split on the date near its own on which the closes jump by its ratio, if there is one.
pub fn dated_by_prices(series: &Series, split: Split) -> Split {
    // A small ratio cannot be told from an ordinary move on some other day.
    if (0.8..=1.25).contains(&split.ratio) || jump_bar(series, split).is_some() {
        return split;
    }
    let close = series.close();
    let first_from = |days: i64| series.first_from_day(WallTime::from_date(split.date).plus(days * DAY));
    let mut near = first_from(-BOOKING_DAYS).max(1)..first_from(BOOKING_DAYS + 1);
    match near.find(|bar| (close[bar - 1] / close[*bar] / split.ratio - 1.0).abs() < 0.1) {
        Some(bar) => Split { date: series.day(SeriesBar(bar)).date(), ..split },
        None => split,
    }
}

/// The series with the bars before a split adjusted; `None` if their closes have already absorbed it.
pub fn applied(series: &Series, split: Split) -> Option<Series> {
    Some(in_new_shares(series, jump_bar(series, split)?, split.ratio))
}

/// The series with its bars before `first_new` in the shares that a split by `ratio` left.
pub fn in_new_shares(series: &Series, first_new: usize, ratio: f64) -> Series {
    series.repriced(|bars| {
        bars.change_prices(|bar, price| if bar < first_new { price / ratio } else { price });
        for volume in bars.volume.iter_mut().take(first_new) {
            *volume *= ratio;
        }
    })
}

/// Applies the splits that a file shows, with a remark on each that changed its prices.
pub(super) fn apply_all(mut series: Series, splits: &[Split], file: &str, notices: &mut Vec<Notice>) -> Series {
    for split in splits {
        if let Some(adjusted) = applied(&series, *split) {
            series = adjusted;
            let text =
                format!("{file}: prices before the {} split of {} were adjusted for it.", split.terms(), split.date);
            notices.push(Notice::remark(text));
        }
    }
    series
}

/// Proposes a split for each of the first overnight jumps by a simple ratio.
pub fn unexplained(series: &Series, symbol: &str) -> Vec<Notice> {
    let close = series.close();
    let is_large = |bar: &usize| close[*bar] * 1.4 < close[bar - 1] || close[*bar] > close[bar - 1] * 1.9;
    let proposal = |bar: usize| {
        // Real crashes reach a third, so a small ratio must be met more exactly.
        let jump = close[bar - 1] / series.open(bar).unwrap_or(close[bar]);
        let ratio = simple_ratio(jump, if (0.55..1.8).contains(&jump) { 0.015 } else { 0.05 })
            .filter(|ratio| !(0.7..1.4).contains(ratio))?;
        let split = Split { date: series.day(SeriesBar(bar)).date(), ratio };
        let text = format!(
            "{} jumps overnight on {} by the ratio of a {} split. If it was one, every figure across that date is wrong until it is applied.",
            series.name(),
            split.date,
            split.terms()
        );
        (series.day(SeriesBar(bar - 1)).date() != split.date)
            .then(|| Notice::warning(text).with([Fix::Split(symbol.into(), split)]))
    };
    (1..close.len()).filter(is_large).filter_map(proposal).take(5).collect()
}
