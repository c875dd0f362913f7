//! The JavaScript modules in `viewer/`, which are compiled into the binary.
//!
//! A module imports another as `gridwright/PATH`. An import map resolves these names: to the
//! server's URLs in the app, and to `data:` URLs in an exported page.

use maud::{Markup, PreEscaped, html};
use percent_encoding::{AsciiSet, CONTROLS, utf8_percent_encode};
use serde_json::{Map, json};

/// The prefix of every import. It is the package's name in `viewer/package.json`.
pub(crate) const PACKAGE: &str = "gridwright/";

pub(crate) struct Module {
    /// The path inside `viewer/`.
    pub path: &'static str,
    pub source: &'static str,
}

macro_rules! modules {
    ($($path:literal,)*) => {
        &[$(Module { path: $path, source: include_str!(concat!("../../viewer/", $path)) }),*]
    };
}

pub(crate) const MODULES: &[Module] = modules![
    "aiming.js",
    "app/case.js",
    "app/compare.js",
    "app/editor.js",
    "app/live.js",
    "app/pasted.js",
    "app/puzzle.js",
    "app/replay.js",
    "app/seed-form.js",
    "app/server.js",
    "app/solver.js",
    "app/text-box.js",
    "app/visualizer.js",
    "black-white-drawing.js",
    "black-white-gestures.js",
    "black-white-rules.js",
    "black-white.js",
    "centipedes-strikes.js",
    "centipedes.js",
    "colours.js",
    "dom.js",
    "drawing.js",
    "gestures.js",
    "guide.js",
    "hand.js",
    "keys.js",
    "own-moves.js",
    "page.js",
    "player.js",
    "plot.js",
    "readout.js",
    "report/address.js",
    "report/axis.js",
    "report/masthead.js",
    "report/morph.js",
    "report/plot.js",
    "report/rows.js",
    "report/start.js",
    "report/table.js",
    "roses.js",
    "stage.js",
    "tabs.js",
    "theme.js",
    "transport.js",
    "verdicts.js",
    "views.js",
];

/// The module that draws a puzzle.
pub(crate) fn of_puzzle(name: &str) -> String {
    format!("{name}.js")
}

/// Returns the `entries` and every module that they import, directly or not.
pub(crate) fn with_imports(entries: &[impl AsRef<str>]) -> Vec<&'static Module> {
    let mut pending: Vec<&str> = entries.iter().map(AsRef::as_ref).collect();
    let mut found: Vec<&Module> = Vec::new();
    while let Some(path) = pending.pop() {
        if found.iter().all(|module| module.path != path) {
            let module = MODULES.iter().find(|module| module.path == path);
            let module = module.unwrap_or_else(|| panic!("{path} is not listed in MODULES"));
            module.imports().for_each(|path| pending.push(path));
            found.push(module);
        }
    }
    found
}

impl Module {
    fn imports(&self) -> impl Iterator<Item = &'static str> {
        self.source.split(" from \"gridwright/").skip(1).filter_map(|rest| rest.split('"').next())
    }

    fn data_url(&self) -> String {
        const ESCAPED: &AsciiSet = &CONTROLS.add(b'%').add(b'#');
        format!("data:text/javascript,{}", utf8_percent_encode(self.source, ESCAPED))
    }
}

/// Serialises data so that it is safe inside a `script` element.
pub(crate) fn json_for_script(data: &impl serde::Serialize) -> Markup {
    let json = serde_json::to_string(data).expect("plain data serialises into memory");
    // Entities are not decoded in a script. Without `<`, the text cannot close the element.
    PreEscaped(json.replace('<', "\\u003c"))
}

/// Data for a page's script to read.
pub(crate) fn json_script(id: &str, data: &impl serde::Serialize) -> Markup {
    html! { script id=(id) type="application/json" { (json_for_script(data)) } }
}

/// The elements that make a self-contained page run the `entries`, in order.
pub(crate) fn inline(entries: &[impl AsRef<str>]) -> Markup {
    let entry = |module: &Module| (format!("{PACKAGE}{}", module.path), module.data_url().into());
    let imports: Map<_, _> = with_imports(entries).into_iter().map(entry).collect();
    html! {
        script type="importmap" { (json_for_script(&json!({ "imports": imports }))) }
        script type="module" {
            @for path in entries { (PreEscaped(format!("import \"{PACKAGE}{}\";", path.as_ref()))) }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_imported_module_is_listed() {
        let paths: Vec<_> = MODULES.iter().map(|module| module.path).collect();
        assert_eq!(with_imports(&paths).len(), MODULES.len());
    }

    #[test]
    fn a_page_gets_only_the_modules_that_it_needs() {
        let needed = with_imports(&["report/masthead.js"]);
        let paths: Vec<_> = needed.iter().map(|module| module.path).collect();
        assert_eq!(paths, ["report/masthead.js", "theme.js", "dom.js"]);
    }
}
