use std::collections::VecDeque;

use hindsight::{
    ledger::{Caveat, Ledger},
    market::{Effect, Fill, InstrumentSettings, Rules, Side},
    report::record_notices,
    review::{Metric, RelativeProfit, Study, Undefined},
};
use proptest::prelude::*;

use crate::support::{assert_near, closes, fill_on, fills_for, orders, placed, review, rules, seeded, series};

fn fills(quantities: &[f64]) -> Vec<Fill> {
    quantities.iter().enumerate().map(|(bar, quantity)| fill_on(bar, *quantity, 10.0)).collect()
}

fn matched(fills: Vec<Fill>, opening_holding: f64) -> Ledger {
    Ledger::new(fills, &InstrumentSettings { opening_holding, ..InstrumentSettings::default() })
}

/// Each lot's signed quantity, and whether it has closed.
fn lots(ledger: &Ledger) -> Vec<(f64, bool)> {
    ledger
        .lots
        .iter()
        .map(|lot| (ledger.fills[lot.opened_by].fill.side.sign() * lot.quantity, lot.closed_by.is_some()))
        .collect()
}

fn marked(mut fills: Vec<Fill>, effects: &[Effect]) -> Vec<Fill> {
    for (fill, effect) in fills.iter_mut().zip(effects) {
        fill.effect = Some(*effect);
    }
    fills
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn lots_are_those_of_a_queue_of_single_shares(close in closes(30), orders in orders()) {
        let ledger = matched(fills_for(&close, &orders), 0.0);
        let (mut queue, mut wanted) = (VecDeque::<(usize, Side)>::new(), Vec::new());
        for (index, adjusted) in ledger.fills.iter().enumerate().flat_map(|fill| std::iter::repeat_n(fill, fill.1.quantity as usize)) {
            match queue.pop_front_if(|(_, side)| *side != adjusted.fill.side) {
                Some((opened_by, _)) => wanted.push((opened_by, Some(index))),
                None => queue.push_back((index, adjusted.fill.side)),
            }
        }
        wanted.extend(queue.into_iter().map(|(opened_by, _)| (opened_by, None)));
        let shares = ledger.lots.iter().flat_map(|lot| std::iter::repeat_n((lot.opened_by, lot.closed_by), lot.quantity as usize));
        prop_assert_eq!(shares.collect::<Vec<_>>(), wanted);
    }

    #[test]
    fn what_was_made_is_the_cash_plus_what_is_held(close in closes(30), orders in orders()) {
        let mut fills = fills_for(&close, &orders);
        for fill in &mut fills {
            fill.fee = Some(0.7);
            fill.multiplier = 5.0;
        }
        let worth = |fill: &Fill| 5.0 * fill.side.sign() * fill.quantity * (close[close.len() - 1] - fill.price.unwrap()) - 0.7;
        let wanted: f64 = fills.iter().map(worth).sum();
        assert_near(review(&close, Some(fills), Rules::default()).verdict().map_or(0.0, |verdict| verdict.made), wanted);
    }

    #[test]
    fn splitting_fills_changes_no_figure(close in closes(30), orders in orders(), rules in rules()) {
        let whole = fills_for(&close, &orders);
        let parts = whole.iter().flat_map(|fill| [0.1, 0.2, 0.7].map(|share| Fill { quantity: fill.quantity * share, ..fill.clone() })).collect();
        let [whole, parts] = [whole, parts].map(|fills| review(&close, Some(fills), rules));
        prop_assert_eq!(whole.outcomes().len(), parts.outcomes().len());
        let [whole, parts] = [whole, parts].map(|review| review.real.unwrap());
        for (one, other) in Metric::all().map(|metric| (whole.performance.metrics.get(metric), parts.performance.metrics.get(metric))) {
            prop_assert_eq!(one.is_ok(), other.is_ok());
            prop_assert!(one.is_err() || (one.unwrap() - other.unwrap()).abs() <= 1e-6 * (1.0 + one.unwrap().abs()));
        }
    }
}

#[test]
fn the_thesis_example() {
    let ledger = matched(fills(&[-100.0, 80.0, -30.0, 90.0]), 0.0);
    assert_eq!(lots(&ledger), [(-80.0, true), (-20.0, true), (-30.0, true), (40.0, false)]);
    assert_eq!(
        ledger.trips.iter().map(|trip| trip.largest).zip(ledger.stakes()).collect::<Vec<_>>(),
        [(100.0, 1000.0), (40.0, 400.0)]
    );
}

