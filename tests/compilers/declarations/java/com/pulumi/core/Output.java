package com.pulumi.core;

public interface Output<T> {
    static <T> Output<T> of(T value) { return null; }

    static <T> Output<T> ofSecret(T value) { return null; }

    Output<T> asSecret();
}
