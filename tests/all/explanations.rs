use std::sync::Arc;

use hindsight::{
    market::{Bars, Method, Rules, Series, Side, Zone},
    progress::{Progress, Timings},
    report::{Voice, gap_table, result_sentence, skill_sentence, verdict_sentence},
    review::{
        Assumptions, Breach, Cause, EntryStatistics, ExitRule, GapHighlight, Grouping, MapFigure, MapRequest, Metric,
        PolicyMap, Review, Skill, Study, breakdown,
    },
};
use proptest::prelude::*;

use crate::{
    literal,
    support::{
        assert_near, closes, fill_on, fills_for, orders, placed, random_walk, review, rules, sample_review, seeded,
        series,
    },
};

fn under(review: &Review, rules: Rules, exit_rule: ExitRule) -> Review {
    Review::new(review.study.clone(), rules, Assumptions { exit_rule, ..Assumptions::default() }, &Timings::default())
}

fn skill(review: &Review) -> Option<Skill> {
    EntryStatistics::new(review, &Progress::default()).unwrap().skill
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn the_causes_sum_to_the_gap(close in closes(60), orders in orders(), rules in rules(), is_exact: bool) {
        let rules = Rules { method: if is_exact { Method::Exact } else { Method::Swing }, ..rules };
        let review = review(&close, Some(fills_for(&close, &orders)), rules);
        let real = review.real.as_ref().unwrap();
        let causes: Vec<f64> = Cause::all().filter_map(|cause| real.gap.returns(cause)).collect();
        assert_near(causes.iter().sum(), review.optimal.marked_return - real.performance.marked_return);
        causes.iter().zip(literal::gap(&close, &review.optimal.positions, &real.performance.positions)).for_each(|(got, wanted)| assert_near(*got, wanted));
        if let Some((verdict, (table, _))) = review.verdict().zip(gap_table(&review)) {
            assert_near(Cause::all().map(|cause| verdict.money_for(&real.gap, cause)).sum(), verdict.allowed - verdict.made);
            let written: Vec<f64> = table.rows.iter().map(|row| row[1].text.replace(',', "").replace('−', "-").parse().unwrap()).collect();
            prop_assert!(written[9].abs() < 1.1 || (written[..9].iter().sum::<f64>() - written[9]).abs() < 1e-6, "{written:?}");
        }
    }

    #[test]
    fn the_skill_test_shifts_all_entries_together(close in closes(200), orders in orders(), rules in rules()) {
        let review = review(&close, Some(fills_for(&close, &orders)), rules);
        let wanted = literal::skill(&close, review.policy(), &review.study.record.as_ref().unwrap().entries());
        let got = skill(&review).map(|skill| [skill.hit_rate, skill.chance_rate, skill.p_value]);
        prop_assert_eq!(got.is_some(), wanted.is_some());
        got.into_iter().flatten().zip(wanted.into_iter().flatten()).for_each(|(got, wanted)| assert_near(got, wanted));
    }

    #[test]
    fn what_if_exits_at_the_first_close_that_calls_for_it(close in closes(300), orders in orders(), rules in rules(), takes_profit: bool) {
        let rule = if takes_profit { ExitRule::Enough } else { ExitRule::Breach };
        let review = under(&review(&close, Some(fills_for(&close, &orders)), rules), rules, rule);
        let ((record, real), policy) = (review.traded().unwrap(), review.policy());
        let latest = hindsight::exits::latest_exits(record.ledger(), &record.lots);
        for ((own, by_rule), latest) in real.performance.positions.iter().zip(&real.what_if.positions).zip(latest) {
            let latest = latest.map(|fill| (record.placed.placements[fill].place.bar().unwrap().0, record.ledger().fills[fill].price));
            let gain = |bar: usize| own.side.sign() * (close[bar] / own.open_price - 1.0);
            let best = |bar: usize| (own.open_bar..bar).map(gain).fold(0.0, f64::max);
            let gives_back = |bar: usize| best(bar) - gain(bar) >= policy.max_drawdown * (1.0 + own.side.sign() * best(bar)) - 1e-12;
            let is_enough = |bar: usize| takes_profit && literal::net(policy, own.side, own.open_price, close[bar]) >= policy.min_return - 1e-12;
            let bars = own.open_bar + 1..latest.map_or(close.len(), |(bar, _)| bar);
            let exit = bars.into_iter().find(|bar| gives_back(*bar) || is_enough(*bar)).map(|bar| (bar, close[bar])).or(latest);
            let (bar, price) = exit.unwrap_or((close.len() - 1, close[close.len() - 1]));
            prop_assert_eq!((by_rule.open_price, by_rule.close_bar, by_rule.close_price, by_rule.is_open), (own.open_price, bar, price, exit.is_none()));
        }
    }
}

