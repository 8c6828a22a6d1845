//! Nothing that is clicked or loaded may panic or leave a stale figure.

use eframe::egui::{Key, Pos2};
use hindsight::{
    chart::drawings::Tool,
    gui::{Action, Command},
    import::Source,
    market::Side,
    workspace::{AccountList, Screen, Workspace},
};

use super::Window;
use crate::support::Folder;

#[test]
fn random_actions_leave_no_panic_and_no_stale_figure() {
    let seeds = std::env::var("HINDSIGHT_SEEDS").map_or(1, |count| count.parse().unwrap());
    for seed in 11..11 + seeds {
        act_at_random(seed);
    }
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
        NextDay,
        PreviousDay,
        Replay,
        StepForward,
        StepBack,
        HideMoney,
        Draw(Tool::Level),
        Draw(Tool::Text),
        DeleteDrawing,
        PercentScale,
        ChartOnly,
        OpenJournal,
        Show(Screen::Review),
        Show(Screen::Compare),
        Show(Screen::Account),
        Show(Screen::Exits),
        Show(Screen::Strategies),
        Show(Screen::Lab),
        Show(Screen::Signing),
        OpenSample,
        Reload,
    ];
    for _ in 0..250 {
        let (rate, year) = (random.choice([0.0, 1e-9, 0.03, 100.0]).unwrap(), random.i32(2006..2012));
        let action = match random.usize(..19) {
            10 if random.usize(..4) == 0 => Action::KeepOpenFiles,
            8 => {
                let side = random.choice([None, Some(Side::Long), Some(Side::Short)]).unwrap();
                let lists = [AccountList::Symbols, AccountList::Trades, AccountList::Open, AccountList::Imports];
                let list = random.choice(lists).unwrap();
                Action::look(move |view| {
                    view.account.filter.side = side;
                    view.account.filter.dates.from = chrono::NaiveDate::from_ymd_opt(year, 1, 1);
                    view.account.list = list;
                })
            }
            9 => Action::OpenDay(chrono::NaiveDate::from_ymd_opt(year, 3, random.u32(1..29)).unwrap()),
            5 => Action::edit(move |document| document.dates.to = chrono::NaiveDate::from_ymd_opt(year, 3, 3)),
            6 => Action::edit(move |document| {
                document.rules.cost = Some(f64::min(rate, 0.5)).filter(|_| year % 2 == 0);
                document.rules.method = [hindsight::Method::Swing, hindsight::Method::Exact][year as usize % 2];
            }),
            7 => {
                // A click anywhere, so long as it writes no file.
                let pos = Pos2::new(random.f32() * 1280.0, 40.0 + random.f32() * 680.0);
                window.move_to(pos);
                window.button(pos, true);
                window.button(pos, false);
                window.key(Key::Escape);
                continue;
            }
            0 => Action::edit(move |document| document.rules.min_return = rate),
            1 => Action::edit(move |document| document.rules.max_drawdown = rate),
            2 => Action::edit(move |document| document.dates.from = chrono::NaiveDate::from_ymd_opt(year, 3, 1)),
            3 => Action::Open(vec![Source::file(
                folder.path(random.choice(["five.csv", "AAPL.csv", "trades.csv", "none.csv"]).unwrap()),
            )]),
            4 => Action::Highlight(hindsight::review::Cause::all().nth(random.usize(..10))),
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
    workspace.document.lab.learners = [hindsight::research::lab::LearnerKind::Tree].into();
    workspace.document.look.layers = hindsight::chart::Layer::all().collect();
    workspace.document.inputs.instruments.edit("", |settings| settings.multiplier = Some(1.0));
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
            let screens = [("/config/", "strategies"), ("/lab/", "lab"), ("/", "review")];
            edited["view"]["screen"] = screens.iter().find(|(part, _)| path.contains(part)).unwrap().1.into();
            window.0.state_mut().apply(Action::Open(vec![folder.source("w.hindsight", edited.to_string())]));
            window.0.hover_at(Pos2::new(500.0, 250.0));
            window.settle();
            assert!(!window.shows("A calculation failed"), "{path} = {absurd}");
        }
    }
}
