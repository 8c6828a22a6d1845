//! What the price chart shows, and which part of it.

use std::{collections::BTreeSet, ops::Range};

use serde::{Deserialize, Serialize};

use crate::{indicators::Wanted, market::described};

described! {
    #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, clap::ValueEnum)]
    #[serde(rename_all = "snake_case")]
    pub enum Layer(title: &'static str, meaning: &'static str) {
        Optimum("Optimal positions", "The best trades that the policy allowed."),
        Activity("Positive activity", "The bars from which a trade could earn the minimum before a breach. Grey is undecided: the data ends first."),
        Wash("Activity behind price", "The same windows, as a faint wash behind the price."),
        Extremes("Peaks and troughs", "Closes that were the highest or lowest of the look-back before them and the confirming bars after."),
        Trades("My trades", "Your entries and exits, at their fill prices."),
        WhatIf("What-if exits", "Your entries with exits by the policy's rule, as an equity curve and a column of metrics."),
        Peaks("Peak / trough", "The share of the look-back's bars that each bar sees below it (peak) and above it (trough)."),
        Sight("Lines of sight", "The earlier bars that the bar under the pointer sees. They also show while you hover over the peak / trough pane."),
        Rsi("RSI", "Wilder's relative strength index."),
        Equity("Equity", "The growth of each account from the left edge of the view, on a logarithmic scale."),
        Averages("Averages", "Simple moving averages of the close."),
        Volume("Volume", "The volume of each bar, where the file has it. Signed trades show it as order flow: bought above the line, sold below."),
    }
}

impl Layer {
    /// Whether it needs bars that came later.
    pub fn is_hindsight(self) -> bool {
        self <= Self::Extremes
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub enum Scale {
    #[default]
    Linear,
    Log,
    /// From the first visible close
    Percent,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pane {
    Price,
    Peaks,
    Rsi,
    Equity,
    Volume,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Look {
    pub layers: BTreeSet<Layer>,
    pub scale: Scale,
    /// The share of the height that each [`Pane`] takes when shown.
    pub heights: [f32; 5],
}

impl Default for Look {
    fn default() -> Self {
        use Layer::{Activity, Equity, Optimum, Peaks, Rsi, Trades};
        Self {
            layers: [Optimum, Activity, Trades, Peaks, Rsi, Equity].into(),
            scale: Scale::Linear,
            heights: [4.4, 0.9, 0.9, 1.2, 0.8],
        }
    }
}

impl Look {
    pub fn shows(&self, layer: Layer) -> bool {
        self.layers.contains(&layer)
    }

    pub fn wanted(&self) -> Wanted {
        let [rsi, sight, averages, extremes] =
            [Layer::Rsi, Layer::Peaks, Layer::Averages, Layer::Extremes].map(|layer| self.shows(layer));
        Wanted { rsi, sight, averages, extremes }
    }
}

/// The visible part of a series. Bar `i` has its centre at `i`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    pub left: f64,
    pub right: f64,
    /// The lowest and highest price, once the user has scaled that axis by hand.
    pub prices: Option<[f64; 2]>,
}

impl Viewport {
    const FEWEST_BARS: f64 = 4.0;

    /// Some bars, with `margin` times their span on either side.
    pub fn around(bars: Range<usize>, margin: f64) -> Self {
        let margin = (bars.len() as f64 * margin).max(0.5);
        Self { left: bars.start as f64 - 0.5 - margin, right: bars.end as f64 - 0.5 + margin, prices: None }
    }

    pub fn of(bars: Range<usize>) -> Self {
        Self::around(bars, 0.012)
    }

    pub fn span(self) -> f64 {
        self.right - self.left
    }

    /// The bars of a series of `count` that are at least partly in view; never none.
    pub fn bars(self, count: usize) -> Range<usize> {
        let start = ((self.left + 0.5).floor().max(0.0) as usize).min(count - 1);
        start..((self.right + 0.5).ceil() as usize).clamp(start + 1, count)
    }

    pub fn panned(self, bars: f64) -> Self {
        Self { left: self.left + bars, right: self.right + bars, ..self }
    }

    /// `anchor` stays where it is; a factor above 1 shows more bars.
    pub fn zoomed(self, anchor: f64, factor: f64, count: usize) -> Self {
        let factor =
            (self.span() * factor).clamp(Self::FEWEST_BARS.min(self.span()), Self::widest(count)) / self.span();
        Self { left: anchor + (self.left - anchor) * factor, right: anchor + (self.right - anchor) * factor, ..self }
    }

    fn widest(count: usize) -> f64 {
        (count as f64 * 1.25).max(count as f64 + 20.0)
    }

    /// Moved so that part of a series of `count` bars stays in view.
    pub fn kept_on(self, count: usize) -> Self {
        if !(1.0..=2.0 * Self::widest(count)).contains(&self.span()) {
            return Self::of(0..count);
        }
        let kept = (self.span() * 0.2).min(count as f64 / 2.0);
        self.panned(self.left.clamp(kept - 0.5 - self.span(), count as f64 - 0.5 - kept) - self.left)
    }
}
