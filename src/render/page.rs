//! Self-contained pages. Users' text enters one only through `escape`, or as JSON data.

use crate::puzzle::Profile;
use crate::scene::Replay;
use crate::text::printable;

/// The modules that every puzzle's script may import, each after those that it needs.
const SHARED_SCRIPTS: [&str; 3] = [
    include_str!("../../viewer/dom.js"),
    include_str!("../../viewer/drawing.js"),
    include_str!("../../viewer/player.js"),
];

pub(crate) fn escape(text: &str) -> String {
    text.replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
        .replace('\'', "&#39;")
}

/// A whole page, which its own policy forbids to fetch anything.
pub(crate) fn document(title: &str, style: &str, body: &str) -> String {
    format!(
        r#"<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; img-src data:">
<link rel="icon" href="data:,">
<title>{}</title>
<style>
{}{style}</style>
</head>
<body>
{body}
</body>
</html>
"#,
        escape(title),
        include_str!("../../viewer/theme.css"),
    )
}

/// The page that plays replays.
pub(crate) struct Page<'a> {
    pub profile: &'a Profile,
    pub files: Vec<String>,
    pub first_case: usize,
    pub step: usize,
    pub replays: &'a [Box<dyn Replay>],
}

impl Page<'_> {
    pub fn html(&self) -> String {
        let data = serde_json::json!({
            "title": self.profile.title,
            "files": self.files.iter().map(|name| printable(name)).collect::<Vec<_>>(),
            "firstCase": self.first_case,
            "step": self.step,
            "cases": self.replays.iter().map(|replay| replay.page_data()).collect::<Vec<_>>(),
        });
        // With no `<`, no text in the data can end its element.
        let data = data.to_string().replace('<', "\\u003c");
        // Joined into one module, the scripts see each other's names without their imports.
        let lines =
            SHARED_SCRIPTS.iter().chain(self.profile.scripts).flat_map(|script| script.lines());
        let script =
            lines.filter(|line| !line.starts_with("import ")).collect::<Vec<_>>().join("\n");
        let body = format!(
            "{}<script id=\"data\" type=\"application/json\">{data}</script>\n<script type=\"module\">\n{script}\n</script>",
            include_str!("../../viewer/player.html")
        );
        document(self.profile.title, include_str!("../../viewer/player.css"), &body)
    }
}
