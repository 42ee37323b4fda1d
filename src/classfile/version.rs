//! Class-file versions, named by what each first allows (JVMS 4.1).

/// The version of a class file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    /// 45 for Java 1.1, 52 for Java 8, 69 for Java 25.
    pub major: u16,
    /// 65,535 when the class uses preview features.
    pub minor: u16,
}

impl Version {
    /// Java 5: `ldc` of a class.
    pub const JAVA_5: Self = Self::major(49);
    /// Java 6: stack map frames, which are optional.
    pub const JAVA_6: Self = Self::major(50);
    /// Java 7: frames are required, `jsr` is gone and `invokedynamic` is new.
    pub const JAVA_7: Self = Self::major(51);
    /// Java 8: interfaces have static, private and default methods.
    pub const JAVA_8: Self = Self::major(52);
    /// Java 9: only initialisers may assign final fields.
    pub const JAVA_9: Self = Self::major(53);
    /// Java 11: nests and dynamic constants.
    pub const JAVA_11: Self = Self::major(55);
    /// Java 17: sealed classes.
    pub const JAVA_17: Self = Self::major(61);
    /// The newest major version whose format classweave knows: Java 26.
    pub const NEWEST_MAJOR: u16 = 70;

    /// The version with this major number and a minor of 0.
    pub const fn major(major: u16) -> Self {
        Self { major, minor: 0 }
    }
}
