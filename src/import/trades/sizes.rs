//! What each symbol is, and how large, as far as its source tells without any money being compared.

use std::sync::Arc;

use super::{
    leg::{Leg, Sizing, by_symbol},
    parsed::Parsed,
};
use crate::{
    import::vocabulary::key,
    market::{Class, HIGHEST_USUAL_SHARE_PRICE, Instrument, upper_median},
};

/// Hardly anyone who types a bare root trades more contracts than this at once.
const MOST_CONTRACTS: f64 = 20.0;

pub fn identify(parsed: &Parsed, legs: &mut [Leg]) {
    let has_futures = legs.iter().any(|leg| leg.fill.class == Class::Future);
    let mut groups = by_symbol(legs);
    let is_alone = groups.len() == 1;
    for legs in groups.values_mut() {
        let row = legs[0].row;
        let stated = parsed.class(row).or(parsed.profile.class);
        if legs[0].fill.class == Class::Share {
            identify_plain_symbol(legs, stated, has_futures, is_alone);
        }
        let says_lots = parsed.profile.class == Some(Class::Cfd)
            || parsed.header_has(parsed.size_role(), "lot")
            || key(parsed.text(row, parsed.size_role())).contains("lot");
        // Nobody buys half a euro.
        let is_pair = legs[0].instrument.base.is_some_and(|base| base.is_national());
        let is_in_lots = is_pair
            && legs.iter().all(|leg| leg.fill.quantity <= 100.0)
            && legs.iter().any(|leg| leg.fill.quantity.fract() != 0.0);
        if let Some(lot) = legs[0].instrument.lot.filter(|_| says_lots || is_in_lots) {
            resize(legs, lot, Sizing::Assumed);
        }
    }
}

/// A symbol that looks like a share's may be a bare root, a contract that the table lacks, or a bond.
fn identify_plain_symbol(legs: &mut [&mut Leg], stated: Option<Class>, has_futures: bool, is_alone: bool) {
    let first = &legs[0];
    let price = first.fill.price.unwrap_or(f64::NAN);
    let bare_root = Instrument::future_at(&first.fill.symbol, price).filter(|_| stated.is_none_or(Class::is_margined));
    let is_contracts = legs.iter().all(|leg| leg.fill.quantity.fract() == 0.0 && leg.fill.quantity <= MOST_CONTRACTS);
    let is_among_futures = stated == Some(Class::Future) || (stated.is_none() && has_futures && is_contracts);
    match (bare_root, stated) {
        (Some(future), _) if is_among_futures || price > HIGHEST_USUAL_SHARE_PRICE => {
            let instrument = Arc::new(Instrument::of_future(future));
            for leg in legs.iter_mut() {
                leg.fill.class = Class::Future;
                leg.fill.currency = Some(future.currency);
                leg.instrument = instrument.clone();
            }
            resize(legs, future.multiplier, Sizing::Assumed);
        }
        // Colgate or crude oil: nothing but the file's own money can tell.
        (Some(_), None) if is_alone && is_contracts => resize(legs, 1.0, Sizing::Unknown),
        (None, None) if is_among_futures && first.instrument.has_month_code => {
            reclass(legs, Class::Future, 1.0, Sizing::Unknown);
        }
        (_, Some(class @ (Class::Future | Class::Cfd))) => reclass(legs, class, 1.0, Sizing::Unknown),
        // Its price is a percentage of its face value.
        (_, Some(Class::Bond)) => reclass(legs, Class::Bond, 0.01, Sizing::Assumed),
        (_, Some(Class::Option)) => reclass(legs, Class::Option, 100.0, Sizing::Assumed),
        (_, Some(Class::Crypto)) => reclass(legs, Class::Crypto, 1.0, Sizing::Assumed),
        _ => {}
    }
}

fn reclass(legs: &mut [&mut Leg], class: Class, multiplier: f64, sizing: Sizing) {
    for leg in legs.iter_mut() {
        leg.fill.class = class;
    }
    resize(legs, multiplier, sizing);
}

/// Changes no multiplier that the file states.
fn resize(legs: &mut [&mut Leg], multiplier: f64, sizing: Sizing) {
    for leg in legs.iter_mut().filter(|leg| leg.sizing != Sizing::Shown && !leg.is_price_derived) {
        leg.fill.multiplier = multiplier;
        leg.sizing = sizing;
    }
}

/// The size that a contract might have, if one is within 4% of `ratio`.
pub fn round_size(ratio: f64) -> Option<f64> {
    let exponent = ratio.log10().floor() as i32;
    // Dividing gives the float nearest to 0.01, as multiplying by 10⁻² need not.
    let scaled = |size: f64| if exponent < 0 { size / 10f64.powi(-exponent) } else { size * 10f64.powi(exponent) };
    let sizes = [1.0, 1.25, 1.5, 2.0, 2.5, 3.0, 3.75, 4.0, 5.0, 6.25, 7.5, 10.0].map(scaled);
    sizes.into_iter().find(|size| (ratio / size - 1.0).abs() < 0.04)
}

/// The middle one; `None` of none.
pub fn typical(values: impl Iterator<Item = f64>) -> Option<f64> {
    upper_median(values.filter(|value| value.is_finite()))
}

/// Half the last place of a number as it was written, taking at least two decimals.
pub fn rounding_of(number: f64) -> f64 {
    let mut place = 0.01;
    while place > 1e-9 && ((number / place).round() - number / place).abs() > 1e-4 {
        place /= 10.0;
    }
    place / 2.0
}
