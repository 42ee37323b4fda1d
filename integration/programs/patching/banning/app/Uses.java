package app;

import java.util.List;
import java.util.function.Supplier;

@Uses.Tag(Uses.Old.class)
class Uses {
    static class Old extends Exception {
        private static final long serialVersionUID = 1;
    }

    @interface Tag {
        Class<?> value();
    }

    static class Heir extends Old {
        private static final long serialVersionUID = 1;
    }

    List<Old> generic = null;

    void declared(Old[] parameter) throws Old {
        throw parameter[0];
    }

    Object code(Object value) {
        if (value instanceof Old) return (Old) value;
        Supplier<Object> reference = Old::new;
        try {
            declared(null);
        } catch (Old caught) {
            return Old.class;
        }
        return reference;
    }

    Object innocent() {
        return "app.Uses$Old";
    }

    Object heir() {
        return new Heir();
    }
}
