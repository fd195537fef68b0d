//! A file that takes frames of the same columns, one after another.

use std::{io::Write, path::Path};

use super::Frame;
use crate::{
    Error, Result,
    files::{Output, plain_name},
};

pub enum FrameWriter {
    /// With whether the header is still to come.
    Csv(Box<Output>, bool),
    #[cfg(feature = "parquet")]
    Parquet(Box<super::parquet::Writer>),
}

pub fn is_parquet_name(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("parquet"))
}

/// Refuses a name that promises Parquet, if that cannot be written.
pub fn check_name(path: &Path) -> Result<()> {
    let (name, plain) = (path.display(), plain_name(path));
    if is_parquet_name(&plain) && !cfg!(feature = "parquet") {
        Err(Error::usage(format!("{name} needs the feature `parquet`, which this build lacks")).cure("End it in .csv."))
    } else if is_parquet_name(&plain) && plain != path {
        Err(Error::usage(format!("{name} would be compressed twice")).cure("End it in .parquet."))
    } else {
        Ok(())
    }
}

impl FrameWriter {
    pub fn create(path: &Path) -> Result<Self> {
        check_name(path)?;
        let output = Output::create(Some(path))?;
        #[cfg(feature = "parquet")]
        if is_parquet_name(path) {
            return Ok(Self::Parquet(Box::new(super::parquet::Writer::new(output, path))));
        }
        Ok(Self::Csv(output.into(), true))
    }

    pub fn write(&mut self, frame: &Frame) -> Result<()> {
        match self {
            Self::Csv(output, has_header) => {
                output.write_all(frame.csv(std::mem::take(has_header)).as_bytes()).map_err(|cause| output.error(&cause))
            }
            #[cfg(feature = "parquet")]
            Self::Parquet(writer) => writer.write(frame),
        }
    }

    /// After at least one frame, which may be empty.
    pub fn finish(self) -> Result<()> {
        match self {
            Self::Csv(output, _) => output.finish(),
            #[cfg(feature = "parquet")]
            Self::Parquet(writer) => writer.finish(),
        }
    }
}
