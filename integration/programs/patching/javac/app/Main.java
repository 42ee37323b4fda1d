package app;

import fix.Audited;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.mutable.MutableInt;
import org.apache.commons.lang3.time.DateUtils;
import org.apache.commons.lang3.time.DurationFormatUtils;

public final class Main {
    private Main() {}

    public static void main(String[] args) throws Exception {
        MutableInt sum = new MutableInt("3");
        sum.add(4);
        sum.add(2);
        for (Object step : (Iterable<?>) sum) System.out.println("step " + step);
        System.out.println("override " + sum.byteValue());
        System.out.println("added " + MutableInt.class.getMethod("number").invoke(new MutableInt()));
        try {
            sum.add(4);
        } catch (IllegalStateException unlucky) {
            System.out.println("line " + unlucky.getStackTrace()[0].getLineNumber());
        }
        System.out.println(MutableInt.class.getGenericInterfaces()[2]);
        System.out.println(MutableInt.class.getMethod("add", int.class).getAnnotation(Audited.class).level());
        System.out.println(StringUtils.class.getAnnotation(Audited.class).level());
        System.out.println(StringUtils.abbreviate("classweave", 6));
        System.out.println(DurationFormatUtils.formatDuration(90_000, "m"));
        System.out.println(DateUtils.class.getField("MILLIS_PER_MINUTE").get(null));
        System.out.println(StringUtils.reverse("abc") + " " + StringUtils.isNumeric("x"));
    }
}
