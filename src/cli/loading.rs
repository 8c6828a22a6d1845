//! From a command's arguments to a study and its rules.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{Stop, args::Shared};
use crate::{
    import::{self, Importer, Inputs, PriceFile, TradeFile},
    market::{DateRange, Notice, Rules},
    progress::Timings,
    review::{Ledger, Study},
    workspace::Home,
};

pub struct Loaded {
    pub inputs: Inputs,
    pub importer: Importer,
    pub prices: Option<PriceFile>,
    pub trades: Vec<Arc<TradeFile>>,
}

impl Loaded {
    pub fn read(prices: Option<&Path>, trades: &[PathBuf], shared: &Shared, timings: &Timings) -> Result<Self, Stop> {
        let inputs = shared.import.inputs(prices, trades);
        timings.time("read", || {
            let importer = Home::of_user().importer()?;
            let prices = inputs.prices.as_ref().map(|source| importer.prices(source)).transpose()?;
            let trades =
                inputs.trades.iter().map(|source| importer.trades(source).map(Arc::new)).collect::<Result<_, _>>()?;
            Ok(Self { inputs, importer, prices, trades })
        })
    }

    /// The files that no export may replace.
    pub fn paths(&self) -> Vec<PathBuf> {
        self.inputs.sources().filter_map(|source| source.origin.path().cloned()).collect()
    }

    /// The study of the prices with some of the trade files, and what there is to say about reading them.
    pub fn study(
        &self,
        trades: &[Arc<TradeFile>],
        shared: &Shared,
        timings: &Timings,
    ) -> Result<(Arc<Study>, Vec<Notice>), Stop> {
        let prices =
            self.prices.as_ref().ok_or_else(|| Stop::BadUsage("This command needs a file of prices.".into()))?;
        let adjustments = &self.inputs.adjustments;
        let paired = timings.time("read", || import::pair(prices, trades, adjustments))?;
        let (fills, dates) = (paired.fills.transpose()?, DateRange { from: shared.policy.from, to: shared.policy.to });
        let study = match fills {
            None => Study::new(paired.series, dates, None),
            Some(fills) => timings.time("match", || {
                Study::new(paired.series, dates, Some(Arc::new(Ledger::new(fills, adjustments.opening_holding))))
            }),
        };
        Ok((Arc::new(study?), paired.notices))
    }
}

/// The preset or the fit, under whatever was stated outright.
pub fn rules(study: Option<&Study>, shared: &Shared) -> Result<Rules, Stop> {
    let policy = &shared.policy;
    let base = match (policy.preset.as_slice(), policy.fit) {
        ([], false) => Rules::default(),
        ([], true) => study.map_or(Rules::default(), |study| study.fitted(Rules::default())),
        ([preset], false) => preset.applied(Rules::default()),
        _ => {
            return Err(Stop::BadUsage(
                "Give one --preset, or --fit. To compare several policies, use side-by-side.".into(),
            ));
        }
    };
    Ok(policy.stated_over(base))
}
