package dev.classweave.runtime;

/** Marks code that classweave has made, which JaCoCo then leaves out. Only woven code uses it. */
public @interface Generated {}
