//! The jobs that turn a document into results. Each runs again only when its own inputs change.

use std::{path::PathBuf, sync::Arc};

use eframe::egui::Context;

use super::{
    backtesting::Backtesting,
    job::{Job, Same, Watched},
    loading::{Library, Loaded, Problem},
    signs::{Signs, Taped},
    training::Training,
};
use crate::{
    account::{Overview, PriceFolder},
    chart::Subject,
    import::{Inputs, Source},
    indicators::{Indicators, Periods, Wanted},
    market::{DateRange, Notebook, Notice, Preset, Rules, Series},
    progress::{Halt, Progress, Timings},
    report::{Table, Trips, overview_table},
    review::{
        Assumptions, Cause, Contender, Footprint, Group, Grouping, Judgement, MapFigure, MapRequest, PolicyMap, Review,
        SideBySide, Study, breakdown,
    },
    workspace::{Document, Screen, Simulation, Sorting, Tab, View},
};

/// A study with the files that it was made from, so that a chart is never captioned with another's.
pub struct Studied {
    pub loaded: Same<Loaded>,
    /// With a strategy's fills while one is reviewed, else as `own`.
    pub study: Result<Arc<Study>, Notice>,
    pub own: Option<Arc<Study>>,
    /// Why the strategy to review could not run.
    pub refusal: Option<Notice>,
}

impl Studied {
    fn new(
        loaded: &Same<Loaded>,
        dates: DateRange,
        simulation: Option<&Simulation>,
        progress: &Progress,
    ) -> Option<Self> {
        let study = Study::new(loaded.series.clone()?, dates, loaded.ledger.clone()).map(Arc::new);
        let mut studied = Self { own: study.clone().ok(), study, loaded: loaded.clone(), refusal: None };
        if let Some((own, simulation)) = studied.own.as_ref().zip(simulation) {
            match Halt::settled(simulation.run(own, progress))? {
                Ok(study) => studied.study = Ok(study),
                Err(refusal) => studied.refusal = Some(refusal),
            }
        }
        Some(studied)
    }
}

pub struct Reviewed {
    pub loaded: Same<Loaded>,
    pub subject: Subject,
    pub notices: Vec<Notice>,
}

impl Reviewed {
    pub fn review(&self) -> &Review {
        &self.subject.review
    }
}

pub struct Comparison {
    pub side_by_side: SideBySide,
    /// Why a record could not take part.
    pub problems: Vec<Problem>,
}

pub struct Account {
    pub overview: Overview,
    pub table: Table,
}

type Compared = (Same<Studied>, Vec<Source>, Vec<Simulation>, Vec<(String, Rules)>, Assumptions);
type Noted = (Same<Reviewed>, Same<Notebook>);
type Accounted = (Same<Loaded>, Option<(PathBuf, Rules)>);

pub struct Runtime {
    pub library: Same<Library>,
    pub loaded: Job<(Inputs, Same<Library>), Loaded>,
    pub studied: Job<(Same<Loaded>, DateRange, Option<Simulation>), Studied>,
    pub reviewed: Job<(Same<Studied>, Rules, Assumptions), Reviewed>,
    pub indicators: Job<(Same<Series>, Periods, Wanted), Indicators>,
    pub judgement: Job<Same<Reviewed>, Judgement>,
    pub footprint: Job<(Same<Reviewed>, Cause), Option<Footprint>>,
    pub rows: Job<(Noted, String, Sorting), Vec<usize>>,
    pub groups: Job<(Noted, Grouping), Vec<Group>>,
    pub comparison: Job<Compared, Comparison>,
    pub map: Job<(Same<Studied>, MapRequest), PolicyMap>,
    pub overview: Job<Accounted, Account>,
    pub backtesting: Backtesting,
    pub training: Training,
    pub signs: Job<Taped, Result<Same<Signs>, Notice>>,
    pub long_work: LongWork,
}

/// How the work that the screen waits for stands.
#[derive(Clone, Copy, Default)]
pub enum LongWork {
    #[default]
    None,
    /// With the share that is done, where it is known.
    Slow(Option<f32>),
    Stopped,
}

