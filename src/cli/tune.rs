//! `gridwright tune`.

use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use super::args;
use super::console;
use super::failure::{Exit, Failure};
use super::run::setup::{MachineArgs, RunArgs, Setup, resume_hint};
use crate::arena::analysis::Filter;
use crate::arena::cores;
use crate::arena::report::export::text;
use crate::arena::run::queue::Executor;
use crate::arena::run::{self, Contender, Draft, Inputs};
use crate::arena::stats::paired::Outcome;
use crate::arena::store::format::Purpose;
use crate::arena::tune::space::MAX_PARAMETERS;
use crate::arena::tune::summary::{self, Saved, Summary};
use crate::arena::tune::{self, Budget, Event, Language, Parameter, Request, Start, Survey};
use crate::arena::{Recorded, quoted};
use crate::text::{counted, printable};

const DEFAULT_CASES: u64 = 1000;
/// The default for `--seeds`. The range is so large that tuning can always take new seeds.
const ALL_SEEDS: &str = "1-9999999";
const BAR_STEPS: f64 = 10_000.0;

#[derive(clap::Args)]
#[command(after_help = "\
The solver gets each parameter as an environment variable, and in place of {NAME} in its command.
The check compares with the values of --set, or else with what the solver does when the variables
are not set. A SPEC is one of:
  RATE=0.0..1.0         real numbers
  HEAT=1e2..1e6:log     real numbers on a logarithmic scale
  WIDTH=1..50           whole numbers, which may have :log too
  WIDTH=10..100:step=5  every fifth number; a step may have decimals too
  MODE=beam,anneal      choices

New seeds are generated as needed, unless --seeds or --inputs limits them.
`gridwright extend RUN` resumes a tuning that was cut short, and its --budget adds more cases.

Examples:
  gridwright tune problem.toml --param HEAT=1e2..1e6:log WIDTH=1..50 --budget 2000 -- ./solver
  gridwright tune problem.toml --param HEAT=1e2..1e6:log --by N --where 'M<5' -- ./solver
  gridwright tune problem.toml --for 10m --out runs/heat")]
pub(super) struct Tune {
    /// The parameters to search, in place of the problem file's `tune` table
    #[arg(long, value_name = "SPEC", num_args = 1..)]
    param: Vec<Parameter>,
    /// The number of cases to run in all, with the final check [default: 1000, unless --for is given]
    #[arg(long, value_name = "CASES", value_parser = clap::value_parser!(u64).range(10..=1_000_000_000))]
    budget: Option<u64>,
    /// The time to run in all, such as 10m
    #[arg(long = "for", value_name = "TIME", value_parser = args::duration)]
    duration: Option<Duration>,
    /// Find a setting for each of a few ranges of this parameter or derived variable of the inputs
    #[arg(long, value_name = "NAME")]
    by: Option<String>,
    /// Tune only on the inputs that meet these conditions, such as 'n>=80 m<5'
    #[arg(long = "where", value_name = "CONDITIONS", allow_hyphen_values = true)]
    filter: Option<Filter>,
    /// Print the result as code in this language [default: that of the solver's source]
    #[arg(long, value_name = "LANGUAGE", ignore_case = true)]
    code: Option<Language>,
    /// The seed of the search's own random choices
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Print the result as JSON, whose `best` maps each name to its value
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    common: RunArgs,
}

