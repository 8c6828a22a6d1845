//! The screens, and the panels that they are made of.

mod account;
mod banner;
mod compare;
mod lab;
mod lab_setup;
mod picture;
mod policy;
mod price;
mod signing;
mod strategies;
mod top_bar;
mod trades;
mod trial;
mod verdict;

use std::{
    cell::{Cell, RefCell},
    time::Duration,
};

use eframe::egui::{self, Align2, Button, CentralPanel, Frame, Margin, Panel, Pos2, RichText, ScrollArea, Ui};

use super::{
    Action, App, Command,
    exporting::{Export, Picture},
    job::Watched,
    runtime::LongWork,
    style::color,
    widgets::{bold, command_button},
};
use crate::{chart::Geometry, export::ImageSize, workspace::Screen};

const TOAST: Duration = Duration::from_secs(4);

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Field {
    Note,
    Filter,
}

/// What the panels remember from frame to frame, and that no result depends on.
pub struct Scratch {
    /// The price chart's, with its top left corner.
    pub geometry: RefCell<Option<(Geometry, Pos2)>>,
    pub chart_size: Cell<egui::Vec2>,
    pub export_size: Cell<ImageSize>,
    pub measure: Cell<Option<[[f64; 2]; 2]>>,
    drag: Cell<Option<price::Drag>>,
    pub wants_focus: Cell<Option<Field>>,
    pub reveals_selection: Cell<bool>,
    /// The round trip whose positions are listed, by its first fill.
    unfolded: Cell<Option<usize>>,
    lists_optimum: Cell<bool>,
    shows_all_metrics: Cell<bool>,
    shows_all_notices: Cell<bool>,
    account_symbol: RefCell<Option<String>>,
    /// The round of a walk whose trees are drawn, and the first of them.
    round: Cell<Option<usize>>,
    first_tree: Cell<usize>,
    pub lab_row: Cell<Option<usize>>,
}

impl Default for Scratch {
    fn default() -> Self {
        Self {
            geometry: RefCell::default(),
            chart_size: Cell::default(),
            export_size: Cell::new(ImageSize { width: 1920, height: 1080 }),
            measure: Cell::default(),
            drag: Cell::default(),
            wants_focus: Cell::default(),
            reveals_selection: Cell::new(true),
            unfolded: Cell::default(),
            lists_optimum: Cell::default(),
            shows_all_metrics: Cell::default(),
            shows_all_notices: Cell::default(),
            account_symbol: RefCell::default(),
            round: Cell::default(),
            first_tree: Cell::default(),
            lab_row: Cell::default(),
        }
    }
}

/// The chart of the screen that is showing.
pub fn picture(app: &App) -> Option<Picture> {
    match app.view.screen {
        Screen::Review => price::picture(app),
        Screen::Compare => compare::picture(app),
        Screen::Strategies => strategies::picture(app),
        Screen::Lab => lab::picture(app),
        Screen::Signing => signing::picture(app),
        Screen::Account => None,
    }
}

/// The table of the screen that is showing.
pub fn table(app: &App) -> Option<Export> {
    match app.view.screen {
        Screen::Review => trades::export(app),
        Screen::Compare => compare::export(app),
        Screen::Strategies => strategies::export(app),
        Screen::Lab => lab::export(app),
        Screen::Signing => signing::export(app),
        Screen::Account => account::export(app),
    }
}

pub fn show(app: &App, ui: &mut Ui, actions: &mut Vec<Action>) {
    let (theme, whole) = (app.theme(), ui.available_size());
    let padded = |horizontal: i8, vertical: i8| {
        Frame::new().fill(color(theme.panel)).inner_margin(Margin::symmetric(horizontal, vertical))
    };
    Panel::top("top").frame(padded(8, 6)).show(ui, |ui| top_bar::show(app, ui, actions));
    let (screen, has_review) = (app.view.screen, app.review().is_some());
    let needs_no_prices = matches!(screen, Screen::Lab | Screen::Signing);
    let has_panels = (has_review || needs_no_prices) && screen != Screen::Account && !app.is_chart_only;
    let mut side = |panel: Panel, ui: &mut Ui, show: fn(&App, &mut Ui, &mut Vec<Action>)| {
        let frame = padded(0, 0).inner_margin(Margin { left: 12, right: 3, top: 10, bottom: 6 });
        panel.resizable(false).frame(frame).show(ui, |ui| {
            // The scroll bar takes the place of the right margin, so that nothing moves when it appears.
            let width = ui.available_width() - 11.0;
            ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                ui.set_width(width);
                show(app, ui, actions);
            })
        });
    };
    if has_panels {
        let settings = match screen {
            Screen::Strategies => trial::show,
            Screen::Lab => lab_setup::show,
            Screen::Signing => signing::settings,
            _ => policy::show,
        };
        side(Panel::left("policy").exact_size(226.0), ui, settings);
    }
    // In a narrow window the table runs under the verdict too, so that its columns have room.
    let (has_table, is_narrow) = (has_panels && screen == Screen::Review, whole.x < 1100.0);
    let table = Panel::bottom("trades")
        .resizable(true)
        .default_size((whole.y * 0.21).max(106.0))
        .size_range(84.0..=(whole.y * 0.7).max(84.0))
        .frame(padded(8, 5));
    let mut table = has_table.then_some(table);
    let mut later = Vec::new();
    if let Some(table) = table.take_if(|_| is_narrow) {
        table.show(ui, |ui| trades::show(app, ui, &mut later));
    }
    if has_table {
        let has_what_if = app.document.look.shows(crate::chart::Layer::WhatIf);
        side(
            Panel::right("verdict").exact_size(if is_narrow {
                300.0
            } else {
                (whole.x * 0.235).clamp(340.0, 384.0) + if has_what_if { 50.0 } else { 0.0 }
            }),
            ui,
            verdict::show,
        );
    }
    if let Some(table) = table {
        table.show(ui, |ui| trades::show(app, ui, &mut later));
    }
    // A note is written before anything else in this frame can change the record.
    actions.splice(0..0, later);
    let background = if screen == Screen::Review { theme.background } else { theme.panel };
    CentralPanel::default().frame(Frame::new().fill(color(background))).show(ui, |ui| {
        banner::show(app, ui, actions);
        if app.runtime.is_behind() || app.is_opening() {
            ui.multiply_opacity(0.55);
        }
        match screen {
            Screen::Account => account::show(app, ui, actions),
            Screen::Signing => signing::show(app, ui, actions),
            _ if !has_review && (screen != Screen::Lab || app.document.lab_table.is_none()) => {
                nothing_yet(app, ui, actions)
            }
            Screen::Lab => lab::show(app, ui, actions),
            Screen::Review => price::show(app, ui, actions),
            Screen::Compare => compare::show(app, ui, actions),
            Screen::Strategies => strategies::show(app, ui, actions),
        }
    });
    status(app, ui, actions);
}

