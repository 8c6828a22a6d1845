//! A policy's limits, units and defaults, and the verdict under it.

use std::sync::Arc;

use hindsight::{
    Trading,
    engine::{FirstView, Inputs, PolicyChoice},
    import::Source,
    journal::Journal,
    ledger::Ledger,
    market::{
        Bars, DAY, DateRange, Fill, HOUR, Hours, Method, Overnight, Place, Policy, PriceDistance, Rules, Series,
        SeriesBar, Side, Sides, Threshold, UtcTime, Zone,
    },
    placing::{PlacedLedger, Placement},
    progress::{Progress, Timings},
    report,
    review::{
        Assumptions, Breach, Cause, EntryStatistics, ExitRule, MapFigure, MapRequest, Metric, Outlook, PolicyMap,
        Review, Study, Undefined,
    },
};
use proptest::prelude::*;

use crate::{
    literal,
    support::{
        Folder, assert_near, closes, fill_on, fills_for, load, orders, placed, random_walk, review, rules, seeded,
        series,
    },
};

/// Hourly bars from 09:00.
const BARS_A_DAY: usize = 8;

fn hour_of(bar: usize) -> usize {
    9 + bar % BARS_A_DAY
}

fn hourly(close: &[f64]) -> Arc<Series> {
    let time = |bar: usize| UtcTime((19_000 + (bar / BARS_A_DAY) as i64) * DAY + hour_of(bar) as i64 * HOUR);
    let bars = Bars { times: (0..close.len()).map(time).collect(), close: close.to_vec(), ..Bars::default() };
    Arc::new(Series::new("TEST", bars, Zone::Unmarked).unwrap())
}

/// Each fill is a bar and a signed quantity, at that bar's close.
fn hourly_study(close: &[f64], fills: &[(usize, f64)]) -> Arc<Study> {
    let series = hourly(close);
    let placement = |bar: usize| Placement::new(series.wall(SeriesBar(bar)), Place::Bar(SeriesBar(bar)));
    let fill = |&(bar, quantity): &(usize, f64)| Fill {
        time: placement(bar).time,
        has_clock: true,
        ..fill_on(0, quantity, close[bar])
    };
    let placed = PlacedLedger {
        ledger: Arc::new(Ledger::new(fills.iter().map(fill).collect(), &Default::default())),
        placements: fills.iter().map(|(bar, _)| placement(*bar)).collect(),
        scales: Arc::default(),
        simulated_by: None,
    };
    Arc::new(Study::of_bars(series, 0..close.len(), (!fills.is_empty()).then(|| Arc::new(placed))))
}

fn reviewed(study: Arc<Study>, rules: Rules) -> Review {
    Review::new(study, rules, Assumptions::default(), &Timings::default())
}

/// The limits, in the terms of [`hourly`] bars.
#[derive(Clone, Copy, Debug)]
struct Limits {
    is_flat: bool,
    hours: Option<(usize, usize)>,
    max_bars: Option<u32>,
}

impl Limits {
    fn is_within_hours(self, bar: usize) -> bool {
        self.hours.is_none_or(|(from, to)| (from..to).contains(&hour_of(bar)))
    }

    fn may_hold(self, open: usize, close: usize) -> bool {
        let is_same_day = open / BARS_A_DAY == close / BARS_A_DAY;
        (is_same_day || !self.is_flat && self.hours.is_none())
            && self.is_within_hours(open)
            && self.is_within_hours(close)
            && self.max_bars.is_none_or(|most| close - open <= most as usize)
    }

    /// The closes that an entry may use, and whether its deadline is among them. The last day is a whole one.
    fn reach(self, close: &[f64], open: usize) -> (&[f64], bool) {
        let end = (open..).find(|bar| *bar > close.len() || !self.may_hold(open, *bar)).unwrap();
        (&close[..end.min(close.len())], end <= close.len())
    }