impl Runtime {
    pub fn new(library: Library) -> Self {
        Self {
            library: Same(Arc::new(library)),
            loaded: Job::default(),
            studied: Job::default(),
            reviewed: Job::default(),
            indicators: Job::default(),
            judgement: Job::default(),
            footprint: Job::default(),
            rows: Job::default(),
            groups: Job::default(),
            comparison: Job::default(),
            map: Job::default(),
            overview: Job::default(),
            backtesting: Backtesting::default(),
            training: Training::default(),
            signs: Job::default(),
            long_work: LongWork::None,
        }
    }

    pub fn jobs(&mut self) -> Vec<&mut dyn Watched> {
        let Self {
            loaded,
            studied,
            reviewed,
            indicators,
            judgement,
            footprint,
            rows,
            groups,
            comparison,
            map,
            overview,
            backtesting,
            training,
            signs,
            ..
        } = self;
        let own: [&mut dyn Watched; 12] = [
            loaded, studied, reviewed, indicators, judgement, footprint, rows, groups, comparison, map, overview, signs,
        ];
        own.into_iter().chain(backtesting.jobs()).chain(training.jobs()).collect()
    }

    /// Those that show their progress on a screen, and can be cancelled there.
    pub fn long_jobs(&mut self, screen: Screen) -> Vec<&mut dyn Watched> {
        match screen {
            Screen::Review => Vec::new(),
            Screen::Compare => vec![&mut self.map, &mut self.comparison],
            Screen::Account => vec![&mut self.overview],
            Screen::Strategies => vec![&mut self.backtesting.sweep, &mut self.backtesting.backtest],
            Screen::Lab => vec![&mut self.training.experiment],
            Screen::Signing => vec![&mut self.signs],
        }
    }

    pub fn watch(&mut self, screen: Screen) {
        let jobs = self.long_jobs(screen);
        self.long_work = match jobs.iter().find(|job| job.is_slow()) {
            Some(slow) => LongWork::Slow(slow.fraction()),
            None if jobs.iter().any(|job| job.is_given_up()) => LongWork::Stopped,
            None => LongWork::None,
        };
    }

    /// Whether the picture on screen has been out of date for long enough to say so.
    pub fn is_behind(&self) -> bool {
        self.loaded.is_slow() || self.studied.is_slow() || self.reviewed.is_slow()
    }

    /// The order of the trade table, if it is of the record on screen.
    pub fn current_rows(&self) -> Option<&Same<Vec<usize>>> {
        let ((((of, _), ..), rows), shown) = (self.rows.last_with_input()?, self.reviewed.last()?);
        Arc::ptr_eq(&of.review().study, &shown.review().study).then_some(rows)
    }

