//! Errors and warnings, each with its fix as a button.

use eframe::egui::{Button, Frame, Label, Margin, RichText, ScrollArea, Ui};

use super::messages::Messages;
use crate::{
    engine::Problem,
    gui::{
        action::Action,
        command::Command,
        state::State,
        style::color,
        widgets::controls::{fix_drop_down, wrapped_beside},
    },
    market::{Fix, format::counted},
    report::fix_title,
    workspace::Screen,
};

/// More than this wait behind a button, so that the chart keeps its room.
const MOST_SHOWN: usize = 2;

pub fn show(state: &State, messages: &mut Messages, problems: &[Problem], ui: &mut Ui, actions: &mut Vec<Action>) {
    let shows_all = messages.shows_all;
    let is_pressing = |problem: &&Problem| {
        problem.is_blocking || !problem.notice.is_remark && !messages.dismissed.contains(&problem.notice.text)
    };
    let shown: Vec<&Problem> = if shows_all {
        problems.iter().take(200).collect()
    } else {
        problems.iter().filter(is_pressing).take(MOST_SHOWN).collect()
    };
    if problems.is_empty() {
        return;
    }
    let theme = state.theme();
    Frame::new().fill(color(theme.panel)).inner_margin(Margin::symmetric(10, 4)).show(ui, |ui| {
        ui.set_width(ui.available_width());
        ScrollArea::vertical()
            .id_salt("notices")
            .min_scrolled_height(0.0)
            .max_height(ui.available_height() * 0.4)
            .show(ui, |ui| {
                for (index, problem) in shown.iter().enumerate() {
                    ui.push_id(index, |ui| line(state, messages, ui, problem, actions));
                }
            });
        let hidden = problems.len() - shown.len();
        if shows_all || hidden > 0 {
            let more = format!(
                "▶ {} about the data",
                counted(hidden, if shown.is_empty() { "remark" } else { "more remark" })
            );
            let text = RichText::new(if shows_all { "▲ Show fewer".into() } else { more }).small().weak();
            if ui.add(Button::new(text).frame(false).small()).clicked() {
                messages.shows_all = !shows_all;
            }
        }
    });
    ui.add_space(-ui.spacing().item_spacing.y);
}

fn line(state: &State, messages: &Messages, ui: &mut Ui, problem: &Problem, actions: &mut Vec<Action>) {
    let theme = state.theme();
    let notice = &problem.notice;
    let is_passing = messages.errors.contains(problem);
    let dismiss = |ui: &mut Ui, actions: &mut Vec<Action>| {
        if (!messages.shows_all && !problem.is_blocking || is_passing)
            && ui.add(Button::new("×").frame_when_inactive(false)).accessible_name("Dismiss").clicked()
        {
            actions.push(Action::Dismiss(notice.text.clone()));
        }
    };
    wrapped_beside(ui, actions, dismiss, |ui, actions| {
        let (sign, tone) = match (problem.is_blocking, notice.is_remark) {
            (true, _) => ("⚠", theme.bad),
            (_, false) => ("⚠", theme.gold),
            (_, true) => ("•", theme.muted),
        };
        ui.colored_label(color(tone), sign);
        ui.add(Label::new(RichText::new(&notice.text).size(12.5)).wrap());
        if let Some(fix) = choose_fix(ui, &notice.fixes) {
            actions.push(Action::ApplyFix(fix, problem.source.clone()));
        }
        if problem.is_blocking
            && !is_passing
            && let Some((title, action)) = way_out(state, problem)
            && ui.button(title).clicked()
        {
            actions.push(action);
        }
    });
}

/// The title and the action of a button that gets past a blocking problem.
fn way_out(state: &State, problem: &Problem) -> Option<(&'static str, Action)> {
    let are_trades_left_out =
        state.review().is_some_and(|review| review.real.is_none()) && !state.document.inputs.trades.is_empty();
    match problem.source.clone() {
        Some(source) if problem.is_missing_file => Some(("Locate it…", Action::Locate(source))),
        Some(source) => Some(("Import settings…", Action::Reimport(source))),
        None if are_trades_left_out && state.is_showing_journal() => {
            let back = Action::Run(Command::Show(Screen::Account));
            (state.view.screen != Screen::Account).then_some(("Back to the account", back))
        }
        None if are_trades_left_out => {
            Some(("Remove the trades file", Action::edit(|document| document.inputs.trades.clear())))
        }
        None => None,
    }
}

/// A button for each fix, or a list where they are many.
fn choose_fix(ui: &mut Ui, fixes: &[Fix]) -> Option<Fix> {
    if fixes.len() > 4 {
        return fix_drop_down(ui, 140.0, fixes);
    }
    let mut chosen = None;
    for fix in fixes {
        if ui.button(fix_title(fix)).clicked() {
            chosen = Some(fix.clone());
        }
    }
    chosen
}
