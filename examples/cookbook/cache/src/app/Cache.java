package app;

import dev.classweave.runtime.Call;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

final class Cache {
    private static final Map<List<Object>, Object> RESULTS = new HashMap<>();

    private Cache() {}

    static synchronized Object get(Call call) throws Throwable {
        List<Object> key = Arrays.asList(call.site(), call.receiver(), Arrays.asList(call.args()));
        if (!RESULTS.containsKey(key)) RESULTS.put(key, call.proceed());
        return RESULTS.get(key);
    }
}
