//! Whether prices and fills are of one instrument and in one unit: symbols, splits, pence and contracts.

use hindsight::{
    engine::{Inputs, Loaded},
    market::Fix,
};

use super::{WEEK, bar, pair, pair_with, placed, refusal, reviewed, rising, says, series};
use crate::support::{Folder, assert_near, load};

fn named(name: &str, prices: &str, trades: &str) -> Loaded {
    pair_with((name, prices), &[trades], Inputs::default(), [None; 2])
}

#[test]
fn a_split_never_looks_like_a_crash() {
    let trades = "date,side,quantity,price\n2024-03-13,buy,3,100\n2024-03-15,sell,6,52\n";
    let adjusted_fills = [(bar(0), 6.0, 50.0), (bar(2), 6.0, 52.0)];
    let shown = [
        "date,close,adj close\n2024-03-13,100,49\n2024-03-14,51,49.9\n2024-03-15,52,50.9\n",
        "date,close,split ratio\n2024-03-13,100,1\n2024-03-14,51,2\n2024-03-15,52,1\n",
        "date,close,stock splits\n2024-03-13,50,0\n2024-03-14,51,2\n2024-03-15,52,0\n",
    ];
    for prices in shown {
        let paired = pair(prices, trades);
        assert_eq!(series(&paired).close(), [50.0, 51.0, 52.0], "{prices}");
        assert_eq!(placed(paired), adjusted_fills, "{prices}");
    }
    let split = "2024-03-14=2".parse().unwrap();
    let (jumping, smooth) = (
        "date,close\n2024-03-13,100\n2024-03-14,51\n2024-03-15,52\n",
        "date,close\n2024-03-13,50\n2024-03-14,51\n2024-03-15,52\n",
    );
    assert_eq!(pair(jumping, trades).notices()[0].fixes, [Fix::Split(String::new(), split)]);
    assert_eq!(refusal(pair(smooth, trades)).fixes, [Fix::Split(String::new(), split)]);
    let mut inputs = Inputs::default();
    inputs.apply(&Fix::Split(String::new(), split));
    for prices in [jumping, smooth] {
        let paired = pair_with(("p.csv", prices), &[trades], inputs.clone(), [None; 2]);
        assert_eq!((series(&paired).close()[0], placed(paired)), (50.0, adjusted_fills.to_vec()));
    }
}

#[test]
fn the_symbol_is_the_one_that_the_prices_name() {
    let (prices, trades) = (
        "date,close\n2024-03-14,10\n",
        "date,symbol,side,quantity,price\n2024-03-14,D,buy,1,271\n2024-03-14,ZAL.DE,buy,2,10\n",
    );
    assert_eq!(
        placed(pair_with(("zal_de_d.csv", prices), &[trades], Inputs::default(), [None; 2])),
        [(bar(0), 2.0, 10.0)]
    );
    assert_eq!(refusal(pair(prices, trades)).fixes, [Fix::Symbol("D".into()), Fix::Symbol("ZAL.DE".into())]);
    let wrong = refusal(pair_with(
        ("p.csv", prices),
        &[trades],
        Inputs { symbol: Some("d".into()), ..Inputs::default() },
        [None; 2],
    ));
    assert!(wrong.text.contains("far from the prices") && wrong.text.contains("of the symbol D"), "{wrong}");
}

#[test]
fn exports_that_overlap_count_each_fill_once() {
    let [early, late] = ["2024-03-13,buy,5,10\n2024-03-14,buy,5,10\n", "2024-03-14,buy,5,10\n2024-03-14,buy,5,10\n"]
        .map(|rows| format!("date,side,quantity,price\n{rows}"));
    let paired = pair_with(
        ("p.csv", "date,close\n2024-03-13,10\n2024-03-14,10\n"),
        &[&late, &early],
        Inputs::default(),
        [None; 2],
    );
    assert_eq!(placed(paired).iter().map(|fill| fill.0).collect::<Vec<_>>(), [bar(0), bar(1), bar(1)]);
}