proptest! {
    #![proptest_config(seeded(40))]

    #[test]
    fn each_cell_of_the_map_is_that_policys_review(close in closes(60), orders in orders(), rules in rules(), is_exact: bool) {
        let rules = Rules { method: if is_exact { Method::Exact } else { Method::Swing }, ..rules };
        let base = review(&close, Some(fills_for(&close, &orders)), rules);
        prop_assume!(base.verdict().is_some());
        for figure in MapFigure::ALL {
            let map = PolicyMap::new(&base.study, MapRequest { rules, figure, exit_rule: ExitRule::Enough, steps: 4 }, &Progress::default()).unwrap();
            for (row, column) in (0..4).flat_map(|row| (0..4).map(move |column| (row, column))) {
                let review = under(&base, Rules { min_return: map.min_returns[column], max_drawdown: map.max_drawdowns[row], ..rules }, ExitRule::Enough);
                let real = review.real.as_ref().unwrap();
                let wanted = match figure {
                    MapFigure::Optimum => review.optimal.metrics.get(Metric::TotalReturn).ok(),
                    MapFigure::Ratio => real.ratio.get(Metric::TotalReturn).ok(),
                    MapFigure::Edge => {
                        let entries = review.study.record.as_ref().unwrap().entries();
                        literal::edge(close.len(), &entries, |side, bar| literal::is_positive(&close, side, review.policy(), bar))
                    }
                    MapFigure::WhatIf => Some(real.what_if.marked_return),
                };
                prop_assert_eq!(map.values[row][column].is_some(), wanted.is_some());
                map.values[row][column].zip(wanted).into_iter().for_each(|(got, wanted)| assert_near(got, wanted));
            }
        }
    }
}

#[test]
fn the_out_of_sample_cell_is_chosen_on_the_first_half_alone() {
    let mut random = fastrand::Rng::with_seed(2);
    let first = random_walk(&mut random, 200, 0.04);
    let mut chosen = |_| {
        let review = review(&[first.clone(), random_walk(&mut random, 200, 0.04)].concat(), None, Rules::default());
        let request =
            MapRequest { rules: Rules::default(), figure: MapFigure::Optimum, exit_rule: ExitRule::Breach, steps: 8 };
        let check = PolicyMap::new(&review.study, request, &Progress::default()).unwrap().out_of_sample.unwrap();
        let rules =
            Rules { min_return: check.chosen.min_return, max_drawdown: check.chosen.max_drawdown, ..Rules::default() };
        let halves = [&review.study.close()[..200], &review.study.close()[200..]]
            .map(|half| crate::support::review(half, None, rules).optimal.marked_return);
        assert_near(check.chosen.value, halves[0]);
        assert_near(check.second_half, halves[1]);
    };
    (0..3).for_each(&mut chosen);
}

#[test]
fn few_random_traders_are_called_skilled_and_a_seer_is() {
    let mut random = fastrand::Rng::with_seed(3);
    let entering = |close: &[f64], mut bars: Vec<usize>| {
        bars.sort_unstable();
        bars.dedup();
        let fills =
            bars.into_iter().flat_map(|bar| [fill_on(bar, 1.0, close[bar]), fill_on(bar, -1.0, close[bar])]).collect();
        skill(&review(close, Some(fills), Rules::default())).unwrap()
    };
    let is_called_skilled = |_: &usize| {
        let close = random_walk(&mut random, 500, 0.04);
        // Entries come in clusters, as real ones do.
        let starts: Vec<usize> = (0..6).map(|_| random.usize(..480)).collect();
        entering(&close, (0..30).map(|entry| starts[entry % 6] + random.usize(..12)).collect()).is_significant()
    };
    let called = (0..1000).filter(is_called_skilled).count();
    assert!(called <= 55, "{called} of 1000");
    let close = random_walk(&mut random, 500, 0.04);
    let optimum = review(&close, None, Rules::default()).optimal.positions;
    let seer = entering(&close, optimum.iter().filter(|own| own.side == Side::Long).map(|own| own.open_bar).collect());
    assert!(
        skill_sentence(&seer, Voice::TRADER).starts_with("100% of your")
            && skill_sentence(&seer, Voice::TRADER).contains("unlikely to be luck"),
        "{}",
        skill_sentence(&seer, Voice::TRADER)
    );
}

