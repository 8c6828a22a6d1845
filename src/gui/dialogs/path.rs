//! Asking for a path: by the desktop's dialog, or in the window where there is none.

use std::{
    path::{MAIN_SEPARATOR, Path, PathBuf},
    time::{Duration, Instant},
};

use eframe::egui::{self, Button, RichText, ScrollArea};

use super::{buttons, confirm, main_field, modal};
use crate::gui::{App, exporting::Export, job::Job, opening::Purpose};

/// Nobody cancels a dialog this quickly, so one that returns nothing sooner never appeared.
const TOO_QUICK: Duration = Duration::from_millis(600);
const MOST_LISTED: usize = 300;

#[derive(Clone)]
pub enum Need {
    Files(Purpose),
    Folder,
    Forecasts,
    LabTable,
    Tapes,
    Destination(Export),
}

impl Need {
    fn title(&self) -> String {
        match self {
            Self::Files(Purpose::Open) => "Open prices, trades or a workspace".into(),
            Self::Files(Purpose::AddTrades) => "Add another export of trades".into(),
            Self::Files(Purpose::AddRecord) => "Add a record to compare".into(),
            Self::Files(Purpose::Replace(source)) => format!("Where is {}?", source.origin.name()),
            Self::Files(Purpose::PricesOf(symbol)) if symbol.is_empty() => "Open the prices of these trades".into(),
            Self::Files(Purpose::PricesOf(symbol)) => format!("Open the prices of {symbol}"),
            Self::Folder => "Choose the folder of prices".into(),
            Self::Forecasts => "Open a table of forecasts".into(),
            Self::LabTable => "Open a table to learn from".into(),
            Self::Tapes => "Add trades and quotes to sign".into(),
            Self::Destination(Export::Workspace { .. }) => "Save the workspace".into(),
            Self::Destination(export) => format!("Export as {}", export.extension().to_uppercase()),
        }
    }
}

/// What is at a typed path, and the entries that could complete it.
struct Listing {
    exists: bool,
    is_folder: bool,
    entries: Vec<(String, PathBuf)>,
}

pub struct Asking {
    need: Need,
    text: String,
    /// `None` inside means that the desktop has no dialog.
    native: Option<Job<(), Option<Vec<PathBuf>>>>,
    listing: Job<PathBuf, Listing>,
    /// The path that the user has been warned of replacing.
    warned_of: Option<PathBuf>,
    is_new: bool,
}

impl Asking {
    pub fn new(need: Need, folder: &Path, symbol: &str, is_native: bool) -> Self {
        let name = if let Need::Destination(export) = &need { export.file_name(symbol) } else { String::new() };
        let text = folder.join(name).display().to_string();
        Self {
            need,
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

fn pick(need: &Need, start: &Path) -> Option<Vec<PathBuf>> {
    let (dialog, since) = (rfd::FileDialog::new().set_title(need.title()), Instant::now());
    let picked = match need {
        Need::Files(Purpose::Replace(_) | Purpose::PricesOf(_)) | Need::Forecasts | Need::LabTable => {
            dialog.set_directory(start).pick_file().map(|path| vec![path])
        }
        Need::Files(_) | Need::Tapes => dialog.set_directory(start).pick_files(),
        Need::Folder => dialog.set_directory(start).pick_folder().map(|path| vec![path]),
        Need::Destination(export) => {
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
        let (name, path) = (entry.file_name().to_string_lossy().into_owned(), entry.path());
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
pub fn show(app: &mut App, asking: &mut Asking) -> bool {
    let (context, start) = (app.context.clone(), asking.path());
    if let Some(native) = &mut asking.native {
        let need = asking.need.clone();
        native.want(&context, (), move |_, _| Some(pick(&need, &start)));
        match native.last().map(|picked| (**picked).clone()) {
            None => return modal(&context, &asking.need.title(), 340.0, |ui| waiting(ui, asking)),
            Some(None) => (asking.native, app.uses_native_dialogs) = (None, false),
            // The desktop asked about replacing the name as it was typed, not as it would be completed.
            Some(Some(paths)) => match (&asking.need, paths.first()) {
                (Need::Destination(export), Some(path))
                    if export.completed(path) != *path && export.completed(path).exists() =>
                {
                    (asking.text, asking.warned_of, asking.native) =
                        (export.completed(path).display().to_string(), Some(export.completed(path)), None);
                }
                _ => {
                    app.meet(asking.need.clone(), paths);
                    return true;
                }
            },
        }
    }
    let mut chosen = None;
    let is_closed = modal(&context, &asking.need.title(), 560.0, |ui| typed(ui, asking, &mut chosen));
    if let Some(path) = chosen {
        app.meet(asking.need.clone(), vec![path]);
        return true;
    }
    is_closed
}

fn waiting(ui: &mut egui::Ui, asking: &mut Asking) -> bool {
    ui.label("Choose in the file dialog.");
    buttons(ui, |ui| {
        if ui.button("Type a path instead").clicked() {
            asking.native = None;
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

fn typed(ui: &mut egui::Ui, asking: &mut Asking, chosen: &mut Option<PathBuf>) -> bool {
    let (field, is_entered) = main_field(ui, &mut asking.text, "Path", "Type or paste a path");
    // All of it is selected at first, so that a pasted path replaces it.
    if field.has_focus() && std::mem::take(&mut asking.is_new) {
        select(ui, field.id, 0..asking.text.chars().count());
    }
    let path = asking.path();
    asking.listing.want(ui.ctx(), path.clone(), |path, _| Some(list(path)));
    let listing = asking.listing.last().cloned();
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
                if row.clicked()
                    && matches!(asking.need, Need::Files(_) | Need::Forecasts | Need::LabTable | Need::Tapes)
                    && !name.ends_with(MAIN_SEPARATOR)
                {
                    *chosen = Some(entry.clone());
                } else if row.clicked() {
                    asking.text = entry.display().to_string();
                    select(ui, field.id, asking.text.chars().count()..asking.text.chars().count());
                    field.request_focus();
                }
            }
        },
    );
    let target = if let Need::Destination(export) = &asking.need { export.completed(&path) } else { path.clone() };
    let is_warned = asking.warned_of.as_ref() == Some(&target);
    let listed = asking.listing.result(&path).map(|listing| (listing.exists, listing.is_folder));
    let suits = |(exists, is_folder): (bool, bool)| match asking.need {
        Need::Files(_) | Need::Forecasts | Need::LabTable | Need::Tapes => exists && !is_folder,
        Need::Folder => is_folder,
        Need::Destination(_) => !is_folder && !asking.text.trim().is_empty(),
    };
    let is_possible = listed.is_some_and(suits);
    buttons(ui, |ui| {
        let title = match asking.need {
            Need::Destination(_) if is_warned => "Replace",
            Need::Destination(_) => "Save",
            _ => "Open",
        };
        // Enter may come before the listing of what was pasted.
        if confirm(ui, title, is_possible) || is_entered && suits((path.exists(), path.is_dir())) {
            match asking.need {
                Need::Destination(_) if !is_warned && target.exists() => asking.warned_of = Some(target),
                _ => *chosen = Some(target),
            }
        }
        let is_cancelled = ui.button("Cancel").clicked();
        let is_lost = !matches!(asking.need, Need::Destination(_))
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
