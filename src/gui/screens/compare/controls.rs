//! The settings of each page of the Compare screen, and what the page finds in words.

use eframe::egui::{Button, RichText, Ui};

use super::jobs::CompareJobs;
use crate::{
    gui::{
        action::Action,
        command::Command,
        files::request::{PathRequest, Purpose},
        state::State,
        widgets::controls::{choices, command_button, drop_down},
    },
    market::format::counted,
    report,
    report::Titled,
    review::{Breach, ExitRule, Grouping, MapFigure, Metric, Review},
    workspace::Tab,
};

const SCORES_MEANING: &str =
    "The scores judge each entry alone, whatever the exit. Entries with an edge lie further right than all bars do.";

fn exit_rule(state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
    let chosen = choices(ui, state.document.assumptions.exit_rule, ExitRule::ALL.map(|rule| (rule, rule.title())));
    if let Some(rule) = chosen {
        actions.push(Action::edit(move |document| document.assumptions.exit_rule = rule));
    }
}

pub fn show(state: &State, jobs: &CompareJobs, ui: &mut Ui, actions: &mut Vec<Action>) {
    let Some(review) = state.review() else { return };
    ui.set_row_height(22.0);
    match state.view.tab {
        Tab::SideBySide => side_by_side(state, ui, actions),
        Tab::PolicyMap => {
            let figures = MapFigure::ALL.into_iter().filter(|figure| review.real.is_some() || !figure.needs_trades());
            let current = if review.real.is_some() { state.view.map_figure } else { MapFigure::Optimum };
            let chosen = choices(ui, current, figures.map(|figure| (figure, figure.title())));
            if let Some(figure) = chosen {
                actions.push(Action::look(move |view| view.map_figure = figure));
            }
            if current == MapFigure::WhatIf {
                ui.end_row();
                exit_rule(state, ui, actions);
            }
            ui.end_row();
            if let Some(map) = jobs.map.last() {
                note(ui, report::policy_map_sentences(map).join(" ") + " Click a cell to make it the policy.");
            }
        }
        Tab::Gap => note(ui, report::verdict_sentence(review) + " Click a row to see that cause on the chart."),
        Tab::Skill => {
            if let Some(skill) = state.pipeline.statistics.last().and_then(|statistics| statistics.skill.as_ref()) {
                note(ui, report::skill_sentence(skill, report::Voice::of(review)));
            }
        }
        Tab::Entries => note(ui, SCORES_MEANING.into()),
        Tab::Excursions => note(ui, breaches_sentence(review)),
        Tab::WhatIf => {
            exit_rule(state, ui, actions);
            note(ui, "Your entries, closed by the policy at the close that triggers it, with no hindsight.".into());
        }
        Tab::Breakdown => {
            let chosen = choices(ui, state.view.grouping, Grouping::ALL.map(|grouping| (grouping, grouping.title())));
            if let Some(grouping) = chosen {
                actions.push(Action::look(move |view| view.grouping = grouping));
            }
        }
    }
}

fn side_by_side(state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
    let chosen = drop_down(
        ui,
        "Metric",
        170.0,
        &state.view.compared,
        Metric::all().map(|metric| (metric, metric.title().into())),
    );
    if let Some(metric) = chosen {
        actions.push(Action::look(move |view| view.compared = metric));
    }
    ui.weak("at equal stakes")
        .on_hover_text("Every round trip counts by its return. The Account screen counts in money.");
    let mut with_optimum = !state.view.hides_optimum;
    if ui
        .checkbox(&mut with_optimum, "Optimum")
        .on_hover_text("Leave it off the chart to see the records' bars better")
        .changed()
    {
        actions.push(Action::look(move |view| view.hides_optimum = !with_optimum));
    }
    command_button(state, ui, Button::new("Pin this policy"), Command::PinPolicy, actions);
    if ui.button("Add a record…").on_hover_text("Another file of trades on the same prices").clicked() {
        actions.push(Action::AskForPath(PathRequest::Files(Purpose::AddRecord)));
    }
    let mut chip = |name: String| {
        ui.add(Button::new(format!("{name}  ×")).frame_when_inactive(false))
            .accessible_name(format!("Remove {name}"))
            .clicked()
    };
    for index in (0..state.document.pinned.len()).filter(|index| chip(format!("Pin {}", index + 1))) {
        actions.push(Action::edit(move |document| {
            document.pinned.remove(index);
        }));
    }
    for (index, _) in state.document.other_records.iter().enumerate().filter(|(_, source)| chip(source.origin.stem())) {
        actions.push(Action::edit(move |document| {
            document.other_records.remove(index);
        }));
    }
    for (index, _) in state.document.compared.iter().enumerate().filter(|(_, config)| chip(config.name())) {
        actions.push(Action::edit(move |document| {
            document.compared.remove(index);
        }));
    }
}

fn note(ui: &mut Ui, text: String) {
    ui.label(RichText::new(text).size(12.5));
}

fn breaches_sentence(review: &Review) -> String {
    let outcomes = review.outcomes();
    let count = |breach| outcomes.iter().filter(|outcome| outcome.breach == breach).count();
    format!(
        "Held past the maximum drawdown of {}, of {}: {} on a close, and {} only within a bar. The limit counts from the \
         best close and this chart from the entry, so a breach can lie inside the line. Click one to see it.",
        review.policy().drawdown(),
        counted(outcomes.len(), "round trip"),
        count(Breach::OnClose),
        count(Breach::WithinBar)
    )
}
