package com.android.build.api.variant;

import java.util.List;
import kotlin.Pair;

public interface ComponentIdentity {
    String getName();

    String getBuildType();

    List<Pair<String, String>> getProductFlavors();
}
