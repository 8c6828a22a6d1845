//! The rows that were not used: each is counted, with its reason and the first line.

use crate::market::{
    Notice,
    format::{counted, excerpt},
};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Skip {
    NotData,
    NoTime,
    NoClose,
    Repeated,
    NotATrade,
    NotFilled,
    Cancelled,
    Split,
    StillOpen,
    NoQuantity,
    NoPrice,
    UnknownAction,
}

impl Skip {
    /// The reason, and whether skipping such rows is simply right.
    fn about(self) -> (&'static str, bool) {
        match self {
            Self::NotData => ("not part of the table", true),
            Self::NoTime => ("no date", false),
            Self::NoClose => ("the close is empty, zero or negative", false),
            Self::Repeated => ("the same bar again", true),
            Self::NotATrade => ("not a trade", true),
            Self::NotFilled => ("an order that was not filled", true),
            Self::Cancelled => ("a cancellation, which may undo a fill that is still counted", false),
            Self::Split => ("a split, which counts only if the prices show it or you state it", false),
            Self::StillOpen => ("the mark of a position that is still open", true),
            Self::NoQuantity => ("no quantity", false),
            Self::NoPrice => ("a price of zero", false),
            Self::UnknownAction => ("not known as a buy, a sale or anything else", false),
        }
    }
}

#[derive(Debug, Default)]
pub struct Skips(Vec<(Skip, usize, usize, Vec<String>)>);

impl Skips {
    /// `line` is asked only for the first row of a kind. `words` are what the row said, if that matters.
    pub fn add(&mut self, skip: Skip, line: impl FnOnce() -> usize, words: &str) {
        let known = self.0.iter().position(|kind| kind.0 == skip).unwrap_or_else(|| {
            self.0.push((skip, line(), 0, Vec::new()));
            self.0.len() - 1
        });
        let (_, _, count, examples) = &mut self.0[known];
        *count += 1;
        let most = if skip == Skip::UnknownAction { 12 } else { 3 };
        if !words.is_empty() && examples.len() < most {
            let example = format!("\"{}\"", excerpt(words, 32));
            examples.extend((!examples.contains(&example)).then_some(example));
        }
    }

    fn reasons(&self) -> impl Iterator<Item = (String, bool)> {
        self.0.iter().map(|(skip, line, count, examples)| {
            let (reason, is_right) = skip.about();
            let examples = if examples.is_empty() { String::new() } else { format!(" ({})", examples.join(", ")) };
            let place = if *count == 1 { "on" } else { "the first on" };
            (format!("skipped {}, {place} line {line}: {reason}{examples}", counted(*count, "row")), is_right)
        })
    }

    pub fn notices(&self, file: &str) -> impl Iterator<Item = Notice> {
        self.reasons().map(move |(text, is_remark)| Notice { is_remark, ..Notice::warning(format!("{file}: {text}.")) })
    }

    /// For the error about a file with nothing left.
    pub fn summary(&self) -> String {
        self.reasons().map(|(text, _)| format!("; {text}")).collect()
    }
}
