//! The one function that applies what the user did.

use std::ops::Range;

use eframe::egui::ThemePreference;

use super::{App, opening::Opening};
use crate::{
    chart::Viewport,
    engine::{Inputs, journal::Addition},
    gui::{
        action::Action,
        command::Command,
        dialogs::{Dialog, fill::FillDialog, get_prices::GetPricesDialog},
        files::request::{PathRequest, Purpose},
    },
    import::Source,
    market::{Fix, WallTime},
    workspace::{Document, Screen},
};

impl App {
    pub fn apply(&mut self, action: Action) {
        match action {
            Action::Run(command) if self.can_run(command) => self.run(command),
            Action::Run(_) => {}
            Action::Edit(change) => self.edit(change),
            Action::Look(change) => change(&mut self.state.view),
            Action::Open(sources) => self.open_sources(sources, Purpose::Open),
            Action::OpenSymbol(symbol, None) => self.ask_for_path(PathRequest::Files(Purpose::PricesOf(symbol))),
            Action::OpenSymbol(symbol, Some(prices)) => {
                let mut document = self.settled_document();
                document.inputs.set_prices(prices, Some(symbol));
                self.opening = Opening::choosing_view(document);
            }
            Action::OpenBook(book) => self.open_book(book, None),
            Action::OpenTrade(trade) => self.open_trade(trade),
            Action::OpenDay(day) => self.open_day(day),
            Action::Annotate(trades, change) => self.annotate(&trades, &change),
            Action::AskForDayNote(day) => {
                let text = self.state.kept.day_notes.get(&day).map(|note| note.text.clone());
                self.dialog = Some(Dialog::DayNote(day, text.unwrap_or_default()));
            }
            Action::Journal(write) => self.link.push(write),
            Action::KeepOpenFiles => self.keep_open_files(),
            Action::RestoreJournal(export) => self.restore_journal(export),
            Action::EditFills(fills) => self.dialog = Some(Dialog::Fill(Box::new(FillDialog::correcting(fills, 0)))),
            Action::GetPrices => {
                let dialog = GetPricesDialog::new(self.dialog_defaults.downloads.clone());
                self.dialog = Some(Dialog::GetPrices(Box::new(dialog)));
            }
            Action::EditInstrument(symbol) => self.dialog = Some(Dialog::Instrument(symbol, String::new())),
            Action::Reimport(source) => self.reimport(source),
            Action::AnswerImport(answer) => self.answer_import(answer),
            Action::Locate(source) => self.ask_for_path(PathRequest::Files(Purpose::Replace(source))),
            Action::Keep(file) => self.keep(Addition { files: vec![*file], ..Addition::default() }),
            Action::ApplyFix(fix, source) => self.apply_fix(fix, source),
            Action::Dismiss(text) => {
                self.writes.unheeded_failures.retain(|failure| *failure != text);
                self.messages.dismiss(text);
            }
            Action::Select { trip, is_framed } => self.select(trip, is_framed),
            Action::Frame(bars) => self.frame(bars),
            Action::AskForDate => self.dialog = Some(Dialog::GoTo(String::new())),
            Action::GoTo(time) => self.go_to(time),
            Action::Highlight(cause) => self.state.cause = cause,
            Action::WriteNote { trip, text, tags } => self.write_note(trip, text, tags),
            Action::SetTheme(is_dark) => {
                self.state.preferences.is_dark = is_dark;
                self.state.context.set_theme(match is_dark {
                    Some(true) => ThemePreference::Dark,
                    Some(false) => ThemePreference::Light,
                    None => ThemePreference::System,
                });
            }
            Action::AskForPath(request) => self.ask_for_path(request),
            Action::UsePaths(request, paths) => self.use_paths(request, paths),
            Action::StopUsingNativeDialogs => self.dialog_defaults.is_native = false,
            Action::SetExportSize(size) => self.dialog_defaults.export_size = size,
            Action::ShowPanels => self.state.is_chart_only = false,
            Action::QuitAnyway => {
                self.desktop.may_close = true;
                self.quit();
            }
            Action::ReviewSigned(signing, tape) => self.review_signed(signing, tape),
            Action::CancelWork if self.opening.is_under_way() => self.opening = Opening::Idle,
            Action::CancelWork => {
                for job in self.screen_mut().jobs().long {
                    job.cancel();
                }
            }
            Action::RetryWork => {
                for job in self.screen_mut().jobs().long {
                    job.retry();
                }
            }
        }
    }

    pub(super) fn edit(&mut self, change: impl FnOnce(&mut Document)) {
        let mut document = self.state.document.clone();
        change(&mut document);
        self.set_document(document);
    }

