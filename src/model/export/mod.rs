//! A model in formats that other programs run. `docs/export.md` describes them.

mod c;
mod offsets;
mod onnx;

use std::path::Path;

use super::{Model, bbnet};
use crate::{
    Result,
    notice::Notice,
    text::{listed, shortened},
};

/// A format that a model can be exported to.
#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
#[non_exhaustive]
pub enum ExportFormat {
    /// An ONNX graph
    Onnx,
    /// One C99 source file
    C,
    /// The same as a header, whose functions are static
    #[value(name = "h")]
    CHeader,
    /// A BBTools network
    Bbnet,
}

/// An exported model.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Export {
    /// The whole file.
    pub bytes: Vec<u8>,
    /// Where it will not behave as the model does.
    pub notices: Vec<Notice>,
}

impl ExportFormat {
    pub(crate) fn of_extension(path: &Path) -> Option<Self> {
        clap::ValueEnum::from_str(path.extension()?.to_str()?, true).ok()
    }
}

impl Model {
    /// Every format takes the input columns in order, as they stand in a sample file, and does its own scaling.
    pub fn export(&self, format: ExportFormat) -> Result<Export> {
        let mut notices: Vec<Notice> = offsets::warn_of_blur(self).into_iter().collect();
        notices.extend(self.warn_of_numbers_that_are_missing(format));
        if self.cutoff.is_none() {
            let warning = "the model has no cutoff, so the export gives only scores; `seedscan calibrate` chooses one";
            notices.push(Notice::Warning(warning.to_owned()));
        }
        let model = offsets::folded_in(self)?;
        let bytes = match format {
            ExportFormat::Onnx => onnx::bytes(&model)?,
            ExportFormat::C => c::text(&model, c::Linkage::External).into_bytes(),
            ExportFormat::CHeader => c::text(&model, c::Linkage::Static).into_bytes(),
            ExportFormat::Bbnet => bbnet::text(&model, &mut notices)?,
        };
        Ok(Export { bytes, notices })
    }

    fn warn_of_numbers_that_are_missing(&self, format: ExportFormat) -> Option<Notice> {
        let numbers = self.schema.missing.iter().filter(|word| word.parse().is_ok_and(f64::is_finite));
        let numbers = listed(numbers.map(|number| shortened(number)));
        let cure = if format == ExportFormat::Bbnet { "fill such cells in" } else { "pass NaN for such cells" };
        (!numbers.is_empty())
            .then(|| Notice::Warning(format!("the model reads {numbers} as missing, but the export does not; {cure}")))
    }
}

/// An `f32` reaches this exactly when it reaches `cutoff`.
pub(super) fn least_f32_from(cutoff: f64) -> f32 {
    let nearest = cutoff as f32;
    if f64::from(nearest) < cutoff { nearest.next_up() } else { nearest }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_cutoff_between_two_neighbours_keeps_them_apart() {
        for low in [-3.0, -1e-45, 0.0, 0.1, 1.0_f32] {
            let (wide, high) = (f64::from(low), low.next_up());
            assert_eq!(least_f32_from(wide), low);
            assert_eq!(least_f32_from(wide.midpoint(high.into())), high);
            assert_eq!(least_f32_from(wide.next_up()), high);
        }
        assert_eq!((least_f32_from(f64::MIN), least_f32_from(f64::MAX)), (f32::MIN, f32::INFINITY));
    }
}
