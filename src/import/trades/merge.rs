//! Several exports as one record.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use chrono::NaiveDate;
use rayon::prelude::*;

use super::{
    Concern, TradeFile, day_order,
    holdings::{Change, CountedSplit, History, HoldingEvent},
    listings::Listing,
    overlap::{self, Joined},
    parsed::Moment,
    pooling::{cash_of, events_by_symbol, places_by_symbol},
    record::{self, Renames},
};
use crate::{
    import::{error::listed, prices::splits::are_one},
    market::{
        CashEvent, CashKind, Class, Currency, Fill, Instrument, Notice, Split, WallTime, format::counted,
        has_several_currencies, ticker_of,
    },
};

/// What the user has said about a whole record.
#[derive(Clone, Copy, Debug, Default)]
pub struct Answers {
    /// A sale of more than was held opens a short, even in a record that has no other.
    pub may_short: bool,
    /// Options that expired before this date and are still held close at 0.
    pub close_expired_before: Option<NaiveDate>,
    /// An export that names no symbol is of an instrument of its own, and not of whichever is being looked at.
    pub keeps_nameless_apart: bool,
}

/// What the exports have of one symbol.
#[derive(Debug)]
pub(super) struct Held {
    /// The places of its fills.
    places: Vec<usize>,
    splits: Vec<Split>,
    counted_splits: Vec<CountedSplit>,
    instrument: Instrument,
    /// Its earlier tickers.
    former_symbols: Vec<Arc<str>>,
}

#[derive(Debug, Default)]
pub struct MergedTrades {
    pub files: Vec<Arc<TradeFile>>,
    /// In chronological order.
    pub fills: Vec<Fill>,
    /// In chronological order.
    pub cash: Vec<CashEvent>,
    pub(super) by_symbol: BTreeMap<Arc<str>, Held>,
    /// The roots of futures that have several contracts here.
    pub(super) roots: BTreeMap<String, Vec<Arc<str>>>,
    concerns: BTreeMap<Arc<str>, Vec<Concern>>,
    pub(super) keeps_nameless_apart: bool,
    /// What there is to say about the merging itself.
    pub notices: Vec<Notice>,
}

impl MergedTrades {
    pub fn new(files: Vec<Arc<TradeFile>>, answers: Answers) -> Self {
        let Joined { fills, owners, notice } = overlap::join(&files);
        let mut merged = Self {
            notices: notice.into_iter().collect(),
            keeps_nameless_apart: answers.keeps_nameless_apart,
            ..Self::default()
        };
        let repeated = files.iter().map(|file| file.fills.len()).sum::<usize>() - fills.len();
        if repeated > 0 {
            let text = format!("The exports overlap: {} counted once.", counted(repeated, "repeated fill"));
            merged.notices.push(Notice::remark(text));
        }

        let has_others = fills.iter().any(|fill| fill.class != Class::Forex);
        let renames = record::renames(&files, &fills);
        merged.cash = cash_of(&files, &owners, &renames);
        let mut events = events_by_symbol(&files, &owners, &renames);
        let groups: Vec<_> = places_by_symbol(&fills, &renames)
            .into_par_iter()
            .map(|(symbol, places)| {
                let own: Vec<Fill> = places.iter().map(|place| fills[*place].clone()).collect();
                (symbol, places, own)
            })
            .collect();
        drop(fills);
        let mut traded = Vec::new();
        for (symbol, places, fills) in groups {
            if has_others && record::is_change_of_currency(&fills) {
                merged.set_aside_change_of_currency(&fills);
            } else {
                let events = events.remove(&symbol).unwrap_or_default();
                traded.extend(
                    Listing { symbol, places, fills, events }.by_currency().into_iter().map(Listing::join_transfers),
                );
            }
        }
        traded.sort_by(|a, b| a.symbol.cmp(&b.symbol));
        traded.dedup_by(|later, first| {
            let is_same = later.symbol == first.symbol;
            if is_same {
                first.absorb(later);
            }
            is_same
        });
        let mut histories: Vec<_> = traded
            .into_par_iter()
            .map(|Listing { symbol, places, mut fills, mut events }| {
                day_order::apply(&mut fills);
                events.extend(expiry(&fills, answers));
                (symbol, places, History::new(fills, &events))
            })
            .collect();
        merged.add_untraded(events);
        if !answers.may_short {
            record::invent_no_short(histories.iter_mut().map(|(.., history)| history).collect());
        }
        merged.gather(histories, &renames);
        merged.share_splits();
        for doubt in files.iter().flat_map(|file| &file.doubts) {
            merged.concerns.entry(renames.current(&doubt.symbol)).or_default().push(doubt.clone());
        }
        merged.cash.sort_by_key(|cash| cash.time);
        merged.files = files;
        merged
    }

