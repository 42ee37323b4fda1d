package sites.old;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;

@Retention(RetentionPolicy.RUNTIME)
public @interface Label {
    enum Season {
        FALL
    }

    Class<?> type();

    Season season();
}
