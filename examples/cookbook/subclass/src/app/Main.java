package app;

import people.Person;
import people.Person_temp;

public final class Main {
    private Main() {}

    public static void main(String[] arguments) {
        Person plain = new Person("Ann");
        Person watched = new Person_temp("Bo");
        System.out.println(plain.greet("Bo"));
        System.out.println(watched.greet("Ann"));
    }
}
