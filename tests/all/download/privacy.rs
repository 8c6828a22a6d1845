//! What is sent, and to whom.

use std::{
    collections::BTreeSet,
    process::{Command, Output},
};

use hindsight::download::{Access, Credential, Failure, Provider};
use serde_json::Value;

use super::{
    ALWAYS, IN_EUROS, Trader, assert_no_key, errors, scalp,
    server::{Fault, Server, TOKEN},
    swing,
};

/// The exit status, and all that was printed.
fn printed(command: &mut Command) -> (i32, String) {
    let Output { status, stdout, stderr } = command.output().unwrap();
    let all = [stdout, stderr].concat();
    assert_no_key(&all);
    (status.code().unwrap(), String::from_utf8(all).unwrap())
}

#[test]
fn only_symbols_and_dates_are_sent_and_each_key_to_its_own_source() {
    let fills =
        [swing("BRK.B"), scalp("AAA", "AAA", "2024-02-07"), scalp("BTC-USD", "BTCUSDT", "2024-02-07"), IN_EUROS.into()];
    let trader = Trader::new(&fills.concat(), &Provider::ALL);
    trader.fetch_all();
    let mut parameters = BTreeSet::new();
    for request in trader.server.seen() {
        assert_no_key(format!("{} {:?}", request.path, request.query).as_bytes());
        assert!(request.headers["user-agent"].starts_with("Hindsight/"));
        assert_eq!(request.headers.contains_key("authorization"), request.path == "/tiingo/daily/BRK-B/prices");
        assert_eq!(request.headers.contains_key("apca-api-secret-key"), request.path.starts_with("/v"));
        parameters.extend(request.query.into_keys());
    }
    assert_eq!(
        Vec::from_iter(parameters).join(" "),
        "adjustment end endDate endTime feed interval limit page_token start startDate startTime symbol symbols timeframe types"
    );
}

#[test]
fn a_test_has_no_address_but_those_on_loopback() {
    // These only look addresses up. The first is what a program that a test starts would inherit.
    let inherited = Access::from_variables(|name| std::env::var(name).ok().filter(|_| !name.starts_with("HINDSIGHT")));
    let offline = Access::from_variables(|name| (name == "HINDSIGHT_OFFLINE").then(|| "1".into()));
    for access in [inherited, offline, Access::default()] {
        assert!(Provider::ALL.iter().all(|provider| access.host(*provider) == Err(Failure::SwitchedOff)));
    }
    let own = Access::from_variables(|_| None).host(Provider::Tiingo);
    assert_eq!(own.as_deref(), Ok("api.tiingo.com"));
    let plain = Access::from_variables(|name| name.ends_with("_URL").then(|| "http://prices.invalid".into()));
    assert_eq!(plain.host(Provider::Tiingo), Err(Failure::BadAddress("HINDSIGHT_TIINGO_URL")));
}

#[test]
fn a_key_that_cannot_be_a_header_is_not_sent() {
    let mut trader = Trader::of(Provider::Tiingo);
    trader.access.set_key(Credential::TiingoToken, &format!("{TOKEN}\nmore"));
    assert!(errors(&trader.fetch()).contains("characters that no key has") && trader.server.seen().is_empty());
}

#[test]
fn the_command_shows_before_it_sends_and_passes_a_proxy_by() {
    let keyed = &[Provider::Tiingo];
    let trader = Trader::new(&[swing("AAA"), swing("BBB"), IN_EUROS.into()].concat(), keyed);
    let (status, plan) = printed(&mut trader.command("prices fetch --dry-run", keyed));
    assert!(
        status == 0 && plan.contains("Tiingo, at 127.0.0.1: 2 requests") && plan.contains("2023-04-07 to 2024-06-01"),
        "{plan}"
    );
    assert!(
        plan.contains("None of the sources has SAP.DE.") && plan.contains("('SAP.DE','SAP.DE','2023-04-07',"),
        "{plan}"
    );
    assert!(trader.server.seen().is_empty() && trader.has_nothing());

    trader.server.strike(ALWAYS, Fault::BadKey);
    let (status, refusal) = printed(&mut trader.command("prices fetch aaa bbb", keyed));
    assert!(
        status == 1 && refusal.contains("AAA, BBB: Tiingo refused the key") && refusal.contains("[key]"),
        "{refusal}"
    );

    trader.server.mend();
    let proxy = Server::start();
    let proxies = ["ALL_PROXY", "HTTP_PROXY", "http_proxy"].map(|name| (name, proxy.address()));
    let mut command = trader.command("prices fetch --json", keyed);
    let (status, json) = printed(command.envs(proxies).env_remove("NO_PROXY").env_remove("no_proxy"));
    assert!(status == 0 && proxy.seen().is_empty(), "{json}");
    assert_eq!(serde_json::from_str::<Value>(&json).unwrap()["results"].as_array().unwrap().len(), 3);

    let line = "prices fetch SPY --from 2024-01-08 --to 2024-01-12";
    assert!(printed(&mut trader.command(line, keyed)).1.contains("Added 5 bars for 1 symbol."));
    assert!(printed(&mut trader.command(line, keyed)).1.contains("has all the prices"));
    assert_eq!(printed(&mut trader.command("prices fetch --interval 7m", keyed)).0, 2);
}
