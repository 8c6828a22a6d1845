//! The real window, driven as a user drives it. The harness also fails any control that has no accessible name.

use std::{path::Path, time::Duration};

use eframe::egui::{
    Event, Key, Modifiers, MouseWheelUnit, PointerButton, Pos2, TouchPhase, Vec2, accesskit::Role, vec2,
};
use egui_kittest::{Harness, kittest::Queryable};
use hindsight::{
    gui::{Action, App, Command},
    import::Source,
    market::{Preset, Rules},
    workspace::{Home, Screen, Simulation, Workspace},
};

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
        use egui_kittest::kittest::NodeT;
        self.0.get_by_label_contains("Price chart").accesskit_node().label().unwrap()
    }

    fn optimum(&self) -> usize {
        self.app().review().unwrap().optimal.positions.len()
    }
}

#[test]
fn it_starts_on_a_finished_review_of_the_sample_and_then_rests() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, &[]);
    assert!(
        window.shows("Sample: real prices, simulated trades")
            && window.shows("At your usual stake")
            && window.shows("judged entries")
    );
    // A finished job may still ask for a frame, and a fade for a few.
    let is_at_rest = |_| {
        window.0.step();
        !window.0.ctx.has_requested_repaint()
    };
    assert!((0..100).any(is_at_rest), "an idle window asks for no more frames");
}

#[test]
fn the_optimum_follows_a_slider_while_it_is_dragged_and_undo_takes_one_step() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, &[]);
    let (rules, slider) =
        (window.app().document().rules, window.0.get_by_role_and_label(Role::Slider, "Minimum return").rect());
    let mut counts = vec![window.optimum()];
    window.move_to(slider.center());
    window.button(slider.center(), true);
    for across in [0.75, 0.3] {
        window.move_to(slider.lerp_inside([across, 0.5]));
        counts.push(window.optimum());
        assert!(window.chart_label().ends_with(&format!("has {} optimal positions", window.optimum())));
    }
    assert!(counts[1] < counts[0] && counts[0] < counts[2], "{counts:?}");
    window.button(slider.lerp_inside([0.3, 0.5]), false);
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!((window.app().document().rules, window.optimum()), (rules, counts[0]));
    window.press(Modifiers::COMMAND, Key::Y);
    assert_eq!(window.optimum(), counts[2]);
    window.click("A");
    assert_eq!(window.app().document().rules, Preset::A.applied(Rules::default()), "a preset leaves the cost alone");
}

#[test]
fn a_traders_whole_job_survives_being_killed() {
    let folder = Folder::new().with_sample();
    let mut window = Window::open(&folder, &[]);
    for file in ["trades.csv", "AAPL.csv"] {
        window.press(Modifiers::COMMAND, Key::O);
        window.answer_with(&folder.path(file));
        assert_eq!(window.app().view().screen, if file == "AAPL.csv" { Screen::Review } else { Screen::Account });
    }
    window.click("Fit to this series");
    let fitted = window.app().document().rules;
    assert_eq!(fitted, window.app().review().unwrap().study.fitted(Rules::default()));
    window.click("Sort by P&L");
    for note in ["worst", "second", "=third"] {
        window.key(Key::N);
        window.key(Key::F2);
        window.write(note);
        window.key(Key::Enter);
    }
    window.press(Modifiers::COMMAND, Key::E);
    window.click("SVG");
    window.click("Save…");
    window.answer_with(&folder.path("third"));
    assert!(folder.read("third.svg").contains("showing 2008-0") && folder.read("third.svg").contains("minimum return"));
    window.press(Modifiers::COMMAND | Modifiers::SHIFT, Key::E);
    window.answer_with(&folder.path("trips.csv"));
    let notes: Vec<String> =
        folder.read("trips.csv").lines().skip(1).take(4).map(|row| row.split(',').nth(9).unwrap().into()).collect();
    assert_eq!(notes, ["worst", "second", "'=third", ""]);
    window.key(Key::F2);
    window.write(", still typing");
    // Dropping the window calls nothing that quitting would.
    drop(window);
    let window = Window::open(&folder, &[]);
    assert_eq!(window.app().document().rules, fitted);
    assert!(window.shows("worst") && window.shows("=third, still typing"));
}

