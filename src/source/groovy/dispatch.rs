//! The three forms of a dynamic use: `invokedynamic`, which Groovy 4 made the default, the older array of call sites,
//! and a call of `ScriptBytecodeAdapter`, which both use for assignments, spread calls and method pointers.

use foldhash::HashMap;

use super::RUNTIME_PACKAGE;
use super::operands::{Operand, by_parameter, each_instruction};
use crate::Result;
use crate::classfile::tables::BootstrapMethod;
use crate::classfile::{ClassView, Constant, Constants, FieldType, Index, Instruction, MemberRef, MethodType, op};
use crate::jvm::OBJECT;
use crate::source::dynamic::{DynamicKind, DynamicUse, Receiver};

const CALL_SITE: &[u8] = b"org/codehaus/groovy/runtime/callsite/CallSite";
const ADAPTER: &[u8] = b"org/codehaus/groovy/runtime/ScriptBytecodeAdapter";
const CONSTRUCTOR: &[u8] = b"<init>";

/// A use, before its place is added.
struct Found<'a> {
    kind: DynamicKind,
    name: &'a [u8],
    receiver: (FieldType<'a>, Operand<'a>),
    arguments: Option<usize>,
}

struct Finder<'a> {
    class: &'a ClassView<'a>,
    bootstraps: Vec<BootstrapMethod>,
    /// The name in each element of the array of call sites.
    site_names: HashMap<i32, &'a [u8]>,
}

pub(super) fn find_all(class: &ClassView<'_>) -> Result<Vec<DynamicUse>> {
    let finder = Finder { class, bootstraps: class.bootstrap_methods()?, site_names: site_names(class)? };
    let mut uses = Vec::new();
    for (method, member) in class.methods.iter().enumerate() {
        each_instruction(class, member, |offset, instruction, taken| {
            if let Some(Found { kind, name, receiver, arguments }) = finder.use_at(instruction, taken)? {
                let is_on_self = match receiver.1 {
                    Operand::This => true,
                    Operand::Class(name) => name == class.name,
                    _ => false,
                };
                let receiver = finder.receiver(receiver);
                uses.push(DynamicUse { method, offset, kind, name: name.into(), receiver, is_on_self, arguments });
            }
            Ok(())
        })?;
    }
    Ok(uses)
}

fn site_names<'a>(class: &'a ClassView<'a>) -> Result<HashMap<i32, &'a [u8]>> {
    let mut names = HashMap::default();
    for method in class.methods.iter().filter(|method| method.name.starts_with(b"$createCallSiteArray")) {
        each_instruction(class, method, |_, instruction, taken| {
            if let (Instruction::Simple(op::AASTORE), &[_, Operand::Number(at), Operand::Text(name)]) =
                (instruction, taken)
            {
                names.insert(at, name);
            }
            Ok(())
        })?;
    }
    Ok(names)
}

