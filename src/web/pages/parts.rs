//! Small pieces that several views are made of.

use maud::{Markup, html};
use num_format::{Locale, ToFormattedString};

use crate::arena::analysis::summary::Totals;
use crate::arena::report::table::Tone;
use crate::arena::store::format::Objective;
use crate::text::printable;

pub(crate) fn logo() -> Markup {
    const TILES: [(u8, u8); 6] = [(0, 0), (8, 0), (0, 8), (16, 8), (8, 16), (16, 16)];
    html! {
        svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 23 23" fill="#1b8fd0" aria-hidden="true" {
            @for (x, y) in TILES { rect x=(x) y=(y) width="7" height="7" rx="1.6" {} }
            rect x="8" y="8" width="7" height="7" rx="1.6" fill="#e69f00" {}
        }
    }
}

pub(crate) fn brand() -> Markup {
    html! { (logo()) span { "Gridwright" } }
}

pub(super) fn class_of(tone: Tone) -> &'static str {
    match tone {
        Tone::Good => "good",
        Tone::Bad => "bad",
        Tone::Faint => "faint",
    }
}

/// One key number with its name and a remark. It belongs inside `dl.figures`.
pub(super) fn figure(name: &str, value: &str, remark: Markup, tone: Option<Tone>) -> Markup {
    html! {
        div {
            dt { (printable(name)) }
            dd class=[tone.map(class_of)] { (grouped(value)) }
            dd.hint { (remark) }
        }
    }
}

/// A name and its value, within `dl.particulars`.
pub(crate) fn fact(name: &str, value: impl AsRef<str>) -> Markup {
    html! { div { dt { (printable(name)) } dd { (printable(value.as_ref())) } } }
}

/// The start of a text that may be long, such as a note.
pub(crate) fn brief(text: &str) -> String {
    const MAX_LENGTH: usize = 60;
    match text.char_indices().nth(MAX_LENGTH) {
        Some((cut, _)) => printable(&text[..cut]) + "…",
        None => printable(text),
    }
}

/// A run's name, after the number by which verdicts and commands call it.
pub(crate) fn numbered(run: &Totals) -> Markup {
    html! {
        @if let Some(number) = run.number { span.number title="The run’s number" { (number) } " " }
        (printable(&run.name))
    }
}

/// A name, shown as a link if `link` is given.
pub(super) fn named(name: &str, link: Option<String>) -> Markup {
    html! {
        @match link {
            Some(link) => a href=(link) { (printable(name)) },
            None => (printable(name)),
        }
    }
}

pub(super) fn which_is_better(objective: Objective) -> &'static str {
    if objective == Objective::Min { "lower is better" } else { "higher is better" }
}

/// Puts commas between the thousands of every long number in a text. Contest scores often have ten
/// digits, which nobody can count.
pub(crate) fn grouped(text: &str) -> String {
    let mut result = String::with_capacity(text.len());
    for piece in text.split_inclusive(|sign: char| !sign.is_ascii_digit()) {
        let (digits, rest) = piece.split_at(piece.bytes().take_while(u8::is_ascii_digit).count());
        match digits.parse::<u128>() {
            Ok(number @ 10_000..) if !result.ends_with('.') => {
                result += &number.to_formatted_string(&Locale::en);
            }
            _ => result += digits,
        }
        result += rest;
    }
    result
}

#[test]
fn only_the_whole_part_of_a_long_number_is_grouped() {
    assert_eq!(grouped("-1234567.1234567 to 123456"), "-1,234,567.1234567 to 123,456");
    assert_eq!(grouped("9999 → 10000"), "9999 → 10,000");
}
