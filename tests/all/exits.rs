//! Exit rules against a literal twin, on an account, and in a walk forward. All markets and traders are simulated.

use std::sync::Arc;

use hindsight::{
    account::{Annotation, Annotations, Book, Converter, Filter, PlacedBars, Pool, Rates, Selection, TradeId},
    exits::{
        BarFill, Distance, Entries, Entry, ExitRules, Grid, Outcome, Reason, Scale, Unit, search_rules,
        walk_forward::{Sample, WalkForward},
    },
    indicators::atr::atr,
    market::{Bars, DAY, Fill, HOUR, Instrument, Series, Side, UtcTime, Zone},
    progress::Progress,
};
use proptest::prelude::*;
use serde_json::json;

use crate::{
    command_line::{json, output, run},
    support::{Folder, assert_near, fill_on, placed, seeded, series},
};

/// Open, high, low and close.
type Candle = [f64; 4];

fn series_at(times: Vec<UtcTime>, candles: &[Candle]) -> Arc<Series> {
    let column = |place: usize| candles.iter().map(|candle| candle[place]).collect();
    let bars = Bars { times, open: column(0), high: column(1), low: column(2), close: column(3), ..Bars::default() };
    Arc::new(Series::new("TEST", bars, Zone::Unmarked).unwrap())
}

/// On the days that [`fill_on`] counts.
fn daily(candles: &[Candle]) -> Arc<Series> {
    series_at(series(&vec![1.0; candles.len()]).bars().times.clone(), candles)
}

/// Each bar is a few whole steps, so that levels are often touched exactly, and none is jumped within a bar.
fn random_candles(random: &mut fastrand::Rng, count: usize) -> Vec<Candle> {
    let mut price = 1000.0;
    let mut candles = Vec::new();
    for _ in 0..count {
        price += f64::from(random.i32(-2..=2));
        let mut candle = [price; 4];
        for _ in 0..6 {
            price += f64::from(random.i32(-1..=1));
            candle = [candle[0], candle[1].max(price), candle[2].min(price), price];
        }
        candles.push(candle);
    }
    candles
}

fn random_rules(random: &mut fastrand::Rng) -> ExitRules {
    let mut distance =
        || random.bool().then(|| Distance::points(f64::from(random.choice([1, 2, 3, 5, 12, 40]).unwrap())));
    ExitRules {
        trail_follows_best: false,
        stop: distance(),
        target: distance(),
        trail: distance(),
        break_even: distance(),
        exit_after: (random.u8(..4) == 0).then(|| random.usize(..30)),
        flat_overnight: false,
    }
}

/// The five steps, bar by bar, on prices that are negated for a short. Distances are in points.
fn literal_exit(candles: &[Candle], entry: &Entry, rules: &ExitRules, own: Option<BarFill>) -> (usize, f64, Reason) {
    let sign = entry.side.sign();
    let signed = |bar: usize| {
        let [open, high, low, close] = candles[bar].map(|price| sign * price);
        [open, high.max(low), high.min(low), close]
    };
    let (first, price) = (entry.fill.bar, sign * entry.fill.price);
    for bar in first..candles.len() {
        let exit = |price: f64, reason| (bar, sign * price, reason);
        let [open, high, low, close] = signed(bar);
        let own = own.filter(|own| own.bar == bar);
        let seen = |earlier| signed(earlier)[if earlier == first && !entry.fill.is_at_open { 3 } else { 1 }];
        let best = (first..bar).map(seen).fold(price, f64::max);
        let stops = [
            rules.stop.map(|stop| price - stop.size),
            rules.trail.map(|trail| best - trail.size),
            rules.break_even.filter(|gain| best - price >= gain.size).map(|_| price),
        ];
        let stop = stops.into_iter().flatten().fold(f64::NEG_INFINITY, f64::max);
        let target = rules.target.map_or(f64::INFINITY, |target| price + target.size);
        if (bar > first || entry.fill.is_at_open) && !own.is_some_and(|own| own.is_at_open) {
            if open <= stop {
                return exit(open, Reason::Stop);
            } else if open >= target {
                return exit(open, Reason::Target);
            } else if low <= stop {
                return exit(stop, Reason::Stop);
            } else if high >= target && own.is_none_or(|own| sign * own.price >= target) {
                return exit(target, Reason::Target);
            }
        }
        if let Some(own) = own {
            return (bar, own.price, Reason::Own);
        } else if rules.exit_after == Some(bar - first) {
            return exit(close, Reason::Time);
        }
    }
    (candles.len() - 1, candles[candles.len() - 1][3], Reason::Open)
}

