//! Where labelled samples come from.

use std::path::Path;

use ndarray::ArrayView2;

use crate::{Column, source::Source};

/// Labelled samples, in files or in memory. They are read when they are used.
#[derive(Clone, Debug)]
pub struct Samples<'a>(pub(crate) Source<'a>);

impl<'a> Samples<'a> {
    /// Sample files, read as one table in the way that the command line reads them.
    pub fn from_files(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Self {
        Self(Source::files(paths.into_iter().map(|path| path.as_ref().to_owned())))
    }

    /// One row of numbers for each sample, NaN where one is missing, and whether each sample is positive.
    pub fn from_arrays(inputs: ArrayView2<'a, f64>, labels: &'a [bool]) -> Self {
        Self(Source::arrays(inputs, labels))
    }

    /// A table of named columns, which is read as the same table in a file would be: the label is the column that
    /// [`Settings::label`](crate::Settings::label) names, or else is chosen by the usual rule, and a model finds its
    /// inputs by name. If every name is empty, it is like a file without a header.
    ///
    /// ```
    /// use seedscan::{Column, Samples, Settings};
    ///
    /// let ages = (0..200).map(|row| 20 + row * 7 % 60);
    /// let samples = Samples::from_columns([
    ///     ("retired", Column::categories(ages.clone().map(|age| if age >= 65 { "yes" } else { "no" }))),
    ///     ("age", Column::numbers(ages)),
    ///     ("town", Column::categories(["Bern", "Chur", ""].iter().cycle().take(200))),
    /// ]);
    /// let found = samples.train(&Settings::default().label("retired").epochs(3))?;
    /// assert_eq!(found.model.inputs(), ["age", "town"]);
    /// # Ok::<(), seedscan::Error>(())
    /// ```
    pub fn from_columns(columns: impl IntoIterator<Item = (impl Into<String>, Column)>) -> Self {
        Self(Source::Columns(columns.into_iter().map(|(name, column)| (name.into(), column)).collect()))
    }
}
