//! Lambdas and method references: objects that `invokedynamic` makes, with no class file of their own.

use memchr::memmem;

use crate::classfile::tables::BootstrapMethod;
use crate::classfile::{ClassView, Constant, Constants, Flags, Index, Instruction, Member, MemberRef, MethodType};
use crate::{Error, Result};

/// An `invokedynamic` that implements an interface's method.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Lambda {
    /// The method that makes it.
    pub method: usize,
    /// The offset of the `invokedynamic`.
    pub offset: u32,
    /// Where the pool holds the call site.
    pub call_site: Index,
    /// Its row of `BootstrapMethods`.
    pub bootstrap: u16,
    /// Where the pool holds the type of the interface's method.
    pub method_type: Index,
    /// Where the pool holds the handle of the method that does the work.
    pub implementation: Index,
    /// Where the pool holds the method's type with the interface's type arguments filled in.
    pub instantiated_type: Index,
    /// How many values it captures. The implementation takes them before the interface's arguments.
    pub captured: usize,
    /// The method that holds its body; `None` for a reference to a method that others may call as well.
    pub body: Option<usize>,
}

impl Lambda {
    /// The interface's method that it implements.
    pub fn interface_method<'p>(&self, pool: &'p impl Constants) -> Result<MemberRef<'p>> {
        let (name, factory) = pool.signature(self.call_site)?;
        let owner = MethodType::parse(factory)?.result().class_name().unwrap_or_default();
        Ok(MemberRef { owner, name, descriptor: method_descriptor(pool, self.method_type)?, is_interface: true })
    }

    /// The descriptor of that method, with the interface's type arguments filled in.
    pub fn instantiated_descriptor<'p>(&self, pool: &'p impl Constants) -> Result<&'p [u8]> {
        method_descriptor(pool, self.instantiated_type)
    }
}

fn method_descriptor(pool: &impl Constants, index: Index) -> Result<&[u8]> {
    match pool.get(index)? {
        Constant::MethodType(descriptor) => pool.utf8(descriptor),
        _ => Err(Error::malformed(format!("constant #{} is not a method type", index.0))),
    }
}

/// The member that the handle at `index` refers to.
fn handle_target<'a>(class: &'a ClassView<'_>, index: Index) -> Option<MemberRef<'a>> {
    let Ok(Constant::MethodHandle { member, .. }) = class.pool.get(index) else { return None };
    class.pool.member(member).ok()
}

/// The position of the lambda body that a reference names, if it names one of this class.
pub fn own_lambda_body(class: &ClassView<'_>, target: MemberRef<'_>) -> Option<usize> {
    let index = class.find_method(target.name, target.descriptor).filter(|_| target.owner == class.name)?;
    let method = &class.methods[index];
    (is_lambda_body(method) || method.access.has(Flags::PRIVATE) && method.access.has(Flags::SYNTHETIC))
        .then_some(index)
}

pub(super) fn find_all(class: &ClassView<'_>) -> Result<Vec<Lambda>> {
    let is_factory = |row: &BootstrapMethod| {
        handle_target(class, row.handle).is_some_and(|factory| factory.owner == b"java/lang/invoke/LambdaMetafactory")
    };
    let rows = class.bootstrap_methods()?;
    let mut lambdas = Vec::new();
    if !rows.iter().any(is_factory) {
        return Ok(lambdas);
    }
    for (method, member) in class.methods.iter().enumerate() {
        for instruction in class.code(member)?.iter().flat_map(|code| code.instructions()) {
            if let (offset, Instruction::InvokeDynamic(call_site)) = instruction?
                && let Constant::InvokeDynamic { bootstrap, .. } = class.pool.get(call_site)?
                && let Some(row) = rows.get(usize::from(bootstrap)).filter(|row| is_factory(row))
                && let [method_type, implementation, instantiated_type, ..] = row.arguments[..]
            {
                lambdas.push(Lambda {
                    method,
                    offset: offset.0,
                    call_site,
                    bootstrap,
                    method_type,
                    implementation,
                    instantiated_type,
                    captured: MethodType::parse(class.pool.signature(call_site)?.1)?.parameters().count(),
                    body: handle_target(class, implementation).and_then(|target| own_lambda_body(class, target)),
                });
            }
        }
    }
    Ok(lambdas)
}

/// Goes by the names that javac, kotlinc and scalac give.
pub(super) fn is_lambda_body(method: &Member<'_>) -> bool {
    let is_marked = |at: usize| matches!(method.name.get(at + b"$lambda".len()), Some(b'$' | b'-'));
    method.access.has(Flags::SYNTHETIC)
        && (method.name.starts_with(b"lambda$") || method.name.starts_with(b"$anonfun$"))
        || method.access.has(Flags::STATIC)
            && method.name.contains(&b'$')
            && memmem::find(method.name, b"$lambda").is_some_and(is_marked)
}
