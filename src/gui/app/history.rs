//! Undo and redo, one step for each gesture.

use crate::workspace::Document;

const MOST_STEPS: usize = 200;

pub struct History {
    /// The document as it stood when the last gesture ended.
    settled: Document,
    past: Vec<Document>,
    future: Vec<Document>,
}

impl History {
    pub fn new(document: &Document) -> Self {
        Self { settled: document.clone(), past: Vec::new(), future: Vec::new() }
    }

    /// Makes one step of all that changed since the last call.
    pub fn settle(&mut self, document: &Document) {
        if *document != self.settled {
            self.past.push(std::mem::replace(&mut self.settled, document.clone()));
            self.past.drain(..self.past.len().saturating_sub(MOST_STEPS));
            self.future.clear();
        }
    }

    /// Makes a change in every step, so that no undo takes it back.
    pub fn amend(&mut self, change: impl Fn(&mut Document)) {
        change(&mut self.settled);
        for steps in [&mut self.past, &mut self.future] {
            for document in steps.iter_mut() {
                change(document);
            }
            steps.dedup();
            steps.pop_if(|nearest| *nearest == self.settled);
        }
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn can_redo(&self) -> bool {
        !self.future.is_empty()
    }

    /// The document one step back, or one step forward.
    pub fn step(&mut self, document: &Document, is_back: bool) -> Option<Document> {
        self.settle(document);
        let (from, to) = if is_back { (&mut self.past, &mut self.future) } else { (&mut self.future, &mut self.past) };
        to.push(std::mem::replace(&mut self.settled, from.pop()?));
        Some(self.settled.clone())
    }
}