    pub fn update(
        &mut self,
        context: &Context,
        document: &Document,
        view: &View,
        notebook: &Same<Notebook>,
        cause: Option<Cause>,
    ) {
        self.loaded.want(context, (document.inputs.clone(), self.library.clone()), |(inputs, library), _| {
            let loaded = Loaded::new(library, inputs);
            library.keep_prices_of(inputs);
            Some(loaded)
        });
        let own = self.studied.last().and_then(|studied| studied.own.as_deref());
        self.training.update(context, document, view.screen, &self.library, own);
        if view.screen == Screen::Signing || self.signs.is_running() {
            let taped = (document.tapes.clone(), document.top_features, self.library.clone());
            self.signs
                .want_now(context, taped, |taped, progress| Halt::settled(Signs::new(taped, progress).map(Same::new)));
        }
        let Some(loaded) = self.loaded.last().cloned() else { return self.clear_results() };
        self.update_overview(context, document, view, &loaded);
        // Dates and rules belong to the document's files, so nothing new is started on the last ones.
        if loaded.inputs != document.inputs {
            return;
        }
        let Some(series) = loaded.series.clone() else { return self.clear_results() };
        let earlier = self.indicators.last().cloned();
        self.indicators.want(
            context,
            (Same(series), document.periods, document.look.wanted()),
            move |(series, periods, wanted), _| {
                Some(Indicators::new(series.0.clone(), *periods, *wanted, earlier.as_deref(), &Timings::default()))
            },
        );
        let input =
            (loaded, document.dates, document.reviewed.as_ref().map(|simulation| simulation.under(document.rules)));
        // A strategy follows the cost's slider, so its runs must finish during a drag.
        let want = if matches!(input.2, Some(Simulation::Strategy(_))) { Job::want } else { Job::want_now };
        want(
            &mut self.studied,
            context,
            input.clone(),
            |(loaded, dates, simulation): &(_, _, Option<_>), progress: &Progress| {
                Studied::new(loaded, *dates, simulation.as_ref(), progress)
            },
        );
        let Some(studied) = self.studied.result(&input).cloned() else { return };
        let Some(own) = &studied.own else { return self.clear_review() };
        self.backtesting.update(context, document, view, own);
        self.reviewed.want(
            context,
            (studied.clone(), document.rules, document.assumptions),
            |(studied, rules, assumptions), _| {
                let review_of = |study| Review::new(study, *rules, *assumptions, &Timings::default());
                let review = review_of(studied.study.clone().ok()?);
                let own = studied.own.clone().filter(|own| own.record.is_some() && !Arc::ptr_eq(own, &review.study));
                let own = own.and_then(|own| review_of(Arc::new(own.on(review.study.range.clone()))).real);
                Some(Reviewed {
                    loaded: studied.loaded.clone(),
                    notices: review.notices(),
                    subject: Subject::new(Arc::new(review))
                        .beside(own.map(|real| real.performance).filter(|own| !own.positions.is_empty())),
                })
            },
        );
        self.update_compare(context, document, view, &studied);
        if let Some(reviewed) = self.reviewed.last().cloned() {
            self.update_details(context, view, (reviewed, notebook.clone()), cause);
        }
    }

    fn clear_results(&mut self) {
        self.studied.clear();
        self.indicators.clear();
        self.clear_review();
    }

    fn clear_review(&mut self) {
        self.reviewed.clear();
        self.judgement.clear();
        self.footprint.clear();
        self.rows.clear();
        self.groups.clear();
        self.comparison.clear();
        self.map.clear();
        self.backtesting.clear();
    }

    /// What follows from a review once it has landed.
    fn update_details(&mut self, context: &Context, view: &View, noted: Noted, cause: Option<Cause>) {
        let reviewed = noted.0.clone();
        let shows_scores = view.screen == Screen::Compare && view.tab == Tab::Entries;
        if reviewed.review().real.is_none() && !shows_scores {
            self.judgement.clear();
        } else if !self.reviewed.is_running() || reviewed.review().study.range.len() < 50_000 {
            // On a long series the slow figures wait for a pause, and leave the cores to the quick ones.
            self.judgement
                .want_now(context, reviewed.clone(), |reviewed, progress| Judgement::new(reviewed.review(), progress));
        } else {
            self.judgement.clear();
        }
        match cause {
            Some(cause) => self.footprint.want(context, (reviewed, cause), |(reviewed, cause), _| {
                Some(Footprint::of(reviewed.review(), *cause))
            }),
            None => self.footprint.clear(),
        }
        self.rows.want(
            context,
            (noted.clone(), view.filter.clone(), view.sorting),
            |((reviewed, notebook), filter, sorting), _| {
                let trips = Trips::of(reviewed.review(), notebook);
                Some(
                    trips
                        .map(|trips| trips.arranged(filter, sorting.column, sorting.is_descending))
                        .unwrap_or_default(),
                )
            },
        );
        if view.screen == Screen::Compare && view.tab == Tab::Breakdown {
            self.groups.want(context, (noted, view.grouping), |((reviewed, notebook), grouping), _| {
                let trips = Trips::of(reviewed.review(), notebook);
                Some(
                    trips
                        .map(|trips| breakdown(reviewed.review(), *grouping, |trip| trips.tags(trip)))
                        .unwrap_or_default(),
                )
            });
        } else {
            self.groups.clear();
        }
    }

