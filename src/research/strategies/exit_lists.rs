//! A strategy's exits. Each has no value, one, or several for a sweep.

use std::ops::{Index, IndexMut};

use serde::{Deserialize, Serialize};

use crate::{
    exits::{Distance, ExitRules, Unit},
    market::described,
    research::rules::RuleAxis,
};

described! {
    /// The exits that are a distance.
    #[derive(Clone, Copy, Debug, PartialEq)]
    pub enum ExitKind(title: &'static str, meaning: &'static str) {
        Stop("Stop", "Exit at this loss"),
        Target("Target", "Exit at this gain"),
        Trail("Trailing stop", "Exit this far back from the best price of earlier bars"),
        BreakEven("Break even", "Exit at the opening price, once an earlier bar has gained this much"),
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct ExitLists {
    pub stop: Vec<Distance>,
    pub target: Vec<Distance>,
    pub trail: Vec<Distance>,
    pub break_even: Vec<Distance>,
    pub exit_after: Vec<usize>,
    pub flat_overnight: bool,
}

impl Index<ExitKind> for ExitLists {
    type Output = Vec<Distance>;

    fn index(&self, kind: ExitKind) -> &Vec<Distance> {
        match kind {
            ExitKind::Stop => &self.stop,
            ExitKind::Target => &self.target,
            ExitKind::Trail => &self.trail,
            ExitKind::BreakEven => &self.break_even,
        }
    }
}

impl IndexMut<ExitKind> for ExitLists {
    fn index_mut(&mut self, kind: ExitKind) -> &mut Vec<Distance> {
        match kind {
            ExitKind::Stop => &mut self.stop,
            ExitKind::Target => &mut self.target,
            ExitKind::Trail => &mut self.trail,
            ExitKind::BreakEven => &mut self.break_even,
        }
    }
}

impl ExitLists {
    pub fn is_empty(&self) -> bool {
        *self == Self::default()
    }

    /// With the first value of each list.
    pub fn rules(&self) -> ExitRules {
        ExitRules {
            trail_follows_best: false,
            stop: self.stop.first().copied(),
            target: self.target.first().copied(),
            trail: self.trail.first().copied(),
            break_even: self.break_even.first().copied(),
            exit_after: self.exit_after.first().copied(),
            flat_overnight: self.flat_overnight,
        }
    }

    pub fn uses(&self, unit: Unit) -> bool {
        ExitKind::all().flat_map(|kind| &self[kind]).any(|distance| distance.unit == unit)
    }

    /// The distances that `1R` stands for: the stop, or else the trailing stop.
    pub fn risks(&self) -> &[Distance] {
        if self.stop.is_empty() { &self.trail } else { &self.stop }
    }

    pub fn axes(&self) -> Vec<RuleAxis> {
        let axis = |name: &str, values| RuleAxis { name: name.into(), values };
        let mut axes: Vec<RuleAxis> = ExitKind::all()
            .map(|kind| axis(kind.title(), self[kind].iter().map(Distance::to_string).collect()))
            .collect();
        axes.push(axis("Exit after", self.exit_after.iter().map(usize::to_string).collect()));
        axes.retain(|axis| axis.values.len() > 1);
        axes
    }

    /// With no more than one value in each list. `places` has one for each of its [axes](Self::axes).
    pub fn at(&self, places: &[usize]) -> Self {
        fn keep_one<'a, T: Copy>(values: &mut Vec<T>, places: &mut impl Iterator<Item = &'a usize>) {
            if values.len() > 1
                && let Some(place) = places.next()
            {
                *values = vec![values[*place]];
            }
        }
        let mut exits = self.clone();
        let mut places = places.iter();
        for kind in ExitKind::ALL {
            keep_one(&mut exits[kind], &mut places);
        }
        keep_one(&mut exits.exit_after, &mut places);
        exits
    }
}
