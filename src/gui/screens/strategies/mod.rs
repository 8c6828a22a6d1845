//! The Strategies screen: what the chosen strategy would have made, and how it came to its decisions.

mod conditions;
mod exits;
mod jobs;
mod page;
mod saved;
mod settings;
mod signals;
mod values;

use std::sync::Arc;

use eframe::egui::{DragValue, Frame, Label, RichText, ScrollArea, Ui};

use self::{jobs::StrategyJobs, page::Page, settings::Panels, signals::SignalsView};
use super::screen_view::{ScreenView, problems_of};
use crate::{
    chart,
    chart::Caption,
    engine::{Problem, Simulation},
    gui::{
        action::Action,
        files::{
            export::{Export, LayOut, Picture},
            request::PathRequest,
        },
        jobs::job::{AnyJob, JobList},
        state::State,
        style::color,
        widgets::{
            controls::{bold, choices, dim_if, drop_down, paragraph, wrapped_beside},
            panels::ask_for_prices,
            picture::{export_buttons, show_picture, simulation_buttons, table_beside, table_under},
            table,
        },
    },
    import::Source,
    report,
    report::{Cell, Table},
    research::strategies::{Backtest, unbound_terms},
    workspace::{Document, Sheet},
};

/// As many trees as are drawn at once.
const TREES_SHOWN: usize = 4;

/// Each keeps its place and its height, so that nothing jumps during a drag.
fn figures(state: &State, ui: &mut Ui, figures: &[(&str, Cell)]) {
    ui.horizontal(|ui| {
        let width = (ui.available_width() / figures.len() as f32 - ui.spacing().item_spacing.x).min(110.0);
        for (title, cell) in figures {
            ui.vertical(|ui| {
                ui.set_width(width);
                ui.spacing_mut().item_spacing.y = 0.0;
                ui.add(Label::new(RichText::new(*title).size(11.5).weak()).truncate());
                ui.add(Label::new(bold(&cell.text, 17.0).color(color(state.theme().tone(cell.tone)))).truncate());
            });
        }
    });
}

#[derive(Default)]
pub struct StrategiesScreen {
    jobs: StrategyJobs,
    panels: Panels,
    signals: SignalsView,
    chosen_page: Option<Page>,
    /// The round of a walk whose trees are drawn, and the first of them.
    round: Option<usize>,
    first_tree: usize,
}

