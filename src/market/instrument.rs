//! What a symbol alone says about its instrument.

use std::sync::LazyLock;

use chrono::NaiveDate;
use regex::Regex;

use super::{Class, Currency, Fill, Future, contracts::CONTRACTS};

/// The units in a standard lot of a currency pair.
const FOREX_LOT: f64 = 100_000.0;
/// The shares in a listed option.
const OPTION_SIZE: f64 = 100.0;
/// Few shares are priced above this, so a futures root that is needs no other evidence.
pub const HIGHEST_USUAL_SHARE_PRICE: f64 = 1500.0;
/// Coins that are common enough to make `DOGE/USD` no share.
const COINS: [&str; 24] = [
    "BTC", "XBT", "ETH", "BNB", "SOL", "XRP", "ADA", "DOGE", "LTC", "BCH", "DOT", "AVAX", "LINK", "XLM", "TRX", "SHIB",
    "MATIC", "ATOM", "XMR", "ETC", "XTZ", "ALGO", "USDT", "USDC",
];

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Instrument {
    pub class: Class,
    /// A future's root, an option's underlying, or else the symbol.
    pub root: String,
    /// That of its profit.
    pub currency: Option<Currency>,
    /// The money that a move of 1 makes on one unit; `None` for a contract of unknown size.
    pub multiplier: Option<f64>,
    /// The units in a lot, for sources that count in lots.
    pub lot: Option<f64>,
    /// What a pair buys.
    pub base: Option<Currency>,
    pub expiry: Option<NaiveDate>,
    pub future: Option<&'static Future>,
    /// It ends like a future, as `ABCM5` does, but so do some shares.
    pub has_month_code: bool,
}

impl Instrument {
    /// `venue` is the name of the export's source, which tells an inverse `BTCUSD` from the coin.
    pub fn named(symbol: &str, venue: &str) -> Self {
        let name = symbol.to_uppercase();
        let share = Self { root: symbol.into(), multiplier: Some(1.0), ..Self::default() };
        if name.len() <= 5 && name.bytes().all(|byte| byte.is_ascii_alphabetic()) {
            return share;
        }
        (option(&name).or_else(|| coin_contract(&name, venue)).or_else(|| pair(&name)).or_else(|| future(&name)))
            .unwrap_or(share)
    }

    /// The inverse contract of that name which is settled in `coin`, at any venue.
    pub fn inverse(symbol: &str, coin: Currency) -> Option<Self> {
        let venues = CONTRACTS.inverse.iter().filter(|contract| contract.coin == Some(coin));
        let mut meanings = venues.map(|contract| Self::named(symbol, &contract.venue));
        meanings.find(|meaning| meaning.class == Class::Inverse && meaning.currency == Some(coin))
    }

    /// With what the fill's file has shown.
    pub fn of_fill(fill: &Fill) -> Self {
        let bare_root = Future::with_root(&fill.symbol).filter(|_| fill.class == Class::Future);
        let named = bare_root.map_or_else(|| Self::named(&fill.symbol, ""), Self::of_future);
        Self { class: fill.class, currency: fill.currency, multiplier: Some(fill.multiplier), ..named }
    }

    pub fn of_future(future: &'static Future) -> Self {
        Self {
            class: Class::Future,
            root: future.root.clone(),
            currency: Some(future.currency),
            multiplier: Some(future.multiplier),
            future: Some(future),
            ..Self::default()
        }
    }

    /// The future that a bare root such as `ES` may be, at that price.
    pub fn future_at(symbol: &str, price: f64) -> Option<&'static Future> {
        Future::with_root(symbol).filter(|future| future.is_priced_at(price) && !COINS.contains(&symbol))
    }

    /// Its smallest step in price, where that is known.
    pub fn tick(&self) -> Option<f64> {
        match (self.class, self.currency) {
            (Class::Forex, Some(currency)) if self.lot == Some(FOREX_LOT) => {
                Some(if ["JPY", "HUF"].contains(&currency.code()) { 0.001 } else { 0.00001 })
            }
            _ => self.future.filter(|_| self.class == Class::Future).map(|future| future.tick),
        }
    }
}

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns of symbols are valid")
}

