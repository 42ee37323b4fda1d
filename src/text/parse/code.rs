//! Reads a method's code in two passes: the instructions, which place the labels, and then the lines that use them.

use crate::error::{Parsed, SyntaxError};
use std::collections::BTreeMap;
use std::sync::LazyLock;

use foldhash::HashMap;

use super::attributes::Gathered;
use super::{Parser, Rows, frames, put};
use crate::classfile::code::MAX_CODE_LENGTH;
use crate::classfile::decode::switch_padding;
use crate::classfile::{Index, Put, op};
use crate::text::grammar::attributes::Place;
use crate::text::grammar::code::{HANDLER, MNEMONICS, SIZES, interface_call_tail, operands, takes_slot};
use crate::text::literal::integer;

static OPCODES: LazyLock<HashMap<&str, u8>> = LazyLock::new(|| MNEMONICS.iter().map(String::as_str).zip(0..).collect());

impl<'t> Parser<'t> {
    /// Reads to the end of the current block, and appends the data of a `Code` attribute.
    pub(super) fn code(&mut self, out: &mut Vec<u8>) -> Parsed<()> {
        let (mut code, mut later) = (Vec::new(), Vec::new());
        let (mut sizes, mut handlers, mut gathered) = (Vec::new(), Rows::default(), Gathered::new(Place::CODE));
        self.lines(|parser| parser.first_pass(&mut code, &mut later, &gathered))?;
        let end = self.last_end;
        if code.is_empty() {
            return Err(SyntaxError::new(self.token.span(), "this code has no instructions"));
        }
        self.fix_jumps(&mut code)?;
        for (at, offset) in later {
            self.seek(at);
            self.here = offset;
            if offset == code.len() && matches!(self.token.text, "line" | "frame") {
                return Err(SyntaxError::new(self.token.span(), "an instruction must follow this"));
            } else if self.eat("try") {
                self.shape(&HANDLER, handlers.add())?;
            } else if sizes.is_empty() && self.eat("max") {
                self.shape(&SIZES, &mut sizes)?;
            } else {
                self.attribute(&mut gathered)?;
            }
            self.end_line()?;
        }
        self.seek(end);
        self.labels.clear();
        if self.method.last_frame.is_some() && !self.is_exact && !self.method.has_partial_frames {
            frames::shorten(gathered.rows(gathered.named("StackMapTable"), end));
        }
        self.method.has_sizes = !sizes.is_empty();
        sizes.resize(4, 0);
        out.extend(sizes);
        out.put_u32(code.len() as u32);
        out.extend(code);
        handlers.write(2, end, out)?;
        self.write_attributes(gathered, out)
    }

    /// `later` gathers the other lines, each with the offset of the instruction that follows it.
    fn first_pass(&mut self, code: &mut Vec<u8>, later: &mut Vec<(usize, usize)>, tables: &Gathered) -> Parsed<()> {
        self.here = code.len();
        while self.token.is_word() && self.peek().text == ":" {
            let label = self.next();
            self.next();
            if self.labels.insert(label.text, self.here).is_some() {
                return Err(SyntaxError::new(label.span(), "the method has a label of this name already"));
            }
        }
        let start = self.token.at;
        let mut keywords = ["try", "max"].into_iter().chain(tables.keywords());
        if let Some(opcode) = self.opcode() {
            self.instruction(opcode, code)?;
            self.method.instructions.push((self.here as u16, start..self.last_end));
        } else if keywords.any(|keyword| self.eat(keyword)) {
            later.push((start, self.here));
            self.skip_line();
        } else if !self.at_line_end() {
            return Err(self.not_code(tables));
        }
        if code.len() > MAX_CODE_LENGTH {
            return Err(self.mistake_since(start, "here the code passes the JVM's limit of 65,535 bytes"));
        }
        Ok(())
    }

    fn not_code(&self, tables: &Gathered) -> SyntaxError {
        let of_method = Vec::from_iter(Gathered::new(Place::METHOD).keywords());
        if of_method.contains(&self.token.text) {
            return SyntaxError::new(self.token.span(), "a method's attributes go before its code");
        }
        let keywords = ["try", "max"].into_iter().chain(tables.keywords()).chain(of_method);
        self.unknown("an instruction", OPCODES.keys().copied().chain(keywords))
    }

    fn skip_line(&mut self) {
        let mut depth = 0;
        while !self.token.text.is_empty() && (depth > 0 || !self.at_line_end() || self.at_block()) {
            match self.next().text {
                "(" | "[" | "{" => depth += 1,
                ")" | "]" | "}" => depth -= 1,
                _ => {}
            }
        }
    }

