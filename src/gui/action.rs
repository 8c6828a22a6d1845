//! Everything that the user can do, and the one function that does it.

use std::{
    ops::Range,
    path::PathBuf,
    sync::Arc,
    time::{Instant, UNIX_EPOCH},
};

use eframe::egui::{self, ThemePreference};

use super::{
    App, Command,
    dialogs::{Asking, Dialog, Need},
    exporting::Export,
    job::{Same, Watched},
    loading::Library,
    opening::{Opening, Purpose},
    panels::{self, Field},
    training::Signs,
};
use crate::{
    chart::{Layer, Scale, Viewport},
    export::{self, ExportError, ImageSize},
    import::{Adjustments, Inputs, Origin, Role, Source},
    market::{DateRange, Fix, Interval, Note, Notice, Rules, Time},
    review::Cause,
    workspace::{Document, Screen, View, Workspace},
};

pub enum Action {
    Run(Command),
    /// A change to what is saved and can be undone.
    Edit(Box<dyn FnOnce(&mut Document)>),
    /// A change to where the user is looking.
    Look(Box<dyn FnOnce(&mut View)>),
    /// Prices, trades or a workspace, told apart by content.
    Open(Vec<Source>),
    /// One symbol of the account, with its prices if they are known.
    OpenSymbol(String, Option<Source>),
    /// Brings up the import dialog for a file of the document.
    Reimport(Source),
    Locate(Source),
    Mend(Fix, Option<Source>),
    Dismiss(String),
    /// Selects a round trip of the record on screen, and frames it on the chart if `is_framed`.
    Select {
        trip: Option<usize>,
        is_framed: bool,
    },
    /// Frames some bars of the reviewed range.
    Frame(Range<usize>),
    GoTo(Time),
    Light(Option<Cause>),
    WriteNote {
        trip: usize,
        text: String,
        tags: String,
    },
    SetTheme(Option<bool>),
    Ask(Need),
    /// Reviews one tape of the signed trades as bars.
    ReviewSigned(Same<Signs>, usize),
    CancelWork,
    RetryWork,
}

impl Action {
    pub fn edit(change: impl FnOnce(&mut Document) + 'static) -> Self {
        Self::Edit(Box::new(change))
    }

    pub fn look(change: impl FnOnce(&mut View) + 'static) -> Self {
        Self::Look(Box::new(change))
    }

    pub fn rules(rules: Rules) -> Self {
        Self::edit(move |document| document.rules = rules)
    }
}

