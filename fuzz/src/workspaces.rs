//! Any bytes as a workspace. One that opens must save again unchanged, and its settings must give a chart.

#![no_main]

use std::sync::{Arc, LazyLock};

use hindsight::{
    chart::{Focus, PriceChart, Subject, Viewport},
    import::{self, Origin, PriceFile, Source, TradeFile},
    indicators::Indicators,
    progress::Timings,
    review::{Ledger, Review, Study},
    workspace::Workspace,
};
use hindsight_fuzz::{IMPORTER, PAGE, written};

static SAMPLE: LazyLock<(PriceFile, [Arc<TradeFile>; 1])> = LazyLock::new(|| {
    let trades = IMPORTER.trades(&Source::new(Origin::SampleTrades)).unwrap();
    (IMPORTER.prices(&Source::new(Origin::SamplePrices)).unwrap(), [Arc::new(trades)])
});

/// On the sample, since the files that it names could be any.
fn draw(Workspace { document, view, .. }: &Workspace) -> Option<()> {
    let (adjustments, timings) = (&document.inputs.adjustments, &Timings::default());
    let paired = import::pair(&SAMPLE.0, &SAMPLE.1, adjustments).ok()?;
    let ledger =
        paired.fills.and_then(Result::ok).map(|fills| Arc::new(Ledger::new(fills, adjustments.opening_holding)));
    let study = Arc::new(Study::new(paired.series.clone(), document.dates, ledger).ok()?);
    let indicators = Indicators::new(paired.series, document.periods, document.look.wanted(), None, timings);
    let viewport = view.viewport.unwrap_or(Viewport::of(study.range.clone()));
    let subject = &Subject::new(Arc::new(Review::new(study, document.rules, document.assumptions, timings)));
    PriceChart { subject, indicators: Some(&indicators), look: &document.look, viewport, focus: Focus::default() }
        .lay_out(&PAGE);
    Some(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    let path = written("own.hindsight", bytes);
    if let Ok(workspace) = Workspace::open(&path) {
        draw(&workspace);
        // It may name itself as one of its files, which are never written to.
        if workspace.save(&path).is_ok() {
            let again = Workspace::open(&path).unwrap();
            assert_eq!((again.view, again.notes), (workspace.view, workspace.notes));
        }
    }
});