impl ScreenView for StrategiesScreen {
    fn jobs(&mut self) -> JobList<'_> {
        self.jobs.list()
    }

    fn update(&mut self, state: &State) {
        self.jobs.update(state, self.page(state));
    }

    fn show_panels(&mut self, state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
        if state.review().is_some() {
            self.panels.show(state, ui, self.jobs.saved_rules(), actions);
        }
    }

    fn show(&mut self, state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
        if state.review().is_none() {
            return ask_for_prices(state, ui, actions);
        }
        let page = self.page(state);
        let is_stale = match page {
            Page::Sheet(Sheet::Forecasts) => false,
            Page::Sheet(Sheet::Sweep) => self.jobs.sweep.is_slow(),
            Page::Library => self.jobs.library.is_slow(),
            _ => self.jobs.backtest.is_slow() || self.jobs.rule_sweep.is_slow() || self.jobs.findings.is_slow(),
        };
        Frame::new().inner_margin(10).show(ui, |ui| {
            self.tabs(state, ui, page, actions);
            ui.add_space(2.0);
            dim_if(ui, is_stale);
            match page {
                Page::Sheet(Sheet::Forecasts) => self.forecasts(state, ui, actions),
                Page::Sheet(Sheet::Sweep) => {
                    paragraph(ui, "The models over window sizes and symbol sets, each as the median of its seeds.");
                }
                Page::Library => {
                    if let Some(Ok(run)) = self.jobs.library.last().map(|outcome| outcome.as_ref()) {
                        paragraph(ui, report::library_sentence(run));
                    }
                }
                _ => self.summary(state, ui, actions),
            }
        });
        dim_if(ui, is_stale);
        self.show_table(state, ui, page, actions);
        match page {
            Page::Findings => self.findings(state, ui),
            Page::RuleSweep => self.pick_on_map(state, ui),
            Page::Signals => {
                if let Some(backtest) = self.jobs.latest() {
                    self.signals.navigate(ui, &backtest.study);
                }
            }
            Page::Library | Page::Sheet(_) => {}
        }
        if let Some(picture) = self.picture(state) {
            show_picture(state, ui, &picture, actions);
        }
    }

    fn problems(&self, state: &State) -> Vec<Problem> {
        if state.review().is_none() {
            return state.review_problems();
        }
        let jobs = &self.jobs;
        let sweep_refusal = jobs.rule_sweep.last().and_then(|outcome| outcome.as_ref().err());
        match self.page(state) {
            Page::Sheet(Sheet::Forecasts) => {
                problems_of(jobs.scored.last().map(|outcome| outcome.as_ref().map(|scored| &*scored.notices)))
            }
            Page::Sheet(Sheet::Sweep) => {
                problems_of(jobs.sweep.last().map(|outcome| outcome.as_ref().map(|_| [].as_slice())))
            }
            Page::Library => {
                let notices = jobs.library.last().map(|outcome| outcome.as_ref().map(|run| run.notices()));
                problems_of(notices.as_ref().map(|notices| notices.as_deref().map_err(|refusal| *refusal)))
            }
            _ if sweep_refusal.is_some() => problems_of(sweep_refusal.map(Err)),
            _ => {
                // A result's notices come and go with a drag, so the summary says them and not the banner.
                problems_of(jobs.backtest.last().and_then(|outcome| outcome.as_ref().err()).map(Err))
            }
        }
    }

    fn table_export(&self, state: &State) -> Option<Export> {
        Some(Export::of_table(self.page(state).title().to_lowercase(), self.table(state)?))
    }

    fn picture(&self, state: &State) -> Option<Picture> {
        match self.page(state) {
            Page::Signals => Some(self.signals.picture(self.jobs.latest()?)),
            Page::RuleSweep => {
                let (sweep, cell) = self.jobs.swept()?;
                Some(Picture {
                    name: "sweep".into(),
                    caption: Caption::of_strategy(state.pipeline.own_study()?, &sweep.config),
                    lay_out: Arc::new(move |page| chart::rule_map_chart(page, &sweep, Some(cell))),
                })
            }
            Page::Findings | Page::Library => None,
            Page::Sheet(sheet) => self.sheet_picture(sheet),
        }
    }

    fn own_sources<'a>(&self, document: &'a mut Document) -> &'a mut [Source] {
        document.forecasts.as_mut_slice()
    }

    fn forget_own_files(&mut self) {
        self.jobs.scored.clear();
    }
}

impl StrategiesScreen {
    fn page(&self, state: &State) -> Page {
        Page::shown(self.chosen_page, state.view.sheet, &state.document.strategy)
    }

    fn tabs(&mut self, state: &State, ui: &mut Ui, shown: Page, actions: &mut Vec<Action>) {
        let pages = Page::all_for(&state.document.strategy).into_iter().map(|page| (page, page.title()));
        let mut chosen = None;
        wrapped_beside(
            ui,
            actions,
            |ui, actions| export_buttons(state, ui, actions),
            |ui, _| chosen = choices(ui, shown, pages),
        );
        self.chosen_page = chosen.or(self.chosen_page);
        if let Some(Page::Sheet(sheet)) = chosen {
            actions.push(Action::look(move |view| view.sheet = sheet));
        }
    }

    fn show_table(&mut self, state: &State, ui: &mut Ui, page: Page, actions: &mut Vec<Action>) {
        let Some(table) = self.table(state) else { return };
        match page {
            Page::Signals | Page::Findings => {}
            Page::Library | Page::Sheet(Sheet::Forecasts) => {
                Frame::new().inner_margin(10).show(ui, |ui| table::show(ui, &state.theme(), &table, None));
            }
            Page::RuleSweep => {
                let Some((sweep, cell)) = self.jobs.swept() else { return };
                let ranked = sweep.ranked();
                if let Some(row) = table_under(state, ui, &table, 0.34, ranked.iter().position(|own| *own == cell)) {
                    self.jobs.pick(ranked[row]);
                }
            }
            Page::Sheet(sheet @ (Sheet::Accuracy | Sheet::Trees)) => {
                let selected = self.jobs.result().and_then(|(backtest, _)| self.shown_round(backtest));
                if let Some(round) = table_under(state, ui, &table, 0.24, selected.filter(|_| sheet == Sheet::Trees)) {
                    self.round = Some(round);
                    actions.push(Action::look(|view| view.sheet = Sheet::Trees));
                }
            }
            Page::Sheet(_) => table_beside(state, ui, &table),
        }
    }

