package com.pulumi.resources;

import java.time.Duration;

public final class CustomTimeouts {
    public static Builder builder() { return null; }

    public interface Builder {
        Builder create(Duration limit);
        Builder update(Duration limit);
        Builder delete(Duration limit);
        CustomTimeouts build();
    }
}
