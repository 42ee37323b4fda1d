//! Small seeded changes to real classes. Each overwrites a few bytes, so nothing moves.

use std::mem::discriminant;
use std::ops::Range;

use classweave::parts::{Code, Constant, Constants, Index, Instruction};
use classweave::{ClassView, Member, op};

/// A class file with one change.
pub struct Mutant {
    pub path: String,
    pub bytes: Vec<u8>,
    /// What was changed, and where.
    pub change: String,
    /// Whether only frames or sizes were changed, which computing them anew must undo.
    pub is_repairable: bool,
}

/// The same numbers for the same seed, on any machine.
pub struct Dice(blake3::OutputReader);

impl Dice {
    pub fn new(seed: &str) -> Self {
        Self(blake3::Hasher::new().update(seed.as_bytes()).finalize_xof())
    }

    fn below(&mut self, bound: usize) -> usize {
        let mut bytes = [0; 4];
        self.0.fill(&mut bytes);
        u32::from_le_bytes(bytes) as usize % bound
    }

    pub fn pick<T>(&mut self, items: impl IntoIterator<Item = T>) -> Option<T> {
        let mut items = Vec::from_iter(items);
        (!items.is_empty()).then(|| items.swap_remove(self.below(items.len())))
    }

    /// A slightly different byte.
    fn nudge(&mut self, byte: u8) -> u8 {
        let step = 1 + self.below(4) as u8;
        if self.below(2) == 0 { byte.wrapping_add(step) } else { byte.wrapping_sub(step) }
    }
}

/// The method to be changed.
struct Victim<'v> {
    class: &'v ClassView<'v>,
    method: &'v Member<'v>,
    code: Code<'v>,
    /// Each with its offsets in the code.
    instructions: Vec<(Range<usize>, Instruction)>,
}

