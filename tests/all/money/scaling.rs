//! Round trips that are added to, or sold in parts.

use hindsight::{
    account::{Figures, Filter, Grouping, Selection},
    engine::{Account, AccountRequest, Engine, Inputs},
    market::DateRange,
    progress::Progress,
    report::{account::group_name, plan_of, r_multiple},
    review::Record,
};

use super::{account, assert_money};
use crate::{
    command_line,
    support::{Folder, assert_near, load},
};

const HEADER: &str = "date,symbol,side,quantity,price,stop loss\n";

pub(super) fn selection(export: &str, dates: DateRange) -> Selection {
    let folder = Folder::new();
    let loaded = load(&Inputs { trades: vec![folder.source("export.csv", export)], ..Inputs::default() });
    let account = Account::new(&Engine::default(), &loaded, &AccountRequest::default(), &Progress::default()).unwrap();
    Selection::new(account.pool, Filter { dates, ..Filter::default() }, &Default::default())
}

fn dates(from: &str, to: &str) -> DateRange {
    DateRange { from: from.parse().ok(), to: to.parse().ok() }
}

/// AAA realises 40 in May and −30 in June. BBB realises 12 in June, and is still held.
const PARTS: &str = "time,symbol,side,quantity,price
2025-05-12 10:00,AAA,buy,10,100
2025-05-13 10:00,AAA,sell,4,110
2025-05-14 11:00,BBB,buy,5,50
2025-06-02 10:00,AAA,sell,6,95
2025-06-03 10:00,BBB,sell,2,56
2025-06-04 10:00,BBB,buy,20,40
";

#[test]
fn every_breakdown_adds_up_to_the_net_result() {
    for (dates, net_profit) in
        [(dates("", ""), 22.0), (dates("2025-06-01", ""), -18.0), (dates("", "2025-05-31"), 40.0)]
    {
        let selection = selection(PARTS, dates);
        let figures = Figures::new(&selection);
        assert_near(figures.own.net_profit, net_profit);
        for grouping in Grouping::ALL {
            let groups = grouping.groups(&selection);
            assert_near(groups.iter().map(|group| group.net_profit).sum(), net_profit);
            assert_eq!(groups.iter().map(|group| group.count).sum::<usize>(), figures.round_trips, "{grouping:?}");
        }
    }
    let months = Grouping::Month.groups(&selection(PARTS, DateRange::default()));
    assert_eq!(months.iter().map(|month| (month.count, month.net_profit)).collect::<Vec<_>>(), [(0, 40.0), (1, -18.0)]);
}

#[test]
fn a_round_trip_that_the_dates_cut_is_as_it_stood_at_their_end() {
    let selection = selection(PARTS, dates("", "2025-05-31"));
    let [closed_later, added_to_later] = &selection.trades[..] else { panic!("{:?}", selection.trades) };
    assert!(!closed_later.is_closed());
    assert_eq!((closed_later.net_profit, closed_later.close_price), (40.0, Some(110.0)));
    assert_eq!((added_to_later.quantity, added_to_later.open_price, added_to_later.stake), (5.0, 50.0, 250.0));
    assert_eq!((added_to_later.net_profit, added_to_later.close_price), (0.0, None));
}

#[test]
fn a_loss_has_a_negative_return() {
    let rows = "2025-05-12,AAA,buy,100,20,\n2025-05-13,AAA,buy,100,10,\n2025-05-14,AAA,sell,200,14.5,\n";
    assert_near(selection(&format!("{HEADER}{rows}"), DateRange::default()).trades[0].net_return, -100.0 / 3000.0);
}

