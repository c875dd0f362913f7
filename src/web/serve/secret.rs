//! The secrets that the server makes when it starts.

use sha1::{Digest, Sha1};

/// 128 bits from the system's secure random generator.
pub(super) fn random_hex() -> String {
    let mut bytes = [0; 16];
    getrandom::fill(&mut bytes).expect("the system has a random generator");
    hex::encode(bytes)
}

/// Compares hashes, so that the time taken does not reveal how much of a guess is right.
pub(super) fn is_secret(guess: &str, secret: &str) -> bool {
    Sha1::digest(guess) == Sha1::digest(secret)
}