impl Tune {
    pub fn execute(&self) -> Result<Exit, Failure> {
        let common = &self.common;
        let setup = common.setup(false)?;
        let parameters = self.parameters(&setup)?;
        let mut plan = common.plan(&setup, self.inputs(&setup)?)?;
        if plan.solver.is_none() {
            return Err(Failure::new("tune is for a solver of your own: give it after --"));
        }
        plan.purpose = Purpose::Tuning;
        let seconds = self.duration.map(|time| time.as_secs_f64());
        let cases = self.budget.or(seconds.is_none().then_some(DEFAULT_CASES));
        let budget = Budget { cases, seconds };

        // A mistake in the inputs, the build or the command must leave no folder behind.
        let stop = console::catch_interrupts()?;
        let executor = common.machines.executor(1)?;
        let drafts = plan.drafts(&[&[]]).map_err(|error| console::unless_interrupted(error, &stop));
        let draft = drafts?.remove(0);
        for warning in
            [draft.remarks.clone(), tune::opening_warnings(&parameters, &draft)?].concat()
        {
            console::say(printable(&format!("warning: {warning}")));
        }
        let choice = (self.by.clone(), self.filter.clone());
        if self.by.is_some() || self.filter.is_some() {
            console::say("Reading the parameters of the inputs.");
        }
        let survey = Survey::take((plan.problem, &plan.inputs), choice, budget, plan.jobs, &stop)?;
        let language = self.code.or_else(|| Language::of_solver(&draft, &parameters));
        let inputs = plan.inputs.clone();
        let request = Request { inputs, parameters, budget, seed: self.seed, survey, language };
        let out = common.out.clone().map_or_else(run::new_folder, Ok)?;
        carry_out(&request, draft, &*executor, &out, &stop, self.json)
    }

    fn parameters(&self, setup: &Setup) -> Result<Vec<Parameter>, Failure> {
        let in_file = setup.external().map_or(Ok(Vec::new()), |problem| problem.tuned())?;
        let parameters = if self.param.is_empty() { &in_file } else { &self.param };
        if parameters.is_empty() {
            return Err(Failure::new(
                "give the parameters to search, such as --param HEAT=1e2..1e6:log, or a `tune` table in the problem file",
            ));
        }
        if parameters.len() > MAX_PARAMETERS {
            return Err(Failure::new(format!("past the limit of {MAX_PARAMETERS} parameters")));
        }
        for (index, Parameter { name, .. }) in parameters.iter().enumerate() {
            if parameters[..index].iter().any(|earlier| earlier.name == *name) {
                return Err(Failure::new(format!("the parameter {name} is given twice")));
            }
        }
        Ok(parameters.to_vec())
    }

    /// Ignores the problem file's `seeds`, because tuning overfits to seeds that it uses often.
    fn inputs(&self, setup: &Setup) -> Result<Inputs, Failure> {
        if self.common.seeds.is_some() || self.common.input_folder(setup).is_some() {
            return self.common.inputs(setup);
        }
        setup.generated(ALL_SEEDS.parse().map_err(Failure::new)?)
    }
}

/// Goes on with a recorded tuning, in the version of the project that it began with. `cases` and
/// `time` are a budget for more work. Without them, the tuning keeps the budget that it had.
pub(super) fn extend(
    run: &Recorded,
    (cases, time): (Option<u64>, Option<Duration>),
    code: Option<Language>,
    machines: &MachineArgs,
    as_json: bool,
) -> Result<Exit, Failure> {
    let folder = &run.folders[0];
    let start = Start::read(folder)?;
    let found = Draft::recorded(run)?.zip(start.cases).zip(summary::load(folder));
    let Some(((mut draft, list), Saved { summary: so_far, .. })) = found else {
        return Err(Failure::at_path(
            folder,
            "this tuning goes on only with its `tune` command and --out",
        ));
    };
    let budget = match (cases, time) {
        (None, None) => so_far.budget,
        _ => Budget {
            cases: cases.map(|more| so_far.cases.saturating_add(more)),
            seconds: time.map(|more| so_far.seconds + more.as_secs_f64()),
        },
    };
    let parameters = start.parameters.iter().map(|spec| spec.parse());
    let parameters: Vec<Parameter> = parameters.collect::<Result<_, _>>().map_err(Failure::new)?;
    let filter = start.filter.map(|text| text.parse()).transpose().map_err(Failure::new)?;
    let stop = console::catch_interrupts()?;
    draft.manifest.cases = list;
    let frozen = Contender::open(draft.clone())?;
    let (inputs, choice) = (frozen.inputs.clone(), (start.by, filter));
    let survey = Survey::take((&*frozen.problem, &inputs), choice, budget, cores(), &stop)?;
    drop(frozen);
    let language = code.or_else(|| Language::of_solver(&draft, &parameters));
    let request = Request { inputs, parameters, budget, seed: start.seed, survey, language };
    carry_out(&request, draft, &*machines.executor(1)?, folder, &stop, as_json)
}

