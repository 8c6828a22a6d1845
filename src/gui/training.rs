//! The jobs of the Forecast lab and Trade signing screens. They go on while another screen shows.

use std::ops::Range;

use eframe::egui::Context;

use super::{
    job::{Job, Same, Watched},
    loading::Library,
};
use crate::{
    import::{DataTable, Source},
    lab::{Experiment, Setup, Task},
    market::{Notice, Rules, Series},
    progress::{Halt, Timings},
    report::{Table, importance_table, signing_table},
    review::Study,
    signing::{Places, Signing, TOP_FEATURES, simulated_tapes},
    workspace::{Document, Screen},
};

#[derive(Clone, PartialEq)]
pub enum Material {
    Prices(Same<Series>, Range<usize>, Rules),
    /// With the column to predict.
    Table(Same<DataTable>, String),
}

type Outcome<T> = Result<T, Notice>;
type Taped = (Vec<Source>, Option<usize>, Same<Library>);
pub type Request = (Material, Setup);

fn task((material, setup): &Request) -> Result<Task, Notice> {
    match material {
        Material::Prices(series, range, rules) => {
            Task::of_trading(&Study::of_bars(series.0.clone(), range.clone(), None), *rules, setup)
        }
        Material::Table(table, target) => Task::of_table(table, target, setup),
    }
}

pub struct Signs {
    pub signing: Signing,
    pub places: [Places; 2],
    /// Of the rules, and of the features.
    pub tables: [Table; 2],
}

#[derive(Default)]
pub struct Training {
    pub table: Job<(Source, Same<Library>), Outcome<Same<DataTable>>>,
    /// What the settings ask for now, and what Run was last pressed on.
    pub current: Option<Request>,
    pub asked: Option<Request>,
    /// What there is to say about the current request before it is run.
    pub checked: Job<Request, Outcome<Vec<Notice>>>,
    pub experiment: Job<Request, Outcome<Same<Experiment>>>,
    pub signs: Job<Taped, Outcome<Same<Signs>>>,
}

impl Training {
    pub fn jobs(&mut self) -> [&mut dyn Watched; 4] {
        [&mut self.table, &mut self.checked, &mut self.experiment, &mut self.signs]
    }

    /// `study` is the user's own.
    pub fn update(
        &mut self,
        context: &Context,
        document: &Document,
        screen: Screen,
        library: &Same<Library>,
        study: Option<&Study>,
    ) {
        if screen == Screen::Lab {
            self.current =
                self.material(context, document, library, study).map(|material| (material, document.lab.clone()));
            match self.current.clone() {
                Some(current) => self.checked.want(context, current, |request, _| {
                    Some(task(request).map(|task| [task.feasible(request.1.variants()).1, task.notices].concat()))
                }),
                None => self.checked.clear(),
            }
        }
        if let Some(asked) = self.asked.clone() {
            self.experiment.want_now(context, asked, |request @ (_, setup), progress| {
                let run = |task| Experiment::new(task, setup.variants(), setup, progress, &Timings::default());
                Halt::settled(task(request).map_err(Halt::Refused).and_then(run).map(Same::new))
            });
        }
        if screen == Screen::Signing || self.signs.is_running() {
            let input = (document.tapes.clone(), document.top_features, library.clone());
            self.signs.want_now(context, input, |(sources, top, library), progress| {
                let read = if sources.is_empty() {
                    Ok((simulated_tapes(), Vec::new()))
                } else {
                    library.importer.tapes(sources)
                };
                let sign = |(tapes, notices): (_, Vec<Notice>)| {
                    let mut signing =
                        Signing::new(tapes, &[], top.unwrap_or(TOP_FEATURES), progress, &Timings::default())?;
                    signing.notices.extend(notices);
                    Ok(Same::new(Signs {
                        places: signing.places(),
                        tables: [signing_table(&signing), importance_table(&signing)],
                        signing,
                    }))
                };
                Halt::settled(read.map_err(Halt::Refused).and_then(sign))
            });
        }
    }

    fn material(
        &mut self,
        context: &Context,
        document: &Document,
        library: &Same<Library>,
        study: Option<&Study>,
    ) -> Option<Material> {
        let Some(source) = document.lab_table.clone() else {
            self.table.clear();
            let study = study?;
            let rules = Rules { cost: Some(study.policy(document.rules).cost), ..document.rules };
            return Some(Material::Prices(Same(study.series.clone()), study.range.clone(), rules));
        };
        let input = (source, library.clone());
        self.table.want(context, input.clone(), |(source, _), _| {
            Some(DataTable::read(source).map(Same::new).map_err(Notice::from))
        });
        let table = self.table.result(&input)?.as_ref().ok()?;
        let target = document.lab_target.clone().or_else(|| table.numeric_names().pop()).unwrap_or_default();
        Some(Material::Table(table.clone(), target))
    }
}