    fn is_positive(self, close: &[f64], side: Side, policy: &Policy, bar: usize) -> Option<bool> {
        let (reach, has_deadline) = self.is_within_hours(bar).then(|| self.reach(close, bar))?;
        literal::is_positive(reach, side, policy, bar).or(has_deadline.then_some(false))
    }
}

/// At least two whole days.
fn days_of_closes() -> impl Strategy<Value = Vec<f64>> {
    closes(56).prop_map(|mut close| {
        close.resize(close.len().next_multiple_of(BARS_A_DAY).max(2 * BARS_A_DAY), close[close.len() - 1]);
        close
    })
}

fn limited_rules() -> impl Strategy<Value = (Rules, Limits)> {
    let points = || prop::option::of((0..5).prop_map(|points| PriceDistance::Points(f64::from(points))));
    let hours = prop::option::weighted(0.4, (8..14usize, 1..7usize).prop_map(|(from, length)| (from, from + length)));
    let limits = (any::<bool>(), hours, prop::option::of(1..12u32)).prop_map(|(is_flat, hours, max_bars)| Limits {
        is_flat,
        hours,
        max_bars,
    });
    let cost = prop::option::weighted(0.3, Just(0.5));
    (rules(), points(), points(), cost, limits).prop_map(
        |(rules, min_distance, drawdown_distance, cost_per_unit, limits)| {
            let rules = Rules {
                min_distance,
                drawdown_distance,
                cost_per_unit,
                overnight: if limits.is_flat { Overnight::Flat } else { Overnight::Allow },
                hours: limits.hours.map(|(from, to)| format!("{from}:00-{to}:00").parse().unwrap()),
                max_bars: limits.max_bars,
                ..rules
            };
            (rules, limits)
        },
    )
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn swings_end_at_their_deadlines(close in days_of_closes(), (rules, limits) in limited_rules()) {
        let review = reviewed(hourly_study(&close, &[]), rules);
        let mut wanted = Vec::new();
        for side in rules.sides.allowed() {
            let swings = literal::swings(&close, side, review.policy(), &|open, close| limits.may_hold(open, close));
            wanted.extend(swings.into_iter().map(|(open, close)| (open, side, close)));
        }
        wanted.sort();
        prop_assert_eq!(review.optimal.positions.iter().map(|own| (own.open_bar, own.side, own.close_bar)).collect::<Vec<_>>(), wanted);
    }

    #[test]
    fn exact_keeps_the_limits_and_equals_brute_force(close in days_of_closes(), (rules, limits) in limited_rules()) {
        let review = reviewed(hourly_study(&close, &[]), Rules { method: Method::Exact, ..rules });
        let (profit, count) = literal::exact(&close, review.policy(), &|open, close| limits.may_hold(open, close));
        assert_near(review.optimal.net_profit, profit);
        prop_assert_eq!(review.optimal.positions.len(), count);
        prop_assert!(review.optimal.positions.iter().all(|own| limits.may_hold(own.open_bar, own.close_bar)));
    }

    #[test]
    fn activity_uses_only_closes_up_to_the_deadline(close in days_of_closes(), (rules, limits) in limited_rules()) {
        let review = reviewed(hourly_study(&close, &[]), rules);
        let policy = review.policy();
        for (side, bar) in Side::BOTH.into_iter().flat_map(|side| (0..close.len()).map(move |bar| (side, bar))) {
            let activity = &review.opportunity.activity[side];
            let is_positive = limits.is_positive(&close, side, policy, bar);
            let outlook = is_positive.map_or(Outlook::Undecided, |is| if is { Outlook::Positive } else { Outlook::Negative });
            prop_assert_eq!(activity.outlook(bar), outlook, "bar {}", bar);
            prop_assert_eq!(review.opportunity.scores(&close, side, bar).is_some(), is_positive.is_some());
            prop_assert_eq!(review.opportunity.deadlines.is_within_hours(bar), limits.is_within_hours(bar));
            if limits.is_within_hours(bar) {
                let (reach, has_deadline) = limits.reach(&close, bar);
                assert_near(activity.potential[bar], literal::potential(reach, side, policy, bar));
                let deadline = has_deadline.then(|| reach.len() - 1);
                prop_assert_eq!(activity.forced_exit(bar), literal::forced_exit(reach, side, policy, bar).or(deadline));
            }
        }
    }

    #[test]
    fn the_ladder_rises_and_the_causes_sum_to_the_gap(close in closes(60), orders in orders(), rules in rules()) {
        let review = review(&close, Some(fills_for(&close, &orders)), rules);
        prop_assume!(review.verdict().is_some());
        let verdict = review.verdict().unwrap();
        let mut returns: Vec<f64> = review.optimal.positions.iter().map(|own| own.net_return()).collect();
        returns.sort_by(|a, b| b.total_cmp(a));
        assert_near(verdict.ladder.best_trades, verdict.stake * returns.iter().take(verdict.round_trips).sum::<f64>());
        prop_assert!(rules.cost != Some(0.0) || verdict.ladder.best_exits >= verdict.ladder.exited_by_policy - 1e-9);
        assert_near(Cause::all().map(|cause| verdict.causes.get(cause)).sum(), verdict.allowed - verdict.made);
        prop_assert!(verdict.causes.get(Cause::Costs) >= 0.0);
    }
}

