import java.util.Arrays;
import org.objectweb.asm.Label;
import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;
import org.objectweb.asm.commons.AdviceAdapter;

/** Rewrites a body to {@code long t = enter(); try { body } finally { exit(t, owner, name); }}. */
final class TimedMethod extends AdviceAdapter {
    private static final String PROBE = "probe/Probe";
    private static final int EXIT_STACK = 4;
    private static final Object[] THROWABLE = {"java/lang/Throwable"};

    private final String owner;
    private final boolean writeFrames;
    private Label start, handler;
    private int slot;

    TimedMethod(MethodVisitor next, int access, String owner, String name, String descriptor, boolean writeFrames) {
        super(Opcodes.ASM9, next, access, name, descriptor);
        this.owner = owner;
        this.writeFrames = writeFrames;
    }

    /** Runs at the start of a method, or straight after a constructor's super or this call. */
    @Override
    protected void onMethodEnter() {
        if (start != null) throw new SeveralSuperCalls(getName() + methodDesc);
        slot = newLocal(Type.LONG_TYPE);
        mv.visitMethodInsn(INVOKESTATIC, PROBE, "enter", "()J", false);
        mv.visitVarInsn(LSTORE, slot);
        start = new Label();
        mv.visitLabel(start);
    }

    @Override
    protected void onMethodExit(int opcode) {
        if (opcode != ATHROW && start != null) callExit();
    }

    @Override
    public void visitVarInsn(int opcode, int local) {
        declareHandler();
        super.visitVarInsn(opcode, local);
    }

    /**
     * The catch-all must come after the method's own handlers, so that they take precedence,
     * and before its first store: ASM merges a stored type into handler frames only if the
     * method already has a handler.
     */
    private void declareHandler() {
        if (start == null || handler != null) return;
        handler = new Label();
        mv.visitTryCatchBlock(start, handler, handler, null);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
        if (start != null) {
            declareHandler();
            mv.visitLabel(handler);
            if (writeFrames) {
                Object[] locals = new Object[slot + 1];
                Arrays.fill(locals, TOP);
                locals[slot] = LONG;
                mv.visitFrame(F_NEW, locals.length, locals, 1, THROWABLE);
            }
            callExit();
            mv.visitInsn(ATHROW);
        }
        super.visitMaxs(Math.max(maxStack, 1) + EXIT_STACK, maxLocals);
    }

    /** Both strings reuse text that is already in the constant pool. */
    private void callExit() {
        mv.visitVarInsn(LLOAD, slot);
        mv.visitLdcInsn(owner);
        mv.visitLdcInsn(getName());
        mv.visitMethodInsn(INVOKESTATIC, PROBE, "exit", "(JLjava/lang/String;Ljava/lang/String;)V", false);
    }

    /** A constructor that initialises {@code this} on several paths; one handler cannot cover it. */
    static final class SeveralSuperCalls extends RuntimeException {
        private static final long serialVersionUID = 1;

        SeveralSuperCalls(String method) {
            super(method, null, false, false);
        }
    }
}
