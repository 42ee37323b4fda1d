//! Walks a shape from its words to its bytes.

use crate::error::{Parsed, SyntaxError, did_you_mean};
use std::ops::RangeInclusive;

use super::{Jump, Parser, Rows, put, shortened};
use crate::classfile::{Flags, Put};
use crate::text::grammar::attributes::{ELEMENT_VALUES, Place};
use crate::text::grammar::constants::{BOOTSTRAP_HANDLE, LOADABLE};
use crate::text::grammar::{Brackets, MAX_NESTING, Syntax, Variant, flags};
use crate::text::lexer::Token;
use crate::text::literal::{Literal, integer, unquote};
use crate::text::names::Spelling;

impl<'t> Parser<'t> {
    pub(super) fn shape(&mut self, shape: &Syntax, out: &mut Vec<u8>) -> Parsed<()> {
        let start = self.token.at;
        match *shape {
            Syntax::Word(word) => self.expect(word)?,
            Syntax::Zero(size) => put(out, size, 0),
            Syntax::Unsigned(size) | Syntax::Bits(size) => {
                put(out, size, self.number(0..=(1 << (8 * size)) - 1)? as u64)
            }
            Syntax::Signed(size) => put(out, size, self.signed(size)? as u64),
            Syntax::Literal(kind) => {
                put(out, kind.size(), kind.read(self.token.text).ok_or_else(|| self.expected(kind.describe()))?);
                self.next();
            }
            Syntax::Flags(names) => out.put_u16(self.flags(names).0.0),
            Syntax::Utf8(spelling) => {
                let text = self.spelled(spelling)?;
                let too_long = |_| self.mistake_since(start, "a name or string can be at most 65,535 bytes long");
                out.put_u16(text.len().try_into().map_err(too_long)?);
                out.extend(text);
            }
            Syntax::Rest => out.extend(self.quoted()?),
            Syntax::Index => out.put_u16(self.index()?),
            Syntax::Pooled(variants) => {
                let mut entry = Vec::new();
                self.choice(variants, &mut entry)?;
                out.put_u16(self.intern(entry, start)?);
            }
            Syntax::Ref(_) if self.token.text.starts_with('#') => out.put_u16(self.index()?),
            Syntax::Ref(pooled) => self.shape(pooled, out)?,
            Syntax::Optional(keyword, pooled) if self.eat(keyword) => self.shape(&Syntax::Ref(pooled), out)?,
            Syntax::Optional(..) => out.put_u16(0),
            Syntax::Bootstrapped(name_and_type) => self.nested(|parser| parser.bootstrapped(name_and_type, out))?,
            Syntax::Label => out.put_u16(self.label()?),
            Syntax::Span => self.span(out)?,
            Syntax::Jump(size) => self.jump(size, out)?,
            Syntax::Sequence(parts) => parts.iter().try_for_each(|part| self.shape(part, out))?,
            Syntax::List(size, ref brackets, item) => self.list(brackets, item)?.write(size, start, out)?,
            Syntax::Choice(variants) => self.choice(variants, out)?,
            Syntax::ElementValue => self.nested(|parser| parser.choice(ELEMENT_VALUES, out))?,
            Syntax::Block(tables) => self.tables(tables)?.iter().try_for_each(|rows| rows.write(2, start, out))?,
            Syntax::Attributes => self.attribute_block(Place::COMPONENT, out)?,
        }
        Ok(())
    }

    pub(super) fn number(&mut self, range: RangeInclusive<i128>) -> Parsed<i128> {
        let number = integer(self.token.text).filter(|number| range.contains(number));
        let number =
            number.ok_or_else(|| self.expected(&format!("a number from {} to {}", range.start(), range.end())))?;
        self.next();
        Ok(number)
    }

    pub(super) fn signed(&mut self, size: usize) -> Parsed<i128> {
        let end = 1 << (8 * size - 1);
        self.number(-end..=end - 1)
    }

    fn index(&mut self) -> Parsed<u16> {
        if !self.is_exact {
            return Err(SyntaxError::new(self.token.span(), "an index needs a `pool` block; write out the constant"));
        }
        let index = self.token.text.strip_prefix('#').and_then(|digits| digits.parse().ok());
        index.ok_or_else(|| self.expected("an index, such as #12")).inspect(|_| _ = self.next())
    }

    /// The flags that are set, and those that are cleared with `!`.
    pub(super) fn flags(&mut self, names: flags::Names) -> (Flags, Flags) {
        let (mut set, mut cleared) = (Flags::NONE, Flags::NONE);
        loop {
            let (word, flags) =
                self.token.text.strip_prefix('!').map_or((self.token.text, &mut set), |it| (it, &mut cleared));
            let named = names.iter().find(|(name, _)| *name == word).map(|&(_, flag)| flag);
            let bits = || u16::from_str_radix(word.strip_prefix("0x")?, 16).ok().map(Flags);
            let Some(flag) = named.or_else(bits) else { return (set.without(cleared), cleared) };
            *flags = flags.with(flag);
            self.next();
        }
    }

    pub(super) fn quoted(&mut self) -> Parsed<Vec<u8>> {
        if !self.token.is_quoted() {
            return Err(self.expected("a quoted string"));
        }
        let token = self.next();
        unquote(token.text).map_err(|cause| SyntaxError::new(token.span(), cause))
    }