#[test]
fn notes_outlast_other_files_and_a_workspace_takes_only_its_own() {
    let folder = Folder::new().with_sample();
    folder.write("other.csv", "date,side,quantity,price\n2008-03-03,buy,1,122\n2008-03-10,sell,1,120\n");
    let mut window = Window::open(&folder, &["AAPL.csv", "trades.csv"]);
    for (note, next) in [("private", "other.csv"), ("to share", "trades.csv")] {
        window.key(Key::N);
        window.key(Key::F2);
        window.write(note);
        if note == "to share" {
            window.press(Modifiers::COMMAND, Key::S);
            window.answer_with(&folder.path("shared"));
        }
        window.0.state_mut().apply(Action::Open(vec![Source::file(folder.path(next))]));
        window.settle();
    }
    assert!(
        window.shows("private")
            && folder.read("shared.hindsight").contains("to share")
            && !folder.read("shared.hindsight").contains("private")
    );

    std::fs::rename(folder.path("AAPL.csv"), folder.path("moved.csv")).unwrap();
    let mut window = Window::open(&folder, &["shared.hindsight"]);
    window.click("Locate it…");
    window.answer_with(&folder.path("moved.csv"));
    assert!(window.shows("to share"));
    window.press(Modifiers::COMMAND, Key::S);
    assert!(
        Workspace::open(&folder.path("shared.hindsight")).unwrap().document.files().contains(&folder.path("moved.csv"))
    );
}

#[test]
fn gestures_and_keys_move_the_chart() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, &[]);
    let (start, at) = (window.app().viewport().unwrap(), window.point(330.0, 130.0));
    window.move_to(at);
    window.0.event(Event::MouseWheel {
        unit: MouseWheelUnit::Point,
        delta: vec2(0.0, 200.0),
        modifiers: Modifiers::NONE,
        phase: TouchPhase::Move,
        source: eframe::egui::MouseWheelSource::Wheel,
    });
    window.0.run_steps(20);
    assert!(
        window.app().viewport().unwrap().span() < 0.8 * start.span()
            && (window.point(330.0, 130.0).x - at.x).abs() < 1.0
    );
    window.drag(at, vec2(-80.0, 0.0));
    assert!((window.point(330.0, 130.0).x - (at.x - 80.0)).abs() < 1.0);
    let (geometry, corner) = window.app().chart_geometry().unwrap();
    window.drag(corner + Vec2::from(geometry.price_axis().centre()), vec2(0.0, 60.0));
    assert!(window.app().viewport().unwrap().prices.is_some());
    window.drag(corner + vec2(200.0, geometry.panes[2].area.top), vec2(0.0, -15.0));
    assert!(window.app().chart_geometry().unwrap().0.panes[2].area.height() > geometry.panes[2].area.height() + 10.0);
    window.key(Key::End);
    assert!(window.chart_label().contains("to 2010-12-31"));
    window.press(Modifiers::ALT, Key::G);
    window.write("9 March 2009");
    window.key(Key::Enter);
    window.press(Modifiers::ALT, Key::V);
    let dates = window.app().document().dates;
    assert!(
        dates.from < "2009-03-09".parse().ok()
            && dates.to > "2009-03-09".parse().ok()
            && window.shows("None of your trades opens in this range")
    );
    window.press(Modifiers::COMMAND, Key::Z);
    assert_eq!(window.app().viewport(), Some(start));

    let review = window.app().review().unwrap();
    let trip = review.study.record.as_ref().unwrap().trips[4].clone();
    let marker = window.point((review.study.range.start + trip.open_bar) as f64, trip.open_price);
    window.move_to(marker);
    window.button(marker, true);
    window.button(marker, false);
    assert_eq!(window.app().view().selected, Some(trip.first_fill));
}

