//! First-in-first-out matching of fills, each within its own account.

use std::collections::{HashMap, VecDeque};

use crate::market::{DateRange, Effect, Execution, Fix, Notice, Place, Series, Side, TOLERANCE, format};

/// A remainder this small beside the quantities that left it is rounding: 0.3 − 0.1 − 0.2 is flat.
const DUST: f64 = 1e-14;

/// A quantity opened by one fill and closed by another, or still held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lot {
    pub opened_by: usize,
    pub closed_by: Option<usize>,
    pub quantity: f64,
    pub trip: usize,
}

/// A round trip's size, from flat to flat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Holding {
    pub first_fill: usize,
    pub largest: f64,
    /// The largest holding at its opening prices, in money.
    pub stake: f64,
}

/// Fills, and the lots and round trips that they make.
#[derive(Debug, Default)]
pub struct Ledger {
    pub fills: Vec<Execution>,
    /// In the order they closed; those still held come last.
    pub lots: Vec<Lot>,
    pub trips: Vec<Holding>,
    pub notices: Vec<Notice>,
    /// The strategy that made the fills, if no person did.
    pub strategy: Option<String>,
    /// The policy's cost, where a strategy paid that. Its fees cannot tell until something has closed.
    pub stated_cost: Option<f64>,
}

/// What one account holds on one side. Only fills marked as openings can make it hold both sides at once.
#[derive(Default)]
struct Book {
    /// Held before the first fill, at an unknown price. Being the oldest, it is closed first.
    inherited: f64,
    lots: VecDeque<Lot>,
    held: f64,
    stake: f64,
    /// All that the round trip has opened, which sets the scale of rounding.
    turnover: f64,
    /// Its closing fills so far, each of which may have added a rounding error.
    closings: f64,
}

impl Ledger {
    /// `opening_holding` is what the first fill's account held before it; negative for a short.
    pub fn new(fills: Vec<Execution>, opening_holding: f64) -> Self {
        let mut ledger = Self::default();
        let mut accounts: HashMap<&str, [Book; 2]> = HashMap::new();
        if let Some(first) = fills.first() {
            let side = if opening_holding < 0.0 { Side::Short } else { Side::Long };
            let in_adjusted_shares = opening_holding.abs() * first.quantity / first.fill.quantity;
            accounts.entry(&first.fill.account).or_default()[side as usize].inherited = in_adjusted_shares;
        }
        let mut unmatched = Vec::new();
        for (index, execution) in fills.iter().enumerate() {
            let (books, fill) = (accounts.entry(&execution.fill.account).or_default(), &execution.fill);
            let left = match fill.effect {
                Some(Effect::Open) => execution.quantity,
                _ => ledger.close(&mut books[fill.side.opposite() as usize], &fills, index),
            };
            match fill.effect {
                _ if left == 0.0 => {}
                Some(Effect::Close) => unmatched.push(execution),
                _ => ledger.open(&mut books[fill.side as usize], execution, index, left),
            }
        }
        if let Some(first) = unmatched.first() {
            ledger.notices.push(Notice::warning(format!(
                "Left out of the figures: {} with no earlier opening in the export (the first on {}). A longer export would include the opening.",
                format::counted(unmatched.len(), "closing fill"),
                first.label()
            )));
        }
        if opening_holding != 0.0 {
            ledger.notices.push(Notice::remark(format!(
                "The opening holding of {} has no known price, so the fills that close it are left out.",
                format::quantity(opening_holding)
            )));
        } else if let Some(first) =
            fills.first().filter(|first| first.fill.side == Side::Short && first.fill.effect.is_none())
        {
            let short =
                accounts[&*first.fill.account][Side::Short as usize].held * first.fill.quantity / first.quantity;
            if short > 0.0 {
                let text = "The trades start with a sale and end short. If that sale was of shares already held, they are no short.";
                ledger.notices.push(Notice::warning(text).with([Fix::OpeningHolding(format::rounded(short, 12))]));
            }
        }
        let mut held: Vec<Lot> = accounts.into_values().flatten().flat_map(|book| book.lots).collect();
        held.sort_by_key(|lot| lot.opened_by);
        ledger.lots.append(&mut held);
        Self { fills, ..ledger }
    }

    /// Closes what the fill can, and returns the rest of its quantity.
    fn close(&mut self, book: &mut Book, fills: &[Execution], index: usize) -> f64 {
        let mut left = fills[index].quantity;
        let dust = (DUST + f64::EPSILON * book.closings) * (left + book.turnover + book.inherited);
        book.closings += 1.0;
        let less = |quantity: f64, taken: f64| if quantity - taken > dust { quantity - taken } else { 0.0 };
        if book.inherited > 0.0 {
            (left, book.inherited) = (less(left, book.inherited), less(book.inherited, left));
        }
        while let Some(lot) = book.lots.front_mut().filter(|_| left > 0.0) {
            // A whole fill has the quantity as written, which a remainder has only to within rounding.
            let is_whole_fill = left == fills[index].quantity && left - lot.quantity <= dust;
            let quantity = if is_whole_fill { left } else { left.min(lot.quantity) };
            self.lots.push(Lot { closed_by: Some(index), quantity, ..*lot });
            book.held -= quantity;
            book.stake -= value(&fills[lot.opened_by], quantity);
            (left, lot.quantity) = (less(left, quantity), less(lot.quantity, quantity));
            book.lots.pop_front_if(|lot| lot.quantity == 0.0);
        }
        if book.lots.is_empty() {
            (book.held, book.stake, book.turnover) = (0.0, 0.0, 0.0);
            book.closings *= f64::from(book.inherited > 0.0);
        }
        left
    }

    fn open(&mut self, book: &mut Book, fill: &Execution, index: usize, quantity: f64) {
        let trip = book.lots.front().map_or(self.trips.len(), |lot| lot.trip);
        if trip == self.trips.len() {
            self.trips.push(Holding { first_fill: index, largest: 0.0, stake: 0.0 });
        }
        book.lots.push_back(Lot { opened_by: index, closed_by: None, quantity, trip });
        book.held += quantity;
        book.turnover += quantity;
        book.stake += value(fill, quantity);
        let holding = &mut self.trips[trip];
        if book.held > holding.largest * (1.0 + TOLERANCE) {
            (holding.largest, holding.stake) = (book.held, book.stake);
        }
    }

    /// The dates worth reviewing; `None` if no fill lies within the series.
    pub fn dates(&self, series: &Series) -> Option<DateRange> {
        let is_held = |lot: &Lot| lot.closed_by.is_none_or(|fill| self.fills[fill].place == Place::After);
        DateRange::around(series, &self.fills, self.lots.iter().any(is_held))
    }

    pub fn has_fees(&self) -> bool {
        self.fills.iter().any(|execution| execution.fill.fee.is_some())
    }
}

fn value(fill: &Execution, quantity: f64) -> f64 {
    if fill.price.is_nan() { 0.0 } else { quantity * fill.price * fill.fill.multiplier }
}
