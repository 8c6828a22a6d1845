//! The journal's answers and imports outlast undo, and workspaces that were saved before them.

use eframe::egui::{Key, Modifiers};
use hindsight::{gui::Action, journal::Journal};

use super::{Window, account::two_weeks};
use crate::support::Folder;

fn journal(folder: &Folder) -> Journal {
    Journal::in_folder(&folder.path("home"))
}

fn may_short(folder: &Folder) -> bool {
    journal(folder).answers().unwrap().may_short
}

#[test]
fn undo_takes_back_the_windows_own_answer_and_no_other() {
    let folder = two_weeks();
    let mut window = Window::with_journal(&folder, &["week1.csv"]);
    window.act(Action::edit(|document| document.inputs.may_short = true));
    assert!(may_short(&folder));
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(!may_short(&folder));

    window.act(Action::edit(|document| document.pinned.push(document.rules)));
    journal(&folder).edit_answers(|answers| answers.may_short = true).unwrap();
    window.add_to_journal(&folder, "week2.csv");
    window.click("Done");
    window.press(Modifiers::COMMAND, Key::Z);
    assert!(window.app().document().pinned.is_empty());
    assert!(may_short(&folder) && window.app().document().inputs.may_short);
    window.assert_shows("+26.00");
}

fn save_workspace(folder: &Folder) {
    let mut window = Window::with_journal(folder, &["week1.csv"]);
    window.press(Modifiers::COMMAND, Key::S);
    window.answer_with(&folder.path("old"));
}

#[test]
fn an_old_workspace_opens_on_the_journal_as_it_is_now() {
    let folder = two_weeks();
    save_workspace(&folder);
    let mut window = Window::with_journal(&folder, &["week2.csv"]);
    window.act(Action::edit(|document| document.inputs.may_short = true));
    window.open_file(&folder.path("old.hindsight"));
    assert!(may_short(&folder));
    window.assert_shows("+26.00");
}

#[test]
fn a_workspace_of_another_journal_writes_nothing_into_this_one() {
    let other = two_weeks();
    save_workspace(&other);
    let folder = two_weeks();
    let mut window = Window::with_journal(&folder, &["week1.csv", "week2.csv"]);
    window.act(Action::edit(|document| document.inputs.may_short = true));
    window.open_file(&other.path("old.hindsight"));
    assert!(may_short(&folder));
    assert!(window.shows("+48.00") && !window.shows("+26.00"), "{}", window.text());
}
