//! The price library.

use std::collections::BTreeMap;

use hindsight::{
    import::{PriceFile, names_symbol},
    journal::{NameIndex, NewPrices, PriceLibrary, PricesAdded},
    market::{Bars, DAY, Interval, Series, Split, UtcTime, Zone},
};
use proptest::prelude::*;
use serde_json::json;

use super::{journal_of, refusal, with_exports};
use crate::{
    command_line::{json, output},
    support::{Folder, assert_near, seeded},
};

/// Daily closes in January 2021, from a day of that month.
fn closes(first_day: usize, closes: &[f64]) -> String {
    let rows = closes.iter().enumerate().map(|(bar, close)| format!("2021-01-{:02},{close}\n", first_day + bar));
    "date,close\n".to_string() + &rows.collect::<String>()
}

fn stored(folder: &Folder, symbol: &str) -> PriceFile {
    journal_of(folder).library().index().unwrap().series_of(symbol)[0].read().unwrap()
}

/// Adds bars that allow for some splits already, as downloaded ones do.
fn add_series(library: &PriceLibrary, symbol: &str, series: &Series, splits: &[Split]) -> PricesAdded {
    let file = &PriceFile {
        series: series.clone().into(),
        symbol: None,
        are_stamps_stated: true,
        end_stamped_by: None,
        splits: splits.into(),
        adjustments: Default::default(),
        notices: Vec::new(),
    };
    library.add(&NewPrices { symbol, file, known_splits: &[], change: None }).unwrap()
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn later_bars_extend_and_win(files in prop::collection::vec((0..20_i64, 3..10_i64), 1..5)) {
        let folder = Folder::new();
        let library = journal_of(&folder).library();
        let mut literal = BTreeMap::new();
        for (file, (start, length)) in files.into_iter().enumerate() {
            let times: Vec<UtcTime> = (start..start + length).map(|day| UtcTime((19_000 + day) * DAY)).collect();
            let close = vec![100.0 + file as f64; times.len()];
            let new = times.iter().filter(|time| literal.insert(**time, close[0]).is_none()).count();
            let series = Series::new("x", Bars { times, close, ..Bars::default() }, Zone::Unmarked).unwrap();
            prop_assert_eq!(add_series(&library, "BTC/USD", &series, &[]).new, new);
        }
        let bars = stored(&folder, "btc/usd").series.bars().clone();
        prop_assert_eq!(bars.times.into_iter().zip(bars.close).collect::<Vec<_>>(), literal.into_iter().collect::<Vec<_>>());
    }
}

#[test]
fn the_index_finds_what_trying_every_name_does() {
    let names = ["nvda_us_d", "BINANCE_ETHUSDT, 15", "ZAL", "brk-b", "F daily", "Société Générale", "AMD"];
    let index = NameIndex::new(names.map(String::from).into());
    for symbol in ["NVDA", "D", "F", "ETH/USDT", "ZAL.DE", "BRK.B", "NASDAQ:AMD", "AMD/USD", "societe generale", "X"] {
        let literal = (0..names.len()).filter_map(|place| Some((names_symbol(names[place], symbol)?, place))).max();
        assert_eq!(index.surest([symbol]), literal.map(|(_, place)| place), "{symbol}");
    }
}

#[test]
fn a_split_between_two_files_is_noticed_and_not_joined() {
    for later in [closes(7, &[26.0, 27.0]), closes(5, &[25.5, 26.0, 26.0, 27.0])] {
        let folder = Folder::new();
        folder.write("AAA.csv", closes(4, &[100.0, 102.0, 104.0]));
        folder.write("aaa_daily_2021-01.csv", later);
        output(&folder, "journal add AAA.csv");
        assert!(refusal(&folder, "journal add aaa_daily_2021-01.csv").contains("--split AAA:2021-01-07=4"));
        assert_eq!(stored(&folder, "AAA").series.close(), [100.0, 102.0, 104.0]);
        output(&folder, "journal add aaa_daily_2021-01.csv --split AAA:2021-01-07=4");
        let joined = stored(&folder, "AAA");
        assert_eq!((joined.series.close(), joined.splits.len()), ([25.0, 25.5, 26.0, 26.0, 27.0].as_slice(), 1));
        // The old file, in the old shares, does not spoil them.
        output(&folder, "journal add AAA.csv");
        assert_eq!(stored(&folder, "AAA").series.close(), joined.series.close());
        output(&folder, "journal undo");
        assert_eq!(stored(&folder, "AAA").series.close(), [100.0, 102.0, 104.0]);
    }
}

