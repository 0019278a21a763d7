package com.pulumi;

public interface Pulumi {
    static void run(java.util.function.Consumer<Context> stack) {}
}
