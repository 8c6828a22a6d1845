//! The table of round trips. Its cells are made on demand, since a record can have 100,000 rows.

mod card;

use serde::{Deserialize, Serialize};

pub use self::card::{Standing, TradeCard, as_of, kept_plan, plan_of, r_multiple, written_r};
use self::card::{note_of, time_held, written_duration};
pub use super::account::short_result as short_money;
use super::{Cell, Table, Titled};
use crate::{
    journal::Plans,
    market::{Note, Notebook, SECOND, described, format},
    review::{Real, Record, Review, RoundTrip},
};

described! {
    #[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
    #[serde(rename_all = "snake_case")]
    pub enum TripColumn(title: &'static str, meaning: &'static str) {
        Side("Side", "Long or short."),
        #[default]
        Opened("Opened", "The time of its first fill."),
        Closed("Closed", "The time of the fill that left it flat."),
        Quantity("Quantity", "The largest holding."),
        Entry("Entry", "The average opening price."),
        Exit("Exit", "The average closing price; the last close for what is still open."),
        Net("Net", "The return after costs."),
        Profit("P&L", "The profit in money, after costs."),
        Tags("Tags", "Your tags, separated by commas."),
        Note("Note", "Your note."),
        Bars("Bars", "The bars that it was held."),
        Hit("Had room", "1 if the entry had room to earn the minimum return before the drawdown stopped it."),
        Timing("Timing", "1 at the opening of the nearest optimal position, falling to 0 one position's length away."),
        Capture("Entry quality", "What the entry could have earned, over what the nearest optimal position did."),
        Reward("Reward", "The entry quality of an entry that had room; otherwise, how far its potential fell short of the minimum."),
        Worst("Worst", "The furthest move against the first price while it was held."),
        Best("Best", "The furthest move in its favour from the first price while it was held."),
        Kept("Kept", "The share of the best move that the exit kept."),
        Breach("Breach", "Whether it was held past the maximum drawdown, on a close or only within a bar."),
        Gross("Gross", "The profit in money, before costs."),
        Account("Account", "The account that it was traded in."),
        Held("Held", "The time from its first fill to its last."),
        Points("Points", "The move in its favour from the average entry to the average exit."),
        R("R", "The profit over what reaching the planned stop would have lost. Select the trade to set its stop."),
    }
}

impl TripColumn {
    pub fn is_figure(self) -> bool {
        !matches!(
            self,
            Self::Side | Self::Opened | Self::Closed | Self::Tags | Self::Note | Self::Breach | Self::Account
        )
    }

    /// Whether it tells how much was at stake, or in which account.
    pub fn is_private(self) -> bool {
        matches!(self, Self::Quantity | Self::Profit | Self::Gross | Self::Account)
    }

    /// Whether it needs bars that came after the trade.
    pub fn is_hindsight(self) -> bool {
        matches!(self, Self::Hit | Self::Timing | Self::Capture | Self::Reward)
    }

    fn written(self, number: f64, decimals: usize) -> String {
        match self {
            Self::Quantity => format::quantity(number),
            Self::Entry | Self::Exit => format::grouped(number, decimals),
            Self::Net | Self::Worst | Self::Best => format::signed(format::percent(number)),
            Self::Profit | Self::Gross => format::signed(format::money(number)),
            Self::Bars | Self::Hit => format::grouped(number, 0),
            Self::Held => written_duration((number * SECOND as f64) as i64),
            Self::Points => format::signed(format::grouped(number, decimals)),
            Self::R => format::signed(format::grouped(number, 1)),
            Self::Kept => format::share(number),
            _ => format::grouped(number, 2),
        }
    }
}

/// A review's round trips with the user's notes.
#[derive(Clone, Copy)]
pub struct Trips<'a> {
    review: &'a Review,
    pub record: &'a Record,
    real: &'a Real,
    notebook: &'a Notebook,
    plans: Option<&'a Plans>,
}

impl<'a> Trips<'a> {
    pub fn of(review: &'a Review, notebook: &'a Notebook) -> Option<Self> {
        review.traded().map(|(record, real)| Self { review, record, real, notebook, plans: None })
    }

    /// With the planned stops, which give results in R.
    pub fn planned(self, plans: &'a Plans) -> Self {
        Self { plans: Some(plans), ..self }
    }

    pub fn note(&self, trip: usize) -> Option<Note> {
        note_of(self.record, &self.record.trips[trip], self.notebook)
    }

    pub fn tags(&self, trip: &RoundTrip) -> Vec<String> {
        note_of(self.record, trip, self.notebook).map(|note| note.tag_list()).unwrap_or_default()
    }

    /// The value of a figure, and the sort order of a time.
    fn number(&self, index: usize, column: TripColumn) -> Option<f64> {
        let (trip, outcome) = (&self.record.trips[index], self.review.outcome(index));
        let score = |score: usize| outcome.scores.map(|scores| scores.values()[score]);
        match column {
            TripColumn::Opened => Some(trip.entry_fill as f64),
            TripColumn::Closed => Some(trip.exit_fill.map_or(f64::INFINITY, |fill| fill as f64)),
            TripColumn::Quantity => Some(trip.largest),
            TripColumn::Entry => Some(trip.open_price),
            TripColumn::Exit => Some(trip.close_price),
            TripColumn::Net => Some(outcome.net_return),
            TripColumn::Profit => Some(outcome.net_profit),
            TripColumn::Gross => Some(outcome.gross_profit),
            TripColumn::Bars => Some(trip.bars_held() as f64),
            TripColumn::Hit => score(0),
            TripColumn::Timing => score(1),
            TripColumn::Capture => score(2),
            TripColumn::Reward => score(3),
            TripColumn::Worst => Some(outcome.worst),
            TripColumn::Best => Some(outcome.best),
            TripColumn::Kept => outcome.kept,
            TripColumn::Held => time_held(self.record, trip).map(|nanos| nanos as f64 / SECOND as f64),
            TripColumn::Points => Some(trip.side.sign() * (trip.close_price - trip.open_price)),
            TripColumn::R => r_multiple(self.record, trip, plan_of(self.record, trip, self.plans?), outcome.net_profit),
            TripColumn::Side | TripColumn::Tags | TripColumn::Note | TripColumn::Breach | TripColumn::Account => None,
        }
    }

