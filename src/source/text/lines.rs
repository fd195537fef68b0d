//! The rows of a format that takes each line apart by itself.

use super::records::Records;
use crate::{
    Result,
    source::{Batch, Header, Table, batch::Rows},
};

struct Lines<F> {
    records: Records,
    push: F,
}

/// `push` adds the row, if any, that a line of a given number holds. It sees no blank lines.
pub fn table(
    header: Header,
    records: Records,
    push: impl FnMut(&mut Batch, u64, &str) -> Result<()> + Send + 'static,
) -> Table<'static> {
    Table::new(Batch::new(header), Lines { records, push })
}

impl<F: FnMut(&mut Batch, u64, &str) -> Result<()> + Send> Rows for Lines<F> {
    fn peek(&mut self, batch: &mut Batch) {
        let _ = self.records.look_ahead(|record| {
            (record.is_blank() || (self.push)(batch, record.line, record.cell(0)).is_ok()) && !batch.is_full()
        });
    }

    fn read(&mut self, batch: &mut Batch) -> Result<()> {
        while !batch.is_full() && self.records.advance()? {
            let record = self.records.current();
            if !record.is_blank() {
                (self.push)(batch, record.line, record.cell(0))?;
            }
        }
        Ok(())
    }
}
