//! Finds where a title ends and the data starts, within one line.

use std::ops::Range;

use super::token::parse_number;

/// Describes what the data looks like in one kind of file. A piece is the text between separators,
/// `:` or `=`. Pieces are passed in upper case.
pub struct Vocabulary<'a> {
    /// Says how much a piece resembles data. It returns `None` for a number or an ordinary word.
    pub likeness: &'a dyn Fn(&[u8]) -> Option<Likeness>,
    /// The words that introduce a size or a count. An entry that ends in `:` matches only if `:` or
    /// `=` follows the word.
    pub names: &'static [&'static str],
    /// Whether the data begins with nothing but numbers.
    pub is_numeric: bool,
}

/// The words that state a grid's side.
pub(crate) const SIZE_NAMES: &[&str] = &["SIZE", "SIDE", "N"];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Likeness {
    /// The piece is data wherever it stands. A whole row is an example.
    Certain,
    /// The piece is one letter. It is data next to other data, but not in a sentence such as "X is
    /// white".
    Letter,
    /// The piece is data with a typing error, unless there are words next to it.
    Mistyped,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    Word,
    Number(i64),
    Like(Likeness),
}

struct Piece {
    text: Vec<u8>,
    start: usize,
    kind: Kind,
    /// Whether `:` or `=` follows.
    is_bound: bool,
}

pub(super) struct Line<'v> {
    vocabulary: &'v Vocabulary<'v>,
    pieces: Vec<Piece>,
}

pub(super) struct Reading {
    /// The offset of the first data, if the line has any.
    pub data_start: Option<usize>,
    /// The sizes and counts that the line states, each as (name, value, byte range of the value).
    pub stated: Vec<(&'static str, i64, Range<usize>)>,
    /// Whether the line could be data with one mistyped piece. Examples of such data are "1 P" (a
    /// garden) and "1 R 2 5 5" (a set of centipedes).
    pub doubtful: bool,
}

impl<'v> Line<'v> {
    pub fn new(vocabulary: &'v Vocabulary) -> Self {
        Self { vocabulary, pieces: Vec::new() }
    }

    pub fn of_data(vocabulary: &'v Vocabulary) -> Self {
        let kind = Kind::Like(Likeness::Certain);
        Self {
            vocabulary,
            pieces: vec![Piece { text: Vec::new(), start: 0, kind, is_bound: false }],
        }
    }

    /// Adds the piece that ends at offset `end`.
    pub fn push(&mut self, text: Vec<u8>, end: usize) {
        let follows = |word: &[u8]| self.pieces.last().is_some_and(|last| last.text == word);
        let kind = match (parse_number(&text), (self.vocabulary.likeness)(&text)) {
            (Some(_), _) if follows(b"SEED") => Kind::Word,
            (_, Some(Likeness::Letter)) if follows(b"PROBLEM") || follows(b"TASK") => Kind::Word,
            (_, Some(Likeness::Certain)) => Kind::Like(Likeness::Certain),
            (Some(value), _) => Kind::Number(value),
            (_, Some(Likeness::Letter)) => Kind::Like(Likeness::Letter),
            (_, None) if is_word(&text) => Kind::Word,
            _ if self.has_word() => Kind::Word,
            _ => Kind::Like(Likeness::Mistyped),
        };
        self.pieces.push(Piece { start: end - text.len(), text, kind, is_bound: false });
        // "3 x 3" states one size, so only the first 3 counts as a number.
        if let [.., rows, times, columns] = &mut self.pieces[..]
            && times.text == b"X"
            && times.kind == Kind::Like(Likeness::Letter)
            && matches!(rows.kind, Kind::Number(_))
            && rows.kind == columns.kind
        {
            times.kind = Kind::Word;
            columns.kind = Kind::Word;
        }
    }

    pub fn bind(&mut self) {
        self.pieces.last_mut().into_iter().for_each(|piece| piece.is_bound = true);
    }

    fn has_word(&self) -> bool {
        self.pieces.iter().any(|piece| piece.kind == Kind::Word)
    }

    /// Whether the last pieces are data, whatever follows them.
    pub fn has_reached_data(&self) -> bool {
        let run = self.pieces.iter().rev().map(|piece| piece.kind);
        let run: Vec<Kind> = run.take_while(|&kind| kind != Kind::Word).collect();
        run.contains(&Kind::Like(Likeness::Certain)) || (run.len() >= 4 && self.is_data(&run))
    }

