//! The account's currency, and the rates to it.

use hindsight::{account::Rates, market::Currency};

use super::{assert_made, assert_money, try_account};
use crate::{command_line, support::Folder};

const TWO_CURRENCIES: &str = "date,symbol,side,quantity,price,currency
2025-05-13,KO,buy,10,70,USD
2025-05-13,SAP,buy,10,200,EUR
2025-05-14,KO,sell,5,71,USD
2025-05-14,KO,sell,5,73,USD
2025-05-15,SAP,sell,10,210,EUR
";

#[test]
fn unlike_currencies_are_never_added() {
    let (_, account, said) = try_account(TWO_CURRENCIES, "");
    assert!(account["total"]["net_profit"].is_null() && said.contains("--rates"), "{said}");
    let totals = &account["total"]["by_currency"];
    assert_eq!([&totals[0]["currency"], &totals[1]["currency"]], ["USD", "EUR"]);
    assert_money(&totals[0]["net_profit"], 20.0);
    assert_money(&totals[1]["net_profit"], 100.0);
}

#[test]
fn each_fill_is_converted_at_the_rate_of_its_day() {
    let folder = Folder::new();
    folder.write("export.csv", TWO_CURRENCIES);
    folder.write("EURUSD.csv", "date,close\n2025-05-12,1.10\n2025-05-15,1.20\n2025-05-16,9\n");
    folder.write("ecb.csv", "Date,USD,JPY,\n2025-05-15,1.20,160,\n2025-05-12,1.10,150,\n");
    for rates in ["EURUSD.csv", "ecb.csv"] {
        let account = command_line::json(&folder, &format!("account export.csv --rates {rates}"));
        assert_money(&account["total"]["net_profit"], 20.0 + 2100.0 * 1.2 - 2000.0 * 1.1);
    }
    let in_euros = command_line::json(&folder, "account export.csv --rates ecb.csv --currency EUR");
    assert_money(&in_euros["total"]["net_profit"], 100.0 + 20.0 / 1.1);
}

#[test]
fn a_files_own_total_gives_its_rate() {
    let export = "Action,Time,Ticker,No. of shares,Price / share,Currency (Price / share),Exchange rate,Total,Currency (Total),Currency conversion fee,Currency (Currency conversion fee)
Market buy,2025-05-13 15:00:00,XYZ,10,50,USD,1.25,400.60,GBP,0.60,GBP
Market sell,2025-05-20 15:00:00,XYZ,10,52,USD,1.30,399.40,GBP,0.60,GBP
";
    let account = assert_made(export, -1.2);
    assert_eq!([&account["total"]["currency"], &account["symbols"][0]["currency"]], ["GBP", "USD"]);
    assert_eq!(account["imports"][0]["check"], "agrees");
}

#[test]
fn stated_profits_give_the_rate_of_each_pair() {
    // The yen's two small profits would also come out of a lot of 1,000, after their commissions.
    let export = "Currency: EUR

Ticket,Open Time,Type,Size,Item,Price,Close Time,Price,Commission,Swap,Profit
1,2025.05.13 10:00:00,buy,0.10,cadjpy,105.100,2025.05.13 11:00:00,105.113,-0.34,0.00,0.98
2,2025.05.13 12:00:00,buy,0.10,cadjpy,105.200,2025.05.13 13:00:00,105.215,-0.34,0.00,1.13
3,2025.05.13 12:00:00,sell,1.00,eurusd,1.12000,2025.05.15 13:00:00,1.11000,-3.50,-4.10,900.90
4,2025.05.14 12:00:00,sell,0.50,eurusd,1.11500,2025.05.14 13:00:00,1.11600,-1.75,0.00,-44.80
";
    let account = assert_made(export, 2.11 - 0.68 + 900.9 - 7.6 - 44.8 - 1.75);
    assert_eq!([&account["total"]["currency"], &account["symbols"][0]["currency"]], ["EUR", "JPY"]);
    assert!(account["symbols"][0]["gross_profit"].as_f64().unwrap() > 250.0);
}

#[test]
fn the_latest_rate_is_taken_whichever_way_up_it_is_quoted() {
    let mut rates = Rates::default();
    rates.add(Currency::USD, Currency::EUR, 10, 0.9);
    rates.add(Currency::EUR, Currency::USD, 12, 1.25);
    let on = |day| rates.on(day, Currency::USD, Currency::EUR);
    assert_eq!([9, 11, 12, 19, 20].map(on), [None, Some(0.9), Some(0.8), Some(0.8), None]);
}
