//! What each round trip made, from its fills alone.

use chrono::NaiveDate;

use super::{AdjustedFill, Ledger, Lot};
use crate::market::{DateRange, Side};

/// A result this small beside its stake is the rounding of binary fractions: 10.10 and 10.30 average to 10.20.
const ROUNDING: f64 = 1e-13;

/// The sums over some closed lots. They are NaN where a fill has no price.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Realised {
    pub quantity: f64,
    /// The closing prices, each times its quantity.
    proceeds: f64,
    /// What they were worth at their opening prices.
    stake: f64,
    pub gross_profit: f64,
    pub fees: f64,
    /// The net profit over the round trip's largest holding, at these lots' average opening price.
    pub net_return: f64,
}

impl Realised {
    pub fn net_profit(&self) -> f64 {
        let net_profit = self.gross_profit - self.fees;
        if net_profit.abs() <= ROUNDING * self.stake { 0.0 } else { net_profit }
    }

    /// The average by quantity.
    pub fn close_price(&self) -> f64 {
        self.proceeds / self.quantity
    }
}

/// A round trip, as it stood at the end of some dates.
#[derive(Clone, Debug, PartialEq)]
pub struct TripResult {
    pub side: Side,
    pub first_fill: usize,
    /// `None` while it is open.
    pub last_fill: Option<usize>,
    pub largest: f64,
    /// The average by quantity.
    pub open_price: f64,
    /// Of the lots that closed within the dates; `None` if none did.
    pub realised: Option<Realised>,
    pub still_held: f64,
}

impl Ledger {
    /// The round trips that closed something within the dates or were held at their end, in the order they opened.
    pub fn results(&self, dates: DateRange) -> Vec<TripResult> {
        self.results_at(dates, |_| 1.0)
    }

    /// The same in another currency, at a rate for each fill.
    pub fn results_at(&self, dates: DateRange, rate: impl Fn(usize) -> f64) -> Vec<TripResult> {
        let date = |fill: usize| self.fills[fill].day;
        let has_happened = |fill: &usize| dates.to.is_none_or(|to| date(*fill) <= to);
        let mut results: Vec<TripResult> = Vec::with_capacity(self.trips.len());
        for trip in &self.trips {
            results.push(TripResult {
                side: self.fills[trip.first_fill].fill.side,
                first_fill: trip.first_fill,
                last_fill: trip.last_fill.filter(has_happened),
                largest: trip.largest,
                open_price: 0.0,
                realised: None,
                still_held: 0.0,
            });
        }
        let mut opened = vec![0.0; self.trips.len()];
        for lot in self.lots.iter().filter(|lot| has_happened(&lot.opened_by)) {
            let result = &mut results[lot.trip];
            opened[lot.trip] += lot.quantity;
            // A running mean, which leaves a single price exactly as it was written.
            result.open_price +=
                (self.fills[lot.opened_by].price - result.open_price) * (lot.quantity / opened[lot.trip]);
            match lot.closed_by.filter(has_happened) {
                None => result.still_held += lot.quantity,
                Some(fill) if dates.contains(date(fill)) => {
                    self.realise(lot, fill, &rate, result.realised.get_or_insert_default());
                }
                Some(_) => {}
            }
        }
        if dates.to.is_some() {
            let held = self.largest_sums(dates.to, |lot| Some(lot.quantity));
            for (result, largest) in results.iter_mut().zip(held) {
                result.largest = largest;
            }
        }
        for result in &mut results {
            if let Some(realised) = &mut result.realised {
                realised.net_return = realised.net_profit() / realised.stake * (realised.quantity / result.largest);
            }
        }
        results.retain(|result| result.realised.is_some() || result.still_held > 0.0);
        results
    }

    /// For each round trip, the most that an amount came to over the lots that it held at one time, up to a day.
    pub fn largest_sums(&self, until: Option<NaiveDate>, amount_of: impl Fn(&Lot) -> Option<f64>) -> Vec<f64> {
        let mut changes = changes_in_order(&self.lots, amount_of);
        changes.retain(|(fill, ..)| until.is_none_or(|until| self.fills[*fill].day <= until));
        let mut held = vec![0.0; self.trips.len()];
        let mut largest = vec![0.0_f64; self.trips.len()];
        for (_, trip, change) in changes {
            held[trip] += change;
            largest[trip] = largest[trip].max(held[trip]);
        }
        largest
    }

    /// The most that one round trip's lots would have lost at a stop, at any one time.
    pub fn largest_risk<'a>(&self, lots: impl IntoIterator<Item = &'a Lot>, stop: f64) -> f64 {
        let mut risk = 0.0;
        let mut largest = 0.0_f64;
        for (.., change) in changes_in_order(lots, |lot| Some(self.lot_risk(lot, stop))) {
            risk += change;
            largest = largest.max(risk);
        }
        largest
    }

    /// What a lot loses by closing at a stop, before fees. One that was opened beyond the stop risks nothing on it.
    pub fn lot_risk(&self, lot: &Lot, stop: f64) -> f64 {
        let opening = &self.fills[lot.opened_by];
        let distance = opening.fill.side.sign() * (opening.price - stop);
        lot.quantity * distance.max(0.0) * opening.multiplier_until(stop)
    }

    /// What a lot was worth at its opening price.
    pub fn lot_stake(&self, lot: &Lot) -> f64 {
        let opening = &self.fills[lot.opened_by];
        lot.quantity * opening.price.abs() * opening.multiplier_until(opening.price)
    }

    /// What a closed lot made before fees, and its share of the fees of both its fills, at a rate for each fill.
    pub fn lot_money(&self, lot: &Lot, closed_by: usize, rate: impl Fn(usize) -> f64) -> (f64, f64) {
        let (opening, closing) = (&self.fills[lot.opened_by], &self.fills[closed_by]);
        let (opening_rate, closing_rate) = (rate(lot.opened_by), rate(closed_by));
        let shared = |per_unit: fn(&AdjustedFill) -> f64| {
            lot.quantity * (per_unit(opening) * opening_rate + per_unit(closing) * closing_rate)
        };
        let rounding = shared(|adjusted| adjusted.fill.rounding / adjusted.quantity);
        let gain = lot.quantity * opening.gain_until(closing.price, opening_rate, closing_rate);
        (gain - rounding, shared(AdjustedFill::fee_per_unit))
    }

    fn realise(&self, lot: &Lot, closed_by: usize, rate: impl Fn(usize) -> f64, sums: &mut Realised) {
        let (opening, closing) = (&self.fills[lot.opened_by], &self.fills[closed_by]);
        let (gross_profit, fees) = self.lot_money(lot, closed_by, &rate);
        sums.stake +=
            lot.quantity * opening.multiplier_until(closing.price) * opening.price.abs() * rate(lot.opened_by);
        sums.quantity += lot.quantity;
        sums.proceeds += lot.quantity * closing.price;
        sums.gross_profit += gross_profit;
        sums.fees += fees;
    }
}

/// How an amount rises as each lot opens and falls as it closes: the fill, the round trip and the change.
fn changes_in_order<'a>(
    lots: impl IntoIterator<Item = &'a Lot>,
    amount_of: impl Fn(&Lot) -> Option<f64>,
) -> Vec<(usize, usize, f64)> {
    let mut changes = Vec::new();
    for lot in lots {
        if let Some(amount) = amount_of(lot) {
            changes.push((lot.opened_by, lot.trip, amount));
            changes.extend(lot.closed_by.map(|fill| (fill, lot.trip, -amount)));
        }
    }
    changes.sort_by_key(|(fill, ..)| *fill);
    changes
}
