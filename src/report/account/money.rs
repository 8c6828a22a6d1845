//! Money with its currency.

use crate::{
    market::{Currency, format},
    report::{Cell, Tone},
};

/// From here on, a headline has no room for cents.
const LARGE: f64 = 100_000.0;

/// For a glance: whole units from 100, and a currency's sign where it has one of its own.
pub fn short_money(amount: f64, currency: Option<Currency>) -> String {
    if currency.is_some_and(|currency| !currency.is_national()) && amount.abs() < 100.0 && amount != 0.0 {
        return format::money_in(amount, currency);
    }
    let is_whole = amount.abs() >= 99.995 || amount == 0.0;
    with_sign_of(currency, if is_whole { format::grouped(whole_units(amount), 0) } else { format::money(amount) })
}

/// By way of the cent, so that two sums of the same money round alike whatever their last bits.
pub fn whole_units(amount: f64) -> f64 {
    ((amount * 100.0).round() / 100.0).round()
}

/// For a headline: as [`short_money`], but to the cent.
pub fn exact_money(amount: f64, currency: Option<Currency>) -> String {
    if amount.abs() >= LARGE || amount.abs() < 99.995 {
        short_money(amount, currency)
    } else {
        with_sign_of(currency, format::money(amount))
    }
}

fn with_sign_of(currency: Option<Currency>, digits: String) -> String {
    let sign = match currency.as_ref().map(Currency::code) {
        Some("USD") => "$",
        Some("EUR") => "€",
        Some("GBP") => "£",
        Some("JPY") => "¥",
        Some("INR") => "₹",
        _ => "",
    };
    match digits.strip_prefix('−') {
        Some(size) => format!("−{sign}{size}"),
        None => format!("{sign}{digits}"),
    }
}

/// Both with a plus before a gain.
pub fn short_result(amount: f64, currency: Option<Currency>) -> String {
    format::signed(short_money(amount, currency))
}

pub fn exact_result(amount: f64, currency: Option<Currency>) -> String {
    format::signed(exact_money(amount, currency))
}

/// To the cent, with its sign and its currency, in the colour of a gain or a loss.
pub fn result_in(amount: f64, currency: Option<Currency>) -> Cell {
    let cell = Cell::money(amount);
    match cell.number {
        Some(amount) => Cell { text: format::signed(format::money_in(amount, currency)), currency, ..cell },
        None => Cell { tone: Tone::Muted, currency, ..cell },
    }
}
