//! The account's figures, and its filter.

use hindsight::{
    account::{Figures, Filter, Selection},
    chart::account::Curve,
    engine::{Account, AccountRequest, Engine, Inputs},
    progress::Progress,
};
use serde_json::{Value, json};

use crate::{
    command_line,
    support::{Folder, assert_near, load},
};

const EXPORT: &str = "date,account,symbol,side,quantity,price,fee
2025-05-12,Cash,AAA,buy,10,100,1
2025-05-13,Cash,AAA,sell,4,110,1
2025-05-13,Margin,BBB,sell short,5,50,1
2025-05-14,Cash,AAA,sell,6,95,1
2025-05-15,Margin,BBB,buy to cover,5,54,1
2025-05-15,Cash,AAA,buy,3,101,1
";

fn account(options: &str) -> Value {
    let folder = Folder::new();
    folder.write("export.csv", EXPORT);
    folder.write(
        "prices/AAA.csv",
        "date,close\n2025-05-12,100\n2025-05-13,110\n2025-05-14,95\n2025-05-15,101\n2025-05-16,104\n",
    );
    folder.write("index.csv", "date,close\n2025-05-12,200\n2025-05-13,202\n2025-05-14,204\n2025-05-15,202\n");
    command_line::json(&folder, &format!("account export.csv {options}"))
}

#[track_caller]
fn assert_figures(account: &Value, wanted: &[(&str, f64)]) {
    for (name, figure) in wanted {
        assert_near(account["total"][name].as_f64().unwrap_or(f64::NAN), *figure);
    }
}

#[test]
fn figures_are_in_money_and_by_round_trip() {
    let account = account("--prices prices --benchmark index.csv");
    let by_trip = [("round_trips", 2.0), ("open_round_trips", 1.0), ("win_rate", 0.5), ("profit_factor", 7.0 / 22.0)];
    assert_figures(&account, &by_trip);
    // The running result is 38.60, 7 and −15.
    assert_figures(&account, &[("net_profit", -15.0), ("fees", 6.0), ("max_drawdown", 53.6)]);
    assert_figures(&account, &[("open_profit", 9.0), ("benchmark_profit", 400.0 * 0.01 + 600.0 * 0.02)]);
    let dates: Vec<&Value> = account["days"].as_array().unwrap().iter().map(|day| &day["date"]).collect();
    assert_eq!(dates, [&json!("2025-05-13"), &json!("2025-05-14"), &json!("2025-05-15")]);
}

#[test]
fn the_filter_selects_what_closed_and_matching_sees_everything() {
    assert_figures(&account("--from 2025-05-14 --to 2025-05-14"), &[("net_profit", -31.6), ("round_trips", 1.0)]);
    assert_figures(
        &account("--to 2025-05-13"),
        &[("net_profit", 38.6), ("round_trips", 0.0), ("open_round_trips", 2.0)],
    );
    for options in ["--account margin", "--side short", "--symbol BBB"] {
        let account = account(options);
        assert_figures(&account, &[("net_profit", -22.0), ("fees", 2.0), ("win_rate", 0.0)]);
        assert_eq!(account["symbols"].as_array().unwrap().len(), 1, "{options}");
    }
}

#[test]
fn a_futures_evening_belongs_to_the_next_day_unless_the_clock_is_another_countrys() {
    let days = |first: &str, second: &str| {
        let folder = Folder::new();
        folder.write(
            "export.csv",
            format!(
                "time,symbol,side,quantity,price\n{first} 19:00,MESM5,buy,1,5600\n{second} 19:30,MESM5,sell,1,5601\n"
            ),
        );
        command_line::json(&folder, "account export.csv")["days"][0]["date"].clone()
    };
    assert_eq!(days("2025-05-11", "2025-05-11"), "2025-05-12");
    assert_eq!(days("2025-05-16", "2025-05-16"), "2025-05-16");
}

#[test]
fn a_holding_with_no_price_has_no_open_result() {
    assert!(account("")["total"]["open_profit"].is_null());
}

#[test]
fn deposits_do_not_count_as_a_return() {
    let folder = Folder::new();
    let export = "date,symbol,type,quantity,price,amount
2025-05-12,,Deposit,,,1000
2025-05-12,AAA,Buy,10,100,-1000
2025-05-13,AAA,Sell,10,110,1100
2025-05-14,,Deposit,,,900
2025-05-14,AAA,Buy,10,100,-1000
2025-05-15,AAA,Sell,10,90,900
";
    folder.write("export.csv", export);
    assert_figures(&command_line::json(&folder, "account export.csv"), &[("time_weighted_return", 1.1 * 0.95 - 1.0)]);
}