    /// For the map that is about to take the room that is left.
    fn pick_on_map(&mut self, state: &State, ui: &Ui) {
        let area = ui.available_rect_before_wrap();
        let click = ui.input(|input| input.pointer.interact_pos().filter(|_| input.pointer.primary_clicked()));
        let Some((at, (sweep, _))) = click.filter(|_| ui.rect_contains_pointer(area)).zip(self.jobs.swept()) else {
            return;
        };
        let page = chart::Page { size: area.size().into(), theme: state.theme(), caption: None };
        let hits = chart::rule_map_chart(&page, &sweep, None).hits;
        if let Some(place) = hits.iter().position(|hit| hit.area.contains((at - area.min).into())) {
            self.jobs.pick(sweep.map().cells.concat()[place]);
        }
    }

    fn sheet_picture(&self, sheet: Sheet) -> Option<Picture> {
        let (backtest, review) = self.jobs.result().map(|(backtest, review)| (backtest.clone(), review.clone()))?;
        let caption = Caption::of_strategy(&backtest.study, &backtest.config);
        let lay_out: LayOut = match sheet {
            Sheet::Equity => Arc::new(move |page| chart::equity_chart(page, &backtest, &review)),
            Sheet::Years => Arc::new(move |page| chart::years_chart(page, &backtest)),
            Sheet::ByStart => Arc::new(move |page| chart::by_start_chart(page, &backtest)),
            Sheet::Accuracy | Sheet::Trees | Sheet::Correlation => {
                let round = self.shown_round(&backtest)?;
                let first = self.first_tree;
                let walk = backtest.walk()?.clone();
                Arc::new(move |page| match sheet {
                    Sheet::Accuracy => chart::accuracy_chart(page, &walk),
                    Sheet::Trees => chart::trees_chart(page, &walk, round, first),
                    _ => chart::correlation_chart(page, &walk),
                })
            }
            Sheet::Sweep => {
                let sweep = self.jobs.sweep.last()?.as_ref().ok()?.clone();
                Arc::new(move |page| chart::pairs_chart(page, &sweep))
            }
            Sheet::Forecasts => return None,
        };
        Some(Picture { name: sheet.title().to_lowercase(), caption, lay_out })
    }

    /// The round whose trees are drawn: the one clicked, else the last.
    fn shown_round(&self, backtest: &Backtest) -> Option<usize> {
        let last = backtest.walk()?.rounds.len() - 1;
        Some(self.round.map_or(last, |round| round.min(last)))
    }

    fn table(&self, state: &State) -> Option<Table> {
        let jobs = &self.jobs;
        let backtest = || jobs.result().map(|(backtest, _)| backtest);
        let sheet = match self.page(state) {
            Page::Signals => Sheet::Equity,
            Page::RuleSweep => return jobs.swept().map(|(sweep, _)| report::rule_sweep_table(&sweep, sweep.ranked())),
            Page::Findings => return Some(jobs.findings.last()?.checked.clone()),
            Page::Library => return Some(report::library_table(jobs.library.last()?.as_ref().ok()?)),
            Page::Sheet(sheet) => sheet,
        };
        Some(match sheet {
            Sheet::Equity => report::metrics_table(jobs.result()?.1, false),
            Sheet::Years => report::years_table(backtest()?),
            Sheet::Accuracy | Sheet::Trees => report::rounds_table(backtest()?.walk()?, &backtest()?.study.series),
            Sheet::ByStart => report::by_start_table(backtest()?),
            Sheet::Correlation => return None,
            Sheet::Sweep => report::sweep_table(jobs.sweep.last()?.as_ref().ok()?),
            Sheet::Forecasts => report::forecast_scores_table(&jobs.scored.last()?.as_ref().ok()?.scores),
        })
    }

