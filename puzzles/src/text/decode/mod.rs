//! Turns bytes into text. A byte-order mark selects UTF-8 or UTF-16. Without one, text is UTF-8.

mod normalise;

use std::io::Read;

use encoding_rs_io::DecodeReaderBytesBuilder;
pub(super) use normalise::{Normaliser, ReadError};

/// The prefix of every error message about text that cannot be decoded.
pub(super) const ENCODING_ERROR: &str = "cannot read the text's encoding";

/// Converts UTF-16 with a byte-order mark to UTF-8, and drops the mark. Other bytes pass through
/// unchanged, so the caller must still check that they are UTF-8.
pub fn decoding_reader(reader: impl Read) -> impl Read {
    DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(reader)
}

/// Decodes a whole file. The error gives the first place that cannot be decoded.
pub fn decode(bytes: &[u8]) -> Result<String, super::InputError> {
    let mut utf8 = Vec::with_capacity(bytes.len());
    decoding_reader(bytes).read_to_end(&mut utf8).expect("reading from memory cannot fail");
    match split_valid(&utf8) {
        (text, []) => Ok(text.to_owned()),
        (text, rest) => {
            let place = super::error::Place::after(text.as_bytes(), 1, 0);
            Err(super::InputError::new(encoding_error(rest)).at(place))
        }
    }
}

/// Splits `bytes` at the first sign of a wrong encoding: invalid UTF-8, NUL or U+FFFD. UTF-16
/// without a byte-order mark is full of NULs, and the decoder replaces invalid UTF-16 with U+FFFD.
fn split_valid(bytes: &[u8]) -> (&str, &[u8]) {
    let valid = bytes.utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let end = valid.find(['\0', char::REPLACEMENT_CHARACTER]).unwrap_or(valid.len());
    (&valid[..end], &bytes[end..])
}

/// Describes the bytes that [`split_valid`] refused.
fn encoding_error(rest: &[u8]) -> String {
    let found = match rest {
        [0xef, 0xbf, 0xbd, ..] | [] => "a damaged character".into(),
        [byte, ..] => format!("the byte 0x{byte:02X}"),
    };
    format!("{ENCODING_ERROR}: found {found}; save the file as UTF-8")
}

#[cfg(test)]
mod tests {
    use super::decode;

    #[test]
    fn a_byte_order_mark_selects_the_encoding_and_nothing_else_changes() {
        let text = "é – “a”\r\n😀";
        let marked = format!("\u{feff}{text}");
        let little: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
        let big: Vec<u8> = marked.encode_utf16().flat_map(u16::to_be_bytes).collect();
        for bytes in [text.as_bytes(), marked.as_bytes(), &little, &big] {
            assert_eq!(decode(bytes).as_deref(), Ok(text));
        }
        assert_eq!(decode(b"").as_deref(), Ok(""));
    }

    #[test]
    fn any_other_encoding_is_named_as_the_cause() {
        for (bytes, place, found) in [
            (&b"a\n\xc3\xa9t\xe9"[..], "line 2, column 3", "the byte 0xE9"),
            (b"a\0b\0", "line 1, column 2", "the byte 0x00"),
            (b"\xff\xfea\0b", "line 1, column 2", "a damaged character"),
        ] {
            let cause = format!("cannot read the text's encoding: found {found}");
            let error = decode(bytes).unwrap_err().to_string();
            assert!(error.starts_with(&format!("{place}: {cause}")), "{error}");
        }
    }
}