/// Where in the file to write, and what.
type Patch = Option<(usize, Vec<u8>)>;
type Mutation = fn(&Victim<'_>, &mut Dice) -> Patch;

const OF_FRAMES: [(&str, Mutation); 3] = [("size", size), ("frame byte", frame_byte), ("frame class", frame_class)];
const OF_THE_REST: [(&str, Mutation); 12] = [
    ("opcode", opcode),
    ("simple instruction", simple_instruction),
    ("code byte", code_byte),
    ("erased instruction", erased_instruction),
    ("swapped instructions", swapped_instructions),
    ("local", local),
    ("constant", constant),
    ("jump", jump),
    ("handler", handler),
    ("declaration", declaration),
    ("version", version),
    ("any byte", any_byte),
];

/// `None` if the chosen change does not apply to the chosen method.
pub fn mutate(path: &str, original: &[u8], dice: &mut Dice) -> Option<Mutant> {
    let class = ClassView::parse(original).unwrap();
    let bodies = Vec::from_iter(class.methods.iter().filter_map(|it| Some((it, class.code(it).unwrap()?))));
    // The longer of two, since most methods are one-liners.
    let (method, code) = *std::cmp::max_by_key(dice.pick(&bodies)?, dice.pick(&bodies)?, |(_, code)| code.bytes.len());
    let decoded = Vec::from_iter(code.instructions().map(Result::unwrap));
    let ends = decoded.iter().skip(1).map(|(at, _)| at.0 as usize).chain([code.bytes.len()]);
    let instructions = decoded.iter().zip(ends).map(|((at, it), end)| (at.0 as usize..end, it.clone())).collect();
    let victim = Victim { class: &class, method, code, instructions };

    let (number, (kind, mutation)) = dice.pick(OF_FRAMES.iter().chain(&OF_THE_REST).enumerate())?;
    let (at, new) = mutation(&victim, dice)?;
    let mut bytes = original.to_vec();
    let old = Vec::from_iter(bytes.splice(at..at + new.len(), new.iter().copied()));
    let [name, descriptor] = [method.name, method.descriptor].map(String::from_utf8_lossy);
    let offset = at as isize - victim.start() as isize;
    let change = format!("{kind}: byte {at}, at {offset} from the code of {name}{descriptor}, {old:?} to {new:?}");
    (old != new).then(|| Mutant { path: path.to_owned(), bytes, change, is_repairable: number < OF_FRAMES.len() })
}

impl Victim<'_> {
    fn place_of(&self, part: &[u8]) -> usize {
        part.as_ptr().addr() - self.class.bytes.as_ptr().addr()
    }

    fn start(&self) -> usize {
        self.place_of(self.code.bytes)
    }

    /// The place in the file of an instruction that `is_wanted`, and its bytes.
    fn instruction(&self, dice: &mut Dice, is_wanted: impl Fn(&Instruction) -> bool) -> Option<(usize, Vec<u8>)> {
        let (range, _) = dice.pick(self.instructions.iter().filter(|(_, it)| is_wanted(it)))?;
        Some((self.start() + range.start, self.code.bytes[range.clone()].to_vec()))
    }

    fn boundary(&self, dice: &mut Dice) -> Option<u16> {
        dice.pick(&self.instructions).map(|(range, _)| range.start as u16)
    }

    fn constant(&self, dice: &mut Dice, is_wanted: impl Fn(&Constant<'_>) -> bool) -> Option<Vec<u8>> {
        let (index, _) = dice.pick(self.class.pool.iter().filter(|(_, it)| is_wanted(it)))?;
        Some(index.0.to_be_bytes().into())
    }

    fn any_class(&self, dice: &mut Dice) -> Option<Vec<u8>> {
        self.constant(dice, |it| matches!(it, Constant::Class(_)))
    }

    fn frames(&self) -> Option<&[u8]> {
        self.code.attributes.named(&self.class.pool, "StackMapTable")
    }

    fn byte_of(&self, part: &[u8], dice: &mut Dice) -> Patch {
        let at = dice.below(part.len());
        Some((self.place_of(part) + at, vec![dice.nudge(part[at])]))
    }
}

fn size(victim: &Victim<'_>, dice: &mut Dice) -> Patch {
    let (before, size) = dice.pick([(8, victim.code.max_stack), (6, victim.code.max_locals)])?;
    Some((victim.start() - before, size.checked_sub(1)?.to_be_bytes().into()))
}

fn frame_byte(victim: &Victim<'_>, dice: &mut Dice) -> Patch {
    victim.byte_of(victim.frames()?, dice)
}

fn frame_class(victim: &Victim<'_>, dice: &mut Dice) -> Patch {
    const OBJECT_TAG: u8 = 7;
    let tag = dice.pick(victim.frames()?.windows(3).filter(|bytes| bytes[0] == OBJECT_TAG))?;
    Some((victim.place_of(tag) + 1, victim.any_class(dice)?))
}

fn opcode(victim: &Victim<'_>, dice: &mut Dice) -> Patch {
    victim.instruction(dice, |_| true).map(|(at, bytes)| (at, vec![dice.nudge(bytes[0])]))
}

fn simple_instruction(victim: &Victim<'_>, dice: &mut Dice) -> Patch {
    let (at, _) = victim.instruction(dice, |it| matches!(it, Instruction::Simple(_)))?;
    let returns = op::IRETURN..=op::RETURN;
    let others = [op::ARRAYLENGTH, op::ATHROW, op::MONITORENTER, op::MONITOREXIT];
    Some((at, vec![dice.pick((op::NOP..=op::DCONST_1).chain(op::ILOAD_0..=op::DCMPG).chain(returns).chain(others))?]))
}

fn code_byte(victim: &Victim<'_>, dice: &mut Dice) -> Patch {
    victim.byte_of(victim.code.bytes, dice)
}

fn erased_instruction(victim: &Victim<'_>, dice: &mut Dice) -> Patch {
    let is_cast = |it: &Instruction| it.opcode() == op::CHECKCAST;
    let (at, bytes) =
        victim.instruction(dice, is_cast).filter(|_| dice.below(2) == 0).or(victim.instruction(dice, |_| true))?;
    Some((at, vec![op::NOP; bytes.len()]))
}

fn swapped_instructions(victim: &Victim<'_>, dice: &mut Dice) -> Patch {
    let [(first, _), (second, _)] = dice.pick(victim.instructions.array_windows())?;
    let bytes = victim.code.bytes;
    Some((victim.start() + first.start, [&bytes[second.clone()], &bytes[first.clone()]].concat()))
}

fn local(victim: &Victim<'_>, dice: &mut Dice) -> Patch {
    let (at, bytes) = victim.instruction(dice, |it| matches!(it, Instruction::Local(..)))?;
    let slot = dice.below(usize::from(victim.code.max_locals)) as u8;
    let with_slot = |first: u8| first + (bytes[0] - first) / 4 * 4 + slot % 4;
    Some(match bytes[0] {
        op::ILOAD_0..=op::ALOAD_3 => (at, vec![with_slot(op::ILOAD_0)]),
        op::ISTORE_0..=op::ASTORE_3 => (at, vec![with_slot(op::ISTORE_0)]),
        _ => (at + bytes.len() - 1, vec![slot]),
    })
}

/// Another field, method or class in place of the one that an instruction names.
fn constant(victim: &Victim<'_>, dice: &mut Dice) -> Patch {
    let has_index = |it: &Instruction| {
        matches!(it.opcode(), op::GETSTATIC..=op::NEW | op::ANEWARRAY | op::CHECKCAST | op::MULTIANEWARRAY)
    };
    let (at, bytes) = victim.instruction(dice, has_index)?;
    let old = victim.class.pool.get(Index(u16::from_be_bytes([bytes[1], bytes[2]]))).unwrap();
    Some((at + 1, victim.constant(dice, |it| discriminant(it) == discriminant(&old))?))
}

/// Mostly to where another jump leads, since only such places have frames.
fn jump(victim: &Victim<'_>, dice: &mut Dice) -> Patch {
    let (at, _) = victim.instruction(dice, |it| matches!(it, Instruction::Jump(..)))?;
    let targets = victim.instructions.iter().flat_map(|(_, it)| it.targets()).map(|target| target.0 as u16);
    let elsewhere = victim.boundary(dice);
    let distance = dice.pick(targets.chain(elsewhere))?.wrapping_sub((at - victim.start()) as u16);
    Some((at + 1, distance.to_be_bytes().into()))
}

/// The start, end, target or class of a handler.
fn handler(victim: &Victim<'_>, dice: &mut Dice) -> Patch {
    let word = dice.pick(0..4 * victim.code.handlers().len())?;
    let new = if word % 4 == 3 { victim.any_class(dice)? } else { victim.boundary(dice)?.to_be_bytes().into() };
    Some((victim.start() + victim.code.bytes.len() + 2 + 2 * word, new))
}

/// The flags, name or descriptor of the method.
fn declaration(victim: &Victim<'_>, dice: &mut Dice) -> Patch {
    let at = victim.place_of(victim.method.attributes.into_iter().next()?.data) - 14;
    let other = dice.pick(&victim.class.methods)?;
    let flags = victim.method.access.0 ^ 1 << dice.below(13);
    let (word, new) = dice.pick([flags, other.name_index.0, other.descriptor_index.0].into_iter().enumerate())?;
    Some((at + 2 * word, new.to_be_bytes().into()))
}

fn version(_: &Victim<'_>, dice: &mut Dice) -> Patch {
    Some((7, vec![dice.pick([45, 48, 49, 50, 51, 52, 55, 61])?]))
}

fn any_byte(victim: &Victim<'_>, dice: &mut Dice) -> Patch {
    victim.byte_of(victim.class.bytes, dice)
}