#[test]
fn decimal_quantities_end_exactly_flat() {
    assert_eq!(lots(&matched(fills(&[0.3, -0.1, -0.2]), 0.0)), [(0.1, true), (0.2, true)]);
    let mut quantities = vec![-0.1; 50_001];
    quantities[0] = 5000.0;
    let ledger = matched(fills(&quantities), 0.0);
    assert_eq!((ledger.trips.len(), ledger.lots.len()), (1, 50_000));
    // A true remainder is no rounding, however small beside the holding.
    assert_eq!(lots(&matched(fills(&[1e9, -999_999_999.99]), 0.0)).len(), 2);
}

#[test]
fn shares_held_before_the_export_never_become_a_short() {
    let unmarked = matched(fills(&[-50.0, 20.0, -20.0]), 0.0);
    assert_eq!(unmarked.caveats, [Caveat::EndsShort { quantity: 50.0 }]);
    assert_eq!(lots(&matched(fills(&[-50.0, 20.0, -20.0]), 50.0)), [(20.0, true)]);
    let ledger = matched(marked(fills(&[-50.0, 20.0, -20.0]), &[Effect::Close, Effect::Open, Effect::Close]), 0.0);
    assert_eq!(lots(&ledger), [(20.0, true)]);
    assert_eq!(ledger.caveats, [Caveat::UnmatchedClosings { count: 1, first_fill: 0, quantity: 50.0 }]);
}

#[test]
fn a_hedged_account_holds_both_sides() {
    let effects = [Effect::Open, Effect::Open, Effect::Close, Effect::Close];
    let ledger = matched(marked(fills(&[1.0, -2.0, -1.0, 2.0]), &effects), 0.0);
    assert_eq!((lots(&ledger), ledger.caveats.len()), (vec![(1.0, true), (-2.0, true)], 0));
}

#[test]
fn a_range_carries_in_earlier_openings_and_marks_later_closings() {
    let (close, series) = ([10.0, 11.0, 12.0, 13.0, 14.0], series(&[10.0, 11.0, 12.0, 13.0, 14.0]));
    let fills = [(0, 1.0), (1, -1.0), (2, 1.0), (4, -1.0)].map(|(bar, quantity)| fill_on(bar, quantity, close[bar]));
    let study = Study::new(series.clone(), series.dates_of(1..4), Some(placed(fills.into()))).unwrap();
    let record = study.record.unwrap();
    assert_eq!(
        record
            .positions
            .iter()
            .map(|own| (own.open_bar, own.close_bar, own.close_price, own.is_open))
            .collect::<Vec<_>>(),
        [(0, 0, 11.0, false), (1, 2, 13.0, true)]
    );
    assert!(record_notices(&record).is_empty());
}

#[test]
fn per_trade_metrics_are_weighted() {
    // A round trip of two halves at +10% and +20%, one at −5%, and one that breaks even.
    let trades = [
        (0, 2.0, 100.0),
        (1, -1.0, 110.0),
        (2, -1.0, 120.0),
        (3, 1.0, 100.0),
        (4, -1.0, 95.0),
        (5, 1.0, 100.0),
        (6, -1.0, 100.0),
    ];
    let fills = trades.map(|(bar, quantity, price)| fill_on(bar, quantity, price));
    let metrics = review(&[100.0; 7], Some(fills.into()), Rules::default()).real.unwrap().performance.metrics;
    use Metric::{AverageTrade, Expectancy, PayoffRatio, ProfitFactor, TotalReturn, WinRate};
    for (metric, wanted) in [
        (TotalReturn, 0.1),
        (AverageTrade, 0.1 / 3.0),
        (WinRate, 1.0 / 3.0),
        (ProfitFactor, 3.0),
        (PayoffRatio, 3.0),
        (Expectancy, 2.0 / 3.0),
    ] {
        assert_near(metrics.get(metric).unwrap(), wanted);
    }
    // Profits of 15, −5 and 0 give ρ = 0.5 and −1.
    assert_near(metrics.get(Metric::RelativeProfit).unwrap(), -0.25 / 1.125);
    assert_eq!(RelativeProfit::of(&[2.0, -1.0]).figure, Err(Undefined::TooFewTrades));
}

#[test]
fn the_policy_costs_what_the_trader_paid_until_it_is_set() {
    let mut fills = vec![fill_on(0, 100.0, 10.0), fill_on(1, -100.0, 12.0)];
    assert_eq!(review(&[10.0, 12.0], Some(fills.clone()), Rules::default()).policy().cost, 0.0);
    for fill in &mut fills {
        fill.fee = Some(3.0);
    }
    assert_near(review(&[10.0, 12.0], Some(fills.clone()), Rules::default()).policy().cost, 6.0 / 1200.0);
    assert_near(
        review(&[10.0, 12.0], Some(fills), Rules { cost: Some(0.1), ..Rules::default() }).verdict().unwrap().made,
        194.0,
    );
}
