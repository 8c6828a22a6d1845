//! The commands that need no prices: `fills` and `account`.

use std::path::{Path, PathBuf};

use super::{
    Stop, print,
    run::{MOST_ROWS, Run, finished},
};
use crate::{
    account::{Overview, PriceFolder},
    export::{self, Dataset},
    import, report,
};

impl Run<'_> {
    pub(super) fn fills(&mut self, trades: &[PathBuf], output: Option<&Path>) -> Result<(), Stop> {
        let opened = self.open(None, trades)?;
        let (mut fills, notices) = import::unpaired(&opened.trades, &opened.inputs.adjustments)?;
        let policy = &self.shared.policy;
        fills.retain(|fill| {
            policy.from.is_none_or(|from| fill.time.date() >= from) && policy.to.is_none_or(|to| fill.time.date() <= to)
        });
        print::notices(notices);
        self.write_dataset(Dataset::fills(&fills), output, &opened)
    }

    pub(super) fn account(&mut self, trades: &[PathBuf], prices: Option<&Path>) -> Result<(), Stop> {
        let opened = self.open(None, trades)?;
        let rules = self.rules(None)?;
        let folder = prices.map(|path| PriceFolder { path, importer: &opened.importer, rules });
        let mut overview = self.timings.time("match", || {
            finished(|progress| Overview::new(&opened.trades, &opened.inputs.adjustments, folder, progress))
        })?;
        let mismatches =
            overview.holdings.iter().filter_map(|holding| holding.reviewed.as_ref()?.as_ref().err().cloned());
        overview.notices = print::notices(overview.notices.iter().cloned().chain(mismatches));
        if self.shared.json {
            return Ok(print::json(&mut self.out, &export::overview_json(&overview))?);
        }
        print::table(&mut self.out, &report::overview_table(&overview), 0)?;
        let trips = || {
            overview.holdings.iter().flat_map(|holding| holding.record.trips.iter().map(move |trip| (holding, trip)))
        };
        Ok(print::table(&mut self.out, &report::account_trips_table(trips().take(MOST_ROWS)), trips().count())?)
    }
}
