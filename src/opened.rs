//! A review's files, read once, from which studies are made.

use std::{path::PathBuf, sync::Arc};

use crate::{
    import::{self, ImportError, Importer, Inputs, PriceFile, TradeFile},
    market::{DateRange, Notice},
    progress::Timings,
    review::{Ledger, Study},
};

pub struct Opened {
    pub inputs: Inputs,
    pub importer: Importer,
    prices: Option<PriceFile>,
    pub trades: Vec<Arc<TradeFile>>,
}

impl Opened {
    pub fn read(importer: Importer, inputs: Inputs) -> Result<Self, ImportError> {
        let (prices, trades): (_, Result<_, _>) = rayon::join(
            || inputs.prices.as_ref().map(|source| importer.prices(source)).transpose(),
            || inputs.trades.iter().map(|source| importer.trades(source).map(Arc::new)).collect(),
        );
        Ok(Self { prices: prices?, trades: trades?, inputs, importer })
    }

    /// The files that no export may replace.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.inputs.sources().filter_map(|source| source.origin.path().cloned()).collect()
    }

    /// The study of the prices with some of the trade files, and what there is to say about reading them.
    pub fn study(
        &self,
        trades: &[Arc<TradeFile>],
        dates: DateRange,
        timings: &Timings,
    ) -> Result<(Arc<Study>, Vec<Notice>), Notice> {
        let prices = self.prices.as_ref().ok_or_else(|| Notice::warning("A review needs a file of prices."))?;
        let adjustments = &self.inputs.adjustments;
        let paired = timings.time("read", || import::pair(prices, trades, adjustments))?;
        let study = match paired.fills.transpose()? {
            None => Study::new(paired.series, dates, None),
            Some(fills) => timings.time("match", || {
                Study::new(paired.series, dates, Some(Arc::new(Ledger::new(fills, adjustments.opening_holding))))
            }),
        };
        Ok((Arc::new(study?), paired.notices))
    }
}
