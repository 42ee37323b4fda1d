import org.objectweb.asm.MethodVisitor;
import org.objectweb.asm.Opcodes;
import org.objectweb.asm.Type;

/**
 * Calls {@code Hooks.before(site)} at the start of a method and {@code Hooks.after(site)} before each return.
 *
 * <p>That needs no local and no handler, so the frames pass through unexpanded, which is quicker than AdviceAdapter.
 */
final class HookedMethod extends MethodVisitor {
    private static final String HOOKS = "probe/Hooks";
    private static final String JAVA_LANG = "java.lang.";

    private final String site;
    private final boolean isConstructor;
    /** Objects that a constructor has made and not yet initialised. With none, an init call is the super call. */
    private int uninitialised;

    HookedMethod(MethodVisitor next, String className, String name, String descriptor) {
        super(Opcodes.ASM9, next);
        site = site(className, name, descriptor);
        isConstructor = name.equals("<init>");
    }

    /** The text that classweave passes as {@code site}, such as {@code app.Repo::save(String, app.User)}. */
    private static String site(String className, String name, String descriptor) {
        StringBuilder site = new StringBuilder(128).append(className).append("::").append(name).append('(');
        String separator = "";
        for (Type parameter : Type.getArgumentTypes(descriptor)) {
            String type = parameter.getClassName();
            boolean isInJavaLang = type.startsWith(JAVA_LANG) && type.indexOf('.', JAVA_LANG.length()) < 0;
            site.append(separator).append(type, isInJavaLang ? JAVA_LANG.length() : 0, type.length());
            separator = ", ";
        }
        return site.append(')').toString();
    }

    @Override
    public void visitCode() {
        mv.visitCode();
        if (!isConstructor) call("before");
    }

    @Override
    public void visitTypeInsn(int opcode, String type) {
        if (opcode == Opcodes.NEW) uninitialised++;
        mv.visitTypeInsn(opcode, type);
    }

    @Override
    public void visitMethodInsn(int opcode, String owner, String name, String descriptor, boolean isInterface) {
        mv.visitMethodInsn(opcode, owner, name, descriptor, isInterface);
        if (!isConstructor || !name.equals("<init>")) return;
        if (uninitialised == 0) call("before");
        else uninitialised--;
    }

    @Override
    public void visitInsn(int opcode) {
        if (opcode >= Opcodes.IRETURN && opcode <= Opcodes.RETURN) call("after");
        mv.visitInsn(opcode);
    }

    @Override
    public void visitMaxs(int maxStack, int maxLocals) {
        mv.visitMaxs(maxStack + 1, maxLocals);
    }

    private void call(String hook) {
        mv.visitLdcInsn(site);
        mv.visitMethodInsn(Opcodes.INVOKESTATIC, HOOKS, hook, "(Ljava/lang/String;)V", false);
    }
}
