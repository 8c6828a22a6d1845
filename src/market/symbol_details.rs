//! What a name says beyond its ticker, by which two instruments of one ticker differ.

use std::sync::LazyLock;

use regex::Regex;

use super::{Class, Currency, Instrument};

const MONTH_CODES: &str = "FGHJKMNQUVXZ";
const MONTH_NAMES: [&str; 12] = ["JAN", "FEB", "MAR", "APR", "MAY", "JUN", "JUL", "AUG", "SEP", "OCT", "NOV", "DEC"];

#[derive(Clone, Copy, Debug, PartialEq)]
struct Pair {
    base: Currency,
    quote: Currency,
}

/// When a future is delivered.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Delivery {
    /// From 0.
    month: usize,
    /// The last digit, which is all that some platforms write.
    year: char,
}

/// Of a symbol, or of a file's name that holds one.
#[derive(Debug)]
pub struct SymbolDetails {
    pair: Option<Pair>,
    /// The letters after a dot, as in `SHOP.TO`; none for `.US`.
    listing: Option<String>,
    pub delivery: Option<Delivery>,
    is_option: bool,
}

impl SymbolDetails {
    pub fn of(name: &str) -> Self {
        let name = name.to_uppercase();
        // A file's name has `_` for a space.
        let is_of =
            |class: Class| [&name, &name.replace('_', " ")].iter().any(|own| Instrument::named(own, "").class == class);
        let pair = pair_in(&name);
        let is_listing =
            |end: &&str| (1..=2).contains(&end.len()) && end.chars().all(char::is_alphabetic) && *end != "US";
        let listing = name.rsplit_once('.').map(|(_, end)| end).filter(is_listing).filter(|_| pair.is_none());
        Self {
            pair,
            listing: listing.map(String::from),
            delivery: if is_of(Class::Future) { delivery_in(&name) } else { None },
            is_option: is_of(Class::Option),
        }
    }

    /// Whether prices of this name cannot serve for `symbol`. Those in USDT do for dollars, and brokers spell one
    /// exchange in many ways.
    pub fn contradicts(&self, symbol: &Self) -> bool {
        let is_dollar = |pair: Pair| pair.quote.code().contains("USD");
        let are_alike =
            |one: Pair, other: Pair| one == other || one.base == other.base && is_dollar(one) && is_dollar(other);
        self.is_option && !symbol.is_option
            || self.pair.zip(symbol.pair).is_some_and(|(one, other)| !are_alike(one, other))
    }

    /// Whether it names a pair, an exchange, a contract or an option that `symbol` does not.
    pub fn says_more_than(&self, symbol: &Self) -> bool {
        self.pair.is_some() && self.pair != symbol.pair
            || self.listing.is_some() && self.listing != symbol.listing
            || self.delivery.is_some() && self.delivery != symbol.delivery
            || self.is_option && !symbol.is_option
    }
}

/// The name of a share in one of the currencies that a record has it in.
pub fn listing_name(ticker: &str, currency: Currency) -> String {
    format!("{ticker} ({currency})")
}

/// A symbol without what [`listing_name`] adds.
pub fn ticker_of(symbol: &str) -> &str {
    let parts = symbol.strip_suffix(')').and_then(|rest| rest.rsplit_once(" ("));
    parts.filter(|(_, code)| Currency::known(code).is_some()).map_or(symbol, |(ticker, _)| ticker)
}

/// In one word, as in `BINANCE_ETHUSDT`, or in two, as in `Coinbase_BTC_USD`.
fn pair_in(name: &str) -> Option<Pair> {
    let pair_of = |text: &str| {
        let instrument = Instrument::named(text, "");
        Some(Pair { base: instrument.base?, quote: instrument.currency? }).filter(|pair| pair.base != pair.quote)
    };
    let words: Vec<&str> = name.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty()).collect();
    // A longer word before a coin is the name of a venue.
    let in_two = || words.windows(2).rev().filter(|two| two[0].len() <= 5).find_map(|two| pair_of(&two.join("-")));
    words.iter().find_map(|word| pair_of(word)).or_else(in_two)
}

/// `ESH24`, `ESH4`, `ES 03-24` or `ES MAR24`.
fn delivery_in(future: &str) -> Option<Delivery> {
    static DELIVERY: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"(?:[ _](?<number>[0-9]{2})-|[ _](?<name>[A-Z]{3}) ?'?|(?<code>[FGHJKMNQUVXZ]))[0-9]*(?<year>[0-9])(?:$|[^0-9A-Z!])";
        Regex::new(pattern).expect("the pattern of deliveries is valid")
    });
    let parts = DELIVERY.captures(future)?;
    let month = if let Some(number) = parts.name("number") {
        number.as_str().parse::<usize>().ok()?.checked_sub(1).filter(|month| *month < 12)?
    } else if let Some(name) = parts.name("name") {
        MONTH_NAMES.iter().position(|own| *own == name.as_str())?
    } else {
        MONTH_CODES.find(&parts["code"])?
    };
    Some(Delivery { month, year: parts["year"].chars().next()? })
}

#[cfg(test)]
mod tests {
    use super::SymbolDetails;

    #[test]
    fn each_spelling_of_a_contract_has_its_delivery() {
        let delivery = |name: &str| SymbolDetails::of(name).delivery;
        for name in ["ESH4", "/ESH24", "ES 03-24", "ES_03-24", "ES MAR24", "CME_MINI:ESH2024"] {
            assert!(delivery(name).is_some() && delivery(name) == delivery("ESH24"), "{name}");
        }
        assert_ne!(delivery("ESM24"), delivery("ESH24"));
        assert_eq!([delivery("NQ1!"), delivery("ES"), delivery("PETR4")], [None; 3]);
    }
}
