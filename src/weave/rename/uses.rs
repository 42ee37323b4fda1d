//! Follows a string from the instruction that makes it to the call that takes it.

use super::literals::StringUse;
use crate::Result;
use crate::classfile::{Constants, Instruction, Label, MemberRef, MethodType, Pool, op};

/// Arguments that take more instructions than this are not worth following.
const MOST_STEPS: usize = 256;
const STRING: &[u8] = b"Ljava/lang/String;";

/// The use of the string that `instructions[maker]` leaves on the stack.
pub(super) fn use_of(instructions: &[(Label, Instruction)], maker: usize, pool: &Pool<'_>) -> Result<StringUse> {
    let mut is_joined = matches!(instructions[maker].1, Instruction::InvokeDynamic(_));
    let follows_empty_builder = maker > 0
        && callee(&instructions[maker - 1].1, pool)?.is_some_and(|it| is_builder(it) && it.descriptor == b"()V");
    // Every path has the same depth of stack at an instruction, so any one will do.
    let (mut at, mut above) = (maker + 1, 0);
    for _ in 0..MOST_STEPS {
        let Some((_, instruction)) = instructions.get(at) else { break };
        let (pops, pushes) = instruction.stack_effect(pool)?;
        if pops <= above {
            above = (above - pops).saturating_add(pushes);
        } else {
            let Some(method) = callee(instruction, pool)? else { break };
            let starts_builder =
                is_builder(method) && at == maker + 1 && (follows_empty_builder || method.name == b"<init>");
            if !starts_builder && (pops > above + 1 || !extends_first_operand(method)) {
                return use_by(method, above, is_joined);
            }
            (above, is_joined) = (0, true);
        }
        at = match instruction {
            Instruction::Jump(op::GOTO, target) => instructions.partition_point(|(offset, _)| offset < target),
            Instruction::Switch(switch) => instructions.partition_point(|(offset, _)| *offset < switch.default),
            _ if instruction.falls_through() => at + 1,
            _ => break,
        };
    }
    Ok(StringUse::Unknown)
}

fn callee<'p>(instruction: &Instruction, pool: &'p Pool<'_>) -> Result<Option<MemberRef<'p>>> {
    match *instruction {
        Instruction::Invoke(_, method) | Instruction::InvokeInterface(method, _) => pool.member(method).map(Some),
        _ => Ok(None),
    }
}

fn is_builder(method: MemberRef<'_>) -> bool {
    matches!(method.owner, b"java/lang/StringBuilder" | b"java/lang/StringBuffer")
}

/// Whether the result is text that begins with the receiver, or with the first argument of a static method.
fn extends_first_operand(method: MemberRef<'_>) -> bool {
    is_builder(method) && matches!(method.name, b"append" | b"toString")
        || matches!(
            (method.owner, method.name),
            (b"java/lang/String", b"concat") | (b"kotlin/jvm/internal/Intrinsics", b"stringPlus")
        )
}

/// Each of these methods takes its name as its first string. `above` slots of arguments follow the one in question.
fn use_by(method: MemberRef<'_>, above: u16, is_joined: bool) -> Result<StringUse> {
    let mut rest = MethodType::parse(method.descriptor)?.parameters().skip_while(|it| it.bytes() != STRING);
    if rest.next().is_none() || rest.map(|it| it.kind().slots()).sum::<u16>() != above {
        return Ok(StringUse::Unknown);
    }
    Ok(match (method.owner, method.name) {
        _ if looks_up(method) && is_joined => StringUse::StartOfLookup,
        _ if looks_up(method) => StringUse::Lookup,
        (b"java/lang/Class", b"getMethod" | b"getDeclaredMethod")
        | (b"java/lang/invoke/MethodHandles$Lookup", b"findVirtual" | b"findStatic" | b"findSpecial") => {
            StringUse::MethodName
        }
        (b"java/lang/Class", b"getField" | b"getDeclaredField")
        | (b"java/lang/invoke/MethodHandles$Lookup", b"findGetter" | b"findSetter" | b"findVarHandle")
        | (
            b"java/lang/invoke/MethodHandles$Lookup",
            b"findStaticGetter" | b"findStaticSetter" | b"findStaticVarHandle",
        )
        | (b"java/util/concurrent/atomic/AtomicIntegerFieldUpdater", b"newUpdater")
        | (b"java/util/concurrent/atomic/AtomicLongFieldUpdater", b"newUpdater")
        | (b"java/util/concurrent/atomic/AtomicReferenceFieldUpdater", b"newUpdater") => StringUse::FieldName,
        (b"java/lang/System" | b"java/util/Properties", b"getProperty" | b"setProperty" | b"clearProperty")
        | (b"java/lang/Boolean", b"getBoolean")
        | (b"java/lang/Integer", b"getInteger")
        | (b"java/lang/Long", b"getLong") => StringUse::PropertyKey,
        _ => StringUse::Unknown,
    })
}

/// Whether the method finds a class, a bundle or a resource by its name.
pub(super) fn looks_up(method: MemberRef<'_>) -> bool {
    let is_of_loader = method.owner.ends_with(b"ClassLoader");
    match (method.owner, method.name) {
        (b"java/lang/Class", b"forName")
        | (b"java/lang/invoke/MethodHandles$Lookup", b"findClass")
        | (b"java/lang/invoke/MethodType", b"fromMethodDescriptorString")
        | (b"java/lang/constant/ClassDesc", b"of" | b"ofDescriptor" | b"ofInternalName")
        | (b"java/lang/constant/MethodTypeDesc", b"ofDescriptor")
        | (b"java/util/ResourceBundle", b"getBundle") => true,
        (b"java/lang/Class" | b"java/lang/Module", name) => name.starts_with(b"getResource"),
        (_, b"loadClass") => {
            matches!(
                method.descriptor,
                b"(Ljava/lang/String;)Ljava/lang/Class;" | b"(Ljava/lang/String;Z)Ljava/lang/Class;"
            )
        }
        (_, name) => {
            is_of_loader
                && (name.starts_with(b"getResource") || name.starts_with(b"getSystemResource") || name == b"resources")
        }
    }
}
