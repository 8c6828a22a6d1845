//! Keeps the window and the journal in step.

use std::path::PathBuf;

use super::App;
use crate::{
    engine::{
        Engine, Inputs,
        journal::{self, Addition, NewFile},
    },
    gui::{
        dialogs::Dialog,
        files::request::Purpose,
        jobs::{
            job::ByPointer,
            journal_link::{Kept, Outcome},
        },
    },
    import::{Origin, Source},
    journal::{Archive, ChangeId, Journal},
    market::{DateRange, Fix, Notebook, Notice},
    report,
    workspace::{Screen, Workspace},
};

impl App {
    /// Files that leave something in doubt go through the import dialog, and come back as an addition.
    pub(super) fn add_to_journal(&mut self, paths: Vec<PathBuf>) {
        self.link.push(Box::new(move |journal, engine| {
            let mut addition = Addition::default();
            for path in &paths {
                if Workspace::is_one(path) {
                    let workspace = Workspace::open(path).map_err(|error| Notice::warning(error.to_string()))?;
                    addition.extend(workspace.addition(engine)?);
                } else {
                    addition.push(NewFile::at(path))?;
                }
            }
            match add(journal, engine, &addition) {
                Err(question) if !question.fixes.is_empty() && paths.iter().all(|path| path.is_file()) => {
                    Ok(Outcome::Questions(paths.into_iter().map(Source::file).collect()))
                }
                outcome => outcome,
            }
        }));
    }

    pub(super) fn keep(&mut self, addition: Addition) {
        self.link.push(Box::new(move |journal, engine| add(journal, engine, &addition)));
    }

    /// The files that are being looked at, with their folder of prices.
    pub(super) fn keep_open_files(&mut self) {
        let Some(mut addition) = self.state.loaded().map(|loaded| Addition::of_loaded(loaded)) else { return };
        let folder = self.state.document.price_folder.clone();
        self.link.push(Box::new(move |journal, engine| {
            if let Some(folder) = folder {
                addition.push(NewFile { kind: Some(crate::import::Kind::Prices), ..NewFile::at(folder) })?;
            }
            add(journal, engine, &addition)
        }));
    }

    pub(super) fn restore_journal(&mut self, export: PathBuf) {
        // Notes that the old journal holds stay with it. Those that it could not take go into the restored one.
        if self.autosave.finish().is_ok() && self.state.journal.notes().is_ok() {
            self.state.notebook = ByPointer::new(Notebook::default());
        }
        self.link.push(Box::new(move |journal, _| {
            let name = export.file_name().unwrap_or_default().to_string_lossy();
            let json = std::fs::read(&export)
                .map_err(|error| Notice::warning(format!("{name} cannot be opened: {}.", error.kind())))?;
            Ok(Outcome::Restored(match journal.restore(&Archive::parse(&name, &json)?)? {
                Some(aside) => format!("Restored {name}. The old journal is now {}", aside.display()),
                None => format!("Restored {name}"),
            }))
        }));
    }

    /// A workspace on the journal opens on the journal as it is now. Its own copy of the answers may be old, and would
    /// be written back.
    pub(super) fn open_sources(&mut self, sources: Vec<Source>, purpose: Purpose) {
        self.write_answers();
        self.open(sources, purpose);
        if is_of_journal(&self.state.document.inputs, &self.state.journal) {
            self.take_journal_inputs(self.written_inputs.clone());
        }
    }

    fn take_journal_inputs(&mut self, kept: Inputs) {
        self.edit(|document| {
            document.inputs.set_answers(kept.answers());
            document.inputs.trades = kept.trades;
            document.inputs.rates = kept.rates;
        });
    }

    pub(super) fn show_journal(&mut self) {
        let mut document = self.state.document.clone();
        // The chart stays on prices that are the library's own.
        let prices = document.inputs.prices.take().filter(|source| matches!(source.origin, Origin::Library { .. }));
        let symbol = document.inputs.symbol.take().filter(|_| prices.is_some());
        if prices.is_none() {
            document.dates = DateRange::default();
        }
        document.inputs = Inputs { prices, symbol, ..self.state.kept.inputs.clone() };
        document.price_folder = None;
        document.reviewed = None;
        self.leave_workspace_for(&document.inputs);
        self.set_document(document);
        self.state.view.screen = Screen::Account;
    }

    /// Collects the writes that have ended, and takes in what the journal now holds.
    pub(super) fn follow_journal(&mut self) {
        self.write_answers();
        while let Some(outcome) = self.link.advance(&self.state.context, &self.state.pipeline.engine) {
            self.take_outcome(outcome);
        }
        // The document that is being opened has the journal as it was, and would outlast the news.
        if self.opening.is_busy() {
            return;
        }
        match self.link.take_news(&self.state.context) {
            Some(Ok(kept)) => self.take_news(kept),
            Some(Err(notice)) => self.messages.error(notice),
            None => {}
        }
    }

    fn take_outcome(&mut self, outcome: Result<Outcome, Notice>) {
        match outcome {
            Ok(Outcome::Nothing) => {}
            Ok(Outcome::Toast(text)) => self.messages.show_toast(text),
            Ok(Outcome::Added(sentences)) => {
                self.dialog = Some(Dialog::Added(sentences));
                self.wants_journal = true;
            }
            Ok(Outcome::Restored(text)) => {
                self.messages.show_toast(text);
                self.wants_journal = true;
            }
            Ok(Outcome::Questions(sources)) => self.open_sources(sources, Purpose::Keep),
            Ok(Outcome::Nameless(file)) => self.dialog = Some(Dialog::Symbol(file, String::new())),
            Err(notice) => {
                self.writes.unheeded_failures.push(notice.text.clone());
                self.messages.error(Notice::warning(notice.text));
            }
        }
    }

