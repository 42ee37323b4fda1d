//! Every place outside the constant pool where a class file holds a pool index (JVMS 4.1, 4.7).

use super::annotation::{MAX_NESTING, TypeAnnotation};
use super::{Attribute, Attributes, ClassView, Code, Constant, Constants, Cursor, Index, Instruction};
use crate::{Error, Result};

/// What a constant is used as.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    /// Any constant that is not text, and text that names no class.
    Plain,
    Descriptor,
    Signature,
    /// The descriptor of an annotation's own type.
    AnnotationType,
    /// The source name of the nested class at this index.
    SimpleName(Index),
    /// A string in one of kotlinc's annotations, which may be a descriptor or a class's name.
    KotlinText,
    /// Two bytes of an unknown attribute, which may or may not be an index.
    Possible,
    /// The text of a string constant, or a string in an annotation.
    Literal,
    ClassName,
    /// The name of a method. In the constant pool it is `Plain`, since one entry does not tell a method from a field.
    MethodName,
    PackageName,
}

/// The declaration that a reference is part of.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Holder {
    Class,
    Field(usize),
    Method(usize),
}

#[derive(Clone, Copy, Debug)]
pub struct Reference<'a> {
    pub index: Index,
    pub usage: Usage,
    pub holder: Holder,
    /// The name of the innermost attribute that it is in; empty if it is in none.
    pub attribute: &'a [u8],
    /// Where the file holds it; for an operand or a class that is caught, where the instruction or the handler starts.
    pub at: usize,
}

/// One item of an attribute's layout.
enum LayoutItem {
    Skip(usize),
    One(Usage),
    /// A two-byte count of rows.
    List(&'static [LayoutItem]),
    /// A one-byte count of rows.
    ShortList(&'static [LayoutItem]),
    InnerClass,
    Annotation,
    TypeAnnotation,
    Value,
    Frame,
    Attributes,
    ScalaInlineInfo,
}

use LayoutItem::{List, One, ShortList, Skip};

const PLAIN: LayoutItem = One(Usage::Plain);
const PLAINS: LayoutItem = List(&[PLAIN]);

/// `BootstrapMethods` is left out: a row is used only through the constants that name it.
fn layout(name: &[u8], is_nested: bool) -> Option<&'static [LayoutItem]> {
    Some(match name {
        b"Synthetic" | b"Deprecated" | b"SourceDebugExtension" | b"LineNumberTable" | b"BootstrapMethods" => &[],
        b"CharacterRangeTable" | b"ModuleResolution" | b"Scala" | b"ScalaSig" | b"TASTY" => &[],
        b"ScalaInlineInfo" => &[LayoutItem::ScalaInlineInfo],
        _ if name.starts_with(b"classweave:") => &[],
        b"ConstantValue" | b"SourceFile" | b"NestHost" | b"ModuleMainClass" | b"ModuleTarget" => &[PLAIN],
        b"Exceptions" | b"NestMembers" | b"PermittedSubclasses" | b"ModulePackages" => &[PLAINS],
        b"EnclosingMethod" => &[PLAIN, PLAIN],
        b"Signature" => &[One(Usage::Signature)],
        b"InnerClasses" => &[List(&[LayoutItem::InnerClass])],
        b"MethodParameters" => &[ShortList(&[PLAIN, Skip(2)])],
        b"LocalVariableTable" => &[List(&[Skip(4), PLAIN, One(Usage::Descriptor), Skip(2)])],
        b"LocalVariableTypeTable" => &[List(&[Skip(4), PLAIN, One(Usage::Signature), Skip(2)])],
        b"StackMapTable" => &[List(&[LayoutItem::Frame])],
        b"RuntimeVisibleAnnotations" | b"RuntimeInvisibleAnnotations" => &[List(&[LayoutItem::Annotation])],
        b"RuntimeVisibleParameterAnnotations" | b"RuntimeInvisibleParameterAnnotations" => {
            &[ShortList(&[List(&[LayoutItem::Annotation])])]
        }
        b"RuntimeVisibleTypeAnnotations" | b"RuntimeInvisibleTypeAnnotations" => &[List(&[LayoutItem::TypeAnnotation])],
        b"AnnotationDefault" => &[LayoutItem::Value],
        b"Record" if !is_nested => &[List(&[PLAIN, One(Usage::Descriptor), LayoutItem::Attributes])],
        b"Module" => {
            const OFFERS: LayoutItem = List(&[PLAIN, Skip(2), PLAINS]);
            &[PLAIN, Skip(2), PLAIN, List(&[PLAIN, Skip(2), PLAIN]), OFFERS, OFFERS, PLAINS, List(&[PLAIN, PLAINS])]
        }
        _ => return None,
    })
}

impl<'a> ClassView<'a> {
    /// Where the constant pool ends in the file.
    pub(crate) fn pool_end(&self) -> usize {
        10 + self.pool.bytes().len()
    }

