//! Fills entered and corrected by hand, among exports that spell them in several ways.

use hindsight::engine::Inputs;
use serde_json::json;

use super::{journal_of, net_profit, refusal};
use crate::{
    command_line::{json, output},
    support::{Folder, load},
};

/// Two purchases at one price on one day, and their sale, which made 1,500.
fn export(times: [&str; 3]) -> String {
    let [first, second, sale] = times;
    format!(
        "time,symbol,side,quantity,price\n2021-01-04{first},AAA,buy,100,50\n2021-01-04{second},AAA,buy,200,50\n\
         2021-01-08{sale},AAA,sell,300,55\n"
    )
}

fn with_one_export() -> Folder {
    let folder = Folder::new();
    folder.write("one.csv", export([""; 3]));
    output(&folder, "journal add one.csv");
    folder
}

#[test]
fn a_correction_finds_its_fill_in_every_export_that_counts_it_once() {
    let in_new_york = [" 10:00:15-05:00", " 11:00:20-05:00", " 12:00:30-05:00"];
    for other in [[""; 3], [" 10:00", " 11:00", " 12:00"], [" 15:00:15Z", " 16:00:20Z", " 17:00:30Z"]] {
        for (change, profit) in [("--price 51", 1300.0), ("--time 2021-01-05T09:45", 1500.0)] {
            let folder = Folder::new();
            folder.write("one.csv", export(in_new_york));
            folder.write("other.csv", export(other));
            output(&folder, "journal add one.csv other.csv");
            output(&folder, &format!("journal correct AAA 2021-01-04 --nth 2 {change}"));
            let total = &json(&folder, "account")["total"];
            assert_eq!([&total["net_profit"], &total["open_round_trips"]], [&json!(profit), &json!(0)], "{other:?}");
        }
    }
}

#[test]
fn a_correction_leaves_a_fill_of_another_quantity_alone() {
    let folder = with_one_export();
    output(&folder, "journal enter 2021-01-08 sell 30 AAA 55");
    output(&folder, "journal correct AAA 2021-01-08 --nth 2 --delete");
    assert_eq!(net_profit(&folder), json!(1500.0));

    output(&folder, "journal correct AAA 2021-01-08 --delete");
    assert!(refusal(&folder, "journal enter 2021-01-08 sell 300 AAA 55").contains("--correction 2"));
    output(&folder, "journal enter 2021-01-08 sell 250 AAA 55");
    assert_eq!(net_profit(&folder), json!(1250.0));
}

#[test]
fn removing_a_correction_keeps_the_later_ones_of_that_fill() {
    let folder = with_one_export();
    output(&folder, "journal correct AAA 2021-01-08 --price 56 --quantity 200");
    output(&folder, "journal correct AAA 2021-01-08 --fee 7");
    output(&folder, "journal remove --correction 1");
    assert_eq!(net_profit(&folder), json!(1493.0));
    assert!(refusal(&folder, "journal remove --correction 2").contains("no correction 2"));
}

#[test]
fn a_fill_by_hand_follows_a_change_of_the_clocks_and_changes_no_answers() {
    let folder = Folder::new();
    folder.write("one.csv", "time;symbol;side;quantity;price\n2021-01-04 10:00;AAA;buy;1.000;50\n");
    folder.write("two.csv", "time;symbol;side;quantity;price\n2021-08-04 10:00;AAA;sell;1.000;51\n");
    output(&folder, "journal add one.csv --decimal comma --trades-zone America/New_York");
    output(&folder, "journal enter 2021-07-01T10:00 buy 1 BBB 5");
    output(&folder, "journal add two.csv");
    assert_eq!(net_profit(&folder), json!(1000.0));
    let fills = load(&Inputs::of_journal(&journal_of(&folder)).unwrap()).trades.fills_of("BBB");
    assert_eq!(fills[0].offset, Some(-4 * 3600));
}

#[test]
fn a_fill_is_found_by_its_second() {
    let folder = Folder::new();
    folder.write("one.csv", export([" 10:00:15.250", " 10:00:20.125", " 12:00:30.5"]));
    output(&folder, "journal add one.csv");
    output(&folder, "journal correct AAA 2021-01-04T10:00:20 --price 51");
    assert_eq!(net_profit(&folder), json!(1300.0));
}

#[test]
fn a_fill_that_is_entered_under_an_earlier_ticker_counts_once() {
    let folder = Folder::new();
    let rows = "2021-01-04,OLD,US0000000010,buy,10,50\n2021-01-08,NEW,US0000000010,sell,10,55\n";
    folder.write("one.csv", format!("date,symbol,isin,side,quantity,price\n{rows}"));
    output(&folder, "journal add one.csv");
    output(&folder, "journal enter 2021-01-04 buy 10 old 50");
    let total = &json(&folder, "account")["total"];
    assert_eq!([&total["net_profit"], &total["open_round_trips"]], [&json!(50.0), &json!(0)]);
}
