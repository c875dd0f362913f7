//! The encodings that are read, and what a way of decoding them must do.

#[derive(Clone, Copy)]
pub(in crate::text) enum Encoding {
    /// With Windows-1252 for any byte that is not UTF-8.
    Utf8,
    /// A shell may add a one-byte line end; any other half character shows a cut file.
    Utf16Le,
    Utf16Be,
}

impl Encoding {
    /// From the first two bytes. No decoding crate tells UTF-16 that has no byte-order mark.
    pub fn of(start: &[u8]) -> Self {
        match start {
            [0xff, 0xfe, ..] | [1..=0x7f, 0, ..] => Self::Utf16Le,
            [0xfe, 0xff, ..] | [0, 1..=0x7f, ..] => Self::Utf16Be,
            _ => Self::Utf8,
        }
    }
}

pub(in crate::text) trait Transcode {
    fn new(encoding: Encoding) -> Self;

    /// Decodes `raw`, whose first `seen` bytes are the last of the call before.
    fn append(&mut self, raw: &[u8], seen: usize, is_last: bool, text: &mut String);
}
