//! Sources that refuse, break off or send nonsense, and cancelling.

use hindsight::download::Provider;

use super::{ALWAYS, Trader, errors, scalp, server::Fault, swing};

#[test]
fn a_source_that_fails_is_named_with_its_cause_and_leaves_nothing() {
    for provider in Provider::ALL {
        let unknown = match provider {
            Provider::Alpaca => "has no prices",
            Provider::Ecb => "HTTP 404",
            _ => "does not know this symbol",
        };
        let has_key = matches!(provider, Provider::Tiingo | Provider::Alpaca);
        let cases = [
            (Fault::Empty, if provider == Provider::Ecb { "not a table of rates" } else { "has no prices" }),
            (Fault::UnknownSymbol, unknown),
            (Fault::BadKey, if has_key { "refused the key" } else { "refused to answer (HTTP 403)" }),
            (Fault::Limit(3600), "limited the requests. Try again in"),
            (Fault::Cut, "broke off"),
            (Fault::Status(451), "region"),
            (Fault::Status(302), "HTTP 302"),
            (Fault::Body("<html>Sign in to this network</html>"), "cannot be used"),
        ];
        let trader = Trader::of(provider);
        for (fault, cause) in cases {
            trader.server.strike(ALWAYS, fault);
            let error = errors(&trader.fetch());
            assert!(error.starts_with(provider.name()) && error.contains(cause), "{fault:?}: {error}");
            assert!(trader.has_nothing(), "{provider:?} {fault:?}");
            assert!(trader.server.seen().iter().all(|request| request.path != "/elsewhere"));
        }
        trader.fetch_all();
    }
}

#[test]
fn a_passing_fault_or_a_short_limit_is_waited_out() {
    for provider in Provider::ALL {
        for fault in [Fault::Cut, Fault::Status(503), Fault::Limit(0)] {
            let trader = Trader::of(provider);
            trader.server.strike(0..1, fault);
            let is_hourly = provider == Provider::Tiingo && fault == Fault::Limit(0);
            assert_eq!(errors(&trader.fetch()).is_empty(), !is_hourly, "{provider:?} {fault:?}");
        }
    }
}

#[test]
fn a_source_that_has_said_no_is_not_asked_again() {
    let coins = [scalp("BTC-USD", "BTCUSDT", "2024-02-07"), scalp("ETH-USD", "ETHUSDT", "2024-02-07")].concat();
    let trader = Trader::new(&coins, &[]);
    trader.server.strike(ALWAYS, Fault::Status(418));
    assert_eq!(errors(&trader.fetch()).matches("Try again in 2 minutes").count(), 2);
    assert_eq!(trader.server.seen().len(), 1);

    // Tiingo's limit falls between two symbols, and may come with any status.
    let trader = Trader::new(&["AAA", "BBB", "CCC"].map(swing).concat(), &[Provider::Tiingo]);
    trader.server.strike(1..9, Fault::Body(r#"{"detail":"Error: You have run over your hourly request allocation."}"#));
    assert_eq!(errors(&trader.fetch()).matches("in an hour").count(), 2);
    assert_eq!(trader.server.seen().len(), 2);
    let left: Vec<String> = trader.plan().requests.into_iter().map(|request| request.symbol).collect();
    assert_eq!(left, ["BBB", "CCC"]);
}

#[test]
fn whole_pages_outlast_a_cut_or_a_cancel_and_the_rest_follows() {
    for (provider, symbol, kept) in [(Provider::Binance, "BTC-USD", 2000), (Provider::Alpaca, "AAA", 1500)] {
        let unbroken = Trader::of(provider);
        unbroken.fetch_all();
        for fault in [Fault::Cut, Fault::Hang] {
            let trader = Trader::of(provider);
            trader.server.strike(2..99, fault);
            let outcomes = if fault == Fault::Hang { trader.fetch_until(3) } else { trader.fetch() };
            assert_eq!((outcomes[0].new, outcomes[0].is_cancelled), (kept, fault == Fault::Hang));
            assert_eq!(trader.prices(symbol).series.count(), kept);
            trader.fetch_all();
            assert!(trader.prices(symbol).series.bars() == unbroken.prices(symbol).series.bars());
        }
    }
}

#[test]
fn a_cancel_ends_a_silence_or_a_wait() {
    for provider in Provider::ALL {
        for fault in [Fault::Hang, Fault::Limit(80)] {
            if provider != Provider::Tiingo || fault == Fault::Hang {
                let trader = Trader::of(provider);
                trader.server.strike(ALWAYS, fault);
                assert!(trader.fetch_until(1)[0].is_cancelled && trader.has_nothing(), "{provider:?} {fault:?}");
                assert_eq!(trader.server.seen().len(), 1);
            }
        }
    }
}

#[test]
fn nonsense_is_refused() {
    let cases = [
        (Provider::Alpaca, 1, r#"{"bars":[],"next_page_token":"again"}"#, "never end"),
        (Provider::Alpaca, 0, r#"{"message":"hello"}"#, "documented format"),
        (
            Provider::Alpaca,
            0,
            r#"{"corporate_actions":{"reverse_splits":[{"ex_date":"2024-02-06","new_rate":1,"old_rate":0}]}}"#,
            "no possible ratio",
        ),
        (Provider::Binance, 1, r#"[[1706832000000,"1","1","1","1","1"]]"#, "out of order"),
        (Provider::Binance, 0, r#"[[1706832000000,"1","1","1","NaN","1"]]"#, "lacks its time or a price"),
        (Provider::Ecb, 0, "Date,USD,\n", "not a table of rates"),
    ];
    for (provider, first, body, cause) in cases {
        let trader = Trader::of(provider);
        trader.server.strike(first..99, Fault::Body(body));
        let error = errors(&trader.fetch());
        assert!(error.contains(cause) && trader.has_nothing(), "{body}: {error}");
    }
}
