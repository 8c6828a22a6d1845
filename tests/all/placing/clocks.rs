//! Zones, changes of the clock, and which end of a bar its time names.

use hindsight::{
    engine::Inputs,
    market::{DAY, Fix, HOUR, MINUTE, UtcTime, WallTime, Zone, calendar::Stamps},
};
use proptest::prelude::*;

use super::{bar, pair, pair_with, placed, places, refusal, reviewed, rising, says, series, wall, written};
use crate::support::{Folder, load, random_walk, seeded};

#[derive(Clone, Copy, Debug)]
enum Session {
    Shares,
    Futures,
    Forex,
}

impl Session {
    /// The starts of half-hour bars over three weeks, in which both America and Europe change their clocks.
    fn starts(self) -> Vec<UtcTime> {
        let new_york: Zone = "America/New_York".parse().unwrap();
        let (opens, bars) = match self {
            Self::Shares => (9 * HOUR + 30 * MINUTE, 13),
            Self::Futures => (-6 * HOUR, 46),
            Self::Forex => (-7 * HOUR, 48),
        };
        let days =
            (0..21).map(|day| wall("2024-10-21").plus(day * DAY)).filter(|day| day.weekday() < WallTime::SATURDAY);
        let walls = days.flat_map(|day| (0..bars).map(move |bar| day.plus(opens + bar * 30 * MINUTE)));
        walls.map(|time| new_york.instant(time)).collect()
    }
}

/// One simulated market and its trades, written in some zones and with some stamps, and reviewed at an interval.
fn figures(seed: u64, session: Session, symbol: &str, zones: [&str; 2], stamps: Stamps, interval: &str) -> String {
    let [of_prices, of_trades] = zones.map(|zone| zone.parse::<Zone>().unwrap());
    let mut random = fastrand::Rng::with_seed(seed);
    let starts = session.starts();
    let path = random_walk(&mut random, starts.len() + 1, 0.02);
    let mut prices = String::from("time,open,high,low,close\n");
    let mut trades = String::from("time,symbol,side,quantity,price\n");
    for (bar, start) in starts.iter().enumerate() {
        let (open, close) = (path[bar], path[bar + 1]);
        let stamp = written(start.plus(if stamps == Stamps::End { 30 * MINUTE } else { 0 }), &of_prices);
        prices += &format!("{stamp},{open},{},{},{close}\n", open.max(close) * 1.001, open.min(close) * 0.999);
        if random.usize(..starts.len()) < 50 {
            let minutes = random.i64(-3..30).max(0);
            let price = open + (close - open) * minutes as f64 / 30.0;
            let side = if random.bool() { "buy" } else { "sell" };
            trades += &format!("{},{symbol},{side},1,{price}\n", written(start.plus(minutes * MINUTE), &of_trades));
        }
    }
    let inputs = Inputs { interval: interval.parse().ok(), ..Inputs::default() };
    let review = reviewed(pair_with(("p.csv", &prices), &[&trades], inputs, [None; 2]));
    let (record, real) = review.traded().unwrap();
    let series = &review.study.series;
    assert_eq!(series.days(0..series.count()).count(), if interval == "1w" { 3 } else { 15 });
    let days: Vec<_> = (0..record.ledger().fills.len()).map(|fill| record.trading_day(fill)).collect();
    format!(
        "{:?}",
        (
            days,
            review.study.dates(),
            &real.performance.positions,
            real.performance.metrics,
            review.outcomes(),
            &real.verdict
        )
    )
}