    fn dated(&self, column: TripColumn, entry: usize, exit: Option<usize>) -> Cell {
        let fill = if column == TripColumn::Opened { Some(entry) } else { exit };
        Cell::text(fill.map_or("still open".into(), |fill| self.record.placed.label(fill)))
    }

    fn figure(&self, column: TripColumn, number: Option<f64>) -> Cell {
        let cell = Cell::figure(number, |number| column.written(number, self.review.study.price_decimals()));
        match (column, number) {
            (TripColumn::Profit, Some(amount)) => Cell::money(amount),
            (TripColumn::Gross, Some(amount)) => Cell { tone: cell.tone, ..Cell::money(amount) },
            (TripColumn::Net | TripColumn::Points | TripColumn::R, Some(amount)) => {
                Cell { tone: super::Tone::of_amount(amount), ..cell }
            }
            (TripColumn::Held | TripColumn::R, None) => Cell { text: String::new(), ..cell },
            (TripColumn::Kept, None) => cell.hinted("Undefined: the price never moved in its favour."),
            (_, None) => {
                cell.hinted("Undefined: the entry lies before the range, or the data ends before it is decided.")
            }
            _ => cell,
        }
    }

    pub fn cell(&self, index: usize, column: TripColumn) -> Cell {
        let trip = &self.record.trips[index];
        match column {
            TripColumn::Side => Cell::side(trip.side),
            TripColumn::Opened | TripColumn::Closed => self.dated(column, trip.entry_fill, trip.exit_fill),
            TripColumn::Tags => Cell::text(self.note(index).unwrap_or_default().tags),
            TripColumn::Note => Cell::text(self.note(index).unwrap_or_default().text),
            TripColumn::Breach => Cell::text(self.review.outcome(index).breach.title()),
            TripColumn::Account => Cell::text(&*self.record.fill(trip.first_fill).account),
            _ => self.figure(column, self.number(index, column)),
        }
    }

    /// A cell of one of a round trip's positions; empty where the column is about whole round trips.
    pub fn position_cell(&self, index: usize, column: TripColumn) -> Cell {
        let (position, lot) = (&self.real.performance.positions[index], &self.record.lots[index]);
        let number = match column {
            TripColumn::Opened | TripColumn::Closed => return self.dated(column, lot.opened_by, lot.closed_by),
            TripColumn::Quantity => position.quantity,
            TripColumn::Entry => position.open_price,
            TripColumn::Exit => position.close_price,
            TripColumn::Net => position.net_return(),
            TripColumn::Profit => position.net_profit(),
            TripColumn::Gross => position.gross_profit(),
            TripColumn::Bars => (position.close_bar - position.open_bar) as f64,
            _ => return Cell::default(),
        };
        self.figure(column, Some(number))
    }

    /// The round trips that hold each word of `filter`, sorted. Undefined figures come last either way.
    pub fn arranged(&self, filter: &str, column: TripColumn, is_descending: bool) -> Vec<usize> {
        use TripColumn::{Account, Breach, Closed, Note, Opened, Side, Tags};
        let words: Vec<String> = filter.split_whitespace().map(str::to_lowercase).collect();
        let holds_words = |trip: &usize| {
            let result = match super::Tone::of_amount(self.review.outcome(*trip).net_return) {
                super::Tone::Good => "win",
                super::Tone::Bad => "loss",
                _ => "",
            };
            let texts = [Side, Opened, Closed, Tags, Note, Breach, Account]
                .map(|column| self.cell(*trip, column).text.to_lowercase());
            words.iter().all(|word| word == result || texts.iter().any(|text| text.contains(word)))
        };
        let mut trips: Vec<usize> =
            (0..self.record.trips.len()).filter(|trip| words.is_empty() || holds_words(trip)).collect();
        if column.is_figure() || matches!(column, Opened | Closed) {
            let key = |trip: usize| {
                self.number(trip, column).map_or(f64::INFINITY, |number| if is_descending { -number } else { number })
            };
            let mut keyed: Vec<(f64, usize)> = trips.iter().map(|trip| (key(*trip), *trip)).collect();
            keyed.sort_by(|a, b| a.0.total_cmp(&b.0));
            trips = keyed.into_iter().map(|(_, trip)| trip).collect();
        } else {
            trips.sort_by_cached_key(|trip| self.cell(*trip, column).text.to_lowercase());
            if is_descending {
                trips.reverse();
            }
            trips.sort_by_cached_key(|trip| self.cell(*trip, column).text.is_empty());
        }
        trips
    }

    pub fn table(&self, trips: impl IntoIterator<Item = usize>, columns: &[TripColumn]) -> Table {
        let row = |trip| columns.iter().map(|column| self.cell(trip, *column)).collect();
        Table::new("Round trips", columns.iter().map(|column| column.title()), trips.into_iter().map(row))
    }
}
