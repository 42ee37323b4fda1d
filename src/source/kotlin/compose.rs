//! What the Compose compiler does to a composable function.
//!
//! After the declared parameters come the composer, one `$changed` for every ten values, and, if any parameter has a
//! default, masks with a bit for each argument that is left out. Such an argument is passed as zero or null, and the
//! function itself puts the default in its place.

use super::without_hash;
use crate::classfile::{ClassView, Constant, Constants, Flags, Instruction, Label, Member, MemberRef, MethodType, op};
use crate::code::Local;
use crate::source::Subject;
use crate::source::lambda::is_lambda_body;

const COMPOSER: &[u8] = b"Landroidx/compose/runtime/Composer;";
/// Ends the name of the class with the stubs that fill in the defaults of an open composable.
pub(super) const DEFAULT_STUBS: &[u8] = b"$ComposeDefaultImpls";
const VALUES_PER_CHANGED: usize = 10;
const BITS_PER_MASK: usize = 31;

/// A parameter that callers may leave out.
#[derive(Clone, Debug, PartialEq)]
pub struct Omissible {
    /// Its position among the parameters in the descriptor.
    pub parameter: usize,
    /// The position of the mask that tells whether they have, and the bit there.
    pub mask: usize,
    pub bit: i32,
    /// `None` if it is computed.
    pub default: Option<FixedDefault>,
}

/// A default value that takes no code to compute.
#[derive(Clone, Debug, PartialEq)]
pub enum FixedDefault {
    Null,
    Int(i32),
    Long(i64),
    Float(f32),
    Double(f64),
    Text(Vec<u8>),
    /// The companion object of the class with this name, such as `Modifier`.
    Companion(Vec<u8>),
}

/// How many parameters a descriptor has from the composer on, if it has the shape of a composable's, and else 0.
pub fn added_parameters(descriptor: &[u8]) -> usize {
    let parameters = &descriptor[..memchr::memrchr(b')', descriptor).unwrap_or(0)];
    let numbers = parameters.iter().rev().take_while(|&&byte| byte == b'I').count();
    match parameters[..parameters.len() - numbers].strip_suffix(COMPOSER) {
        Some(before) if numbers > 0 && !before.ends_with(b"[") => 1 + numbers,
        _ => 0,
    }
}

/// Whether this is the getter through which a file reaches one of its composable lambdas that capture nothing.
pub(super) fn is_lambda_getter(class: &ClassView<'_>, method: &Member<'_>) -> bool {
    method.name.starts_with(b"getLambda") && memchr::memmem::find(class.name, b"ComposableSingletons$").is_some()
}

/// Whether this is the lambda by which Compose runs a composable again.
pub(super) fn is_restart(class: &ClassView<'_>, method: &Member<'_>) -> bool {
    if added_parameters(method.descriptor) != 2 || method.name != b"invoke" && !is_lambda_body(method) {
        return false;
    }
    instructions(class, method).iter().any(|(_, instruction)| {
        matches!(*instruction, Instruction::Invoke(op::INVOKESTATIC, called)
            if class.pool.member(called).is_ok_and(|called| called.name == b"updateChangedFlags"))
    })
}

/// Whether this keeps an older name alive for a composable in which a value class has a default.
pub(super) fn is_compatibility_stub(subject: &Subject<'_>, method: &Member<'_>) -> bool {
    method.access.has(Flags::SYNTHETIC)
        && added_parameters(method.descriptor) > 0
        && subject.has_annotation(method, b"kotlin/Deprecated")
        && subject.only_call(method).is_some_and(|call| {
            call.owner == subject.class.name && without_hash(call.name) == without_hash(method.name)
        })
}