#[test]
fn a_fall_that_was_no_split_is_joined_when_the_user_says_so() {
    let folder = Folder::new();
    folder.write("a/AAA.csv", closes(4, &[100.0, 100.0]));
    folder.write("b/AAA.csv", closes(6, &[50.0, 51.0]));
    refusal(&folder, "journal add a b");
    output(&folder, "journal add b --split AAA:2021-01-06=1");
    assert_eq!(stored(&folder, "AAA").series.close(), [100.0, 100.0, 50.0, 51.0]);
}

#[test]
fn zones_and_stamps_survive() {
    let folder = Folder::new();
    let bars = |date: &str, offset: &str| {
        let rows = (31..35).map(|minute| format!("{date} 09:{minute}:00{offset},{},{minute}\n", 100 + minute));
        "time,close,volume\n".to_string() + &rows.collect::<String>()
    };
    folder.write("winter/AAA.csv", bars("2021-03-12", "-05:00"));
    folder.write("summer/AAA.csv", bars("2021-03-15", "-04:00"));
    folder.write("unmarked/AAA.csv", bars("2021-03-16", ""));
    folder.write("both.csv", bars("2021-03-12", "-05:00") + bars("2021-03-15", "-04:00").split_once('\n').unwrap().1);
    output(&folder, "journal add summer winter --stamps end");
    assert_eq!(output(&folder, "signals --symbol AAA"), output(&folder, "signals both.csv --stamps end"));
    assert_eq!(stored(&folder, "AAA").series.stamps(), hindsight::market::calendar::Stamps::End);
    assert!(refusal(&folder, "journal add unmarked").contains("time zone"));
    output(&folder, "journal add unmarked --prices-zone America/New_York");
    assert_eq!(stored(&folder, "AAA").series.count(), 12);
}

#[test]
fn the_finest_bars_that_cover_the_trades_are_used() {
    let folder = with_exports();
    let hours = |days: &[u32]| {
        let rows =
            days.iter().flat_map(|day| (10..16).map(move |hour| format!("2021-01-{day:02} {hour}:00,{}\n", 90 + hour)));
        "time,close\n".to_string() + &rows.collect::<String>()
    };
    folder.write("AAA.csv", closes(4, &[100.0, 103.0, 105.0]));
    folder.write("AAA_1h.csv", hours(&[4]));
    output(&folder, "journal add early.csv AAA.csv AAA_1h.csv");
    let bars = || json(&folder, "review --symbol AAA --from 2021-01-01 --to 2021-02-01")["bars"].clone();
    assert_eq!(bars(), json!(3));
    folder.write("AAA_1h.csv", hours(&[5, 6, 20]));
    output(&folder, "journal add AAA_1h.csv");
    assert_eq!(bars(), json!(24));
    let held = journal_of(&folder).library().list().unwrap();
    assert_eq!([held[0].interval, held[1].interval], [Interval::Seconds(3600), Interval::Day]);
    assert_eq!(held[0].coverage().unwrap().spans.len(), 2);
    output(&folder, "journal remove --symbol aaa --interval 1h");
    assert_eq!(bars(), json!(3));
    output(&folder, "journal undo");
    assert_eq!(bars(), json!(24));
}

