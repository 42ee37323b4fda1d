// Corners that random changes seldom reach. A class under a `finding:` line is rejected with those words, and the
// others are valid. HotSpot must say the same, except of the package `android`.

// Supertypes

// finding: it extends java.lang.String, which is final
class bad.ExtendsFinal extends String {
}

// finding: it extends java.lang.Runnable, which is an interface
class bad.ExtendsInterface extends java.lang.Runnable {
}

// finding: it implements java.lang.Thread, which is a class
class bad.ImplementsClass implements java.lang.Thread {
}

// finding: its supertype java.lang.AbstractStringBuilder is neither public nor in its package
class bad.ExtendsHidden extends java.lang.AbstractStringBuilder {
}

// finding: it is a supertype of its own supertype bad.Egg
class bad.Hen extends bad.Egg {
}

// finding: it is a supertype of its own supertype bad.Hen
class bad.Egg extends bad.Hen {
}

// finding: it overrides a final method of java.lang.Object
class bad.OverridesFinal {
    public method notify() {
        return
    }
}

public interface good.Sealed {
    version 61
    permits good.Permitted
}

class good.Permitted implements good.Sealed {
}

// finding: its supertype good.Sealed is sealed, and does not permit it
class bad.Uninvited implements good.Sealed {
}

// Constructors

// finding: it returns before super(...) or this(...)
class bad.NoSuper {
    method <init>() {
        return
    }
}

// finding: a constructor of java.lang.Object cannot initialise a bad.SkipsParent
class bad.SkipsParent extends java.lang.Thread {
    method <init>() {
        aload_0
        invokespecial Object::<init>()
        return
    }
}

// finding: the frame of the handler at offset 5 does not fit
class bad.CatchesSuper {
    method <init>() {
      from:
        aload_0
        invokespecial Object::<init>()
      to:
        return
      handler:
        frame [] stack [java.lang.Throwable]
        athrow
        try from to to handler handler
    }
}

// finding: found the uninitialised object from offset 0
class bad.PassesUninitialized {
    static method make(): Object {
        new Object
        areturn
    }
}

class good.AssignsEarly {
    field count: int

    method <init>() {
        aload_0
        iconst_1
        putfield good.AssignsEarly::count: int
        aload_0
        invokespecial Object::<init>()
        return
    }
}

class good.LoopsUninitialized {
    static method make(int): Object {
        new Object
      again:
        iload_0
        ifne again
        dup
        invokespecial Object::<init>()
        areturn
    }
}

// Protected members, arrays and interfaces

// finding: expected bad.ClonesAnother, since clone is protected, found java.lang.String
class bad.ClonesAnother {
    static method copy(String): Object {
        aload_0
        invokevirtual Object::clone(): Object
        areturn
    }
}

class good.Arrays {
    static method copy(int[]): Object {
        aload_0
        invokevirtual Object::clone(): Object
        areturn
    }

    static method serializable(int[][]): java.io.Serializable[] {
        aload_0
        areturn
    }

    static method anyInterface(String[]): java.lang.Runnable[] {
        aload_0
        areturn
    }
}

// finding: expected java.lang.Runnable, found int[]
class bad.ArrayAsInterface {
    static method convert(int[]): java.lang.Runnable {
        aload_0
        areturn
    }
}

// finding: expected java.lang.Object[], found int[]
class bad.PrimitivesAsObjects {
    static method convert(int[]): Object[] {
        aload_0
        areturn
    }
}

// Two-slot values

// finding: it would split a long or double
class bad.SplitsLong {
    static method split() {
        lconst_0
        pop
        return
    }
}

// finding: expected long in local 0, found no usable value
class bad.OverwritesHalf {
    static method get(long): long {
        iconst_0
        istore_1
        lload_0
        lreturn
    }
}

// Old versions

class good.Subroutine {
    version 49
    static method keep(int, String): String {
        jsr sub
        aload_1
        astore_0
        jsr sub
        aload_0
        areturn
      sub:
        astore_2
        ret 2
    }
}

// finding: expected a return address, found int
class bad.ReturnsToNumber {
    version 49
    static method jump(int) {
        ret 0
    }
}

// finding: it returns from a subroutine that has been left already
class bad.Recursive {
    version 49
    static method run(int) {
        jsr sub
        return
      sub:
        astore_1
        iload_0
        ifeq done
        jsr sub
      done:
        ret 1
    }
}

class good.WrongFramesInVersion50 {
    version 50
    static method get(int): int {
        goto next
      next:
        frame [float]
        iload_0
        ireturn
    }
}

// finding: expected float in local 0, found int
class bad.WrongFramesInVersion51 {
    version 51
    static method get(int): int {
        goto next
      next:
        frame [float]
        iload_0
        ireturn
    }
}

// Monitors

// finding: while a monitor is held, and no exception handler there catches everything
class android.OnlyTyped {
    static method run(Object) {
        aload_0
        monitorenter
      from:
        invokestatic java.lang.Thread::yield()
      to:
        aload_0
        monitorexit
        return
      typed:
        athrow
        try from to to handler typed catch java.lang.Exception
    }
}

class android.AlsoCatchAll {
    static method run(Object) {
        aload_0
        monitorenter
      from:
        invokestatic java.lang.Thread::yield()
      to:
        aload_0
        monitorexit
        return
      handler:
        aload_0
        monitorexit
        athrow
        try from to to handler handler catch java.lang.Exception
        try from to to handler handler
    }
}

class android.TypedAfterRelease {
    static method run(Object) {
      from:
        aload_0
        monitorenter
        aload_0
        monitorexit
        invokestatic java.lang.Thread::yield()
      to:
        return
      typed:
        athrow
        try from to to handler typed catch java.lang.Exception
    }
}
