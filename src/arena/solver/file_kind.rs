//! Classifies a file as code or data.

use std::fs::File;
use std::io::Read;
use std::path::Path;

const SCRIPT_ENDINGS: &str = "bash cjs class jar jl js lua mjs php pl pm py r rb sh ts zsh";
const SOURCE_ENDINGS: &str =
    "c cc cpp cs cxx d fs go h hh hpp hs inc java kt ml nim pas rs scala swift zig";
/// Extensions of build by-products and notes, which no solver reads while it runs.
const BYPRODUCT_ENDINGS: &str = "a gch md o obj pyc rlib";
const BUILD_FILES: &str =
    "CMakeLists.txt Cargo.lock Cargo.toml GNUmakefile Makefile go.mod justfile makefile";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FileKind {
    /// Machine code.
    Program,
    /// Code that an interpreter or a virtual machine runs.
    Script,
    /// What a compiler or a build tool reads.
    Source,
    Byproduct,
    Data,
}

impl FileKind {
    pub fn of(path: &Path) -> Self {
        Self::by_name(path).unwrap_or_else(|| {
            let mut start = Vec::new();
            _ = File::open(path).and_then(|file| file.take(4).read_to_end(&mut start));
            Self::by_content(&start)
        })
    }

    pub fn by_name(path: &Path) -> Option<Self> {
        let is_among = |word: Option<&std::ffi::OsStr>, list: &str| {
            word.is_some_and(|word| list.split(' ').any(|known| word == known))
        };
        if is_among(path.extension(), SCRIPT_ENDINGS) {
            Some(Self::Script)
        } else if is_among(path.extension(), SOURCE_ENDINGS)
            || is_among(path.file_name(), BUILD_FILES)
        {
            Some(Self::Source)
        } else {
            is_among(path.extension(), BYPRODUCT_ENDINGS).then_some(Self::Byproduct)
        }
    }

    pub fn by_content(bytes: &[u8]) -> Self {
        match bytes {
            [0x7f, b'E', b'L', b'F', ..]
            | [0xcf, 0xfa, 0xed, 0xfe, ..]
            | [b'M', b'Z', 0x90, 0, ..] => Self::Program,
            [b'#', b'!', ..] => Self::Script,
            _ => Self::Data,
        }
    }

    pub fn is_runnable(self) -> bool {
        matches!(self, Self::Program | Self::Script)
    }
}
