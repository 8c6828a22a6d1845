//! The habits that are no subset of the entries. Each has a value for every trade, whose mean is 0 without the habit.

use std::{collections::BTreeMap, sync::Arc};

use super::{
    dependence::{Dependence, Exposure},
    entry::Entry,
    finding::{Finding, Group},
    habit::{Habit, Span},
    price_path::PricePath,
    splits::Remaining,
    statistics::{Moments, ratio_or_zero, skew_corrected_t, upper_tail},
};
use crate::market::{Interval, upper_median};

const LEAST_VALUES: usize = 20;
/// Trades that lose from the start, by so many standard errors, have a bad entry and not a late exit.
const LOSING_FROM_THE_START: f64 = 1.5;

struct Observation<'a> {
    entry: &'a Entry<'a>,
    /// Above 0 where it speaks for the habit.
    value: f64,
    /// Below 0 where the habit cost money.
    money: f64,
    exposure: Exposure,
}

/// What the entries allow to be checked, whatever their results.
pub fn habits(entries: &[Entry]) -> Vec<Habit> {
    let mut habits = Vec::new();
    if entries.iter().filter_map(Entry::additions).count() >= LEAST_VALUES {
        habits.push(Habit::AveragingDown);
    }
    let mut holds: BTreeMap<Interval, Vec<f64>> = BTreeMap::new();
    for path in entries.iter().filter_map(|entry| entry.path.as_ref()).filter(|path| path.exit_bar > path.entry_bar) {
        holds.entry(path.series.interval()).or_default().push((path.exit_bar - path.entry_bar) as f64);
    }
    for (interval, holds) in holds.into_iter().filter(|(_, holds)| holds.len() >= LEAST_VALUES) {
        let usual = upper_median(holds).unwrap_or(1.0);
        let spans = |shares: [f64; 3]| {
            let mut spans: Vec<Span> =
                shares.map(|share| Span { bars: (share * usual).ceil() as usize, interval }).into();
            spans.dedup();
            spans
        };
        habits.extend(spans([0.5, 1.0, 2.0]).into_iter().map(Habit::EarlyExit));
        habits.extend(spans([0.25, 0.4, 0.7]).into_iter().map(Habit::LateExit));
    }
    if entries.iter().any(|entry| entry.trade.fees > 0.0) {
        habits.push(Habit::Costs);
    }
    habits
}

/// With the p-value of this one check. `None` unless it points to a leak.
pub fn check(habit: &Habit, remaining: &Remaining) -> Option<Finding> {
    let mut observations = match *habit {
        Habit::AveragingDown => additions(remaining),
        Habit::EarlyExit(span) => remaining.left().filter_map(|entry| after_exit(entry, span)).collect(),
        Habit::LateExit(span) if loses_from_the_start(remaining, span) => return None,
        Habit::LateExit(span) => remaining.left().filter_map(|entry| given_back(entry, span)).collect(),
        Habit::Costs if remaining.left().map(|entry| entry.trade.net_profit).sum::<f64>() >= 0.0 => return None,
        Habit::Costs if remaining.left().map(gross_profit).sum::<f64>() <= 0.0 => return None,
        // The whole record's result is what fees turn round; a part of it may be another finding's doing.
        Habit::Costs if remaining.count() < remaining.entries.len() => return None,
        Habit::Costs => remaining.left().map(before_fees).collect(),
        Habit::Entries(_) => return None,
    };
    let own = Group::of(observations.iter().map(|seen| seen.money));
    if own.count < LEAST_VALUES || own.money >= 0.0 {
        return None;
    }
    observations.sort_by_key(|seen| seen.exposure.from);
    let values: Vec<f64> = observations.iter().map(|seen| seen.value).collect();
    let t = skew_corrected_t(&values);
    if t <= 0.0 {
        return None;
    }
    let mean = Moments::of(values.iter().copied()).mean();
    let residuals: Vec<f64> = values.iter().map(|value| value - mean).collect();
    let exposures: Vec<Exposure> = observations.iter().map(|seen| seen.exposure).collect();
    let inflation = Dependence::new(&exposures).inflation(&vec![1.0; values.len()], &residuals);
    let evidence = t / inflation.sqrt();

    let middle = remaining.entries[remaining.entries.len() / 2].trade.opened_at;
    let holds_in = |is_later: bool| {
        let half = || observations.iter().filter(|seen| (seen.entry.trade.opened_at >= middle) == is_later);
        half().map(|seen| seen.value).sum::<f64>() > 0.0 && half().map(|seen| seen.money).sum::<f64>() < 0.0
    };
    Some(Finding {
        habit: habit.clone(),
        trades: Arc::new(observations.iter().map(|seen| seen.entry.trade.id).collect()),
        own,
        rest: None,
        is_among_remaining: remaining.count() < remaining.entries.len(),
        p_value: upper_tail(evidence, values.len() as f64 / inflation),
        is_in_both_halves: holds_in(false) && holds_in(true),
        evidence,
    })
}

