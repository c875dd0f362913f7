//! The hashes that identify inputs and solvers.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::Path;

use sha1::{Digest, Sha1};

use super::error::{AtPath, Error};

pub(crate) fn sha1_of(reader: impl Read) -> io::Result<String> {
    copy_with_sha1(reader, io::sink())
}

pub(super) fn copy_with_sha1(reader: impl Read, mut copy: impl Write) -> io::Result<String> {
    let (mut reader, mut hash) = (BufReader::with_capacity(1 << 15, reader), Sha1::new());
    while let chunk @ [_, ..] = reader.fill_buf()? {
        hash.update(chunk);
        copy.write_all(chunk)?;
        let length = chunk.len();
        reader.consume(length);
    }
    Ok(hex::encode(hash.finalize()))
}

pub(crate) fn sha1_of_bytes(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha1::digest(bytes))
}

pub(crate) fn is_sha1(text: &str) -> bool {
    text.len() == 40 && text.bytes().all(|digit| digit.is_ascii_hexdigit())
}

/// Reads only the bytes that the file has now, because a log can grow as fast as it is read.
pub(super) fn sha1_of_file(path: &Path) -> Result<String, Error> {
    let file = File::open(path).at(path)?;
    let length = file.metadata().at(path)?.len();
    sha1_of(file.take(length)).at(path)
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_file_that_never_ends_is_hashed_up_to_its_stated_length() {
        assert_eq!(sha1_of_file(Path::new("/dev/zero")).unwrap(), sha1_of_bytes(""));
    }
}
