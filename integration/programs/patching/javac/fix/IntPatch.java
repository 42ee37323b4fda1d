package fix;

import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.IntPredicate;

/** For commons-lang's MutableInt. */
public abstract class IntPatch extends Number implements Iterable<Integer> {
    private static final long serialVersionUID = 1;
    private static int made = 100;

    private int value;
    private final ArrayList<Integer> history = new ArrayList<>();
    private final int number = made++;

    private native void original$add(int operand);

    native int getAndIncrement();

    @Audited(level = 1)
    public void add(int operand) {
        IntPredicate isUnlucky = sum -> sum == 13 && !history.isEmpty();
        if (isUnlucky.test(value + operand)) throw new IllegalStateException("unlucky");
        history.add(getAndIncrement());
        original$add(operand - 1);
    }

    @Override
    public byte byteValue() {
        return (byte) -super.byteValue();
    }

    public int number() {
        return number;
    }

    @Override
    public Iterator<Integer> iterator() {
        List<Integer> all = new ArrayList<>(history);
        return new Iterator<Integer>() {
            private int next;

            @Override
            public boolean hasNext() {
                return next <= all.size();
            }

            @Override
            public Integer next() {
                return next++ < all.size() ? all.get(next - 1) : Integer.valueOf(value);
            }
        };
    }
}
