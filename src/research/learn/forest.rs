//! Random forests (Breiman 2001), of which a decision tree is the smallest.

use rayon::prelude::*;

use super::{
    Examples, Features, Learner, Model, Predictions, Scale, Target, Tree,
    bins::Binned,
    generator,
    tree::{Grower, Growth, Sums},
};
use crate::progress::Progress;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Forest {
    /// A single tree sees every row and every feature.
    pub trees: usize,
    pub depth: usize,
    pub least_leaf: usize,
    /// The most rows that are drawn for one tree.
    pub most_drawn: usize,
}

impl Default for Forest {
    fn default() -> Self {
        Self { trees: 100, depth: 200, least_leaf: 1, most_drawn: usize::MAX }
    }
}

pub struct ForestModel {
    trees: Vec<Tree>,
    centre: f64,
    /// `None` for numbers.
    classes: Option<usize>,
    /// Each feature's share of the fall in impurity.
    pub importance: Vec<f64>,
}

/// What one tree learns from. A row with no weight is left out.
pub(super) struct WeightedRows<'a> {
    pub binned: &'a Binned,
    pub target: &'a Target,
    pub weights: &'a [f64],
}

impl WeightedRows<'_> {
    /// A tree that tries `tried` features at each node, and each feature's gain. Its leaves hold what [`shares`] reads.
    pub fn grow(&self, growth: Growth, tried: usize, random: &mut fastrand::Rng) -> (Tree, Vec<f64>) {
        // The number of sums is a constant, so that the loops over them unroll.
        match self.target {
            Target::Numbers(_) | Target::Classes(_, ..=2) => self.grow_with_sums::<2>(growth, tried, random),
            Target::Classes(_, 3) => self.grow_with_sums::<4>(growth, tried, random),
            Target::Classes(_, 4 | 5) => self.grow_with_sums::<6>(growth, tried, random),
            Target::Classes(..) => self.grow_with_sums::<{ Target::MOST_CLASSES + 1 }>(growth, tried, random),
        }
    }

    fn grow_with_sums<const D: usize>(
        &self,
        growth: Growth,
        tried: usize,
        random: &mut fastrand::Rng,
    ) -> (Tree, Vec<f64>) {
        let sums = |row: usize, weight: f64| -> Sums<D> {
            std::array::from_fn(|at| match self.target {
                _ if at == 0 => weight,
                Target::Numbers(numbers) => weight * numbers[row],
                // Of two classes, the second's share tells both.
                Target::Classes(classes, _) => weight * f64::from(usize::from(classes[row]) + usize::from(D > 2) == at),
            })
        };
        let drawn = self.weights.iter().enumerate().filter(|(_, weight)| **weight > 0.0);
        let mut rows: Vec<_> = drawn.map(|(row, weight)| (row as u32, sums(row, *weight))).collect();
        Grower::new(self.binned, growth).grow_deep(&mut rows, tried, random)
    }
}

/// How often each row is drawn, in some draws with replacement.
fn bootstrap(rows: usize, draws: usize, random: &mut fastrand::Rng) -> Vec<f64> {
    let mut counts = vec![0.0; rows];
    for _ in 0..draws {
        counts[random.usize(..rows)] += 1.0;
    }
    counts
}

/// Each class's share of a leaf.
pub(super) fn shares(leaf: &[f64], classes: usize) -> impl Iterator<Item = f64> {
    (0..classes).map(move |class| if classes > 2 { leaf[class] } else { [1.0 - leaf[0], leaf[0]][class] })
}

impl Forest {
    pub fn grown(&self, examples: &Examples, seed: u64, progress: &Progress) -> Option<ForestModel> {
        let binned = Binned::of(&examples.features);
        let rows = examples.features.rows();
        let width = examples.features.columns.len();
        let tried = match examples.target {
            _ if self.trees == 1 => width,
            Target::Classes(..) => width.isqrt(),
            Target::Numbers(_) => width.div_ceil(2),
        };
        let growth = Growth { depth: self.depth, least_gain: 0.0, least_weight: self.least_leaf as f64, penalty: 0.0 };
        // Numbers far from zero would lose their differences to rounding when squared.
        let (target, centre) = match &examples.target {
            Target::Numbers(numbers) => {
                let centre = Scale::of(numbers).mean;
                (Target::Numbers(numbers.iter().map(|number| number - centre).collect()), centre)
            }
            classes => (classes.clone(), 0.0),
        };
        let grow = |number: usize| {
            progress.wanted()?;
            let mut random = generator(seed, number as u64);
            let weights =
                if self.trees == 1 { vec![1.0; rows] } else { bootstrap(rows, rows.min(self.most_drawn), &mut random) };
            Some(WeightedRows { binned: &binned, target: &target, weights: &weights }.grow(growth, tried, &mut random))
        };
        let (trees, gains): (Vec<Tree>, Vec<Vec<f64>>) =
            (0..self.trees).into_par_iter().map(grow).collect::<Option<Vec<_>>>()?.into_iter().unzip();
        let all = gains.iter().flatten().sum::<f64>().max(f64::MIN_POSITIVE);
        let importance =
            (0..width).map(|feature| gains.iter().map(|gains| gains[feature]).sum::<f64>() / all).collect();
        Some(ForestModel { trees, centre, classes: examples.target.classes(), importance })
    }
}

impl Learner for Forest {
    fn fit(&self, examples: &Examples, seed: u64, progress: &Progress) -> Option<Box<dyn Model>> {
        Some(Box::new(self.grown(examples, seed, progress)?))
    }
}

impl Model for ForestModel {
    fn predict(&self, features: &Features) -> Predictions {
        const BLOCK: usize = 2048;
        let width = self.classes.unwrap_or(1);
        let mut values = vec![0.0; features.rows() * width];
        values.par_chunks_mut(BLOCK * width).enumerate().for_each(|(block, values)| {
            for tree in &self.trees {
                for (sums, row) in values.chunks_mut(width).zip(block * BLOCK..) {
                    match (tree.leaf(features, row), self.classes) {
                        (leaf, None) => sums[0] += leaf[0],
                        (leaf, Some(classes)) => {
                            for (sum, share) in sums.iter_mut().zip(shares(leaf, classes)) {
                                *sum += share;
                            }
                        }
                    }
                }
            }
            for sum in values {
                *sum = self.centre + *sum / self.trees.len() as f64;
            }
        });
        Predictions { width, values }
    }
}