proptest! {
    #![proptest_config(seeded(60))]

    #[test]
    fn the_maps_chance_is_the_mean_of_all_shifts(
        close in days_of_closes(),
        (rules, limits) in limited_rules(),
        entries in prop::collection::vec((0.0..1.0, prop_oneof![Just(1.0), Just(-1.0)]), 1..6),
    ) {
        let mut entries: Vec<(usize, f64)> = entries.iter().map(|(place, quantity)| ((place * close.len() as f64) as usize, *quantity)).collect();
        entries.sort_by_key(|(bar, _)| *bar);
        let study = hourly_study(&close, &entries);
        let request = MapRequest { rules, figure: MapFigure::Edge, exit_rule: ExitRule::Breach, steps: 4 };
        let map = PolicyMap::new(&study, request, &Progress::default()).unwrap();
        let entries = study.record.as_ref().unwrap().entries();
        for (row, column) in (0..4).flat_map(|row| (0..4).map(move |column| (row, column))) {
            let policy = study.policy(rules.with_rates(map.min_returns[column], map.max_drawdowns[row]));
            let wanted = literal::edge(close.len(), &entries, |side, bar| limits.is_positive(&close, side, &policy, bar));
            prop_assert_eq!(map.values[row][column].is_some(), wanted.is_some());
            assert_near(map.values[row][column].unwrap_or(0.0), wanted.unwrap_or(0.0));
        }
    }
}

#[test]
fn a_long_ranges_sampled_chance_is_near_the_true_one() {
    let close = random_walk(&mut fastrand::Rng::with_seed(5), 200_000, 0.002);
    let fills: Vec<(usize, f64)> = (0..400).map(|fill| (fill * 30, if fill % 2 == 0 { 1.0 } else { -1.0 })).collect();
    let study = hourly_study(&close, &fills);
    let request =
        MapRequest { rules: Rules::default(), figure: MapFigure::Edge, exit_rule: ExitRule::Breach, steps: 3 };
    let map = PolicyMap::new(&study, request, &Progress::default()).unwrap();
    let review = reviewed(study, Rules::default().with_rates(map.min_returns[1], map.max_drawdowns[1]));
    let positive = &review.opportunity.activity[Side::Long].positive;
    let hits = (0..200).filter(|entry| positive.has(entry * 60)).count();
    let wanted = hits as f64 / 200.0 - positive.count(0..close.len()) as f64 / close.len() as f64;
    assert!((map.values[1][1].unwrap() - wanted).abs() < 0.003);
}