    /// Where in the file this part of it starts.
    pub(crate) fn offset_of(&self, part: &[u8]) -> usize {
        part.as_ptr().addr() - self.bytes.as_ptr().addr()
    }

    /// Every reference, in file order. An attribute that is unknown or damaged gives `Usage::Possible` ones.
    pub(crate) fn references(&self) -> Result<Vec<Reference<'a>>> {
        let mut walk = ReferenceWalk { class: self, holder: Holder::Class, attribute: b"", found: Vec::new() };
        let cursor = &mut Cursor::new(&self.bytes[self.pool_end()..]);
        walk.parts(cursor, &[Skip(2), PLAIN, PLAIN, PLAINS])?;
        for (holder, name) in [(Holder::Field as fn(_) -> _, Usage::Plain), (Holder::Method, Usage::MethodName)] {
            for position in 0..cursor.u16()? {
                walk.holder = holder(position.into());
                walk.parts(cursor, &[Skip(2), One(name), One(Usage::Descriptor), LayoutItem::Attributes])?;
            }
        }
        walk.holder = Holder::Class;
        walk.parts(cursor, &[LayoutItem::Attributes])?;
        Ok(walk.found)
    }
}

struct ReferenceWalk<'c, 'a> {
    class: &'c ClassView<'a>,
    holder: Holder,
    attribute: &'a [u8],
    found: Vec<Reference<'a>>,
}

impl<'a> ReferenceWalk<'_, 'a> {
    /// `place` is the part of the file that starts with the reference.
    fn add(&mut self, index: Index, usage: Usage, place: &[u8]) {
        if index != Index::NONE {
            let at = self.class.offset_of(place);
            self.found.push(Reference { index, usage, holder: self.holder, attribute: self.attribute, at });
        }
    }

    fn one(&mut self, cursor: &mut Cursor<'a>, usage: Usage) -> Result<Index> {
        let (place, index) = (cursor.rest(), Index::read(cursor)?);
        self.add(index, usage, place);
        Ok(index)
    }

    fn parts(&mut self, cursor: &mut Cursor<'a>, parts: &[LayoutItem]) -> Result<()> {
        parts.iter().try_for_each(|part| match *part {
            Skip(length) => cursor.take(length).map(drop),
            One(usage) => self.one(cursor, usage).map(drop),
            List(row) => (0..cursor.u16()?).try_for_each(|_| self.parts(cursor, row)),
            ShortList(row) => (0..cursor.u8()?).try_for_each(|_| self.parts(cursor, row)),
            LayoutItem::InnerClass => {
                let class = self.one(cursor, Usage::Plain)?;
                self.parts(cursor, &[PLAIN, One(Usage::SimpleName(class)), Skip(2)])
            }
            LayoutItem::Annotation => self.annotation(cursor, 0),
            LayoutItem::TypeAnnotation => {
                self.annotation(&mut Cursor::new(TypeAnnotation::read(cursor)?.annotation), 0)
            }
            LayoutItem::Value => self.value(cursor, Usage::Plain, 0),
            LayoutItem::Frame => self.frame(cursor),
            LayoutItem::Attributes => Attributes::read(cursor)?.try_for_each(|attribute| self.attribute(attribute)),
            LayoutItem::ScalaInlineInfo => self.scala_inline_info(cursor),
        })
    }

    /// As `InlineInfoAttribute` of the Scala 2 compiler writes it.
    fn scala_inline_info(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        const HAS_SELF_TYPE: u8 = 1 << 1;
        const HAS_ABSTRACT_METHOD: u8 = 1 << 2;
        let (version, flags) = (cursor.u8()?, cursor.u8()?);
        if version != 1 {
            return Err(Error::malformed(format!("ScalaInlineInfo has the version {version}")));
        }
        if flags & HAS_SELF_TYPE != 0 {
            self.one(cursor, Usage::ClassName)?;
        }
        if flags & HAS_ABSTRACT_METHOD != 0 {
            self.parts(cursor, &[One(Usage::MethodName), One(Usage::Descriptor)])?;
        }
        self.parts(cursor, &[List(&[One(Usage::MethodName), One(Usage::Descriptor), Skip(1)])])
    }

    fn attribute(&mut self, Attribute { name, data }: Attribute<'a>) -> Result<()> {
        let outer = std::mem::replace(&mut self.attribute, self.class.pool.utf8(name)?);
        // The name and the length stand before the data.
        self.add(name, Usage::Plain, &self.class.bytes[self.class.offset_of(data) - 6..]);
        let before = self.found.len();
        if self.attribute == b"Code" && outer.is_empty() && matches!(self.holder, Holder::Method(_)) {
            self.code(&Code::parse(data)?)?;
        } else if layout(self.attribute, !outer.is_empty())
            .is_none_or(|parts| self.parts(&mut Cursor::new(data), parts).is_err())
        {
            self.found.truncate(before);
            for pair in data.windows(2) {
                let index = Index(u16::from_be_bytes([pair[0], pair[1]]));
                if self.class.pool.entry(index).is_some() {
                    self.add(index, Usage::Possible, pair);
                }
            }
        }
        self.attribute = outer;
        Ok(())
    }

    fn code(&mut self, code: &Code<'a>) -> Result<()> {
        for decoded in code.instructions() {
            if let (
                at,
                Instruction::Constant(index)
                | Instruction::WideConstant(index)
                | Instruction::Field(_, index)
                | Instruction::Invoke(_, index)
                | Instruction::InvokeInterface(index, _)
                | Instruction::InvokeDynamic(index)
                | Instruction::Type(_, index)
                | Instruction::MultiNewArray(index, _),
            ) = decoded?
            {
                self.add(index, Usage::Plain, &code.bytes[at.0 as usize..]);
            }
        }
        for handler in code.handlers() {
            let place = code.bytes.get(handler.target.0 as usize..).unwrap_or(code.bytes);
            self.add(handler.class.unwrap_or_default(), Usage::Plain, place);
        }
        { code.attributes }.try_for_each(|attribute| self.attribute(attribute))
    }

    /// JVMS 4.7.4.
    fn frame(&mut self, cursor: &mut Cursor<'a>) -> Result<()> {
        let tag = cursor.u8()?;
        cursor.take(if tag < 128 { 0 } else { 2 })?;
        let mut types = |cursor: &mut Cursor<'a>, count: u16| {
            (0..count).try_for_each(|_| match cursor.u8()? {
                7 => self.parts(cursor, &[PLAIN]),
                8 => self.parts(cursor, &[Skip(2)]),
                _ => Ok(()),
            })
        };
        match tag {
            64..=127 | 247 => types(cursor, 1),
            252..=254 => types(cursor, u16::from(tag) - 251),
            255 => (0..2).try_for_each(|_| cursor.u16().and_then(|count| types(cursor, count))),
            _ => Ok(()),
        }
    }

    fn annotation(&mut self, cursor: &mut Cursor<'a>, depth: usize) -> Result<()> {
        let descriptor = self.one(cursor, Usage::AnnotationType)?;
        let texts = match self.class.pool.utf8(descriptor)? {
            b"Lkotlin/Metadata;" | KOTLIN_DEBUG_METADATA => Usage::KotlinText,
            _ => Usage::Literal,
        };
        (0..cursor.u16()?).try_for_each(|_| {
            self.one(cursor, Usage::Plain)?;
            self.value(cursor, texts, depth + 1)
        })
    }

    fn value(&mut self, cursor: &mut Cursor<'a>, texts: Usage, depth: usize) -> Result<()> {
        if depth > MAX_NESTING {
            return Err(Error::limit(format!("annotation values nest more than {MAX_NESTING} deep")));
        }
        match cursor.u8()? {
            b's' => self.parts(cursor, &[One(texts)]),
            b'e' => self.parts(cursor, &[One(Usage::Descriptor), PLAIN]),
            b'c' => self.parts(cursor, &[One(Usage::Descriptor)]),
            b'@' => self.annotation(cursor, depth),
            b'[' => (0..cursor.u16()?).try_for_each(|_| self.value(cursor, texts, depth + 1)),
            _ => self.parts(cursor, &[PLAIN]),
        }
    }
}