    fn spelled(&mut self, spelling: Spelling) -> Parsed<Vec<u8>> {
        if self.token.is_quoted() {
            return self.quoted();
        }
        if spelling == Spelling::MethodType && self.eat("(") {
            let mut descriptor = vec![b'('];
            self.items(")", |parser| parser.spelled(Spelling::Type).map(|parameter| descriptor.extend(parameter)))?;
            descriptor.push(b')');
            descriptor.extend(if self.eat(":") { self.spelled(Spelling::Type)? } else { vec![b'V'] });
            return Ok(descriptor);
        }
        let help = self.token.text.contains(';').then(|| "a descriptor goes in quotes, and no line ends in `;`".into());
        let text = spelling.read(self.token.text).ok_or_else(|| self.expected(spelling.describe()).help(help))?;
        self.next();
        Ok(text)
    }

    pub(super) fn choice(&mut self, variants: &[Variant], out: &mut Vec<u8>) -> Parsed<()> {
        let Variant(tag, _, shape) = self.variant(variants)?;
        out.push(*tag);
        self.shape(shape, out)
    }

    fn variant<'v>(&mut self, variants: &'v [Variant]) -> Parsed<&'v Variant> {
        if let Some(named) = variants.iter().find(|variant| self.eat(variant.1)) {
            return Ok(named);
        }
        let mut bare = variants.iter().filter(|variant| variant.1.is_empty());
        let bare_count = bare.clone().count();
        bare.find(|variant| bare_count == 1 || can_start(&variant.2, self.token)).ok_or_else(|| {
            let keywords = Vec::from_iter(variants.iter().map(|variant| variant.1).filter(|word| !word.is_empty()));
            let what =
                format!("{}one of `{}`", if bare_count > 0 { "a literal or " } else { "" }, keywords.join("`, `"));
            self.unknown(&what, keywords)
        })
    }

    fn list(&mut self, brackets: &Brackets, item: &Syntax) -> Parsed<Rows> {
        let ((keyword, open, close), mut rows) = (brackets.words(), Rows::default());
        let is_stated = if keyword.is_empty() { self.token.text == open } else { self.eat(keyword) };
        if is_stated || !brackets.are_optional() {
            self.expect(open)?;
            self.items(close, |parser| parser.shape(item, rows.add()))?;
        }
        Ok(rows)
    }

    fn tables(&mut self, tables: &[(&str, Syntax)]) -> Parsed<Vec<Rows>> {
        let (mut gathered, keywords) =
            (vec![Rows::default(); tables.len()], Vec::from_iter(tables.iter().map(|it| it.0)));
        self.block(|parser| {
            let table = keywords.iter().position(|keyword| parser.eat(keyword));
            let table =
                table.ok_or_else(|| parser.unknown(&format!("`{}`", keywords.join("` or `")), keywords.clone()))?;
            parser.shape(&tables[table].1, gathered[table].add())
        })?;
        Ok(gathered)
    }

    fn bootstrapped(&mut self, name_and_type: &Syntax, out: &mut Vec<u8>) -> Parsed<()> {
        let (start, mut rest, mut row, mut arguments) = (self.token.at, Vec::new(), Vec::new(), Rows::default());
        self.shape(name_and_type, &mut rest)?;
        self.block(|parser| match row.is_empty() {
            true => parser.shape(&BOOTSTRAP_HANDLE, &mut row),
            false => parser.shape(&LOADABLE, arguments.add()),
        })?;
        if row.is_empty() {
            return Err(self.mistake_since(start, "the block must start with the bootstrap method"));
        }
        arguments.write(2, start, &mut row)?;
        let position = self.pool.bootstraps.find_or_push(row);
        out.put_u16(position.ok_or_else(|| self.mistake_since(start, "there are too many bootstrap methods"))?);
        out.extend(rest);
        Ok(())
    }

    fn nested(&mut self, parse: impl FnOnce(&mut Self) -> Parsed<()>) -> Parsed<()> {
        if self.nesting == MAX_NESTING {
            return Err(SyntaxError::new(self.token.span(), format!("values may nest at most {MAX_NESTING} deep")));
        }
        self.nesting += 1;
        let parsed = parse(self);
        self.nesting -= 1;
        parsed
    }

    pub(super) fn label_token(&mut self) -> Parsed<Token<'t>> {
        if self.token.is_word() { Ok(self.next()) } else { Err(self.expected("a label")) }
    }

    pub(super) fn offset_of(&self, label: Token<'_>) -> Parsed<usize> {
        self.labels.get(label.text).copied().ok_or_else(|| {
            SyntaxError::new(label.span(), format!("there is no label `{}` in this method", shortened(label.text)))
                .help(did_you_mean(label.text, self.labels.keys().copied()))
        })
    }

    fn label(&mut self) -> Parsed<u16> {
        let label = self.label_token()?;
        Ok(self.offset_of(label)? as u16)
    }

    fn span(&mut self, out: &mut Vec<u8>) -> Parsed<()> {
        let (start, from) = (self.token.at, self.label()?);
        self.expect("to")?;
        let length = self.label()?.checked_sub(from);
        out.put_u16(from);
        out.put_u16(length.ok_or_else(|| self.mistake_since(start, "this range ends before it starts"))?);
        Ok(())
    }

    /// `code` holds the instructions so far.
    fn jump(&mut self, size: usize, code: &mut Vec<u8>) -> Parsed<()> {
        let target = self.label_token()?;
        self.jump_to(target, size, code);
        Ok(())
    }

    pub(super) fn jump_to(&mut self, target: Token<'t>, size: usize, code: &mut Vec<u8>) {
        self.jumps.push(Jump { target, from: self.here, bytes: code.len()..code.len() + size });
        put(code, size, 0);
    }
}

fn can_start(shape: &Syntax, token: Token<'_>) -> bool {
    match *shape {
        Syntax::Literal(kind) => Literal::of(token.text) == Some(kind),
        Syntax::Utf8(_) => token.is_quoted(),
        Syntax::Pooled(variants) => variants.iter().any(|variant| can_start(&variant.2, token)),
        Syntax::List(..) => token.text == "[",
        _ => false,
    }
}
