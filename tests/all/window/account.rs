//! The Account screen, and the journal behind it.

use chrono::NaiveDate;
use eframe::egui::{Key, Modifiers, accesskit::Role};
use egui_kittest::kittest::Queryable;
use hindsight::{
    account::{Group, GroupKey, TradeId},
    chart::{Page, Theme, account::groups_chart},
    gui::{Action, Command},
    market::Side,
    workspace::Screen,
};

use super::Window;
use crate::support::Folder;

pub(super) const HEADER: &str = "date,symbol,side,quantity,price,fee\n";

/// ABC makes 48 in the first week. XYZ, a short, is opened in the first and loses 22 in the second. The exports overlap.
pub(super) fn two_weeks() -> Folder {
    let folder = Folder::new();
    let shared_row = "2025-03-07,XYZ,short,10,20,1\n";
    let first = "2025-03-03,ABC,buy,10,100,1\n2025-03-05,ABC,sell,10,105,1\n";
    folder.write("week1.csv", format!("{HEADER}{first}{shared_row}"));
    folder.write("week2.csv", format!("{HEADER}{shared_row}2025-03-11,XYZ,cover,10,22,1\n"));
    folder.write("ABC.csv", "date,close\n2025-03-03,100\n2025-03-04,103\n2025-03-05,105\n2025-03-06,104\n");
    folder
}

impl Window {
    pub(super) fn add_to_journal(&mut self, folder: &Folder, file: &str) {
        self.press(Modifiers::COMMAND, Key::I);
        self.answer_with(&folder.path(file));
    }

    pub(super) fn with_journal(folder: &Folder, files: &[&str]) -> Self {
        let mut window = Self::open(folder, &[]);
        for file in files {
            window.add_to_journal(folder, file);
            window.click("Done");
        }
        window
    }

    pub(super) fn act(&mut self, action: Action) {
        self.0.state_mut().apply(action);
        self.settle();
    }

    #[track_caller]
    pub(super) fn assert_shows(&self, words: &str) {
        assert!(self.shows(words), "no {words} in\n{}", self.text());
    }

    pub(super) fn choose_round_trip(&mut self, opened: &str) {
        self.click("Round trips");
        let row = self.0.get_by_label_contains(opened).rect().center();
        self.move_to(row);
        self.button(row, true);
        self.button(row, false);
    }
}

#[test]
fn a_journal_grows_by_overlapping_exports_and_an_addition_can_be_undone() {
    let folder = two_weeks();
    let mut window = Window::with_journal(&folder, &["week1.csv"]);
    assert_eq!(window.app().view().screen, Screen::Account);
    window.assert_shows("+48.00");

    window.add_to_journal(&folder, "week2.csv");
    window.assert_shows("1 new fill, 1 already there");
    window.assert_shows("+26.00");
    window.click("Undo");
    assert!(!window.shows("+26.00"));

    window.add_to_journal(&folder, "week2.csv");
    window.key(Key::Enter);
    assert!(!window.shows("Added to the journal"));
    drop(window);
    // The journal has its own copy.
    std::fs::remove_file(folder.path("week1.csv")).unwrap();
    let window = Window::open(&folder, &[]);
    assert_eq!(window.app().view().screen, Screen::Account);
    window.assert_shows("+26.00");
}

#[test]
fn the_filter_changes_every_figure() {
    let folder = two_weeks();
    let mut window = Window::with_journal(&folder, &["week1.csv", "week2.csv"]);
    window.assert_shows("1 of 2 round trips");
    window.act(Action::look(|view| view.account.filter.side = Some(Side::Short)));
    window.assert_shows("0 of 1 round trip");
    window.assert_shows("−22.00");
    assert!(!window.shows("+26.00") && !window.shows("+48.00"), "{}", window.text());
}

#[test]
fn a_day_of_the_calendar_opens_its_chart() {
    let folder = two_weeks();
    let mut window = Window::with_journal(&folder, &["week1.csv", "ABC.csv"]);
    window.act(Action::OpenDay(NaiveDate::from_ymd_opt(2025, 3, 5).unwrap()));
    assert_eq!(window.app().view().screen, Screen::Review);
    assert_eq!(window.app().review().unwrap().study.series.name(), "ABC");
}

