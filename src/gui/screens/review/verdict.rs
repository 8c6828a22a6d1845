//! The verdict: what was made, the ladder up to the optimum, the figures, and where the gap went.

mod gap;
pub mod ladder;

use std::sync::Arc;

use eframe::egui::{Button, CollapsingHeader, RichText, Role, Ui, WidgetInfo, vec2};

use crate::{
    chart::Layer,
    gui::{
        action::Action,
        command::Command,
        jobs::job::AnyJob,
        state::State,
        style::color,
        widgets::{
            controls::{bold, boxed, command_button, dim_if, heading, paragraph},
            table,
        },
    },
    market::{Fix, format},
    report::{self, Cell, MetricColumn, MetricsGrid, Tone},
    review::{EntryStatistics, Metric, Review},
};

pub fn show(state: &State, ui: &mut Ui, shows_figures: &mut bool, actions: &mut Vec<Action>) {
    let Some(reviewed) = state.reviewed() else { return };
    let review = reviewed.review();
    let theme = state.theme();
    dim_if(ui, state.is_stale());
    heading(ui, "Verdict");
    headline(state, ui, review);
    ladder::show(state, ui, review);
    if let Some(ceiling) = report::ceiling_sentence(review) {
        paragraph(ui, ceiling);
    }
    skill(state, ui, review);
    for notice in reviewed.notices.iter().filter(|notice| notice.fixes.contains(&Fix::Fit)) {
        ui.label(RichText::new(&notice.text).size(12.5).color(color(theme.gold)));
        command_button(state, ui, Button::new(report::fix_title(&Fix::Fit)), Command::Fit, actions);
    }
    if state.document.inputs.trades.is_empty() && review.real.is_none() {
        command_button(state, ui, Button::new("Open your trades…"), Command::Open, actions);
    }
    ui.add_space(6.0);
    if review.verdict().is_none() {
        return metrics(state, ui, review);
    }
    let figures = fold("All figures, at equal stakes")
        .open(Some(*shows_figures))
        .show_unindented(ui, |ui| metrics(state, ui, review));
    *shows_figures ^= figures.header_response.clicked();
    fold("The gap by cause, beside chance")
        .default_open(true)
        .show_unindented(ui, |ui| gap::show(state, ui, review, last_statistics(state, review), actions));
}

pub fn fold(title: &str) -> CollapsingHeader<'_> {
    CollapsingHeader::new(RichText::new(title.to_uppercase()).small().weak().extra_letter_spacing(0.4))
}

fn headline(state: &State, ui: &mut Ui, review: &Review) {
    let Some(verdict) = review.verdict() else {
        ui.horizontal_wrapped(|ui| {
            ui.label(bold(format::percent(review.optimal.marked_return), 24.0));
            ui.label(RichText::new("was there to be had").size(14.0));
        });
        return paragraph(ui, report::result_sentence(review));
    };
    if state.hides_money() {
        let share = format::signed(format::percent(verdict.made / verdict.stake));
        ui.label(bold(share, 24.0).color(color(state.theme().result(verdict.made))));
        ui.add_space(-4.0);
        let beneath = format!("of the usual stake, in {}", format::counted(verdict.round_trips, "round trip"));
        ui.label(RichText::new(beneath).size(12.0).weak());
        return;
    }
    let made = format::signed(format::money_in(verdict.made, review.study.units.currency));
    let made = ui.label(bold(made, 24.0).color(color(state.theme().result(verdict.made))));
    let sentence = report::verdict_sentence(review);
    made.widget_info(|| WidgetInfo::labeled(Role::Label, true, &sentence));
    made.on_hover_text(sentence);
    ui.add_space(-4.0);
    let mut beneath = report::trips_and_fees(verdict);
    if let Some(open) = report::open_sentence(verdict) {
        beneath += &format!(". {open}");
    }
    ui.label(RichText::new(beneath).size(12.0).weak());
}

/// The slower figures of these trades, with the review that they are of: an earlier one, while a slider moves.
fn last_statistics<'a>(state: &'a State, review: &Review) -> Option<(&'a Review, &'a EntryStatistics)> {
    let (reviewed, statistics) = state.pipeline.statistics.last_with_input()?;
    Arc::ptr_eq(&reviewed.review().study, &review.study).then_some((reviewed.review(), statistics))
}

/// The last sentence stays, dimmed, until that of the present policy is ready.
fn skill(state: &State, ui: &mut Ui, review: &Review) {
    if review.verdict().is_none() {
        return;
    }
    let sentence = last_statistics(state, review).map(|(_, statistics)| {
        statistics
            .skill
            .as_ref()
            .map_or("No entry can be judged: the range ends before any is decided.".into(), |skill| {
                report::skill_sentence(skill, report::Voice::of(review))
            })
    });
    let is_stale = sentence.is_none() || state.pipeline.statistics.is_slow();
    let text = RichText::new(sentence.unwrap_or("Testing the entries against chance…".into()))
        .size(12.5)
        .line_height(Some(17.0));
    ui.scope(|ui| {
        ui.set_min_height(34.0);
        ui.label(if is_stale { text.weak() } else { text }).on_hover_text(
            "An entry had room if it could have earned the minimum return before the policy forced it out. \
                 Chance is that share for the same entries, all shifted together to other times.",
        );
    });
}

fn metrics(state: &State, ui: &mut Ui, review: &Review) {
    let theme = state.theme();
    let MetricsGrid { columns, mut rows } = MetricsGrid::new(review, state.document.look.shows(Layer::WhatIf));

    let header = |column: &MetricColumn| Cell {
        is_figure: true,
        tone: Tone::Muted,
        ..Cell::text(column.title(review)).hinted(column.meaning(review))
    };
    let headers: Vec<Cell> = columns.iter().map(header).collect();
    let least = if columns.len() > 2 { 40.0 } else { 72.0 };
    let width = |column: usize| {
        let texts = rows.iter().map(|row| &row.figures[column].text).chain([&headers[column].text]);
        (table::column_width(ui, texts) + 10.0).max(least)
    };
    let mut widths: Vec<f32> = (0..columns.len()).map(width).collect();
    let mut name_width = (ui.available_width() - widths.iter().sum::<f32>()).max(30.0);
    // The names come before the last columns, which the Compare screen also has.
    while name_width < 88.0 && widths.len() > 3 {
        name_width += widths.pop().unwrap_or(0.0);
    }
    if let Some(sum) = rows.iter_mut().find(|row| row.metric == Some(Metric::TotalReturn)) {
        for shorter in ["Sum of returns", "Sum"] {
            if table::text_width(ui, &sum.name.text) > name_width {
                sum.name.text = shorter.into();
            }
        }
    }
    let line = |ui: &mut Ui, name: &Cell, figures: &[Cell]| {
        ui.horizontal(|ui| {
            boxed(ui, name_width, |ui| table::cell(ui, &theme, name));
            for (figure, width) in figures.iter().zip(&widths) {
                boxed(ui, *width, |ui| table::cell(ui, &theme, figure));
            }
        });
    };
    ui.scope(|ui| {
        ui.spacing_mut().item_spacing = vec2(0.0, 1.0);
        ui.spacing_mut().interact_size.y = 19.0;
        line(ui, &Cell::default(), &headers);
        for row in &rows {
            line(ui, &row.name, &row.figures);
        }
    });
}