#[test]
fn a_doubt_is_a_question_and_a_mismatch_a_button() {
    let folder = Folder::new();
    folder.write("p.csv", "date,close\n03/04/2024,10\n03/05/2024,11\n03/06/2024,12\n");
    folder.write("t.csv", "date,side,quantity,price\n2024-03-04,buy,1,100\n2024-03-06,sell,10,12\n");
    let mut window = Window::open(&folder, &["p.csv", "t.csv"]);
    assert!(window.shows("the day and the month cannot be told apart"));
    window.click("Month first");
    assert!(window.shows("3 bars of 1d, from 4 Mar 2024"));
    window.click("Profile name");
    window.write("My site");
    window.click("Open");
    assert!(window.shows("Your trades are not shown") && window.app().review().unwrap().real.is_none());
    window.click("Apply a 10:1 split on 2024-03-05");
    assert!(window.shows("You made 20.00"));
    assert!(Window::open(&folder, &["p.csv"]).app().review().is_some(), "the profile answers the question");
}

#[test]
fn every_page_of_the_compare_screen_exports_and_the_map_sets_the_policy() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, &[]);
    window.click("Compare");
    for (index, page) in
        ["Side by side", "Gap", "Skill or luck", "Entry scores", "Excursions", "What if", "Breakdown", "Policy map"]
            .into_iter()
            .enumerate()
    {
        window.click(page);
        window.click("Export chart…");
        window.click("Save…");
        window.answer_with(&folder.path(&format!("{index}.svg")));
        assert!(folder.read(&format!("{index}.svg")).contains("AAPL  ·  1d  ·  2008-01-02 → 2008-08-29"), "{page}");
    }
    assert!(window.shows("chosen in hindsight") && window.shows("in the second half"));
    let (before, cell) =
        (window.app().document().rules, window.0.get_by_label_contains("Policy map: ").rect().lerp_inside([0.2, 0.7]));
    window.move_to(cell);
    window.button(cell, true);
    window.button(cell, false);
    assert!(window.app().review().unwrap().policy().min_return < before.min_return);
    window.press(Modifiers::COMMAND, Key::R);
    window.answer_with(&folder.path("report"));
    assert!(folder.read("report.html").contains("Where the gap went"));
}

#[test]
fn random_actions_leave_no_panic_and_no_stale_figure() {
    let seeds = std::env::var("HINDSIGHT_SEEDS").map_or(1, |count| count.parse().unwrap());
    (11..11 + seeds).for_each(act_at_random);
}

fn act_at_random(seed: u64) {
    use Command::*;
    let folder = Folder::new().with_sample();
    folder.write(
        "five.csv",
        "date,close\n2008-01-07,178\n2008-01-08,171\n2008-01-09,179\n2008-01-10,178\n2008-01-11,172\n",
    );
    let (mut window, mut random) = (Window::open(&folder, &[]), fastrand::Rng::with_seed(seed));
    let commands = [
        Undo,
        Redo,
        Fit,
        PinPolicy,
        ReviewVisible,
        ReviewAll,
        ZoomIn,
        ZoomOut,
        PanLeft,
        GoToEnd,
        NextTrade,
        LogScale,
        ReviewScreen,
        CompareScreen,
        AccountScreen,
        StrategiesScreen,
        LabScreen,
        SigningScreen,
        OpenSample,
        Reload,
    ];
    for _ in 0..250 {
        let (rate, year) = (random.choice([0.0, 1e-9, 0.03, 100.0]).unwrap(), random.i32(2006..2012));
        let action = match random.usize(..15) {
            5 => Action::edit(move |document| document.dates.to = chrono::NaiveDate::from_ymd_opt(year, 3, 3)),
            6 => Action::edit(move |document| {
                document.rules.cost = Some(f64::min(rate, 0.5)).filter(|_| year % 2 == 0);
                document.rules.method = [hindsight::Method::Swing, hindsight::Method::Exact][year as usize % 2];
            }),
            7 => {
                // A click anywhere, so long as it writes no file.
                let pos = Pos2::new(random.f32() * 1280.0, 40.0 + random.f32() * 680.0);
                window.move_to(pos);
                [true, false].into_iter().for_each(|pressed| window.button(pos, pressed));
                window.key(Key::Escape);
                continue;
            }
            0 => Action::edit(move |document| document.rules.min_return = rate),
            1 => Action::edit(move |document| document.rules.max_drawdown = rate),
            2 => Action::edit(move |document| document.dates.from = chrono::NaiveDate::from_ymd_opt(year, 3, 1)),
            3 => Action::Open(vec![Source::file(
                folder.path(random.choice(["five.csv", "AAPL.csv", "trades.csv", "none.csv"]).unwrap()),
            )]),
            4 => Action::Light(hindsight::review::Cause::all().nth(random.usize(..10))),
            _ => Action::Run(random.choice(commands).unwrap()),
        };
        window.0.state_mut().apply(action);
        window.0.hover_at(Pos2::new(random.f32() * 1280.0, random.f32() * 720.0));
        if random.bool() {
            window.0.step();
            continue;
        }
        window.settle();
        assert!(!window.shows("A calculation failed"));
        if let Some(review) = window.app().review().filter(|_| window.app().document().reviewed.is_none()) {
            let document = window.app().document();
            assert_eq!(
                (review.rules, review.study.range.clone()),
                (document.rules, review.study.series.range(document.dates))
            );
        }
    }
}

