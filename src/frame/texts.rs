//! Many short strings in one allocation.

#[derive(Clone, Debug, Default)]
pub struct Texts {
    text: String,
    ends: Vec<usize>,
}

impl Texts {
    pub fn len(&self) -> usize {
        self.ends.len()
    }

    #[inline]
    pub fn get(&self, place: usize) -> &str {
        &self.text[place.checked_sub(1).map_or(0, |before| self.ends[before])..self.ends[place]]
    }

    pub fn extend(&mut self, texts: impl IntoIterator<Item: AsRef<str>>) {
        self.ends.extend(texts.into_iter().map(|text| {
            self.text.push_str(text.as_ref());
            self.text.len()
        }));
    }
}
