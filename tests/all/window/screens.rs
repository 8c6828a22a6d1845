//! The account, strategies, the lab and trade signing.

use eframe::egui::{Event, Key, Modifiers, PointerButton, accesskit::Role};
use egui_kittest::kittest::{NodeT, Queryable};
use hindsight::{
    gui::Action,
    market::{Rate, Rules},
    workspace::Screen,
};

use super::Window;
use crate::support::Folder;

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
fn the_account_sorts_and_opens_a_symbol() {
    let folder = Folder::new().with_sample();
    let rows = [("AAPL", 130), ("BBB", 100), ("CCC", 150)]
        .map(|(symbol, sold)| format!("2008-03-03,{symbol},buy,1,122\n2008-03-18,{symbol},sell,1,{sold}\n"));
    folder.write("many.csv", format!("date,symbol,side,quantity,price\n{}", rows.concat()));
    let mut window = Window::open(&folder, &["AAPL.csv", "many.csv"]);
    window.press(Modifiers::COMMAND, Key::Num1);
    window.click("Widen");
    let place = |window: &Window, symbol: &str| {
        let rects = window.0.query_all_by_label(symbol).map(|node| node.rect());
        rects.min_by(|a, b| a.top().total_cmp(&b.top())).unwrap().center()
    };
    assert_eq!(window.0.query_all_by_label_contains("wanted").count(), 2, "the open prices are not wanted");
    for list in ["Round trips", "Symbols"] {
        window.click(list);
        window.click("Sort by Result");
        assert!(["BBB", "AAPL", "CCC"].map(|symbol| place(&window, symbol).y).is_sorted(), "{list}");
    }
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
fn the_lab_runs_and_a_model_is_reviewed() {
    let folder = Folder::new();
    let mut window = Window::open(&folder, &[]);
    window.click("Research");
    window.click("Forecast lab");
    for learner in ["Neural network", "Random forest", "Support vectors"] {
        window.click(learner);
    }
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
    window.click("Research");
    window.click("Order flow");
    assert!(window.shows("The forest had") && window.shows("simulated stocks"));
    window.click("Simulated B");
    let series = &window.app().review().unwrap().study.series;
    let (flow, volume) =
        ([&series.bars().flow.long[..], &series.bars().flow.short[..]].concat(), &series.bars().volume);
    assert_eq!((series.name(), flow.iter().sum::<f64>()), ("Simulated B", volume.iter().sum()));
    assert_eq!(window.app().view().screen, Screen::Review);
}

#[test]
fn the_account_offers_the_fixes_of_a_question_about_its_export() {
    let folder = Folder::new();
    folder.write("t.csv", "date,side,quantity,price\n2024-03-04,buy,1,10\n2024-03-06,sell,1,12\n");
    let mut window = Window::open(&folder, &["t.csv"]);
    folder.write("t.csv", "date,side,quantity,price\n03/04/2024,buy,1,10\n03/06/2024,sell,1,13\n");
    window.key(Key::F5);
    assert_eq!(window.app().view().screen, Screen::Account);
    window.click("Month first");
    window.click("Round trips");
    assert!(window.shows("+3.00") && window.shows("2024-03-06"));
}

#[test]
fn the_account_applies_the_fix_of_a_warning_to_the_export_that_it_is_about() {
    let folder = Folder::new();
    let export = "date,side,quantity,price\n2024-03-04,buy,1,10\n2024-03-06,sell,1,12\n";
    let mut archive = zip::ZipWriter::new(std::fs::File::create(folder.path("t.zip")).unwrap());
    for (name, text) in [("a.csv", export.into()), ("b.csv", export.replace(",12", ",17"))] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, String::as_bytes(&text)).unwrap();
    }
    archive.finish().unwrap();
    let mut window = Window::open(&folder, &["t.zip"]);
    assert_eq!(window.app().view().screen, Screen::Account, "{}", window.text());
    assert!(window.shows("+2.00"));
    window
        .0
        .query_all_by_role(Role::Button)
        .find(|button| button.accesskit_node().label().is_some_and(|label| label.contains("b.csv")))
        .unwrap_or_else(|| panic!("{}", window.text()))
        .click();
    window.settle();
    assert!(window.shows("+7.00"));
}

#[test]
fn the_account_reviews_intraday_bars_by_the_policy_that_was_set() {
    let folder = Folder::new();
    let bar =
        |minute: usize| format!("2024-03-04 10:{minute:02},{}\n", 100.0 + [0.0, 0.2, 0.5, 0.9, 0.6, 0.1][minute % 6]);
    let bars: String = (0..60).map(bar).collect();
    let mut trades = "time,symbol,side,quantity,price\n".to_string();
    for symbol in ["AAA", "BBB"] {
        folder.write(&format!("prices/{symbol}.csv"), format!("time,close\n{bars}"));
        trades += &format!("2024-03-04 10:06,{symbol},buy,1,100\n2024-03-04 10:09,{symbol},sell,1,100.9\n");
    }
    folder.write("t.csv", trades);
    let mut window = Window::open(&folder, &["prices/AAA.csv", "t.csv"]);
    let rules = Rules { min_return: 0.007, max_drawdown: 0.004, ..window.app().document().rules };
    window.0.state_mut().apply(Action::rules(rules));
    window.click("Account");
    window.click("Folder of prices…");
    window.answer_with(&folder.path("prices"));
    window.click("Widen");
    let policy = format!("{} / {}", Rate(0.007), Rate(0.004));
    for symbol in ["AAA", "BBB"] {
        let line = window.text().lines().find(|line| line.ends_with(&format!("{symbol}.csv"))).unwrap().to_string();
        assert!(line.contains(&policy), "{line}");
    }
}