#[test]
fn a_workspace_with_an_absurd_number_is_refused_or_shown() {
    fn numbers(value: &serde_json::Value, path: String) -> Vec<String> {
        let under = |(key, value): (String, &serde_json::Value)| numbers(value, format!("{path}/{key}"));
        match value {
            serde_json::Value::Object(fields) => {
                fields.iter().flat_map(|(key, value)| under((key.clone(), value))).collect()
            }
            serde_json::Value::Array(items) => {
                items.iter().zip(0..).flat_map(|(item, at)| under((at.to_string(), item))).collect()
            }
            _ => value.is_number().then_some(path).into_iter().collect(),
        }
    }
    let folder = Folder::new();
    let mut workspace = Workspace { document: hindsight::workspace::Document::sample(), ..Workspace::default() };
    workspace.document.lab.learners = [hindsight::lab::LearnerKind::Tree].into();
    workspace.document.look.layers = hindsight::chart::Layer::all().collect();
    workspace.document.inputs.adjustments.multiplier = Some(1.0);
    (workspace.document.assumptions.bars_per_year, workspace.document.lab.threshold) = (Some(1.0), Some(0.02));
    workspace.view.viewport = Some(hindsight::chart::Viewport { left: 0.0, right: 500.0, prices: Some([1.0, 200.0]) });
    workspace.view.selected = Some(0);
    workspace.save(&folder.path("w.hindsight")).unwrap();
    let sound: serde_json::Value = serde_json::from_str(&folder.read("w.hindsight")).unwrap();
    let mut window = Window::open(&folder, &[]);
    for path in numbers(&sound, String::new()) {
        for absurd in ["0", "-1e300", "1e300", "1e-300", "18446744073709551615"] {
            let mut edited = sound.clone();
            *edited.pointer_mut(&path).unwrap() = serde_json::from_str(absurd).unwrap();
            let screens = [("/trial/", "strategies"), ("/lab/", "lab"), ("/", "review")];
            edited["view"]["screen"] = screens.iter().find(|(part, _)| path.contains(part)).unwrap().1.into();
            window.0.state_mut().apply(Action::Open(vec![folder.source("w.hindsight", edited.to_string())]));
            window.0.hover_at(Pos2::new(500.0, 250.0));
            window.settle();
            assert!(!window.shows("A calculation failed"), "{path} = {absurd}");
        }
    }
}

