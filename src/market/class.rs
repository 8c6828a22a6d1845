//! The kinds of instrument.

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Class {
    /// Also a fund, and whatever is not known to be anything else.
    #[default]
    Share,
    Option,
    Future,
    Bond,
    Forex,
    /// A coin that is bought outright.
    Crypto,
    /// A crypto contract that earns the currency of its price.
    Perpetual,
    /// A crypto contract that earns coins.
    Inverse,
    Cfd,
}

impl Class {
    /// Whether only its profit changes hands, and not its price.
    pub fn is_margined(self) -> bool {
        !matches!(self, Self::Share | Self::Option | Self::Bond | Self::Crypto)
    }

    /// A move in price, in another currency. What was paid for in full also gains or loses with the exchange rate.
    pub fn converted_move(self, [entry, exit]: [f64; 2], [opening_rate, closing_rate]: [f64; 2]) -> f64 {
        if self.is_margined() || opening_rate == closing_rate {
            (exit - entry) * closing_rate
        } else {
            exit * closing_rate - entry * opening_rate
        }
    }
}
