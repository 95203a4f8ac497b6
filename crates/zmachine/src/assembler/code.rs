//! Assembles routines.

use super::source::{self, Line};
use super::{Pass, ROUTINE_OFFSET};
use crate::header;
use crate::memory::FIRST_GLOBAL;
use crate::opcode::{
    EXTENDED, FIRST_0OP, FIRST_1OP, FIRST_EXT, FIRST_VAR, Opcode, SPECS, Spec, Trailer,
};

type Operand = (Kind, u16);

/// An operand's type, numbered as in an instruction.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Large,
    Small,
    Variable,
}

/// The routine being assembled.
#[derive(Default)]
struct Scope<'a> {
    name: &'a str,
    locals: Vec<&'a str>,
}

impl Scope<'_> {
    fn label(&self, label: &str) -> String {
        format!("{}/{label}", self.name)
    }
}

impl Pass<'_> {
    /// The code in which the story starts.
    pub(super) fn start(&mut self) {
        let lines = source::lines("call_vs main -> sp\nquit");
        if self.version == 6 {
            return self.set(header::START, self.value(&lines[0], "main"));
        }
        self.mark(header::START);
        for line in &lines {
            self.instruction(line, &Scope::default());
        }
    }

    pub(super) fn routines(&mut self, directive: &str) {
        let starts_routine = |line: &Line| [".routine", ".dynamic"].contains(&line.word(0));
        let all = self.lines.chunk_by(|_, next| !starts_routine(next));
        for routine in all.filter(|routine| routine[0].word(0) == directive) {
            let scope = self.routine_header(&routine[0]);
            for line in &routine[1..] {
                match line.word(0) {
                    ".raw" => self.out.extend(self.bytes(line, &line.words[1..])),
                    word if word.starts_with('.') => {}
                    word => match word.strip_suffix(':') {
                        Some(label) => self.define(&scope.label(label), self.out.len()),
                        None => self.instruction(line, &scope),
                    },
                }
            }
            // A routine that runs off its end returns true.
            self.out.push(FIRST_0OP as u8);
        }
    }

    fn routine_header<'a>(&mut self, line: &Line<'a>) -> Scope<'a> {
        let mut scope = Scope {
            name: line.word(1),
            locals: Vec::new(),
        };
        self.define_packed(scope.name, ROUTINE_OFFSET);
        self.out.push(line.words.len() as u8 - 2);
        for local in &line.words[2..] {
            let (name, first_value) = local.split_once('=').unwrap_or((local, "0"));
            scope.locals.push(name);
            if self.version <= 4 {
                self.word(self.value(line, first_value));
            }
        }
        scope
    }

    fn instruction(&mut self, line: &Line, scope: &Scope) {
        let spec = SPECS
            .iter()
            .find(|spec| spec.name == line.word(0) && spec.versions.contains(&self.version))
            .unwrap_or_else(|| line.mistake("this version has no such opcode"));
        let (mut words, branch) = match &line.words[1..] {
            [words @ .., last] if last.starts_with('?') => (words, Some(&last[1..])),
            words => (words, None),
        };
        let mut store = None;
        if let [operands @ .., "->", name] = words {
            let variable = self.variable(scope, name);
            store = Some(variable.unwrap_or_else(|| line.mistake("no such variable")));
            words = operands;
        }
        if (store.is_some(), branch.is_some()) != (spec.stores(), spec.branches()) {
            line.mistake("the result or the branch does not suit the opcode");
        }
        let operands = self.operands(line, scope, spec, words);
        self.opcode_and_operands(spec, &operands);
        self.out.extend(store);
        if let Some(branch) = branch {
            self.branch(line, scope, branch);
        }
        if spec.trailer == Trailer::Text {
            self.out.extend(self.text(line.word(1)));
        }
    }

    fn variable(&self, scope: &Scope, name: &str) -> Option<u8> {
        let mut locals = std::iter::once(&"sp").chain(&scope.locals);
        if let Some(local) = locals.position(|&local| local == name) {
            return Some(local as u8);
        }
        let mut globals = self.directives(".global");
        Some(globals.position(|line| line.word(1) == name)? as u8 + FIRST_GLOBAL)
    }

    fn operands(&self, line: &Line, scope: &Scope, spec: &Spec, words: &[&str]) -> Vec<Operand> {
        if spec.trailer == Trailer::Text {
            return Vec::new();
        }
        let operand = |(index, &word): (usize, &&str)| {
            let by_name = index == 0 && spec.names_variable() && !word.starts_with('[');
            let variable = self.variable(scope, word.trim_matches(['[', ']']));
            match (variable, source::number(word)) {
                (Some(variable), _) if by_name => (Kind::Small, variable.into()),
                (Some(variable), _) => (Kind::Variable, variable.into()),
                (_, Some(number @ ..256)) => (Kind::Small, number),
                (_, None) if spec.opcode == Opcode::Jump => {
                    (Kind::Large, self.offset_to(line, scope, word, 3))
                }
                _ => (Kind::Large, self.value(line, word)),
            }
        };
        words.iter().enumerate().map(operand).collect()
    }

    /// The offset to a label, from an instruction that ends in `remaining` bytes.
    fn offset_to(&self, line: &Line, scope: &Scope, label: &str, remaining: usize) -> u16 {
        (self.symbol(line, &scope.label(label)) + 2).wrapping_sub(self.out.len() + remaining) as u16
    }

    fn opcode_and_operands(&mut self, spec: &Spec, operands: &[Operand]) {
        let number = spec.number as u8;
        match (spec.number, operands) {
            (..FIRST_1OP, &[(a, _), (b, _)]) if a != Kind::Large && b != Kind::Large => {
                let bit = |kind| u8::from(kind == Kind::Variable);
                self.out.push(number | bit(a) << 6 | bit(b) << 5);
            }
            (..FIRST_1OP, _) => self.with_types(&[0xc0 | number], spec, operands),
            (FIRST_1OP..FIRST_0OP, _) => self.out.push(number | (operands[0].0 as u8) << 4),
            (FIRST_0OP..FIRST_VAR, _) => self.out.push(number),
            (FIRST_VAR..FIRST_EXT, _) => self.with_types(&[number], spec, operands),
            (FIRST_EXT.., _) => self.with_types(&[EXTENDED, number], spec, operands),
        }
        for &(kind, value) in operands {
            self.out
                .extend(&value.to_be_bytes()[usize::from(kind != Kind::Large)..]);
        }
    }

    fn with_types(&mut self, opcode: &[u8], spec: &Spec, operands: &[Operand]) {
        let kind = |index: usize| operands.get(index).map_or(3, |operand| operand.0 as u16);
        let types = (0..8).fold(0, |types, index| types << 2 | kind(index));
        self.out.extend(opcode);
        self.out
            .extend(&u16::to_be_bytes(types)[..=usize::from(spec.is_wide())]);
    }

    fn branch(&mut self, line: &Line, scope: &Scope, branch: &str) {
        let (sense, label) = branch
            .strip_prefix('~')
            .map_or((0x80, branch), |label| (0, label));
        match label {
            "rfalse" => self.out.push(sense | 0x40),
            "rtrue" => self.out.push(sense | 0x41),
            _ => self.word(u16::from(sense) << 8 | self.offset_to(line, scope, label, 2) & 0x3fff),
        }
    }
}
