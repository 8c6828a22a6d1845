//! The options that say how to read files, and what they leave out about an instrument.

use std::path::{Path, PathBuf};

use chrono::NaiveDate;

use crate::{
    engine::Inputs,
    import::{Kind, Role, Settings, Source},
    market::{Currency, DateOrder, Decimal, Instruments, Interval, Split, Zone, calendar::Stamps},
};

/// A value for one symbol, or with an empty one for the only symbol.
#[derive(Clone, Debug)]
pub struct ForSymbol<T> {
    symbol: String,
    value: T,
}

#[derive(clap::Args)]
#[command(next_help_heading = "Import")]
pub struct ImportArgs {
    /// The symbol to take from a file of many
    #[arg(long, global = true)]
    pub symbol: Option<String>,
    /// Resample to coarser bars: 5m, 1h, 1d, 1w, 1mo
    #[arg(long, global = true)]
    pub interval: Option<Interval>,
    /// For text files with no byte-order mark [default: utf-8]
    #[arg(long, global = true, value_name = "NAME")]
    pub encoding: Option<String>,
    /// The trades' encoding, where it is not that of the prices
    #[arg(long, global = true, value_name = "NAME")]
    pub trades_encoding: Option<String>,
    /// For dates whose values leave the order in doubt
    #[arg(long, global = true, value_name = "ORDER", ignore_case = true)]
    pub date_order: Option<DateOrder>,
    /// For numbers whose values leave the mark in doubt
    #[arg(long, global = true, value_name = "MARK", ignore_case = true)]
    pub decimal: Option<Decimal>,
    /// Like America/New_York, UTC or UTC+8
    #[arg(long, global = true, value_name = "ZONE", allow_hyphen_values = true)]
    pub prices_zone: Option<Zone>,
    /// For fills that state no offset
    #[arg(long, global = true, value_name = "ZONE", allow_hyphen_values = true)]
    pub trades_zone: Option<Zone>,
    /// Which end of each bar its time names [default: from the layout or the fills, else start]
    #[arg(long, global = true, value_name = "END", ignore_case = true)]
    pub stamps: Option<Stamps>,
    /// The date of an export that has only times
    #[arg(long, global = true, value_name = "DATE")]
    pub date: Option<NaiveDate>,
    /// Use the fills even where their file's own values or profits differ
    #[arg(long, global = true)]
    pub trust_fills: bool,
    /// A split that the files do not show, like 2024-06-10=10 or, among several symbols, NVDA:2024-06-10=10
    #[arg(long, global = true, value_name = "[SYMBOL:]DATE=RATIO", value_parser = split)]
    pub split: Vec<ForSymbol<Split>>,
    /// Use dividend-adjusted closes
    #[arg(long, global = true)]
    pub adjusted: bool,
    /// The contract multiplier [default: from the file or the table of contracts, else 1]
    #[arg(long, global = true, value_name = "[SYMBOL:]N", value_parser = multiplier)]
    pub multiplier: Vec<ForSymbol<f64>>,
    /// What was held before the first fill; negative for a short
    #[arg(long, global = true, value_name = "[SYMBOL:]QUANTITY", value_parser = holding, allow_negative_numbers = true)]
    pub opening_holding: Vec<ForSymbol<f64>>,
    /// Take a sale of more than was held as a short, even in a record that has no other
    #[arg(long, global = true)]
    pub may_short: bool,
    /// Close at 0 the options that are still held after their expiry
    #[arg(long, global = true)]
    pub close_expired: bool,
    /// The currency of the account's total [default: the export's]
    #[arg(long, global = true, value_name = "CODE")]
    pub currency: Option<Currency>,
    /// Exchange rates: prices named after a pair, like EURUSD.csv, or the ECB's table
    #[arg(long, global = true, value_name = "FILE")]
    pub rates: Vec<PathBuf>,
    /// A workbook's sheet, or a file in an archive
    #[arg(long, global = true, value_name = "NAME")]
    pub sheet: Option<String>,
    /// What a column of the prices means, like "Kurs=close" or "#3=ignore"
    #[arg(long, global = true, value_name = "HEADER=ROLE", value_parser = column)]
    pub prices_column: Vec<(String, Role)>,
    /// What a column of the trades means, like "Stk=quantity"
    #[arg(long, global = true, value_name = "HEADER=ROLE", value_parser = column)]
    pub trades_column: Vec<(String, Role)>,
}

pub fn finite(text: &str) -> Result<f64, String> {
    text.trim()
        .parse()
        .ok()
        .filter(|number: &f64| number.abs() < 1e18)
        .ok_or_else(|| "write a number like 50 or 0.25".into())
}

pub fn positive(text: &str) -> Result<f64, String> {
    finite(text).and_then(|number| if number > 0.0 { Ok(number) } else { Err("it must be above zero".into()) })
}

