//! Downloading the prices that the journal lacks: what would go to whom, how far it is, and what came of it.

use std::{
    collections::BTreeMap,
    sync::Arc,
    time::{Duration, SystemTime},
};

use eframe::egui::{CollapsingHeader, Grid, ProgressBar, RichText, ScrollArea, TextEdit, Ui};

use super::modal::{buttons, confirm, modal};
use crate::{
    download::{Access, Credential, Monitor, Plan, Provider},
    engine::{
        Engine, Inputs, Loaded,
        fetch::{Choice, Fetcher, Needs, Outcome},
    },
    gui::{
        action::Action,
        jobs::job::{AnyJob, Job, fault_text},
        state::State,
        style::color,
        widgets::controls::{bold, heading, paragraph},
    },
    journal::Journal,
    market::Notice,
    progress::Timings,
    report::download as words,
    workspace::Home,
};

const LIST_HEIGHT: f32 = 230.0;
/// A source's list starts open if it has no more requests than this.
const FEW_REQUESTS: usize = 8;

/// The journal as it was when the dialog looked.
struct Survey {
    engine: Engine,
    journal: Journal,
    needs: Needs,
}

impl Survey {
    fn of(home: &Home) -> Result<Arc<Self>, Notice> {
        let engine = Engine::new(home.importer()?);
        let journal = home.journal();
        let loaded = Loaded::new(&engine, &Inputs::of_journal(&journal)?, &Timings::default()).whole()?;
        let needs = Needs::find(&engine, &journal, &loaded, &Choice::default(), SystemTime::now().into())?;
        Ok(Arc::new(Self { engine, journal, needs }))
    }
}

/// A download, from the click that starts it. It stops when it is dropped.
struct Download {
    plan: Plan,
    monitor: Arc<Monitor>,
    job: Job<(), Vec<Outcome>>,
}

impl Drop for Download {
    fn drop(&mut self) {
        self.monitor.progress.cancel();
    }
}

pub struct GetPricesDialog {
    /// With the keys of the environment.
    access: Access,
    /// They are forgotten with the dialog.
    typed_keys: BTreeMap<Credential, String>,
    survey: Job<(), Result<Arc<Survey>, Notice>>,
    download: Option<Download>,
    fault: Option<String>,
}

impl GetPricesDialog {
    pub fn new(access: Access) -> Self {
        Self { access, typed_keys: BTreeMap::new(), survey: Job::default(), download: None, fault: None }
    }

    /// Returns whether the dialog is done.
    pub fn show(&mut self, state: &State, actions: &mut Vec<Action>) -> bool {
        if !state.is_showing_journal() && self.download.is_none() {
            return modal(&state.context, "Get prices", 440.0, |ui| offer_to_keep(state, ui, actions));
        }
        let home = state.home.clone();
        self.survey.want(&state.context, (), move |(), _| Some(Survey::of(&home)));
        let mut fault = self.survey.take_failure();
        if let Some(download) = &mut self.download {
            download.job.collect();
            fault = fault.or(download.job.take_failure());
        }
        self.fault = self.fault.take().or(fault.as_deref().map(fault_text));
        modal(&state.context, "Get prices", 600.0, |ui| self.contents(state, ui))
    }

    fn contents(&mut self, state: &State, ui: &mut Ui) -> bool {
        let survey = self.survey.last().cloned();
        let survey = match (&self.fault, survey.as_deref()) {
            (None, Some(Ok(survey))) => survey,
            (Some(text), _) | (None, Some(Err(Notice { text, .. }))) => return only_say(ui, text),
            (None, None) => return only_say(ui, "Looking at what the journal lacks…"),
        };
        let Some(download) = &self.download else { return self.ask(state, ui, survey) };
        match download.job.last().cloned() {
            Some(outcomes) => self.report(state, ui, survey, &outcomes),
            None => {
                show_progress(ui, &download.monitor);
                false
            }
        }
    }

    fn ask(&mut self, state: &State, ui: &mut Ui, survey: &Arc<Survey>) -> bool {
        let mut access = self.access.clone();
        for (credential, key) in &self.typed_keys {
            access.set_key(*credential, key);
        }
        let plan = survey.needs.plan(&access);
        let without_keys = survey.needs.plan(&Access::default());
        // The fields come first, so that they stay in place while the plan changes under them.
        if without_keys.rest.iter().any(|own| own.needs_key) || !without_keys.requests.starts_with(&plan.requests) {
            self.key_fields(ui);
        }
        if plan.count() == 0 && plan.rest.is_empty() {
            return only_say(ui, words::NOTHING_LACKING);
        }
        if plan.count() > 0 {
            show_requests(ui, &plan, &access);
        }
        show_rest(ui, &plan, survey.needs.yfinance_command(&plan, &[]));
        buttons(ui, |ui| {
            if confirm(ui, "Download", plan.count() > 0) {
                self.start(state, survey.clone(), plan, access);
            }
            ui.button("Close").clicked()
        })
    }

    fn key_fields(&mut self, ui: &mut Ui) {
        heading(ui, "Your keys, for US shares");
        Grid::new("keys").num_columns(2).min_col_width(110.0).spacing([10.0, 5.0]).show(ui, |ui| {
            for credential in Credential::ALL {
                let (title, hint) = match credential {
                    Credential::TiingoToken => ("Tiingo token", "Daily bars; free at tiingo.com"),
                    Credential::AlpacaKeyId => ("Alpaca key ID", "Bars by the minute; free at alpaca.markets"),
                    Credential::AlpacaSecret => ("Alpaca secret", ""),
                };
                let from_variable = format!("Taken from {}", credential.variable());
                let hint = if self.access.has_key(credential) { &from_variable } else { hint };
                let field = TextEdit::singleline(self.typed_keys.entry(credential).or_default());
                ui.label(title);
                ui.add(field.password(true).hint_text(hint).desired_width(f32::INFINITY)).accessible_name(title);
                ui.end_row();
            }
        });
        ui.weak("Either source will do. What you type here is not saved.");
        ui.add_space(8.0);
    }

