package com.pulumi.kubernetes.yaml.v2;

public final class ConfigGroupArgs {
    public static Builder builder() { return null; }

    public interface Builder {
        Builder objs(Object... values);
        Builder objs(java.util.List<Object> values);
        Builder yaml(String value);
        ConfigGroupArgs build();
    }
}
