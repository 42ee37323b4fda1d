//! The opcodes (JVMS chapter 6), with the size and the stack effect of each.

/// What is fixed about an opcode.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Info {
    /// The mnemonic, in upper case.
    pub name: &'static str,
    /// The instruction's size in bytes; 0 where it varies.
    pub size: u8,
    /// Stack slots taken, apart from those that a descriptor or a dimension count adds.
    pub pops: u8,
    /// Stack slots given, apart from those that a descriptor adds.
    pub pushes: u8,
}

macro_rules! opcodes {
    ($($value:literal $name:ident $size:literal $pops:literal $pushes:literal,)*) => {
        $(#[doc = concat!("Opcode ", stringify!($value), ".")] pub const $name: u8 = $value;)*

        /// Indexed by opcode.
        pub(crate) const TABLE: [Info; 202] =
            [$(Info { name: stringify!($name), size: $size, pops: $pops, pushes: $pushes },)*];
    };
}

// Value, name, size, pops, pushes.
opcodes! {
    0 NOP 1 0 0,               1 ACONST_NULL 1 0 1,       2 ICONST_M1 1 0 1,         3 ICONST_0 1 0 1,
    4 ICONST_1 1 0 1,          5 ICONST_2 1 0 1,          6 ICONST_3 1 0 1,          7 ICONST_4 1 0 1,
    8 ICONST_5 1 0 1,          9 LCONST_0 1 0 2,          10 LCONST_1 1 0 2,         11 FCONST_0 1 0 1,
    12 FCONST_1 1 0 1,         13 FCONST_2 1 0 1,         14 DCONST_0 1 0 2,         15 DCONST_1 1 0 2,
    16 BIPUSH 2 0 1,           17 SIPUSH 3 0 1,           18 LDC 2 0 1,              19 LDC_W 3 0 1,
    20 LDC2_W 3 0 2,           21 ILOAD 2 0 1,            22 LLOAD 2 0 2,            23 FLOAD 2 0 1,
    24 DLOAD 2 0 2,            25 ALOAD 2 0 1,            26 ILOAD_0 1 0 1,          27 ILOAD_1 1 0 1,
    28 ILOAD_2 1 0 1,          29 ILOAD_3 1 0 1,          30 LLOAD_0 1 0 2,          31 LLOAD_1 1 0 2,
    32 LLOAD_2 1 0 2,          33 LLOAD_3 1 0 2,          34 FLOAD_0 1 0 1,          35 FLOAD_1 1 0 1,
    36 FLOAD_2 1 0 1,          37 FLOAD_3 1 0 1,          38 DLOAD_0 1 0 2,          39 DLOAD_1 1 0 2,
    40 DLOAD_2 1 0 2,          41 DLOAD_3 1 0 2,          42 ALOAD_0 1 0 1,          43 ALOAD_1 1 0 1,
    44 ALOAD_2 1 0 1,          45 ALOAD_3 1 0 1,          46 IALOAD 1 2 1,           47 LALOAD 1 2 2,
    48 FALOAD 1 2 1,           49 DALOAD 1 2 2,           50 AALOAD 1 2 1,           51 BALOAD 1 2 1,
    52 CALOAD 1 2 1,           53 SALOAD 1 2 1,           54 ISTORE 2 1 0,           55 LSTORE 2 2 0,
    56 FSTORE 2 1 0,           57 DSTORE 2 2 0,           58 ASTORE 2 1 0,           59 ISTORE_0 1 1 0,
    60 ISTORE_1 1 1 0,         61 ISTORE_2 1 1 0,         62 ISTORE_3 1 1 0,         63 LSTORE_0 1 2 0,
    64 LSTORE_1 1 2 0,         65 LSTORE_2 1 2 0,         66 LSTORE_3 1 2 0,         67 FSTORE_0 1 1 0,
    68 FSTORE_1 1 1 0,         69 FSTORE_2 1 1 0,         70 FSTORE_3 1 1 0,         71 DSTORE_0 1 2 0,
    72 DSTORE_1 1 2 0,         73 DSTORE_2 1 2 0,         74 DSTORE_3 1 2 0,         75 ASTORE_0 1 1 0,
    76 ASTORE_1 1 1 0,         77 ASTORE_2 1 1 0,         78 ASTORE_3 1 1 0,         79 IASTORE 1 3 0,
    80 LASTORE 1 4 0,          81 FASTORE 1 3 0,          82 DASTORE 1 4 0,          83 AASTORE 1 3 0,
    84 BASTORE 1 3 0,          85 CASTORE 1 3 0,          86 SASTORE 1 3 0,          87 POP 1 1 0,
    88 POP2 1 2 0,             89 DUP 1 1 2,              90 DUP_X1 1 2 3,           91 DUP_X2 1 3 4,
    92 DUP2 1 2 4,             93 DUP2_X1 1 3 5,          94 DUP2_X2 1 4 6,          95 SWAP 1 2 2,
    96 IADD 1 2 1,             97 LADD 1 4 2,             98 FADD 1 2 1,             99 DADD 1 4 2,
    100 ISUB 1 2 1,            101 LSUB 1 4 2,            102 FSUB 1 2 1,            103 DSUB 1 4 2,
    104 IMUL 1 2 1,            105 LMUL 1 4 2,            106 FMUL 1 2 1,            107 DMUL 1 4 2,
    108 IDIV 1 2 1,            109 LDIV 1 4 2,            110 FDIV 1 2 1,            111 DDIV 1 4 2,
    112 IREM 1 2 1,            113 LREM 1 4 2,            114 FREM 1 2 1,            115 DREM 1 4 2,
    116 INEG 1 1 1,            117 LNEG 1 2 2,            118 FNEG 1 1 1,            119 DNEG 1 2 2,
    120 ISHL 1 2 1,            121 LSHL 1 3 2,            122 ISHR 1 2 1,            123 LSHR 1 3 2,
    124 IUSHR 1 2 1,           125 LUSHR 1 3 2,           126 IAND 1 2 1,            127 LAND 1 4 2,
    128 IOR 1 2 1,             129 LOR 1 4 2,             130 IXOR 1 2 1,            131 LXOR 1 4 2,
    132 IINC 3 0 0,            133 I2L 1 1 2,             134 I2F 1 1 1,             135 I2D 1 1 2,
    136 L2I 1 2 1,             137 L2F 1 2 1,             138 L2D 1 2 2,             139 F2I 1 1 1,
    140 F2L 1 1 2,             141 F2D 1 1 2,             142 D2I 1 2 1,             143 D2L 1 2 2,
    144 D2F 1 2 1,             145 I2B 1 1 1,             146 I2C 1 1 1,             147 I2S 1 1 1,
    148 LCMP 1 4 1,            149 FCMPL 1 2 1,           150 FCMPG 1 2 1,           151 DCMPL 1 4 1,
    152 DCMPG 1 4 1,           153 IFEQ 3 1 0,            154 IFNE 3 1 0,            155 IFLT 3 1 0,
    156 IFGE 3 1 0,            157 IFGT 3 1 0,            158 IFLE 3 1 0,            159 IF_ICMPEQ 3 2 0,
    160 IF_ICMPNE 3 2 0,       161 IF_ICMPLT 3 2 0,       162 IF_ICMPGE 3 2 0,       163 IF_ICMPGT 3 2 0,
    164 IF_ICMPLE 3 2 0,       165 IF_ACMPEQ 3 2 0,       166 IF_ACMPNE 3 2 0,       167 GOTO 3 0 0,
    168 JSR 3 0 1,             169 RET 2 0 0,             170 TABLESWITCH 0 1 0,     171 LOOKUPSWITCH 0 1 0,
    172 IRETURN 1 1 0,         173 LRETURN 1 2 0,         174 FRETURN 1 1 0,         175 DRETURN 1 2 0,
    176 ARETURN 1 1 0,         177 RETURN 1 0 0,          178 GETSTATIC 3 0 0,       179 PUTSTATIC 3 0 0,
    180 GETFIELD 3 1 0,        181 PUTFIELD 3 1 0,        182 INVOKEVIRTUAL 3 1 0,   183 INVOKESPECIAL 3 1 0,
    184 INVOKESTATIC 3 0 0,    185 INVOKEINTERFACE 5 1 0, 186 INVOKEDYNAMIC 5 0 0,   187 NEW 3 0 1,
    188 NEWARRAY 2 1 1,        189 ANEWARRAY 3 1 1,       190 ARRAYLENGTH 1 1 1,     191 ATHROW 1 1 0,
    192 CHECKCAST 3 1 1,       193 INSTANCEOF 3 1 1,      194 MONITORENTER 1 1 0,    195 MONITOREXIT 1 1 0,
    196 WIDE 0 0 0,            197 MULTIANEWARRAY 4 0 1,  198 IFNULL 3 1 0,          199 IFNONNULL 3 1 0,
    200 GOTO_W 5 0 0,          201 JSR_W 5 0 1,
}

/// The jump that is taken exactly when the conditional jump `opcode` is not.
pub(crate) fn inverse(opcode: u8) -> u8 {
    // Opposites are neighbours: pairs start at an odd opcode from `ifeq`, at an even one from `ifnull`.
    if opcode >= IFNULL { opcode ^ 1 } else { ((opcode + 1) ^ 1) - 1 }
}
