//! Long lists of numbers. Those that were rounded to 16 bits take a quarter of the room, as Base64.

use base64::{Engine, prelude::BASE64_STANDARD};
use serde::{Deserialize, Serialize};

use crate::math::halves::Halves;

/// Shorter lists stay readable.
pub const FEWEST_PACKED: usize = 32;

#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(into = "Layout", try_from = "Layout")]
pub struct Numbers(pub Vec<f32>);

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Layout {
    Listed(Vec<f32>),
    /// Little-endian IEEE 754 half-precision floats, each times 2 to the `exponent`.
    Packed {
        exponent: i32,
        halves: String,
    },
}

impl Numbers {
    pub fn packed(&self) -> Option<Halves> {
        Halves::exactly(&self.0).filter(|_| self.0.len() >= FEWEST_PACKED)
    }
}

impl From<Numbers> for Layout {
    fn from(numbers: Numbers) -> Self {
        match numbers.packed() {
            Some(Halves { exponent, bits }) => Self::Packed {
                exponent,
                halves: BASE64_STANDARD.encode(Vec::from_iter(bits.into_iter().flat_map(u16::to_le_bytes))),
            },
            None => Self::Listed(numbers.0),
        }
    }
}

impl TryFrom<Layout> for Numbers {
    type Error = base64::DecodeError;

    fn try_from(layout: Layout) -> Result<Self, Self::Error> {
        Ok(Self(match layout {
            Layout::Listed(values) => values,
            Layout::Packed { exponent, halves } => {
                let bits =
                    BASE64_STANDARD.decode(halves)?.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it)).collect();
                Halves { exponent, bits }.values()
            }
        }))
    }
}
