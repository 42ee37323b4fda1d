package com.android.build.api.artifact;

public abstract class ScopedArtifact {
    public static final class CLASSES extends ScopedArtifact {
        public static final CLASSES INSTANCE = new CLASSES();

        private CLASSES() {}
    }
}
