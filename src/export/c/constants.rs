//! The arrays of a C file, with their size.

use super::literals::{array, float, string};

#[derive(Default)]
pub struct Constants {
    pub text: String,
    /// Without pointers and padding, which differ between processors.
    pub bytes: usize,
}

impl Constants {
    /// Each item takes `size` bytes.
    pub fn add(&mut self, declaration: &str, size: usize, items: impl IntoIterator<Item = String>) {
        self.text += &array(declaration, items.into_iter().inspect(|_| self.bytes += size));
    }

    pub fn floats(&mut self, name: &str, values: impl IntoIterator<Item = f32>) {
        self.add(&format!("float {name}"), size_of::<f32>(), values.into_iter().map(float));
    }

    pub fn string(&mut self, text: &str) -> String {
        self.bytes += text.len() + 1;
        string(text)
    }

    /// They end with `NULL`.
    pub fn texts<'a>(&mut self, name: &str, texts: impl IntoIterator<Item = &'a String>) {
        let texts: Vec<String> = texts.into_iter().map(|text| self.string(text)).collect();
        self.add(&format!("char *const {name}"), 0, texts.into_iter().chain(["NULL".to_owned()]));
    }
}