#[test]
fn thresholds_and_hours_read_back_as_they_print() {
    for text in ["2%", "10 pt", "0.25 pt", "1 tick", "8 ticks", "1500 pt"] {
        assert_eq!(text.parse::<Threshold>().unwrap().to_string(), text);
    }
    assert_eq!("50bp".parse(), Ok(Threshold::Rate(0.005)));
    for text in ["10", "-1pt", "infpt", "pt", "1,000pt", "3atr"] {
        assert!(text.parse::<Threshold>().is_err(), "{text}");
    }
    for text in ["09:30-11:30", "22:00-02:00", "00:00-24:00"] {
        assert_eq!(text.parse::<Hours>().unwrap().to_string(), text);
    }
    for text in ["9-11", "10:00-10:00", "25:00-26:00", "09:30"] {
        assert!(text.parse::<Hours>().is_err(), "{text}");
    }
}

#[test]
fn hours_may_pass_midnight() {
    let close: Vec<f64> = (0..48).map(|bar| 100.0 + f64::from(bar)).collect();
    let bars =
        Bars { times: (0..48).map(|bar| UtcTime(19_000 * DAY + bar * HOUR)).collect(), close, ..Bars::default() };
    let study = Study::of_bars(Arc::new(Series::new("TEST", bars, Zone::Unmarked).unwrap()), 0..48, None);
    let review = reviewed(Arc::new(study), Rules { hours: "22:00-02:00".parse().ok(), ..Rules::default() });
    assert_eq!(review.opportunity.deadlines.sessions(), [0..2, 22..26, 46..48]);
    assert_eq!(review.opportunity.deadlines.of_entry(46), None, "the file ends within those hours");
}

#[test]
fn ticks_and_money_for_each_contract_are_the_instruments() {
    let folder = Folder::new();
    let prices =
        folder.source("ES.csv", "date,close\n2024-03-11,5000\n2024-03-12,5003\n2024-03-13,5000\n2024-03-14,5002\n");
    let study = load(&Inputs { prices: Some(prices), ..Inputs::default() }).study(DateRange::default()).unwrap();
    let rules = Rules {
        min_distance: Some(PriceDistance::Ticks(8.0)),
        drawdown_distance: Some(PriceDistance::Ticks(4.0)),
        cost_per_unit: Some(5.0),
        sides: Sides::Long,
        ..Rules::default()
    };
    let review = reviewed(study, rules);
    // The second rise, of 2 points, is short of 8 ticks by its cost of 0.1.
    assert_eq!((review.policy().min_return_points, review.policy().cost_points), (Some(2.0), Some(0.1)));
    assert_near(review.optimal.net_profit, 2.9);
    let unknown = Study::new(series(&[10.0, 10.25, 10.75, 11.0]), DateRange::default(), None).unwrap();
    assert_eq!(unknown.units.tick, 0.25);
}

#[test]
fn a_trade_says_which_limit_it_broke() {
    let close = [100.0; 3 * BARS_A_DAY];
    let study = hourly_study(&close, &[(0, 1.0), (1, -1.0), (2, 1.0), (4, -1.0), (10, 1.0), (13, -1.0)]);
    let review = reviewed(study, Rules { hours: "10:00-14:00".parse().ok(), ..Rules::default() });
    let breaches: Vec<Breach> = review.outcomes().iter().map(|outcome| outcome.breach).collect();
    assert_eq!(breaches, [Breach::OutsideHours, Breach::None, Breach::PastDeadline]);
}

