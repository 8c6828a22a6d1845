//! Exports of several brokers that name no account.

use super::{SCHWAB, assert_money};
use crate::{command_line, support::Folder};

const REVOLUT: &str = "Date,Ticker,Type,Quantity,Price per share,Total Amount,Currency,FX Rate\n";

/// Each export's rows follow its headers.
fn brokers(schwab: &str, revolut: &str) -> Folder {
    let folder = Folder::new();
    folder.write("schwab.csv", format!("{SCHWAB}{schwab}"));
    folder.write("revolut.csv", format!("{REVOLUT}{revolut}"));
    folder
}

const BOUGHT_AT_10: &str = "03/01/2024,Buy,AAA,AAA,10,$10.00,,-$100.00\n";
const FROM_50_TO_51: &str = "2024-03-04T15:30:10Z,AAA,BUY - MARKET,10,$50,$500,USD,1
2024-03-05T15:30:10Z,AAA,SELL - MARKET,10,$51,$510,USD,1
";

#[test]
fn a_sale_at_one_broker_closes_nothing_at_another() {
    let folder = brokers(BOUGHT_AT_10, FROM_50_TO_51);
    let total = &command_line::json(&folder, "account schwab.csv revolut.csv")["total"];
    assert_money(&total["net_profit"], 10.0);
    assert_eq!([&total["round_trips"], &total["open_round_trips"]], [1, 1]);
    let at_revolut = &command_line::json(&folder, "account schwab.csv revolut.csv --account Revolut")["total"];
    assert_eq!(at_revolut["open_round_trips"], 0);
}

#[test]
fn like_rows_of_two_brokers_both_count() {
    let folder = brokers(
        &format!("{BOUGHT_AT_10}01/02/2024,MoneyLink Transfer,,Tfr,,,,$500.00\n"),
        "2024-01-02T08:00:00Z,,CASH TOP-UP,,,$500,USD,1\n2024-03-01T15:30:10Z,AAA,BUY - MARKET,10,$10,$100,USD,1\n",
    );
    let total = &command_line::json(&folder, "account schwab.csv revolut.csv")["total"];
    assert_money(&total["deposits"], 1000.0);
    assert_eq!(total["open_round_trips"], 2);
}

#[test]
fn a_split_is_counted_from_the_holding_of_the_broker_that_books_it() {
    let folder = brokers(
        &format!("06/10/2024,Stock Split,AAA,AAA,90,$1.00,,\n{BOUGHT_AT_10}"),
        "2024-03-04T15:30:10Z,AAA,BUY - MARKET,5,$10,$50,USD,1\n2024-07-01T15:30:10Z,AAA,SELL - MARKET,50,$2,$100,USD,1\n",
    );
    assert_money(&command_line::json(&folder, "account schwab.csv revolut.csv")["total"]["net_profit"], 50.0);
}

#[test]
fn a_list_of_older_purchases_stays_with_its_broker() {
    let folder = brokers("03/01/2024,Sell,BBB,BBB,10,$30.00,,$300.00\n", FROM_50_TO_51);
    folder.write("older.csv", "date,symbol,side,quantity,price\n2020-01-06,BBB,buy,10,20\n2020-01-06,AAA,buy,10,1\n");
    let account = command_line::json(&folder, "account revolut.csv schwab.csv older.csv");
    assert_money(&account["total"]["net_profit"], 100.0 + 500.0);
    assert!(account["warnings"].to_string().contains("taken for one account"), "{account}");
}

#[test]
fn a_fill_keeps_its_key_when_another_broker_joins_the_record() {
    let folder = brokers(BOUGHT_AT_10, FROM_50_TO_51);
    let first_fill = |names: &[&str]| {
        let trades = names.iter().map(|name| hindsight::import::Source::file(folder.path(name))).collect();
        crate::support::load(&hindsight::engine::Inputs { trades, ..Default::default() }).trades.fills[0].clone()
    };
    let (alone, beside) = (first_fill(&["schwab.csv"]), first_fill(&["schwab.csv", "revolut.csv"]));
    assert_eq!((&*alone.account, &*beside.account), ("", "Charles Schwab"));
    assert_eq!(alone.key(), beside.key());
}

