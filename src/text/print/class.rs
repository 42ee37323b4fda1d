//! Prints a class: its header, its attributes, its members and, in an exact listing, its pool.

use std::fmt;

use super::{Printer, Style};
use crate::classfile::{ClassView, Flags, Index, Member, VerificationType};
use crate::code::{MethodHead, PoolBuilder, initial_locals};
use crate::text::grammar::attributes::{Place, TRAILING};
use crate::text::grammar::constants::{CLASS, DECLARED_FIELD, DECLARED_METHOD, OWNER, POOL_BOOTSTRAP, POOL_ENTRY};
use crate::text::grammar::flags;

/// The text of a class, in parts.
pub struct Listing<'a> {
    pub name: &'a [u8],
    /// The header, and the attributes that come before the members.
    pub head: String,
    pub fields: Vec<Section<'a>>,
    pub methods: Vec<Section<'a>>,
    /// The remaining attributes, and the pool.
    pub tail: String,
}

pub struct Section<'a> {
    pub member: &'a Member<'a>,
    pub text: String,
}

impl<'a> Listing<'a> {
    pub(crate) fn of(class: &'a ClassView<'a>, style: Style) -> Self {
        let mut pool = PoolBuilder::extending(&class.pool);
        let locals =
            Vec::from_iter(class.methods.iter().map(|method| locals_on_entry(class, method, style, &mut pool)));
        let mut printer = Printer::new(class, &pool, style);
        let listing = printer.class(class, &locals);
        // Text that holds pool indexes means nothing without that very pool.
        if style == Style::Readable && printer.needs_pool { Self::of(class, Style::Exact) } else { listing }
    }

    /// Keeps only the header line, and the fields and methods whose positions are wanted.
    pub(crate) fn retain(&mut self, is_field_wanted: impl Fn(usize) -> bool, is_method_wanted: impl Fn(usize) -> bool) {
        self.head.truncate(self.head.find('\n').map_or(0, |end| end + 1));
        self.tail.clear();
        let (mut fields, mut methods) = (0.., 0..);
        self.fields.retain(|_| fields.next().is_some_and(&is_field_wanted));
        self.methods.retain(|_| methods.next().is_some_and(&is_method_wanted));
    }
}

impl fmt::Display for Listing<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let fields: String = self.fields.iter().map(|field| &*field.text).collect();
        let methods = self.methods.iter().map(|method| &method.text);
        let paragraphs = [&fields].into_iter().chain(methods).chain([&self.tail]).filter(|text| !text.is_empty());
        f.write_str(&self.head)?;
        for (position, paragraph) in paragraphs.enumerate() {
            let follows_header = position == 0 && self.head.ends_with("{\n");
            write!(f, "{}{paragraph}", if follows_header { "" } else { "\n" })?;
        }
        f.write_str("}\n")
    }
}

type Locals = Option<Vec<VerificationType>>;

fn locals_on_entry(class: &ClassView<'_>, method: &Member<'_>, style: Style, pool: &mut PoolBuilder<'_>) -> Locals {
    let code = class.code(method).ok().flatten().filter(|_| style != Style::Exact)?;
    code.attributes.named(&class.pool, "StackMapTable")?;
    let head = MethodHead {
        class: class.this_class,
        descriptor: method.descriptor_index,
        is_static: method.is_static(),
        calls_super: method.is_constructor() && class.super_name.is_some(),
        has_frames: true,
    };
    let mut locals = Vec::new();
    initial_locals(&head, pool, &mut locals).ok().map(|()| locals)
}

impl<'p> Printer<'p> {
    fn class<'a>(&mut self, class: &'a ClassView<'a>, locals: &'p [Locals]) -> Listing<'a> {
        let (trailing, leading): (Vec<_>, _) = self.plan(class.attributes, Place::CLASS).into_iter().partition(|it| {
            self.style == Style::Exact || it.directive.is_some_and(|directive| TRAILING.contains(&directive.name))
        });
        self.header();
        leading.into_iter().for_each(|planned| self.attribute(planned));
        let head = self.out.take();
        let fields = class.fields.iter().map(|field| self.member(field, Place::FIELD)).collect();
        let methods = class.methods.iter().zip(locals).map(|(method, locals)| {
            self.initial_locals = locals.as_deref();
            self.member(method, Place::METHOD)
        });
        let methods = methods.collect();
        trailing.into_iter().for_each(|planned| self.attribute(planned));
        if self.style == Style::Exact {
            self.pool_block();
        }
        Listing { name: class.name, head, fields, methods, tail: self.out.take() }
    }

    fn header(&mut self) {
        let class = self.class;
        let (keyword, implied) = flags::CLASS_KINDS[usize::from(class.access.has(Flags::INTERFACE))];
        self.flags(flags::CLASS, class.access, implied);
        self.out.word(keyword);
        self.reference(&OWNER, class.this_class);
        let before = self.out.checkpoint();
        self.out.word("extends");
        if class.super_class == Index::NONE {
            self.out.word("none");
        } else {
            self.reference(&CLASS, class.super_class);
        }
        if self.out.since(before) == " extends Object" {
            self.out.roll_back(before);
        }
        for (position, &interface) in class.interfaces.iter().enumerate() {
            self.out.word(if position == 0 { "implements" } else { "," });
            self.reference(&CLASS, interface);
        }
        self.out.open();
        self.out.line("version");
        match (class.version.major, class.version.minor) {
            (major, 0) => self.out.number(major),
            (major, minor) => self.out.word(&format!("{major}.{minor}")),
        }
    }

    fn member<'a>(&mut self, member: &'a Member<'a>, place: Place) -> Section<'a> {
        let (names, keyword, shape) = match place {
            Place::FIELD => (flags::FIELD, "field", &DECLARED_FIELD),
            _ => (flags::METHOD, "method", &DECLARED_METHOD),
        };
        self.out.line("");
        self.flags(names, member.access, Flags::NONE);
        self.out.word(keyword);
        self.whole(shape, [member.name_index.0, member.descriptor_index.0].map(u16::to_be_bytes).as_flattened());
        self.attribute_block(member.attributes, place);
        Section { member, text: self.out.take() }
    }

    fn pool_block(&mut self) {
        self.out.line("pool");
        self.out.open();
        let mut entry = Vec::new();
        for (Index(index), constant) in self.class.pool.iter() {
            entry.clear();
            constant.write(&mut entry);
            self.out.line(&format!("#{index} ="));
            self.whole(&POOL_ENTRY, &entry);
        }
        for (row, _) in self.bootstraps.take().unwrap_or_default() {
            self.out.line("bootstrap");
            self.whole(&POOL_BOOTSTRAP, row);
        }
        self.out.close();
    }
}
