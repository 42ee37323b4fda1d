package app;

/** Stands for android.view.View. */
record View(String id, OnClickListener listener) {
    interface OnClickListener {
        void onClick(View view);
    }

    /** The time of the event that is being handled, in milliseconds. */
    static long now;

    void clickAt(long time) {
        now = time;
        listener.onClick(this);
    }
}