#[test]
fn one_ticker_in_two_currencies_is_two_symbols() {
    let in_euros = FROM_50_TO_51.replace('$', "€").replace("USD", "EUR");
    let in_dollars = format!("03/06/2024,Sell,AAA,AAA,10,$13.00,,$130.00\n{BOUGHT_AT_10}");
    let folder = brokers(&in_dollars, &in_euros);
    let account = command_line::json(&folder, "account schwab.csv revolut.csv --currency USD");
    assert_eq!([&account["symbols"][0]["symbol"], &account["symbols"][1]["symbol"]], ["AAA", "AAA (EUR)"]);
    assert_money(&account["symbols"][1]["net_profit"], 10.0);
    assert_money(&account["total"]["by_currency"][0]["net_profit"], 30.0);
    assert_money(&account["total"]["by_currency"][1]["net_profit"], 10.0);
}

#[test]
fn a_purchase_in_euros_is_not_set_against_a_sale_in_dollars_without_a_rate() {
    let export = "date,symbol,side,quantity,price,currency
2025-05-12,AAA,buy,1,100,EUR
2025-05-13,AAA,sell,1,120,USD
";
    let (_, account, said) = super::try_account(export, "--currency USD");
    assert!(account["total"]["net_profit"].is_null() && !account["total"].to_string().contains(":20"), "{account}");
    assert!(said.contains("several currencies"), "{said}");
}

#[test]
fn a_proposed_split_gives_way_to_the_real_ones() {
    let rows = "07/01/2024,Sell,AAA,AAA,400,$1.00,,$400.00
06/10/2024,Stock Split,AAA,AAA,360,$1.00,,
04/10/2024,Stock Split,AAA,AAA,30,$1.00,,
";
    assert_money(
        &super::account(&format!("{SCHWAB}{rows}{BOUGHT_AT_10}"), "--split 2024-03-02=40")["total"]["net_profit"],
        300.0,
    );
}

#[test]
fn a_position_in_the_index_itself_matches_it_in_any_currency() {
    let folder = Folder::new();
    let export =
        "date,symbol,side,quantity,price,currency\n2025-05-12,SPY,buy,10,100,USD\n2025-05-13,SPY,sell,10,110,USD\n";
    folder.write("export.csv", export);
    folder.write("SPY.csv", "date,close\n2025-05-12,100\n2025-05-13,110\n");
    folder.write("EURUSD.csv", "date,close\n2025-05-12,1.0\n2025-05-13,1.25\n");
    let account =
        command_line::json(&folder, "account export.csv --currency EUR --rates EURUSD.csv --benchmark SPY.csv");
    assert_money(&account["total"]["net_profit"], -120.0);
    assert_money(&account["total"]["benchmark_profit"], -120.0);
}

const ROBINHOOD: &str = "Activity Date,Process Date,Settle Date,Instrument,Description,Trans Code,Quantity,Price,Amount
3/1/2024,3/1/2024,3/4/2024,AAA,AAA,Buy,10,$10.00,($100.00)
";
const SOLD_AT_13: &str = "03/11/2024,Sell,AAA,AAA,10,$13.00,,$130.00\n";

fn run_all(folder: &Folder, commands: &[&str]) {
    for command in commands {
        let (status, _, said) = command_line::run(folder, command);
        assert_eq!(status, 0, "{command}: {said}");
    }
}

#[test]
fn shares_that_moved_between_brokers_keep_their_cost() {
    let folder = brokers(&format!("{SOLD_AT_13}03/06/2024,Security Transfer,AAA,AAA,10,,,\n"), "");
    folder.write("robinhood.csv", format!("{ROBINHOOD}3/5/2024,3/5/2024,3/5/2024,AAA,AAA,ACATO,10S,,\n"));
    assert_money(&command_line::json(&folder, "account robinhood.csv schwab.csv")["total"]["net_profit"], 30.0);
}

