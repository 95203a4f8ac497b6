//! The instruction set: each opcode's number, name and versions, and what follows its operands.

use std::ops::RangeInclusive;

/// Opcodes are numbered as in the Standard: 2OP from 0, then these.
pub const FIRST_1OP: u16 = 128;
pub const FIRST_0OP: u16 = 176;
pub const FIRST_VAR: u16 = 224;
pub const FIRST_EXT: u16 = 256;
/// The byte that introduces an extended opcode.
pub const EXTENDED: u8 = 190;
/// The Standard has an interpreter skip unknown opcodes from here on.
const FIRST_UNASSIGNED: u16 = FIRST_EXT + 29;

/// What an instruction does. All the calls are one, and so are those that do nothing here.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[rustfmt::skip]
pub enum Opcode {
    Add, And, ArtShift, BufferMode, BufferScreen, Call, Catch, CheckArgCount, CheckUnicode,
    ClearAttr, CopyTable, Dec, DecChk, Div, DrawPicture, EncodeText, EraseLine, ErasePicture,
    EraseWindow, GetChild, GetCursor, GetNextProp, GetParent, GetProp, GetPropAddr, GetPropLen,
    GetSibling, GetWindProp, Illegal, Inc, IncChk, InputStream, InsertObj, Je, Jg, Jin, Jl, Jump,
    Jz, Load, Loadb, Loadw, LogShift, MakeMenu, Mod, MoveWindow, Mul, NewLine, Nop, Not, Or,
    OutputStream, PictureData, Piracy, Pop, PopStack, Print, PrintAddr, PrintChar, PrintForm,
    PrintNum, PrintObj, PrintPaddr, PrintRet, PrintTable, PrintUnicode, Pull, PullStack, Push,
    PushStack, PutProp, PutWindProp, Quit, Random, Read, ReadChar, ReadMouse, RemoveObj, Restart,
    Restore, RestoreUndo, Ret, RetPopped, Rfalse, Rtrue, Save, SaveUndo, ScanTable, ScrollWindow,
    SetAttr, SetColour, SetCursor, SetFont, SetMargins, SetTextStyle, SetTrueColour, SetWindow,
    ShowStatus, SoundEffect, SplitWindow, Store, Storeb, Storew, Sub, Test, TestAttr, Throw,
    Tokenise, Verify, WindowSize, WindowStyle,
}

/// What comes after an instruction's operands.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Trailer {
    Nothing,
    Store,
    Branch,
    StoreAndBranch,
    Text,
}

/// One row of the Standard's table of opcodes.
#[derive(Debug)]
pub struct Spec {
    pub number: u16,
    pub name: &'static str,
    pub versions: RangeInclusive<u8>,
    pub opcode: Opcode,
    pub trailer: Trailer,
}

impl Spec {
    /// What `number` means in `version`.
    pub fn find(number: u16, version: u8) -> &'static Self {
        use {Opcode::*, Trailer::Nothing};
        static ILLEGAL: Spec = spec(0, "illegal", 1..=8, Illegal, Nothing);
        static SKIPPED: Spec = spec(FIRST_UNASSIGNED, "nop", 5..=8, Nop, Nothing);
        // Rows of `SPECS`, since each pointer would have to be relocated as the program starts.
        static BY_VERSION: [[u8; FIRST_UNASSIGNED as usize + 1]; 8] = {
            let mut tables = [[u8::MAX; _]; _];
            let mut row = SPECS.len();
            while row > 0 {
                row -= 1;
                let spec = &SPECS[row];
                let mut version = *spec.versions.start();
                while version <= *spec.versions.end() {
                    tables[version as usize - 1][spec.number as usize] = row as u8;
                    version += 1;
                }
            }
            tables
        };
        let row = BY_VERSION[usize::from(version - 1)].get(usize::from(number));
        match row.and_then(|&row| SPECS.get(usize::from(row))) {
            Some(spec) => spec,
            _ if number >= FIRST_UNASSIGNED => &SKIPPED,
            _ => &ILLEGAL,
        }
    }

    /// Whether it has two bytes of operand types, for up to eight operands.
    pub fn is_wide(&self) -> bool {
        matches!(self.number, 236 | 250)
    }

    /// Whether its first operand is the number of a variable.
    pub fn names_variable(&self) -> bool {
        use Opcode::*;
        matches!(
            self.opcode,
            Inc | Dec | IncChk | DecChk | Load | Store | Pull
        )
    }

    pub fn stores(&self) -> bool {
        matches!(self.trailer, Trailer::Store | Trailer::StoreAndBranch)
    }

    pub fn branches(&self) -> bool {
        matches!(self.trailer, Trailer::Branch | Trailer::StoreAndBranch)
    }
}

