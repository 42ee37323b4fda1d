package android.view;

/** Stands for Android's class. */
public class View {
    public interface OnClickListener {
        void onClick(View view);
    }
}
