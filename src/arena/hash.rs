//! The hashes that identify inputs and solvers.

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::Path;

use sha1::{Digest, Sha1};

use super::error::{AtPath, Error};

pub(crate) fn sha1_of(reader: impl Read) -> io::Result<String> {
    copy_with_sha1(reader, io::sink())
}

pub(super) fn copy_with_sha1(mut reader: impl Read, mut copy: impl Write) -> io::Result<String> {
    let mut hash = Sha1::new();
    let mut chunk = [0; 1 << 15];
    loop {
        match reader.read(&mut chunk)? {
            0 => return Ok(hex::encode(hash.finalize())),
            count => {
                hash.update(&chunk[..count]);
                copy.write_all(&chunk[..count])?;
            }
        }
    }
}

pub(crate) fn sha1_of_bytes(bytes: impl AsRef<[u8]>) -> String {
    hex::encode(Sha1::digest(bytes))
}

pub(super) fn sha1_of_file(path: &Path) -> Result<String, Error> {
    File::open(path).and_then(sha1_of).at(path)
}
