//! The account's figures with transfers, several accounts and several currencies.

use hindsight::{
    account::{Figures, Selection},
    engine::{Account, Engine, Inputs},
    export::table_csv,
    market::{DateRange, format::typed_price},
    report::account::trades_table,
};

use super::{account, assert_money, scaling::selection};
use crate::{
    command_line,
    support::{Folder, assert_near, load},
};

const GAIN_OF_A_TENTH: &str = "date,symbol,type,quantity,price,amount,currency
2025-05-12,,Deposit,,,1000,USD
2025-05-12,AAA,Buy,10,100,-1000,USD
2025-05-13,AAA,Sell,10,110,1100,USD
";

const IN_EUROS: &str = "2025-05-14,SAP,Buy,1,100,-100,EUR\n2025-05-14,SAP,Sell,1,50,50,EUR\n";

#[test]
fn a_withdrawal_comes_after_the_days_gain() {
    for amount in [900, 1100] {
        let export = format!("{GAIN_OF_A_TENTH}2025-05-13,,Withdrawal,,,-{amount},USD\n");
        assert_money(&account(&export, "")["total"]["time_weighted_return"], 0.1);
    }
}

#[test]
fn a_part_of_the_result_gives_no_return() {
    let total = &account(&format!("{GAIN_OF_A_TENTH}{IN_EUROS}"), "--currency USD")["total"];
    assert!(total["net_profit"].is_null() && total["time_weighted_return"].is_null(), "{total}");
}

#[test]
fn a_holding_with_no_exchange_rate_is_no_open_result_of_zero() {
    let folder = Folder::new();
    folder.write("export.csv", format!("{GAIN_OF_A_TENTH}2025-05-12,SAP,Buy,1,100,-100,EUR\n"));
    folder.write("prices/SAP.csv", "date,close\n2025-05-12,100\n2025-05-13,120\n");
    let total = &command_line::json(&folder, "account export.csv --prices prices --currency USD")["total"];
    assert!(total["open_round_trips"] == 1 && total["open_profit"].is_null(), "{total}");
}

#[test]
fn a_long_and_a_short_of_one_symbol_are_two_holdings() {
    let export = "date,account,symbol,side,quantity,price
2025-05-12,A,AAA,buy,100,100
2025-05-13,B,AAA,sell short,100,96
";
    let holdings = selection(export, DateRange::default()).holdings();
    let held: Vec<(f64, f64)> = holdings.iter().map(|holding| (holding.quantity, holding.open_price)).collect();
    assert_eq!(held, [(100.0, 100.0), (-100.0, 96.0)]);
}

#[test]
fn a_csv_file_names_the_currencies_where_it_has_several() {
    let last_column = |export: &str| -> Vec<String> {
        let selection = selection(export, DateRange::default());
        let mut trades: Vec<_> = selection.trades.iter().chain(&selection.uncounted).collect();
        trades.sort_by_key(|trade| trade.opened_at);
        let mut csv = Vec::new();
        table_csv(&trades_table(&selection, trades, &Default::default()), &mut csv).unwrap();
        String::from_utf8(csv).unwrap().lines().map(|line| line.rsplit(',').next().unwrap().into()).collect()
    };
    assert_eq!(last_column(&format!("{GAIN_OF_A_TENTH}{IN_EUROS}")), ["Currency", "USD", "EUR"]);
    assert_eq!(last_column(GAIN_OF_A_TENTH), ["Closed", "2025-05-13"]);
}

#[test]
fn a_foreign_holding_is_worth_what_selling_it_would_realise() {
    let folder = Folder::new();
    let bought = "date,symbol,side,quantity,price,currency\n2025-05-12,SAP,buy,10,200,EUR\n";
    folder.write("held.csv", bought);
    folder.write("sold.csv", format!("{bought}2025-05-13,SAP,sell,10,220,EUR\n"));
    folder.write("prices/SAP.csv", "date,close\n2025-05-12,200\n2025-05-13,220\n");
    folder.write("EURUSD.csv", "date,close\n2025-05-12,1.0\n2025-05-13,1.1\n");
    for (export, figure) in [("held.csv", "open_profit"), ("sold.csv", "net_profit")] {
        let command = format!("account {export} --prices prices --rates EURUSD.csv --currency USD");
        assert_money(&command_line::json(&folder, &command)["total"][figure], 2200.0 * 1.1 - 2000.0);
    }
}

