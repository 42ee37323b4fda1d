//! Questions about other classes, answered from their bytes, and the JVM's rules. No class is ever loaded.
//!
//! A [`Hierarchy`] finds classes and keeps their outlines. The work on one class asks through a [`Lookup`], which
//! records the answers for the cache. Each rule of the JVM is stated once, as a function of any set of [`Classes`], so
//! the same code judges the program as it came and as the rules leave it.

mod access;
mod classes;
mod classpath;
mod conversions;
mod extension;
mod hierarchy;
mod known_class;
mod linking;
mod lookup;
mod outline;
mod overloads;
mod overriding;
mod recent;
mod reflection;
mod release;
mod resolution;
mod supertypes;
mod uses;

pub use access::{Permission, Visibility, can_use_class, can_use_member};
pub use classes::{Classes, Overlay};
pub use classpath::ClassPath;
pub use conversions::{Primitive, holds_text, known, missing_class, widens};
pub use extension::{ExtensionError, check_extension};
pub use hierarchy::{Among, Answer, ClassSource, Depth, Hierarchy};
pub use linking::{Link, LinkError, User, link};
pub use lookup::{Lookup, PatchedClass, Patches};
pub use outline::{Declared, Header, Members, NameAndType};
pub use overloads::most_specific;
pub use overriding::{Selected, can_override, is_virtual, overridden_final, overrides, select_method};
pub use reflection::{SERIALIZABLE, canonical_constructor, jdk_use, tells_caller};
pub use resolution::{Declaration, Resolved, declared_in, has_polymorphic_methods, resolve, signature_polymorphic};
pub use supertypes::{OBJECT, Truth, is_subtype, superclasses, supertypes};
pub use uses::{Use, UsePlace, each_distinct_use, each_use, opcode_of_handle};