    fn opcode(&mut self) -> Option<u8> {
        let word = self.token.text;
        let opcode = OPCODES.get(word).or_else(|| OPCODES.get(&*word.to_ascii_lowercase()))?;
        self.next();
        Some(*opcode)
    }

    fn instruction(&mut self, opcode: u8, code: &mut Vec<u8>) -> Parsed<()> {
        if opcode == op::WIDE || takes_slot(opcode) && self.needs_wide(opcode) {
            let not_widened = self.expected("a load, a store, `iinc` or `ret`");
            let opcode = if opcode == op::WIDE { self.opcode().filter(|&it| takes_slot(it)) } else { Some(opcode) };
            let opcode = opcode.ok_or(not_widened)?;
            code.extend([op::WIDE, opcode]);
            return self.shape(operands(opcode, true), code);
        }
        code.push(opcode);
        let start = self.token.at;
        if matches!(opcode, op::TABLESWITCH | op::LOOKUPSWITCH) {
            return self.switch(opcode == op::TABLESWITCH, code);
        }
        self.shape(operands(opcode, false), code)?;
        match (opcode, &mut code[self.here..]) {
            (op::LDC | op::LDC_W, [opcode, high, low]) => {
                if !self.is_exact && self.pool.is_wide(Index(u16::from_be_bytes([*high, *low]))) {
                    *opcode = op::LDC2_W;
                } else if *opcode == op::LDC && *high == 0 {
                    code.remove(self.here + 1);
                } else {
                    *opcode = op::LDC_W;
                }
            }
            (op::INVOKEINTERFACE, &mut [_, high, low]) => {
                let tail = interface_call_tail(&self.pool, Index(u16::from_be_bytes([high, low])));
                code.extend(tail.ok_or_else(|| self.mistake_since(start, "this is not a method that can be called"))?);
            }
            _ => {}
        }
        Ok(())
    }

    fn needs_wide(&self, opcode: u8) -> bool {
        integer(self.token.text).is_some_and(|slot| slot > 255)
            || opcode == op::IINC && integer(self.peek().text).is_some_and(|amount| i8::try_from(amount).is_err())
    }

    /// The keys may come in any order. Those that a `tableswitch` skips lead to its default.
    fn switch(&mut self, is_table: bool, code: &mut Vec<u8>) -> Parsed<()> {
        let (start, mut cases) = (self.token.at, BTreeMap::new());
        self.block(|parser| {
            let span = parser.token.span();
            let key = if parser.eat("default") { None } else { Some(parser.signed(4)?) };
            parser.expect(":")?;
            let earlier = cases.insert(key, parser.label_token()?);
            earlier.map_or(Ok(()), |_| Err(SyntaxError::new(span, "the switch has this case already")))
        })?;
        let mistake = |message| SyntaxError::new(start..start + 1, message);
        let default = cases.remove(&None).ok_or_else(|| mistake("a switch needs a `default:` line"))?;
        put(code, switch_padding(self.here), 0);
        self.jump_to(default, 4, code);
        if !is_table {
            code.put_u32(cases.len() as u32);
            for (key, target) in cases {
                code.put_u32(key.unwrap_or_default() as u32);
                self.jump_to(target, 4, code);
            }
            return Ok(());
        }
        let keys = || cases.keys().flatten().copied();
        let range = keys().next().zip(keys().next_back()).filter(|(low, high)| high - low < MAX_CODE_LENGTH as i128);
        let (low, high) =
            range.ok_or_else(|| mistake("a table needs keys that lie close together; use `lookupswitch`"))?;
        [low, high].into_iter().for_each(|key| code.put_u32(key as u32));
        (low..=high).for_each(|key| self.jump_to(*cases.get(&Some(key)).unwrap_or(&default), 4, code));
        Ok(())
    }

    fn fix_jumps(&mut self, code: &mut [u8]) -> Parsed<()> {
        for jump in std::mem::take(&mut self.jumps) {
            let (target, size) = (self.offset_of(jump.target)?, jump.bytes.len());
            let distance = target as i32 - jump.from as i32;
            if target == code.len() {
                return Err(SyntaxError::new(jump.target.span(), "no instruction follows this label"));
            } else if size == 2 && i16::try_from(distance).is_err() {
                return Err(SyntaxError::new(
                    jump.target.span(),
                    "this label is over 32 KiB away; only `goto_w` reaches it",
                ));
            }
            code[jump.bytes].copy_from_slice(&distance.to_be_bytes()[4 - size..]);
        }
        Ok(())
    }
}
