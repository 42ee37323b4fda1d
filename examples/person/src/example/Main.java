package example;

import java.lang.reflect.Modifier;

/** Uses a Person, and shows the flags of its age. */
public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        Person ann = new Person("Ann", 29);
        int age = ann.birthday("a kite", 30);
        System.out.println(ann.getName() + " is " + age);
        System.out.println("Person.age is " + Modifier.toString(Person.class.getDeclaredField("age").getModifiers()));
    }
}