/// In the clearing house's style, `ABC250321P00040000`, or in words, `ABC 03/21/2025 40.00 P`.
fn option(name: &str) -> Option<Instrument> {
    static CLEARING: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^[-.]?(/?[A-Z][A-Z0-9.]{0,5}?)(?: +[A-Z][A-Z0-9]*)? *([0-9]{6})[CP]([0-9.]+)"));
    static WORDED: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(/?[A-Z0-9.]{1,6}) (.*[0-9].*?) (?:\$?([0-9.,]+) ?(?:C|P|CALL|PUT)|(?:CALL|PUT) \$?([0-9.,]+))$")
    });
    if name.len() < 9 || !name.bytes().any(|byte| byte.is_ascii_digit()) {
        return None;
    }
    let parts = CLEARING.captures(name).or_else(|| WORDED.captures(name))?;
    let (underlying, date) = (&parts[1], parts[2].trim());
    let formats = ["%y%m%d", "%Y%m%d", "%m/%d/%y", "%m/%d/%Y", "%Y-%m-%d", "%d%b%y", "%d %b %y", "%b %d '%y"];
    let expiry = formats.into_iter().find_map(|format| NaiveDate::parse_from_str(date, format).ok());
    let mut option = Instrument { class: Class::Option, root: underlying.into(), expiry, ..Instrument::default() };

    let worded_strike = parts.get(3).filter(|_| name.contains(' ') && date.len() > 6);
    let strike = worded_strike.and_then(|strike| strike.as_str().replace(',', "").parse::<f64>().ok());
    let on_future = if underlying.starts_with('/') {
        future(underlying).and_then(|underlying| underlying.future)
    } else {
        let high_strike = strike.filter(|strike| *strike > HIGHEST_USUAL_SHARE_PRICE);
        high_strike.and_then(|strike| Instrument::future_at(underlying, strike))
    };
    if let Some(future) = on_future {
        option.root.clone_from(&future.root);
        option.multiplier = Some(future.multiplier);
        option.currency = Some(future.currency);
    } else if !underlying.starts_with('/') {
        option.multiplier = Some(OPTION_SIZE);
    }
    Some(option)
}

/// `/NQM24`, `NQM4`, `NQ 06-24`, `NQ JUN24`, `NQM24_FUT_CME`, `CME_MINI:NQ1!`, `F.US.ENQM24` or `NQ=F`.
fn future(name: &str) -> Option<Instrument> {
    static FUTURE: LazyLock<Regex> = LazyLock::new(|| {
        pattern(concat!(
            r"^(?:\[[A-Z0-9]*\] ?)?(?:[A-Z_]+:)?(?<mark>/|@|(?:CON\.)?F\.US\.)?(?<root>[A-Z0-9]{1,6}?)",
            r"(?:(?<month>[. ]?[FGHJKMNQUVXZ](?:[0-9]{1,2}|20[0-9]{2}))",
            r"|(?<term> [0-9]{2}-[0-9]{2}| (?:JAN|FEB|MAR|APR|MAY|JUN|JUL|AUG|SEP|OCT|NOV|DEC) ?'?[0-9]{2,4}|[0-9]!|=F))?",
            r"(?<venue>_FUT_[A-Z]+|[:.-]X?(?:CME|CBOT|CBT|NYMEX|NYM|COMEX|CEC|EUREX))?",
            // Platforms add the account, the exchange or a description.
            r"(?: ?[(\[].*| [A-Z]{3,}.*)?$",
        ))
    });
    let Some(parts) = FUTURE.captures(name) else {
        let says_so = name.contains("_FUT") || name.ends_with("1!");
        return says_so.then(|| Instrument { class: Class::Future, root: name.into(), ..Instrument::default() });
    };
    let is_plainly_one = ["mark", "term", "venue"].iter().any(|part| parts.name(part).is_some());
    let has_month_code = parts.name("month").is_some();
    if !is_plainly_one && !has_month_code {
        return None;
    }
    Some(match Future::with_any_root(&parts["root"]) {
        Some(future) => Instrument::of_future(future),
        None if is_plainly_one => {
            Instrument { class: Class::Future, root: parts["root"].into(), ..Instrument::default() }
        }
        None => Instrument { root: name.into(), multiplier: Some(1.0), has_month_code, ..Instrument::default() },
    })
}

