//! What is asked for, and what is kept of the replies.

use chrono::{DateTime, TimeDelta};
use hindsight::{
    download::{Provider, Span},
    engine::Inputs,
    journal::ImportKind,
    market::{Interval, SeriesBar},
};
use proptest::prelude::*;

use super::{
    HEADER, Trader, day, errors, instant, scalp,
    server::{daily_price, price},
    swing,
};
use crate::support::{assert_near, load, seeded};

#[test]
fn pages_are_joined_with_no_bar_lost_or_repeated() {
    // From 2 to 10 February: nine days round the clock, or six sessions and a request for the splits.
    let cases = [(Provider::Binance, "BTC-USD", "BTCUSDT", 9 * 1440, 13), (Provider::Alpaca, "AAA", "AAA", 6 * 390, 3)];
    for (provider, symbol, ticker, bars, requests) in cases {
        let trader = Trader::of(provider);
        trader.fetch_all();
        let series = trader.prices(symbol).series;
        assert_eq!(
            (series.count(), series.interval(), trader.server.seen().len()),
            (bars, Interval::Seconds(60), requests)
        );
        for (time, close) in series.bars().times.iter().zip(series.close()) {
            assert_near(*close, price(ticker, DateTime::from_timestamp_nanos(time.0)));
        }
        let opening = if provider == Provider::Alpaca { "2024-02-02 09:30" } else { "2024-02-02 00:00" };
        assert_eq!(series.label(SeriesBar(0)), opening);
        assert!(matches!(trader.account().symbols[0].review, Some(Ok(_))));
    }
}

#[test]
fn splits_and_dividends_leave_no_question() {
    for provider in [Provider::Tiingo, Provider::Alpaca] {
        let trader = Trader::new(&["BIGD", "SMAL", "SPLT"].map(swing).concat(), &[provider]);
        assert_eq!(errors(&trader.fetch()), "");
        // Its dividend in shares has shown that some are still held.
        assert!(matches!(&trader.plan().requests[..], [only] if only.symbol == "SMAL"));
        trader.fetch_all();
        let account = trader.account();
        for own in &account.symbols {
            assert!(matches!(own.review, Some(Ok(_))) && own.concerns.is_empty(), "{own:?}");
            let mut inputs = Inputs::of_journal(&trader.journal).unwrap();
            inputs.set_prices(own.prices.clone().unwrap(), Some(own.symbol.clone()));
            let notices = load(&inputs).notices();
            assert!(notices.iter().all(|notice| notice.is_remark && !notice.text.contains(" 1:1 ")), "{notices:?}");
        }
        let [bought, sold] = ["2024-02-01", "2024-04-02"].map(|date| daily_price("SPLT", day(date)));
        assert_near(account.symbols[2].net_profit(), 40.0 * sold - 10.0 * bought);
        assert_near(account.symbols[1].still_held(), 0.1);
        let small = trader.prices("SMAL").series;
        let first =
            small.bars().times[0].0 + if provider == Provider::Alpaca { 4 * hindsight::market::HOUR } else { 0 };
        assert_near(small.close()[0], price("SMAL", DateTime::from_timestamp_nanos(first)) / 1.01);
    }
}

#[test]
fn what_is_held_is_brought_up_to_today_across_a_new_split() {
    let bought = daily_price("SPLT", day("2024-02-01"));
    let mut trader = Trader::new(&format!("2024-02-01,SPLT,buy,10,{bought},USD\n"), &[Provider::Tiingo]);
    trader.now = instant("2024-02-24T12:00:00Z");
    assert_eq!(trader.plan().requests[0].dates, Span { from: day("2023-04-07"), to: day("2024-02-24") });
    trader.fetch_all();
    trader.now = instant("2024-03-16T12:00:00Z");
    assert_eq!(trader.plan().requests[0].dates, Span { from: day("2024-02-19"), to: day("2024-03-16") });
    trader.fetch_all();
    assert_near(trader.prices("SPLT").series.close()[0], daily_price("SPLT", day("2023-04-07")) / 4.0);
    assert_near(trader.account().symbols[0].still_held(), 40.0);

    // An earlier export calls for bars in the old shares, from before all that is held.
    let earlier = daily_price("SPLT", day("2023-06-01"));
    trader.add("earlier.csv", &format!("{HEADER}2023-06-01,SPLT,buy,1,{earlier},USD\n"));
    assert_eq!(trader.plan().requests[0].dates, Span { from: day("2022-08-05"), to: day("2023-04-11") });
    trader.fetch_all();
    assert_near(trader.prices("SPLT").series.close()[0], daily_price("SPLT", day("2022-08-05")) / 4.0);

    trader.journal.remove_prices("SPLT", None).unwrap();
    assert_eq!(trader.plan().requests[0].dates, Span { from: day("2022-08-05"), to: day("2024-03-16") });
}