#[test]
fn a_day_trader_is_held_to_flat_overnight_and_a_buyer_to_buying() {
    let close = random_walk(&mut fastrand::Rng::with_seed(1), 12 * BARS_A_DAY, 0.004);
    let defaults = |overnight_trips: usize| {
        let trip = |day: usize| {
            [(day * BARS_A_DAY + 2, 1.0), (day * BARS_A_DAY + if day < overnight_trips { 9 } else { 5 }, -1.0)]
        };
        PolicyChoice::default().rules(&hourly_study(&close, &(0..10).flat_map(trip).collect::<Vec<_>>()))
    };
    assert_eq!([0, 1, 2].map(|trips| defaults(trips).overnight), [Overnight::Flat, Overnight::Flat, Overnight::Allow]);
    assert!(defaults(0).sides == Sides::Long && defaults(0).min_return < 0.005 && defaults(0).cost.is_none());
    let untraded = PolicyChoice::default().rules(&hourly_study(&close, &[]));
    assert!(untraded.cost.unwrap() < 0.001 && untraded.overnight == Overnight::Allow);
    assert_eq!(PolicyChoice::default().rules(&Study::of_bars(series(&close), 0..50, None)), Rules::default());
}

#[test]
fn the_window_the_command_and_the_library_give_one_verdict() {
    let folder = Folder::new().with_sample();
    let prices = folder.path("AAPL.csv");
    let trades = folder.path("trades.csv");
    let loaded =
        load(&Inputs { prices: Some(Source::file(&prices)), trades: vec![Source::file(&trades)], ..Inputs::default() });
    let view = FirstView::new(&loaded, Rules::default(), Rules::default(), true).unwrap();
    let in_window = report::verdict_sentence(&reviewed(loaded.study(view.dates).unwrap(), view.rules));
    let trading = Trading::open(&prices, std::slice::from_ref(&trades)).unwrap();
    assert_eq!(trading.review(trading.rules()).unwrap().sentence(), in_window);
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_hindsight"));
    command
        .env("HINDSIGHT_HOME", folder.path("home"))
        .arg("review")
        .arg(prices)
        .arg("--trades")
        .arg(trades)
        .arg("--json");
    let json: serde_json::Value = serde_json::from_slice(&command.output().unwrap().stdout).unwrap();
    assert_eq!(json["sentence"], in_window);
    assert!(json["bars"].as_u64().unwrap() < 200);
}

#[test]
fn a_holding_is_carried_in_at_the_first_close() {
    let close = [100.0, 110.0, 120.0, 90.0, 60.0, 70.0];
    let fills =
        [(0, 10.0), (4, -4.0)].map(|(bar, quantity)| Fill { fee: Some(2.0), ..fill_on(bar, quantity, close[bar]) });
    let study = Study::of_bars(series(&close), 2..6, Some(placed(fills.into())));
    let review = reviewed(Arc::new(study), Rules::default());
    let (record, real) = review.traded().unwrap();
    let verdict = review.verdict().unwrap();
    assert_near(verdict.made, 4.0 * (60.0 - 120.0) + 6.0 * (70.0 - 120.0) - 2.0);
    assert_near(verdict.fees, 2.0);
    assert_near(verdict.stake, 1200.0);
    assert_near(real.performance.metrics.get(Metric::CompoundReturn).unwrap(), verdict.made / 1200.0);
    assert!(record.entries().is_empty() && review.outcome(0).scores.is_none());
}

#[test]
fn the_best_exit_stops_at_the_next_entry() {
    let close = [100.0, 102.0, 104.0, 103.0, 110.0, 90.0];
    let fills = [(0, 1.0), (1, -1.0), (3, 1.0), (5, -1.0)].map(|(bar, quantity)| fill_on(bar, quantity, close[bar]));
    let review = review(&close, Some(fills.into()), Rules { max_drawdown: 0.05, ..Rules::default() });
    let verdict = review.verdict().unwrap();
    assert_near(verdict.made, 2.0 - 13.0);
    assert_near(verdict.ladder.best_exits, 4.0 + 7.0);
}

