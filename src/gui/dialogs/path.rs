//! PathDialog for a path: by the desktop's dialog, or in the window where there is none.

use std::{
    path::{MAIN_SEPARATOR, Path, PathBuf},
    time::{Duration, Instant},
};

use eframe::{
    egui,
    egui::{Button, Context, RichText, ScrollArea},
};

use super::modal::{buttons, confirm, main_field, modal};
use crate::gui::{
    action::Action,
    files::request::{PathRequest, Purpose},
    jobs::job::Job,
};

/// Nobody cancels a dialog this quickly, so one that returns nothing sooner never appeared.
const TOO_QUICK: Duration = Duration::from_millis(600);
const MOST_LISTED: usize = 300;

/// What is at a typed path, and the entries that could complete it.
struct Listing {
    exists: bool,
    is_folder: bool,
    entries: Vec<(String, PathBuf)>,
}

pub struct PathDialog {
    request: PathRequest,
    text: String,
    /// `None` inside means that the desktop has no dialog.
    native: Option<Job<(), Option<Vec<PathBuf>>>>,
    listing: Job<PathBuf, Listing>,
    /// The path that the user has been warned of replacing.
    warned_of: Option<PathBuf>,
    is_new: bool,
}

impl PathDialog {
    pub fn new(request: PathRequest, folder: &Path, symbol: &str, is_native: bool) -> Self {
        let name =
            if let PathRequest::Destination(export) = &request { export.file_name(symbol) } else { String::new() };
        let text = folder.join(name).display().to_string();
        Self {
            request,
            text,
            native: is_native.then(Job::default),
            listing: Job::default(),
            warned_of: None,
            is_new: true,
        }
    }

    /// As people paste it: perhaps in quotes, as a file URL, or from `~`.
    fn path(&self) -> PathBuf {
        let text = self.text.trim().trim_matches(['"', '\'']);
        let text = text.strip_prefix("file://").map_or(text.into(), |url| url.replace("%20", " "));
        let home = || Some(std::env::home_dir()?.join(text.strip_prefix("~/")?));
        home().unwrap_or_else(|| text.as_str().into())
    }
}

fn pick(request: &PathRequest, start: &Path) -> Option<Vec<PathBuf>> {
    let dialog = rfd::FileDialog::new().set_title(request.title());
    let since = Instant::now();
    let picked = match request {
        PathRequest::Files(Purpose::Replace(_) | Purpose::PricesOf(_))
        | PathRequest::Forecasts
        | PathRequest::Benchmark
        | PathRequest::JournalExport
        | PathRequest::LabTable => dialog.set_directory(start).pick_file().map(|path| vec![path]),
        PathRequest::Files(_) | PathRequest::Tapes | PathRequest::Rates => dialog.set_directory(start).pick_files(),
        PathRequest::Folder => dialog.set_directory(start).pick_folder().map(|path| vec![path]),
        PathRequest::Destination(export) => {
            let dialog = dialog.set_directory(start.parent()?).set_file_name(start.file_name()?.to_string_lossy());
            dialog
                .add_filter(export.extension().to_uppercase(), &[export.extension()])
                .save_file()
                .map(|path| vec![path])
        }
    };
    picked.or((since.elapsed() > TOO_QUICK).then(Vec::new))
}

fn list(path: &Path) -> Listing {
    let is_folder = path.is_dir();
    let (folder, start) = match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) if !is_folder => (parent, name.to_string_lossy().to_lowercase()),
        _ => (path, String::new()),
    };
    let named = |entry: std::fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let path = entry.path();
        let is_listed = name.to_lowercase().starts_with(&start) && (!name.starts_with('.') || !start.is_empty());
        is_listed.then(|| if path.is_dir() { (format!("{name}{MAIN_SEPARATOR}"), path.join("")) } else { (name, path) })
    };
    let mut entries: Vec<(String, PathBuf)> =
        std::fs::read_dir(folder).into_iter().flatten().flatten().filter_map(named).take(20 * MOST_LISTED).collect();
    entries.sort_by_cached_key(|(name, _)| (!name.ends_with(MAIN_SEPARATOR), name.to_lowercase()));
    entries.truncate(MOST_LISTED);
    entries.splice(
        0..0,
        folder.parent().filter(|_| start.is_empty()).map(|parent| (format!("..{MAIN_SEPARATOR}"), parent.join(""))),
    );
    Listing { exists: path.exists(), is_folder, entries }
}

