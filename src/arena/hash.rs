//! The hashes by which inputs and solvers are told apart.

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
    let mut chunk = [0; 8192];
    loop {
        match reader.read(&mut chunk)? {
            0 => return Ok(hexadecimal(hash)),
            count => {
                hash.update(&chunk[..count]);
                copy.write_all(&chunk[..count])?;
            }
        }
    }
}

pub(super) fn sha1_of_text(text: &str) -> String {
    hexadecimal(Sha1::new_with_prefix(text))
}

pub(super) fn sha1_of_file(path: &Path) -> Result<String, Error> {
    File::open(path).and_then(sha1_of).at(path)
}

fn hexadecimal(hash: Sha1) -> String {
    let digits = hash.finalize().into_iter().flat_map(|byte| [byte >> 4, byte & 15]);
    digits.filter_map(|digit| char::from_digit(digit.into(), 16)).collect()
}
