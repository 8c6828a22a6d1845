//! The symbol under which a file's prices are kept, and an export that names none.

use std::{collections::HashMap, sync::Arc};

use crate::{
    engine::file_cache::names_no_symbol,
    engine::rates::pair_named_by,
    import::{Answers, MergedTrades, PriceFile, Source, TradeFile, names_symbol},
    journal::{LibraryIndex, NameIndex},
    market::{Class, Fix, Future, Instrument, Instruments, Interval, Notice, SymbolDetails},
};

/// Words of a file's name that tell what it holds, and not of which instrument.
const GENERAL_WORDS: [&str; 27] = [
    "bars",
    "candles",
    "chart",
    "close",
    "daily",
    "data",
    "download",
    "eod",
    "export",
    "file",
    "historical",
    "historicaldata",
    "history",
    "hourly",
    "input",
    "intraday",
    "minute",
    "monthly",
    "ohlc",
    "ohlcv",
    "price",
    "prices",
    "quotes",
    "stock",
    "ticks",
    "week",
    "weekly",
];

fn is_general(word: &str) -> bool {
    let lower = word.to_lowercase();
    let is_part =
        lower.strip_prefix("week").or(lower.strip_prefix("part")).is_some_and(|rest| rest.parse::<u32>().is_ok());
    GENERAL_WORDS.contains(&lower.as_str()) || is_part || word.parse::<Interval>().is_ok()
}

/// What is left of a file's name without its dates, its interval and its general words: `nvda_daily (2)` is `nvda`.
fn plain_name(stem: &str) -> String {
    // NinjaTrader's `ES 03-24.Last` names a contract, and no date.
    let mut parts = stem.split([' ', '_', '.']);
    if let Some(root) = parts.next().filter(|root| Future::with_root(&root.to_uppercase()).is_some())
        && let Some(term) = parts.next().filter(|term| term.contains('-'))
        && SymbolDetails::of(&format!("{root} {term}")).delivery.is_some()
    {
        return format!("{root} {term}");
    }
    let mut words: Vec<&str> = stem.split(['_', ' ', ',', '(', ')']).filter(|word| !word.is_empty()).collect();
    let is_number = |word: &str| word.chars().all(|c| c.is_ascii_digit() || c == '-');
    // A ticker may be a number, as in Tokyo and Shanghai. After the first word, 2024 and 202401 are dates.
    let first = words.first().copied();
    let is_ticker = |word: &str| {
        let may_be_date = word.starts_with("19") || word.starts_with("20");
        (4..=6).contains(&word.len()) && !word.contains('-') && (Some(word) == first || !may_be_date)
    };
    words.retain(|word| !is_general(word) && (!is_number(word) || is_ticker(word)));
    let joined = words.join("_");
    let mut name = joined.as_str();
    while let Some((start, _)) = name.rsplit_once('-').filter(|(_, end)| is_number(end) || is_general(end)) {
        name = start;
    }
    name.into()
}

/// For each file: the symbol that it states, else the one that the user gave, else the traded or stored one that its
/// name names, else its plain name.
pub(super) fn symbols_of(
    files: &[(&Source, &PriceFile)],
    trades: &MergedTrades,
    library: &LibraryIndex,
) -> Vec<Result<String, Notice>> {
    // TradingView writes a continuous future as ES1!.
    let plain_names: Vec<String> =
        files.iter().map(|(_, file)| plain_name(&file.series.name().replace("1!", ""))).collect();
    let index = NameIndex::new(plain_names.clone());
    let mut known: Vec<(&str, &str)> = library.symbols().map(|symbol| (symbol, symbol)).collect();
    for symbol in trades.symbols() {
        // Prices that are named after a root serve all its contracts.
        let root = trades.instrument(symbol).filter(|own| own.class == Class::Future).map(|own| own.root.as_str());
        known.extend(trades.names_of(symbol).map(|name| (name, if Some(name) == root { name } else { symbol })));
    }
    let mut named: HashMap<usize, (usize, &str)> = HashMap::new();
    for (name, symbol) in known {
        for (place, sureness) in index.naming(name) {
            // Joined to those of SHOP, the prices of SHOP.TO would replace them.
            if SymbolDetails::of(&plain_names[place]).says_more_than(&SymbolDetails::of(name)) {
                continue;
            }
            let surest = named.entry(place).or_insert((sureness, symbol));
            *surest = (sureness, symbol).max(*surest);
        }
    }
    let symbol_of = |(place, (source, file)): (usize, &(&Source, &PriceFile))| {
        let by_name = named.get(&place).map_or(plain_names[place].clone(), |(_, symbol)| symbol.to_string());
        let mut symbol = file.symbol.clone().or(source.settings.symbol.clone()).unwrap_or(by_name);
        // FRED heads a column of exchange rates with a code of its own, such as DEXUSEU.
        let stem = source.origin.stem();
        if source.settings.symbol.is_none()
            && pair_named_by(&stem).is_some()
            && pair_named_by(&symbol).is_none()
            && trades.find_symbol(&symbol).is_none()
        {
            symbol = plain_name(&stem);
        }
        let unnamed = || {
            let text = format!(
                "{} does not say which symbol its prices are of. Add it alone, and name one.",
                source.origin.name()
            );
            Notice::warning(text).with([Fix::Symbol(trades.symbols().next().unwrap_or_default().into())])
        };
        if symbol.is_empty() { Err(unnamed()) } else { Ok(symbol) }
    };
    files.iter().enumerate().map(symbol_of).collect()
}

