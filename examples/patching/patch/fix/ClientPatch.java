package fix;

import java.util.ArrayList;
import java.util.List;

public class ClientPatch {
    private String host;
    private final List<String> failures = new ArrayList<>();

    private native String original$send(String request);

    public String send(String request) {
        try {
            return original$send(request);
        } catch (IllegalStateException failure) {
            failures.add(host + ": " + failure.getMessage());
            return original$send(request);
        }
    }

    public List<String> failures() {
        return failures;
    }
}
