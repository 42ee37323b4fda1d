//! Borrowed, lazy reading of class files (JVMS chapter 4). Bad input is an error, never a panic.

pub mod annotation;
pub mod attribute;
pub mod code;
pub mod constant;
pub mod cursor;
pub mod decode;
pub mod descriptor;
pub mod flags;
pub mod instruction;
pub mod mutf8;
pub mod op;
pub mod pool;
pub mod reach;
pub mod references;
pub mod stack_map;
pub mod tables;
pub mod type_names;
pub mod version;
pub mod view;

pub use attribute::{Attribute, Attributes};
pub use code::{Code, Handler, Line, Variable};
pub use constant::{Constant, Index, handle};
pub use cursor::{Cursor, Put};
pub use descriptor::{FieldType, Kind, MethodType};
pub use flags::Flags;
pub use instruction::{Instruction, Label, Switch};
pub use pool::{Constants, MemberRef, Pool};
pub use stack_map::{Frame, VerificationType};
pub use version::Version;
pub use view::{ClassView, Member};