#[test]
fn leaving_at_the_average_entry_is_neither_a_win_nor_a_loss() {
    let scratch = "2025-05-12,AAA,buy,100,10.10,\n2025-05-12,AAA,buy,100,10.30,\n2025-05-13,AAA,sell,200,10.20,\n";
    let win = "2025-05-14,AAA,buy,100,10,\n2025-05-15,AAA,sell,100,11,\n";
    let total = &account(&format!("{HEADER}{scratch}{win}"), "")["total"];
    assert!(total["profit_factor"].is_null() && total["average_loss"].is_null(), "{total}");
    assert_money(&total["average_win"], 100.0);
}

#[test]
fn adding_beyond_the_stop_does_not_shrink_the_planned_risk() {
    for (added_at, r) in [(99.0, -900.0 / 300.0), (96.1, -610.0 / 200.0), (95.0, -500.0 / 200.0)] {
        let rows =
            format!("2025-05-12,AAA,buy,100,100,98\n2025-05-13,AAA,buy,100,{added_at},\n2025-05-14,AAA,sell,200,95,\n");
        assert_money(&account(&format!("{HEADER}{rows}"), "")["total"]["average_r"], r);
    }
}

#[test]
fn options_do_not_set_the_usual_size_of_their_shares() {
    let mut export = String::from(HEADER);
    for day in 12..15 {
        export += &format!("2025-05-{day},ABC250620C00040000,buy,1,2,\n2025-05-{day},ABC250620C00040000,sell,1,3,\n");
    }
    export += "2025-05-15,ABC,buy,100,40,\n2025-05-16,ABC,sell,100,41,\n";
    let sizes = Grouping::Size.groups(&selection(&export, DateRange::default()));
    assert_eq!(sizes.iter().map(|group| group_name(&group.key)).collect::<Vec<_>>(), ["Usual"]);
}

/// Two lots are bought within the prices, and sold after they end.
fn exits(options: &str) -> serde_json::Value {
    let folder = Folder::new();
    let rows = "2025-05-12,AAA,buy,100,100,98\n2025-05-13,AAA,buy,100,99,\n2025-05-20,AAA,sell,200,120,\n";
    folder.write("export.csv", format!("{HEADER}{rows}"));
    let bars = "2025-05-12,99.5,101,99,100\n2025-05-13,99.5,100,96,97\n2025-05-14,97,98,94,95\n";
    folder.write("AAA.csv", format!("date,open,high,low,close\n{bars}"));
    command_line::json(&folder, &format!("exits export.csv --prices AAA.csv {options}"))
}

#[test]
fn a_stop_of_one_r_is_the_planned_stop_whatever_is_added_later() {
    assert_money(&exits("--stop 1R")["positions"][0]["close_price"], 98.0);
}

#[test]
fn an_exit_after_the_prices_end_is_told_of() {
    let exits = exits("--stop 50%");
    assert_eq!(exits["outlasting_prices"], 1);
    assert!(exits["warnings"].to_string().contains("The prices end before you closed 1 round trip"), "{exits}");
}

#[test]
fn the_review_gives_a_scaled_round_trip_the_accounts_return_and_r() {
    let folder = Folder::new();
    let rows = "2025-05-12,AAA,buy,100,20,18\n2025-05-13,AAA,buy,100,10,\n2025-05-14,AAA,sell,200,14.5,\n";
    let inputs = Inputs {
        prices: Some(folder.source("AAA.csv", "date,close\n2025-05-12,20\n2025-05-13,10\n2025-05-14,14.5\n")),
        trades: vec![folder.source("export.csv", format!("{HEADER}{rows}"))],
        ..Inputs::default()
    };
    let loaded = load(&inputs);
    let series = loaded.series.clone().unwrap();
    let record = Record::new(loaded.placed.clone().unwrap(), &series, 0..3);
    let plan = plan_of(&record, &record.trips[0], &Default::default());
    assert_near(r_multiple(&record, &record.trips[0], plan, -100.0).unwrap(), -0.5);

    let review = command_line::json(&folder, "review AAA.csv --trades export.csv");
    assert_money(&review["round_trips"][0]["net_return"], -100.0 / 3000.0);
}
