//! What can be exported, held so that it can be written off the UI thread.

use std::{
    ops::Range,
    path::{Path, PathBuf},
    sync::Arc,
};

use crate::{
    chart::{Caption, Page, Scene, Theme},
    engine::Loaded,
    export,
    export::{ExportError, ImageFormat, ImageSize, ReportContents, write_file},
    gui::jobs::{job::ByPointer, pipeline::Reviewed},
    indicators::Indicators,
    journal::Journal,
    market::{Fill, FillKey, Notebook, Notice},
    progress::Progress,
    report::Table,
    research::signing::Signing,
    review::EntryStatistics,
    workspace,
    workspace::Workspace,
};

pub type LayOut = Arc<dyn Fn(&Page) -> Scene + Send + Sync>;

/// A chart that can be laid out at any size.
#[derive(Clone)]
pub struct Picture {
    pub name: String,
    pub caption: Caption,
    pub lay_out: LayOut,
}

impl Picture {
    pub fn scene(&self, size: ImageSize, theme: Theme) -> Scene {
        (self.lay_out)(&Page { size: size.in_points(), theme, caption: Some(self.caption.clone()) })
    }
}

#[derive(Clone)]
pub enum Export {
    Chart {
        picture: Picture,
        format: ImageFormat,
        size: ImageSize,
        theme: Theme,
    },
    /// Of several pages. `lay_out` is given the place of each page.
    Pdf {
        name: String,
        count: usize,
        lay_out: Arc<dyn Fn(usize) -> Scene + Send + Sync>,
    },
    Table {
        name: String,
        make: Arc<dyn Fn() -> Table + Send + Sync>,
    },
    /// A page of HTML.
    Page {
        name: String,
        make: Arc<dyn Fn() -> std::io::Result<String> + Send + Sync>,
    },
    /// All but its prices, as JSON.
    Journal(Arc<Journal>),
    /// The trades of some of the tapes.
    Signed(Arc<Signing>, Range<usize>),
    Report {
        reviewed: ByPointer<Reviewed>,
        indicators: Option<ByPointer<Indicators>>,
        workspace: Box<Workspace>,
    },
    Workspace {
        workspace: Box<Workspace>,
        loaded: Option<ByPointer<Loaded>>,
        reviewed: Option<ByPointer<Reviewed>>,
    },
}

impl Export {
    /// A table that is already made.
    pub fn of_table(name: impl Into<String>, table: Table) -> Self {
        Self::Table { name: name.into(), make: Arc::new(move || table.clone()) }
    }

    pub fn extension(&self) -> &'static str {
        match self {
            Self::Chart { format, .. } => format.extension(),
            Self::Table { .. } | Self::Signed(..) => "csv",
            Self::Journal(_) => "json",
            Self::Pdf { .. } => "pdf",
            Self::Report { .. } | Self::Page { .. } => "html",
            Self::Workspace { .. } => workspace::EXTENSION,
        }
    }

    /// A name to offer, safe on any system.
    pub fn file_name(&self, symbol: &str) -> String {
        let kind = match self {
            Self::Chart { picture, .. } => &picture.name,
            Self::Table { name, .. } | Self::Page { name, .. } | Self::Pdf { name, .. } => name,
            Self::Journal(_) => return "journal.json".into(),
            Self::Signed(..) => "signed",
            Self::Report { .. } | Self::Workspace { .. } => "review",
        };
        let name = format!("{symbol} {kind}");
        let words: Vec<&str> =
            name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).take(12).collect();
        format!("{}.{}", words.join("-"), self.extension())
    }

    /// A typed name keeps any extension that suits the export, and is given one otherwise.
    pub fn completed(&self, path: &Path) -> PathBuf {
        let suits = match self {
            Self::Chart { .. } => ImageFormat::of(path).is_ok(),
            _ => path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case(self.extension())),
        };
        if suits { path.into() } else { path.with_added_extension(self.extension()) }
    }

    pub fn write(&self, path: &Path, inputs: &[PathBuf]) -> Result<(), ExportError> {
        match self {
            Self::Chart { picture, size, theme, .. } => {
                let format = ImageFormat::of(path)?;
                write_file(path, inputs, |out| out.write_all(&format.encode(&picture.scene(*size, *theme), *size)?))
            }
            Self::Pdf { count, lay_out, .. } => {
                write_file(path, inputs, |out| out.write_all(&export::pdf((0..*count).map(&**lay_out))?))
            }
            Self::Table { make, .. } => write_file(path, inputs, |out| export::table_csv(&make(), out)),
            Self::Page { make, .. } => write_file(path, inputs, |out| out.write_all(make()?.as_bytes())),
            Self::Journal(journal) => write_file(path, inputs, |out| {
                let archive = journal.export().map_err(|error| std::io::Error::other(Notice::from(error).text))?;
                Ok(serde_json::to_writer_pretty(out, &archive)?)
            }),
            Self::Signed(signing, tapes) => write_file(path, inputs, |out| {
                export::Dataset::signed(&signing.tapes[tapes.clone()]).write(export::Format::Csv, out)
            }),
            Self::Report { reviewed, indicators, workspace } => write_file(path, inputs, |out| {
                let statistics = &EntryStatistics::new(reviewed.review(), &Progress::default())
                    .ok_or(std::io::ErrorKind::Interrupted)?;
                let read = reviewed.loaded.problems().map(|problem| &problem.notice);
                let notices: &Vec<Notice> = &read.chain(&reviewed.notices).cloned().collect();
                let subject = &reviewed.subject;
                let look = &workspace.document.look;
                let inputs = &reviewed.loaded.inputs;
                let contents = ReportContents {
                    subject,
                    indicators: indicators.as_deref(),
                    look,
                    statistics,
                    notebook: &workspace.notes,
                    inputs,
                    notices,
                };
                out.write_all(export::html_report(&contents)?.as_bytes())
            }),
            Self::Workspace { workspace, loaded, reviewed } => {
                let read = loaded.iter().flat_map(|loaded| &loaded.trades.fills);
                // Those of a strategy are in no file.
                let records = reviewed.iter().flat_map(|reviewed| &reviewed.review().study.record);
                let shown = records.flat_map(|record| &record.ledger().fills).map(|adjusted| &adjusted.fill);
                Workspace { notes: own_notes(&workspace.notes, read.chain(shown), path), ..(**workspace).clone() }
                    .save(path)
            }
        }
    }
}

/// A workspace may be shared, so it takes only the notes on its own trades, and those that it already had.
fn own_notes<'a>(all: &Notebook, fills: impl Iterator<Item = &'a Fill>, path: &Path) -> Notebook {
    let had = Workspace::open(path).map(|saved| saved.notes).unwrap_or_default();

    let own: std::collections::HashSet<FillKey> =
        fills.filter(|fill| all.on(fill).is_some()).map(|fill| fill.key()).chain(had.keys().cloned()).collect();
    let mut notes = all.clone();
    notes.retain(|fill| own.contains(fill));
    notes.merge(had);
    notes
}
