//! A property test for the lenient readers: they never silently ignore a changed token.
//!
//! Small files are written in many formats, and each token of their data is replaced, doubled and
//! dropped in turn. The reader must then reject the file, give a warning, or return different
//! content from which at most that token is missing.

use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::{Judge, Strictness, Verdict};
use crate::Options;
use crate::black_white::{self, tool::BlackWhite};
use crate::centipedes::tool::Centipedes;
use crate::puzzle::{Puzzle, Recipe, Request, write_input};
use crate::roses::tool::Roses;
use crate::text::{InputError, Scanner};

const REPLACEMENTS: [&str; 20] = [
    "oops", "Input", "size", "N", "O", "X", "P", "R", "up", ".", "X..", "RPR", "0", "1", "2", "3",
    "-1", "1.5", "2x", "-",
];

#[derive(Clone, Debug)]
struct Form {
    title: &'static str,
    gap: &'static str,
    line_end: &'static str,
    /// Whether each case has one line, its size or count included.
    joins_cases: bool,
    spaces_cells: bool,
}

fn forms() -> impl Strategy<Value = Form> {
    let pick = |choices: &'static [&'static str]| prop::sample::select(choices);
    let title = pick(&["", "", "Sample Input", "Problem D", "Seed = 12"]);
    (title, pick(&[" ", ",", "\t"]), pick(&["\n", "\n", "\r\n\r\n", " "]), any::<[bool; 2]>())
        .prop_map(|(title, gap, line_end, [joins_cases, spaces_cells])| Form {
            title,
            gap,
            line_end,
            joins_cases,
            spaces_cells,
        })
}

#[derive(Clone)]
struct Word {
    text: String,
    /// The separator before the word.
    lead: &'static str,
    /// Whether the word is a size, a count or the `0` that ends an input. A file may leave these
    /// out.
    is_header: bool,
}

impl Form {
    fn words(&self, clean: &str) -> Vec<Word> {
        let mut words = Vec::new();
        for line in clean.lines() {
            let is_header = line.parse::<u64>().is_ok();
            let is_row = !line.contains(|character: char| character.is_ascii_digit());
            let texts: Vec<String> = match is_row && self.spaces_cells {
                true => line.chars().map(String::from).collect(),
                false => line.split_whitespace().map(String::from).collect(),
            };
            let line_lead = if self.joins_cases && !is_header { " " } else { self.line_end };
            let leads = std::iter::once(line_lead).chain(std::iter::repeat(self.gap));
            words.extend(texts.into_iter().zip(leads).map(|(text, lead)| Word {
                text,
                lead,
                is_header,
            }));
        }
        words
    }

    fn write(&self, words: &[Word]) -> String {
        words.iter().fold(self.title.to_owned(), |text, word| text + word.lead + &word.text) + "\n"
    }
}

/// The content that a reader finds in a file, and its warnings. `None` means that it rejects the
/// file.
type Reading = Option<(String, Vec<InputError>)>;

/// Changes each of the first `most` words of `clean` in every way.
fn no_change_is_silent(form: &Form, clean: &str, most: usize, read: impl Fn(&str) -> Reading) {
    let words = form.words(clean);
    let unchanged = form.write(&words);
    let (meaning, warnings) = read(&unchanged).unwrap_or_else(|| panic!("refused: {unchanged:?}"));
    assert_eq!(warnings, [], "{unchanged:?}");
    for (index, word) in words.iter().enumerate().take(most) {
        let is_other = |text: &&str| match (text.parse::<u64>(), word.text.parse::<u64>()) {
            (Ok(new), Ok(old)) => new != old,
            _ => *text != word.text && (*text, &*word.text) != ("up", "U"),
        };
        let doubled = format!("{0}{1}{0}", word.text, form.gap);
        let is_like_header = |other: &Word| other.is_header && other.text == word.text;
        let is_optional = words[index.saturating_sub(1)..=index].iter().any(is_like_header);
        let dropped = (!is_optional).then_some("");
        for text in REPLACEMENTS.into_iter().filter(is_other).chain([&*doubled]).chain(dropped) {
            let mut changed = words.clone();
            changed[index].text = text.into();
            let changed = form.write(&changed);
            let Some((new_meaning, warnings)) = read(&changed) else { continue };
            // An extra 0 at the very end only marks the end of the input.
            let only_closes = text == doubled && words[index..].iter().all(|word| word.text == "0");
            let is_read_whole = new_meaning.len() + word.text.len() >= meaning.len();
            assert!(
                !warnings.is_empty() || only_closes || (new_meaning != meaning && is_read_whole),
                "{changed:?} is read in silence as {new_meaning:?}"
            );
        }
    }
}

fn check_puzzle<P: Puzzle>(form: &Form, seed: u64, side: usize) {
    let recipe = Recipe { size: Some(side), cases: Some(2), ..Recipe::default() };
    let cases: Vec<P::Case> = P::generate(seed, &recipe).unwrap().collect();
    let mut input = Vec::new();
    write_input::<P>(&cases, &mut input).unwrap();
    let input = String::from_utf8(input).unwrap();
    no_change_is_silent(form, &input, 24, |text| {
        let mut cases = P::read(Scanner::new(text.as_bytes()), Some(side));
        let spelled = cases.by_ref().map(|case| Some(case.ok()?.to_string()));
        Some((spelled.collect::<Option<String>>()?, cases.warnings().to_vec()))
    });

    let request = Request { options: Options::new().iterations(50), ..Request::default() };
    let mut answer = Vec::new();
    for case in &cases {
        assert!(P::solve(&mut P::Solver::default(), case, &request, &mut answer).is_ok());
    }
    no_change_is_silent(form, &String::from_utf8(answer).unwrap(), 24, |text| {
        let mut cases = P::read(Scanner::new(input.as_bytes()), Some(side));
        let judgement = Judge::new(Strictness::Content).answer::<P>(&mut cases, text.as_bytes());
        let judgement =
            judgement.ok().filter(|judgement| judgement.verdict == Verdict::Accepted)?;
        // A Black and White board has many right answers, so the shifts are compared. The other
        // puzzles have only one right answer.
        let shifts = black_white::read_answer(text.as_bytes(), side).ok();
        let entries = shifts.iter().flatten().filter(|_| !P::PROFILE.is_exact());
        let meaning = entries.map(|shift| format!("{:3?}", shift.entry(side))).collect();
        Some((meaning, judgement.answer_warnings))
    });
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_iters: 0,
        cases: std::env::var("PROPTEST_CASES").map_or(24, |cases| cases.parse().unwrap()),
        ..ProptestConfig::default()
    })]

    #[test]
    fn in_boards_and_shifts(form in forms(), seed: u64, side in 3..5usize) {
        check_puzzle::<BlackWhite>(&form, seed, side);
    }

    #[test]
    fn in_gardens_and_their_answers(form in forms(), seed: u64, half in 0..2usize) {
        check_puzzle::<Roses>(&form, seed, 2 * half + 1);
    }

    #[test]
    fn in_sets_and_printouts(form in forms(), seed: u64, side in 2..5usize) {
        check_puzzle::<Centipedes>(&form, seed, side);
    }
}
