//! The JavaScript modules in `viewer/`, which are compiled into the binary.
//!
//! A page gets the modules that it needs as one script, because a browser takes longer to fetch
//! thirty small files than to run them, even from its cache. So a module may only import with
//! `import { NAMES } from "gridwright/PATH";`, and only export declarations.

use maud::{Markup, PreEscaped, html};

struct Module {
    /// The path inside `viewer/`.
    path: &'static str,
    source: &'static str,
}

macro_rules! modules {
    ($($path:literal,)*) => {
        &[$(Module { path: $path, source: include_str!(concat!("../../viewer/", $path)) }),*]
    };
}

const MODULES: &[Module] = modules![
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

/// Returns a script that runs the `entries` in order, or `None` if there is no such module.
pub(crate) fn bundle(entries: &[impl AsRef<str>]) -> Option<String> {
    let mut ordered = Vec::new();
    entries.iter().try_for_each(|path| add_with_imports(path.as_ref(), &mut ordered))?;
    let modules: String = ordered.into_iter().map(Module::as_statement).collect();
    Some(format!("\"use strict\";\nconst modules = {{}};\n(async () => {{\n{modules}}})();\n"))
}

/// Adds a module after all that it imports.
fn add_with_imports(path: &str, ordered: &mut Vec<&'static Module>) -> Option<()> {
    let module = MODULES.iter().find(|module| module.path == path)?;
    if ordered.iter().all(|added| added.path != path) {
        let mut imports = module.source.lines().filter_map(import_in);
        imports.try_for_each(|(_, path)| add_with_imports(path, ordered))?;
        ordered.push(module);
    }
    Some(())
}

/// Returns the names, in their braces, and the module's path.
fn import_in(line: &str) -> Option<(&str, &str)> {
    line.strip_prefix("import ")?.strip_suffix("\";")?.split_once(" from \"gridwright/")
}

impl Module {
    /// The module as a statement that runs it in a scope of its own, and keeps its exports.
    fn as_statement(&self) -> String {
        let mut text = format!("modules[{:?}] = await (async () => {{\n", self.path);
        let mut exports = Vec::new();
        for line in self.source.lines() {
            if let Some((names, path)) = import_in(line) {
                text += &format!("const {names} = modules[{path:?}];");
            } else if let Some(declaration) = line.strip_prefix("export ") {
                exports.extend(declaration.trim_start_matches("async ").split([' ', '(']).nth(1));
                text += declaration;
            } else {
                text += line;
            }
            text.push('\n');
        }
        text + &format!("return {{ {} }};\n}})();\n", exports.join(", "))
    }
}

/// Data for a page's script to read.
pub(crate) fn json_script(id: &str, data: &impl serde::Serialize) -> Markup {
    let json = serde_json::to_string(data).expect("plain data serialises into memory");
    // Entities are not decoded in a script. Without `<`, the text cannot close the element.
    let json = if json.contains('<') { json.replace('<', "\\u003c") } else { json };
    html! { script id=(id) type="application/json" { (PreEscaped(json)) } }
}

/// The element that makes a self-contained page run the `entries`. It must end the page's body.
pub(crate) fn inline(entries: &[&str]) -> Markup {
    html! { script { (PreEscaped(bundle(entries).expect("every module is listed"))) } }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_module_can_stand_in_a_page() {
        let paths: Vec<_> = MODULES.iter().map(|module| module.path).collect();
        let script = bundle(&paths).unwrap();
        for unfit in ["\nimport ", "\nexport ", "\ndefault ", "</script", "<!--"] {
            assert!(!script.contains(unfit), "{unfit}");
        }
    }

    #[test]
    fn a_page_gets_only_the_modules_that_it_needs_and_each_after_its_imports() {
        let script = bundle(&["report/masthead.js", "dom.js"]).unwrap();
        let starts = script.lines().filter_map(|line| line.strip_prefix("modules[\""));
        let paths: Vec<_> = starts.filter_map(|rest| rest.split('"').next()).collect();
        assert_eq!(paths, ["dom.js", "theme.js", "report/masthead.js"]);
        assert!(script.contains("return { isDark, "));
        assert_eq!(bundle(&["gone.js"]), None);
    }
}
