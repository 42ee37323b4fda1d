//! Refuses what the target's class version does not allow, or what the Java of that version could not run.

use super::patch::Patch;
use crate::Result;
use crate::classfile::tables::BootstrapMethod;
use crate::classfile::{ClassView, Constant, Constants, Instruction, Member, Version, op};
use crate::source::{describe_class, describe_field, describe_method};
use crate::weave::Patching;

/// Something in a class file, and the first version that can have it.
type Feature = (&'static str, Version);

const JAVA_16: Version = Version::major(60);
const JAVA_21: Version = Version::major(65);

pub fn check(patching: &mut Patching<'_, '_>, patch: &Patch<'_>) -> Result<()> {
    let version = patching.subject.class.version;
    let mut found = Vec::new();
    for class in patch.classes().filter(|class| class.version.major > version.major) {
        if class.super_name == Some(b"java/lang/Record") {
            found.push((describe_class(class.name), ("a record", JAVA_16)));
        }
        for field in &class.fields {
            found.extend(annotations(class, field).map(|feature| (describe_field(class.name, field.name), feature)));
        }
        let bootstraps = class.bootstrap_methods()?;
        for method in &class.methods {
            let mut features = Vec::from_iter(annotations(class, method));
            for decoded in class.code(method)?.iter().flat_map(|code| code.instructions()) {
                features.extend(feature_of(class, &bootstraps, &decoded?.1)?);
            }
            let newest = features.into_iter().max_by_key(|(_, since)| *since);
            found.extend(newest.map(|feature| (describe_method(class.name, method.name, method.descriptor), feature)));
        }
    }
    for (place, (what, since)) in found.into_iter().filter(|(_, (_, since))| since.major > version.major) {
        let (target, has, needs) = (describe_class(patch.target), release(version), release(since));
        patching.refuse(
            place,
            format!(
                "the patch has {what}, which needs Java {needs}, but {target} is compiled for Java {has}; compile the \
                 patch for the same release as its target"
            ),
        );
    }
    if patch.class.version.minor == u16::MAX && patch.class.version != version {
        patching.refuse(
            describe_class(patch.class.name),
            "the patch uses preview features, but its target does not; compile the patch without --enable-preview",
        );
    }
    Ok(())
}

fn release(version: Version) -> String {
    let number = version.major.saturating_sub(44);
    if version < Version::JAVA_5 { format!("1.{number}") } else { number.to_string() }
}

fn annotations(class: &ClassView<'_>, member: &Member<'_>) -> Option<Feature> {
    member.attributes.named(&class.pool, "RuntimeVisibleAnnotations").map(|_| ("an annotation", Version::JAVA_5))
}

fn feature_of(
    class: &ClassView<'_>,
    bootstraps: &[BootstrapMethod],
    instruction: &Instruction,
) -> Result<Option<Feature>> {
    Ok(match *instruction {
        Instruction::Invoke(op::INVOKESTATIC | op::INVOKESPECIAL, method)
            if class.pool.member(method)?.is_interface =>
        {
            Some(("a direct call of an interface's method", Version::JAVA_8))
        }
        Instruction::Constant(index) | Instruction::WideConstant(index) | Instruction::InvokeDynamic(index) => {
            match class.pool.get(index)? {
                Constant::Class(_) => Some(("a class literal", Version::JAVA_5)),
                Constant::MethodHandle { .. } | Constant::MethodType(_) => Some(("a method handle", Version::JAVA_7)),
                Constant::Dynamic { .. } => Some(("a dynamic constant", Version::JAVA_11)),
                Constant::InvokeDynamic { bootstrap, .. } => {
                    let method = bootstraps.get(usize::from(bootstrap)).and_then(|row| row.method(&class.pool));
                    Some(call_site(method.map_or(&[][..], |method| method.owner)))
                }
                _ => None,
            }
        }
        _ => None,
    })
}

fn call_site(factory: &[u8]) -> Feature {
    match factory {
        b"java/lang/invoke/LambdaMetafactory" => ("a lambda", Version::JAVA_8),
        b"java/lang/invoke/StringConcatFactory" => ("string concatenation by `invokedynamic`", Version::JAVA_9),
        b"java/lang/runtime/ObjectMethods" => ("a record's method", JAVA_16),
        b"java/lang/runtime/SwitchBootstraps" => ("a switch on patterns", JAVA_21),
        _ => ("`invokedynamic`", Version::JAVA_7),
    }
}