    fn start(&mut self, state: &State, survey: Arc<Survey>, plan: Plan, access: Access) {
        let mut download = Download { plan: plan.clone(), monitor: Arc::default(), job: Job::default() };
        let monitor = download.monitor.clone();
        download.job.want(&state.context, (), move |(), _| {
            let Survey { engine, journal, needs } = &*survey;
            Some(Fetcher { engine, journal, needs, access: &access, monitor: &monitor }.run(&plan))
        });
        self.download = Some(download);
        state.context.request_repaint();
    }

    fn report(&mut self, state: &State, ui: &mut Ui, survey: &Survey, outcomes: &[Outcome]) -> bool {
        ScrollArea::vertical().id_salt("outcomes").max_height(LIST_HEIGHT + 100.0).show(ui, |ui| {
            let mut arrivals = words::arrival_sentences(outcomes).into_iter();
            ui.label(bold(arrivals.next().unwrap_or_default(), 13.0));
            for sentence in words::failure_sentences(outcomes) {
                ui.label(RichText::new(sentence).color(color(state.theme().gold)));
            }
            for sentence in arrivals {
                paragraph(ui, sentence);
            }
        });
        if let Some(Download { plan, .. }) = &self.download {
            show_rest(ui, plan, survey.needs.yfinance_command(plan, outcomes));
        }
        buttons(ui, |ui| {
            let is_done = confirm(ui, "Done", true);
            if outcomes.iter().any(|outcome| outcome.error.is_some()) && ui.button("Try the rest again…").clicked() {
                self.download = None;
                self.survey.clear();
            }
            is_done
        })
    }
}

/// Returns whether the dialog is done.
fn offer_to_keep(state: &State, ui: &mut Ui, actions: &mut Vec<Action>) -> bool {
    if !state.document.inputs.trades.iter().any(|source| source.origin.path().is_some()) {
        return only_say(ui, "Prices are downloaded for the trades in your journal. Add an export to it first.");
    }
    paragraph(ui, "Prices are downloaded for the trades in your journal. Keep these there, and then get their prices.");
    buttons(ui, |ui| {
        let is_kept = confirm(ui, "Keep these trades", true);
        if is_kept {
            actions.push(Action::KeepOpenFiles);
        }
        ui.button("Close").clicked() || is_kept
    })
}

/// Returns whether it was closed.
fn only_say(ui: &mut Ui, text: &str) -> bool {
    paragraph(ui, text);
    buttons(ui, |ui| ui.button("Close").clicked())
}

fn show_requests(ui: &mut Ui, plan: &Plan, access: &Access) {
    heading(ui, "What goes to whom");
    paragraph(ui, words::WHAT_IS_SENT);
    ScrollArea::vertical().id_salt("requests").max_height(LIST_HEIGHT).auto_shrink([false, true]).show(ui, |ui| {
        for provider in plan.providers() {
            let table = words::requests_table(plan, provider, access);
            if provider == Provider::Ecb {
                ui.horizontal(|ui| {
                    ui.add_space(ui.spacing().indent);
                    ui.label(table.title);
                });
                continue;
            }
            let header = CollapsingHeader::new(&table.title).id_salt(provider.name());
            header.default_open(table.rows.len() <= FEW_REQUESTS).show(ui, |ui| {
                Grid::new(provider.name()).min_col_width(70.0).min_row_height(15.0).spacing([18.0, 2.0]).show(
                    ui,
                    |ui| {
                        for title in &table.headers {
                            ui.weak(title);
                        }
                        ui.end_row();
                        for row in &table.rows {
                            for cell in row {
                                ui.label(&cell.text);
                            }
                            ui.end_row();
                        }
                    },
                );
            });
        }
    });
}

fn show_rest(ui: &mut Ui, plan: &Plan, yfinance_command: Option<String>) {
    if plan.rest.is_empty() && yfinance_command.is_none() {
        return;
    }
    ui.add_space(8.0);
    heading(ui, if plan.count() > 0 { "The rest" } else { "What the journal lacks" });
    for sentence in words::rest_sentences(plan) {
        paragraph(ui, sentence);
    }
    if let Some(command) = yfinance_command {
        paragraph(ui, words::yfinance_sentence());
        ui.horizontal(|ui| {
            if ui.button("Copy the command").clicked() {
                ui.copy_text(command.clone());
            }
            let mut text = command.as_str();
            let field = TextEdit::singleline(&mut text).code_editor().desired_width(f32::INFINITY);
            ui.add(field).accessible_name("yfinance command");
        });
    }
}

fn show_progress(ui: &mut Ui, monitor: &Monitor) {
    let bar = ProgressBar::new(monitor.progress.fraction().unwrap_or(0.0)).desired_height(6.0);
    ui.add(bar).accessible_name("Download");
    paragraph(ui, words::activity_sentence(&monitor.activity()));
    ui.weak("What has arrived is kept if you stop.");
    if buttons(ui, |ui| ui.button("Stop").clicked()) {
        monitor.progress.cancel();
    }
    ui.request_repaint_after(Duration::from_millis(100));
}
