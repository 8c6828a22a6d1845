//! Studying a day: from the calendar to the chart, its replay, drawings, a stop, a note and the exports.

use std::fmt::Write;

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, vec2};
use egui_kittest::kittest::Queryable;
use hindsight::gui::Action;

use super::Window;
use crate::support::Folder;

const BARS_A_DAY: usize = 120;
const FILES: [&str; 2] = ["ABC.csv", "trades.csv"];

fn close(bar: usize) -> f64 {
    (10_000.0 + 200.0 * (bar as f64 / 13.0).sin()).round() / 100.0
}

/// Three simulated days of one-minute bars, from 3 March 2025, each with one trade. The second day's loses most.
fn three_days() -> Folder {
    let time =
        |bar: usize| format!("2025-03-0{} {}:{:02}:00", 3 + bar / BARS_A_DAY, 10 + bar % BARS_A_DAY / 60, bar % 60);
    let mut prices = String::from("time,open,high,low,close,volume\n");
    for bar in 0..3 * BARS_A_DAY {
        let (open, close) = (close(bar.saturating_sub(1)), close(bar));
        let (high, low) = (open.max(close) + 0.05, open.min(close) - 0.05);
        writeln!(prices, "{},{open},{high:.2},{low:.2},{close},100", time(bar)).unwrap();
    }
    let mut trades = String::from("time,symbol,side,quantity,price,commission\n");
    for (entry, exit) in [(65, 95), (185, 215), (310, 340)] {
        writeln!(
            trades,
            "{},ABC,buy,100,{},1\n{},ABC,sell,100,{},1",
            time(entry),
            close(entry),
            time(exit),
            close(exit)
        )
        .unwrap();
    }
    let folder = Folder::new();
    folder.write(FILES[0], prices);
    folder.write(FILES[1], trades);
    folder
}

impl Window {
    fn click_at(&mut self, at: Pos2) {
        self.move_to(at);
        self.button(at, true);
        self.button(at, false);
    }

    /// The chart as an SVG file.
    fn exported(&mut self, folder: &Folder, name: &str) -> String {
        self.press(Modifiers::COMMAND, Key::E);
        self.click("SVG");
        self.click("Save…");
        self.answer_with(&folder.path(name));
        folder.read(name)
    }

    fn made(&self) -> f64 {
        self.app().review().unwrap().verdict().unwrap().made
    }
}

fn on_the_chart(folder: &Folder) -> Window {
    let mut window = Window::open(folder, &FILES);
    window.click("Review");
    window
}

#[test]
fn the_worst_day_is_replayed_marked_up_exported_and_found_again() {
    let folder = three_days();
    let mut window = on_the_chart(&folder);
    assert!(window.shows("Wed 5 Mar 2025"), "a day trader's record opens on its last day");
    window.click("Account");
    window.0.state_mut().apply(Action::OpenDay("2025-03-04".parse().unwrap()));
    window.settle();
    let loss = 100.0 * (close(185) - close(215)) + 2.0;
    assert!(window.shows("Tue 4 Mar 2025") && window.shows(&format!("{loss:.2}")) && window.shows("My trades 1"));

    window.click("▶ Replay");
    assert!(window.chart_label().ends_with("to 2025-03-04 10:00; later bars are hidden"));
    assert!(window.shows("Flat") && window.shows("No trade has closed yet") && !window.shows("Optimum"));
    window.click("30×");
    window.0.get_by_label("▶ Play").click();
    let is_filled = |_| {
        window.0.step();
        window.shows("Long 100")
    };
    assert!((0..200).any(is_filled));
    window.press(Modifiers::SHIFT, Key::ArrowRight);
    assert!(window.shows("▶ Play") && window.shows("Long 100") && !window.shows(&format!("{loss:.2}")));
    window.click("Reveal");

    window.click("Trend line");
    let (from, to) = (window.point(130.0, 101.5), window.point(160.0, 101.0));
    window.drag(from, to - from);
    window.fill_in("The drawing's words", "lower high");
    window.click("Gold");

    window.click_at(window.point(185.0, close(185)));
    assert!(window.shows("Bought 100 at") && window.shows("No long from here could earn"));
    let handle = window.point(200.0, close(185)) + vec2(0.0, 30.0);
    window.drag(handle, window.point(200.0, close(185) - 1.0) - handle);
    let in_r = format!("−{:.1} R", loss / 100.0);
    assert!(window.shows(&in_r) && window.shows("You held past your stop"));
    window.key(Key::F2);
    window.write("Bought the top");
    window.key(Key::Enter);

    window.press(Modifiers::ALT, Key::M);
    let picture = window.exported(&folder, "day.svg");
    assert!(["lower high", "Bought the top", &in_r, "stop, 1.00 away"].iter().all(|words| picture.contains(words)));
    assert!(!picture.contains("100 ×") && !picture.contains("trades.csv"));
    window.click("All days");
    window.click("PDF");
    window.answer_with(&folder.path("trades.pdf"));
    let pdf = std::fs::read(folder.path("trades.pdf")).unwrap();
    assert!(String::from_utf8_lossy(&pdf).replace(' ', "").contains("/Count3"));
    window.press(Modifiers::COMMAND, Key::R);
    window.answer_with(&folder.path("report.html"));
    assert!(folder.read("report.html").contains("lower high"));

    assert!(window.close());
    drop(window);
    let mut window = Window::open(&folder, &[]);
    window.click("Review");
    assert_eq!(window.exported(&folder, "again.svg"), picture);
}

#[test]
fn days_are_stepped_through_and_the_interval_moves_no_figure() {
    let folder = three_days();
    let mut window = on_the_chart(&folder);
    let made = window.made();
    window.key(Key::PageUp);
    window.click("Previous day");
    assert!(window.shows("Mon 3 Mar 2025"));
    window.click_at(window.0.get_by_label("Each day's result").rect().lerp_inside([0.45, 0.5]));
    assert!(window.shows("Tue 4 Mar 2025"));
    window.click("Interval");
    window.click("5m");
    assert!(window.exported(&folder, "coarse.svg").contains(">5m<"));
    assert_eq!(window.made(), made);
}

#[test]
fn drawings_are_moved_deleted_and_undone_in_turn_with_the_rest() {
    let folder = three_days();
    let mut window = on_the_chart(&folder);
    let at = window.point(300.0, 101.0);
    window.move_to(at);
    for pressed in [true, false] {
        window.0.event(Event::PointerButton {
            pos: at,
            button: PointerButton::Secondary,
            pressed,
            modifiers: Modifiers::NONE,
        });
        window.settle();
    }
    window.click("Draw a level at 101.00");
    window.click("RSI");
    let at = window.point(300.0, 101.0);
    window.drag(at, window.point(300.0, 100.25) - at);
    assert!(window.exported(&folder, "moved.svg").contains(">100.25<"));
    window.key(Key::Delete);
    assert!(!window.exported(&folder, "deleted.svg").contains(">100.25<"));

    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.exported(&folder, "back.svg").contains(">100.25<"));
    window.press(Modifiers::COMMAND, Key::Z);
    let unmoved = window.exported(&folder, "unmoved.svg");
    assert!(!unmoved.contains(">100.25<") && !unmoved.contains("RSI 14"));
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.exported(&folder, "rsi.svg").contains("RSI 14"));
    for _ in 0..2 {
        window.press(Modifiers::COMMAND, Key::Y);
    }
    assert!(window.exported(&folder, "redone.svg").contains(">100.25<"));
}