#[test]
fn pence_are_converted_and_are_no_split() {
    let trades = "date,side,quantity,price\n2024-03-07,buy,1000,4\n2024-03-11,sell,1000,4.2\n";
    let paired = named("ACME.L.csv", &rising(&WEEK, 400.0), trades);
    assert!(paired.notices().iter().all(|notice| notice.is_remark));
    assert_eq!(series(&paired).close()[0], 4.0);
    assert_near(reviewed(paired).real.unwrap().performance.net_profit, 200.0);
}

#[test]
fn a_contract_is_shifted_onto_a_back_adjusted_series() {
    let trades =
        "date,symbol,side,quantity,price,multiplier\n2024-03-07,ESH4,buy,1,5040,50\n2024-03-11,ESH4,sell,1,5060,50\n";
    let paired = named("ES1!.csv", &rising(&WEEK, 5100.0), trades);
    assert!(says(&paired, "ESH4 by 60") && paired.notices().iter().all(|notice| notice.is_remark));
    assert_eq!(paired.placed.as_ref().unwrap().ledger.fills[0].price, 5040.0);
    let real = reviewed(paired).real.unwrap();
    assert_eq!((real.performance.positions[0].open_price, real.performance.net_profit), (5100.0, 1000.0));
    assert!(
        says(&named("ESH4.csv", &rising(&WEEK, 5100.0), trades), "Outside the range"),
        "its own prices need no shift"
    );
}

#[test]
fn files_that_name_different_symbols_are_refused() {
    let is_refused = |of_prices: &str, traded: &str| {
        let prices = format!("symbol,date,close\n{of_prices},2024-03-14,10\n");
        pair(&prices, &format!("date,symbol,side,quantity,price\n2024-03-14,{traded},buy,1,10\n")).whole().is_err()
    };
    for (of_prices, traded) in [("AAA", "BBB"), ("GOOG", "GOOGL"), ("ES1!", "NQH4"), ("EURUSD", "GBPUSD")] {
        assert!(is_refused(of_prices, traded), "{of_prices}");
    }
    for (of_prices, traded) in [("ZAL.DE", "ZAL"), ("ES1!", "MESH4"), ("BTCUSDT", "XBT/USD"), ("AAPL", "US0378331005")]
    {
        assert!(!is_refused(of_prices, traded), "{of_prices}");
    }
    let trades = "date,symbol,side,quantity,price\n2024-03-14,BBB,buy,1,10\n";
    assert!(named("AAA.csv", "date,close\n2024-03-14,10\n", trades).whole().is_err());
    assert!(named("DATA.csv", "date,close\n2024-03-14,10\n", trades).whole().is_ok());
}

#[test]
fn adjusted_closes_adjust_the_fills() {
    let folder = Folder::new();
    let mut prices = folder.source("p.csv", "date,close,adj close\n2024-03-13,100,80\n2024-03-14,110,88\n");
    prices.settings.adjusted = true;
    let trades =
        folder.source("t.csv", "date,side,quantity,price,fee\n2024-03-13,buy,3,100,1\n2024-03-14,sell,3,110,1\n");
    let real =
        reviewed(load(&Inputs { prices: Some(prices), trades: vec![trades], ..Inputs::default() })).real.unwrap();
    assert_near(real.performance.positions[0].open_price, 80.0);
    assert_near(real.performance.net_profit, 28.0);
}

#[test]
fn a_split_booked_days_late_is_the_one_in_the_prices() {
    let mut inputs = Inputs::default();
    inputs.apply(&Fix::Split(String::new(), "2024-03-20=2".parse().unwrap()));
    let trades = "date,side,quantity,price\n2024-03-13,buy,3,100\n2024-03-15,sell,6,52\n";
    let jumping = "date,close\n2024-03-13,100\n2024-03-14,51\n2024-03-15,52\n";
    let shown = "date,close,split ratio\n2024-03-13,100,1\n2024-03-14,51,2\n2024-03-15,52,1\n";
    for prices in [jumping, shown] {
        let paired = pair_with(("p.csv", prices), &[trades], inputs.clone(), [None; 2]);
        assert_eq!(placed(paired), [(bar(0), 6.0, 50.0), (bar(2), 6.0, 52.0)]);
    }
}