#[test]
fn the_hour_that_occurs_twice_stays_in_order() {
    let prices = "time,close\n2024-11-03 00:30,1\n2024-11-03 01:00,2\n2024-11-03 01:30,3\n2024-11-03 01:00,4\n2024-11-03 01:30,5\n2024-11-03 02:00,6\n";
    let paired = pair_with(
        ("p.csv", prices),
        &["time,side\n2024-11-03T06:10:00Z,buy\n"],
        Inputs::default(),
        [Some("America/New_York"), None],
    );
    assert_eq!(series(&paired).close(), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
    assert_eq!(placed(paired)[0].0, bar(3));
}

#[test]
fn fills_on_another_clock_are_diagnosed_and_the_fix_mends_them() {
    let close = random_walk(&mut fastrand::Rng::with_seed(5), 600, 0.02);
    let time = |bar: usize| WallTime(1_704_067_200_000_000_000 + bar as i64 * HOUR).iso(true);
    let bars: String = (0..600)
        .map(|bar| format!("{}Z,{},{},{}\n", time(bar), close[bar] * 1.001, close[bar] * 0.999, close[bar]))
        .collect();
    let fills: String = (1..40).map(|fill| format!("{},buy,1,{}\n", time(fill * 14 + 8), close[fill * 14])).collect();
    let (prices, trades) = (format!("time,high,low,close\n{bars}"), format!("time,side,quantity,price\n{fills}"));
    assert_eq!(
        refusal(pair(&prices, &trades)).fixes,
        [Fix::Zones { prices: None, trades: Some(Zone::Fixed(8 * 3600)) }]
    );
    let mended = pair_with(("p.csv", &prices), &[&trades], Inputs::default(), [None, Some("UTC+8")]);
    assert!(mended.notices().is_empty());
    assert_eq!(placed(mended)[0].0, bar(14));
}

#[test]
fn end_stamps_come_from_the_layout_or_the_fills_unless_stated() {
    let ninjatrader = "20240314 140000;50;51;49;50;7\n20240314 140100;60;61;59;60;7\n20240314 140200;70;71;69;70;7\n";
    let signal = "time,side\n2024-03-14 14:00:30,buy\n";
    assert_eq!(places(pair(ninjatrader, signal)), [bar(1)]);
    assert_eq!(places(pair(&ninjatrader.replace(";7\n", ";0\n"), signal)), [bar(0)], "HistData");
    let tradestation =
        "Date,Time,Open,High,Low,Close,Up,Down\n03/14/2024,14:00,5,5,5,5,1,1\n03/14/2024,14:01,6,6,6,6,1,1\n";
    assert_eq!(places(pair(tradestation, signal)), [bar(1)]);

    let prices = rising(&["2024-03-14 14:00", "2024-03-14 14:01", "2024-03-14 14:02"], 100.0);
    let fills = "time,side,quantity,price\n2024-03-14 14:00:30,buy,1,110\n2024-03-14 14:01:30,sell,1,120\n";
    let settled = pair(&prices, fills);
    assert!(says(&settled, "taken as its end"));
    assert_eq!(places(settled), [bar(1), bar(2)]);
    let unsure = pair(&prices, "time,side,quantity,price\n2024-03-14 14:00:30,buy,1,110\n");
    assert_eq!(unsure.notices()[0].fixes, [Fix::Stamps(Stamps::End)]);

    let folder = Folder::new();
    let mut stated = folder.source("p.csv", &prices);
    stated.settings.stamps = Some(Stamps::Start);
    let inputs = Inputs { prices: Some(stated), trades: vec![folder.source("t.csv", fills)], ..Inputs::default() };
    assert_eq!(places(load(&inputs)), [bar(0), bar(1)]);
}

#[test]
fn fills_without_a_zone_follow_the_bars_across_a_clock_change() {
    let times = ["10-31T09:30-04:00", "10-31T10:00-04:00", "11-03T09:30-05:00", "11-03T10:00-05:00"];
    let prices = rising(&times.map(|time| format!("2025-{time}")).each_ref().map(String::as_str), 100.0);
    assert_eq!(places(pair(&prices, "time,side\n2025-10-31 09:45,buy\n2025-11-03 09:45,sell\n")), [bar(0), bar(2)]);

    let times = ["00:00-04:00", "01:00-04:00", "01:00-05:00", "02:00-05:00"];
    let prices = rising(&times.map(|time| format!("2025-11-02T{time}")).each_ref().map(String::as_str), 100.0);
    assert_eq!(places(pair(&prices, "time,side,quantity,price\n2025-11-02 01:20,buy,1,120\n")), [bar(2)]);
}

#[test]
fn the_repeated_hour_keeps_the_files_order_either_way_up() {
    for clocks in
        [&["00:30", "01:00", "01:00", "01:30", "01:00", "01:30", "02:00"][..], &["00:00", "01:00", "01:00", "02:00"]]
    {
        let mut rows: Vec<String> =
            clocks.iter().zip(100..).map(|(clock, close)| format!("2024-11-03 {clock},{close}\n")).collect();
        for _ in 0..2 {
            let prices = format!("time,close\n{}", rows.concat());
            let paired = pair_with(("p.csv", &prices), &[], Inputs::default(), [Some("America/New_York"), None]);
            assert!(series(&paired).close().is_sorted() && series(&paired).count() == rows.len(), "{prices}");
            rows.reverse();
        }
    }
}

proptest! {
    #![proptest_config(seeded(24))]

    #[test]
    fn neither_the_zone_nor_the_kind_of_stamp_changes_a_figure(
        seed in any::<u64>(),
        market in prop::sample::select(&[
            (Session::Shares, "ACME"),
            (Session::Futures, "ESZ4"),
            (Session::Futures, ""),
            (Session::Forex, "EURUSD"),
            (Session::Forex, ""),
        ][..]),
        zones in prop::array::uniform2(prop::sample::select(
            &["UTC", "America/Los_Angeles", "Europe/Berlin", "Asia/Kolkata", "Australia/Sydney"][..],
        )),
        stamps in prop::sample::select(&[Stamps::Start, Stamps::End][..]),
        interval in prop::sample::select(&["30m", "30m", "1d", "1w"][..]),
    ) {
        let (session, symbol) = market;
        let plain = figures(seed, session, symbol, ["America/New_York"; 2], Stamps::Start, interval);
        prop_assert_eq!(figures(seed, session, symbol, zones, stamps, interval), plain);
    }
}
