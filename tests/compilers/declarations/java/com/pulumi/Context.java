package com.pulumi;

public interface Context {
    String stackName();

    Context export(String name, com.pulumi.core.Output<?> value);
}
