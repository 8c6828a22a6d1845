//! Matches fills first in, first out, each within its own account and contract, unless their file pairs them.

use std::collections::{BTreeMap, VecDeque};

use super::{AdjustedFill, Caveat};
use crate::market::{
    BySide, Class, Currency, Effect, Fill, HOUR, InstrumentSettings, Side, TOLERANCE, WallTime, calendar::Market,
    format,
};

/// A remainder this small beside the quantities that left it is rounding: 0.3 − 0.1 − 0.2 is flat.
const DUST: f64 = 1e-14;

const MOST_LOTS_SEARCHED: usize = 1000;

/// A quantity opened by one fill and closed by another, or still held.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Lot {
    pub opened_by: usize,
    pub closed_by: Option<usize>,
    pub quantity: f64,
    pub trip: usize,
}

/// A round trip, from flat to flat.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Trip {
    pub first_fill: usize,
    /// The fill that left it flat.
    pub last_fill: Option<usize>,
    /// The largest holding, and the fill that reached it.
    pub largest: f64,
    pub peak_fill: usize,
}

/// One instrument's fills, and the lots and round trips that they make.
#[derive(Clone, Debug, Default)]
pub struct Ledger {
    pub fills: Vec<AdjustedFill>,
    /// In the order they closed; those still held come last.
    pub lots: Vec<Lot>,
    /// In the order they opened.
    pub trips: Vec<Trip>,
    pub caveats: Vec<Caveat>,
}

/// What one account holds on one side. Only fills marked as openings can make it hold both sides at once.
#[derive(Default)]
struct Book {
    /// Held before the first fill, at an unknown price. Being the oldest, it is closed first.
    inherited: f64,
    lots: VecDeque<Lot>,
    held: f64,
    /// All that the round trip has opened, which sets the scale of rounding.
    turnover: f64,
    /// Its closing fills so far, each of which may have added a rounding error.
    closings: f64,
}

impl Book {
    /// A file that lists round trips says which lot each exit closes.
    fn put_paired_lot_first(&mut self, fills: &[AdjustedFill], closing: &Fill) {
        if closing.entry_price.is_none() {
            return;
        }
        let is_its_entry = |lot: &Lot| fills[lot.opened_by].fill.price == closing.entry_price;
        let is_whole_entry = |lot: &Lot| is_its_entry(lot) && fills[lot.opened_by].fill.quantity == closing.quantity;
        let oldest = || self.lots.iter().take(MOST_LOTS_SEARCHED);
        if let Some(place) = oldest().position(is_whole_entry).or_else(|| oldest().position(is_its_entry))
            && let Some(lot) = self.lots.remove(place)
        {
            self.lots.push_front(lot);
        }
    }
}

/// Times with no zone are taken for the market's own, unless one lies in its weekend: they are then some other
/// country's, and their dates are the best that is known.
pub fn market_of(first: &Fill, mut unmarked_times: impl Iterator<Item = WallTime>) -> Market {
    let market = Market::of_fill(first);
    let is_in_weekend = |time: WallTime| {
        time.weekday() == WallTime::SATURDAY || (time.weekday() == WallTime::FRIDAY && time.time_of_day() > 17 * HOUR)
    };
    if market == Market::AmericanFutures && unmarked_times.any(is_in_weekend) { Market::Unknown } else { market }
}

/// The account and, among the contracts of one future, the contract.
fn book_of(fill: &Fill) -> (&str, &str) {
    (&fill.account, if fill.class == Class::Future { &fill.symbol } else { &fill.symbol[..0] })
}

impl Ledger {
    /// `fills` are in order of time.
    pub fn new(fills: Vec<Fill>, settings: &InstrumentSettings) -> Self {
        let unmarked = fills.iter().filter(|fill| fill.has_clock && fill.offset.is_none()).map(|fill| fill.time);
        let market = fills.first().map(|first| market_of(first, unmarked)).unwrap_or_default();
        Self::of_adjusted(fills.into_iter().map(|fill| AdjustedFill::new(fill, settings, market)).collect(), settings)
    }

    /// The same for fills that `settings` have been applied to.
    pub fn of_adjusted(fills: Vec<AdjustedFill>, settings: &InstrumentSettings) -> Self {
        let mut ledger = Self { lots: Vec::with_capacity(fills.len() / 2 + 1), ..Self::default() };
        let Some(first) = fills.first() else { return ledger };

        let mut accounts: BTreeMap<(&str, &str), BySide<Book>> = BTreeMap::new();
        let inherited_side = if settings.opening_holding < 0.0 { Side::Short } else { Side::Long };
        for (book, quantity) in share_out(&fills, inherited_side, settings.opening_holding.abs() * first.split_ratio())
        {
            accounts.entry(book).or_default()[inherited_side].inherited += quantity;
        }

        let mut unmatched = Vec::new();
        for (index, AdjustedFill { fill, quantity, .. }) in fills.iter().enumerate() {
            let books = accounts.entry(book_of(fill)).or_default();
            let left = if fill.effect == Some(Effect::Open) {
                *quantity
            } else {
                let book = &mut books[fill.side.opposite()];
                book.put_paired_lot_first(&fills, fill);
                ledger.close(book, index, *quantity)
            };
            match fill.effect {
                _ if left == 0.0 => {}
                Some(Effect::Close) => unmatched.push((index, -fill.side.sign() * left)),
                _ => ledger.open(&mut books[fill.side], index, left),
            }
        }

        if let Some(&(first_fill, _)) = unmatched.first() {
            let missing = unmatched.iter().map(|(_, left)| left).sum::<f64>() / first.split_ratio();
            let quantity = format::rounded(settings.opening_holding + missing, 12);
            ledger.caveats.push(Caveat::UnmatchedClosings { count: unmatched.len(), first_fill, quantity });
        }
        let short = accounts[&book_of(&first.fill)].short.held / first.split_ratio();
        if settings.opening_holding != 0.0 {
            ledger.caveats.push(Caveat::OpeningHolding { quantity: settings.opening_holding });
        } else if first.fill.side == Side::Short && first.fill.effect.is_none() && short > 0.0 {
            ledger.caveats.push(Caveat::EndsShort { quantity: format::rounded(short, 12) });
        }

        let books = accounts.into_values().flat_map(|books| [books.long, books.short]);
        let mut still_held: Vec<Lot> = books.flat_map(|book| book.lots).collect();
        still_held.sort_by_key(|lot| lot.opened_by);
        ledger.lots.append(&mut still_held);
        Self { fills, ..ledger }
    }