    /// A review of other files must not be saved over the last one's workspace unasked.
    pub(super) fn leave_workspace_for(&mut self, inputs: &Inputs) {
        let is_dropped = |old: &Source| inputs.sources().all(|new| new.origin != old.origin);
        self.state.preferences.workspace.take_if(|_| self.state.document.inputs.sources().any(is_dropped));
    }

    /// Takes a new document, and drops from the view whatever was of other files.
    pub(super) fn set_document(&mut self, document: Document) {
        let old = &self.state.document.inputs;
        let new = &document.inputs;
        let origin = |inputs: &Inputs| {
            inputs.prices.as_ref().map(|source| (source.origin.clone(), source.settings.symbol.clone()))
        };
        if origin(old) != origin(new) || old.interval != new.interval || self.state.document.dates != document.dates {
            self.state.view.viewport = None;
            self.screens.clear_marks();
        }
        if old.trades.iter().map(|source| &source.origin).ne(new.trades.iter().map(|source| &source.origin))
            || origin(old) != origin(new)
            || old.symbol != new.symbol
            || self.state.document.reviewed != document.reviewed
        {
            self.state.view.selected = None;
            self.state.cause = None;
            self.state.view.filter.clear();
            self.messages.dismissed.clear();
        }
        if old.trades != new.trades {
            // Its trades are numbered anew.
            self.state.view.account.filter.only = None;
            if !new.trades.iter().any(|source| old.trades.iter().any(|known| known.origin == source.origin)) {
                self.state.view.account.filter = Default::default();
                self.state.view.account.month = None;
            }
        }
        self.state.document = document;
    }

    fn apply_fix(&mut self, fix: Fix, source: Option<Source>) {
        match (fix, source) {
            (Fix::Fit, _) => self.run(Command::Fit),
            (Fix::AllDates, _) => self.run(Command::ReviewAll),
            (Fix::Multiplier(symbol), _) => self.apply(Action::EditInstrument(symbol)),
            (Fix::Rates, _) => self.ask_for_path(PathRequest::Rates),
            (Fix::Columns | Fix::Date, Some(source)) => self.reimport(source),
            // A question about the prices or the trades names its file, so this one is about the screen's own.
            (fix @ (Fix::Encoding(_) | Fix::DateOrder(_) | Fix::Decimal(_) | Fix::Sheet(_)), None) => {
                for source in self.screens.get(self.state.view.screen).own_sources(&mut self.state.document) {
                    source.settings.apply(&fix);
                }
            }
            (fix, Some(source)) => self.edit(|document| {
                for own in document.sources_mut().filter(|own| **own == source) {
                    own.settings.apply(&fix);
                }
            }),
            (fix, None) => {
                let mut document = self.settled_document();
                document.inputs.apply(&fix);
                self.confine_clock(&fix, &mut document.inputs);
                // Trades that appear for the first time get the same first view as a file that has just been opened.
                let had_trades = self.review().is_some_and(|review| review.real.is_some());
                if had_trades || document.inputs.trades.is_empty() || self.state.view.screen != Screen::Review {
                    self.set_document(document);
                } else {
                    self.opening = Opening::choosing_view(document);
                }
            }
        }
    }

    fn go_to(&mut self, time: WallTime) {
        let Some((review, viewport)) = self.review().zip(self.viewport()) else { return };
        let series = &review.study.series;
        let bar = series.first_from(time).min(series.count() - 1) as f64;
        let reach = viewport.span().min(250.0) / 2.0;
        self.state.view.viewport = Some(Viewport { left: bar - reach, right: bar + reach, prices: None });
    }

    fn select(&mut self, trip: Option<usize>, is_framed: bool) {
        let trip = trip
            .and_then(|trip| self.review()?.study.record.as_ref()?.trips.get(trip))
            .map(|trip| (trip.first_fill, trip.open_bar.0..trip.close_bar.0));
        self.state.view.selected = trip.as_ref().map(|(first_fill, _)| *first_fill);
        if let Some((_, bars)) = trip.filter(|_| is_framed) {
            self.frame(bars);
        }
    }

    /// Shows a position from its opening bar to its closing bar, with enough around it to judge it by.
    fn frame(&mut self, bars: Range<usize>) {
        let Some(offset) = self.review().map(|review| review.study.range.start) else { return };
        let bars = offset + bars.start..offset + bars.end + 1;
        self.state.view.viewport = Some(Viewport::around(bars.clone(), (25.0 / bars.len() as f64).max(0.6)));
        self.state.view.screen = Screen::Review;
    }
}