/// The traded symbol that prices of this name serve. The name may hold more than the symbol, as `VOD.L` does.
pub(super) fn traded_as<'a>(name: &str, trades: &'a MergedTrades) -> Option<&'a str> {
    trades.find_symbol(name).or_else(|| {
        let is_named = |symbol: &&str| {
            names_symbol(name, symbol).is_some() && !SymbolDetails::of(name).contradicts(&SymbolDetails::of(symbol))
        };
        trades.symbols().filter(|symbol| !symbol.is_empty()).find(is_named)
    })
}

/// The symbol for an export that names none: the user's, or that of the only prices that come with it. It may stay
/// nameless where the whole `record` is. Naming it would hide the doubts about its figures, so they are answered first.
pub(super) fn symbol_of_export(
    source: &Source,
    file: &Arc<TradeFile>,
    price_symbols: &[Result<String, Notice>],
    record: &[Arc<TradeFile>],
    instruments: &Instruments,
) -> Result<Option<String>, Notice> {
    let mut of_prices: Vec<String> = price_symbols.iter().flatten().map(|symbol| symbol.to_uppercase()).collect();
    of_prices.dedup();
    // Other nameless exports may be of the same instrument, and would be parted from it.
    let is_only_nameless = record.iter().filter(|own| names_no_symbol(own)).count() == 1;
    let of_prices = of_prices.pop().filter(|_| of_prices.is_empty() && is_only_nameless);
    let Some(symbol) = source.settings.symbol.clone().or(of_prices) else {
        let Some(named) = record.iter().flat_map(|own| &own.fills).find(|fill| !fill.symbol.is_empty()) else {
            return Ok(None);
        };
        let text = format!("{} does not say which symbol its fills are of. Add it alone, and name one.", file.name);
        return Err(Notice::warning(text).with([Fix::Symbol(named.symbol.to_string())]));
    };
    let symbol = symbol.to_uppercase();
    let has_multiplier = [Instruments::UNNAMED, &symbol].iter().any(|name| instruments.get(name).multiplier.is_some());
    let alone = MergedTrades::new(vec![file.clone()], Answers::default());
    let mut doubts = alone.concerns_of("").iter().filter(|concern| concern.is_doubt).map(|doubt| &doubt.notice);
    let asks_multiplier = |doubt: &Notice| doubt.fixes.iter().any(|fix| matches!(fix, Fix::Multiplier(_)));
    if let Some(doubt) = doubts.find(|doubt| !(has_multiplier && asks_multiplier(doubt))) {
        return Err(doubt.clone());
    }
    let is_contract = matches!(Instrument::named(&symbol, "").class, Class::Future | Class::Option);
    if is_contract && !has_multiplier && file.checks.is_empty() && file.fills.iter().all(|fill| fill.multiplier == 1.0)
    {
        let text = format!("{} does not say what a point of {symbol} is worth.", file.name);
        return Err(Notice::warning(text).with([Fix::Multiplier(symbol)]));
    }
    Ok(Some(symbol))
}
