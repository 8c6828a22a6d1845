//! From paths to a document: reading each file, asking about those in doubt, and choosing a first view of them.

use std::{collections::VecDeque, sync::Arc};

use eframe::egui::Context;

use super::{
    job::{Job, Same},
    loading::{Library, Loaded},
};
use crate::{
    chart::Scale,
    import::{Adjustments, ImportError, Imported, Inputs, Kind, Preview, Source},
    market::{DateRange, Notice, Rules},
    review::Study,
    workspace::Document,
};

/// What the files are for.
#[derive(Clone, Debug, PartialEq)]
pub enum Purpose {
    Open,
    AddTrades,
    AddRecord,
    /// One symbol of the account.
    PricesOf(String),
    /// In place of a file of the document.
    Replace(Source),
}

pub type Inspected = (Option<Preview>, Result<Imported, ImportError>);

/// Files on their way into the document.
pub struct Opening {
    purpose: Purpose,
    /// The first is being read.
    pub waiting: VecDeque<Source>,
    pub kind: Option<Kind>,
    /// The import dialog is up for the first file.
    pub is_asking: bool,
    pub profile_name: String,
    accepted: Vec<(Source, Kind)>,
    pub inspection: Job<(Source, Option<Kind>), Inspected>,
}

impl Opening {
    pub fn new(sources: Vec<Source>, purpose: Purpose) -> Self {
        let kind = match purpose {
            Purpose::AddTrades | Purpose::AddRecord => Some(Kind::Trades),
            Purpose::PricesOf(_) => Some(Kind::Prices),
            Purpose::Open | Purpose::Replace(_) => None,
        };
        Self {
            purpose,
            waiting: sources.into(),
            kind,
            is_asking: false,
            profile_name: String::new(),
            accepted: Vec::new(),
            inspection: Job::default(),
        }
    }

    /// The first file as read with its present settings.
    pub fn current(&self) -> Option<&Same<Inspected>> {
        self.inspection.result(&(self.waiting.front()?.clone(), self.kind))
    }

    /// Moves on to the next file, taking this one if it was read and `is_accepted`.
    pub fn advance(&mut self, is_accepted: bool) {
        let kind =
            self.current().and_then(|inspected| inspected.1.as_ref().ok()).filter(|_| is_accepted).map(|imported| {
                match imported {
                    Imported::Prices(_) => Kind::Prices,
                    Imported::Trades(_) => Kind::Trades,
                }
            });
        self.accepted.extend(self.waiting.pop_front().zip(kind));
        self.is_asking = false;
        self.profile_name.clear();
        self.inspection.clear();
        if self.purpose == Purpose::Open {
            self.kind = None;
        }
    }

    /// Reads on. Returns the errors of files that no setting could help.
    pub fn update(&mut self, context: &Context, library: &Same<Library>) -> Vec<Notice> {
        let mut errors = Vec::new();
        while let Some(source) = self.waiting.front().cloned() {
            let library = library.clone();
            self.inspection
                .want(context, (source, self.kind), move |(source, kind), _| Some(library.inspect(source, *kind)));
            match self.current().cloned().as_deref().filter(|_| !self.is_asking) {
                None => break,
                Some((_, Ok(_))) => self.advance(true),
                Some((None, Err(error))) if error.fault.fixes().is_empty() => {
                    errors.push(error.clone().into());
                    self.advance(false);
                }
                Some(_) => self.is_asking = true,
            }
        }
        errors
    }

    /// The document with the accepted files; `None` if there are none. Also says whether to choose dates and rules anew.
    pub fn into_document(self, mut document: Document) -> Option<(Document, bool)> {
        let of_kind = |kind: Kind| self.accepted.iter().filter(move |file| file.1 == kind).map(|file| file.0.clone());
        let (prices, trades): (Option<Source>, Vec<Source>) =
            (of_kind(Kind::Prices).next_back(), of_kind(Kind::Trades).collect());
        let (first, kind) = self.accepted.first().cloned()?;
        if document.is_sample() && matches!(self.purpose, Purpose::Open | Purpose::AddTrades) {
            document.inputs = Inputs::default();
        }
        // A cost that was set for other trades would be an invented one for these.
        if self.purpose == Purpose::Open && !trades.is_empty() {
            document.rules.cost = None;
        }
        let inputs = &mut document.inputs;
        match self.purpose {
            Purpose::AddRecord => document.other_records.extend(trades),
            Purpose::PricesOf(ref symbol) => inputs.turn_to(symbol.clone(), prices?),
            Purpose::AddTrades => {
                inputs.trades.retain(|known| trades.iter().all(|new| new.origin != known.origin));
                inputs.trades.extend(trades);
            }
            Purpose::Replace(ref old) if (inputs.prices.as_ref() == Some(old)) == (kind == Kind::Prices) => {
                document.sources_mut().filter(|source| *source == old).for_each(|source| *source = first.clone());
            }
            Purpose::Replace(_) | Purpose::Open => {
                if let Purpose::Replace(old) = &self.purpose {
                    inputs.trades.retain(|source| source != old);
                    inputs.prices.take_if(|source| source == old);
                }
                // What was stated about one pair of files says nothing of the next, unless these are their first prices.
                if inputs.prices.is_some() || !trades.is_empty() {
                    inputs.adjustments = Adjustments::default();
                }
                inputs.prices = prices.or(inputs.prices.take());
                if !trades.is_empty() {
                    inputs.trades = trades;
                }
            }
        }
        Some((document, matches!(self.purpose, Purpose::Open | Purpose::AddTrades | Purpose::PricesOf(_))))
    }
}

/// The dates and rules that a document's files are first seen with: the time of the trades, and a policy that suits the
/// bars. The user's own policy is kept for the same prices, and for other daily ones that move about as much.
pub fn first_look(library: &Library, mut document: Document, are_prices_new: bool) -> Document {
    let Loaded { series: Some(series), ledger, .. } = Loaded::new(library, &document.inputs) else {
        return Document { dates: DateRange::default(), ..document };
    };
    document.dates = ledger.as_ref().and_then(|ledger| ledger.dates(&series)).unwrap_or_default();
    let Ok(study) = Study::new(Arc::clone(&series), document.dates, ledger) else { return document };
    let (own, usual) = (document.rules, Rules::default());
    let proposed = document.proposed.unwrap_or(usual);
    let cost = own.cost.filter(|cost| Some(*cost) != proposed.cost);
    let fresh =
        study.suited(Rules { min_return: usual.min_return, max_drawdown: usual.max_drawdown, cost: None, ..own });
    let is_own = (own.min_return, own.max_drawdown) != (proposed.min_return, proposed.max_drawdown);
    let suits =
        !series.interval().is_intraday() && (0.1..10.0).contains(&(own.min_return / study.fitted(own).min_return));
    let kept = if is_own && (suits || !are_prices_new) { own } else { fresh };
    let reach = series.close_extent(study.range.clone());
    if are_prices_new && reach.high > 30.0 * reach.low {
        document.look.scale = Scale::Log;
    }
    Document { rules: Rules { cost: cost.or(fresh.cost), ..kept }, proposed: Some(fresh), ..document }
}
