//! The journal and the price library.

mod corrections;
mod failures;
mod notes;
mod prices;

use hindsight::{
    engine::{
        Engine, Inputs,
        journal::{Addition, NewFile, add},
    },
    journal::Journal,
};
use proptest::prelude::*;
use serde_json::{Value, json};

use crate::{
    command_line::{json, output, run},
    support::{Folder, load, seeded},
};

const HEADER: &str = "date,symbol,side,quantity,price,fee\n";
/// Two round trips, which made 48 and −22.
const ROWS: [&str; 4] = [
    "2021-01-04,AAA,buy,10,100,1\n",
    "2021-01-06,AAA,sell,10,105,1\n",
    "2021-01-11,BBB,buy,20,50,1\n",
    "2021-01-13,BBB,sell,20,49,1\n",
];

fn with_exports() -> Folder {
    let folder = Folder::new();
    folder.write("early.csv", HEADER.to_string() + &ROWS[..3].concat());
    folder.write("late.csv", HEADER.to_string() + &ROWS[1..].concat());
    folder
}

fn journal_of(folder: &Folder) -> Journal {
    Journal::in_folder(&folder.path("home"))
}

#[track_caller]
fn net_profit(folder: &Folder) -> Value {
    json(folder, "account")["total"]["net_profit"].clone()
}

#[track_caller]
fn refusal(folder: &Folder, line: &str) -> String {
    let (status, _, errors) = run(folder, line);
    assert!([1, 2].contains(&status), "{status}: {errors}");
    errors
}

#[test]
fn looking_makes_no_journal() {
    let folder = with_exports();
    for line in ["account early.csv", "journal list", "journal export"] {
        output(&folder, line);
    }
    assert!(refusal(&folder, "account").contains("journal add"));
    assert!(refusal(&folder, "journal undo").contains("nothing to undo"));
    assert!(refusal(&folder, "journal remove 1").contains("has no imports"));
    assert!(refusal(&folder, "journal add early.csv absent.csv").contains("no such file"));
    assert!(refusal(&folder, "review --symbol AAA").contains("no prices for AAA"));
    assert!(!folder.path("home").exists());
}

#[test]
fn adding_says_what_was_new_and_can_be_undone() {
    let folder = with_exports();
    let counts = |line: &str| {
        let told = &json(&folder, line)["trades"][0];
        json!([told["id"], told["new"], told["already_there"]])
    };
    assert_eq!(counts("journal add late.csv"), json!([1, 3, 0]));
    assert_eq!(counts("journal add early.csv"), json!([2, 1, 2]));
    assert_eq!(counts("journal add late.csv"), json!([1, 0, 3]));
    std::fs::remove_file(folder.path("late.csv")).unwrap();
    assert_eq!(net_profit(&folder), json!(26.0));

    output(&folder, "journal remove 1");
    assert_eq!(net_profit(&folder), json!(48.0));
    assert!(output(&folder, "journal undo").contains("late.csv is back"));
    assert_eq!(net_profit(&folder), json!(26.0));
    assert!(output(&folder, "journal undo").contains("early.csv is no longer"));
    assert_eq!(json(&folder, "journal list")["imports"].as_array().unwrap().len(), 1);
}

proptest! {
    #![proptest_config(seeded(8))]

    #[test]
    fn exports_merge_in_any_order(cuts in prop::collection::vec((0..12_usize, 1..8_usize), 1..5)) {
        let folder = Folder::new();
        let journal = journal_of(&folder);
        let mut days = std::collections::BTreeSet::new();
        for (start, length) in cuts {
            let rows = (start..start + length).map(|day| format!("2021-03-{:02},AAA,buy,1,{},0\n", day + 1, 100 + day));
            let file = NewFile::at(folder.write("week.csv", HEADER.to_string() + &rows.collect::<String>()));
            let added = add(&Engine::default(), &journal, &Addition { files: vec![file], ..Addition::default() }).unwrap();
            prop_assert_eq!(added.trades[0].new, (start..start + length).filter(|day| days.insert(*day)).count());
        }
        let fills = load(&Inputs::of_journal(&journal).unwrap()).trades.fills;
        let prices: Vec<usize> = fills.iter().map(|fill| fill.price.unwrap() as usize - 100).collect();
        prop_assert_eq!(prices, days.into_iter().collect::<Vec<_>>());
    }
}

#[test]
fn answers_serve_the_next_file_of_that_layout() {
    let folder = Folder::new();
    folder.write("one.csv", b"date,symbol,side,quantity,price,r\xe9f\n02/03/2021,AAA,buy,1,10,a\n");
    folder.write("two.csv", b"date,symbol,side,quantity,price,r\xe9f\n04/03/2021,AAA,sell,1,12,b\n");
    refusal(&folder, "journal add one.csv");
    output(&folder, "journal add one.csv --encoding windows-1252 --date-order dmy --multiplier 5");
    assert!(run(&folder, "journal add two.csv").2.contains("answers given earlier"));
    let account = json(&folder, "account");
    assert_eq!((&account["days"][0]["date"], &account["total"]["net_profit"]), (&json!("2021-03-04"), &json!(10.0)));
}

#[test]
fn an_earlier_export_replaces_an_opening_holding() {
    let folder = with_exports();
    output(&folder, "journal add late.csv --opening-holding AAA:10");
    assert!(run(&folder, "journal add early.csv").2.contains("opening holding"));
    assert_eq!(json(&folder, "account")["total"]["open_round_trips"], json!(0));
    output(&folder, "journal undo");
    assert_eq!(journal_of(&folder).answers().unwrap().instruments.get("AAA").opening_holding, 10.0);
}

