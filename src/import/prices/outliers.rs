//! Lone bars at a multiple of their neighbours, which are a source's mistakes: a slipped point, or pence for pounds.

use crate::market::{
    Notice, Series, SeriesBar,
    format::{self, counted},
};

/// No market goes this many times up or down and straight back.
const WILD: f64 = 8.0;
/// The move that a calm bar stays within.
const CALM: f64 = 1.05;

/// How many times larger the larger of two prices is. NaN unless both are above zero.
fn times_apart(one: f64, other: f64) -> f64 {
    if one > 0.0 && other > 0.0 { (one / other).max(other / one) } else { f64::NAN }
}

fn is_outlier(close: &[f64], bar: usize) -> bool {
    let around = (bar.saturating_sub(5)..(bar + 6).min(close.len())).filter(|other| *other != bar);
    let others: Vec<f64> = around.map(|other| close[other]).collect();
    let is_calm = others.len() >= 4 && others.windows(2).all(|pair| times_apart(pair[0], pair[1]) < CALM);
    let steady_steps = others.windows(2).filter(|pair| times_apart(pair[0], pair[1]) < 1.5).count();
    let is_mostly_steady = steady_steps * 2 >= others.len();
    let before = bar.checked_sub(1).map(|before| close[before]);
    match (before, close.get(bar + 1).copied()) {
        (Some(before), Some(after)) => {
            let size = times_apart(close[bar], (before + after) / 2.0);
            let is_whole = (size / size.round() - 1.0).abs() < 0.03;
            size >= WILD && is_mostly_steady && times_apart(before, after) < 1.5 || is_calm && is_whole && size > 1.9
        }
        // At either end of the file a jump may be a split, so only a change of unit counts.
        (Some(neighbour), None) | (None, Some(neighbour)) => {
            let size = times_apart(close[bar], neighbour);
            is_calm && [100.0, 1000.0].iter().any(|unit| times_apart(size, *unit) < CALM)
        }
        (None, None) => false,
    }
}

/// The bars to leave out, in order.
pub fn find(close: &[f64]) -> Vec<usize> {
    let is_jump = |pair: &[f64]| (pair[0] > 1.8 * pair[1]) | (pair[1] > 1.8 * pair[0]);
    // Most files have none, and a test with no early end takes several pairs at once.
    if !close.windows(2).fold(false, |found, pair| found | is_jump(pair)) {
        return Vec::new();
    }
    let mut suspects = Vec::new();
    for (before, pair) in close.windows(2).enumerate() {
        if is_jump(pair) {
            suspects.extend([before, before + 1]);
        }
    }
    suspects.dedup();
    suspects.retain(|bar| is_outlier(close, *bar));
    suspects
}

/// `series` still has the bars.
pub fn warning(series: &Series, outliers: &[usize], file: &str) -> Notice {
    let describe = |bar: &usize| {
        format!("{} (close {})", series.label(SeriesBar(*bar)), format::significant(series.close()[*bar], 6))
    };
    let shown: Vec<String> = outliers.iter().take(5).map(describe).collect();
    let more = if outliers.len() > shown.len() { ", and more" } else { "" };
    Notice::warning(format!(
        "{file}: left out {} at a multiple of the bars on either side: {}{more}.",
        counted(outliers.len(), "lone bar"),
        shown.join(", ")
    ))
}
