//! Finds the `Score = NUMBER` in what a scorer prints.

/// The last score seen. One that begins its line outranks one within a line, which may be a
/// scorer quoting the answer that it rejects.
#[derive(Default)]
pub(super) struct ScoreLine {
    beginning_a_line: Option<f64>,
    within_a_line: Option<f64>,
}

impl ScoreLine {
    pub fn read(&mut self, line: &str) {
        for (at, word) in line.match_indices("Score") {
            let before = &line[..at];
            let Some(score) = number_after_equals(&line[at + word.len()..]) else { continue };
            if before.trim().is_empty() {
                self.beginning_a_line = Some(score);
            } else if before.ends_with(char::is_whitespace) {
                self.within_a_line = Some(score);
            }
        }
    }

    pub fn value(&self) -> Option<f64> {
        self.beginning_a_line.or(self.within_a_line)
    }
}

fn number_after_equals(text: &str) -> Option<f64> {
    let word = text.trim_start().strip_prefix('=')?.split_whitespace().next()?;
    word.parse().ok().filter(|number: &f64| number.is_finite())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_last_whole_number_counts() {
        for (text, score) in [
            ("Score = 1\nScore = 20\r", Some(20.0)),
            ("  Score=-2.5e3 (new best)", Some(-2500.0)),
            ("[judge] Score = 7", Some(7.0)),
            ("Score = 0\nbad line: Score = 99", Some(0.0)),
            ("BestScore = 3\nScore = 1,234\nScore = nan\nScore = inf\nScore =", None),
        ] {
            let mut line = ScoreLine::default();
            text.split('\n').for_each(|text| line.read(text));
            assert_eq!(line.value(), score, "{text}");
        }
    }
}
