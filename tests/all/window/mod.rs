//! The real window, driven as a user drives it. The harness also fails any control that has no accessible name.

mod account;
mod agreement;
mod answers;
mod chart;
mod day_trader;
mod download;
mod exits;
mod findings;
mod keeping;
mod misuse;
mod quitting;
mod review;
mod rules;
mod screens;
mod snapshots;

use std::{path::Path, time::Duration};

use eframe::egui::{Event, Key, Modifiers, PointerButton, Pos2, Vec2, accesskit::Role};
use egui_kittest::{
    Harness,
    kittest::{NodeT, Queryable},
};
use hindsight::{gui::App, import::Source, workspace::Home};

use crate::support::Folder;

struct Window(Harness<'static, App>);

impl Window {
    fn open(folder: &Folder, files: &[&str]) -> Self {
        let (home, files) =
            (Home(folder.path("home")), files.iter().map(|name| Source::file(folder.path(name))).collect());
        let builder = Harness::builder().with_size([1280.0, 720.0]).with_step_dt(0.05);
        let mut window =
            Self(builder.build_eframe(|context| App::new(&context.egui_ctx, home, files).without_native_dialogs()));
        window.settle();
        window
    }

    fn app(&self) -> &App {
        self.0.state()
    }

    /// Runs frames until no work has been under way for a few of them.
    fn settle(&mut self) {
        let mut quiet = 0;
        for _ in 0..60_000 {
            self.0.step();
            quiet = if self.0.state_mut().is_busy() { 0 } else { quiet + 1 };
            match quiet {
                0 => std::thread::sleep(Duration::from_millis(1)),
                3 => return,
                _ => {}
            }
        }
        panic!("the window never came to rest");
    }

    fn press(&mut self, modifiers: Modifiers, key: Key) {
        self.0.key_press_modifiers(modifiers, key);
        self.settle();
    }

    fn key(&mut self, key: Key) {
        self.press(Modifiers::NONE, key);
    }

    #[track_caller]
    fn click(&mut self, label: &str) {
        self.0
            .query_all_by_role_and_label(Role::Button, label)
            .chain(self.0.query_all_by_label(label))
            .next()
            .unwrap_or_else(|| panic!("no {label}"))
            .click();
        self.settle();
    }

    fn write(&mut self, text: &str) {
        self.0.event(Event::Text(text.into()));
        self.settle();
    }

    fn answer_with(&mut self, path: &Path) {
        self.write(&path.display().to_string());
        self.key(Key::Enter);
    }

    fn open_file(&mut self, path: &Path) {
        self.press(Modifiers::COMMAND, Key::O);
        self.answer_with(path);
    }

    /// Types into the field of that name, and confirms it.
    fn fill_in(&mut self, name: &str, text: &str) {
        self.0.get_by_role_and_label(Role::TextInput, name).click();
        self.settle();
        self.write(text);
        self.key(Key::Enter);
    }

    /// What a screen reader finds, with what lies side by side on one line.
    fn text(&self) -> String {
        let mut text = String::new();
        let mut last_height = f32::NEG_INFINITY;
        for node in self.0.root().children_recursive() {
            let own = node.accesskit_node();
            let words: Vec<String> =
                [own.label(), own.value()].into_iter().flatten().filter(|word| !word.is_empty()).collect();
            if words.is_empty() || own.role() == Role::TextRun {
                continue;
            }
            let height = node.rect().center().y;
            text += if (height - last_height).abs() < 6.0 { " | " } else { "\n" };
            last_height = height;
            text += &match own.role() {
                Role::Label => words.join(": "),
                role => format!("[{role:?} {}]", words.join(": ")),
            };
        }
        text.trim().into()
    }

    /// The first line of [`Self::text`] that starts with these words.
    #[track_caller]
    fn line(&self, start: &str) -> String {
        let text = self.text();
        text.lines().find(|line| line.starts_with(start)).unwrap_or_else(|| panic!("no {start} in\n{text}")).into()
    }

    fn shows(&self, words: &str) -> bool {
        self.0.query_all_by_label_contains(words).next().is_some()
    }

    fn button(&mut self, pos: Pos2, pressed: bool) {
        self.0.event(Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: Modifiers::NONE });
        self.settle();
    }

    fn move_to(&mut self, at: Pos2) {
        self.0.hover_at(at);
        self.settle();
    }

    fn drag(&mut self, from: Pos2, by: Vec2) {
        self.move_to(from);
        self.button(from, true);
        self.move_to(from + by / 2.0);
        self.move_to(from + by);
        self.button(from + by, false);
    }

    /// A bar and price of the chart, in the window.
    fn point(&self, bar: f64, price: f64) -> Pos2 {
        let (geometry, corner) = self.app().chart_geometry().unwrap();
        corner + Vec2::from(geometry.point_of([bar, price]))
    }

    fn chart_label(&self) -> String {
        self.0.get_by_label_contains("Price chart").accesskit_node().label().unwrap()
    }

    fn optimum(&self) -> usize {
        self.app().review().unwrap().optimal.positions.len()
    }
}
