//! The 8259 interrupt controller. Each register has a bit for each IRQ, and 0 comes first.

pub struct Pic {
    requested: u8,
    in_service: u8,
    masked: u8,
    base: u8,
    /// How many words of an initialisation are still to come.
    set_up_words: u8,
    base_is_next: bool,
    shows_in_service: bool,
}

impl Pic {
    pub fn new() -> Self {
        Self {
            requested: 0,
            in_service: 0,
            masked: 0xB8,
            base: 8,
            set_up_words: 0,
            base_is_next: false,
            shows_in_service: false,
        }
    }

    pub fn raise(&mut self, irq: u8) {
        self.requested |= 1 << irq;
    }

    pub fn is_busy(&self, irq: u8) -> bool {
        (self.requested | self.in_service) & 1 << irq != 0
    }

    /// The IRQ that is due, unless one of its rank or higher is being served.
    pub fn next(&self) -> Option<u8> {
        let irq = (self.requested & !self.masked).trailing_zeros();
        (irq < self.in_service.trailing_zeros()).then_some(irq as u8)
    }

    pub fn acknowledge(&mut self) -> Option<u8> {
        let irq = self.next()?;
        self.requested &= !(1 << irq);
        self.in_service |= 1 << irq;
        Some(self.base | irq)
    }

    pub fn read(&self, port: u16) -> u8 {
        match port & 1 {
            1 => self.masked,
            _ if self.shows_in_service => self.in_service,
            _ => self.requested,
        }
    }

    pub fn write(&mut self, port: u16, value: u8) {
        match (port & 1, value) {
            (1, _) if self.set_up_words == 0 => self.masked = value,
            (1, _) => {
                self.set_up_words -= 1;
                if std::mem::take(&mut self.base_is_next) {
                    self.base = value & 0xF8;
                }
            }
            _ if value & 0x10 != 0 => {
                self.set_up_words = 1 + u8::from(value & 2 == 0) + (value & 1);
                (self.base_is_next, self.in_service, self.masked) = (true, 0, 0);
            }
            (_, 0x0A | 0x0B) => self.shows_in_service = value == 0x0B,
            (_, 0x20 | 0xA0) => self.in_service &= self.in_service.wrapping_sub(1),
            (_, 0x60..=0x67 | 0xE0..=0xE7) => self.in_service &= !(1 << (value & 7)),
            // The rest only reorder the IRQs, and no handler here is slow enough to care.
            _ => {}
        }
    }
}
