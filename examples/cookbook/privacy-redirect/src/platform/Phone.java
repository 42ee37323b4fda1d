package platform;

/** Stands for a class such as android.telephony.TelephonyManager. */
public final class Phone {
    public String deviceId() {
        return "490154203237518";
    }
}
