//! What each source calls an instrument.

use std::sync::LazyLock;

use regex::Regex;

use super::Provider;
use crate::market::{Class, Currency, Instrument, is_isin};

/// Each holds only characters that mean nothing in a URL's path or in a shell's quotes.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tickers {
    /// With a dot before its class, as in `BRK.B`.
    us_share: Option<String>,
    binance: Option<String>,
    pub(super) yahoo: Option<String>,
}

impl Tickers {
    /// `names` are its other names, which may include an ISIN. `currency` is that of its prices, where it is known.
    pub fn new(symbol: &str, instrument: &Instrument, currency: Option<Currency>, names: &[&str]) -> Self {
        let symbol = symbol.trim().to_uppercase();
        let currency = currency.unwrap_or(Currency::USD);
        let mut tickers = Self::default();
        match instrument.class {
            Class::Share => {
                tickers.us_share = us_ticker(&symbol).filter(|_| currency == Currency::USD);
                // Without its exchange, a foreign ticker would be taken for some American company's.
                let isin = names.iter().find(|name| is_isin(name)).filter(|_| !symbol.contains('.'));
                tickers.yahoo = match (&tickers.us_share, isin) {
                    (Some(ticker), _) => Some(ticker.replace('.', "-")),
                    (None, Some(isin)) => Some((*isin).into()),
                    (None, None) => Some(symbol),
                };
            }
            Class::Crypto | Class::Perpetual => {
                if let Some(base) = instrument.base.or_else(|| Currency::new(&symbol)) {
                    // Binance's market in dollars is that in USDT.
                    let quote = if currency == Currency::USD { "USDT" } else { currency.code() };
                    tickers.binance = Some(format!("{base}{quote}"));
                    tickers.yahoo = Some(format!("{base}-{}", if quote.contains("USD") { "USD" } else { quote }));
                }
            }
            Class::Forex => tickers.yahoo = instrument.base.map(|base| format!("{base}{currency}=X")),
            Class::Future => tickers.yahoo = Some(format!("{}=F", instrument.root)),
            Class::Option | Class::Bond | Class::Inverse | Class::Cfd => {}
        }
        let is_plain = |c: char| c.is_ascii_alphanumeric() || ".-=^".contains(c);
        tickers.yahoo.take_if(|ticker| ticker.is_empty() || !ticker.chars().all(is_plain));
        tickers
    }

    pub fn is_at_yahoo(&self) -> bool {
        self.yahoo.is_some()
    }

    pub fn at(&self, provider: Provider) -> Option<String> {
        match provider {
            Provider::Alpaca => self.us_share.clone(),
            // https://api.tiingo.com/documentation/appendix/symbology
            Provider::Tiingo => self.us_share.as_ref().map(|ticker| ticker.replace('.', "-")),
            Provider::Binance => self.binance.clone(),
            Provider::Ecb => None,
        }
    }
}

/// `AMD`, `NASDAQ:AMD`, `AMD.US`, `AMD/USD` or `BRK B`. A later letter than C is an exchange, as in `VOD.L`.
fn us_ticker(symbol: &str) -> Option<String> {
    static TICKER: LazyLock<Regex> = LazyLock::new(|| {
        let pattern = r"^(?:(?:NASDAQ|NYSE|AMEX|ARCA|BATS):)?([A-Z]{1,5})(?:[./ -]([A-C]))?(?:\.US|/USD)?$";
        Regex::new(pattern).expect("the pattern of tickers is valid")
    });
    let parts = TICKER.captures(symbol)?;
    Some(parts.get(2).map_or_else(|| parts[1].into(), |class| format!("{}.{}", &parts[1], class.as_str())))
}
