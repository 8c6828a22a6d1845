//! One frame: collect finished work, draw, apply what the user did, and start what that calls for.

use std::path::PathBuf;

use eframe::{
    egui,
    egui::{Context, Ui},
};

use super::{App, autosave::Snapshot, opening::Opening};
use crate::{
    gui::{
        action::Action,
        command,
        command::Command,
        dialogs::import::show_import_dialog,
        jobs::job::{NOTICEABLE, fault_text},
        state::State,
    },
    market::Notice,
};

impl App {
    pub fn show(&mut self, ui: &mut Ui) {
        let context = self.state.context.clone();
        self.advance();
        let commands = command::entries().map(|entry| entry.command);
        self.state.enabled_commands = commands.filter(|command| self.can_run(*command)).collect();

        let mut actions = self.actions_from_input();
        self.lay_out(ui, &mut actions);
        self.show_dialogs(&mut actions);
        if !actions.is_empty() {
            context.request_repaint();
        }
        for action in actions {
            self.apply(action);
        }
        self.advance();

        self.keep_changes();
        self.desktop.was_engaged =
            context.memory(|memory| memory.focused().is_some()) || egui::Popup::is_any_open(&context);
        if self.is_busy() {
            // Work that has become slow must say so, though nothing else moves.
            context.request_repaint_after(NOTICEABLE / 2);
        }
        self.set_title();
        self.note_size();
    }

    /// Collects finished work, and starts what the state now calls for.
    pub(super) fn advance(&mut self) {
        self.collect_writes();
        self.continue_opening();
        self.follow_journal();
        self.state.is_opening = self.opening.is_under_way();
        // Also those that no screen asks for any more.
        for job in self.jobs() {
            job.collect();
        }
        let state = &mut self.state;
        state.pipeline.update(&state.context, &state.document, &state.view);
        let needs_account = state.view.screen.shows_the_account() || state.review_needs_account();
        let State { pipeline, context, document, view, notebook, plans, .. } = state;
        pipeline.update_account(context, document, &view.account.filter, needs_account, notebook, plans);
        for screen in self.screens.iter_mut() {
            screen.update(state);
        }
        self.reach_destination();
        let failures: Vec<String> = self.jobs().into_iter().filter_map(|job| job.take_failure()).collect();
        for cause in failures {
            self.messages.error(Notice::warning(fault_text(&cause)));
        }
    }

    /// From keys, and from files dropped on the window.
    fn actions_from_input(&self) -> Vec<Action> {
        let context = &self.state.context;
        let mut actions = Vec::new();
        if self.dialog.is_none() && self.opening.question().is_none() {
            actions.extend(command::pressed(context, self.desktop.was_engaged).into_iter().map(Action::Run));
        } else if let Some(quit) = Command::Quit.entry()
            && context.input_mut(|input| input.consume_shortcut(&quit.keys[0]))
        {
            actions.push(Action::Run(Command::Quit));
        }
        let dropped: Vec<PathBuf> =
            context.input(|input| input.raw.dropped_files.iter().map(|file| file.path().into()).collect());
        if !dropped.is_empty() {
            actions.push(Action::UsePaths(self.screen().files_to_open(), dropped));
        }
        actions
    }

    fn show_dialogs(&mut self, actions: &mut Vec<Action>) {
        if let Some(queue) = self.opening.question() {
            show_import_dialog(&self.state.context, queue, actions);
        }
        if self.dialog.take_if(|dialog| dialog.show(&self.state, actions)).is_some() {
            self.state.context.request_repaint();
        }
    }

    /// In the undo history, and on disk.
    pub(super) fn keep_changes(&mut self) {
        let context = &self.state.context;
        if !matches!(self.opening, Opening::Idle) {
            return self.autosave.update_notes(context, &self.state.notebook);
        }
        let is_mid_gesture = context.input(|input| input.pointer.any_down()) || context.text_edit_focused();
        if !is_mid_gesture {
            self.history.settle(&self.state.document);
        }
        self.autosave.update(context, Snapshot::of(&self.state));
    }

    fn set_title(&mut self) {
        let workspace = self
            .state
            .preferences
            .workspace
            .as_ref()
            .and_then(|path| path.file_stem())
            .map(|name| name.to_string_lossy().into_owned());
        let parts =
            [self.review().map(|review| review.study.series.name().to_string()), workspace, Some("Hindsight".into())];
        let title = parts.into_iter().flatten().collect::<Vec<_>>().join(" – ").replace(char::is_control, " ");
        if title != self.desktop.title {
            self.state.context.send_viewport_cmd(egui::ViewportCommand::Title(title.clone()));
            self.desktop.title = title;
        }
    }

    /// Keeps the window's size for the next start, once the user has changed it.
    fn note_size(&mut self) {
        let (size, is_maximised) = self.state.context.input(|input| {
            let size = input.viewport_rect().size() * input.pixels_per_point
                / input.viewport().native_pixels_per_point.unwrap_or(1.0);
            ([size.x, size.y].map(|side| side.round() as u16), input.viewport().maximized == Some(true))
        });
        if self.desktop.size.replace(size).is_some_and(|last| last != size) {
            self.state.preferences.is_maximised = is_maximised;
            self.state.preferences.window_size =
                if is_maximised { self.state.preferences.window_size } else { Some(size) };
        }
    }
}

impl eframe::App for App {
    /// Unlike `ui`, this also runs while the window is minimised, where it can be closed too.
    fn logic(&mut self, context: &Context, _: &mut eframe::Frame) {
        if context.input(|input| input.viewport().close_requested()) && !self.prepare_to_close() {
            context.send_viewport_cmd(egui::ViewportCommand::CancelClose);
            context.send_viewport_cmd(egui::ViewportCommand::Minimized(false));
        }
    }

    fn ui(&mut self, ui: &mut Ui, _: &mut eframe::Frame) {
        self.show(ui);
    }

    /// The desktop may end the program without asking the window to close.
    fn on_exit(&mut self, _: Option<&eframe::glow::Context>) {
        if !self.desktop.may_close {
            for failure in self.finish_writing() {
                eprintln!("error: {failure}");
            }
        }
    }
}
