//! The lines of a `.bbnet` that start with `#`.

use std::collections::BTreeMap;

use super::{check_size, coding::Coding};
use crate::{Error, Result, text::quoted};

/// The value of `##ctf` when no cutoff was chosen.
pub const NO_CUTOFF: f64 = -1.0;
/// BBTools' figures for its own validation rows. They would go stale in a model, so they are not kept as tags.
const METRICS: [&str; 5] = ["fpr", "fnr", "err", "wer", "stats"];
/// Lines that do not change what a network computes. Each cell's own line shows whether it is dense or sparse.
const PROVENANCE: [&str; 12] = [
    "#concise",
    "#dense",
    "#sparse",
    "#seed",
    "#annealseed",
    "#density",
    "#density1",
    "#blocksize",
    "#epochs",
    "#samples",
    "#edges",
    "#CL",
];

#[derive(Default)]
pub struct Header {
    /// The widths, inputs included: none yet, or at least two.
    pub dims: Vec<usize>,
    pub coding: Coding,
    pub cutoff: Option<f64>,
    pub tags: BTreeMap<String, String>,
    layers: Option<usize>,
}

impl Header {
    pub fn read(&mut self, line: &str) -> Result<()> {
        let (key, value) = line.split_once([' ', '\t']).map_or((line, ""), |(key, value)| (key, value.trim()));
        let needs = |what: &str| damaged(format!("{key} needs {what}, not {}", quoted(value)));
        match key {
            "#version" if value == "1" => {}
            "#version" => {
                return Err(Error::failure(format!("the file has version {}, and only 1 is known", quoted(value)))
                    .cure("Upgrade seedscan."));
            }
            "#layers" => self.layers = Some(value.parse().map_err(|_| needs("a count"))?),
            "#dims" => {
                let widths = value.split_whitespace().map(|width| width.parse().ok().filter(|&width| width > 0));
                let dims = widths.collect::<Option<Vec<_>>>().filter(|dims| dims.len() >= 2);
                self.dims = dims.ok_or_else(|| needs("two or more widths above 0"))?;
                check_size(&self.dims).map_err(|error| error.cure("Check the widths, or use a smaller network."))?;
            }
            "#coding" => {
                let mut known = [Coding::A48, Coding::Decimal].into_iter();
                let named = known.find(|coding| coding.name().eq_ignore_ascii_case(value));
                self.coding = named.ok_or_else(|| needs("A48 or decimal"))?;
            }
            "##ctf" | "#ctf" => {
                let cutoff = value.parse().ok().filter(|&cutoff: &f64| (cutoff as f32).is_finite());
                self.cutoff = Some(cutoff.ok_or_else(|| needs("a number"))?).filter(|&cutoff| cutoff != NO_CUTOFF);
            }
            _ if PROVENANCE.contains(&key) => {}
            _ => match key.strip_prefix("##") {
                Some(tag) if is_comment(tag) || METRICS.contains(&tag) || value.is_empty() => {}
                Some(tag) => drop(self.tags.insert(tag.to_owned(), value.to_owned())),
                None => {
                    return Err(Error::failure(format!("{} is not a header line of a network", quoted(key)))
                        .cure("Start a comment or a tag with ##."));
                }
            },
        }
        match self.layers {
            Some(layers) if !self.dims.is_empty() && layers != self.dims.len() => {
                Err(damaged(format!("#layers says {layers}, and #dims has {} widths", self.dims.len())))
            }
            _ => Ok(()),
        }
    }
}

fn is_comment(tag: &str) -> bool {
    matches!(tag, "" | "bbnet" | "layer")
}

pub fn damaged(what: impl Into<String>) -> Error {
    Error::failure(what).cure("The network is damaged: restore it from a copy, or write it again.")
}

/// Refuses a tag that would not be read back as it was written.
pub fn check_tag(key: &str, value: &str) -> Result<()> {
    // BBTools knows its own lines by their first letters alone.
    let fault = if is_comment(key) || METRICS.iter().chain(&["ctf"]).any(|own| key.starts_with(own)) {
        "BBTools would take it for a line of its own"
    } else if key.contains(|letter: char| letter.is_whitespace() || letter.is_control()) {
        "its key is not one word"
    } else if value.contains(['\n', '\r']) {
        "its value is not one line"
    } else {
        return Ok(());
    };
    Err(Error::failure(format!("a .bbnet cannot hold the tag {}: {fault}", quoted(key)))
        .cure("Change the tag; --tag KEY= with no value removes one that the model has."))
}