    fn take_news(&mut self, kept: ByPointer<Kept>) {
        // With its last import removed, the journal is still what is being looked at.
        let shown = &self.state.document.inputs;
        let was_showing_journal = is_of_journal(shown, &self.state.journal) || shown.sources().next().is_none();
        self.amend_history(&kept.inputs);
        let state = &mut self.state;
        let mut notebook = (*state.notebook).clone();
        notebook.merge(kept.notes.clone());
        if notebook != *state.notebook {
            state.notebook = ByPointer::new(notebook);
        }
        if kept.plans != *state.plans {
            state.plans = ByPointer::new(kept.plans.clone());
        }
        if kept.prices_changed != state.kept.prices_changed {
            state.pipeline.loaded.clear();
        }
        state.kept = kept;
        if std::mem::take(&mut self.wants_journal) && !self.state.kept.inputs.trades.is_empty() {
            self.show_journal();
        } else if was_showing_journal {
            self.take_journal_inputs(self.state.kept.inputs.clone());
        }
        self.written_inputs = self.state.kept.inputs.clone();
    }

    /// What an import, a command or another window has changed in the journal is no step of this window's. Undoing it
    /// would hide that import, and write the old answers back.
    fn amend_history(&mut self, kept: &Inputs) {
        let written = &self.written_inputs;
        if is_same_journal(kept, written) {
            return;
        }
        let journal = &self.state.journal;
        self.history.amend(|document| {
            let inputs = &mut document.inputs;
            if !is_of_journal(inputs, journal) {
                return;
            }
            if kept.answers() != written.answers() {
                inputs.set_answers(kept.answers());
            }
            if kept.trades != written.trades {
                inputs.trades.clone_from(&kept.trades);
            }
            if kept.rates != written.rates {
                inputs.rates.clone_from(&kept.rates);
            }
        });
    }

    /// What the user answers about the journal's trades is kept with them.
    fn write_answers(&mut self) {
        let (inputs, written) = (&self.state.document.inputs, &self.written_inputs);
        if is_same_journal(inputs, written) || !is_of_journal(inputs, &self.state.journal) {
            return;
        }
        let answers = Some(inputs.answers()).filter(|answers| *answers != written.answers());
        let mut settings = Vec::new();
        for source in &inputs.trades {
            let is_changed =
                |kept: &Source| kept.origin.is_same_file(&source.origin) && kept.settings != source.settings;
            if let Origin::Journal { id, .. } = source.origin
                && written.trades.iter().any(is_changed)
            {
                settings.push((id, source.settings.clone()));
            }
        }
        let is_new = |source: &&Source| source.origin.path().is_some() && !written.rates.contains(source);
        let rates: Vec<Source> = inputs.rates.iter().filter(is_new).cloned().collect();
        self.written_inputs = inputs.clone();
        self.link.push(Box::new(move |journal, engine| {
            if let Some(answers) = answers {
                journal.edit_answers(|kept| *kept = answers)?;
            }
            for (id, settings) in settings {
                journal.change(ChangeId::random(), |change| change.set_settings(id, &settings))?;
            }
            if !rates.is_empty() {
                journal::add(engine, journal, &Addition { rates, ..Addition::default() })?;
            }
            Ok(Outcome::Nothing)
        }));
    }

    /// Blocks until all that is to be written has been.
    pub(super) fn finish_journal(&mut self) {
        self.write_answers();
        while self.link.is_writing() {
            self.link.wait();
            if let Some(outcome) = self.link.advance(&self.state.context, &self.state.pipeline.engine) {
                self.take_outcome(outcome);
            }
        }
    }
}

/// In all that a journal holds of them.
fn is_same_journal(one: &Inputs, other: &Inputs) -> bool {
    one.trades == other.trades && one.rates == other.rates && one.answers() == other.answers()
}

/// A workspace may be of another journal, whose answers are not this one's.
fn is_of_journal(inputs: &Inputs, own: &Journal) -> bool {
    let is_own = |source: &Source| match &source.origin {
        Origin::Journal { journal, .. } => {
            journal == own.path()
                || journal.canonicalize().is_ok_and(|path| own.path().canonicalize().ok() == Some(path))
        }
        _ => false,
    };
    !inputs.trades.is_empty() && inputs.trades.iter().all(is_own)
}

fn add(journal: &Journal, engine: &Engine, addition: &Addition) -> Result<Outcome, Notice> {
    let asks_for_symbol = |question: &Notice| matches!(question.fixes.as_slice(), [Fix::Symbol(_)]);
    let added = match (journal::add(engine, journal, addition), addition.files.as_slice()) {
        (Err(question), [file]) if asks_for_symbol(&question) => return Ok(Outcome::Nameless(Box::new(file.clone()))),
        (added, _) => added?,
    };
    let sentences = added.sentences(report::check_verdict).into_iter().map(Notice::remark);
    let warnings = added.notices.iter().chain(&added.refusals).filter(|notice| !notice.is_remark).cloned();
    Ok(Outcome::Added(sentences.chain(warnings).collect()))
}
