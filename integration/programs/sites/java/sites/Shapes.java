package sites;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.ObjectInputStream;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.Serializable;
import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Function;
import sites.old.Label;
import sites.old.Tree;

/** The actions on whole classes. */
final class Shapes {
    private Shapes() {}

    interface Named {
        String name();

        default String title() {
            return "the " + name();
        }
    }

    static class Pet extends ArrayList<String> {
        private static final long serialVersionUID = 1;

        public String name() {
            return "cat";
        }
    }

    static class Being {
        protected int age() {
            return 30;
        }
    }

    static class Person extends Being {
        final String name;

        Person(String name) {
            this.name = name;
        }

        String call(long times, String... others) throws IOException {
            return name + times + others.length;
        }

        final void fixed() {}
    }

    static class Stripped {
        static StackTraceElement place(int size) {
            List<String> goneLocal = new ArrayList<>();
            return new Throwable(goneLocal.toString() + size).getStackTrace()[0];
        }
    }

    @SuppressWarnings("serial")
    static class Stored implements Serializable {
        public void plant(Tree<String> tree) {}
    }

    @Label(type = Tree[].class, season = Label.Season.FALL)
    static Tree<String>.Branch<int[]> branch;

    static class Before {}

    static final class Safe {
        private String code() {
            return "1234";
        }
    }

    static Object copy(Object value) throws IOException, ClassNotFoundException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (ObjectOutputStream out = new ObjectOutputStream(bytes)) {
            out.writeObject(value);
        }
        return new ObjectInputStream(new ByteArrayInputStream(bytes.toByteArray())).readObject();
    }

    @SuppressWarnings("unchecked")
    static void run() throws Exception {
        Main.show("implements", ((Named) new Pet()).title() + " " + Arrays.toString(Pet.class.getGenericInterfaces()));

        Person person = new Person("eve");
        Main.show("generated", person.getClass().getName() + " " + person.call(2, "x") + " " + person.age());

        Object code = Safe.class.getMethod("code").invoke(new Safe());
        Main.show("opened", Modifier.toString(Safe.class.getModifiers()) + " " + code + " " + new Safe().code());

        StackTraceElement place = Stripped.place(1);
        Main.show("stripped", place.getFileName() + " " + place.getLineNumber());

        Field field = Shapes.class.getDeclaredField("branch");
        Label label = field.getAnnotation(Label.class);
        Main.show("signature", ((ParameterizedType) field.getGenericType()).getOwnerType());
        Main.show("annotation", label.type().getName() + " " + label.season().getClass().getName());
        Main.show("nested", new Before().getClass().getSimpleName() + " " + Tree.grow());
        Main.show("lookup", Class.forName("sites.old.Tree").getName());
        Main.show("shared literal", "sites/old/Tree");
        Function<Tree<String>, String> lambda = (Function<Tree<String>, String> & Serializable) Tree::describe;
        Main.show("serialised lambda", ((Function<Tree<String>, String>) copy(lambda)).apply(new Tree<>()));
        System.err.println("serial id " + ObjectStreamClass.lookup(Stored.class).getSerialVersionUID());
    }
}
