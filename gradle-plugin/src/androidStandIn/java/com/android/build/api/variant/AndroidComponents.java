package com.android.build.api.variant;

import com.android.build.api.dsl.SdkComponents;

public interface AndroidComponents {
    SdkComponents getSdkComponents();
}
