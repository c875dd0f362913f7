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

pub(super) fn sha1_of_file(path: &Path) -> Result<String, Error> {
    File::open(path).and_then(sha1_of).at(path)
}
