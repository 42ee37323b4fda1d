package cases;

import static cases.Main.show;

import java.io.*;
import java.util.function.IntUnaryOperator;

/** Default serial ids change if a class gains an initialiser, a visible member or other modifiers. */
@SuppressWarnings("serial") // The default ids are the subject.
public class Serial {
    static class NoInitialiser implements Serializable {
        int count = 3;
        transient String cache = "warm";
        int next() { return ++count; }
        private void readObject(ObjectInputStream in) throws IOException, ClassNotFoundException {
            in.defaultReadObject();
            cache = "restored";
        }
    }

    static class WithInitialiser implements Serializable {
        static final String TAG = "t".repeat(2);
        protected synchronized double scale(double d) { return d * 2; }
    }

    static class Problem extends Exception {
        Problem(String why) { super(why); }
    }

    static Object copy(Object value) throws Exception {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    public static void main(String[] args) throws Exception {
        for (Class<?> c : new Class<?>[] {NoInitialiser.class, WithInitialiser.class, Problem.class}) {
            show("serial.id " + c.getSimpleName(), ObjectStreamClass.lookup(c).getSerialVersionUID());
        }
        NoInitialiser back = (NoInitialiser) copy(new NoInitialiser());
        show("serial.copy", back.next() + " " + back.cache);
        int step = back.count;
        IntUnaryOperator add = (IntUnaryOperator & Serializable) n -> n + step;
        show("serial.lambda", ((IntUnaryOperator) copy(add)).applyAsInt(1));
    }
}
