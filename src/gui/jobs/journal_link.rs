//! The window's line to the journal: its writes, one after another, and what anyone has written since.

use std::{
    collections::{BTreeMap, VecDeque},
    sync::{
        Arc, Weak,
        atomic::{AtomicU64, Ordering},
    },
    time::{Duration, SystemTime},
};

use chrono::NaiveDate;
use eframe::egui::Context;

use super::job::{AnyJob, ByPointer, Job, fault_text};
use crate::{
    engine::{Engine, Inputs, journal::NewFile},
    import::Source,
    journal::{Journal, JournalError, Plans},
    market::{Note, Notebook, Notice},
};

/// How often the journal is asked whether another window or a command has changed it.
const WATCH_EVERY: Duration = Duration::from_millis(700);

/// What the journal held when it was last read.
#[derive(Default)]
pub struct Kept {
    pub inputs: Inputs,
    pub notes: Notebook,
    pub day_notes: BTreeMap<NaiveDate, Note>,
    pub plans: Plans,
    pub prices_changed: Option<SystemTime>,
}

impl Kept {
    pub fn read(journal: &Journal) -> Result<Self, JournalError> {
        Ok(Self {
            prices_changed: journal.library().last_changed(),
            inputs: Inputs::of_journal(journal)?,
            notes: journal.notes()?,
            day_notes: journal.day_notes()?,
            plans: journal.plans()?,
        })
    }
}

/// What follows a write.
#[derive(Clone, Default)]
pub enum Outcome {
    #[default]
    Nothing,
    Toast(String),
    /// The journal is shown, with these sentences on what was added.
    Added(Vec<Notice>),
    /// The journal is shown, with this sentence.
    Restored(String),
    /// These files need answers before they can be added.
    Questions(Vec<Source>),
    /// This file does not say which symbol it is of.
    Nameless(Box<NewFile>),
}

pub type Write = Box<dyn FnOnce(&Journal, &Engine) -> Result<Outcome, Notice> + Send>;

pub struct JournalLink {
    journal: Arc<Journal>,
    waiting: VecDeque<Write>,
    writing: Option<Job<(), Result<Outcome, Notice>>>,
    /// Counts the changes that have been seen.
    changes: Arc<AtomicU64>,
    reading: Job<u64, Result<ByPointer<Kept>, Notice>>,
    /// The count of changes whose reading has been handed over.
    taken: u64,
}

impl JournalLink {
    pub fn new(context: &Context, journal: Arc<Journal>) -> Self {
        let changes = Arc::new(AtomicU64::new(0));
        watch(context.clone(), Arc::downgrade(&journal), changes.clone());
        Self { journal, waiting: VecDeque::new(), writing: None, changes, reading: Job::default(), taken: 0 }
    }

    pub fn push(&mut self, write: Write) {
        self.waiting.push_back(write);
    }

    pub fn is_writing(&self) -> bool {
        self.writing.is_some() || !self.waiting.is_empty()
    }

    pub fn is_busy(&self) -> bool {
        self.is_writing() || self.taken != self.changes.load(Ordering::Relaxed)
    }

    pub fn is_slow(&self) -> bool {
        self.writing.as_ref().is_some_and(AnyJob::is_slow)
    }

    /// Starts the next write, and returns how the last one went once it has ended.
    pub fn advance(&mut self, context: &Context, engine: &ByPointer<Engine>) -> Option<Result<Outcome, Notice>> {
        let mut ended = None;
        if let Some(job) = &mut self.writing {
            job.collect();
            if job.is_running() {
                return None;
            }
            let outcome = job.last().map(|outcome| (**outcome).clone());
            ended = Some(
                outcome.unwrap_or_else(|| Err(Notice::warning(fault_text(&job.take_failure().unwrap_or_default())))),
            );
            self.changes.fetch_add(1, Ordering::Relaxed);
        }
        self.writing = self.waiting.pop_front().map(|write| {
            let (journal, engine) = (self.journal.clone(), engine.clone());
            let mut job = Job::default();
            job.want(context, (), move |(), _| Some(write(&journal, &engine)));
            job
        });
        ended
    }

    /// Blocks until the write under way has ended.
    pub fn wait(&mut self) {
        if let Some(job) = &mut self.writing {
            job.wait();
        }
    }

    /// The journal as it is after a change. None is given while a write of this window's own would outdate it.
    pub fn take_news(&mut self, context: &Context) -> Option<Result<ByPointer<Kept>, Notice>> {
        let changes = self.changes.load(Ordering::Relaxed);
        if changes == self.taken || self.is_writing() {
            return None;
        }
        let journal = self.journal.clone();
        self.reading.collect();
        self.reading
            .want(context, changes, move |_, _| Some(Kept::read(&journal).map(ByPointer::new).map_err(Notice::from)));
        let failure = self.reading.take_failure().map(|cause| Err(Notice::warning(fault_text(&cause))));
        let news = failure.or_else(|| self.reading.result(&changes).map(|news| (**news).clone()))?;
        self.taken = changes;
        Some(news)
    }
}

/// On a thread of its own, so that an idle window draws nothing. It ends with the window.
fn watch(context: Context, journal: Weak<Journal>, changes: Arc<AtomicU64>) {
    let state_of = |journal: &Journal| (journal.revision().ok(), journal.library().last_changed());
    let mut last = journal.upgrade().map(|journal| state_of(&journal));
    std::thread::spawn(move || {
        loop {
            std::thread::sleep(WATCH_EVERY);
            let Some(now) = journal.upgrade().map(|journal| state_of(&journal)) else { return };
            if last.replace(now) != Some(now) {
                changes.fetch_add(1, Ordering::Relaxed);
                context.request_repaint();
            }
        }
    });
}
