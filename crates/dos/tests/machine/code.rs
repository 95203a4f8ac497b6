//! Just enough of an assembler to write COM programs.

/// Where a program's data is loaded, and where it has room for more.
const DATA: u16 = 0x0800;
pub const BUFFER: u16 = 0x2000;

#[derive(Clone, Default)]
pub struct Code {
    code: Vec<u8>,
    data: Vec<u8>,
}

pub fn code() -> Code {
    Code::default()
}

impl Code {
    pub fn raw(mut self, bytes: &[u8]) -> Self {
        self.code.extend(bytes);
        self
    }

    fn word(self, opcode: u8, value: u16) -> Self {
        self.raw(&[opcode]).raw(&value.to_le_bytes())
    }

    pub fn ax(self, value: u16) -> Self {
        self.word(0xB8, value)
    }

    pub fn cx(self, value: u16) -> Self {
        self.word(0xB9, value)
    }

    pub fn dx(self, value: u16) -> Self {
        self.word(0xBA, value)
    }

    pub fn bx(self, value: u16) -> Self {
        self.word(0xBB, value)
    }

    pub fn si(self, value: u16) -> Self {
        self.word(0xBE, value)
    }

    pub fn di(self, value: u16) -> Self {
        self.word(0xBF, value)
    }

    /// Adds data with a zero after it, and gives its address to `load`.
    pub fn with(mut self, load: fn(Self, u16) -> Self, bytes: impl AsRef<[u8]>) -> Self {
        let address = DATA + self.data.len() as u16;
        self.data.extend(bytes.as_ref());
        self.data.push(0);
        load(self, address)
    }

    pub fn int(self, vector: u8, ax: u16) -> Self {
        self.ax(ax).raw(&[0xCD, vector])
    }

    pub fn dos(self, ax: u16) -> Self {
        self.int(0x21, ax)
    }

    pub fn fossil(self, ax: u16) -> Self {
        self.int(0x14, ax)
    }

    pub fn on(self, path: &str, ax: u16) -> Self {
        self.with(Self::dx, path).dos(ax)
    }

    /// Opens a file, and leaves its handle in BX.
    pub fn open(self, path: &str, ax: u16) -> Self {
        self.cx(0).on(path, ax).raw(&[0x93])
    }

    pub fn write(self, text: &str) -> Self {
        self.cx(text.len() as u16).on(text, 0x4000)
    }

    /// Locks or unlocks a range of the file in BX.
    pub fn lock(self, ax: u16, offset: u16, length: u16) -> Self {
        self.cx(0).dx(offset).si(0).di(length).dos(ax)
    }

    pub fn out(self, port: u16, value: u8) -> Self {
        self.dx(port).raw(&[0xB0, value, 0xEE])
    }

    pub fn input(self, port: u16) -> Self {
        self.dx(port).raw(&[0xEC])
    }

    /// Sends AL to the caller.
    pub fn send(self) -> Self {
        self.raw(&[0xB4, 0x01, 0xCD, 0x14])
    }

    /// Sends AL and then AH.
    pub fn send_word(self) -> Self {
        self.raw(&[0x50]).send().raw(&[0x58, 0x88, 0xE0]).send()
    }

    /// Sends the error code of the last call, or 0 if it succeeded.
    pub fn report(self) -> Self {
        self.raw(&[0x72, 0x02, 0xB0, 0x00]).send()
    }

    pub fn send_memory(self, address: u16, length: u16) -> Self {
        self.raw(&[0x1E, 0x07])
            .di(address)
            .cx(length)
            .fossil(0x1900)
    }

    /// Runs `body` again for as long as the short jump `opcode` is taken.
    pub fn repeat(self, opcode: u8, body: impl FnOnce(Self) -> Self) -> Self {
        let start = self.code.len();
        let this = body(self);
        let back = i8::try_from(start as isize - this.code.len() as isize - 2).unwrap();
        this.raw(&[opcode, back as u8])
    }

    /// Points a vector at `handler`.
    pub fn hook(self, vector: u8, handler: Self) -> Self {
        self.with(Self::dx, handler.code)
            .dos(0x2500 | u16::from(vector))
    }

    /// Ends with AL as the errorlevel.
    pub fn exit_with_al(self) -> Vec<u8> {
        let mut this = self.raw(&[0xB4, 0x4C, 0xCD, 0x21]);
        this.code.resize(usize::from(DATA) - 0x100, 0);
        [this.code, this.data].concat()
    }

    pub fn exit(self, errorlevel: u8) -> Vec<u8> {
        self.ax(errorlevel.into()).exit_with_al()
    }
}

pub const WHILE_ZERO: u8 = 0x74;
pub const WHILE_NOT_ZERO: u8 = 0x75;
pub const WHILE_NO_CARRY: u8 = 0x73;
pub const FOR_EVER: u8 = 0xEB;