#[test]
fn a_tag_typed_in_a_second_window_leaves_the_first_windows_note() {
    let folder = two_weeks();
    let mut first = Window::with_journal(&folder, &["week1.csv"]);
    let mut second = Window::open(&folder, &[]);
    second.choose_round_trip("2025-03-03");
    first.choose_round_trip("2025-03-03");
    first.0.get_by_role_and_label(Role::MultilineTextInput, "Note").click();
    first.settle();
    first.write("sold too soon");
    second.fill_in("Tags", "breakout");
    drop((first, second));

    let mut window = Window::open(&folder, &[]);
    window.choose_round_trip("2025-03-03");
    let text = window.text();
    assert!(text.contains("sold too soon") && text.contains("breakout"), "{text}");
}

#[test]
fn an_export_that_names_no_symbol_is_asked_for_one() {
    let folder = two_weeks();
    folder.write("list.csv", "date,side,quantity,price\n2025-04-01,buy,1,10\n2025-04-02,sell,1,17\n");
    let mut window = Window::with_journal(&folder, &["week1.csv"]);
    window.add_to_journal(&folder, "list.csv");
    window.assert_shows("Which symbol is it?");
    window.write("qqq");
    window.key(Key::Enter);
    window.click("Done");
    assert!(window.line("QQQ | 1 |").contains("+7.00"), "{}", window.text());
}

#[test]
fn a_clock_is_set_for_the_librarys_prices_and_for_no_other_brokers_export() {
    let folder = two_weeks();
    let time = |bar: usize| format!("2025-03-{:02} {:02}:00", 3 + bar / 24, bar % 24);
    let price = |bar: usize| 100.0 + (bar * bar * 37 % 101) as f64 / 20.0;
    let bar = |bar| format!("{},{},{},{}\n", time(bar), price(bar) + 0.02, price(bar) - 0.02, price(bar));
    folder.write("GLD.csv", format!("time,high,low,close\n{}", (0..96).map(bar).collect::<String>()));
    // The broker's clock is two hours ahead.
    let fill = |(place, bar): (usize, usize)| {
        format!("{},GLD,{},1,{},0\n", time(bar + 2), ["buy", "sell"][place % 2], price(bar))
    };
    let fills: String = (5..85).step_by(8).enumerate().map(fill).collect();
    folder.write("gold.csv", format!("{HEADER}{fills}"));
    let mut window = Window::with_journal(&folder, &["week1.csv", "gold.csv", "GLD.csv"]);
    let has_bars =
        |window: &Window| window.app().selection().unwrap().pool.books.iter().any(|book| book.bars.is_some());
    window.assert_shows("clocks seem to differ");
    assert!(!has_bars(&window), "exits and findings must not use them yet");

    window.act(Action::OpenBook(1));
    window.0.get_by_label_contains("Read prices as").click();
    window.settle();
    drop(window);
    let mut window = Window::open(&folder, &[]);
    window.click("Account");
    assert!(!window.shows("clocks seem to differ") && has_bars(&window), "{}", window.text());
    let has_zone: Vec<bool> =
        window.app().document().inputs.trades.iter().map(|source| source.settings.zone.is_some()).collect();
    assert_eq!(has_zone, [false, true]);
}

#[test]
fn the_review_opens_on_the_latest_symbol_that_has_prices() {
    let folder = two_weeks();
    let mut window = Window::with_journal(&folder, &["week1.csv", "week2.csv", "ABC.csv"]);
    window.click("Review");
    assert_eq!(window.app().review().unwrap().study.series.name(), "ABC");
    assert!(window.shows("VERDICT") && !window.shows("THIS DAY"), "daily bars open on all their days");
}

#[test]
fn a_restore_brings_back_the_exported_trades_and_notes_and_no_later_ones() {
    let folder = two_weeks();
    let mut window = Window::with_journal(&folder, &["week1.csv"]);
    window.choose_round_trip("2025-03-03");
    window.fill_in("Tags", "early");
    window.act(Action::Run(Command::ExportJournal));
    window.answer_with(&folder.path("backup"));
    window.fill_in("Tags", "late");
    window.add_to_journal(&folder, "week2.csv");
    window.click("Done");
    window.assert_shows("+26.00");

    let restore = |window: &mut Window, file: &str| {
        window.act(Action::Run(Command::RestoreJournal));
        window.answer_with(&folder.path(file));
        window.click("Restore");
    };
    restore(&mut window, "week1.csv");
    assert!(window.shows("cannot be restored") && window.shows("+26.00") && window.shows("late"), "{}", window.text());
    restore(&mut window, "backup.json");
    assert!(window.shows("+48.00") && !window.shows("+26.00"), "{}", window.text());
    drop(window);
    let window = Window::open(&folder, &[]);
    assert!(window.shows("early") && !window.shows("late"), "{}", window.text());
}