fn gross_profit(entry: &Entry) -> f64 {
    entry.trade.net_profit + entry.trade.fees
}

/// Half of all random traders have a gross profit, so fees are blamed only for eating one that is beyond chance.
fn before_fees<'a>(entry: &'a Entry<'a>) -> Observation<'a> {
    Observation { entry, value: entry.outcome, money: -entry.trade.fees, exposure: Exposure::while_held(entry) }
}

/// Added lots must lose, and lose more than the trader's entries do.
fn additions<'a>(remaining: &Remaining<'a>) -> Vec<Observation<'a>> {
    let usual = Moments::of(remaining.left().map(|entry| entry.outcome)).mean().min(0.0);
    let observe = |entry: &'a Entry<'a>| {
        let added = entry.additions()?;
        let value = usual * added.size - ratio_or_zero(added.gross_return, entry.unit_of_risk);
        Some(Observation { entry, value, money: added.net_profit, exposure: Exposure::while_held(entry) })
    };
    remaining.left().filter_map(observe).collect()
}

fn path_on<'a>(entry: &'a Entry, span: Span) -> Option<&'a PricePath<'a>> {
    entry.path.as_ref().filter(|path| path.series.interval() == span.interval)
}

/// From one close to a later one. Fills pay the spread, which is no habit, so values are taken from closes alone.
fn between_closes(entry: &Entry, path: &PricePath, from: usize, to: usize) -> Exposure {
    let times = &path.series.bars().times;
    Exposure::between(entry, times[from].0, times[to].0)
}

/// A trade within one day is followed to the end of that day at most.
fn after_exit<'a>(entry: &'a Entry<'a>, span: Span) -> Option<Observation<'a>> {
    let path = path_on(entry, span)?;
    let until = (path.exit_bar + span.bars).min(path.day_end.unwrap_or(path.series.count() - 1));
    (until > path.exit_bar).then(|| Observation {
        entry,
        value: entry.trade.side.sign() * path.surprise(path.exit_bar, until, path.day_end.is_some()),
        money: -entry.gain_by_holding(path.exit_bar, path.series.close()[until]),
        exposure: between_closes(entry, path, path.exit_bar, until),
    })
}

/// The bar so long after the entry, if the trade was still open at its close, and in profit on its first fill.
fn bar_in_profit(entry: &Entry, span: Span) -> Option<usize> {
    let path = path_on(entry, span)?;
    let bar = path.entry_bar.checked_add(span.bars).filter(|bar| *bar < path.exit_bar)?;
    (entry.trade.side.sign() * (path.series.close()[bar] - path.entry_price) > 0.0).then_some(bar)
}

/// What holding on made, where a trade was in profit so long after its entry.
pub fn money_by_holding_on(entry: &Entry, span: Span) -> Option<f64> {
    let bar = bar_in_profit(entry, span)?;
    Some(-entry.gain_by_closing(bar, entry.path.as_ref()?.series.close()[bar]))
}

/// No way of choosing an exit changes the mean of a price that cannot be predicted, so a loss here is a habit.
fn given_back<'a>(entry: &'a Entry<'a>, span: Span) -> Option<Observation<'a>> {
    let path = path_on(entry, span)?;
    let bar = bar_in_profit(entry, span)?;
    Some(Observation {
        entry,
        value: -entry.trade.side.sign() * path.surprise(bar, path.exit_bar, path.day_end.is_some()),
        money: money_by_holding_on(entry, span)?,
        exposure: between_closes(entry, path, bar, path.exit_bar),
    })
}

fn loses_from_the_start(remaining: &Remaining, span: Span) -> bool {
    let early_move = |entry: &Entry| {
        let path = path_on(entry, span)?;
        let bar = (path.entry_bar + span.bars).min(path.exit_bar);
        Some(entry.trade.side.sign() * path.surprise(path.entry_bar, bar, path.day_end.is_some()))
    };
    Moments::of(remaining.left().filter_map(early_move)).t() < -LOSING_FROM_THE_START
}
