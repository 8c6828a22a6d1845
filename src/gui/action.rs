//! Everything that the user can do. Screens and dialogs emit these, and never change the shared state themselves.

use std::{ops::Range, path::PathBuf, sync::Arc};

use chrono::NaiveDate;

use crate::{
    account::TradeId,
    engine::journal::NewFile,
    export::ImageSize,
    gui::{
        command::Command,
        files::{queue::ImportAnswer, request::PathRequest},
        jobs::journal_link::{Outcome, Write},
    },
    import::Source,
    journal::{Journal, JournalError},
    market::{Fill, Fix, Rules, WallTime},
    research::signing::Signing,
    review::Cause,
    workspace::{Document, View},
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
    /// Of the account on the chart: a symbol by its place in the pool, a round trip, or a trading day.
    OpenBook(usize),
    OpenTrade(TradeId),
    OpenDay(NaiveDate),
    /// Changes the notes of some of the account's round trips.
    Annotate(Vec<TradeId>, NoteChange),
    AskForDayNote(NaiveDate),
    EditInstrument(String),
    GetPrices,
    /// A change to the journal. Such changes are made one after another, off the UI thread.
    Journal(Write),
    KeepOpenFiles,
    /// Replaces the journal with this export of one.
    RestoreJournal(PathBuf),
    Keep(Box<NewFile>),
    /// Corrects one of these by hand or, with none, enters a new one.
    EditFills(Vec<Fill>),
    /// Brings up the import dialog for a file of the document.
    Reimport(Source),
    Locate(Source),
    ApplyFix(Fix, Option<Source>),
    Dismiss(String),
    /// Selects a round trip of the record on screen, and frames it on the chart if `is_framed`.
    Select {
        trip: Option<usize>,
        is_framed: bool,
    },
    /// Frames some bars of the reviewed range.
    Frame(Range<usize>),
    AskForDate,
    GoTo(WallTime),
    /// Marks the bars and trades behind one cause of the gap.
    Highlight(Option<Cause>),
    WriteNote {
        trip: usize,
        text: String,
        tags: String,
    },
    SetTheme(Option<bool>),
    AskForPath(PathRequest),
    UsePaths(PathRequest, Vec<PathBuf>),
    /// The desktop has no file dialog, so paths are typed from now on.
    StopUsingNativeDialogs,
    AnswerImport(ImportAnswer),
    SetExportSize(ImageSize),
    /// Brings back the panels that were hidden for the chart.
    ShowPanels,
    /// Closes the window, though something could not be saved.
    QuitAnyway,
    /// Reviews one tape of the signed trades as bars.
    ReviewSigned(Arc<Signing>, usize),
    CancelWork,
    RetryWork,
}

pub enum NoteChange {
    Text(String),
    /// As typed: separated by commas.
    Tags(String),
    AddTag(String),
    RemoveTag(String),
    /// In the prices of the ledger.
    Stop(Option<f64>),
}

impl Action {
    pub fn edit(change: impl FnOnce(&mut Document) + 'static) -> Self {
        Self::Edit(Box::new(change))
    }

    pub fn look(change: impl FnOnce(&mut View) + 'static) -> Self {
        Self::Look(Box::new(change))
    }

    pub fn journal(change: impl FnOnce(&Journal) -> Result<(), JournalError> + Send + 'static) -> Self {
        Self::Journal(Box::new(|journal, _| Ok(change(journal).map(|()| Outcome::Nothing)?)))
    }

    pub fn undo_in_journal() -> Self {
        Self::Journal(Box::new(|journal, _| {
            let said: Vec<String> = journal.undo()?.into_iter().take(3).map(|notice| notice.text).collect();
            Ok(Outcome::Toast(if said.is_empty() { "There is nothing to undo".into() } else { said.join(" ") }))
        }))
    }

    pub fn rules(rules: Rules) -> Self {
        Self::edit(move |document| document.rules = rules)
    }
}