#[test]
fn one_undo_takes_back_a_whole_download_and_nothing_else() {
    for provider in Provider::ALL {
        let trader = Trader::of(provider);
        let plan = trader.plan();
        trader.fetch_all();
        trader.journal.undo().unwrap();
        assert!(trader.has_nothing(), "{provider:?}");
        assert_eq!(trader.plan(), plan);
    }
}

#[test]
fn the_users_own_prices_are_not_asked_for() {
    let trader = Trader::new(&["AAA", "BBB"].map(swing).concat(), &[Provider::Tiingo]);
    let rows = day("2024-02-01").iter_days().take(70).map(|date| format!("{date},{}\n", daily_price("AAA", date)));
    trader.add("AAA.csv", &format!("date,close\n{}", rows.collect::<String>()));
    assert!(matches!(&trader.plan().requests[..], [only] if only.symbol == "BBB"));
}

#[test]
fn a_share_that_trades_seldom_keeps_its_interval() {
    let trader = Trader::new(&scalp("THIN", "THIN", "2024-02-07"), &[Provider::Alpaca]);
    trader.fetch_all();
    let series = trader.prices("THIN").series;
    assert_eq!((series.interval(), &series.bars().volume[..4]), (Interval::Seconds(60), &[10.0, 0.0, 0.0, 10.0][..]));
}

#[test]
fn alpaca_is_not_asked_for_the_latest_quarter_hour() {
    let mut trader = Trader::of(Provider::Alpaca);
    trader.now = instant("2024-02-07T18:00:00Z");
    trader.fetch();
    assert_eq!(trader.server.seen()[1].query["end"], "2024-02-07T17:44:00Z");
    trader.now += TimeDelta::days(9);
    trader.fetch_all();
    assert_eq!(trader.prices("AAA").series.count(), 6 * 390);
}

#[test]
fn the_ecbs_rates_convert_the_account() {
    let trader = Trader::of(Provider::Ecb);
    assert!(trader.account().pool.books[2].rates.is_none());
    trader.fetch_all();
    assert_eq!(trader.account().pool.books[2].rates, Some(vec![1.25, 1.25]));
    assert!(trader.server.seen()[0].query.is_empty());
    trader.add("later.csv", &format!("{HEADER}2024-07-01,SAP.DE,buy,1,100,EUR\n"));
    assert!(trader.plan().asks_for_rates);
    trader.fetch();
    assert_eq!(trader.journal.sources(ImportKind::Rates).unwrap().len(), 1);
}

#[test]
fn the_yfinance_command_names_each_market_as_yahoo_does_and_quotes_nothing_unsafe() {
    let symbols = ["BRK.B", "EURUSD", "NQM24", "NQU24", "ABC250321P00040000", "X$(Y)'Z"];
    let trader = Trader::new(&symbols.map(|symbol| format!("2024-02-01,{symbol},buy,1,5,USD\n")).concat(), &[]);
    let command = trader.needs().yfinance_command(&trader.plan(), &[]).unwrap();
    let rows = ["'BRK.B','BRK-B'", "'EURUSD','EURUSD=X'", "'NQ=F','NQ=F'"];
    let rows = rows.map(|names| format!("({names},'2023-04-07','2024-07-07','1d')")).join(", ");
    assert!(command.contains(&format!("[{rows}]")), "{command}");

    // As the command writes it: yfinance's columns, and then the symbol.
    let days = day("2024-01-29").iter_days().take(5);
    let bars: String = days.map(|date| format!("{date} 00:00:00-05:00,5,6,4,5,4.5,100,0.0,0.0,BRK.B\n")).collect();
    trader
        .add("BRK.B.csv", &format!("Date,Open,High,Low,Close,Adj Close,Volume,Dividends,Stock Splits,Symbol\n{bars}"));
    assert!(trader.plan().rest.iter().all(|lacking| lacking.need.symbol != "BRK.B"));
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn a_span_without_others_has_exactly_the_days_in_none(ends in prop::collection::vec((0..40_i64, 0..40_i64), 1..6)) {
        let date = |days: i64| day("2024-01-01") + TimeDelta::days(days);
        let spans: Vec<Span> = ends.iter().map(|(from, to)| Span { from: date(*from), to: date(*to) }).collect();
        let left = spans[0].without(&spans[1..]);
        for own in (0..40).map(date) {
            let is_left = spans[0].contains(own) && !spans[1..].iter().any(|span| span.contains(own));
            prop_assert_eq!(left.iter().filter(|span| span.contains(own)).count(), usize::from(is_left));
        }
    }
}
