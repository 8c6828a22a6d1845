//! The jobs that turn a document into a review: load, study, review. Each runs again only when its own inputs change.

use std::{path::PathBuf, sync::Arc};

use eframe::egui::Context;

use super::{
    job::{AnyJob, ByPointer, Job},
    preview::Preview,
};
use crate::{
    account::{Annotations, Filter},
    chart::{Look, Subject},
    engine::{Account, AccountRequest, Engine, Inputs, Loaded, Overview, Simulation, annotations},
    indicators::{Indicators, Periods, Wanted},
    journal::Plans,
    market::{DateRange, Notebook, Notice, Rules, Series},
    progress::{Halt, Progress, Timings},
    report,
    review::{Assumptions, EntryStatistics, Review, Study},
    workspace::{Document, Screen, Tab, View},
};

/// A study with the files that it was made from, so that a chart is never captioned with another's.
pub struct Studied {
    pub loaded: ByPointer<Loaded>,
    /// With a strategy's fills while one is reviewed, else as `own`.
    pub study: Result<Arc<Study>, Notice>,
    pub own: Option<Arc<Study>>,
    /// Why the strategy to review could not run.
    pub refusal: Option<Notice>,
}

#[derive(Clone, PartialEq)]
pub struct StudyRequest {
    loaded: ByPointer<Loaded>,
    dates: DateRange,
    simulation: Option<Simulation>,
    /// The stated cost, where the simulation pays it.
    cost: Option<f64>,
}

impl Studied {
    fn new(request: &StudyRequest, progress: &Progress) -> Option<Self> {
        let study = request.loaded.study(request.dates);
        let mut studied = Self { own: study.clone().ok(), study, loaded: request.loaded.clone(), refusal: None };
        if let Some((own, simulation)) = studied.own.as_ref().zip(request.simulation.as_ref()) {
            match Halt::settled(simulation.run(own, request.cost, progress))? {
                Ok(study) => studied.study = Ok(study),
                Err(refusal) => studied.refusal = Some(refusal),
            }
        }
        Some(studied)
    }
}

pub struct Reviewed {
    pub loaded: ByPointer<Loaded>,
    pub subject: Subject,
    pub notices: Vec<Notice>,
}

impl Reviewed {
    fn new(studied: &Studied, rules: Rules, assumptions: Assumptions, look: &Look) -> Option<Self> {
        let review_of = |study| Review::new(study, rules, assumptions, &Timings::default());
        let review = review_of(studied.study.clone().ok()?);
        // While a strategy is reviewed, the user's own trades are drawn beside it.
        let own = studied.own.clone().filter(|own| own.record.is_some() && !Arc::ptr_eq(own, &review.study));
        let own = own.and_then(|own| review_of(Arc::new(own.on(review.study.range.clone()))).real);
        let own = own.map(|real| real.performance).filter(|own| !own.positions.is_empty());
        // The list of trades sorts by them, so they are worked out here and not in a frame.
        review.outcomes();
        let notices = report::review_notices(&review);
        let subject = Subject::new(Arc::new(review)).beside(own);
        subject.prepare(look);
        Some(Self { loaded: studied.loaded.clone(), notices, subject })
    }

    pub fn review(&self) -> &Review {
        &self.subject.review
    }
}

/// From this many bars, the slow figures wait for a pause and leave the cores to the quick ones.
const LONG_SERIES: usize = 50_000;

/// The files, and any folder of prices.
type AccountSources = (ByPointer<Loaded>, Option<PathBuf>);
type AnnotationSources = (ByPointer<Account>, ByPointer<Notebook>, ByPointer<Plans>);

