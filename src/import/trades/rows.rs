//! Sorts the rows of a trade table into fills, events and what is neither.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::{fees::FeeColumns, holdings::HoldingEvent, leg::Leg, parsed::Parsed};
use crate::{
    import::{
        ImportError, Role,
        parse::{
            action::{self, Action},
            numbers::is_missing,
        },
        skips::{Skip, Skips},
        symbols::identity,
        vocabulary::{VOCABULARY, key},
    },
    market::{CashEvent, Class, Instrument},
};

/// What has been read of a table so far. `fill_rows` and `event_rows` add to it.
pub struct Rows<'a> {
    pub parsed: &'a Parsed<'a>,
    pub fees: FeeColumns,
    pub legs: Vec<Leg>,
    pub events: Vec<HoldingEvent>,
    pub cash: Vec<CashEvent>,
    /// Rows that charge a fee for some order.
    pub fee_rows: Vec<usize>,
    /// How many fills have an empty price.
    pub unpriced: usize,
    pub skips: Skips,
    pub aliases: BTreeMap<Arc<str>, Vec<String>>,
    /// Whether the table writes money that goes out with a minus sign.
    pub has_signed_cash: bool,
    actions: HashMap<&'a str, Action>,
    /// Each spelling of an account or symbol, and each identity, with the spelling that was met first.
    names: HashMap<Arc<str>, Arc<str>>,
    instruments: HashMap<Arc<str>, Arc<Instrument>>,
}

impl<'a> Rows<'a> {
    pub fn read(parsed: &'a Parsed<'a>, skips: Skips) -> Result<Self, ImportError> {
        let is_negative = |row: usize, role| parsed.hint(row, role).is_some_and(|amount| amount < 0.0);
        let mut rows = Self {
            parsed,
            fees: FeeColumns::new(parsed),
            legs: Vec::with_capacity(parsed.rows()),
            events: Vec::new(),
            cash: Vec::new(),
            fee_rows: Vec::new(),
            unpriced: 0,
            skips,
            aliases: BTreeMap::new(),
            has_signed_cash: (0..parsed.rows())
                .any(|row| is_negative(row, Role::NetValue) || is_negative(row, Role::Value)),
            actions: HashMap::new(),
            names: HashMap::new(),
            instruments: HashMap::new(),
        };
        for row in 0..parsed.rows() {
            rows.read_row(row)?;
        }
        Ok(rows)
    }

    fn read_row(&mut self, row: usize) -> Result<(), ImportError> {
        let parsed = self.parsed;
        let (word, action) = self.action(row);
        if action.is_trade() {
            return self.read_trade(row, action, word);
        } else if !matches!(action, Action::Unknown) {
            return self.read_event(row, action, word);
        }

        let has_side = parsed.has(Role::Side);
        let has_size = parsed.has(parsed.size_role());
        let is_sized = !has_size || parsed.hint(row, parsed.size_role()).is_some_and(|size| size != 0.0);
        let is_priced = !parsed.has(Role::Price) || parsed.hint(row, Role::Price).is_some();
        let first_time = if parsed.mapping.has_buys_and_sales() { Role::BuyTime } else { Role::Time };
        let looks_dated = parsed.text(row, first_time).starts_with(char::is_numeric);
        // A full row whose date cannot be read is an error further on, and no footer.
        let is_data = parsed.is_dated(row) || (looks_dated && is_sized && is_priced && !has_side);
        if !is_data {
            let lacks_only_date = !has_side && is_sized && parsed.hint(row, Role::Price).is_some();
            self.skip(row, if lacks_only_date { Skip::NoTime } else { Skip::NotData }, "");
        } else if !has_side {
            self.read_trade(row, action, word)?;
        } else if is_sized && is_priced && (has_size || !is_missing(word)) {
            // Without a quantity, it is a column of signals, which is empty on the bars that have none.
            self.skip(row, Skip::UnknownAction, if word.is_empty() { "(empty)" } else { word });
        } else {
            self.read_event(row, action, word)?;
        }
        Ok(())
    }

