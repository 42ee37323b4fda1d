package other;

import java.io.ObjectStreamClass;
import java.lang.reflect.Member;
import java.lang.reflect.Modifier;
import open.Shapes;

/** Runs the shapes from another package, then prints the flags of each class or `class#member` that it is given. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        Shapes shapes = new Shapes();
        shapes.counter++;
        Shapes.Base base = new Shapes.Derived();
        System.out.println(base.direct() + " " + base.byReference() + " " + new Shapes.Greeter() {}.greet());
        System.out.println(ObjectStreamClass.lookup(Shapes.Stored.class).getSerialVersionUID());
        for (String name : args) {
            System.out.println(name + ": " + Modifier.toString(modifiers(name.split("#"))));
        }
    }

    private static int modifiers(String[] name) throws ClassNotFoundException {
        Class<?> type = Class.forName(name[0]);
        for (Member[] members : new Member[][] {type.getDeclaredFields(), type.getDeclaredMethods()}) {
            for (Member member : members) {
                if (name.length > 1 && member.getName().equals(name[1])) {
                    return member.getModifiers();
                }
            }
        }
        return type.getModifiers();
    }
}