fn random_fill(random: &mut fastrand::Rng, candles: &[Candle], bar: usize) -> BarFill {
    let place = random.usize(..4);
    BarFill { bar, price: candles[bar][place], is_at_open: place == 0 }
}

fn selection(series: Arc<Series>, fills: Vec<Fill>, annotations: &Annotations) -> Selection {
    let converter = Converter::new(None, None, &fills, Rates::default());
    let placed = placed(fills);
    let book = Book {
        symbol: "TEST".into(),
        instrument: Instrument::default(),
        ledger: placed.ledger.clone(),
        rates: converter.rates_of(&placed.ledger),
        is_left_out: false,
        bars: Some(PlacedBars { series, placed }),
    };
    Selection::new(Arc::new(Pool::new(vec![book], &[], converter)), Filter::default(), annotations)
}

fn entries(candles: &[Candle], fills: Vec<Fill>, replaces_exits: bool) -> Entries {
    Entries::new(&selection(daily(candles), fills, &Annotations::new()), replaces_exits)
}

/// They scale in and out, and reverse. No two share a bar.
fn random_fills(random: &mut fastrand::Rng, candles: &[Candle]) -> Vec<Fill> {
    let mut fills = Vec::new();
    for bar in 0..candles.len() {
        if random.u8(..6) == 0 {
            let quantity = f64::from(random.choice([-2, -1, 1, 2]).unwrap());
            let fill = fill_on(bar, quantity, random_fill(random, candles, bar).price);
            fills.push(Fill { fee: Some(random.f64()), ..fill });
        }
    }
    fills
}

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn a_lot_exits_as_the_five_steps_say(seed: u64, is_long: bool, has_own_exit: bool) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let candles = random_candles(random, 500);
        let series = daily(&candles);
        let bar = random.usize(..20);
        let side = if is_long { Side::Long } else { Side::Short };
        let entry = Entry { side, fill: random_fill(random, &candles, bar), scale: Scale::default() };
        let own_bar = bar + random.choice([0, 1, 2, 5, 70, 400]).unwrap();
        let own = has_own_exit.then(|| random_fill(random, &candles, own_bar));
        for _ in 0..8 {
            let rules = random_rules(random);
            let exit = rules.exit(&series, &entry, own, 499).unwrap();
            prop_assert_eq!((exit.bar, exit.price, exit.reason), literal_exit(&candles, &entry, &rules, own), "{:?}", rules);
        }
    }
}

#[test]
fn a_trailing_stop_is_met_after_thousands_of_bars_of_a_trend() {
    let random = &mut fastrand::Rng::with_seed(1);
    for side in Side::BOTH {
        for _ in 0..20 {
            // A point a bar in its favour, but for two dips: one just short of the stop, and a later one just to it.
            let near_miss = random.usize(3_000..6_000);
            let touch = random.usize(7_000..12_000);
            let price_of = |gain: f64| 20_000.0 + side.sign() * gain;
            let mut candles: Vec<Candle> = (0..12_000).map(|bar| [price_of(f64::from(bar)); 4]).collect();
            let adverse = if side == Side::Long { 2 } else { 1 };
            candles[near_miss][adverse] = price_of(near_miss as f64 - 1.0 - 9.0);
            candles[touch][adverse] = price_of(touch as f64 - 1.0 - 10.0);
            let fill = BarFill { bar: 0, price: 20_000.0, is_at_open: false };
            let rules = ExitRules { trail: Some(Distance::points(10.0)), ..ExitRules::default() };
            let exit =
                rules.exit(&daily(&candles), &Entry { side, fill, scale: Scale::default() }, None, 11_999).unwrap();
            assert_eq!((exit.bar, exit.price, exit.reason), (touch, candles[touch][adverse], Reason::Stop));
        }
    }
}