/// The annotation in which a coroutine keeps its class, file, lines and variable names.
pub const KOTLIN_DEBUG_METADATA: &[u8] = b"Lkotlin/coroutines/jvm/internal/DebugMetadata;";

impl Constant<'_> {
    /// The indexes in this entry, each with its usage.
    pub(crate) fn operands(&mut self) -> impl Iterator<Item = (&mut Index, Usage)> {
        let (first, second) = match self {
            Self::Class(name) => (None, Some((name, Usage::ClassName))),
            Self::String(text) => (None, Some((text, Usage::Literal))),
            Self::Package(name) => (None, Some((name, Usage::PackageName))),
            Self::MethodType(descriptor) => (None, Some((descriptor, Usage::Descriptor))),
            Self::NameAndType { name, descriptor } => (Some(name), Some((descriptor, Usage::Descriptor))),
            Self::Field { class, name_and_type }
            | Self::Method { class, name_and_type }
            | Self::InterfaceMethod { class, name_and_type } => (Some(class), Some((name_and_type, Usage::Plain))),
            Self::Module(only)
            | Self::MethodHandle { member: only, .. }
            | Self::Dynamic { name_and_type: only, .. }
            | Self::InvokeDynamic { name_and_type: only, .. } => (Some(only), None),
            Self::Utf8(_) | Self::Integer(_) | Self::Float(_) | Self::Long(_) | Self::Double(_) => (None, None),
        };
        first.map(|index| (index, Usage::Plain)).into_iter().chain(second)
    }
}
