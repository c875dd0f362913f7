//! What the fuzz targets call: every reader and judge of a puzzle, on arbitrary bytes.

use crate::Options;
use crate::puzzle::{Fault, Puzzle, Request, write_input};
use crate::text::exact::ExactLines;
use crate::text::{InputError, Scanner};

/// Exercises Black and White.
pub fn black_white(data: &[u8]) {
    exercise::<crate::black_white::tool::BlackWhite>(data);
}

/// Exercises Roses.
pub fn roses(data: &[u8]) {
    exercise::<crate::roses::tool::Roses>(data);
}

/// Exercises Centipedes.
pub fn centipedes(data: &[u8]) {
    exercise::<crate::centipedes::tool::Centipedes>(data);
}

/// The bytes before the first `~` are the input. The bytes after it are the answer.
fn exercise<P: Puzzle>(data: &[u8]) {
    let mut parts = data.splitn(2, |&byte| byte == b'~');
    let input = parts.next().unwrap_or_default();
    let answer = parts.next().unwrap_or_default();
    let read = |text: &[u8], side| P::read(Scanner::new(text), side).collect::<Result<Vec<_>, _>>();

    let mut breaches = 0;
    P::validate(&mut ExactLines::new(&mut &input[..], &mut |_, cause| {
        assert!(!cause.contains(char::is_control));
        breaches += 1;
    }));
    assert!(breaches > 0 || read(input, None).is_ok(), "what is valid must be readable");

    // A small board has answers short enough for the fuzzer to find.
    let side = Some(3);
    let cases = match read(input, side) {
        Ok(cases) => cases,
        Err(error) => return assert_printable(&error),
    };
    let spell = |cases: &[P::Case]| {
        let mut text = Vec::new();
        write_input::<P>(cases, &mut text).map(|()| text).ok()
    };
    let clean = spell(&cases).filter(|text| !text.is_empty());
    assert!(clean.as_ref().is_none_or(|clean| {
        spell(&read(clean, side).expect("it reads back")).as_ref() == Some(clean)
    }));

    let mut solver = P::Solver::default();
    let mut given = Scanner::new(answer);
    let request = Request { options: Options::new().iterations(40), ..Request::default() };
    for case in &cases {
        if let Err(Fault::Malformed(error)) =
            P::judge(&mut solver, case, &mut given, &Options::new(), &mut Vec::new())
        {
            assert_printable(&error);
        }
        let mut ours = Vec::new();
        let mut layout = Vec::new();
        assert!(P::solve(&mut solver, case, &request, &mut ours).is_ok());
        assert!(
            P::judge(&mut solver, case, &mut Scanner::new(&ours[..]), &Options::new(), &mut layout)
                .is_ok()
                && layout == ours
        );
    }
}

fn assert_printable(error: &InputError) {
    assert!(
        !error
            .annotated("input")
            .contains(|character: char| character.is_control() && character != '\n')
    );
}

/// A short run on randomly damaged inputs. It checks the fuzz targets' assertions without
/// cargo-fuzz.
#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::sample::Index;
    use proptest::test_runner::RngSeed;

    /// The text with a few of its bytes replaced.
    fn damaged(text: &'static str) -> impl Strategy<Value = Vec<u8>> {
        let byte = prop_oneof![any::<u8>(), prop::sample::select(text.as_bytes())];
        prop::collection::vec((any::<Index>(), byte), 0..4).prop_map(move |changes| {
            let mut bytes = text.as_bytes().to_vec();
            changes.into_iter().for_each(|(place, byte)| *place.get_mut(&mut bytes) = byte);
            bytes
        })
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), ..Default::default() })]

        #[test]
        fn boards(data in damaged("3\nX..\n...\nX..\n~2\n-1 0\n1 -1\n")) {
            super::black_white(&data);
        }

        #[test]
        fn gardens(data in damaged("3\nR.R\nRPR\nRRR\n0\n~At most 1 rose(s) trampled.\n")) {
            super::roses(&data);
        }

        #[test]
        fn sets(data in damaged("2\nR 1 0 1\nL 1 2 1\n~   0 0 0\n   0 1 2\n02 . . .\n01 . X .\n00 . . .\n\n")) {
            super::centipedes(&data);
        }
    }
}