/// A symbol may hold colons itself, and so may a ratio, so it ends at the last colon before a ratio.
fn for_symbol<T>(text: &str, parse: impl Fn(&str) -> Result<T, String>) -> Result<ForSymbol<T>, String> {
    let colon = match text.rsplit_once('=') {
        Some((before, ratio)) if !ratio.contains(char::is_alphabetic) => before.rfind(':'),
        _ => text.rfind(':'),
    };
    let (symbol, value) = colon.map_or((Instruments::UNNAMED, text), |at| (&text[..at], &text[at + 1..]));
    Ok(ForSymbol { symbol: symbol.trim().into(), value: parse(value)? })
}

fn split(text: &str) -> Result<ForSymbol<Split>, String> {
    for_symbol(text, str::parse)
}

fn multiplier(text: &str) -> Result<ForSymbol<f64>, String> {
    for_symbol(text, positive)
}

fn holding(text: &str) -> Result<ForSymbol<f64>, String> {
    for_symbol(text, finite)
}

fn column(text: &str) -> Result<(String, Role), String> {
    let (header, role) = text.rsplit_once('=').ok_or("write HEADER=ROLE, like Kurs=close")?;
    Ok((
        header.trim().into(),
        role.trim().to_lowercase().replace('-', "_").parse().map_err(|error| format!("{error}"))?,
    ))
}

impl ImportArgs {
    /// Without a kind, only the settings that suit either kind of file apply.
    pub fn settings(&self, kind: Option<Kind>) -> Settings {
        let (zone, columns, encoding) = match kind {
            Some(Kind::Prices) => (&self.prices_zone, self.prices_column.as_slice(), &None),
            Some(Kind::Trades) => (&self.trades_zone, self.trades_column.as_slice(), &self.trades_encoding),
            None => (&None, [].as_slice(), &None),
        };
        Settings {
            encoding: encoding.clone().or(self.encoding.clone()),
            date_order: self.date_order,
            decimal: self.decimal,
            zone: zone.clone(),
            stamps: self.stamps,
            date: self.date,
            trusts_fills: self.trust_fills,
            sheet: self.sheet.clone(),
            symbol: self.symbol.clone(),
            adjusted: self.adjusted,
            columns: columns.iter().cloned().collect(),
        }
    }

    pub fn source(&self, path: &Path, kind: Option<Kind>) -> Source {
        Source { settings: self.settings(kind), ..Source::file(path) }
    }

    /// A file beside those that the options are about, such as an index. It takes only the answers to doubts about its text.
    pub fn other_source(&self, path: &Path) -> Source {
        let settings = Settings {
            encoding: self.encoding.clone(),
            date_order: self.date_order,
            decimal: self.decimal,
            ..Settings::default()
        };
        Source { settings, ..Source::file(path) }
    }

    fn instruments(&self) -> Instruments {
        let mut instruments = Instruments::default();
        for ForSymbol { symbol, value } in &self.split {
            instruments.edit(symbol, |settings| settings.splits.push(*value));
        }
        for ForSymbol { symbol, value } in &self.multiplier {
            instruments.edit(symbol, |settings| settings.multiplier = Some(*value));
        }
        for ForSymbol { symbol, value } in &self.opening_holding {
            instruments.edit(symbol, |settings| settings.opening_holding = *value);
        }
        instruments
    }

    pub fn has_review_options(&self) -> bool {
        self.interval.is_some() || self.states_instruments()
    }

    pub fn states_instruments(&self) -> bool {
        self.instruments() != Instruments::default()
    }

    pub fn inputs(&self, prices: Option<&Path>, trades: &[PathBuf]) -> Inputs {
        Inputs {
            prices: prices.map(|path| self.source(path, Some(Kind::Prices))),
            trades: trades.iter().map(|path| self.source(path, Some(Kind::Trades))).collect(),
            symbol: self.symbol.clone(),
            interval: self.interval,
            instruments: self.instruments(),
            currency: self.currency,
            rates: self.rates.iter().map(|path| self.other_source(path)).collect(),
            may_short: self.may_short,
            closes_expired: self.close_expired,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::{multiplier, split};

    #[test]
    fn a_symbol_and_a_ratio_may_both_hold_colons() {
        let parsed = split("NASDAQ:NVDA:2024-06-10=3:2").unwrap();
        assert_eq!((parsed.symbol.as_str(), parsed.value.ratio), ("NASDAQ:NVDA", 1.5));
        assert_eq!(split("2024-06-10=1:5").unwrap().symbol, "");
        let parsed = multiplier("ES=F:50").unwrap();
        assert_eq!((parsed.symbol.as_str(), parsed.value), ("ES=F", 50.0));
    }
}
