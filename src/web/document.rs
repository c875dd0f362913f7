//! Self-contained pages, and the scripts and styles that they share with the app.

use maud::{DOCTYPE, Markup, PreEscaped, html};

use crate::puzzle::Profile;

pub(crate) const THEME_STYLE: &str = include_str!("../../viewer/theme.css");
pub(crate) const PLAYER_STYLE: &str = include_str!("../../viewer/player.css");
pub(crate) const DOM_SCRIPT: &str = include_str!("../../viewer/dom.js");
pub(crate) const THEME_SCRIPT: &str = include_str!("../../viewer/theme.js");

/// The player, and all that a puzzle's script may import. Each follows those that it needs.
const PLAYER_SCRIPTS: [&str; 14] = [
    DOM_SCRIPT,
    THEME_SCRIPT,
    include_str!("../../viewer/views.js"),
    include_str!("../../viewer/drawing.js"),
    include_str!("../../viewer/plot.js"),
    include_str!("../../viewer/stage.js"),
    include_str!("../../viewer/gestures.js"),
    include_str!("../../viewer/keys.js"),
    include_str!("../../viewer/own-moves.js"),
    include_str!("../../viewer/hand.js"),
    include_str!("../../viewer/transport.js"),
    include_str!("../../viewer/verdicts.js"),
    include_str!("../../viewer/guide.js"),
    include_str!("../../viewer/player.js"),
];

/// Forbids a page to fetch anything.
const POLICY: &str =
    "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:";

/// Joins modules into one, in which they see each other's names without their imports. Each import
/// must therefore take one line, and no two modules may declare the same name.
pub(crate) fn join_modules(modules: &[&str]) -> String {
    let lines = modules.iter().flat_map(|module| module.lines());
    lines.filter(|line| !line.starts_with("import ")).flat_map(|line| [line, "\n"]).collect()
}

/// One module that exports `mountPlayer`, for these puzzles.
pub(crate) fn player_script(profiles: &[&Profile]) -> String {
    let puzzles = profiles.iter().flat_map(|profile| super::puzzle_scripts::of(profile.name));
    join_modules(&PLAYER_SCRIPTS.iter().chain(puzzles).copied().collect::<Vec<_>>())
}

/// Data for a page's script to read.
pub(crate) fn json_script(id: &str, data: &impl serde::Serialize) -> Markup {
    let json = serde_json::to_string(data).expect("plain data serialises into memory");
    // A script's text knows no entities. With no `<`, nothing in it can end the element.
    html! { script id=(id) type="application/json" { (PreEscaped(json.replace('<', "\\u003c"))) } }
}

/// A whole page in the theme. `style` must be the project's own text.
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
                style { (PreEscaped(THEME_STYLE)) (PreEscaped(style)) }
            }
            body { (body) }
        }
    }
    .into_string()
}

/// The page that plays the data which `showing::page` makes.
pub(crate) fn replay_page(profile: &Profile, data: &serde_json::Value) -> String {
    let names = ["inputName", "answerName"].map(|field| data[field].as_str());
    let files = names.into_iter().flatten().collect::<Vec<_>>().join(" · ");
    let script = join_modules(&[&player_script(&[profile]), include_str!("../../viewer/page.js")]);
    let body = html! {
        header { h1 { (profile.title) } span.files title=(files) { (files) } }
        main { noscript { "This replay needs JavaScript." } }
        (json_script("data", data))
        script type="module" { (PreEscaped(script)) }
    };
    let style = [PLAYER_STYLE, include_str!("../../viewer/page.css")].concat();
    document(&format!("{files} · {}", profile.title), &style, body)
}
