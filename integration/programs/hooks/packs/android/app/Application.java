package android.app;

/** Stands for Android's class. */
public class Application {
    public void onCreate() {}
}
