//! What is to be added to the journal.

use std::path::{Path, PathBuf};

use crate::{
    engine::{Loaded, price_folder::files_in},
    import::{Kind, Settings, Source},
    journal::AccountAnswers,
    market::{Notebook, Notice},
};

#[derive(Clone, Debug, Default, PartialEq)]
pub struct NewFile {
    pub path: PathBuf,
    /// `None` lets its content tell.
    pub kind: Option<Kind>,
    /// How to read it if it holds prices, and if it holds trades.
    pub as_prices: Settings,
    pub as_trades: Settings,
    /// It was found in a folder, and is passed over if it cannot be read.
    pub is_optional: bool,
    /// The program wrote it, so it neither takes nor leaves answers for files with the same headers.
    pub is_by_hand: bool,
}

impl NewFile {
    pub fn at(path: impl Into<PathBuf>) -> Self {
        Self { path: path.into(), ..Self::default() }
    }

    /// `None` for the sample, and for what the journal keeps already.
    pub fn of(source: &Source, kind: Option<Kind>) -> Option<Self> {
        let settings = &source.settings;
        Some(Self { kind, as_prices: settings.clone(), as_trades: settings.clone(), ..Self::at(source.origin.path()?) })
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Addition {
    pub files: Vec<NewFile>,
    /// Tables of exchange rates.
    pub rates: Vec<Source>,
    /// Settings that name no symbol are for the only one in the files.
    pub answers: AccountAnswers,
    pub notes: Notebook,
}

impl Addition {
    /// The files that are being looked at, with all that was answered about them.
    pub fn of_loaded(loaded: &Loaded) -> Self {
        let inputs = loaded.settled_inputs();
        let mut files: Vec<NewFile> =
            inputs.trades.iter().filter_map(|own| NewFile::of(own, Some(Kind::Trades))).collect();
        if let Some(mut prices) = inputs.prices.as_ref().and_then(|own| NewFile::of(own, Some(Kind::Prices))) {
            let placed = loaded.symbol.clone().filter(|symbol| !symbol.is_empty() && loaded.placed.is_some());
            prices.as_prices.symbol = prices.as_prices.symbol.or(placed);
            // The library keeps the prices that were traded.
            prices.as_prices.adjusted = false;
            files.push(prices);
        }
        let is_sample = inputs.sources().any(|source| source.origin.is_sample());
        let answers = if is_sample { AccountAnswers::default() } else { inputs.answers() };
        let rates = inputs.rates.into_iter().filter(|source| source.origin.path().is_some()).collect();
        Self { files, rates, answers, notes: Notebook::default() }
    }

    /// Adds a file or, where its path is a folder, each file in it with the same answers.
    pub fn push(&mut self, file: NewFile) -> Result<(), Notice> {
        if !file.path.is_dir() {
            self.files.push(file);
            return Ok(());
        }
        if file.as_prices.symbol.is_some() {
            return Err(Notice::warning(format!(
                "{} is a folder, and one symbol cannot name all its files.",
                file.path.display()
            )));
        }
        let is_hidden = |path: &Path| path.file_name().is_some_and(|name| name.as_encoded_bytes().starts_with(b"."));
        for path in files_in(&file.path)?.into_iter().filter(|path| !is_hidden(path)) {
            self.files.push(NewFile { path, is_optional: true, ..file.clone() });
        }
        Ok(())
    }

    pub fn extend(&mut self, other: Self) {
        self.files.extend(other.files);
        self.rates.extend(other.rates);
        self.answers.overlay(&other.answers);
        self.notes.merge(other.notes);
    }
}
