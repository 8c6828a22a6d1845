//! The window as a whole: what it holds, and how it starts. Only this folder changes the shared state.

mod account_links;
mod actions;
mod annotating;
mod autosave;
mod background_writes;
mod banner;
mod clocks;
mod commands;
mod frame;
mod history;
mod keeping;
mod layout;
mod messages;
mod open_files;
mod opening;
mod paths;
mod quitting;
mod status;
mod top_bar;

use std::{path::PathBuf, sync::Arc};

use eframe::egui::{Context, Pos2};

use self::{
    autosave::{Autosave, Snapshot},
    background_writes::BackgroundWrites,
    history::History,
    messages::Messages,
    opening::Opening,
};
use crate::{
    account::Selection,
    chart::{Geometry, Viewport},
    download::Access,
    engine::{Engine, Inputs},
    export::ImageSize,
    gui::{
        action::Action,
        command::Command,
        dialogs::Dialog,
        jobs::{
            job::{AnyJob, ByPointer, JobList},
            journal_link::{JournalLink, Kept},
            pipeline::Pipeline,
        },
        screens::{Screens, screen_view::ScreenView},
        state::State,
        style,
    },
    import::Source,
    market::Notice,
    review::Review,
    workspace::{Document, Home, Restored, View},
};

pub struct App {
    state: State,
    screens: Screens,
    dialog: Option<Dialog>,
    opening: Opening,
    destination: Option<account_links::Destination>,
    history: History,
    messages: Messages,
    writes: BackgroundWrites,
    autosave: Autosave,
    link: JournalLink,
    /// The journal's inputs as they were last read or written.
    written_inputs: Inputs,
    /// The journal is to be shown once it has been read again.
    wants_journal: bool,
    dialog_defaults: DialogDefaults,
    desktop: DesktopWindow,
}

/// What the next dialog starts from.
struct DialogDefaults {
    downloads: Access,
    is_native: bool,
    export_folder: Option<PathBuf>,
    export_size: ImageSize,
}

/// The desktop's window, as of the last frame.
#[derive(Default)]
struct DesktopWindow {
    title: String,
    size: Option<[u16; 2]>,
    /// A control had the focus, or a list was open.
    was_engaged: bool,
    /// Everything is saved, or the user has chosen to quit without.
    may_close: bool,
}

impl App {
    /// Opens `files`, or else what was open last time, or else the journal, or else the sample.
    pub fn new(context: &Context, home: Home, files: Vec<Source>) -> Self {
        style::install(context);
        let mut messages = Messages::default();
        let restored = home.restore().unwrap_or_else(|error| {
            messages.error(Notice::warning(format!("The last state was not restored. {error}")));
            None
        });
        let importer = home.importer().unwrap_or_else(|error| {
            messages.error(Notice::warning(format!("Your profiles are not in use. {error}")));
            Default::default()
        });
        let is_first_start = restored.is_none();
        let Restored { workspace, preferences } = restored.unwrap_or_else(|| home.salvage());
        let journal = Arc::new(home.journal());
        let kept = Kept::read(&journal).unwrap_or_else(|error| {
            messages.error(error.into());
            Kept::default()
        });
        let state = State {
            plans: ByPointer::new(kept.plans.clone()),
            kept: ByPointer::new(kept),
            journal,
            context: context.clone(),
            home,
            document: if is_first_start { Document::sample() } else { workspace.document },
            view: workspace.view,
            notebook: ByPointer::new(workspace.notes),
            preferences,
            pipeline: Pipeline::new(Engine::new(importer)),
            cause: None,
            is_chart_only: false,
            is_opening: false,
            enabled_commands: Vec::new(),
        };
        let export_size = ImageSize { width: 1920, height: 1080 };
        let mut app = Self {
            screens: Screens::default(),
            dialog: None,
            opening: Opening::Idle,
            link: JournalLink::new(context, state.journal.clone()),
            written_inputs: state.kept.inputs.clone(),
            wants_journal: false,
            destination: None,
            history: History::new(&state.document),
            messages,
            writes: BackgroundWrites::default(),
            autosave: Autosave::new(state.home.clone(), Snapshot::of(&state)),
            dialog_defaults: DialogDefaults {
                downloads: Access::default(),
                is_native: true,
                export_folder: None,
                export_size,
            },
            desktop: DesktopWindow::default(),
            state,
        };
        app.apply(Action::SetTheme(app.state.preferences.is_dark));
        if !files.is_empty() {
            // Files named at the start stand alone, and the last ones are not read for nothing.
            app.state.document.inputs = Inputs::default();
            app.state.document.other_records.clear();
            app.state.document.reviewed = None;
            app.state.preferences.workspace = None;
            app.apply(Action::Open(files));
        } else if app.can_run(Command::OpenJournal)
            && (app.state.document.is_sample() || app.state.document.inputs == Inputs::default())
        {
            app.show_journal();
        }
        app.advance();
        app
    }

    /// Without this the window has no address to download from, so that no test can reach a host.
    pub fn with_downloads(mut self, access: Access) -> Self {
        self.dialog_defaults.downloads = access;
        self
    }

    /// Asks for paths in the window itself, as where the desktop has no file dialog.
    pub fn without_native_dialogs(mut self) -> Self {
        self.dialog_defaults.is_native = false;
        self
    }

    pub fn document(&self) -> &Document {
        &self.state.document
    }

    pub fn view(&self) -> &View {
        &self.state.view
    }

    /// The review on screen.
    pub fn review(&self) -> Option<&Review> {
        self.state.review()
    }

    /// Whether the chart shows the document's policy, though the totals may still be on their way.
    pub fn shows_policy(&self) -> bool {
        self.state.pipeline.preview().is_some()
            || self.review().is_some_and(|review| review.rules == self.document().rules)
    }

    /// The account's round trips under its filter, as they were last worked out.
    pub fn selection(&self) -> Option<&Selection> {
        self.state.pipeline.overview.last().map(|overview| &overview.selection)
    }

    /// What the price chart shows.
    pub fn viewport(&self) -> Option<Viewport> {
        self.state.viewport()
    }

    /// Where the price chart's parts lay in the last frame, and its top left corner in the window.
    pub fn chart_geometry(&self) -> Option<(Geometry, Pos2)> {
        self.screen().chart_geometry()
    }

    /// Whether any work is under way.
    pub fn is_busy(&mut self) -> bool {
        let is_writing = self.autosave.is_writing() || !self.writes.is_idle() || self.link.is_busy();
        is_writing || self.opening.is_busy() || self.jobs().iter().any(|job| job.is_running())
    }

    fn screen(&self) -> &dyn ScreenView {
        self.screens.get(self.state.view.screen)
    }

    fn screen_mut(&mut self) -> &mut dyn ScreenView {
        self.screens.get_mut(self.state.view.screen)
    }

    fn jobs(&mut self) -> Vec<&mut dyn AnyJob> {
        let mut all = self.state.pipeline.jobs();
        for screen in self.screens.iter_mut() {
            let JobList { long, quick } = screen.jobs();
            all.extend(long);
            all.extend(quick);
        }
        all
    }
}
