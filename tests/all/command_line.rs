use std::process::{Command, Output, Stdio};

use hindsight::{
    market::{Fill, Note, Side, WallTime},
    workspace::Home,
};
use serde_json::{Value, json};

use crate::support::{Folder, assert_near, project_file};

pub fn command(folder: &Folder, line: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hindsight"));
    command.args(line.split_whitespace()).current_dir(folder.path("")).env("HINDSIGHT_HOME", folder.path("home"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

/// The exit status, standard output and standard error.
pub fn run(folder: &Folder, line: &str) -> (i32, String, String) {
    let Output { status, stdout, stderr } = command(folder, line).output().unwrap();
    (status.code().unwrap(), String::from_utf8(stdout).unwrap(), String::from_utf8(stderr).unwrap())
}

#[track_caller]
pub fn output(folder: &Folder, line: &str) -> String {
    let (status, out, errors) = run(folder, line);
    assert_eq!(status, 0, "{errors}");
    out
}

#[track_caller]
pub fn json(folder: &Folder, line: &str) -> Value {
    serde_json::from_str(&output(folder, &format!("{line} --json"))).unwrap()
}

fn small() -> Folder {
    let folder = Folder::new();
    folder.write("p.csv", "date,close\n2021-01-04,90\n2021-01-05,95\n2021-01-06,100\n2021-01-07,98\n");
    folder.write("t.csv", "date,side,quantity,price,fee\n2021-01-05,buy,100,95,1\n2021-01-07,sell,100,98,2\n");
    folder
}

#[test]
fn a_review_as_json_and_for_people() {
    let (folder, line) = (small(), "review p.csv --trades t.csv --cost 1% --preset B --from 2021-01-01");
    let review = json(&folder, line);
    assert_eq!(
        (&review["bars"], &review["bars_per_year"], &review["method"]),
        (&json!(4), &json!(252.0), &json!("swing"))
    );
    let best = &review["optimal"]["positions"][0];
    assert_eq!(
        (&best["open_time"], &best["close_bar"], &best["net_return"]),
        (&json!("2021-01-04"), &json!(2), &json!(0.1))
    );
    assert_eq!(
        (&review["real"]["net_profit"], &review["real"]["metrics"]["profit_factor"]),
        (&json!(297.0), &Value::Null)
    );
    assert_near(review["gap"].as_object().unwrap().values().filter_map(Value::as_f64).sum(), 0.1 - 2.97 / 95.0);
    assert_eq!(review["skill"]["hit_rate"], json!(1.0));
    assert!(output(&folder, line).contains("You made 297.00 in 1 round trip, after 3.00 of fees."));
    assert_eq!(json(&folder, "review p.csv --from 2021-01-05 --to 2021-01-06")["bars"], json!(2));
}

#[test]
fn signals_are_the_same_in_every_format() {
    let folder = Folder::new().with_sample();
    let whole = output(&folder, "signals AAPL.csv");
    assert!(whole.starts_with(
        "time,close,optimal_long,optimal_short,long_activity,short_activity,long_potential,short_potential,long_timing,"
    ));
    let indicators =
        |text: &str| text.lines().last().unwrap().rsplit(',').take(3).map(String::from).collect::<Vec<_>>();
    assert_eq!(
        indicators(&output(&folder, "signals AAPL.csv --from 2010-12-20")),
        indicators(&whole),
        "a range changes no indicator"
    );
    for file in ["s.parquet", "s.json", "s.csv"] {
        output(&folder, &format!("signals AAPL.csv -o {file}"));
        assert_eq!(output(&folder, &format!("signals {file}")), whole, "{file}");
    }
}

#[test]
fn exported_fills_import_again_unchanged() {
    let folder = Folder::new();
    for entry in std::fs::read_dir(project_file("tests/fixtures/trades")).unwrap() {
        folder.write("in", std::fs::read(entry.as_ref().unwrap().path()).unwrap());
        output(&folder, "fills in -o out.csv");
        assert_eq!(output(&folder, "fills out.csv"), folder.read("out.csv"), "{entry:?}");
    }
}

#[test]
fn charts_need_no_display() {
    let folder = Folder::new().with_sample();
    let (status, _, timings) = run(&folder, "chart AAPL.csv --trades trades.csv --size 800x450 -o c.png --timings");
    let stages: Value = serde_json::from_str(timings.lines().last().unwrap()).unwrap();
    assert!(
        status == 0
            && ["read", "swing", "activity", "rsi", "peaks", "match", "metrics", "render"]
                .iter()
                .all(|stage| stages[stage].is_f64())
    );
    let png = std::fs::read(folder.path("c.png")).unwrap();
    assert_eq!((&png[1..4], &png[16..24]), (b"PNG".as_slice(), [0, 0, 3, 32, 0, 0, 1, 194].as_slice()));
    for (line, file, start) in [
        ("chart AAPL.csv", "c.svg", "<svg"),
        ("policy-map AAPL.csv --trades trades.csv", "m.pdf", "%PDF"),
        ("side-by-side AAPL.csv --record trades.csv", "s.svg", "<svg"),
    ] {
        output(&folder, &format!("{line} -o {file}"));
        assert!(folder.read(file).starts_with(start));
    }
    assert!(
        folder.read("c.svg").contains("AAPL  ·  1d  ·  2007-01-03 → 2010-12-31")
            && folder.read("c.svg").contains("minimum return 2%")
    );
    #[cfg(target_os = "linux")]
    assert!(
        matches!(run(&folder, "AAPL.csv"), (1, _, errors) if errors.contains("needs a display") && errors.contains("hindsight review"))
    );
}

#[test]
fn comparisons_agree_with_single_reviews() {
    let folder = Folder::new().with_sample();
    let columns = json(&folder, "side-by-side AAPL.csv --record trades.csv --preset A --preset C")["columns"].clone();
    let review = json(&folder, "review AAPL.csv --trades trades.csv --preset C");
    assert_eq!(columns.as_array().unwrap().len(), 8);
    assert_eq!(
        (&columns[4]["metrics"], &columns[5]["ratio"], &columns[6]["metrics"]),
        (&review["optimal"]["metrics"], &review["ratio"], &review["what_if"]["metrics"])
    );
    assert_eq!(json(&folder, "policy-map AAPL.csv --steps 5")["values"].as_array().unwrap().len(), 5);
    let account = json(&folder, "account trades.csv --prices .");
    assert_near(account["total"]["net_profit"].as_f64().unwrap(), review["real"]["net_profit"].as_f64().unwrap());
    assert_eq!(account["symbols"][0]["prices"], "AAPL.csv");
}

#[test]
fn text_from_a_file_stays_text() {
    let folder = Folder::new();
    folder.write("p.csv", "date,symbol,close\n2021-01-04,<script>&x</script>,90\n2021-01-05,<script>&x</script>,99\n");
    folder.write("t.csv", "date,account,side,quantity,price\n2021-01-04,=1+<b>,buy,1,90\n");
    output(&folder, "review p.csv --trades t.csv --html r.html");
    output(&folder, "chart p.csv -o c.svg");
    for page in [folder.read("r.html"), folder.read("c.svg")] {
        assert!(page.contains("&lt;script&gt;&amp;x") && !page.contains("<script") && !page.contains("<b>"));
    }
    assert!(output(&folder, "fills t.csv").contains(",'=1+<b>,"));
}

#[test]
fn refusals_have_a_status_a_cause_and_a_fix() {
    let folder = small();
    folder.write("doubt.csv", "date,close\n01/02/2020,1\n01/03/2020,2\n");
    let refusals = [
        ("review nowhere.csv", 1, "nowhere.csv: there is no such file"),
        ("review doubt.csv", 1, "--date-order dmy or --date-order mdy"),
        ("review p.csv --from 2030-01-01", 1, "runs from 2021-01-04 to 2021-01-07"),
        ("review p.csv --interval 5m", 1, "cannot be made into finer"),
        ("review p.csv --cost 0.5", 2, "write it with % or bp"),
        ("chart p.csv -o c.gif", 2, ".png, .svg or .pdf"),
        ("chart p.csv --size 99999x10 -o c.png", 2, "each side from"),
        ("chart p.csv -o missing/c.png", 1, "its folder does not exist"),
        ("signals p.csv -o ./p.csv", 1, "never written to"),
    ];
    for (line, wanted, words) in refusals {
        let (status, out, errors) = run(&folder, line);
        assert!(status == wanted && out.is_empty() && errors.contains(words), "{line}: {status}, {errors}");
    }
    assert!(folder.read("p.csv").starts_with("date,close"));
}

#[test]
fn a_closed_pipe_is_no_error() {
    let folder = Folder::new().with_sample();
    for line in ["signals AAPL.csv", "review AAPL.csv --json", "fills trades.csv --json", "completions zsh"] {
        let (reader, writer) = std::io::pipe().unwrap();
        drop(reader);
        let done = command(&folder, line).stdout(writer).stderr(Stdio::piped()).output().unwrap();
        assert_eq!((done.status.code(), done.stderr), (Some(0), Vec::new()), "{line}");
    }
}

#[test]
fn a_damaged_parquet_file_gets_a_message_and_nothing_else() {
    let folder = small();
    output(&folder, "signals p.csv -o p.parquet");
    let (whole, mut inconsistent) = (std::fs::read(folder.path("p.parquet")).unwrap(), 0);
    for place in 4..120 {
        let mut bytes = whole.clone();
        bytes[place] ^= 0x2F;
        folder.write("damaged.parquet", bytes);
        let (status, _, errors) = run(&folder, "review damaged.parquet");
        assert!(status < 2 && !errors.contains("panicked"), "{errors}");
        inconsistent += usize::from(errors.contains("its contents are inconsistent"));
    }
    assert!(inconsistent > 0, "none of these made the library panic");
}

#[test]
fn no_export_replaces_an_input() {
    let folder = small();
    std::fs::copy(folder.path("p.csv"), folder.path("p.svg")).unwrap();
    folder.write("tape.csv", "time,price,size\n2021-01-04 10:00:00,1,1\n2021-01-04 10:00:01,2,1\n");
    std::fs::copy(folder.path("t.csv"), folder.path("t.html")).unwrap();
    let (status, _, errors) = run(&folder, "review p.csv --html other.csv");
    assert!(status != 0 && errors.contains("must end in .html") && !folder.path("other.csv").exists());
    let before = ["p.csv", "t.csv", "t.html", "p.svg", "tape.csv"].map(|name| (name, folder.read(name)));
    for line in [
        "review p.csv --trades t.html --html t.html",
        "signals p.csv --trades t.csv -o t.csv",
        "fills t.csv -o t.csv",
        "chart p.svg -o p.svg",
        "side-by-side p.svg -o p.svg",
        "policy-map p.svg -o p.svg",
        "backtest buy-and-hold p.csv --fills p.csv",
        "backtest buy-and-hold p.svg -o p.svg",
        "sign tape.csv -o tape.csv",
    ] {
        let (status, _, errors) = run(&folder, line);
        assert!(status == 1 && errors.contains("never written to"), "{line}: {errors}");
    }
    assert_eq!(before.clone().map(|(name, _)| (name, folder.read(name))), before);
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_is_an_error() {
    let folder = small();
    let (status, _, errors) = run(&folder, "signals p.csv -o /dev/full");
    assert!(status == 1 && errors.contains("/dev/full cannot be written: the disk is full"), "{errors}");
    let full = std::fs::File::options().write(true).open("/dev/full").unwrap();
    assert_eq!(command(&folder, "review p.csv").stdout(full).output().unwrap().status.code(), Some(1));
}

#[test]
fn completions_know_the_commands_and_their_options() {
    let script = output(&Folder::new(), "completions bash");
    assert!(script.contains("policy-map") && script.contains("--max-drawdown"));
}

#[test]
fn a_backtests_fills_load_again_as_the_same_record() {
    let folder = Folder::new().with_sample();
    let backtest = json(&folder, "backtest moving-average AAPL.csv --cost 0.1% --fills fills.csv");
    let review = json(
        &folder,
        "review AAPL.csv --trades fills.csv --cost 0.1% --preset B --sides both --from 1900-01-01 --to 2100-01-01",
    );
    assert!(backtest["real"]["positions"].as_array().unwrap().len() > 10);
    for figure in ["/real/net_profit", "/real/metrics/compound_return", "/real/metrics/relative_profit", "/gap/missed"]
    {
        assert_near(
            review.pointer(figure).unwrap().as_f64().unwrap(),
            backtest.pointer(figure).unwrap().as_f64().unwrap(),
        );
    }
}

#[test]
fn a_strategy_is_judged_at_the_cost_and_the_rate_that_were_set() {
    let folder = Folder::new().with_sample();
    assert_eq!(json(&folder, "backtest buy-and-hold AAPL.csv")["policy"]["cost"], json!(0.005));
    assert!(output(&folder, "backtest buy-and-hold AAPL.csv").contains("\n Still open "));
    let sharpe = |options: &str| {
        json(&folder, &format!("forecast AAPL.csv --learner tree --approach both --folds 2 {options}"))["baseline"]["sharpe"].as_f64()
    };
    assert!(sharpe("--risk-free 50%").unwrap() < sharpe("").unwrap());
}

#[test]
fn a_forecast_may_begin_after_thousands_of_rows() {
    let (folder, row) =
        (Folder::new(), |row: usize| format!("{},{},{}\n", 9 + row % 7, 9 + row % 3, ["", "12"][row / 6000]));
    folder.write("f.csv", String::from("close,early,late\n") + &(0..6100).map(row).collect::<String>());
    assert!(json(&folder, "relative-profit f.csv --actual close --forecast late")["late"]["mse"].is_number());
}

#[test]
fn forecasts_may_begin_later_than_their_values() {
    let folder = Folder::new();
    folder.write("f.csv", "date,close,a,b\n2021-01-04,8,,\n2021-01-05,10,12,7\n2021-01-06,9,11,8\n");
    let scores = json(&folder, "relative-profit f.csv --actual close --forecast a --forecast b");
    assert_eq!((&scores["a"]["mean"], &scores["b"]["mse"]), (&json!(1.0 / 3.0), &json!(5.0)));
    folder.write("g.csv", "date,time,close,a\n2021-01-04,11:00,9,11\n2021-01-04,10:00,10,12\n2021-01-04,09:00,8,\n");
    assert_eq!(json(&folder, "relative-profit g.csv --actual close --forecast a")["a"], scores["a"]);
    assert!(run(&folder, "relative-profit f.csv --actual close --forecast c").2.contains("\"c\""));
}

#[test]
fn the_lab_on_one_series_and_across_tables() {
    let folder = Folder::new().with_sample();
    let lab = json(&folder, "forecast AAPL.csv --learner tree --costs --folds 3");
    let results = lab["results"].as_array().unwrap();
    assert_eq!(
        results.iter().map(|own| own["approach"].as_str().unwrap()).collect::<Vec<_>>(),
        ["classification", "classification", "regression"]
    );
    assert!(
        results[0]["total_return"].is_f64() && lab["baseline"]["accuracy"].as_f64() > results[0]["accuracy"].as_f64()
    );
    let across =
        json(&folder, "compare AAPL.csv --target volume --classes 2,3,5 --learner tree,boosted --folds 2 -o ranks.svg");
    assert_eq!(
        (&across["ranking"]["data_sets"], across["ranking"]["contenders"].as_array().unwrap().len()),
        (&json!(3), 5)
    );
    assert!(folder.read("ranks.svg").contains("critical difference"));
    assert_eq!(run(&folder, "forecast AAPL.csv --learner adaboost --approach regression").0, 2);
}

#[test]
fn trades_are_signed_and_written() {
    let folder = Folder::new();
    folder.write("t.csv", "time,price,size,bid,ask,side\n2024-03-14 09:30:00,0.3,1,0.1,0.5,buy\n2024-03-14 09:30:01,0.2,2,0.1,0.25,sell\n");
    let signed = json(&folder, "sign t.csv -o out.csv");
    assert_eq!(signed["accuracy"], json!({ "tick": 1.0, "quote": 0.0, "emo": 1.0, "lee-ready": 0.5, "clnv": 1.0 }));
    assert!(folder.read("out.csv").ends_with("t,0.2,2,0.1,0.25,sell,-1,1,-1,1,-1\n"));
    assert!(run(&folder, "sign t.csv --rule forest").2.contains("at least 100 trades"));
}

#[test]
fn a_symbol_of_the_journal_brings_its_trades_and_their_notes() {
    let folder = Folder::new();
    folder.write("AAA.csv", "date,close\n2025-05-12,100\n2025-05-13,110\n2025-05-14,95\n2025-05-15,101\n");
    folder
        .write("export.csv", "date,symbol,side,quantity,price\n2025-05-12,AAA,buy,1,100\n2025-05-15,AAA,sell,1,101\n");
    output(&folder, "journal add export.csv AAA.csv");
    let bought =
        Fill::new("AAA".into(), WallTime::from_date("2025-05-12".parse().unwrap()), Side::Long, 1.0, Some(100.0));
    let note = Note { text: "chased it".into(), tags: "late".into(), edited: 1 };
    Home(folder.path("home")).journal().edit_notes(|notes| notes.write(bought.key(), note)).unwrap();

    assert!(output(&folder, "review --symbol AAA --html page.html").contains("chased it"));
    assert!(folder.read("page.html").contains("chased it"));
    assert!(json(&folder, "review --symbol AAA")["breakdowns"].to_string().contains("late"));
    assert!(!output(&folder, "review AAA.csv --trades export.csv").contains("chased it"));
    let map = |files: &str| json(&folder, &format!("policy-map {files} --steps 5"));
    assert_eq!(map("--symbol AAA"), map("AAA.csv --trades export.csv"));
}
