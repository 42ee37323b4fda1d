package app;

import org.joda.time.DateTime;
import org.joda.time.DateTimeZone;

public class Main {
    public static void main(String[] args) {
        DateTime time = new DateTime(0, DateTimeZone.forID("Asia/Tokyo"));
        System.out.println(time.getClass().getName() + " " + time);
    }
}