pub struct Pipeline {
    pub engine: ByPointer<Engine>,
    /// Also keyed by how many changes on disk the engine has seen.
    pub loaded: Job<(Inputs, ByPointer<Engine>, u64), Loaded>,
    pub studied: Job<StudyRequest, Studied>,
    pub reviewed: Job<(ByPointer<Studied>, Rules, Assumptions), Reviewed>,
    pub indicators: Job<(ByPointer<Series>, Periods, Wanted), Indicators>,
    pub statistics: Job<ByPointer<Reviewed>, EntryStatistics>,
    account: Job<AccountSources, (Arc<Account>, Vec<Notice>)>,
    annotations: Job<AnnotationSources, Annotations>,
    pub overview: Job<(ByPointer<Account>, ByPointer<Annotations>, Filter), Overview>,
    preview: Option<Preview>,
    is_study_current: bool,
}

impl Pipeline {
    pub fn new(engine: Engine) -> Self {
        Self {
            engine: ByPointer::new(engine),
            loaded: Job::default(),
            studied: Job::default(),
            reviewed: Job::default(),
            indicators: Job::default(),
            statistics: Job::default(),
            account: Job::default(),
            annotations: Job::default(),
            overview: Job::default(),
            preview: None,
            is_study_current: false,
        }
    }

    pub fn jobs(&mut self) -> Vec<&mut dyn AnyJob> {
        vec![
            &mut self.loaded,
            &mut self.studied,
            &mut self.reviewed,
            &mut self.indicators,
            &mut self.statistics,
            &mut self.account,
            &mut self.annotations,
            &mut self.overview,
        ]
    }

    /// Whether the review on screen has been out of date for long enough to say so.
    pub fn is_behind(&self) -> bool {
        self.loaded.is_slow() || self.studied.is_slow() || self.reviewed.is_slow()
    }

    pub fn is_reviewing(&self) -> bool {
        self.loaded.is_running() || self.studied.is_running() || self.reviewed.is_running()
    }

    /// The last study of the user's own trades. Without one, there is nothing to review.
    pub fn own_study(&self) -> Option<&Arc<Study>> {
        self.studied.last()?.own.as_ref()
    }

    /// The study, once it is of the document as it now stands. Further work starts only from this one.
    pub fn current_study(&self) -> Option<&ByPointer<Studied>> {
        self.studied.last().filter(|_| self.is_study_current)
    }

    pub fn update(&mut self, context: &Context, document: &Document, view: &View) {
        self.is_study_current = false;
        let preview = self.preview.take();
        let input = (document.inputs.clone(), self.engine.clone(), self.engine.changes_seen());
        self.loaded.want(context, input.clone(), |(inputs, engine, _), _| {
            let loaded = Loaded::new(engine, inputs, &Timings::default());
            engine.keep_only_prices(inputs.prices.as_ref());
            Some(loaded)
        });
        let Some(loaded) = self.loaded.last().cloned() else { return self.clear_study() };
        // Dates and rules belong to the document's files, so nothing new is started on the last ones.
        if !self.loaded.is_for(&input) {
            return;
        }
        let Some(series) = loaded.series.clone() else { return self.clear_study() };
        let earlier = self.indicators.last().cloned();
        let input = (ByPointer(series), document.periods, document.look.wanted());
        self.indicators.want(context, input, move |(series, periods, wanted), _| {
            Some(Indicators::new(series.0.clone(), *periods, *wanted, earlier.as_deref(), &Timings::default()))
        });
        self.update_study(context, document, loaded);
        let Some(studied) = self.current_study().cloned() else { return };
        if studied.own.is_none() {
            return self.clear_review();
        }
        self.update_preview(preview, &studied, document.rules, view);
        let input = (studied, document.rules, document.assumptions);
        let look = document.look.clone();
        self.reviewed.want(context, input, move |(studied, rules, assumptions), _| {
            Reviewed::new(studied, *rules, *assumptions, &look)
        });
        self.update_statistics(context, view);
    }

    pub fn is_account_behind(&self) -> bool {
        self.account.is_slow() || self.overview.is_slow()
    }

    /// What there is to say about the account's symbols.
    pub fn account_notices(&self) -> &[Notice] {
        self.account.last().map_or(&[], |account| &account.0.1)
    }