#[test]
fn a_deposit_is_no_income_and_the_return_has_a_tile_of_its_own() {
    let folder = Folder::new();
    let rows = "2025-03-03,,deposit,,,1000\n2025-03-04,ABC,buy,5,100,-500\n2025-03-05,ABC,dividend,,,7.50\n";
    folder.write(
        "t.csv",
        format!("date,symbol,action,quantity,price,amount\n{rows}2025-03-06,ABC,sell,5,125.01,625.05\n"),
    );
    let mut window = Window::open(&folder, &["t.csv"]);
    window.click("Income");
    window.assert_shows("without transfers");
    assert!(!window.shows("1,007.50"), "{}", window.text());
    let text = window.text();
    assert!(text.contains("Net result\n+125.05") && text.contains("Return\n+13.3%"), "{text}");
}

#[test]
fn a_result_stays_in_sight_beside_a_long_name() {
    let folder = Folder::new();
    let name = "GOOGL 12/19/2025 1000.00 Call";
    folder.write(
        "t.csv",
        format!("{HEADER}2025-03-03 09:31:05,{name},buy,1,2,0\n2025-03-04 09:31:05,{name},sell,1,30,0\n"),
    );
    let mut window = Window::open(&folder, &["t.csv"]);
    window.click("Round trips");
    let rights: Vec<f32> = window.0.query_all_by_label_contains("+2,800.00").map(|node| node.rect().right()).collect();
    assert!(rights.len() >= 2 && rights.iter().all(|right| *right < 1262.0), "{rights:?}");
}

#[test]
fn the_check_says_when_its_profit_is_before_fees() {
    let folder = Folder::new();
    for (profit, words) in [(50, "its own profits before fees (50.00"), (48, "its own profits (48.00")] {
        let rows = format!("2025-03-03,ABC,buy,10,100,1,\n2025-03-05,ABC,sell,10,105,1,{profit}\n");
        let file = format!("{profit}.csv");
        folder.write(&file, format!("date,symbol,side,quantity,price,fee,profit\n{rows}"));
        let mut window = Window::open(&folder, &[]);
        window.add_to_journal(&folder, &file);
        window.assert_shows(words);
    }
}

#[test]
fn a_trade_outside_the_prices_offers_to_get_them() {
    let folder = two_weeks();
    folder.write("april.csv", format!("{HEADER}2025-04-01,ABC,buy,1,100,0\n2025-04-02,ABC,sell,1,101,0\n"));
    let mut window = Window::with_journal(&folder, &["week1.csv", "april.csv", "ABC.csv"]);
    window.act(Action::OpenTrade(TradeId { book: 0, trip: 1 }));
    window.assert_shows("It opened on 2025-04-01, and its prices run from 2025-03-03 to 2025-03-06.");
    assert_eq!(window.app().view().screen, Screen::Account);
    window.click("Choose a file…");
    window.assert_shows("Add exports or prices to the journal");
}

#[test]
fn prices_that_do_not_match_never_offer_to_drop_the_journal() {
    let folder = two_weeks();
    folder.write("ABC.csv", "date,close\n2025-03-03,3\n2025-03-04,7\n2025-03-05,19\n2025-03-06,18\n");
    let mut window = Window::with_journal(&folder, &["week1.csv", "ABC.csv"]);
    let row = window.0.get_by_label("ABC").rect().center();
    window.move_to(row);
    window.button(row, true);
    window.button(row, false);
    window.click("See why its prices do not match");
    assert!(window.shows("Your trades are not shown") && !window.shows("Remove the trades file"), "{}", window.text());
    window.click("Back to the account");
    window.assert_shows("+48.00");
}

#[test]
fn a_breakdown_of_many_groups_drops_none() {
    let page = Page { size: [320.0, 240.0], theme: Theme::DARK, caption: None };
    let hints = |key: fn(u32) -> GroupKey| -> Vec<String> {
        let group = |place| Group { key: key(place), count: 1, wins: 1, net_profit: f64::from(place + 1) };
        let groups: Vec<Group> = (0..24).map(group).collect();
        groups_chart(&page, "", &groups, None).hits.into_iter().map(|hit| hit.hint).collect()
    };
    assert_eq!(hints(GroupKey::Hour).len(), 24);
    let by_name = hints(|place| GroupKey::Name(format!("S{place}")));
    let others = 24 - (by_name.len() - 1);
    let sum = others * (others + 1) / 2;
    assert!(by_name.last().unwrap().starts_with(&format!("{others} others: +{sum}.00")), "{by_name:?}");
}
