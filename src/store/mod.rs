//! Every stored format, as types of its own, so that no change to a working type can change a file.
//! `docs/file-formats.md` describes them. Every format that was released must keep opening.

pub mod bbnet;
pub mod checkpoint;
pub mod model;
pub mod ranking;

/// A choice that older files do not have is left out where it is as they assume.
fn unless_default<T: Default + PartialEq + ToString>(value: T) -> Option<String> {
    (value != T::default()).then(|| value.to_string())
}