    /// The events of symbols that have no fill.
    fn add_untraded(&mut self, events: HashMap<Arc<str>, Vec<HoldingEvent>>) {
        let mut moved = Vec::new();
        for (symbol, own) in events {
            self.cash.extend(History::new(Vec::new(), &own).cash);
            if own.iter().any(HoldingEvent::moves_holding_without_trade) {
                moved.push(symbol.to_string());
            }
        }
        if !moved.is_empty() {
            moved.sort();
            let text = format!("Not counted: holdings that came or went without any trade, of {}.", listed(&moved));
            self.notices.push(Notice::remark(text));
        }
    }

    /// Only their fees count.
    fn set_aside_change_of_currency(&mut self, fills: &[Fill]) {
        for fill in fills {
            let Some(fee) = fill.fee.filter(|fee| *fee != 0.0) else { continue };
            let rate = fill.conversion.map_or(1.0, |conversion| conversion.rate);
            self.cash.push(CashEvent {
                time: fill.time,
                account: fill.account.clone(),
                symbol: "".into(),
                kind: CashKind::Charge,
                amount: -fee * rate,
                currency: fill.conversion.map_or(fill.currency, |conversion| conversion.to),
            });
        }
        let text = format!(
            "Taken for a change of currency, and no trade: {} of {}.",
            counted(fills.len(), "fill"),
            fills[0].symbol
        );
        self.notices.push(Notice::remark(text));
    }

    /// Joins the fills of the symbols, which are in alphabetical order. Those of one time keep the order that their symbols had.
    fn gather(&mut self, histories: Vec<(Arc<str>, Vec<usize>, History)>, renames: &Renames) {
        let count = histories.iter().map(|(.., history)| history.fills.len()).sum();
        let mut order = Vec::with_capacity(count);
        let mut groups: Vec<Vec<Fill>> = Vec::new();
        for (symbol, places, history) in histories {
            self.cash.extend(history.cash);
            for notice in history.notices {
                let concern = Concern { symbol: symbol.clone(), notice, is_doubt: false };
                self.concerns.entry(symbol.clone()).or_default().push(concern);
            }
            let Some(first) = history.fills.first() else { continue };
            if has_several_currencies(&history.fills) {
                let text = "One account has it in several currencies, so its result needs exchange rates.";
                let concern = Concern { symbol: symbol.clone(), notice: Notice::remark(text), is_doubt: false };
                self.concerns.entry(symbol.clone()).or_default().push(concern);
            }
            let instrument = Instrument::of_fill(first);
            if instrument.class == Class::Future {
                self.roots.entry(instrument.root.clone()).or_default().push(symbol.clone());
            }
            let former_symbols = renames.former(&symbol);
            let History { splits, counted_splits, .. } = history;
            let held = Held { places: Vec::new(), splits, counted_splits, instrument, former_symbols };
            self.by_symbol.insert(symbol, held);
            for (index, fill) in history.fills.iter().enumerate() {
                order.push((fill.instant(), places.get(index).copied().unwrap_or(usize::MAX), groups.len(), index));
            }
            groups.push(history.fills);
        }
        self.roots.retain(|_, contracts| contracts.len() > 1);
        order.par_sort_unstable();
        let mut held: Vec<&mut Held> = self.by_symbol.values_mut().collect();
        for (place, (.., group, _)) in order.iter().enumerate() {
            held[*group].places.push(place);
        }
        self.fills = order.par_iter().map(|(.., group, index)| groups[*group][*index].clone()).collect();
    }

    /// A split that one listing of a share shows holds for the others.
    fn share_splits(&mut self) {
        let listings: Vec<Arc<str>> =
            self.by_symbol.keys().filter(|symbol| ticker_of(symbol) != &***symbol).cloned().collect();
        for listing in &listings {
            for (from, to) in [(&**listing, ticker_of(listing)), (ticker_of(listing), &**listing)] {
                let shown = self.splits_of(from).to_vec();
                let Some(held) = self.by_symbol.get_mut(to) else { continue };
                for split in shown {
                    if !held.splits.iter().any(|own| are_one(*own, split)) {
                        held.splits.push(split);
                    }
                }
                held.splits.sort_by_key(|split| split.date);
            }
        }
    }

