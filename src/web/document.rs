//! Self-contained pages, and the styles that they share with the app.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use super::modules::{self, json_script};
use crate::puzzle::Profile;
use crate::render::palette;

pub(crate) const PLAYER_STYLE: &str = include_str!("../../viewer/player.css");

/// The content security policy, which forbids a page to fetch anything.
const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; \
    script-src 'unsafe-inline'; img-src data:";

/// The colours, and the styles of the elements that every page has.
pub(crate) fn theme_style() -> String {
    palette::css_variables() + include_str!("../../viewer/theme.css")
}

/// A whole page in the theme. `style` is not escaped, so it must not hold a user's text.
pub(crate) fn document(title: &str, style: &str, body: Markup) -> String {
    html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                meta http-equiv="Content-Security-Policy" content=(POLICY);
                link rel="icon" href="data:,";
                title { (title) }
                style { (PreEscaped(theme_style())) (PreEscaped(style)) }
            }
            body { (body) }
        }
    }
    .into_string()
}

/// The page that plays the data from [`crate::puzzle::replay::page`].
pub(crate) fn replay_page(profile: &Profile, data: &serde_json::Value) -> String {
    let names = ["inputName", "answerName"].map(|field| data[field].as_str());
    let files = names.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let body = html! {
        header { h1 { (profile.title) } span.files title=(files) { (files) } }
        main { noscript { "This replay needs JavaScript." } }
        (json_script("data", data))
        (modules::inline(&[&*modules::of_puzzle(profile.name), "page.js"]))
    };
    let style = [PLAYER_STYLE, include_str!("../../viewer/page.css")].concat();
    document(&format!("{files} · {}", profile.title), &style, body)
}
