//! The rules of reading, which each recipe selects.

/// A way of reading that changes what some file means belongs to a version of these rules, and a model keeps the version
/// that trained it. Each version has all the rules of those before it. A new refusal is no rule: it holds in all.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum ReadingRules {
    /// Numbers, and categories as they are spelled.
    #[default]
    V1,
    /// ARFF and LIBSVM; dates; currencies in letters; bands such as `3+`; spellings of one category, such as `True` and
    /// `TRUE`; `None` as a category; and every category that comes twice.
    V2,
    /// All else that docs/sample-files.md describes.
    V3,
}
