//! Big-endian records and IFF chunks, of which Blorb, Quetzal and snapshots are made.

/// The data ended too early.
#[derive(Clone, Copy, Debug)]
pub struct CutShort;

/// Takes values from the front of some bytes.
pub struct Reader<'a>(pub &'a [u8]);

impl<'a> Reader<'a> {
    pub fn bytes(&mut self, count: usize) -> Result<&'a [u8], CutShort> {
        self.0.split_off(..count).ok_or(CutShort)
    }

    pub fn array<const N: usize>(&mut self) -> Result<[u8; N], CutShort> {
        self.bytes(N)?.try_into().map_err(|_| CutShort)
    }

    pub fn u8(&mut self) -> Result<u8, CutShort> {
        self.array().map(u8::from_be_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, CutShort> {
        self.array().map(u16::from_be_bytes)
    }

    pub fn u24(&mut self) -> Result<u32, CutShort> {
        self.array()
            .map(|[high, middle, low]| u32::from_be_bytes([0, high, middle, low]))
    }

    pub fn u32(&mut self) -> Result<u32, CutShort> {
        self.array().map(u32::from_be_bytes)
    }

    /// Bytes that follow their own 32-bit length.
    pub fn block(&mut self) -> Result<&'a [u8], CutShort> {
        let length = self.u32()?;
        self.bytes(length as usize)
    }

    /// One chunk: its name and its contents.
    pub fn chunk(&mut self) -> Result<Chunk<'a>, CutShort> {
        let chunk = (self.array()?, self.block()?);
        if chunk.1.len() % 2 == 1 {
            // Some programs leave the padding off the last chunk.
            self.0.split_off_first();
        }
        Ok(chunk)
    }
}

/// A chunk's name and contents.
pub type Chunk<'a> = ([u8; 4], &'a [u8]);

/// Whether `file` begins as an IFF form of this kind.
pub fn is_form(file: &[u8], kind: &[u8; 4]) -> bool {
    file.starts_with(b"FORM") && file.get(8..12) == Some(kind)
}

/// The chunks of an IFF form.
pub struct Form<'a>(Vec<Chunk<'a>>);

impl<'a> Form<'a> {
    pub fn parse(file: &'a [u8]) -> Result<Self, CutShort> {
        let mut body = Reader(Reader(file).chunk()?.1);
        body.bytes(4)?;
        let mut chunks = Vec::new();
        while !body.0.is_empty() {
            chunks.push(body.chunk()?);
        }
        Ok(Self(chunks))
    }

    /// The first chunk of this name.
    pub fn find(&self, name: &[u8; 4]) -> Option<&'a [u8]> {
        let (_, contents) = self.0.iter().find(|chunk| chunk.0 == *name)?;
        Some(contents)
    }
}

/// Appends big-endian values, as [`Reader`] takes them.
#[derive(Default)]
pub struct Writer(pub Vec<u8>);

impl Writer {
    pub fn bytes(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
    }

    pub fn u8(&mut self, value: u8) {
        self.0.push(value);
    }

    pub fn u16(&mut self, value: u16) {
        self.bytes(&value.to_be_bytes());
    }

    pub fn u24(&mut self, value: u32) {
        self.bytes(&value.to_be_bytes()[1..]);
    }

    pub fn u32(&mut self, value: u32) {
        self.bytes(&value.to_be_bytes());
    }

    pub fn block(&mut self, bytes: &[u8]) {
        self.u32(bytes.len() as u32);
        self.bytes(bytes);
    }

    pub fn chunk(&mut self, name: &[u8; 4], contents: &[u8]) {
        self.bytes(name);
        self.block(contents);
        if contents.len() % 2 == 1 {
            self.u8(0);
        }
    }
}

/// An IFF form of this kind.
pub fn form(kind: &[u8; 4], chunks: &[Chunk]) -> Vec<u8> {
    let mut body = Writer(kind.to_vec());
    for (name, contents) in chunks {
        body.chunk(name, contents);
    }
    let mut file = Writer::default();
    file.chunk(b"FORM", &body.0);
    file.0
}