    /// What a row's side says or, where that settles nothing, which event its other words name.
    fn action(&mut self, row: usize) -> (&'a str, Action) {
        let parsed = self.parsed;
        let mut action_of =
            |word| *self.actions.entry(word).or_insert_with(|| action::action(word, &parsed.profile.actions));
        let word = parsed.text(row, Role::Side);
        let action = action_of(word);
        if action.is_trade() {
            // Some exchanges write a funding payment like a fill of the position that paid it.
            let mut others = parsed.descriptions.iter().map(|column| parsed.cell(row, *column));
            if let Some(funding) = others.find(|cell| cell.eq_ignore_ascii_case("funding")) {
                return (funding, Action::Funding);
            }
        } else if matches!(action, Action::Unknown | Action::Other) && parsed.has(Role::Side) {
            // Beside a word that is not known, a description may be a company's name.
            let is_priced_fill = action == Action::Unknown
                && !word.is_empty()
                && [Role::Price, parsed.size_role()]
                    .iter()
                    .all(|role| parsed.hint(row, *role).is_some_and(|value| value != 0.0));
            for column in parsed.descriptions.iter().copied().filter(|_| !is_priced_fill) {
                let described = action_of(parsed.cell(row, column));
                if described.is_event() {
                    return (parsed.cell(row, column), described);
                }
            }
        }
        (word, action)
    }

    pub fn skip(&mut self, row: usize, skip: Skip, words: &str) {
        self.skips.add(skip, || self.parsed.line(row), words);
    }

    pub fn account(&mut self, row: usize) -> Arc<str> {
        self.shared(self.parsed.text(row, Role::Account))
    }

    fn shared(&mut self, name: &str) -> Arc<str> {
        if let Some(known) = self.names.get(name) {
            return known.clone();
        }
        let first = self.names.entry(identity(name).into()).or_insert_with(|| name.into()).clone();
        self.names.insert(name.into(), first.clone());
        first
    }

    /// A row's symbol, and what that says about its instrument.
    pub fn symbol(&mut self, row: usize) -> (Arc<str>, Arc<Instrument>) {
        let parsed = self.parsed;
        let text = |role| Some(parsed.text(row, role)).filter(|text| !matches!(*text, "" | "-" | "--"));
        let ticker = text(Role::Symbol).map(str::to_uppercase);
        let mut symbol = self.shared(ticker.as_deref().or(text(Role::Isin)).or(text(Role::Name)).unwrap_or_default());
        // An option gets a symbol of its own, since its price has nothing to do with the stock's bars.
        if let Some((strike, right)) = text(Role::Strike).zip(text(Role::Right).and_then(right_in))
            && self.instrument(row, &symbol).class != Class::Option
        {
            symbol = self.shared(&format!("{symbol} {} {strike} {right}", text(Role::Expiry).unwrap_or_default()));
        }
        if !self.aliases.contains_key(&symbol) {
            let aliases = [Role::Isin, Role::Name].into_iter().filter_map(text).map(String::from);
            self.aliases.insert(symbol.clone(), aliases.collect());
        }
        let instrument = self.instrument(row, &symbol);
        (symbol, instrument)
    }

    fn instrument(&mut self, row: usize, symbol: &Arc<str>) -> Arc<Instrument> {
        let parsed = self.parsed;
        let named = || {
            // A table that names no venue shows an inverse contract by a multiplier, with the coin as its currency.
            let coin = parsed.code(row, Role::Currency).filter(|_| parsed.hint(row, Role::Multiplier).is_some());
            let inverse = coin.and_then(|coin| Instrument::inverse(symbol, coin));
            Arc::new(inverse.unwrap_or_else(|| Instrument::named(symbol, &parsed.profile.name)))
        };
        self.instruments.entry(symbol.clone()).or_insert_with(named).clone()
    }
}

fn right_in(cell: &str) -> Option<&'static str> {
    let word = key(cell);
    if VOCABULARY.calls.contains(&word) { Some("CALL") } else { VOCABULARY.puts.contains(&word).then_some("PUT") }
}