    /// The account is made when a screen first asks for it, and is then kept up to date.
    pub fn update_account(
        &mut self,
        context: &Context,
        document: &Document,
        filter: &Filter,
        is_asked_for: bool,
        notebook: &ByPointer<Notebook>,
        plans: &ByPointer<Plans>,
    ) {
        let Some(loaded) = self.loaded.last().filter(|loaded| loaded.inputs == document.inputs).cloned() else {
            return;
        };
        let is_wanted = is_asked_for || self.account.last().is_some();
        if !is_wanted || loaded.trades.files.is_empty() {
            self.account.clear();
            self.annotations.clear();
            return self.overview.clear();
        }
        let engine = self.engine.clone();
        self.account.want_now(context, (loaded, document.price_folder.clone()), move |(loaded, folder), progress| {
            let request =
                AccountRequest { price_folder: folder.clone(), skips_reviews: true, ..AccountRequest::default() };
            let account = Account::new(&engine, loaded, &request, progress)?;
            let notices = report::account_notices(&account);
            Some((Arc::new(account), notices))
        });
        let Some(account) = self.account.last().map(|account| ByPointer(account.0.0.clone())) else { return };
        self.annotations.want(context, (account, notebook.clone(), plans.clone()), |(account, notebook, plans), _| {
            Some(annotations(&account.pool, notebook, plans))
        });
        let Some(((account, ..), annotations)) = self.annotations.last_with_input() else { return };
        let input = (account.clone(), annotations.clone(), filter.clone());
        self.overview.want(context, input, |(account, annotations, filter), _| {
            Some(Overview::new(account.0.clone(), annotations.0.clone(), filter.clone()))
        });
    }

    fn update_study(&mut self, context: &Context, document: &Document, loaded: ByPointer<Loaded>) {
        let is_strategy = matches!(document.reviewed, Some(Simulation::Strategy(_)));
        let cost = document.rules.cost.filter(|_| is_strategy);
        let request = StudyRequest { loaded, dates: document.dates, simulation: document.reviewed.clone(), cost };
        if is_strategy {
            // A strategy follows the cost's slider, so its runs must finish during a drag.
            self.studied.want(context, request.clone(), Studied::new);
        } else {
            self.studied.want_now(context, request.clone(), Studied::new);
        }
        self.is_study_current = self.studied.is_for(&request);
    }

    fn update_preview(&mut self, last: Option<Preview>, studied: &Studied, rules: Rules, view: &View) {
        let Some(Reviewed { subject, .. }) = self.reviewed.last().map(|reviewed| &**reviewed) else { return };
        let review = &subject.review;
        let is_same_study = studied.study.as_ref().is_ok_and(|study| Arc::ptr_eq(study, &review.study));
        if view.screen == Screen::Review && is_same_study && review.rules != rules {
            let in_view = subject.viewport(view.viewport).bars(review.study.series.count());
            let kept = last.filter(|last| last.is_for(review, rules, &in_view));
            self.preview = Some(kept.unwrap_or_else(|| Preview::new(review, rules, in_view)));
        }
    }

    /// What the document's policy allows on the bars in view, while the review is still of an earlier one.
    pub fn preview(&self) -> Option<&Subject> {
        self.preview.as_ref()?.subject.as_ref()
    }

    fn update_statistics(&mut self, context: &Context, view: &View) {
        let Some(reviewed) = self.reviewed.last().cloned() else { return };
        let is_shown = reviewed.review().real.is_some() || view.screen == Screen::Compare && view.tab == Tab::Entries;
        let must_wait = self.reviewed.is_running() && reviewed.review().study.range.len() >= LONG_SERIES;
        if is_shown && !must_wait {
            self.statistics
                .want_now(context, reviewed, |reviewed, progress| EntryStatistics::new(reviewed.review(), progress));
        } else {
            self.statistics.clear();
        }
    }

    fn clear_study(&mut self) {
        self.studied.clear();
        self.indicators.clear();
        self.clear_review();
    }

    fn clear_review(&mut self) {
        self.reviewed.clear();
        self.statistics.clear();
    }
}
