//! Prints a `Code` attribute, with labels, lines and frames among the instructions.

use super::attributes::Planned;
use super::frames::Row;
use super::{Printer, Style};
use crate::classfile::decode::switch_padding;
use crate::classfile::{Code, Constants, Cursor, Index, Instruction, Label, Line, Switch, Variable, code, op};
use crate::text::grammar::Syntax;
use crate::text::grammar::attributes::{AttributeSyntax, Place};
use crate::text::grammar::code::{FRAME, HANDLER, MNEMONICS, SIZES, interface_call_tail, operands};
use crate::text::names::Spelling;

/// What is printed among the instructions, in order of offset.
#[derive(Default)]
struct Interleaved {
    lines: Vec<Line>,
    frames: Vec<Row>,
    variables: Vec<Variable>,
}

impl Printer<'_> {
    pub(super) fn code(&mut self, bytes: &[u8]) -> Option<()> {
        let printed = Code::parse(bytes).ok().and_then(|code| self.parsed_code(&code, &bytes[..4]));
        self.boundaries.clear();
        printed
    }

    fn parsed_code(&mut self, code: &Code<'_>, sizes: &[u8]) -> Option<()> {
        let instructions: Vec<_> = code.instructions().collect::<Result<_, _>>().ok()?;
        self.boundaries = vec![false; code.bytes.len()];
        instructions.iter().for_each(|(Label(at), _)| self.boundaries[*at as usize] = true);
        self.boundaries.push(true);
        let mut attributes = self.plan(code.attributes, Place::CODE);
        let interleaved = self.interleave(&mut attributes);

        // Only an exact listing has attributes of the method after its code.
        if self.style == Style::Exact {
            self.out.line("code");
            self.out.open();
        }
        self.out.line("max");
        self.whole(&SIZES, sizes)?;
        self.instructions(code.bytes, &instructions, &interleaved)?;
        for handler in code.handlers() {
            let [start, end, target] = [handler.start, handler.end, handler.target].map(|Label(at)| at as u16);
            self.out.line("try");
            let row = [start, end, target, handler.class.unwrap_or_default().0].map(u16::to_be_bytes);
            self.whole(&HANDLER, row.as_flattened())?;
        }
        attributes.into_iter().for_each(|planned| self.attribute(planned));
        self.out.settle_labels();
        if self.style == Style::Exact {
            self.out.close();
        }
        Some(())
    }

    /// Takes the directive away from a table whose rows cannot stand among the instructions.
    fn interleave(&mut self, attributes: &mut [Planned<'_>]) -> Interleaved {
        // Each load and store searches them all.
        const MOST_NAMED_LOCALS: usize = 4096;
        let mut found = Interleaved::default();
        for Planned { attribute, directive } in attributes {
            let Some(known) = *directive else { continue };
            let fits = match known.layout {
                AttributeSyntax::Lines => self.line_rows(attribute.data).map(|lines| found.lines = lines),
                AttributeSyntax::Frames => {
                    let rows = self.frame_rows(attribute.data);
                    rows.filter(|rows| rows.iter().all(|&(at, _)| self.starts_instruction(at)))
                        .map(|it| found.frames = it)
                }
                _ => Some(()),
            };
            *directive = fits.map(|()| known);
            if known.name == "LocalVariableTable" && self.style != Style::Compared {
                found.variables.extend(code::variables(attribute.data).into_iter().flatten().take(MOST_NAMED_LOCALS));
            }
        }
        found
    }

    fn line_rows(&self, table: &[u8]) -> Option<Vec<Line>> {
        let mut lines = Vec::from_iter(code::lines(table).ok()?);
        if self.style != Style::Exact {
            lines.sort_by_key(|line| line.start);
        }
        let fits = lines.iter().all(|line| self.starts_instruction(line.start.0 as usize));
        (fits && lines.is_sorted_by_key(|line| line.start)).then_some(lines)
    }

    fn starts_instruction(&self, offset: usize) -> bool {
        offset + 1 < self.boundaries.len() && self.boundaries[offset]
    }

    fn instructions(&mut self, code: &[u8], instructions: &[(Label, Instruction)], rows: &Interleaved) -> Option<()> {
        let (mut lines, mut frames) = (rows.lines.iter().peekable(), rows.frames.iter().peekable());
        for (position, (at, instruction)) in instructions.iter().enumerate() {
            let next = instructions.get(position + 1).map_or(Label(code.len() as u32), |&(next, _)| next);
            self.here = at.0 as usize;
            self.out.offer_label(self.here);
            while let Some(line) = lines.next_if(|line| line.start == *at) {
                self.out.line("line");
                self.out.number(line.number);
            }
            if let Some((_, frame)) = frames.next_if(|(offset, _)| *offset == self.here) {
                self.out.line("frame");
                self.whole(&Syntax::Choice(FRAME), frame)?;
            }
            self.instruction(&code[self.here..next.0 as usize], instruction)?;
            self.name_local(instruction, *at, next, &rows.variables);
        }
        self.out.offer_label(code.len());
        Some(())
    }

    fn instruction(&mut self, bytes: &[u8], instruction: &Instruction) -> Option<()> {
        let is_wide = bytes[0] == op::WIDE;
        let (&opcode, rest) = bytes[usize::from(is_wide)..].split_first()?;
        // Which of these an assembler picks depends on pool indexes and offsets.
        let is_incidental = self.style == Style::Compared && matches!(opcode, op::LDC_W | op::GOTO_W | op::JSR_W);
        self.out.line(if is_wide { "wide" } else { "" });
        self.out.word(&MNEMONICS[usize::from(if is_incidental { instruction.opcode() } else { opcode })]);
        let shape = operands(opcode, is_wide);
        match *instruction {
            Instruction::Switch(ref switch) => self.switch(switch, rest),
            Instruction::Constant(Index(index)) => self.whole(shape, &index.to_be_bytes()),
            Instruction::InvokeInterface(method, _) => {
                (interface_call_tail(self.pool, method)? == rest[2..]).then(|| self.whole(shape, &rest[..2]))?
            }
            _ => self.whole(shape, rest),
        }
    }

    fn switch(&mut self, switch: &Switch, operands: &[u8]) -> Option<()> {
        if self.style == Style::Exact {
            self.shape(&Syntax::Zero(switch_padding(self.here)), &mut Cursor::new(operands))?;
        }
        switch.cases.is_sorted_by(|earlier, later| earlier.0 < later.0).then_some(())?;
        self.out.open();
        let cases = switch.cases.iter().map(|&(key, target)| (key.to_string(), target));
        for (key, Label(target)) in cases.chain([("default".into(), switch.default)]) {
            self.out.line(&key);
            self.out.word(":");
            self.label(target as usize)?;
        }
        self.out.close();
        Some(())
    }

    fn name_local(&mut self, instruction: &Instruction, at: Label, next: Label, variables: &[Variable]) {
        let (Instruction::Local(_, slot) | Instruction::Increment(slot, _)) = *instruction else { return };
        // A variable's range starts after the store that first assigns it.
        let is_store = matches!(instruction.opcode(), op::ISTORE..=op::ASTORE);
        let covering = |at| variables.iter().find(|it| it.slot == slot && (it.start..it.end).contains(&at));
        let variable = is_store.then(|| covering(next)).flatten().or_else(|| covering(at));
        if let Some(name) = variable.filter(|_| self.has_room()).and_then(|it| self.pool.utf8(it.name).ok()) {
            self.out.comment(&Spelling::Name.write(name));
        }
    }
}
