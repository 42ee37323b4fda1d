package example;

/** A class with no instrumentation of its own. */
public class Person {
    private final String name;
    private int age;

    Person(String name, int age) {
        this.name = name;
        this.age = age;
    }

    public String getName() {
        return name;
    }

    public int birthday(String gift, int candles) throws InterruptedException {
        Thread.sleep(candles);
        return ++age;
    }
}