    /// Whether a name is that of the same share in another of the record's currencies.
    pub fn is_other_listing(&self, name: &str, symbol: &str) -> bool {
        name != symbol && ticker_of(name) == ticker_of(symbol) && self.by_symbol.contains_key(name)
    }

    /// In alphabetical order. Fills that name none have the empty symbol.
    pub fn symbols(&self) -> impl Iterator<Item = &str> {
        self.by_symbol.keys().map(|symbol| &**symbol)
    }

    /// A symbol itself, or the contracts of a root.
    pub fn contracts<'a>(&'a self, symbol: &'a str) -> Vec<&'a str> {
        self.roots.get(symbol).map_or(vec![symbol], |contracts| contracts.iter().map(|own| &**own).collect())
    }

    pub fn instrument(&self, symbol: &str) -> Option<&Instrument> {
        self.by_symbol.get(*self.contracts(symbol).first()?).map(|held| &held.instrument)
    }

    /// Those that the exports themselves show.
    pub fn splits_of(&self, symbol: &str) -> &[Split] {
        self.by_symbol.get(symbol).map_or(&[], |held| &held.splits)
    }

    /// Whether a split that the user stated only stood in for later ones, which the exports now show.
    pub fn disproves(&self, symbol: &str, stated: Split) -> bool {
        self.by_symbol.get(symbol).is_some_and(|held| held.counted_splits.iter().any(|own| own.disproves(stated)))
    }

    pub fn concerns_of(&self, symbol: &str) -> &[Concern] {
        self.concerns.get(symbol).map_or(&[], Vec::as_slice)
    }

    /// That of the first export that names one.
    pub fn currency(&self) -> Option<Currency> {
        self.files.iter().find_map(|file| file.currency)
    }

    pub fn fills_of(&self, symbol: &str) -> Vec<Fill> {
        self.fills_of_all(&[symbol])
    }

    /// Those of a symbol or a root, with those of any file that names no symbol at all.
    pub fn fills_taken_as(&self, symbol: &str) -> Vec<Fill> {
        let mut symbols = self.contracts(symbol);
        if self.joins_nameless_to(symbol) {
            symbols.push("");
        }
        self.fills_of_all(&symbols)
    }

    /// Whether a review of the symbol takes in a file that names none.
    pub fn joins_nameless_to(&self, symbol: &str) -> bool {
        !symbol.is_empty() && !self.keeps_nameless_apart && self.has_nameless_file()
    }

    pub(super) fn has_nameless_file(&self) -> bool {
        let is_nameless = |fills: &[Fill]| !fills.is_empty() && fills.iter().all(|fill| fill.symbol.is_empty());
        self.files.iter().any(|file| is_nameless(&file.fills))
    }

    fn fills_of_all(&self, symbols: &[&str]) -> Vec<Fill> {
        let held = symbols.iter().filter_map(|symbol| self.by_symbol.get(*symbol));
        let mut places: Vec<usize> = held.flat_map(|held| held.places.iter().copied()).collect();
        places.sort_unstable();
        places.into_iter().map(|place| self.fills[place].clone()).collect()
    }

    /// A symbol, with its root, its earlier tickers, and its ISIN and full name where a file has them.
    pub fn names_of<'a>(&'a self, symbol: &'a str) -> impl Iterator<Item = &'a str> {
        let aliases = self.files.iter().filter_map(move |file| file.aliases.get(symbol)).flatten().map(String::as_str);
        let held = self.by_symbol.get(symbol);
        let former = held.into_iter().flat_map(|held| &held.former_symbols).map(|former| &**former);
        let future = held.map(|held| &held.instrument).filter(|instrument| instrument.class == Class::Future);
        aliases.chain(former).chain(future.map(|future| future.root.as_str())).chain([symbol])
    }
}

/// The row that an export lacks, for an option that the user says has expired.
fn expiry(fills: &[Fill], answers: Answers) -> Option<HoldingEvent> {
    let today = answers.close_expired_before?;
    let last = fills.last().filter(|fill| fill.class == Class::Option)?;
    let date = Instrument::of_fill(last).expiry.filter(|date| *date < today)?;
    Some(HoldingEvent {
        moment: Moment { time: WallTime::from_date(date), has_clock: false, offset: None },
        account: "".into(),
        symbol: last.symbol.clone(),
        change: Change::Ends { quantity: None, settlement: None, fee: None },
        line: 0,
    })
}
