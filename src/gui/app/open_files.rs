//! Takes opened files through the stages of an [`Opening`].

use std::path::PathBuf;

use super::{
    App,
    opening::{Opening, with_first_view},
};
use crate::{
    gui::{
        files::{
            queue::{FileQueue, ImportAnswer},
            request::{PathRequest, Purpose},
        },
        jobs::job::{AnyJob, ByPointer},
    },
    import::{Kind, Origin, Source},
    market::Notice,
    workspace::{Document, Screen, Workspace},
};

impl App {
    /// Opens workspaces and folders at once, and queues the other files for reading.
    pub(super) fn open(&mut self, sources: Vec<Source>, purpose: Purpose) {
        if self.review().is_some() {
            self.messages.errors.clear();
        }
        self.dialog = None;
        let mut files = Vec::new();
        for mut source in sources {
            if let Origin::File(path) = &mut source.origin {
                *path = dunce::canonicalize(&*path).or_else(|_| std::path::absolute(&*path)).unwrap_or(path.clone());
            }
            match source.origin.path().cloned() {
                Some(path) if Workspace::is_one(&path) => self.open_workspace(path),
                Some(path) if path.is_dir() => self.use_paths(PathRequest::Folder, vec![path]),
                _ => files.push(source),
            }
        }
        if !files.is_empty() {
            self.opening = Opening::Reading(Box::new(FileQueue::new(files, purpose)));
        }
    }

    fn open_workspace(&mut self, path: PathBuf) {
        match Workspace::open(&path) {
            Err(error) => self.messages.error(Notice::warning(error.to_string())),
            Ok(Workspace { document, view, notes }) => {
                let mut notebook = (*self.state.notebook).clone();
                notebook.merge(notes);
                // Its files may be the ones on screen, and have changed since they were read.
                if document.inputs == self.state.document.inputs {
                    self.state.pipeline.loaded.clear();
                }
                self.set_document(document);
                self.state.view = view;
                self.state.notebook = ByPointer::new(notebook);
                self.state.preferences.remember(&path);
                self.state.preferences.workspace = Some(path);
            }
        }
    }

    /// The document to put other files into: each instrument's settings stay with it.
    pub(super) fn settled_document(&self) -> Document {
        Document { inputs: self.state.settled_inputs(), ..self.state.document.clone() }
    }

    pub(super) fn reimport(&mut self, source: Source) {
        let is_prices = self.state.document.inputs.prices.as_ref() == Some(&source);
        let kind = if is_prices { Kind::Prices } else { Kind::Trades };
        self.opening = Opening::Reading(Box::new(FileQueue::asking_about(source, kind)));
        self.dialog = None;
    }

    pub(super) fn answer_import(&mut self, answer: ImportAnswer) {
        let Opening::Reading(queue) = &mut self.opening else { return };
        let Some(source) = queue.waiting.front_mut() else { return };
        match answer {
            ImportAnswer::SetSettings(settings) => source.settings = *settings,
            ImportAnswer::SetKind(kind) => queue.kind = kind,
            ImportAnswer::SetProfileName(name) => queue.profile_name = name,
            ImportAnswer::Skip => queue.advance(false),
            ImportAnswer::Accept => {
                let preview = queue.inspection.last().and_then(|inspection| inspection.preview.as_ref());
                let named = preview.filter(|_| !queue.profile_name.trim().is_empty());
                let profile = named.map(|preview| preview.to_profile(&queue.profile_name, &source.settings));
                queue.advance(true);
                match profile.map(|profile| self.state.home.save_profile(&profile)) {
                    Some(Ok(_)) => self.reload(),
                    Some(Err(error)) => self.messages.error(Notice::warning(error.to_string())),
                    None => {}
                }
            }
        }
    }

    /// Goes through as many stages as are finished.
    pub(super) fn continue_opening(&mut self) {
        self.opening = match std::mem::take(&mut self.opening) {
            Opening::Reading(queue) => self.continue_reading(queue),
            Opening::AwaitingWrite(document) if self.writes.is_idle() => {
                // The file may have had this name before.
                self.state.pipeline.loaded.clear();
                Opening::choosing_view(*document)
            }
            other => other,
        };
        let Opening::ChoosingView { document, job } = &mut self.opening else { return };
        let engine = self.state.pipeline.engine.clone();
        let are_prices_new = document.inputs.prices != self.state.document.inputs.prices;
        let journal = self.state.home.journal();
        let opened = (**document).clone();
        job.want(&self.state.context, (), move |_, _| Some(with_first_view(&engine, &journal, opened, are_prices_new)));
        let chosen = match job.last() {
            Some(chosen) => (**chosen).clone(),
            None if job.is_given_up() => (**document).clone(),
            None => return,
        };
        self.opening = Opening::Idle;
        self.show_opened(chosen);
    }

    fn continue_reading(&mut self, mut queue: Box<FileQueue>) -> Opening {
        for error in queue.update(&self.state.context, &self.state.pipeline.engine) {
            self.messages.error(error);
        }
        if let Some(cause) = queue.inspection.take_failure() {
            self.messages.error(Notice::warning(format!("The file could not be read: {cause}.")));
            queue.advance(false);
            self.state.context.request_repaint();
        }
        if !queue.waiting.is_empty() {
            return Opening::Reading(queue);
        }
        if let Some(addition) = queue.addition() {
            self.keep(addition);
        }
        let needs_first_view = queue.needs_first_view();
        let Some(document) = queue.into_document(self.settled_document()) else { return Opening::Idle };
        let already_open = self.state.document.files();
        for path in document.files().iter().filter(|path| !already_open.contains(path)) {
            self.state.preferences.remember(path);
        }
        if needs_first_view {
            return Opening::choosing_view(document);
        }
        self.set_document(document);
        Opening::Idle
    }

    /// Takes only what opening decides, so that other edits made meanwhile stay.
    fn show_opened(&mut self, Document { inputs, dates, rules, proposed, look, .. }: Document) {
        self.state.view.screen = match self.state.view.screen {
            _ if inputs.prices.is_none() => Screen::Account,
            screen @ (Screen::Strategies | Screen::Lab) if inputs.trades.is_empty() => screen,
            _ => Screen::Review,
        };
        self.leave_workspace_for(&inputs);
        self.set_document(Document {
            inputs,
            dates,
            rules,
            proposed,
            look,
            reviewed: None,
            ..self.state.document.clone()
        });
    }
}