/// Returns whether the dialog is done.
pub fn show(context: &Context, dialog: &mut PathDialog, actions: &mut Vec<Action>) -> bool {
    let start = dialog.path();
    let title = dialog.request.title();
    if let Some(native) = &mut dialog.native {
        let request = dialog.request.clone();
        native.want(context, (), move |_, _| Some(pick(&request, &start)));
        let Some(picked) = native.last().map(|picked| (**picked).clone()) else {
            return modal(context, &title, 340.0, |ui| waiting(ui, dialog));
        };
        dialog.native = None;
        if let Some(paths) = picked {
            let Some(completed) = replaced_unasked(&dialog.request, &paths) else {
                actions.push(Action::UsePaths(dialog.request.clone(), paths));
                return true;
            };
            dialog.text = completed.display().to_string();
            dialog.warned_of = Some(completed);
        } else {
            actions.push(Action::StopUsingNativeDialogs);
        }
    }
    let mut chosen = None;
    let is_closed = modal(context, &title, 560.0, |ui| typed(ui, dialog, &mut chosen));
    let Some(path) = chosen else { return is_closed };
    actions.push(Action::UsePaths(dialog.request.clone(), vec![path]));
    true
}

/// The desktop asks about replacing the name as it was typed, not as it is completed with an extension.
fn replaced_unasked(request: &PathRequest, paths: &[PathBuf]) -> Option<PathBuf> {
    let PathRequest::Destination(export) = request else { return None };
    let typed = paths.first()?;
    Some(export.completed(typed)).filter(|completed| completed != typed && completed.exists())
}

fn waiting(ui: &mut egui::Ui, dialog: &mut PathDialog) -> bool {
    ui.label("Choose in the file dialog.");
    buttons(ui, |ui| {
        if ui.button("Type a path instead").clicked() {
            dialog.native = None;
        }
        ui.button("Cancel").clicked()
    })
}

fn select(ui: &egui::Ui, field: egui::Id, chars: std::ops::Range<usize>) {
    let mut state = egui::text_edit::TextEditState::load(ui.ctx(), field).unwrap_or_default();
    state.cursor.set_char_range(Some(egui::text::CCursorRange::two(
        egui::text::CCursor::new(chars.start),
        egui::text::CCursor::new(chars.end),
    )));
    state.store(ui.ctx(), field);
}

fn typed(ui: &mut egui::Ui, dialog: &mut PathDialog, chosen: &mut Option<PathBuf>) -> bool {
    let (field, is_entered) = main_field(ui, &mut dialog.text, "Path", "Type or paste a path");
    // All of it is selected at first, so that a pasted path replaces it.
    if field.has_focus() && std::mem::take(&mut dialog.is_new) {
        select(ui, field.id, 0..dialog.text.chars().count());
    }
    let path = dialog.path();
    dialog.listing.want(ui.ctx(), path.clone(), |path, _| Some(list(path)));
    let listing = dialog.listing.last().cloned();
    ScrollArea::vertical().id_salt("entries").max_height(200.0).min_scrolled_height(200.0).auto_shrink(false).show(
        ui,
        |ui| {
            ui.spacing_mut().item_spacing.y = 0.0;
            for (name, entry) in listing.iter().flat_map(|listing| &listing.entries) {
                let row = ui.add(
                    Button::new(name)
                        .frame_when_inactive(false)
                        .truncate()
                        .right_text("")
                        .min_size([ui.available_width(), 20.0].into()),
                );
                let wants_file = !matches!(dialog.request, PathRequest::Folder | PathRequest::Destination(_));
                if row.clicked() && wants_file && !name.ends_with(MAIN_SEPARATOR) {
                    *chosen = Some(entry.clone());
                } else if row.clicked() {
                    dialog.text = entry.display().to_string();
                    select(ui, field.id, dialog.text.chars().count()..dialog.text.chars().count());
                    field.request_focus();
                }
            }
        },
    );
    let target =
        if let PathRequest::Destination(export) = &dialog.request { export.completed(&path) } else { path.clone() };
    let is_warned = dialog.warned_of.as_ref() == Some(&target);
    let listed = dialog.listing.result(&path).map(|listing| (listing.exists, listing.is_folder));
    let suits = |(exists, is_folder): (bool, bool)| match dialog.request {
        PathRequest::Folder => is_folder,
        PathRequest::Destination(_) => !is_folder && !dialog.text.trim().is_empty(),
        _ => exists && !is_folder,
    };
    let is_possible = listed.is_some_and(suits);
    buttons(ui, |ui| {
        let title = match dialog.request {
            PathRequest::Destination(_) if is_warned => "Replace",
            PathRequest::Destination(_) => "Save",
            _ => "Open",
        };
        // Enter may come before the listing of what was pasted.
        if confirm(ui, title, is_possible) || is_entered && suits((path.exists(), path.is_dir())) {
            match dialog.request {
                PathRequest::Destination(_) if !is_warned && target.exists() => dialog.warned_of = Some(target),
                _ => *chosen = Some(target),
            }
        }
        let is_cancelled = ui.button("Cancel").clicked();
        let is_lost = !matches!(dialog.request, PathRequest::Destination(_))
            && listed.is_some_and(|(exists, _)| !exists)
            && listing.is_some_and(|listing| listing.entries.is_empty());
        if is_warned || is_lost {
            ui.label(
                RichText::new(if is_warned { "That file exists. Replace it?" } else { "There is no such file." })
                    .color(ui.visuals().warn_fg_color),
            );
        }
        is_cancelled
    })
}
