//! The numbers of the fields in Kotlin's `metadata.proto` and `jvm_metadata.proto`, by message.

pub mod class {
    pub const FLAGS: u64 = 1;
    pub const COMPANION_NAME: u64 = 4;
    pub const TYPE_PARAMETERS: u64 = 5;
    pub const NESTED_NAMES: u64 = 7;
    pub const CONSTRUCTORS: u64 = 8;
    pub const FUNCTIONS: u64 = 9;
    pub const PROPERTIES: u64 = 10;
    pub const SEALED_SUBCLASSES: u64 = 16;
    pub const TYPE_TABLE: u64 = 30;
}

pub mod file {
    pub const FUNCTIONS: u64 = 3;
    pub const PROPERTIES: u64 = 4;
}

pub mod constructor {
    pub const FLAGS: u64 = 1;
    pub const PARAMETERS: u64 = 2;
}

/// Functions and properties share these.
pub mod callable {
    pub const NAME: u64 = 2;
    pub const RESULT: u64 = 3;
    pub const TYPE_PARAMETERS: u64 = 4;
    pub const RECEIVER: u64 = 5;
    /// A function's parameters, or the one of a property's setter.
    pub const PARAMETERS: u64 = 6;
    /// Constructors have it too.
    pub const JVM_SIGNATURE: u64 = 100;
}

pub mod function {
    pub const RESULT_NUMBER: u64 = 7;
    pub const RECEIVER_NUMBER: u64 = 8;
    pub const FLAGS: u64 = 9;
    pub const CONTEXT: u64 = 13;
}

pub mod property {
    pub const GETTER_FLAGS: u64 = 7;
    pub const SETTER_FLAGS: u64 = 8;
    pub const RESULT_NUMBER: u64 = 9;
    pub const RECEIVER_NUMBER: u64 = 10;
    pub const FLAGS: u64 = 11;
    pub const CONTEXT: u64 = 17;
}

pub mod parameter {
    pub const TYPE: u64 = 3;
    pub const TYPE_NUMBER: u64 = 5;
}

pub mod of_type {
    pub const ARGUMENTS: u64 = 2;
    pub const IS_NULLABLE: u64 = 3;
    /// Only a type that comes from Java has it.
    pub const FLEXIBILITY: u64 = 4;
    pub const CLASS: u64 = 6;
    pub const PARAMETER_NUMBER: u64 = 7;
    pub const PARAMETER_NAME: u64 = 9;
    /// These two are fields of an argument.
    pub const ARGUMENT_TYPE: u64 = 2;
    pub const ARGUMENT_NUMBER: u64 = 3;
}

pub mod type_parameter {
    pub const NUMBER: u64 = 1;
    pub const NAME: u64 = 2;
    pub const BOUNDS: u64 = 5;
    pub const BOUND_NUMBERS: u64 = 6;
}

pub mod type_table {
    pub const TYPES: u64 = 1;
}

pub mod jvm_member {
    pub const NAME: u64 = 1;
    pub const DESCRIPTOR: u64 = 2;
}

pub mod jvm_property {
    pub const FIELD: u64 = 1;
    pub const GETTER: u64 = 3;
    pub const SETTER: u64 = 4;
}
