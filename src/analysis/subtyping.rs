//! Which class may stand for which, and what two classes have in common, as the JVM's verifier sees it.
//!
//! To the verifier every object is of every interface type (JVMS 4.10.1.2), so only superclasses matter.

use foldhash::HashMap;

use super::{Type, Types};
use crate::Result;
use crate::jvm::{Classes, Truth};

/// A class's place among its superclasses.
#[derive(Clone, Copy)]
pub struct Lineage {
    pub parent: Option<Type>,
    pub is_interface: bool,
}

/// A type, or the class that would have to be found to tell it.
pub type OrMissing = std::result::Result<Type, Type>;

/// The hierarchy as the work on one class has met it.
pub struct Subtyping<'l> {
    pub classes: &'l dyn Classes,
    /// `None` for a class that cannot be found.
    lineages: HashMap<Type, Option<Lineage>>,
    own: (Type, Lineage),
}

impl<'l> Subtyping<'l> {
    /// The class `this` answers for itself: it may be new or changed, or one of several with its name.
    pub fn new(classes: &'l dyn Classes, this: Type, own: Lineage) -> Self {
        Self { classes, lineages: HashMap::default(), own: (this, own) }
    }

    pub fn lineage(&mut self, types: &mut Types, class: Type) -> Result<Option<Lineage>> {
        if class == self.own.0 {
            return Ok(Some(self.own.1));
        } else if class == Type::OBJECT {
            return Ok(Some(Lineage { parent: None, is_interface: false }));
        } else if let Some(&known) = self.lineages.get(&class) {
            return Ok(known);
        }
        let lineage = self.classes.header(types.name(class))?.map(|header| Lineage {
            parent: header.super_name.as_ref().map(|parent| types.named(parent)),
            is_interface: header.is_interface(),
        });
        self.lineages.insert(class, lineage);
        Ok(lineage)
    }

    /// `class` and its superclasses from the nearest, up to `goal`; and whether the last of them is missing.
    pub fn ancestry(&mut self, types: &mut Types, class: Type, goal: Type) -> Result<(Vec<Type>, bool)> {
        let (mut ancestry, mut last) = (vec![class], class);
        while last != goal {
            let Some(lineage) = self.lineage(types, last)? else { return Ok((ancestry, true)) };
            let Some(parent) = lineage.parent.filter(|parent| !ancestry.contains(parent)) else { break };
            ancestry.push(parent);
            last = parent;
        }
        Ok((ancestry, false))
    }

    /// Whether an object of the named type `found` may be used as the named type `wanted`.
    pub fn is_assignable(&mut self, types: &mut Types, found: Type, wanted: Type) -> Result<Truth> {
        let (_, found, wanted) = types.without_shared_dimensions(found, wanted);
        if found == wanted || wanted == Type::OBJECT {
            return Ok(Truth::Yes);
        } else if types.is_array(found) || types.is_array(wanted) {
            let is_of_arrays = matches!(types.name(wanted), b"java/lang/Cloneable" | b"java/io/Serializable");
            return Ok(if is_of_arrays { Truth::Yes } else { Truth::No });
        }
        let lineage = self.lineage(types, wanted)?;
        if lineage.is_some_and(|lineage| lineage.is_interface) {
            return Ok(Truth::Yes);
        }
        let (ancestry, is_cut_short) = self.ancestry(types, found, wanted)?;
        let last = ancestry[ancestry.len() - 1];
        Ok(match lineage {
            _ if last == wanted => Truth::Yes,
            None => Truth::Unknown(types.name(wanted).into()),
            Some(_) if is_cut_short => Truth::Unknown(types.name(last).into()),
            Some(_) => Truth::No,
        })
    }

    /// The nearest type that two named types may both be used as.
    pub fn join(&mut self, types: &mut Types, a: Type, b: Type) -> Result<OrMissing> {
        let (dimensions, a, b) = types.without_shared_dimensions(a, b);
        Ok(self.common_superclass(types, a, b)?.map(|element| types.array_of(element, dimensions)))
    }

    fn common_superclass(&mut self, types: &mut Types, a: Type, b: Type) -> Result<OrMissing> {
        for class in [a, b] {
            if class == Type::OBJECT
                || types.is_array(class)
                || self.lineage(types, class)?.is_some_and(|lineage| lineage.is_interface)
            {
                return Ok(Ok(Type::OBJECT));
            }
        }
        let ((of_a, a_is_cut_short), (of_b, b_is_cut_short)) =
            (self.ancestry(types, a, b)?, self.ancestry(types, b, a)?);
        Ok(match of_a.iter().find(|class| of_b.contains(class)) {
            Some(&common) => Ok(common),
            None if a_is_cut_short => Err(of_a[of_a.len() - 1]),
            None if b_is_cut_short => Err(of_b[of_b.len() - 1]),
            // Only a cycle of superclasses ends elsewhere than at `Object`, and no JVM loads that.
            None => Ok(Type::OBJECT),
        })
    }
}