#[test]
fn sentences_hold_for_a_loser_one_trade_and_none() {
    let close = [100.0, 95.0, 90.0, 99.0, 90.0];
    let free = Rules { cost: Some(0.0), ..Rules::default() };
    let loser = review(&close, Some(vec![fill_on(0, 10.0, 100.0), fill_on(2, -10.0, 90.0)]), free);
    assert_eq!(
        verdict_sentence(&loser),
        "You lost 100.00 in 1 round trip, with no fees. Exited by this policy, your entries would have lost 50.00; \
         with the best exits that it allowed, made nothing. At your usual 1,000.00 a trade, the optimum made 100.00 \
         in its best round trip, and 290.91 in all 3."
    );
    assert_eq!(loser.verdict().unwrap().share(), None);
    assert!(
        skill_sentence(&skill(&loser).unwrap(), Voice::TRADER)
            .starts_with("Your one judged entry had no room to earn 2%")
    );
    let holder = review(&close, Some(vec![fill_on(0, 10.0, 100.0)]), Rules { min_return: 0.5, ..free });
    assert_eq!(
        result_sentence(&holder),
        "You lost 100.00 in 1 round trip, with no fees. That includes −100.00 on 1 round trip still open, at the last close."
    );
    assert!(verdict_sentence(&holder).ends_with("this policy allowed no trade."));
    let idle = review(&close, Some(Vec::new()), free);
    assert!(
        verdict_sentence(&idle).starts_with("None of your trades is in this range. This policy allowed 3 round trips")
    );
    assert!(skill(&idle).is_none() && gap_table(&idle).is_none());
}

#[test]
fn excursions_and_breaches_use_only_prices_seen_while_held() {
    let (close, low, high) = (
        vec![100.0, 104.0, 105.0, 101.0, 102.0],
        vec![50.0, 98.0, 103.5, 100.0, 40.0],
        vec![200.0, 105.0, 110.0, 105.0, 300.0],
    );
    let bars = Bars { times: series(&close).bars().times.clone(), close, low, high, ..Bars::default() };
    let series = Arc::new(Series::new("TEST", bars, Zone::Unmarked).unwrap());
    let outcome = |exit: usize| {
        let ledger = placed(vec![fill_on(0, 1.0, 100.0), fill_on(exit, -1.0, series.close()[exit])]);
        let study = Study::new(series.clone(), Default::default(), Some(ledger)).unwrap();
        Review::new(Arc::new(study), Rules::default(), Assumptions::default(), &Timings::default()).outcome(0)
    };
    assert_eq!([1, 3, 4].map(|exit| outcome(exit).breach), [Breach::None, Breach::WithinBar, Breach::OnClose]);
    let held = outcome(4);
    assert_near(held.worst, -0.02);
    assert_near(held.best, 0.1);
    assert_near(held.kept.unwrap(), 0.2);
}

#[test]
fn a_cause_lights_its_own_bars_and_trades() {
    let close = [100.0, 105.0, 110.0, 115.0, 120.0];
    let review = review(&close, Some(vec![fill_on(1, 1.0, 105.0), fill_on(3, -1.0, 115.0)]), Rules::default());
    for (cause, steps, is_lit) in [
        (Cause::LateEntry, vec![0], true),
        (Cause::Size, vec![1, 2], true),
        (Cause::EarlyExit, vec![3], true),
        (Cause::Missed, vec![], false),
    ] {
        let footprint = GapHighlight::of(&review, cause).unwrap();
        assert_eq!(
            ((0..5).filter(|bar| footprint.steps.has(*bar)).collect::<Vec<_>>(), footprint.trips),
            (steps, vec![is_lit])
        );
    }
}

#[test]
fn every_breakdown_adds_up_to_the_verdict() {
    let review = sample_review();
    for grouping in Grouping::ALL {
        let groups =
            breakdown(
                &review,
                grouping,
                |trip| if trip.side == Side::Short { vec!["fade".into()] } else { Vec::new() },
            );
        assert_near(groups.iter().map(|(_, group)| group.net_profit).sum(), review.verdict().unwrap().made);
        assert_eq!(groups.iter().map(|(_, group)| group.round_trips).sum::<usize>(), 10);
    }
}

#[test]
fn a_long_range_gets_every_shift_unless_the_entries_are_plainly_chance() {
    let close = random_walk(&mut fastrand::Rng::with_seed(1), 500_100, 0.01);
    let opportunity = review(&close, None, Rules::default()).opportunity;
    let long = &opportunity.activity[Side::Long];
    let test = |bars: Vec<usize>| {
        let entries: Vec<(Side, usize)> = bars.into_iter().step_by(100).map(|bar| (Side::Long, bar)).collect();
        Skill::test(&opportunity, &entries, &Progress::default()).flatten().unwrap()
    };
    let (best, worst) = (test(long.hits(0..close.len()).collect()), test(long.misses(0..close.len()).collect()));
    assert_eq!((best.chance.len(), worst.chance.len()), (10_000, 1_000));
    assert!(best.is_significant() && worst.p_value == 1.0);
    assert!((best.chance_rate - worst.chance_rate).abs() < 0.005);
}