#[test]
fn one_file_of_many_symbols_serves_the_account_and_the_library() {
    let folder = with_exports();
    let rows = (4..14).map(|day| format!("2021-01-{day:02},AAA,{}\n2021-01-{day:02},BBB,50\n", 100 + day % 6));
    folder.write("all.csv", "date,symbol,close\n".to_string() + &rows.collect::<String>());
    let of_files = json(&folder, "account early.csv --prices all.csv");
    assert!(of_files["total"]["open_profit"].is_number());
    output(&folder, "journal add early.csv all.csv");
    assert_eq!(json(&folder, "account")["total"], of_files["total"]);
    assert_eq!(stored(&folder, "BBB").series.close(), [50.0; 10]);

    std::fs::write(folder.path("home/prices/BBB@1d.parquet"), "PAR1 cut short").unwrap();
    assert!(refusal(&folder, "signals --symbol BBB").contains("add them again"));
    assert_eq!(json(&folder, "account")["total"]["net_profit"], json!(48.0));
    folder.write("prices.csv", closes(4, &[1.0, 1.1]));
    assert!(refusal(&folder, "journal add prices.csv").contains("--symbol"));
}

#[test]
fn any_symbol_gets_a_file_name_that_windows_allows() {
    let folder = Folder::new();
    let library = journal_of(&folder).library();
    let bars = Bars { times: vec![UtcTime(DAY), UtcTime(2 * DAY)], close: vec![1.0, 2.0], ..Bars::default() };
    let series = Series::new("x", bars, Zone::Unmarked).unwrap();
    for (symbol, name) in [
        ("CON.DE", "CON%2EDE"),
        ("COM1.L", "COM1%2EL"),
        ("CON", "CON"),
        ("CONE.L", "CONE.L"),
        ("FX:EUR/USD", "FX%3AEUR%2FUSD"),
    ] {
        add_series(&library, symbol, &series, &[]);
        assert!(folder.path(&format!("home/prices/{name}@1d.parquet")).exists(), "{symbol}");
        assert_eq!(stored(&folder, symbol).series.count(), 2);
    }
}

#[test]
fn a_file_of_another_pair_exchange_or_contract_replaces_no_bars() {
    let others = [
        ("BTC-USD", "BTC-EUR"),
        ("SHOP", "SHOP.TO"),
        ("USD", "EUR_USD"),
        ("SPY", "SPY_240315C00500000"),
        ("ES 03-21", "ES 06-21"),
    ];
    for (first, second) in others {
        let folder = Folder::new();
        folder.write(&format!("a/{first}.csv"), closes(4, &[100.0, 101.0, 102.0]));
        folder.write(&format!("b/{second}.csv"), closes(4, &[91.0, 93.0, 92.0]));
        output(&folder, "journal add a");
        output(&folder, "journal add b");
        assert_eq!(stored(&folder, first).series.close(), [100.0, 101.0, 102.0], "{first}");
        assert_eq!(stored(&folder, second).series.close(), [91.0, 93.0, 92.0], "{second}");
    }
}

#[test]
fn a_holding_is_valued_at_its_own_pairs_or_contracts_prices() {
    let cases = [
        ("BTC-EUR", &["BTC-USD"][..], json!(null)),
        ("BTC-EUR", &["BTC-EUR", "BTC-USD"], json!(2.0)),
        ("VOD", &["VOD.L"], json!(2.0)),
        ("ESH21", &["ES 03-21", "ES 06-21"], json!(100.0)),
    ];
    for (traded, names, open_profit) in cases {
        let folder = Folder::new();
        folder.write("all/fills.csv", format!("date,symbol,side,quantity,price\n2021-01-04,{traded},buy,1,3700\n"));
        for (name, last) in names.iter().zip([3702.0, 3750.0]) {
            folder.write(&format!("all/{name}.csv"), closes(4, &[3700.0, 3701.0, last]));
        }
        output(&folder, "journal add all");
        assert_eq!(json(&folder, "account")["total"]["open_profit"], open_profit, "{names:?}");
    }
}

