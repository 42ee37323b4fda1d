//! Questions about other classes, answered from their bytes. No class is ever loaded.

mod classpath;
mod lookup;
mod outline;
mod release;
mod resolver;

pub use classpath::ClassPath;
pub use lookup::{Lookup, Resolved, Supertype, Truth};
pub use outline::{Declared, Header, Members};
pub use resolver::{Answer, ClassSource, Hierarchy};
