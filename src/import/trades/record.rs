//! What only a whole record shows: new tickers, and whether its trader sells short.

use std::{
    collections::{BTreeMap, HashMap},
    sync::Arc,
};

use super::{TradeFile, holdings::History};
use crate::market::{Class, Effect, Fill, HOUR, Side, WallTime, is_isin};

/// Each earlier ticker, with the latest one of its ISIN.
#[derive(Default)]
pub struct Renames(BTreeMap<Arc<str>, Arc<str>>);

impl Renames {
    pub fn current(&self, symbol: &Arc<str>) -> Arc<str> {
        self.0.get(symbol).unwrap_or(symbol).clone()
    }

    pub fn former(&self, symbol: &Arc<str>) -> Vec<Arc<str>> {
        self.0.iter().filter(|(_, current)| *current == symbol).map(|(former, _)| former.clone()).collect()
    }
}

/// `fills` are in order of time. Tickers that are traded side by side, or in two currencies, are two listings.
pub fn renames(files: &[Arc<TradeFile>], fills: &[Fill]) -> Renames {
    let mut by_isin: BTreeMap<&str, Vec<&Arc<str>>> = BTreeMap::new();
    for (symbol, aliases) in files.iter().flat_map(|file| &file.aliases) {
        if let Some(isin) = aliases.iter().find(|alias| is_isin(alias)) {
            let symbols = by_isin.entry(isin).or_default();
            if !symbols.contains(&symbol) {
                symbols.push(symbol);
            }
        }
    }
    by_isin.retain(|_, symbols| symbols.len() > 1);
    let mut renames = Renames::default();
    if by_isin.is_empty() {
        return renames;
    }
    let mut periods: HashMap<&str, (&Fill, WallTime)> = HashMap::new();
    for fill in fills.iter().filter(|fill| fill.class == Class::Share) {
        periods.entry(&fill.symbol).or_insert((fill, fill.time)).1 = fill.time;
    }
    for symbols in by_isin.values() {
        let mut traded: Vec<(&Fill, WallTime)> =
            symbols.iter().filter_map(|symbol| periods.get(&***symbol).copied()).collect();
        traded.sort_by_key(|(first, _)| first.time);
        let follows =
            |pair: &[(&Fill, WallTime)]| pair[0].1 < pair[1].0.time && pair[0].0.currency == pair[1].0.currency;
        if let Some((latest, _)) = traded.last().filter(|_| traded.windows(2).all(follows)) {
            for symbol in symbols.iter().filter(|symbol| ***symbol != latest.symbol) {
                renames.0.insert((*symbol).clone(), latest.symbol.clone());
            }
        }
    }
    renames
}

/// In a record that shows no short that was held, a sale of more than was bought is of something older than it.
pub fn invent_no_short(mut histories: Vec<&mut History>) {
    // A list that names no symbol is no cut from a broker's history, and is taken at its word.
    let may_be_older =
        |fill: &Fill| !fill.symbol.is_empty() && matches!(fill.class, Class::Share | Class::Bond | Class::Crypto);
    histories.retain(|history| history.fills.first().is_some_and(may_be_older));
    let has_long = histories.iter().any(|history| history.fills.iter().any(|fill| fill.side == Side::Long));
    let oversold: Option<Vec<Vec<usize>>> = histories.iter().map(|history| oversold(history)).collect();
    for (history, places) in histories.into_iter().zip(oversold.filter(|_| has_long).unwrap_or_default()) {
        for place in places {
            history.fills[place].effect = Some(Effect::Close);
            history.fills[place].is_effect_inferred = true;
        }
    }
}

/// What one account holds of a symbol.
#[derive(Default)]
struct Running {
    held: f64,
    /// The sales since it was last not short.
    sales: Vec<usize>,
}

/// The sales of more than was held; `None` if the fills show a trader who holds shorts.
fn oversold(history: &History) -> Option<Vec<usize>> {
    const MOST_CHANCE_REVERSALS: usize = 2;
    let fills = &history.fills;
    let mut accounts: HashMap<&str, Running> = HashMap::new();
    let mut oversold = Vec::new();
    let mut reversals = 0;
    for (place, fill) in fills.iter().enumerate() {
        let change = fill.signed_quantity() * history.split_ratio(fill);
        let running = accounts.entry(&fill.account).or_default();
        let dust = 1e-9 * change.abs();
        let after = running.held + change;
        match (fill.side, fill.effect) {
            (Side::Short, Some(Effect::Open)) | (Side::Long, Some(Effect::Close)) => return None,
            (Side::Short, None) if after < -dust => running.sales.push(place),
            (Side::Long, _) if !running.sales.is_empty() && after >= -dust => {
                let is_exact = after <= dust || (after + running.held).abs() <= dust;
                let is_within_day = is_one_session(&fills[running.sales[0]], fill);
                // A short within one day is real, and says nothing of the holdings that are sold on other days.
                // Coins also arrive by transfers that no list of fills has, so only an exact cover tells there.
                let may_be_short = is_exact || fill.class != Class::Crypto;
                if is_within_day && may_be_short {
                    running.sales.clear();
                } else if is_exact || (may_be_short && reversals >= MOST_CHANCE_REVERSALS) {
                    return None;
                } else {
                    reversals += 1;
                    oversold.append(&mut running.sales);
                }
            }
            _ => {}
        }
        running.held = if fill.effect == Some(Effect::Close) && running.held >= 0.0 { after.max(0.0) } else { after };
    }
    oversold.extend(accounts.into_values().flat_map(|running| running.sales));
    Some(oversold)
}

/// By the time between them, since in a far zone midnight falls within a session. With its extended hours one lasts 16.
fn is_one_session(earlier: &Fill, later: &Fill) -> bool {
    if earlier.has_clock && later.has_clock {
        later.instant().0 - earlier.instant().0 <= 16 * HOUR
    } else {
        earlier.time.day() == later.time.day()
    }
}

/// Interactive Brokers lists a change of currency as a trade of `EUR.USD`. Beside other trades, a pair that is never
/// flat again is that.
pub fn is_change_of_currency(fills: &[Fill]) -> bool {
    let mut held = 0.0;
    let is_ever_flat = fills.iter().any(|fill| {
        held += fill.signed_quantity();
        held == 0.0
    });
    fills.first().is_some_and(|fill| fill.class == Class::Forex && fill.symbol.find('.') == Some(3)) && !is_ever_flat
}
