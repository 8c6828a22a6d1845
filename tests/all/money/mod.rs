//! Money against the broker. Every export here is made up, in the layout of a real one.

mod brokers;
mod checks;
mod currencies;
mod events;
mod figures;
mod instruments;
mod properties;
mod scaling;

use serde_json::Value;

use crate::{command_line, support::Folder};

const SCHWAB: &str = "Date,Action,Symbol,Description,Quantity,Price,Fees & Comm,Amount\n";

/// The exit status, the JSON of the account, and all that was said about it.
fn try_account(export: &str, options: &str) -> (i32, Value, String) {
    let folder = Folder::new();
    folder.write("export.csv", export);
    let (status, out, said) = command_line::run(&folder, &format!("account export.csv --json {options}"));
    (status, serde_json::from_str(&out).unwrap_or_default(), said)
}

#[track_caller]
fn account(export: &str, options: &str) -> Value {
    let (status, account, said) = try_account(export, options);
    assert_eq!(status, 0, "{said}");
    account
}

#[track_caller]
fn assert_money(figure: &Value, wanted: f64) {
    let is_near = figure.as_f64().is_some_and(|got| (got - wanted).abs() < 1e-7);
    assert!(is_near, "got {figure}, wanted {wanted}");
}

/// That an export leaves nothing open, and made so much.
#[track_caller]
fn assert_made(export: &str, wanted: f64) -> Value {
    let account = account(export, "");
    assert_money(&account["total"]["net_profit"], wanted);
    assert_eq!(account["total"]["open_round_trips"], 0);
    account
}