impl<'a> Finder<'a> {
    fn use_at(&self, instruction: &Instruction, taken: &[Operand<'a>]) -> Result<Option<Found<'a>>> {
        match *instruction {
            Instruction::InvokeDynamic(site) => self.through_bootstrap(site, taken),
            Instruction::Invoke(_, called) | Instruction::InvokeInterface(called, _) => {
                let called = self.class.pool.member(called)?;
                match called.owner {
                    CALL_SITE => self.through_call_site(called, taken),
                    ADAPTER => through_adapter(called, taken),
                    _ => Ok(None),
                }
            }
            _ => Ok(None),
        }
    }

    fn through_bootstrap(&self, site: Index, taken: &[Operand<'a>]) -> Result<Option<Found<'a>>> {
        /// The flag of `IndyInterface` for a call whose arguments are spread out of a list.
        const SPREAD_CALL: i32 = 16;
        let pool = &self.class.pool;
        let Constant::InvokeDynamic { bootstrap, .. } = pool.get(site)? else { return Ok(None) };
        let Some(row) = self.bootstraps.get(usize::from(bootstrap)) else { return Ok(None) };
        let (Constant::MethodHandle { member, .. }, &[name, flags]) = (pool.get(row.handle)?, &row.arguments[..])
        else {
            return Ok(None);
        };
        let (Constant::String(name), Constant::Integer(flags)) = (pool.get(name)?, pool.get(flags)?) else {
            return Ok(None);
        };
        let (operation, descriptor) = pool.signature(site)?;
        let (kind, name) = match operation {
            _ if !pool.member(member)?.owner.starts_with(RUNTIME_PACKAGE) => return Ok(None),
            b"invoke" => (DynamicKind::Call, pool.utf8(name)?),
            b"init" => (DynamicKind::Call, CONSTRUCTOR),
            b"getProperty" => (DynamicKind::Read, pool.utf8(name)?),
            b"setProperty" => (DynamicKind::Write, pool.utf8(name)?),
            _ => return Ok(None),
        };
        let operands = by_parameter(MethodType::parse(descriptor)?, taken);
        let arguments = operands.len().checked_sub(1).filter(|_| flags & SPREAD_CALL == 0);
        Ok(operands.first().map(|&receiver| Found { kind, name, receiver, arguments }))
    }

    fn through_call_site(&self, called: MemberRef<'a>, taken: &[Operand<'a>]) -> Result<Option<Found<'a>>> {
        let Some(Operand::Element(at)) = taken.first() else { return Ok(None) };
        let Some(&name) = self.site_names.get(at) else { return Ok(None) };
        let (kind, name) = match called.name {
            b"callConstructor" => (DynamicKind::Call, CONSTRUCTOR),
            other if memchr::memmem::find(other, b"GetProperty").is_some() => (DynamicKind::Read, name),
            _ => (DynamicKind::Call, name),
        };
        let operands = by_parameter(MethodType::parse(called.descriptor)?, taken);
        let is_in_array = operands.last().is_some_and(|(declared, _)| declared.element().is_some());
        let arguments = operands.len().checked_sub(1).filter(|_| !is_in_array);
        Ok(operands.first().map(|&(_, receiver)| Found {
            kind,
            name,
            receiver: (FieldType::OBJECT, receiver),
            arguments,
        }))
    }

    fn receiver(&self, (declared, operand): (FieldType<'a>, Operand<'a>)) -> Receiver {
        let class = match (operand, declared.class_name()) {
            (Operand::Class(name), _) => return Receiver::Class(name.into()),
            // A closure passes a call on to its owner or to any delegate.
            (Operand::This, _) if self.class.super_name == Some(b"groovy/lang/Closure") => OBJECT,
            // A nested class passes it on to its outer class.
            (Operand::This, _) if self.class.find_method(b"methodMissing", METHOD_MISSING).is_some() => OBJECT,
            (Operand::This, _) => self.class.name,
            (Operand::Text(_), _) => b"java/lang/String",
            (Operand::Instance(name), _) | (_, Some(name)) if name != b"java/lang/Class" && !name.starts_with(b"[") => {
                name
            }
            _ => OBJECT,
        };
        Receiver::Instance(class.into())
    }
}

const METHOD_MISSING: &[u8] = b"(Ljava/lang/String;Ljava/lang/Object;)Ljava/lang/Object;";

/// Each of these methods takes the receiver, and after it the name.
fn through_adapter<'a>(called: MemberRef<'a>, taken: &[Operand<'a>]) -> Result<Option<Found<'a>>> {
    let kind = match called.name {
        b"getMethodPointer" => DynamicKind::Call,
        name if name.starts_with(b"invoke") => DynamicKind::Call,
        name if name.starts_with(b"get") => DynamicKind::Read,
        name if name.starts_with(b"set") => DynamicKind::Write,
        _ => return Ok(None),
    };
    let operands = by_parameter(MethodType::parse(called.descriptor)?, taken);
    let found = operands.windows(2).find_map(|pair| match *pair {
        [(_, receiver), (declared, Operand::Text(name))] if declared.bytes() == b"Ljava/lang/String;" => {
            // A spread call is on each element of its receiver.
            let receiver = if called.name.ends_with(b"SpreadSafe") { Operand::Unknown } else { receiver };
            let name = if name == b"new" { CONSTRUCTOR } else { name };
            Some(Found { kind, name, receiver: (FieldType::OBJECT, receiver), arguments: None })
        }
        _ => None,
    });
    Ok(found)
}
