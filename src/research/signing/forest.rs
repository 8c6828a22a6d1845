//! The forest: trained on trades whose true side is known, and judged only on those that it never saw.

use super::{
    features::{Feature, TapeContext, catalogue},
    folds::{Part, Validation, folds},
};
use crate::{
    market::Tape,
    progress::{Progress, Timings},
    research::learn::{Examples, Features, Forest, ForestModel, Model, Target, first_largest},
};

pub const TOP_FEATURES: usize = 40;
/// A longer history is thinned evenly.
const MOST_ROWS: usize = 100_000;
/// Each tree draws no more than this, and the forest as a whole still sees all.
const MOST_DRAWN: usize = 30_000;
const SEED: u64 = 1;

pub struct Learnt {
    pub validation: Validation,
    pub judged: Vec<Part>,
    /// From the most important on, averaged over the models of the validation.
    pub importance: Vec<(String, f64)>,
    /// For each tape. A judged trade has the sign of a forest that never saw it.
    pub signs: Vec<Vec<i8>>,
}

fn best_first(importance: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..importance.len()).collect();
    order.sort_by(|a, b| importance[*b].total_cmp(&importance[*a]));
    order
}

/// What every fit and prediction shares. `chosen` lists features by their place in the catalogue, and `None` means
/// cancelled.
struct Trainer<'a> {
    tapes: &'a [Tape],
    contexts: Vec<TapeContext<'a>>,
    catalogue: Vec<Feature>,
    progress: &'a Progress,
    timings: &'a Timings,
}

impl Trainer<'_> {
    fn features(&self, tape: usize, rows: &[usize], chosen: &[usize]) -> Features {
        let wanted: Vec<&Feature> = chosen.iter().map(|at| &self.catalogue[*at]).collect();
        self.timings.time("features", || self.contexts[tape].features(rows, &wanted))
    }

    fn fit(&self, parts: &[Part], chosen: &[usize]) -> Option<ForestModel> {
        let stride = parts.iter().map(|part| part.rows.len()).sum::<usize>().div_ceil(MOST_ROWS).max(1);
        let mut columns = vec![Vec::new(); chosen.len()];
        let mut classes = Vec::new();
        for part in parts {
            let tape = &self.tapes[part.tape];
            let rows: Vec<usize> = part.known_rows(tape).step_by(stride).collect();
            for (column, values) in columns.iter_mut().zip(self.features(part.tape, &rows, chosen).columns) {
                column.extend(values);
            }
            classes.extend(rows.iter().map(|row| u8::from(tape.sides[*row] > 0)));
        }
        let examples = Examples { features: Features { columns }, target: Target::Classes(classes, 2) };
        let forest = Forest { most_drawn: MOST_DRAWN, ..Forest::default() };
        let model = self.timings.time("fit", || forest.grown(&examples, SEED, self.progress))?;
        self.progress.step()?;
        Some(model)
    }

    /// Writes the sign of some rows of a tape, a batch at a time so that their features need little memory.
    fn sign(&self, model: &ForestModel, chosen: &[usize], tape: usize, rows: &[usize], signs: &mut [i8]) -> Option<()> {
        for rows in rows.chunks(1 << 16) {
            let features = self.features(tape, rows, chosen);
            let predictions = self.timings.time("predict", || model.predict(&features));
            for (row, shares) in rows.iter().zip(predictions.rows()) {
                signs[*row] = if first_largest(shares.iter().copied()) == 1 { 1 } else { -1 };
            }
            self.progress.wanted()?;
        }
        Some(())
    }
}

/// Each forest is fitted on all features, and again on its `top` ones if those are fewer. `None` if cancelled.
pub fn learn(tapes: &[Tape], top: usize, progress: &Progress, timings: &Timings) -> Option<Learnt> {
    let contexts = tapes.iter().map(TapeContext::new).collect();
    let trainer = Trainer { tapes, contexts, catalogue: catalogue(), progress, timings };
    let all_features: Vec<usize> = (0..trainer.catalogue.len()).collect();
    let top = top.clamp(1, all_features.len());
    let (validation, folds) = folds(tapes);
    let mut signs: Vec<Vec<i8>> = tapes.iter().map(|tape| vec![0; tape.times.len()]).collect();
    let mut importance = vec![0.0; all_features.len()];
    let keeps_all = top == all_features.len();
    progress.expect(if keeps_all { folds.len() } else { 2 * folds.len() });
    for fold in &folds {
        let wide = trainer.fit(&fold.train, &all_features)?;
        for (mean, share) in importance.iter_mut().zip(&wide.importance) {
            *mean += share / folds.len() as f64;
        }
        // A fold chooses its features by its own training rows, since the average has seen its test rows.
        let chosen = if keeps_all { &all_features } else { &best_first(&wide.importance)[..top] };
        let narrow = if keeps_all { wide } else { trainer.fit(&fold.train, chosen)? };
        for part in &fold.test {
            let rows: Vec<usize> = part.rows.clone().collect();
            trainer.sign(&narrow, chosen, part.tape, &rows, &mut signs[part.tape])?;
        }
    }

    // The trades that no fold tested are signed by a forest of all the known ones.
    let order = best_first(&importance);
    if signs.iter().flatten().any(|sign| *sign == 0) {
        progress.expect(1);
        let last = folds.last()?;
        let model = trainer.fit(&[last.train.as_slice(), &last.test].concat(), &order[..top])?;
        for (tape, signs) in signs.iter_mut().enumerate() {
            let unsigned: Vec<usize> = (0..signs.len()).filter(|row| signs[*row] == 0).collect();
            trainer.sign(&model, &order[..top], tape, &unsigned, signs)?;
        }
    }
    let importance = order.into_iter().map(|at| (trainer.catalogue[at].name.clone(), importance[at])).collect();
    Some(Learnt { validation, judged: folds.into_iter().flat_map(|fold| fold.test).collect(), importance, signs })
}