fn carry_out(
    request: &Request,
    draft: Draft,
    executor: &dyn Executor,
    out: &Path,
    stop: &Arc<AtomicBool>,
    as_json: bool,
) -> Result<Exit, Failure> {
    let shown_out = quoted(&out.to_string_lossy());
    let watcher = Watcher::new(request.budget);
    let result = tune::tune(request, draft, executor, out, stop, &|event| watcher.hear(event));
    watcher.bar.finish_and_clear();
    let again = format!("`gridwright extend {shown_out}`");
    if let Some(hint) = result.as_ref().err().and_then(|error| resume_hint(error, &again)) {
        console::say(format!("{}\n{}", watcher.bar.message(), printable(&hint)).trim());
    }
    let summary = result?;
    let printed = print(&summary, as_json);
    console::say(printable(&format!("{} recorded in {shown_out}", counted(summary.cases, "case"))));
    printed
}

fn print(summary: &Summary, as_json: bool) -> Result<Exit, Failure> {
    if as_json {
        return console::print(format!("{:#}\n", serde_json::json!(summary)));
    }
    console::print(text(summary))
}

/// Returns the result of the tuning in `folder`, if it holds a finished one.
pub(super) fn recorded_result(folder: &Path) -> Option<String> {
    Some(text(&summary::load(folder).filter(|it| it.summary.check.is_some())?.summary))
}

fn text(summary: &Summary) -> String {
    let mut text = text::report(&summary.conclusions(), &summary.tables());
    if let Some(code) = &summary.code {
        text += "\n";
        text.extend(code.lines().map(|line| printable(line) + "\n"));
    }
    if summary.split().is_empty() {
        text += &format!("\n{}\n", printable(&summary.assignments()));
    } else if summary.code.is_none() && summary.check.iter().all(|it| it.outcome != Outcome::Worse)
    {
        text += "\nFor code to paste, use `gridwright extend RUN --code LANGUAGE`.\n";
    }
    text
}

/// Shows a progress bar on a terminal. Elsewhere it prints a line after each tenth of the budget.
struct Watcher {
    budget: Budget,
    bar: indicatif::ProgressBar,
    tenths_logged: Mutex<u32>,
}

impl Watcher {
    fn new(budget: Budget) -> Self {
        let template = "[{bar:20}] {prefix}  eta {eta:>3}  {wide_msg}";
        let bar = console::progress_bar(BAR_STEPS as u64, template);
        Self { budget, bar, tenths_logged: Mutex::new(0) }
    }

    fn say(&self, message: &str) {
        self.bar.suspend(|| console::say(printable(message)));
    }

    fn hear(&self, event: Event) {
        match event {
            Event::Resumed(0) => {}
            Event::Resumed(trials) => {
                self.say(&format!("note: reusing {} of the search.", counted(trials, "case")))
            }
            Event::Progress { cases, seconds } => {
                self.bar.set_position((BAR_STEPS * self.budget.share_used(cases, seconds)) as u64);
                self.bar.set_prefix(counted(cases, "case"));
            }
            Event::Summary(summary) => self.show(summary),
            Event::Warning(warning) => self.say(&format!("warning: {warning}")),
        }
    }

    fn show(&self, summary: &Summary) {
        if summary.parameters.is_empty() || summary.check.is_some() {
            return;
        }
        let message = match summary.is_checking {
            true => "Checking the result".into(),
            false => printable(&format!("Best so far: {}", summary.assignments())),
        };
        let tenths = (10.0 * self.budget.share_used(summary.cases, summary.seconds)) as u32;
        if let Ok(mut logged) = self.tenths_logged.lock()
            && self.bar.is_hidden()
            && std::mem::replace(&mut *logged, tenths) < tenths
        {
            self.say(&format!(
                "{}, {} failed. {message}",
                counted(summary.cases, "case"),
                summary.failures
            ));
        }
        self.bar.set_message(message);
    }
}