impl Subject<'_> {
    /// Whether the method is a composable function, lambda or reference. kotlinc gives the last two no annotation.
    pub fn is_composable(&self, method: usize) -> bool {
        let method = &self.class.methods[method];
        let is_reference = || {
            method.name == b"invoke" && self.class.super_name.is_some_and(|it| it.starts_with(b"kotlin/jvm/internal/"))
        };
        added_parameters(method.descriptor) > 0
            && ((is_lambda_body(method) || is_reference()) && self.is_kotlin()
                || self.has_annotation(method, b"androidx/compose/runtime/Composable"))
    }

    /// Whether a call in this method may be of a composable lambda, which takes the composer as any other object.
    pub fn may_call_composable_lambda(&self, method: usize, callee: MemberRef<'_>) -> bool {
        let arity = callee.owner.strip_prefix(b"kotlin/jvm/functions/Function");
        arity.is_some_and(|arity| !matches!(arity, b"0" | b"1")) && self.is_composable(method)
    }

    /// The parameters of a composable that have defaults. Which bit stands for which is read from its code, since
    /// compilers differ on whether a receiver has one.
    pub fn omissible_parameters(&self, method: usize) -> Vec<Omissible> {
        let (class, member) = (self.class, &self.class.methods[method]);
        let assumed = assumed_omissible(member.descriptor, member.is_static());
        let (Some(first), Ok(method_type)) = (assumed.first(), MethodType::parse(member.descriptor)) else {
            return Vec::new();
        };
        let slots = Vec::from_iter(Local::parameters(method_type, member.is_static()).map(|(local, _)| local.slot));
        let position_of = |slot: u16| slots.iter().position(|&it| it == slot);
        let (code, mut found) = (instructions(class, member), Vec::new());
        for (at, test) in code.windows(4).enumerate() {
            if let [(_, Instruction::Local(op::ILOAD, mask)), (_, bit), (_, and), (_, Instruction::Jump(op::IFEQ, end))] =
                test
                && *and == Instruction::Simple(op::IAND)
                && let Some(mask) = position_of(*mask).filter(|&mask| mask >= first.mask)
                && let Some(FixedDefault::Int(bit)) = fixed_value(class, bit)
            {
                let guarded = Vec::from_iter(code[at + 4..].iter().take_while(|(at, _)| at < end).map(|(_, it)| it));
                let stored = |(at, instruction): (usize, &&Instruction)| match **instruction {
                    Instruction::Local(op::ISTORE..=op::ASTORE, slot) => {
                        Some((at, position_of(slot).filter(|&position| position < assumed.len())?))
                    }
                    _ => None,
                };
                if let Some((store, parameter)) = guarded.iter().enumerate().find_map(stored) {
                    let default = match guarded[..store] {
                        [value] | [value, Instruction::Type(op::CHECKCAST, _)] => fixed_value(class, value),
                        _ => None,
                    };
                    found.push(Omissible { parameter, mask, bit, default });
                }
            }
        }
        if found.is_empty() { assumed } else { found }
    }
}

/// What the descriptor alone says of a composable's defaults: if there is a mask, any parameter may have one.
pub fn assumed_omissible(descriptor: &[u8], is_static: bool) -> Vec<Omissible> {
    let count = MethodType::parse(descriptor).map_or(0, |it| it.parameters().count());
    let declared = count.saturating_sub(added_parameters(descriptor));
    let first_mask = declared + 1 + (declared + usize::from(!is_static)).div_ceil(VALUES_PER_CHANGED).max(1);
    let omissible = |parameter| {
        let (mask, bit) = (first_mask + parameter / BITS_PER_MASK, 1 << (parameter % BITS_PER_MASK));
        (first_mask < count).then_some(Omissible { parameter, mask: mask.min(count - 1), bit, default: None })
    };
    (0..declared).filter_map(omissible).collect()
}

fn instructions(class: &ClassView<'_>, method: &Member<'_>) -> Vec<(Label, Instruction)> {
    class.code(method).ok().flatten().iter().flat_map(|code| code.instructions()).map_while(Result::ok).collect()
}

fn fixed_value(class: &ClassView<'_>, instruction: &Instruction) -> Option<FixedDefault> {
    let pool = &class.pool;
    Some(match *instruction {
        Instruction::Simple(op::ACONST_NULL) => FixedDefault::Null,
        Instruction::Simple(opcode @ op::ICONST_M1..=op::ICONST_5) => {
            FixedDefault::Int(i32::from(opcode) - i32::from(op::ICONST_0))
        }
        Instruction::Push(value) => FixedDefault::Int(value.into()),
        Instruction::Simple(opcode @ op::LCONST_0..=op::LCONST_1) => FixedDefault::Long((opcode - op::LCONST_0).into()),
        Instruction::Simple(opcode @ op::FCONST_0..=op::FCONST_2) => {
            FixedDefault::Float((opcode - op::FCONST_0).into())
        }
        Instruction::Simple(opcode @ op::DCONST_0..=op::DCONST_1) => {
            FixedDefault::Double((opcode - op::DCONST_0).into())
        }
        Instruction::Constant(index) | Instruction::WideConstant(index) => match pool.get(index).ok()? {
            Constant::Integer(value) => FixedDefault::Int(value),
            Constant::Long(value) => FixedDefault::Long(value),
            Constant::Float(bits) => FixedDefault::Float(f32::from_bits(bits)),
            Constant::Double(bits) => FixedDefault::Double(f64::from_bits(bits)),
            Constant::String(text) => FixedDefault::Text(pool.utf8(text).ok()?.to_vec()),
            _ => return None,
        },
        // Any class can see those of Compose itself.
        Instruction::Field(op::GETSTATIC, field) => {
            let field = pool.member(field).ok().filter(|it| it.owner.starts_with(b"androidx/compose/"))?;
            (field.name == b"Companion").then(|| FixedDefault::Companion(field.owner.to_vec()))?
        }
        _ => return None,
    })
}
