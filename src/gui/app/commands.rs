//! When each command can run, and what it does.

use std::path::PathBuf;

use eframe::egui;

use super::App;
use crate::{
    engine::Engine,
    export,
    export::ExportError,
    gui::{
        action::Action,
        command::Command,
        dialogs::{Dialog, export::ExportDialog},
        files::{
            export::Export,
            request::{PathRequest, Purpose},
        },
        jobs::job::ByPointer,
        screens::kept_drawings,
    },
    market::{DateRange, Rules},
    workspace::{Document, Screen, Workspace},
};

impl App {
    pub(super) fn can_run(&self, command: Command) -> bool {
        let state = &self.state;
        match command {
            Command::Undo => self.history.can_undo() || self.screen().can_run(state, command),
            Command::Redo => self.history.can_redo() || self.screen().can_run(state, command),
            Command::OpenJournal => !state.kept.inputs.trades.is_empty(),
            Command::ExportJournal => state.journal.path().exists(),
            Command::ExportChart | Command::CopyChart => self.screen().picture(state).is_some(),
            Command::ExportTable => self.screen().table_export(state).is_some(),
            Command::ExportReport if state.view.screen == Screen::Account => state.overview().is_some(),
            Command::ExportReport | Command::Fit => state.review().is_some(),
            Command::PinPolicy => !state.document.pinned.contains(&state.document.rules),
            Command::ReviewAll => state.document.dates != DateRange::default(),
            Command::SystemTheme => state.preferences.is_dark.is_some(),
            _ => !command.belongs_to_a_screen() || self.screen().can_run(state, command),
        }
    }

    pub(super) fn run(&mut self, command: Command) {
        match command {
            Command::Open => self.ask_for_path(self.screen().files_to_open()),
            Command::OpenPath => self.show_path_dialog(self.screen().files_to_open(), false),
            Command::AddTrades => self.ask_for_path(PathRequest::Files(Purpose::AddTrades)),
            Command::AddToJournal => self.ask_for_path(PathRequest::Files(Purpose::Keep)),
            Command::OpenJournal => self.show_journal(),
            Command::ExportJournal => {
                self.ask_for_path(PathRequest::Destination(Export::Journal(self.state.journal.clone())));
            }
            Command::RestoreJournal => self.ask_for_path(PathRequest::JournalExport),
            Command::OpenSample => {
                self.set_document(Document { look: self.state.document.look.clone(), ..Document::sample() });
                self.state.view.screen = Screen::Review;
                self.state.preferences.workspace = None;
            }
            Command::DataSettings => self.dialog = Some(Dialog::Settings(String::new())),
            Command::Reload => self.reload(),
            Command::Save => self.save_workspace(self.state.preferences.workspace.clone()),
            Command::SaveAs => self.save_workspace(None),
            Command::ExportChart => {
                let size = self.dialog_defaults.export_size;
                self.dialog =
                    self.screen().picture(&self.state).map(|picture| Dialog::Export(ExportDialog::new(picture, size)));
            }
            Command::CopyChart => self.copy_chart(),
            Command::ExportTable => {
                if let Some(export) = self.screen().table_export(&self.state) {
                    self.ask_for_path(PathRequest::Destination(export));
                }
            }
            Command::ExportReport => self.export_report(),
            Command::Quit => self.quit(),
            // A screen keeps the steps of what is not in the document, such as drawings.
            Command::Undo | Command::Redo if self.screen().can_run(&self.state, command) => self.run_on_screen(command),
            Command::Undo | Command::Redo => {
                if let Some(document) = self.history.step(&self.state.document, command == Command::Undo) {
                    self.leave_workspace_for(&document.inputs);
                    self.set_document(document);
                }
            }
            Command::Fit => self.fit_policy(),
            Command::PinPolicy => {
                self.state.document.pinned.push(self.state.document.rules);
                self.messages.show_toast("Pinned for Compare → Side by side");
            }
            Command::ReviewAll => self.edit(|document| document.dates = DateRange::default()),
            Command::Deselect => {
                self.state.view.selected = None;
                self.state.cause = None;
                self.screens.clear_marks();
            }
            Command::Show(Screen::Review) => self.show_review(),
            Command::Show(screen) => self.state.view.screen = screen,
            Command::ChartOnly => self.state.is_chart_only = !self.state.is_chart_only,
            Command::SwitchTheme => self.apply(Action::SetTheme(Some(!self.state.theme().is_dark))),
            Command::SystemTheme => self.apply(Action::SetTheme(None)),
            Command::Keys => self.dialog = Some(Dialog::Keys),
            Command::About => self.dialog = Some(Dialog::About),
            _ => self.run_on_screen(command),
        }
    }

    fn run_on_screen(&mut self, command: Command) {
        let mut actions = Vec::new();
        self.screens.get_mut(self.state.view.screen).run(&self.state, command, &mut actions);
        for action in actions {
            self.apply(action);
        }
    }

    fn workspace(&self) -> Box<Workspace> {
        let state = &self.state;
        Box::new(Workspace {
            document: state.document.clone(),
            view: state.view.clone(),
            notes: (*state.notebook).clone(),
        })
    }

    /// Without a path, it asks for one.
    fn save_workspace(&mut self, path: Option<PathBuf>) {
        let export = Export::Workspace {
            workspace: self.workspace(),
            loaded: self.state.pipeline.loaded.last().cloned(),
            reviewed: self.state.reviewed().cloned(),
        };
        match path {
            Some(path) => self.write(export, path),
            None => self.ask_for_path(PathRequest::Destination(export)),
        }
    }

    fn export_report(&mut self) {
        if let Some(export) = self.screen().report_export(&self.state) {
            return self.ask_for_path(PathRequest::Destination(export));
        }
        let Some(reviewed) = self.state.reviewed().cloned() else { return };
        let indicators = self.state.pipeline.indicators.last().cloned();
        let mut workspace = self.workspace();
        workspace.document.look.drawings = kept_drawings(&self.state);
        self.ask_for_path(PathRequest::Destination(Export::Report { reviewed, indicators, workspace }));
    }

    fn fit_policy(&mut self) {
        let Some(review) = self.state.review() else { return };
        let rules = review.study.fitted(self.state.document.rules);
        // With trades, a fit leaves the cost alone, so it stays the user's own.
        let cost = rules.cost.filter(|_| review.real.is_none());
        if rules == self.state.document.rules {
            self.messages.show_toast("The policy already fits this series");
        }
        self.state.document.rules = rules;
        let proposed = self.state.document.proposed.unwrap_or_default();
        self.state.document.proposed =
            Some(Rules { cost, ..proposed.with_rates(rules.min_return, rules.max_drawdown) });
    }

    /// A new engine has read nothing yet, and knows any profile saved meanwhile.
    pub(super) fn reload(&mut self) {
        match self.state.home.importer() {
            Ok(importer) => self.state.pipeline.engine = ByPointer::new(Engine::new(importer)),
            Err(error) => self.messages.error(error.into()),
        }
    }

    fn copy_chart(&mut self) {
        let Some(picture) = self.screen().picture(&self.state) else { return };
        let size = self.dialog_defaults.export_size;
        let theme = self.state.theme();
        let context = self.state.context.clone();
        self.writes.start(&self.state.context, None, move || {
            let pixels = export::pixels(&picture.scene(size, theme), size)
                .map_err(|error| ExportError::Unwritable("The clipboard".into(), error))?;
            let sides = [size.width as usize, size.height as usize];
            context.copy_image(egui::ColorImage::from_rgba_premultiplied(sides, &pixels));
            Ok("Copied the chart".into())
        });
    }
}