    /// Closes what a fill can, and returns the rest of its quantity.
    fn close(&mut self, book: &mut Book, fill: usize, quantity: f64) -> f64 {
        let dust = (DUST + f64::EPSILON * book.closings) * (quantity + book.turnover + book.inherited);
        let less = |quantity: f64, taken: f64| if quantity - taken > dust { quantity - taken } else { 0.0 };
        book.closings += 1.0;
        let mut left = quantity;
        if book.inherited > 0.0 {
            left = less(quantity, book.inherited);
            book.inherited = less(book.inherited, quantity);
        }
        while left > 0.0
            && let Some(lot) = book.lots.front_mut()
        {
            // A whole fill has the quantity as written, which a remainder has only to within rounding.
            let is_whole_fill = left == quantity && left - lot.quantity <= dust;
            let taken = if is_whole_fill { left } else { left.min(lot.quantity) };
            let trip = lot.trip;
            self.lots.push(Lot { closed_by: Some(fill), quantity: taken, ..*lot });
            book.held -= taken;
            left = less(left, taken);
            lot.quantity = less(lot.quantity, taken);
            book.lots.pop_front_if(|lot| lot.quantity == 0.0);
            if book.lots.is_empty() {
                self.trips[trip].last_fill = Some(fill);
            }
        }
        if book.lots.is_empty() {
            book.held = 0.0;
            book.turnover = 0.0;
            if book.inherited == 0.0 {
                book.closings = 0.0;
            }
        }
        left
    }

    fn open(&mut self, book: &mut Book, fill: usize, quantity: f64) {
        let trip = match book.lots.front() {
            Some(oldest) => oldest.trip,
            None => {
                self.trips.push(Trip { first_fill: fill, last_fill: None, largest: 0.0, peak_fill: fill });
                self.trips.len() - 1
            }
        };
        book.lots.push_back(Lot { opened_by: fill, closed_by: None, quantity, trip });
        book.held += quantity;
        book.turnover += quantity;
        let trip = &mut self.trips[trip];
        if book.held > trip.largest * (1.0 + TOLERANCE) {
            trip.largest = book.held;
            trip.peak_fill = fill;
        }
    }

    pub fn has_fees(&self) -> bool {
        self.fills.iter().any(|adjusted| adjusted.fill.fee.is_some())
    }

    /// The symbol of its first fill.
    pub fn symbol(&self) -> &str {
        self.fills.first().map_or("", |first| &first.fill.symbol)
    }

    /// That of its profits.
    pub fn currency(&self) -> Option<Currency> {
        self.fills.first()?.fill.currency
    }

    /// For each round trip, its largest holding at its opening prices, in money.
    pub fn stakes(&self) -> Vec<f64> {
        let mut stakes = vec![0.0; self.trips.len()];
        for lot in &self.lots {
            let peak = self.trips[lot.trip].peak_fill;
            let opening = &self.fills[lot.opened_by];
            let is_held_at_peak = lot.opened_by <= peak && lot.closed_by.is_none_or(|fill| fill > peak);
            if is_held_at_peak && !opening.price.is_nan() {
                stakes[lot.trip] += lot.quantity * opening.price.abs() * opening.multiplier_until(opening.price);
            }
        }
        stakes
    }
}

/// An opening holding goes to the accounts that close more than they opened, as they come to need it. What is left goes
/// to the first of those, or else to the first fill's.
fn share_out(fills: &[AdjustedFill], side: Side, holding: f64) -> Vec<((&str, &str), f64)> {
    let mut held: BTreeMap<(&str, &str), f64> = BTreeMap::new();
    let mut shares = Vec::new();
    let mut left = holding;
    for own in fills {
        if left == 0.0 {
            break;
        }
        let held = held.entry(book_of(&own.fill)).or_default();
        *held += side.sign() * own.fill.side.sign() * own.quantity;
        if *held < -TOLERANCE * own.quantity {
            let share = left.min(-*held);
            shares.push((book_of(&own.fill), share));
            left -= share;
            *held = 0.0;
        }
    }
    let first = shares.first().map(|(book, _)| *book).or(fills.first().map(|first| book_of(&first.fill)));
    shares.extend(first.map(|book| (book, left)));
    shares
}
