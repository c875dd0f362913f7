//! The parameters to tune, and the coordinates in which the search sees them.

use std::fmt;
use std::str::FromStr;

use gridwright_numerics::model::Axis;
pub(crate) use gridwright_numerics::model::Point;

use crate::arena::run::parse_setting;

/// More parameters would make the model too slow, and the search would need too many cases.
pub(crate) const MAX_PARAMETERS: usize = 40;
const MAX_CHOICES: usize = 100;
/// Whole numbers up to this size are exact in an `f64`.
const MAX_WHOLE: f64 = 1e15;
/// Real numbers are searched in steps of this fraction of their range.
const RESOLUTION: f64 = 1e-3;
const FORMS: &str = "a range such as 0.0..1.0, 1..50, 10..100:step=5 or 1e2..1e6:log, or choices such as beam,anneal";

pub(crate) fn axes(parameters: &[Parameter]) -> Vec<Axis> {
    parameters.iter().map(|it| it.choice_count().map_or(Axis::Range, Axis::Choices)).collect()
}

/// An environment variable, with the values that it may take.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Parameter {
    pub name: String,
    pub domain: Domain,
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Domain {
    Range(Range),
    Choices(Vec<String>),
}

/// Both ends are included.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Range {
    pub low: f64,
    pub high: f64,
    pub log: bool,
    pub whole: bool,
    /// The distance between neighbouring values, if the user gave one.
    pub step: Option<f64>,
}

impl Range {
    fn parse(low: &str, high: &str) -> Result<Self, String> {
        let (high, option) = high.split_once(':').map_or((high, None), |it| (it.0, Some(it.1)));
        let option = option.map(|option| option.replace(' ', "").to_lowercase());
        let (log, step) = match option.as_deref() {
            None => (false, None),
            Some("log") => (true, None),
            Some(other) => match other.strip_prefix("step=").filter(|step| !step.contains(':')) {
                Some(step) => (false, Some(step)),
                None => return Err(format!("a range takes either :log or :step=5, not :{other}")),
            },
        };
        // Rust programmers write a range that includes its end as `1..=50`.
        let ends = [low.trim(), high.trim_start_matches('=').trim()];
        if ends[1].starts_with('.') && high.starts_with('.') {
            return Err(
                "write the range with two dots and a digit on each side, as in 0.1..0.5".into()
            );
        }
        let whole = ends.iter().chain(&step).all(|text| text.parse::<i128>().is_ok());
        let number = |text: &str| {
            let number = text.parse::<f64>().ok().filter(|number| number.is_finite());
            number.ok_or_else(|| format!("{text:?} is not a number; give {FORMS}"))
        };
        let (low, high, step) = (number(ends[0])?, number(ends[1])?, step.map(number).transpose()?);
        if low >= high {
            Err("the start of the range must be less than its end".into())
        } else if log && low <= 0.0 {
            Err("a :log range must start above 0".into())
        } else if whole && low.abs().max(high.abs()) > MAX_WHOLE {
            Err("whole numbers must lie between -10^15 and 10^15".into())
        } else if !(high - low).is_finite()
            || high - low < 1e-9 * low.abs().max(high.abs()) && !whole
        {
            Err("the range is too wide or too narrow to search".into())
        } else {
            Self { low, high, log, whole, step }.ending_on_a_step()
        }
    }

    fn ending_on_a_step(self) -> Result<Self, String> {
        let Some(step) = self.step else { return Ok(self) };
        // The tolerance lets 0.3 be three steps of 0.1.
        match ((self.high - self.low) / step + 1e-6).floor() {
            steps @ 1.0..=MAX_WHOLE => Ok(Self { high: self.after_steps(steps, step), ..self }),
            _ if step <= 0.0 => Err("the step must be above 0".into()),
            _ => Err("the step is longer than the range, or too short to search".into()),
        }
    }

    /// Rounds to the decimals that the user wrote, so that no value is 0.30000000000000004.
    fn after_steps(self, steps: f64, step: f64) -> f64 {
        let decimals = |number: f64| number.to_string().split('.').nth(1).map_or(0, str::len);
        let (value, decimals) = (self.low + steps * step, decimals(self.low).max(decimals(step)));
        format!("{value:.decimals$}").parse().unwrap_or(value)
    }

    /// Returns the distance between neighbouring values, unless the range is continuous.
    fn spacing(self) -> Option<f64> {
        self.step.or(self.whole.then_some(1.0))
    }

    /// Returns the ends of the range, as logarithms for a log range. A discrete range is widened by
    /// half a step at each end, so that its end values get a full rounding interval.
    fn scaled_ends(self) -> [f64; 2] {
        let margin = self.spacing().unwrap_or(0.0) / 2.0;
        [self.low - margin, self.high + margin].map(|end| if self.log { end.ln() } else { end })
    }

    fn unrounded(self, coordinate: f64) -> f64 {
        let [low, high] = self.scaled_ends();
        let scaled = low + coordinate * (high - low);
        if self.log { scaled.exp() } else { scaled }
    }

