//! As much of FlatBuffers as an Arrow schema needs. Whatever points outside the bytes is absent.

#[derive(Clone, Copy)]
pub struct Table<'a> {
    bytes: &'a [u8],
    start: usize,
}

impl<'a> Table<'a> {
    pub fn root(bytes: &'a [u8]) -> Option<Self> {
        Self { bytes, start: 0 }.table_at(0)
    }

    /// A field's little-endian bytes. One that has its default value may be absent.
    pub fn scalar<const N: usize>(self, field: usize) -> Option<[u8; N]> {
        self.read(self.place(field)?)
    }

    pub fn table(self, field: usize) -> Option<Self> {
        self.table_at(self.place(field)?)
    }

    pub fn text(self, field: usize) -> Option<&'a str> {
        let (start, length) = self.vector(field)?;
        str::from_utf8(self.bytes.get(start..)?.get(..length)?).ok()
    }

    pub fn tables(self, field: usize) -> impl Iterator<Item = Self> {
        let (start, length) = self.vector(field).unwrap_or_default();
        (0..length).map_while(move |item| self.table_at(start + 4 * item))
    }

    fn read<const N: usize>(self, at: usize) -> Option<[u8; N]> {
        self.bytes.get(at..)?.first_chunk().copied()
    }

    fn target(self, pointer: usize) -> Option<usize> {
        pointer.checked_add(u32::from_le_bytes(self.read(pointer)?) as usize)
    }

    fn table_at(self, pointer: usize) -> Option<Self> {
        Some(Self { start: self.target(pointer)?, ..self })
    }

    /// Where its items start, and their number.
    fn vector(self, field: usize) -> Option<(usize, usize)> {
        let at = self.target(self.place(field)?)?;
        let length = u32::from_le_bytes(self.read(at)?);
        Some((at + 4, length as usize))
    }

    /// A table starts with the distance back to its vtable: two sizes, then each field's offset in the table.
    fn place(self, field: usize) -> Option<usize> {
        let vtable =
            self.start.checked_add_signed((i32::from_le_bytes(self.read(self.start)?) as isize).checked_neg()?)?;
        let entry = |index: usize| self.read(vtable + 2 * index).map(u16::from_le_bytes).map(usize::from);
        (2 * (field + 2) < entry(0)?).then(|| entry(field + 2))?.filter(|&offset| offset > 0).map(|it| self.start + it)
    }
}