proptest! {
    #![proptest_config(seeded(150))]

    #[test]
    fn an_account_makes_what_its_lots_make(seed: u64) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let candles = random_candles(random, 120);
        let fills = random_fills(random, &candles);
        let fees: f64 = fills.iter().filter_map(|fill| fill.fee).sum();
        let marked: f64 = fills.iter().map(|fill| fill.signed_quantity() * (candles[119][3] - fill.price.unwrap())).sum();
        let entries = entries(&candles, fills, false);
        assert_near(entries.real_net_profit(), marked - fees);

        let all_rules: Vec<ExitRules> = (0..6).map(|_| random_rules(random)).collect();
        let grid = Grid::new(&entries, all_rules.clone(), &Progress::default()).unwrap();
        for (rules, gain) in all_rules.into_iter().zip(grid.gains) {
            let mut wanted = -fees;
            for lot in entries.trips.iter().flat_map(|trip| &trip.lots) {
                let real = lot.real_exit;
                let [open, .., close] = candles[real.bar];
                let own = BarFill { bar: real.bar, price: real.price, is_at_open: real.price == open && open != close };
                let (_, price, _) = literal_exit(&candles, &lot.entry, &rules, (real.reason == Reason::Own).then_some(own));
                wanted += lot.quantity * lot.entry.gain(price);
            }
            assert_near(Outcome::new(&entries, rules).net_profit, wanted);
            assert_near(entries.real_net_profit() + gain, wanted);
        }
    }

    #[test]
    fn replaced_exits_never_hold_more_than_the_trader_did(seed: u64) {
        let random = &mut fastrand::Rng::with_seed(seed);
        let candles = random_candles(random, 200);
        let entries = entries(&candles, random_fills(random, &candles), true);
        let outcome = Outcome::new(&entries, ExitRules::default());
        for (place, (trip, own)) in entries.trips.iter().zip(&outcome.trips).enumerate() {
            let next_entry = entries.trips.get(place + 1).map(|next| next.lots[0].entry.fill.bar);
            prop_assert_eq!(own.exits.iter().map(|exit| exit.bar).max(), next_entry.or(Some(199)));
            for bar in 0..199 {
                let held = trip.lots.iter().zip(&own.exits).filter(|(lot, exit)| (lot.entry.fill.bar..exit.bar).contains(&bar));
                prop_assert!(held.map(|(lot, _)| lot.quantity).sum::<f64>() <= trip.trade.quantity);
            }
            prop_assert!(trip.lots.iter().zip(&own.exits).all(|(lot, exit)| exit.bar >= lot.real_exit.bar));
        }
    }
}

fn long_at(bar: usize, price: f64) -> Entry {
    Entry { side: Side::Long, fill: BarFill { bar, price, is_at_open: false }, scale: Scale::default() }
}

#[test]
fn distances_read_back_as_they_print_and_need_a_unit() {
    for text in ["2%", "0.125%", "10pt", "1234.25pt", "1 tick", "8 ticks", "1.5 ATR", "2R"] {
        assert_eq!(text.parse::<Distance>().unwrap().to_string(), text);
    }
    assert_eq!("50bp".parse(), Ok(Distance::rate(0.005)));
    assert_eq!("2atr".parse(), Ok(Distance { size: 2.0, unit: Unit::Atr }));
    for text in ["2", "", "0%", "-1%", "-3pt", "infpt", "nanR", "2 bars", "atr"] {
        assert!(text.parse::<Distance>().is_err(), "{text}");
    }
}

#[test]
fn the_average_true_range_is_wilders() {
    let candles = [[10.0, 11.0, 9.0, 10.0], [13.0, 14.0, 12.0, 13.0], [13.0, 14.0, 12.0, 12.0], [6.0, 7.0, 5.0, 6.0]];
    let values = atr(&daily(&candles), 2);
    assert!(values[1].is_nan());
    assert_eq!(values[2..], [3.0, 5.0]);
}

#[test]
fn atrs_are_those_before_the_entry_and_r_is_the_planned_risk() {
    let mut candles = vec![[100.0, 101.0, 99.0, 100.0]; 24];
    candles[20] = [100.0, 150.0, 50.0, 100.0];
    candles[21] = [100.0, 101.0, 80.0, 100.0];
    let trip = |open, close| [fill_on(open, 1.0, 100.0), fill_on(close, -1.0, 100.0)];
    let planned = Annotation { stop: Some(95.0), ..Annotation::default() };
    let annotations = Annotations::from([(TradeId { book: 0, trip: 1 }, planned)]);
    let entries = Entries::new(&selection(daily(&candles), [trip(2, 4), trip(20, 23)].concat(), &annotations), false);
    for (stop, net_profit) in [("3atr", -6.0), ("2R", -10.0)] {
        let outcome = Outcome::new(&entries, ExitRules { stop: stop.parse().ok(), ..ExitRules::default() });
        assert_near(outcome.net_profit, net_profit);
        assert_eq!(outcome.lacking_unit, 1);
    }
}