    /// Returns the value at a coordinate, rounded to the digits that `RESOLUTION` can distinguish.
    pub(crate) fn value(self, coordinate: f64) -> f64 {
        let value = self.unrounded(coordinate);
        let rounded = if let Some(step) = self.step {
            self.after_steps(((value - self.low) / step).round(), step)
        } else if self.whole {
            value.round()
        } else {
            let step = self.unrounded(coordinate + RESOLUTION) - value;
            let digits = (value.abs().log10().floor() - step.log10().floor()).clamp(0.0, 16.0);
            let digits = digits as usize;
            let short = format!("{value:.digits$e}").parse().unwrap_or(value);
            if value.abs() < step / 2.0 { 0.0 } else { short }
        };
        // Adding zero turns -0 into 0.
        rounded.clamp(self.low, self.high) + 0.0
    }

    pub(crate) fn coordinate(self, value: f64) -> f64 {
        let [low, high] = self.scaled_ends();
        (((if self.log { value.ln() } else { value }) - low) / (high - low)).clamp(0.0, 1.0)
    }

    /// Writes a real number with a decimal point, so that it is a float in any language.
    pub(crate) fn text(self, value: f64) -> String {
        if self.whole { format!("{value}") } else { format!("{value:?}") }
    }
}

impl Parameter {
    fn parse_domain(values: &str) -> Result<Domain, String> {
        if !values.contains(',') {
            let (low, high) = values.split_once("..").ok_or(format!("give {FORMS}"))?;
            return Range::parse(low, high).map(Domain::Range);
        }
        if values.trim().starts_with(['[', '(']) && values.trim().ends_with([']', ')']) {
            return Err(format!("leave out the brackets, and give {FORMS}"));
        }
        let choices: Vec<String> = values.split(',').map(|choice| choice.trim().into()).collect();
        if choices.len() > MAX_CHOICES {
            return Err(format!(
                "there may be at most {MAX_CHOICES} choices; give a range instead"
            ));
        }
        for (index, choice) in choices.iter().enumerate() {
            if is_range(choice) || choice.ends_with(":log") {
                return Err("a range is LOW..HIGH, with no comma; write decimals with a point, \
                            and give each parameter separately"
                    .into());
            } else if choice.is_empty() || choice.contains(char::is_control) {
                return Err("a choice is empty or contains a control character".into());
            } else if choices[..index].contains(choice) {
                return Err(format!("the choice {choice} is given twice"));
            }
        }
        Ok(Domain::Choices(choices))
    }

    /// Returns the number of choices, or `None` for a range.
    pub(crate) fn choice_count(&self) -> Option<usize> {
        match &self.domain {
            Domain::Range(_) => None,
            Domain::Choices(choices) => Some(choices.len()),
        }
    }

    /// Returns the coordinate of the allowed value at `fraction` (0 to 1) of the range or choices.
    pub(crate) fn at_fraction(&self, fraction: f64) -> f64 {
        match &self.domain {
            Domain::Range(range) if range.spacing().is_some() => {
                range.coordinate(range.value(fraction))
            }
            Domain::Range(_) => (fraction / RESOLUTION).round() * RESOLUTION,
            Domain::Choices(choices) => {
                (fraction * choices.len() as f64).floor().min(choices.len() as f64 - 1.0)
            }
        }
    }

    /// The inverse of `at_fraction`. For a choice, returns the middle of its interval of fractions.
    pub(crate) fn fraction(&self, coordinate: f64) -> f64 {
        self.choice_count().map_or(coordinate, |count| (coordinate + 0.5) / count as f64)
    }

    /// Returns the text that the solver gets for a coordinate.
    pub(crate) fn text(&self, coordinate: f64) -> String {
        match &self.domain {
            Domain::Range(range) => range.text(range.value(coordinate)),
            Domain::Choices(choices) => choices[coordinate as usize].clone(),
        }
    }

    /// Returns the coordinate of a value's text, if the value is allowed.
    pub(crate) fn coordinate(&self, text: &str) -> Option<f64> {
        match &self.domain {
            Domain::Range(range) => {
                let value = text.parse().ok().filter(|x| (range.low..=range.high).contains(x))?;
                Some(range.coordinate(value))
            }
            Domain::Choices(choices) => choices.iter().position(|c| c == text).map(|i| i as f64),
        }
    }
}

/// Tells whether the text is two numbers joined by `..`.
fn is_range(text: &str) -> bool {
    let is_number = |end: &str| end.trim_matches([' ', '=']).parse::<f64>().is_ok();
    let ends = text.split(':').next().and_then(|range| range.split_once(".."));
    ends.is_some_and(|(low, high)| is_number(low) && is_number(high))
}

impl FromStr for Parameter {
    type Err = String;

    fn from_str(spec: &str) -> Result<Self, String> {
        if !spec.contains('=') {
            return Err(format!(
                "write NAME= and then {FORMS}. The solver's command goes after --"
            ));
        }
        let setting = parse_setting(spec)?;
        let domain = Self::parse_domain(&setting.value);
        let domain = domain.map_err(|cause| format!("{}: {cause}", setting.name))?;
        Ok(Self { name: setting.name, domain })
    }
}

impl fmt::Display for Parameter {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}={}", self.name, self.domain)
    }
}

impl fmt::Display for Domain {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Range(range) => {
                let option = match range.step {
                    Some(step) => format!(":step={}", range.text(step)),
                    None => if range.log { ":log" } else { "" }.into(),
                };
                write!(f, "{}..{}{option}", range.text(range.low), range.text(range.high))
            }
            Self::Choices(choices) => f.write_str(&choices.join(",")),
        }
    }
}