#[test]
fn a_holding_is_marked_at_the_traded_close_where_the_closes_are_adjusted() {
    let folder = Folder::new();
    folder.write("export.csv", "date,symbol,side,quantity,price\n2025-05-12,AAA,buy,10,100\n");
    let bars = "2025-05-12,100,90\n2025-05-13,110,99\n2025-05-14,100,100\n";
    folder.write("prices/AAA.csv", format!("date,close,adj close\n{bars}"));
    let account = command_line::json(&folder, "account export.csv --prices prices --adjusted --to 2025-05-13");
    assert_money(&account["total"]["open_profit"], 100.0);
}

#[test]
fn the_fee_of_a_reversal_is_shared_between_its_sides() {
    let export = "date,symbol,side,quantity,price,fee
2025-05-12,AAA,buy,100,10,1
2025-05-13,AAA,sell,400,11,8
2025-05-14,AAA,buy,300,12,3
";
    for (options, fees) in [("--side long", 3.0), ("--side short", 9.0), ("", 12.0)] {
        assert_money(&account(export, &format!("--may-short {options}"))["total"]["fees"], fees);
    }
}

#[test]
fn an_inverse_contract_stays_one_in_a_table_of_fills() {
    let fills = "time,symbol,side,quantity,price,multiplier,currency
2025-05-12 10:00,XBTUSD,buy,1000,40000,1,BTC
2025-05-12 11:00,XBTUSD,sell,1000,50000,1,BTC
";
    assert_money(&account(fills, "")["total"]["net_profit"], 1000.0 / 40000.0 - 1000.0 / 50000.0);
    assert_money(&account(&fills.replace(",BTC", ",USD"), "")["total"]["net_profit"], 1e7);
}

const NAMELESS: &str = "date,side,quantity,price\n2025-05-12,buy,1,100\n2025-05-13,sell,1,103\n";

#[test]
fn an_export_that_names_no_symbol_counts_once_beside_a_chart() {
    let folder = Folder::new();
    let inputs = Inputs {
        prices: Some(folder.source("AAA.csv", "date,close\n2025-05-12,100\n2025-05-13,105\n")),
        trades: vec![folder.source("list.csv", NAMELESS), folder.source("export.csv", GAIN_OF_A_TENTH)],
        ..Inputs::default()
    };
    let account = Account::new(&Engine::default(), &load(&inputs), &Default::default(), &Default::default()).unwrap();
    let selection = Selection::new(account.pool, Default::default(), &Default::default());
    assert_near(Figures::new(&selection).own.net_profit, 103.0);
}

#[test]
fn an_evening_trade_is_booked_on_the_trading_day_that_its_bars_show() {
    let folder = Folder::new();
    let sunday = chrono::NaiveDate::from_ymd_opt(2025, 5, 4).unwrap().and_hms_opt(18, 0, 0).unwrap();
    let mut bars = String::from("time,close\n");
    for hour in (0..24 * 21).filter(|hour| hour % (24 * 7) < 24 * 5 && hour % 24 != 23) {
        bars += &format!("{},100\n", sunday + chrono::Duration::hours(hour));
    }
    folder.write("AAA.csv", bars);
    let rows = "2025-05-11 19:00,AAA,buy,1,100\n2025-05-11 20:00,AAA,sell,1,100.01\n";
    folder.write("export.csv", format!("time,symbol,side,quantity,price\n{rows}"));
    assert_eq!(command_line::json(&folder, "account export.csv --prices AAA.csv")["days"][0]["date"], "2025-05-12");
}

#[test]
fn a_typed_price_is_read_with_either_decimal_mark() {
    for text in ["20582,25", "20,582.25", "20.582,25", "20 582,25", "20582.25"] {
        assert_eq!(typed_price(text, 20600.0), Some(20582.25), "{text}");
    }
    assert_eq!([typed_price("1,085", 1.09), typed_price("1,085", 1100.0)], [Some(1.085), Some(1085.0)]);
}
