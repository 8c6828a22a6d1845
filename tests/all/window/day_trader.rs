//! The Review screen on intraday bars, and how it follows the account.

use eframe::egui::{Key, Modifiers};
use egui_kittest::kittest::Queryable;
use hindsight::{
    account::TradeId,
    gui::Action,
    market::{DateRange, Side},
    workspace::Screen,
};

use super::{Window, account::HEADER};
use crate::support::Folder;

/// Twenty days of quarter-hour bars in UTC, and fills on New York's clock. Each day a long from 10:00 makes about 100,
/// and a short from 14:00 loses about 200.
fn day_trader() -> Folder {
    let folder = Folder::new();
    let mut bars = String::from("time,open,high,low,close,volume\n");
    let mut fills = String::from(HEADER);
    for day in (6..32).filter(|day| (day + 1) % 7 < 5) {
        let price = |bar: u32| 100.0 + f64::from(bar) * (0.5 + f64::from(day % 3) / 200.0);
        let time =
            |first_hour: u32, bar: u32| format!("2025-01-{day:02}T{}:{:02}:00", first_hour + bar / 4, bar % 4 * 15);
        for bar in 0..24 {
            let open = price(bar);
            let close = price(bar + 1);
            bars += &format!("{}Z,{open},{close},{open},{close},500\n", time(15, bar));
        }
        for (bar, side) in [(0, "buy"), (2, "sell"), (16, "short"), (20, "cover")] {
            fills += &format!("{}-05:00,ABC,{side},100,{},0\n", time(10, bar), price(bar));
        }
    }
    folder.write("ABC.csv", bars);
    folder.write("fills.csv", fills);
    folder
}

fn open(folder: &Folder) -> Window {
    Window::open(folder, &["ABC.csv", "fills.csv"])
}

#[test]
fn habits_stand_beside_the_day_before_the_account_has_been_opened() {
    let folder = day_trader();
    let window = open(&folder);
    window.assert_shows("WHAT TO CHANGE");
    window.assert_shows("1 on this day");
}

#[test]
fn the_left_panel_fits_a_low_window() {
    let folder = day_trader();
    let mut window = open(&folder);
    assert!(window.0.get_by_label("SCALE AND CANDLES").rect().bottom() <= 714.0);
    window.click("SCALE AND CANDLES");
    window.assert_shows("Judge on");
}

#[test]
fn a_chart_in_utc_offers_the_clock_of_the_fills() {
    let folder = day_trader();
    let mut window = open(&folder);
    window.assert_shows("19:00");
    window.click("Read prices as America/New_York");
    assert!(window.shows("14:00") && !window.shows("19:00") && !window.shows("UTC"), "{}", window.text());
    window.assert_shows("−101.00");
}

#[test]
fn hiding_money_leaves_no_amount_or_size_on_the_screen() {
    let folder = day_trader();
    let mut window = open(&folder);
    window.click("ALL DAYS TOGETHER");
    // The last day's two trades and their sum, the whole record's sum, and the file.
    let private = ["101.00", "202.00", "2,019", "Quantity", "fills.csv"];
    for words in private {
        window.assert_shows(words);
    }
    window.press(Modifiers::ALT, Key::M);
    for words in private {
        assert!(!window.shows(words), "{words} in\n{}", window.text());
    }
    window.assert_shows("+1.0%");
}

#[test]
fn the_accounts_filter_narrows_the_list() {
    let folder = day_trader();
    let mut window = open(&folder);
    window.click("All days");
    window.assert_shows("My trades 40");
    window.act(Action::look(|view| view.account.filter.side = Some(Side::Short)));
    window.assert_shows("My trades 20 of 40");
    window.assert_shows("Under the account's filter: short trades");
    window.click("Clear");
    window.assert_shows("My trades 40");
}

#[test]
fn a_trade_outside_the_reviewed_dates_widens_them() {
    let folder = day_trader();
    let mut window = open(&folder);
    window.act(Action::edit(|document| document.dates = DateRange { from: "2025-01-20".parse().ok(), to: None }));
    window.click("Account");
    window.act(Action::OpenTrade(TradeId { book: 0, trip: 0 }));
    window.assert_shows("2025-01-06 15:00, held 30 min");
}

#[test]
fn the_top_bar_changes_the_symbol() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, &[]);
    window.click("Symbol");
    window.click("IBM");
    assert_eq!(window.app().review().unwrap().study.series.name(), "IBM");
    window.assert_shows("My trades 68");
}

#[test]
fn the_digits_follow_the_tabs() {
    let folder = day_trader();
    let mut window = open(&folder);
    let keys = [Key::Num1, Key::Num2, Key::Num3, Key::Num4, Key::Num5];
    let screens = [Screen::Account, Screen::Review, Screen::Exits, Screen::Compare, Screen::Strategies];
    for (key, screen) in keys.into_iter().zip(screens) {
        window.press(Modifiers::COMMAND, key);
        assert_eq!(window.app().view().screen, screen);
    }
}
