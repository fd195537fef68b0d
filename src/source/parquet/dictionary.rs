//! Text that is stored as codes into a dictionary, read as those codes.
//!
//! The crate's own reader makes a counted reference for each cell, which is slower than reading the same text from CSV.

use std::{ops::Range, sync::Arc};

use parquet::{
    basic::{Encoding, Type as Physical},
    column::{
        page::{Page, PageMetadata, PageReader},
        reader::ColumnReaderImpl,
    },
    data_type::Int32Type,
    errors::{ParquetError, Result},
    schema::types::{ColumnDescriptor, Type},
};

use crate::source::slot::escaped;

#[derive(Default)]
pub struct Dictionary {
    text: String,
    spans: Vec<Range<usize>>,
}

impl Dictionary {
    /// In a page, each value follows its length.
    fn parse(mut page: &[u8], values: u32) -> Option<Self> {
        let mut dictionary = Self::default();
        for _ in 0..values {
            let (length, rest) = page.split_first_chunk()?;
            let (value, rest) = rest.split_at_checked(u32::from_le_bytes(*length) as usize)?;
            let start = dictionary.text.len();
            dictionary.text.push_str(&escaped(value));
            dictionary.spans.push(start..dictionary.text.len());
            page = rest;
        }
        Some(dictionary)
    }

    pub fn longest(&self) -> usize {
        self.spans.iter().map(Range::len).max().unwrap_or(0)
    }

    /// For a code that its own reader gave.
    #[inline(always)]
    pub fn text(&self, code: i32) -> &str {
        &self.text[self.spans[code as usize].clone()]
    }
}

/// If the column has a dictionary: that, and a reader of its codes, which ends at the first page that has none.
pub fn open(
    mut pages: Box<dyn PageReader>,
    column: &ColumnDescriptor,
) -> Result<Option<(Dictionary, ColumnReaderImpl<Int32Type>)>> {
    if !pages.peek_next_page()?.is_some_and(|page| page.is_dict) {
        return Ok(None);
    }
    let Some(Page::DictionaryPage { buf, num_values, encoding, is_sorted }) = pages.get_next_page()? else {
        return Ok(None);
    };
    let dictionary = Dictionary::parse(&buf, num_values)
        .ok_or_else(|| ParquetError::EOF("a dictionary ends before its last value".to_owned()))?;
    let buf = (0..num_values).flat_map(u32::to_le_bytes).collect::<Vec<u8>>().into();
    let pages = CodePages { identity: Some(Page::DictionaryPage { buf, num_values, encoding, is_sorted }), pages };
    let integers = Arc::new(Type::primitive_type_builder(column.name(), Physical::INT32).build()?);
    let column = ColumnDescriptor::new(integers, column.max_def_level(), column.max_rep_level(), column.path().clone());
    Ok(Some((dictionary, ColumnReaderImpl::new(Arc::new(column), Box::new(pages)))))
}

/// The same pages, as a column of integers in whose dictionary each code stands for itself.
struct CodePages {
    identity: Option<Page>,
    pages: Box<dyn PageReader>,
}

impl PageReader for CodePages {
    fn get_next_page(&mut self) -> Result<Option<Page>> {
        if self.identity.is_some() {
            return Ok(self.identity.take());
        }
        let has_codes = |page: &Page| {
            page.is_data_page() && matches!(page.encoding(), Encoding::PLAIN_DICTIONARY | Encoding::RLE_DICTIONARY)
        };
        Ok(self.pages.get_next_page()?.filter(has_codes))
    }

    fn peek_next_page(&mut self) -> Result<Option<PageMetadata>> {
        match self.identity {
            Some(_) => Ok(Some(PageMetadata { num_rows: None, num_levels: None, is_dict: true })),
            None => self.pages.peek_next_page(),
        }
    }

    fn skip_next_page(&mut self) -> Result<()> {
        self.get_next_page().map(drop)
    }
}

impl Iterator for CodePages {
    type Item = Result<Page>;

    fn next(&mut self) -> Option<Self::Item> {
        self.get_next_page().transpose()
    }
}