#[test]
fn a_strategy_is_run_compared_and_reviewed_beside_the_trader() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, &[]);
    window.click("Strategies");
    assert!(window.shows("Moving averages 10/20 made"));
    window.click("5/20");
    window.click("Add to the comparison");
    window.click("Review this");
    assert!(window.shows("The strategy") && window.shows("Its trades"));
    window.click("Stop reviewing the strategy");
    assert!(window.shows("My trades"));
    window.click("Compare");
    assert!(window.shows("Remove Moving averages 5/20"));

    window.click("Strategies");
    window.click("Peak trees");
    window.click("Review all dates");
    for (strategy, sheets) in
        [("Peak trees", &["Accuracy", "By starting date", "Trees", "PI and TI"][..]), ("Markov models", &["By year"])]
    {
        window.click(strategy);
        for sheet in sheets {
            window.click(sheet);
            assert!(
                window.shows(&format!("{strategy} ")) && window.0.query_all_by_role(Role::Image).count() == 1,
                "{sheet}"
            );
        }
    }
    window.click("My forecasts");
    window.click("Open forecasts…");
    window.answer_with(&folder.write("f.csv", "close,mine\n8,\n10,12\n9,11\n"));
    assert!(window.shows("0.3333"));
}

#[test]
fn a_file_that_vanishes_or_changes_while_open_loses_nothing() {
    let folder = Folder::new().with_sample();
    let (mut window, trades) = (Window::open(&folder, &["AAPL.csv", "trades.csv"]), folder.read("trades.csv"));
    window.key(Key::N);
    window.key(Key::F2);
    window.write("kept");
    window.key(Key::Enter);
    let trips = |window: &Window| window.app().review().unwrap().traded().map(|(record, _)| record.trips.len());
    let all = trips(&window).unwrap();
    std::fs::remove_file(folder.path("trades.csv")).unwrap();
    window.click("A");
    assert_eq!(trips(&window), Some(all), "what was read stays until it is read again");
    window.key(Key::F5);
    assert!(trips(&window).is_none() && window.shows("there is no such file"));
    folder.write("trades.csv", trades.lines().take(9).collect::<Vec<_>>().join("\n"));
    window.key(Key::F5);
    assert!(trips(&window).unwrap() < all && window.shows("kept"));
}

#[test]
fn the_account_sorts_and_opens_a_symbol() {
    let folder = Folder::new().with_sample();
    let rows = [("AAPL", 130), ("BBB", 100), ("CCC", 150)]
        .map(|(symbol, sold)| format!("2008-03-03,{symbol},buy,1,122\n2008-03-18,{symbol},sell,1,{sold}\n"));
    folder.write("many.csv", format!("date,symbol,side,quantity,price\n{}", rows.concat()));
    let mut window = Window::open(&folder, &["AAPL.csv", "many.csv"]);
    window.press(Modifiers::COMMAND, Key::Num3);
    let place = |window: &Window, symbol: &str| {
        let rects = window.0.query_all_by_label(symbol).map(|node| node.rect());
        rects.min_by(|a, b| a.top().total_cmp(&b.top())).unwrap().center()
    };
    assert_eq!(window.0.query_all_by_label_contains("wanted").count(), 2, "the open prices are not wanted");
    window.0.query_all_by_label("Sort by P&L").for_each(|header| header.click());
    window.settle();
    let lowest = |symbol| window.0.query_all_by_label(symbol).map(|node| node.rect().top()).fold(0.0, f32::max);
    assert!(["BBB", "AAPL", "CCC"].map(lowest).is_sorted(), "the round trips");
    assert!(["BBB", "AAPL", "CCC"].map(|symbol| place(&window, symbol).y).is_sorted());
    let pos = place(&window, "AAPL");
    window.move_to(pos);
    for pressed in [true, false, true, false] {
        window.0.event(Event::PointerButton {
            pos,
            button: PointerButton::Primary,
            pressed,
            modifiers: Modifiers::NONE,
        });
    }
    window.settle();
    assert_eq!(window.app().view().screen, Screen::Review);
    let before = window.app().document().clone();
    window.0.state_mut().apply(Action::OpenSymbol("BBB".into(), None));
    window.settle();
    assert!(window.shows("Open the prices of BBB"));
    window.key(Key::Escape);
    assert_eq!(*window.app().document(), before, "nothing changes until its prices are chosen");
}

