public abstract class app.Shapes extends app.Base implements java.io.Serializable, java.lang.Runnable {
    version 61.65535
    source "Shapes.java"
    signature "<T:Ljava/lang/Object;>Lapp/Base;"
    deprecated
    enclosed-by app.Outer method make(int): void
    nest-host app.Outer
    permits app.Square
    permits app.Circle
    @app.Kinds(i = 1, j = -2L, f = 1.5f, d = 1e100, z = true, s = "é\n\u0000\ud800", b = byte -1, c = char 97)
    @app.Nested(all = [@app.Empty, @app.One(value = short 3)], kind = enum app.Kind::ROUND, type = class void)
    invisible @app.Empty
    on-type supertype -1 path [element, nested, bound, argument 1] @app.Empty
    record {
        component plain: int
        component noted: String[][] {
            signature "TT;"
            invisible on-type field @app.Empty
        }
    }

    public static final field LIMIT: long = 12L
    private transient volatile field "odd name": "Lint;"
    static 0x0100 field nothing: float = Float.NaN {
        synthetic-attribute
    }

    public abstract varargs method sum(int, double[]): double {
        attribute "classweave:log"
        throws java.io.IOException
        parameter named first final
        parameter synthetic
        default []
        on-parameters [[@app.Empty], []]
    }

    static method <clinit>(): void {
        max stack 4 locals 301
      L0:
        line 7
        new java.util.ArrayList
        getstatic app.Shapes::LIMIT: long
        l2i
        tableswitch {
            -1: L1
            0: L1
            default: L1
        }
      L1:
        line 8
        line 9
        frame [] stack [uninitialized L0]
        invokespecial java.util.ArrayList::<init>(): void
        ldc class int[]
        astore_0  // type
      L2:
        frame [java.lang.Class]
        ldc2_w Double.NEGATIVE_INFINITY
        wide dstore 299
        ldc_w method-type(String): Object
        ldc handle invokestatic interface java.util.List::of(): java.util.List
        invokeinterface java.util.Map::get(Object): Object
        invokedynamic test(Object): int {
            invokestatic app.Boot::site(): java.lang.invoke.CallSite
            "text"
            dynamic nested: int {
                new app.Boot::<init>(): void
                handle getfield app.Boot::count: int
            }
        }
        lookupswitch {
            -5: L2
            1000: L3
            default: L3
        }
      L3:
        frame [top, int, long, null]
        iinc 1 -128
        sipush -32768
        bipush 127
        multianewarray int[][] 2
        arraylength
        newarray boolean
        pop
        goto_w L3
      L4:
        frame [] stack [java.lang.Throwable]
        athrow
      L5:
        try L0 to L2 handler L4 catch java.lang.Error
        try L0 to L4 handler L4
        local L2 to L5 type: java.lang.Class slot 0
        generic-local L2 to L5 type: "Ljava/lang/Class<*>;" slot 0
        on-type local [L2 to L5 slot 0] @app.Empty
        on-type new L0 @app.Empty
    }

    nest-member app.Square
    inner app.Shapes$1 final
    inner java.util.Map$Entry in java.util.Map named Entry public abstract static interface
    source-debug "SMAP\nShapes.kt\n"
}

module !super class module-info extends none {
    version 53
    module app.shapes open version "1.0" {
        requires java.base mandated version "17"
        requires java.sql transitive static
        exports app.api
        exports app.spi to [app.plugin, app.test]
        opens app.model synthetic
        uses app.spi.Painter
        provides app.spi.Painter with [app.Brush, app.Pen]
    }
    package app.api
    main-class app.Main
}

public annotation interface "top" implements java.lang.annotation.Annotation {
    version 45.3
    table PermittedSubclasses
}