fn coin_contract(name: &str, venue: &str) -> Option<Instrument> {
    // `XBTZ21` is a dated contract, and plain `BTCUSD` is the coin itself anywhere else.
    let is_plain = name.bytes().all(|byte| byte.is_ascii_alphanumeric());
    if is_plain && venue.is_empty() {
        return None;
    }
    let undated = name.get(..3).filter(|_| name.len() == 6 && name.ends_with(|c: char| c.is_ascii_digit()));
    let mut contracts = CONTRACTS.inverse.iter().chain(&CONTRACTS.linear);
    let contract = contracts.find(|contract| {
        (contract.symbol == name || undated == Some(&contract.symbol))
            && (!is_plain || venue.starts_with(&contract.venue))
    })?;
    let as_pair = pair(name).unwrap_or_default();
    Some(Instrument {
        class: if contract.coin.is_some() { Class::Inverse } else { Class::Perpetual },
        root: name.into(),
        currency: contract.coin.or(as_pair.currency),
        multiplier: Some(contract.size),
        ..Instrument::default()
    })
}

/// `EURUSD.m`, `EUR/USD`, `XAUUSD`, `ETHUSDT`, `XXBTZUSD` or `BTC/USDT:USDT`.
fn pair(name: &str) -> Option<Instrument> {
    let (listed, is_settled) = match name.split_once(':') {
        Some((pair, settlement)) if Currency::known(settlement).is_some() => (pair, true),
        Some((_exchange, pair)) => (pair, false),
        None => (name, false),
    };
    let mut words = listed.split(['/', '-', '_', '.', '=', '#', '+']).filter(|word| !word.is_empty());
    let first = words.next()?;
    let (base, quote) = match words.clone().next().and_then(Currency::known) {
        Some(quote) => (Currency::new(first)?, quote),
        None => joined_pair(first)?,
    };
    let is_perpetual = is_settled || words.any(|word| ["SWAP", "PERP", "P"].contains(&word));
    let mut pair = Instrument {
        root: name.into(),
        currency: Some(quote),
        multiplier: Some(1.0),
        base: Some(base),
        ..Instrument::default()
    };
    let metal = CONTRACTS.lots.iter().find(|metal| metal.symbol.starts_with(base.code()) && base.code().len() == 3);
    if let Some(metal) = metal {
        pair.class = Class::Forex;
        pair.lot = Some(metal.size);
    } else if base.is_national() && quote.is_national() {
        pair.class = Class::Forex;
        pair.lot = Some(FOREX_LOT);
    } else if is_perpetual {
        pair.class = Class::Perpetual;
        // OKX counts its swaps in contracts, each of its own size.
        pair.multiplier = (!name.ends_with("-SWAP")).then_some(1.0);
    } else if COINS.contains(&base.code()) || !quote.is_national() || !listed.contains('/') {
        pair.class = Class::Crypto;
    }
    Some(pair)
}

/// A pair with no separator. Many words end in a currency's code, as INDUSTRY does, so few codes count alone.
fn joined_pair(word: &str) -> Option<(Currency, Currency)> {
    const COMMON: [&str; 11] = ["USDT", "USDC", "FDUSD", "USD", "BUSD", "TUSD", "EUR", "GBP", "BTC", "ETH", "BNB"];
    if !word.is_ascii() || word.len() < 6 {
        return None;
    }
    let national = |code: &str| Currency::new(code).filter(|currency| currency.is_national());
    // Brokers add a letter or two for the kind of account, as in EURUSDm.
    if let Some(quote) = national(&word[3..6]).filter(|_| word.len() <= 9)
        && let Some(base) =
            national(&word[..3]).or_else(|| Currency::new(&word[..3]).filter(|_| word.starts_with("XA")))
        && (word.len() == 6 || !COMMON.contains(&&word[3..]))
    {
        return Some((base, quote));
    }
    // Kraken puts X before a coin and Z before a currency.
    if word.len() == 8 && word.starts_with('X') && word[4..].starts_with(['X', 'Z']) {
        return Currency::new(&word[1..4]).zip(Currency::known(&word[5..]));
    }
    let of_known_coin =
        COINS.iter().find_map(|coin| Currency::new(coin).zip(Currency::known(word.strip_prefix(coin)?)));
    of_known_coin
        .or_else(|| COMMON.iter().find_map(|quote| Currency::new(word.strip_suffix(quote)?).zip(Currency::new(quote))))
}

