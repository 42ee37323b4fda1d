package app;

import android.app.Application;
import android.view.View;
import java.io.Serializable;

public final class Main extends Application {
    private static final View BUTTON = new View();

    private void save(View view) {
        System.out.println("saved");
    }

    static void drop(Main main, View view) {
        System.out.println("dropped");
    }

    @Override
    public void onCreate() {
        View.OnClickListener[] listeners = {
            new View.OnClickListener() {
                @Override
                public void onClick(View view) {}
            },
            view -> {},
            this::save,
            (View.OnClickListener & Serializable) Object::hashCode,
        };
        for (View.OnClickListener listener : listeners) listener.onClick(BUTTON);
        save(BUTTON);
    }

    public static void main(String[] arguments) {
        new Main().onCreate();
    }
}
