//! Fills entered and corrected by hand.
//!
//! One that is entered is kept as an export of one row, and so counts once when a broker's export has it too.

use super::{Added, Addition, NewFile, add};
use crate::{
    engine::{Engine, Inputs, Loaded},
    import::{Kind, MergedTrades, Settings, TradeFile},
    journal::{Correction, FillChange, Journal},
    market::{Decimal, Fill, Notice, Side, WallTime, ticker_of},
    progress::Timings,
};

#[derive(Clone, Debug, PartialEq)]
pub struct NewFill {
    /// On the clock of the symbol's other fills. Midnight stands for a date alone.
    pub time: WallTime,
    pub symbol: String,
    pub side: Side,
    pub quantity: f64,
    pub price: f64,
    pub fee: Option<f64>,
    /// Needed where the symbol is traded in several.
    pub account: Option<String>,
}

/// The account, the clock, the currency and the multiplier are those of the symbol's nearest fill.
pub fn enter(engine: &Engine, journal: &Journal, new: &NewFill) -> Result<Added, Notice> {
    let is_valid =
        new.quantity > 0.0 && [new.quantity, new.price, new.fee.unwrap_or(0.0)].iter().all(|value| value.is_finite());
    if !is_valid || new.symbol.trim().is_empty() {
        return Err(Notice::warning("A fill needs a symbol, a quantity above zero and a price."));
    }
    let Loaded { inputs, trades, .. } =
        Loaded::new(engine, &Inputs::of_journal(journal)?, &Timings::default()).whole()?;
    let symbol = trades.find_symbol(&new.symbol).unwrap_or(new.symbol.trim());
    if let contracts @ [_, _, ..] = trades.contracts(symbol).as_slice() {
        return Err(Notice::warning(format!("{symbol} has several contracts. Name one of {}.", contracts.join(", "))));
    }
    let mut own = trades.fills_of(symbol);
    if let Some(account) = &new.account {
        // That account may have the share in another currency.
        let is_there = |fill: &&Fill| *fill.symbol == *ticker_of(symbol) && fill.account.eq_ignore_ascii_case(account);
        let there: Vec<Fill> = trades.fills.iter().filter(is_there).cloned().collect();
        if !there.is_empty() {
            own = there;
        }
    }
    // Under an earlier ticker, it counts once with an export that has it under that ticker too.
    let written = || own.iter().map(|fill| &*fill.symbol);
    let as_typed = written().find(|own| own.eq_ignore_ascii_case(new.symbol.trim()));
    let symbol = as_typed.or_else(|| written().find(|own| *own == ticker_of(symbol))).unwrap_or(symbol);
    let neighbours = if own.is_empty() { &trades.fills } else { &own };
    let nearest = neighbours.iter().min_by_key(|fill| fill.time.0.abs_diff(new.time.0));
    let account = account_of(new, neighbours)?;
    let has_clock = new.time.time_of_day() != 0;
    // The clocks may have changed since the nearest fill, so its export's zone is better than its offset.
    let has_nearest = |file: &TradeFile| {
        nearest.is_some_and(|nearest| {
            file.fills.iter().any(|fill| fill.time == nearest.time && fill.symbol == nearest.symbol)
        })
    };
    let export = trades.files.iter().position(|file| has_nearest(file));
    let zone = export.and_then(|place| inputs.trades[place].settings.zone.clone()).filter(|_| has_clock);
    let offset = nearest.and_then(|fill| fill.offset).filter(|_| has_clock);
    let offset = zone.as_ref().map(|zone| zone.offset_at(zone.instant(new.time))).or(offset);
    let entered = Fill {
        has_clock,
        offset,
        account: account.as_str().into(),
        ..Fill::new(symbol.into(), new.time, new.side, new.quantity, Some(new.price))
    };
    let corrections = journal.corrections()?;
    if let Some(place) = corrections.iter().position(|own| own.place_in(std::slice::from_ref(&entered)).is_some()) {
        let number = place + 1;
        return Err(Notice::warning(format!(
            "Correction {number} is of just such a fill, and would change this one too. Take it out with \
             `hindsight journal remove --correction {number}`, which brings that fill back."
        )));
    }
    let offset = offset.and_then(chrono::FixedOffset::east_opt);
    let of_symbol = nearest.filter(|_| !own.is_empty());
    let mut cells = vec![
        ("time", new.time.iso(has_clock) + &offset.map(|offset| offset.to_string()).unwrap_or_default()),
        ("account", account),
        ("symbol", symbol.into()),
        ("side", new.side.action().into()),
        ("quantity", new.quantity.to_string()),
        ("price", new.price.to_string()),
        ("fee", new.fee.map(|fee| fee.to_string()).unwrap_or_default()),
        ("currency", of_symbol.and_then(|fill| fill.currency).map(|code| code.to_string()).unwrap_or_default()),
        ("multiplier", of_symbol.map(|fill| fill.multiplier.to_string()).unwrap_or_default()),
    ];
    cells.retain(|(_, text)| !text.is_empty());

    let write = || -> Result<_, csv::Error> {
        let folder = tempfile::tempdir()?;
        let path = folder.path().join("entered by hand");
        let mut out = csv::Writer::from_path(&path)?;
        out.write_record(cells.iter().map(|(header, _)| header))?;
        out.write_record(cells.iter().map(|(_, text)| text))?;
        out.flush()?;
        Ok((folder, path))
    };
    let (_folder, path) = write().map_err(|error| Notice::warning(format!("The fill cannot be written: {error}.")))?;
    let settings = Settings { decimal: Some(Decimal::Point), zone, ..Settings::default() };
    let file = NewFile { kind: Some(Kind::Trades), as_trades: settings, is_by_hand: true, ..NewFile::at(path) };
    add(engine, journal, &Addition { files: vec![file], ..Addition::default() })
}

/// Corrects one of `trades`, which are the journal's.
pub fn correct(journal: &Journal, trades: &MergedTrades, fill: &Fill, change: FillChange) -> Result<(), Notice> {
    let is_finite = [change.quantity, change.price, change.fee].iter().flatten().all(|value| value.is_finite());
    if !is_finite || change.quantity.is_some_and(|quantity| quantity <= 0.0) {
        return Err(Notice::warning("A fill needs a quantity above zero, and numbers for its price and its fee."));
    }
    let correction = Correction::new(fill, change, &trades.fills);
    if !trades.files.iter().any(|file| correction.place_in(&file.fills).is_some()) {
        let text = "No export has this fill as a row: it stands for a transfer, an expiry or the like, and cannot be corrected.";
        return Err(Notice::warning(text));
    }
    Ok(journal.correct(correction)?)
}

fn account_of(new: &NewFill, neighbours: &[Fill]) -> Result<String, Notice> {
    let mut accounts: Vec<&str> = neighbours.iter().map(|fill| &*fill.account).collect();
    accounts.sort_unstable();
    accounts.dedup();
    match (&new.account, accounts.as_slice()) {
        (Some(wanted), known) => {
            Ok(known.iter().find(|own| own.eq_ignore_ascii_case(wanted)).map_or(wanted.clone(), |own| own.to_string()))
        }
        (None, []) => Ok(String::new()),
        (None, [only]) => Ok(only.to_string()),
        (None, several) => Err(Notice::warning(format!("Name the fill's account, one of {}.", several.join(", ")))),
    }
}
