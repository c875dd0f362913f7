//! Helpers for the `serde` feature. A type with invariants is serialised as a simpler type, which
//! is validated when it is deserialised.

/// Serialises `$type` as `$form`, which has `fn of(&$type) -> Self` and
/// `fn checked(self) -> Result<$type, InputError>`.
macro_rules! serialise_as {
    ($type:ty, $form:ty) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serde::Serialize::serialize(&<$form>::of(self), serializer)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(input: D) -> Result<Self, D::Error> {
                let form: $form = serde::Deserialize::deserialize(input)?;
                form.checked().map_err(serde::de::Error::custom)
            }
        }
    };
}
pub(crate) use serialise_as;

use crate::InputError;

/// Refuses with `cause` unless the invariant holds.
pub(crate) fn require(holds: bool, cause: &str) -> Result<(), InputError> {
    if holds { Ok(()) } else { Err(InputError::new(cause)) }
}

/// Returns a grid's rows. The grid's `Display` must print a size line, and then the rows.
pub(crate) fn rows_of(grid: &impl ToString) -> Vec<String> {
    grid.to_string().lines().skip(1).map(String::from).collect()
}
