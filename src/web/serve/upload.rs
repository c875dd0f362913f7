//! A text that a page sends, byte for byte as it is in the user's file.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;
use serde::Deserialize;

#[derive(Deserialize)]
#[serde(try_from = "Encoded")]
pub(super) struct Upload(pub Vec<u8>);

/// JSON can only hold Unicode, so a file that is not UTF-8 is sent as Base64.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a text must be a string, or an object with the field base64")]
enum Encoded {
    Text(String),
    Bytes { base64: String },
}

impl TryFrom<Encoded> for Upload {
    type Error = base64::DecodeError;

    fn try_from(encoded: Encoded) -> Result<Self, Self::Error> {
        match encoded {
            Encoded::Text(text) => Ok(Self(text.into_bytes())),
            Encoded::Bytes { base64 } => STANDARD.decode(base64).map(Self),
        }
    }
}
