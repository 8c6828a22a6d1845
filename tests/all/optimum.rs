use hindsight::{
    market::{Method, Preset, Rules, Side},
    progress::Progress,
    review::{EntryStatistics, Histogram, Metric, Outlook, Undefined},
};
use proptest::prelude::*;

use crate::{
    literal,
    support::{assert_near, closes, fills_for, orders, review, rules, seeded},
};

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn swing_follows_the_thesis(close in closes(80), rules in rules()) {
        let review = review(&close, None, rules);
        let of_side = |side| literal::swings(&close, side, review.policy(), &|_, _| true).into_iter().map(move |(open, close)| (open, side, close));
        let mut wanted: Vec<_> = rules.sides.allowed().flat_map(of_side).collect();
        wanted.sort();
        prop_assert_eq!(review.optimal.positions.iter().map(|own| (own.open_bar, own.side, own.close_bar)).collect::<Vec<_>>(), wanted);
    }

    #[test]
    fn exact_equals_brute_force(close in closes(60), rules in rules()) {
        let review = review(&close, None, Rules { method: Method::Exact, ..rules });
        let (positions, policy) = (&review.optimal.positions, review.policy());
        let (profit, count) = literal::exact(&close, policy, &|_, _| true);
        assert_near(review.optimal.net_profit, profit);
        prop_assert_eq!(positions.len(), count);
        prop_assert!(positions.windows(2).all(|pair| pair[0].close_bar <= pair[1].open_bar));
        for own in positions {
            prop_assert!(literal::is_enough(policy, own.open_price, own.net_return()));
            prop_assert_eq!(literal::forced_exit(&close[..=own.close_bar], own.side, policy, own.open_bar), None);
        }
    }

    #[test]
    fn activity_and_scores_follow_their_definitions(close in closes(50), rules in rules()) {
        let review = review(&close, None, rules);
        let (opportunity, policy) = (&review.opportunity, review.policy());
        for side in Side::BOTH {
            let activity = &opportunity.activity[side];
            for (bar, in_turn) in opportunity.all_scores(&close, side).enumerate() {
                assert_near(activity.potential[bar], literal::potential(&close, side, policy, bar));
                prop_assert_eq!(activity.forced_exit(bar), literal::forced_exit(&close, side, policy, bar));
                let outlook = literal::is_positive(&close, side, policy, bar).map_or(Outlook::Undecided, |is| if is { Outlook::Positive } else { Outlook::Negative });
                prop_assert_eq!(activity.outlook(bar), outlook);
                prop_assert_eq!(activity.undecided_count(bar..bar + 1), usize::from(outlook == Outlook::Undecided));
                prop_assert_eq!(activity.undecided().has(bar), outlook == Outlook::Undecided);
                let wanted = literal::scores(&close, side, policy, bar);
                prop_assert_eq!(in_turn.is_some(), wanted.is_some());
                in_turn.iter().flat_map(|scores| scores.values()).zip(wanted.into_iter().flatten()).for_each(|(got, wanted)| assert_near(got, wanted));
            }
        }
    }

    #[test]
    fn the_spread_of_scores_counts_each_decided_bar(close in closes(200), rules in rules()) {
        let review = review(&close, None, rules);
        let counted = EntryStatistics::new(&review, &Progress::default()).unwrap().bar_scores;
        for (score, counted) in counted.iter().enumerate() {
            let mut wanted = Histogram::new(counted.low, counted.high, counted.counts.len());
            for scores in Side::BOTH.into_iter().flat_map(|side| review.opportunity.all_scores(&close, side)).flatten() {
                wanted.add(scores.values()[score]);
            }
            prop_assert_eq!(&counted.counts, &wanted.counts);
            assert_near(counted.mean().unwrap_or(0.0), wanted.mean().unwrap_or(0.0));
        }
    }

    #[test]
    fn per_bar_metrics_follow_the_equity_curve(close in closes(60), orders in orders(), rules in rules()) {
        prop_assume!(close.len() > 2);
        let review = review(&close, Some(fills_for(&close, &orders)), rules);
        for performance in [&review.optimal, &review.buy_and_hold, &review.real.as_ref().unwrap().performance] {
            let (equity, metric) = (literal::equity(&close, &performance.positions), |metric| performance.metrics.get(metric));
            equity.iter().enumerate().for_each(|(bar, wanted)| assert_near(performance.curve(&close).log_at(bar).exp(), *wanted));
            let mut returns: Vec<f64> = equity.windows(2).map(|pair| if pair[0] > 0.0 { pair[1] / pair[0] - 1.0 } else { 0.0 }).collect();
            returns.sort_by(f64::total_cmp);
            let (count, rank) = (returns.len() as f64, 0.05 * (returns.len() - 1) as f64);
            let mean = returns.iter().sum::<f64>() / count;
            let deviation = (returns.iter().map(|own| (own - mean).powi(2)).sum::<f64>() / (count - 1.0)).sqrt();
            let downside = (returns.iter().map(|own| own.min(0.0).powi(2)).sum::<f64>() / count).sqrt();
            let at_risk = returns[rank as usize] * (1.0 - rank.fract()) + returns[rank as usize + 1] * rank.fract();
            let tail: Vec<f64> = returns.iter().copied().filter(|own| *own <= at_risk + 1e-12).collect();
            let drawdown = (0..equity.len()).flat_map(|low| (0..=low).map(move |high| (high, low))).map(|(high, low)| 1.0 - equity[low] / equity[high]);
            assert_near(metric(Metric::AverageVariation).unwrap(), mean);
            assert_near(metric(Metric::ValueAtRisk).unwrap(), at_risk);
            assert_near(metric(Metric::TailValueAtRisk).unwrap(), tail.iter().sum::<f64>() / tail.len() as f64);
            assert_near(metric(Metric::MaxDrawdown).unwrap(), drawdown.fold(0.0, f64::max));
            assert_near(metric(Metric::CompoundReturn).unwrap(), equity[equity.len() - 1] - 1.0);
            let held = (1..close.len()).filter(|step| performance.positions.iter().any(|own| (own.open_bar + 1..=own.close_bar).contains(step)));
            assert_near(metric(Metric::TimeInMarket).unwrap(), held.count() as f64 / count);
            for (metric, risk) in [(metric(Metric::Sharpe), deviation), (metric(Metric::Sortino), downside)].into_iter().filter(|(_, risk)| *risk > 1e-5) {
                assert_near(metric.unwrap(), mean / risk * review.year.bars.sqrt());
            }
        }
    }
}

