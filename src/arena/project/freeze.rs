//! Puts the project's files into the cache, and lists them.

use std::collections::{BTreeMap, HashMap};
use std::fs::{File, Metadata};
use std::io::Read;
use std::path::Path;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use super::cache::{Cache, read_notes, write_notes};
use super::credentials::{has_credential_name, holds_credential};
use super::kinds::content;
use super::stamp::{Stamp, is_settled};
use super::walk::{Claim, Found, Scope, Walk};
use super::{search_paths, source};
use crate::arena::error::{AtPath, Error};
use crate::arena::process::os;
use crate::arena::store::frozen::{Content, Entry, Frozen, FrozenFile, Kept, name_of};
use crate::arena::store::sources::SourceList;

/// This much of a file is searched for credentials. A larger file is never source.
const INSPECTED_BYTES: u64 = 1 << 20;

#[derive(Clone, Default)]
pub(crate) struct Freeze {
    pub frozen: Frozen,
    pub source: SourceList,
    /// The files that the solver's command names, in its order.
    pub named: Vec<String>,
    /// What the user should know of the files that were left out.
    pub remarks: Vec<String>,
}

/// What was learnt by reading a file. It holds for as long as the file has the same stamp.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
struct Reading(Stamp, String, u64, Content, bool);

pub(crate) fn freeze(scope: &Scope, cache: &Cache) -> Result<Freeze, Error> {
    let (root, began) = (&scope.root, SystemTime::now());
    let Walk { found, named, mut remarks, .. } = Walk::of(scope)?;
    let index_path = cache.project_folder(root)?.join("index.json");
    let known: HashMap<String, Reading> = read_notes(&index_path);
    let (mut index, mut entries) = (HashMap::new(), BTreeMap::new());
    for (path, found) in &found {
        let name = name_of(root, path);
        let entry = match found {
            Found::File(file, claim) => {
                let is_valid =
                    |it: &&Reading| it.0 == Stamp::of(file) && cache.has(&it.1, Some(it.2));
                let reading = match known.get(&name).filter(is_valid) {
                    Some(reading) => Some(reading.clone()),
                    None => read(path, file, cache)?,
                };
                let settled = reading.clone().filter(|_| is_settled(file, began));
                index.extend(settled.map(|reading| (name.clone(), reading)));
                // A file that may be executed but not read can only be used in place.
                reading.map_or(Entry::InPlace, |Reading(_, sha1, size, content, is_secret)| {
                    let is_secret = is_secret && *claim < Claim::Listed;
                    let kept = if is_secret { Kept::Credential } else { Kept::Private };
                    let (mode, modified) = (os::mode(file), Stamp::of(file).modified());
                    Entry::File(FrozenFile { sha1, size, mode, modified, content, kept })
                })
            }
            Found::Folder => Entry::Folder,
            Found::Link(target) => Entry::Link(name_of(root, target)),
            Found::InPlace => Entry::InPlace,
            Found::Absent => Entry::Absent,
        };
        entries.insert(name, entry);
    }
    if index != known {
        write_notes(&index_path, &index)?;
    }
    let mut frozen = Frozen { entries, shared: scope.patterns.shared.clone(), ..Frozen::default() };
    let source = source::choose(&mut frozen, root, &found);
    let withheld =
        frozen.files().filter(|(_, it)| it.kept == Kept::Credential && it.content == Content::Code);
    remarks.extend(withheld.map(|(name, _)| {
        format!(
            "{name} is not kept in the record, as it seems to hold a credential. `include` keeps it"
        )
    }));
    let mut named: Vec<String> = named.iter().map(|path| name_of(root, path)).collect();
    named.retain(|name| frozen.file(name).is_some());
    frozen.search_paths = search_paths::find(&frozen, &named, root, cache);
    Ok(Freeze { frozen, source, named, remarks })
}

/// Copies a file into the cache. The hash is that of the copy, even if the file is being edited.
fn read(path: &Path, file: &Metadata, cache: &Cache) -> Result<Option<Reading>, Error> {
    let Ok(opened) = File::open(path) else { return Ok(None) };
    // A log can grow as fast as it is read.
    let mut rest = opened.take(file.len());
    let mut start = Vec::new();
    rest.by_ref().take(INSPECTED_BYTES).read_to_end(&mut start).at(path)?;
    let (sha1, size) = cache.add(start.chain(rest))?;
    let content = content(path, &start);
    let is_secret =
        has_credential_name(path) || (content != Content::Binary && holds_credential(&start));
    Ok(Some(Reading(Stamp::of(file), sha1, size, content, is_secret)))
}