    pub fn read(mut self) -> Reading {
        let has_word = self.has_word();
        let stated = self.take_stated();
        let kinds: Vec<Kind> = self.pieces.iter().map(|piece| piece.kind).collect();
        let has_data = kinds.split(|&kind| kind == Kind::Word).any(|run| self.is_data(run));
        let data_start = if !has_word && !kinds.is_empty() {
            Some(0)
        } else if has_data {
            // A single word may be mistyped data. So a number belongs to the title only if two words
            // follow it.
            let is_titles = |index: usize| {
                kinds[index] == Kind::Word
                    || (kinds[index + 1..].starts_with(&[Kind::Word, Kind::Word])
                        && !self.is_data(&kinds[index..=index]))
            };
            (0..kinds.len()).find(|&index| !is_titles(index)).map(|index| self.pieces[index].start)
        } else {
            None
        };
        let doubtful = kinds.windows(3).any(|run| count_numbers(run) == 3)
            || matches!(
                kinds[..],
                [.., Kind::Number(_), Kind::Word] | [.., Kind::Like(Likeness::Letter)]
            );
        Reading { data_start, stated, doubtful }
    }

    /// Whether a run of pieces between two words is data.
    fn is_data(&self, run: &[Kind]) -> bool {
        // How many numbers show that the run is data. Three numbers may be a time of day in a
        // title, so they count only if the line starts with a number.
        let telling_numbers = match self.pieces.first() {
            _ if self.vocabulary.is_numeric => 2,
            Some(Piece { kind: Kind::Number(_), .. }) => 3,
            _ => usize::MAX,
        };
        run.contains(&Kind::Like(Likeness::Certain))
            || (run.contains(&Kind::Like(Likeness::Letter)) && run.len() >= 2)
            || count_numbers(run) >= telling_numbers
    }

    /// Finds sizes and counts such as "size = 3", "the side is 3" and "5 shifts". Their numbers
    /// then count as words of the title, not as data.
    fn take_stated(&mut self) -> Vec<(&'static str, i64, Range<usize>)> {
        let mut stated = Vec::new();
        for index in 0..self.pieces.len() {
            let (before, [piece, after @ ..]) = self.pieces.split_at(index) else { break };
            let Kind::Number(value) = piece.kind else { continue };
            let heads_data = match after {
                [Piece { kind: Kind::Number(_), .. }, rest @ ..] => {
                    // "Size 3 3 X.." gives the size twice, but a third number makes it all data.
                    self.vocabulary.is_numeric
                        || matches!(rest, [Piece { kind: Kind::Number(_), .. }, ..])
                }
                [next, ..] => next.kind != Kind::Word,
                [] => false,
            };
            let named_before = before.iter().rfind(|piece| piece.text != b"IS");
            let named_after = after.first().filter(|next| next.text.ends_with(b"S"));
            let name = named_before.into_iter().chain(named_after).find_map(|word| self.name(word));
            if let Some(name) = name.filter(|_| !heads_data) {
                stated.push((name, value, piece.start..piece.start + piece.text.len()));
                self.pieces[index].kind = Kind::Word;
            }
        }
        stated
    }

    fn name(&self, piece: &Piece) -> Option<&'static str> {
        self.vocabulary.names.iter().copied().find(|name| match name.strip_suffix(':') {
            Some(word) => piece.is_bound && piece.text == word.as_bytes(),
            None => piece.text == name.as_bytes(),
        })
    }
}

fn count_numbers(run: &[Kind]) -> usize {
    run.iter().filter(|kind| matches!(kind, Kind::Number(_))).count()
}

/// Whether a piece can start a title. It must have at least two letters, or be "N", a horizontal
/// rule, a bullet, or a size such as "3x3".
fn is_word(piece: &[u8]) -> bool {
    let letters = piece.iter().filter(|byte| byte.is_ascii_alphabetic() || !byte.is_ascii());
    let sides: Vec<_> = piece.split(|&byte| byte == b'X').map(parse_number).collect();
    piece == b"N"
        || letters.count() >= 2
        || piece.iter().all(|byte| b"#-*_~/>".contains(byte))
        || matches!(sides[..], [Some(_), Some(_)])
}