impl App {
    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Run(command) if self.can_run(command) => self.run(command),
            Action::Run(_) => {}
            Action::Edit(change) => self.edit(change),
            Action::Look(change) => change(&mut self.view),
            Action::Open(sources) => self.open(sources, Purpose::Open),
            Action::OpenSymbol(symbol, prices) => {
                let mut document = self.document.clone();
                if document.inputs.adjustments.symbol.as_ref() != Some(&symbol) {
                    document.inputs.adjustments = Default::default();
                }
                (document.inputs.adjustments.symbol, document.inputs.prices) =
                    (Some(symbol).filter(|symbol| !symbol.is_empty()), prices);
                if document.inputs.prices.is_some() {
                    self.arriving = Some(document);
                } else {
                    self.set_document(document);
                    self.ask(Need::Files(Purpose::Open));
                }
            }
            Action::Reimport(source) => {
                let is_prices = self.document.inputs.prices.as_ref() == Some(&source);
                let mut opening = Opening::new(vec![source.clone()], Purpose::Replace(source));
                (opening.is_asking, opening.kind) =
                    (true, Some(if is_prices { crate::import::Kind::Prices } else { crate::import::Kind::Trades }));
                (self.opening, self.dialog) = (Some(opening), None);
            }
            Action::Locate(source) => self.ask(Need::Files(Purpose::Replace(source))),
            Action::Mend(fix, source) => self.mend(fix, source),
            Action::Dismiss(text) => {
                self.errors.retain(|error| error.notice.text != text);
                self.dismissed.push(text);
            }
            Action::Select { trip, is_framed } => self.select(trip, is_framed),
            Action::Frame(bars) => self.frame(bars),
            Action::GoTo(time) => {
                if let Some((series, viewport)) = self.review().map(|review| &review.study.series).zip(self.viewport())
                {
                    let bar = series.first_from(time).min(series.count() - 1) as f64;
                    let reach = viewport.span().min(250.0) / 2.0;
                    self.view.viewport = Some(Viewport { left: bar - reach, right: bar + reach, prices: None });
                }
            }
            Action::Light(cause) => self.cause = cause,
            Action::WriteNote { trip, text, tags } => {
                let record = self.review().and_then(|review| review.study.record.as_ref());
                if let Some(key) =
                    record.and_then(|record| Some(record.fill(record.trips.get(trip)?.first_fill).fill.key()))
                {
                    let (mut notebook, edited) =
                        ((*self.notebook).clone(), UNIX_EPOCH.elapsed().unwrap_or_default().as_millis() as u64);
                    notebook.write(key, Note { text, tags, edited });
                    self.notebook = Same(Arc::new(notebook));
                }
            }
            Action::SetTheme(is_dark) => {
                self.preferences.is_dark = is_dark;
                self.context.set_theme(is_dark.map_or(ThemePreference::System, |is_dark| {
                    if is_dark { ThemePreference::Dark } else { ThemePreference::Light }
                }));
            }
            Action::Ask(need) => self.ask(need),
            Action::ReviewSigned(signs, tape) => self.review_signed(signs, tape),
            Action::CancelWork => {
                (self.opening, self.arriving) = (None, None);
                self.runtime.long_jobs().into_iter().for_each(|job| job.cancel());
            }
            Action::RetryWork => self.runtime.jobs().into_iter().for_each(|job| job.retry()),
        }
    }

    fn edit(&mut self, change: impl FnOnce(&mut Document)) {
        let mut document = self.document.clone();
        change(&mut document);
        self.set_document(document);
    }

    fn open(&mut self, sources: Vec<Source>, purpose: Purpose) {
        let absolute = |mut source: Source| {
            if let Origin::File(path) = &mut source.origin {
                *path = path.canonicalize().or_else(|_| std::path::absolute(&*path)).unwrap_or(path.clone());
            }
            source
        };
        (self.errors, self.dialog) =
            (std::mem::take(&mut self.errors).into_iter().filter(|_| self.reviewed().is_none()).collect(), None);
        let mut files = Vec::new();
        for source in sources.into_iter().map(absolute) {
            match source.origin.path().cloned() {
                Some(path) if Workspace::is_one(&path) => self.open_workspace(path),
                Some(path) if path.is_dir() => self.meet(Need::Folder, vec![path]),
                _ => files.push(source),
            }
        }
        if !files.is_empty() {
            self.opening = Some(Opening::new(files, purpose));
        }
    }

    fn open_workspace(&mut self, path: PathBuf) {
        match Workspace::open(&path) {
            Err(error) => self.complain(Notice::warning(error.to_string())),
            Ok(Workspace { document, view, notes }) => {
                let mut notebook = (*self.notebook).clone();
                notebook.merge(notes);
                self.set_document(document);
                (self.view, self.notebook) = (view, Same(Arc::new(notebook)));
                self.preferences.remember(&path);
                self.preferences.workspace = Some(path);
            }
        }
    }

    pub(super) fn ask(&mut self, need: Need) {
        let known = self
            .preferences
            .workspace
            .iter()
            .chain(&self.preferences.recent)
            .find_map(|path| path.parent().filter(|folder| folder.is_dir()));
        let exported = self.export_folder.clone().filter(|_| matches!(need, Need::Destination(_)));
        let folder = exported.or(known.map(PathBuf::from)).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        let is_of_prices = self.view.screen != Screen::Signing
            && (self.view.screen != Screen::Lab || self.document.lab_table.is_none());
        let symbol = self.review().filter(|_| is_of_prices).map_or("", |review| review.study.series.name());
        self.dialog = Some(Dialog::Path(Box::new(Asking::new(need, &folder, symbol, self.uses_native_dialogs))));
    }

    /// Uses the paths that were asked for.
    pub(super) fn meet(&mut self, need: Need, paths: Vec<PathBuf>) {
        let Some(first) = paths.first().cloned() else { return };
        let whole_path = |path: PathBuf| Source::file(std::path::absolute(&path).unwrap_or(path));
        match need {
            // A moved file is read as it was before.
            Need::Files(Purpose::Replace(old)) => {
                self.open(vec![Source { origin: Origin::File(first), ..old.clone() }], Purpose::Replace(old))
            }
            Need::Files(purpose) => self.open(paths.into_iter().map(Source::file).collect(), purpose),
            Need::Folder => {
                self.document.price_folder = Some(first);
                self.view.screen = Screen::Account;
            }
            Need::Forecasts => {
                (self.document.forecasts, self.document.forecast_actual) = (Some(whole_path(first)), None);
                self.runtime.backtesting.scored.clear();
            }
            Need::LabTable => {
                (self.document.lab_table, self.document.lab_target) = (Some(whole_path(first)), None);
                self.runtime.training.table.clear();
            }
            Need::Tapes => {
                let new: Vec<Source> = paths.into_iter().map(whole_path).collect();
                self.document.tapes.retain(|known| new.iter().all(|new| new.origin != known.origin));
                self.document.tapes.extend(new);
                self.runtime.training.signs.clear();
            }
            Need::Destination(export) => self.write(export, first),
        }
    }

    /// A review needs a file to come back to, so the tape is kept as one in the data folder.
    fn review_signed(&mut self, signs: Same<Signs>, tape: usize) {
        let (name, folder) = (signs.signing.tapes[tape].tape.name.clone(), self.home.0.join("signed"));
        let export = Export::Signed(signs, tape..tape + 1);
        let (path, inputs) = (folder.join(export.file_name(&name)), self.document.tapes.clone());
        let mut source = Source::file(&path);
        source.settings.columns.insert("side".into(), Role::Initiator);
        let adjustments = Adjustments { interval: Some(Interval::Seconds(60)), ..Adjustments::default() };
        let mut document = Document {
            inputs: Inputs { prices: Some(source), trades: Vec::new(), adjustments },
            ..self.document.clone()
        };
        document.look.layers.insert(Layer::Volume);
        self.after_chores = Some(document);
        self.start_chore(None, move || {
            std::fs::create_dir_all(&folder).map_err(|error| ExportError::Unwritable(folder, error))?;
            let inputs: Vec<PathBuf> = inputs.iter().filter_map(|source| source.origin.path().cloned()).collect();
            export.write(&path, &inputs).map(|()| format!("Kept the signed trades as {}", path.display()))
        });
    }

    fn mend(&mut self, fix: Fix, source: Option<Source>) {
        match (fix, source) {
            (Fix::Fit, _) => self.run(Command::Fit),
            (Fix::AllDates, _) => self.run(Command::ReviewAll),
            (Fix::Multiplier, _) => self.run(Command::DataSettings),
            (Fix::Columns, Some(source)) => self.apply(Action::Reimport(source)),
            (fix, None) if matches!(self.view.screen, Screen::Strategies | Screen::Lab | Screen::Signing) => {
                let sources = match self.view.screen {
                    Screen::Strategies => self.document.forecasts.as_mut_slice(),
                    Screen::Lab => self.document.lab_table.as_mut_slice(),
                    _ => &mut self.document.tapes,
                };
                sources.iter_mut().for_each(|source| source.settings.apply(&fix));
            }
            (fix, Some(source)) => self.edit(|document| {
                document.sources_mut().filter(|own| **own == source).for_each(|own| own.settings.apply(&fix))
            }),
            (fix, None) => {
                let mut document = self.document.clone();
                document.inputs.apply(&fix);
                // Trades that appear for the first time deserve the same first look as a file that has just been opened.
                let had_trades = self.review().is_some_and(|review| review.real.is_some());
                if had_trades || document.inputs.trades.is_empty() {
                    self.set_document(document)
                } else {
                    self.arriving = Some(document)
                }
            }
        }
    }

    fn select(&mut self, trip: Option<usize>, is_framed: bool) {
        let trip = trip
            .and_then(|trip| self.review()?.study.record.as_ref()?.trips.get(trip))
            .map(|trip| (trip.first_fill, trip.open_bar..trip.close_bar));
        self.view.selected = trip.as_ref().map(|(first_fill, _)| *first_fill);
        self.scratch.reveals_selection.set(true);
        if let Some((_, bars)) = trip.filter(|_| is_framed) {
            self.frame(bars);
        }
    }

    /// Shows a position from its opening bar to its closing bar, with enough around it to judge it by.
    fn frame(&mut self, bars: Range<usize>) {
        let Some(offset) = self.review().map(|review| review.study.range.start) else { return };
        let bars = offset + bars.start..offset + bars.end + 1;
        self.view.viewport = Some(Viewport::around(bars.clone(), (25.0 / bars.len() as f64).max(0.6)));
        self.view.screen = Screen::Review;
    }

    pub(super) fn can_run(&self, command: Command) -> bool {
        use Command::*;
        let has_chart = self.review().is_some() && self.view.screen == Screen::Review;
        let has_trips =
            self.review().and_then(|review| review.verdict()).is_some() && self.view.screen == Screen::Review;
        match command {
            Undo => self.history.can_undo(),
            Redo => self.history.can_redo(),
            ExportChart | CopyChart => panels::picture(self).is_some(),
            ExportTable => panels::table(self).is_some(),
            ExportReport | Fit => self.review().is_some(),
            PinPolicy => !self.document.pinned.contains(&self.document.rules),
            ReviewAll => self.document.dates != DateRange::default(),
            ReviewVisible | ZoomIn | ZoomOut | PanLeft | PanRight | GoToStart | GoToEnd | GoToDate | ResetView
            | LogScale | PercentScale => has_chart,
            NextTrade | PreviousTrade | Filter => has_trips,
            EditNote => has_trips && self.view.selected.is_some(),
            RunLab => {
                let training = &self.runtime.training;
                let is_sound = training
                    .current
                    .as_ref()
                    .and_then(|current| training.checked.result(current))
                    .is_some_and(|checked| checked.is_ok());
                self.view.screen == Screen::Lab && is_sound
            }
            SystemTheme => self.preferences.is_dark.is_some(),
            _ => true,
        }
    }

    fn workspace(&self) -> Box<Workspace> {
        Box::new(Workspace {
            document: self.document.clone(),
            view: self.view.clone(),
            notes: (*self.notebook).clone(),
        })
    }

    fn run(&mut self, command: Command) {
        use Command::*;
        let toggled = |scale: Scale, own: Scale| if own == scale { Scale::Linear } else { scale };
        match command {
            Open => self.ask(Need::Files(Purpose::Open)),
            OpenPath => {
                let native = std::mem::replace(&mut self.uses_native_dialogs, false);
                self.ask(Need::Files(Purpose::Open));
                self.uses_native_dialogs = native;
            }
            AddTrades => self.ask(Need::Files(Purpose::AddTrades)),
            OpenSample => {
                self.set_document(Document { look: self.document.look.clone(), ..Document::sample() });
                (self.view.screen, self.preferences.workspace) = (Screen::Review, None);
            }
            DataSettings => self.dialog = Some(Dialog::Settings(String::new())),
            Reload => self.reload(),
            Save | SaveAs => {
                let export =
                    Export::Workspace { workspace: self.workspace(), loaded: self.runtime.loaded.last().cloned() };
                match self.preferences.workspace.clone().filter(|_| command == Save) {
                    Some(path) => self.write(export, path),
                    None => self.ask(Need::Destination(export)),
                }
            }
            ExportChart => self.dialog = panels::picture(self).map(|picture| Dialog::export(picture, self)),
            CopyChart => self.copy_chart(self.scratch.export_size.get()),
            ExportTable => panels::table(self).into_iter().for_each(|export| self.ask(Need::Destination(export))),
            ExportReport => {
                if let Some(reviewed) = self.reviewed().cloned() {
                    self.ask(Need::Destination(Export::Report {
                        reviewed,
                        indicators: self.runtime.indicators.last().cloned(),
                        workspace: self.workspace(),
                    }));
                }
            }
            Quit => self.context.send_viewport_cmd(egui::ViewportCommand::Close),
            Undo | Redo => self
                .history
                .step(&self.document, command == Undo)
                .into_iter()
                .for_each(|document| self.set_document(document)),
            Fit => {
                if let Some(rules) = self.review().map(|review| review.study.fitted(self.document.rules)) {
                    // With trades, a fit leaves the cost alone, so it stays the user's own.
                    let cost = rules.cost.filter(|_| self.review().is_some_and(|review| review.real.is_none()));
                    if rules == self.document.rules {
                        self.toast = Some(("The policy already fits this series".into(), Instant::now()));
                    }
                    (self.document.rules, self.document.proposed) = (rules, Some(Rules { cost, ..rules }));
                }
            }
            PinPolicy => {
                self.document.pinned.push(self.document.rules);
                self.toast = Some(("Pinned for Compare → Side by side".into(), Instant::now()));
            }
            ReviewVisible => {
                if let Some((series, viewport)) =
                    self.review().map(|review| review.study.series.clone()).zip(self.viewport())
                {
                    self.edit(|document| document.dates = DateRange::of(&series, viewport.bars(series.count())));
                    self.view.viewport = Some(viewport);
                }
            }
            ReviewAll => self.edit(|document| document.dates = DateRange::default()),
            EditNote | Filter => {
                self.is_chart_only = false;
                self.scratch.wants_focus.set(Some(if command == Filter { Field::Filter } else { Field::Note }));
            }
            ZoomIn | ZoomOut | PanLeft | PanRight | GoToStart | GoToEnd => self.move_view(command),
            GoToDate => self.dialog = Some(Dialog::GoTo(String::new())),
            ResetView => self.view.viewport = None,
            NextTrade | PreviousTrade => self.step_through_trades(command == NextTrade),
            Deselect => {
                (self.view.selected, self.cause) = (None, None);
                self.scratch.measure.set(None);
            }
            LogScale => self.document.look.scale = toggled(Scale::Log, self.document.look.scale),
            PercentScale => self.document.look.scale = toggled(Scale::Percent, self.document.look.scale),
            ReviewScreen => self.view.screen = Screen::Review,
            CompareScreen => self.view.screen = Screen::Compare,
            StrategiesScreen => self.view.screen = Screen::Strategies,
            LabScreen => self.view.screen = Screen::Lab,
            SigningScreen => self.view.screen = Screen::Signing,
            RunLab => {
                self.runtime.training.asked = self.runtime.training.current.clone();
                self.runtime.training.experiment.retry();
                self.scratch.lab_row.set(None);
            }
            AccountScreen => self.view.screen = Screen::Account,
            ChartOnly => self.is_chart_only = !self.is_chart_only,
            SwitchTheme => self.apply(Action::SetTheme(Some(!self.theme().is_dark))),
            SystemTheme => self.apply(Action::SetTheme(None)),
            Keys => self.dialog = Some(Dialog::Keys),
            About => self.dialog = Some(Dialog::About),
        }
    }

    /// A new library has read nothing yet, and knows any profile saved meanwhile.
    pub(super) fn reload(&mut self) {
        self.runtime.backtesting.scored.clear();
        match self.home.importer() {
            Ok(importer) => self.runtime.library = Same(Arc::new(Library::new(importer))),
            Err(error) => self.complain(error.into()),
        }
    }

    pub(super) fn copy_chart(&mut self, size: ImageSize) {
        let (Some(picture), theme, context) = (panels::picture(self), self.theme(), self.context.clone()) else {
            return;
        };
        self.start_chore(None, move || {
            let pixels = export::pixels(&picture.scene(size, theme), size)
                .map_err(|error| ExportError::Unwritable("The clipboard".into(), error))?;
            context.copy_image(egui::ColorImage::from_rgba_premultiplied(
                [size.width as usize, size.height as usize],
                &pixels,
            ));
            Ok("Copied the chart".into())
        });
    }

    fn move_view(&mut self, command: Command) {
        let Some((count, viewport)) = self.review().map(|review| review.study.series.count()).zip(self.viewport())
        else {
            return;
        };
        let (middle, span) = (viewport.left.midpoint(viewport.right).clamp(0.0, count as f64), viewport.span());
        let moved = match command {
            Command::ZoomIn => viewport.zoomed(middle, 1.0 / 1.4, count),
            Command::ZoomOut => viewport.zoomed(middle, 1.4, count),
            Command::PanLeft => viewport.panned(-span / 10.0),
            Command::PanRight => viewport.panned(span / 10.0),
            Command::GoToStart => Viewport { prices: None, ..viewport.panned(-0.5 - span * 0.02 - viewport.left) },
            _ => Viewport { prices: None, ..viewport.panned(count as f64 + span * 0.02 - viewport.right) },
        };
        self.view.viewport = Some(moved.kept_on(count));
    }

    /// In the table's order, so that sorting by P&L steps from the worst trade on.
    fn step_through_trades(&mut self, is_forward: bool) {
        let Some(rows) = self.runtime.current_rows().cloned() else { return };
        let place = self.selected_trip().and_then(|trip| rows.iter().position(|row| *row == trip));
        let next = match (place, is_forward) {
            (Some(place), true) => rows.get(place + 1),
            (Some(place), false) => place.checked_sub(1).and_then(|place| rows.get(place)),
            (None, true) => rows.first(),
            (None, false) => rows.last(),
        };
        if let Some(trip) = next.copied() {
            self.select(Some(trip), true);
        }
    }
}