    fn update_compare(&mut self, context: &Context, document: &Document, view: &View, studied: &Same<Studied>) {
        let shows = |tab: Tab| view.screen == Screen::Compare && view.tab == tab;
        if shows(Tab::PolicyMap) {
            // The grid supplies these two, so moving them must not redo it.
            let rules = Rules { min_return: 0.0, max_drawdown: 0.0, ..document.rules };
            let figure = if studied.study.as_ref().is_ok_and(|study| study.record.is_some()) {
                view.map_figure
            } else {
                MapFigure::Optimum
            };
            let request = MapRequest { rules, figure, exit_rule: document.assumptions.exit_rule, steps: 30 };
            self.map.want_now(context, (studied.clone(), request), |(studied, request), progress| {
                PolicyMap::new(studied.study.as_ref().ok()?, *request, progress)
            });
        } else {
            self.map.clear();
        }
        if !shows(Tab::SideBySide) {
            return self.comparison.clear();
        }
        let policies = SideBySide::named(Some(document.rules), &Preset::ALL, document.rules, &document.pinned);
        let (library, dates) = (self.library.clone(), document.dates);
        let simulations = document.compared.iter().map(|simulation| simulation.under(document.rules)).collect();
        let input = (studied.clone(), document.other_records.clone(), simulations, policies, document.assumptions);
        self.comparison.want(context, input, move |(studied, others, simulations, policies, assumptions), progress| {
            let own = studied.own.clone()?;
            let (mut contenders, mut problems) =
                (vec![Contender { name: "Mine".into(), study: own.clone() }], Vec::new());
            for source in others {
                let mut inputs = Inputs { trades: vec![source.clone()], ..studied.loaded.inputs.clone() };
                inputs.adjustments.opening_holding = 0.0;
                let Loaded { series, ledger, problems: met, .. } = Loaded::new(&library, &inputs);
                let named = |problem: Problem| {
                    Problem::of(Notice::warning(format!("{}: {}", source.origin.name(), problem.notice.text)))
                };
                problems.extend(met.into_iter().filter(|problem| problem.is_blocking).map(named));
                let study =
                    series.filter(|_| ledger.is_some()).and_then(|series| Study::new(series, dates, ledger).ok());
                contenders.extend(study.map(|study| Contender { name: source.origin.stem(), study: Arc::new(study) }));
            }
            for simulation in simulations {
                match Halt::settled(simulation.run(&own, progress))? {
                    Ok(study) => contenders
                        .push(Contender { name: simulation.name(), study: Arc::new(study.on(own.range.clone())) }),
                    Err(refusal) => problems.push(Problem::of(refusal)),
                }
            }
            Some(Comparison { side_by_side: SideBySide::new(&contenders, policies, *assumptions, progress)?, problems })
        });
    }

    fn update_overview(&mut self, context: &Context, document: &Document, view: &View, loaded: &Same<Loaded>) {
        if view.screen != Screen::Account {
            return self.overview.clear();
        }
        let (library, folder) =
            (self.library.clone(), document.price_folder.clone().map(|folder| (folder, document.rules)));
        self.overview.want_now(context, (loaded.clone(), folder), move |(loaded, folder), progress| {
            let folder =
                folder.as_ref().map(|(path, rules)| PriceFolder { path, importer: &library.importer, rules: *rules });
            let mut overview = Overview::new(&loaded.trades, &loaded.inputs.adjustments, folder, progress)?;
            let on_chart =
                loaded.ledger.as_ref().and_then(|ledger| ledger.fills.first()).map(|first| &*first.fill.symbol);
            for holding in overview.holdings.iter_mut().filter(|holding| Some(&*holding.symbol) == on_chart) {
                holding.prices = holding.prices.take().or(loaded.inputs.prices.clone());
            }
            Some(Account { table: overview_table(&overview), overview })
        });
    }
}
