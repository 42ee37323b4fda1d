package fix;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.Serializable;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.function.Supplier;
import lib.Base;

public abstract class ClientPatch extends Base {
    private static final String[] WORDS = {"static", "ready"};
    private static int objects;

    private final String host = null;
    long calls;
    private String inherited;

    private final int[] first = {++objects, 2};
    private final Object second = objects > 1 ? new Left() : new Right();
    private final double parsed;

    ClientPatch() {
        super(null);
        double value;
        try {
            value = Double.parseDouble(String.valueOf(second));
        } catch (NumberFormatException notOne) {
            value = -1;
        }
        parsed = value;
    }

    native String secret(long times);

    private native String name();

    private native String original$send();

    static String banner() {
        return WORDS[1];
    }

    @Override
    protected String early() {
        return "early" + first[0];
    }

    String state() {
        return second + "/" + parsed + "/" + inherited + " ";
    }

    @Override
    protected String kind() {
        return "patched " + super.kind() + " " + name();
    }

    public String send() throws Exception {
        assert calls > 0;
        Supplier<String> own = () -> "patch " + host;
        Object anonymous = new Object() {
            @Override
            public String toString() {
                LongFunction<String> reference = ClientPatch.this::secret;
                class Deeper {
                    private Deeper() {}

                    private String place() {
                        StackTraceElement top = new Throwable().getStackTrace()[0];
                        return top.getFileName() + ":" + top.getLineNumber();
                    }
                }
                return reference.apply(calls += 40) + " " + new Deeper().place();
            }
        };
        Class<?> outer = anonymous.getClass().getEnclosingMethod().getDeclaringClass();
        return String.join(
                ", ", own.get(), original$send(), anonymous.toString(), outer.getName(), unit(TimeUnit.DAYS), stored());
    }

    private static String unit(TimeUnit unit) {
        switch (unit) {
            case DAYS:
                return "days";
            default:
                return "other";
        }
    }

    private static String stored() throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject((Supplier<String> & Serializable) () -> "stored");
        }
        try (ObjectInputStream in = new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray()))) {
            return (String) ((Supplier<?>) in.readObject()).get();
        }
    }

    private static class Left {
        @Override
        public String toString() {
            return "1.5";
        }
    }

    private static class Right extends Left {
        @Override
        public String toString() {
            return getClass().getDeclaringClass().getSimpleName();
        }
    }
}