#[test]
fn a_stop_between_two_ticks_fills_at_the_next() {
    let mut candles: Vec<Candle> =
        (0..120).map(|bar| [100.0, 100.25 + 0.25 * f64::from(bar % 3), 99.75, 100.0]).collect();
    candles[110][2] = 98.0;
    let entries = entries(&candles, vec![fill_on(105, 1.0, 100.0)], false);
    for stop in ["1.1%", "5ticks"] {
        assert_eq!(
            Outcome::new(&entries, ExitRules { stop: stop.parse().ok(), ..ExitRules::default() }).net_profit,
            -1.25
        );
    }
}

#[test]
fn flat_overnight_exits_at_the_days_last_close() {
    let times = (0..8).map(|bar| UtcTime((19_002 + bar / 4) * DAY + (10 + bar % 4) * HOUR)).collect();
    let series = series_at(times, &std::array::from_fn::<_, 8, _>(|bar| [100.0 + bar as f64; 4]));
    let rules = ExitRules { flat_overnight: true, ..ExitRules::default() };
    for (bar, last) in [(0, 3), (3, 3), (4, 7)] {
        let exit = rules.exit(&series, &long_at(bar, 100.0), None, 7).unwrap();
        assert_eq!((exit.bar, exit.price, exit.reason), (last, 100.0 + last as f64, Reason::Time));
    }
}

#[test]
fn closes_alone_fill_a_stop_at_the_close_and_after_the_traders_exit() {
    let series = series(&[100.0, 99.0, 90.0]);
    let rules = ExitRules { stop: Some(Distance::rate(0.02)), ..ExitRules::default() };
    assert_eq!(rules.exit(&series, &long_at(0, 100.0), None, 2).unwrap().price, 90.0);
    let own = BarFill { bar: 2, price: 99.0, is_at_open: false };
    assert_eq!(rules.exit(&series, &long_at(0, 100.0), Some(own), 2).unwrap().reason, Reason::Own);
}

#[test]
fn doubt_and_short_trades_are_counted() {
    let candles = [[100.0, 104.0, 96.0, 101.0]; 4];
    let fills = vec![fill_on(0, 1.0, 101.0), fill_on(2, -1.0, 101.0), fill_on(3, 1.0, 99.0), fill_on(3, -1.0, 102.0)];
    let two = Some(Distance::points(2.0));
    let outcome =
        Outcome::new(&entries(&candles, fills, false), ExitRules { stop: two, target: two, ..ExitRules::default() });
    assert_eq!((outcome.doubtful, outcome.too_short, outcome.net_profit, outcome.real_net_profit), (1, 1, 1.0, 3.0));
}

fn daily_samples(gains: impl Fn(i64) -> Vec<f64>, days_held: i64) -> Vec<Sample> {
    let sample =
        |day| Sample { opened: UtcTime(day * DAY), closed: UtcTime((day + days_held) * DAY), gains: gains(day) };
    (0..100).map(sample).collect()
}

#[test]
fn a_block_learns_only_from_what_had_closed() {
    // The second candidate's one great gain is known from day 53.
    let walk = WalkForward::new(&daily_samples(|day| vec![1.0, if day == 48 { 1000.0 } else { 0.0 }], 5), |_, _| 0.0);
    assert_eq!(walk.blocks.iter().map(|block| block.choice).collect::<Vec<_>>(), [0, 0, 0, 0, 1, 1, 1, 1]);
    assert_eq!((walk.gain, walk.tested()), (40.0, 80));
    assert_eq!(WalkForward::new(&daily_samples(|_| vec![1.0], 500), |_, _| 0.0).tested(), 0);
}

#[test]
fn steady_small_gains_are_not_clear_where_prices_imply_a_rare_large_loss() {
    let samples = daily_samples(|day| vec![1.0 + (day % 3) as f64], 1);
    assert!(WalkForward::new(&samples, |_, _| 0.0).is_clear());
    assert!(!WalkForward::new(&samples, |_, _| 400.0).is_clear());
}

/// Whether the search finds a clear gain for a trader who holds six bars. One who gives gains back passes over most of
/// the trades that would not.
fn is_told_of_a_gain(seed: u64, gives_back: bool) -> bool {
    let random = &mut fastrand::Rng::with_seed(seed);
    let candles = random_candles(random, 2400);
    let mut fills = Vec::new();
    for bar in (20..2390).step_by(8) {
        let sign = if random.bool() { 1.0 } else { -1.0 };
        let [opened, middle, closed] = [0, 3, 6].map(|later| candles[bar + later][3]);
        let peaks_early = sign * (middle - opened) > 0.0 && sign * (middle - closed) > 0.0;
        if !gives_back || peaks_early || random.u8(..8) == 0 {
            fills.extend([fill_on(bar, sign, opened), fill_on(bar + 6, -sign, closed)]);
        }
    }
    let entries = entries(&candles, fills, false);
    Grid::new(&entries, search_rules(&entries, false), &Progress::default()).unwrap().walk_forward.is_clear()
}

