package people;

public class Person {
    private final String name;

    public Person(String name) {
        this.name = name;
    }

    public String greet(String other) {
        return name + " greets " + other;
    }
}