#[test]
fn a_policy_is_remembered_by_its_root_and_yields_to_what_is_stated() {
    let folder = Folder::new();
    let journal = Journal::in_folder(&folder.path(""));
    let own =
        PolicyChoice { min_distance: Some(PriceDistance::Points(40.0)), max_bars: Some(9), ..PolicyChoice::default() };
    own.remember(&journal, "MNQ").unwrap();
    let prices = folder.source("MNQZ5.csv", "date,close\n2025-10-14,24000\n2025-10-15,24100\n");
    let key = load(&Inputs { prices: Some(prices), ..Inputs::default() }).policy_key().unwrap();
    let remembered = PolicyChoice::remembered(&journal, &key).unwrap().unwrap();
    let stated = PolicyChoice { min_return: Some(0.01), ..PolicyChoice::default() };
    assert_eq!(stated.or(remembered), PolicyChoice { max_bars: Some(9), ..stated });
    assert_eq!(PolicyChoice::remembered(&journal, "ES").unwrap(), None);
}

#[test]
fn only_the_habit_stands_out_from_chance() {
    let close = random_walk(&mut fastrand::Rng::with_seed(4), 2000, 0.04);
    let rules = Rules { cost: Some(0.001), ..Rules::default() };
    let swings = review(&close, None, Rules { sides: Sides::Long, ..rules }).optimal.positions;
    // Every rise is sold short.
    let against = swings
        .iter()
        .flat_map(|own| [fill_on(own.open_bar, -1.0, own.open_price), fill_on(own.close_bar, 1.0, own.close_price)]);
    let review = review(&close, Some(against.collect()), rules);
    let statistics = EntryStatistics::new(&review, &Progress::default()).unwrap();
    let (table, causes) = report::gap_beside_chance(&review, &statistics).unwrap();
    assert_eq!(table.headers, ["Cause", "Cost you", "By chance", "Down to you"]);
    assert!(causes[..2].contains(&Cause::WrongSide), "{causes:?}");
    let by_chance = statistics.gap_by_chance.unwrap();
    let verdict = review.verdict().unwrap();
    assert!(verdict.fees > 0.0 && review.real.as_ref().unwrap().gap.returns(Cause::Costs).unwrap() < 0.0);
    assert_near(by_chance.get(Cause::Costs), verdict.fees);
    // At other times the same trades make about nothing, and leave about the whole optimum.
    let gap_by_chance: f64 = Cause::all().map(|cause| by_chance.get(cause)).sum();
    assert!((gap_by_chance / (verdict.allowed + verdict.fees) - 1.0).abs() < 0.1);
}

#[test]
fn figures_that_mean_nothing_are_withheld_from_people() {
    let one_day =
        reviewed(hourly_study(&[100.0, 103.0, 101.0, 105.0, 104.0, 109.0], &[]), Rules::default()).optimal.metrics;
    assert!(one_day.get(Metric::Sharpe).is_ok());
    assert_eq!(one_day.shown(Metric::Sharpe), Err(Undefined::TooBrief));
    let close: Vec<f64> = (0..800).map(|bar| [100.0, 110.0][bar % 2]).collect();
    let compounded = review(&close, None, Rules::default()).optimal.metrics;
    assert!(compounded.get(Metric::CompoundReturn).unwrap() > 1e20);
    assert_eq!(compounded.shown(Metric::CompoundReturn), Err(Undefined::BeyondAnyAccount));
}

#[test]
fn exits_by_the_policy_keep_its_points_and_its_deadline() {
    let close = [100.0, 101.0, 104.0, 102.5, 102.0, 103.0, 104.0, 105.0, 200.0, 200.0];
    let exit = |rules: Rules| {
        let review = reviewed(hourly_study(&close, &[(0, 1.0), (9, -1.0)]), rules);
        review.verdict().unwrap().ladder.exited_by_policy
    };
    let wide = Rules { max_drawdown: 0.5, ..Rules::default() };
    assert_near(exit(Rules { overnight: Overnight::Flat, ..wide }), 5.0);
    assert_near(exit(Rules { max_bars: Some(1), ..wide }), 1.0);
    assert_near(exit(Rules { drawdown_distance: Some(PriceDistance::Points(1.8)), ..wide }), 2.0);
}
