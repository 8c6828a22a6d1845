//! The bar and the trading day of each fill, and fills that have none.

use hindsight::market::{Fill, HOUR, Place, Series, SeriesBar, Side, Zone, calendar};

use super::{WEEK, bar, pair, placed, places, reviewed, rising, says, series, wall, written};
use crate::support::assert_near;

fn labels(series: &Series) -> Vec<String> {
    (0..series.count()).map(|bar| series.label(SeriesBar(bar))).collect()
}

#[test]
fn a_fill_belongs_to_the_bar_that_holds_it() {
    let hourly = "time,close\n2024-03-14 10:00,10\n2024-03-14 11:00,10\n2024-03-14 12:00,10\n2024-03-15 10:00,10\n";
    let trades = "time,side\n2024-03-14 09:59,buy\n2024-03-14 11:00,buy\n2024-03-14 20:00,buy\n2024-03-15,buy\n2024-03-15 11:00,buy\n";
    let places: Vec<Place> = placed(pair(hourly, trades)).iter().map(|fill| fill.0).collect();
    assert_eq!(places, [Place::Before, bar(1), bar(2), bar(3), Place::After]);
    // Late evening in New York is the next day in UTC, and still that day's bar.
    let daily = "date,close\n2024-03-14 00:00-04:00,10\n2024-03-15 00:00-04:00,11\n";
    assert_eq!(placed(pair(daily, "time,side\n2024-03-15T01:30:00Z,buy\n")), [(bar(0), 1.0, 10.0)]);
    assert_eq!(
        placed(pair(daily, "time,side\n2024-03-15T00:00:00Z,buy\n"))[0].0,
        bar(1),
        "midnight UTC is only a date"
    );
    let fridays = "date,close\n2024-03-08,10\n2024-03-15,10\n2024-03-22,10\n";
    assert_eq!(placed(pair(fridays, "date,side\n2024-03-12,buy\n"))[0].0, bar(1));
}

#[test]
fn a_fill_has_its_markets_trading_day() {
    let cases = [
        ("ESH4", "2024-03-10 19:30", None, "2024-03-11"),
        ("ESH4", "2024-03-12 17:30", None, "2024-03-13"),
        ("ESH4", "2024-03-12 21:59", Some(0), "2024-03-12"),
        ("ESH4", "2024-03-12 22:00", Some(0), "2024-03-13"),
        ("ESH4", "2024-03-08 20:00", None, "2024-03-08"),
        ("EURUSD", "2024-01-09 22:00", Some(0), "2024-01-10"),
        ("EURUSD", "2024-01-09 22:00", None, "2024-01-09"),
        ("BTCUSDT", "2024-01-07 02:00", Some(8 * 3600), "2024-01-06"),
        ("MSFT", "2024-01-09 19:00", Some(-5 * 3600), "2024-01-09"),
    ];
    for (symbol, time, offset, day) in cases {
        let fill = Fill { has_clock: true, offset, ..Fill::new(symbol.into(), wall(time), Side::Long, 1.0, None) };
        assert_eq!(calendar::trading_day(&fill).to_string(), day, "{symbol} at {time}");
    }
}

#[test]
fn an_evening_fill_is_on_the_next_days_bar() {
    let prices = rising(&WEEK, 5100.0);
    let signals =
        "time,symbol,side\n2024-03-10 19:30,ESH4,buy\n2024-03-11 16:30,ESH4,sell\n2024-03-11 18:30,ESH4,buy\n";
    assert_eq!(places(pair(&prices, signals)), [bar(2), bar(2), bar(3)]);
    assert_eq!(
        places(pair(&prices, &signals.replace("ESH4", "ACME"))),
        [bar(2); 3],
        "a share's evening is its own day"
    );
    let unnamed =
        pair(&prices, "time,side,quantity,price\n2024-03-11 18:30,buy,1,5130\n2024-03-12 11:00,sell,1,5131\n");
    assert!(says(&unnamed, "next trading day"));
    assert_eq!(places(unnamed), [bar(3); 2]);
}

#[test]
fn a_daily_bar_has_its_trading_day_whatever_time_it_is_stamped_with() {
    // The evening's open, midnight in Tokyo, midnight in New York, and New York's open and close.
    for hours in [-2.0, -9.0, 5.0, 14.5, 21.0] {
        for zone in ["UTC", "Asia/Shanghai", "America/Los_Angeles"] {
            let zone: Zone = zone.parse().unwrap();
            let stamps = WEEK.map(|day| written(wall(day).to_utc(0).plus((hours * HOUR as f64) as i64), &zone));
            let prices = rising(&stamps.each_ref().map(String::as_str), 100.0);
            let paired = pair(&prices, "time,side\n2024-03-08T14:45:00Z,buy\n2024-03-12T06:00:00Z,sell\n");
            assert_eq!(labels(series(&paired)), WEEK, "{prices}");
            assert_eq!(places(paired), [bar(1), bar(3)], "{prices}");
        }
    }
}

#[test]
fn a_fill_in_a_hole_has_no_bar_and_counts_in_money() {
    let prices = rising(&["2024-03-04", "2024-03-05", "2024-03-06", "2024-03-14", "2024-03-15"], 100.0);
    let trades = "date,side,quantity,price\n2024-03-04,buy,1,100\n2024-03-05,sell,1,110\n2024-03-06,buy,2,120\n2024-03-11,sell,2,123\n";
    let paired = pair(&prices, trades);
    assert!(says(&paired, "between 2024-03-06 and 2024-03-14"));
    let real = reviewed(paired).real.unwrap();
    assert_eq!((real.performance.positions.len(), real.performance.net_profit), (1, 16.0));
    assert_eq!(real.verdict.unwrap().made, 16.0);

    let holiday = rising(&["2024-07-02", "2024-07-03", "2024-07-05", "2024-07-08", "2024-07-09"], 5000.0);
    let on_the_4th = |symbol: &str, price: f64| {
        places(pair(&holiday, &format!("date,symbol,side,quantity,price\n2024-07-04,{symbol},buy,1,{price}\n")))[0]
    };
    assert_eq!(on_the_4th("ACME", 5010.0), bar(1));
    assert_eq!(on_the_4th("ESU4", 5020.0), bar(2));
    assert_eq!(on_the_4th("ACME", 5015.0), Place::Hole(SeriesBar(1)));

    let times = ["11 10:00", "11 11:00", "11 12:00", "12 10:00", "13 10:00", "13 11:00", "13 12:00"];
    let hourly = rising(&times.map(|time| format!("2024-03-{time}")).each_ref().map(String::as_str), 100.0);
    let signals = "time,side\n2024-03-11 18:00,buy\n2024-03-12 08:00,buy\n2024-03-12 12:30,buy\n";
    assert_eq!(places(pair(&hourly, signals)), [bar(2), bar(3), Place::Hole(SeriesBar(3))]);
}

#[test]
fn a_fill_at_the_open_sees_its_whole_bar() {
    let prices = "time,open,high,low,close\n2024-03-14 10:00,100,103,90,101\n2024-03-14 11:00,102,120,80,102\n";
    let worst = |entry: &str| {
        let trades = format!("time,price,side,quantity\n2024-03-14 {entry},buy,1\n2024-03-14 11:00,102,sell,1\n");
        reviewed(pair(prices, &trades)).outcome(0).worst
    };
    assert_near(worst("10:00,100"), -0.1);
    assert_near(worst("10:40,100"), 0.0);
    assert_near(worst("10:00,101"), 0.0);
}