#[test]
fn a_split_that_one_interval_shows_holds_for_the_others() {
    for order in [["AAA.csv", "AAA_1h.csv"], ["AAA_1h.csv", "AAA.csv"]] {
        let folder = Folder::new();
        let fills = "2021-01-04 11:00,AAA,buy,10,1000\n2021-01-06 11:00,AAA,sell,100,101\n";
        folder.write("fills.csv", format!("time,symbol,side,quantity,price\n{fills}"));
        folder.write("AAA.csv", "date,close,Stock Splits\n2021-01-04,100,0\n2021-01-05,100,10\n2021-01-06,101,0\n");
        let hours =
            (4..7).flat_map(|day| (10..16).map(move |hour| format!("2021-01-0{day} {hour}:00,{}\n", 100 + day / 6)));
        folder.write("AAA_1h.csv", "time,close\n".to_string() + &hours.collect::<String>());
        output(&folder, &format!("journal add fills.csv {}", order[0]));
        let before = json(&folder, "account")["total"].clone();
        output(&folder, &format!("journal add {}", order[1]));
        assert_eq!(json(&folder, "account")["total"]["net_profit"], json!(100.0));
        output(&folder, "journal undo");
        assert_eq!(json(&folder, "account")["total"], before);
    }
}

#[test]
fn a_stock_dividend_on_a_falling_day_is_allowed_for_once() {
    let folder = Folder::new();
    let library = journal_of(&folder).library();
    let from_day = |first: i64, close: &[f64]| {
        let times = (first..first + close.len() as i64).map(|day| UtcTime(day * DAY)).collect();
        Series::new("x", Bars { times, close: close.into(), ..Bars::default() }, Zone::Unmarked).unwrap()
    };
    add_series(&library, "AAA", &from_day(4, &[100.0, 98.0, 99.0]), &["1970-01-06=1.03".parse().unwrap()]);
    add_series(&library, "AAA", &from_day(6, &[99.0, 97.0]), &[]);
    assert_eq!(stored(&folder, "AAA").series.close(), [100.0, 98.0, 99.0, 97.0]);
}

#[test]
fn a_back_adjusted_future_has_no_step_after_a_roll() {
    for order in ["old new", "new old"] {
        let folder = Folder::new();
        folder.write("old/ES1!.csv", closes(4, &[3700.0, 3710.0, 3705.0, 3720.0, 3721.0]));
        folder.write("new/ES1!.csv", closes(5, &[3770.0, 3765.0, 3780.0, 3781.0, 3790.0]));
        assert!(output(&folder, &format!("journal add {order}")).contains("+60"));
        assert_eq!(stored(&folder, "ES").series.close(), [3760.0, 3770.0, 3765.0, 3780.0, 3781.0, 3790.0]);
    }
}

#[test]
fn a_strategy_on_the_library_allows_for_stated_splits() {
    let folder = Folder::new();
    folder.write("AAA.csv", closes(4, &[1000.0, 1000.0, 1000.0, 100.0, 110.0]));
    output(&folder, "journal add AAA.csv --split AAA:2021-01-07=10");
    let run = json(&folder, "backtest buy-and-hold --library --cost 0");
    assert_near(run["symbols"][0]["account_return"].as_f64().unwrap(), 0.1);
}

#[test]
fn prices_in_utc_can_be_shown_on_another_clock() {
    let folder = Folder::new();
    folder.write("AAA.csv", "time,close\n2021-01-04T14:30:00Z,10\n2021-01-04T14:35:00Z,11\n");
    output(&folder, "journal add AAA.csv");
    let before = stored(&folder, "AAA").series;
    let library = journal_of(&folder).library();
    let new_york: Zone = "America/New_York".parse().unwrap();
    library.set_clock(&library.index().unwrap().series_of("AAA")[0], Some(&new_york), None).unwrap();
    let after = stored(&folder, "AAA").series;
    assert_eq!(after.bars().times, before.bars().times);
    assert_eq!(after.label(after.first()), "2021-01-04 09:30");
}