fn nothing_yet(app: &App, ui: &mut Ui, actions: &mut Vec<Action>) {
    let runtime = &app.runtime;
    if app.is_opening() || runtime.loaded.is_running() || runtime.studied.is_running() || runtime.reviewed.is_running()
    {
        return;
    }
    let text = match (&app.document.inputs.prices, app.document.inputs.trades.is_empty()) {
        (Some(_), _) => "The prices cannot be shown until the problem above is mended.",
        (None, true) => "Open or drop a file of prices, and your broker's export.",
        (None, false) => "Your trades are loaded. Open or drop a file of prices to review them.",
    };
    invite(app, ui, text, actions);
}

fn invite(app: &App, ui: &mut Ui, text: &str, actions: &mut Vec<Action>) {
    ui.vertical_centered(|ui| {
        ui.add_space(ui.available_height() * 0.35);
        ui.label(bold(text, 15.0));
        ui.add_space(8.0);
        command_button(app, ui, Button::new("Open files…"), Command::Open, actions);
        command_button(app, ui, Button::new("See the sample"), Command::OpenSample, actions);
    });
}

/// Work that takes a while, a finished export, or files about to be dropped.
fn status(app: &App, ui: &mut Ui, actions: &mut Vec<Action>) {
    let runtime = &app.runtime;
    let slow = if let LongWork::Slow(done) = runtime.long_work { Some(done) } else { None };
    let reading = app
        .opening
        .as_ref()
        .filter(|opening| !opening.is_asking && opening.inspection.is_slow())
        .and_then(|opening| opening.waiting.front());
    let toast = app.toast.as_ref().and_then(|(text, since)| Some((text, TOAST.checked_sub(since.elapsed())?)));
    let is_dropping = ui.input(|input| !input.raw.hovered_files.is_empty());
    let is_waiting = runtime.is_behind() || app.chores.iter().any(|(job, _)| job.is_slow());
    if matches!(runtime.long_work, LongWork::None)
        && reading.is_none()
        && toast.is_none()
        && !is_dropping
        && !is_waiting
    {
        return;
    }
    let area = egui::Area::new(egui::Id::unique("status"))
        .anchor(Align2::CENTER_BOTTOM, [0.0, -18.0])
        .order(egui::Order::Foreground);
    area.show(ui.ctx(), |ui| {
        Frame::popup(ui.style()).inner_margin(8).show(ui, |ui| {
            ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
            ui.horizontal(|ui| {
                if is_dropping {
                    ui.label("Drop prices, trades or a workspace to open them");
                } else if slow.is_some() || reading.is_some() {
                    ui.spinner();
                    let percent = slow.flatten().map(|done| format!(" {:.0}%", done * 100.0)).unwrap_or_default();
                    ui.label(
                        reading.map_or(format!("Working…{percent}"), |source| {
                            format!("Reading {}…", source.origin.name())
                        }),
                    );
                    actions.extend(ui.button("Cancel").clicked().then_some(Action::CancelWork));
                } else if is_waiting {
                    ui.spinner();
                    ui.label("Working…");
                } else if let Some((text, left)) = toast {
                    ui.label(RichText::new(text));
                    ui.ctx().request_repaint_after(left);
                } else {
                    ui.label("Stopped.");
                    actions.extend(ui.button("Run again").clicked().then_some(Action::RetryWork));
                }
            });
        });
    });
}
