package dev.classweave.runtime;

/** Tells from the stack who called the woven method that is running. */
final class Callers {
    private Callers() {}

    /** Whether a class whose name has one of these starts did, with no code between but that of its own library. */
    static boolean isCalledVia(String[] starts) {
        StackTraceElement[] stack = new Throwable().getStackTrace();
        int own = 0;
        while (own < stack.length && stack[own].getClassName().startsWith("dev.classweave.runtime.")) own++;
        for (int depth = own + 1; depth < stack.length; depth++) {
            String name = stack[depth].getClassName();
            boolean passesOn = isPlumbing(stack[depth], stack[own]);
            for (String start : starts) {
                if (name.startsWith(start)) return true;
                passesOn |= name.regionMatches(0, start, 0, start.indexOf('.', start.indexOf('.') + 1) + 1);
            }
            if (!passesOn) return false;
        }
        return false;
    }

    /** What compilers, dexers and classweave itself put between a caller and a lambda. */
    private static boolean isPlumbing(StackTraceElement frame, StackTraceElement woven) {
        String name = frame.getClassName();
        String method = frame.getMethodName();
        if (name.equals(woven.getClassName())) {
            return method.equals(woven.getMethodName())
                    || method.startsWith("$r8$lambda$")
                    || method.contains("$classweave$");
        }
        return name.contains("$$Lambda") || name.contains("SyntheticLambda") || name.startsWith("kotlin.");
    }
}
