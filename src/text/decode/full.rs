//! Decoding by `encoding_rs`.

use encoding_rs::{Decoder, DecoderResult, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};

use super::encoding::{Encoding, Transcode};

pub(in crate::text) struct Transcoder(Decoder);

impl Transcode for Transcoder {
    fn new(encoding: Encoding) -> Self {
        let encoding = match encoding {
            Encoding::Utf8 => UTF_8,
            Encoding::Utf16Le => UTF_16LE,
            Encoding::Utf16Be => UTF_16BE,
        };
        Self(encoding.new_decoder_without_bom_handling())
    }

    fn append(&mut self, raw: &[u8], seen: usize, is_last: bool, text: &mut String) {
        let mut used = seen;
        loop {
            text.reserve(raw.len() + 16);
            let (result, count) =
                self.0.decode_to_string_without_replacement(&raw[used..], text, is_last);
            used += count;
            let malformed = match result {
                DecoderResult::InputEmpty => return,
                DecoderResult::OutputFull => continue,
                DecoderResult::Malformed(length, after) => {
                    let end = used.saturating_sub(after.into());
                    &raw[end.saturating_sub(length.into())..end]
                }
            };
            if self.0.encoding() == UTF_8 {
                text.push_str(&WINDOWS_1252.decode_without_bom_handling(malformed).0);
            } else if !malformed.trim_ascii().is_empty() {
                text.push(char::REPLACEMENT_CHARACTER);
            }
        }
    }
}
