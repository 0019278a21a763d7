package com.pulumi.resources;

public final class CustomResourceOptions {
    public static Builder builder() { return null; }

    public interface Builder {
        Builder customTimeouts(CustomTimeouts limits);
        Builder deleteBeforeReplace(boolean value);
        CustomResourceOptions build();
    }
}