    fn findings(&self, state: &State, ui: &mut Ui) {
        let Some(section) = self.jobs.findings.last() else { return };
        Frame::new().inner_margin(10).show(ui, |ui| {
            ScrollArea::vertical().auto_shrink([false, true]).max_height(ui.available_height() * 0.6).show(ui, |ui| {
                for card in section.leaks.iter().chain(&section.strengths) {
                    ui.horizontal_wrapped(|ui| {
                        ui.label(bold(&card.instruction, 13.5));
                        ui.label(bold(&card.money.text, 13.5).color(color(state.theme().tone(card.money.tone))));
                    });
                    paragraph(ui, &card.sentence);
                    ui.weak(&card.evidence);
                    ui.add_space(6.0);
                }
                for remark in &section.remarks {
                    paragraph(ui, remark);
                }
            });
            if !section.checked.rows.is_empty() {
                table::show(ui, &state.theme(), &section.checked, None);
            }
        });
    }

    /// What it made, and what it says now.
    fn summary(&mut self, state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
        let Some((backtest, review)) = self.jobs.result() else { return };
        let backtest = backtest.clone();
        let review = review.clone();
        ui.vertical(|ui| {
            let is_on_signals = self.page(state) == Page::Signals;
            match self.jobs.swept() {
                Some((sweep, cell)) => {
                    paragraph(ui, report::walk_forward_sentence(&sweep));
                    let name = report::setting_name(&sweep, cell);
                    ui.weak(format!("The pages show {name}. Click the sweep's map or table for another setting."));
                }
                None if is_on_signals => {}
                None => paragraph(ui, report::backtest_sentence(&backtest, &review)),
            }
            if is_on_signals {
                figures(state, ui, &report::headline_figures(&backtest, &review));
            }
            for notice in backtest.notices().iter().chain(&unbound_terms(review.policy())) {
                let tint = if notice.is_remark { ui.visuals().weak_text_color() } else { ui.visuals().warn_fg_color };
                ui.label(RichText::new(&notice.text).size(12.0).color(tint));
            }
        });
        ui.horizontal_wrapped(|ui| {
            simulation_buttons(state, ui, Simulation::Strategy(backtest.median.clone()), actions);
            let theme = state.theme();
            let tint = backtest.now.next_order.or(backtest.now.position).map_or(theme.text, |side| theme.side(side));
            ui.add_space(6.0);
            ui.weak(format!("After {}", backtest.study.series.label(backtest.study.last())));
            ui.label(bold(report::now_title(backtest.now), 13.0).color(color(tint)));
            let model = self.shown_round(&backtest).and_then(|round| backtest.walk()?.rounds[round].model.as_ref());
            if let Some(model) = model.filter(|_| self.page(state) == Page::Sheet(Sheet::Trees)) {
                let mut first = self.first_tree + 1;
                ui.add_space(12.0);
                ui.label("From tree");
                ui.add(
                    DragValue::new(&mut first).range(1..=model.trees.len().saturating_sub(TREES_SHOWN) + 1).speed(0.1),
                )
                .accessible_name("First tree");
                self.first_tree = first - 1;
                ui.weak("Click a round below for its trees. A leaf above zero speaks for a rise.");
            }
        });
    }

    fn forecasts(&self, state: &State, ui: &mut Ui, actions: &mut Vec<Action>) {
        paragraph(
            ui,
            "Score your own forecasts by relative profit. Open a table with the actual values in one column and a forecast \
         in each other, on the row that it predicts. A forecast can have a positive relative profit and still lose money.",
        );
        ui.horizontal_wrapped(|ui| {
            if ui.button("Open forecasts…").clicked() {
                actions.push(Action::AskForPath(PathRequest::Forecasts));
            }
            if let Some(source) = &state.document.forecasts {
                ui.weak(source.origin.name());
            }
            if let Some(scored) = self.jobs.scored.last().and_then(|outcome| outcome.as_ref().ok()) {
                ui.label("Actual values");
                let columns = scored.columns.iter().map(|name| (name.clone(), name.clone()));
                let chosen = drop_down(ui, "Column of actual values", 150.0, &scored.actual, columns);
                if let Some(name) = chosen {
                    actions.push(Action::edit(move |document| document.forecast_actual = Some(name)));
                }
            }
        });
    }
}