#[test]
fn an_opening_holding_is_that_of_the_broker_that_lacks_it() {
    let folder = brokers(SOLD_AT_13, FROM_50_TO_51);
    let account = command_line::json(&folder, "account revolut.csv schwab.csv --opening-holding 10");
    assert_money(&account["total"]["net_profit"], 10.0);
    assert!(!account["warnings"].to_string().contains("no earlier opening"), "{account}");
}

#[test]
fn an_opening_holding_is_shared_among_the_brokers_that_lack_it() {
    let folder =
        brokers(SOLD_AT_13, &format!("2024-03-01T15:30:10Z,AAA,SELL - MARKET,5,$50,$250,USD,1\n{FROM_50_TO_51}"));
    let account = command_line::json(&folder, "account revolut.csv schwab.csv --opening-holding 15");
    assert_money(&account["total"]["net_profit"], 10.0);
    assert!(!account["warnings"].to_string().contains("no earlier opening"), "{account}");
}

#[test]
fn a_correction_changes_one_brokers_fill() {
    let folder = brokers(&format!("{SOLD_AT_13}{BOUGHT_AT_10}"), "");
    folder.write("robinhood.csv", format!("{ROBINHOOD}3/5/2024,3/5/2024,3/6/2024,AAA,AAA,Sell,10,$11.00,$110.00\n"));
    run_all(&folder, &["journal add robinhood.csv schwab.csv", "journal correct AAA 2024-03-01 --nth 1 --price 9"]);
    assert_money(&command_line::json(&folder, "account")["total"]["net_profit"], 50.0);
}

#[test]
fn a_fill_by_hand_joins_its_brokers_listing() {
    let folder = brokers(BOUGHT_AT_10, "2024-03-04T15:30:10Z,AAA,BUY - MARKET,10,€50,€500,EUR,1\n");
    run_all(
        &folder,
        &["journal add schwab.csv revolut.csv", "journal enter 2024-03-08 sell 10 AAA 57 --account Revolut"],
    );
    let symbols = &command_line::json(&folder, "account")["symbols"];
    assert_eq!(symbols[1]["symbol"], "AAA (EUR)");
    assert_money(&symbols[1]["net_profit"], 70.0);
}

#[test]
fn a_stated_split_stands_before_a_pair_of_rows_for_more_shares_than_were_bought() {
    let rows = "07/01/2024,Sell,AAA,AAA,80,$2.00,,$160.00
06/10/2024,Stock Split,AAA,AAA,80,,,
06/10/2024,Stock Split,AAA,AAA,-40,,,
";
    let account = super::account(&format!("{SCHWAB}{rows}{BOUGHT_AT_10}"), "--split 2024-04-02=4");
    assert_money(&account["total"]["net_profit"], 60.0);
}

#[test]
fn two_brokers_together_make_the_sum_of_what_each_makes() {
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..10 {
        let mut rows = [String::new(), String::new()];
        let mut held = [0, 0];
        for day in 1..=28 {
            for broker in 0..2 {
                let is_sale = held[broker] > 0 && random.bool();
                let quantity = random.i32(1..=if is_sale { held[broker] } else { 3 });
                held[broker] += if is_sale { -quantity } else { quantity };
                let price = random.i32(10..13);
                let (side, value) = (if is_sale { "Sell" } else { "Buy" }, quantity * price);
                let amount = if is_sale { value } else { -value };
                rows[broker] += &match broker {
                    0 => format!("03/{day:02}/2024,{side},AAA,AAA,{quantity},${price},,{amount}\n"),
                    _ => format!("2024-03-{day:02}T15:30:10Z,AAA,{side} - MARKET,{quantity},${price},${value},USD,1\n"),
                };
            }
        }
        let folder = brokers(&rows[0], &rows[1]);
        let total =
            |files: &str| command_line::json(&folder, &format!("account {files}"))["total"]["net_profit"].clone();
        let sum = total("schwab.csv").as_f64().unwrap() + total("revolut.csv").as_f64().unwrap();
        assert_money(&total("schwab.csv revolut.csv"), sum);
        assert_money(&total("revolut.csv schwab.csv"), sum);
    }
}
