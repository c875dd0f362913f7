//! Finds the score in what a scorer or a tester prints.

use std::sync::LazyLock;

use regex::{Match, Regex};
use serde::{Deserialize, Serialize};

/// `Score =` is ignored after these words. `Max Score = 1000` describes the input, not the answer.
const OTHER_LABELS: [&str; 9] =
    ["max", "maximum", "min", "minimum", "best", "top", "possible", "target", "perfect"];

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Score {
    #[default]
    Missing,
    Number(f64),
    /// The line should give the score, but its number is ambiguous.
    Unclear(String),
}

/// Remembers the last score of each form of line. `Score =` at the start of a line has the highest
/// priority, then `after_a_prefix`, then `after_a_word`.
#[derive(Default)]
pub(super) struct ScoreLine {
    /// The problem's `score_regex`, which replaces the search for `Score =`.
    pub pattern: Option<Regex>,
    beginning_a_line: Score,
    /// The score in a line such as `[judge] Score = 7`. Such a line may also be a quote from a
    /// rejected answer.
    after_a_prefix: Score,
    /// The score and the label in a line such as `Final Score = 7`.
    after_a_word: Option<(String, Score)>,
}

impl ScoreLine {
    pub fn read(&mut self, line: &str) {
        let line = line.trim_end();
        let score = |text: &str| {
            number(text).map_or_else(|| Score::Unclear(line.trim().into()), Score::Number)
        };
        if let Some(pattern) = &self.pattern {
            if let Some(found) = pattern.captures(line).and_then(|groups| groups.get(1)) {
                let text = found.as_str().trim();
                self.beginning_a_line =
                    match is_grouped(text) && spells_commas(pattern, line, found) {
                        true => score(&text.replace(',', "")),
                        false => score(text),
                    };
            }
            return;
        }
        for (at, word) in line.match_indices("Score") {
            let before = &line[..at];
            let Some(value) = line[at + word.len()..].trim_start().strip_prefix('=') else {
                continue;
            };
            let label = before.split_whitespace().next_back().unwrap_or_default().to_lowercase();
            if label.is_empty() {
                self.beginning_a_line = score(value);
            } else if !before.ends_with(char::is_whitespace) || OTHER_LABELS.contains(&&*label) {
            } else if !label.chars().all(char::is_alphabetic) {
                self.after_a_prefix = score(value);
            } else {
                let rival = self.after_a_word.take().filter(|(other, _)| *other != label);
                self.after_a_word = Some(match rival {
                    Some(_) => (String::new(), Score::Unclear(line.trim().into())),
                    None => (label, score(value)),
                });
            }
        }
    }

    pub fn finish(self) -> Score {
        let forms =
            [self.beginning_a_line, self.after_a_prefix, self.after_a_word.unwrap_or_default().1];
        forms.into_iter().find(|score| *score != Score::Missing).unwrap_or_default()
    }
}

fn is_grouped(word: &str) -> bool {
    static GROUPED: LazyLock<Regex> = LazyLock::new(|| {
        Regex::new(r"^-?[0-9]{1,3}(,[0-9]{3})+(\.[0-9]+)?$").expect("the pattern is valid")
    });
    word.contains(',') && GROUPED.is_match(word)
}

/// Whether the pattern asks for commas between thousands. If so, it takes one more group of digits
/// after a comma, but not after a letter.
fn spells_commas(pattern: &Regex, line: &str, found: Match) -> bool {
    let takes = |separator: &str| {
        let longer = found.as_str().replacen(',', &format!("{separator}000,"), 1);
        let line = [&line[..found.start()], &longer, &line[found.end()..]].concat();
        pattern
            .captures(&line)
            .and_then(|groups| groups.get(1))
            .is_some_and(|it| it.as_str() == longer)
    };
    takes(",") && !takes("x")
}

/// Reads the number at the start of `text`. Returns `None` if it is ambiguous, as `1 234` is.
fn number(text: &str) -> Option<f64> {
    let mut words = text.split_whitespace();
    let word = words.next()?.trim_end_matches([',', ';', ')']);
    let is_group = |next: &str| next.bytes().take_while(u8::is_ascii_digit).count() == 3;
    let is_short = word.trim_start_matches('-').len() <= 3;
    if is_short
        && text.trim_start()[word.len()..].starts_with(char::is_whitespace)
        && words.next().is_some_and(is_group)
    {
        return None;
    }
    // One comma alone may be a decimal comma.
    let has_separators = word.matches(',').count() > 1 && is_grouped(word);
    let number: f64 =
        if has_separators { word.replace(',', "").parse() } else { word.parse() }.ok()?;
    number.is_finite().then_some(number)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, pattern: Option<&str>) -> Score {
        let mut line = ScoreLine {
            pattern: pattern.map(|it| Regex::new(it).unwrap()),
            ..ScoreLine::default()
        };
        text.split('\n').for_each(|text| line.read(text));
        line.finish()
    }

    #[test]
    fn the_score_is_read_as_it_is_meant() {
        for (text, score) in [
            ("Score = 1\nScore = 20\r", 20.0),
            ("  Score=-2.5e3 (new best)", -2500.0),
            ("[judge] Score = 7", 7.0),
            ("Score = 0\nbad line: Score = 99", 0.0),
            ("Seed = 3, Score = 42.0, RunTime = 7 ms", 42.0),
            ("Raw Score = 11\nMax Score = 1000", 11.0),
            ("Score = 1,234,567", 1_234_567.0),
            ("Score = 5, 120 moves", 5.0),
        ] {
            assert_eq!(read(text, None), Score::Number(score), "{text}");
        }
        assert_eq!(read("Score = 1\nTotal Cost = 42", Some(r"Cost = (\S+)")), Score::Number(42.0));
        assert_eq!(read("BestScore = 3\nMax Score = 9", None), Score::Missing);
    }

    #[test]
    fn one_comma_separates_thousands_only_if_the_pattern_says_so() {
        for pattern in [r"got (\d{1,3}(?:,\d{3})*)", r"got ([\d,]+)"] {
            assert_eq!(read("got 176,877 points", Some(pattern)), Score::Number(176_877.0));
        }
        for pattern in [r"got (\S+)", r"got (\d+,\d+)", r"got (.{1,20}) points"] {
            assert!(matches!(read("got 176,877 points", Some(pattern)), Score::Unclear(_)));
        }
    }

    #[test]
    fn a_last_score_that_has_no_one_reading_is_not_replaced_by_an_earlier_one() {
        for last in ["1 234 567", "1\u{202f}234", "1,234", "nan", "inf", "", "12%"] {
            let score = read(&format!("Score = 5\nScore = {last}"), None);
            assert!(matches!(score, Score::Unclear(_)), "{last}");
        }
        assert!(matches!(read("Raw Score = 1\nFinal Score = 2", None), Score::Unclear(_)));
    }
}