#[test]
fn rounding_decides_neither_enough_nor_a_breach() {
    let free = Rules { cost: Some(0.0), ..Preset::B.applied(Rules::default()) };
    assert_eq!(review(&[1.1, 1.122], None, free).optimal.positions.len(), 1);
    let through = review(&[100.0, 110.0, 108.9, 120.0], None, free).optimal.positions;
    assert_eq!(through.iter().map(|own| (own.open_bar, own.close_bar)).collect::<Vec<_>>(), [(0, 3)]);
}

#[test]
fn an_empty_optimum_has_no_figures_and_says_why() {
    let review = review(&[100.0, 101.0, 100.0, 101.0], None, Rules::default());
    assert_eq!(review.optimal.metrics.get(Metric::TotalReturn), Ok(0.0));
    assert_eq!(review.optimal.metrics.get(Metric::WinRate), Err(Undefined::NoTrades));
    assert_eq!(review.optimal.metrics.get(Metric::Sharpe), Err(Undefined::NoVariation));
    assert!(
        hindsight::report::review_notices(&review)[0]
            .text
            .contains("the best move earns 0.495% net, short of the minimum of 2%")
    );
}

#[test]
fn equity_that_overflows_a_float_keeps_its_other_figures() {
    let close: Vec<f64> = (0..20_000).map(|bar| [100.0, 110.0][bar % 2]).collect();
    let optimal = review(&close, None, Rules { cost: Some(0.0), ..Rules::default() }).optimal;
    assert_near(optimal.log_growth, 10_000.0 * 1.1f64.ln() + 9_999.0 * (1.0 + 10.0 / 110.0f64).ln());
    assert_eq!(optimal.metrics.get(Metric::CompoundReturn), Err(Undefined::TooLarge));
    assert_near(optimal.metrics.get(Metric::ValueAtRisk).unwrap(), 10.0 / 110.0);
}

#[test]
fn exact_handles_long_flat_and_ever_rising_series() {
    let exact = Rules { method: Method::Exact, cost: Some(0.0), ..Rules::default() };
    assert!(review(&vec![5.0; 200_000], None, exact).optimal.positions.is_empty());
    let rising: Vec<f64> = (0..200_000).map(|bar| 100.0 + f64::from(bar) / 1000.0).collect();
    let positions = review(&rising, None, exact).optimal.positions;
    assert_eq!(positions.iter().map(|own| (own.open_bar, own.close_bar)).collect::<Vec<_>>(), [(0, 199_999)]);
}

#[test]
fn a_fit_is_the_deviation_times_the_root_of_the_bars_held() {
    // Returns of +10% and −10% have a sample deviation of 0.1414; √5 times that is 0.316.
    let fitted = review(&[100.0, 110.0, 99.0], None, Rules::default()).study.fitted(Rules::default());
    assert_eq!((fitted.min_return, fitted.max_drawdown, fitted.cost), (0.32, 0.16, Some(0.032)));
}
