//! Notes, tags and plans.

use hindsight::{
    exits::Distance,
    journal::{Correction, FillChange, fills_by_trip},
    ledger::Ledger,
    market::{Fill, InstrumentSettings, Note, Notebook, Side},
    workspace::{Home, Restored, Workspace},
};
use serde_json::json;

use super::{journal_of, with_exports};
use crate::{
    command_line::{json, output},
    support::{Folder, fill_on, load, project_file},
};

fn state(notes: Notebook) -> Restored {
    Restored { workspace: Workspace { notes, ..Workspace::default() }, ..Restored::default() }
}

#[test]
fn a_note_in_one_window_and_a_tag_in_another_both_survive() {
    let folder = Folder::new();
    let home = Home(folder.path("home"));
    let fill = fill_on(0, 1.0, 2.0);
    let [mut one, mut other] = [Notebook::default(), Notebook::default()];
    one.write(fill.key(), Note { text: "chased it".into(), tags: String::new(), edited: 5 });
    other.write(fill.key(), Note { text: String::new(), tags: "late".into(), edited: 9 });
    for notes in [&one, &other, &one] {
        home.keep(state(notes.clone())).unwrap();
    }
    let note = home.journal().notes().unwrap().of_trip([&fill]).unwrap();
    assert_eq!((note.text.as_str(), note.tags.as_str()), ("chased it", "late"));
}

#[test]
fn a_round_trip_shows_the_notes_on_all_its_fills_and_an_edit_repeats_none() {
    let fills = vec![fill_on(0, 1.0, 2.0), fill_on(1, 1.0, 3.0), fill_on(2, -3.0, 4.0), fill_on(3, 1.0, 5.0)];
    let mut notebook = Notebook::default();
    for (fill, text, tags) in [(1, "added", "Plan"), (0, "opened", "plan, gap"), (2, "reversed", "")] {
        notebook.write(fills[fill].key(), Note { text: text.into(), tags: tags.into(), edited: 1 });
    }
    let stale = notebook.clone();
    let ledger = Ledger::new(fills, &InstrumentSettings::default());
    let trips = fills_by_trip(&ledger);
    let shown = |notebook: &Notebook, trip: usize| {
        let note = notebook.of_trip(trips[trip].iter().copied()).unwrap();
        format!("{} [{}]", note.text, note.tags)
    };
    assert_eq!(shown(&notebook, 0), "opened\nadded [plan, gap]");
    notebook.edit_trip(trips[0].iter().copied(), |note| note.text += "!");
    notebook.edit_trip(trips[0].iter().copied(), |note| note.remove_tag("PLAN"));
    notebook.merge(stale);
    assert_eq!([shown(&notebook, 0), shown(&notebook, 1)], ["opened\nadded! [gap]", "reversed []"]);
}

#[test]
fn a_note_and_a_plan_follow_a_fill_that_is_told_more_exactly_or_corrected() {
    let folder = Folder::new();
    let journal = journal_of(&folder);
    let dated = fill_on(0, 1.0, 2.0);
    journal.edit_notes(|notes| notes.edit_trip([&dated], |note| note.text = "mine".into())).unwrap();
    journal.edit_plan(&dated, |plan| plan.stop = Some(1.5)).unwrap();
    let timed = Fill { time: dated.time.plus(3_600_000_000_000), account: "U1".into(), ..dated.clone() };
    journal.correct(Correction::new(&dated, FillChange { price: Some(2.5), ..FillChange::default() }, &[])).unwrap();
    for fill in [timed, Fill { price: Some(2.5), ..dated }] {
        assert_eq!(journal.notes().unwrap().of_trip([&fill]).unwrap().text, "mine");
        assert_eq!(journal.plans().unwrap().of_trip([&fill]).unwrap().1.stop, Some(1.5));
    }
    let default = journal.edit_default_plan("ES", |plan| plan.stop = Some(Distance::rate(0.02))).unwrap();
    assert_eq!(default.for_entry(Side::Short, 100.0).stop, Some(102.0));
}

#[test]
fn the_first_releases_notes_move_into_the_journal() {
    let folder = Folder::new();
    let released = std::fs::read(project_file("tests/fixtures/format-1.hindsight")).unwrap();
    let notes = Workspace::open(&folder.write("home/last-state.json", released)).unwrap().notes;
    assert_eq!(notes.count(), 1);
    let home = Home(folder.path("home"));
    assert_eq!(home.restore().unwrap().unwrap().workspace.notes, notes);
    assert!(!home.journal().path().exists());
    home.keep(Restored::default()).unwrap();
    assert_eq!(home.journal().notes().unwrap(), notes);
    assert_eq!(home.restore().unwrap().unwrap().workspace.notes, notes);
}

#[test]
fn a_workspace_is_added_with_its_notes() {
    let folder = with_exports();
    let mut workspace = Workspace::default();
    workspace.document.inputs.trades = vec![folder.source("early.csv", folder.read("early.csv"))];
    workspace.document.inputs.prices =
        Some(folder.source("p.csv", "date,close\n2021-01-04,100\n2021-01-05,99\n2021-01-06,105\n"));
    workspace.document.inputs.symbol = Some("AAA".into());
    let fills = load(&workspace.document.inputs).trades.fills;
    workspace.notes.edit_trip([&fills[0]], |note| note.add_tag("gap"));
    workspace.save(&folder.path("w.hindsight")).unwrap();
    output(&folder, "journal add w.hindsight late.csv");
    assert_eq!(json(&folder, "account --tag gap")["total"]["net_profit"], json!(48.0));
    assert_eq!(json(&folder, "review --symbol AAA")["real"]["net_profit"], json!(48.0));
}

#[test]
fn a_note_follows_its_fill_back_and_replaces_no_other() {
    for is_undone in [true, false] {
        let folder = Folder::new();
        let journal = journal_of(&folder);
        let write = |fill: &Fill, text: &str| {
            journal.edit_notes(|notes| notes.edit_trip([fill], |note| note.text = text.into())).unwrap();
        };
        let text_on = |fill: &Fill| journal.notes().unwrap().of_trip([fill]).unwrap().text;
        let record = [fill_on(0, 1.0, 2.0), fill_on(0, 3.0, 2.5)];
        write(&record[0], "first");
        write(&record[1], "second");
        let correction = Correction::new(&record[0], FillChange { price: Some(2.5), ..FillChange::default() }, &record);
        let mut corrected = record.to_vec();
        correction.apply(&mut corrected, None);
        journal.correct(correction).unwrap();
        assert_eq!([text_on(&corrected[0]), text_on(&corrected[1])], ["first", "second"]);

        write(&corrected[0], "rewritten");
        journal.edit_plan(&corrected[0], |plan| plan.stop = Some(1.5)).unwrap();
        if is_undone {
            journal.undo().unwrap();
        } else {
            journal.withdraw(1).unwrap();
        }
        assert_eq!([text_on(&record[0]), text_on(&record[1])], ["rewritten", "second"]);
        assert_eq!(journal.plans().unwrap().of_trip([&record[0]]).unwrap().1.stop, Some(1.5));
    }
}
