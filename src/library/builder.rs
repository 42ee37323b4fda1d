//! Making a class or interface from nothing.

use super::CodeBuilder;
use crate::classfile::{Constant, Constants, Flags, Kind, MemberRef, Version, mutf8, op};
use crate::code::Local;
use crate::edit::{ClassEdit, MemberEdit};
use crate::jvm::Lookup;
use crate::verify::verify_class;
use crate::weave::describe_target;
use crate::{Error, Result};

/// The value of a constant field.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Value<'s> {
    Boolean(bool),
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    String(&'s str),
}

/// Builds a public class or interface. Names are internal names, such as `app/Main`. The first mistake is kept, and
/// [`build`](Self::build) returns it.
///
/// ```
/// use classweave::{ClassBuilder, ClassPath, ClassView, Flags, Kind, Version, op};
///
/// let class_path = ClassPath::default();
/// let hierarchy = class_path.hierarchy(&[]);
/// let bytes = ClassBuilder::class(Version::JAVA_8, "app/Numbers", "java/lang/Object", &hierarchy.lookup())
///     .method(Flags::PUBLIC | Flags::STATIC, "abs", "(I)I", |code| {
///         let (number, done) = (code.parameter(0), code.new_label());
///         code.load(number).op(op::DUP).jump(op::IFGE, done);
///         code.op(op::INEG).place(done).return_value(Kind::Int);
///     })
///     .build()?;
/// assert_eq!(ClassView::parse(&bytes)?.methods[0].name, b"abs");
/// # Ok::<(), classweave::Error>(())
/// ```
#[must_use]
pub struct ClassBuilder<'l> {
    edit: ClassEdit<'static>,
    lookup: &'l Lookup<'l>,
    mistake: Option<Error>,
}

impl<'l> ClassBuilder<'l> {
    /// Starts a class. `lookup` answers for other classes, when frames are computed and when the class is verified.
    pub fn class(version: Version, name: &str, super_name: &str, lookup: &'l Lookup<'l>) -> Self {
        let access = Flags::PUBLIC | Flags::SUPER;
        Self {
            edit: ClassEdit::new(version, access, &mutf8::encode(name), &mutf8::encode(super_name)),
            lookup,
            mistake: None,
        }
    }

    /// Starts an interface.
    pub fn interface(version: Version, name: &str, lookup: &'l Lookup<'l>) -> Self {
        Self::class(version, name, "java/lang/Object", lookup)
            .access(Flags::PUBLIC | Flags::INTERFACE | Flags::ABSTRACT)
    }

    /// Replaces the class's flags.
    pub fn access(mut self, access: Flags) -> Self {
        self.edit.access = access;
        self
    }

    /// Adds an interface that the class implements, or that the interface extends.
    pub fn implements(mut self, interface: &str) -> Self {
        self.edit.interfaces.push(self.edit.pool.add_class(&mutf8::encode(interface)));
        self
    }

    /// Adds a field.
    pub fn field(mut self, access: Flags, name: &str, descriptor: &str) -> Self {
        let field = self.member(access, name, descriptor);
        self.edit.fields.push(field);
        self
    }

    /// Adds a `public static final` field with this value.
    pub fn constant(mut self, name: &str, value: Value<'_>) -> Self {
        let pool = &mut self.edit.pool;
        let (descriptor, value) = match value {
            Value::Boolean(value) => ("Z", pool.add(Constant::Integer(value.into()))),
            Value::Int(value) => ("I", pool.add(Constant::Integer(value))),
            Value::Long(value) => ("J", pool.add(Constant::Long(value))),
            Value::Float(value) => ("F", pool.add(Constant::Float(value.to_bits()))),
            Value::Double(value) => ("D", pool.add(Constant::Double(value.to_bits()))),
            Value::String(value) => ("Ljava/lang/String;", pool.add_string(&mutf8::encode(value))),
        };
        let mut field = self.member(Flags::PUBLIC | Flags::STATIC | Flags::FINAL, name, descriptor);
        field.attributes.set(&mut self.edit.pool, "ConstantValue", value.0.to_be_bytes().into());
        self.edit.fields.push(field);
        self
    }

    /// Adds a `public abstract` method.
    pub fn abstract_method(mut self, name: &str, descriptor: &str) -> Self {
        let method = self.member(Flags::PUBLIC | Flags::ABSTRACT, name, descriptor);
        self.edit.methods.push(method);
        self
    }

    /// Adds a method whose code `write` writes.
    pub fn method(
        mut self,
        access: Flags,
        name: &str,
        descriptor: &str,
        write: impl FnOnce(&mut CodeBuilder<'_, 'static>),
    ) -> Self {
        let added = self.edit.add_method(access, name, descriptor, self.lookup, write);
        self.mistake = self.mistake.or(added.err());
        self
    }

    /// Adds a public constructor that takes nothing and calls the superclass's.
    pub fn default_constructor(self) -> Self {
        let owner = &self.edit.pool.class_name(self.edit.super_class).unwrap_or_default().to_vec();
        self.method(Flags::PUBLIC, "<init>", "()V", |code| {
            let constructor = MemberRef { owner, name: b"<init>", descriptor: b"()V", is_interface: false };
            code.load(Local::THIS).with_member(op::INVOKESPECIAL, constructor).return_value(Kind::Void);
        })
    }

    /// The class file, once it has passed the verifier.
    pub fn build(self) -> Result<Vec<u8>> {
        let bytes = self.mistake.map_or_else(|| self.edit.write(), Err)?;
        let verdict = verify_class(&bytes, self.lookup)?;
        match verdict.findings.first() {
            Some(finding) => {
                Err(Error::malformed(finding.to_string()).in_member(describe_target(&verdict.class, finding)))
            }
            None => Ok(bytes),
        }
    }

    fn member(&mut self, access: Flags, name: &str, descriptor: &str) -> MemberEdit<'static> {
        MemberEdit::new(&mut self.edit.pool, access, &mutf8::encode(name), &mutf8::encode(descriptor))
    }
}