#[test]
fn the_legs_of_a_spread_make_one_step_of_the_curve_and_no_drawdown() {
    let export = "time,symbol,side,quantity,price
2025-05-12 10:00,AAA,buy,1,100
2025-05-12 10:00,BBB,buy,1,100
2025-05-12 10:00,CCC,buy,1,100
2025-05-12 11:00,AAA,sell,1,70
2025-05-12 11:00,BBB,sell,1,140
2025-05-12 12:00,CCC,sell,1,96
";
    let folder = Folder::new();
    let loaded = load(&Inputs { trades: vec![folder.source("export.csv", export)], ..Inputs::default() });
    let account = Account::new(&Engine::default(), &loaded, &AccountRequest::default(), &Progress::default()).unwrap();
    let selection = Selection::new(account.pool, Filter::default(), &Default::default());
    let day = "2025-05-12".parse().unwrap();
    assert_eq!(Curve::of("", &selection), Curve::new("", &[(day, 10.0), (day, -4.0)]));
    assert_eq!(Figures::new(&selection).max_drawdown, 4.0);
}

#[test]
fn a_back_adjusted_series_gives_the_same_money_as_the_contracts_own_prices() {
    let money = |offset: f64| {
        let folder = Folder::new();
        let mut prices = String::from("date,open,high,low,close\n");
        for (day, close) in [(4, 5000.0), (5, 5010.0), (6, 5020.0), (7, 5030.0), (8, 5040.0)] {
            let close = close + offset;
            prices += &format!("2024-03-0{day},{},{},{},{close}\n", close - 2.0, close + 4.0, close - 4.0);
        }
        folder.write("ES.csv", prices);
        let fills = "2024-03-04,ESH24,buy,1,5000\n2024-03-06,ESH24,sell,1,5020\n2024-03-07,ESH24,buy,1,5030\n";
        folder.write("export.csv", format!("date,symbol,side,quantity,price\n{fills}"));
        let account = command_line::json(&folder, "account export.csv --prices ES.csv");
        let exits = command_line::json(&folder, "exits export.csv --prices ES.csv --target 12pt");
        let review = "review ES.csv --trades export.csv --min-return 12pt --max-drawdown 20pt --exit enough --cost 0";
        let review = command_line::json(&folder, review);
        let what_if = &review["what_if"]["gross_profit"];
        [&account["total"]["open_profit"], &exits["real_net_profit"], &exits["net_profit"], what_if].map(Value::as_f64)
    };
    assert_eq!(money(0.0), [500.0, 1500.0, 1200.0, 1200.0].map(Some));
    assert_eq!(money(60.0), money(0.0));
}

#[test]
fn a_doubt_about_the_index_is_answered_by_the_option_that_it_names() {
    let folder = Folder::new();
    folder.write("export.csv", "date,symbol,side,quantity,price\n2025-05-12,AAA,buy,1,100\n2025-05-13,AAA,sell,1,99\n");
    folder.write("index.csv", "date;close\n2025-05-12;1,250\n2025-05-13;1,275\n");
    let line = "account export.csv --benchmark index.csv";
    assert!(command_line::run(&folder, line).2.contains("--decimal comma"));
    assert_figures(&command_line::json(&folder, &format!("{line} --decimal comma")), &[("benchmark_profit", 2.0)]);
}

#[test]
fn the_import_options_apply_to_the_accounts_prices() {
    let folder = Folder::new();
    folder.write("export.csv", "date,symbol,side,quantity,price\n2025-05-12,AAA,buy,100,1.25\n");
    folder.write("prices/AAA.csv", "date;close\n2025-05-12;1,250\n2025-05-13;1,275\n");
    for prices in ["prices", "prices/AAA.csv"] {
        let account = command_line::json(&folder, &format!("account export.csv --prices {prices} --decimal comma"));
        assert_figures(&account, &[("open_profit", 2.5)]);
    }
}

#[test]
fn a_split_after_the_last_bar_leaves_the_open_result_whichever_shares_the_bars_are_in() {
    let folder = Folder::new();
    folder.write("export.csv", "date,symbol,side,quantity,price\n2025-05-12,AAA,buy,10,1000\n");
    for [first, last] in [[1000, 1100], [100, 110], [500, 550]] {
        folder.write("AAA.csv", format!("date,close\n2025-05-12,{first}\n2025-05-13,{last}\n"));
        let line = "account export.csv --prices AAA.csv --split 2025-06-10=2 --split 2025-09-10=5";
        assert_figures(&command_line::json(&folder, line), &[("open_profit", 1000.0)]);
    }
}
