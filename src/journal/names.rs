//! Finds the names that name a symbol, without trying each name for each symbol.

use std::{cmp::Reverse, collections::HashMap};

use crate::{
    import::{Origin, names_symbol},
    market::SymbolDetails,
};

/// Names of files or of series, by each run of their words.
#[derive(Debug, Default)]
pub struct NameIndex {
    names: Vec<String>,
    by_run: HashMap<String, Vec<usize>>,
}

impl NameIndex {
    pub fn new(names: Vec<String>) -> Self {
        let mut by_run: HashMap<String, Vec<usize>> = HashMap::new();
        for (place, name) in names.iter().enumerate() {
            let words = Origin::words_of(name);
            for length in 1..=words.len() {
                for run in words.windows(length) {
                    by_run.entry(run.concat()).or_default().push(place);
                }
            }
        }
        Self { names, by_run }
    }

    pub fn name(&self, place: usize) -> &str {
        &self.names[place]
    }

    /// The places of the names that name a symbol, each with how surely it does; greater is surer.
    pub fn naming(&self, symbol: &str) -> Vec<(usize, usize)> {
        // Whatever names a symbol holds all of it, or all but its exchange and its ending.
        let listed = symbol.rsplit(':').next().unwrap_or(symbol);
        let root = listed.rsplit_once(['.', '/', '-']).map_or(listed, |(root, _)| root);
        let mut runs: Vec<String> = [symbol, listed, root].map(|part| Origin::words_of(part).concat()).into();
        runs.dedup();
        let places = runs.iter().filter_map(|run| self.by_run.get(run)).flatten();
        let named = places.filter_map(|place| Some((*place, names_symbol(&self.names[*place], symbol)?)));
        let is_other = |name: &str| name != symbol && SymbolDetails::of(name).contradicts(&SymbolDetails::of(symbol));
        named.filter(|(place, _)| !is_other(&self.names[*place])).collect()
    }

    /// The place of the name that most surely names an instrument, by any of its symbols; the shortest on a tie.
    pub fn surest<'a>(&self, symbols: impl IntoIterator<Item = &'a str>) -> Option<usize> {
        let found = symbols.into_iter().flat_map(|symbol| self.naming(symbol));
        found
            .max_by_key(|(place, sureness)| (*sureness, Reverse(self.names[*place].len()), *place))
            .map(|(place, _)| place)
    }
}