#[test]
fn other_files_are_not_saved_over_the_last_workspace() {
    let folder = Folder::new().with_sample();
    folder.write("other.csv", "date,close\n2021-01-04,90\n2021-01-05,95\n");
    let mut window = Window::open(&folder, &["AAPL.csv"]);
    window.press(Modifiers::COMMAND, Key::S);
    window.answer_with(&folder.path("job.hindsight"));
    let saved = folder.read("job.hindsight");
    window.press(Modifiers::COMMAND, Key::O);
    window.answer_with(&folder.path("other.csv"));
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.shows("Save the workspace"));
    assert_eq!(folder.read("job.hindsight"), saved);
}

#[test]
fn undoing_the_opening_of_a_workspace_leaves_it() {
    let folder = Folder::new().with_sample();
    let mut workspace = Workspace::default();
    workspace.document.inputs.prices = Some(Source::file(folder.path("AAPL.csv")));
    workspace.save(&folder.path("w.hindsight")).unwrap();
    let mut window = Window::open(&folder, &["w.hindsight"]);
    window.press(Modifiers::COMMAND, Key::Z);
    window.press(Modifiers::COMMAND, Key::S);
    assert!(window.app().document().is_sample() && window.shows("Save the workspace"));
    assert_eq!(Workspace::open(&folder.path("w.hindsight")).unwrap(), workspace);
}

#[test]
fn a_note_on_a_strategy_is_saved_and_outlasts_damaged_settings() {
    let folder = Folder::new().with_sample();
    let mut window = Window::open(&folder, &["AAPL.csv"]);
    let trial = hindsight::strategies::Trial { strategy: hindsight::strategies::Strategy::Rsi, ..Default::default() };
    window.0.state_mut().apply(Action::edit(move |document| document.reviewed = Some(Simulation::Strategy(trial))));
    window.settle();
    assert!(window.shows("was ruined"));
    window.key(Key::N);
    window.key(Key::F2);
    window.write("too early");
    window.press(Modifiers::COMMAND, Key::S);
    window.answer_with(&folder.path("w"));
    assert!(folder.read("w.hindsight").contains("too early"));
    drop(window);
    folder.write("home/last-state.json", folder.read("home/last-state.json").replace("\"rsi\": 14", "\"rsi\": 0"));
    let window = Window::open(&folder, &["trades.csv"]);
    assert!(window.shows("was not restored") && folder.read("home/last-state.json").contains("too early"));
}

#[test]
fn the_lab_runs_and_a_model_is_reviewed() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, &[]);
    window.click("Forecast lab");
    ["Neural network", "Random forest", "Support vectors"].into_iter().for_each(|learner| window.click(learner));
    window.click("Run");
    assert!(window.shows("The best utility is") && window.shows("Baseline"));
    window.click("SMOTE");
    assert!(window.shows("Run again") && !window.shows("Review this"));
    window.click("SMOTE");
    for (page, words) in [
        ("Ranking", "Friedman"),
        ("Tests", "Against"),
        ("A small tree", "A small tree on"),
        ("Results", "what it decided"),
    ] {
        window.click(page);
        assert!(window.shows(words), "{page}");
    }
    window.click("Decision tree, number");
    window.click("Review this");
    assert!(window.shows("Its trades") && window.app().review().unwrap().verdict().is_some());
}

#[test]
fn signed_trades_open_as_bars_with_their_order_flow() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, &[]);
    window.click("Trade signing");
    assert!(window.shows("The forest had") && window.shows("simulated stocks"));
    window.click("Simulated B");
    let series = &window.app().review().unwrap().study.series;
    let (flow, volume) = (series.bars().flow.concat(), &series.bars().volume);
    assert_eq!((series.name(), flow.iter().sum::<f64>()), ("Simulated B", volume.iter().sum()));
    assert_eq!(window.app().view().screen, Screen::Review);
}
