//! PathDialog for paths, and putting them to use.

use std::{path::PathBuf, sync::Arc};

use super::{App, background_writes::Written, opening::Opening};
use crate::{
    chart::Layer,
    engine::Inputs,
    export::ExportError,
    gui::{
        dialogs::{Dialog, path::PathDialog},
        files::{
            export::Export,
            request::{PathRequest, Purpose},
        },
    },
    import::{Origin, Role, Source},
    market::{Interval, Notice},
    research::signing::Signing,
    workspace::{Document, Screen},
};

impl App {
    pub(super) fn ask_for_path(&mut self, request: PathRequest) {
        self.show_path_dialog(request, self.dialog_defaults.is_native);
    }

    pub(super) fn show_path_dialog(&mut self, request: PathRequest, is_native: bool) {
        let known = self
            .state
            .preferences
            .workspace
            .iter()
            .chain(&self.state.preferences.recent)
            .find_map(|path| path.parent().filter(|folder| folder.is_dir()));
        let exported =
            self.dialog_defaults.export_folder.clone().filter(|_| matches!(request, PathRequest::Destination(_)));
        let folder = exported.or(known.map(PathBuf::from)).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let is_of_prices = self.screen().is_about_prices(&self.state);
        let symbol = self.review().filter(|_| is_of_prices).map_or("", |review| review.study.series.name());
        self.dialog = Some(Dialog::Path(Box::new(PathDialog::new(request, &folder, symbol, is_native))));
    }

    /// Uses the paths that were asked for.
    pub(super) fn use_paths(&mut self, request: PathRequest, paths: Vec<PathBuf>) {
        let Some(first) = paths.first().cloned() else { return };
        let whole_path = |path: PathBuf| Source::file(std::path::absolute(&path).unwrap_or(path));
        match request {
            // A moved file is read as it was before.
            PathRequest::Files(Purpose::Replace(old)) => {
                self.open_sources(vec![Source { origin: Origin::File(first), ..old.clone() }], Purpose::Replace(old));
            }
            PathRequest::Files(Purpose::Keep) => self.add_to_journal(paths),
            PathRequest::Files(purpose) => self.open_sources(paths.into_iter().map(Source::file).collect(), purpose),
            PathRequest::Folder => {
                self.state.document.price_folder = Some(first);
                if self.state.view.screen != Screen::Exits {
                    self.state.view.screen = Screen::Account;
                }
            }
            PathRequest::Rates => self.state.document.inputs.rates.extend(paths.into_iter().map(whole_path)),
            PathRequest::Benchmark => self.state.view.account.benchmark = whole_path(first).origin.path().cloned(),
            PathRequest::Forecasts => {
                self.state.document.forecasts = Some(whole_path(first));
                self.state.document.forecast_actual = None;
                self.screen_mut().forget_own_files();
            }
            PathRequest::LabTable => {
                self.state.document.lab_table = Some(whole_path(first));
                self.state.document.lab_target = None;
                self.screen_mut().forget_own_files();
            }
            PathRequest::Tapes => {
                let new: Vec<Source> = paths.into_iter().map(whole_path).collect();
                self.state.document.tapes.retain(|known| new.iter().all(|new| new.origin != known.origin));
                self.state.document.tapes.extend(new);
                self.screen_mut().forget_own_files();
            }
            PathRequest::JournalExport => self.dialog = Some(Dialog::Restore(first)),
            PathRequest::Destination(export) => self.write(export, first),
        }
    }

    pub(super) fn write(&mut self, export: Export, path: PathBuf) {
        let path = export.completed(&path);
        let mut inputs = self.state.document.files();
        inputs.extend(self.state.view.account.benchmark.clone());
        inputs.extend(self.screen().other_files_read());
        let workspace = matches!(export, Export::Workspace { .. }).then(|| path.clone());
        self.dialog_defaults.export_folder = path.parent().map(PathBuf::from);
        self.writes.start(&self.state.context, workspace, move || {
            export.write(&path, &inputs).map(|()| format!("Saved {}", path.display()))
        });
    }

    /// Says how each finished write went.
    pub(super) fn collect_writes(&mut self) {
        for written in self.writes.take_finished() {
            match written {
                Written::Done { message, workspace } => {
                    self.messages.show_toast(message);
                    if let Some(path) = workspace {
                        self.state.preferences.remember(&path);
                        self.state.preferences.workspace = Some(path);
                    }
                }
                Written::Failed(cause) => {
                    if matches!(self.opening, Opening::AwaitingWrite(_)) {
                        self.opening = Opening::Idle;
                    }
                    self.messages.error(Notice::warning(cause));
                }
            }
        }
    }

    /// A review needs a file to come back to, so the tape is kept as one in the data folder.
    pub(super) fn review_signed(&mut self, signing: Arc<Signing>, tape: usize) {
        let name = signing.tapes[tape].tape.name.clone();
        let folder = self.state.home.0.join("signed");
        let export = Export::Signed(signing, tape..tape + 1);
        let path = folder.join(export.file_name(&name));
        let inputs = self.state.document.tapes.clone();
        let mut source = Source::file(&path);
        source.settings.columns.insert("side".into(), Role::Initiator);
        let mut document = Document {
            inputs: Inputs { prices: Some(source), interval: Some(Interval::Seconds(60)), ..Inputs::default() },
            ..self.state.document.clone()
        };
        document.look.layers.insert(Layer::Volume);
        self.opening = Opening::AwaitingWrite(Box::new(document));
        self.writes.start(&self.state.context, None, move || {
            std::fs::create_dir_all(&folder).map_err(|error| ExportError::Unwritable(folder, error))?;
            let inputs: Vec<PathBuf> = inputs.iter().filter_map(|source| source.origin.path().cloned()).collect();
            export.write(&path, &inputs).map(|()| format!("Kept the signed trades as {}", path.display()))
        });
    }
}