#[test]
fn a_fill_is_entered_and_corrected_by_hand() {
    let folder = with_exports();
    output(&folder, "journal add early.csv");
    output(&folder, "journal enter 2021-01-13 sell 20 bbb 49 --fee 1");
    assert_eq!(net_profit(&folder), json!(26.0));
    // The broker's own row for it counts once.
    output(&folder, "journal add late.csv");
    assert_eq!(net_profit(&folder), json!(26.0));

    // Both exports have this fill.
    output(&folder, "journal correct AAA 2021-01-06 --price 106");
    assert_eq!(net_profit(&folder), json!(36.0));
    output(&folder, "journal correct AAA 2021-01-06 --fee 3");
    assert_eq!(net_profit(&folder), json!(34.0));
    output(&folder, "journal correct BBB 2021-01-13 --delete");
    assert_eq!(net_profit(&folder), json!(56.0));
    output(&folder, "journal undo");
    output(&folder, "journal remove --correction 2");
    assert_eq!(net_profit(&folder), json!(36.0));
    assert!(refusal(&folder, "journal correct AAA 2021-01-07 --fee 3").contains("no fill"));
}

#[test]
fn an_export_restores_everything() {
    let folder = with_exports();
    folder.write("latin.csv", b"date,symbol,side,quantity,price\n2021-02-01,\xc9DF,buy,1,10\n");
    output(&folder, "journal add early.csv late.csv");
    output(&folder, "journal add latin.csv --encoding windows-1252");
    let journal = journal_of(&folder);
    journal.put("drawing", "AAA", &vec![1.5, 2.0]).unwrap();
    assert!(journal.put("drawing", "BBB", &vec![f64::NAN]).is_err());
    let exported = output(&folder, "journal export");

    let other = Folder::new();
    other.write("changed.json", exported.replace("buy,10,100", "buy,10,101"));
    assert!(refusal(&other, "journal restore changed.json").contains("early.csv is damaged"));
    other.write("all.json", &exported);
    output(&other, "journal restore all.json");
    assert_eq!(output(&other, "journal export"), exported);
    assert_eq!(net_profit(&other), json!(26.0));
    assert_eq!(journal_of(&other).list::<Vec<f64>>("drawing").unwrap(), [("AAA".to_string(), vec![1.5, 2.0])]);
    assert!(output(&other, "journal restore all.json").contains("before-restore-1.sqlite"));
}

#[test]
fn an_export_without_symbols_is_kept_under_one() {
    let folder = with_exports();
    folder.write("list.csv", "date,side,quantity,price\n2021-01-04,buy,1,20\n2021-01-05,sell,1,23\n");
    folder.write("next.csv", "date,side,quantity,price\n2021-01-06,buy,1,22\n");
    folder.write("ccc_daily.csv", "date,close\n2021-01-04,20\n2021-01-05,23\n2021-01-06,22\n");
    let nameless =
        load(&Inputs { trades: vec![folder.source("copy.csv", folder.read("list.csv"))], ..Inputs::default() });
    let tag = |note: &mut hindsight::market::Note| note.add_tag("mine");
    journal_of(&folder).edit_notes(|notes| notes.edit_trip(&nameless.trades.fills, tag)).unwrap();

    output(&folder, "journal add early.csv list.csv ccc_daily.csv");
    assert!(output(&folder, "journal add list.csv").contains("0 new fills"));
    assert!(refusal(&folder, "journal add next.csv").contains("--symbol"));
    assert!(refusal(&folder, "journal add next.csv --symbol ESZ5").contains("--multiplier"));
    output(&folder, "journal add next.csv --symbol ccc");
    assert_eq!(json(&folder, "review --symbol CCC")["real"]["net_profit"], json!(3.0));
    assert_eq!(json(&folder, "account --tag mine")["total"]["net_profit"], json!(3.0));
}

#[test]
fn a_journal_without_symbols_uses_the_only_prices() {
    let folder = Folder::new();
    folder.write("list.csv", "date,side,quantity,price\n2021-01-04,buy,2,20\n2021-01-05,sell,1,23\n");
    folder.write("sse_600519_2021.csv", "date,close\n2021-01-04,20\n2021-01-05,23\n2021-01-06,22\n");
    output(&folder, "journal add list.csv");
    assert_eq!(json(&folder, "journal add sse_600519_2021.csv")["prices"][0]["symbol"], json!("SSE_600519"));
    assert_eq!(json(&folder, "review --symbol 600519")["real"]["net_profit"], json!(3.0));
    assert_eq!(json(&folder, "account")["total"]["open_profit"], json!(2.0));
}

#[test]
fn an_opening_holding_does_not_count_beside_earlier_fills() {
    let folder = with_exports();
    output(&folder, "journal add early.csv");
    assert!(run(&folder, "journal add late.csv --opening-holding AAA:10").2.contains("opening holding"));
    assert_eq!(net_profit(&folder), json!(26.0));
}

#[test]
fn a_file_that_is_added_again_keeps_its_own_answers() {
    let folder = Folder::new();
    folder.write("one.csv", format!("{HEADER}03/04/2021,AAA,buy,1,10,0\n"));
    folder.write("two.csv", format!("{HEADER}05/06/2021,BBB,buy,1,10,0\n"));
    output(&folder, "journal add one.csv --date-order dmy");
    output(&folder, "journal add two.csv --date-order mdy");
    let before = output(&folder, "journal export");
    output(&folder, "journal add one.csv two.csv");
    assert_eq!(output(&folder, "journal export"), before);
}
