//! A web page as people save it. Its links still point to other hosts or to the root of its site,
//! and its files lie wherever the browser put them. So every link is turned to the page's folder,
//! and a file that is not at its link's path is found by its name.

use std::ffi::OsStr;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

use regex::bytes::{Captures, Regex};
use walkdir::WalkDir;

use crate::web::serve::limits::MAX_FILE_BYTES;

const BRIDGE: &str = include_str!("../../../../viewer/app/visualizer-bridge.js");
/// Chrome adds this to the name of each script that it saves with a page.
const DOWNLOAD: &str = ".download";
/// A file is looked for by its name in the page's folder, and in two levels of folders below it.
const MAX_DEPTH: usize = 3;

const HTML: &str = "text/html; charset=utf-8";
/// Only files of these kinds are served.
const MEDIA_TYPES: [(&str, &str); 15] = [
    ("html", HTML),
    ("htm", HTML),
    ("js", "text/javascript"),
    ("mjs", "text/javascript"),
    ("css", "text/css"),
    ("wasm", "application/wasm"),
    ("svg", "image/svg+xml"),
    ("png", "image/png"),
    ("gif", "image/gif"),
    ("jpg", "image/jpeg"),
    ("jpeg", "image/jpeg"),
    ("webp", "image/webp"),
    ("ttf", "font/ttf"),
    ("woff", "font/woff"),
    ("woff2", "font/woff2"),
];

/// Returns the media type and the content of the file that the link `name` means. `root` is the
/// address under which `folder` is served.
pub(super) fn read(folder: &Path, name: &str, root: &str) -> Option<(&'static str, Vec<u8>)> {
    let path = find(&folder.canonicalize().ok()?, name)?;
    let ending = Path::new(linked_name(&path)?).extension()?;
    let (_, media_type) = MEDIA_TYPES.into_iter().find(|it| ending.eq_ignore_ascii_case(it.0))?;
    path.metadata().ok().filter(|file| file.is_file() && file.len() <= MAX_FILE_BYTES as u64)?;
    let mut bytes = std::fs::read(&path).ok()?;
    if media_type.starts_with("text/") {
        bytes = with_links_under(root, &bytes);
    }
    if media_type == HTML {
        add_bridge(&mut bytes);
    }
    Some((media_type, bytes))
}

fn is_hidden(name: &OsStr) -> bool {
    name.to_string_lossy().starts_with('.')
}

/// The name that a file had before the browser saved it.
fn linked_name(path: &Path) -> Option<&str> {
    Some(path.file_name()?.to_str()?.trim_end_matches(DOWNLOAD))
}

/// The result is inside `folder`, even after symlinks are resolved.
fn find(folder: &Path, name: &str) -> Option<PathBuf> {
    let is_plain = |part: Component| matches!(part, Component::Normal(name) if !is_hidden(name));
    let linked = Path::new(name).components().all(is_plain).then(|| folder.join(name))?;
    let namesake = || {
        let walk = WalkDir::new(folder).min_depth(1).max_depth(MAX_DEPTH).sort_by_file_name();
        let entries = walk.into_iter().filter_entry(|it| !is_hidden(it.file_name())).flatten();
        let namesakes = entries.filter(|it| linked_name(it.path()) == linked_name(&linked));
        Some(namesakes.min_by_key(|it| it.depth())?.into_path())
    };
    let path = if linked.exists() { linked.clone() } else { namesake()? };
    path.canonicalize().ok().filter(|path| path.starts_with(folder))
}

/// Puts `root` in place of the host in each link to a script, a style or another part of a page.
fn with_links_under(root: &str, text: &[u8]) -> Vec<u8> {
    static LINK: LazyLock<Regex> = LazyLock::new(|| {
        let parts = MEDIA_TYPES.iter().filter(|it| it.1 != HTML);
        let endings = Vec::from_iter(parts.map(|it| it.0)).join("|");
        let host = r"(?:(?:https?:)?//[\w.:-]+)?";
        let path = format!(r#"(?:/[\w.@%~+-]+)+\.(?:{endings})["'`)?#]"#);
        Regex::new(&format!(r#"(?-u)(["'`]|url\(){host}({path})"#)).expect("the pattern is valid")
    });
    LINK.replace_all(text, |link: &Captures| [&link[1], root.as_bytes(), &link[2]].concat()).into()
}

/// The bridge must run before the page's own scripts, but a doctype only counts if it comes first.
fn add_bridge(page: &mut Vec<u8>) {
    static START: LazyLock<Regex> = LazyLock::new(|| {
        let start = r"(?is-u)^(?:\xEF\xBB\xBF)?(?:(?:\s|<!--.*?-->)*<!doctype[^>]*>)?";
        Regex::new(start).expect("the pattern is valid")
    });
    let at = START.find(page).map_or(0, |start| start.end());
    page.splice(at..at, format!("<script>{BRIDGE}</script>").bytes());
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_links_to_the_parts_of_a_page_are_turned() {
        let turned =
            |text: &str| String::from_utf8(with_links_under("/v", text.as_bytes())).unwrap();
        for (link, expected) in [
            (r#"src="//cdn.example/js/jquery-1.9.1.min.js""#, r#"src="/v/js/jquery-1.9.1.min.js""#),
            ("from 'https://cdn.example/a@2/a.mjs?v=1'", "from '/v/a@2/a.mjs?v=1'"),
            (r#"new URL("/assets/a_bg-1f.wasm",b)"#, r#"new URL("/v/assets/a_bg-1f.wasm",b)"#),
            ("url(/assets/a.woff2)", "url(/v/assets/a.woff2)"),
        ] {
            assert_eq!(turned(link), expected);
        }
        for other in
            [r#""./a.js""#, r#""http://www.w3.org/2000/svg""#, r#"href="/a.html""#, "(/a.js)"]
        {
            assert_eq!(turned(other), other);
        }
    }
}