/// Whether a name has the form of an ISIN.
pub fn is_isin(text: &str) -> bool {
    let bytes = text.as_bytes();
    bytes.len() == 12
        && bytes[..2].iter().all(u8::is_ascii_uppercase)
        && bytes.iter().all(u8::is_ascii_alphanumeric)
        && bytes[11].is_ascii_digit()
}

#[cfg(test)]
mod tests {
    use super::{Class, Instrument};

    #[test]
    fn every_platforms_spelling_of_a_future_has_one_root() {
        let spellings =
            ["/NQM24", "NQM4", "NQ 06-24", "NQ JUN24", "NQM24_FUT_CME", "CME_MINI:NQ1!", "CME_MINI:NQU2026", "NQ=F"];
        for symbol in spellings.into_iter().chain([
            "F.US.ENQM24",
            "CON.F.US.ENQ.M24",
            "/NQM24:XCME",
            "[Sim]NQU26_FUT_CME",
            "NQM4 (Sim1)",
        ]) {
            let instrument = Instrument::named(symbol, "");
            assert_eq!((instrument.root.as_str(), instrument.multiplier), ("NQ", Some(20.0)), "{symbol}");
        }
        assert_eq!(Instrument::named("M2KZ5", "").root, "M2K");
        assert_eq!(Instrument::named("/ABCM24", "").multiplier, None);
    }

    #[test]
    fn shares_stay_shares() {
        for symbol in [
            "ES",
            "PETR4",
            "CMIG4",
            "BRK.B",
            "ZAL.DE",
            "7203",
            "CHEVRON",
            "INDUSTRY",
            "NKE/USD",
            "Apple Inc",
            "ES Holding AG",
            "BP PLC",
        ] {
            let instrument = Instrument::named(symbol, "");
            assert_eq!((instrument.class, instrument.multiplier), (Class::Share, Some(1.0)), "{symbol}");
        }
    }

    #[test]
    fn an_option_has_its_underlying_and_expiry() {
        let spellings = ["ABC250321P00040000", "ABC   250321P00040000", "-ABC250321P40", "ABC 03/21/2025 40.00 P"];
        for symbol in
            spellings.into_iter().chain(["ABC 3/21/2025 Put $40.00", "ABC 21MAR25 40 P", "ABC 21 MAR 25 40 PUT"])
        {
            let option = Instrument::named(symbol, "");
            let expiry = option.expiry.map(|date| date.to_string());
            assert_eq!((option.root.as_str(), expiry.as_deref()), ("ABC", Some("2025-03-21")), "{symbol}");
            assert_eq!(option.multiplier, Some(100.0));
        }
        assert_eq!(Instrument::named("ES 15MAR24 5200 C", "").multiplier, Some(50.0));
    }

    #[test]
    fn a_pair_has_its_class_and_currency() {
        let pairs = [
            ("eurgbp-2", "", Class::Forex, "GBP"),
            ("EURUSDm", "", Class::Forex, "USD"),
            ("XAGUSD", "", Class::Forex, "USD"),
            ("EURUSDT", "", Class::Crypto, "USDT"),
            ("SHIBUSD", "", Class::Crypto, "USD"),
            ("XXBTZEUR", "", Class::Crypto, "EUR"),
            ("BTC/USDT:USDT", "", Class::Perpetual, "USDT"),
            ("XBTUSD", "Kraken", Class::Crypto, "USD"),
            ("XBTUSD", "BitMEX trade history", Class::Inverse, "BTC"),
        ];
        for (symbol, venue, class, currency) in pairs {
            let pair = Instrument::named(symbol, venue);
            assert_eq!((pair.class, pair.currency), (class, currency.parse().ok()), "{symbol}");
        }
    }
}