const fn spec(
    number: u16,
    name: &'static str,
    versions: RangeInclusive<u8>,
    opcode: Opcode,
    trailer: Trailer,
) -> Spec {
    Spec {
        number,
        name,
        versions,
        opcode,
        trailer,
    }
}

/// The first row that fits a number and a version is the one that counts.
#[rustfmt::skip]
pub static SPECS: &[Spec] = &[
    spec(1, "je", 1..=8, Opcode::Je, Trailer::Branch),
    spec(2, "jl", 1..=8, Opcode::Jl, Trailer::Branch),
    spec(3, "jg", 1..=8, Opcode::Jg, Trailer::Branch),
    spec(4, "dec_chk", 1..=8, Opcode::DecChk, Trailer::Branch),
    spec(5, "inc_chk", 1..=8, Opcode::IncChk, Trailer::Branch),
    spec(6, "jin", 1..=8, Opcode::Jin, Trailer::Branch),
    spec(7, "test", 1..=8, Opcode::Test, Trailer::Branch),
    spec(8, "or", 1..=8, Opcode::Or, Trailer::Store),
    spec(9, "and", 1..=8, Opcode::And, Trailer::Store),
    spec(10, "test_attr", 1..=8, Opcode::TestAttr, Trailer::Branch),
    spec(11, "set_attr", 1..=8, Opcode::SetAttr, Trailer::Nothing),
    spec(12, "clear_attr", 1..=8, Opcode::ClearAttr, Trailer::Nothing),
    spec(13, "store", 1..=8, Opcode::Store, Trailer::Nothing),
    spec(14, "insert_obj", 1..=8, Opcode::InsertObj, Trailer::Nothing),
    spec(15, "loadw", 1..=8, Opcode::Loadw, Trailer::Store),
    spec(16, "loadb", 1..=8, Opcode::Loadb, Trailer::Store),
    spec(17, "get_prop", 1..=8, Opcode::GetProp, Trailer::Store),
    spec(18, "get_prop_addr", 1..=8, Opcode::GetPropAddr, Trailer::Store),
    spec(19, "get_next_prop", 1..=8, Opcode::GetNextProp, Trailer::Store),
    spec(20, "add", 1..=8, Opcode::Add, Trailer::Store),
    spec(21, "sub", 1..=8, Opcode::Sub, Trailer::Store),
    spec(22, "mul", 1..=8, Opcode::Mul, Trailer::Store),
    spec(23, "div", 1..=8, Opcode::Div, Trailer::Store),
    spec(24, "mod", 1..=8, Opcode::Mod, Trailer::Store),
    spec(25, "call_2s", 4..=8, Opcode::Call, Trailer::Store),
    spec(26, "call_2n", 5..=8, Opcode::Call, Trailer::Nothing),
    spec(27, "set_colour", 5..=8, Opcode::SetColour, Trailer::Nothing),
    spec(28, "throw", 5..=8, Opcode::Throw, Trailer::Nothing),
    spec(128, "jz", 1..=8, Opcode::Jz, Trailer::Branch),
    spec(129, "get_sibling", 1..=8, Opcode::GetSibling, Trailer::StoreAndBranch),
    spec(130, "get_child", 1..=8, Opcode::GetChild, Trailer::StoreAndBranch),
    spec(131, "get_parent", 1..=8, Opcode::GetParent, Trailer::Store),
    spec(132, "get_prop_len", 1..=8, Opcode::GetPropLen, Trailer::Store),
    spec(133, "inc", 1..=8, Opcode::Inc, Trailer::Nothing),
    spec(134, "dec", 1..=8, Opcode::Dec, Trailer::Nothing),
    spec(135, "print_addr", 1..=8, Opcode::PrintAddr, Trailer::Nothing),
    spec(136, "call_1s", 4..=8, Opcode::Call, Trailer::Store),
    spec(137, "remove_obj", 1..=8, Opcode::RemoveObj, Trailer::Nothing),
    spec(138, "print_obj", 1..=8, Opcode::PrintObj, Trailer::Nothing),
    spec(139, "ret", 1..=8, Opcode::Ret, Trailer::Nothing),
    spec(140, "jump", 1..=8, Opcode::Jump, Trailer::Nothing),
    spec(141, "print_paddr", 1..=8, Opcode::PrintPaddr, Trailer::Nothing),
    spec(142, "load", 1..=8, Opcode::Load, Trailer::Store),
    spec(143, "not", 1..=4, Opcode::Not, Trailer::Store),
    spec(143, "call_1n", 5..=8, Opcode::Call, Trailer::Nothing),
    spec(176, "rtrue", 1..=8, Opcode::Rtrue, Trailer::Nothing),
    spec(177, "rfalse", 1..=8, Opcode::Rfalse, Trailer::Nothing),
    spec(178, "print", 1..=8, Opcode::Print, Trailer::Text),
    spec(179, "print_ret", 1..=8, Opcode::PrintRet, Trailer::Text),
    spec(180, "nop", 1..=8, Opcode::Nop, Trailer::Nothing),
    spec(181, "save", 1..=3, Opcode::Save, Trailer::Branch),
    spec(181, "save", 4..=4, Opcode::Save, Trailer::Store),
    spec(182, "restore", 1..=3, Opcode::Restore, Trailer::Branch),
    spec(182, "restore", 4..=4, Opcode::Restore, Trailer::Store),
    spec(183, "restart", 1..=8, Opcode::Restart, Trailer::Nothing),
    spec(184, "ret_popped", 1..=8, Opcode::RetPopped, Trailer::Nothing),
    spec(185, "pop", 1..=4, Opcode::Pop, Trailer::Nothing),
    spec(185, "catch", 5..=8, Opcode::Catch, Trailer::Store),
    spec(186, "quit", 1..=8, Opcode::Quit, Trailer::Nothing),
    spec(187, "new_line", 1..=8, Opcode::NewLine, Trailer::Nothing),
    spec(188, "show_status", 1..=8, Opcode::ShowStatus, Trailer::Nothing),
    spec(189, "verify", 1..=8, Opcode::Verify, Trailer::Branch),
    spec(191, "piracy", 1..=8, Opcode::Piracy, Trailer::Branch),
    spec(224, "call_vs", 1..=8, Opcode::Call, Trailer::Store),
    spec(225, "storew", 1..=8, Opcode::Storew, Trailer::Nothing),
    spec(226, "storeb", 1..=8, Opcode::Storeb, Trailer::Nothing),
    spec(227, "put_prop", 1..=8, Opcode::PutProp, Trailer::Nothing),
    spec(228, "sread", 1..=4, Opcode::Read, Trailer::Nothing),
    spec(228, "aread", 5..=8, Opcode::Read, Trailer::Store),
    spec(229, "print_char", 1..=8, Opcode::PrintChar, Trailer::Nothing),
    spec(230, "print_num", 1..=8, Opcode::PrintNum, Trailer::Nothing),
    spec(231, "random", 1..=8, Opcode::Random, Trailer::Store),
    spec(232, "push", 1..=8, Opcode::Push, Trailer::Nothing),
    spec(233, "pull", 6..=6, Opcode::PullStack, Trailer::Store),
    spec(233, "pull", 1..=8, Opcode::Pull, Trailer::Nothing),
    spec(234, "split_window", 3..=8, Opcode::SplitWindow, Trailer::Nothing),
    spec(235, "set_window", 3..=8, Opcode::SetWindow, Trailer::Nothing),
    spec(236, "call_vs2", 4..=8, Opcode::Call, Trailer::Store),
    spec(237, "erase_window", 4..=8, Opcode::EraseWindow, Trailer::Nothing),
    spec(238, "erase_line", 4..=8, Opcode::EraseLine, Trailer::Nothing),
    spec(239, "set_cursor", 4..=8, Opcode::SetCursor, Trailer::Nothing),
    spec(240, "get_cursor", 4..=8, Opcode::GetCursor, Trailer::Nothing),
    spec(241, "set_text_style", 4..=8, Opcode::SetTextStyle, Trailer::Nothing),
    spec(242, "buffer_mode", 4..=8, Opcode::BufferMode, Trailer::Nothing),
    spec(243, "output_stream", 3..=8, Opcode::OutputStream, Trailer::Nothing),
    spec(244, "input_stream", 3..=8, Opcode::InputStream, Trailer::Nothing),
    spec(245, "sound_effect", 3..=8, Opcode::SoundEffect, Trailer::Nothing),
    spec(246, "read_char", 4..=8, Opcode::ReadChar, Trailer::Store),
    spec(247, "scan_table", 4..=8, Opcode::ScanTable, Trailer::StoreAndBranch),
    spec(248, "not", 5..=8, Opcode::Not, Trailer::Store),
    spec(249, "call_vn", 5..=8, Opcode::Call, Trailer::Nothing),
    spec(250, "call_vn2", 5..=8, Opcode::Call, Trailer::Nothing),
    spec(251, "tokenise", 5..=8, Opcode::Tokenise, Trailer::Nothing),
    spec(252, "encode_text", 5..=8, Opcode::EncodeText, Trailer::Nothing),
    spec(253, "copy_table", 5..=8, Opcode::CopyTable, Trailer::Nothing),
    spec(254, "print_table", 5..=8, Opcode::PrintTable, Trailer::Nothing),
    spec(255, "check_arg_count", 5..=8, Opcode::CheckArgCount, Trailer::Branch),
    spec(256, "save", 5..=8, Opcode::Save, Trailer::Store),
    spec(257, "restore", 5..=8, Opcode::Restore, Trailer::Store),
    spec(258, "log_shift", 5..=8, Opcode::LogShift, Trailer::Store),
    spec(259, "art_shift", 5..=8, Opcode::ArtShift, Trailer::Store),
    spec(260, "set_font", 5..=8, Opcode::SetFont, Trailer::Store),
    spec(261, "draw_picture", 5..=8, Opcode::DrawPicture, Trailer::Nothing),
    spec(262, "picture_data", 5..=8, Opcode::PictureData, Trailer::Branch),
    spec(263, "erase_picture", 5..=8, Opcode::ErasePicture, Trailer::Nothing),
    spec(264, "set_margins", 5..=8, Opcode::SetMargins, Trailer::Nothing),
    spec(265, "save_undo", 5..=8, Opcode::SaveUndo, Trailer::Store),
    spec(266, "restore_undo", 5..=8, Opcode::RestoreUndo, Trailer::Store),
    spec(267, "print_unicode", 5..=8, Opcode::PrintUnicode, Trailer::Nothing),
    spec(268, "check_unicode", 5..=8, Opcode::CheckUnicode, Trailer::Store),
    spec(269, "set_true_colour", 5..=8, Opcode::SetTrueColour, Trailer::Nothing),
    spec(272, "move_window", 6..=6, Opcode::MoveWindow, Trailer::Nothing),
    spec(273, "window_size", 6..=6, Opcode::WindowSize, Trailer::Nothing),
    spec(274, "window_style", 6..=6, Opcode::WindowStyle, Trailer::Nothing),
    spec(275, "get_wind_prop", 6..=6, Opcode::GetWindProp, Trailer::Store),
    spec(276, "scroll_window", 6..=6, Opcode::ScrollWindow, Trailer::Nothing),
    spec(277, "pop_stack", 6..=6, Opcode::PopStack, Trailer::Nothing),
    spec(278, "read_mouse", 6..=6, Opcode::ReadMouse, Trailer::Nothing),
    spec(279, "mouse_window", 6..=6, Opcode::Nop, Trailer::Nothing),
    spec(280, "push_stack", 6..=6, Opcode::PushStack, Trailer::Branch),
    spec(281, "put_wind_prop", 6..=6, Opcode::PutWindProp, Trailer::Nothing),
    spec(282, "print_form", 6..=6, Opcode::PrintForm, Trailer::Nothing),
    spec(283, "make_menu", 6..=6, Opcode::MakeMenu, Trailer::Branch),
    spec(284, "picture_table", 6..=6, Opcode::Nop, Trailer::Nothing),
    spec(285, "buffer_screen", 6..=6, Opcode::BufferScreen, Trailer::Store),
];
