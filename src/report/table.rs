//! A table of cells, each with its text for people and its number for files and for sorting.

use super::{Titled, written_metric, written_ratio};
use crate::{
    market::{Side, format},
    review::{Figure, Metric},
};

/// What a cell's colour says.
#[derive(Clone, Copy, Debug, Default, PartialEq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Tone {
    #[default]
    Plain,
    Muted,
    Good,
    Bad,
    Long,
    Short,
}

impl Tone {
    pub fn of_amount(amount: f64) -> Self {
        match amount {
            1e-12.. => Self::Good,
            ..-1e-12 => Self::Bad,
            _ => Self::Plain,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Cell {
    pub text: String,
    /// In full precision, for files and for sorting.
    pub number: Option<f64>,
    /// That of an amount of money, where it is named.
    #[serde(skip)]
    pub currency: Option<crate::market::Currency>,
    /// Numbers and their dashes are aligned to the right.
    pub is_figure: bool,
    pub tone: Tone,
    /// What it means, or why it is undefined.
    pub hint: Option<String>,
}

impl Cell {
    pub fn text(text: impl Into<String>) -> Self {
        Self { text: text.into(), ..Self::default() }
    }

    pub fn figure(number: impl Into<Option<f64>>, written: impl FnOnce(f64) -> String) -> Self {
        let number = number.into().filter(|number| number.is_finite());
        let tone = if number.is_some() { Tone::Plain } else { Tone::Muted };
        Self { text: number.map_or(format::DASH.into(), written), number, is_figure: true, tone, ..Self::default() }
    }

    pub fn count(count: usize) -> Self {
        Self::figure(count as f64, |count| format::grouped(count, 0))
    }

    /// With its sign, in the colour of a gain or a loss.
    pub fn result(amount: f64, written: fn(f64) -> String) -> Self {
        Self { tone: Tone::of_amount(amount), ..Self::figure(amount, |amount| format::signed(written(amount))) }
    }

    /// A result. It is a difference of larger sums, whose noise would reach a file's twelve digits: −7.69999999999.
    pub fn money(amount: f64) -> Self {
        Self::result((amount * 1e9).round() / 1e9, format::money)
    }

    pub fn decimal(number: impl Into<Option<f64>>, decimals: usize) -> Self {
        Self::figure(number, |number| format::grouped(number, decimals))
    }

    pub fn side(side: Side) -> Self {
        Self { tone: if side == Side::Long { Tone::Long } else { Tone::Short }, ..Self::text(side.title()) }
    }

    pub fn metric(metric: Metric, figure: Figure) -> Self {
        Self::figure(figure.ok(), |_| written_metric(metric, figure)).with_reason(figure)
    }

    pub fn ratio(metric: Metric, figure: Figure) -> Self {
        let cell = Self::figure(figure.ok(), |_| written_ratio(figure)).with_reason(figure);
        match figure.ok().and_then(|ratio| metric.is_good_ratio(ratio)) {
            Some(is_good) => Self { tone: if is_good { Tone::Good } else { Tone::Bad }, ..cell },
            None => cell,
        }
    }

    fn with_reason(self, figure: Figure) -> Self {
        Self { hint: figure.err().map(|reason| format!("Undefined: {}.", reason.title())), ..self }
    }

    /// Figures by their size and texts by the alphabet. What is undefined comes last either way.
    pub fn compare(&self, other: &Self, is_descending: bool) -> std::cmp::Ordering {
        let order = match self.number.zip(other.number) {
            Some((own, other)) => own.total_cmp(&other),
            None => self.text.to_lowercase().cmp(&other.text.to_lowercase()),
        };
        other.number.is_some().cmp(&self.number.is_some()).then(if is_descending { order.reverse() } else { order })
    }

    pub fn hinted(self, hint: impl Into<String>) -> Self {
        Self { hint: Some(hint.into()), ..self }
    }
}

#[derive(Clone, Debug, Default, PartialEq, serde::Serialize)]
pub struct Table {
    pub title: String,
    pub headers: Vec<String>,
    pub rows: Vec<Vec<Cell>>,
}

impl Table {
    pub fn new<H: ToString>(
        title: impl Into<String>,
        headers: impl IntoIterator<Item = H>,
        rows: impl IntoIterator<Item = Vec<Cell>>,
    ) -> Self {
        Self {
            title: title.into(),
            headers: headers.into_iter().map(|header| header.to_string()).collect(),
            rows: rows.into_iter().collect(),
        }
    }

    /// With each amount as a share of a stake, for a screen that hides money.
    pub fn as_shares_of(mut self, stake: f64) -> Self {
        for cell in self.rows.iter_mut().flatten() {
            if let Some(amount) = cell.number {
                let share = format::percent(amount / stake);
                cell.text = if cell.text.starts_with('+') { format::signed(share) } else { share };
                cell.number = Some(amount / stake);
            }
        }
        self
    }

    pub fn is_figure(&self, column: usize) -> bool {
        self.rows.first().is_some_and(|row| row[column].is_figure)
    }
}
