//! A whole class file, indexed but not decoded (JVMS 4.1).

use super::{Attribute, Attributes, Code, Cursor, Flags, Index, Pool, Version, code};
use crate::{Error, Result};

/// The first four bytes of every class file.
pub const MAGIC: [u8; 4] = [0xCA, 0xFE, 0xBA, 0xBE];

/// A class file that borrows its bytes and decodes on request. Names are modified UTF-8.
#[derive(Clone, Debug)]
pub struct ClassView<'a> {
    /// The whole file.
    pub bytes: &'a [u8],
    /// The format's version.
    pub version: Version,
    /// The constants.
    pub pool: Pool<'a>,
    /// The class's own flags. Those of a nested class's source are in `InnerClasses`.
    pub access: Flags,
    /// The internal name, such as `java/util/Map$Entry`.
    pub name: &'a [u8],
    /// The superclass's internal name; `None` for `Object` and for a module.
    pub super_name: Option<&'a [u8]>,
    /// Where the pool holds this class.
    pub this_class: Index,
    /// Where the pool holds the superclass.
    pub super_class: Index,
    /// Where the pool holds the direct superinterfaces.
    pub interfaces: Vec<Index>,
    /// The fields, in file order.
    pub fields: Vec<Member<'a>>,
    /// The methods, in file order.
    pub methods: Vec<Member<'a>>,
    /// The class's attributes.
    pub attributes: Attributes<'a>,
}

/// A field or a method.
#[derive(Clone, Copy, Debug)]
pub struct Member<'a> {
    /// Its flags.
    pub access: Flags,
    /// Its name.
    pub name: &'a [u8],
    /// Its descriptor, such as `(IJ)V`.
    pub descriptor: &'a [u8],
    /// Where the pool holds the name.
    pub name_index: Index,
    /// Where the pool holds the descriptor.
    pub descriptor_index: Index,
    /// Its attributes.
    pub attributes: Attributes<'a>,
}

impl<'a> ClassView<'a> {
    /// Indexes a class file. Versions newer than classweave knows are read as far as they keep the format.
    pub fn parse(bytes: &'a [u8]) -> Result<Self> {
        if !bytes.starts_with(&MAGIC) {
            return Err(Error::malformed("not a class file: it does not start with CAFEBABE"));
        }
        let mut cursor = Cursor::new(bytes);
        Self::read(&mut cursor).map_err(|error| error.at_byte(cursor.position()))
    }

    fn read(cursor: &mut Cursor<'a>) -> Result<Self> {
        let bytes = cursor.rest();
        cursor.take(MAGIC.len())?;
        let version = Version { minor: cursor.u16()?, major: cursor.u16()? };
        let pool = Pool::read(cursor)?;
        let access = Flags(cursor.u16()?);
        let (this_class, super_class) = (Index::read(cursor)?, Index::read(cursor)?);
        let name = pool.class_name(this_class)?;
        let super_name = super_class.some().map(|index| pool.class_name(index)).transpose()?;
        let interfaces = cursor.list(|cursor| {
            let index = Index::read(cursor)?;
            pool.class_name(index).map(|_| index)
        })?;
        let fields = cursor.list(|cursor| Member::read(cursor, &pool))?;
        let methods = cursor.list(|cursor| Member::read(cursor, &pool))?;
        let attributes = Attributes::read(cursor)?;
        cursor.finish("the class")?;
        Ok(Self {
            bytes,
            version,
            pool,
            access,
            name,
            super_name,
            this_class,
            super_class,
            interfaces,
            fields,
            methods,
            attributes,
        })
    }

    /// The internal names of the direct superinterfaces.
    pub fn interface_names(&self) -> impl Iterator<Item = &'a [u8]> {
        self.interfaces.iter().filter_map(|&index| self.pool.class_name(index).ok())
    }

    /// Whether this is an interface or an annotation type.
    pub fn is_interface(&self) -> bool {
        self.access.has(Flags::INTERFACE)
    }

    /// The data of the class's attribute called `name`.
    pub fn attribute(&self, name: &str) -> Option<&'a [u8]> {
        self.attributes.named(&self.pool, name)
    }

    /// The code of `method`; `None` if it is abstract or native.
    pub fn code(&self, method: &Member<'a>) -> Result<Option<Code<'a>>> {
        method.attributes.named(&self.pool, "Code").map(Code::parse).transpose()
    }

    /// The source line of the instruction at `offset` in `method`, if the class records it.
    pub fn source_line(&self, method: &Member<'a>, offset: u32) -> Option<u16> {
        self.line_rows(method)?
            .filter(|line| line.start.0 <= offset)
            .max_by_key(|line| line.start)
            .map(|line| line.number)
    }

    /// The source line of the first instruction of `method` that has one.
    pub(crate) fn first_line(&self, method: &Member<'a>) -> Option<u16> {
        self.line_rows(method)?.min_by_key(|line| line.start).map(|line| line.number)
    }

    fn line_rows(&self, method: &Member<'a>) -> Option<impl Iterator<Item = code::Line>> {
        let is_table =
            |attribute: &Attribute<'_>| self.pool.utf8(attribute.name).is_ok_and(|name| name == b"LineNumberTable");
        let tables = self.code(method).ok()??.attributes.filter(is_table);
        Some(tables.flat_map(|table| code::lines(table.data)).flatten())
    }

    /// The position in `methods` of the one with this name and descriptor.
    pub fn find_method(&self, name: &[u8], descriptor: &[u8]) -> Option<usize> {
        self.methods.iter().position(|method| method.name == name && method.descriptor == descriptor)
    }

    /// The position in `fields` of the one with this name and descriptor.
    pub fn find_field(&self, name: &[u8], descriptor: &[u8]) -> Option<usize> {
        self.fields.iter().position(|field| field.name == name && field.descriptor == descriptor)
    }
}

impl<'a> Member<'a> {
    #[inline]
    fn read(cursor: &mut Cursor<'a>, pool: &Pool<'a>) -> Result<Self> {
        let access = Flags(cursor.u16()?);
        let (name_index, descriptor_index) = (Index::read(cursor)?, Index::read(cursor)?);
        let (name, descriptor) = (pool.utf8(name_index)?, pool.utf8(descriptor_index)?);
        Ok(Self { access, name, descriptor, name_index, descriptor_index, attributes: Attributes::read(cursor)? })
    }

    /// Whether this is a constructor.
    pub fn is_constructor(&self) -> bool {
        self.name == b"<init>"
    }

    /// Whether this is the static initialiser.
    pub fn is_static_initializer(&self) -> bool {
        self.name == b"<clinit>"
    }

    /// Whether there is no receiver. Before Java 7 a static initialiser need not say so (JVMS 2.9.2).
    pub fn is_static(&self) -> bool {
        self.access.has(Flags::STATIC) || self.is_static_initializer()
    }

    /// Whether this method has code.
    pub fn has_code(&self) -> bool {
        !self.access.has(Flags::ABSTRACT | Flags::NATIVE)
    }
}

/// The package of an internal name, with slashes; empty for the unnamed package.
pub fn package_of(internal_name: &[u8]) -> &[u8] {
    &internal_name[..internal_name.iter().rposition(|&byte| byte == b'/').unwrap_or(0)]
}