#[test]
fn the_search_tells_gains_given_back_from_chance() {
    assert!((0..40).filter(|seed| is_told_of_a_gain(*seed, false)).count() <= 2);
    assert!((0..10).filter(|seed| is_told_of_a_gain(*seed, true)).count() >= 9);
}

#[test]
fn an_exit_in_a_hole_of_the_prices_stands() {
    let folder = Folder::new();
    let days = (1..=28)
        .map(|day| format!("2021-02-{day:02},100\n"))
        .chain((1..=28).map(|day| format!("2021-06-{day:02},50\n")));
    folder.write("prices/A.csv", format!("date,close\n{}", days.collect::<String>()));
    folder.write("t.csv", "date,symbol,side,quantity,price\n2021-02-10,A,buy,1,100\n2021-04-15,A,sell,1,99\n");
    let result = json(&folder, "exits t.csv --prices prices --stop 5%");
    assert_eq!((&result["net_profit"], &result["real_net_profit"]), (&json!(-1.0), &json!(-1.0)));
}

#[test]
fn the_reviews_what_if_keeps_to_the_policys_points_and_longest_hold() {
    let folder = Folder::new();
    let days =
        [100, 101, 102, 103, 104, 101, 90].iter().zip(10..).map(|(close, day)| format!("2021-02-{day},{close}\n"));
    folder.write("p.csv", format!("date,close\n{}", days.collect::<String>()));
    folder.write("t.csv", "date,side,quantity,price\n2021-02-10,buy,1,100\n2021-02-16,sell,1,90\n");
    for (options, exit) in [("", 101.0), ("--max-bars 3", 103.0), ("--exit enough", 102.0)] {
        let line = format!("review p.csv --trades t.csv --min-return 2pt --max-drawdown 3pt --cost 0 {options}");
        assert_eq!(json(&folder, &line)["what_if"]["positions"][0]["close_price"], exit, "{options}");
    }
}

#[test]
fn the_command_pools_symbols_and_refuses_what_it_cannot_try() {
    let folder = Folder::new();
    let prices =
        "date,open,high,low,close\n2021-01-04,99,101,98,100\n2021-01-05,100,106,97,99\n2021-01-06,96,97,90,92\n";
    folder.write("prices/A.csv", prices);
    folder.write("prices/B.csv", prices);
    folder.write(
        "t.csv",
        "date,symbol,side,quantity,price,fee\n2021-01-04,A,buy,10,100,1\n2021-01-04,B,sell,1,100,1\n\
         2021-01-04,C,buy,1,5,0\n2021-01-06,A,sell,10,91,1\n",
    );
    let line = "exits t.csv --prices prices --may-short";
    let result = json(&folder, &format!("{line} --stop 2%"));
    assert_eq!((&result["net_profit"], &result["real_net_profit"]), (&json!(-25.0), &json!(-85.0)));
    assert_eq!((&result["positions"][1]["close_price"], &result["without_prices"]), (&json!(102.0), &json!(1)));
    assert!(output(&folder, &format!("{line} --stop 2%")).contains("With stop 2% beside your exits"));

    let grid = json(&folder, &format!("{line} --stop 2%,4% --target 5pt,20pt"));
    assert_eq!(grid["grid"].as_array().unwrap().len(), 4);
    assert_eq!((&grid["rules"]["stop"], &grid["walk_forward"]["is_clear"]), (&json!("4%"), &json!(false)));

    for (options, words) in
        [("--stop 2R", "planned stop"), ("--stop 2", "with its unit"), ("--search --trail 1%", "cannot be used")]
    {
        let (status, _, errors) = run(&folder, &format!("{line} {options}"));
        assert!(status != 0 && errors.contains(words), "{errors}");
    }
    assert!(run(&folder, "exits t.csv --stop 2%").2.contains("tried on prices"));
}

#[test]
fn a_share_that_rose_many_times_over_suggests_no_stop_beyond_its_price() {
    let candles: Vec<Candle> = (1..=10).map(|step| [100.0 * f64::from(step); 4]).collect();
    let entries = entries(&candles, vec![fill_on(0, 1.0, 100.0), fill_on(9, -1.0, 1000.0)], false);
    assert_near(entries.usual_range(Unit::Rate).unwrap(), 0.3);
    assert_near(entries.usual_range(Unit::Points).unwrap(), 30.0);
}
